//! Placeholders for subject ids and withheld text. They are numbered through a conversation, and never leave as values.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};
use sage_catalog::{Catalog, Column, Role};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dates;

/// A shorter number is taken for a subject only where nothing beside it makes it a quantity.
const SHORTEST_BARE_ID: usize = 4;
/// The start of Unicode's first supplementary private-use area.
const HOLDERS: u32 = 0xF_0000;
const SEPARATORS: [char; 4] = ['-', '_', '/', '.'];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\{(?:subject|number|unknown|text|date|month)_(\d+)\}"));
/// A word or id, with the word for a subject that may announce it.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(\b(?:subject|patient|participant|pt|subj|u?subjid|id)s?\b(?:\s+(?:id|number|no\.?))?[\s#:='\x22]*)?([\p{L}\d]+(?:[-_/.][\p{L}\d]+)*)",
    )
});
static BEFORE_QUANTITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)([<>≤≥]=?|\b(over|under|above|below|than|least|most|top|first|last|within|aged?|grade|week|wk|day|month|visit|cycle|period|site|table|section|between( \S+ and)?))\s*$",
    )
});
static AFTER_QUANTITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\s*([%+×]|(x|times|or (more|older|over|less|fewer|younger|higher|lower)|years?|months?|weeks?|days?|hours?|points?|mg|kg|mmhg|ms|bpm)\b)",
    )
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// One subject's full id.
    Subject,
    /// A number that may be a subject's or may be a quantity.
    Number,
    /// Shaped like an id, but no subject's.
    Unknown,
    Text,
    Date,
    Month,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mask(Vec<(Kind, String)>);

pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.find_iter(text).map(|found| found.as_str())
}

/// Calls `change` on every string in a JSON value.
pub(crate) fn each_text(json: &mut Value, change: &mut impl FnMut(&mut String)) {
    match json {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(members) => members.values_mut().for_each(|member| each_text(member, change)),
        _ => {}
    }
}

/// "Subject 12" is an id whatever follows, and "subjects 65 or older" is not.
fn is_singular(announcement: &str) -> bool {
    announcement
        .split(|letter: char| !letter.is_alphabetic())
        .next()
        .is_some_and(|word| !word.is_empty() && !word.ends_with(['s', 'S']))
}

/// A study's full and short subject ids.
pub(crate) struct Ids {
    full: BTreeSet<String>,
    short: BTreeSet<String>,
}

impl Ids {
    pub fn new(catalog: &Catalog) -> Self {
        let of = |role| {
            let columns = catalog.datasets.iter().filter_map(|dataset| dataset.role(role));
            columns.flat_map(Column::texts).map(str::to_owned).collect()
        };
        Self { full: of(Role::SubjectId), short: of(Role::ShortSubjectId) }
    }

    pub fn has(&self, text: &str) -> bool {
        self.full.contains(text)
    }

    /// What a token is, and what its placeholder stands for.
    fn identify(&self, token: &str, is_announced: bool, is_quantity: bool) -> Option<(Kind, String)> {
        let is_number = token.parse::<f64>().is_ok();
        if !token.contains(|letter: char| letter.is_ascii_digit()) && !is_announced
            || is_number && is_quantity && token.len() < SHORTEST_BARE_ID
        {
            return self.full.get(token).filter(|_| !is_number).map(|id| (Kind::Subject, id.clone()));
        }
        let ends_in_token = |id: &&String| {
            let split = id.len().checked_sub(token.len()).and_then(|at| id.split_at_checked(at));
            split.is_some_and(|(head, tail)| {
                tail.eq_ignore_ascii_case(token) && (head.is_empty() || head.ends_with(SEPARATORS))
            })
        };
        let owners: Vec<_> = self.full.iter().filter(ends_in_token).take(2).collect();
        let shape = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "9").to_uppercase();
        let has_id_shape = || !is_number && self.full.first().is_some_and(|id| shape(id) == shape(token));
        let digits = token.chars().filter(char::is_ascii_digit).count();
        match owners.as_slice() {
            [only] if is_announced || !is_number => Some((Kind::Subject, (*only).clone())),
            _ if !owners.is_empty() || self.short.contains(token) => Some((Kind::Number, token.to_owned())),
            // A very large study's catalog lists no ids.
            _ if self.full.is_empty() && digits >= SHORTEST_BARE_ID && (is_announced || !is_number) => {
                Some((Kind::Text, token.to_owned()))
            }
            _ if has_id_shape() || is_announced && digits >= SHORTEST_BARE_ID => {
                Some((Kind::Unknown, token.to_owned()))
            }
            _ => None,
        }
    }
}

