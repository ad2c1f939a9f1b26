//! Tables of counts under headings: outliers by test, subgroups by factor, and the parts of one kind of event.

use sage_api::{Grid, GridCell, Measure, Row};
use sage_plan::algebra::Output;
use sage_plan::standard::{NEWLY, OWN_LIMITS};

use super::sections::PERCENT_OF_N;
use super::sheet::{Sheet, entries, fraction, subjects};
use super::statistics::{summary_lines, with_unit};
use crate::Computed;
use crate::rows::{label, rows_by};

const PERCENT_OF_OWN: &str =
    "Counts are of subjects, over those who have the results that the line needs, with their percent.";

/// A count with no lines of its own heads the sections that share its heading.
pub fn of_outline(title: &str, whole: Computed, sections: &[Computed]) -> Grid {
    let mut sheet = Sheet::new("", whole, false).comparing(sections);
    title.clone_into(&mut sheet.grid.title);
    sheet.note(PERCENT_OF_N);
    for (place, section) in sections.iter().copied().enumerate() {
        let (down, all) = (section.across_and_down().1, entries(section, section.rows()));
        if matches!(section.binding.plan.output, Output::Summary { .. }) {
            if !all.is_empty() {
                sheet.heading(0, &with_unit(section.heading, section));
                summary_lines(&mut sheet, 1, &all);
            }
        } else if down.is_empty() {
            sheet.compared_line(0, section.heading, &all, subjects).is_heading = true;
        } else {
            if !all.is_empty() && (place == 0 || sections[place - 1].heading != section.heading) {
                sheet.heading(0, section.heading);
            }
            for (key, rows) in rows_by(section.rows(), &down) {
                sheet.compared_line(1, &label(&key), &entries(section, rows), subjects);
            }
        }
    }
    sheet.finish(sections)
}

pub fn of_subgroups(whole: Computed, section: Computed) -> Grid {
    let mut sheet = Sheet::new("", whole, false).comparing(&[section]);
    section.title.clone_into(&mut sheet.grid.title);
    sheet.note("Counts are of subjects with such an event, over the subgroup's subjects, with their percent.");
    super::sections::headline(&mut sheet, "Any such event", whole).is_heading = true;
    for factor in rows_by(section.rows(), &section.across_and_down().1).chunk_by(|a, b| a.0[0] == b.0[0]) {
        sheet.heading(0, &label(&factor[0].0[..1]));
        for (key, rows) in factor {
            sheet.compared_line(1, &label(&key[1..]), &entries(section, rows.iter().copied()), fraction);
        }
    }
    sheet.finish(&[section])
}

pub fn of_quadrants(whole: Computed, section: Computed) -> Grid {
    let mut sheet = Sheet::new("Quadrant", whole, false);
    section.title.clone_into(&mut sheet.grid.title);
    for (key, rows) in rows_by(section.rows(), &section.across_and_down().1) {
        sheet.line(0, &label(&key), &entries(section, rows), fraction);
    }
    sheet.note(PERCENT_OF_OWN);
    sheet
        .note("The quadrants go by each subject's peaks after baseline, in any order. Total is of the three together.");
    sheet.grid
}

/// One panel of tests.
pub fn of_outliers(whole: Computed, sections: &[Computed]) -> Grid {
    let mut sheet = Sheet::new("", whole, false).split(&["n/N (%)".to_owned(), "New".to_owned()]).comparing(sections);
    sections[0].heading.clone_into(&mut sheet.grid.title);
    let alone =
        |result: Computed, row: &Row| GridCell::new(Measure::Subjects.count(row).to_string(), result.opens(row));
    for section in sections.iter().copied() {
        sheet.heading(0, section.title);
        let lines = rows_by(section.rows(), &section.across_and_down().1);
        let line = |name: &str| {
            entries(section, lines.iter().filter(|(key, _)| label(key) == name).flat_map(|(_, rows)| rows.clone()))
        };
        for name in lines.iter().map(|(key, _)| label(key)).filter(|name| !name.ends_with(NEWLY)) {
            let (all, new) = (line(&name), line(&(name.clone() + NEWLY)));
            sheet.split_line(1, &name, &[(&all, &fraction), (&new, &alone)], &all);
        }
    }
    sheet.note(PERCENT_OF_OWN);
    sheet.note("A subject is counted under every limit that any post-baseline result passed, unscheduled ones too.");
    sheet.note("New counts those whose baseline had not passed the same limit, or who had no baseline.");
    sheet.note(if sections[0].heading == OWN_LIMITS {
        "These limits are SAGE's own. They are not toxicity grades, and may not be the protocol's."
    } else {
        "The limits are those of FDA's guide, for adults. They are not toxicity grades, and may not be the protocol's."
    });
    if sections.iter().any(|section| section.title.ends_with("random")) {
        sheet.note("Glucose counts as random unless the data mark it as fasting.");
    }
    sheet.finish(sections)
}
