//! Finds the records that each noun or trait which stands by itself is about.

use sage_catalog::{Catalog, Dataset, Role, Topic};
use sage_plan::Quality;

use super::slots::{Asked, Clause, Slots, Standing};
use crate::chart::need;
use crate::logic::is_yes_or_no;
use crate::phrase::{Kind, Name, Noun, Said, Split, Trait, Traits, Tree};
use crate::sense::Word;

/// More ways than this to attach the loose traits means that the question was not understood.
const MOST_WAYS: usize = 8;

impl Slots {
    /// Subjects who have "a response result" were assessed, whatever it was.
    pub(super) fn take_those_with_a_result(&mut self, catalog: &Catalog) {
        let is_any_result = |kind: &Kind| {
            matches!(&kind.name, Some(Name::Tests { dataset, codes, .. }) if is_yes_or_no(catalog, dataset, &codes[0]))
                && kind.noun == Some(Noun::Records)
                && !kind.is_tested()
        };
        let is_subgroup = |own: &&mut Clause| {
            own.standing == Standing::Scope && own.records().is_some_and(|own| own.every(is_any_result))
        };
        for clause in self.clauses.iter_mut().filter(is_subgroup) {
            clause.standing = Standing::Named;
            self.cues.push(Word::Assessed);
        }
    }

    /// In "rash: how many events", the noun is the rash's.
    pub(super) fn merge_nouns(&mut self, catalog: &Catalog) {
        for place in (0..self.clauses.len()).rev() {
            let Some(noun) = self.clauses[place].named().and_then(Tree::one).cloned() else { continue };
            // "Pulse (heart rate)" names one thing twice.
            let is_echo =
                |other: &Clause| other.records().and_then(Tree::one).is_some_and(|own| own.is_named_like(&noun));
            let is_same =
                noun.name == Some(Name::Same) || self.clauses[..place].iter().any(is_echo) && !noun.is_tested();
            let noun = Kind { name: noun.name.filter(|_| !is_same), ..noun };
            let is_own = |other: usize| self.clauses[other].standing != Standing::Scope || !self.is_per_subject;
            let is_history = noun.is_bare()
                && noun
                    .home
                    .as_ref()
                    .and_then(|home| catalog.dataset(home))
                    .is_some_and(|own| own.topic() == Topic::History);
            let is_host = |other: &usize| {
                *other != place
                    && is_own(*other)
                    && (self.clauses[*other].standing == Standing::Named
                        || noun.is_implied()
                        || is_same
                        || is_history
                        || noun.is_bare() && !self.claims.is_empty()
                        || noun.is_closed && noun.is_bare() && self.asked == Asked::Subjects)
            };
            let merged = (0..self.clauses.len()).rev().filter(is_host).find_map(|other| {
                let records = self.clauses[other].records()?.edited(|kind| {
                    kind.take_in(&noun, false, catalog)?;
                    need(kind.is_possible(catalog))
                });
                Some((other, records?))
            });
            if let Some((other, records)) = merged {
                let is_asked = self.asked == Asked::Records && records.every(|kind| kind.count.is_none());
                let standing = if is_asked { Standing::Named } else { self.clauses[other].standing };
                self.clauses[other] = Clause { said: Tree::One(Said::Has(records)), standing };
                self.clauses.remove(place);
            }
        }
    }

    /// Every fair way to give the loose traits to records. `last` is the dataset that the last answer was about.
    pub fn attached(mut self, last: Option<&Dataset>, catalog: &Catalog) -> Vec<Self> {
        let loose = std::mem::take(&mut self.loose);
        loose.iter().fold(vec![self], |ways, (traits, is_predicate)| {
            let ways = ways.into_iter().flat_map(|slots| slots.with(traits, *is_predicate, last, catalog));
            Some(ways.collect::<Vec<_>>()).filter(|ways| ways.len() <= MOST_WAYS).unwrap_or_default()
        })
    }

