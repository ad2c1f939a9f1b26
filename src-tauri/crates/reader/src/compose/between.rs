//! What one set of records takes from another: its time, its terms, or a place before or after it.

use super::Composer;
use super::frame::{Attached, Frame, Junction, Modifier};
use super::parts::Part;
use crate::follow::respelled;
use crate::sense::Word;
use sage_catalog::{Structure, Topic};
use sage_plan::{Detail, Logic, Op, Quality};

impl Composer<'_> {
    /// In "post-baseline ALT over 3 x ULN and bilirubin over 2 x ULN", the time is said once for both.
    pub(super) fn share_timing(&mut self) {
        let timing =
            |frame: &Frame| frame.attached.iter().filter(|one| one.modifier.is_timing()).cloned().collect::<Vec<_>>();
        let measurements: Vec<_> = (0..self.frames.len())
            .filter(|index| self.frames[*index].dataset.structure() == Structure::Findings)
            .collect();
        let is_shared = |said: &Vec<Attached>| {
            !said.is_empty()
                && said.iter().all(|one| {
                    one.modifier != Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::Baseline)))
                })
        };
        let Some(source) = measurements.iter().copied().find(|index| is_shared(&timing(&self.frames[*index]))) else {
            return;
        };
        let shared = timing(&self.frames[source]);
        for index in
            measurements.into_iter().filter(|index| timing(&self.frames[*index]).is_empty()).collect::<Vec<_>>()
        {
            let codes = |index: usize| self.parameters_of(index).into_iter().map(|own| &own.code).collect::<Vec<_>>();
            // One test that is named twice is at two times, and one that is made once has no visit to take.
            if codes(index) == codes(source) && shared.iter().any(|one| matches!(one.modifier, Modifier::When(_))) {
                self.out.guesses += 1;
            } else if self.parameters_of(index).iter().any(|own| own.repeats) {
                self.frames[index].attached.extend(shared.iter().cloned());
            }
        }
    }

    /// In "had a rash with no history of it", the history is of the rash.
    pub(super) fn share_terms(&mut self) {
        let is_history = |frame: &Frame| frame.dataset.topic() == Topic::History && frame.members.is_empty();
        let own = self.frames.iter().find(|frame| frame.dataset.topic() == Topic::Events && !frame.members.is_empty());
        let last = self
            .previous
            .and_then(|last| last.records.as_ref())
            .filter(|_| self.question.tokens.iter().any(|token| token.key == "it"));
        let last = last
            .iter()
            .flat_map(|records| &records.filters)
            .filter(|filter| matches!(filter, Logic::Is(Detail::Terms(_))));
        let named = own.map_or_else(|| last.cloned().collect(), |frame| frame.members.clone());
        for frame in self.frames.iter_mut().filter(|frame| is_history(frame)) {
            frame.members =
                named.iter().map(|term| respelled(term, &frame.dataset.name, self.question.catalog)).collect();
        }
    }

    /// "At the same visit" ties the other measurements to the first by their day.
    pub(super) fn same_visit(&mut self) -> Option<()> {
        let cue = self.find(&[Word::Together])?;
        let places: Vec<_> =
            (0..self.items.len()).filter(|place| matches!(self.part(*place), Some(Part::Frame(_)))).collect();
        let own = self.frame_at(*places.first()?)?;
        let mut others: Vec<_> =
            places[1..].iter().filter_map(|place| Some(self.frames[self.frame_at(*place)?].records())).collect();
        let frame = &mut self.frames[own];
        if frame.junction == Junction::Both {
            let members = frame.members.split_off(1);
            others.extend(members.into_iter().map(|member| Frame { members: vec![member], ..frame.clone() }.records()));
            frame.junction = Junction::Either;
        }

        frame.filters.extend(
            others
                .into_iter()
                .map(|other| Logic::Is(Detail::Relative(sage_plan::Relative::by_start(Op::Equal, other, Some(0.0))))),
        );
        places[1..].iter().chain([&cue]).for_each(|place| self.mark_used(*place));
        Some(())
    }

    pub(super) fn relation(&mut self, place: usize) -> Option<usize> {
        let Part::Relation { order, within_days } = *self.part(place)? else { return None };
        let own = (0..place).rev().find_map(|before| self.frame_at(before))?;
        let other_place =
            (place + 1..self.items.len()).find(|after| matches!(self.part(*after), Some(Part::Frame(_))))?;
        let other = self.frames[self.frame_at(other_place)?].records();
        self.frames[own].filters.push(Logic::Is(Detail::Relative(sage_plan::Relative::by_start(
            order,
            other,
            within_days,
        ))));
        let end = (other_place + 1..self.items.len())
            .find(|after| self.frame_at(*after) != self.frame_at(other_place) && !self.is(*after, &[Word::Onset]))
            .unwrap_or(self.items.len());
        let start = self.back(place, &[Word::Onset, Word::That]).map_or(0, |before| before + 1);
        self.items.drain(start..end);
        start.checked_sub(1)
    }
}
