//! Turns a kind of record into a set of one dataset's records.

use sage_catalog::{Dataset, Parameter, Role, Structure, Topic};
use sage_plan::{
    Check, Detail, Field, Filter, Logic, Op, Pick, Place, Quality, RecordSet, Relative, TimeUnit, sibling_labs,
};

use super::Resolver;
use crate::chart::need;
use crate::follow::respelled;
use crate::lexicon::record_datasets;
use crate::logic::{conjuncts, either, is_findings, quality, test, tidy_filter};
use crate::memory::Doubt;
use crate::phrase::{Junction, Kind, Name, Noun, Records, Trait, Traits, Tree};
use crate::sense::{Unit, Word};
use crate::weights;

/// Records of one dataset, with what a summary or a count of them needs to know.
#[derive(Clone)]
pub struct Set<'a> {
    pub dataset: &'a Dataset,
    pub name: Option<Filter>,
    /// The filters that say which records are looked at.
    pub scope: Vec<Filter>,
    /// Which of those is meant.
    pub pick: Option<Pick>,
    /// The filters that are asked of them.
    pub tests: Vec<Filter>,
    /// The filter that was said last.
    pub last_said: Option<Filter>,
    /// Kinds of them that are compared.
    pub kinds: Vec<Filter>,
    /// What a summary would be of.
    pub measured: Field,
    /// Whether that is a change which the question calls a fall.
    pub falls: bool,
    pub is_of_change: bool,
    pub is_any_time: bool,
    pub is_tested: bool,
    pub is_implied: bool,
    /// Whether a noun such as "event" is said of them.
    pub has_noun: bool,
    pub is_shift_table: bool,
    /// Points on a curve.
    pub times: Vec<(f64, TimeUnit)>,
}

impl<'a> Set<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        Self {
            dataset,
            name: None,
            scope: Vec::new(),
            pick: None,
            tests: Vec::new(),
            last_said: None,
            kinds: Vec::new(),
            measured: Field::Role(Role::Value),
            falls: false,
            is_of_change: false,
            is_any_time: false,
            is_tested: false,
            is_implied: true,
            has_noun: false,
            is_shift_table: false,
            times: Vec::new(),
        }
    }

    pub fn with(&self, filters: impl IntoIterator<Item = Filter>) -> RecordSet {
        let mut kept = Vec::new();
        for filter in self.name.iter().chain(&self.scope).cloned().chain(filters).flat_map(conjuncts) {
            if !kept.contains(&filter) {
                kept.push(filter);
            }
        }
        RecordSet { dataset: self.dataset.name.clone(), filters: kept }
    }

    pub fn records(&self) -> RecordSet {
        let place = self.pick.map(|pick| match pick {
            Pick::First => Place::First,
            Pick::Last => Place::Last,
            Pick::Lowest => Place::Lowest,
            _ => Place::Highest,
        });
        self.with(place.map(|place| Logic::Is(Detail::Place(place))).into_iter().chain(self.tests.clone()))
    }
}

/// "Mild and moderate" is either, "mild vs severe" each, and "over 3, over 5 x ULN" each too.
fn alternatives(traits: &Traits, is_compared: bool) -> Option<(Junction, &[Traits])> {
    let Tree::Joined(junction, parts) = traits else { return None };
    let is_values = traits.every(|one| one.valued().is_some() && one.valued() == traits.leaves()[0].valued());
    match junction {
        Junction::Versus => Some((Junction::Versus, parts)),
        Junction::Or if is_values && is_compared => Some((Junction::Versus, parts)),
        Junction::And if is_values && !parts.iter().any(Tree::is_negated) => {
            Some((if is_compared { Junction::Versus } else { Junction::Or }, parts))
        }
        _ => None,
    }
}

