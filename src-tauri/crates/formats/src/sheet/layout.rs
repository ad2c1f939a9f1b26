//! Where a sheet's table is: its header, and which of the rows below are data.

use super::Row;
use super::survey::Survey;
use crate::FormatError;
use crate::text::non_blank;

const SUMMARY_WORDS: [&str; 9] =
    ["total", "totals", "grand total", "subtotal", "sum", "mean", "average", "count", "overall"];

pub struct Layout {
    /// One for each cell of the header row, blank ones included.
    pub names: Vec<String>,
    /// The header names a CDISC identifier.
    pub is_standard: bool,
    pub last_header_row: u64,
    labels: Option<Row>,
    subject: Option<usize>,
    /// A row under the header that belongs to no subject and holds no number.
    units_row: Option<u64>,
}

impl Layout {
    pub fn find(top: &[Row]) -> Option<Self> {
        let position = |row: &Row, name: &str| row.cells.iter().position(|cell| cell.text.eq_ignore_ascii_case(name));
        let widest = top.iter().map(|row| row.filled().count()).max()?;
        let is_wide = |row: &Row| row.filled().count() * 2 > widest;
        let naming =
            |name| top.iter().position(|row| position(row, name).is_some() && is_wide(row) && holds_names(row));
        let standard = naming("USUBJID").or_else(|| naming("STUDYID"));
        let first_wide = || top.iter().position(is_wide).filter(|index| widest > 1 && holds_names(&top[*index]));
        let index = standard.or_else(first_wide)?;
        let (header, subject) = (&top[index], position(&top[index], "USUBJID"));

        let holds_labels = |row: &&Row| {
            let text = subject.map(|subject| row.text(subject).to_lowercase()).unwrap_or_default();
            is_wide(row) && text.contains("subject ") && !text.contains(|character: char| character.is_ascii_digit())
        };
        let labels = top.get(index + 1).filter(holds_labels).or(top[..index].last().filter(holds_labels));
        let last_header_row = labels.map_or(0, |row| row.number).max(header.number);
        let holds_units = |row: &&Row| {
            let has_no_subject = subject.is_some_and(|subject| !row.text(subject).starts_with(char::is_alphanumeric));
            has_no_subject && row.filled().all(|text| text.parse::<f64>().is_err())
        };
        Some(Self {
            names: header.cells.iter().map(|cell| cell.text.clone()).collect(),
            is_standard: standard.is_some(),
            units_row: top.iter().find(|row| row.number > last_header_row).filter(holds_units).map(|row| row.number),
            last_header_row,
            labels: labels.cloned(),
            subject,
        })
    }

    pub fn is_data(&self, row: &Row) -> bool {
        let first = row.filled().next().unwrap_or_default();
        let subject = self.subject.map(|subject| row.text(subject));
        let is_summary = SUMMARY_WORDS.iter().any(|word| first.trim_end_matches(':').eq_ignore_ascii_case(word))
            && subject.is_some_and(|subject| subject.is_empty() || subject == first);
        let is_note = self.names.len() > 2
            && row.filled().nth(1).is_none()
            && (first.contains(' ') || !first.starts_with(char::is_alphanumeric));
        let repeats_header = || self.names.iter().enumerate().all(|(index, name)| row.text(index) == name);
        row.number > self.last_header_row
            && self.units_row != Some(row.number)
            && !(is_summary || is_note || repeats_header())
    }

    /// Refuses a row of delimited text whose values may have slipped into other columns.
    pub fn check_width(&self, row: &Row, first_row: &Row) -> Result<(), FormatError> {
        let (number, found) = (row.number, row.cells.len());
        let named = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let has_extra = row.cells.iter().skip(self.names.len()).any(|cell| !cell.text.is_empty());
        let (other, expected) = match found < named || has_extra {
            true => ("the header".to_owned(), self.names.len()),
            false if found == first_row.cells.len() => return Ok(()),
            false => (format!("row {}", first_row.number), first_row.cells.len()),
        };
        let cause = format!("row {number} has {found} values, but {other} has {expected}");
        Err(match row.is_unfinished && found < expected {
            true => FormatError::CutShort(cause),
            false => FormatError::Damaged(format!("{cause}. A value that holds the separator needs quotes")),
        })
    }

    /// The place and name of each column to keep. One with no name is dropped if it is empty or only numbers the rows.
    pub fn columns(&self, survey: &Survey) -> Vec<(usize, String)> {
        let column = |index: usize| match self.names.get(index).and_then(|name| non_blank(name)) {
            None if survey.columns[index].filled == 0 || (index == 0 && survey.columns[index].is_whole_numbers()) => {
                None
            }
            name => Some((index, name.unwrap_or_else(|| format!("COLUMN{}", index + 1)))),
        };
        (0..survey.columns.len()).filter_map(column).collect()
    }

    pub fn label(&self, index: usize) -> Option<String> {
        non_blank(self.labels.as_ref()?.text(index))
    }
}

/// Whether a row reads as column names, most of them beginning with a letter.
fn holds_names(row: &Row) -> bool {
    let is_name =
        |text: &&str| text.len() <= 100 && text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    row.filled().filter(is_name).count() * 10 >= row.filled().count() * 8
}
