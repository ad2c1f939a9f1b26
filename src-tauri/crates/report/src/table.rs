//! A result as a clinical table: counts as "n (%)", and arms side by side.

use std::collections::HashMap;

use sage_api::{ColumnPurpose, Response, ResultColumn, Row};
use serde_json::Value;

use crate::document::{Column, Table};
use crate::numbers::{MISSING, decimals_for, is_count, measure, recorded};

pub fn is_group(column: &ResultColumn) -> bool {
    matches!(column.purpose, ColumnPurpose::Arm | ColumnPurpose::Visit | ColumnPurpose::Group)
}

pub fn group_name(row: &Row, columns: &[&ResultColumn]) -> String {
    let name = |column: &&ResultColumn| match row.get(&column.name) {
        None | Some(Value::Null) => "Missing".to_owned(),
        value => recorded(value),
    };
    columns.iter().map(name).collect::<Vec<_>>().join(" · ")
}

fn group_key(row: &Row, columns: &[&ResultColumn]) -> Vec<Value> {
    columns.iter().map(|column| row.get(&column.name).cloned().unwrap_or_default()).collect()
}

/// Rows that agree in these columns, in the order in which they first came.
pub fn grouped<'a>(rows: &'a [Row], columns: &[&ResultColumn]) -> Vec<Vec<&'a Row>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for row in rows {
        let place = *places.entry(group_key(row, columns)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}

pub fn measure_named<'a>(response: &'a Response, name: &str) -> Option<&'a ResultColumn> {
    response.columns.iter().find(|column| column.purpose == ColumnPurpose::Measure && column.name == name)
}

pub fn with_unit(text: &str, unit: Option<&String>) -> String {
    unit.map_or_else(|| text.to_owned(), |unit| format!("{text} ({unit})"))
}

struct Layout<'a> {
    response: &'a Response,
    rows: &'a [Row],
    groups: Vec<&'a ResultColumn>,
    /// Whether subjects are shown with their percent of a denominator.
    is_incidence: bool,
    decimals: HashMap<&'a str, usize>,
}

pub fn lay_out(response: &Response) -> Table {
    let rows = response.data.as_deref().unwrap_or_default();
    let decimals = response.columns.iter().map(|ResultColumn { name, .. }| {
        let values: Vec<_> = rows.iter().chain(&response.totals).filter_map(|row| row.get(name)?.as_f64()).collect();
        (name.as_str(), decimals_for(name, &values))
    });
    let layout = Layout {
        response,
        rows,
        groups: response.columns.iter().filter(|column| is_group(column)).collect(),
        is_incidence: ["subjects", "denominator", "percent"].iter().all(|name| measure_named(response, name).is_some()),
        decimals: decimals.collect(),
    };
    layout.by_arm().unwrap_or_else(|| layout.by_row())
}

