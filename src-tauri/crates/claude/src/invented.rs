//! Catches a comparison with a value that the study does not hold, which would quietly count nothing.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use sage_catalog::{Catalog, Column, Dataset, Kind, Role, Topic};
use sqlparser::ast::{
    BinaryOperator, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, InTarget, visit_expressions,
};
use sqlparser::dialect::DuckDbDialect;
use sqlparser::parser::Parser;

use crate::TermMatch;

/// A column compared with text, as in `upper(AESEV) IN ('MILD', 'SEVERE')`.
struct Comparison {
    column: String,
    /// The functions around the column, innermost first.
    functions: Vec<String>,
    values: Vec<String>,
    is_negated: bool,
}

/// The values that validated SQL looks for and the study never recorded, where that is harmless or `terms` says so.
///
/// `columns` are the datasets and columns that the SQL uses. The error names a value that Claude invented.
pub fn unrecorded_values(
    sql: &str,
    columns: &BTreeSet<(String, String)>,
    terms: &[TermMatch],
    catalog: &Catalog,
) -> Result<BTreeSet<String>, String> {
    let used: Vec<(&Dataset, &Column)> = columns
        .iter()
        .filter_map(|(dataset, column)| {
            catalog.dataset(dataset).and_then(|dataset| Some((dataset, dataset.column(column)?)))
        })
        .collect();
    let is_declared = |value: &&String| {
        let absent = terms.iter().filter(|term| term.is_never_recorded());
        absent.flat_map(|term| &term.values).any(|declared| declared.eq_ignore_ascii_case(value))
    };
    let reported = || used.iter().filter(|(dataset, column)| plays(dataset, column, Role::ReportedTerm));
    let is_reported =
        |value: &str| reported().flat_map(|(_, column)| column.texts()).any(|text| text.eq_ignore_ascii_case(value));
    let mut unrecorded = BTreeSet::new();
    let comparisons = comparisons(sql);
    let is_compared = |column: &Column| comparisons.iter().any(|other| other.column.eq_ignore_ascii_case(&column.name));
    let searches_reported =
        reported().any(|(dataset, column)| dataset.topic() == Topic::Medications || is_compared(column));
    for comparison in &comparisons {
        let named: Vec<_> =
            used.iter().filter(|(_, column)| column.name.eq_ignore_ascii_case(&comparison.column)).collect();
        let is_known = |column: &Column| column.kind == Kind::Text && column.values.len() as u64 == column.distinct;
        let Some((dataset, column)) = named.first().filter(|_| named.iter().all(|(_, column)| is_known(column))) else {
            continue;
        };
        let place = format!("{}.{}", dataset.name, column.name);
        if !comparison.is_negated && named.iter().all(|(_, column)| column.is_empty()) {
            return Err(format!("{place} is empty in this study."));
        }
        let held: BTreeSet<_> =
            named.iter().flat_map(|(_, column)| column.texts()).map(|text| comparison.seen(text)).collect();
        let is_flag_value =
            |value: &str| ["Y", "N"].contains(&value) && column.texts().all(|text| ["Y", "N"].contains(&text));
        let absent: Vec<_> =
            comparison.values.iter().filter(|value| !held.contains(*value) && !is_flag_value(value)).collect();
        if let Some(miswritten) =
            absent.iter().find(|value| held.iter().any(|text| text.trim().eq_ignore_ascii_case(value)))
        {
            return Err(format!(
                "{place} holds '{miswritten}' only in another letter case or spacing. Compare with upper(trim(...))."
            ));
        }
        // Claude cannot see reported terms, so where it searches them it may try names that are not there.
        let is_search =
            searches_reported && [Role::Term, Role::ReportedTerm].into_iter().any(|role| plays(dataset, column, role));
        if comparison.is_negated || absent.iter().any(|value| is_search && is_reported(value)) {
            continue;
        }
        let finds_nothing = absent.len() == comparison.values.len();
        match absent.iter().copied().find(|value| !is_declared(value)) {
            Some(invented) if finds_nothing && !is_search => return Err(format!("{place} has no value '{invented}'.")),
            _ if is_search && !finds_nothing => {}
            _ => unrecorded.extend(absent.into_iter().cloned()),
        }
    }
    Ok(unrecorded)
}

fn plays(dataset: &Dataset, column: &Column, role: Role) -> bool {
    dataset.role(role).is_some_and(|player| player.name == column.name)
}

fn comparisons(sql: &str) -> Vec<Comparison> {
    let mut found = Vec::new();
    let _ = visit_expressions(&Parser::parse_sql(&DuckDbDialect {}, sql).unwrap_or_default(), |expression| {
        found.extend(match expression {
            Expr::In { expr, target: InTarget::List(list), negated, .. } => Comparison::of(expr, list, *negated),
            Expr::BinaryOp { left, op: op @ (BinaryOperator::Eq | BinaryOperator::NotEq), right } => {
                let of =
                    |column, value| Comparison::of(column, std::slice::from_ref(value), *op == BinaryOperator::NotEq);
                of(left, right).or_else(|| of(right, left))
            }
            _ => None,
        });
        ControlFlow::<()>::Continue(())
    });
    found
}

impl Comparison {
    fn of(side: &Expr, values: &[Expr], is_negated: bool) -> Option<Self> {
        let text = |value: &Expr| match value {
            Expr::Value(value) => value.value.clone().into_string().filter(|text| !text.is_empty()),
            _ => None,
        };
        let values = values.iter().map(text).collect::<Option<_>>()?;
        let (mut side, mut functions) = (side, Vec::new());
        loop {
            let (function, inner) = match side {
                Expr::Identifier(name) => break Some(name),
                Expr::CompoundIdentifier(parts) => break parts.last(),
                Expr::Nested(inner) => (String::new(), inner.as_ref()),
                Expr::Trim { expr, trim_what: None, trim_characters: None, .. } => ("trim".to_owned(), expr.as_ref()),
                Expr::Function(call) => {
                    let name = call.name.to_string().to_lowercase();
                    let FunctionArguments::List(arguments) = &call.args else { return None };
                    match (name.as_str(), arguments.args.first()?) {
                        ("upper" | "lower", FunctionArg::Unnamed(FunctionArgExpr::Expr(inner))) => (name, inner),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            functions.insert(0, function);
            side = inner;
        }
        .map(|name| Self { column: name.value.clone(), functions, values, is_negated })
    }

    /// A stored value as the comparison sees it.
    fn seen(&self, stored: &str) -> String {
        self.functions.iter().fold(stored.to_owned(), |text, function| match function.as_str() {
            "upper" => text.to_uppercase(),
            "lower" => text.to_lowercase(),
            "trim" => text.trim().to_owned(),
            _ => text,
        })
    }
}
