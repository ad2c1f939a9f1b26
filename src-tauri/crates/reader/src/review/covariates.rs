//! The lists that follow a cue: a model's covariates, and the times of the numbers at risk.

use std::cmp::Reverse;
use std::ops::Range;

use sage_catalog::Role;
use sage_plan::{Detail, Field, Logic, Pick, Quality, Reading, RecordSet, Target, TimeUnit};

use super::cues::Cue;
use super::{Lifting, is_arm_field, is_word};
use crate::link::Link;
use crate::search::describe;
use crate::sense::{Method, Sense, Unit, Word};

#[derive(Debug, Clone, PartialEq)]
pub enum Covariate {
    Subject(Field),
    /// The baseline of the modelled value, or of the parameter that is named.
    Baseline(Option<RecordSet>),
}

impl Covariate {
    pub fn target(self, reading: &Reading) -> Target {
        let own = Target::Record(Field::Role(Role::Baseline));
        match self {
            Self::Subject(field) => Target::Subject(field),
            Self::Baseline(Some(mut records))
                if reading.records.as_ref().is_none_or(|own| own.parameters() != records.parameters()) =>
            {
                records.filters.push(Logic::Is(Detail::Quality(Quality::Baseline)));
                Target::Subject(Field::PerSubject {
                    pick: Pick::Highest,
                    field: Field::Role(Role::Value).into(),
                    records,
                })
            }
            Self::Baseline(_) => own,
        }
    }
}

/// A run of covariates, and the words that each was read from.
#[derive(Default)]
struct List<'a> {
    items: Vec<(Covariate, Range<usize>, Option<&'a Link>)>,
    end: usize,
    names_treatment: bool,
}

