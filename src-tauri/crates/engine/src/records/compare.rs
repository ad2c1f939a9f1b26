//! What differs between two results. The order of rows is no difference.

use std::collections::{HashMap, HashSet, VecDeque};

use sage_api::{CellChange, ColumnPurpose, Response, ResultColumn, Row, RowChange, RowChangeKind};
use sage_plan::Plan;
use serde_json::Value;

use crate::pipeline::execute::same;
use crate::pipeline::explain;

fn cell<'a>(row: Option<&'a Row>, name: &str) -> &'a Value {
    row.and_then(|row| row.get(name)).unwrap_or(&Value::Null)
}

fn rows(response: &Response) -> &[Row] {
    response.data.as_deref().unwrap_or_default()
}

/// Each difference, with a row that holds its group. The totals come last, and have none.
pub fn changes<'a>(before: &'a Response, after: &'a Response) -> Vec<(RowChange, Option<&'a Row>)> {
    let described = || before.columns.iter().chain(&after.columns);
    let mut seen = HashSet::new();
    let every_row = [before, after].into_iter().flat_map(|side| rows(side).iter().chain(&side.totals));
    let mut names: Vec<&str> =
        every_row.flat_map(Row::keys).map(String::as_str).filter(|name| seen.insert(*name)).collect();
    // A measure that a later version adds to a result is no change in the data.
    let is_added = |name: &str| {
        let is_measure = |column: &ResultColumn| column.name == name && column.purpose == ColumnPurpose::Measure;
        after.columns.iter().any(is_measure) && rows(before).first().is_some_and(|row| !row.contains_key(name))
    };
    names.retain(|name| !is_added(name));
    let column = |name: &str| described().find(|column| column.name == name);
    let identifies = |column: &ResultColumn| !matches!(column.purpose, ColumnPurpose::Measure | ColumnPurpose::Detail);
    let mut keys: Vec<_> = names.iter().copied().filter(|name| column(name).is_some_and(identifies)).collect();
    if keys.is_empty() && rows(before).len().max(rows(after).len()) > 1 {
        // As in the reviewer's own SQL: then text is taken to say which row this is.
        let is_text = |name: &&str| rows(before).iter().chain(rows(after)).any(|row| cell(Some(row), name).is_string());
        keys = names.iter().copied().filter(is_text).collect();
    }

    let change = |title: String, old: Option<&Row>, new: Option<&Row>| {
        let differing = names.iter().filter(|name| !keys.contains(name) && !same(cell(old, name), cell(new, name)));
        let cells = differing.map(|name| CellChange {
            column: column(name).map_or(*name, |column| &column.label).to_owned(),
            before: cell(old, name).clone(),
            after: cell(new, name).clone(),
        });
        let kind = match (old, new) {
            (None, _) => RowChangeKind::Added,
            (_, None) => RowChangeKind::Removed,
            _ => RowChangeKind::Changed,
        };
        let change = RowChange { row: title, kind, cells: cells.collect(), subjects: None };
        (old.is_some() != new.is_some() || !change.cells.is_empty()).then_some(change)
    };
    let title = |row: &Row| {
        let text = |name: &&str| match cell(Some(row), name) {
            Value::Null => "Missing".to_owned(),
            value => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        keys.iter().map(text).collect::<Vec<_>>().join(" · ")
    };

    // Rows that are the same throughout are paired first, so that one new record does not shift a subject's others.
    let (_, old, new) = pair(rows(before).iter().collect(), rows(after).iter().collect(), &names);
    let (paired, removed, added) = pair(old, new, &keys);
    let sides = paired.into_iter().map(|(old, new)| (new, Some(old), Some(new)));
    let sides = sides.chain(added.into_iter().map(|row| (row, None, Some(row))));
    let sides = sides.chain(removed.into_iter().map(|row| (row, Some(row), None)));
    let totals = change("Overall".to_owned(), before.totals.as_ref(), after.totals.as_ref());
    let changed = sides.filter_map(|(row, old, new)| Some((change(title(row), old, new)?, Some(row))));
    changed.chain(totals.map(|totals| (totals, None))).collect()
}

/// The same, for a part of a standard output whose rows are not in `data`.
pub fn of_part(title: &str, plan: &Plan, before: &[Row], after: &[Row]) -> Vec<(RowChange, Option<Row>)> {
    let names = before.iter().chain(after).take(1).flat_map(Row::keys);
    let columns: Vec<_> = names.map(|name| explain::column(name, plan, None)).collect();
    let [before, after] = [before, after].map(|rows| Response {
        data: Some(rows.to_vec()),
        columns: columns.clone(),
        ..Response::default()
    });
    let named = |(change, row): (RowChange, Option<&Row>)| {
        let name = if change.row.is_empty() { title.to_owned() } else { format!("{title} · {}", change.row) };
        (RowChange { row: name, ..change }, row.cloned())
    };
    changes(&before, &after).into_iter().map(named).collect()
}

type Paired<'a> = (Vec<(&'a Row, &'a Row)>, Vec<&'a Row>, Vec<&'a Row>);

/// The rows that agree in these columns, then the old and the new ones that are left.
fn pair<'a>(old: Vec<&'a Row>, new: Vec<&'a Row>, names: &[&str]) -> Paired<'a> {
    let key = |row: &'a Row| names.iter().map(|name| cell(Some(row), name)).collect::<Vec<_>>();
    let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(place, row)| waiting.entry(key(row)).or_default().push_back(place));
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let (mut paired, mut left) = (Vec::new(), Vec::new());
    for row in new {
        match waiting.get_mut(&key(row)).and_then(VecDeque::pop_front).and_then(|place| old[place].take()) {
            Some(partner) => paired.push((partner, row)),
            None => left.push(row),
        }
    }
    (paired, old.into_iter().flatten().collect(), left)
}
