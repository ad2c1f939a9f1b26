//! The steps from a bound reading to an answer, in order. Each has a tracing span and a time in the methodology.

pub mod caveats;
mod context;
pub mod execute;
pub mod explain;
pub mod extract;
pub mod generate;
mod histogram;
pub mod resolve;
pub mod sanitize;
pub mod score;
#[cfg(test)]
mod score_tests;
pub mod sentence;
pub mod statistics;
pub mod validate;
pub mod verify;
#[cfg(test)]
mod verify_tests;

use std::time::Instant;

pub use context::Context;
use sage_api::{ConfidenceSettings, Entity, Problem, Response, SavedPhrase, SecondReader, Step, StepTime};
use sage_plan::{Binding, Choice, Effect, Plan, Reading};
use sage_sql::Cancel;
use serde::{Deserialize, Serialize};

use crate::{Control, Engine, Study, choices};

/// The least score of a match that two readers made.
const AGREED_MATCH: u8 = 95;

/// One request's way through the steps.
pub struct Run<'a> {
    pub study: &'a Study,
    pub control: &'a Control,
    pub confidence: ConfidenceSettings,
    pub steps: Vec<StepTime>,
    /// The study's saved phrases, and then the conversation's lessons.
    pub taught: Vec<SavedPhrase>,
    /// Whether the built-in reader and Claude came to the same numbers.
    pub is_agreed: bool,
    /// What is in doubt before any plan has run.
    pub doubts: Vec<String>,
    /// Whether the question came in place of a choice.
    pub follows_unanswered: bool,
    /// What to say if the cut is not the study's newest.
    standing: Option<String>,
    /// The plans of a standard output that is being replayed, by their titles. They stand in for today's.
    pub on_record: Vec<(String, Plan)>,
}

/// One plan, run and checked.
pub struct Worked {
    pub sql: String,
    pub results: execute::Results,
    /// The main result's rows, with any statistics.
    pub analysed: sage_analysis::Analysed,
    pub checks: Vec<sage_api::Check>,
    pub caveats: caveats::Found,
}

/// How a reading came to be. The default is a reading that the reviewer made by clicking.
#[derive(Debug, Clone)]
pub struct Provenance {
    pub reader: &'static str,
    pub understanding: u8,
    pub is_agreed: bool,
    pub entities: Vec<Entity>,
    /// Lead-ins, remarks, and words that the reviewer agreed to leave out.
    pub set_aside: Vec<String>,
    pub corrections: Vec<String>,
    pub defaults: Vec<String>,
    pub warnings: Vec<String>,
    pub neighbours: Vec<String>,
    /// What came of comparing the answer with another derivation of it.
    pub second_derivation: Option<verify::Finding>,
    pub recovery: Option<Recovery>,
}

/// How a first query failed, where a second attempt gave the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recovery {
    Timeout,
    Error,
}

impl Default for Provenance {
    fn default() -> Self {
        let none = Vec::new;
        Self {
            reader: "built-in",
            understanding: 100,
            is_agreed: false,
            entities: Vec::new(),
            set_aside: none(),
            corrections: none(),
            defaults: none(),
            warnings: none(),
            neighbours: none(),
            second_derivation: None,
            recovery: None,
        }
    }
}

/// Today's binding of a stored answer's reading, with the plan that the answer was made from.
pub fn restore(binding: &mut Binding, plan: &Plan) {
    if binding.plan != *plan {
        (binding.plan, binding.caveats, binding.choices) = (plan.clone(), Vec::new(), Vec::new());
    }
}

impl<'a> Run<'a> {
    pub fn new(engine: &Engine, study: &'a Study, control: &'a Control) -> Result<Self, Problem> {
        Ok(Self {
            standing: engine.vouch_for(study)?,
            on_record: Vec::new(),
            study,
            control,
            confidence: score::with_overrides(engine.store.settings()?.confidence, |name| std::env::var(name).ok())?,
            steps: Vec::new(),
            taught: Vec::new(),
            is_agreed: false,
            doubts: Vec::new(),
            follows_unanswered: false,
        })
    }

