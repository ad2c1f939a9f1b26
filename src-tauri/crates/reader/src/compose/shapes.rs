//! Words that ask for the data's shape to be taken into account: a specimen, whole episodes, and each of several races.

use sage_catalog::{Role, Topic};
use sage_plan::{Check, Criterion, Detail, Fact, Field, Logic, Quality, Test};

use super::Composer;
use crate::sense::{Sense, Word};
use crate::weights;

impl Composer<'_> {
    /// Takes "including multiple races" out of a question that names another race, and says whether it was there.
    pub(super) fn takes_in_multiple_races(&mut self) -> bool {
        let is_race =
            |place: &usize| matches!(self.sense(*place), Some(Sense::Value(home, _)) if home.plays(Role::Race));
        let races: Vec<_> = (0..self.items.len()).filter(is_race).collect();
        let [.., named, last] = races[..] else { return false };
        let is_multiple = matches!(self.sense(last), Some(Sense::Value(_, values)) if values.iter().all(|value| value.to_lowercase().starts_with("multi")));
        let between = &self.question.tokens[self.items[named].span.end..self.items[last].span.start];
        let is_included = is_multiple && between.iter().any(|token| token.key.starts_with("includ"));
        if is_included {
            let end = self.skip(last + 1, &[Word::Subjects]);
            self.items.drain(named + 1..end);
        }
        is_included
    }

    /// A race is then any of those that a subject gave.
    pub(super) fn in_any_race(&mut self) {
        let Some(table) = self.question.catalog.subject_table() else { return };
        let mut others = table.role(Role::Race).map(|race| table.fellows(race)).unwrap_or_default();
        others.retain(|other| Some(*other) != table.role(Role::Race));
        if others.is_empty() {
            self.out.absent = Some("This study does not record which races a subject of several has.".to_owned());
        }
        let fields: Vec<_> = others.iter().map(|column| Field::Column(column.name.clone())).collect();
        let reading = &mut self.draft.reading;
        reading.cohort.iter_mut().chain(&mut reading.conditions).for_each(|criterion| widen(criterion, &fields));
    }

    /// Before a test that is done on urine too, "blood" is the specimen and not a word for labs.
    pub(super) fn blood_as_specimen(&mut self) {
        let is_misread = |place: &usize| match (self.sense(place - 1), self.sense(*place)) {
            (Some(Sense::Topic(Topic::Labs)), Some(Sense::Parameter { dataset, codes, .. })) => {
                self.dataset(dataset).is_some_and(|dataset| {
                    codes
                        .iter()
                        .filter_map(|code| dataset.parameter(code))
                        .any(|own| dataset.urine_beside_blood(own).is_some())
                })
            }
            _ => false,
        };
        self.out.cost += weights::UNLIKELY * (1..self.items.len()).filter(is_misread).count() as u32;
    }

    /// Where an event can take several rows, an episode is the whole of one.
    pub(super) fn whole_episodes(&mut self) {
        let says_so = self.question.tokens.iter().any(|token| token.key.starts_with("episod") || token.key == "bout");
        let catalog = self.question.catalog;
        for records in self.draft.reading.record_sets_mut().filter(|_| says_so) {
            let shape = catalog.dataset(&records.dataset).map(|dataset| &dataset.shape);
            if shape.is_some_and(|shape| shape.episode.is_some() || shape.repeated_occurrences > 0) {
                records.filters.push(Logic::Is(Detail::Quality(Quality::Episode)));
            }
        }
    }
}

fn widen(criterion: &mut Criterion, others: &[Field]) {
    match criterion {
        Logic::Is(Fact::Test(Test { field: Field::Role(Role::Race), check: check @ Check::OneOf(_) })) => {
            let each =
                others.iter().map(|field| Logic::Is(Fact::Test(Test { field: field.clone(), check: check.clone() })));
            let each: Vec<_> = each.collect();
            *criterion = Logic::Any([vec![criterion.clone()], each].concat());
        }
        Logic::Is(_) => {}
        Logic::Not(inner) => widen(inner, others),
        Logic::Any(parts) | Logic::All(parts) => parts.iter_mut().for_each(|part| widen(part, others)),
    }
}