/// Naming every value of a column, as "mild, moderate or severe" does, asks for each of them.
fn names_every_value(traits: &Traits, dataset: &Dataset) -> bool {
    let leaves = traits.leaves();
    let column = leaves[0].valued().and_then(|field| crate::lexicon::column_of(dataset, field));
    leaves.len() > 2 && column.is_some_and(|column| column.distinct == leaves.len() as u64)
}

impl<'a> Resolver<'a> {
    pub(super) fn parameters_of(&self, set: &Set<'a>) -> Vec<&'a Parameter> {
        let (own, last) = (set.with([]), self.previous.and_then(|last| last.record_sets().first().copied()));
        let codes = last.filter(|_| set.is_implied).unwrap_or(&own).parameters();
        let all = sibling_labs(self.catalog, set.dataset).into_iter().flat_map(|dataset| &dataset.parameters);
        all.filter(|parameter| codes.is_empty() || codes.contains(&parameter.code.as_str())).collect()
    }

    /// Records that are not named are the last answer's, or else the first that can have what is said of them.
    fn implied_dataset(&mut self, kind: &Kind) -> Option<&'a Dataset> {
        let fields = self.record_fields();
        let fits =
            |dataset: &&Dataset| kind.may_be_in(dataset) && fields.iter().all(|homes| homes.contains(&dataset.name));
        let named = self.named_last.as_ref().and_then(|set| self.catalog.dataset(&set.dataset));
        if let Some(earlier) =
            named.filter(|own| kind.name.is_some() || is_findings(own)).or(self.last_dataset()).filter(fits)
        {
            return Some(earlier);
        }
        let is_timed = self.slots.has(&[Word::Survival, Word::Curves, Word::AtRisk]);
        let said = kind.traits.iter().flat_map(Tree::leaves).find_map(|one| match one {
            Trait::Filter(homes, _)
                if !one.imputes() && !one.is(Quality::Observed) && !one.is(Quality::AnyPosition) =>
            {
                Some(homes).filter(|homes| !homes.is_empty())
            }
            _ => None,
        });
        let mut homes = said.or(fields.first()).into_iter().flatten().filter_map(|name| self.catalog.dataset(name));
        let topic = match kind.noun {
            Some(Noun::Vague) if kind.count.is_none() && self.previous.is_none() && self.question.tokens.len() < 4 => {
                None
            }
            _ if kind.says(|one| {
                matches!(
                    one,
                    Trait::Side(_)
                        | Trait::Level(crate::phrase::Amount { unit: Some(Unit::Multiple(_)), .. })
                        | Trait::Shift
                )
            }) =>
            {
                self.out.is_guess |= self.question.tokens.len() < 6 && kind.says(|one| matches!(one, Trait::Side(_)));
                Some(Topic::Labs)
            }
            Some(Noun::Records) if self.is_summary && !is_timed => Some(Topic::Efficacy),
            _ if kind.count.is_some() && kind.noun == Some(Noun::Vague) => kind.hint.or(Some(Topic::Events)),
            Some(Noun::Episodes | Noun::Vague) if self.previous.is_none() => {
                kind.hint.filter(|_| !kind.traits.is_empty())
            }
            _ => None,
        };
        let timed = || self.catalog.datasets.iter().find(|own| is_timed && own.structure() == Structure::TimeToEvent);
        timed().or_else(|| homes.find(fits)).or_else(|| {
            self.catalog.about(topic?).into_iter().filter(|own| own.structure() != Structure::TimeToEvent).find(fits)
        })
    }

    /// "Gained 3 kg" is about the one test that is measured in kilograms.
    fn test_of_unit(&self, kind: &Kind) -> Option<Name> {
        let unit = kind.traits.iter().flat_map(Tree::leaves).find_map(|one| match one {
            Trait::Change(change) if let Some(Unit::Measure(unit)) = &change.amount.as_ref()?.unit => Some(unit),
            _ => None,
        })?;
        let is_in_it =
            |own: &&Parameter| own.unit.as_ref().is_some_and(|own| crate::language::LANGUAGE.unit_key(own) == *unit);
        let datasets = record_datasets(self.catalog);
        let fitting: Vec<_> = datasets
            .iter()
            .flat_map(|own| own.parameters.iter().filter(is_in_it).map(move |test| (own, test)))
            .collect();
        let (dataset, test) =
            fitting.first().filter(|(_, first)| fitting.iter().all(|(_, other)| other.code == first.code))?;
        Some(Name::Tests { dataset: dataset.name.clone(), codes: vec![test.code.clone()], results: Vec::new() })
    }