impl Mask {
    fn placeholder(&mut self, kind: Kind, value: String) -> String {
        let entry = (kind, value);
        let place = self.0.iter().position(|known| *known == entry).unwrap_or_else(|| {
            self.0.push(entry);
            self.0.len() - 1
        });
        self.written(place)
    }

    fn written(&self, place: usize) -> String {
        format!("{{{:?}_{}}}", self.0[place].0, place + 1).to_lowercase()
    }

    pub(crate) fn hide_text(&mut self, value: &str) -> String {
        self.placeholder(Kind::Text, value.to_owned())
    }

    pub(crate) fn hide_date(&mut self, date: &str) -> String {
        self.placeholder(Kind::Date, date.to_owned())
    }

    /// A private-use character holds a placeholder's place, so that nothing is looked for inside it.
    fn holder(&mut self, kind: Kind, value: &str) -> String {
        self.placeholder(kind, value.to_owned());
        let place = self.0.iter().position(|known| known.0 == kind && known.1 == value);
        place.and_then(|place| char::from_u32(HOLDERS + place as u32)).unwrap_or(' ').into()
    }

    pub(crate) fn hide_subject(&mut self, id: &str) -> String {
        self.placeholder(Kind::Subject, id.to_owned())
    }

    /// What a reviewer typed, with a placeholder for each subject id and date.
    pub(crate) fn hide_ids(&mut self, typed: &str, ids: &Ids) -> String {
        // Braces are kept for placeholders, and a word processor's dashes would hide an id.
        let mut text = typed.replace('{', "(").replace('}', ")").replace(['‐', '‑', '‒', '–', '−'], "-");
        // A whole id is found even where it holds a space or is joined to other text.
        for id in ids.full.iter().filter(|id| id.len() > SHORTEST_BARE_ID && id.parse::<f64>().is_err()) {
            let is_whole =
                |text: &str, at: usize| !text[at + id.len()..].starts_with(|next: char| next.is_ascii_digit());
            let wanted = id.to_ascii_lowercase();
            while let Some(at) =
                text.to_ascii_lowercase().match_indices(&wanted).map(|(at, _)| at).find(|at| is_whole(&text, *at))
            {
                text.replace_range(at..at + id.len(), &self.holder(Kind::Subject, id));
            }
        }
        let text =
            dates::replace(&text, |date| self.holder(if date.len() == 7 { Kind::Month } else { Kind::Date }, date));
        let text = TOKEN.replace_all(&text, |found: &Captures| {
            let announcement = found.get(1).map_or("", |words| words.as_str());
            let [before, after] = [&text[..found.get_match().start()], &text[found.get_match().end()..]];
            let is_quantity = announcement.is_empty() && BEFORE_QUANTITY.is_match(before)
                || AFTER_QUANTITY.is_match(after) && !is_singular(announcement);
            match ids.identify(&found[2], !announcement.is_empty(), is_quantity) {
                Some((kind, value)) => format!("{announcement}{}", self.placeholder(kind, value)),
                None => found[0].to_owned(),
            }
        });
        let held = |letter: char| (letter as u32).checked_sub(HOLDERS).map(|place| place as usize);
        let written = |letter| held(letter).filter(|place| *place < self.0.len()).map(|place| self.written(place));
        text.chars().map(|letter| written(letter).unwrap_or_else(|| letter.to_string())).collect()
    }