impl<'a> Lifting<'a> {
    /// The longest link at a place that passes a test. The cheapest path would read "site group" as a site and an arm.
    fn longest(&self, start: usize, fits: impl Fn(&Link) -> bool) -> Option<&'a Link> {
        let fitting =
            self.lattice.iter().filter(|link| link.span.start == start && self.is_free(&link.span) && fits(link));
        let is_loose = |link: &Link| link.meaning.method == Method::Fragment;
        fitting.filter(|link| !is_loose(link)).min_by_key(|link| (Reverse(link.span.len()), link.meaning.cost))
    }

    fn list_from(&self, start: usize) -> List<'a> {
        let (mut list, mut place) = (List { end: start, ..List::default() }, start);
        let is_baseline = |link: &Link| {
            link.meaning.sense == Sense::Quality(Quality::Baseline)
                || matches!(&link.meaning.sense, Sense::Field(home) if home.plays(Role::Baseline))
        };
        let is_field = |link: &Link| matches!(&link.meaning.sense, Sense::Field(home) if home.is_subject());
        let is_parameter = |link: &Link| matches!(link.meaning.sense, Sense::Parameter { .. });
        let joins = |link: &Link| {
            is_word(link, &[Word::And, Word::Comma, Word::Dash])
                || link.meaning.sense == Sense::Filler && link.span.len() == 1
        };
        while let Some(link) = self.longest(place, |link| {
            is_field(link)
                || is_baseline(link)
                || is_word(link, &[Word::Treatment])
                || joins(link)
                || self.question.tokens[place].key == ":" && link.span.len() == 1
        }) {
            place = link.span.end;
            if is_baseline(link) {
                let named = self.longest(place, is_parameter);
                let records = named.and_then(|named| match &named.meaning.sense {
                    Sense::Parameter { dataset, codes, .. } => Some(RecordSet {
                        dataset: dataset.clone(),
                        filters: vec![Logic::Is(Detail::Parameters(codes.clone()))],
                    }),
                    _ => None,
                });
                // "Baseline age" is just age.
                if records.is_none() && self.longest(place, is_field).is_some() {
                    continue;
                }
                place = named.map_or(place, |named| named.span.end);
                while let Some(noun) = self.longest(place, |link| is_word(link, &[Word::Records, Word::Total])) {
                    place = noun.span.end;
                }
                list.items.push((Covariate::Baseline(records), link.span.start..place, None));
            } else if is_arm_field(link) || is_word(link, &[Word::Treatment]) {
                list.names_treatment = true;
            } else if let Sense::Field(home) = &link.meaning.sense {
                list.items.push((Covariate::Subject(home.field.clone()), link.span.clone(), Some(link)));
            } else {
                continue;
            }
            list.end = place;
        }
        list
    }

    /// `is_model` says that the question names an ANCOVA, so that a bare "with" or "on" may open the list.
    pub(super) fn take_covariates(&mut self, is_model: bool) -> Option<Vec<Covariate>> {
        // The cheapest path would take the "on treatment" of "on treatment and baseline" for a time.
        let is_opener = |link: &&Link| {
            is_word(link, &[Word::With, Word::On, Word::Took, Word::Comma, Word::Stop]) && self.is_free(&link.span)
        };
        let openers = || self.lattice.iter().filter(is_opener);
        let free =
            |cue| self.cues.iter().filter(move |found| found.cue == cue).filter(|found| self.is_free(&found.span));
        let mut lists: Vec<_> =
            free(Cue::Adjusting).map(|found| (found.span.start, self.list_from(found.span.end))).collect();
        for found in free(Cue::AsCovariates) {
            let each = (0..found.span.start).map(|start| (start, self.list_from(start)));
            let whole = each.into_iter().find(|(_, list)| list.end == found.span.start);
            lists.extend(whole.map(|(start, list)| {
                let opener = openers().find(|opener| opener.span.end == start);
                (opener.map_or(start, |opener| opener.span.start), List { end: found.span.end, ..list })
            }));
        }
        if is_model && lists.iter().all(|(_, list)| list.items.is_empty()) {
            let is_whole = |list: &List| {
                let has_own_baseline = list.items.iter().any(|(item, ..)| *item == Covariate::Baseline(None));
                list.names_treatment || has_own_baseline || list.items.len() > 1
            };
            let opened = openers()
                .map(|opener| (opener.span.start, self.list_from(opener.span.end)))
                .filter(|(_, list)| is_whole(list));
            // A formula has no opening word: "change ~ treatment + baseline".
            let formula = self
                .question
                .text
                .find('~')
                .and_then(|sign| self.question.tokens.iter().position(|token| token.source.start > sign));
            lists.extend(
                formula
                    .map(|start| (start, self.list_from(start)))
                    .into_iter()
                    .chain(opened)
                    .find(|(_, list)| !list.items.is_empty()),
            );
        }
        lists.sort_by_key(|(_, list)| list.items.first().map(|item| item.1.start));
        let mut covariates = Vec::new();
        for (start, list) in lists.into_iter().filter(|(_, list)| !list.items.is_empty()) {
            self.lift(&(start..list.end));
            for (covariate, span, link) in list.items {
                if !covariates.contains(&covariate) {
                    let described = link.and_then(|link| describe(self.question, &link.meaning.sense));
                    self.matched(&span, described.unwrap_or_else(|| "the baseline value".to_owned()));
                    if let Some((last, _)) =
                        self.matches.last_mut().zip(link.filter(|link| link.meaning.method == Method::Partial))
                    {
                        (last.method, last.score) = ("part of the name", 95);
                    }
                    covariates.push(covariate);
                }
            }
        }
        (!covariates.is_empty()).then_some(covariates)
    }

    /// "At days 0, 30 and 60", wherever it stands.
    pub(super) fn take_times(&mut self) -> Vec<(f64, TimeUnit)> {
        let tokens = self.question.tokens;
        let unit_at = |place: usize| TimeUnit::named_in(&tokens.get(place)?.key);
        let is_part = |place: &usize| {
            !self.is_lifted[*place]
                && (tokens[*place].number.is_some()
                    || unit_at(*place).is_some()
                    || [",", "and", "/"].contains(&tokens[*place].key.as_str()))
        };
        let opens = (0..tokens.len()).filter(|place| ["at", "on", "by"].contains(&tokens[*place].key.as_str()));
        let runs = opens
            .map(|start| start..(start + 1..tokens.len()).take_while(is_part).last().map_or(start, |last| last + 1));
        let timed = |run: Range<usize>| {
            let mut units = run.clone().filter_map(unit_at);
            let unit = units.next().filter(|first| units.all(|unit| unit == *first))?;
            let times: Vec<_> = tokens[run.clone()].iter().filter_map(|token| Some((token.number?, unit))).collect();
            (!times.is_empty()).then_some((run, times))
        };
        let Some((run, times)) = runs.into_iter().find_map(timed) else { return Vec::new() };
        self.lift(&run);
        times
    }

    /// The level of an interval, if the question gives one: "90%" in "90% CI".
    pub(super) fn level_before(&self, place: usize) -> Option<(f64, Range<usize>)> {
        let sign = self
            .before(place)
            .filter(|sign| sign.meaning.sense == Sense::Unit(Unit::Percent) || is_word(sign, &[Word::Percent]));
        let start = sign.map_or(place, |sign| sign.span.start).checked_sub(1)?;
        let level = self.question.tokens[start].number.filter(|level| sign.is_some() || *level == 95.0)?;
        Some((level, start..place))
    }
}
