//! What a Parquet file says of itself. The database reads its rows.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use arrow_ipc::KeyValue;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::FormatError;
use crate::text::{decode, non_blank};

const MARK: &[u8; 4] = b"PAR1";

#[derive(Debug, Default)]
pub struct Labels {
    pub dataset: Option<String>,
    pub columns: HashMap<String, String>,
}

/// Refuses a file that does not both begin and end as Parquet does.
pub fn check(path: &Path) -> Result<(), FormatError> {
    let mut file = File::open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(80).read_to_end(&mut start)?;
    if !start.starts_with(MARK) {
        return Err(FormatError::wrong_format("a Parquet file", &start));
    }
    let mut end = [0; 4];
    file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut end)?;
    if &end == MARK { Ok(()) } else { Err(FormatError::CutShort("its closing index is missing".into())) }
}

/// The labels among a file's key-value metadata, where Arrow's writers keep them.
pub fn labels(metadata: &[(Vec<u8>, Vec<u8>)]) -> Labels {
    let value = |key: &[u8]| metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_slice());
    let mut labels = value(b"ARROW:schema").and_then(arrow_labels).unwrap_or_default();
    labels.dataset = labels.dataset.or_else(|| non_blank(&decode(value(b"label")?)));
    labels
}

fn arrow_labels(encoded: &[u8]) -> Option<Labels> {
    let bytes = STANDARD.decode(encoded).ok()?;
    // The message follows its length, which newer writers put after a marker.
    let message = bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?;
    let schema = arrow_ipc::root_as_message(message).ok()?.header_as_schema()?;
    let fields = schema.fields()?.iter();
    let columns = fields.filter_map(|field| Some((field.name()?.to_owned(), label(field.custom_metadata()?)?)));
    Some(Labels { dataset: schema.custom_metadata().and_then(label), columns: columns.collect() })
}

fn label<'a>(pairs: impl IntoIterator<Item = KeyValue<'a>>) -> Option<String> {
    let is_label = |pair: &KeyValue| pair.key().is_some_and(|key| key.eq_ignore_ascii_case("label"));
    non_blank(pairs.into_iter().find(is_label)?.value()?)
}
