//! The `FROM` clause: tables, subqueries, joins and pivots.

use sage_catalog::Dataset;
use sqlparser::ast::{
    Expr, ExprWithAlias, FunctionArg, Ident, Join, JoinConstraint, JoinOperator, ObjectName, PivotValueSource,
    TableAlias, TableFactor, TableFunctionArgs, TableWithJoins, Value,
};

use super::query::{FOREIGN_CLAUSE, every_field, implied_name};
use super::scope::{Field, Scope, Source, find, limit_width, plain};
use super::{Checker, MAX_SOURCES, functions};
use crate::refusal::{Refusal, forbid};

const SAMPLE: &str = "a random sample";

impl<'a> Checker<'a> {
    pub(super) fn count_source(&mut self) -> Result<(), Refusal> {
        self.sources += 1;
        if self.sources > MAX_SOURCES { Err(Refusal::TooComplex) } else { Ok(()) }
    }

    /// Adds a table, and those joined to it, to `sources`.
    pub(super) fn joined(
        &mut self,
        tables: &'a TableWithJoins,
        sources: &mut Vec<Source<'a>>,
        outer: &Scope<'_, 'a>,
    ) -> Result<(), Refusal> {
        let start = sources.len();
        self.factor(&tables.relation, sources, outer)?;
        for Join { relation, global, join_operator } in &tables.joins {
            forbid(*global, FOREIGN_CLAUSE)?;
            let (constraint, only_filters) = match join_operator {
                JoinOperator::Join(on)
                | JoinOperator::Inner(on)
                | JoinOperator::Left(on)
                | JoinOperator::LeftOuter(on)
                | JoinOperator::Right(on)
                | JoinOperator::RightOuter(on)
                | JoinOperator::FullOuter(on)
                | JoinOperator::CrossJoin(on) => (on, false),
                JoinOperator::Semi(on) | JoinOperator::Anti(on) => (on, true),
                _ => return Err(Refusal::Unsupported("this kind of join")),
            };
            let middle = sources.len();
            self.factor(relation, sources, outer)?;
            if let JoinConstraint::On(condition) = constraint {
                self.expression(condition, &outer.inner(sources, &[]))?;
            } else {
                let (left, right) = sources[start..].split_at_mut(middle - start);
                for name in shared_columns(constraint, left, right)? {
                    self.join_on(&name, left, right)?;
                }
            }
            if only_filters {
                sources.truncate(middle);
            }
        }
        Ok(())
    }

    fn join_on(&mut self, name: &str, left: &[Source<'a>], right: &mut [Source<'a>]) -> Result<(), Refusal> {
        let kept = left.iter().find_map(|source| find(&source.fields, name));
        let copy = right.iter_mut().flat_map(|source| &mut source.fields).find(|field| field.is(name));
        let (kept, copy) = kept.zip(copy).ok_or_else(|| Refusal::UnknownColumn(name.to_owned()))?;
        copy.hidden = true;
        self.use_fields([kept, copy]);
        Ok(())
    }

    fn factor(
        &mut self,
        factor: &'a TableFactor,
        sources: &mut Vec<Source<'a>>,
        outer: &Scope<'_, 'a>,
    ) -> Result<(), Refusal> {
        self.count_source()?;
        if let TableFactor::NestedJoin { table_with_joins, alias: None } = factor {
            return self.nested(|checker| checker.joined(table_with_joins, sources, outer));
        }
        // DuckDB lets any item see those before it, with or without the word LATERAL.
        let source = self.nested(|checker| checker.source(factor, &outer.inner(sources, &[])))?;
        sources.push(source);
        limit_width(sources.iter().map(|source| source.fields.len()).sum())
    }

