//! Runs a reply's two derivations: its reading through a plan, and its own SQL in a process that can be killed.

use std::collections::BTreeSet;

use sage_api::{ErrorCode, Problem, Step};
use sage_catalog::{Catalog, repair};
use sage_claude::{Action, Mask, Reply, unrecorded_values};
use sage_plan::{Binding, Reading, Unbound};
use sage_sql::{Refusal, RunError, Table, ValidatedSql};

use crate::own_sql::{self, Ran};
use crate::pipeline::{Recovery, Run, execute};

/// DuckDB's messages can quote the data, so Claude is told only which of these it was.
const FAILURES: [(&str, &str); 6] = [
    (
        "Binder Error",
        "DuckDB could not bind it. Check for mixed types, an ambiguous column, or one missing from GROUP BY.",
    ),
    ("Conversion Error", "A value could not be converted. Use try_cast."),
    ("Parser Error", "DuckDB could not parse it."),
    ("Invalid Input Error", "A function or scalar subquery was given input that it cannot take."),
    ("Out of Range Error", "A number was out of range."),
    ("too much memory", "It needed too much memory. Aggregate before joining."),
];

pub(super) enum Derived {
    /// Claude asks or declines. The reply is restored.
    Nothing(Box<Reply>),
    Both(Box<Derivations>),
}

pub(super) struct Derivations {
    /// Restored, unless it uses a placeholder that was never given.
    pub reply: Reply,
    /// `None` where Claude gave no reading.
    pub planned: Option<Result<Planned, Unbound>>,
    pub own: Result<Own, Fault>,
}

pub(super) struct Planned {
    pub reading: Reading,
    pub binding: Binding,
    pub result: Table,
}

pub(super) struct Own {
    pub ran: Ran,
    /// Values that the SQL looks for and the study never recorded.
    pub unrecorded: BTreeSet<String>,
}

/// Why Claude's SQL could not be used.
pub(super) struct Fault {
    problem: Problem,
    /// It quotes nothing from the data.
    pub for_claude: String,
    pub recovery: Recovery,
}

impl Fault {
    /// A fault that was found in the SQL's own text, and so can be told as it is.
    fn in_text(code: ErrorCode, why: impl ToString) -> Self {
        Self { problem: Problem::new(code, why.to_string()), for_claude: why.to_string(), recovery: Recovery::Error }
    }

    fn in_running(error: RunError) -> Self {
        let (for_claude, recovery) = match &error {
            RunError::Failed(message) => {
                let known = FAILURES.into_iter().find(|(mark, _)| message.contains(mark));
                (known.map_or("It failed while running.", |(_, advice)| advice), Recovery::Error)
            }
            _ => ("It ran too long and was stopped. Write a simpler query.", Recovery::Timeout),
        };
        Self { problem: execute::problem(error), for_claude: for_claude.to_owned(), recovery }
    }

    pub fn after_repair(&self) -> Problem {
        let Problem { code, message } = &self.problem;
        Problem::new(
            *code,
            format!("Claude's SQL could not be used, even after one repair. {message} Put the question another way."),
        )
    }
}

impl Derived {
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Nothing(_) => None,
            Self::Both(both) => both.own.as_ref().err(),
        }
    }

    pub fn is_usable(&self) -> bool {
        self.fault().is_none() || matches!(self, Self::Both(both) if matches!(both.planned, Some(Ok(_))))
    }
}

/// Fails only on a cancel.
pub(super) fn derive(masked: &Reply, mask: &Mask, run: &mut Run) -> Result<Derived, Problem> {
    let faulty = |why| {
        let own = Err(Fault::in_text(ErrorCode::ClaudeFailed, why));
        Ok(Derived::Both(Box::new(Derivations { reply: masked.clone(), planned: None, own })))
    };
    let Some(reply) = masked.restored(mask) else {
        return faulty("The reply uses a placeholder that was never given.");
    };
    match reply.action {
        Action::Answer => {}
        Action::Ask if reply.choices().next().is_none() => return faulty("The reply asks, and offers no choices."),
        _ => return Ok(Derived::Nothing(reply.into())),
    }
    let own = own(&reply, run);
    let reading = reply.reading(run.study.catalog());
    let planned = reading.map(|reading| planned(reading.map_err(Unbound::Incoherent)?, &reply, run));
    if run.cancel().is_cancelled() {
        return Err(execute::problem(RunError::Cancelled));
    }
    Ok(Derived::Both(Box::new(Derivations { reply, planned, own })))
}

fn unrecorded(sql: &ValidatedSql, reply: &Reply, run: &Run) -> Result<BTreeSet<String>, String> {
    unrecorded_values(sql.text(), sql.columns(), &reply.terms, run.study.catalog())
}

fn own(reply: &Reply, run: &mut Run) -> Result<Own, Fault> {
    let catalog = run.study.catalog();
    let sql = run.step(Step::Validate, || sage_sql::validate(&reply.sql, catalog));
    let sql = sql.map_err(|refusal| Fault::in_text(ErrorCode::BlockedSql, refusal))?;
    if sql.tables().is_empty() {
        return Err(Fault::in_text(ErrorCode::BlockedSql, "It reads none of the study's datasets."));
    }
    let unrecorded = unrecorded(&sql, reply, run).map_err(|why| Fault::in_text(ErrorCode::ClaudeFailed, why))?;
    let sql = repaired(sql, catalog).map_err(|refusal| Fault::in_text(ErrorCode::BlockedSql, refusal))?;
    Ok(Own { ran: own_sql::execute(sql, run).map_err(Fault::in_running)?, unrecorded })
}

/// Claude was told of the study as its repairs leave it, so its SQL reads each dataset through them.
fn repaired(sql: ValidatedSql, catalog: &Catalog) -> Result<ValidatedSql, Refusal> {
    let columns = sql.columns().iter().map(|(_, column)| column.clone()).collect();
    let mut steps = Vec::new();
    for dataset in sql.tables().iter().filter_map(|name| catalog.dataset(name)) {
        let Some(step) = repair::step(&dataset.relation, &dataset.shape.repairs, &columns) else { continue };
        steps.push(step);
        let [name, relation] = [&dataset.name, &dataset.relation].map(|name| repair::quoted(name));
        steps.extend((name != relation).then(|| format!("{name} AS (SELECT * FROM {relation})")));
    }
    if steps.is_empty() {
        return Ok(sql);
    }
    let query = sql.text().trim_end().trim_end_matches(';');
    sage_sql::validate(&format!("WITH {}\nSELECT * FROM (\n{query}\n)", steps.join(", ")), catalog)
}

fn planned(reading: Reading, reply: &Reply, run: &mut Run) -> Result<Planned, Unbound> {
    let (study, cancel) = (run.study, run.cancel());
    let reading = crate::choices::as_taught(study, reading, &run.taught);
    let binding = run.step(Step::Resolve, || sage_plan::bind(&reading, study.catalog()))?;
    let sql = sage_sql::validate(&sage_plan::sql::query(&binding.plan), study.catalog());
    let sql = sql.map_err(|refusal| Unbound::Incoherent(refusal.to_string()))?;
    unrecorded(&sql, reply, run).map_err(Unbound::Incoherent)?;
    // Past the answer cache, so that a first answer does not say that it came from there.
    let result = run.step(Step::Execute, || study.database.run(&sql, cancel));
    Ok(Planned { result: result.map_err(|error| Unbound::Incoherent(error.to_string()))?, reading, binding })
}
