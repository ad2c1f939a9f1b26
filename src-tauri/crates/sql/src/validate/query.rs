//! Queries: `WITH`, set operations and the clauses of a `SELECT`.

use std::mem;

use sqlparser::ast::{
    Cte, Distinct, ExcludeSelectItem, Expr, Fetch, GroupByExpr, LimitClause, NamedWindowExpr, OrderBy, OrderByKind,
    Query, RenameSelectItem, Select, SelectItem, SelectItemQualifiedWildcardKind, SetExpr, SetOperator, SetQuantifier,
    Values, WildcardAdditionalOptions,
};

use super::expression::sort_key;
use super::scope::{Field, Scope, Source, find, limit_width, plain};
use super::{Checker, NamedQuery, Usage};
use crate::refusal::{Refusal, forbid};

type Fields<'a> = Result<Vec<Field<'a>>, Refusal>;

impl<'a> Checker<'a> {
    /// Checks a query and gives the columns of its result.
    pub(super) fn query(&mut self, query: &'a Query, outer: &Scope<'_, 'a>) -> Fields<'a> {
        self.query_named(query, outer, None)
    }

    fn query_named(&mut self, query: &'a Query, outer: &Scope<'_, 'a>, recursive: Option<&'a Cte>) -> Fields<'a> {
        let Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        forbid(!locks.is_empty() || for_clause.is_some(), "a FOR clause")?;
        forbid(settings.is_some() || format_clause.is_some() || !pipe_operators.is_empty(), FOREIGN_CLAUSE)?;
        self.nested(|checker| {
            let visible = checker.ctes.len();
            if let Some(with) = with {
                with.cte_tables.iter().try_for_each(|cte| checker.cte(cte, with.recursive, outer))?;
            }
            let fields = match body.as_ref() {
                SetExpr::Select(select) => checker.select(select, order_by.as_ref(), outer)?,
                body => {
                    let fields = checker.set(body, outer, recursive)?;
                    checker.order_by(order_by.as_ref(), &outer.inner(&[], &fields))?;
                    fields
                }
            };
            checker.limit(limit_clause.as_ref(), fetch.as_ref(), outer)?;
            checker.ctes.truncate(visible);
            Ok(fields)
        })
    }

    fn cte(&mut self, cte: &'a Cte, recursive: bool, outer: &Scope<'_, 'a>) -> Result<(), Refusal> {
        let Cte { alias, query, from, materialized: _, closing_paren_token: _ } = cte;
        forbid(from.is_some(), FOREIGN_CLAUSE)?;
        self.count_source()?;
        let enclosing = mem::take(&mut self.usage);
        let fields = self.query_named(query, outer, recursive.then_some(cte))?;
        let fields = Source::new(None, fields).aliased(Some(alias))?.fields;
        let usage = mem::replace(&mut self.usage, enclosing);
        self.ctes.push(NamedQuery { name: &alias.name.value, fields, usage });
        Ok(())
    }

