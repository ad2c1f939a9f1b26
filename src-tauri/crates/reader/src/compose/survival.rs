//! Questions about a time to event.

use super::Composer;
use super::parts::{Item, Part};
use super::summary::Summarised;
use crate::sense::{Sense, Word};
use sage_catalog::{Role, Structure, Topic};
use sage_plan::{Detail, Logic, Measure, Quality, Statistic};

impl Composer<'_> {
    /// Of a time to event, "events and censored" are its own, and Kaplan-Meier gives them with its median.
    pub(super) fn endpoint_events(&mut self) -> Option<()> {
        let is_endpoint = |place: usize| {
            matches!(self.sense(place), Some(Sense::Parameter { dataset, .. })
                if self.dataset(dataset).is_some_and(|dataset| dataset.structure() == Structure::TimeToEvent))
        };
        let is_events = |place: &usize| {
            self.sense(*place) == Some(&Sense::Topic(Topic::Events))
                && self.typed(*place).to_lowercase().starts_with("event")
                && (!self.is_content(place.wrapping_sub(1)) || is_endpoint(place - 1))
        };
        let is_censored = |item: &Item| item.part == Part::Sense(Sense::Quality(Quality::Censored));
        let places = || 0..self.items.len();
        let events = places().find(is_events)?;
        let is_about_last = self.previous.is_some_and(|last| matches!(last.measure, Measure::Survival { .. }))
            && places().all(|place| {
                place == events
                    || !self.is_content(place)
                    || self.is_arm_field(place)
                    || is_censored(&self.items[place])
            })
            && !self.has(&[Word::Which, Word::List, Word::Who, Word::MostCommon]);

        if !is_about_last && !self.items.iter().any(is_censored) && !(self.has_statistic() && places().any(is_endpoint))
        {
            is_endpoint(events.wrapping_sub(1)).then_some(())?;
            self.items[events].part = Part::Sense(Sense::Word(Word::Occurrences));
            return Some(());
        }
        let names_endpoint = is_about_last || places().any(is_endpoint);
        self.items[events].part = Part::Sense(Sense::Statistic(Statistic::Median));
        self.items.retain(|item| {
            !(is_censored(item) && names_endpoint) && item.part != Part::Sense(Sense::Word(Word::HowMany))
        });
        Some(())
    }

    pub(super) fn survival(&mut self) -> Option<Summarised> {
        let index = self
            .frames_in_order()
            .into_iter()
            .find(|index| self.frames[*index].dataset.structure() == Structure::TimeToEvent)?;
        let frame = &self.frames[index];
        let is_censoring =
            frame.filters.iter().flat_map(Logic::leaves).any(|detail| *detail == Detail::Quality(Quality::Censored));
        let is_counted = frame.is_tested
            || is_censoring
            || self.has(&[Word::HowMany, Word::Percent, Word::Rate, Word::Who, Word::List, Word::Exists, Word::Had])
            || frame.has_noun && !self.has(&[Word::Summary]);
        if is_counted && !self.has_statistic() && !self.has(&[Word::Survival]) && self.draft.landmark.is_none() {
            if !is_censoring && !self.frames[index].is_implied {
                self.frames[index].filters.push(Logic::Is(Detail::Quality(Quality::Event)));
            }
            return None;
        }
        self.draft.says_measure = self.has_statistic() || self.has(&[Word::Survival]) || self.draft.landmark.is_some();
        (0..self.items.len())
            .filter(|place| self.plays(*place, Role::Duration))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|place| self.mark_used(place));
        if self.take_statistics().iter().any(|statistic| *statistic != Statistic::Median) {
            self.out.guesses += 1;
            self.out
                .notes
                .push("A plain mean of censored times would mislead, so the Kaplan-Meier median is given.".to_owned());
        }
        self.take(&[Word::Survival]);
        self.frames[index].filters.retain(|filter| {
            *filter != Logic::Is(Detail::Quality(Quality::Censored)) && *filter != Logic::All(Vec::new())
        });
        self.draft.reading.measure = Measure::Survival { unit: self.take_time_unit(), at: self.draft.landmark };
        self.draft.reading.records = Some(self.frames[index].records());
        Some(Summarised { frame: Some(index) })
    }
}
