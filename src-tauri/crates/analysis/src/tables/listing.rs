//! Subjects or records, one on a line.

use sage_api::numbers::brief;
use sage_api::{Grid, GridCell, GridColumn, GridLine, Opens, Row};
use sage_plan::algebra::{Named, Output};

use super::sheet::cell;
use crate::Computed;
use crate::rows::{number, text};

pub fn listing(result: Computed) -> Grid {
    listing_of(result, result.rows().iter(), |_| true, brief)
}

/// These rows in the chosen columns, less any column that is empty in all of them.
pub fn listing_of<'a>(
    result: Computed,
    rows: impl Iterator<Item = &'a Row>,
    is_shown: impl Fn(&str) -> bool,
    write_number: fn(f64) -> String,
) -> Grid {
    let plan = &result.binding.plan;
    let (Output::Subjects(listed) | Output::Records(listed)) = &plan.output else { return Grid::default() };
    let rows: Vec<_> = rows.collect();
    let title = result.heading.to_owned();
    if rows.is_empty() {
        let columns = vec![GridColumn { heading: "Subject".to_owned(), ..GridColumn::default() }];
        return Grid {
            title,
            columns,
            lines: vec![GridLine { cells: vec![cell("None")], ..GridLine::default() }],
            ..Grid::default()
        };
    }
    let is_filled = |named: &&Named| rows.iter().any(|row| text(row, &named.name).is_some());
    let shown: Vec<_> = listed.iter().filter(|named| is_shown(&named.name)).filter(is_filled).collect();
    let is_arm = |named: &Named| result.reading.shown.iter().all(|own| own.label != named.label);
    let column = |named: &&Named| GridColumn {
        heading: match () {
            () if named.name == plan.subject_id => "Subject".to_owned(),
            () if is_arm(named) => "Arm".to_owned(),
            () => named.label.clone(),
        },
        is_numeric: rows.iter().any(|row| number(row, &named.name).is_some()),
        ..GridColumn::default()
    };
    let line = |row: &&Row| {
        let write = |named: &&Named| GridCell {
            text: number(row, &named.name).map(write_number).or_else(|| text(row, &named.name)).unwrap_or_default(),
            opens: text(row, &named.name).filter(|_| named.name == plan.subject_id).map(Opens::Profile),
            ..GridCell::default()
        };
        GridLine { cells: shown.iter().map(write).collect(), ..GridLine::default() }
    };
    Grid {
        title,
        columns: shown.iter().map(column).collect(),
        lines: rows.iter().map(line).collect(),
        notes: Vec::new(),
        is_sortable: true,
    }
}
