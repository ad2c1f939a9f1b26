//! A question that asks for a test, an interval, a model or a curve.

use sage_catalog::{Dataset, Parameter, Role, Structure, Topic};
use sage_plan::english::listed;
use sage_plan::{
    Analysis, Detail, Field, Grouping, Logic, Measure, Method, Quality, Reading, RecordSet, Target, Unit, bind,
};

use super::covariates::Covariate;
use super::cues::{Cue, Found};
use super::{COMMON, COMMON_MEANS, Lifting, Read, arms, is_word};
use crate::follow::Mode;
use crate::link::Link;
use crate::memory::{Doubt, Doubts};
use crate::outcome::{Outcome, Understood};
use crate::sense::{Sense, Word};

/// Where a question names several, the first of these is the one that it needs.
#[rustfmt::skip]
const PRECEDENCE: [Method; 8] = [
    Method::Ancova, Method::ExposureAdjusted, Method::ChiSquare, Method::Welch, Method::LogRank, Method::RiskDifference,
    Method::Compare, Method::Interval,
];

/// What the lifted words asked for.
#[derive(Default)]
struct Asked {
    method: Option<Method>,
    /// The place of the first of them.
    at: usize,
    covariates: Option<Vec<Covariate>>,
    counts_events: bool,
    is_forest: bool,
    is_survival: bool,
    has_curves: bool,
    times: Vec<(f64, sage_plan::TimeUnit)>,
}

fn by_term() -> Grouping {
    Grouping::Across(Target::Record(Field::Role(Role::Term)))
}

impl<'a> Lifting<'a> {
    /// A weak cue counts only beside a strong one, or where its neighbours leave no other sense.
    fn is_method(&self, found: &Found) -> bool {
        let has_strong = self
            .cues
            .iter()
            .any(|other| matches!(other.cue, Cue::Method(_) | Cue::Forest | Cue::Curves) && !other.is_weak);
        let (before, after) = (self.before(found.span.start), self.after(found.span.end));
        let describes_nothing = after.is_none_or(|next| {
            is_word(
                next,
                &[
                    Word::Stop,
                    Word::Comma,
                    Word::Versus,
                    Word::Compare,
                    Word::Between,
                    Word::Different,
                    Word::By,
                    Word::For,
                    Word::In,
                ],
            ) || matches!(next.meaning.sense, Sense::Op(_))
        });
        let has_comparison = self.says(&[Word::Compare, Word::Versus, Word::Those, Word::Differs])
            || self.left().any(|link| matches!(link.meaning.sense, Sense::Op(_)));
        match found.cue {
            Cue::Method(_) if !found.is_weak || has_strong && describes_nothing => true,
            Cue::Method(Method::Interval) => self.level_before(found.span.start).is_some(),
            Cue::Method(_) => {
                describes_nothing
                    && has_comparison
                    && before.is_none_or(|link| !matches!(link.meaning.sense, Sense::Number(_)))
            }
            _ => false,
        }
    }

