//! Responses as text for a terminal, or as JSON for a program.

use std::io::{self, Write};

use sage_api::{Exhibit, Figure, Grid, Plot, Response};
use sage_engine::Study;
use sage_report::exhibit_text;

const MOST_ROWS: usize = 60;

/// Text from the data must not be able to drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

pub fn withheld(withheld: &[sage_api::Withheld]) -> Vec<String> {
    withheld.iter().map(|own| format!("Withheld: {:20} {}", own.name(), own.why)).collect()
}

pub fn import(out: &mut impl Write, study: &Study) -> io::Result<()> {
    let (info, catalog) = (study.info(), study.delivered());
    let mut lines = vec![format!("Imported {} as data cut {}.", info.study, info.id)];
    lines.extend(catalog.datasets.iter().map(|dataset| {
        format!("  {:10} {:>9} rows  {}", dataset.name, dataset.rows, dataset.label.as_deref().unwrap_or_default())
    }));
    lines.extend(info.withheld.iter().flat_map(|own| ["Blinded.".to_owned()].into_iter().chain(withheld(own))));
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
    let is_drawing = |own: &Exhibit| matches!(own, Exhibit::Figure(Figure { plot: Plot::Histogram { .. }, .. }));
    let exhibits = response.exhibits.iter().filter(|exhibit| !exhibit.repeats_table() && !is_drawing(exhibit));
    let shown: Vec<_> = exhibits.map(|exhibit| shortened(exhibit, response)).collect();
    lines.push(format!("\n{}\n", shown.join("\n\n")));
    lines.extend(response.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.push(format!("Confidence {}. {}", response.confidence_score, response.confidence_explanation));
    lines.extend((!methodology.restated.is_empty()).then(|| format!("Understood as: {}", methodology.restated)));
    let synthetic = if methodology.synthetic { " (synthetic data)" } else { "" };
    let blinded = if methodology.blinded { "Blinded. " } else { "" };
    lines.push(format!(
        "{blinded}Study {}{synthetic}, data cut {}, {}",
        methodology.study, methodology.data_cut, response.response_id
    ));
    lines
}

/// A terminal takes only so much of a long listing.
fn shortened(exhibit: &Exhibit, response: &Response) -> String {
    match exhibit {
        Exhibit::Table(grid)
            if grid.is_sortable
                && grid.lines.len() > MOST_ROWS
                && response.methodology.as_ref().is_some_and(|how| how.parts.is_empty()) =>
        {
            let more = format!("... and {} more rows; --json gives them all.", grid.lines.len() - MOST_ROWS);
            let notes = [more].into_iter().chain(grid.notes.clone()).collect();
            exhibit_text(&Exhibit::Table(Grid { lines: grid.lines[..MOST_ROWS].to_vec(), notes, ..grid.clone() }))
        }
        whole => exhibit_text(whole),
    }
}
