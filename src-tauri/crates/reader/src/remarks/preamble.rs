//! What leads up to a statistical request: "Does it work in women? Give the hazard ratio."
//!
//! The request takes from it the outcome, the visit or the subjects, where it has none of its own. The rest is set aside.

use std::ops::Range;

use sage_catalog::Role;
use sage_plan::{Field, Method as Analysis};

use super::doubts::{INSTRUCTING, specifies};
use super::{BREAKS, Finder, Found, is_matter, is_of_arms, names, narrows};
use crate::lattice::Arc;
use crate::sense::{Method, Remark, Sense, Unit, Word};
use crate::weights;

const PREPOSITIONS: &[Word] = &[Word::In, Word::Among, Word::For];
const STATES: &[Word] = &[Word::Treated, Word::Randomized, Word::Completed, Word::Alive, Word::Ongoing];
/// A phrase ends at one of these.
#[rustfmt::skip]
const VERBS: &[Word] = &[
    Word::Exists, Word::Be, Word::Says, Word::Compare, Word::Commoner, Word::Subgroups, Word::Considering, Word::Have, Word::Then,
];
/// How many steps a subgroup's preposition may stand before its name.
const REACH: usize = 6;

/// What a preamble names that the request lacks.
#[derive(Clone, Copy, PartialEq)]
enum Lack {
    Outcome,
    Visit,
    Subjects,
}

fn is_outcome(arc: &Arc) -> bool {
    is_matter(arc) || matches!(arc.meaning.sense, Sense::Topic(_)) || arc.is(&[Word::Died, Word::Discontinued])
}

fn is_one_dose(arc: &Arc) -> bool {
    is_of_arms(arc)
        && matches!(&arc.meaning.sense, Sense::Value(_, arms) if arms.len() == 1 && !sage_plan::is_control(&arms[0]))
}

fn subject_field(arc: &Arc) -> Option<&Field> {
    let (Sense::Value(place, _) | Sense::Field(place)) = &arc.meaning.sense else { return None };
    (place.is_subject() && !is_of_arms(arc)).then_some(&place.field)
}

fn could_matter(arc: &Arc) -> bool {
    let is_named = is_outcome(arc) || names(arc) || subject_field(arc).is_some();
    is_named || arc.meaning.sense == Sense::Unknown || arc.is(STATES) || arc.is(crate::DENIALS)
}

