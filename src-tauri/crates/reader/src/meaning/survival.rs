//! Questions about the time to an event, which the study holds or SAGE derives.

use sage_catalog::{Role, Structure};
use sage_plan::{
    Criterion, Detail, Exit, Fact, Field, Logic, Measure, Method, Pick, Quality, Reading, Statistic, Status, Test,
};

use super::Resolver;
use super::sets::Set;
use super::slots::{Asked, Clause, Standing};
use crate::chart::need;
use crate::logic::status;
use crate::phrase::{Asker, Kind, Said, Trait, Way};
use crate::sense::{Unit, Word};
use crate::weights;

impl<'a> Resolver<'a> {
    /// "Time to first rash" is of everyone, where "time to onset" is of those who had it.
    fn asks_time_to_first(&self) -> bool {
        let says_time_to = self
            .question
            .tokens
            .windows(2)
            .any(|pair| pair[0].key == "time" && ["to", "until"].contains(&&*pair[1].key));
        let is_ending = |clause: &Clause| {
            clause.standing != Standing::Scope && clause.said.any(|own| matches!(own, Said::Ending(_)))
        };
        let names_event = self.named_kinds().any(|kind| kind.pick == Some(Pick::First))
            || self.named_kinds().next().is_none() && self.slots.clauses.iter().any(is_ending)
            || self.slots.fields.iter().any(|field| matches!(field.place.field, Field::ExitDay(_)));
        let is_of_those = self.types(&["onset", "among", "who", "thos", "mean", "averag"])
            || self.slots.asks(&[Asker::List, Asker::Which]);
        says_time_to && names_event && !is_of_those && self.slots.statistics.iter().all(|own| *own == Statistic::Median)
    }

