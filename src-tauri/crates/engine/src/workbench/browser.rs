//! The data browser: a dataset's variables, their values and its rows.

use sage_api::{
    CodeMeaning, ColumnPurpose, ErrorCode, Frequency, Problem, ResultColumn, RowsPage, RowsQuery, ValueFilter, Variable,
};
use sage_catalog::{Column, Dataset, Documentation, Kind, Role, Structure};

use super::count;
use crate::Study;

const PAGE_ROWS: u64 = 500;
const MOST_VALUES: usize = 200;
const MOST_WORDS: usize = 8;
/// What a reviewer reads a row for.
const LEADING: [Role; 15] = [
    Role::Term,
    Role::ParameterName,
    Role::Visit,
    Role::Value,
    Role::Change,
    Role::StartDay,
    Role::EndDay,
    Role::Severity,
    Role::Grade,
    Role::Serious,
    Role::Causality,
    Role::Outcome,
    Role::ActualArm,
    Role::Age,
    Role::Sex,
];

impl Study {
    pub fn variables(&self, dataset: &str) -> Result<Vec<Variable>, Problem> {
        let dataset = self.dataset_named(dataset)?;
        Ok(dataset.columns.iter().map(|column| describe(dataset, column)).collect())
    }

    /// A variable's most frequent values, a missing one among them.
    pub fn frequencies(&self, dataset: &str, variable: &str) -> Result<Vec<Frequency>, Problem> {
        let dataset = self.dataset_named(dataset)?;
        let column = column_named(dataset, variable)?;
        let (text, value, table) = (as_text(column), name(&column.name), name(&dataset.relation));
        let found = self.look_up(&format!(
            "SELECT {text}, count(*) FROM {table} GROUP BY 1 ORDER BY 2 DESC, min({value}) LIMIT {MOST_VALUES}"
        ))?;
        let frequency = |row: &Vec<serde_json::Value>| {
            let (rows, value) = (count(&row[1]), row[0].as_str().map(str::to_owned));
            let percent = 100.0 * rows as f64 / dataset.rows as f64;
            Frequency { value, rows, percent, share: sage_api::numbers::percent(percent) + "%" }
        };
        Ok(found.rows.iter().map(frequency).collect())
    }

    pub fn rows(&self, query: &RowsQuery) -> Result<RowsPage, Problem> {
        let dataset = self.dataset_named(&query.dataset)?;
        let source = format!("{} WHERE {}", name(&dataset.relation), condition(dataset, query)?);
        let matching = count(&self.look_up(&format!("SELECT count(*) FROM {source}"))?.rows[0][0]);

        // The subject comes first, since the first column stays in view. Then what the row says, and its keys.
        let mut columns: Vec<_> = dataset.columns.iter().collect();
        let subject = dataset.role(Role::SubjectId).map(|column| &column.name);
        let leading: Vec<_> = LEADING.iter().filter_map(|role| dataset.role(*role)).collect();
        columns.sort_by_key(|column| {
            let place = leading.iter().position(|lead| lead.name == column.name).unwrap_or(leading.len());
            (subject != Some(&column.name), place, !dataset.keys.contains(&column.name))
        });
        let names: Vec<_> = columns.iter().map(|column| column.name.clone()).collect();
        let (selected, order) = (list(&names), order(dataset, query)?);
        let offset = u64::from(query.page) * PAGE_ROWS;
        let page = self
            .look_up(&format!("SELECT {selected} FROM {source} ORDER BY {order} LIMIT {PAGE_ROWS} OFFSET {offset}"))?;

        let heading = |column: &Column| ResultColumn {
            name: column.name.clone(),
            label: column.title().to_owned(),
            purpose: if subject == Some(&column.name) { ColumnPurpose::SubjectId } else { ColumnPurpose::Detail },
            unit: None,
        };
        let columns: Vec<_> = columns.into_iter().map(heading).collect();
        let rows: Vec<_> = page.rows.into_iter().map(|row| names.iter().cloned().zip(row).collect()).collect();
        Ok(RowsPage { table: sage_analysis::listed_rows(&columns, &rows), offset, matching })
    }

    /// Every coded event, medication and history term, in alphabetical order: what a term group is made of.
    pub fn coded_terms(&self) -> Vec<String> {
        let occurrences = self.catalog().datasets.iter().filter(|dataset| dataset.structure() != Structure::Other);
        let columns = occurrences.filter_map(|dataset| dataset.role(Role::Term));
        let mut terms: Vec<_> = columns.flat_map(Column::texts).map(str::to_owned).collect();
        terms.sort_by_key(|term| term.to_lowercase());
        terms.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        terms
    }

