//! Responses that are not answers from the data.

use sage_api::{ErrorCode, Problem, Response, ResponseType};
use sage_plan::english::listed;
use sage_reader::{MOST_JOINS, Outcome};

use crate::Study;

pub(crate) fn saying(kind: ResponseType, text: impl Into<String>) -> Response {
    Response { kind, answer: Some(text.into()), ..Response::default() }
}

pub(crate) fn refusal(problem: Problem) -> Response {
    Response { kind: ResponseType::Error, error: Some(problem), ..Response::default() }
}

const HELP: &str = "Ask about this study's subjects, disposition, adverse events, labs, vital signs, efficacy, exposure, medications or \
                    history. I can count, give percents, list, rank, summarise, compare and test, and make the standard safety tables, figures and \
 patient profiles. Follow up with \"by arm\" or \"how many of those \
                    were serious?\", correct me with \"no, I meant ...\", and say \"remember that\" to keep a choice for this study.";

pub(crate) fn to(outcome: Outcome, study: &Study) -> Response {
    let (kind, text) = match outcome {
        Outcome::NotInStudy(reason) => return refusal(Problem::new(ErrorCode::NotInStudy, reason)),
        Outcome::Unsupported(words) => {
            let message = format!(
                "The built-in reader cannot work out \"{words}\". It can count, list, rank and summarise, \
 compare groups by the usual tests, and fit Cox, logistic, ANCOVA and MMRM models. For missing results it has \
 observed cases, LOCF, baseline carried forward and non-responder imputation."
            );
            return refusal(Problem::new(ErrorCode::Unsupported, message));
        }
        Outcome::Tangled => {
            let message = format!(
                "That question has too many parts. The built-in reader takes about a dozen conditions, and at most \
                 {MOST_JOINS} of \"and\", \"or\" and \"not\". Save a long list of terms as a group, or ask in steps with \"of those\"."
            );
            return refusal(Problem::new(ErrorCode::Unsupported, message));
        }
        Outcome::Thanks => return saying(ResponseType::Conversation, "You're welcome."),
        Outcome::Greeting => {
            (ResponseType::Greeting, format!("Hello. What would you like to know about {}?", study.info().study))
        }
        Outcome::Help => (ResponseType::Help, HELP.to_owned()),
        Outcome::Contents(datasets) => (ResponseType::Help, contents(study, &datasets)),
        Outcome::Judgement => (
            ResponseType::Conversation,
            "That calls for clinical judgement, which I don't give. I can show you what this study recorded."
                .to_owned(),
        ),
        Outcome::NoAntecedent => (
            ResponseType::Conversation,
            "There is no earlier answer for that to refer to. Please ask it as a whole question.".to_owned(),
        ),
        Outcome::Unclear | Outcome::Remember | Outcome::Read(_) => (
            ResponseType::Conversation,
            "I could not find a question about the study in that. Here are some that I can answer.".to_owned(),
        ),
    };
    Response { suggestions: study.reader().starter_questions(), ..saying(kind, text) }
}

/// The study's datasets, or the variables of those that are named.
fn contents(study: &Study, named: &[String]) -> String {
    let titled = |name: &str, label: &Option<String>| {
        label.as_ref().map_or_else(|| name.to_owned(), |label| format!("{name} ({label})"))
    };
    let catalog = study.catalog();
    let text = match named.first().and_then(|name| catalog.dataset(name)) {
        Some(dataset) => {
            let columns: Vec<_> = dataset.columns.iter().map(|column| titled(&column.name, &column.label)).collect();
            format!("{} has {} variables: {}.", dataset.name, columns.len(), listed(&columns, "and"))
        }
        None => {
            let datasets: Vec<_> =
                catalog.datasets.iter().map(|dataset| titled(&dataset.name, &dataset.label)).collect();
            format!("This study has {} datasets: {}.", datasets.len(), listed(&datasets, "and"))
        }
    };
    crate::pipeline::sentence::plain(&text)
}
