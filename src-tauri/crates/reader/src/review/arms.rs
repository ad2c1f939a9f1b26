//! The arms that a comparison names, and which of them is the control.

use sage_catalog::Catalog;
use sage_plan::{Check, Criterion, Fact, Field, Grouping, Logic, Reading, Test, control_arm};

use super::cues::Cue;
use super::{Lifting, is_arm_field, is_word};
use crate::link::Link;
use crate::sense::{Sense, Word};

/// Words that only tie an arm to the rest of the question.
#[rustfmt::skip]
const TIES: &[Word] = &[
    Word::Versus, Word::Between, Word::And, Word::In, Word::On, Word::For, Word::With, Word::To, Word::From, Word::Of, Word::Took,
    Word::Each, Word::Both, Word::Comma, Word::Dash, Word::Above,
];

#[derive(Debug, Clone, Default)]
pub struct NamedArms {
    /// Each is one arm, or several that are pooled.
    others: Vec<Vec<String>>,
    control: Option<Vec<String>>,
    /// Whether pooled arms are to be taken one by one after all.
    are_apart: bool,
    /// Whether the control was called that, and did not merely come after "versus".
    is_control_marked: bool,
    pub is_pooled: bool,
}

fn arms_of(link: &Link) -> Option<&Vec<String>> {
    match &link.meaning.sense {
        Sense::Value(place, values) if place.field == Field::Arm => Some(values),
        _ => None,
    }
}

fn in_arms(arms: &[String]) -> Criterion {
    Logic::Is(Fact::Test(Test { field: Field::Arm, check: Check::OneOf(arms.to_vec()) }))
}

pub fn named_by(criterion: &Criterion) -> Option<&Vec<String>> {
    match criterion {
        Logic::Is(Fact::Test(Test { field: Field::Arm, check: Check::OneOf(arms) })) => Some(arms),
        _ => None,
    }
}

pub fn is_of_arms(group: &Grouping) -> bool {
    match group {
        Grouping::Cohorts(cohorts) => cohorts.iter().all(|cohort| named_by(cohort).is_some()),
        other => *other == Grouping::By(Field::Arm),
    }
}

impl<'a> Lifting<'a> {
    /// Whether the question sets something against something else.
    pub(super) fn sets_against(&self) -> bool {
        let is_minus = |link: &Link| self.question.quote(&link.span).eq_ignore_ascii_case("minus");
        self.says(&[Word::Versus])
            || self.left().any(is_minus) && self.left().any(|link| arms_of(link).is_some())
            || self.cues.iter().any(|found| matches!(found.cue, Cue::AsControl | Cue::ControlIs))
    }

    /// Whether a word stands in "compare it to" or "compare them with", which name the control next.
    fn compares_the_last(&self, word: &Link) -> bool {
        self.path.windows(2).any(|pair| {
            is_word(pair[0], &[Word::Compare])
                && is_word(pair[1], &[Word::Those])
                && (pair[0].span.start..=pair[1].span.end).contains(&word.span.start)
        })
    }

    /// In a comparison, "each dose" is each arm, and not the dose on a record.
    fn take_each_dose(&mut self) -> bool {
        let found = self.take(|_, found| found.cue == Cue::EachArm);
        for cue in &found {
            if let Some(lead) = self.before(cue.span.start).filter(|lead| is_word(lead, TIES)) {
                self.lift(&lead.span);
            }
        }
        !found.is_empty()
    }

    /// After a comparison, "combine the doses" keeps its control, and "pool all arms" leaves nothing to compare.
    pub(super) fn pools_against_the_last_control(&self) -> bool {
        self.last_control().is_some()
            && self.cues.iter().any(|found| found.cue == Cue::Pooled)
            && !self.says(&[Word::Overall])
    }

    fn last_control(&self) -> Option<String> {
        let named = self.previous?.analysis.as_ref().and_then(|analysis| analysis.control.clone());
        named.or_else(|| control_arm(self.question.catalog))
    }

