//! A sheet of exhibits, set as they are in print. Every cell is text: the numbers to compute with are on another sheet.

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Image, Worksheet, XlsxError};
use sage_api::{Exhibit, Figure, Tone};

use crate::document::{Block, Table, View, unemphasised};
use crate::figure;
use crate::palette::colour;
use crate::picture::png;

/// In characters.
const WIDEST_COLUMN: usize = 55;
const NARROWEST_SHEET: usize = 90;
/// In points, like the rest.
const LINE_HEIGHT: f64 = 15.0;
const FIGURE_WIDTH: f32 = 520.0;
const PIXELS_A_POINT: f32 = 2.0;
const TALLEST_ROW: f64 = 409.0;

struct Writer<'a> {
    worksheet: &'a mut Worksheet,
    widths: Vec<usize>,
    row: u32,
}

fn table_of(block: &Block) -> Option<Table> {
    match block {
        Block::Exhibit(Exhibit::Table(grid)) => Some(grid.into()),
        Block::Exhibit(Exhibit::Figure(figure)) => Some(figure::numbers(figure)),
        _ => None,
    }
}

fn text_format() -> Format {
    Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top)
}

pub fn write(worksheet: &mut Worksheet, view: &View) -> Result<(), XlsxError> {
    let tables: Vec<_> = view.blocks.iter().map(table_of).collect();
    let mut writer = Writer { worksheet, widths: widths(tables.iter().flatten()), row: 0 };
    for (width, column) in writer.widths.iter().zip(0..) {
        writer.worksheet.set_column_width(column, *width as f64)?;
    }
    writer.worksheet.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    let toned = |tone| text_format().set_font_color(Color::RGB(colour(tone)));
    for (block, table) in view.blocks.iter().zip(&tables) {
        match (block, table) {
            (Block::Exhibit(Exhibit::Figure(figure)), Some(numbers)) => writer.figure(figure, numbers)?,
            (_, Some(table)) => writer.table(table, tables.iter().flatten().count() == 1)?,
            (Block::Title(text), _) => writer.prose(text, &text_format().set_bold())?,
            (Block::Sentence(text), _) => writer.prose(&unemphasised(text), &text_format())?,
            (Block::Note(text), _) => writer.prose(text, &toned(Tone::Soft))?,
            (Block::Warning(text), _) => writer.prose(text, &toned(Tone::Caution))?,
            (Block::Exhibit(Exhibit::Text { title, paragraphs }), _) => {
                writer.row += 1;
                writer.prose(title, &text_format().set_bold())?;
                paragraphs.iter().try_for_each(|paragraph| writer.prose(paragraph, &text_format()))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Wide enough for every table on the sheet, and together for a line of prose.
fn widths<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<usize> {
    let mut widths = vec![0; 2];
    for table in tables {
        widths.resize(widths.len().max(table.columns.len()), 0);
        for (place, column) in table.columns.iter().enumerate() {
            let rows = table.rows.iter().enumerate().filter(|(row, _)| !table.is_banner(*row));
            let cells = rows.map(|(row, cells)| cells[place].chars().count() + 2 * usize::from(table.level(row).depth));
            let heading = column.heading.split_whitespace().map(|word| word.chars().count().max(10));
            widths[place] = widths[place].max((cells.chain(heading).max().unwrap_or(0) * 6 / 5 + 2).min(WIDEST_COLUMN));
        }
    }
    let short = NARROWEST_SHEET.saturating_sub(widths.iter().sum()) / widths.len();
    widths.iter().map(|width| width + short).collect()
}

impl Writer<'_> {
    /// Across the whole sheet. Excel does not fit a merged row to its text, so its height is set here.
    fn prose(&mut self, text: &str, format: &Format) -> Result<(), XlsxError> {
        if !text.is_empty() {
            let lines = textwrap::wrap(text, self.widths.iter().sum::<usize>()).len();
            self.worksheet.merge_range(self.row, 0, self.row, self.widths.len() as u16 - 1, text, format)?;
            self.worksheet.set_row_height(self.row, (LINE_HEIGHT * lines as f64).min(TALLEST_ROW))?;
            self.row += 1;
        }
        Ok(())
    }

    fn figure(&mut self, figure: &Figure, numbers: &Table) -> Result<(), XlsxError> {
        const SCREEN_PIXELS_A_POINT: f64 = 96.0 / 72.0;
        self.row += 1;
        self.prose(&figure.title, &text_format().set_bold())?;
        if let Some(png) = png(&figure::draw(figure, FIGURE_WIDTH), PIXELS_A_POINT) {
            let image = Image::new_from_buffer(&png)?;
            let points = |pixels: f64| pixels / f64::from(PIXELS_A_POINT);
            let rows = (points(image.height()) / LINE_HEIGHT).ceil() as u32;
            let scale = points(SCREEN_PIXELS_A_POINT);
            let image = image.set_scale_width(scale).set_scale_height(scale).set_alt_text(&figure.title);
            self.worksheet.insert_image(self.row, 0, &image)?;
            self.row += rows;
        }
        self.notes(&figure.notes)?;
        self.table(numbers, false)
    }

    fn notes(&mut self, notes: &[String]) -> Result<(), XlsxError> {
        let format = text_format().set_font_color(Color::RGB(colour(Tone::Soft)));
        notes.iter().try_for_each(|text| self.prose(text, &format))
    }

    fn table(&mut self, table: &Table, is_alone: bool) -> Result<(), XlsxError> {
        self.row += 1;
        self.prose(&table.title, &text_format().set_bold())?;
        let aligned =
            |is_numeric| text_format().set_align(if is_numeric { FormatAlign::Right } else { FormatAlign::Left });
        for (column, place) in table.columns.iter().zip(0..) {
            let format = aligned(column.is_numeric).set_align(FormatAlign::Bottom).set_bold();
            let format = format.set_background_color(Color::RGB(0xe2efec)).set_border_bottom(FormatBorder::Thin);
            self.worksheet.write_string_with_format(self.row, place, &column.heading, &format)?;
        }
        if is_alone {
            self.worksheet.set_repeat_rows(self.row, self.row)?;
        }
        self.row += 1;
        for (row, cells) in table.rows.iter().enumerate() {
            let level = table.level(row);
            if table.is_banner(row) {
                self.prose(&cells[0], &text_format().set_bold().set_indent(level.depth))?;
                continue;
            }
            for ((column, text), place) in table.columns.iter().zip(cells).zip(0..) {
                let format = aligned(column.is_numeric).set_indent(if place == 0 { level.depth } else { 0 });
                let format = if level.is_heading { format.set_bold() } else { format };
                self.worksheet.write_string_with_format(self.row, place, text, &format)?;
            }
            self.row += 1;
        }
        self.notes(&table.notes)
    }
}
