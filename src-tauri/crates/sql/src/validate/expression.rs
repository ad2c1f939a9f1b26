//! Expressions: operators, literals, casts and column names.

use sqlparser::ast::{
    AccessExpr, ArrayElemTypeDef, BinaryOperator, CastKind, DataType, Expr, Ident, InTarget, LambdaFunction,
    OrderByExpr, OrderBySort, Subscript, TypedString, UnaryOperator, Value,
};

use super::query::FOREIGN_CLAUSE;
use super::scope::{Field, Scope, plain};
use super::{Checker, functions};
use crate::refusal::{Refusal, forbid};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr, scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        self.expressions([expr], scope)
    }

    /// Works from a list, because a long chain of `OR`s is too deep for recursion.
    pub(super) fn expressions(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr>,
        scope: &Scope<'_, 'a>,
    ) -> Result<(), Refusal> {
        let mut pending = Vec::new();
        for expr in expressions {
            self.node(expr, scope, &mut pending)?;
            while let Some(part) = pending.pop() {
                self.node(part, scope, &mut pending)?;
            }
        }
        Ok(())
    }

    /// Checks one node and adds its operands to `parts`.
    fn node(&mut self, expr: &'a Expr, scope: &Scope<'_, 'a>, parts: &mut Vec<&'a Expr>) -> Result<(), Refusal> {
        match expr {
            Expr::Identifier(name) => self.column(&[name], scope)?,
            Expr::CompoundIdentifier(path) => self.column(&path.iter().collect::<Vec<_>>(), scope)?,
            Expr::CompoundFieldAccess { root, access_chain } => self.access(root, access_chain, scope, parts)?,
            Expr::Value(literal) => self.literal(&literal.value)?,
            Expr::TypedString(TypedString { data_type, value, uses_odbc_syntax: false }) => {
                check_type(data_type)?;
                self.literal(&value.value)?;
            }
            Expr::Function(function) => self.nested(|checker| checker.call(function, scope))?,
            Expr::Subquery(query) => {
                let fields = self.query(query, scope)?;
                self.use_fields(&fields);
            }
            Expr::Exists { subquery, negated: _ } => drop(self.query(subquery, scope)?),
            Expr::In { expr, target, negated: _, global: false } => {
                parts.push(expr);
                match target {
                    InTarget::List(items) => parts.extend(items),
                    InTarget::Subquery(query) => {
                        let fields = self.query(query, scope)?;
                        self.use_fields(&fields);
                    }
                    _ => return Err(Refusal::Unsupported("IN without a list or a subquery")),
                }
            }
            Expr::Nested(expr)
            | Expr::IsFalse(expr)
            | Expr::IsNotFalse(expr)
            | Expr::IsTrue(expr)
            | Expr::IsNotTrue(expr)
            | Expr::IsNull(expr)
            | Expr::IsNotNull(expr)
            | Expr::IsUnknown(expr)
            | Expr::IsNotUnknown(expr)
            | Expr::Collate { expr, collation: _ }
            | Expr::UnaryOp { op: UnaryOperator::Plus | UnaryOperator::Minus | UnaryOperator::Not, expr } => {
                parts.push(expr);
            }
            Expr::IsDistinctFrom(left, right)
            | Expr::IsNotDistinctFrom(left, right)
            | Expr::AtTimeZone { timestamp: left, time_zone: right } => parts.extend([&**right, left]),
            Expr::BinaryOp { left, op, right }
            | Expr::AnyOp { left, compare_op: op, right, is_some: _ }
            | Expr::AllOp { left, compare_op: op, right } => {
                forbid(!is_known_operator(op), "an unknown operator")?;
                parts.extend([&**right, left]);
            }
            Expr::Between { expr, negated: _, low, high } => parts.extend([&**high, low, expr]),
            Expr::Like { negated: _, any: false, expr, pattern, escape_char }
            | Expr::ILike { negated: _, any: false, expr, pattern, escape_char }
            | Expr::SimilarTo { negated: _, expr, pattern, escape_char } => {
                parts.extend([&**pattern, expr].into_iter().chain(escape_char.as_deref()));
            }
            Expr::Cast {
                kind: CastKind::Cast | CastKind::TryCast | CastKind::DoubleColon,
                expr,
                data_type,
                format: None,
            } => {
                check_type(data_type)?;
                parts.push(expr);
            }
            Expr::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                parts.extend(operand.as_deref().into_iter().chain(else_result.as_deref()));
                parts.extend(conditions.iter().flat_map(|when| [&when.condition, &when.result]));
            }
            Expr::GroupingSets(sets) | Expr::Cube(sets) | Expr::Rollup(sets) => parts.extend(sets.iter().flatten()),
            Expr::Tuple(items) => parts.extend(items),
            Expr::Array(list) => parts.extend(&list.elem),
            Expr::Dictionary(fields) => parts.extend(fields.iter().map(|field| &*field.value)),
            Expr::Interval(interval) => parts.push(&interval.value),
            Expr::Lambda(LambdaFunction { params, body, syntax: _ }) => {
                forbid(params.iter().any(|parameter| parameter.data_type.is_some()), FOREIGN_CLAUSE)?;
                let parameters: Vec<_> = params.iter().map(|parameter| Field::named(&parameter.name.value)).collect();
                self.nested(|checker| checker.expression(body, &scope.inner(&[], &parameters)))?;
            }
            other => {
                let name = keyword_call(other, parts).ok_or(Refusal::Unsupported("this kind of expression"))?;
                self.usage.functions.insert(name);
            }
        }
        Ok(())
    }

    fn literal(&mut self, value: &'a Value) -> Result<(), Refusal> {
        let text = match value {
            Value::Number(text, false) | Value::SingleQuotedString(text) => text,
            Value::DollarQuotedString(text) => &text.value,
            Value::Boolean(_) | Value::Null => return Ok(()),
            _ => return Err(Refusal::Unsupported("this kind of literal")),
        };
        self.usage.literals.insert(text);
        Ok(())
    }

    /// Resolves `column` or `table.column`. Any further names are fields of a struct.
    fn column(&mut self, path: &[&'a Ident], scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        let (table, name) = match path {
            [table, name, ..] if scope.has_table(&table.value) => (Some(table.value.as_str()), name),
            [name, ..] => (None, name),
            [] => return Err(Refusal::Unsupported("this kind of expression")),
        };
        if let Some(origins) = scope.resolve(table, &name.value) {
            self.usage.columns.extend(origins);
        } else if let Some(clock) = functions::clock(&name.value).filter(|_| path.len() == 1) {
            self.usage.functions.insert(clock);
        } else {
            return Err(self.missing(path));
        }
        Ok(())
    }

    fn missing(&self, path: &[&Ident]) -> Refusal {
        let names: Vec<_> = path.iter().map(|name| name.value.as_str()).collect();
        let read = self.usage.tables.iter().filter_map(|name| self.catalog.dataset(name));
        let mut supplemental = read.filter_map(|dataset| {
            let column = dataset.column(names.last()?).filter(|column| column.supplement.is_some())?;
            Some(Refusal::SupplementalColumn { column: column.name.clone(), relation: dataset.relation.clone() })
        });
        supplemental.next().unwrap_or_else(|| Refusal::UnknownColumn(names.join(".")))
    }

    /// `list[1]`, `t.list[2:3]` and `(pair).first`. A method call such as `x.f()` is refused.
    fn access(
        &mut self,
        root: &'a Expr,
        chain: &'a [AccessExpr],
        scope: &Scope<'_, 'a>,
        parts: &mut Vec<&'a Expr>,
    ) -> Result<(), Refusal> {
        match (root, chain.first()) {
            (Expr::Identifier(first), Some(AccessExpr::Dot(Expr::Identifier(second)))) => {
                self.column(&[first, second], scope)?;
            }
            _ => parts.push(root),
        }
        for step in chain {
            match step {
                AccessExpr::Dot(Expr::Identifier(_)) => {}
                AccessExpr::Dot(_) => return Err(Refusal::Unsupported("a function called with a dot")),
                AccessExpr::Subscript(Subscript::Index { index }) => parts.push(index),
                AccessExpr::Subscript(Subscript::Slice { lower_bound, upper_bound, stride }) => {
                    parts.extend([lower_bound, upper_bound, stride].into_iter().flatten());
                }
            }
        }
        Ok(())
    }
}

