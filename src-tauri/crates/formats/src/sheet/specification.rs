//! A sponsor's specification: sheets that list datasets, variables, code lists and value-level metadata.
//!
//! Sheets are known by their headings and not their names. Variables may be on one sheet with a dataset column, or on
//! a sheet for each dataset.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::{Book, Row, open};
use crate::metadata::{Code, Metadata, ValueDescription, VariableDescription, is_numeric};
use crate::text::non_blank;
use crate::{Format, FormatError, guarded, limits};

// The headings under which each fact appears, best first, in lower case and with only their letters.
const DATASET: &[&str] = &["dataset", "datasetname", "domain", "domainname", "table", "tablename", "memname"];
const VARIABLE: &[&str] = &["variable", "variablename", "varname", "column", "columnname", "fieldname", "name"];
const LABEL: &[&str] = &["label", "variablelabel", "varlabel", "columnlabel", "description", "variabledescription"];
const DATASET_LABEL: &[&str] = &["label", "datasetlabel", "description", "datasetdescription"];
const KEYS: &[&str] = &["keyvariables", "keys", "sortorder"];
const TYPE: &[&str] = &["datatype", "type", "variabletype"];
const LIST: &[&str] = &["codelist", "codelistid", "codelistname", "controlledterms", "codelistcontrolledterms"];
const LIST_ID: &[&str] = &["id", "codelist", "codelistid", "codelistname", "name"];
const CODE: &[&str] = &["term", "codedvalue", "code", "submissionvalue", "value"];
const DECODE: &[&str] = &["decodedvalue", "decode", "decodevalue"];
const WHERE: &[&str] = &["whereclause", "where"];

struct Table {
    headings: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Datasets,
    Variables,
    Values,
    Codes,
    Conditions,
}

pub(super) fn headings(row: &Row) -> Vec<String> {
    row.cells.iter().map(|cell| cell.text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect()).collect()
}

/// What a sheet lists, and its row of headings.
fn content(top: &[Row]) -> Option<(Content, &Row)> {
    let is_above_data = |row: &&Row| !row.filled().any(|text| text.eq_ignore_ascii_case("USUBJID"));
    top.iter().take(20).take_while(is_above_data).find_map(|row| {
        let headings = headings(row);
        let has = |names: &[&str]| headings.iter().any(|heading| names.contains(&heading.as_str()));
        // Many sheets have a "Name" and a "Description". Only one of variables also has a type or a label.
        let has_variables = (has(&VARIABLE[..VARIABLE.len() - 1]) && has(LABEL)) || (has(&["name"]) && has(&["label"]));
        let kinds = [
            (Content::Values, has(VARIABLE) && has(WHERE)),
            (Content::Conditions, has(&["id"]) && has(&["comparator"])),
            (Content::Codes, has(LIST_ID) && has(CODE) && has(DECODE)),
            (Content::Variables, has_variables),
            (Content::Datasets, has(DATASET) && has(DATASET_LABEL)),
        ];
        kinds.into_iter().find(|(_, fits)| *fits).map(|(content, _)| (content, row))
    })
}

pub(super) fn lists_variables(top: &[Row]) -> bool {
    content(top).is_some_and(|(content, _)| content == Content::Variables)
}

impl Table {
    fn read(book: &mut dyn Book, sheet: usize, header: &Row) -> Result<Self, FormatError> {
        let mut rows = Vec::new();
        book.scan(sheet, &mut |row| {
            if rows.len() >= limits::SPECIFICATION_ROWS {
                return Err(FormatError::PastLimit(format!("a specification sheet has more than {} rows", rows.len())));
            }
            rows.extend((row.number > header.number).then_some(row));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self { headings: headings(header), rows })
    }

    fn text(&self, row: &Row, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| non_blank(row.text(self.headings.iter().position(|heading| heading == name)?)))
    }

    fn name(&self, row: &Row, names: &[&str]) -> Option<String> {
        self.text(row, names).map(|name| name.trim_matches(['(', ')']).to_uppercase())
    }
}

