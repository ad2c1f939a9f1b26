//! A subject's whole dose, from their dosing records.

use sage_catalog::values::folded;
use sage_catalog::{Catalog, Column, Dataset, Role, Topic};

use super::records::values_where;
use super::{Binder, Bound};
use crate::algebra::{Condition, Value};
use crate::{Field, Pick, RecordSet};

const DOSES_A_DAY: [(&[&str], f64); 4] = [
    (&["QD", "QAM", "QPM", "QHS", "Q24H", "DAILY", "ONCE DAILY"], 1.0),
    (&["BID", "Q12H", "TWICE DAILY"], 2.0),
    (&["TID", "Q8H"], 3.0),
    (&["QID", "Q6H"], 4.0),
];

fn doses_a_day(frequency: &str) -> Option<f64> {
    DOSES_A_DAY.iter().find(|(names, _)| names.contains(&folded(frequency).as_str())).map(|(_, doses)| *doses)
}

/// The exposure dataset, if each of its records is one dose. A record of daily dosing covers many.
pub fn single_doses(catalog: &Catalog) -> Option<&Dataset> {
    let is_daily = |frequency: &str| doses_a_day(frequency).is_some() || frequency.to_lowercase().contains("daily");
    catalog.about(Topic::Exposure).into_iter().find(|dataset| {
        let is_needle = |route: &str| {
            ["SUBCUT", "INTRAVEN", "INTRAMUSC"].iter().any(|start| route.to_uppercase().starts_with(start))
        };
        let is_injected = dataset.role(Role::Route).is_some_and(|route| route.texts().all(is_needle))
            && dataset.rows >= 2 * dataset.subjects;
        let has_spans = dataset.column("EXDOSFRQ").map_or(
            dataset.role(Role::EndDate).or(dataset.role(Role::EndDay)).is_some() && !is_injected,
            |frequency| frequency.texts().any(is_daily),
        );
        dataset.parameters.is_empty() && dataset.role(Role::Dose).is_some() && !has_spans
    })
}

/// The exposure dataset and its frequencies, if each of its records is a stretch of daily dosing.
fn daily_doses(catalog: &Catalog) -> Option<(&Dataset, &Column)> {
    catalog.about(Topic::Exposure).into_iter().find_map(|dataset| {
        let frequency = dataset
            .column("EXDOSFRQ")
            .filter(|own| own.filled == dataset.rows && own.texts().all(|text| doses_a_day(text).is_some()))?;
        let has_spans = dataset.role(Role::EndDate).or(dataset.role(Role::EndDay)).is_some();
        (dataset.parameters.is_empty() && dataset.role(Role::Dose).is_some() && has_spans)
            .then_some((dataset, frequency))
    })
}

pub fn can_add_up_doses(catalog: &Catalog) -> bool {
    single_doses(catalog).is_some() || daily_doses(catalog).is_some()
}

impl Binder<'_> {
    pub(super) fn cumulative_dose(&mut self) -> Bound<Option<Value>> {
        let daily = daily_doses(self.catalog).filter(|_| single_doses(self.catalog).is_none());
        let Some(dataset) = single_doses(self.catalog).or(daily.map(|(dataset, _)| dataset)) else { return Ok(None) };
        let set = RecordSet { dataset: dataset.name.clone(), filters: Vec::new() };
        let (source, records) = (self.source(&set)?, self.records(&set)?);
        let dose = self.number(source, &Field::Role(Role::Dose))?;
        let drugs =
            dataset.role(Role::Term).map_or(0, |drugs| drugs.texts().filter(|drug| !super::is_placebo(drug)).count());
        if drugs > 1 {
            self.doubt(format!(
                "{} names more than one treatment, and each subject's doses of all of them are added up.",
                dataset.name
            ));
        }
        let sum = |value: Value| Value::PerSubject {
            pick: Pick::Sum,
            value: value.into(),
            order: None,
            records: records.clone(),
        };
        let Some((_, frequency)) = daily else {
            self.assume(format!(
                "Cumulative dose is the sum of the doses in {}, each record being one dose.",
                dataset.name
            ));
            return Ok(Some(sum(dose)));
        };
        let days =
            match self.date(source, Role::StartDate).and_then(|start| Ok((start, self.date(source, Role::EndDate)?))) {
                Ok((start, end)) => Value::StudyDay(end.into(), start.into()),
                Err(_) => Value::Difference(
                    self.role_number(source, Role::EndDay)?.into(),
                    self.role_number(source, Role::StartDay)?.into(),
                )
                .plus(1.0),
            };
        let used =
            DOSES_A_DAY.iter().filter(|(_, doses)| frequency.texts().any(|text| doses_a_day(text) == Some(*doses)));
        let each_day = used.map(|(_, doses)| {
            (
                values_where(source, frequency, |text| doses_a_day(text) == Some(*doses)),
                Value::Scaled(*doses, dose.clone().into()),
            )
        });
        let taken = Value::Product(Value::Cases(each_day.collect()).into(), days.into());
        self.assume(format!("Cumulative dose is each dose in {}, times its doses a day and its days. It is unknown for a subject with a record that lacks any of these.", dataset.name));
        let is_known = Condition::Has(records.with(Condition::Missing(taken.clone()))).negated();
        Ok(Some(Value::Cases(vec![(is_known, sum(taken))])))
    }
}