/// The functions that have a syntax of their own, such as `extract(year FROM …)`.
fn keyword_call<'a>(expr: &'a Expr, parts: &mut Vec<&'a Expr>) -> Option<&'static str> {
    let (name, subject) = match expr {
        Expr::Extract { field: _, syntax: _, expr } => ("extract", expr),
        Expr::Ceil { expr, field: _ } => ("ceil", expr),
        Expr::Floor { expr, field: _ } => ("floor", expr),
        Expr::Position { expr, r#in } => {
            parts.push(r#in);
            ("position", expr)
        }
        Expr::Substring { expr, substring_from, substring_for, special: _, shorthand } => {
            parts.extend(substring_from.as_deref().into_iter().chain(substring_for.as_deref()));
            (if *shorthand { "substr" } else { "substring" }, expr)
        }
        Expr::Trim { trim_where: _, trim_what, expr, trim_characters } => {
            parts.extend(trim_what.as_deref().into_iter().chain(trim_characters.iter().flatten()));
            ("trim", expr)
        }
        _ => return None,
    };
    parts.push(subject);
    Some(name)
}

pub(super) fn sort_key(key: &OrderByExpr) -> Result<&Expr, Refusal> {
    let OrderByExpr { expr, options, with_fill } = key;
    forbid(with_fill.is_some() || matches!(options.sort, Some(OrderBySort::Using(_))), FOREIGN_CLAUSE)?;
    Ok(expr)
}

fn is_known_operator(operator: &BinaryOperator) -> bool {
    use BinaryOperator::*;
    let arithmetic = matches!(operator, Plus | Minus | Multiply | Divide | Modulo | DuckIntegerDivide | StringConcat);
    // `^` raises to a power in DuckDB, whatever the parser calls it.
    let power = matches!(operator, PGExp | BitwiseXor);
    let logic = matches!(operator, Gt | Lt | GtEq | LtEq | Eq | NotEq | And | Or | BitwiseAnd | BitwiseOr);
    let pattern = matches!(
        operator,
        Glob | PGRegexMatch | PGRegexNotMatch | PGLikeMatch | PGILikeMatch | PGNotLikeMatch | PGNotILikeMatch
    );
    arithmetic || power || logic || pattern
}

fn check_type(mut data_type: &DataType) -> Result<(), Refusal> {
    while let DataType::Array(ArrayElemTypeDef::SquareBracket(element, None)) = data_type {
        data_type = element;
    }
    let known = match data_type {
        DataType::Array(_) => false,
        DataType::Custom(name, modifiers) => {
            modifiers.is_empty() && plain(name).is_some_and(|name| functions::is_type(&name.value))
        }
        other => other.to_string().split(['(', ' ']).next().is_some_and(functions::is_type),
    };
    forbid(!known, "a type other than text, a number, a date, a time, a boolean or a list of these")
}
