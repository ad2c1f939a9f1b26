//! A workbook: a sheet for each answer's exhibits, one of typed cells for each table, and one for the record.

mod view;

use std::io::{Seek, Write};

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use serde_json::Value;

use crate::document::{Block, Document, Sheet, Whole, unemphasised};
use crate::error::ReportError;

/// Excel keeps 15 digits, so a longer whole number is written as text.
const LARGEST_EXACT: u64 = 999_999_999_999_999;
/// Longer text goes on in the next row, since Excel shows only so much of one.
const LONGEST_LINE: usize = 2_000;

/// Under a sheet's heading.
pub const MOST_SHEET_ROWS: u64 = 1_048_575;

impl From<XlsxError> for ReportError {
    fn from(error: XlsxError) -> Self {
        match error {
            XlsxError::IoError(cause) => cause.into(),
            other => Self::Refused(format!("Excel cannot hold this ({other}). Choose another format.")),
        }
    }
}

pub fn write(document: &Document, whole: Whole, out: impl Write + Seek + Send) -> Result<(), ReportError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_title(&document.footer));
    if !document.front.is_empty() {
        record(workbook.add_worksheet().set_name("Contents")?, &document.front, 60)?;
    }
    let views = |workbook: &mut Workbook, leads: bool| {
        let mut own = document.views.iter().filter(|view| view.leads == leads);
        own.try_for_each(|each| view::write(workbook.add_worksheet().set_name(&each.name)?, each))
    };
    views(&mut workbook, true)?;
    for sheet in &document.sheets {
        let is_long = sheet.cut_from.is_some();
        let worksheet = if is_long { workbook.add_worksheet_with_constant_memory()? } else { workbook.add_worksheet() };
        data(worksheet.set_name(&sheet.name)?, sheet, whole)?;
    }
    views(&mut workbook, false)?;
    record(workbook.add_worksheet().set_name("Record")?, &document.blocks, 28)?;
    Ok(workbook.save_to_writer(out)?)
}

/// The rows are gone through twice, since a column's type and width come of all its values.
fn data(worksheet: &mut Worksheet, sheet: &Sheet, whole: Whole) -> Result<(), ReportError> {
    let mut columns: Vec<_> = sheet.labels.iter().map(|label| (label.chars().count() + 3, true)).collect();
    sheet.each_row(whole, &mut |row| {
        for ((longest, is_dates), value) in columns.iter_mut().zip(row).filter(|(_, value)| !value.is_null()) {
            *longest =
                (*longest).max(value.as_str().map_or_else(|| value.to_string().len(), |text| text.chars().count() + 2));
            // One partial date keeps the whole column text, so that it still sorts.
            *is_dates = *is_dates && value.as_str().and_then(date).is_some();
        }
        Ok(())
    })?;
    let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
    let text = Format::new().set_num_format("@");
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|picture| Format::new().set_num_format(picture));
    for ((label, (longest, _)), column) in sheet.labels.iter().zip(&columns).zip(0..=u16::MAX) {
        worksheet.write_string_with_format(0, column, label, &heading)?;
        worksheet.set_column_width(column, (longest + 1).clamp(8, 50) as f64)?;
    }
    let mut row = 0;
    sheet.each_row(whole, &mut |cells| {
        row += 1;
        for ((value, (_, is_dates)), column) in cells.iter().zip(&columns).zip(0..=u16::MAX) {
            match value {
                Value::Null => continue,
                Value::String(written) if *is_dates && let Some(date) = date(written) => worksheet
                    .write_datetime_with_format(row, column, date, if written.len() > 10 { &moment } else { &day }),
                Value::String(written) => worksheet.write_string_with_format(row, column, written, &text),
                Value::Bool(flag) => worksheet.write_boolean(row, column, *flag),
                Value::Number(number) if is_exact(number) => {
                    worksheet.write_number(row, column, number.as_f64().unwrap_or_default())
                }
                other => worksheet.write_string_with_format(row, column, other.to_string(), &text),
            }?;
        }
        Ok(())
    })?;
    worksheet.autofilter(0, 0, row, sheet.labels.len().saturating_sub(1) as u16)?;
    worksheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
    Ok(())
}

fn is_exact(number: &serde_json::Number) -> bool {
    number.is_f64() || number.as_i64().is_some_and(|whole| whole.unsigned_abs() <= LARGEST_EXACT)
}

/// A whole ISO date, or a date and time to the second, that Excel can hold.
fn date(text: &str) -> Option<ExcelDateTime> {
    let shape = text.replace(|letter: char| letter.is_ascii_digit(), "0");
    let is_whole = ["0000-00-00", "0000-00-00T00:00:00"].contains(&shape.as_str());
    is_whole.then(|| ExcelDateTime::parse_from_str(text).ok()).flatten()
}

fn record(worksheet: &mut Worksheet, blocks: &[Block], name_width: u8) -> Result<(), XlsxError> {
    let plain = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let bold = plain.clone().set_bold();
    worksheet.set_column_width(0, name_width)?.set_column_width(1, 110)?.set_landscape().set_print_fit_to_pages(1, 0);
    let mut row = 0;
    let mut line = |name: &str, text: &str, is_heading: bool| {
        row += u32::from(is_heading && row > 0);
        let format = if is_heading { &bold } else { &plain };
        worksheet.write_string_with_format(row, 0, name, format)?;
        let letters: Vec<_> = text.chars().collect();
        for part in letters.chunks(LONGEST_LINE) {
            worksheet.write_string_with_format(row, 1, String::from_iter(part), format)?;
            row += 1;
        }
        row += u32::from(letters.is_empty());
        Ok::<_, XlsxError>(())
    };
    for block in blocks {
        match block {
            Block::Title(text) => line("Title", text, true)?,
            Block::Cover { title, subtitle } => line(title, subtitle, true)?,
            Block::Heading(text) => line(text, "", true)?,
            Block::Subheading(text) => line("Part", text, false)?,
            Block::Sentence(text) => line("Answer", &unemphasised(text), false)?,
            Block::Note(text) | Block::Warning(text) | Block::Code(text) => line("", text, false)?,
            Block::Facts(facts) | Block::SmallPrint(facts) => {
                facts.iter().try_for_each(|(name, text)| line(name, text, false))?
            }
            Block::Table(table) => {
                for cells in &table.rows {
                    let rest = table.columns.iter().zip(cells).skip(1);
                    let rest: Vec<_> = rest.map(|(column, text)| format!("{}: {text}", column.heading)).collect();
                    line(&cells[0], &rest.join("; "), false)?;
                }
            }
            Block::Result(_) | Block::Exhibit(_) | Block::Contents(_) => {}
        }
    }
    Ok(())
}