    /// Lifts each arm that is not being left out, with the words that tie it in.
    pub(super) fn take_arms(&mut self) -> NamedArms {
        let is_pooled = !self.take(|_, found| found.cue == Cue::Pooled).is_empty();
        let mut named = NamedArms { are_apart: self.take_each_dose() && !is_pooled, is_pooled, ..NamedArms::default() };
        let links: Vec<(&'a Link, _)> = self.left().filter_map(|link| Some((link, arms_of(link)?))).collect();
        let mut is_after_versus = false;
        for (link, arms) in links {
            let is_earlier = |other: &&Link| other.span.end <= link.span.start && other.meaning.sense != Sense::Filler;
            let lead = self.left().filter(is_earlier).rfind(|other| {
                !is_word(other, &[Word::In, Word::On, Word::Subjects, Word::Those, Word::Took, Word::With])
            });
            // In a comparison, "A minus B" is a difference.
            let is_versus = |lead: &&Link| {
                is_word(lead, &[Word::Versus])
                    || is_word(lead, &[Word::To, Word::Compare]) && self.compares_the_last(lead)
                    || ["minus", "over"].contains(&self.question.quote(&lead.span).to_lowercase().as_str())
            };
            let versus = lead.filter(is_versus);
            let is_excluded =
                versus.is_none() && lead.is_some_and(|lead| is_word(lead, &[Word::Except, Word::Not, Word::No]));
            // In "B as the control instead of A", A stays in the table.
            if let Some(lead) = lead.filter(|lead| {
                is_excluded
                    && lead.span.len() == 2
                    && ["instead", "rather"].contains(&self.question.tokens[lead.span.start].key.as_str())
            }) {
                self.lift(&(lead.span.start..link.span.end));
                if named.control.is_none() && self.last_control().as_ref() == arms.first() {
                    (named.control, named.is_control_marked) = (named.others.pop(), true);
                }
            }
            if is_excluded || !self.is_free(&link.span) {
                continue;
            }
            is_after_versus |= versus.is_some();
            let mut span = link.span.clone();
            while let Some(next) = self.after(span.end).filter(|next| {
                next.span.start == span.end
                    && (is_arm_field(next)
                        || is_word(next, &[Word::Subjects])
                        || self.question.tokens[next.span.start].key == "dose")
            }) {
                span.end = next.span.end;
            }
            let is_marked = !self
                .take(|_, found| match found.cue {
                    Cue::AsControl => found.span.start == span.end,
                    Cue::ControlIs => found.span.end == span.start || found.span.end + 1 == span.start,
                    _ => false,
                })
                .is_empty();
            // "The two active arms" only reminds us how many there are.
            let is_count = |tie: &Link| arms.len() > 1 && tie.meaning.sense == Sense::Number(arms.len() as f64);
            while let Some(tie) =
                self.before(span.start).filter(|tie| (is_word(tie, TIES) || is_count(tie)) && self.is_free(&tie.span))
            {
                span.start = tie.span.start;
            }
            if let Some(lead) = versus {
                span.start = span.start.min(lead.span.start);
            }
            self.lift(&span);
            self.matched(&link.span, format!("arm: {}", arms.join(" or ")));
            named.is_control_marked |= is_marked;
            if is_marked || is_after_versus {
                named.others.extend(named.control.replace(arms.clone()));
            } else {
                named.others.push(arms.clone());
            }
        }
        if is_pooled {
            let doses = self.left().filter(|link| {
                self.question.tokens[link.span.start].key == "dose" && self.question.tokens[link.span.start].is_plural()
            });
            for link in doses.collect::<Vec<_>>() {
                let count =
                    self.before(link.span.start).filter(|count| matches!(count.meaning.sense, Sense::Number(_)));
                self.lift(&(count.unwrap_or(link).span.start..link.span.end));
            }
            let control = named
                .control
                .clone()
                .or_else(|| control_arm(self.question.catalog).map(|arm| vec![arm]))
                .unwrap_or_default();
            let mut pool =
                if named.others.is_empty() { sage_plan::arms(self.question.catalog) } else { named.others.concat() };
            pool.retain(|arm| !control.contains(arm));
            named.others = vec![pool];
        }
        if !named.is_empty() {
            let comparing: Vec<_> = self
                .left()
                .filter(|link| is_word(link, &[Word::Compare, Word::Different]) || is_arm_field(link))
                .collect();
            for link in comparing {
                let by = self
                    .before(link.span.start)
                    .filter(|by| is_arm_field(link) && is_word(by, &[Word::By, Word::Each]));
                self.lift(&(by.map_or(link.span.start, |by| by.span.start)..link.span.end));
            }
        }
        named
    }
}

impl NamedArms {
    pub fn is_empty(&self) -> bool {
        self.others.is_empty() && self.control.is_none()
    }

