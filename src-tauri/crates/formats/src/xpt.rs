//! SAS transport files, versions 5 and 8.
//!
//! A file is a run of 80-byte cards. Rows follow a member's headers end to end, with no count, and blanks pad the last
//! card. This reader is our own because the libraries take a file that was cut short for a smaller dataset.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use crate::table::{BATCH_ROWS, Output, Rows};
use crate::text::{Decoder, non_blank};
use crate::{Field, FieldType, FormatError, Schema, limits, sas};

const CARD: usize = 80;
const HEADER: &[u8] = b"HEADER RECORD*******";
const MEMBER_HEADERS: [&[u8]; 2] =
    [b"HEADER RECORD*******MEMBER  HEADER RECORD!!!!!!!", b"HEADER RECORD*******MEMBV8  HEADER RECORD!!!!!!!"];

type Card = [u8; CARD];

struct Variable {
    name: String,
    label: String,
    format: String,
    is_numeric: bool,
    width: usize,
}

struct Member {
    name: String,
    label: String,
    variables: Vec<Variable>,
    /// Only version 8 states it, and not every writer does.
    rows: Option<u64>,
}

struct Cards {
    file: BufReader<File>,
    length: u64,
    decoder: Decoder,
}

pub fn read(path: &Path, output: &mut Output) -> Result<(), FormatError> {
    let file = File::open(path)?;
    let mut cards =
        Cards { length: file.metadata()?.len(), file: BufReader::new(file), decoder: output.decoder.clone() };
    let mut start = Vec::new();
    cards.file.by_ref().take(CARD as u64).read_to_end(&mut start)?;
    if !start.starts_with(b"HEADER RECORD*******LIB") {
        return Err(FormatError::wrong_format("a SAS transport file", &start));
    }
    cards.bytes(2 * CARD)?;
    loop {
        let member = cards.member()?;
        let mut rows = output.begin(schema(&member, output))?;
        let has_next = cards.rows(&member, &mut rows)?;
        if let Some(stated) = member.rows.filter(|stated| *stated > rows.count) {
            return Err(FormatError::CutShort(format!("it states {stated} rows but holds {}", rows.count)));
        }
        if !has_next {
            return Ok(());
        }
    }
}

fn schema(member: &Member, output: &Output) -> Schema {
    let field = |variable: &Variable| {
        let label = non_blank(&variable.label);
        let marked = sas::number_type(&variable.name, label.as_deref(), &variable.format);
        let field_type =
            if variable.is_numeric { output.fit(&variable.name, marked, FieldType::Number) } else { FieldType::Text };
        Field { name: variable.name.clone(), label, field_type }
    };
    let fields = member.variables.iter().map(field).collect();
    Schema { member: non_blank(&member.name), label: non_blank(&member.label), fields, keys: Vec::new() }
}