    fn source(&mut self, factor: &'a TableFactor, scope: &Scope<'_, 'a>) -> Result<Source<'a>, Refusal> {
        let (source, alias) = match factor {
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version,
                with_ordinality,
                partitions,
                json_path,
                sample,
                index_directives,
                inheritance,
            } => {
                forbid(sample.is_some(), SAMPLE)?;
                forbid(version.is_some() || json_path.is_some() || inheritance.is_some(), FOREIGN_CLAUSE)?;
                forbid(
                    !(with_hints.is_empty() && partitions.is_empty() && index_directives.is_empty()),
                    FOREIGN_CLAUSE,
                )?;
                let source = match args {
                    None => self.table(name)?,
                    Some(TableFunctionArgs { args, settings }) => {
                        forbid(settings.is_some(), FOREIGN_CLAUSE)?;
                        self.table_function(name, args, *with_ordinality, alias.as_ref(), scope)?
                    }
                };
                (source, alias)
            }
            TableFactor::Function { lateral: _, name, args, with_ordinality, alias } => {
                (self.table_function(name, args, *with_ordinality, alias.as_ref(), scope)?, alias)
            }
            TableFactor::UNNEST {
                alias,
                array_exprs,
                with_offset: false,
                with_offset_alias: None,
                with_ordinality,
            } => {
                self.expressions(array_exprs, scope)?;
                (self.series("unnest", *with_ordinality, alias.as_ref()), alias)
            }
            TableFactor::Derived { lateral: _, subquery, alias, sample } => {
                forbid(sample.is_some(), SAMPLE)?;
                (Source::new(None, self.query(subquery, scope)?), alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias } => {
                let mut sources = Vec::new();
                self.joined(table_with_joins, &mut sources, scope)?;
                (Source::new(None, every_field(&sources)), alias)
            }
            TableFactor::Pivot {
                table,
                aggregate_functions,
                value_column,
                value_source: PivotValueSource::List(values),
                default_on_null: None,
                alias,
            } => (self.pivot(table, aggregate_functions, value_column, values, scope)?, alias),
            TableFactor::Unpivot { table, value, name, columns, null_inclusion: _, alias } => {
                (self.unpivot(table, value, name, columns, scope)?, alias)
            }
            _ => return Err(Refusal::Unsupported("this kind of table")),
        };
        source.aliased(alias.as_ref())
    }

    fn table(&mut self, name: &'a ObjectName) -> Result<Source<'a>, Refusal> {
        let unknown = || Refusal::UnknownTable(name.to_string());
        let parts: Option<Vec<&str>> = name.0.iter().map(|part| Some(part.as_ident()?.value.as_str())).collect();
        let table = match *parts.ok_or_else(unknown)?.as_slice() {
            [table] => {
                forbid(begins_statement(name), "a keyword as a table's name")?;
                if let Some(cte) = self.ctes.iter().rev().find(|cte| cte.name.eq_ignore_ascii_case(table)) {
                    self.usage.include(&cte.usage);
                    return Ok(Source::new(Some(table), cte.fields.clone()));
                }
                table
            }
            [schema, table] if schema.eq_ignore_ascii_case("main") => table,
            _ => return Err(unknown()),
        };
        let (news, columns) = sage_catalog::repair::NEWS_TABLE;
        if self.catalog.earlier_cut.is_some() && *table == *news {
            return Ok(Source::new(Some(table), columns.map(Field::named).into()));
        }
        let is_whole = |dataset: &Dataset| dataset.relation.eq_ignore_ascii_case(table);
        let whole = || self.catalog.datasets.iter().find(|dataset| is_whole(dataset));
        let dataset = self.catalog.dataset(table).or_else(whole).ok_or_else(unknown)?;
        self.usage.tables.insert(&dataset.name);
        let columns = dataset.columns.iter().filter(|column| column.supplement.is_none() || is_whole(dataset));
        let fields = columns
            .map(|column| Field { origins: vec![(&dataset.name, &column.name)], ..Field::named(&column.name) })
            .collect();
        Ok(Source { name: Some(table), fields, is_stored: true })
    }

    fn table_function(
        &mut self,
        name: &'a ObjectName,
        arguments: &'a [FunctionArg],
        numbered: bool,
        alias: Option<&'a TableAlias>,
        scope: &Scope<'_, 'a>,
    ) -> Result<Source<'a>, Refusal> {
        let known = plain(name).and_then(|name| functions::table_function(&name.value));
        let name = known.ok_or_else(|| Refusal::UnknownFunction(name.to_string()))?;
        self.arguments(name, arguments, scope)?;
        Ok(self.series(name, numbered, alias))
    }

    /// The one-column table that a table function gives.
    fn series(&mut self, function: &'static str, numbered: bool, alias: Option<&'a TableAlias>) -> Source<'a> {
        self.usage.functions.insert(function);
        let ordinality = numbered.then(|| Field::named("ordinality"));
        let mut fields: Vec<_> = [Field::named(function)].into_iter().chain(ordinality).collect();
        fields.extend(alias.map(|alias| Field { hidden: true, ..Field::named(&alias.name.value) }));
        Source::new(Some(function), fields)
    }

