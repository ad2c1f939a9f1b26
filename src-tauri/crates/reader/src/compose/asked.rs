//! What a question's "how many" or "which" is asked of: subjects, records, or the values of a field.

use super::Composer;
use super::parts::Part;
use crate::sense::{Sense, Word};
use sage_plan::{Measure, Unit};

/// What a question's "how many" or "which" is asked of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Asked {
    Subjects,
    Records {
        frame: usize,
        place: usize,
    },
    /// The values of the field at a place.
    Values(usize),
    Unsaid,
}

const CUES: &[Word] = &[
    Word::HowMany,
    Word::Percent,
    Word::Which,
    Word::Who,
    Word::List,
    Word::MostCommon,
    Word::LeastCommon,
    Word::Show,
    Word::Exists,
];

impl Composer<'_> {
    /// Whether a "who" or "which" describes what stands before it, and asks nothing.
    pub(super) fn is_relative(&self, place: usize) -> bool {
        let follows_noun = self.follows(
            place,
            &[],
            &[Word::Subjects, Word::Those, Word::One, Word::Exists, Word::All, Word::And, Word::But, Word::Or],
        ) || matches!(
            self.part(place.wrapping_sub(1)),
            Some(Part::Criterion(_) | Part::Frame(_) | Part::Noun(_) | Part::Used)
        );
        self.is(place, &[Word::Who, Word::Which])
            && follows_noun
            && place > 0
            && !(place == 1 && self.is(0, &[Word::And, Word::But]))
            && self.skip(place + 1, &[Word::Stop]) < self.items.len()
    }

    pub(super) fn asked(&self) -> Asked {
        let cues = [if self.is_aside_count() { &[Word::Which] } else { &[Word::HowMany][..] }, &CUES[1..7], &CUES[7..]];

        let cue = cues
            .iter()
            .find_map(|words| (0..self.items.len()).find(|place| self.is(*place, words) && !self.is_relative(*place)));
        let at = |place: usize| match self.part(place)? {
            Part::Sense(Sense::Word(Word::Subjects | Word::Who)) => Some(Asked::Subjects),
            // "Headache patients" and "placebo events" are asked of their second word.
            Part::Criterion(_) | Part::Frame(_) | Part::Noun(_)
                if self.is(place + 1, &[Word::Subjects])
                    && self.items[place].span.end == self.items[place + 1].span.start
                    || self.field(place + 1).is_some() =>
            {
                None
            }
            Part::Criterion(_) if matches!(self.part(place + 1), Some(Part::Frame(_) | Part::Noun(_))) => None,
            Part::Criterion(_) => Some(Asked::Subjects),
            Part::Frame(frame)
                if self.frames[*frame].is_implied
                    && !self.frames[*frame].has_noun
                    && !self.has(&[Word::Records, Word::One]) =>
            {
                None
            }
            Part::Frame(_) if self.is(place + 1, &[Word::Took]) && self.typed(place + 1).starts_with("user") => {
                Some(Asked::Subjects)
            }
            Part::Frame(frame) if self.frames[*frame].is_tested && !self.frames[*frame].has_noun => {
                Some(Asked::Subjects)
            }
            Part::Frame(frame) | Part::Noun(frame) => Some(Asked::Records { frame: *frame, place }),
            Part::Sense(Sense::Field(_)) => Some(Asked::Values(place)),
            _ => None,
        };
        let Some(cue) = cue else { return if self.has(&[Word::Subjects]) { Asked::Subjects } else { Asked::Unsaid } };
        if self.is(cue, &[Word::HowMany])
            && self.is(cue.wrapping_sub(1), &[Word::Subjects])
            && self.touches(cue - 1)
            && self.typed(cue).to_lowercase().starts_with("count")
        {
            return Asked::Subjects;
        }
        if self.is(cue, &[Word::List])
            && self.typed(cue + 1).eq_ignore_ascii_case("their")
            && self.field(cue + 2).is_some_and(|field| field.is_subject())
            && self.is(cue + 3, &[Word::Comma, Word::And])
        {
            return Asked::Subjects;
        }
        if self.typed(cue).eq_ignore_ascii_case("most")
            && self.follows(cue, &[Word::With, Word::Had, Word::Have, Word::Who, Word::That], &[Word::Subjects])
            && !self.has(&[Word::Which])
        {
            return Asked::Subjects;
        }
        let is_verb = |place: &usize| {
            self.is(*place, &[Word::Had, Word::Have, Word::Took, Word::With, Word::Onset, Word::Not, Word::No])
                || self.is(*place, &[Word::Be])
                    && !self.is(cue, &[Word::Which])
                    && !self.is(place + 1, &[Word::Stop])
                    && place + 1 < self.items.len()
        };
        let after = (cue..self.items.len()).take_while(|place| !is_verb(place) && !self.is(*place, &[Word::Stop]));
        let ends_in_verb = (cue..self.items.len()).any(|place| is_verb(&place));
        // A count that comes last is of subjects, unless the question is plainly about one kind of record.
        let is_of_subjects = |frame: usize| {
            let is_plural_noun = |place: usize| {
                self.frame_at(place) == Some(frame)
                    && self.frames[frame].has_noun
                    && self.question.tokens[self.items[place].span.end - 1].is_plural()
            };
            !(0..cue).any(is_plural_noun)
                && (self.frames.len() > 1 || self.has(&[Word::Subjects, Word::Exists, Word::Took, Word::Percent]))
        };
        let before =
            || match (0..cue).rev().take_while(|place| !self.is(*place, &[Word::Among])).filter_map(at).last()? {
                Asked::Records { frame, .. } if is_of_subjects(frame) && !self.is(cue, &[Word::MostCommon]) => {
                    Some(Asked::Subjects)
                }
                asked => Some(asked),
            };
        // The unit of the last answer stays, where the question only says something more of its records.
        let keeps_unit = self.previous.is_some_and(|last| last.measure == Measure::Count(Unit::Records))
            && !self.frames.is_empty()
            && self.frames.iter().all(|frame| frame.is_implied);
        let fallback = if ends_in_verb
            && !keeps_unit
            && (!self.draft.refers_back || self.has(&[Word::Had, Word::Took, Word::Have]))
        {
            Asked::Subjects
        } else {
            Asked::Unsaid
        };
        after
            .filter_map(at)
            .next()
            .or_else(|| before().filter(|_| !ends_in_verb || self.is(cue, &[Word::MostCommon])))
            .unwrap_or(fallback)
    }

    /// In "which sites enrolled the most, and how many each" the count only goes with the list.
    pub(super) fn is_aside_count(&self) -> bool {
        let names_kind = |which: usize| {
            matches!(self.part(which + 1), Some(Part::Frame(_) | Part::Noun(_) | Part::Sense(Sense::Field(_))))
                && self.items[which].span.end == self.items[which + 1].span.start
        };
        let is_afterthought = |count: usize| self.follows(count, &[Word::In, Word::With], &[Word::And, Word::Comma]);
        self.find(&[Word::Which]).zip(self.find(&[Word::HowMany])).is_some_and(|(which, count)| {
            which < count && (self.has(&[Word::MostCommon]) || names_kind(which) && is_afterthought(count))
        })
    }
}