    pub(super) fn dataset_of(&mut self, kinds: &[&Kind]) -> Option<&'a Dataset> {
        let kind = kinds[0];
        match &kind.name.clone().or_else(|| self.test_of_unit(kind).filter(|_| kind.home.is_none())) {
            Some(Name::Tests { dataset, .. }) => self.catalog.dataset(dataset),
            Some(Name::Term(_)) => self.dataset_of_terms(kinds),
            _ if let Some(home) = &kind.home => self.catalog.dataset(home),
            _ => self.implied_dataset(kind),
        }
    }

    /// "The event" is one that was named before.
    fn is_singular_event(&self, kind: &Kind) -> bool {
        let token = &self.question.tokens[kind.words.start];
        token.key == "event"
            && (!token.is_plural()
                || self.previous.is_some() && (self.draft.refers_back || self.question.tokens.len() < 6))
    }

    fn name_filter(&mut self, kind: &Kind, set: &mut Set<'a>) -> Option<()> {
        let name = kind.name.clone().or_else(|| self.test_of_unit(kind).filter(|_| kind.home.is_none()));
        // "A serious one" is of whatever was named last.
        let is_one = kind.is_implied()
            && matches!(kind.noun, Some(Noun::Vague | Noun::Episodes))
            && kind.count.is_none()
            && self.named_last.is_some();
        let is_the = kind.words.start.checked_sub(1).is_some_and(|before| self.question.tokens[before].key == "the");
        let is_one = is_one
            || is_the
                && kind.home.is_some()
                && self.is_singular_event(kind)
                && kind.pick.is_none()
                && kind.quantifier.is_none();
        let is_same_test = kind.is_implied()
            && self
                .named_last
                .as_ref()
                .is_some_and(|own| own.dataset == set.dataset.name && !own.parameters().is_empty());
        let name = name.or((is_one || is_same_test).then_some(Name::Same));
        // "That event" is not one of the measurements that were named last.
        self.out.leans_back |= name == Some(Name::Same)
            && self.named_last.as_ref().is_some_and(|own| {
                own.dataset != set.dataset.name
                    && kind.home.is_some()
                    && self.catalog.dataset(&own.dataset).is_some_and(is_findings)
            });
        (set.is_implied, set.has_noun) = (name.is_none() && kind.home.is_none(), kind.noun.is_some());
        set.name = match name {
            Some(Name::Term(term)) => Some(self.term_filter(kind, &term, set.dataset)),
            Some(Name::Tests { codes, results, .. }) => {
                set.is_tested = !results.is_empty();
                set.tests.extend(set.is_tested.then(|| test(Field::Role(Role::TextValue), Check::OneOf(results))));
                Some(Logic::Is(Detail::Parameters(codes)))
            }
            Some(Name::Same) => {
                let last = self.previous.and_then(|last| last.record_sets().first().copied());
                let held = self.previous.and_then(|last| {
                    last.record_sets().into_iter().skip(1).find(|own| kind.home.as_ref() == Some(&own.dataset))
                });
                if let Some(held) = held
                    .filter(|_| self.named_last.is_none() && last.is_some_and(|own| own.dataset != set.dataset.name))
                {
                    set.name = Some(Logic::all(held.filters.clone()));
                    return Some(());
                }
                let earlier = self.named_last.as_ref().or(last);
                self.draft.refers_back |= self.named_last.is_none();
                let Some(earlier) = earlier.filter(|own| self.named_last.is_some() || own.dataset != set.dataset.name)
                else {
                    set.is_implied = true;
                    return Some(());
                };
                let is_kept = |filter: &&Filter| match earlier.dataset == set.dataset.name {
                    // "A serious AE and a related one" is any related AE.
                    true if kind.noun == Some(Noun::Vague) && !is_findings(set.dataset) => {
                        filter.leaves().iter().all(|own| {
                            own.terms().is_some()
                                || matches!(own, Detail::Test(own) if own.field == Field::Role(Role::Class))
                        })
                    }
                    true => {
                        !is_findings(set.dataset)
                            || kind.traits.is_empty()
                            || matches!(filter, Logic::Is(Detail::Parameters(_)))
                    }
                    false => matches!(filter, Logic::Is(Detail::Terms(_))),
                };
                let kept =
                    earlier.filters.iter().filter(is_kept).map(|own| respelled(own, &set.dataset.name, self.catalog));
                Some(Logic::all(kept.collect()))
            }
            None if set.is_implied
                && self.previous.is_none()
                && set.dataset.structure() == Structure::Findings
                && self.is_summary =>
            {
                let choices = set.dataset.parameters.iter().map(|own| (&own.code, &own.name));
                let doubt =
                    Doubt::new(self.question.quote(&kind.words), choices).asking("Which measurement?".to_owned());
                let chosen = self.decide(Doubt { always_ask: true, ..doubt });
                set.is_implied = false;
                Some(Logic::Is(Detail::Parameters(vec![set.dataset.parameters.get(chosen)?.code.clone()])))
            }
            None => None,
        };
        Some(())
    }

    pub(super) fn set(&mut self, kind: &Kind, dataset: &'a Dataset) -> Option<Set<'a>> {
        need(kind.traits.iter().all(|traits| traits.every(|one| one.suits(dataset))))?;
        let mut set = Set { pick: kind.pick, ..Set::of(dataset) };
        self.name_filter(kind, &mut set)?;
        let described = kind.traits.len() - kind.predicate;
        let mut said: Vec<_> = kind.traits.iter().cloned().zip((0..).map(|place| place >= described)).collect();
        if kind.says(|one| *one == Trait::Later) {
            said.retain(|(traits, _)| {
                !matches!(traits.one(), Some(Trait::Filter(_, Logic::Is(Detail::Place(Place::Repeat)))))
            });
        }
        let is_compared = self.is_comparing;
        let change = if is_findings(dataset) { self.as_results(&mut set, &mut said)? } else { None };
        for (traits, is_predicate) in &said {
            let mut lower =
                |traits: &Traits| traits.logic(&mut |one| self.filter(one, &mut set, change.as_ref())).map(tidy_filter);
            let filter = match alternatives(traits, is_compared || names_every_value(traits, dataset)) {
                Some((Junction::Versus, parts)) => {
                    let kinds = parts.iter().map(lower).collect::<Option<_>>()?;
                    need(std::mem::replace(&mut set.kinds, kinds).is_empty())?;
                    continue;
                }
                Some((_, parts)) => either(parts.iter().map(lower).collect::<Option<_>>()?),
                None => lower(traits)?,
            };
            let is_setting =
                |one: &Trait| matches!(one, Trait::Filter(..)) && (one.is_timing() || one.is(Quality::Emergent));
            let is_test = match kind.pick {
                _ if kind.predicate > 0 && !is_findings(dataset) => *is_predicate,
                _ if is_findings(dataset) => {
                    traits.any(|one| one.is_result() || matches!(one, Trait::AtBaseline(_) | Trait::New))
                        || *is_predicate && kind.pick.is_some() && !traits.every(is_setting)
                }
                Some(Pick::First | Pick::Last) => traits.any(Trait::is_timing) && !traits.every(is_setting),
                Some(_) => traits.any(|one| one.plays(&[Role::Severity, Role::Grade])),
                None => !traits.any(Trait::is_timing) && !traits.every(is_setting),
            };
            // A point on a curve is a time that is named, and no time equals it exactly.
            need(
                dataset.structure() != Structure::TimeToEvent
                    || !matches!(traits.one(), Some(Trait::Level(own)) if own.is_exact()),
            )?;
            set.last_said = Some(filter.clone());
            if is_test { &mut set.tests } else { &mut set.scope }.extend(conjuncts(filter));
        }
        self.imply_test(&mut set, change.as_ref());
        if set.falls && set.pick == Some(Pick::Highest) {
            set.pick = Some(Pick::Lowest);
        }
        // The highest passes a floor exactly when any value does.
        let is_floor = |filter: &Filter| matches!(filter, Logic::Is(Detail::Test(own)) if matches!(own.check, Check::Compare(op, _) if op != Op::Equal && op.is_upward() == (set.pick == Some(Pick::Highest))));
        let is_extreme = matches!(set.pick, Some(Pick::Highest | Pick::Lowest));
        let passes = is_extreme && !set.falls && !set.tests.is_empty() && set.tests.iter().all(is_floor);
        set.pick.take_if(|_| passes);
        let shape = &dataset.shape;
        if kind.noun == Some(Noun::Episodes)
            && self.says_episode
            && (shape.episode.is_some() || shape.repeated_occurrences > 0)
        {
            set.scope.push(quality(Quality::Episode));
        }
        Some(set)
    }

    fn filter(&mut self, one: &Trait, set: &mut Set<'a>, change: Option<&crate::phrase::Change>) -> Option<Filter> {
        let (dataset, nothing) = (set.dataset, Logic::All(Vec::new()));
        Some(match one {
            _ if is_findings(dataset)
                && let Some(filter) = self.result_filter(one, set, change) =>
            {
                filter?
            }
            // History is before treatment by its nature.
            _ if dataset.topic() == Topic::History
                && (one.is(Quality::Baseline) || one.is(Quality::BeforeTreatment)) =>
            {
                nothing
            }
            _ if one.is(Quality::AnyTime) && !is_findings(dataset) => nothing,
            _ if one.is(Quality::Baseline) && dataset.topic() == Topic::Events => return None,
            _ if (one.is(Quality::BeforeTreatment) || one.is(Quality::PostBaseline))
                && dataset.structure() == Structure::TimeToEvent =>
            {
                return None;
            }
            Trait::Filter(_, filter) => filter.clone(),
            Trait::Any(field) => {
                self.slots.released.push(field.clone());
                nothing
            }
            Trait::Time(when, edge) => {
                self.out.cost += if matches!(when, crate::phrase::When::At(_)) { weights::UNLIKELY } else { 0 };
                when.filter(dataset, *edge, false)
            }
            // An endpoint holds only the first of its events.
            Trait::During(_) | Trait::Relative { .. } if dataset.structure() == Structure::TimeToEvent => return None,
            Trait::Relative { order, within_days, other, own, theirs } => {
                let other = self.other(other)?;
                Logic::Is(Detail::Relative(Relative {
                    order: *order,
                    other,
                    within_days: *within_days,
                    own: *own,
                    theirs: *theirs,
                }))
            }
            Trait::During(other) => Logic::Is(Detail::During(self.other(other)?)),
            Trait::Later => {
                let last = self.previous.and_then(|last| last.records.clone());
                self.draft.refers_back |= self.named_last.is_none();
                let earlier = self.named_last.clone().or(last)?;
                let is_past = self.catalog.dataset(&earlier.dataset)?.topic() == Topic::History;
                match () {
                    () if is_past => nothing,
                    () if earlier.is(Quality::Baseline) => quality(Quality::PostBaseline),
                    () => Logic::Is(Detail::Relative(Relative::by_start(Op::Greater, earlier, None))),
                }
            }
            Trait::New => {
                if dataset.topic() == Topic::Events && !self.types(&["onset", "novo", "newly", "worsen"]) {
                    self.out
                        .notes
                        .push("This is the study's first data cut, so new was taken as treatment-emergent.".to_owned());
                }
                quality(if dataset.topic() == Topic::Events { Quality::Emergent } else { Quality::PostBaseline })
            }
            Trait::Named(names) => {
                set.is_tested |= names.every(Kind::is_tested);
                let each =
                    names.leaves().into_iter().map(|kind| Some(Logic::all(self.set(kind, dataset)?.records().filters)));
                either(each.collect::<Option<_>>()?)
            }
            Trait::Level(amount) if matches!(amount.unit, Some(Unit::Measure(_))) => {
                amount.tests(&Field::Role(Role::Dose), 1.0, Op::Equal, Detail::Test)
            }
            _ => return None,
        })
    }

    /// Records that another's time is measured against.
    fn other(&mut self, records: &Records) -> Option<RecordSet> {
        let was_timed = std::mem::replace(&mut self.is_timed, true);
        let (earlier, set) = (self.named_last.clone(), self.union(records, Junction::Or));
        (self.is_timed, self.named_last) = (was_timed, earlier);
        Some(set?.records())
    }

    /// The records that are of any of some kinds, which must all be in one dataset.
    pub(super) fn union(&mut self, records: &Records, junction: Junction) -> Option<Set<'a>> {
        let kinds = records.leaves();
        need(kinds.iter().all(|kind| kind.count.is_none()))?;
        let sets = self.sets(&kinds)?;
        let family = sibling_labs(self.catalog, sets[0].dataset);
        need(sets.iter().all(|set| {
            set.dataset.name == sets[0].dataset.name || family.iter().any(|own| own.name == set.dataset.name)
        }))?;
        let mut whole = sets[0].clone();
        if sets.len() > 1 {
            need(
                sets.iter()
                    .all(|set| set.pick == whole.pick && set.kinds == whole.kinds && set.measured == whole.measured),
            )?;
            whole.scope.retain(|filter| sets.iter().all(|set| set.scope.contains(filter)));
            whole.tests.retain(|filter| sets.iter().all(|set| set.tests.contains(filter)));
            let is_own = |filter: &&Filter| !whole.scope.contains(filter) && !whole.tests.contains(filter);
            let own = |set: &Set| {
                Logic::all(set.name.iter().chain(&set.scope).chain(&set.tests).filter(is_own).cloned().collect())
            };
            let each: Vec<_> = sets.iter().map(own).collect();
            // "AEs and serious AEs" has a member that takes in the others.
            need(junction == Junction::Versus || each.iter().all(|own| *own != Logic::All(Vec::new())))?;
            whole.name = Some(either(each.clone()));
            whole.is_implied = sets.iter().all(|set| set.is_implied);
            if junction == Junction::Versus {
                need(std::mem::replace(&mut whole.kinds, each).is_empty())?;
            }
        }
        self.named_last = Some(whole.records());
        Some(whole)
    }

    /// Terms that are listed together are looked for in one place.
    pub(super) fn datasets(&mut self, kinds: &[&Kind]) -> Option<Vec<&'a Dataset>> {
        let are_fellows = |a: &&Kind, b: &&Kind| {
            a.term().is_some() && b.term().is_some() && (&a.home, a.is_drug()) == (&b.home, b.is_drug())
        };
        let mut datasets = Vec::new();
        for fellows in kinds.chunk_by(are_fellows) {
            let dataset = self.dataset_of(fellows)?;
            datasets.extend(fellows.iter().map(|_| dataset));
        }
        Some(datasets)
    }

    fn sets(&mut self, kinds: &[&Kind]) -> Option<Vec<Set<'a>>> {
        let datasets = self.datasets(kinds)?;
        kinds.iter().zip(datasets).map(|(kind, dataset)| self.set(kind, dataset)).collect()
    }
}
