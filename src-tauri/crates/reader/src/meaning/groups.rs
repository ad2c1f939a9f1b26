//! What a result is broken down by, and which of its groups are kept.

use sage_catalog::{Role, Structure, Topic};
use sage_plan::{
    Among, ArmBasis, Detail, Exit, Fact, Field, Grouping, Logic, Measure, Pick, Quality, Status, Target, Unit,
};

use super::Resolver;
use super::sets::Set;
use crate::chart::need;
use crate::follow::Mode;
use crate::logic::{across, is_findings, is_of_arms, quality, status, tested_field};
use crate::phrase::{Attribute, Said, Split, Way};
use crate::sense::Word;

impl<'a> Resolver<'a> {
    /// For each field of records that is grouped by or summarised, the datasets that have it.
    pub(super) fn record_fields(&self) -> Vec<Vec<String>> {
        let split =
            self.slots.splits.iter().filter_map(|own| if let Split::Field(field) = own { Some(field) } else { None });
        let fields = self.slots.fields.iter().chain(split).filter(|field| !field.place.is_subject());
        fields.map(|field| field.place.datasets.clone()).collect()
    }

    /// The records that a field is of: those of the question, of the last answer, or else the likeliest to have it.
    pub(super) fn holder(&mut self, field: &Attribute, focus: &mut Option<Set<'a>>) -> Option<()> {
        if field.place.is_subject() {
            return Some(());
        }
        let homes = &field.place.datasets;
        if focus.is_none() {
            let last = self.last_dataset().filter(|last| homes.contains(&last.name));
            let is_of_tests =
                field.plays(&[Role::Visit, Role::Value, Role::Change, Role::Baseline, Role::PercentChange]);
            need(last.is_some() || !is_of_tests)?;
            self.out.cost +=
                crate::weights::IMPLIED_RECORDS + if field.plays(&[Role::Dose]) { crate::weights::UNLIKELY } else { 0 };
            *focus = Some(Set::of(last.or_else(|| self.catalog.dataset(&homes[0]))?));
        }
        let dataset = focus.as_ref()?.dataset;
        need(homes.contains(&dataset.name) && (!field.plays(&[Role::Dose]) || dataset.role(Role::Dose).is_some()))
    }

    pub(super) fn add_group(&mut self, grouping: Grouping) {
        let groups = &mut self.draft.reading.groups;
        let is_covered = |other: &Grouping| match (other, &grouping) {
            (Grouping::Cohorts(cohorts), Grouping::By(field)) => {
                let own = cohorts.first().and_then(tested_field);
                own == Some(field) || own == Some(&Field::Role(Role::Age)) && *field == Field::Role(Role::AgeGroup)
            }
            (Grouping::Worst(worst), Grouping::Across(target)) => worst == target.field(),
            _ => *other == grouping,
        };
        if !groups.iter().any(is_covered) {
            groups.retain(|own| !matches!((own, &grouping), (Grouping::Across(target), Grouping::Worst(worst)) if worst == target.field()));
            groups.push(grouping);
        }
    }