impl Layout<'_> {
    fn cell(&self, column: &ResultColumn, row: &Row) -> String {
        let value = row.get(&column.name);
        let has_subjects = row.get("subjects").and_then(Value::as_f64).is_some_and(|subjects| subjects > 0.0);
        let is_unreached = row.contains_key("censored") && has_subjects && value.is_some_and(Value::is_null);
        match column.purpose {
            _ if is_group(column) => group_name(row, &[column]),
            ColumnPurpose::Measure if column.name == "median" && is_unreached => "Not reached".to_owned(),
            ColumnPurpose::Measure => {
                measure(&column.name, value, self.decimals.get(&*column.name).copied()) + &self.share(column, row)
            }
            _ => recorded(value),
        }
    }

    fn share(&self, column: &ResultColumn, row: &Row) -> String {
        let share = row.get("percent").filter(|share| share.is_number());
        let share = share.filter(|_| self.is_incidence && column.name == "subjects");
        share.map_or_else(String::new, |share| format!(" ({})", measure("percent", Some(share), None)))
    }

    fn column(&self, column: &ResultColumn) -> Column {
        let heading = if self.is_incidence && column.name == "subjects" {
            format!("{}, n (%)", column.label)
        } else {
            with_unit(&column.label, column.unit.as_ref())
        };
        let has_numbers = self.rows.iter().any(|row| row.get(&column.name).is_some_and(Value::is_number));
        Column { heading, is_numeric: has_numbers && !is_group(column) }
    }

    fn by_row(&self) -> Table {
        let columns = self.response.columns.iter();
        let shown: Vec<_> = columns.filter(|column| !(self.is_incidence && column.name == "percent")).collect();
        let mut rows: Vec<Vec<_>> =
            self.rows.iter().map(|row| shown.iter().map(|column| self.cell(column, row)).collect()).collect();
        if let (Some(totals), Some(first), true) = (&self.response.totals, self.groups.first(), rows.len() > 1) {
            let total = |column: &&ResultColumn| match column.purpose {
                ColumnPurpose::Measure if totals.contains_key(&column.name) => self.cell(column, totals),
                _ if column == first => "Overall".to_owned(),
                _ => String::new(),
            };
            rows.push(shown.iter().map(total).collect());
        }
        let is_key = |place: &usize| is_group(shown[*place]) || shown[*place].purpose == ColumnPurpose::SubjectId;
        Table {
            key_columns: (0..shown.len()).filter(is_key).collect(),
            columns: shown.iter().map(|column| self.column(column)).collect(),
            rows,
            ..Table::default()
        }
    }

    /// Columns for each arm, where a table of counts has other groups to make its rows.
    fn by_arm(&self) -> Option<Table> {
        let arm = *self.groups.iter().find(|column| column.purpose == ColumnPurpose::Arm)?;
        let others: Vec<_> = self.groups.iter().copied().filter(|column| *column != arm).collect();
        let is_folded = |name: &str| self.is_incidence && ["denominator", "percent"].contains(&name);
        let values = self.response.columns.iter().filter(|column| !is_group(column) && !is_folded(&column.name));
        let values: Vec<_> = values.collect();
        let are_counts = values.iter().all(|value| value.purpose == ColumnPurpose::Measure && is_count(&value.name));
        let is_one_row_a_cell = !self.rows.is_empty() && grouped(self.rows, &self.groups).len() == self.rows.len();
        if others.is_empty() || values.is_empty() || !are_counts || !is_one_row_a_cell {
            return None;
        }
        let arms = grouped(self.rows, &[arm]);
        let has_one_size =
            arms.iter().all(|own| own.iter().all(|row| row.get("denominator") == own[0].get("denominator")));
        let count = |row: &Row, name: &str| measure(name, row.get(name), None);
        let is_fraction = |value: &ResultColumn| self.is_incidence && !has_one_size && value.name == "subjects";
        let cells = || arms.iter().flat_map(|own| values.iter().map(|value| (own[0], *value)));

        let mut columns: Vec<_> = others.iter().map(|column| self.column(column)).collect();
        columns.extend(cells().map(|(first, value)| {
            let size = if self.is_incidence && has_one_size {
                format!("\nN = {}", count(first, "denominator"))
            } else {
                String::new()
            };
            let what =
                if is_fraction(value) { format!("{}, n/N (%)", value.label) } else { self.column(value).heading };
            Column { heading: format!("{}{size}\n{what}", group_name(first, &[arm])), is_numeric: true }
        }));
        let line = |line: Vec<&Row>| {
            let counts = cells().map(|(first, value)| {
                match line.iter().find(|row| row.get(&arm.name) == first.get(&arm.name)) {
                    None => MISSING.to_owned(),
                    Some(row) if is_fraction(value) => {
                        format!("{}/{}{}", count(row, "subjects"), count(row, "denominator"), self.share(value, row))
                    }
                    Some(row) => self.cell(value, row),
                }
            });
            others.iter().map(|column| self.cell(column, line[0])).chain(counts).collect()
        };
        let rows = grouped(self.rows, &others).into_iter().map(line).collect();
        Some(Table { columns, rows, key_columns: (0..others.len()).collect(), ..Table::default() })
    }
}