    fn with(mut self, traits: &Traits, is_predicate: bool, last: Option<&Dataset>, catalog: &Catalog) -> Vec<Self> {
        let is_timing = traits.any(Trait::is_timing);
        let edited = |clause: &Clause| {
            let mut is_taken = false;
            let said = clause.said.edited(|said| {
                let Said::Has(records) = said else { return Some(()) };
                let taken = records.edited(|kind| {
                    let is_history = kind.home.as_ref().and_then(|home| catalog.dataset(home)).map(Dataset::topic);
                    need(
                        !is_timing
                            || is_history != Some(Topic::History)
                            || traits.every(|one| one.is(Quality::Baseline)),
                    )?;
                    if is_predicate {
                        kind.add_predicate(traits)
                    } else {
                        kind.add(traits, false)
                    }
                    need(kind.is_possible(catalog))
                });
                is_taken |= taken.map(|taken| *records = taken).is_some();
                Some(())
            });
            said.filter(|_| is_taken).map(|said| Clause { said, ..*clause })
        };
        let mut hosts: Vec<_> =
            self.clauses.iter().enumerate().filter_map(|(at, own)| Some((at, edited(own)?))).collect();
        for standing in [Standing::Named, Standing::Predicate, Standing::Describes] {
            if hosts.iter().any(|(_, host)| host.standing == standing) {
                hosts.retain(|(_, host)| host.standing == standing);
                break;
            }
        }
        let with = |hosts: &[(usize, Clause)]| {
            let mut slots = self.clone();
            hosts.iter().for_each(|(at, host)| slots.clauses[*at] = host.clone());
            slots
        };
        match hosts.as_slice() {
            [] => {}
            // "Of those with a normal ALT, how many were high at week 4" speaks of the test again.
            [.., (at, host)]
                if is_predicate
                    && matches!(host.standing, Standing::Describes | Standing::Scope)
                    && self.asked != Asked::Records =>
            {
                let again = self.clauses[*at].records().and_then(|records| {
                    records.edited(|kind| {
                        if kind.is_tests() {
                            *kind = Kind { name: kind.name.take(), words: kind.words.clone(), ..Kind::default() };
                        }
                        kind.add(traits, false);
                        Some(())
                    })
                });
                let Some(again) = again else { return Vec::new() };
                self.clause(Tree::One(Said::Has(again)), Standing::Predicate);
                self.cost += crate::weights::IMPLIED_RECORDS;
                return vec![self];
            }
            [_] => return vec![with(&hosts)],
            _ if is_timing => return vec![with(&hosts)],
            _ => return hosts.chunks(1).chain([&hosts[..]]).map(with).collect(),
        }
        let is_idle = |one: &Trait| {
            one.is(Quality::AnyTime)
                || matches!(one, Trait::Any(_) | Trait::Unit(_))
                || one.is(Quality::Baseline) && !self.clauses.is_empty()
        };
        let is_of_subjects = self.fields.iter().any(|field| field.place.is_subject()) || self.standard.is_some();
        let has_own_field = self.fields.iter().any(|field| !field.place.is_subject())
            || self.splits.iter().any(|split| matches!(split, Split::Field(field) if !field.place.is_subject()));
        let suits_last = last.is_some_and(|dataset| traits.every(|one| one.suits(dataset)));
        if traits.every(|one| one.is(Quality::OnTreatment))
            && self.fields.iter().any(|own| own.plays(&[Role::Duration]))
            && !suits_last
        {
            self.cues.push(Word::Treatment);
        } else if is_of_subjects && traits.every(|one| one.is(Quality::Baseline))
            || traits.every(is_idle) && !suits_last
        {
        } else if suits_last
            || has_own_field
            || self.standard.is_some()
            || self.has(&[Word::Survival, Word::Curves, Word::AtRisk])
        {
            let mut kind = Kind::default();
            if is_predicate {
                kind.add_predicate(traits)
            } else {
                kind.add(traits, false)
            }
            self.name(&Tree::One(kind));
            self.cost += crate::weights::IMPLIED_RECORDS;
        } else {
            return Vec::new();
        }
        vec![self]
    }
}