    /// A subject's field splits the denominator, unless it is the very thing whose distribution is wanted.
    pub(super) fn group_by(&mut self, field: &Attribute, is_by: bool, focus: &mut Option<Set<'a>>) -> Option<()> {
        self.holder(field, focus)?;
        let has_age_groups = self.catalog.subject_table().is_some_and(|table| table.role(Role::AgeGroup).is_some());
        let mut own = field.place.field.clone();
        if field.plays(&[Role::Age]) && has_age_groups {
            own = Field::Role(Role::AgeGroup);
        }
        let is_second_arm = self.draft.reading.groups.iter().any(is_of_arms) && self.draft.reading.arm_basis.is_some();
        if field.is_arm() && own != Field::Arm && !is_second_arm {
            self.draft.reading.arm_basis =
                Some(if field.plays(&[Role::PlannedArm]) { ArmBasis::Planned } else { ArmBasis::Actual });
            own = Field::Arm;
        }
        let most = if self.slots.methods.iter().any(|own| own.sizes_an_effect()) { 10 } else { 60 };
        let is_continuous =
            field.column(self.catalog).is_some_and(|own| own.distinct > most && own.kind != sage_catalog::Kind::Text);
        need(
            !own.is_date()
                && (!is_continuous || field.plays(&[Role::Age, Role::Site]))
                && !field.plays(&[Role::UpperLimit, Role::LowerLimit]),
        )?;
        let is_outcome = field.plays(&[Role::DeathCause, Role::StudyStatus, Role::TreatmentStatus])
            || matches!(own, Field::ExitReason(_));
        let is_picked = focus
            .as_mut()
            .filter(|set| set.pick == Some(Pick::Highest) && field.plays(&[Role::Grade, Role::Severity]))
            .and_then(|set| set.pick.take());
        self.add_group(match field.pick.or(is_picked) {
            Some(pick) => need(pick == Pick::Highest).map(|()| Grouping::Worst(own))?,
            None if !field.place.is_subject() => Grouping::Across(Target::Record(own)),
            None if !is_outcome && (is_by || own == Field::Arm) => Grouping::By(own),
            None => Grouping::Across(Target::Subject(own)),
        });
        Some(())
    }

    /// What tells a set's records apart: their term, their test, or the result of one test.
    pub(super) fn kind_of(&self, set: &Set<'a>) -> Role {
        let is_text = |own: &sage_catalog::Parameter| {
            let results = set.dataset.role(Role::TextValue).map_or(&[][..], |column| own.values_of(column));
            results.iter().any(|result| result.starts_with(char::is_alphabetic))
        };
        match self.parameters_of(set).as_slice() {
            [] => Role::Term,
            [only] if is_text(only) => Role::TextValue,
            [_] if set.dataset.structure() == Structure::Findings && set.name.is_some() => Role::Value,
            _ => Role::ParameterName,
        }
    }

    pub(super) fn take_splits(&mut self, focus: &mut Option<Set<'a>>) -> Option<()> {
        for split in std::mem::take(&mut self.slots.splits) {
            match split {
                // "In each category" is of whatever the answer is already split by.
                Split::Field(field)
                    if field.plays(&[Role::Category])
                        && self.draft.reading.groups.iter().any(|own| !is_of_arms(own)) => {}
                Split::Field(field) => self.group_by(&field, true, focus)?,
                Split::Kinds(_) => self.add_group(across(self.kind_of(focus.as_ref()?))),
                Split::Visits => {
                    *focus = focus.take().or(self.last_dataset().map(Set::of));
                    need(is_findings(focus.as_ref()?.dataset))?;
                    self.add_group(across(Role::Visit));
                }
                Split::Whether(said) => {
                    let criterion = self.criterion(&said)?;
                    self.add_group(Grouping::Cohorts(vec![criterion.clone(), criterion.negated()]));
                }
                Split::Reason | Split::Cohorts(_) => {}
            }
        }
        if let Some(set) = focus {
            let lists_visits =
                set.scope.iter().any(|own| matches!(own, Logic::Is(Detail::Visits(visits)) if visits.len() > 1));
            if lists_visits && self.lists_visits {
                self.add_group(across(Role::Visit));
            }
            self.draft.reading.groups.extend((!set.kinds.is_empty()).then(|| Grouping::Kinds(set.kinds.clone())));
        }
        if self.slots.having.is_some_and(|having| having.among != Among::Shown) {
            self.add_group(Grouping::By(Field::Arm));
            self.slots
                .having
                .iter_mut()
                .filter(|own| own.among == Among::AnyArm)
                .for_each(|own| own.among = Among::Shown);
        }
        self.draft.reading.having = self.slots.having.take();
        Some(())
    }