    /// Text that was made from a restored reply, with the placeholders put back.
    pub(crate) fn conceal(&self, text: &str) -> String {
        let forms = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(place, (_, value))| [value.replace('\'', "''"), value.clone()].map(|form| (form, place)));
        let mut forms: Vec<_> = forms.collect();
        forms.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        let any: Vec<_> = forms.iter().map(|(form, _)| format!("({})", regex::escape(form))).collect();
        match RegexBuilder::new(&any.join("|")).case_insensitive(true).build() {
            _ if forms.is_empty() => text.to_owned(),
            Ok(any) => any
                .replace_all(text, |found: &Captures| {
                    let matched = forms.iter().zip(found.iter().skip(1)).find(|(_, group)| group.is_some());
                    matched.map(|((_, place), _)| self.written(*place)).unwrap_or_default()
                })
                .into_owned(),
            Err(_) => String::new(),
        }
    }

    /// `None` if the text holds a placeholder that was never given.
    pub(crate) fn restore(&self, text: &str, escape: impl Fn(&str) -> String) -> Option<String> {
        let value = |found: &Captures| self.0.get(found[1].parse::<usize>().ok()?.checked_sub(1)?);
        PLACEHOLDER.captures_iter(text).all(|found| value(&found).is_some()).then(|| {
            let restored = |found: &Captures| value(found).map(|(_, value)| escape(value)).unwrap_or_default();
            PLACEHOLDER.replace_all(text, restored).into_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(full: &[&str], typed: &str) -> (String, String) {
        let ids = Ids { full: full.iter().map(|id| (*id).to_owned()).collect(), short: BTreeSet::new() };
        let mut mask = Mask::default();
        let sent = mask.hide_ids(typed, &ids);
        let restored = mask.restore(&sent, str::to_owned).unwrap();
        (sent, restored)
    }

    #[test]
    fn ids_are_hidden_however_they_are_typed_and_other_numbers_are_not() {
        let ids = ["AB-10-0065", "AB-10-2001", "AB-11-2001"];
        for (typed, sent, restored) in [
            ("ab-10-0065/AB-11-2001's", "{subject_1}/{subject_2}'s", "AB-10-0065/AB-11-2001's"),
            ("patient #0065", "patient #{subject_1}", "patient #AB-10-0065"),
            ("11-2001", "{subject_1}", "AB-11-2001"),
            ("subject 2001", "subject {number_1}", "subject 2001"),
            ("AB-99-0001", "{unknown_1}", "AB-99-0001"),
            ("over 65 in 2020, 3.5 x ULN", "over 65 in 2020, 3.5 x ULN", "over 65 in 2020, 3.5 x ULN"),
            ("{text_1}", "(text_1)", "(text_1)"),
        ] {
            assert_eq!(hidden(&ids, typed), (sent.to_owned(), restored.to_owned()));
        }
        for (typed, sent) in [
            ("is subject 2 over 65", "is subject {subject_1} over 65"),
            ("subjects 1 and 2", "subjects {subject_1} and {number_2}"),
            ("why did 65 leave before week 2", "why did {number_1} leave before week 2"),
            ("subjects 65 or older", "subjects 65 or older"),
        ] {
            assert_eq!(hidden(&["1", "2", "65"], typed).0, sent);
        }
    }

    #[test]
    fn a_date_is_hidden_however_it_is_written() {
        for typed in
            ["2021-03-17", "17 March 2021", "March 17th, 2021", "17MAR2021", "17-Mar-21", "17/03/2021", "3/17/2021"]
        {
            assert_eq!(hidden(&[], &format!("on {typed}?")), ("on {date_1}?".to_owned(), "on 2021-03-17?".to_owned()));
        }
        assert_eq!(hidden(&[], "in March 2021"), ("in {month_1}".to_owned(), "in 2021-03".to_owned()));
        assert_eq!(hidden(&[], "on 03/04/2021"), ("on {date_1}".to_owned(), "on 03/04/2021".to_owned()));
        assert_eq!(hidden(&[], "on 17 March").0, "on {date_1}");
        assert_eq!(hidden(&[], "may 5 fall").0, "may 5 fall");
    }

    #[test]
    fn a_restored_value_is_concealed_again_even_as_sql_quotes_it() {
        let mut mask = Mask::default();
        mask.hide_text("ST JOHN'S WORT");
        assert_eq!(mask.conceal("near 'st john''s wort'"), "near '{text_1}'");
    }
}
