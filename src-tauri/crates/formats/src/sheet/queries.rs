//! FDA's list of medical queries: one sheet with a query column, or a sheet for each query.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::specification::headings;
use super::{Row, open};
use crate::{Format, FormatError, guarded};

const MOST_ROWS: usize = 200_000;
// Headings in lower case and with only their letters.
const QUERY: &[&str] = &["ocmq", "fmq", "ocmqname", "fmqname", "fmqnam", "query", "queryname", "medicalquery"];
const TERM: &[&str] = &["pt", "preferredterm", "ptname", "meddrapt", "meddrapreferredterm", "term"];
const SCOPE: &[&str] =
    &["finalclassification", "classification", "fmqcat", "ocmqcat", "scope", "category", "narrowbroad"];
const SYSTEM: &[&str] = &["organsystem", "ocmqorgansystem", "fmqorgansystem", "ocmqsoc", "fmqsoc"];

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    pub organ_system: Option<String>,
    pub narrow: Vec<String>,
    /// Those that are only broad.
    pub broad: Vec<String>,
}

/// The queries by their names.
pub fn read(path: &Path, format: Format) -> Result<BTreeMap<String, Query>, FormatError> {
    guarded(|| {
        let mut book = open(path, format, Default::default())?;
        let (mut queries, mut rows) = (BTreeMap::<String, Query>::new(), 0);
        for (sheet, name) in book.sheets().into_iter().enumerate() {
            let place = |row: &Row, names: &[&str]| {
                names.iter().find_map(|name| headings(row).iter().position(|own| own == name))
            };
            let top = book.top(sheet)?;
            let Some((header, term, scope)) =
                top.iter().find_map(|row| Some((row, place(row, TERM)?, place(row, SCOPE)?)))
            else {
                continue;
            };
            let (query, system) = (place(header, QUERY), place(header, SYSTEM));
            let mut last_name = name.clone().filter(|_| query.is_none()).unwrap_or_default();
            book.scan(sheet, &mut |row| {
                if row.number <= header.number || row.text(term).is_empty() || row.text(term) == header.text(term) {
                    return Ok(ControlFlow::Continue(()));
                }
                rows += 1;
                if rows > MOST_ROWS {
                    return Err(FormatError::PastLimit(format!("a list of queries has more than {MOST_ROWS} rows")));
                }
                let place = name.as_ref().map_or(String::new(), |name| format!(" of the sheet \"{name}\""));
                let refuse = |what: &str| Err(FormatError::Damaged(format!("row {}{place} {what}", row.number)));
                // A name in merged cells stands only in the first of them.
                query
                    .map(|place| row.text(place))
                    .filter(|own| !own.is_empty())
                    .inspect(|own| (*own).clone_into(&mut last_name));
                if last_name.is_empty() {
                    return refuse("names no query");
                }
                let known =
                    queries.keys().find(|own| own.eq_ignore_ascii_case(&last_name)).unwrap_or(&last_name).clone();
                let own = queries.entry(known).or_default();
                own.organ_system = own
                    .organ_system
                    .take()
                    .or(system.map(|place| row.text(place).to_owned()).filter(|own| !own.is_empty()));
                match row.text(scope).to_lowercase().as_str() {
                    "narrow" => own.narrow.push(row.text(term).to_owned()),
                    "broad" => own.broad.push(row.text(term).to_owned()),
                    // The terms of an algorithm count only together with other findings.
                    other if other.starts_with("algorithm") => {}
                    _ => return refuse("says neither Narrow nor Broad"),
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        if queries.is_empty() {
            return Err(FormatError::NoDataset(
                "no sheet lists terms under the headings PT and Final Classification".to_owned(),
            ));
        }
        Ok(queries)
    })
}
