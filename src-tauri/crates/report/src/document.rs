//! What an export says, apart from how any format sets it.

use sage_api::{Exhibit, Grid, GridColumn, GridLine, Opens};
use serde_json::Value;

use crate::error::ReportError;

#[derive(Default)]
pub struct Document {
    pub title: String,
    /// Repeated on every page, so that a loose one can be placed.
    pub footer: String,
    /// When it was exported, as UTC in ISO 8601.
    pub made_at: String,
    pub blocks: Vec<Block>,
    /// What a workbook opens on, where that is not a table.
    pub front: Vec<Block>,
    /// The exhibits again, for a workbook.
    pub views: Vec<View>,
    /// The tables again, unrounded, for spreadsheets.
    pub sheets: Vec<Sheet>,
}

pub enum Block {
    Cover {
        title: String,
        subtitle: String,
    },
    /// One entry for each title that follows. Only a format with pages has use for it.
    Contents(Vec<Entry>),
    /// Starts a part of the document, on a new page where there are pages.
    Title(String),
    Heading(String),
    Subheading(String),
    /// An answer's sentence, in which a pair of `**` marks emphasis.
    Sentence(String),
    Note(String),
    Warning(String),
    Facts(Vec<(String, String)>),
    SmallPrint(Vec<(String, String)>),
    Table(Table),
    /// A table whose values are also in a [`Sheet`].
    Result(Table),
    Code(String),
    Exhibit(Exhibit),
}

pub struct Entry {
    pub section: String,
    pub title: String,
}

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// One for each row, or none where the table is flat.
    pub levels: Vec<Level>,
    /// The places of the columns that say which row this is.
    pub key_columns: Vec<usize>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Level {
    pub depth: u8,
    pub is_heading: bool,
}

pub struct Column {
    /// So many of the heading's first lines stand once over neighbours that share them, where a format can span columns.
    pub shared_lines: usize,
    pub heading: String,
    pub is_numeric: bool,
}

impl Column {
    /// What it shares with its neighbours, and its own heading.
    pub fn parts(&self) -> (&str, &str) {
        let end = self.shared_lines.checked_sub(1).and_then(|last| self.heading.match_indices('\n').nth(last));
        end.map_or(("", &self.heading), |(end, _)| (&self.heading[..end], &self.heading[end + 1..]))
    }
}

impl Table {
    /// A heading that starts with `>` is over numbers.
    pub fn of(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let column = |heading: &&str| Column {
            heading: heading.trim_start_matches('>').to_owned(),
            is_numeric: heading.starts_with('>'),
            shared_lines: 0,
        };
        let columns = headings.iter().map(column).collect();
        Self { columns, rows: rows.into_iter().collect(), key_columns: vec![0], ..Self::default() }
    }

    pub fn level(&self, row: usize) -> Level {
        self.levels.get(row).copied().unwrap_or_default()
    }

    /// Whether a row is a heading with nothing beside it, and so may run across the table.
    pub fn is_banner(&self, row: usize) -> bool {
        self.level(row).is_heading
            && self.rows[row].split_first().is_some_and(|(_, rest)| rest.iter().all(String::is_empty))
    }

    /// The headings that a row stands under, from the outermost.
    pub fn headings_over(&self, row: usize) -> Vec<usize> {
        let (mut over, mut depth) = (Vec::new(), self.level(row).depth);
        for above in (0..row).rev() {
            let level = self.level(above);
            if level.depth < depth {
                depth = level.depth;
                over.splice(0..0, level.is_heading.then_some(above));
            }
        }
        over
    }
}

impl From<&Grid> for Table {
    fn from(Grid { title, columns, lines, notes, .. }: &Grid) -> Self {
        fn heading(GridColumn { heading: own, aside, over, .. }: &GridColumn) -> String {
            let lines = over.as_deref().map(heading).into_iter().chain([own.clone()]);
            lines.chain(aside.iter().map(|aside| aside.text.clone())).collect::<Vec<_>>().join("\n")
        }
        let column = |column: &GridColumn| Column {
            heading: heading(column),
            is_numeric: column.is_numeric,
            shared_lines: column.over.as_deref().map_or(0, |over| heading(over).split('\n').count()),
        };
        let names_subject = |place: &usize| {
            let cell = lines.first().and_then(|line| line.cells.get(*place));
            matches!(cell.and_then(|cell| cell.opens.as_ref()), Some(Opens::Subject(_) | Opens::Profile(_)))
        };
        let cells = |line: &GridLine| {
            (0..columns.len())
                .map(|place| line.cells.get(place).map(|cell| cell.text.clone()).unwrap_or_default())
                .collect()
        };
        Self {
            title: title.clone(),
            columns: columns.iter().map(column).collect(),
            rows: lines.iter().map(cells).collect(),
            levels: lines
                .iter()
                .map(|line| Level { depth: line.depth.min(2), is_heading: line.is_heading || line.is_total })
                .collect(),
            key_columns: vec![(0..columns.len()).find(names_subject).unwrap_or(0)],
            notes: notes.clone(),
        }
    }
}

/// An answer's sentence and exhibits, as one sheet.
pub struct View {
    pub name: String,
    pub blocks: Vec<Block>,
    /// Whether it says more than the unrounded rows, and so comes before them.
    pub leads: bool,
}

pub struct Sheet {
    pub name: String,
    /// Columns that tell this sheet's rows from the others' when all are in one file.
    pub origin: Vec<(&'static str, String)>,
    pub names: Vec<String>,
    pub labels: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// The id of the response, where `rows` are only the first of its rows.
    pub cut_from: Option<String>,
}

pub type Visit<'a> = &'a mut dyn FnMut(&[Value]) -> Result<(), ReportError>;

/// Hands over every row of the response with this id, in its columns, without holding them.
pub type Whole<'a> = &'a dyn Fn(&str, Visit) -> Result<(), ReportError>;

impl Sheet {
    pub fn each_row(&self, whole: Whole, visit: Visit) -> Result<(), ReportError> {
        match &self.cut_from {
            Some(id) => whole(id, visit),
            None => self.rows.iter().try_for_each(|row| visit(row)),
        }
    }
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
