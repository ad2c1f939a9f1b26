//! Questions about values: means and medians, and who had the highest.

use sage_catalog::{Role, Structure};
use sage_plan::{
    Detail, Field, Grouping, Logic, Measure, Pick, Rank, Statistic, Tally, Target, TimeUnit, Top, Unit as Counted,
};

use super::Composer;
use super::groups::Named;
use super::parts::Part;
use crate::follow::Mode;
use crate::sense::{Sense, Unit, Word};

const COUNTING: &[Word] =
    &[Word::HowMany, Word::Percent, Word::Rate, Word::Exists, Word::Who, Word::List, Word::MostCommon];

const MOST_LEVELS: u64 = 7;

/// What a question about values takes them from.
pub struct Summarised {
    /// The frame that is taken up by it, and is no condition.
    pub frame: Option<usize>,
}

impl Composer<'_> {
    /// Whether the question asks who or which had the highest of something.
    pub(super) fn ranks_by_value(&self) -> bool {
        let asks_who = (0..self.items.len()).any(|place| {
            self.is(place, &[Word::Who]) && place < 2
                || self.is(place, &[Word::Which, Word::List, Word::Show]) && self.names_subjects(place + 1)
        });
        let is_numbered = (0..self.items.len()).any(|place| self.amount(place).is_some_and(|amount| amount.is_bare()));
        self.has(&[Word::Highest, Word::Lowest]) && (asks_who || is_numbered) && !self.has_statistic()
    }

    fn names_subjects(&self, place: usize) -> bool {
        let noun = (place..self.items.len()).find(|noun| {
            self.amount(*noun).is_none()
                && !self.is(*noun, &[Word::Be, Word::Highest, Word::Lowest])
                && !self.plays(*noun, Role::Age)
        });
        noun.is_some_and(|noun| self.is(noun, &[Word::Subjects]))
    }

    pub(super) fn frames_in_order(&self) -> Vec<usize> {
        self.items
            .iter()
            .filter_map(|item| if let Part::Frame(index) = item.part { Some(index) } else { None })
            .collect()
    }

    pub(super) fn take_statistics(&mut self) -> Vec<Statistic> {
        let places: Vec<_> = (0..self.items.len())
            .filter_map(|place| {
                if let Sense::Statistic(statistic) = self.sense(place)? { Some((place, *statistic)) } else { None }
            })
            .collect();
        places.iter().for_each(|(place, _)| self.mark_used(*place));
        places.into_iter().map(|(_, statistic)| statistic).collect()
    }

    /// "In weeks" or "in months", said of a length of time.
    pub(super) fn take_time_unit(&mut self) -> Option<TimeUnit> {
        let (place, unit) = (0..self.items.len()).find_map(|place| {
            if let Sense::Unit(Unit::Time(unit)) = self.sense(place)? { Some((place, *unit)) } else { None }
        })?;
        self.mark_used(place);
        Some(unit)
    }

    pub(super) fn summary(&mut self) -> Option<Summarised> {
        let has_statistic = self.has_statistic();
        let asks_which = self.find(&[Word::Which]).is_some_and(|which| self.is(which + 1, &[Word::Subjects]));
        let is_counting = self.has(COUNTING)
            || asks_which
            || self.has(&[Word::Subjects])
                && !self.has(&[
                    Word::Highest,
                    Word::Lowest,
                    Word::Summary,
                    Word::Trend,
                    Word::Which,
                    Word::Total,
                    Word::Compare,
                    Word::Distribution,
                ])
                && self.find(&[Word::Subjects])
                    < self.items.iter().position(|item| matches!(item.part, Part::Frame(_)));
        let by_value = self.ranks_by_value();
        let is_sum = self.has(&[Word::Total]) && !self.has(&[Word::HowMany]);
        // A scale with a few levels is counted level by level, unless a statistic is asked for.
        let is_scale = |field: &crate::sense::Place| {
            field.plays(Role::Grade)
                || self.column(field).is_some_and(|column| column.distinct <= MOST_LEVELS)
                    && !self.has(&[Word::Summary, Word::Total, Word::Highest, Word::Lowest])
        };
        let numeric: Vec<_> = (0..self.items.len())
            .filter(|place| {
                self.field(*place).is_some_and(|field| self.is_numeric(field) && (has_statistic || !is_scale(field)))
            })
            .collect();
        let is_open = |index: &usize| {
            self.frames[*index].is_findings()
                && !self.frames[*index].is_tested
                && !self.frames[*index].is_shift_table
                && self.frames[*index].count.is_none()
                && self.kind_of(*index) != Some(Field::Role(Role::TextValue))
        };
        let measurement =
            self.frames_in_order().into_iter().filter(is_open).find(|index| {
                !self.frames[*index].members.is_empty() || self.frames[*index].is_implied || has_statistic
            });
        let is_implicit = !is_counting
            && (!numeric.is_empty()
                || measurement.is_some_and(|index| !self.is_listing(index) && !self.is_distribution_of_scores(index)));
        let is_extreme = self.has(&[Word::Highest, Word::Lowest])
            && !self.has(&[Word::Percent, Word::Rate])
            && (by_value || !self.has(&[Word::HowMany]))
            && (!numeric.is_empty()
                || measurement.is_some()
                || self.frames.is_empty()
                    && !by_value
                    && self.previous.is_some_and(|last| matches!(last.measure, Measure::Summary { .. })));
        if !has_statistic && !is_implicit && !is_extreme {
            return None;
        }
        let per_subject_count = self
            .frames_in_order()
            .into_iter()
            .find(|index| !self.frames[*index].is_findings() || self.has(&[Word::HowMany]))
            .filter(|_| {
                numeric.is_empty()
                    && (self.draft.is_per_subject
                        || self.find(&[Word::HowMany]).is_some_and(|cue| {
                            matches!(self.part(self.skip(cue + 1, &[Word::Of])), Some(Part::Frame(_) | Part::Noun(_)))
                        }) && measurement.is_none())
            });
        let mut named: Vec<Named> = numeric.into_iter().filter_map(|place| self.take_field(place)).collect();
        if let Some(index) = per_subject_count.or(measurement).filter(|_| named.is_empty()) {
            let place = self.items.iter().position(|item| item.part == Part::Frame(index))?;
            named.push(Named { field: self.frames[index].measured.clone(), frame: Some(index), place });
        }
        let mut statistics = self.take_statistics();
        let frame = named.iter().find_map(|named| named.frame);
        let pick = self.take_pick(&named, &mut statistics, by_value).filter(|_| frame.is_some());
        if is_sum && statistics.is_empty() {
            statistics.push(Statistic::Sum);
        }
        let unit = self.take_time_unit();
        let is_per_subject =
            per_subject_count.is_some() || pick.is_some() || frame.is_some() && self.draft.is_per_subject && is_sum;
        let targets = named.into_iter().map(|named| {
            let field = unit
                .filter(|_| named.field != Field::Role(Role::Age))
                .map_or(named.field.clone(), |unit| Field::In(named.field.into(), unit));
            match named.frame.map(|index| self.frames[index].records()) {
                Some(records) if per_subject_count.is_some() => Target::Subject(Field::PerSubject {
                    pick: Pick::Count,
                    field: Field::Role(Role::SubjectId).into(),
                    records,
                }),
                Some(records) if is_per_subject => {
                    Target::Subject(Field::PerSubject { pick: pick.unwrap_or(Pick::Sum), field: field.into(), records })
                }
                Some(_) => Target::Record(field),
                None => Target::Subject(field),
            }
        });
        let mut of: Vec<_> = targets.collect();
        of.dedup();
        if self.question.tokens.iter().any(|token| token.key == "time")
            && frame.is_some_and(|index| !self.frames[index].is_findings())
        {
            let has_endpoints =
                self.question.catalog.datasets.iter().any(|dataset| dataset.structure() == Structure::TimeToEvent);
            self.out.guesses +=
                u8::from(has_endpoints && self.question.tokens.iter().all(|token| token.key != "onset"));
            self.out
                .notes
                .push("This is among subjects who had the event. It is not a Kaplan-Meier estimate.".to_owned());
        }
        if let Some(index) = per_subject_count {
            // A first record or a unit of time is no part of a count.
            self.out.guesses += u8::from(pick.is_some() || unit.is_some());
            let is_of_affected = self.question.tokens.iter().any(|token| token.key == crate::text::key("affected"));
            self.draft.reading.cohort.extend(is_of_affected.then(|| self.frames[index].criterion(None)));
        }
        // "How long had patients had asthma" is not about how long its events lasted.
        let is_of_duration = of == [Target::Record(Field::Role(Role::Duration))];
        self.out.guesses += u8::from(
            is_of_duration
                && self.has(&[Word::Subjects])
                && !self.has(&[Word::Lasting, Word::Last])
                && frame.is_some_and(|index| !self.frames[index].has_noun)
                && self.typed(0).to_lowercase().starts_with("how long"),
        );
        self.take(&[Word::Lasting, Word::Onset]);
        self.draft.reading.records = frame.filter(|_| !is_per_subject).map(|index| self.frames[index].records());
        self.draft.says_measure = has_statistic
            || is_extreme
            || is_sum
            || self.has(&[Word::Summary, Word::Distribution])
            || self.draft.mode == Mode::Narrow
                && !of.is_empty()
                && frame.is_none_or(|index| !self.frames[index].is_implied);
        if let Some(index) = frame {
            self.draft.focus_is_implied = self.frames[index].is_implied;
            let kinds = self.frames[index].kinds.clone();
            self.draft.reading.groups.extend((!kinds.is_empty()).then_some(Grouping::Kinds(kinds)));
            let names_visits = self.frames[index]
                .filters
                .iter()
                .flat_map(Logic::leaves)
                .any(|detail| matches!(detail, Detail::Visits(visits) if visits.len() > 1));
            if self.take(&[Word::Trend]) || names_visits {
                self.add_grouping(Grouping::Across(Target::Record(Field::Role(Role::Visit))));
            }
        }
        match of.first().filter(|_| by_value) {
            Some(target) => {
                self.rank_subjects(target.clone(), statistics.contains(&Statistic::Min) || pick == Some(Pick::Lowest))
            }
            None => self.draft.reading.measure = Measure::Summary { of, statistics },
        }
        Some(Summarised { frame })
    }

    /// "Show every ALT result" lists them.
    fn is_listing(&self, index: usize) -> bool {
        let is_one_subject = self.items.iter().any(|item| matches!(&item.part, Part::Criterion(criterion) if super::clauses::tested_field(criterion) == Some(&Field::Role(Role::SubjectId))));
        is_one_subject
            || self.has(&[Word::Show])
                && (self.has(&[Word::All]) || self.draft.refers_back)
                && self.frames[index].has_noun
                && !self.has(&[Word::By, Word::Each])
    }

    /// The distribution of a rating with a few levels is a count of each.
    fn is_distribution_of_scores(&self, index: usize) -> bool {
        let has_field = (0..self.items.len()).any(|place| self.field(place).is_some_and(|field| !field.is_subject()));
        let is_split = self.draft.reading.groups.iter().any(|group| {
            matches!(
                group,
                Grouping::Worst(_)
                    | Grouping::Across(Target::Record(Field::Role(Role::Grade | Role::RangeFlag | Role::Value)))
            )
        });
        has_field && !self.frames[index].members.is_empty() || is_split
    }

    /// "Mean peak ALT" takes each subject's highest first. Without another statistic, "highest" is the maximum.
    fn take_pick(&mut self, named: &[Named], statistics: &mut Vec<Statistic>, by_value: bool) -> Option<Pick> {
        let mut picked = None;
        let is_ranking_groups = self.draft.reading.top.is_some();
        let falls = named.iter().filter_map(|named| named.frame).any(|index| self.frames[index].falls);
        for place in 0..self.items.len() {
            let Some(pick) = self.pick_at(place) else { continue };
            // The largest fall is the lowest change.
            let pick = match pick {
                Pick::Highest if falls => Pick::Lowest,
                Pick::Lowest if falls => Pick::Highest,
                Pick::First | Pick::Last
                    if named.iter().all(|named| named.frame.is_none())
                        && !self.frames.iter().any(|frame| !frame.is_findings())
                        && !named.is_empty() =>
                {
                    continue;
                }
                pick => pick,
            };
            let is_beside = named.iter().any(|named| {
                named.place + 1 == place && self.draft.is_per_subject
                    || named.place > place && (place + 1..named.place).all(|between| self.is(between, &[Word::Of]))
            });
            let follows_statistic = !statistics.is_empty()
                && self.back(place, &[Word::Of]).is_some_and(|before| self.part(before) == Some(&Part::Used));
            match pick {
                Pick::Last
                    if named.iter().all(|named| named.place < place && named.field == Field::Role(Role::Duration)) => {}
                Pick::First | Pick::Last => picked = Some(pick),
                _ if by_value
                    || is_beside
                        && (follows_statistic
                            && !statistics.iter().any(|one| matches!(one, Statistic::Min | Statistic::Max))
                            || self.draft.is_per_subject)
                        && !is_ranking_groups
                    || ["nadir", "peak"].contains(&self.question.tokens[self.items[place].span.start].key.as_str())
                        && !statistics.is_empty() =>
                {
                    picked = Some(pick)
                }
                _ => {}
            }
            if matches!(pick, Pick::Highest | Pick::Lowest) && (picked != Some(pick) || by_value) {
                statistics.push(if pick == Pick::Highest { Statistic::Max } else { Statistic::Min });
            }
            self.mark_used(place);
        }
        picked
    }

    fn rank_subjects(&mut self, target: Target, lowest: bool) {
        self.draft.reading.measure = Measure::List(Counted::Subjects);
        self.draft.reading.top =
            Some(Top { n: self.top_size(None), by: Rank::Value(target), lowest, per_group: false });
    }

    /// "Which arm had the highest mean age" ranks groups by their summary.
    pub(super) fn rank_groups_by_summary(&mut self) {
        let Some(which) = self.find(&[Word::Which]).filter(|_| self.has_statistic()) else { return };
        let noun = (which + 1..self.items.len())
            .find(|noun| self.amount(*noun).is_none())
            .filter(|noun| self.field(*noun).is_some_and(|field| !self.is_numeric(field)));
        let extreme = (0..self.items.len()).find(|place| {
            self.is(*place, &[Word::Highest, Word::Lowest])
                && matches!(self.sense(place + 1), Some(Sense::Statistic(Statistic::Mean | Statistic::Median)))
        });
        let Some((named, extreme)) = extreme.and_then(|extreme| Some((self.take_field(noun?)?, extreme))) else {
            return;
        };
        let tally = if self.sense(extreme + 1) == Some(&Sense::Statistic(Statistic::Mean)) {
            Tally::Mean
        } else {
            Tally::Median
        };
        let grouping = self.grouping_of(named.field, named.frame, true);
        self.add_grouping(grouping);
        self.draft.reading.top = Some(Top {
            n: self.top_size(None),
            by: Rank::Tally(tally),
            lowest: self.is(extreme, &[Word::Lowest]),
            per_group: false,
        });
        self.mark_used(extreme);
    }
}
