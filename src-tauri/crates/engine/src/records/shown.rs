//! Whether each number that an answer shows is one that another setting-out of the same rows shows in the same place.
//!
//! Wording and layout differ between versions. So each clause and cell is found by its letters alone, and one that has
//! no counterpart may only hold numbers of the counterparts that are left over.

use std::collections::{HashMap, HashSet};

use sage_api::{CellChange, Exhibit, Grid, GridColumn, Response, RowChange, RowChangeKind};
use serde_json::Value;

use crate::pipeline::execute::same;
use crate::wording::CLAIM;

pub struct Found {
    pub changes: Vec<RowChange>,
    pub is_reworded: bool,
}

/// A clause or a cell.
struct Piece {
    /// Its table and line, or the kind of text that it is in.
    place: String,
    column: String,
    text: String,
    /// A warning also comes of how the question was worded, which a replay does not know.
    is_warning: bool,
}

impl Piece {
    fn whole(&self) -> String {
        format!("{} {} {}", self.place, self.column, self.text)
    }

    fn letters(&self) -> String {
        self.whole().chars().filter(|own| own.is_alphabetic()).collect()
    }

    fn change(&self, kind: RowChangeKind, before: &str, after: &str) -> RowChange {
        let cell = CellChange { column: self.column.clone(), before: before.into(), after: after.into() };
        RowChange { row: self.place.clone(), kind, cells: vec![cell], subjects: None }
    }
}

/// Each with its sign, and the "<" or ">" of a bound.
fn numbers(text: &str) -> Vec<String> {
    let text = text.replace("< ", "<").replace("> ", ">").replace('−', "-");
    let runs = text.split(|own: char| !own.is_ascii_digit() && !"-.,<>".contains(own));
    let trimmed = runs.map(|run| run.trim_end_matches(|own: char| !own.is_ascii_digit()).replace(',', ""));
    trimmed.filter(|run| !run.is_empty()).collect()
}

fn clauses(place: &str, text: &str) -> Vec<Piece> {
    let text = text.replace("**", "").replace("; ", ". ");
    let piece = |clause: &str| Piece {
        place: place.to_owned(),
        column: String::new(),
        text: clause.trim_end_matches('.').to_owned(),
        is_warning: place == "Warning",
    };
    text.split(". ").filter(|clause| !clause.starts_with(CLAIM)).map(piece).collect()
}

fn cells(grid: &Grid) -> Vec<Piece> {
    let piece = |place: &str, column: &str, text: &str| Piece {
        place: place.to_owned(),
        column: column.to_owned(),
        text: text.to_owned(),
        is_warning: false,
    };
    let over = |own: &GridColumn| own.over.iter().map(|over| format!("{} ", over.heading)).collect::<String>();
    let headings: Vec<_> = grid.columns.iter().map(|own| over(own) + &own.heading).collect();
    let sizes = grid.columns.iter().zip(&headings).flat_map(|(own, heading)| {
        own.aside
            .iter()
            .chain(own.over.iter().flat_map(|over| &over.aside))
            .map(|aside| piece(&grid.title, heading, &aside.text))
    });
    let mut pieces: Vec<_> = sizes.chain(grid.notes.iter().flat_map(|note| clauses("Note", note))).collect();
    let mut path: Vec<&str> = Vec::new();
    for line in &grid.lines {
        path.resize(line.depth.into(), "");
        path.push(line.cells.first().map_or("", |cell| &cell.text));
        let place = format!("{} {}", grid.title, path.join(" · ")).trim().to_owned();
        pieces.push(piece(&place, "", ""));
        let heading = |at: usize| headings.get(at).map_or("", String::as_str);
        pieces.extend(line.cells.iter().enumerate().skip(1).map(|(at, cell)| piece(&place, heading(at), &cell.text)));
    }
    pieces
}

fn pieces(response: &Response) -> Vec<Piece> {
    let exhibits = response.exhibits.iter().flat_map(|exhibit| match exhibit {
        Exhibit::Table(grid) => cells(grid),
        Exhibit::Figure(figure) => cells(&sage_report::draw(figure, 0.0).table),
        Exhibit::Text { title, paragraphs } => paragraphs.iter().flat_map(|own| clauses(title, own)).collect(),
    });
    let warnings = response.warnings.iter().flat_map(|warning| clauses("Warning", warning));
    response.answer.iter().flat_map(|said| clauses("Sentence", said)).chain(warnings).chain(exhibits).collect()
}

