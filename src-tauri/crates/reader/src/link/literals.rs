//! Subject identifiers and dates, which are read from the text as typed.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use sage_catalog::Role;
use sage_plan::Field;

use super::{Link, Question};
use crate::sense::{Meaning, Method, Place, Sense};

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
    let day = r"[0-9]{1,2}(?:st|nd|rd|th)?";
    let year = "(?:19|20)[0-9]{2}";
    let forms = [
        format!("{year}[-/][0-9]{{1,2}}[-/][0-9]{{1,2}}"),
        format!("[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]{year}"),
        format!("{day}(?: of)?[- ]?{month},?[- ]?{year}"),
        format!("{month} {day},? {year}"),
        format!("{month} {year}"),
    ];
    Regex::new(&format!(r"(?i)\b(?:{})\b", forms.join("|"))).expect("the date pattern is valid")
});

static IDENTIFIER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[A-Za-z0-9]+(?:[-_/.][A-Za-z0-9]+)*").expect("the id pattern is valid"));

/// Each way to read a date, as its first and last day. 03/04/2021 has two.
fn dates(text: &str) -> Vec<(Date, Date)> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let numbers: Vec<i16> =
        text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    let month = MONTHS.iter().position(|month| text.to_lowercase().contains(month)).map(|index| index as i16 + 1);
    let day = |year: i16, month: i16, day: i16| {
        Date::new(year, i8::try_from(month).ok()?, i8::try_from(day).ok()?).ok().map(|date| (date, date))
    };
    let readings = match (numbers.as_slice(), month) {
        (&[year], Some(month)) => vec![day(year, month, 1).map(|(first, _)| (first, first.last_of_month()))],
        (&[date, year], Some(month)) => vec![day(year, month, date)],
        (&[year, month, date], None) if year > 31 => vec![day(year, month, date)],
        (&[first, second, year], None) => vec![day(year, first, second), day(year, second, first)],
        _ => Vec::new(),
    };
    readings.into_iter().flatten().collect()
}

/// "AB-12" and "XY-98" have one shape.
fn shape(id: &str) -> String {
    id.chars()
        .map(|letter| {
            if letter.is_ascii_digit() {
                '0'
            } else if letter.is_alphabetic() {
                'A'
            } else {
                letter
            }
        })
        .collect()
}

impl Question<'_> {
    fn span_of(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let is_inside = |token: &crate::text::Token| token.source.start >= bytes.start && token.source.end <= bytes.end;
        Some(self.tokens.iter().position(is_inside)?..self.tokens.iter().rposition(is_inside)? + 1)
    }

    pub(super) fn literals(&self) -> Vec<Link> {
        let mut links = Vec::new();
        let mut add = |bytes, sense| {
            links.extend(self.span_of(bytes).map(|span| Link { span, meaning: Meaning::new(sense, Method::Exact, 0) }))
        };
        for found in DATE.find_iter(self.text) {
            for (first, last) in dates(found.as_str()) {
                add(found.range(), Sense::Date(first.to_string(), last.to_string()));
            }
        }
        for found in IDENTIFIER
            .find_iter(self.text)
            .filter(|found| found.as_str().contains(|letter: char| letter.is_ascii_digit()))
        {
            if let Some(sense) = self.subject(found.as_str(), &self.text[..found.start()]) {
                add(found.range(), sense);
            }
        }
        let sites = self
            .catalog
            .subject_table()
            .and_then(|table| table.role(Role::Site))
            .filter(|_| self.tokens.iter().any(|token| ["site", "center"].contains(&token.key.as_str())));
        for (place, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.typed.len() > 2) {
            if let Some(site) = sites.and_then(|sites| sites.texts().find(|site| *site == token.typed)) {
                let sense = Sense::Value(Place::subject(Field::Role(Role::Site)), vec![site.to_owned()]);
                links.push(Link {
                    span: place..place + 1,
                    meaning: Meaning::new(sense, Method::Exact, crate::weights::SPONSOR),
                });
            }
        }
        links
    }

    /// A whole identifier, or after a word for a subject the end of just one.
    fn subject(&self, typed: &str, before: &str) -> Option<Sense> {
        let ids = &self.lexicon.subject_ids;
        let named = |id: &String| Sense::Value(Place::subject(Field::Role(Role::SubjectId)), vec![id.clone()]);
        let before = before.trim_end_matches([' ', '#']).to_lowercase();
        let is_announced = ["subject", "patient", "participant", "pt", "subj", "id", "number"]
            .iter()
            .any(|word| before.rsplit(' ').next().is_some_and(|last| last.trim_end_matches('s') == *word));
        let typed = typed.to_uppercase();
        if !is_announced && typed.chars().all(|letter| letter.is_ascii_digit()) || typed.len() < 3 {
            return None;
        }
        if let Some(id) = ids.get(&typed) {
            return Some(named(id));
        }
        let ends_so = |id: &&String| {
            id.to_uppercase().strip_suffix(&typed).is_some_and(|start| start.ends_with(['-', '_', '/', '.']))
        };
        match ids.values().filter(|_| is_announced).filter(ends_so).collect::<Vec<_>>().as_slice() {
            [only] => Some(named(only)),
            _ => ids
                .keys()
                .any(|id| shape(id) == shape(&typed))
                .then(|| Sense::Absent(format!("This study has no subject {typed}."))),
        }
    }
}
