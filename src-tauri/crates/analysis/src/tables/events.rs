//! Adverse events by organ class and preferred term.

use sage_api::{Grid, Row};
use sage_plan::Grouping;

use super::sections::PERCENT_OF_N;
use super::sheet::{Sheet, entries, subjects};
use crate::Computed;
use crate::rows::{Key, label, rows_by};

/// A class's or term's rows at each worst severity, or under an empty key if there is no such split.
type Split<'a> = Vec<(Key, Vec<&'a Row>)>;

/// One level of the table: all events, classes or terms.
struct Level<'a> {
    result: Computed<'a>,
    items: Vec<(Key, Split<'a>)>,
}

impl<'a> Level<'a> {
    fn new(result: Computed<'a>) -> Self {
        let has_worst = result.reading.groups.iter().any(|group| matches!(group, Grouping::Worst(_)));
        let down = result.across_and_down().1;
        let mut items: Vec<(Key, Vec<_>)> = Vec::new();
        for (mut key, rows) in rows_by(result.rows(), &down) {
            let worst = key.split_off(down.len() - usize::from(has_worst));
            match items.last_mut().filter(|(last, _)| *last == key) {
                Some((_, split)) => split.push((worst, rows)),
                None => items.push((key, vec![(worst, rows)])),
            }
        }
        Self { result, items }
    }

    fn write(&self, sheet: &mut Sheet, depth: u8, text: &str, key: &[Option<String>], is_heading: bool) {
        let Some((_, split)) = self.items.iter().find(|(known, _)| known == key) else { return };
        match split.as_slice() {
            [(worst, rows)] if worst.is_empty() => {
                sheet.compared_line(depth, text, &entries(self.result, rows.iter().copied()), subjects).is_heading =
                    is_heading;
            }
            _ if is_heading => {
                sheet.heading(depth, text);
                for (worst, rows) in split {
                    let text = if key.is_empty() { label(worst) } else { format!("Any term · {}", label(worst)) };
                    sheet.compared_line(depth + 1, &text, &entries(self.result, rows.iter().copied()), subjects);
                }
            }
            _ => {
                for (worst, rows) in split {
                    let text = format!("{text} · {}", label(worst));
                    sheet.compared_line(depth, &text, &entries(self.result, rows.iter().copied()), subjects);
                }
            }
        }
    }
}

/// `sections` are any event, the classes if the study has them, and the terms.
pub fn of_events(whole: Computed, sections: &[Computed]) -> Grid {
    let levels: Vec<_> = sections.iter().copied().map(Level::new).collect();
    let has_classes = levels.len() > 2;
    let corner = if has_classes { "System organ class, preferred term" } else { "Preferred term" };
    let mut sheet = Sheet::new(corner, whole, false).comparing(sections);
    sheet.note(PERCENT_OF_N);
    sheet.note("A subject is counted once for each term and once for each class. Lines are by falling count.");
    let (Some(any), Some(terms)) = (levels.first(), levels.last()) else { return sheet.finish(sections) };
    any.write(&mut sheet, 0, "Any event", &[], true);
    if has_classes {
        for (class, _) in &levels[1].items {
            let mut own = terms.items.iter().filter(|(key, _)| key[0] == class[0]).peekable();
            if own.peek().is_some() {
                levels[1].write(&mut sheet, 0, &label(class), class, true);
            }
            own.for_each(|(key, _)| terms.write(&mut sheet, 1, &label(&key[1..]), key, false));
        }
    } else {
        terms.items.iter().for_each(|(key, _)| terms.write(&mut sheet, 1, &label(key), key, false));
    }
    if terms.result.reading.having.is_some() {
        sheet.note(
            "A term is shown if it passes the threshold in any column. A class counts all of its terms, shown or not.",
        );
    }
    sheet.finish(sections)
}