    /// Checks `expressions` against a pivot's input, and gives the input's columns that they do not use.
    fn pivot_rest(
        &mut self,
        table: &'a TableFactor,
        expressions: impl Iterator<Item = &'a Expr>,
        scope: &Scope<'_, 'a>,
    ) -> Result<Vec<Field<'a>>, Refusal> {
        let mut sources = Vec::new();
        self.factor(table, &mut sources, scope)?;
        let mut used = Vec::new();
        for expr in expressions {
            self.expression(expr, &scope.inner(&sources, &[]))?;
            let _ = sqlparser::ast::visit_expressions(expr, |part| {
                used.extend(implied_name(part).map(str::to_owned));
                std::ops::ControlFlow::<()>::Continue(())
            });
        }
        let mut rest = every_field(&sources);
        rest.retain(|field| !used.iter().any(|name| field.is(name)));
        Ok(rest)
    }

    fn pivot(
        &mut self,
        table: &'a TableFactor,
        aggregates: &'a [ExprWithAlias],
        keys: &'a [Expr],
        values: &'a [ExprWithAlias],
        scope: &Scope<'_, 'a>,
    ) -> Result<Source<'a>, Refusal> {
        let mut fields = self.pivot_rest(table, aggregates.iter().map(|item| &item.expr).chain(keys), scope)?;
        self.use_fields(&fields);
        limit_width(fields.len() + values.len() * aggregates.len())?;
        for ExprWithAlias { expr, alias } in values {
            let heading = self.pivot_heading(expr)?;
            let heading = alias.as_ref().map_or(heading, |alias| alias.value.clone());
            fields.extend(aggregates.iter().map(|aggregate| match &aggregate.alias {
                Some(alias) => Field::named(format!("{heading}_{}", alias.value)),
                None if aggregates.len() == 1 => Field::named(heading.clone()),
                None => Field::default(),
            }));
        }
        Ok(Source::new(None, fields))
    }

    fn pivot_heading(&mut self, value: &'a Expr) -> Result<String, Refusal> {
        match value {
            Expr::Identifier(Ident { value: text, .. }) => {
                self.usage.literals.insert(text);
                Ok(text.clone())
            }
            Expr::Tuple(parts) => {
                let parts: Result<Vec<_>, _> = parts.iter().map(|part| self.pivot_heading(part)).collect();
                Ok(parts?.join("_"))
            }
            other => {
                self.expression(other, &Scope::default())?;
                Ok(match other {
                    Expr::Value(literal) => match &literal.value {
                        Value::SingleQuotedString(text) => text.clone(),
                        value => value.to_string(),
                    },
                    other => other.to_string(),
                })
            }
        }
    }

    fn unpivot(
        &mut self,
        table: &'a TableFactor,
        value: &'a Expr,
        name: &'a Ident,
        columns: &'a [ExprWithAlias],
        scope: &Scope<'_, 'a>,
    ) -> Result<Source<'a>, Refusal> {
        let mut fields = self.pivot_rest(table, columns.iter().map(|item| &item.expr), scope)?;
        fields.push(Field::named(&name.value));
        let values = match value {
            Expr::Tuple(values) => values.as_slice(),
            value => std::slice::from_ref(value),
        };
        for value in values {
            fields.push(Field::named(implied_name(value).ok_or(Refusal::Unsupported("this kind of UNPIVOT"))?));
        }
        Ok(Source::new(None, fields))
    }
}

/// In `FROM (pivot x JOIN …)` the parser sees a table called `pivot`, and DuckDB a statement that reads `x`.
fn begins_statement(name: &ObjectName) -> bool {
    const WORDS: &str = "desc describe pivot pivot_longer pivot_wider show summarise summarize table unpivot";
    let bare = plain(name).filter(|name| name.quote_style.is_none());
    bare.is_some_and(|name| WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(&name.value)))
}

/// The columns that a join without `ON` compares.
fn shared_columns(constraint: &JoinConstraint, left: &[Source], right: &[Source]) -> Result<Vec<String>, Refusal> {
    match constraint {
        JoinConstraint::None => Ok(Vec::new()),
        JoinConstraint::Using(names) => names
            .iter()
            .map(|name| Ok(plain(name).ok_or_else(|| Refusal::UnknownColumn(name.to_string()))?.value.clone()))
            .collect(),
        JoinConstraint::Natural => {
            let names = every_field(right).into_iter().filter_map(|field| Some(field.name?.into_owned()));
            Ok(names.filter(|name| left.iter().any(|source| find(&source.fields, name).is_some())).collect())
        }
        _ => Err(Refusal::Unsupported("this kind of join")),
    }
}
