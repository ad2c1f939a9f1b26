//! Adverse events by organ class, medical query and preferred term.

use sage_api::{Grid, Measure, Row};
use sage_catalog::MedicalQuery;
use sage_plan::Grouping;

use super::sections::PERCENT_OF_N;
use super::sheet::{Entries, Part, Sheet, by_excess, entries, excess, subjects};
use crate::Computed;
use crate::rows::{Key, key, label, rows_by};

/// In percentage points, as the guide suggests for a label's table of adverse reactions.
const LEAST_EXCESS: f64 = 2.0;
const OTHER_SYSTEM: &str = "No organ system given";

type Item<'a> = (Key, Vec<&'a Row>);

fn has_worst(result: Computed) -> bool {
    result.reading.groups.iter().any(|group| matches!(group, Grouping::Worst(_)))
}

/// The classes, queries or terms of a result, each with its rows at every worst severity.
fn items(result: Computed) -> Vec<Item> {
    let mut down = result.across_and_down().1;
    down.truncate(down.len() - usize::from(has_worst(result)));
    let mut items = rows_by(result.rows(), &down);
    by_excess(&mut items, |(_, rows)| excess(rows.iter().copied()));
    items
}

fn order_note(result: Computed) -> &'static str {
    if result.control().is_some() {
        "Lines are by the largest risk difference of any arm."
    } else {
        "Lines are by falling count."
    }
}

struct Lines {
    sheet: Sheet,
    /// The worst severities that stand side by side.
    levels: Vec<Key>,
}

impl Lines {
    fn write(&mut self, result: Computed, depth: u8, text: &str, rows: &[&Row], is_heading: bool) {
        let worst = Vec::from_iter(result.across_and_down().1.pop());
        let at = |level: &Key| entries(result, rows.iter().copied().filter(|row| key(row, &worst) == *level));
        if self.levels.is_empty() {
            self.sheet.compared_line(depth, text, &entries(result, rows.iter().copied()), subjects).is_heading =
                is_heading;
        } else if result.control().is_some() {
            // Each level has its own comparisons, which need a line.
            for level in self.levels.iter().filter(|level| !at(level).is_empty()) {
                self.sheet
                    .compared_line(depth, &format!("{text} · {}", label(level)), &at(level), subjects)
                    .is_heading = is_heading;
            }
        } else {
            let each: Vec<Entries> = self.levels.iter().map(at).collect();
            let parts: Vec<Part> = each.iter().map(|own| (own, &subjects as _)).collect();
            let line = self.sheet.split_line(depth, text, &parts, &Vec::new());
            line.is_heading = is_heading;
            line.cells
                .iter_mut()
                .filter(|cell| cell.text == sage_api::numbers::MISSING)
                .for_each(|cell| cell.text = "0".to_owned());
        }
    }
}

/// `sections` are any event, the classes if the study has them, and the terms.
pub fn of_events(whole: Computed, sections: &[Computed]) -> Grid {
    let (&[any, .., terms] | &[any @ terms]) = sections else { return Grid::default() };
    let classes = sections.get(1).copied().filter(|_| sections.len() > 2);
    let mut sheet = Sheet::new(
        if classes.is_some() { "System organ class, preferred term" } else { "Preferred term" },
        whole,
        false,
    );
    let worst = Vec::from_iter(terms.across_and_down().1.pop().filter(|_| has_worst(terms)));
    let mut levels: Vec<_> =
        rows_by(terms.rows(), &worst).into_iter().map(|(level, _)| level).filter(|own| !own.is_empty()).collect();
    let first_seen: Vec<_> = rows_by(any.rows(), &worst).into_iter().map(|(level, _)| level).collect();
    levels
        .extend(first_seen.iter().filter(|own| !own.is_empty() && !levels.contains(own)).cloned().collect::<Vec<_>>());
    let place = |level: &Key| worst[0].order.iter().position(|own| Some(own) == level[0].as_ref());
    levels.sort_by_key(|level| (level[0].is_none(), place(level), level.clone()));
    if !levels.is_empty() && terms.control().is_none() {
        sheet = sheet.split(&Vec::from_iter(
            levels.iter().map(|level| sage_plan::english::capitalised(&label(level).to_lowercase())),
        ));
    }
    let mut lines = Lines { sheet: sheet.comparing(sections), levels };
    lines.sheet.note(PERCENT_OF_N);
    lines.sheet.note(format!("A subject is counted once for each term and once for each class. {}", order_note(terms)));
    lines.write(any, 0, "Any event", &Vec::from_iter(any.rows()), true);
    let each_term = items(terms);
    match classes {
        Some(classes) => {
            for (class, rows) in items(classes) {
                let mut own = each_term.iter().filter(|(key, _)| key[0] == class[0]).peekable();
                if own.peek().is_some() {
                    lines.write(classes, 0, &label(&class), &rows, true);
                }
                own.for_each(|(key, rows)| lines.write(terms, 1, &label(&key[1..]), rows, false));
            }
        }
        None => each_term.iter().for_each(|(key, rows)| lines.write(terms, 1, &label(key), rows, false)),
    }
    if terms.reading.having.is_some() {
        lines.sheet.note(
            "A term is shown if it passes the threshold in any column. A class counts all of its terms, shown or not.",
        );
    }
    lines.sheet.finish(sections)
}