    pub fn cancel(&self) -> &'a Cancel {
        &self.control.cancel
    }

    pub fn step<T>(&mut self, step: Step, work: impl FnOnce() -> T) -> T {
        let _span = tracing::info_span!("step", ?step).entered();
        self.control.on_step.iter().for_each(|on_step| on_step(step));
        let started = Instant::now();
        let done = work();
        let ms = started.elapsed().as_secs_f64() * 1000.0;
        match self.steps.iter_mut().find(|timed| timed.step == step) {
            Some(timed) => timed.ms += ms,
            None => self.steps.push(StepTime { step, ms }),
        }
        done
    }

    /// The reading with the choices that were made before, and the first that is still to be made.
    pub fn settle(&mut self, reading: Reading) -> (Reading, Option<Choice>) {
        let (study, cancel, taught) = (self.study, self.cancel(), self.taught.clone());
        self.step(Step::Resolve, || {
            let reading = choices::as_taught(study, reading, &taught);
            let open = choices::first_open(study, &reading, cancel);
            (reading, open)
        })
    }

    pub fn answer(
        mut self,
        reading: &Reading,
        binding: &Binding,
        mut provenance: Provenance,
    ) -> Result<Response, Problem> {
        if self.is_agreed {
            (provenance.understanding, provenance.is_agreed) = (100, true);
            provenance.entities.iter_mut().for_each(|entity| entity.score = entity.score.max(AGREED_MATCH));
        }
        if let Some(standard) = reading.standard {
            return crate::standard::answer(standard, reading, binding, provenance, self);
        }
        let study = self.study;
        let context = self.step(Step::Context, || Context::of_plans([&binding.plan], study.catalog()));
        let mut worked = self.work(reading, binding, true)?;
        worked.caveats.refusal().map_or(Ok(()), Err)?;
        if worked.analysed.is_uncompared {
            worked.caveats.doubt("The comparison that was asked for could not be made.".to_owned());
        }
        let checks = verify::with_second_derivation(worked.checks.clone(), provenance.second_derivation.as_ref());
        let is_expected_empty = binding.caveats.iter().any(|caveat| caveat.effect == Effect::Absence);
        let scored = self.score(score::Inputs {
            provenance: &provenance,
            context: &context,
            checks: &checks,
            result: &worked.results.main,
            seconds: worked.results.seconds,
            is_planned: true,
            is_expected_empty,
            doubts: &worked.caveats.doubts,
        });
        let answer = explain::Answer { study, reading, binding, context: &context, worked: &worked, provenance };
        let response = self.step(Step::Explain, || explain::response(answer));
        Ok(self.finish(response, scored, checks))
    }

    /// Takes one plan from its SQL to its checks. A section of a standard output is not whole, and has no totals.
    pub fn work(&mut self, reading: &Reading, binding: &Binding, is_whole: bool) -> Result<Worked, Problem> {
        let (study, cancel) = (self.study, self.cancel());
        let is_probed =
            |caveat: &&sage_plan::Caveat| caveat.probe.is_some() && (is_whole || caveat.effect != Effect::SetAside);
        let probed: Vec<_> = binding.caveats.iter().filter(is_probed).collect();
        let mut queries = self.step(Step::Generate, || generate::queries(&binding.plan, &probed));
        queries.totals.take_if(|_| !is_whole);
        let queries = self.step(Step::Validate, || validate::queries(queries, study.catalog()))?;
        let results = self.step(Step::Execute, || execute::queries(study, &queries, cancel))?;
        let run = |sql: &str| Ok(study.run(&validate::sql(sql, study.catalog())?, cancel).map_err(execute::problem)?.0);
        let analysed = self.step(Step::Execute, || statistics::of(&binding.plan, &results.main, run))?;
        let count = |plan: &sage_plan::Plan| run(&sage_plan::sql::query(plan));
        let mut caveats = self.step(Step::Execute, || caveats::found(binding, &probed, &results, count))?;
        choices::that_matter(study, reading, binding, cancel)
            .iter()
            .for_each(|open| caveats.doubt(choices::unsettled(open)));
        self.doubts.drain(..).for_each(|doubt| caveats.doubt(doubt));
        let evidence = verify::Evidence {
            plan: &binding.plan,
            sql: &queries.main,
            result: &results.main,
            recount: &results.recount,
            catalog: study.catalog(),
        };
        let checks = self.step(Step::Verify, || statistics::checked(verify::checks(&evidence), &analysed));
        Ok(Worked { sql: queries.main.text().to_owned(), results, analysed, checks, caveats })
    }

    pub fn score(&mut self, inputs: score::Inputs) -> score::Scored {
        let settings = self.confidence;
        self.step(Step::Score, || score::score(&inputs, &settings))
    }

    pub fn finish(mut self, mut response: Response, scored: score::Scored, checks: Vec<sage_api::Check>) -> Response {
        if response.exhibits.is_empty() {
            let (study, cancel) = (self.study, self.cancel());
            response.exhibits = self.step(Step::Explain, || explain::laid_out(&response, Some(study), cancel));
        }
        if let Some(methodology) = &mut response.methodology {
            let info = self.study.info();
            (methodology.study, methodology.data_cut, methodology.synthetic) =
                (info.study.clone(), info.id.clone(), info.synthetic);
            (methodology.blinded, methodology.steps) = (info.withheld.is_some(), self.steps);
            methodology.second_reader = self.is_agreed.then_some(SecondReader::Agreed);
            crate::metadata::credit_columns(self.study.catalog(), methodology, &mut response.warnings);
        }
        response.warnings.splice(..0, self.standing);
        Response {
            kind: sage_api::ResponseType::Answer,
            confidence_score: scored.score,
            confidence_level: scored.level,
            confidence_explanation: scored.explanation,
            confidence_components: scored.signals,
            confidence_cap: scored.cap,
            verification: checks,
            ..response
        }
    }
}
