//! Which groups of a result are kept, and what its groups imply.

use super::Composer;
use super::clauses::{Clause, tested_field};
use super::facts::status;
use super::parts::Part;
use crate::sense::Word;
use sage_catalog::Role;
use sage_plan::{Field, Grouping, Logic, Measure, Rank, Status, Tally, Target, Top, Unit};

impl Composer<'_> {
    /// "Which sites had a death" keeps the sites with one, and "which sites had no deaths" those with none.
    pub(super) fn keep_groups_with_hits(&mut self, clauses: &mut [Clause]) {
        let [.., last] = clauses else { return };
        if last.is_cohort || self.draft.reading.having.is_some() {
            return;
        }
        let is_none = matches!(last.criterion, Logic::Not(_)) && !self.has(&[Word::Subjects]);
        if is_none {
            last.criterion = last.criterion.clone().negated();
        }
        let (op, value) = if is_none { (sage_plan::Op::Equal, 0.0) } else { (sage_plan::Op::AtLeast, 1.0) };
        self.draft.reading.having = Some(sage_plan::Having::new(Tally::Subjects, op, value));
    }

    pub(super) fn rank(&mut self, noun: Option<usize>, tally: Option<Tally>, subjects_ranked: bool) {
        let Some(cue) = self.find(&[Word::MostCommon, Word::LeastCommon, Word::Highest, Word::Lowest]) else { return };
        let counted = self.skip(cue + 1, &[Word::HowMany, Word::Of]);
        let of_records = matches!(self.part(counted), Some(Part::Noun(_))) && noun.is_some_and(|noun| noun < cue);
        let unstated = match () {
            () if self.has(&[Word::Percent, Word::Rate])
                && self.draft.reading.groups.iter().all(|group| matches!(group, Grouping::By(_))) =>
            {
                Tally::Percent
            }
            () if of_records => Tally::Records,
            () => Tally::Subjects,
        };
        let (n, lowest) = (
            self.top_size(noun.filter(|noun| *noun > cue || !self.is(counted, &[Word::Subjects]) && !of_records)),
            self.is(cue, &[Word::LeastCommon, Word::Lowest]),
        );
        self.take(&[Word::MostCommon, Word::LeastCommon, Word::Highest, Word::Lowest]);
        let reading = &mut self.draft.reading;
        let by = match reading.records.take_if(|_| subjects_ranked) {
            Some(records) => {
                reading.measure = Measure::List(Unit::Subjects);
                Rank::Value(Target::Subject(Field::PerSubject {
                    pick: sage_plan::Pick::Count,
                    field: Field::Role(Role::SubjectId).into(),
                    records,
                }))
            }
            None => Rank::Tally(tally.unwrap_or(unstated)),
        };
        let has_both = reading.groups.iter().any(|group| matches!(group, Grouping::By(_))) && reading.groups.len() > 1;
        reading.top = Some(Top { n, by, lowest, per_group: self.draft.ranks_within_groups && has_both });
    }

    /// What a grouping implies: reasons are of those who left, and the last of plain groups shares a denominator.
    pub(super) fn complete_groups(&mut self) {
        let is_new = self.draft.mode == crate::follow::Mode::New && self.previous.is_none()
            || self.draft.says_measure
                && (self.previous.is_none()
                    || self.draft.says_unit
                    || self.question.text.to_lowercase().contains("size"));
        let subjects = self.question.catalog.subject_table();
        let is_of_screen_failures = |name: &str| {
            subjects
                .and_then(|table| table.column(name))
                .is_some_and(|column| column.title().to_lowercase().contains("screen fail"))
        };
        let reading = &mut self.draft.reading;
        for group in reading.groups.clone() {
            let implied = match group {
                Grouping::Across(Target::Subject(Field::ExitReason(exit))) => status(Status::Discontinued(exit)),
                Grouping::Across(Target::Subject(Field::Role(Role::DeathCause))) => status(Status::Died),
                Grouping::Across(Target::Subject(Field::Column(name))) | Grouping::By(Field::Column(name))
                    if is_of_screen_failures(&name) =>
                {
                    status(Status::ScreenFailure)
                }
                _ => continue,
            };
            let is_said = |criterion: &sage_plan::Criterion| {
                *criterion == implied || matches!(tested_field(criterion), Some(Field::ExitReason(_)))
            };
            if !self.draft.leans_on_last && !reading.conditions.iter().chain(&reading.cohort).any(is_said) {
                reading.conditions.push(implied);
            }
        }
        let counts_everyone = reading.conditions.is_empty()
            && reading.records.is_none()
            && reading.measure == Measure::Count(Unit::Subjects);
        if counts_everyone
            && is_new
            && !self.draft.refers_back
            && reading.groups.iter().all(|group| matches!(group, Grouping::By(_)))
        {
            let last = reading
                .groups
                .iter()
                .rposition(|group| *group != Grouping::By(Field::Arm))
                .or(reading.groups.len().checked_sub(1));
            if let Some(group) = last.map(|last| &mut reading.groups[last])
                && let Grouping::By(field) = group.clone()
            {
                *group = Grouping::Across(Target::Subject(field));
            }
        }
    }
}
