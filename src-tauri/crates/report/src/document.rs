//! What an export says, apart from how any format sets it.

use serde_json::Value;

use crate::chart::Drawing;

pub struct Document {
    pub title: String,
    /// Repeated on every page, so that a loose one can be placed.
    pub footer: String,
    pub blocks: Vec<Block>,
    /// The tables again, unrounded, for spreadsheets.
    pub sheets: Vec<Sheet>,
}

pub enum Block {
    /// Starts a part of the document, on a new page where there are pages.
    Title(String),
    Heading(String),
    /// An answer's sentence, in which a pair of `**` marks emphasis.
    Sentence(String),
    Note(String),
    Warning(String),
    Facts(Vec<(String, String)>),
    Table(Table),
    /// A table whose values are also in a [`Sheet`].
    Result(Table),
    Code(String),
    Figure(Drawing),
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// The places of the columns that say which row this is.
    pub key_columns: Vec<usize>,
}

pub struct Column {
    pub heading: String,
    pub is_numeric: bool,
}

impl Table {
    /// A heading that starts with `>` is over numbers.
    pub fn of(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let column = |heading: &&str| Column {
            heading: heading.trim_start_matches('>').to_owned(),
            is_numeric: heading.starts_with('>'),
        };
        Self { columns: headings.iter().map(column).collect(), rows: rows.into_iter().collect(), key_columns: vec![0] }
    }
}

pub struct Sheet {
    pub name: String,
    /// Columns that tell this sheet's rows from the others' when all are in one file.
    pub origin: Vec<(&'static str, String)>,
    pub names: Vec<String>,
    pub labels: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// A sentence's parts, and whether each is emphasised. An unpaired `**` stays as text.
pub fn emphasis(sentence: &str) -> Vec<(&str, bool)> {
    let (mut parts, mut rest) = (Vec::new(), sentence);
    while let Some((before, opened)) = rest.split_once("**")
        && let Some((strong, after)) = opened.split_once("**")
    {
        parts.extend([(before, false), (strong, true)]);
        rest = after;
    }
    parts.push((rest, false));
    parts
}

pub fn unemphasised(sentence: &str) -> String {
    emphasis(sentence).into_iter().map(|(text, _)| text).collect()
}

/// Leaves out the facts that have nothing to say.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> Block {
    let stated = facts.into_iter().filter(|(_, text)| !text.is_empty());
    Block::Facts(stated.map(|(name, text)| (name.to_owned(), text)).collect())
}
