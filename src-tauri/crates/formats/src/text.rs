//! Bytes to text.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{FormatError, limits};

/// Text from a format that names no encoding: UTF-8, else what SAS and Excel write on Western Windows.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Acts on a byte-order mark, and passes on any other stream unchanged.
pub fn without_bom(bytes: impl Read) -> impl BufRead {
    transcoded(bytes, None)
}

fn transcoded(bytes: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut decoding = DecodeReaderBytesBuilder::new();
    decoding.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::with_capacity(1 << 16, decoding.build(bytes))
}

const MOST_SAMPLES: usize = 3;
const LONGEST_SAMPLE: usize = 40;

/// One file's text, in the encoding that the reviewer named if they did. Clones share their samples.
#[derive(Clone, Default)]
pub struct Decoder {
    named: Option<&'static Encoding>,
    /// Values that were not read as UTF-8, so that the reviewer can see whether they came out right.
    samples: Rc<RefCell<Vec<String>>>,
}

impl Decoder {
    pub fn new(named: Option<&'static Encoding>) -> Self {
        Self { named: named.filter(|named| *named != UTF_8), ..Self::default() }
    }

    pub fn text<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        let text = self.named.map_or_else(|| decode(bytes), |named| named.decode_without_bom_handling(bytes).0);
        self.sample(&text, matches!(text, Cow::Owned(_)));
        text
    }

    /// A whole file is converted before it is split, since a delimiter's byte can be half of a character.
    pub fn stream<R: Read>(&self, bytes: R) -> impl BufRead + use<R> {
        transcoded(bytes, self.named)
    }

    /// A value that was cut from a [`Self::stream`].
    pub fn streamed_text<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        let text = decode(bytes);
        self.sample(&text, matches!(text, Cow::Owned(_)) || self.named.is_some());
        text
    }

    fn sample(&self, text: &str, is_converted: bool) {
        let mut samples = self.samples.borrow_mut();
        if is_converted && samples.len() < MOST_SAMPLES && !text.is_ascii() {
            let before = text.chars().take_while(char::is_ascii).count().saturating_sub(LONGEST_SAMPLE / 2);
            let sample: String = text.chars().skip(before).take(LONGEST_SAMPLE).collect();
            let sample = format!("\"{}\"", sample.trim());
            if !samples.contains(&sample) {
                samples.push(sample);
            }
        }
    }

    pub fn warning(&self) -> Option<String> {
        let (samples, name) = (self.samples.borrow().join(", "), self.named.unwrap_or(WINDOWS_1252).name());
        (!samples.is_empty()).then(|| {
            format!(
                "text was read as {name}, not UTF-8, and came out as {samples}. If that is wrong, import it again and \
                 name its encoding"
            )
        })
    }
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
