//! Whether words that read as a lead-in or a remark could have been meant as part of the question.

use std::ops::Range;

use super::{BREAKS, Finder, LONGEST_HEADING, Mark, asks, is_matter, is_of_arms, is_output, names, narrows, qualifies};
use crate::lattice::Arc;
use crate::sense::{Sense, Word};

/// With any of these, a remark may be an instruction.
#[rustfmt::skip]
pub(super) const INSTRUCTING: &[Word] = &[
    Word::Only, Word::Except, Word::Excluded, Word::Considering, Word::Counting, Word::Instead, Word::Including, Word::Separately, Word::Pooled,
];

/// Whether an arc says how a model is to be fitted, which no remark does in passing.
pub(super) fn specifies(arc: &Arc) -> bool {
    use Word::{Adjusting, AsStrata, Assessed, Covariate, Forward, RandomisationStrata, Stratified};
    arc.is(&[Adjusting, Covariate, Stratified, AsStrata, RandomisationStrata, Forward, Assessed])
        || matches!(arc.meaning.sense, Sense::Variant(_))
        || matches!(arc.meaning.sense, Sense::Quality(way) if sage_plan::Quality::IMPUTATIONS.contains(&way) || way == sage_plan::Quality::Observed && arc.words.len() > 1)
}

impl Finder<'_> {
    /// The steps in a stretch that name what the rest of the question does not.
    pub(super) fn news(&self, steps: &Range<usize>) -> Vec<usize> {
        let path = &self.path;
        let is_repeated = |arc: &Arc| {
            self.outside(steps).any(|other| {
                other.meaning.sense == arc.meaning.sense
                    || is_of_arms(arc) && (is_of_arms(other) || other.is(&[Word::Overall]))
            })
        };
        let is_document =
            |step: usize| path[step].words.len() == 1 && self.documents.iter().any(|own| own.start == step);
        let is_split_outside = (1..path.len()).any(|step| {
            !steps.contains(&step) && (self.splits(step) && is_of_arms(path[step]) || path[step].is(&[Word::Overall]))
        });
        let is_new = |step: &usize| match self.splits(*step) && is_of_arms(path[*step]) {
            true => !is_split_outside,
            false => names(path[*step]) && !is_repeated(path[*step]) && !is_document(*step),
        };
        steps.clone().filter(is_new).collect()
    }

    pub(super) fn outside(&self, steps: &Range<usize>) -> impl Iterator<Item = &Arc> {
        self.path[..steps.start].iter().chain(&self.path[steps.end..]).copied()
    }

    /// Whether a stretch names a method that the rest of the question does not.
    pub(super) fn takes_a_method(&self, steps: &Range<usize>) -> bool {
        let is_method = |arc: &&&Arc| {
            matches!(arc.meaning.sense, Sense::Method(_)) && self.question.names_a_method(&arc.words, &arc.meaning)
        };
        let mut methods = self.path[steps.clone()].iter().filter(is_method);
        methods.any(|arc| self.outside(steps).all(|other| other.meaning.sense != arc.meaning.sense))
    }

    /// Whether a stretch has the only visit of a question that names a method.
    fn takes_the_visit(&self, steps: &Range<usize>) -> bool {
        let mut visits = (0..self.path.len()).filter(|step| self.is_visit(*step)).peekable();
        visits.peek().is_some()
            && visits.all(|step| steps.contains(&step))
            && self.names_a_method(&(0..self.path.len()))
    }

    /// Whether a stretch gives the level of an interval.
    pub(super) fn takes_a_level(&self, steps: &Range<usize>) -> bool {
        let is_interval = |step: usize| {
            let mut arcs = self.path.get(step).into_iter().flat_map(|arc| self.lattice.from(arc.from));
            arcs.any(|(_, arc)| arc.meaning.sense == Sense::Method(sage_plan::Method::Interval))
        };
        let is_level = |step: usize| self.number(step).is_some_and(|own| own != 95.0 && (80.0..100.0).contains(&own));
        steps.clone().any(|step| is_level(step) && (step + 1..step + 4).any(is_interval))
    }

    /// Whether what follows a model with no full stop between names a trait of the subjects, as the end of a list does.
    fn takes_a_factor(&self, steps: &Range<usize>) -> bool {
        let is_factor = |arc: &Arc| {
            matches!(&arc.meaning.sense, Sense::Field(place) | Sense::Value(place, _) if place.is_subject())
                && !is_of_arms(arc)
        };
        !self.follows(steps.start, &[Word::Stop])
            && self.names_a_method(&(0..steps.start))
            && self.path[steps.clone()]
                .iter()
                .any(|arc| is_factor(arc) && self.outside(steps).all(|other| other.meaning.sense != arc.meaning.sense))
    }

    /// Whether a stretch holds a part of a model that the rest of the question lacks.
    pub(super) fn takes_a_part(&self, steps: &Range<usize>) -> bool {
        self.takes_the_visit(steps) || self.takes_a_level(steps) || self.takes_a_factor(steps)
    }

    fn splits(&self, step: usize) -> bool {
        step > 0
            && self.path[step - 1].is(&[Word::By, Word::Each])
            && (is_of_arms(self.path[step]) || names(self.path[step]))
    }

    /// Whether a name is only that of a document: "the adverse event table".
    pub(super) fn is_title(&self, step: usize) -> bool {
        !is_matter(self.path[step])
            && !narrows(self.path[step])
            && self.documents.iter().any(|own| (step + 1..step + 3).contains(&own.start))
    }

    /// Whether a lead-in could have been meant as part of the question that follows it.
    pub(super) fn may_lead_into(&self, steps: &Range<usize>, mark: Mark, new: &[usize]) -> bool {
        let (inside, after) = (&self.path[steps.clone()], &self.path[steps.end..]);
        let says = |words: &[Word]| inside.iter().any(|arc| arc.is(words));
        let has_new = |holds: fn(&Arc) -> bool| new.iter().any(|step| holds(self.path[*step]));
        let is_run_on = !self.follows(steps.end, BREAKS);
        // A reason ends at its comma, and what is named after that, or with no comma at all, is the question's.
        let second_clause = steps
            .clone()
            .skip(1)
            .find(|step| self.follows(*step, &[Word::Comma, Word::Stop]) && !self.has_bracket(*step, '('));
        let opens_question =
            ["how", "what", "which", "pleas", "could", "can"].contains(&self.typed(steps.end)) && mark != Mark::Prose;
        let runs_on = is_run_on && !opens_question
            || second_clause
                .is_some_and(|step| !self.follows(steps.end, &[Word::Stop]) && !self.reasons.contains(&step));
        let runs_into = runs_on && new.iter().any(|step| *step >= second_clause.unwrap_or(0) && !self.is_title(*step));
        let stops_short =
            after.iter().take_while(|arc| !asks(arc) && !is_matter(arc)).any(|arc| arc.is(&[Word::Comma]))
                && second_clause.is_none();
        let is_cut = is_run_on
            && (mark == Mark::Reason && stops_short
                || inside[inside.len() - 1].is(&[Word::Not, Word::No, Word::Never, Word::Non]));
        let points = |step: usize| {
            let is_noun = |next: &&Arc| {
                next.is(&[Word::Subjects, Word::HowMany])
                    || is_of_arms(next)
                    || matches!(next.meaning.sense, Sense::Topic(_))
            };
            ["that", "this", "thos", "thes", "such"].contains(&self.typed(step))
                && self.path.get(step + 1).is_some_and(is_noun)
        };
        let is_pointed_at = (steps.end..self.path.len()).any(points)
            || after.iter().any(|arc| arc.is(&[Word::Those, Word::Them])) && says(&[Word::Subjects]);
        let is_context = mark == Mark::Reason
            && !is_run_on
            && !says(&[Word::Only])
            && !inside.windows(2).any(|pair| {
                pair[0].is(&[Word::Subjects, Word::Those]) && pair[1].is(&[Word::That, Word::Who, Word::With])
            });
        let is_of_subjects = has_new(narrows)
            || says(&[Word::Users])
            || says(&[Word::Among]) && says(&[Word::Subjects])
            || new.iter().any(|step| self.splits(*step))
            || says(&[Word::Pooled, Word::Separately]) && self.typed(steps.end - 1) != ":";
        let is_instruction = says(INSTRUCTING)
            && !(says(&[Word::Pooled]) && self.typed(steps.end - 1) == ":")
            && (has_new(is_matter) || has_new(qualifies) || says(&[Word::Subjects]));
        let holds_a_question = says(&[Word::HowMany, Word::List, Word::Percent])
            && new.iter().any(|step| !self.is_title(*step))
            && !self.is_numbered(steps);
        let names_output = inside.len() <= LONGEST_HEADING
            && inside.iter().any(|arc| is_output(arc) && arc.words.len() > 1)
            && !self.documents.iter().any(|own| own.start + 2 == steps.end && !self.path[own.start].is(&[Word::Table]));
        let is_limited = |pair: &[&Arc]| {
            (pair[0].is(&[Word::Above, Word::Below]) || matches!(pair[0].meaning.sense, Sense::Op(_)))
                && matches!(pair[1].meaning.sense, Sense::Number(_))
        };
        let is_scope = inside[0].is(&[Word::For, Word::In, Word::Among])
            && inside.windows(2).any(is_limited)
            && !self.is_numbered(steps);
        runs_into
            || is_scope
            || inside.iter().any(|arc| specifies(arc))
            || says(&[Word::Beyond])
            || is_cut
            || names_output
            || is_pointed_at && (!new.is_empty() || inside.iter().any(|arc| narrows(arc)))
            || mark == Mark::Prose && !new.is_empty()
            || !is_context && (is_of_subjects || is_instruction || holds_a_question)
    }

    /// Whether a remark could have been meant to change the question before it.
    pub(super) fn may_amend(&self, steps: &Range<usize>, mark: Mark, new: &[usize]) -> bool {
        let inside = &self.path[steps.clone()];
        let says = |words: &[Word]| inside.iter().any(|arc| arc.is(words));
        let has_new = |holds: fn(&Arc) -> bool| new.iter().any(|step| holds(self.path[*step]));
        let is_request = says(&[Word::Also, Word::Show, Word::Correction])
            || inside
                .iter()
                .flat_map(|arc| &self.question.tokens[arc.words.clone()])
                .any(|own| ["need", "want", "pleas"].contains(&&*own.key));
        let names_output = inside.iter().any(|arc| is_output(arc) && arc.words.len() > 2)
            && !self.outside(steps).any(is_output)
            && !self.is_numbered(steps);
        let is_instruction = says(INSTRUCTING) && (mark != Mark::Reason || !new.is_empty() || is_request);
        let adds = has_new(qualifies)
            || !new.is_empty() && (is_request || !self.follows(steps.start, &[Word::Stop]) && mark != Mark::Reason);
        names_output
            || inside.iter().any(|arc| specifies(arc))
            || is_request && has_new(|arc| matches!(arc.meaning.sense, Sense::Method(_) | Sense::Statistic(_)))
            || has_new(narrows)
            || new.iter().any(|step| self.splits(*step))
            || says(&[Word::Pooled, Word::Separately, Word::Users])
            || mark != Mark::Citation && (is_instruction || adds)
            || says(INSTRUCTING) && (has_new(is_matter) || has_new(qualifies))
    }
}
