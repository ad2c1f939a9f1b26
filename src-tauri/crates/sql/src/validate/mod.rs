//! An allow-list over the syntax tree. Nodes are taken apart field by field and unknown kinds are refused, so syntax
//! that a newer parser learns is a compile error or a refusal, never a pass.

mod call;
mod dialect;
mod expression;
mod from;
mod functions;
mod parse;
mod query;
mod scope;

use std::collections::BTreeSet;

use sage_catalog::Catalog;

use crate::Refusal;
use scope::{Field, Origin, Scope};

const MAX_DEPTH: usize = 100;
const MAX_SOURCES: usize = 1000;
/// A chain such as `1 + 1 + …` is a tree as deep as it is long, and dropping a tree recurses.
const STACK_PER_TOKEN: usize = 512;
/// Unoptimised, one level of the parser needs more stack than its own overflow guard allows for.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 512 << 10 } else { 64 << 10 };

/// One read-only query over a study's own tables. Only [`validate`] makes one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ValidatedSql {
    text: String,
    most_rows: Option<usize>,
    columns: BTreeSet<(String, String)>,
    tables: BTreeSet<String>,
    functions: BTreeSet<String>,
    literals: BTreeSet<String>,
}

impl ValidatedSql {
    /// The SQL as it was given, but that unusual spaces between its words are plain ones.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// For rows that feed a statistic and are never shown.
    pub fn with_most_rows(self, rows: usize) -> Self {
        Self { most_rows: Some(rows), ..self }
    }

    pub(crate) fn most_rows(&self) -> Option<usize> {
        self.most_rows
    }

    /// Each dataset and column used, as the catalog spells them. A `*` counts only for the columns that are later
    /// named, compared or returned. Nothing in a `WITH` query that is never read counts, here or below.
    pub fn columns(&self) -> &BTreeSet<(String, String)> {
        &self.columns
    }

    /// The names of the datasets read.
    pub fn tables(&self) -> &BTreeSet<String> {
        &self.tables
    }

    /// The functions called, in lower case.
    pub fn functions(&self) -> &BTreeSet<String> {
        &self.functions
    }

    /// Text literals without their quoting, and numbers as written without a sign.
    pub fn literals(&self) -> &BTreeSet<String> {
        &self.literals
    }
}

/// Admits `sql` if it is one query whose tables, columns and functions are all known.
pub fn validate(sql: &str, catalog: &Catalog) -> Result<ValidatedSql, Refusal> {
    let (text, tokens) = parse::tokens(sql)?;
    let stack = STACK_PER_LEVEL * MAX_DEPTH + STACK_PER_TOKEN * tokens.len();
    stacker::maybe_grow(stack, stack, || {
        let query = parse::query(tokens)?;
        let mut checker = Checker { catalog, ctes: Vec::new(), usage: Usage::default(), depth: 0, sources: 0 };
        let output = checker.query(&query, &Scope::default())?;
        checker.use_fields(&output);
        let Usage { columns, tables, functions, literals } = checker.usage;
        let owned = |texts: BTreeSet<&str>| texts.into_iter().map(str::to_owned).collect();
        Ok(ValidatedSql {
            most_rows: None,
            text,
            columns: columns.into_iter().map(|(dataset, column)| (dataset.to_owned(), column.to_owned())).collect(),
            tables: owned(tables),
            functions: owned(functions),
            literals: owned(literals),
        })
    })
}

#[derive(Default)]
struct Usage<'a> {
    columns: BTreeSet<Origin<'a>>,
    tables: BTreeSet<&'a str>,
    functions: BTreeSet<&'a str>,
    literals: BTreeSet<&'a str>,
}

impl<'a> Usage<'a> {
    fn include(&mut self, other: &Usage<'a>) {
        self.columns.extend(&other.columns);
        self.tables.extend(&other.tables);
        self.functions.extend(&other.functions);
        self.literals.extend(&other.literals);
    }
}

/// A `WITH` query. What it uses counts once something reads from it.
struct NamedQuery<'a> {
    name: &'a str,
    fields: Vec<Field<'a>>,
    usage: Usage<'a>,
}

struct Checker<'a> {
    catalog: &'a Catalog,
    /// The `WITH` queries in scope, innermost last.
    ctes: Vec<NamedQuery<'a>>,
    usage: Usage<'a>,
    depth: usize,
    sources: usize,
}

impl<'a> Checker<'a> {
    fn use_fields<'f>(&mut self, fields: impl IntoIterator<Item = &'f Field<'a>>)
    where
        'a: 'f,
    {
        self.usage.columns.extend(fields.into_iter().flat_map(|field| &field.origins));
    }

    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::TooComplex);
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        result
    }
}
