//! What is said of a field or of a subject: "aged over 65", "on placebo", "dropped out for lack of efficacy".

use sage_catalog::{Column, Kind, Role, Topic};
use sage_plan::{
    ArmBasis, Check, Criterion, Exit, Fact, Field, Logic, Op, Population, Quality, Status, Test, TimeUnit, exits,
};

use super::Composer;
use super::amounts::Amount;
use super::frame::Modifier;
use super::parts::{GLUE, Part};
use super::times::{When, test};
use crate::language::{LANGUAGE, ValueRole};
use crate::lexicon::column_of;
use crate::memory::Doubt;
use crate::sense::{Place, Sense, Unit, Word};
use crate::weights;

const OLDEST: f64 = 110.0;

pub fn fact(field: Field, check: Check) -> Criterion {
    Logic::Is(Fact::Test(Test { field, check }))
}

pub fn status(status: Status) -> Criterion {
    Logic::Is(Fact::Status(status))
}

/// Any of these checks on a field, as a criterion of the subject or a modifier of records.
fn tested(place: &Place, field: Field, checks: Vec<Check>) -> Part {
    if place.is_subject() {
        Part::Criterion(Logic::any(checks.into_iter().map(|check| fact(field.clone(), check)).collect()))
    } else {
        Part::Modifier(Modifier::Filter(
            place.datasets.clone(),
            Logic::any(checks.into_iter().map(|check| test(field.clone(), check)).collect()),
        ))
    }
}

impl<'a> Composer<'a> {
    pub(super) fn facts(&mut self) {
        self.each_place(Self::arms_differ);
        self.each_place(Self::treatment_length);
        self.each_place(Self::how_long_treated);
        self.each_place(Self::assignment);
        self.each_place(Self::outcome_of_event);
        self.each_place(Self::leaving);
        self.each_place(Self::death);
        self.each_place(Self::field_with_amount);
        self.each_place(Self::field_with_word);
        self.each_place(Self::every_value);
        self.each_place(Self::value);
        self.each_place(Self::age);
        self.each_place(Self::dose_of_no_arm);
    }