impl Cards {
    fn bytes(&mut self, count: usize) -> Result<Vec<u8>, FormatError> {
        let mut bytes = vec![0; count];
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn card(&mut self) -> Result<Card, FormatError> {
        let mut card = [0; CARD];
        self.file.read_exact(&mut card)?;
        Ok(card)
    }

    fn header(&mut self, kind: &str) -> Result<Card, FormatError> {
        let card = self.card()?;
        if is_header(&card, kind) { Ok(card) } else { Err(missing_header(kind)) }
    }

    fn skip_padding(&mut self) -> Result<(), FormatError> {
        let position = self.file.stream_position()?;
        self.bytes((position.next_multiple_of(CARD as u64) - position) as usize).map(drop)
    }

    fn member(&mut self) -> Result<Member, FormatError> {
        let (header, decoder) = (self.header("MEMB")?, &self.decoder.clone());
        let is_v8 = is_header(&header, "MEMBV8");
        let description_length = count(&header[74..78]).filter(|length| [136, 140].contains(length));
        let description_length = description_length.ok_or_else(|| missing_header("MEMB"))? as usize;
        self.header("DSC")?;
        let name = text(decoder, &self.card()?[8..if is_v8 { 40 } else { 16 }]);
        let label = text(decoder, &self.card()?[32..72]);
        let variable_count = count(&self.header("NAM")?[53..58]).ok_or_else(|| missing_header("NAM"))?;
        let mut variables = (0..variable_count)
            .map(|_| variable(&self.bytes(description_length)?, is_v8, decoder))
            .collect::<Result<Vec<_>, _>>()?;
        self.skip_padding()?;
        let mut header = self.card()?;
        if is_header(&header, "LABELV") {
            self.long_labels(&header, &mut variables)?;
            header = self.card()?;
        }
        if !is_header(&header, "OBS") {
            return Err(missing_header("OBS"));
        }
        Ok(Member { name, label, variables, rows: count(&header[48..63]).filter(|_| is_v8) })
    }

    /// Version 8 keeps labels past 40 bytes and formats past 8 in a section of their own.
    fn long_labels(&mut self, header: &Card, variables: &mut [Variable]) -> Result<(), FormatError> {
        let parts = if is_header(header, "LABELV9") { 4 } else { 2 };
        let entries = header[48..].trim_ascii_start().split(|byte| *byte == b' ').next().and_then(count);
        for _ in 0..entries.ok_or_else(|| missing_header("LABEL"))? {
            let numbers: Vec<_> = self.bytes(2 + 2 * parts)?.chunks(2).map(short).collect();
            let texts = numbers[1..].iter().map(|length| Ok(text(&self.decoder.clone(), &self.bytes(*length)?)));
            let texts = texts.collect::<Result<Vec<_>, FormatError>>()?;
            let variable = variables.get_mut(numbers[0].wrapping_sub(1)).ok_or_else(|| missing_header("LABEL"))?;
            for (slot, text) in [&mut variable.name, &mut variable.label, &mut variable.format].into_iter().zip(texts) {
                if !text.is_empty() {
                    *slot = text;
                }
            }
        }
        self.skip_padding()
    }

    /// Reads a member's rows, and says whether another member follows.
    fn rows(&mut self, member: &Member, rows: &mut Rows) -> Result<bool, FormatError> {
        let width: usize = member.variables.iter().map(|variable| variable.width).sum();
        if width > limits::ROW_BYTES {
            return Err(FormatError::PastLimit(format!("a row is longer than {} MB", limits::ROW_BYTES >> 20)));
        }
        let batch_bytes = width * BATCH_ROWS.min(limits::ROW_BYTES / width);
        let mut position = self.file.stream_position()?;
        let mut buffer = Vec::new();
        loop {
            let held = buffer.len();
            // A card more than a batch, so that the padding at the end is never mistaken for rows of this batch.
            let wanted = (batch_bytes + CARD).saturating_sub(held).next_multiple_of(CARD);
            buffer.reserve(wanted);
            let read = self.file.by_ref().take(wanted as u64).read_to_end(&mut buffer)?;
            let starts_member = |card: &[u8]| MEMBER_HEADERS.iter().any(|header| card.starts_with(header));
            let next_member = buffer[held..].chunks(CARD).position(starts_member).map(|cards| cards * CARD);
            position += next_member.unwrap_or(read) as u64;
            let done = position as f64 / self.length as f64;
            if next_member.is_none() && read == wanted {
                push_rows(&buffer[..batch_bytes], width, member, rows, done, &self.decoder)?;
                buffer.drain(..batch_bytes);
                continue;
            }
            buffer.truncate(held + next_member.unwrap_or(read));
            let length = rows_length(&buffer, width).filter(|_| position.is_multiple_of(CARD as u64));
            let length = length.ok_or_else(|| {
                let row = rows.count + (buffer.len() / width) as u64 + 1;
                FormatError::CutShort(format!("it ends in the middle of {}, at row {row}", member.name))
            })?;
            push_rows(&buffer[..length], width, member, rows, done, &self.decoder)?;
            rows.flush(done)?;
            self.file.seek(SeekFrom::Start(position))?;
            return Ok(next_member.is_some());
        }
    }
}

fn variable(description: &[u8], is_v8: bool, decoder: &Decoder) -> Result<Variable, FormatError> {
    let text = |bytes| text(decoder, bytes);
    let long_name = is_v8.then(|| text(&description[88..120])).filter(|name| !name.is_empty());
    let name = long_name.unwrap_or_else(|| text(&description[8..16]));
    let width = short(&description[4..6]);
    let is_numeric = match (short(&description[..2]), width) {
        (1, 2..=8) => true,
        (2, 1..) => false,
        _ => return Err(FormatError::Damaged(format!("variable {name} has an impossible type or length"))),
    };
    Ok(Variable { name, label: text(&description[16..56]), format: text(&description[56..64]), is_numeric, width })
}

/// How much of a member's last bytes is rows. `None` if they stop part-way through one.
fn rows_length(bytes: &[u8], width: usize) -> Option<usize> {
    let is_padding = |tail: &[u8]| tail.iter().all(|byte| *byte == b' ');
    let mut length = bytes.len() - bytes.len() % width;
    let rest = &bytes[length..];
    if rest.len() >= CARD || !(is_padding(rest) || rest.iter().all(|byte| *byte == 0)) {
        return None;
    }
    while length >= width && bytes.len() - (length - width) < CARD && is_padding(&bytes[length - width..length]) {
        length -= width;
    }
    Some(length)
}

fn push_rows(
    bytes: &[u8],
    width: usize,
    member: &Member,
    rows: &mut Rows,
    done: f64,
    decoder: &Decoder,
) -> Result<(), FormatError> {
    let mut offset = 0;
    for (variable, column) in member.variables.iter().zip(&mut rows.columns) {
        let mut cells = bytes.chunks_exact(width).map(|row| &row[offset..offset + variable.width]);
        if variable.is_numeric {
            cells.try_for_each(|cell| column.push_number(number(cell)))?;
        } else {
            // Most cells repeat the one above, which saves trimming and decoding them.
            let (mut above, mut value) = (&[][..], "".into());
            for cell in cells {
                if cell != above {
                    (above, value) = (cell, decoder.text(sas::without_padding(cell)));
                }
                column.push_text(&value)?;
            }
        }
        offset += variable.width;
    }
    rows.advance(bytes.len() / width, done)
}

/// An IBM hexadecimal float, perhaps without its last bytes. NaN for `.`, `._` and `.A` to `.Z`.
fn number(cell: &[u8]) -> f64 {
    let bytes = cell.try_into().unwrap_or_else(|_| std::array::from_fn(|index| *cell.get(index).unwrap_or(&0)));
    let fraction = u64::from_be_bytes(bytes) & (u64::MAX >> 8);
    if fraction == 0 {
        return if matches!(bytes[0], b'.' | b'_' | b'A'..=b'Z') { f64::NAN } else { 0.0 };
    }
    let exponent = 4 * (i64::from(bytes[0] & 0x7f) - 64) - 56;
    let magnitude = fraction as f64 * f64::from_bits(((exponent + 1023) as u64) << 52);
    if bytes[0] & 0x80 == 0 { magnitude } else { -magnitude }
}

fn text(decoder: &Decoder, bytes: &[u8]) -> String {
    decoder.text(sas::without_padding(bytes)).replace('\0', " ")
}

fn short(bytes: &[u8]) -> usize {
    usize::from(u16::from_be_bytes([bytes[0], bytes[1]]))
}

fn count(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

fn is_header(card: &Card, kind: &str) -> bool {
    card.strip_prefix(HEADER).is_some_and(|rest| rest.starts_with(kind.as_bytes()))
}

fn missing_header(kind: &str) -> FormatError {
    FormatError::Damaged(format!("its {kind} header is missing or unreadable, as happens when it is sent as text"))
}
