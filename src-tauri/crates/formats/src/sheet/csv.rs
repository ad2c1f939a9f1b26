//! Delimited text. The parser is our own because it must tell `NA` from `"NA"`, allow a space before a quote, and
//! notice a quote that never closes.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::{Book, Cell, Row, Visitor};
use crate::error::recognise;
use crate::text::{Decoder, decode};
use crate::{FormatError, limits};

const DELIMITERS: [u8; 4] = [b'|', b'\t', b';', b','];
const SAMPLE_BYTES: u64 = 256 << 10;

pub struct Csv {
    path: PathBuf,
    delimiter: u8,
    decoder: Decoder,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Bare,
    Quoted,
    /// Just past a quote, which either closed the field or is the first of a pair.
    Closed,
}

fn sample(path: &Path, decoder: &Decoder) -> Result<Vec<u8>, FormatError> {
    let mut sample = Vec::new();
    decoder.stream(File::open(path)?).take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    Ok(sample)
}

/// Whether a text file opens with a row of column names. Submissions also use `.txt` for programs and logs.
pub fn names_subjects(path: &Path) -> Result<bool, FormatError> {
    let sample = sample(path, &Decoder::default())?;
    let line = decode(sample.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());
    Ok(line.split(DELIMITERS.map(char::from)).any(|name| name.trim_matches([' ', '"']).eq_ignore_ascii_case("USUBJID")))
}

impl Csv {
    pub fn open(path: &Path, decoder: Decoder) -> Result<Self, FormatError> {
        let sample = sample(path, &decoder)?;
        let start = &sample[..sample.len().min(512)];
        let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
        if sample.trim_ascii().is_empty() {
            return Err(FormatError::Empty);
        } else if recognise(start).is_some() || controls * 10 > start.len() {
            return Err(FormatError::wrong_format("a text file of rows and columns", start));
        }
        Ok(Self { path: path.to_owned(), delimiter: delimiter(&decode(&sample).to_ascii_uppercase()), decoder })
    }
}

/// The one that Excel's `sep=` line states, else the commonest in the header, else the commonest in the first lines.
fn delimiter(sample: &str) -> u8 {
    if let Some(stated) = sample.trim_start_matches('"').strip_prefix("SEP=").and_then(|rest| rest.bytes().next()) {
        return stated;
    }
    let lines = || sample.split(['\r', '\n']).filter(|line| !line.is_empty()).take(super::TOP_ROWS);
    let count = |line: &str, delimiter: u8| line.bytes().filter(|byte| *byte == delimiter).count();
    let header = lines().find(|line| line.contains("USUBJID") && DELIMITERS.iter().any(|mark| count(line, *mark) > 0));
    let score = |delimiter: &u8| {
        let lines_with = lines().filter(|line| count(line, *delimiter) > 0).count();
        (
            header.map(|line| count(line, *delimiter)),
            lines_with,
            lines().map(|line| count(line, *delimiter)).sum::<usize>(),
        )
    };
    DELIMITERS.into_iter().max_by_key(score).unwrap_or(b',')
}

impl Book for Csv {
    fn sheets(&self) -> Vec<Option<String>> {
        vec![None]
    }

    fn delimiter(&self) -> Option<u8> {
        Some(self.delimiter)
    }

    fn scan(&mut self, _sheet: usize, visit: &mut Visitor) -> Result<(), FormatError> {
        let file = File::open(&self.path)?;
        let length = file.metadata()?.len() as f64;
        let mut input = self.decoder.stream(file);
        let mut parser = Parser::new(self.delimiter, self.decoder.clone());
        while let chunk @ [_, ..] = input.fill_buf()? {
            for byte in chunk {
                if let Some(row) = parser.take(*byte)?
                    && visit(Row { done: parser.position as f64 / length, ..row })?.is_break()
                {
                    return Ok(());
                }
            }
            let length = chunk.len();
            input.consume(length);
        }
        parser.finish()?.map_or(Ok(()), |row| visit(row).map(drop))
    }
}

struct Parser {
    decoder: Decoder,
    delimiter: u8,
    state: State,
    field: Vec<u8>,
    row: Row,
    line: u64,
    position: u64,
    row_start: u64,
    previous: u8,
    has_bare_field: bool,
    /// Whether the first row quoted every field, as R does. R then writes a missing value as a bare NA.
    quotes_text: Option<bool>,
}

impl Parser {
    fn new(delimiter: u8, decoder: Decoder) -> Self {
        Self {
            decoder,
            delimiter,
            state: State::Bare,
            field: Vec::new(),
            row: Row { number: 1, ..Row::default() },
            line: 1,
            position: 0,
            row_start: 0,
            previous: 0,
            has_bare_field: false,
            quotes_text: None,
        }
    }

    /// Takes a byte, and gives the row that it completes.
    fn take(&mut self, byte: u8) -> Result<Option<Row>, FormatError> {
        let previous = std::mem::replace(&mut self.previous, byte);
        self.position += 1;
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        if self.position - self.row_start > limits::ROW_BYTES as u64 || self.row.cells.len() > limits::SHEET_COLUMNS {
            return Err(FormatError::PastLimit(format!(
                "row {} has more than {} columns or {} MB, or a quote that never closes",
                self.row.number,
                limits::COLUMNS,
                limits::ROW_BYTES >> 20
            )));
        }
        match (self.state, byte) {
            (State::Quoted, b'"') => self.state = State::Closed,
            (State::Quoted, _) => self.field.push(byte),
            (State::Closed, b'"') => {
                self.field.push(byte);
                self.state = State::Quoted;
            }
            (_, b'\r' | b'\n') => return Ok(self.end_row()),
            _ if byte == self.delimiter => self.end_field(),
            (State::Bare, b'"') if self.field.iter().all(|byte| *byte == b' ') => self.state = State::Quoted,
            (State::Bare, _) => self.field.push(byte),
            (State::Closed, b' ') => {}
            (State::Closed, _) => {
                let row = self.row.number;
                return Err(FormatError::Damaged(format!(
                    "row {row} has a stray quote. Inside a value, write it twice"
                )));
            }
        }
        Ok(None)
    }

    fn end_field(&mut self) {
        let is_bare = std::mem::replace(&mut self.state, State::Bare) == State::Bare;
        let is_missing = is_bare && self.field == b"NA" && self.quotes_text == Some(true);
        self.row.cells.push(if is_missing {
            Cell::default()
        } else {
            Cell::typed(&self.decoder.streamed_text(&self.field))
        });
        self.has_bare_field |= is_bare;
        self.field.clear();
    }

    fn end_row(&mut self) -> Option<Row> {
        self.end_field();
        self.row_start = self.position;
        let has_bare_field = std::mem::take(&mut self.has_bare_field);
        let row = std::mem::replace(&mut self.row, Row { number: self.line, ..Row::default() });
        row.filled().next()?;
        self.quotes_text.get_or_insert(!has_bare_field);
        Some(row)
    }

    fn finish(mut self) -> Result<Option<Row>, FormatError> {
        if self.state == State::Quoted {
            return Err(FormatError::CutShort(format!("a quote in row {} never closes", self.row.number)));
        }
        // Old DOS programs end a file with this character.
        self.field.pop_if(|byte| *byte == 0x1a);
        Ok(self.end_row().map(|row| Row { done: 1.0, is_unfinished: true, ..row }))
    }
}
