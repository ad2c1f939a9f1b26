//! Takes a bound reading through the steps, in order.

use std::time::Instant;

use sage_api::{ConfidenceSettings, Problem, Response, SavedPhrase, SecondReader, Step, StepTime};
use sage_plan::{Binding, Choice, Effect, Plan, Reading};
use sage_sql::Cancel;

use super::{
    Context, Provenance, Worked, caveats, choices, credit, execute, explain, generate, score, statistics, validate,
    verify,
};
use crate::{Control, Engine, Study};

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

    pub fn answer_plan(
        mut self,
        reading: &Reading,
        binding: &Binding,
        provenance: Provenance,
    ) -> Result<Response, Problem> {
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
        let run = |sql: &sage_sql::ValidatedSql| Ok(study.run(sql, cancel).map_err(execute::problem)?.0);
        let analysed =
            self.step(Step::Execute, || statistics::of(&binding.plan, &results.main, study.catalog(), run))?;
        let count = |plans: &[&Plan]| {
            let each = plans.iter().map(|plan| validate::sql(&sage_plan::sql::tally(plan), study.catalog()));
            let counted = execute::side_by_side(study, each.collect::<Result<Vec<_>, _>>()?.iter(), cancel);
            counted.into_iter().map(|own| Ok(own.map_err(execute::problem)?.0)).collect()
        };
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
            credit::columns(self.study.catalog(), methodology, &mut response.warnings);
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