/// The common terms, or only those that are common on a drug and in excess of the control.
pub fn of_terms(whole: Computed, terms: Computed, only_in_excess: bool) -> Grid {
    let mut sheet = Sheet::new("Preferred term", whole, false).comparing(&[terms]);
    let least = terms.reading.having.map_or(0.0, |having| having.value);
    let is_in_excess = |row: &&Row| {
        Measure::Percent.of(row).is_some_and(|own| own >= least)
            && excess([*row]).is_some_and(|own| own >= LEAST_EXCESS - 1e-9)
    };
    for (term, rows) in items(terms).into_iter().filter(|(_, rows)| !only_in_excess || rows.iter().any(is_in_excess)) {
        sheet.compared_line(0, &label(&term), &entries(terms, rows), subjects);
    }
    if sheet.grid.lines.is_empty() {
        sheet.heading(0, "None");
    }
    sheet.note(PERCENT_OF_N);
    sheet.note(order_note(terms));
    sheet.note(if only_in_excess {
        format!("A term is shown if, in one arm, it reaches {least}% and is at least {LEAST_EXCESS} points above the control.")
    } else {
        format!("A term is shown if it reaches {least}% in any column.")
    });
    sheet.finish(&[terms])
}

/// Each query that anyone had, under its organ system, and with `terms` the preferred terms under it.
pub fn of_queries(whole: Computed, counted: Computed, terms: Option<Computed>, queries: &[MedicalQuery]) -> Grid {
    let corner = if terms.is_some() { "Organ system, query, preferred term" } else { "Organ system, query" };
    let mut sheet = Sheet::new(corner, whole, false).comparing(&[counted]);
    sheet.grid.title = format!("{} queries{}", counted.title, if terms.is_some() { ", with their terms" } else { "" });
    let query = |key: &Key| queries.iter().find(|query| query.name == label(key));
    let system = |item: &Item| query(&item.0).and_then(|own| own.organ_system.as_deref()).unwrap_or(OTHER_SYSTEM);
    let mut had = items(counted);
    had.retain(|(_, rows)| rows.iter().any(|row| Measure::Subjects.count(row) > 0));
    had.sort_by_key(|item| (system(item) == OTHER_SYSTEM, system(item)));
    let (depth, each_term) =
        (u8::from(had.iter().any(|item| system(item) != OTHER_SYSTEM)), terms.map(items).unwrap_or_default());
    for together in had.chunk_by(|a, b| system(a) == system(b)) {
        if depth > 0 {
            sheet.heading(0, system(&together[0]));
        }
        for (name, rows) in together {
            sheet.compared_line(depth, &label(name), &entries(counted, rows.iter().copied()), subjects).is_heading =
                terms.is_some();
            let own =
                each_term.iter().filter(|(term, _)| query(name).is_some_and(|own| own.narrow.contains(&label(term))));
            for ((term, rows), result) in own.zip(terms.iter().cycle()) {
                sheet.compared_line(depth + 1, &label(term), &entries(*result, rows.iter().copied()), subjects);
            }
        }
    }
    if had.is_empty() {
        sheet.heading(0, "None");
    }
    sheet.note(PERCENT_OF_N);
    sheet.note(
        "A term can be in several queries, so their counts must not be added. A broad query includes its narrow terms.",
    );
    sheet.note(order_note(counted));
    sheet.finish(&[counted])
}
