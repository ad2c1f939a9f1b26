//! Responses as text for a terminal, or as JSON for a program.

use std::io::{self, Write};

use sage_api::Response;
use sage_engine::Study;
use serde_json::Value;

const MOST_ROWS: usize = 60;

/// Text from the data must not be able to drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

pub fn import(out: &mut impl Write, study: &Study) -> io::Result<()> {
    let (info, catalog) = (study.info(), study.delivered());
    let mut lines = vec![format!("Imported {} as data cut {}.", info.study, info.id)];
    lines.extend(catalog.datasets.iter().map(|dataset| {
        format!("  {:10} {:>9} rows  {}", dataset.name, dataset.rows, dataset.label.as_deref().unwrap_or_default())
    }));
    lines.extend(study.warnings().iter().map(|warning| format!("Warning: {warning}")));
    lines.extend(study.findings().iter().map(|finding| format!("Found: {finding}")));
    writeln!(out, "{}", printable(&lines.join("\n")))
}

pub fn response(out: &mut impl Write, response: &Response, is_json: bool) -> io::Result<()> {
    let text = if is_json { serde_json::to_string(response)? } else { printable(&lines(response).join("\n")) + "\n" };
    writeln!(out, "{text}")?;
    out.flush()
}

fn lines(response: &Response) -> Vec<String> {
    let mut lines: Vec<String> = response.answer.iter().map(|answer| answer.replace("**", "")).collect();
    lines.extend(response.error.iter().map(|problem| problem.message.clone()));
    if let Some(clarification) = &response.clarification {
        lines.push(clarification.message.clone());
        for open in &clarification.options {
            lines.push(open.question.clone());
            lines.extend(open.choices.iter().map(|choice| format!("  {}. {}", choice.id, choice.text)));
        }
        lines.extend(clarification.suggested_rephrasing.iter().map(|question| format!("Or ask: {question}")));
    }
    let Some(methodology) = &response.methodology else {
        lines.extend(response.suggestions.iter().map(|question| format!("  {question}")));
        return lines;
    };
    let exhibits = response.exhibits.iter().map(sage_report::exhibit_text);
    let shown = if response.exhibits.is_empty() { vec![table(response).join("\n")] } else { exhibits.collect() };
    lines.push(format!("\n{}\n", shown.join("\n\n")));
    lines.extend(response.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.push(format!("Confidence {}. {}", response.confidence_score, response.confidence_explanation));
    lines.extend((!methodology.restated.is_empty()).then(|| format!("Understood as: {}", methodology.restated)));
    let synthetic = if methodology.synthetic { " (synthetic data)" } else { "" };
    lines.push(format!(
        "Study {}{synthetic}, data cut {}, {}",
        methodology.study, methodology.data_cut, response.response_id
    ));
    lines
}

fn table(response: &Response) -> Vec<String> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.replace('\n', " "),
        Value::Number(number) if let Some(number) = number.as_f64().filter(|number| number.fract() != 0.0) => {
            format!("{number:.*}", if number.abs() < 1.0 { 4 } else { 2 })
        }
        other => other.to_string().trim_end_matches(".0").to_owned(),
    };
    let data = response.data.as_deref().unwrap_or_default();
    let mut rows = vec![response.columns.iter().map(|column| column.label.clone()).collect::<Vec<_>>()];
    rows.extend(data.iter().take(MOST_ROWS).map(|row| row.values().map(cell).collect()));
    let widths: Vec<_> = (0..rows[0].len())
        .map(|place| rows.iter().filter_map(|row| row.get(place)).map(|text| text.chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(text, width)| format!("{text:width$}"))
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .to_owned()
    };
    let more = (data.len() > MOST_ROWS)
        .then(|| format!("... and {} more rows; --json gives them all.", data.len() - MOST_ROWS));
    rows.iter().map(line).chain(more).collect()
}
