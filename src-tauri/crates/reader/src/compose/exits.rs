//! Leaving, completing and dying, with their reasons and times.

use super::Composer;
use super::facts::{fact, status};
use super::frame::Modifier;
use super::parts::Part;
use super::times::{When, test};
use crate::language::{LANGUAGE, ValueRole};
use crate::memory::Doubt;
use crate::sense::{Sense, Word};
use crate::weights;
use sage_catalog::{Column, Role, Topic};
use sage_plan::{Check, Criterion, Exit, Fact, Field, Logic, Op, Quality, Status, Test, exits};

impl Composer<'_> {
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
    pub(super) fn outcome_of_event(&mut self, place: usize) -> Option<usize> {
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
        let earlier = self
            .previous
            .filter(|_| self.draft.mode != crate::follow::Mode::New || self.draft.opens_narrowly)
            .and_then(|previous| {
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
    pub(super) fn leaving(&mut self, place: usize) -> Option<usize> {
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
        // With no word of leaving, "an adverse event" is not the reason of that name.
        let is_plain_event = LANGUAGE
            .book
            .meanings(&crate::text::key_of(&self.question.tokens[self.items[place].span.clone()]), None)
            .any(|meaning| meaning.sense == Sense::Topic(Topic::Events));
        let is_cued = self.has(&[Word::DueTo, Word::Why])
            || self.draft.mode != crate::follow::Mode::New && !self.has(&[Word::Which, Word::HowMany, Word::List]);
        if is_reason && (is_plain_event && !is_cued || self.follows_deaths()) {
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
        // In "of those who left, how many left for lack of efficacy" the reason is the second verb's.
        (!(verb + 1..first).any(|between| self.is(between, &[Word::Discontinued]))).then_some(())?;
        let each: Vec<_> = places
            .iter()
            .filter_map(
                |place| if let Sense::Reason(reasons) = self.sense(*place)? { Some(reasons.clone()) } else { None },
            )
            .collect();
        let after = places.last()? + 1;
        if self.is(after, &[Word::Or])
            && self.is(after + 1, &[Word::Died])
            && self.typed(after + 1).eq_ignore_ascii_case("death")
        {
            // In a list of reasons, death is one more.
            self.out.cost += weights::UNPLACED;
        }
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

    pub(super) fn death(&mut self, place: usize) -> Option<usize> {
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
}
