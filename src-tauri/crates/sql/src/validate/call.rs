//! Function calls, with their arguments, filters and windows.

use sqlparser::ast::{
    Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArgumentList, FunctionArguments,
    OrderByExpr, Value, WindowFrameBound, WindowSpec, WindowType,
};

use super::expression::sort_key;
use super::query::FOREIGN_CLAUSE;
use super::scope::{Scope, plain};
use super::{Checker, functions};
use crate::refusal::{Refusal, forbid};

/// The largest size that may be written into a function that builds a value of any size it is given.
const MAX_SIZE: f64 = 100_000.0;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, function: &'a Function, scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        let Function { name, uses_odbc_syntax, parameters, args, within_group, filter, null_treatment: _, over } =
            function;
        let known = plain(name).and_then(|name| functions::function(&name.value));
        let name = known.ok_or_else(|| Refusal::UnknownFunction(name.to_string()))?;
        self.usage.functions.insert(name);
        forbid(*uses_odbc_syntax || !matches!(parameters, FunctionArguments::None), FOREIGN_CLAUSE)?;
        match args {
            FunctionArguments::None => {}
            FunctionArguments::Subquery(query) => {
                let fields = self.query(query, scope)?;
                self.use_fields(&fields);
            }
            FunctionArguments::List(FunctionArgumentList { duplicate_treatment: _, args, clauses }) => {
                self.arguments(name, args, scope)?;
                for clause in clauses {
                    match clause {
                        FunctionArgumentClause::IgnoreOrRespectNulls(_) => {}
                        FunctionArgumentClause::OrderBy(keys) => self.sort_keys(keys, scope)?,
                        _ => return Err(Refusal::Unsupported(FOREIGN_CLAUSE)),
                    }
                }
            }
        }
        self.sort_keys(within_group, scope)?;
        self.expressions(filter.as_deref(), scope)?;
        match over {
            None | Some(WindowType::NamedWindow(_)) => Ok(()),
            Some(WindowType::WindowSpec(window)) => self.window(window, scope),
        }
    }

    pub(super) fn arguments(
        &mut self,
        function: &str,
        arguments: &'a [FunctionArg],
        scope: &Scope<'_, 'a>,
    ) -> Result<(), Refusal> {
        for argument in arguments {
            let value = match argument {
                FunctionArg::Unnamed(value) => value,
                FunctionArg::Named { name: _, arg, operator: _ } => arg,
                FunctionArg::ExprNamed { .. } => return Err(Refusal::Unsupported(FOREIGN_CLAUSE)),
            };
            match value {
                FunctionArgExpr::Expr(expr) => {
                    forbid(functions::takes_size(function) && is_huge(expr), "a length or range over 100,000")?;
                    self.expression(expr, scope)?;
                }
                FunctionArgExpr::Wildcard if function == "count" => {}
                _ => return Err(Refusal::Unsupported("* in a function other than count")),
            }
        }
        Ok(())
    }

    pub(super) fn window(&mut self, window: &'a WindowSpec, scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        let WindowSpec { window_name: _, partition_by, order_by, window_frame } = window;
        self.expressions(partition_by, scope)?;
        self.sort_keys(order_by, scope)?;
        let bounds = window_frame.iter().flat_map(|frame| [Some(&frame.start_bound), frame.end_bound.as_ref()]);
        let offsets = bounds.flatten().filter_map(|bound| match bound {
            WindowFrameBound::CurrentRow => None,
            WindowFrameBound::Preceding(offset) | WindowFrameBound::Following(offset) => offset.as_deref(),
        });
        self.expressions(offsets, scope)
    }

    fn sort_keys(&mut self, keys: &'a [OrderByExpr], scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        keys.iter().try_for_each(|key| self.expression(sort_key(key)?, scope))
    }
}

/// Gives an obvious runaway a quick refusal. One whose size is computed is stopped when it runs.
fn is_huge(mut expr: &Expr) -> bool {
    while let Expr::Nested(inner) | Expr::UnaryOp { expr: inner, .. } | Expr::Cast { expr: inner, .. } = expr {
        expr = inner;
    }
    let Expr::Value(literal) = expr else { return false };
    matches!(&literal.value, Value::Number(text, _) if text.replace('_', "").parse().is_ok_and(|n: f64| n > MAX_SIZE))
}