    fn overall_survival(&self) -> Option<Set<'a>> {
        let timed = self.catalog.datasets.iter().filter(|own| own.structure() == Structure::TimeToEvent);
        let mut endpoints = timed.flat_map(|dataset| dataset.parameters.iter().map(move |own| (dataset, own)));
        let is_of_death = |name: &str| {
            let plain = ["time", "to", "from", "of", "all", "any", "caus"];
            let tokens = crate::text::tokenize(crate::text::without_brackets(name));
            let telling =
                Vec::from_iter(tokens.iter().map(|token| token.key.as_str()).filter(|key| !plain.contains(key)));
            matches!(telling[..], ["death" | "mortality"] | ["overall", "survival", ..])
        };
        let (dataset, endpoint) = endpoints.find(|(_, own)| own.code == "OS" || is_of_death(&own.name))?;
        Some(Set {
            name: Some(Logic::Is(Detail::Parameters(vec![endpoint.code.clone()]))),
            is_implied: false,
            ..Set::of(dataset)
        })
    }

    /// The event, where it is not one kind of record: leaving, dying, or the first of several things.
    fn take_ending(&mut self) -> Option<Option<Criterion>> {
        if let Some(place) = self.slots.fields.iter().position(|field| matches!(field.place.field, Field::ExitDay(_)))
            && let Field::ExitDay(exit) = self.slots.fields.remove(place).place.field
        {
            return Some(Some(status(Status::Discontinued(exit))));
        }
        let is_event = |clause: &Clause| {
            clause.said.any(|own| matches!(own, Said::Ending(own) if matches!(own.way, Way::Died | Way::Discontinued)))
                && !clause.said.is_negated()
        };
        let place = self.slots.clauses.iter().rposition(is_event).filter(|_| self.named_kinds().next().is_none());
        let is_swapped =
            self.previous.is_none_or(|last| last.derives_a_time(self.catalog) || !self.slots.methods.is_empty());
        let Some(place) = place.filter(|_| is_swapped) else { return Some(None) };
        let said = self.slots.clauses.remove(place).said;
        // An endpoint of the same name is likelier than a reason for leaving that stands alone.
        self.out.cost +=
            if said.any(|own| matches!(own, Said::Ending(own) if own.is_implied)) { weights::PHRASE } else { 0 };
        let plain = said.changed(|own| {
            if let Said::Has(records) = own {
                records
                    .leaves_mut()
                    .into_iter()
                    .for_each(|kind| kind.pick = kind.pick.filter(|pick| *pick != Pick::First));
            }
        });
        self.criterion(&plain).map(Some)
    }

    /// Whether a derived time runs from randomisation. One may leave a study before any dose, and a treatment only after.
    pub(super) fn take_origin(&mut self, reading: &mut Reading, earlier: bool) -> bool {
        use sage_plan::Population::{FullAnalysis, IntentToTreat, Randomized, Safety};
        let origin = self.slots.origin.take();
        let has = |holds: fn(&Fact) -> bool| reading.conditions.iter().flat_map(Logic::leaves).any(holds);
        let is_of_dosing = has(|own| {
            matches!(
                own,
                Fact::Status(Status::Discontinued(Exit::Treatment))
                    | Fact::Test(Test { field: Field::ExitReason(Exit::Treatment), .. })
            )
        });
        let is_of_safety = is_of_dosing
            || reading.records.is_some()
            || has(|own| matches!(own, Fact::Has(_) | Fact::Status(Status::Died)));
        let is_of_all = reading.population.map_or(!is_of_safety, |own| {
            [IntentToTreat, FullAnalysis, Randomized].contains(&own) && reading.records.is_none()
        });
        let is_dated = self.catalog.subject_table().is_some_and(|table| table.role(Role::RandomizationDate).is_some());
        // The sponsor has given its own endpoints their origin.
        if !reading.derives_a_time(self.catalog) || !is_dated {
            return false;
        }
        if origin.map_or(is_of_dosing, |role| role == Role::FirstDose) {
            reading.population.get_or_insert(Safety);
        }
        origin.map_or(earlier || is_of_all, |role| role == Role::RandomizationDate)
    }

    pub(super) fn is_survival(&self) -> bool {
        let slots = &self.slots;
        let is_cued = slots.has(&[Word::Survival, Word::Curves, Word::AtRisk, Word::EventFree])
            || slots.censoring.is_some()
            || slots.origin.is_some()
            || slots.methods.iter().any(|own| matches!(own, Method::LogRank | Method::HazardRatio | Method::FollowUp))
            || self.asks_time_to_first()
            || (slots.has(&[Word::Subgroups, Word::Forest]) || slots.strata.is_some() || slots.covariates.is_some())
                && slots.methods.iter().all(|own| matches!(own, Method::Compare | Method::Interval))
                && slots.clauses.iter().filter_map(Clause::records).any(|own| {
                    own.every(|kind| kind.is_tests() && self.structure_of(kind) == Some(Structure::TimeToEvent))
                });
        let endpoint = self.named_kinds().find(|kind| self.structure_of(kind) == Some(Structure::TimeToEvent));
        let is_point = |kind: &Kind| kind.says(|one| matches!(one, Trait::Time(crate::phrase::When::At(_), _)));
        let is_tallied = |kind: &Kind| {
            kind.says(|one| one.is(Quality::Censored))
                && kind.noun.is_some()
                && slots.asks(&[Asker::HowMany])
                && self.says_both_tallies
        };
        let is_counted = |kind: &Kind| {
            slots.is_counting()
                || slots
                    .methods
                    .iter()
                    .any(|own| own.compares() && !own.suits(&Measure::Survival { unit: None, at: None }))
                || slots.asks(&[Asker::List, Asker::Which, Asker::Exists])
                || kind.noun.is_some() && !kind.is_implied() && slots.asked == Asked::Records && slots.is_counting()
                || kind.says(|one| {
                    !matches!(one, Trait::Unit(_)) && (one.is_result() || one.is(Quality::Censored) || one.is_timing())
                })
        };
        is_cued
            || endpoint.is_some_and(|kind| {
                !slots.statistics.is_empty() || is_point(kind) || is_tallied(kind) || !is_counted(kind)
            })
    }

    pub(super) fn survival(&mut self) -> Option<()> {
        // A word that the endpoint's name repeats only announced the topic.
        let keys =
            |kind: &Kind| Vec::from_iter(self.question.tokens[kind.words.clone()].iter().map(|token| &token.key));
        let endpoint = self
            .named_kinds()
            .find(|kind| self.structure_of(kind) == Some(Structure::TimeToEvent))
            .map(keys)
            .unwrap_or_default();
        let is_echo = |kind: &Kind| {
            kind.term().is_some() && kind.traits.is_empty() && keys(kind).iter().all(|key| endpoint.contains(key))
        };
        let echoes: Vec<_> =
            self.slots.clauses.iter().map(|own| own.named().is_some_and(|own| own.every(is_echo))).collect();
        let mut echoes = echoes.into_iter();
        self.slots.clauses.retain(|_| echoes.next() == Some(false));
        // Its numbers of events and of censored times come with a Kaplan-Meier answer.
        let names_endpoint = self.named_kinds().all(|kind| kind.pick.is_none());
        let is_tally = |clause: &Clause| {
            names_endpoint
                && clause.records().is_some_and(|own| {
                    own.every(|kind| kind.name.is_none() && kind.home.is_some() && kind.traits.is_empty())
                })
        };
        self.slots.clauses.retain(|clause| !is_tally(clause));
        self.slots.fields.retain(|field| !field.plays(&[Role::Duration, Role::StartDay]));
        let is_endpoint = |kind: &Kind| kind.is_tests() && self.structure_of(kind) == Some(Structure::TimeToEvent);
        if self.named_kinds().all(|kind| !kind.is_tests())
            && let Some(place) =
                self.slots.clauses.iter().position(|own| own.records().is_some_and(|own| own.every(is_endpoint)))
        {
            self.slots.clauses[place].standing = super::slots::Standing::Named;
        }
        let last =
            self.previous.filter(|last| matches!(last.measure, Measure::Survival { .. })).and(self.last_dataset());
        let ending = self.take_ending()?;
        let named = self.take_clauses(true, true)?;
        need(ending.is_none() || named.is_none())?;
        let timed = self.catalog.datasets.iter().find(|own| own.structure() == Structure::TimeToEvent);
        let is_of_survival = self.slots.methods.contains(&Method::FollowUp) && last.is_none() && ending.is_none()
            || ending == Some(status(Status::Died));
        let overall = self.overall_survival().filter(|_| is_of_survival && self.slots.censoring.is_none());
        let ending = ending.filter(|_| overall.is_none());
        let is_derived = ending.is_some() || self.previous.is_some_and(|last| last.derives_a_time(self.catalog));
        let is_unnamed = named.is_none() && overall.is_none() && last.is_none() && !is_derived;
        self.out.cost += if is_unnamed { weights::ABSENT } else { 0 };
        let mut focus = named.or(overall).or(last.or(timed).filter(|_| !is_derived).map(Set::of));
        if focus.is_none() && !is_derived {
            return self.lacks(
                "This study has no time-to-event dataset. Name an event, and SAGE will derive the time to it."
                    .to_owned(),
            );
        }
        self.take_splits(&mut focus)?;
        self.take_loose_groups(&mut focus)?;
        let times = focus.as_ref().map(|set| set.times.clone()).unwrap_or_default();
        if let Some(set) = &mut focus {
            need(set.pick.take().is_none_or(|pick| pick == Pick::First))?;
            need(set.tests.is_empty() || set.dataset.structure() != Structure::TimeToEvent)?;
            set.scope.retain(|filter| *filter != Logic::Is(Detail::Quality(Quality::Censored)));
            // A time that is named beside a derived endpoint could be a point on its curve, or a limit on its events.
            let is_timed =
                |own: &Detail| matches!(own, Detail::Test(test) if test.field == Field::Role(Role::StartDay));
            need(set.dataset.structure() == Structure::TimeToEvent || !set.records().details().any(is_timed))?;
        }
        self.quantiles = self
            .slots
            .statistics
            .extract_if(.., |own| matches!(own, Statistic::Quartiles | Statistic::Percentile(_)))
            .collect();
        if self.slots.statistics.iter().any(|own| *own != Statistic::Median) {
            self.out.is_shaky = true;
            self.out
                .notes
                .push("A plain mean of censored times would mislead, so the Kaplan-Meier median is given.".to_owned());
        }
        let is_at_risk = self.slots.has(&[Word::AtRisk]);
        let at = times.first().copied().filter(|_| !is_at_risk);
        need(is_at_risk || times.len() <= 1)?;
        self.at_risk = if is_at_risk { times } else { Vec::new() };
        let is_cued =
            self.slots.take(&[Word::Survival, Word::EventFree]) || self.slots.has(&[Word::Curves, Word::AtRisk]);
        self.draft.says_measure = !std::mem::take(&mut self.slots.statistics).is_empty() || is_cued || at.is_some();
        self.draft.focus_is_implied = focus.as_ref().is_some_and(|set| set.is_implied) && last.is_some();
        let unit = self.slots.unit.take().and_then(|unit| if let Unit::Time(unit) = unit { Some(unit) } else { None });
        self.draft.reading.measure = Measure::Survival { unit, at };
        self.draft.reading.records = focus.map(|set| set.records());
        self.draft.reading.conditions.extend(ending);
        self.slots.take(&[Word::Onset]);
        self.slots.counting = None;
        Some(())
    }
}
