//! Corrections that are made to a dataset each time it is read. The imported table itself is never changed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Each of a subject's records by time, from 1, within its parameter.
pub const RECORD_ORDER: &str = "record order";
/// The number in a result such as "<5". The true value is under it.
pub const UNDER: &str = "result is under";
/// The number in a result such as ">900".
pub const OVER: &str = "result is over";
/// Set where such a result may also equal its number, as "<=5" may.
pub const MAY_EQUAL: &str = "result may equal";
/// What the rows of one event share.
pub const EPISODE: &str = "episode number";
/// The outcome on the last row of an event.
pub const FINAL_OUTCOME: &str = "final outcome";

/// DuckDB plans a prepared query and then plans it again to run it. One that comes as a parameter is planned once.
pub const PLANNED_ONCE: &str = "FROM query(?)";

/// The table in which a data cut keeps what was new in it, with its columns.
pub const NEWS_TABLE: (&str, [&str; 3]) = ("SAGE_NEWS", ["about", "record", "news"]);
/// Of a record: 2 if it is new since the cut before, 1 if it changed, and otherwise 0.
pub const NEWS: &str = "news since the last cut";
/// Of a subject, each 1 or 0.
pub const HAS_CHANGES: &str = "changed since the last cut";
pub const NEWLY_DEAD: &str = "died since the last cut";
pub const NEWLY_WITHDRAWN: &str = "withdrew since the last cut";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Repair {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<Rewrite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<KeptRows>,
    /// What was found and done, in a reviewer's words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    pub column: String,
    /// Columns in it are always quoted, which is how [`needed`] finds them.
    pub sql: String,
    pub is_new: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeptRows {
    Where(String),
    /// One of each set of rows that differ at most in these columns.
    Distinct(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The code of the only parameter that it is about.
    pub parameter: Option<String>,
    /// Empty where the repair changes no number.
    pub text: String,
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Repair {
    fn reads(&self, column: &str) -> bool {
        let name = quoted(column);
        self.rewrites.iter().any(|rewrite| rewrite.sql.contains(&name))
            || matches!(&self.rows, Some(KeptRows::Where(condition)) if condition.contains(&name))
    }
}

/// What a query of these columns needs of the repairs.
pub fn needed(repairs: &[Repair], columns: &BTreeSet<String>) -> Vec<Repair> {
    let mut kept: Vec<Repair> = Vec::new();
    for repair in repairs.iter().rev() {
        let is_needed = |column: &String| {
            let compares_rows = |later: &Repair| matches!(later.rows, Some(KeptRows::Distinct(_)));
            columns.contains(column) || kept.iter().any(|later| later.reads(column) || compares_rows(later))
        };
        let rewrites: Vec<_> = repair.rewrites.iter().filter(|rewrite| is_needed(&rewrite.column)).cloned().collect();
        if !rewrites.is_empty() || repair.rows.is_some() {
            kept.push(Repair { rewrites, rows: repair.rows.clone(), statements: repair.statements.clone() });
        }
    }
    kept.reverse();
    kept
}

/// A step of a `WITH` clause that stands in for a relation, if a query of these columns needs one.
pub fn step(relation: &str, repairs: &[Repair], columns: &BTreeSet<String>) -> Option<String> {
    Some(format!("{} AS NOT MATERIALIZED (\n  {}\n)", quoted(relation), repaired(relation, &needed(repairs, columns))?))
}

/// The query that reads a relation through its repairs, if it has any.
pub fn repaired(relation: &str, repairs: &[Repair]) -> Option<String> {
    // Rewrites that do not depend on each other share one SELECT.
    let mut layers: Vec<Repair> = Vec::new();
    for repair in repairs {
        let is_apart = |rewrite: &Rewrite| {
            !repair.reads(&rewrite.column) && repair.rewrites.iter().all(|own| own.column != rewrite.column)
        };
        match layers.last_mut() {
            Some(last) if last.rows.is_none() && repair.rows.is_none() && last.rewrites.iter().all(is_apart) => {
                last.rewrites.extend(repair.rewrites.iter().cloned());
            }
            _ => layers.push(repair.clone()),
        }
    }
    layers.iter().fold(None, |inner, layer| {
        let from = inner.map_or_else(|| format!("main.{}", quoted(relation)), |inner: String| format!("({inner})"));
        Some(select(layer, &from))
    })
}

fn select(layer: &Repair, from: &str) -> String {
    let written = |is_new| {
        let rewrites = layer.rewrites.iter().filter(|rewrite| rewrite.is_new == is_new);
        rewrites.map(|rewrite| format!("{} AS {}", rewrite.sql, quoted(&rewrite.column))).collect::<Vec<_>>()
    };
    let replaced = Some(written(false)).filter(|list| !list.is_empty());
    let replaced = replaced.map(|list| format!(" REPLACE ({})", list.join(",\n    "))).unwrap_or_default();
    let added: String = written(true).iter().map(|column| format!(",\n    {column}")).collect();
    match &layer.rows {
        None => format!("SELECT *{replaced}{added}\n  FROM {from}"),
        Some(KeptRows::Where(condition)) => format!("SELECT *{replaced}{added} FROM {from} WHERE {condition}"),
        Some(KeptRows::Distinct(numbers)) if numbers.is_empty() => format!("SELECT DISTINCT * FROM {from}"),
        Some(KeptRows::Distinct(numbers)) => {
            let names: Vec<_> = numbers.iter().map(|name| quoted(name)).collect();
            let lowest: String = names.iter().map(|name| format!(", min({name}) AS {name}")).collect();
            format!("SELECT * EXCLUDE ({}){lowest} FROM {from} GROUP BY ALL", names.join(", "))
        }
    }
}
