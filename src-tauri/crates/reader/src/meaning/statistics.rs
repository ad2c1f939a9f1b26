//! Puts a test, an interval or a model on a reading, with the groups that it compares.

use sage_catalog::{Role, Structure, Topic};
use sage_plan::{
    Analysis, Check, Criterion, Detail, Fact, Field, Grouping, Having, Logic, Measure, Method, Op, Quality, Reading,
    RecordSet, Tally, Unit, control_arm,
};

use super::Resolver;
use super::slots::Asked;
use crate::chart::need;
use crate::logic::{across, fact, is_of_arms, named_by};
use crate::phrase::{Asker, Junction, Said, Split, Tree};
use crate::sense::Word;

pub const COMMON: Having = Having::new(Tally::Percent, Op::AtLeast, 5.0);
pub const COMMON_MEANS: &str = "Common was taken as 5% or more of the subjects in any arm.";

/// The arms that a comparison names.
#[derive(Default)]
pub struct Sides {
    /// Each is one arm, or several that are pooled.
    others: Vec<Vec<String>>,
    control: Option<Vec<String>>,
    /// Whether the control was called that, and did not merely come after "versus".
    is_control_marked: bool,
    is_pooled: bool,
    /// Whether each is to be compared with the control, and not one with another.
    is_each: bool,
}

fn in_arms(arms: &[String]) -> Criterion {
    fact(Field::Arm, Check::OneOf(arms.to_vec()))
}

impl Sides {
    pub fn is_empty(&self) -> bool {
        self.others.is_empty() && self.control.is_none()
    }

    /// Groups a reading by these arms, and gives the label of the control if the question settled it.
    ///
    /// With `whole`, single arms are shown among all the others, as a model is fitted to all of them.
    pub fn apply(mut self, reading: &mut Reading, whole: bool, catalog: &sage_catalog::Catalog) -> Option<String> {
        let usual = control_arm(catalog).map(|arm| vec![arm]);
        let was_follow_up = self.others.is_empty();
        // A follow-up may test an answer that was about one arm, or change the control of a comparison of some.
        if was_follow_up {
            let narrowing = reading.cohort.iter().position(|criterion| named_by(criterion).is_some());
            self.others.extend(narrowing.and_then(|place| named_by(&reading.cohort.remove(place)).cloned()));
            for group in reading.groups.iter().filter(|_| self.control.is_some()) {
                let Grouping::Cohorts(cohorts) = group else { continue };
                self.others.extend(cohorts.iter().filter_map(named_by).cloned());
            }
        }
        need(!self.is_empty())?;
        // "Placebo versus high dose" is still a comparison with placebo.
        if self.others.len() == 1
            && self.others.first() == usual.as_ref()
            && self.control.is_some()
            && !self.is_control_marked
            && !was_follow_up
        {
            self.others = Vec::from_iter(self.control.take());
        }
        let last = self.others.last().filter(|_| {
            self.others.len() > 1 && !self.is_each && !self.others.iter().any(|arms| Some(arms) == usual.as_ref())
        });
        let control =
            self.control.or_else(|| usual.clone().filter(|_| self.others.len() != 2).or(last.cloned()).or(usual));
        let is_other = |arm: &String| control.iter().flatten().all(|control| control != arm);
        let mut others: Vec<Vec<_>> =
            self.others.into_iter().map(|arms| arms.into_iter().filter(is_other).collect()).collect();
        others.retain(|arms| !arms.is_empty());
        let are_single = others.iter().chain(&control).all(|arms| arms.len() == 1);
        let every_arm = sage_plan::arms(catalog);
        if others.is_empty() && !are_single {
            others.extend(every_arm.iter().filter(|arm| is_other(arm)).map(|arm| vec![arm.clone()]));
        }
        let is_every_arm =
            control.is_none() || are_single && (whole || others.is_empty() || others.len() + 1 == every_arm.len());
        reading.groups.retain(|group| !is_of_arms(group));
        reading.groups.push(match is_every_arm {
            true => Grouping::By(Field::Arm),
            false => Grouping::Cohorts(control.iter().chain(&others).map(|arms| in_arms(arms)).collect()),
        });
        control.map(|arms| arms.join(" + "))
    }
}