impl Finder<'_> {
    pub(super) fn is_visit(&self, step: usize) -> bool {
        let is_numbered = self.number(step + 1).is_some();
        match self.path[step].meaning.sense {
            Sense::Unit(Unit::Time(_) | Unit::Visit(_)) => is_numbered,
            ref sense => matches!(sense, Sense::Visit(_)),
        }
    }

    pub(super) fn names_a_method(&self, steps: &Range<usize>) -> bool {
        let mut arcs = self.path[steps.clone()].iter().flat_map(|step| self.lattice.from(step.from));
        arcs.any(|(_, arc)| self.question.names_a_method(&arc.words, &arc.meaning))
    }

    /// Each sentence before the first that names a method, and a reason that ends any other.
    fn preambles(&self) -> Vec<Range<usize>> {
        let ends = |step: &usize| {
            [".", "?", "!"].contains(&self.typed(step - 1))
                || self.typed(step - 1) == ":" && (0..*step).any(|own| ["i", "i'm", "we"].contains(&self.typed(own)))
                || self.typed(step - 1) == "," && self.typed(*step) == "so"
        };
        let bounds: Vec<_> =
            [0].into_iter().chain((1..self.path.len()).filter(ends)).chain([self.path.len()]).collect();
        let mut parts: Vec<_> = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let Some(place) = parts.iter().position(|steps| self.names_a_method(steps)) else { return Vec::new() };
        let reason = |part: Range<usize>| {
            let opens = |step: &usize| match self.typed(*step) {
                "becaus" => self.path[*step].words.len() == 1,
                word => word == "sinc" && (*step..part.end).any(|own| self.path[own].is(&[Word::Be])),
            };
            let reason = part.clone().find(opens)?..part.end;
            (self.names_a_method(&(0..reason.start)) && !self.names_a_method(&reason)).then_some(reason)
        };
        let reasons = parts.split_off(place).into_iter().filter_map(reason);
        parts.into_iter().chain(reasons).collect()
    }

    /// Whether it tells how to analyse, or which arms, and so is part of the request.
    fn instructs(&self, steps: &Range<usize>) -> bool {
        let is_option = |step: usize| {
            let arc = self.path[step];
            // "The last trial used LOCF" tells nobody to use anything.
            let is_told = arc.is(&[Word::Considering])
                && arc.words.len() == 1
                && !self.follows(step, BREAKS)
                && !self.path[step - 1].is_free();
            let is_interval = arc.meaning.sense == Sense::Method(Analysis::Interval);
            (specifies(arc) || arc.is(INSTRUCTING) || arc.is(&[Word::Beyond, Word::Confidence]) || is_interval)
                && !is_told
                && self.outside(steps).all(|other| other.meaning.sense != arc.meaning.sense)
        };
        steps.clone().filter(|step| is_one_dose(self.path[*step])).count() > 1
            || self.takes_a_level(steps)
            || steps.clone().any(is_option)
    }

    /// Beside a method, "HR" is no heart rate.
    fn is_ratio(&self, arc: &Arc) -> bool {
        self.question.tokens[arc.words.start].key == "hr"
    }

    /// Whether the request has its arms already, as any comparison has.
    fn has_arms(&self, steps: &Range<usize>) -> bool {
        self.outside(steps).any(|arc| {
            let is_compared = matches!(arc.meaning.sense, Sense::Method(own) if own.compares() || own.correlates());
            is_of_arms(arc) || arc.is(&[Word::Overall, Word::Curves]) || is_compared || self.is_ratio(arc)
        })
    }

    /// A time to an event has no visit.
    fn needs_a_visit(&self, steps: &Range<usize>) -> bool {
        let is_timed = |arc: &Arc| {
            matches!(arc.meaning.sense, Sense::Method(Analysis::HazardRatio | Analysis::LogRank | Analysis::FollowUp))
        };
        (0..self.path.len()).all(|step| steps.contains(&step) || !self.is_visit(step))
            && !self.outside(steps).any(is_timed)
    }

    /// Whether a step says again what the request says, or is a vague word that is not said of subjects.
    fn adds_nothing(&self, steps: &Range<usize>, step: usize) -> bool {
        let arc = self.path[step];
        let is_alike = |own: &Field, other: &Field| {
            own == other || (own, other) == (&Field::Role(Role::Age), &Field::Role(Role::AgeGroup))
        };
        let repeats = |other: &Arc| {
            other.meaning.sense == arc.meaning.sense
                || subject_field(arc).zip(subject_field(other)).is_some_and(|(own, other)| is_alike(own, other))
        };
        let is_vague = self.path.iter().any(|own| own.words == arc.words && own.doubts.is_some());
        let next = (step..steps.end).find(|own| self.path[*own].words != arc.words).unwrap_or(steps.end);
        self.outside(steps).any(repeats) || is_vague && !self.can_be(next, &[Word::Subjects])
    }

    /// Whether a step may say which subjects are meant, or how to split them.
    fn picks_subjects(&self, steps: &Range<usize>, step: usize) -> bool {
        let (arc, before) = (self.path[step], &self.path[steps.start..step]);
        let says = |arcs: &[&Arc], words: &[Word]| arcs.iter().any(|own| own.is(words));
        let follows = |words: &[Word]| before.last().is_some_and(|own| own.is(words));
        let is_factor = subject_field(arc).is_some()
            && (follows(&[Word::By, Word::Each, Word::With, Word::No, Word::Between])
                || says(&self.path[steps.clone()], &[Word::Subjects, Word::Those])
                || arc.meaning.method < Method::Fragment && self.path.iter().any(|own| is_outcome(own)));
        let is_said_of_them = (is_matter(arc) || self.number(step).is_some())
            && follows(&[Word::With, Word::No, Word::Old, Word::Above, Word::Below])
            && says(before, &[Word::Subjects, Word::Those, Word::No]);
        let is_among = before.iter().rfind(|own| !own.is_free()).is_some_and(|own| own.is(&[Word::Among]));
        narrows(arc)
            || is_factor
            || is_said_of_them
            || arc.is(STATES) && follows(PREPOSITIONS)
            || is_among && arc.can_be_passed() && !arc.is_free()
    }

    fn lack(&self, steps: &Range<usize>, step: usize) -> Option<Lack> {
        let arc = self.path[step];
        let has_outcome = self.outside(steps).any(|own| is_outcome(own) && !self.is_ratio(own));
        let is_needed = match () {
            () if self.is_visit(step) => return self.needs_a_visit(steps).then_some(Lack::Visit),
            () if is_one_dose(arc) => !has_outcome && !self.outside(steps).any(is_of_arms),
            () if is_of_arms(arc) => matches!(arc.meaning.sense, Sense::Field(_)) && !self.has_arms(steps),
            () if self.adds_nothing(steps, step) => false,
            () if self.picks_subjects(steps, step) => return Some(Lack::Subjects),
            // With no outcome after it, the preamble is the question itself, and nothing that it names may be lost.
            () => !has_outcome && (could_matter(arc) || self.number(step).is_some()),
        };
        is_needed.then_some(Lack::Outcome)
    }

    /// The phrase around a step that names something.
    fn phrase(&self, steps: &Range<usize>, step: usize, lack: Lack) -> Range<usize> {
        if lack == Lack::Visit {
            let is_bound = step > 0 && self.path[step - 1].is(&[Word::Before, Word::After]);
            return step - usize::from(is_bound)..step + 1 + usize::from(self.number(step + 1).is_some());
        }
        let is_foreign = |at: usize| {
            self.path[at].is(BREAKS)
                || lack == Lack::Subjects && at != step && (is_outcome(self.path[at]) || self.is_visit(at))
        };
        let goes_on = |at: &usize| {
            let arc = self.path[*at];
            let is_prose = arc.can_be_passed() && !["the", "a", "an"].contains(&self.typed(*at))
                || arc.doubts.is_some() && arc.words != self.path[step].words;
            !is_foreign(*at) && !is_prose && !is_of_arms(arc) && !arc.is(VERBS)
        };
        let opening = (steps.start..step)
            .rev()
            .take(REACH)
            .take_while(|at| !is_foreign(*at))
            .find(|at| self.path[*at].is(PREPOSITIONS));
        let start = opening.filter(|_| lack == Lack::Subjects).or((steps.start..step).rev().take_while(goes_on).last());
        let end = (step + 1..steps.end).take_while(goes_on).last().unwrap_or(step);
        start.unwrap_or(step)..end + 1
    }

    fn gaps(&self, steps: &Range<usize>, kept: &[Range<usize>], is_doubtful: bool) -> Vec<Found> {
        let is_kept =
            |step: &usize| kept.iter().flat_map(Range::clone).any(|own| self.path[own].words == self.path[*step].words);
        let all: Vec<_> = steps.clone().collect();
        let aside = |gap: &[usize]| {
            let gap = *gap.first()?..gap.last()? + 1;
            let (inside, remark) =
                (&self.path[gap.clone()], Remark { claims: self.claims(&gap), is_doubtful, ..Remark::default() });
            let cost = inside.iter().map(|arc| arc.cost.min(weights::LINK)).sum::<i32>() - weights::LINK;
            let misleads =
                |arc: &&&Arc| is_of_arms(arc) || matches!(arc.meaning.sense, Sense::Side(_)) || arc.is(&[Word::Be]);
            // It wins even where its words could be read as part of the request, unless they may be the question.
            let extra = match () {
                () if is_doubtful => 2 * weights::SKIPPED,
                () if kept.is_empty() => -weights::PHRASE * gap.len() as i32,
                () => -weights::PHRASE * inside.iter().filter(misleads).count() as i32,
            };
            Some((inside.first()?.words.start..inside.last()?.words.end, Sense::Aside(remark), cost + extra))
        };
        all.split(is_kept).filter_map(aside).collect()
    }

    /// Each preamble's steps, with what can be set aside of them.
    pub(super) fn of_preambles(&self) -> Vec<(Range<usize>, Vec<Found>)> {
        let read = |steps: Range<usize>| {
            let lacks: Vec<_> = steps.clone().filter_map(|step| Some((step, self.lack(&steps, step)?))).collect();
            let kept: Vec<_> = lacks.iter().map(|(step, lack)| self.phrase(&steps, *step, *lack)).collect();
            let is_pointed_at = (steps.end..self.path.len()).any(|step| {
                self.can_be(step, &[Word::Them, Word::Their]) && !self.path[step - 1].is(&[Word::Show])
                    || ["this", "that", "thos"].contains(&self.typed(step)) && self.can_be(step + 1, &[Word::Subjects])
            });
            let is_asked = self.typed(steps.end - 1) == "?";
            let is_meant = |phrase: &Range<usize>| {
                is_pointed_at
                    || is_asked
                        && self.path[phrase.clone()]
                            .iter()
                            .any(|arc| arc.is(PREPOSITIONS) || arc.is(&[Word::By, Word::No, Word::Between]))
            };
            let mut subgroups = lacks.iter().zip(&kept).filter(|((_, lack), _)| *lack == Lack::Subjects).peekable();
            // Subjects may be named in words that the study does not have.
            let is_strange = |step: usize| matches!(self.path[step].meaning.sense, Sense::English | Sense::Unknown);
            let is_described = steps.clone().skip(1).any(|step| {
                self.path[step].is(&[Word::Subjects]) && is_strange(step - 1)
                    || self.path[step - 1].is(&[Word::Subjects]) && self.path[step].is(&[Word::With, Word::No])
            });
            let is_lost = subgroups.peek().is_none() && (is_pointed_at || is_asked) && is_described;
            let is_doubtful = is_lost || subgroups.any(|(_, phrase)| !is_meant(phrase));
            let whole = if is_doubtful || !kept.is_empty() { self.gaps(&steps, &[], true) } else { Vec::new() };
            let found = self.gaps(&steps, &kept, is_doubtful).into_iter().chain(whole).collect();
            (steps, found)
        };
        self.preambles().into_iter().filter(|steps| !self.instructs(steps)).map(read).collect()
    }
}