    pub(super) fn column(&self, place: &Place) -> Option<&'a Column> {
        let catalog = self.question.catalog;
        let homes = place
            .datasets
            .iter()
            .filter_map(|name| catalog.dataset(name))
            .chain(catalog.subject_table().filter(|_| place.is_subject()));
        homes.into_iter().find_map(|dataset| column_of(dataset, &place.field))
    }

    /// Whether a field holds numbers, in a column of them or derived.
    pub(super) fn is_numeric(&self, place: &Place) -> bool {
        let is_scale =
            |column: &Column| !column.values.is_empty() && column.texts().any(|text| text.parse::<f64>().is_ok());
        match (&place.field, self.column(place)) {
            (Field::Role(Role::Site | Role::SubjectId | Role::Visit), _) => false,
            (Field::Role(Role::Grade), _) => true,
            (_, Some(column)) => column.kind == Kind::Number || is_scale(column),
            (Field::Role(role), None) => [
                Role::TreatmentDays,
                Role::Duration,
                Role::StartDay,
                Role::EndDay,
                Role::Weight,
                Role::Height,
                Role::Bmi,
                Role::CumulativeDose,
                Role::Age,
            ]
            .contains(role),
            _ => false,
        }
    }

    fn arms_differ(&mut self, place: usize) -> Option<usize> {
        let names_both = self.has(&[Word::Actual, Word::Took]) && self.has(&[Word::Planned, Word::Randomized]);
        (names_both && self.is(place, &[Word::Differs, Word::Different])).then_some(())?;
        self.items[place].part = Part::Criterion(status(Status::ArmsDiffer));
        self.take(&[Word::Actual, Word::Planned, Word::Randomized, Word::Treatment, Word::Versus]);
        (0..self.items.len())
            .filter(|other| self.is_arm_field(*other))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|other| self.mark_used(other));
        None
    }

    fn is_arm_value(&self, place: usize) -> bool {
        matches!(self.sense(place), Some(Sense::Value(Place { field: Field::Arm, .. }, _)))
    }

    /// "Treated for at least 24 weeks" and "at least 24 weeks of treatment".
    fn treatment_length(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?;
        let check = amount.check(amount.time_unit()?.days(), Op::AtLeast);
        let is_dosing = |place: usize| {
            self.is(place, &[Word::Treated, Word::Treatment])
                || self.sense(place) == Some(&Sense::Quality(Quality::OnTreatment))
        };
        let after = self.skip(place + 1, &[Word::Of, Word::On]);
        let part = Part::Criterion(fact(Field::Role(Role::TreatmentDays), check));
        let before = self.back(place, &[Word::For]);
        if let Some(before) = before.filter(|before| is_dosing(*before)) {
            self.replace(before..=place, part);
            return Some(before);
        }
        let is_after_arm = before.is_some_and(|before| self.is_arm_value(before) && before + 1 < place);
        let start = place - usize::from(self.follows(place, &[], &[Word::Completed]));
        (is_dosing(after) || is_after_arm)
            .then(|| self.replace(start..=if is_after_arm { place } else { after }, part))?;
        Some(start)
    }

    /// "How long were they treated" asks for the treatment's duration, and not for any record's.
    fn how_long_treated(&mut self, place: usize) -> Option<usize> {
        let is_dosing = |other: &usize| {
            self.is(*other, &[Word::Treated, Word::Treatment])
                || self.sense(*other) == Some(&Sense::Quality(Quality::OnTreatment))
        };
        let names_records = self
            .items
            .iter()
            .any(|item| matches!(item.part, Part::Sense(Sense::Term(_) | Sense::Topic(_) | Sense::Parameter { .. })));
        let dosing =
            (0..self.items.len()).find(is_dosing).filter(|_| self.plays(place, Role::Duration) && !names_records)?;
        self.items[place].part = Part::Sense(Sense::Field(Place::subject(Field::Role(Role::TreatmentDays))));
        self.mark_used(dosing);
        None
    }

    /// Words that name a population, or say which of a subject's two arms is meant.
    fn assignment(&mut self, place: usize) -> Option<usize> {
        let object = self.skip(
            place + 1,
            &[Word::To, Word::With, Word::In, Word::On, Word::Each, Word::Took, Word::Randomized, Word::All],
        );
        let names_arm = self.is_arm_value(object) || self.is_arm_field(object);
        let population = match self.sense(place)? {
            Sense::Word(Word::Randomized | Word::Enrolled)
                if matches!(self.part(place + 1), Some(Part::When(When::Dates(_)))) =>
            {
                self.items[place].part =
                    Part::Sense(Sense::Field(Place::subject(Field::Role(Role::RandomizationDate))));
                return None;
            }
            Sense::Population(population) => *population,
            Sense::Word(Word::Planned | Word::Actual) => {
                self.draft.reading.arm_basis =
                    Some(if self.is(place, &[Word::Planned]) { ArmBasis::Planned } else { ArmBasis::Actual });
                let is_only_the_basis = self.is_arm_field(place + 1)
                    && !self.follows(place, &[], &[Word::By, Word::Each])
                    && !self.is_arm_value(place + 2)
                    && self.previous.is_some()
                    && !self.has(&[Word::HowMany, Word::Distribution]);
                let is_aside = self.is_arm_field(place + 1) && self.follows(place, &[], &[Word::Took, Word::WhatAbout]);
                self.out.cost += if names_arm || self.has(&[Word::By, Word::Instead]) { 0 } else { weights::UNLIKELY };
                self.items.drain(place..=place + usize::from(is_only_the_basis || is_aside));
                return Some(place.saturating_sub(1));
            }
            Sense::Word(Word::Randomized) if names_arm && !self.is(place + 1, &[Word::In, Word::Each]) => {
                self.draft.reading.arm_basis = Some(ArmBasis::Planned);
                self.items.remove(place);
                return Some(place.saturating_sub(1));
            }
            Sense::Word(Word::Took) if names_arm => {
                self.draft.implies_safety = true;
                return None;
            }
            Sense::Word(Word::Randomized) => Population::Randomized,
            Sense::Word(Word::Treated) => Population::Safety,
            Sense::Word(Word::ScreenFailure) => {
                self.items[place].part = Part::Criterion(status(Status::ScreenFailure));
                return None;
            }
            _ => return None,
        };
        self.items[place].part = Part::Criterion(status(Status::In(population)));
        None
    }

    /// The modifier for events whose action was to withdraw the drug.
    fn withdrawn(&self) -> Part {
        let events = self.question.catalog.preferred(Topic::Events);
        let standard = LANGUAGE.values.value.iter().find(|standard| standard.role == ValueRole::Role(Role::Action));
        let actions = events.and_then(|events| events.role(Role::Action)).into_iter().flat_map(Column::texts);
        let withdrawals: Vec<_> = actions
            .filter(|action| standard.is_some_and(|standard| standard.fits(action)))
            .map(str::to_owned)
            .collect();
        let withdrawals = if withdrawals.is_empty() {
            standard.map(|standard| standard.name()).into_iter().collect()
        } else {
            withdrawals
        };
        Part::Modifier(Modifier::Filter(
            events.iter().map(|events| events.name.clone()).collect(),
            test(Field::Role(Role::Action), Check::OneOf(withdrawals)),
        ))
    }

    /// "Led to" says what came of an event: withdrawal of the drug, death, or whatever else a column records.
    fn outcome_of_event(&mut self, place: usize) -> Option<usize> {
        let is_required = self.is(place, &[Word::Took])
            && self.back(place, &[Word::That, Word::Which]).is_some_and(|before| self.is_noun(before));
        (self.is(place, &[Word::LedTo]) || is_required).then_some(())?;
        let object = self.skip(place + 1, &[Word::Treatment, Word::Study, Word::Subjects, Word::Be]);
        let (end, part) = match self.sense(object)? {
            Sense::Word(Word::Discontinued) => {
                let of_what = self.skip(object + 1, &[Word::Of, Word::From]);
                (if self.is(of_what, &[Word::Treatment, Word::Study]) { of_what } else { object }, self.withdrawn())
            }
            Sense::Word(Word::Died) => (object, Part::Sense(Sense::Quality(Quality::Fatal))),
            Sense::Value(home, _) | Sense::Field(home) if !home.is_subject() => {
                (object, self.items[object].part.clone())
            }
            _ => return None,
        };
        self.replace(place..=end, part);
        Some(place)
    }

    /// Which exit the words around a place name, and the places that they take up.
    fn exit_around(&mut self, place: usize) -> (Exit, usize, usize) {
        let exit_at = |place: usize| match self.word(place)? {
            Word::Study => Some(Exit::Study),
            Word::Treatment => Some(Exit::Treatment),
            _ => None,
        };
        let after = self.skip(place + 1, &[Word::From, Word::Of, Word::In, Word::On, Word::Took, Word::Those]);
        match (exit_at(after), exit_at(place.wrapping_sub(1))) {
            (Some(exit), _) => (exit, place, after),
            (None, Some(exit)) => (exit, place - 1, place),
            _ if self.is_arm_value(place + 1) && self.is(place, &[Word::Discontinued]) => {
                (Exit::Treatment, place, place)
            }
            _ if self.is_said_of_study(place) => (Exit::Study, place, place),
            _ => (self.unstated_exit(place), place, place),
        }
    }

    /// "In the study" is dropped as filler, but here it says what was left.
    fn is_said_of_study(&self, place: usize) -> bool {
        let end = self.items[place].span.end;
        let next = self.items.get(place + 1).map_or(self.question.tokens.len(), |item| item.span.start);
        self.question.tokens[end.min(next)..next].iter().any(|token| ["study", "trial"].contains(&token.key.as_str()))
            && self.is(place, &[Word::Ongoing])
    }

    fn unstated_exit(&mut self, place: usize) -> Exit {
        let earlier = self.previous.filter(|_| self.draft.mode != crate::follow::Mode::New).and_then(|previous| {
            previous.facts().find_map(|fact| match fact {
                Fact::Status(Status::Discontinued(exit) | Status::Completed(exit))
                | Fact::Test(Test { field: Field::ExitReason(exit), .. }) => Some(*exit),
                _ => None,
            })
        });
        let is_about_study = self.is(place, &[Word::Completed])
            || self.sense(place).is_some_and(|sense| matches!(sense, Sense::Reason(_)));
        match (earlier, exits(self.question.catalog).as_slice()) {
            (Some(exit), _) | (None, &[exit]) => exit,
            (None, [_, _]) if !is_about_study => {
                let doubt = Doubt::new(
                    self.typed(place),
                    [("study", "Left the study"), ("treatment", "Stopped the study treatment")],
                );
                [Exit::Study, Exit::Treatment][self.decide(doubt)]
            }
            _ => Exit::Study,
        }
    }

    /// Discontinuation and completion, with any reason and time.
    fn leaving(&mut self, place: usize) -> Option<usize> {
        let is_reason = matches!(self.sense(place), Some(Sense::Reason(_))) && !self.has(&[Word::Discontinued]);
        let is_still_on = self.is(place, &[Word::Ongoing])
            && (self.is(self.skip(place + 1, &[Word::On, Word::In]), &[Word::Study, Word::Treatment])
                || !(0..self.items.len()).any(|other| self.is_noun(other) && self.field(other).is_none()));
        (is_reason || is_still_on || self.is(place, &[Word::Discontinued, Word::Completed])).then_some(())?;
        if is_reason
            && self.follows(place, &[], &[Word::DueTo])
            && self.items.iter().any(|item| {
                matches!(item.part, Part::Sense(Sense::Field(_) | Sense::Value(..) | Sense::Word(Word::Died)))
                    && self.items[place].span.start > item.span.start
            })
            && self.draft.mode == crate::follow::Mode::New
        {
            self.out.cost += weights::UNPLACED;
        }
        let (exit, start, mut end) = self.exit_around(place);
        let mut criterion = status(match self.word(place) {
            Some(Word::Completed) => Status::Completed(exit),
            Some(Word::Ongoing) => Status::Ongoing(exit),
            _ => Status::Discontinued(exit),
        });
        if is_reason || self.is(place, &[Word::Discontinued]) {
            if let Some(reason) = self.reason(exit, place) {
                criterion = reason;
            } else if let Some(cause) = (end + 1..self.items.len().min(end + 4))
                .find(|cause| self.is(*cause, &[Word::DueTo]) || *cause == end + 1 && self.is(*cause, &[Word::For]))
                .filter(|cause| self.names_event(cause + 1))
            {
                // The cause is an event of its own: "stopped because of nausea".
                self.out.cost +=
                    if matches!(self.sense(cause + 1), Some(Sense::Topic(_))) { weights::STRAINED } else { 0 };
                self.items[cause].part = self.withdrawn();
                self.replace(start..=end, Part::Sense(Sense::Word(Word::Had)));
                return Some(start);
            } else if self.is(end + 1, &[Word::For])
                || start > 0
                    && matches!(
                        self.sense(start - 1),
                        Some(Sense::Topic(Topic::Events) | Sense::Quality(Quality::Related))
                    )
            {
                self.out.cost += weights::STRAINED;
            }
            let timed = (end + 1..self.items.len()).find(|other| {
                !matches!(self.part(*other), Some(Part::Used)) && !self.is(*other, &[Word::In, Word::At, Word::On])
            });
            if let Some((other, days)) = timed.and_then(|other| {
                if let Part::When(when) = self.part(other)? { Some((other, when.days()?)) } else { None }
            }) {
                let in_time = days.into_iter().map(|check| match check {
                    Check::Between(1.0, last) => fact(Field::ExitDay(exit), Check::Compare(Op::AtMost, last)),
                    other => fact(Field::ExitDay(exit), other),
                });
                criterion = Logic::All(vec![criterion, Logic::any(in_time.collect())]);
                end = other;
            }
        }
        self.replace(start..=end, Part::Criterion(criterion));
        Some(start)
    }

    fn names_event(&self, place: usize) -> bool {
        let head = (place..self.items.len()).find(|head| {
            !matches!(self.sense(*head), Some(Sense::Quality(_) | Sense::Value(..) | Sense::Word(Word::All)))
        });
        head.is_some_and(|head| matches!(self.sense(head), Some(Sense::Term(_) | Sense::Topic(Topic::Events))))
    }

    /// Takes up every reason in the question, with the words that introduce it.
    fn reason(&mut self, exit: Exit, verb: usize) -> Option<Criterion> {
        let places: Vec<_> =
            (0..self.items.len()).filter(|place| matches!(self.sense(*place), Some(Sense::Reason(_)))).collect();
        let first = *places.first()?;
        let each: Vec<_> = places
            .iter()
            .filter_map(
                |place| if let Sense::Reason(reasons) = self.sense(*place)? { Some(reasons.clone()) } else { None },
            )
            .collect();
        let is_compared = places.len() > 1 && self.is(first + 1, &[Word::Versus]);
        let mut is_excepted = false;
        let lead = [
            Word::DueTo,
            Word::For,
            Word::Why,
            Word::All,
            Word::Except,
            Word::Differs,
            Word::Not,
            Word::Other,
            Word::With,
            Word::Of,
            Word::From,
        ];
        for place in self.back(first, &lead).map_or(0, |before| before + 1)..=*places.last()? {
            if place < first
                || self.is(place, &[Word::Or, Word::Comma, Word::And, Word::DueTo, Word::Versus])
                || places.contains(&place)
            {
                is_excepted |= self.is(place, &[Word::Except, Word::Differs, Word::Not]) && first != verb;
                let is_negation_of_verb = first == verb && self.is(place, &[Word::Except, Word::Not]);
                if place != verb && !is_negation_of_verb {
                    self.mark_used(place);
                }
            }
        }
        let for_reasons = |reasons| fact(Field::ExitReason(exit), Check::OneOf(reasons));
        if is_compared {
            self.draft
                .reading
                .groups
                .push(sage_plan::Grouping::Across(sage_plan::Target::Subject(Field::ExitReason(exit))));
        }
        let given = for_reasons(each.concat());
        Some(if is_excepted { Logic::All(vec![status(Status::Discontinued(exit)), given.negated()]) } else { given })
    }

    fn death(&mut self, place: usize) -> Option<usize> {
        self.is(place, &[Word::Died, Word::Alive]).then_some(())?;
        let died = status(Status::Died);
        let next = self.skip(place + 1, &[Word::Had, Word::Be, Word::In, Word::That]);
        let days_after = |anchor, check| fact(Field::Days { from: anchor, to: Role::DeathDate }, check);
        let cause = self.skip(next, &[Word::DueTo, Word::From, Word::Of]);
        let (end, part) = match self.part(next) {
            _ if self.is(place, &[Word::Alive]) => (place, Part::Criterion(died.negated())),
            Some(Part::When(When::From(anchor, Check::Between(0.0, last)))) => {
                (next, Part::Criterion(Logic::All(vec![died, days_after(*anchor, Check::Compare(Op::AtMost, *last))])))
            }
            Some(Part::When(When::From(anchor, check))) => {
                (next, Part::Criterion(Logic::All(vec![died, days_after(*anchor, check.clone())])))
            }
            Some(Part::When(when)) if let Some(days) = when.days() => {
                // Day 1 is the day of the first dose, so a death on day N is N - 1 days after it.
                let elapsed = days.into_iter().map(|check| match check {
                    Check::Between(first, last) => days_after(Role::FirstDose, Check::Between(first - 1.0, last - 1.0)),
                    Check::Compare(op, day) => days_after(Role::FirstDose, Check::Compare(op, day - 1.0)),
                    other => days_after(Role::FirstDose, other),
                });
                (next, Part::Criterion(Logic::All(vec![died, Logic::any(elapsed.collect())])))
            }
            _ if cause > next && self.names_event(cause) => (cause - 1, Part::Sense(Sense::Quality(Quality::Fatal))),
            _ if matches!(self.sense(cause), Some(Sense::Value(home, _)) if home.is_subject() && cause > next) => {
                (cause - 1, Part::Criterion(died))
            }
            _ => (place, Part::Criterion(died)),
        };
        self.replace(place..=end, part);
        Some(place)
    }

    /// The field in an amount's unit of time, where its own may differ.
    fn in_unit(&self, place: &Place, amount: &Amount) -> (Field, f64) {
        let is_days = [Role::TreatmentDays, Role::StartDay, Role::EndDay].iter().any(|role| place.plays(*role));
        match amount.time_unit() {
            Some(unit) if is_days => (place.field.clone(), unit.days()),
            Some(unit)
                if !(place.plays(Role::Age) && unit == TimeUnit::Years)
                    && (place.plays(Role::Duration)
                        || place.plays(Role::Age)
                        || self.column(place).is_some_and(|column| TimeUnit::named_in(column.title()).is_some())) =>
            {
                (Field::In(place.field.clone().into(), unit), 1.0)
            }
            _ => (place.field.clone(), 1.0),
        }
    }

    fn field_with_amount(&mut self, place: usize) -> Option<usize> {
        let owns =
            |field: &Place| self.is_numeric(field) && !field.plays(Role::UpperLimit) && !field.plays(Role::LowerLimit);
        let is_baseline = |place: &usize| self.sense(*place) == Some(&Sense::Quality(Quality::Baseline));
        let before =
            (0..place).rev().find(|earlier| !self.is(*earlier, GLUE) && !is_baseline(earlier)).filter(|earlier| {
                self.field(*earlier)
                    .is_some_and(|field| field.is_subject() || !(*earlier..place).any(|between| is_baseline(&between)))
            });
        if let Part::When(When::Dates(checks)) = self.part(place)? {
            let field = self.field(before?).filter(|field| field.is_subject())?;
            let part = Part::Criterion(Logic::all(
                checks.iter().map(|check| fact(field.field.clone(), check.clone())).collect(),
            ));
            self.replace(before?..=place, part);
            return before;
        }
        let amount =
            self.amount(place).filter(|amount| !matches!(amount.unit, Some(Unit::Multiple(_) | Unit::Times)))?.clone();
        let after = Some(self.skip(place + 1, &[Word::Of])).filter(|after| {
            !self.plays(*after, Role::Grade)
                && !(self.plays(*after, Role::Dose) && amount.unit.is_none())
                && !(amount.is_bare() && self.has(&[Word::MostCommon, Word::Highest, Word::Lowest]))
        });
        // A heading may name the field long before: "duration of exposure: how many had at least 12 weeks".
        let is_heading = |heading: &usize| {
            self.field(*heading).is_some()
                && self.is(heading + 1, &[Word::Stop])
                && !self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Parameter { .. })))
        };
        let heading = (0..place)
            .find(is_heading)
            .filter(|heading| self.field(*heading).is_some_and(owns) && before.is_none() && amount.op.is_some());
        if let Some(heading) = heading {
            self.items[heading..place].rotate_left(1);
            return self.field_with_amount(place);
        }
        let owner = [before, after].into_iter().flatten().find(|owner| self.field(*owner).is_some_and(owns))?;
        let home = self.field(owner)?.clone();
        let is_foreign_unit = match (&amount.unit, self.column(&home).map(Column::title)) {
            (Some(Unit::Measure(unit)), Some(label)) => label
                .strip_suffix(')')
                .and_then(|label| label.rsplit_once('('))
                .is_some_and(|(_, own)| LANGUAGE.unit_key(own) != *unit),
            (Some(Unit::Percent), Some(label)) => {
                !label.contains('%')
                    && !label.to_lowercase().contains("percent")
                    && home.field != Field::Role(Role::PercentChange)
                    && matches!(home.field, Field::Role(_))
            }
            _ => false,
        };
        (!is_foreign_unit).then_some(())?;
        let (field, factor) = self.in_unit(&home, &amount);
        let mut part = tested(&home, field.clone(), amount.checks(factor, Op::Equal));
        let (start, mut end) = (owner.min(place), owner.max(place));
        // "Over 65 and under 75" says two things of one field.
        let second = self.amount(end + 2).filter(|second| {
            self.is(end + 1, &[Word::And, Word::But])
                && owner < place
                && second.op.zip(amount.op).is_some_and(|(a, b)| {
                    a.is_upward() != b.is_upward() && (second.number > amount.number) == b.is_upward()
                })
        });
        if let Some(second) = second.filter(|_| !self.has(&[Word::Compare])) {
            part = match (part, tested(&home, field, second.checks(factor, Op::Equal))) {
                (Part::Criterion(a), Part::Criterion(b)) => Part::Criterion(Logic::All(vec![a, b])),
                (Part::Modifier(Modifier::Filter(homes, a)), Part::Modifier(Modifier::Filter(_, b))) => {
                    Part::Modifier(Modifier::Filter(homes, Logic::All(vec![a, b])))
                }
                (first, _) => first,
            };
            end += 2;
        }
        self.replace(start..=end, part);
        // In "BMI under 30 vs 30 or more" the field is said once.
        if self.is(start + 1, &[Word::Versus, Word::Or, Word::And])
            && let next = self.skip(start + 2, &[Word::Those, Word::Subjects, Word::With])
            && self.amount(next).is_some_and(|other| other.unit == amount.unit || other.unit.is_none())
            && !self.is_noun(next + 1)
            && home.is_subject()
        {
            let span = self.items[next].span.clone();
            self.items.insert(next, super::parts::Item { part: Part::Sense(Sense::Field(home)), span });
        }
        Some(start)
    }

    /// "Missing causality", "no outcome", and a flag named alone, which means that it is set.
    fn field_with_word(&mut self, place: usize) -> Option<usize> {
        let home = self.field(place)?.clone();
        let is_flag = self.column(&home).map_or(
            matches!(
                home.field,
                Field::Role(
                    Role::Hospitalisation
                        | Role::LifeThreatening
                        | Role::Disability
                        | Role::CongenitalAnomaly
                        | Role::MedicallyImportant
                )
            ),
            Column::is_flag,
        );
        let after = self.skip(place + 1, &[Word::Be, Word::Of, Word::Records]);
        let is_grouping = self.follows(place, &[], &[Word::By, Word::Each])
            || home.plays(Role::Serious) && !self.is(after, &[Word::Yes, Word::No, Word::Missing]);
        let before = place.wrapping_sub(1);
        let (places, check, negated) = if self.is(after, &[Word::Missing]) {
            (place..=after, Check::Missing, false)
        } else if self.is(before, &[Word::Missing])
            || self.is(before, &[Word::No]) && !is_flag && home.field != Field::Arm && !home.plays(Role::Grade)
        {
            (before..=place, Check::Missing, false)
        } else if is_flag && !is_grouping {
            let says_no = self.is(after, &[Word::No]) && !self.is_content(self.skip(after + 1, GLUE));
            (place..=if says_no || self.is(after, &[Word::Yes]) { after } else { place }, Check::Yes, says_no)
        } else {
            return None;
        };
        let start = *places.start();
        let part = match tested(&home, home.field.clone(), vec![check]) {
            Part::Criterion(criterion) if negated => Part::Criterion(criterion.negated()),
            Part::Modifier(Modifier::Filter(homes, filter)) if negated => {
                Part::Modifier(Modifier::Filter(homes, filter.negated()))
            }
            part => part,
        };
        self.replace(places, part);
        Some(start)
    }

    /// Naming every value of a column, as "mild, moderate or severe" does, asks for each of them.
    fn every_value(&mut self, place: usize) -> Option<usize> {
        let Sense::Value(home, _) = self.sense(place)?.clone() else { return None };
        let values_at = |other: usize| {
            if let Sense::Value(own, values) = self.sense(other)? {
                Some(values).filter(|_| *own == home)
            } else {
                None
            }
        };
        let places: Vec<_> = (place..self.items.len()).filter(|other| values_at(*other).is_some()).collect();
        let is_named =
            |value: &str| places.iter().filter_map(|other| values_at(*other)).flatten().any(|named| named == value);
        let is_list = (place..*places.last()?).all(|between| {
            places.contains(&between)
                || self.is(between, &[Word::Comma, Word::And, Word::Or, Word::Versus, Word::HowMany, Word::Be])
        });
        (places.len() > 2 && is_list && !home.is_subject() && self.column(&home)?.texts().all(is_named))
            .then_some(())?;
        self.replace(place..=*places.last()?, Part::Sense(Sense::Field(home)));
        Some(place)
    }

    /// A value implies its column, and takes up the column's name if that stands beside it.
    fn value(&mut self, place: usize) -> Option<usize> {
        let Sense::Value(home, values) = self.sense(place)?.clone() else { return None };
        let is_of_death = self.items.iter().any(|item| matches!(&item.part, Part::Criterion(criterion) if criterion.leaves().contains(&&Fact::Status(Status::Died))));
        let is_of_death = is_of_death || self.question.tokens.iter().any(|token| token.key == "death");
        let is_bare_indication = home.plays(Role::Indication)
            && !self.follows(place, &[Word::Of], &[Word::For, Word::To])
            && !self.question.tokens.iter().any(|token| token.key == "indication")
            && self.sense(place + 1) != Some(&Sense::Topic(Topic::Medications));
        if is_bare_indication
            || home.plays(Role::DeathCause) && !is_of_death
            || self.follows(place, &[], &[Word::DueTo])
        {
            self.out.cost += weights::STRAINED;
        }
        let names_it = |other: usize| self.field(other).is_some_and(|field| field.field == home.field);
        let before = self.back(place, &[Word::Of, Word::Be]).filter(|before| {
            names_it(*before)
                && !self.follows(*before, &[], &[Word::By, Word::Each])
                && !self.follows(*before, &[], &[Word::Highest, Word::Worst])
                || names_it(*before) && *before + 1 < place
        });
        if let Some(named) = self.back(place, &[Word::Except]).filter(|named| {
            names_it(*named) && named + 1 < place && !self.follows(*named, &[], &[Word::By, Word::Each])
        }) {
            self.mark_used(named);
        }
        let names_it = |other: usize| self.field(other).is_some_and(|field| field.field == home.field);
        let after = Some(self.skip(place + 1, &[Word::In]))
            .filter(|after| names_it(*after) && (*after == place + 1 || home.field != Field::Arm));
        // "After dose 2" names the dose that a record's time is counted from.
        let is_anchor = self.column(&home).is_some_and(|column| {
            column.name.ends_with("TPTREF")
                || values.iter().all(|value| {
                    ["dose", "vaccination", "injection"].iter().any(|word| value.to_lowercase().starts_with(word))
                })
        });
        let start = before.unwrap_or(place)
            - usize::from(is_anchor && self.follows(before.unwrap_or(place), &[], &[Word::After]));
        self.replace(start..=after.unwrap_or(place), tested(&home, home.field.clone(), vec![Check::OneOf(values)]));
        if home.field == Field::Arm
            && (self.is_arm_field(start + 1)
                || self.is(start + 1, &[Word::Treatment]) && !self.is(start + 2, &[Word::Discontinued]))
        {
            self.items.remove(start + 1);
        }
        Some(start)
    }

    /// A dose that is called an arm, and was not read as one, is an arm that the study lacks.
    fn dose_of_no_arm(&mut self, place: usize) -> Option<usize> {
        let is_dose = self
            .amount(place)
            .is_some_and(|amount| amount.op.is_none() && matches!(amount.unit, Some(Unit::Measure(_))));
        if is_dose
            && self.is_arm_field(place + 1)
            && ["arm", "group", "cohort"].iter().any(|word| self.typed(place + 1).to_lowercase().ends_with(word))
        {
            self.out.cost += weights::ABSENT;
            self.out.absent = Some(format!("This study has no {} arm.", self.typed(place)));
        }
        None
    }

    /// A number of years, or a comparison said straight of subjects, is their age.
    fn age(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?;
        let is_comparison = amount.op.is_some() || amount.upper.is_some();
        let is_age = |place: usize| matches!(self.part(place), Some(Part::Criterion(Logic::Is(Fact::Test(test)))) if test.field == Field::Role(Role::Age));
        let names_parameter = self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Parameter { .. })));
        let of_subjects = self.back(place, &[Word::Be, Word::That, Word::Who]).is_some_and(|before| {
            self.is(before, &[Word::Subjects, Word::Those, Word::HowMany, Word::Percent])
                && (self.touches(place - 1) || !names_parameter)
                || matches!(self.part(before), Some(Part::Criterion(_)))
        });
        let beside_age =
            self.back(place, &[Word::Versus, Word::And, Word::Or, Word::Those, Word::Subjects]).is_some_and(is_age);
        let measures_nothing = !names_parameter
            && self.draft.mode == crate::follow::Mode::New
            && amount.number >= 18.0
            && !self.is_noun(place.wrapping_sub(1))
            && self.part(place.wrapping_sub(1)) != Some(&Part::Used)
            && !self.is(self.skip(place + 1, &[Word::Of]), &[Word::Subjects]);
        let counts_something = self.is_noun(place + 1)
            || self.is(place + 1, &[Word::Occurrences, Word::Different, Word::Records])
            || matches!(self.sense(place + 1), Some(Sense::Quality(_)))
            || matches!(self.part(place + 1), Some(Part::Modifier(_)));
        let is_years = amount.time_unit() == Some(TimeUnit::Years)
            && !self.follows(place, &[Word::For], &[Word::Lasting])
            && !self.follows(place, &[], &[Word::For]);
        let is_plain = amount.unit.is_none()
            && amount.number <= OLDEST
            && is_comparison
            && (amount.number > 11.0 || !counts_something)
            && (of_subjects || beside_age || measures_nothing && !counts_something);
        (is_years || is_plain).then_some(())?;
        self.items[place].part = Part::Criterion(fact(Field::Role(Role::Age), amount.check(1.0, Op::Equal)));
        None
    }
}
