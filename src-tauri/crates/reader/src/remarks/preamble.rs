//! What leads up to a statistical request: "Does it work in women? Give the hazard ratio."
//!
//! The request takes from it the outcome, the visit or the subjects, where it has none of its own. The rest is set aside.

use std::ops::Range;

use sage_catalog::Role;
use sage_plan::Field;

use super::doubts::{INSTRUCTING, specifies};
use super::{BREAKS, Finder, Found, is_matter, is_of_arms, names, narrows};
use crate::lattice::Arc;
use crate::sense::{Method, Remark, Sense, Unit, Word};
use crate::weights;

const PREPOSITIONS: &[Word] = &[Word::In, Word::Among, Word::For];
const STATES: &[Word] = &[Word::Treated, Word::Randomized, Word::Completed, Word::Alive, Word::Ongoing];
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

    /// Each sentence before the first that names a method, and a reason that ends that one.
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
        let request = parts.drain(place..).next().unwrap_or_default();
        let reason = request.clone().find(|step| {
            self.typed(*step) == "becaus" && self.path[*step].words.len() == 1
                || self.typed(*step) == "sinc" && (*step..request.end).any(|own| self.path[own].is(&[Word::Be]))
        });
        let reason = reason.filter(|step| self.names_a_method(&(request.start..*step))).map(|step| step..request.end);
        parts.into_iter().chain(reason.filter(|steps| !self.names_a_method(steps))).collect()
    }

    /// Whether it tells how to analyse, or which arms, and so is part of the request.
    fn instructs(&self, steps: &Range<usize>) -> bool {
        let inside = &self.path[steps.clone()];
        let is_repeated = |arc: &Arc| self.outside(steps).any(|other| other.meaning.sense == arc.meaning.sense);
        let is_option = |arc: &Arc| {
            specifies(arc)
                || arc.is(INSTRUCTING)
                || arc.is(&[Word::Beyond, Word::Confidence])
                || arc.meaning.sense == Sense::Method(sage_plan::Method::Interval)
        };
        // "The last trial used LOCF" tells nobody to use anything.
        let is_idle = |arc: &Arc| {
            let step = steps.clone().find(|step| std::ptr::eq(self.path[*step], arc)).unwrap_or(0);
            arc.is(&[Word::Considering])
                && arc.words.len() == 1
                && !self.follows(step, BREAKS)
                && !self.path[step - 1].is_free()
        };
        inside.iter().filter(|arc| is_one_dose(arc)).count() > 1
            || self.takes_a_level(steps)
            || inside.iter().any(|arc| is_option(arc) && !is_repeated(arc) && !is_idle(arc))
    }

    fn lack(&self, steps: &Range<usize>, step: usize) -> Option<Lack> {
        let (arc, mut others) = (self.path[step], (0..self.path.len()).filter(|other| !steps.contains(other)));
        let has_subjects =
            |within: Range<usize>| self.path[within].iter().any(|own| own.is(&[Word::Subjects, Word::Those]));
        let is_repeated = self.outside(steps).any(|other| {
            other.meaning.sense == arc.meaning.sense
                || subject_field(arc).is_some_and(|own| {
                    subject_field(other) == Some(own)
                        || *own == Field::Role(Role::Age) && subject_field(other) == Some(&Field::Role(Role::AgeGroup))
                })
        });
        let is_said_of_them =
            step > steps.start && self.path[step - 1].is(&[Word::With, Word::No, Word::Old, Word::Above, Word::Below]);
        let after = (step..steps.end).find(|own| self.path[*own].words != arc.words).unwrap_or(steps.end);
        // Beside a method, "HR" is no heart rate.
        let is_ratio = |own: &Arc| self.question.tokens[own.words.start].key == "hr";
        let has_outcome = self.outside(steps).any(|own| is_outcome(own) && !is_ratio(own));
        let is_vague = self.path.iter().any(|own| own.words == arc.words && own.doubts.is_some());
        let has_arms = |own: &Arc| {
            is_of_arms(own)
                || own.is(&[Word::Overall, Word::Curves])
                || matches!(own.meaning.sense, Sense::Method(method) if method.compares() || method.correlates())
                || is_ratio(own)
        };
        let is_split = step > 0 && self.path[step - 1].is(&[Word::By, Word::Each, Word::With, Word::No, Word::Between]);
        let is_named = arc.meaning.method < Method::Fragment && self.path.iter().any(|own| is_outcome(own));
        let is_timed = || {
            self.outside(steps).any(|own| matches!(own.meaning.sense, Sense::Method(method) if !method.suits(&Default::default()) && method.suits(&sage_plan::Measure::Survival { unit: None, at: None })))
        };
        match () {
            () if self.is_visit(step) => {
                (!others.any(|other| self.is_visit(other)) && !is_timed()).then_some(Lack::Visit)
            }
            () if is_one_dose(arc) => (!has_outcome && !self.outside(steps).any(is_of_arms)).then_some(Lack::Outcome),
            // A comparison is by arm anyway.
            () if is_of_arms(arc) => (!self.outside(steps).any(has_arms)
                && matches!(arc.meaning.sense, Sense::Field(_)))
            .then_some(Lack::Outcome),
            () if is_repeated || is_vague && !self.can_be(after, &[Word::Subjects]) => None,
            () if narrows(arc) || arc.is(STATES) && step > 0 && self.path[step - 1].is(PREPOSITIONS) => {
                Some(Lack::Subjects)
            }
            () if subject_field(arc).is_some() && (is_split || is_named || has_subjects(steps.clone())) => {
                Some(Lack::Subjects)
            }
            () if is_said_of_them
                && (is_matter(arc) || self.number(step).is_some())
                && (has_subjects(steps.start..step)
                    || self.path[steps.start..step].iter().any(|own| own.is(&[Word::No]))) =>
            {
                Some(Lack::Subjects)
            }
            () if arc.can_be_passed()
                && !arc.is_free()
                && self.path[steps.start..step]
                    .iter()
                    .rfind(|own| !own.is_free())
                    .is_some_and(|own| own.is(&[Word::Among])) =>
            {
                Some(Lack::Subjects)
            }
            () if has_outcome => None,
            // The preamble is the question itself, and nothing that it names may be lost.
            () => (is_outcome(arc)
                || names(arc)
                || arc.meaning.sense == Sense::Unknown
                || arc.is(STATES)
                || arc.is(crate::DENIALS)
                || subject_field(arc).is_some()
                || self.number(step).is_some())
            .then_some(Lack::Outcome),
        }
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
            !is_foreign(*at)
                && !is_prose
                && !is_of_arms(arc)
                && !arc.is(&[
                    Word::Exists,
                    Word::Be,
                    Word::Says,
                    Word::Compare,
                    Word::Commoner,
                    Word::Subgroups,
                    Word::Considering,
                    Word::Have,
                    Word::Then,
                ])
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
            // It wins even where its words could be read as part of the request, unless they may be the question.
            let extra = match () {
                () if is_doubtful => 2 * weights::SKIPPED,
                () if kept.is_empty() => -weights::PHRASE * gap.len() as i32,
                () => -weights::PHRASE * inside.iter().filter(|arc| is_of_arms(arc)).count() as i32,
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