    fn dataset_named(&self, wanted: &str) -> Result<&Dataset, Problem> {
        let absent = || Problem::new(ErrorCode::NotInStudy, format!("This study has no dataset named {wanted}."));
        self.delivered().dataset(wanted).ok_or_else(absent)
    }
}

fn column_named<'a>(dataset: &'a Dataset, wanted: &str) -> Result<&'a Column, Problem> {
    let absent = || Problem::new(ErrorCode::NotInStudy, format!("{} has no variable named {wanted}.", dataset.name));
    dataset.column(wanted).ok_or_else(absent)
}

fn describe(dataset: &Dataset, column: &Column) -> Variable {
    let kind = match column.kind {
        Kind::Text => "Text",
        Kind::Number => "Number",
        Kind::Date => "Date",
        Kind::Timestamp => "Date and time",
        Kind::Time => "Time",
    };
    let described_by = column.documentation.map(|source| match source {
        Documentation::Reviewer => "A reviewer",
        Documentation::Define => "define.xml",
        Documentation::Specification => "The specification",
        Documentation::FileLabel => "The data file's label",
        Documentation::Standard => "The CDISC standard",
    });
    let codes =
        column.code_list.iter().map(|code| CodeMeaning { code: code.code.clone(), decode: code.decode.clone() });
    Variable {
        name: column.name.clone(),
        label: column.label.clone(),
        kind: kind.to_owned(),
        described_by: described_by.map(str::to_owned),
        is_key: dataset.keys.contains(&column.name),
        missing: dataset.rows.saturating_sub(column.filled),
        distinct: column.distinct,
        range: column.range,
        code_list: codes.collect(),
    }
}

/// A value as the browser shows it, so that what is clicked or searched for is what is matched.
fn as_text(column: &Column) -> String {
    let value = name(&column.name);
    let plain = format!("CAST({value} AS VARCHAR)");
    if column.kind != Kind::Number {
        return plain;
    }
    // Twelve digits drop the noise of binary fractions, and a whole number keeps all of its own.
    let tidied = format!("CAST(CAST(printf('%.12g', CAST({value} AS DOUBLE)) AS DOUBLE) AS VARCHAR)");
    format!(r"regexp_replace(CASE WHEN {value} = floor({value}) THEN {plain} ELSE {tidied} END, '\.0$', '')")
}

fn condition(dataset: &Dataset, query: &RowsQuery) -> Result<String, Problem> {
    let mut parts = vec!["TRUE".to_owned()];
    for ValueFilter { variable, value } in &query.filters {
        let text = as_text(column_named(dataset, variable)?);
        parts.push(value.as_ref().map_or(format!("{text} IS NULL"), |value| format!("{text} = {}", literal(value))));
    }
    let words: Vec<_> = query.search.split_whitespace().map(literal).collect();
    if words.len() > MOST_WORDS {
        return Err(Problem::new(ErrorCode::TooLong, format!("A search may hold {MOST_WORDS} words.")));
    }
    // A word holds no space, so none can span two values.
    let row = format!("lower(concat_ws(' ', {}))", dataset.columns.iter().map(as_text).collect::<Vec<_>>().join(", "));
    parts.extend(words.iter().map(|word| format!("contains({row}, lower({word}))")));
    Ok(parts.join(" AND "))
}

/// Ties are broken to the end, or a row could show on two pages and another on none.
fn order(dataset: &Dataset, query: &RowsQuery) -> Result<String, Problem> {
    let every_column = || list(dataset.columns.iter().map(|column| &column.name));
    // By name, Week 12 would come before Week 2.
    let sorted_by = |column: &String| {
        let is_visit = dataset.role(Role::Visit).is_some_and(|visit| visit.name == *column);
        let number = dataset.role(Role::VisitOrder).filter(|_| is_visit);
        number.map(|number| number.name.clone()).into_iter().chain([column.clone()])
    };
    let keys: Vec<_> = dataset.keys.iter().flat_map(sorted_by).collect();
    let tie_break = if keys.is_empty() { every_column() } else { list(&keys) };
    let Some(order) = &query.order else { return Ok(tie_break) };
    let direction = if order.descending { "DESC" } else { "ASC" };
    let columns = sorted_by(&column_named(dataset, &order.variable)?.name);
    Ok(columns.map(|column| format!("{} {direction} NULLS LAST, ", name(&column))).chain([tie_break]).collect())
}

fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|each| name(each)).collect::<Vec<_>>().join(", ")
}

fn name(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
