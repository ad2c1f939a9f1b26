//! Checks the sentence, tables and figures of a file's answer, by setting the answer out again from its own plans.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sage_api::{Exhibit, Problem, Replay, ReplayOutcome, Response};
use sage_sql::Cancel;

use super::replay::read_plan;
use super::{corrected, refuse, shown};
use crate::pipeline::{Provenance, Run, explain, resolve, restore};
use crate::{Control, Engine, Study, own_sql};

impl Engine {
    /// `rows` is what the plans gave. They have just run apart and within the limits, so they may now run here.
    pub(super) fn check_shown(
        &self,
        study: &Study,
        before: &Response,
        rows: Response,
        replay: &mut Replay,
        cancel: &Cancel,
    ) -> Result<(), Problem> {
        if replay.outcome != ReplayOutcome::Identical {
            return Ok(());
        }
        // A file's reading and its plan need not fit each other.
        let today = catch_unwind(AssertUnwindSafe(|| self.set_out(study, before, rows, cancel)));
        let today = today.unwrap_or_else(|_| Err(refuse("Its question does not fit its plan."))).map_err(|why| {
            let message = format!("Its rows are identical, but its sentence and tables could not be checked. {why}");
            Problem { message, ..why }
        })?;
        let found = shown::compare(before, &today);
        if found.changes.is_empty() {
            replay.message += " So is every number in its sentence, tables and figures.";
        } else {
            (replay.outcome, replay.changes) = (ReplayOutcome::Different, found.changes);
            "The file shows numbers that its own rows do not give.".clone_into(&mut replay.message);
        }
        if found.is_reworded && before.methodology.as_ref().is_some_and(|how| how.reading.is_some()) {
            let sentence = today.answer.unwrap_or_default().replace("**", "");
            replay.message +=
                &format!(" Some of its words are not those that this version writes. It says: {sentence}");
        }
        Ok(())
    }

    fn set_out(&self, study: &Study, before: &Response, rows: Response, cancel: &Cancel) -> Result<Response, Problem> {
        let how = before.methodology.as_ref().ok_or_else(|| refuse("It is not an answer."))?;
        if how.reading.is_none() {
            let data = rows.data.as_deref().unwrap_or_default();
            // A look behind a number names its group, which may be a number too.
            let said = how
                .plan
                .as_ref()
                .map_or_else(|| own_sql::sentence(data), |_| format!("{} {}", data.len(), before.query));
            let mut today = Response { answer: Some(said), data: rows.data, totals: rows.totals, ..before.clone() };
            today.exhibits = explain::laid_out(&today, Some(study), cancel);
            if let ([Exhibit::Table(grid)], [Exhibit::Table(shown)]) = (&mut today.exhibits[..], &before.exhibits[..])
                && !shown.is_sortable
            {
                sage_analysis::upright(grid);
            }
            return Ok(today);
        }
        let reading = corrected::reading_of(how).ok_or_else(|| refuse("How it was understood cannot be read."))?;
        let control = Control { cancel: cancel.clone(), ..Control::default() };
        let mut run = Run::new(self, study, &control)?;
        let parts = how.parts.iter().map(|part| Ok((part.title.clone(), read_plan(&part.plan)?)));
        run.on_record = parts.collect::<Result<_, Problem>>()?;
        let mut binding = resolve::bound(study, &reading)?;
        if let Some(plan) = &how.plan {
            restore(&mut binding, &read_plan(plan)?);
        }
        run.answer(&reading, &binding, Provenance::default())
    }
}