    /// "Why" is the reason for whatever ending the question speaks of, or the cause of death.
    pub(super) fn take_why(&mut self) -> Option<()> {
        let asks = self.slots.splits.contains(&Split::Reason) | self.slots.take(&[Word::Why]);
        if !asks {
            return Some(());
        }
        let own: Vec<_> = self.slots.clauses.iter().flat_map(|clause| clause.said.leaves()).cloned().collect();
        let screened = || {
            let is_it = |column: &&sage_catalog::Column| {
                ["reason", "screen"].iter().all(|word| column.title().to_lowercase().contains(word))
            };
            Some(Field::Column(self.catalog.subject_table()?.columns.iter().find(is_it)?.name.clone()))
        };
        let of_fact = |fact: &Fact| match fact {
            Fact::Status(Status::Discontinued(exit) | Status::Completed(exit)) => Some(Field::ExitReason(*exit)),
            Fact::Status(Status::ScreenFailure) => screened(),
            Fact::Status(Status::Died) => Some(Field::Role(Role::DeathCause)),
            Fact::Test(test) => Some(test.field.clone()).filter(|field| matches!(field, Field::ExitReason(_))),
            _ => None,
        };
        let last = self.previous.into_iter().flat_map(|last| last.facts()).find_map(of_fact);
        let stated = own.iter().find_map(|said| {
            if let Said::Fact(own) = said { own.leaves().into_iter().find_map(of_fact) } else { None }
        });
        let ending = own.iter().find_map(|said| if let Said::Ending(own) = said { Some(own) } else { None });
        (self.draft.asks_why, self.draft.leans_on_last) = (true, ending.is_none() && stated.is_none());
        let field = match ending {
            Some(own) if own.way == Way::Died => Field::Role(Role::DeathCause),
            Some(own) => Field::ExitReason(self.exit_of(own)),
            None => stated.or(last).or(self.slots.has(&[Word::Study]).then_some(Field::ExitReason(Exit::Study)))?,
        };
        self.add_group(Grouping::Across(Target::Subject(field)));
        Some(())
    }

    /// A shift table is the range at baseline against the range afterwards.
    pub(super) fn shift_table(&mut self, set: &mut Set<'a>) {
        if set.dataset.topic() != Topic::Efficacy && !set.scope.iter().flat_map(Logic::leaves).any(Detail::is_timing) {
            set.scope.push(quality(Quality::PostBaseline));
            self.out.is_shaky = true;
            self.out
                .notes
                .push("With no visit named, a subject is counted under each range that they reached.".to_owned());
        }
        let groups = &mut self.draft.reading.groups;
        if groups.iter().any(|own| [Grouping::Worst(Field::Role(Role::Grade)), across(Role::Grade)].contains(own)) {
            return groups.insert(0, across(Role::BaselineGrade));
        }
        [Role::BaselineRangeFlag, Role::RangeFlag].into_iter().for_each(|role| self.add_group(across(role)));
    }

    /// What a grouping implies: reasons are of those who left, and the last of plain groups shares a denominator.
    pub(super) fn complete_groups(&mut self, is_new: bool) {
        let is_of_screen_failures = |name: &str| {
            let column = self.catalog.subject_table().and_then(|table| table.column(name));
            column.is_some_and(|column| column.title().to_lowercase().contains("screen fail"))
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
            let is_said =
                |own: &sage_plan::Criterion| *own == implied || matches!(tested_field(own), Some(Field::ExitReason(_)));
            let is_inherited = self.draft.leans_on_last && self.draft.asks_why;
            if !is_inherited && !reading.conditions.iter().chain(&reading.cohort).any(is_said) {
                reading.conditions.push(implied);
            }
        }
        let counts_everyone = reading.conditions.is_empty()
            && reading.records.is_none()
            && reading.measure == Measure::Count(Unit::Subjects);
        let is_new = is_new && self.draft.mode != Mode::Narrow && reading.having.is_none() && reading.top.is_none();
        if counts_everyone && is_new && reading.groups.iter().all(|group| matches!(group, Grouping::By(_))) {
            let last = reading.groups.iter().rposition(|group| *group != Grouping::By(Field::Arm));
            if let Some(group) = last.or(reading.groups.len().checked_sub(1)).map(|last| &mut reading.groups[last])
                && let Grouping::By(field) = group.clone()
            {
                *group = Grouping::Across(Target::Subject(field));
            }
        }
    }
}
