//! A percent of records, and not of subjects: "what share of events were serious".

use super::Composer;
use crate::sense::Word;
use sage_plan::{Grouping, Measure};

impl Composer<'_> {
    /// Whether a frame's records are the whole that a percent is of.
    pub(super) fn is_percent_of(&self, index: usize) -> bool {
        let frame = &self.frames[index];
        let is_whole = |place: usize| {
            let is_plural = self.question.tokens[self.items[place].span.end - 1].is_plural();
            let is_named = frame.has_noun || is_plural && !frame.predicate.is_empty();
            self.frame_at(place) == Some(index)
                && is_named
                && (self.follows(place, &[Word::Of, Word::All, Word::Those], &[Word::Percent])
                    || self.is(0, &[Word::Of, Word::Among]) && Some(place) < self.find(&[Word::Percent]))
        };
        (0..self.items.len()).any(is_whole)
    }

    /// Of "severe events were serious", the part after the verb is the share and the rest is the whole.
    pub(super) fn share(&mut self, index: usize) -> Measure {
        let frame = &self.frames[index];

        // In "what percent of events were rashes", the name itself is the part.
        let is_name_the_part = frame.is_named_after_verb;
        let is_breakdown =
            self.draft.reading.groups.iter().any(|group| !matches!(group, Grouping::By(_) | Grouping::Cohorts(_)));
        let part = match () {
            () if is_name_the_part => [vec![super::either(frame.members.clone())], frame.predicate.clone()].concat(),
            () if frame.predicate.is_empty() && !is_breakdown => frame.filters.clone(),
            () => frame.predicate.clone(),
        };
        self.draft
            .reading
            .records
            .iter_mut()
            .for_each(|records| records.filters.retain(|filter| !part.contains(filter)));
        Measure::Share(part)
    }
}
