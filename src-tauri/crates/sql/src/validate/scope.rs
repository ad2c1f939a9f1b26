//! The names that one part of a query can see.

use std::borrow::Cow;

use sqlparser::ast::{Ident, ObjectName, ObjectNamePart, TableAlias};

use crate::refusal::{Refusal, forbid};

/// `SELECT *, *` doubles a table's width at each step.
const MAX_FIELDS: usize = 5000;

/// A dataset and one of its columns.
pub(super) type Origin<'a> = (&'a str, &'a str);

/// A column of a table or of a query's result.
#[derive(Clone, Default)]
pub(super) struct Field<'a> {
    /// `None` for an expression without an alias.
    pub name: Option<Cow<'a, str>>,
    /// The study's columns that using this field uses.
    pub origins: Vec<Origin<'a>>,
    /// Left out of a bare `*`, as the second copy of a `USING` column is.
    pub hidden: bool,
}

impl<'a> Field<'a> {
    pub fn named(name: impl Into<Cow<'a, str>>) -> Self {
        Field { name: Some(name.into()), ..Field::default() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// Makes this the field that `other` is stacked under in a union.
    pub fn stack(&mut self, other: Field<'a>) {
        self.origins.extend(other.origins);
        self.origins.sort_unstable();
        self.origins.dedup();
    }
}

pub(super) fn find<'f, 'a>(fields: &'f [Field<'a>], name: &str) -> Option<&'f Field<'a>> {
    fields.iter().find(|field| field.is(name))
}

pub(super) fn limit_width(fields: usize) -> Result<(), Refusal> {
    if fields > MAX_FIELDS { Err(Refusal::TooComplex) } else { Ok(()) }
}

/// One item of a `FROM` clause.
#[derive(Default)]
pub(super) struct Source<'a> {
    pub name: Option<&'a str>,
    pub fields: Vec<Field<'a>>,
    /// A stored table also answers to `rowid`.
    pub is_stored: bool,
}

impl<'a> Source<'a> {
    pub fn new(name: Option<&'a str>, fields: Vec<Field<'a>>) -> Self {
        Source { name, fields, is_stored: false }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn aliased(mut self, alias: Option<&'a TableAlias>) -> Result<Self, Refusal> {
        if let Some(TableAlias { explicit: _, name, columns, at }) = alias {
            forbid(at.is_some() || columns.iter().any(|column| column.data_type.is_some()), "this kind of alias")?;
            self.name = Some(&name.value);
            for (field, column) in self.fields.iter_mut().zip(columns) {
                field.name = Some(Cow::Borrowed(&column.name.value));
            }
        }
        Ok(self)
    }
}

#[derive(Default, Clone, Copy)]
pub(super) struct Scope<'s, 'a> {
    pub sources: &'s [Source<'a>],
    /// The select list so far, or a lambda's parameters. A column of the same name comes first.
    pub aliases: &'s [Field<'a>],
    pub outer: Option<&'s Scope<'s, 'a>>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn inner(&'s self, sources: &'s [Source<'a>], aliases: &'s [Field<'a>]) -> Self {
        Scope { sources, aliases, outer: Some(self) }
    }

    /// What `name` or `table.name` stands for, looking outwards.
    pub fn resolve(&self, table: Option<&str>, name: &str) -> Option<&'s [Origin<'a>]> {
        let mut sources = self.sources.iter().filter(|source| table.is_none_or(|table| source.is(table)));
        let column = sources.clone().find_map(|source| find(&source.fields, name));
        let field = column.or_else(|| find(self.aliases, name).filter(|_| table.is_none()));
        match field {
            Some(field) => Some(&field.origins),
            None if name.eq_ignore_ascii_case("rowid") && sources.any(|source| source.is_stored) => Some(&[]),
            None => self.outer?.resolve(table, name),
        }
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.sources.iter().any(|source| source.is(name)) || self.outer.is_some_and(|outer| outer.has_table(name))
    }
}

/// A name that has one part.
pub(super) fn plain(name: &ObjectName) -> Option<&Ident> {
    match name.0.as_slice() {
        [ObjectNamePart::Identifier(ident)] => Some(ident),
        _ => None,
    }
}