fn fractions(part: &Value, found: &mut Vec<f64>) {
    match part {
        Value::Array(items) => items.iter().for_each(|item| fractions(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| fractions(field, found)),
        other => found.extend(other.as_f64().filter(|_| other.is_f64())),
    }
}

/// In rising order.
fn sorted_fractions(part: &impl serde::Serialize) -> Vec<f64> {
    let mut found = Vec::new();
    fractions(&serde_json::json!(part), &mut found);
    found.sort_by(f64::total_cmp);
    found
}

/// The same, or two roundings of one of these values.
fn agree(first: &str, second: &str, values: &[f64]) -> bool {
    let span = |text: &str| {
        let (_, decimals) = text.split_once('.')?;
        let (number, half) = (text.parse::<f64>().ok()?, 0.5 / 10_f64.powi(decimals.len() as i32) + 1e-12);
        Some((number - half, number + half))
    };
    let is_rounding = |((a, b), (c, d)): ((f64, f64), (f64, f64))| {
        values.get(values.partition_point(|value| *value < a.max(c))).is_some_and(|value| *value <= b.min(d))
    };
    let is_equal = first == second || first.parse::<f64>().is_ok_and(|own| second.parse() == Ok(own));
    is_equal || span(first).zip(span(second)).is_some_and(is_rounding)
}

pub fn compare(file: &Response, today: &Response) -> Found {
    let values = sorted_fractions(&(&today.data, &today.totals));
    let (shown, expected) = (pieces(file), pieces(today));
    let mut waiting: HashMap<String, Vec<(&Piece, Vec<String>)>> = HashMap::new();
    for piece in expected.iter().rev() {
        waiting.entry(piece.letters()).or_default().push((piece, numbers(&piece.whole())));
    }
    let mut unmatched = Vec::new();
    for piece in &shown {
        let own = numbers(&piece.whole());
        let is_it = |(_, other): &(_, Vec<String>)| {
            own.len() == other.len() && own.iter().zip(other).all(|(a, b)| agree(a, b, &values))
        };
        let alike = waiting.entry(piece.letters()).or_default();
        match alike.iter().rposition(is_it) {
            Some(place) => drop(alike.remove(place)),
            None => unmatched.push(piece),
        }
    }
    let (mut changes, mut reworded) = (Vec::new(), Vec::new());
    for piece in unmatched {
        match waiting.get_mut(&piece.letters()).and_then(Vec::pop) {
            Some((other, _)) if other.place == piece.place => {
                changes.push(piece.change(RowChangeKind::Changed, &piece.text, &other.text))
            }
            Some((other, _)) => changes.push(piece.change(RowChangeKind::Changed, &piece.whole(), &other.whole())),
            None => reworded.extend((!piece.is_warning).then_some(piece)),
        }
    }
    let left: Vec<_> = waiting.into_values().flatten().filter(|(piece, _)| !piece.is_warning).collect();
    let spare: HashSet<_> = left.iter().flat_map(|(_, numbers)| numbers).collect();
    let is_given = |number: &String| spare.contains(number) || spare.iter().any(|other| agree(number, other, &values));
    let unfounded = reworded.iter().filter(|piece| !numbers(&piece.whole()).iter().all(is_given));
    changes.extend(unfounded.map(|piece| piece.change(RowChangeKind::Removed, &piece.text, "")));
    // With nothing reworded, a line or a sentence that is left over was taken out of the file.
    let has_figures = |response: &Response| !numbers(response.answer.as_deref().unwrap_or_default()).is_empty();
    let is_missed = |piece: &&Piece| match &*piece.place {
        "Sentence" => !has_figures(file) && !numbers(&piece.text).is_empty(),
        _ => piece.text.is_empty() && piece.column.is_empty() && reworded.is_empty() && !file.exhibits.is_empty(),
    };
    changes.extend(
        left.iter()
            .map(|(piece, _)| *piece)
            .filter(is_missed)
            .map(|own| own.change(RowChangeKind::Added, "", &own.text)),
    );
    changes.extend(moved_marks(file, today));
    Found { changes, is_reworded: !reworded.is_empty() }
}

/// A figure draws more than its table gives, such as each step of a curve.
fn moved_marks(file: &Response, today: &Response) -> Vec<RowChange> {
    let drawn = sorted_fractions(&today.exhibits);
    let is_drawn = |value: &f64| {
        let next = drawn.partition_point(|own| own < value);
        drawn[next.saturating_sub(1)..drawn.len().min(next + 1)]
            .iter()
            .any(|own| same(&(*own).into(), &(*value).into()))
    };
    let moved = |exhibit: &Exhibit| {
        let Exhibit::Figure(figure) = exhibit else { return None };
        let before = sorted_fractions(&figure.plot).into_iter().find(|value| !is_drawn(value))?.into();
        let cells = vec![CellChange { column: "A mark at".to_owned(), before, after: Value::Null }];
        Some(RowChange { row: figure.title.clone(), kind: RowChangeKind::Removed, cells, subjects: None })
    };
    file.exhibits.iter().filter_map(moved).collect()
}
