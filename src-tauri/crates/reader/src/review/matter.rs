//! What a statistic is of: the rest of the question, the last answer, or the study's endpoint.

use sage_catalog::{Dataset, Parameter, Structure};
use sage_plan::english::listed;
use sage_plan::{Detail, Grouping, Logic, Measure, Method, Reading, RecordSet, bind};

use super::methods::Asked;
use super::{Lifting, Read};
use crate::follow::Mode;
use crate::link::Link;
use crate::memory::{Doubt, Doubts};
use crate::outcome::{Outcome, Understood};
use crate::sense::{Sense, Word};

impl<'a> Lifting<'a> {
    /// What is left, read with each word that could stand in for the cue until one gives a result that the method suits.
    pub(super) fn subject_matter(&self, asked: &Asked, read: Read) -> Outcome {
        let was_survival = self.previous.is_some_and(|last| matches!(last.measure, Measure::Survival { .. }));
        if self.is_bare() {
            let had_lines = self.previous.is_some_and(|last| {
                last.standard.is_none()
                    && last.measure == Measure::default()
                    && last.records.is_some()
                    && !last.groups.iter().all(Grouping::splits_subjects)
            });
            let is_new = asked.is_survival && !was_survival
                || asked.is_forest && !self.says(&[Word::Those, Word::That, Word::WhatAbout]) && !had_lines;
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

    pub(super) fn is_endpoint(&self, link: &Link) -> bool {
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
}