/// The specification in a workbook or CSV file. `None` if no sheet lists variables.
pub fn read(path: &Path, format: Format) -> Result<Option<Metadata>, FormatError> {
    guarded(|| {
        let mut book = open(path, format, Default::default())?;
        let sheets = book.sheets();
        let tops = (0..sheets.len()).map(|sheet| book.top(sheet)).collect::<Result<Vec<_>, _>>()?;
        if !tops.iter().any(|top| lists_variables(top)) {
            return Ok(None);
        }
        let mut tables = Vec::new();
        for (sheet, (name, top)) in sheets.into_iter().zip(&tops).enumerate() {
            if let Some((content, header)) = content(top) {
                tables.push((content, name.unwrap_or_default(), Table::read(book.as_mut(), sheet, header)?));
            }
        }
        Ok(Some(metadata(&tables)))
    })
}

fn metadata(tables: &[(Content, String, Table)]) -> Metadata {
    let rows = |wanted| {
        let tables = tables.iter().filter(move |(content, ..)| *content == wanted);
        tables.flat_map(|(_, sheet, table)| table.rows.iter().map(move |row| (sheet, table, row)))
    };
    let mut lists: HashMap<String, Vec<Code>> = HashMap::new();
    for (_, table, row) in rows(Content::Codes) {
        if let (Some(list), Some(code)) = (table.name(row, LIST_ID), table.text(row, CODE)) {
            lists.entry(list).or_default().push(Code { code, decode: table.text(row, DECODE) });
        }
    }
    let mut conditions: HashMap<String, Vec<String>> = HashMap::new();
    for (_, table, row) in rows(Content::Conditions) {
        let parts = [VARIABLE, &["comparator"], &["value"]].map(|names| table.text(row, names).unwrap_or_default());
        conditions.entry(table.text(row, &["id"]).unwrap_or_default()).or_default().push(parts.join(" "));
    }
    let describe = |table: &Table, row: &Row| VariableDescription {
        label: table.text(row, LABEL),
        is_numeric: table.text(row, TYPE).as_deref().and_then(is_numeric),
        codes: table.name(row, LIST).and_then(|list| lists.get(&list).cloned()).unwrap_or_default(),
        dictionary: None,
    };

    let mut metadata = Metadata::default();
    for (_, table, row) in rows(Content::Datasets) {
        let Some(name) = table.name(row, DATASET) else { continue };
        let dataset = metadata.datasets.entry(name).or_default();
        dataset.label = table.text(row, DATASET_LABEL);
        dataset.keys = table.text(row, KEYS).unwrap_or_default().split([',', ' ']).filter_map(non_blank).collect();
    }
    for (sheet, table, row) in rows(Content::Variables).chain(rows(Content::Values)) {
        let Some(variable) = table.name(row, VARIABLE) else { continue };
        let dataset =
            metadata.datasets.entry(table.name(row, DATASET).unwrap_or(sheet.trim().to_uppercase())).or_default();
        let clause =
            table.text(row, WHERE).map(|clause| conditions.get(&clause).map_or(clause, |tests| tests.join(" AND ")));
        match clause.as_deref().map(selection) {
            None => drop(dataset.variables.entry(variable).or_insert_with(|| describe(table, row))),
            Some(selection) => dataset.values.extend(selection.map(|(selector, selected)| ValueDescription {
                variable,
                selector,
                selected,
                description: describe(table, row),
            })),
        }
    }
    metadata
}

/// The variable and value of a lone test of equality, such as `PARAMCD EQ ALT` or `PARAMCD = 'ALT'`.
fn selection(clause: &str) -> Option<(String, String)> {
    let (selector, selected) = clause.split_once(" EQ ").or_else(|| clause.split_once('='))?;
    let is_lone = !selected.to_uppercase().contains(" AND ") && selector.trim().chars().all(char::is_alphanumeric);
    is_lone.then(|| (selector.trim().to_uppercase(), selected.trim_matches([' ', '"', '\'']).to_owned()))
}
