//! Decides which doubts are worth asking about, by running each choice.

use std::sync::Arc;

use sage_api::{Choice, Clarification, OpenQuestion, Response, ResponseType, SavedPhrase};
use sage_plan::Reading;
use sage_plan::english::Words;
use sage_reader::{Doubt, Memory, Outcome, Understood};
use sage_sql::{Cancel, Table};

use crate::conversation::{Asked, Offer, Pending, State};
use crate::pipeline::execute::same_rows;
use crate::{Study, lessons};

/// More doubts than this mean that the question was not understood at all.
const MOST_QUESTIONS: usize = 4;
/// A reading that is understood less well than this is put to the reviewer before it is answered.
pub(crate) const LEAST_UNDERSTANDING: u8 = 70;
pub(crate) const DEPENDS: &str = "The answer depends on what you mean.";

pub(crate) enum Resolved {
    /// With a sentence for each doubt that made no difference.
    Sure(Box<Understood>, Vec<String>),
    /// What to ask, and what each choice would teach.
    Unsure(Clarification, Vec<Vec<SavedPhrase>>),
    NotAQuestion(Outcome),
}

/// A choice that the study can answer, and what it would give.
struct Trial {
    choice: usize,
    restated: String,
    result: Arc<Table>,
}

fn trials(study: &Study, asked: &Asked, memory: &Memory, doubt: &Doubt, cancel: &Cancel) -> Vec<Trial> {
    let trial = |(choice, option): (usize, &sage_reader::Choice)| {
        let Outcome::Read(understood) = study.reader().read(
            &asked.question,
            asked.previous.as_ref(),
            &memory.with_choice(&doubt.words, &option.key),
        ) else {
            return None;
        };
        let result = study.result_of(&understood.reading, cancel).filter(|_| !understood.is_partial())?;
        Some(Trial { choice, restated: Words::new(study.catalog()).question(&understood.reading), result })
    };
    doubt.choices.iter().enumerate().filter_map(trial).collect()
}

pub(crate) fn resolve(
    study: &Study,
    asked: &Asked,
    mut outcome: Outcome,
    mut memory: Memory,
    cancel: &Cancel,
) -> Resolved {
    let mut moot: Vec<(String, String)> = Vec::new();
    loop {
        let Outcome::Read(mut understood) = outcome else { return Resolved::NotAQuestion(outcome) };
        if understood.doubts.is_empty() {
            understood.remembered.retain(|(words, _)| moot.iter().all(|(other, _)| other != words));
            return Resolved::Sure(understood, moot.into_iter().map(|(_, sentence)| sentence).collect());
        }
        let tried: Vec<_> = understood
            .doubts
            .iter()
            .take(MOST_QUESTIONS)
            .map(|doubt| (doubt, trials(study, asked, &memory, doubt, cancel)))
            .collect();
        let matters = |(doubt, trials): &&(&Doubt, Vec<Trial>)| {
            doubt.always_ask
                || understood.is_partial()
                || trials.iter().any(|trial| !same_rows(&trial.result, &trials[0].result))
        };
        let open: Vec<_> = tried.iter().filter(matters).collect();
        if !open.is_empty() || moot.len() > 2 * MOST_QUESTIONS {
            return ask(if open.is_empty() { tried.iter().collect() } else { open });
        }
        let (doubt, trials) = &tried[0];
        let choice = &doubt.choices[trials.first().map_or(0, |trial| trial.choice)];
        let why = if trials.len() > 1 {
            "The other readings give the same numbers."
        } else {
            "The study cannot answer the other readings."
        };
        moot.push((doubt.words.clone(), format!("\"{}\" was taken as: {}. {why}", doubt.words, choice.text)));
        memory = memory.with_choice(&doubt.words, &choice.key);
        outcome = study.reader().read(&asked.question, asked.previous.as_ref(), &memory);
    }
}

fn ask(open: Vec<&(&Doubt, Vec<Trial>)>) -> Resolved {
    let suggested_rephrasing = open.first().and_then(|(_, trials)| trials.first()).map(|trial| trial.restated.clone());
    let (options, lessons) = open
        .into_iter()
        .map(|(doubt, trials)| {
            let is_offered = |place: usize| trials.is_empty() || trials.iter().any(|trial| trial.choice == place);
            let offered: Vec<_> = doubt
                .choices
                .iter()
                .enumerate()
                .filter(|(place, _)| is_offered(*place))
                .map(|(_, choice)| choice)
                .collect();
            let choices = numbered(offered.iter().map(|choice| choice.text.clone()));
            (
                OpenQuestion { question: doubt.question.clone(), choices },
                offered.into_iter().map(|choice| lessons::of_choice(doubt, choice)).collect(),
            )
        })
        .unzip();
    let message = DEPENDS.to_owned();
    Resolved::Unsure(Clarification { message, options, suggested_rephrasing }, lessons)
}

pub(crate) fn numbered(texts: impl IntoIterator<Item = String>) -> Vec<Choice> {
    (1..).zip(texts.into_iter().chain(["Something else".to_owned()])).map(|(id, text)| Choice { id, text }).collect()
}

pub(crate) fn asking(clarification: Clarification) -> Response {
    Response { kind: ResponseType::Clarification, clarification: Some(clarification), ..Response::default() }
}

/// Asks one question about the whole reading, and waits for the choice.
pub(crate) fn offer(
    state: &mut State,
    asked: Asked,
    message: &str,
    question: &str,
    offers: Vec<(String, Offer)>,
) -> Response {
    let (texts, offers): (Vec<_>, _) = offers.into_iter().unzip();
    state.pending = Some(Pending { asked, offers, ..Pending::default() });
    let options = vec![OpenQuestion { question: question.to_owned(), choices: numbered(texts) }];
    asking(Clarification { message: message.to_owned(), options, suggested_rephrasing: None })
}

pub(crate) fn confirm(state: &mut State, asked: Asked, restated: String, reading: Offer) -> Response {
    offer(state, asked, "I am not sure that I understood.", "Is this what you meant?", vec![(restated, reading)])
}

/// Adds whole readings to the choices of a clarification that asks one question.
pub(crate) fn offer_too(state: &mut State, response: &mut Response, offers: Vec<(String, Offer)>) {
    let asked = response.clarification.as_mut().map(|clarification| &mut clarification.options[..]);
    let (Some(pending), Some([question])) = (&mut state.pending, asked) else { return };
    let (more, offers): (Vec<_>, Vec<_>) = offers.into_iter().unzip();
    question.choices.pop();
    let texts = std::mem::take(&mut question.choices).into_iter().map(|choice| choice.text);
    question.choices = numbered(texts.chain(more));
    pending.offers.extend(offers);
}

/// A reading as a choice.
pub(crate) fn described(study: &Study, reading: &Reading) -> String {
    Words::new(study.catalog()).question(reading)
}

/// `given` is the reading to go on with. Without one, the question is read again.
pub(crate) fn of_data(state: &mut State, asked: Asked, given: Option<Reading>, choice: sage_plan::Choice) -> Response {
    let lesson = |option: &String| SavedPhrase {
        phrase: choice.topic.clone(),
        meaning: sage_api::Meaning::Choice { key: option.clone(), text: option.clone() },
    };
    state.pending = Some(Pending {
        asked,
        choices: vec![choice.options.iter().map(lesson).collect()],
        given,
        ..Pending::default()
    });
    let options = vec![OpenQuestion { question: choice.question, choices: numbered(choice.options) }];
    let message = "The answer depends on something that the data do not say.".to_owned();
    asking(Clarification { message, options, suggested_rephrasing: None })
}
