//! Runs a reply's two derivations: its reading through a plan, and its own SQL in a process that can be killed.

use std::collections::BTreeSet;

use sage_api::{ErrorCode, Problem, Step};
use sage_catalog::{Catalog, repair};
use sage_claude::{Action, Mask, Reply, unrecorded_values};
use sage_plan::notation::{self, Unreadable};
use sage_plan::{Binding, Reading, Unbound};
use sage_sql::{Refusal, RunError, ValidatedSql};

use super::agreement::{self, Agreement};
use crate::Engine;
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
    /// `None` where Claude gave no reading, or one that cannot be parsed.
    pub planned: Option<Result<Planned, Unbound>>,
    unreadable: Option<Unreadable>,
    /// `None` where Claude gave a reading alone.
    pub own: Option<Result<Own, Fault>>,
    /// Of the two, where there are both.
    pub agreement: Option<Agreement>,
}

pub(super) struct Planned {
    pub reading: Reading,
    pub binding: Binding,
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
    pub fn both(&self) -> Option<&Derivations> {
        if let Self::Both(both) = self { Some(both) } else { None }
    }

    pub fn planned(&self) -> Option<&Planned> {
        self.both()?.planned.as_ref()?.as_ref().ok()
    }

    pub fn own(&self) -> Option<&Own> {
        self.both()?.own.as_ref()?.as_ref().ok()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.both()?.own.as_ref()?.as_ref().err()
    }

    /// What to tell Claude of a reply that it should write again. A reading's other faults may quote the data.
    pub fn to_repair(&self) -> Option<String> {
        let unreadable = self.both()?.unreadable.iter().map(|why| format!("The reading is not in the notation. {why}"));
        let faults: Vec<_> = self.fault().map(|fault| fault.for_claude.clone()).into_iter().chain(unreadable).collect();
        (!faults.is_empty()).then(|| faults.join(" "))
    }

    pub fn is_usable(&self) -> bool {
        self.fault().is_none() || self.planned().is_some()
    }

    /// Whether Claude's own SQL gives what its reading does.
    pub fn is_borne_out(&self) -> bool {
        self.both().and_then(|both| both.agreement.as_ref()).is_some_and(|agreement| *agreement != Agreement::Different)
    }

    /// Whether Claude's reading gives the numbers of another; or, where it has none, whether its SQL does.
    pub fn agrees_with(&self, other: &Reading, run: &Run) -> bool {
        match (self.planned(), self.own()) {
            (Some(planned), _) => agreement::of_readings(run.study, other, &planned.reading, run.cancel()),
            (None, Some(own)) => {
                agreement::with_sql(run.study, other, &own.ran.result, run.cancel()) == Some(Agreement::Same)
            }
            (None, None) => false,
        }
    }

    /// What to say where Claude's SQL does not give what its reading does.
    pub fn dissent(&self) -> Option<String> {
        let own = self.own().filter(|_| self.planned().is_some() && !self.is_borne_out())?;
        Some(format!(
            "Both readers agree, but Claude's own SQL gives another result: {}.",
            own_sql::gist(&execute::rows(&own.ran.result))
        ))
    }

    /// Why Claude gave no answer, where it gave none.
    pub fn objection(&self) -> String {
        match self {
            Self::Nothing(reply) if reply.action == Action::Decline => {
                "Claude found no question about the data in it.".to_owned()
            }
            Self::Nothing(reply) => format!("Claude says: {}", reply.message),
            Self::Both(_) => String::new(),
        }
    }
}

impl Engine {
    /// Fails only on a cancel.
    pub(super) fn derive(&self, masked: &Reply, mask: &Mask, run: &mut Run) -> Result<Derived, Problem> {
        let faulty = |why| {
            let (reply, own) = (masked.clone(), Some(Err(Fault::in_text(ErrorCode::ClaudeFailed, why))));
            Ok(Derived::Both(Box::new(Derivations { reply, planned: None, unreadable: None, own, agreement: None })))
        };
        let Some(reply) = masked.restored(mask) else {
            return faulty("The reply uses a placeholder that was never given.");
        };
        match reply.action {
            Action::Answer => {}
            Action::Ask if reply.choices().next().is_none() => return faulty("The reply asks, and offers no choices."),
            _ => return Ok(Derived::Nothing(reply.into())),
        }
        let parsed = reply.reading().map(notation::parse).transpose();
        let unreadable = parsed.as_ref().err().cloned();
        let planned = parsed.ok().flatten().map(|reading| self.planned(reading, &reply, run));
        let own = (!reply.sql.trim().is_empty() || planned.is_none()).then(|| own(&reply, run));
        let agreement = match (&planned, &own) {
            (Some(Ok(planned)), Some(Ok(own))) => {
                let compare = |study, cancel| agreement::with_sql(study, &planned.reading, &own.ran.result, cancel);
                let (study, cancel) = (run.study, run.cancel());
                Some(run.step(Step::Verify, || compare(study, cancel)).unwrap_or(Agreement::Different))
            }
            _ => None,
        };
        if run.cancel().is_cancelled() {
            return Err(execute::problem(RunError::Cancelled));
        }
        Ok(Derived::Both(Box::new(Derivations { reply, planned, unreadable, own, agreement })))
    }

    fn planned(&self, reading: Reading, reply: &Reply, run: &mut Run) -> Result<Planned, Unbound> {
        let study = run.study;
        let reading = notation::fitted(reading, study.catalog(), &|group, dataset| {
            self.fill_group(group, study.catalog(), dataset, &run.taught)
        })?;
        let reading = crate::pipeline::choices::as_taught(study, reading, &run.taught);
        let binding = run.step(Step::Resolve, || sage_plan::bind(&reading, study.catalog()))?;
        let sql = sage_sql::validate(&sage_plan::sql::query(&binding.plan), study.catalog());
        let sql = sql.map_err(|refusal| Unbound::Incoherent(refusal.to_string()))?;
        unrecorded(&sql, reply, run).map_err(Unbound::Incoherent)?;
        Ok(Planned { reading, binding })
    }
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