    fn set(&mut self, body: &'a SetExpr, outer: &Scope<'_, 'a>, recursive: Option<&'a Cte>) -> Fields<'a> {
        let mut first = body;
        let mut steps = Vec::new();
        while let SetExpr::SetOperation { left, op, set_quantifier, right } = first {
            steps.push((op, set_quantifier, right));
            first = left;
        }
        let mut fields = match first {
            SetExpr::Select(select) => self.select(select, None, outer)?,
            SetExpr::Query(query) => self.query(query, outer)?,
            SetExpr::Values(values) => self.values(values, outer)?,
            _ => return Err(Refusal::NotAQuery),
        };
        while let Some((operator, quantifier, right)) = steps.pop() {
            self.count_source()?;
            let is_union = *operator == SetOperator::Union;
            let by_name =
                matches!(quantifier, SetQuantifier::ByName | SetQuantifier::AllByName | SetQuantifier::DistinctByName);
            let visible = self.ctes.len();
            // Anywhere but after its last UNION, a recursive query's name would mean a table of the database.
            if let Some(Cte { alias, .. }) = recursive.filter(|_| steps.is_empty() && is_union && !by_name) {
                let fields = Source::new(None, fields.clone()).aliased(Some(alias))?.fields;
                self.ctes.push(NamedQuery { name: &alias.name.value, fields, usage: Usage::default() });
            }
            let others = self.nested(|checker| checker.set(right, outer, None))?;
            self.ctes.truncate(visible);
            if by_name {
                stack_by_name(&mut fields, others)?;
            } else {
                fields.iter_mut().zip(others).for_each(|(field, other)| field.stack(other));
            }
            if !(is_union && matches!(quantifier, SetQuantifier::All | SetQuantifier::AllByName)) {
                self.use_fields(&fields);
            }
        }
        Ok(fields)
    }

    fn values(&mut self, values: &'a Values, outer: &Scope<'_, 'a>) -> Fields<'a> {
        self.expressions(values.rows.iter().flat_map(|row| &row.content), outer)?;
        let width = values.rows.first().map_or(0, |row| row.content.len());
        limit_width(width)?;
        Ok((0..width).map(|index| Field::named(format!("col{index}"))).collect())
    }

    fn select(&mut self, select: &'a Select, order_by: Option<&'a OrderBy>, outer: &Scope<'_, 'a>) -> Fields<'a> {
        let Select {
            select_token: _,
            optimizer_hints: _,
            distinct,
            select_modifiers,
            top,
            top_before_distinct: _,
            projection,
            exclude,
            into,
            from,
            lateral_views,
            prewhere,
            selection,
            connect_by,
            group_by,
            cluster_by,
            distribute_by,
            sort_by,
            having,
            named_window,
            qualify,
            window_before_qualify: _,
            value_table_mode,
            flavor: _,
        } = select;
        if into.is_some() {
            return Err(Refusal::NotAQuery);
        }
        forbid(top.is_some(), "TOP in place of LIMIT")?;
        forbid(select_modifiers.is_some() || exclude.is_some() || value_table_mode.is_some(), FOREIGN_CLAUSE)?;
        forbid(prewhere.is_some() || !lateral_views.is_empty() || !connect_by.is_empty(), FOREIGN_CLAUSE)?;
        forbid(!cluster_by.is_empty() || !distribute_by.is_empty() || !sort_by.is_empty(), FOREIGN_CLAUSE)?;

        let mut sources = Vec::new();
        from.iter().try_for_each(|tables| self.joined(tables, &mut sources, outer))?;
        let mut fields = Vec::new();
        for item in projection {
            let more = self.select_item(item, &outer.inner(&sources, &fields))?;
            fields.extend(more);
            limit_width(fields.len())?;
        }

        let scope = outer.inner(&sources, &fields);
        self.expressions([selection, having, qualify].into_iter().flatten(), &scope)?;
        let (GroupByExpr::All(modifiers) | GroupByExpr::Expressions(_, modifiers)) = group_by;
        forbid(!modifiers.is_empty(), FOREIGN_CLAUSE)?;
        match group_by {
            GroupByExpr::All(_) => self.use_fields(&fields),
            GroupByExpr::Expressions(keys, _) => self.expressions(keys, &scope)?,
        }
        match distinct {
            None | Some(Distinct::All) => {}
            Some(Distinct::Distinct) => self.use_fields(&fields),
            Some(Distinct::On(keys)) => self.expressions(keys, &scope)?,
        }
        for definition in named_window {
            match &definition.1 {
                NamedWindowExpr::NamedWindow(_) => {}
                NamedWindowExpr::WindowSpec(window) => self.window(window, &scope)?,
            }
        }
        self.order_by(order_by, &scope)?;
        Ok(fields)
    }

    fn select_item(&mut self, item: &'a SelectItem, scope: &Scope<'_, 'a>) -> Fields<'a> {
        match item {
            SelectItem::UnnamedExpr(expr) => {
                self.expression(expr, scope)?;
                Ok(vec![implied_name(expr).map(Field::named).unwrap_or_default()])
            }
            SelectItem::ExprWithAlias { expr, alias } => {
                self.expression(expr, scope)?;
                Ok(vec![Field::named(&alias.value)])
            }
            SelectItem::Wildcard(options) => self.star(every_field(scope.sources), options, scope),
            SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), options) => {
                let source = plain(name).and_then(|name| scope.sources.iter().find(|source| source.is(&name.value)));
                let source = source.ok_or_else(|| Refusal::UnknownTable(name.to_string()))?;
                let fields = source.fields.iter().map(|field| Field { hidden: false, ..field.clone() });
                self.star(fields.collect(), options, scope)
            }
            _ => Err(Refusal::Unsupported("this kind of select item")),
        }
    }

    fn star(
        &mut self,
        mut fields: Vec<Field<'a>>,
        options: &'a WildcardAdditionalOptions,
        scope: &Scope<'_, 'a>,
    ) -> Fields<'a> {
        let WildcardAdditionalOptions {
            wildcard_token: _,
            opt_ilike,
            opt_exclude,
            opt_except,
            opt_replace,
            opt_rename,
            opt_alias,
        } = options;
        forbid(opt_ilike.is_some() || opt_except.is_some() || opt_alias.is_some(), FOREIGN_CLAUSE)?;
        let position = |fields: &[Field], name: &str| {
            fields.iter().position(|field| field.is(name)).ok_or_else(|| Refusal::UnknownColumn(name.to_owned()))
        };
        let excluded = match opt_exclude {
            None => &[],
            Some(ExcludeSelectItem::Single(name)) => std::slice::from_ref(name),
            Some(ExcludeSelectItem::Multiple(names)) => names.as_slice(),
        };
        for name in excluded {
            let column = name.0.last().and_then(|part| part.as_ident()).map_or("", |ident| &ident.value);
            fields.remove(position(&fields, column)?);
            if plain(name).is_some() {
                fields.retain(|field| !field.is(column));
            }
        }
        for item in opt_replace.iter().flat_map(|replace| &replace.items) {
            self.expression(&item.expr, scope)?;
            let index = position(&fields, &item.column_name.value)?;
            fields[index].origins.clear();
        }
        let renamed = match opt_rename {
            None => &[],
            Some(RenameSelectItem::Single(item)) => std::slice::from_ref(item),
            Some(RenameSelectItem::Multiple(items)) => items.as_slice(),
        };
        for item in renamed {
            let index = position(&fields, &item.ident.value)?;
            fields[index].name = Some(item.alias.value.as_str().into());
        }
        Ok(fields)
    }

    fn order_by(&mut self, order_by: Option<&'a OrderBy>, scope: &Scope<'_, 'a>) -> Result<(), Refusal> {
        let Some(OrderBy { kind, interpolate }) = order_by else { return Ok(()) };
        forbid(interpolate.is_some(), FOREIGN_CLAUSE)?;
        let OrderByKind::Expressions(keys) = kind else {
            self.use_fields(scope.aliases);
            return Ok(());
        };
        for key in keys {
            let key = sort_key(key)?;
            // Only here does a result column's name come before a table column's.
            let result_column = match key {
                Expr::Identifier(name) => find(scope.aliases, &name.value),
                _ => None,
            };
            match result_column {
                Some(field) => self.use_fields([field]),
                None => self.expression(key, scope)?,
            }
        }
        Ok(())
    }

    fn limit(
        &mut self,
        limit: Option<&'a LimitClause>,
        fetch: Option<&'a Fetch>,
        scope: &Scope<'_, 'a>,
    ) -> Result<(), Refusal> {
        match limit {
            None => {}
            Some(LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
                self.expressions(limit.iter().chain(offset.iter().map(|offset| &offset.value)), scope)?;
            }
            Some(_) => return Err(Refusal::Unsupported(FOREIGN_CLAUSE)),
        }
        self.expressions(fetch.and_then(|fetch| fetch.quantity.as_ref()), scope)
    }
}

pub(super) const FOREIGN_CLAUSE: &str = "a clause from another SQL dialect";

pub(super) fn every_field<'a>(sources: &[Source<'a>]) -> Vec<Field<'a>> {
    sources.iter().flat_map(|source| &source.fields).filter(|field| !field.hidden).cloned().collect()
}

fn stack_by_name<'a>(fields: &mut Vec<Field<'a>>, others: Vec<Field<'a>>) -> Result<(), Refusal> {
    for other in others {
        match fields.iter_mut().find(|field| other.name.as_ref().is_some_and(|name| field.is(name))) {
            Some(field) => field.stack(other),
            None => fields.push(other),
        }
    }
    limit_width(fields.len())
}

/// The name that a bare column keeps in a result.
pub(super) fn implied_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Identifier(name) => Some(&name.value),
        Expr::CompoundIdentifier(parts) => parts.last().map(|name| name.value.as_str()),
        Expr::Nested(inner) => implied_name(inner),
        _ => None,
    }
}