impl Resolver<'_> {
    /// "Which events were more common on A than B" is answered by every common term's difference.
    pub(super) fn asks_which_are_commoner(&self) -> bool {
        let is_general =
            |records: &crate::phrase::Records| records.every(|kind| kind.name.is_none() && kind.home.is_some());
        let names_arms = self.slots.against.is_some()
            || self
                .slots
                .clauses
                .iter()
                .any(|own| own.said.junction() == Some(Junction::Versus) && own.said.field() == Some(&Field::Arm));
        self.says_commoner
            && names_arms
            && self.slots.clauses.iter().filter_map(|own| own.named()).any(is_general)
            && (self.slots.asked == Asked::Records && self.slots.asks(&[Asker::Which, Asker::List, Asker::Show])
                || self.slots.askers.is_empty())
    }

    /// Takes out the arms that are compared, so that they are no condition.
    pub(super) fn take_sides(&mut self) -> Option<Sides> {
        let arms = |said: &crate::phrase::Conditions| {
            let each = said.split(&[Junction::Or]).into_iter().map(|part| part.arms().cloned());
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        };
        let mut sides = Sides { is_control_marked: self.slots.control.is_some(), ..Sides::default() };
        if let Some(control) = self.slots.control.take().or(self.slots.against.take_if(|own| arms(own).is_some())) {
            sides.control = Some(arms(&control)?);
        }
        for clause in std::mem::take(&mut self.slots.clauses) {
            let named: Option<Vec<_>> =
                clause.said.split(&[Junction::Versus, Junction::List]).into_iter().map(arms).collect();
            let Some(mut named) = named else {
                self.slots.clauses.push(clause);
                continue;
            };
            if clause.said.junction() == Some(Junction::Versus) && sides.control.is_none() {
                sides.control = named.pop();
            }
            sides.others.extend(named);
        }
        let is_each = self.says_each && self.slots.splits.is_empty()
            || self.slots.splits.iter().any(|own| matches!(own, Split::Field(field) if field.is_arm()));
        sides.is_each = self.says_each && !self.says_versus;
        if let Some(pool) = self.slots.pooled.take() {
            (sides.is_pooled, sides.others) = (true, [sides.others, vec![pool]].concat());
        } else if self.slots.take(&[Word::Pooled]) {
            let control = sides.control.clone().or_else(|| Some(vec![control_arm(self.catalog)?])).unwrap_or_default();
            let mut pool = if sides.others.is_empty() { sage_plan::arms(self.catalog) } else { sides.others.concat() };
            pool.retain(|arm| !control.contains(arm));
            (sides.is_pooled, sides.others) = (true, vec![pool]);
        } else if is_each {
            sides.others = sides.others.concat().into_iter().map(|arm| vec![arm]).collect();
        }
        if !sides.is_empty() {
            self.slots.splits.retain(|own| !matches!(own, Split::Field(field) if field.place.field == Field::Arm));
            self.slots.fields.retain(|field| field.place.field != Field::Arm);
        }
        Some(sides)
    }

    /// With no method named, pooled arms are one subgroup, or else one column beside the other arms.
    pub(super) fn pool(&mut self) {
        let Some(pool) = self.slots.pooled.take() else { return };
        let is_by_arm = |own: &Split| matches!(own, Split::Field(field) if field.is_arm());
        let has_columns = self.slots.splits.iter().any(is_by_arm)
            || self.slots.standard.is_some()
            || self.slots.has(&[Word::Table, Word::Summary])
            || self.previous.is_some_and(|last| last.groups.iter().any(is_of_arms)) && self.slots.askers.is_empty();
        let named = self.slots.clauses.iter().position(|own| own.said.arms().is_some());
        let named = named.map(|place| self.slots.clauses.remove(place).said).or(self.slots.against.take());
        let rest = sage_plan::arms(self.catalog).into_iter().filter(|arm| has_columns && !pool.contains(arm));
        let rest =
            named.map_or_else(|| rest.map(|arm| Tree::One(Said::Arms(vec![arm], None))).collect(), |own| vec![own]);
        let pool = Tree::One(Said::Arms(pool, None));
        let said = if rest.is_empty() { pool } else { Tree::Joined(Junction::Versus, [rest, vec![pool]].concat()) };
        self.slots.clauses.push(super::slots::Clause { said, standing: super::slots::Standing::Scope });
    }

    /// Common events, and a forest plot of events in general, are by preferred term.
    fn give_terms(&mut self, reading: &mut Reading, is_forest: bool) -> Option<()> {
        let is_common = self.slots.take(&[Word::Common]);
        if (is_forest || is_common) && reading.records.is_none() && reading.conditions.is_empty() {
            reading.records =
                Some(RecordSet { dataset: self.required(Topic::Events)?.name.clone(), filters: Vec::new() });
        }
        let details: Vec<_> = reading.records.iter().flat_map(RecordSet::details).collect();
        let dataset = reading.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset));
        let is_general = dataset.is_some_and(|own| own.structure() == Structure::Occurrence)
            && details.iter().all(|own| own.terms().is_none());
        let is_of_all = details.iter().all(|detail| **detail == Detail::Quality(Quality::Emergent));
        let has_lines = !reading.groups.iter().all(is_of_arms);
        if is_general && (is_common || is_forest) && !has_lines {
            reading.groups.insert(0, across(Role::Term));
        }
        if reading.having.is_none()
            && reading.top.is_none()
            && (is_common || is_forest && is_general && is_of_all && reading.groups.contains(&across(Role::Term)))
        {
            reading.having = Some(COMMON);
            self.out.notes.push(COMMON_MEANS.to_owned());
        }
        Some(())
    }

    pub(super) fn analyse(
        &mut self,
        reading: &mut Reading,
        asked: Option<Method>,
        sides: Sides,
        is_follow_up: bool,
    ) -> Option<()> {
        let draws_curves = self.slots.take(&[Word::Curves, Word::AtRisk]);
        let draws_forest = self.slots.take(&[Word::Forest]);
        let is_forest = draws_forest && asked == Some(Method::RiskDifference) && !self.slots.has(&[Word::Subgroups])
            || self.says_commoner && reading.groups.contains(&across(Role::Term))
            || self.says_commoner && asked == Some(Method::RiskDifference) && self.slots.methods.is_empty();
        let has_curves =
            draws_curves || self.slots.censoring.is_some() || self.slots.origin.is_some() || !self.quantiles.is_empty();
        if asked.is_none() && !has_curves && (sides.is_empty() || sides.is_pooled && reading.analysis.is_none()) {
            sides.is_pooled.then(|| sides.apply(reading, false, self.catalog));
            return Some(());
        }
        let earlier = reading.analysis.take().unwrap_or_default();
        let is_general = |method| matches!(method, Method::Compare | Method::Interval);
        let method = asked.unwrap_or(if has_curves { Method::Interval } else { earlier.method });
        // "And the p-value?" keeps the test that the last answer used.
        let is_kept =
            is_follow_up && is_general(method) && !is_general(earlier.method) && earlier.method.suits(&reading.measure);
        let method = match method {
            _ if is_kept => earlier.method,
            _ if let Some(own) = self.refined(method, &earlier, reading, draws_forest) => own,
            Method::RiskDifference | Method::Interval if reading.standard.is_some() => Method::Compare,
            method => method,
        };
        // A statistic is of subjects, unless a rate of events was asked for.
        if matches!(reading.measure, Measure::Exists | Measure::Count(_) | Measure::List(_)) {
            let counts_events = self.slots.take(&[Word::EventRate])
                || method == Method::ExposureAdjusted && self.counts_events
                || is_kept && reading.measure == Measure::Count(Unit::Records);
            reading.measure = Measure::Count(if counts_events { Unit::Records } else { Unit::Subjects });
        }
        // One regresses an outcome on treatment, which says nothing of when it happened.
        let is_of_an_endpoint =
            matches!(reading.measure, Measure::Survival { .. }) && !reading.derives_a_time(self.catalog);
        if method.is_model()
            && (is_of_an_endpoint
                || self.types(&["regress"])
                || reading.records.as_ref().is_some_and(|own| own.visits().len() == 1))
            && !self.question.text.contains("on-")
            && !self.types(&["whil", "during"])
        {
            reading
                .records
                .iter_mut()
                .for_each(|own| own.filters.retain(|filter| *filter != crate::logic::quality(Quality::OnTreatment)));
        }
        self.give_terms(reading, is_forest)?;
        // A rate needs the events themselves, where a count needs only who had one.
        if method == Method::ExposureAdjusted && reading.records.is_none() {
            reading.records = Some(match reading.conditions.pop() {
                Some(Logic::Is(Fact::Has(records))) => records,
                Some(_) => return None,
                None => RecordSet { dataset: self.required(Topic::Events)?.name.clone(), filters: Vec::new() },
            });
        }
        let needs_arms = method.compares() || !sides.is_empty();
        let control = needs_arms
            .then(|| {
                sides.apply(
                    reading,
                    method.is_model() || method == Method::OddsRatio && self.slots.covariates.is_some(),
                    self.catalog,
                )
            })
            .flatten();
        let is_usually_by_arm = (draws_curves || method == Method::ExposureAdjusted)
            && !self.slots.has(&[Word::Overall])
            && !reading.subject_fields().contains(&&Field::Arm);
        // A test by sex compares the sexes, but a risk difference by sex is against the control in each.
        let are_subgroups = method.sizes_an_effect() && !(self.says_test && method == Method::RiskDifference)
            || method == Method::Trend;
        let compares = |group: &Grouping| {
            let is_set_against = matches!(group, Grouping::Cohorts(_))
                && (self.says_versus || self.is_comparing && method == Method::RiskDifference);
            is_of_arms(group)
                || group.splits_subjects() && (!are_subgroups || is_set_against && !self.slots.has(&[Word::Subgroups]))
        };
        if (method.compares() || is_usually_by_arm) && !reading.groups.iter().any(compares) {
            reading.groups.push(Grouping::By(Field::Arm));
        }
        if method.compares() {
            reading.cross_with_arms();
            self.settle_subgroups(reading, method);
        }
        self.take_subgroups(reading, method, draws_forest && !is_forest)?;
        let analysis = self.options(reading, method, earlier)?;
        let is_from_randomisation = self.take_origin(reading, analysis.is_from_randomisation);
        reading.analysis =
            Some(Analysis { control: control.or(analysis.control.clone()), is_from_randomisation, ..analysis });
        reading.standard = reading.standard.filter(|standard| standard.accepts(reading));
        self.slots.take(&[Word::Incidental, Word::Plot]);
        Some(())
    }
}