    pub fn names_a_control(&self) -> bool {
        self.control.is_some() || self.others.len() > 1 || self.is_pooled
    }

    /// Groups a reading by these arms, and gives the label of the control if the question settled it.
    ///
    /// With `whole`, single arms are shown among all the others, as a model is fitted to all of them.
    pub fn apply(mut self, reading: &mut Reading, whole: bool, catalog: &Catalog) -> Option<String> {
        let usual = control_arm(catalog).map(|arm| vec![arm]);
        let was_follow_up = self.others.is_empty();
        // A follow-up may test an answer that was about one arm, or change the control of a comparison of some.
        if self.others.is_empty() {
            let narrowing = reading.cohort.iter().position(|criterion| named_by(criterion).is_some());
            self.others.extend(narrowing.and_then(|place| named_by(&reading.cohort.remove(place)).cloned()));
            for group in &reading.groups {
                if let Grouping::Cohorts(cohorts) = group
                    && self.control.is_some()
                {
                    self.others.extend(cohorts.iter().filter_map(named_by).cloned());
                }
            }
        }
        if self.is_empty() {
            return None;
        }
        // "Placebo versus high dose" is still a comparison with placebo.
        if self.others.len() == 1
            && self.others.first() == usual.as_ref()
            && self.control.is_some()
            && !self.is_control_marked
            && !was_follow_up
        {
            self.others = Vec::from_iter(self.control.take());
        }
        let last = self
            .others
            .last()
            .filter(|_| self.others.len() > 1 && !self.others.iter().any(|arms| Some(arms) == usual.as_ref()));
        let control =
            self.control.or_else(|| usual.clone().filter(|_| self.others.len() != 2).or(last.cloned()).or(usual));
        let mut others = self.others;
        if self.are_apart {
            others = others.concat().into_iter().map(|arm| vec![arm]).collect();
        }
        others.retain(|arms| Some(arms) != control.as_ref());
        for arms in &mut others {
            arms.retain(|arm| control.iter().flatten().all(|control| control != arm));
        }
        others.retain(|arms| !arms.is_empty());
        let are_single = others.iter().chain(&control).all(|arms| arms.len() == 1);
        let every_arm = sage_plan::arms(catalog);
        if others.is_empty() && !are_single {
            others.extend(
                every_arm
                    .iter()
                    .filter(|arm| control.iter().flatten().all(|control| control != *arm))
                    .map(|arm| vec![arm.clone()]),
            );
        }
        let group =
            if control.is_none() || are_single && (whole || others.is_empty() || others.len() + 1 == every_arm.len()) {
                Grouping::By(Field::Arm)
            } else {
                Grouping::Cohorts(control.iter().chain(&others).map(|arms| in_arms(arms)).collect())
            };
        reading.groups.retain(|group| !is_of_arms(group));
        reading.groups.push(group);
        control.map(|arms| arms.join(" + "))
    }
}

/// Adds the arms to a comparison that has nothing else to compare, or whose other groups are only subgroups.
pub fn ensure(reading: &mut Reading, others_are_subgroups: bool) {
    let compares = |group: &Grouping| {
        is_of_arms(group) || group.splits_subjects() && !(others_are_subgroups && matches!(group, Grouping::By(_)))
    };
    if !reading.groups.iter().any(compares) {
        reading.groups.push(Grouping::By(Field::Arm));
    }
}