    /// Lifts the names of methods. An interval at another level than 95% is the error.
    pub(super) fn take_methods(&mut self) -> Result<Vec<&'a Found>, Outcome> {
        let found = self.take(Self::is_method);
        for interval in found.iter().filter(|found| found.cue == Cue::Method(Method::Interval)) {
            match self.level_before(interval.span.start) {
                Some((95.0, span)) => self.lift(&span),
                Some((_, span)) => {
                    return Err(Outcome::Unsupported(self.question.quote(&(span.start..interval.span.end))));
                }
                None => {}
            }
        }
        Ok(found)
    }

    fn take_asked(&mut self) -> Result<Asked, Outcome> {
        let (forest, curves) = (self.take_cue(Cue::Forest), self.take_cue(Cue::Curves));
        let event_rate = self.take_cue(Cue::EventRate);
        // "Adjusted for exposure" names no covariate, and "age-adjusted difference" does.
        let mut found = self.take(|_, found| found.cue == Cue::Method(Method::ExposureAdjusted));
        let covariates = self.take_covariates(self.cues.iter().any(|found| found.cue == Cue::Method(Method::Ancova)));
        found.extend(self.take_methods()?);
        let says = |method| found.iter().find(|found| found.cue == Cue::Method(method)).copied();
        let is_timed = curves.is_some() || says(Method::LogRank).is_some() || self.names_time_to_event();
        let at_risk = self.take(|_, found| found.cue == Cue::AtRisk && (!found.is_weak || is_timed)).first().copied();
        let asks_which = self.asks_which_are_commoner();
        let implied = [
            (covariates.is_some(), Method::Ancova),
            (event_rate.is_some(), Method::ExposureAdjusted),
            (forest.is_some() || asks_which, Method::RiskDifference),
        ];
        let is_asked = |method: &Method| says(*method).is_some() || implied.contains(&(true, *method));
        let mut method = PRECEDENCE.into_iter().find(is_asked);
        if method == Some(Method::Interval) && self.says(&[Word::Versus, Word::Compare]) {
            method = Some(Method::Compare);
        }
        for (first, second) in [(Method::Ancova, Method::Welch), (Method::ChiSquare, Method::RiskDifference)] {
            let names_its_test = |found: &&Found| {
                ["test", "fisher", "welch"]
                    .iter()
                    .any(|word| self.question.quote(&found.span).to_lowercase().contains(word))
            };
            if let Some(other) = says(second).filter(|found| is_asked(&first) && names_its_test(found)) {
                self.notes.push(format!(
                    "The p-values are from the {}. Ask for \"{}\" apart.",
                    first.title(),
                    self.question.quote(&other.span)
                ));
            }
        }
        let per_years = says(Method::ExposureAdjusted);
        let counts_events = event_rate.is_some() || per_years.is_some_and(|found| self.counts_events(found));
        let cues = found.iter().copied().chain(forest).chain(curves).chain(event_rate).chain(at_risk);
        let at =
            cues.map(|found| found.span.start).min().or_else(|| self.is_lifted.iter().position(|is_lifted| *is_lifted));
        let times = if at_risk.is_some() { self.take_times() } else { Vec::new() };
        let is_survival = curves.or(at_risk).is_some() || method == Some(Method::LogRank);
        let (is_forest, has_curves) = (forest.is_some() || asks_which, curves.or(at_risk).is_some());
        Ok(Asked { method, at: at.unwrap_or(0), covariates, counts_events, is_forest, is_survival, has_curves, times })
    }

    /// "Which events were more common on A than B" is answered by every common term's difference.
    fn asks_which_are_commoner(&mut self) -> bool {
        let is_events = |link: &Link| {
            matches!(link.meaning.sense, Sense::Topic(Topic::Events))
                || self.question.tokens[link.span.start].key == "teae"
        };
        let opens_so = self
            .after(0)
            .is_some_and(|first| is_events(first) || is_word(first, &[Word::Which, Word::List, Word::Show]));
        let asks = opens_so
            && self.cues.iter().any(|found| found.cue == Cue::Commoner)
            && self.says(&[Word::Versus])
            && self.left().any(is_events)
            && !self.left().any(|link| matches!(link.meaning.sense, Sense::Term(_)));
        self.notes.extend(
            asks.then(|| {
                "Terms are shown whichever way they differ. The plot ranks them by their difference.".to_owned()
            }),
        );
        asks
    }

    /// "Events per 100 patient-years" counts events, and "incidence per 100 patient-years" subjects.
    fn counts_events(&mut self, cue: &Found) -> bool {
        let has_event_rate = !self.take(|_, found| found.cue == Cue::EventRate).is_empty();
        let says_subjects =
            self.question.tokens.iter().any(|token| token.key.starts_with("incidenc") || token.key == "eair")
                || self.says(&[Word::Subjects, Word::First]);
        let is_events = |link: &Link| {
            is_word(link, &[Word::Occurrences])
                || matches!(link.meaning.sense, Sense::Topic(Topic::Events) | Sense::Shorthand(_))
                    && self.question.tokens[link.span.end - 1].is_plural()
        };
        let is_per = ["per", "/"].contains(&self.question.tokens[cue.span.start].key.as_str());
        has_event_rate
            || !says_subjects
                && (self.says(&[Word::Occurrences]) || is_per && self.before(cue.span.start).is_some_and(is_events))
    }

    fn names_time_to_event(&self) -> bool {
        let was_timed = self.previous.is_some_and(|last| matches!(last.measure, Measure::Survival { .. }));
        was_timed || self.says(&[Word::Survival]) || self.left().any(|link| self.is_endpoint(link))
    }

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
            || self.says(&[Word::Versus])
            || self.cues.iter().any(|found| matches!(found.cue, Cue::AsControl | Cue::ControlIs));
        let is_each = compares && self.take_each_dose();
        let mut arms = if compares { self.take_arms() } else { arms::NamedArms::default() };
        arms.are_apart |= is_each;
        // With no cue, this can only be a change of the last answer's control.
        let had_control = self.previous.is_some_and(|last| {
            last.analysis.is_some() || last.standard.is_some() || matches!(last.measure, Measure::Survival { .. })
        });
        (is_cued || had_control && arms.names_a_control() && self.is_bare()).then_some(())?;
        let common = self.take_common();

        let mut understood = match self.subject_matter(&asked, read) {
            Outcome::Read(understood) => understood,
            other => return Some(other),
        };
        let reading = &mut understood.reading;
        let earlier = reading.analysis.take().unwrap_or_default();
        let method = asked.method.unwrap_or(if is_cued { Method::Interval } else { earlier.method });
        // "And the p-value?" keeps the test that the last answer used.
        let is_kept = matches!(method, Method::Compare | Method::Interval)
            && understood.mode != Mode::New
            && earlier.method.suits(&reading.measure)
            && !matches!(earlier.method, Method::Compare | Method::Interval);
        let method = if is_kept { earlier.method } else { method };
        if matches!(reading.measure, Measure::Exists | Measure::Count(_))
            || matches!(reading.measure, Measure::List(_)) && !self.says(&[Word::Who])
        {
            let counts_records = reading.measure == Measure::Count(Unit::Records)
                && (is_kept || self.says(&[Word::HowMany]) && !self.says(&[Word::Subjects]));
            reading.measure =
                Measure::Count(if asked.counts_events || counts_records { Unit::Records } else { Unit::Subjects });
        }
        self.give_terms(reading, common, asked.is_forest);
        if method == Method::ExposureAdjusted {
            self.focus_on_events(reading);
        }
        let is_usually_by_arm = asked.has_curves || method == Method::ExposureAdjusted;
        let control = if method.compares() || !arms.is_empty() {
            arms.apply(reading, method == Method::Ancova, self.question.catalog)
        } else {
            None
        };
        if method.compares()
            || is_usually_by_arm && !self.says(&[Word::Overall]) && !reading.subject_fields().contains(&&Field::Arm)
        {
            arms::ensure(reading, method == Method::RiskDifference && self.says_risk_difference());
        }
        // With nothing else counted, "sex by arm" is the make-up of each arm.
        if method.compares()
            && reading.measure == Measure::default()
            && reading.records.is_none()
            && reading.conditions.is_empty()
            && reading.standard.is_none()
            && reading.groups.len() == 2
            && reading.groups.iter().all(Grouping::splits_subjects)
        {
            let crossed =
                reading.groups.iter_mut().find(|group| matches!(group, Grouping::By(field) if *field != Field::Arm));
            if let Some(group) = crossed
                && let Grouping::By(field) = group.clone()
            {
                *group = Grouping::Across(Target::Subject(field));
            }
        }
        let mut covariates = if method == Method::Ancova { earlier.covariates } else { Vec::new() };
        if let Some(named) = asked.covariates {
            let is_added = understood.mode != Mode::New
                && (self.says(&[Word::Also]) || self.question.tokens.iter().any(|token| token.key == "add"));
            if is_added && covariates.is_empty() && earlier.method == Method::Ancova {
                covariates.push(Covariate::Baseline(None).target(reading));
            }
            covariates.retain(|_| is_added);
            covariates.extend(named.into_iter().map(|covariate| covariate.target(reading)));
        }
        let method = if reading.standard.is_some() && matches!(method, Method::RiskDifference | Method::Interval) {
            Method::Compare
        } else {
            method
        };
        reading.analysis =
            Some(Analysis { method, control: control.or(earlier.control), covariates, times: asked.times });
        reading.standard = reading.standard.filter(|standard| standard.accepts(reading));
        Some(self.finish(understood))
    }

    /// "Fisher's test by sex" compares the sexes, but a risk difference by sex is against the control in each.
    fn says_risk_difference(&self) -> bool {
        let is_test = |found: &Found| {
            ["fisher", "exact"].iter().any(|word| self.question.quote(&found.span).to_lowercase().contains(word))
        };
        self.cues.iter().any(|found| {
            found.cue == Cue::Forest || found.cue == Cue::Method(Method::RiskDifference) && !is_test(found)
        })
    }

    /// What is left, read with each word that could stand in for the cue until one gives a result that the method suits.
    fn subject_matter(&self, asked: &Asked, read: Read) -> Outcome {
        let was_survival = self.previous.is_some_and(|last| matches!(last.measure, Measure::Survival { .. }));
        if self.is_bare() {
            let is_new =
                asked.is_survival && !was_survival || asked.is_forest && !self.says(&[Word::Those, Word::WhatAbout]);
            return match self.previous.filter(|_| !is_new) {
                Some(last) => Outcome::Read(self.understood(last.clone(), Mode::Swap)),
                None if asked.is_survival => self.any_time_to_event(self.understood(Reading::default(), Mode::New)),
                None if asked.is_forest || asked.method == Some(Method::ExposureAdjusted) => {
                    read(self.rest(asked.at, "rate of adverse events"), None)
                }
                None => Outcome::NoAntecedent,
            };
        }
        let has_statistic = self.left().any(|link| matches!(link.meaning.sense, Sense::Statistic(_)));
        let seeds: &[&str] = match asked.method {
            _ if asked.is_survival && self.says(&[Word::Survival]) => &[""],
            _ if asked.is_survival => &["kaplan meier"],
            Some(Method::Welch | Method::Ancova) if !has_statistic => &["mean", ""],
            Some(Method::RiskDifference | Method::ExposureAdjusted) => &["rate", ""],
            _ => &["", "rate", "mean"],
        };
        let fits = |outcome: &Outcome| {
            let Outcome::Read(understood) = outcome else { return false };
            let measure = &understood.reading.measure;
            let is_count = matches!(measure, Measure::Count(_) | Measure::Exists)
                && !matches!(asked.method, Some(Method::Welch | Method::Ancova));
            let counts_the_measured =
                is_count && !self.says(&[Word::HowMany, Word::Percent]) && self.is_untested(&understood.reading);
            let suits = is_count || asked.method.is_none_or(|method| method.suits(measure));
            suits
                && !counts_the_measured
                && !understood.is_partial
                && bind(&understood.reading, self.question.catalog).is_ok()
        };
        let mut outcomes = Vec::new();
        for seed in seeds {
            match read(self.rest(asked.at, seed), self.previous) {
                outcome if fits(&outcome) => return outcome,
                outcome => outcomes.push(outcome),
            }
        }
        let names_no_endpoint = self.left().all(|link| {
            !matches!(link.meaning.sense, Sense::Parameter { .. } | Sense::Term(_) | Sense::Topic(_) | Sense::Absent(_))
        });
        if asked.is_survival
            && names_no_endpoint
            && let Outcome::Read(scope) = read(self.rest(asked.at, "subjects"), None)
            && scope.reading.conditions.iter().all(crate::compose::describes_subjects)
        {
            return self.any_time_to_event(scope);
        }
        if asked.is_survival && !self.left().any(|link| self.is_endpoint(link)) && !was_survival {
            let names: Vec<_> = self.endpoints().into_iter().map(|(_, parameter)| &parameter.name).collect();
            let own = if names.is_empty() { "none".to_owned() } else { listed(&names, "and") };
            return Outcome::NotInStudy(format!(
                "Kaplan-Meier needs an endpoint from a time-to-event dataset. This study has {own}."
            ));
        }
        // The last stand-in is the likeliest to say truly what is wrong with a measurement.
        let is_measured = matches!(&outcomes[0], Outcome::Read(understood) if self.is_untested(&understood.reading));
        outcomes.swap_remove(if is_measured { outcomes.len() - 1 } else { 0 })
    }

    /// Whether a count is only of who had a measurement made.
    fn is_untested(&self, reading: &Reading) -> bool {
        let is_findings = |records: &&RecordSet| {
            self.question
                .catalog
                .dataset(&records.dataset)
                .is_some_and(|dataset| dataset.structure() == Structure::Findings)
        };
        let is_bare = |records: &RecordSet| {
            records.details().all(|detail| matches!(detail, Detail::Parameters(_)) || detail.is_timing())
        };
        let has_kinds = reading.groups.iter().any(|group| !group.splits_subjects());
        matches!(reading.measure, Measure::Count(_) | Measure::Exists)
            && !has_kinds
            && reading.records.as_ref().filter(is_findings).is_some_and(is_bare)
    }

    fn endpoints(&self) -> Vec<(&'a Dataset, &'a Parameter)> {
        let timed =
            self.question.catalog.datasets.iter().filter(|dataset| dataset.structure() == Structure::TimeToEvent);
        timed.flat_map(|dataset| dataset.parameters.iter().map(move |parameter| (dataset, parameter))).collect()
    }

    fn is_endpoint(&self, link: &Link) -> bool {
        let is_timed = |name: &str| self.endpoints().iter().any(|(dataset, _)| dataset.name == name);
        matches!(&link.meaning.sense, Sense::Parameter { dataset, .. } if is_timed(dataset))
    }

    /// Curves that name no endpoint are of the study's only one, or of the one that the reviewer then picks.
    fn any_time_to_event(&self, mut scope: Box<Understood>) -> Outcome {
        let endpoints = self.endpoints();

        let mut doubts = Doubts::default();
        let choices = endpoints.iter().map(|(_, parameter)| (&parameter.code, &parameter.name));
        let doubt = Doubt::new("time to event".to_owned(), choices).asking("Which time to event?".to_owned());
        let chosen = if endpoints.len() > 1 { doubts.decide(doubt, self.question.memory) } else { 0 };
        let Some((dataset, parameter)) = endpoints.get(chosen) else {
            return Outcome::NotInStudy("This study has no time-to-event dataset.".to_owned());
        };
        let reading = &mut scope.reading;
        reading.cohort.append(&mut reading.conditions);
        reading.measure = Measure::Survival { unit: None, at: None };
        let filters = vec![Logic::Is(Detail::Parameters(vec![parameter.code.clone()]))];
        reading.records = Some(RecordSet { dataset: dataset.name.clone(), filters });
        scope.doubts.extend(doubts.open);
        scope.remembered.extend(doubts.settled);
        Outcome::Read(scope)
    }

    /// Common events, and a forest plot of events in general, are by preferred term.
    fn give_terms(&mut self, reading: &mut Reading, common: Option<sage_plan::Having>, is_forest: bool) {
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
            reading.groups.insert(0, by_term());
            let is_of_all = reading
                .records
                .iter()
                .flat_map(|records| records.details())
                .all(|detail| *detail == Detail::Quality(Quality::Emergent));
            if common.is_none() && is_of_all && reading.having.is_none() && reading.top.is_none() {
                reading.having = Some(COMMON);
                self.notes.push(COMMON_MEANS.replace("Common was taken as", "The plot is of the terms in"));
            }
        }
        reading.having = reading.having.or(common);
    }

    /// A rate needs the events themselves, where a count needs only who had one.
    fn focus_on_events(&self, reading: &mut Reading) {
        if let (None, [Logic::Is(sage_plan::Fact::Has(records))]) = (&reading.records, reading.conditions.as_slice()) {
            (reading.records, reading.conditions) = (Some(records.clone()), Vec::new());
        }
    }
}
