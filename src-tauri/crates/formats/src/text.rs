//! Bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{FormatError, limits};

/// Text from a format that names no encoding: UTF-8, else what SAS and Excel write on Western Windows.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Acts on a byte-order mark, and passes on any other stream unchanged.
pub fn without_bom(bytes: impl Read) -> impl BufRead {
    BufReader::with_capacity(1 << 16, DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

pub fn read_document(path: &Path) -> Result<String, FormatError> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limits::DOCUMENT_BYTES {
        return Err(FormatError::PastLimit(format!("it is larger than {} MB", limits::DOCUMENT_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    without_bom(file).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

pub fn non_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}
