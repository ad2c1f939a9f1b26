//! A workbook: a sheet for each answer's exhibits, one of typed cells for each table, and one for the record.

mod picture;
mod view;

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use serde_json::Value;

use crate::ReportError;
use crate::document::{Block, Document, Sheet, unemphasised};

/// Excel keeps 15 digits, so a longer whole number is written as text.
const LARGEST_EXACT: u64 = 999_999_999_999_999;
/// Longer text goes on in the next row, since Excel shows only so much of one.
const LONGEST_LINE: usize = 2_000;

pub fn write(document: &Document) -> Result<Vec<u8>, ReportError> {
    let build = || {
        let mut workbook = Workbook::new();
        workbook.set_properties(&DocProperties::new().set_title(&document.footer));
        if !document.front.is_empty() {
            record(workbook.add_worksheet().set_name("Contents")?, &document.front, 60)?;
        }
        for each in &document.views {
            view::write(workbook.add_worksheet().set_name(&each.name)?, each)?;
        }
        for sheet in &document.sheets {
            data(workbook.add_worksheet().set_name(&sheet.name)?, sheet)?;
        }
        record(workbook.add_worksheet().set_name("Record")?, &document.blocks, 28)?;
        workbook.save_to_buffer()
    };
    build().map_err(|error| ReportError(format!("Excel cannot hold this ({error}). Choose another format.")))
}

fn data(worksheet: &mut Worksheet, sheet: &Sheet) -> Result<(), XlsxError> {
    let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
    let text = Format::new().set_num_format("@");
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|picture| Format::new().set_num_format(picture));
    for ((place, label), column) in sheet.labels.iter().enumerate().zip(0..=u16::MAX) {
        worksheet.write_string_with_format(0, column, label, &heading)?;
        let values = || sheet.rows.iter().map(|row| &row[place]).zip(1..).filter(|(value, _)| !value.is_null());
        // One partial date keeps the whole column text, so that it still sorts.
        let is_dates = values().all(|(value, _)| value.as_str().and_then(date).is_some());
        for (value, row) in values() {
            match value {
                Value::String(written) => match date(written).filter(|_| is_dates) {
                    Some(date) => worksheet.write_datetime_with_format(
                        row,
                        column,
                        date,
                        if written.len() > 10 { &moment } else { &day },
                    ),
                    None => worksheet.write_string_with_format(row, column, written, &text),
                },
                Value::Bool(flag) => worksheet.write_boolean(row, column, *flag),
                Value::Number(number) if is_exact(number) => {
                    worksheet.write_number(row, column, number.as_f64().unwrap_or_default())
                }
                other => worksheet.write_string_with_format(row, column, other.to_string(), &text),
            }?;
        }
        let longest = values().map(|(value, _)| value.to_string().chars().count()).max().unwrap_or(0);
        worksheet.set_column_width(column, (longest.max(label.chars().count() + 3) + 1).clamp(8, 50) as f64)?;
    }
    worksheet.autofilter(0, 0, sheet.rows.len() as u32, sheet.labels.len().saturating_sub(1) as u16)?;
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
            Block::Result(_) | Block::Chart(_) | Block::Exhibit(_) | Block::Contents(_) => {}
        }
    }
    Ok(())
}
