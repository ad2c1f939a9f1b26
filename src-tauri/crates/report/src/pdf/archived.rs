//! Reading back a PDF that SAGE wrote. The file is untrusted.

use std::collections::BTreeMap;

use lopdf::{Document, LoadOptions, Object};

use crate::error::ReportError;

const LARGEST_RECORD: usize = 200_000_000;
const LARGEST_PART: usize = 20_000_000;
const MOST_NAMED: usize = 8;

pub struct Archived(Document);

fn unread(cause: impl std::fmt::Display) -> ReportError {
    ReportError::Refused(format!("It is not a PDF that SAGE can read: {cause}."))
}

impl Archived {
    pub fn open(bytes: &[u8]) -> Result<Self, ReportError> {
        Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(LARGEST_PART))
            .map(Self)
            .map_err(unread)
    }

    /// The JSON export that is attached to it.
    pub fn record(&self) -> Result<String, ReportError> {
        let mut streams = self.0.objects.values().filter_map(|object| object.as_stream().ok());
        let is_json =
            |own: &&lopdf::Stream| own.dict.get(b"Subtype").and_then(Object::as_name).ok() == Some(b"application/json");
        let missing = "This PDF has no record attached. Export the answer again, or replay its JSON export.";
        let attached = streams.find(is_json).ok_or_else(|| ReportError::Refused(missing.to_owned()))?;
        String::from_utf8(attached.get_plain_content_with_limit(LARGEST_RECORD).map_err(unread)?).map_err(unread)
    }

    /// How often each number stands on its pages, less the pages' own numbers.
    fn numbers(&self) -> Result<BTreeMap<String, i64>, ReportError> {
        let (pages, mut counts) = (self.0.get_pages(), BTreeMap::new());
        let text =
            self.0.extract_text_with_limit(&pages.keys().copied().collect::<Vec<_>>(), LARGEST_PART).map_err(unread)?;
        let is_figure = |word: &&str| word.contains(|own: char| own.is_ascii_digit()) && !word.contains("[U+");
        for line in text.lines().filter(|line| !(line.starts_with("Page ") && line.contains(" of "))) {
            line.split_whitespace().filter(is_figure).for_each(|word| *counts.entry(word.to_owned()).or_default() += 1);
        }
        Ok(counts)
    }

    /// Another setting of the same pages may repeat a heading more or less often. That is no alteration.
    pub(crate) fn against(&self, expected: &Self) -> Result<Option<String>, ReportError> {
        let (shown, expected) = (self.numbers()?, expected.numbers()?);
        let beyond = |more: &BTreeMap<String, i64>, less: &BTreeMap<String, i64>| -> Vec<String> {
            more.iter()
                .filter(|(word, count)| less.get(*word).unwrap_or(&0) < count)
                .map(|(word, _)| word.clone())
                .collect()
        };
        let (extra, lost) = (beyond(&shown, &expected), beyond(&expected, &shown));
        let is_new =
            extra.iter().any(|word| !expected.contains_key(word)) || lost.iter().any(|word| !shown.contains_key(word));
        let named = |words: &[String]| {
            if words.is_empty() { "nothing".to_owned() } else { words[..words.len().min(MOST_NAMED)].join(" ") }
        };
        let is_altered = is_new || !extra.is_empty() && !lost.is_empty();
        Ok(is_altered.then(|| {
            format!("Its pages show {} where the record attached to it gives {}.", named(&extra), named(&lost))
        }))
    }
}
