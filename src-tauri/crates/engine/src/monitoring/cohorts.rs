//! An answer's subjects under a name, kept as the reading that finds them.

use sage_api::{Meaning, Problem, Request, Row, SavedPhrase, StoredResponse};
use sage_plan::english::Words;
use sage_plan::{Check, Detail, Fact, Field, Grouping, Logic, Measure, Reading, Target, Test, Unit};
use serde_json::json;

use crate::pipeline::resolve;
use crate::records::{Behind, refuse};
use crate::{Cancel, Engine, Study, standard};

const UNSAID: &str = "SAGE cannot say who those subjects are in a way that would hold on another data cut. Ask for a list of the \
                      subjects that you mean, and save that.";

/// The reading of one row of a result.
fn of_row(study: &Study, mut reading: Reading, row: &Row) -> Result<Reading, Problem> {
    for (grouping, group) in reading.groups.clone().iter().zip(resolve::bound(study, &reading)?.plan.groups) {
        let Some(value) = row.get(&group.name).and_then(|own| own.as_str()) else { continue };
        let test = |field: &Field| Test { field: field.clone(), check: Check::OneOf(vec![value.to_owned()]) };
        match (grouping, &mut reading.records) {
            (Grouping::By(field) | Grouping::Across(Target::Subject(field)), _) => {
                reading.conditions.push(Logic::Is(Fact::Test(test(field))))
            }
            (Grouping::Across(Target::Record(field)), Some(records)) => {
                records.filters.push(Logic::Is(Detail::Test(test(field))))
            }
            _ => return Err(refuse(UNSAID)),
        }
    }
    Ok(Reading { top: None, having: None, ..reading })
}

/// A cohort's text always comes from its reading, whatever a file says of it.
pub(super) fn described(study: &Study, mut saved: SavedPhrase) -> SavedPhrase {
    if let Meaning::Cohort { reading, text } = &mut saved.meaning {
        let reading: Reading = serde_json::from_value(reading.clone()).unwrap_or_default();
        *text = format!("subjects who {}", Words::new(study.catalog()).criteria(&[reading.membership()]));
    }
    saved
}

impl Engine {
    /// Gives the cohort as it was saved, and how many subjects it has now.
    pub fn save_cohort(
        &self,
        study: &Study,
        name: &str,
        response_id: &str,
        is_confirmed: bool,
    ) -> Result<(SavedPhrase, usize), Problem> {
        let StoredResponse { request, response, .. } = self.stored_response(response_id)?;
        let reading = match &request {
            Request::Drill(drill) => {
                let whole =
                    standard::behind(study, &self.answered(study, &drill.response_id)?.reading, drill.row.as_ref())?;
                of_row(study, whole, drill.row.as_ref().unwrap_or(&Row::new()))?
            }
            _ => standard::behind(study, &self.answered(study, response_id)?.reading, None)?,
        };
        let population = Some(resolve::bound(study, &reading)?.population);
        let Reading { cohort, conditions, records, top, having, .. } = reading;
        let reading = Reading {
            measure: Measure::List(Unit::Subjects),
            population,
            cohort,
            conditions,
            records,
            ..Reading::default()
        };
        // The name stands for a condition, which must find just the subjects that the answer showed.
        let members =
            study.subjects_of(Reading { population, conditions: vec![reading.membership()], ..Reading::default() })?;
        let shown = Behind::of(&response, Some(study), &Cancel::default())
            .map(|behind| Vec::from_iter(behind.all().into_keys()));
        if top.is_some() || having.is_some() || shown.as_ref() != Some(&members) {
            return Err(refuse(UNSAID));
        }
        let meaning = Meaning::Cohort { reading: json!(reading), text: String::new() };
        let saved = described(study, SavedPhrase { phrase: name.trim().to_owned(), meaning });
        self.save_phrase(study, saved.clone(), is_confirmed)?;
        Ok((saved, members.len()))
    }
}
