//! Which parts are things said of records: qualities, changes, thresholds and counts.

use super::Composer;
use super::attach::is_findings;
use super::frame::{Head, Junction, Modifier};
use super::parts::{Item, Part};
use crate::follow::Mode;
use crate::sense::{Sense, Unit, Word};
use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::{Detail, Field, Logic, Op, Quality};

impl Composer<'_> {
    /// "The number of events and subjects" asks for two counts of one thing, and both are always given.
    pub(super) fn units_asked_together(&mut self, place: usize) -> Option<usize> {
        let is_noun = |place: usize| self.head(place).is_some_and(|head| head.members.is_empty());
        let other = self.skip(place + 1, &[Word::And, Word::Comma, Word::HowMany, Word::In, Word::Of]);
        (place + 1..other).any(|between| self.is(between, &[Word::And])).then_some(())?;
        if is_noun(place) && self.is(other, &[Word::Subjects]) && self.has(&[Word::HowMany]) {
            self.items.drain(place + 1..=other);
        } else if self.is(place, &[Word::Subjects]) && is_noun(other) {
            self.items.drain(place..other);
        }
        None
    }

    /// "Gained 3 kg" is about the one parameter that is measured in kilograms.
    pub(super) fn parameter_of_unit(&mut self, place: usize) -> Option<usize> {
        let Some(Unit::Measure(unit)) = self.amount(place)?.unit.clone() else { return None };
        let names_one = (0..self.items.len())
            .filter_map(|other| self.dataset(self.head(other)?.dataset.as_ref()?))
            .any(is_findings);
        (!names_one && self.has(&[Word::Increase, Word::Decrease]) && self.draft.mode == Mode::New).then_some(())?;
        let datasets = crate::lexicon::record_datasets(self.question.catalog);
        let measured = datasets
            .into_iter()
            .flat_map(|dataset| dataset.parameters.iter().map(move |parameter| (dataset, parameter)));
        let fitting: Vec<_> = measured
            .filter(|(_, parameter)| {
                parameter.unit.as_ref().is_some_and(|own| crate::language::LANGUAGE.unit_key(own) == unit)
            })
            .collect();
        let (dataset, parameter) =
            fitting.first().filter(|(_, first)| fitting.iter().all(|(_, other)| other.code == first.code))?;
        let head = Head {
            dataset: Some(dataset.name.clone()),
            members: vec![Logic::Is(Detail::Parameters(vec![parameter.code.clone()]))],
            junction: Junction::Either,
        };
        self.items.insert(place + 1, Item { part: Part::Head(head), span: self.items[place].span.clone() });
        Some(place + 1)
    }

    /// In "among those with a normal baseline ALT, how many were high at week 4", ALT is asked about twice.
    pub(super) fn repeat_parameter(&mut self) -> Option<()> {
        let cue = self
            .find(&[Word::HowMany, Word::Percent, Word::Which])
            .filter(|_| self.is(0, &[Word::Among, Word::Of, Word::In, Word::For]))?;
        let is_parameter = |place: &usize| {
            self.head(*place).is_some_and(|head| {
                !head.members.is_empty()
                    && head.dataset.as_ref().and_then(|name| self.dataset(name)).is_some_and(is_findings)
            })
        };
        let is_result = |place: &usize| matches!(self.modifier(*place), Some(Modifier::Amount(_) | Modifier::Side(_)));
        let named = (0..cue).rfind(is_parameter).filter(|_| {
            (0..cue).any(|place| is_result(&place)) && !(cue..self.items.len()).any(|place| is_parameter(&place))
        })?;
        let result = (cue..self.items.len()).find(is_result)?;
        self.items.insert(result, Item { span: self.items[result].span.clone(), ..self.items[named].clone() });
        Some(())
    }

    fn homes_of(&self, quality: Quality) -> Vec<String> {
        let datasets = crate::lexicon::record_datasets(self.question.catalog);
        let suits = |dataset: &&Dataset| match quality {
            Quality::Serious | Quality::Fatal => {
                dataset.topic() == Topic::Events || dataset.role(Role::Serious).is_some()
            }
            Quality::Related | Quality::Unrelated => {
                dataset.topic() == Topic::Events || dataset.role(Role::Causality).is_some()
            }
            Quality::Emergent => {
                dataset.topic() == Topic::Events
                    || dataset.structure() == Structure::Findings
                    || dataset.role(Role::Emergent).is_some()
            }
            Quality::Coded | Quality::Ongoing => dataset.structure() == Structure::Occurrence,
            Quality::Event | Quality::Censored => dataset.structure() == Structure::TimeToEvent,
            Quality::AnyPosition | Quality::Observed | Quality::WithImputed => is_findings(dataset),
            _ => false,
        };
        datasets.into_iter().filter(suits).map(|dataset| dataset.name.clone()).collect()
    }

    pub(super) fn modifier_at(&mut self, place: usize) -> Option<usize> {
        let of_quality = |quality| Modifier::Filter(self.homes_of(quality), Logic::Is(Detail::Quality(quality)));
        let change = |sign, is_percent| Modifier::Change { sign, is_percent };
        let is_relative = place > 0
            && self.is(place - 1, &[Word::Percent])
            && (self.has_statistic() || self.follows(place - 1, &[], &[Word::Highest, Word::Lowest]));
        let modifier = match self.part(place)? {
            // "How many were carried forward" counts only those, where "with LOCF" lets them in.
            Part::Sense(Sense::Quality(Quality::WithImputed))
                if self.follows(place, &[], &[Word::Be])
                    && self.has(&[Word::HowMany, Word::Percent, Word::Which])
                    && !self.has_statistic() =>
            {
                Modifier::Filter(
                    self.homes_of(Quality::Observed),
                    Logic::Is(Detail::Quality(Quality::Observed)).negated(),
                )
            }
            Part::Sense(Sense::Quality(quality)) => of_quality(*quality),
            Part::Sense(Sense::Word(Word::Ongoing)) => of_quality(Quality::Ongoing),
            Part::Sense(Sense::Side(side)) => Modifier::Side(*side),
            // "How did it change over time" asks for its values.
            Part::Sense(Sense::Word(Word::Change))
                if self.is(place + 1, &[Word::Trend])
                    && self.question.tokens.iter().any(|token| token.key == "how") =>
            {
                self.mark_used(place);
                return None;
            }
            Part::Sense(Sense::Word(Word::Change)) => change(None, self.follows(place, &[], &[Word::Percent])),
            Part::Sense(Sense::Word(Word::Increase)) => change(Some(1.0), is_relative),
            Part::Sense(Sense::Word(Word::Decrease)) => change(Some(-1.0), is_relative),
            Part::Sense(Sense::Word(Word::Times)) if self.is(place + 1, &[Word::Increase, Word::Change]) => {
                Modifier::Unit(Unit::Times)
            }
            Part::Sense(Sense::Word(Word::Shift)) => Modifier::Shift,
            Part::Sense(Sense::Field(field)) if field.plays(Role::PercentChange) => change(None, true),
            Part::Sense(Sense::Unit(unit @ (Unit::Measure(_) | Unit::Plain))) => Modifier::Unit(unit.clone()),
            Part::When(when) => Modifier::When(when.clone()),
            Part::Amount(_) => return self.amount_modifier(place),
            _ => return None,
        };
        self.items[place].part = Part::Modifier(modifier);
        None
    }

    /// An amount counts records, limits a ranking, or is a threshold.
    fn amount_modifier(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?.clone();
        let counted = (place + 1..self.items.len()).find(|after| {
            !matches!(self.part(*after), Some(Part::Modifier(_) | Part::Sense(Sense::Quality(_) | Sense::Side(_))))
                && !self.is(*after, &[Word::Different])
        });
        let is_ranking = self.has(&[Word::MostCommon, Word::LeastCommon, Word::Highest, Word::Lowest]);
        if amount.is_bare()
            && is_ranking
            && (!self.follows(place, &[], &[Word::Be, Word::Had])
                || self.is(place + 1, &[Word::Highest, Word::Lowest])
                || self.has(&[Word::MostCommon, Word::LeastCommon]))
            || self.is(self.skip(place + 1, &[Word::Of, Word::All]), &[Word::Subjects])
            || self.limits_groups(place)
            || self.counts_deaths(place)
            || self.is(place + 1, &[Word::Of])
                && amount.unit == Some(Unit::Percent)
                && matches!(self.part(place + 2), Some(Part::Criterion(_)))
        {
            return None;
        }
        let is_distinct = self.is(place + 1, &[Word::Different]);
        let counts_visits = counted.is_some_and(|counted| {
            self.plays(counted, Role::Visit) || self.plays(counted, Role::Term) || self.is(counted, &[Word::Times])
        });
        let counts_records = counted.and_then(|counted| self.head(counted)).is_some_and(|head| {
            head.members.is_empty()
                || head
                    .dataset
                    .as_ref()
                    .and_then(|name| self.dataset(name))
                    .is_some_and(|dataset| !is_findings(dataset))
        });
        let is_threshold =
            self.back(place, &[Word::Of, Word::Be]).and_then(|before| self.head(before)).is_some_and(|head| {
                !head.members.is_empty()
                    && head.dataset.as_ref().and_then(|name| self.dataset(name)).is_some_and(is_findings)
            });
        let is_threshold_later = (place + 1..self.items.len())
            .any(|later| self.amount(later).is_some() || matches!(self.sense(later), Some(Sense::Side(_))));
        let counts_records = counts_records
            || is_threshold_later
                && counted.is_some_and(|counted| {
                    self.head(counted).is_some() && self.head(counted + 1).is_some_and(|noun| noun.dataset.is_none())
                });
        let is_fold = self.has(&[Word::Increase])
            || self.items.iter().any(|item| matches!(item.part, Part::Modifier(Modifier::Change { .. })));
        let moves_last_limit = (0..self.items.len()).all(|other| self.head(other).is_none())
            && self.last_numbers().any(|(field, _)| matches!(field, Field::Times(_)));
        let is_count =
            amount.unit == Some(Unit::Times) && !is_fold && !moves_last_limit && self.draft.mode == Mode::New
                || amount.unit.is_none() && (counts_visits || counts_records && !is_threshold);
        if !is_count
            && amount.unit.is_none()
            && super::frame::means_any(&amount.check(1.0, Op::Equal))
            && self.follows(place, &[], &[Word::Had, Word::Have, Word::With])
            && !self.is_content(place + 1)
        {
            self.mark_used(place);
            return None;
        }
        if !is_count {
            self.items[place].part = Part::Modifier(Modifier::Amount(amount));
            return None;
        }
        let is_exact = self.follows(place, &[], &[Word::Only])
            || amount.op.is_some()
            || amount.upper.is_some()
            || amount.number == 0.0;
        let ops = [Op::AtLeast, Op::Equal];
        let unstated = if is_exact {
            Op::Equal
        } else {
            ops[self.decide(crate::memory::Doubt::new(
                self.typed(place),
                ops.map(|op| {
                    (op.title(), sage_plan::english::capitalised(&format!("{} {}", op.title(), amount.number)))
                }),
            ))]
        };
        let counts_terms = is_distinct
            && !counted
                .and_then(|counted| self.head(counted))
                .is_some_and(|head| head.dataset.is_none() || !head.members.is_empty());
        self.items[place].part = Part::Modifier(Modifier::Count {
            check: amount.check(1.0, unstated),
            is_distinct: counts_terms || counts_visits && !self.is(counted?, &[Word::Times]),
        });
        if counts_visits {
            let terms = self
                .field(counted?)
                .filter(|field| field.plays(Role::Term))
                .and_then(|field| field.datasets.first().cloned());
            self.items[counted?].part = Part::Head(Head {
                dataset: terms.filter(|_| {
                    !self.items.iter().any(|item| matches!(&item.part, Part::Head(head) if head.dataset.is_some()))
                }),
                members: Vec::new(),
                junction: Junction::Either,
            });
        }
        if let Some(terms) =
            counted.map(|counted| counted + 1).filter(|next| counts_terms && self.plays(*next, Role::Term))
        {
            self.items.remove(terms);
        }
        if is_distinct {
            self.items.remove(place + 1);
        }
        None
    }

    /// "Five or more deaths" is a limit on a group's subjects, as each dies once.
    pub(super) fn counts_deaths(&self, place: usize) -> bool {
        self.part(place + 1) == Some(&Part::Criterion(super::facts::status(sage_plan::Status::Died)))
    }

    /// In "events in at least 5% of the treated", the percent is of subjects.
    fn limits_groups(&self, place: usize) -> bool {
        let has_findings = self.items.iter().any(|item| matches!(&item.part, Part::Head(Head { dataset: Some(name), .. }) if self.dataset(name).is_some_and(is_findings)));
        !has_findings
            && self.amount(place).is_some_and(|amount| amount.unit == Some(Unit::Percent))
            && self.previous_dataset().is_none_or(|dataset| !is_findings(dataset) || self.draft.mode == Mode::New)
    }
}
