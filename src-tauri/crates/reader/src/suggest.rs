//! Starter questions, next questions and completions, made from the catalog. Each is read before it is offered.

use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::{Field, Grouping, Measure, Method, Reading, Unit, bind};

use crate::text::without_brackets;
use crate::{Memory, Outcome, Reader};

const MOST_COMPLETIONS: usize = 8;

/// A dataset's terms, commonest first, as a reviewer would type them.
fn terms(dataset: Option<&Dataset>) -> impl Iterator<Item = String> {
    let values = dataset.and_then(|dataset| dataset.role(Role::Term)).into_iter().flat_map(|column| column.texts());
    values.filter(|term| !sage_catalog::is_uncoded(term)).map(str::to_lowercase)
}

/// The last visit at which most subjects were still seen.
fn late_visit(dataset: &Dataset) -> Option<&str> {
    let busiest = dataset.visits.iter().map(|visit| visit.rows).max()?;
    let is_numbered = |name: &str| name.ends_with(|last: char| last.is_ascii_digit());
    dataset
        .visits
        .iter()
        .rev()
        .find(|visit| is_numbered(&visit.name) && visit.rows * 2 > busiest)
        .map(|visit| visit.name.as_str())
}

impl Reader {
    /// Whether a question is read with no doubt, and the study can answer it.
    pub fn is_answerable(&self, question: &str, previous: Option<&Reading>) -> bool {
        let Outcome::Read(understood) = self.read(question, previous, &Memory::default()) else { return false };
        understood.doubts.is_empty()
            && understood.understanding == 100
            && Some(&understood.reading) != previous
            && bind(&understood.reading, &self.catalog).is_ok()
    }

    pub fn starter_questions(&self) -> Vec<String> {
        let catalog = &self.catalog;
        let mut questions: Vec<String> =
            ["How many subjects are in each arm?", "What are the 10 most common adverse events?"]
                .map(str::to_owned)
                .into();
        questions.extend(
            terms(catalog.preferred(Topic::Events))
                .take(1)
                .map(|term| format!("How many subjects had {term}, by arm?")),
        );
        questions.extend(
            [
                "Which subjects had a serious adverse event?",
                "Why did subjects discontinue the study?",
                "Who had post-baseline ALT over 3 x ULN?",
            ]
            .map(str::to_owned),
        );
        for dataset in catalog.about(Topic::Efficacy).into_iter().chain(catalog.about(Topic::Vitals)) {
            let Some(name) = dataset
                .parameters
                .iter()
                .max_by_key(|parameter| parameter.rows)
                .map(|parameter| without_brackets(&parameter.name))
            else {
                continue;
            };
            questions.extend(match dataset.structure() {
                Structure::TimeToEvent => Some(format!("Median {name}, by arm")),
                _ => late_visit(dataset).map(|visit| format!("Mean change in {name} at {visit}, by arm")),
            });
        }
        questions.push("Mean age by arm".to_owned());
        questions.into_iter().filter(|question| self.is_answerable(question, None)).take(8).collect()
    }

    /// Follow-ups to a reading, and questions about the terms close to its own.
    pub fn next_questions(&self, reading: &Reading, neighbours: &[String]) -> Vec<String> {
        let is_count = matches!(reading.measure, Measure::Count(_) | Measure::Exists)
            && reading.groups.iter().all(|group| matches!(group, Grouping::By(_)));
        let dataset = reading.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset));
        let is_events = is_count && dataset.is_some_and(|dataset| dataset.topic() == Topic::Events);
        let is_listing = matches!(reading.measure, Measure::List(_));
        let is_by_arm = reading
            .groups
            .iter()
            .any(|group| matches!(group, Grouping::Cohorts(_)) || *group == Grouping::By(Field::Arm));
        let has_outcome = reading.records.is_some()
            || !reading.conditions.is_empty()
            || matches!(reading.measure, Measure::Summary { .. });
        let is_untested = reading.analysis.is_none()
            && !matches!(reading.measure, Measure::Survival { .. })
            && Method::Compare.suits(&reading.measure);
        let offers = [
            (is_by_arm && has_outcome && is_untested, "Is that difference statistically significant?"),
            (!is_listing && !reading.subject_fields().contains(&&Field::Arm), "Break that down by arm"),
            (is_count && (dataset.is_some() || !reading.conditions.is_empty()), "Which subjects are they?"),
            (
                is_events && !reading.records.as_ref().is_some_and(|records| records.is(sage_plan::Quality::Serious)),
                "How many of those were serious?",
            ),
            (reading.measure == Measure::List(Unit::Subjects) && dataset.is_some(), "List those records"),
            (
                matches!(reading.measure, Measure::Summary { .. })
                    && dataset.is_some_and(|dataset| dataset.visits.len() > 1),
                "Show that by visit",
            ),
            (!is_listing && !reading.subject_fields().contains(&&Field::Role(Role::Sex)), "Break that down by sex"),
        ];
        let near = neighbours.iter().take(2).map(|term| format!("What about {}?", term.to_lowercase()));
        let offered =
            near.chain(offers.into_iter().filter(|(applies, _)| *applies).map(|(_, question)| question.to_owned()));
        offered.filter(|question| self.is_answerable(question, Some(reading))).take(4).collect()
    }

    /// Whole questions that finish what has been typed with one of the study's own names.
    pub fn completions(&self, typed: &str) -> Vec<String> {
        let catalog = &self.catalog;
        let mut names: Vec<String> = [Topic::Events, Topic::Medications, Topic::History]
            .into_iter()
            .flat_map(|topic| terms(catalog.preferred(topic)))
            .collect();
        names.extend(
            catalog
                .datasets
                .iter()
                .flat_map(|dataset| &dataset.parameters)
                .map(|parameter| without_brackets(&parameter.name).to_owned()),
        );
        names.extend(catalog.datasets.iter().flat_map(|dataset| &dataset.visits).map(|visit| visit.name.clone()));
        names.extend(sage_plan::arms(catalog));
        let starts = typed
            .char_indices()
            .filter(|(place, letter)| !letter.is_whitespace() && (*place == 0 || typed[..*place].ends_with(' ')))
            .map(|(place, _)| place);
        let mut completions: Vec<String> = Vec::new();
        for start in starts.filter(|start| (2..40).contains(&(typed.len() - start))) {
            let begun = typed[start..].to_lowercase();
            let fitting = names
                .iter()
                .filter(|name| name.len() > begun.len() && name.to_lowercase().starts_with(&begun))
                .take(2 * MOST_COMPLETIONS);
            for question in fitting.map(|name| format!("{}{name}", &typed[..start])) {
                if completions.len() < MOST_COMPLETIONS
                    && !completions.iter().any(|other| other.eq_ignore_ascii_case(&question))
                    && self.is_answerable(&question, None)
                {
                    completions.push(question);
                }
            }
        }
        completions
    }
}
