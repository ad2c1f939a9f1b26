//! Excel workbooks. The usual kind, .xlsx, is streamed; .xls and .xlsb are read a sheet at a time.

use std::fs::File;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, open_workbook};

use super::{Book, Cell, Row, Visitor};
use crate::{FormatError, limits};

pub struct Workbook {
    file: Sheets<BufReader<File>>,
    sheets: Vec<String>,
}

fn damaged(cause: impl ToString) -> FormatError {
    FormatError::Damaged(cause.to_string())
}

impl Workbook {
    /// Goes by the content, because a workbook often keeps the extension of another Excel format.
    pub fn open(path: &Path) -> Result<Self, FormatError> {
        let mut start = Vec::new();
        File::open(path)?.take(80).read_to_end(&mut start)?;
        let file = if start.starts_with(b"PK") {
            let binary = |error| open_workbook(path).map(Sheets::Xlsb).map_err(|_| error);
            let workbook = open_workbook(path).map(Sheets::Xlsx).or_else(binary);
            workbook.map_err(|error: calamine::XlsxError| damaged(format!("{error}. It may have been cut short")))?
        } else if start.starts_with(b"\xd0\xcf\x11\xe0") {
            let explain = |error: calamine::XlsError| damaged(format!("{error}. It may be protected by a password"));
            Sheets::Xls(open_workbook(path).map_err(explain)?)
        } else {
            return Err(FormatError::wrong_format("an Excel workbook", &start));
        };
        let sheets = file.sheets_metadata().iter();
        let shown = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        Ok(Self { sheets: shown.map(|sheet| sheet.name.clone()).collect(), file })
    }
}

impl Book for Workbook {
    fn sheets(&self) -> Vec<Option<String>> {
        self.sheets.iter().cloned().map(Some).collect()
    }

    fn delimiter(&self) -> Option<u8> {
        None
    }

    fn scan(&mut self, sheet: usize, visit: &mut Visitor) -> Result<(), FormatError> {
        let name = &self.sheets[sheet];
        let Sheets::Xlsx(workbook) = &mut self.file else {
            let range = self.file.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            let cells = range.used_cells();
            let cells = cells.map(|(row, column, data)| Ok((top + row as u32, left as usize + column, cell(data, 0))));
            return gather(cells, range.end().unwrap_or_default().0, visit);
        };
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let last_row = reader.dimensions().end.0;
        // A format such as 000 is how a spreadsheet keeps the leading zeros of a number.
        let padded = reader.styles().iter().map(|style| {
            let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
            if code.bytes().all(|byte| byte == b'0') { code.len().min(32) } else { 0 }
        });
        let padded: Vec<_> = padded.collect();
        let cells = std::iter::from_fn(|| reader.next_cell_with_style_id().transpose()).map(|next| {
            let (found, style) = next.map_err(damaged)?;
            let (row, column) = found.get_position();
            Ok((row, column as usize, cell(&found.get_value().clone().into(), *padded.get(style).unwrap_or(&0))))
        });
        gather(cells, last_row, visit)
    }
}

/// Puts cells, given with their row and column, into rows.
fn gather(
    cells: impl Iterator<Item = Result<(u32, usize, Cell), FormatError>>,
    last_row: u32,
    visit: &mut Visitor,
) -> Result<(), FormatError> {
    let mut pending: Option<Row> = None;
    for next in cells {
        let (row, column, cell) = next?;
        let number = u64::from(row) + 1;
        if cell.text.is_empty() {
            continue;
        }
        if column > limits::SHEET_COLUMNS {
            return Err(FormatError::PastLimit(format!("row {number} has more than {} columns", limits::COLUMNS)));
        }
        if let Some(ControlFlow::Break(())) =
            pending.take_if(|row| row.number != number).map(&mut *visit).transpose()?
        {
            return Ok(());
        }
        let done = f64::from(row) / f64::from(last_row.max(1));
        let cells = &mut pending.get_or_insert_with(|| Row { number, done, ..Row::default() }).cells;
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
    }
    pending.map(visit).transpose().map(drop)
}

fn cell(data: &Data, digits: usize) -> Cell {
    match data {
        Data::Float(number) if number.fract() == 0.0 => Cell { text: format!("{number:0digits$}"), is_number: true },
        Data::Float(number) => Cell { text: number.to_string(), is_number: true },
        Data::Int(number) => Cell { text: format!("{number:0digits$}"), is_number: true },
        Data::Bool(is_true) => Cell::typed(if *is_true { "TRUE" } else { "FALSE" }),
        Data::DateTime(moment) => Cell::typed(&iso(moment)),
        Data::String(text) => Cell::typed(text),
        other => Cell::typed(&other.to_string()),
    }
}

fn iso(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        let seconds = (days * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (_, _, 0, 0) => format!("{date}T{hour:02}:{minute:02}"),
        (_, _, _, 0) => format!("{date}T{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date}T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
