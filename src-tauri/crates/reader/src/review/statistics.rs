//! Puts the statistic that a question asks for on the reading of the rest of it.

use sage_catalog::{Role, Structure, Topic};
use sage_plan::{
    Analysis, Detail, Fact, Field, Grouping, Having, Logic, Measure, Method, Quality, Reading, RecordSet, Target, Unit,
};

use super::arms::{self, NamedArms};
use super::covariates::Covariate;
use super::cues::Cue;
use super::methods::Asked;
use super::{COMMON, Lifting, Read, is_word};
use crate::follow::Mode;
use crate::outcome::Outcome;
use crate::sense::Word;

impl Lifting<'_> {
    pub(super) fn statistics(mut self, read: Read) -> Option<Outcome> {
        let asked = match self.take_asked() {
            Ok(asked) => asked,
            Err(refusal) => return Some(refusal),
        };
        let is_cued = asked.method.is_some() || asked.is_survival;
        if is_cued {
            self.take(|_, found| found.cue == Cue::Incidental && !found.is_weak);
            // "Is there a difference" does not ask whether anyone had anything.
            if let Some(opening) = self.after(0).filter(|opening| is_word(opening, &[Word::Exists])) {
                self.lift(&opening.span);
            }
        }
        let compares = asked.method.is_some_and(Method::compares)
            || self.sets_against()
            || !is_cued && (self.says(&[Word::Compare]) || self.pools_against_the_last_control());
        let arms = if compares { self.take_arms() } else { NamedArms::default() };
        // With no cue, this can only be a change of the last answer's control.
        let may_regroup =
            self.previous.is_some_and(|last| super::has_control(last) || arms.is_pooled && super::is_by_arm(last));
        (is_cued || may_regroup && arms.names_a_control() && self.is_bare()).then_some(())?;
        let common = self.take_common();
        let mut understood = match self.subject_matter(&asked, read) {
            Outcome::Read(understood) => understood,
            other => return Some(other),
        };

        let (reading, is_follow_up) = (&mut understood.reading, understood.mode != Mode::New);
        if !is_cued && arms.is_pooled && reading.analysis.is_none() {
            arms.apply(reading, false, self.question.catalog);
            return Some(self.finish(understood));
        }
        let earlier = reading.analysis.take().unwrap_or_default();
        let is_general = |method| matches!(method, Method::Compare | Method::Interval);
        let method = asked.method.unwrap_or(if is_cued { Method::Interval } else { earlier.method });
        // "And the p-value?" keeps the test that the last answer used.
        let is_kept =
            is_follow_up && is_general(method) && !is_general(earlier.method) && earlier.method.suits(&reading.measure);
        let method = match method {
            _ if is_kept => earlier.method,
            Method::RiskDifference | Method::Interval if reading.standard.is_some() => Method::Compare,
            method => method,
        };
        self.settle_unit(reading, &asked, is_kept);
        if let Measure::Survival { at, .. } = &mut reading.measure {
            *at = asked.landmark.or(*at);
        }
        self.give_terms(reading, common, asked.is_forest);
        if method == Method::ExposureAdjusted {
            focus_on_events(reading);
        }
        let control = self.group(reading, method, arms, asked.has_curves).or(earlier.control.clone());
        let covariates = self.covariates(reading, method, asked.covariates, earlier);
        reading.analysis = Some(Analysis { method, control, covariates, times: asked.times });
        reading.standard = reading.standard.filter(|standard| standard.accepts(reading));
        let subgroups = reading.groups.iter().filter(|group| group.splits_subjects() && !arms::is_of_arms(group));
        if asked.is_forest && subgroups.count() > 1 {
            understood.understanding = understood.understanding.min(100 - crate::weights::DOUBT_PER_GUESS);
            self.notes.push(
                "The subgroups are crossed with each other. For each on its own, ask for one at a time.".to_owned(),
            );
        }
        Some(self.finish(understood))
    }

    /// A statistic is of subjects unless events were asked for, and "show" beside one asks for no listing.
    fn settle_unit(&self, reading: &mut Reading, asked: &Asked, is_kept: bool) {
        let is_listing = matches!(reading.measure, Measure::List(_)) && !self.says(&[Word::Who]);
        if is_listing || matches!(reading.measure, Measure::Exists | Measure::Count(_)) {
            let counts_records = reading.measure == Measure::Count(Unit::Records)
                && (is_kept || self.says(&[Word::HowMany]) && !self.says(&[Word::Subjects]));
            reading.measure =
                Measure::Count(if asked.counts_events || counts_records { Unit::Records } else { Unit::Subjects });
        }
    }

    /// Gives a reading the groups that the method needs, and says which is the control if the question did.
    fn group(&self, reading: &mut Reading, method: Method, arms: NamedArms, has_curves: bool) -> Option<String> {
        let needs_arms = method.compares() || !arms.is_empty();
        let control =
            needs_arms.then(|| arms.apply(reading, method == Method::Ancova, self.question.catalog)).flatten();
        let is_usually_by_arm = (has_curves || method == Method::ExposureAdjusted)
            && !self.says(&[Word::Overall])
            && !reading.subject_fields().contains(&&Field::Arm);
        if method.compares() || is_usually_by_arm {
            arms::ensure(reading, method == Method::RiskDifference && self.says_risk_difference());
        }
        if method.compares() {
            reading.cross_with_arms();
        }
        control
    }

    /// Those that are named replace the last answer's, unless they are named as well as them.
    fn covariates(
        &self,
        reading: &Reading,
        method: Method,
        named: Option<Vec<Covariate>>,
        earlier: Analysis,
    ) -> Vec<Target> {
        let Some(named) = named else { return if method == Method::Ancova { earlier.covariates } else { Vec::new() } };
        let is_added = self.says(&[Word::Also]) || self.question.tokens.iter().any(|token| token.key == "add");
        let kept = match earlier.covariates {
            _ if !is_added || earlier.method != Method::Ancova => Vec::new(),
            none if none.is_empty() && reading.records.is_some() => vec![Covariate::Baseline(None).target(reading)],
            covariates => covariates,
        };
        kept.into_iter().chain(named.into_iter().map(|covariate| covariate.target(reading))).collect()
    }

    /// Common events, and a forest plot of events in general, are by preferred term.
    fn give_terms(&mut self, reading: &mut Reading, common: Option<Having>, is_forest: bool) {
        let catalog = self.question.catalog;
        if (is_forest || common.is_some()) && reading.records.is_none() && reading.conditions.is_empty() {
            reading.records = catalog
                .preferred(Topic::Events)
                .map(|events| RecordSet { dataset: events.name.clone(), filters: Vec::new() });
        }
        let is_general = reading.records.as_ref().is_some_and(|records| {
            catalog.dataset(&records.dataset).is_some_and(|dataset| dataset.structure() == Structure::Occurrence)
                && !records.details().any(|detail| matches!(detail, Detail::Terms(_)))
        });
        let has_lines = reading
            .groups
            .iter()
            .any(|group| *group != Grouping::By(Field::Arm) && !matches!(group, Grouping::Cohorts(_)));
        if is_general && (common.is_some() || is_forest) && !has_lines {
            reading.groups.insert(0, Grouping::Across(Target::Record(Field::Role(Role::Term))));
            let is_of_all = reading
                .records
                .iter()
                .flat_map(|records| records.details())
                .all(|detail| *detail == Detail::Quality(Quality::Emergent));
            if common.is_none() && is_of_all && reading.having.is_none() && reading.top.is_none() {
                reading.having = Some(COMMON);
                self.notes.push("The terms shown are those in 5% or more of the subjects in any arm.".to_owned());
            }
        }
        reading.having = reading.having.or(common);
    }
}

/// A rate needs the events themselves, where a count needs only who had one.
fn focus_on_events(reading: &mut Reading) {
    if let (None, [Logic::Is(Fact::Has(records))]) = (&reading.records, reading.conditions.as_slice()) {
        (reading.records, reading.conditions) = (Some(records.clone()), Vec::new());
    }
}
