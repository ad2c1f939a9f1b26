//! Finds which of a plan's caveats hold, and what follows for the answer.

use std::sync::Arc;

use sage_api::{ErrorCode, Problem};
use sage_plan::{Binding, Caveat, Effect, Plan};
use sage_sql::Table;

use super::execute::{Results, number};
use super::sentence::counted;

const SEVERAL_VALUES: &str = "Some subjects contribute more than one value.";

#[derive(Debug, Default)]
pub struct Found {
    pub warnings: Vec<String>,
    /// Those of the warnings that keep an answer from being high.
    pub doubts: Vec<String>,
    /// For the methodology alone.
    pub remarks: Vec<String>,
    /// Where a default removed everything that the question selected.
    pub emptied: Option<String>,
}

impl Found {
    pub fn doubt(&mut self, text: String) {
        self.warnings.push(text.clone());
        self.doubts.push(text);
    }

    /// Nothing left is never a count of 0.
    pub fn refusal(&self) -> Option<Problem> {
        let why = self.emptied.as_ref()?;
        Some(Problem::new(ErrorCode::NotInStudy, format!("{why} That leaves nothing to answer from.")))
    }
}

/// Records, then subjects.
fn counts(table: &Table) -> [f64; 2] {
    let of = |column| number(table, table.rows.first()?, column);
    [of("records").or(of("events")).or(of("subjects")), of("subjects")].map(|count| count.unwrap_or(0.0))
}

fn filled(text: &str, prefix: &str, [records, subjects]: [f64; 2]) -> String {
    text.replace(&format!("{{{prefix}records}}"), &records.to_string())
        .replace(&format!("{{{prefix}subjects}}"), &counted(subjects, "subjects"))
}

pub fn found(
    binding: &Binding,
    probed: &[&Caveat],
    results: &Results,
    count: impl FnOnce(&[&Plan]) -> Result<Vec<Arc<Table>>, Problem>,
) -> Result<Found, Problem> {
    let mut found = Found::default();
    let certain = binding.caveats.iter().filter(|caveat| caveat.probe.is_none()).map(|caveat| (caveat, [1.0; 2]));
    let probed = probed.iter().copied().zip(results.probes.iter().map(|table| counts(table)));
    let holding: Vec<_> = certain.chain(probed).filter(|(_, [records, _])| *records > 0.0).collect();
    let mut rests = count(&Vec::from_iter(holding.iter().filter_map(|(caveat, _)| caveat.rest.as_ref())))?.into_iter();
    for (caveat, own) in holding {
        let rest = caveat.rest.as_ref().and_then(|_| rests.next()).map(|table| counts(&table));
        let text = filled(&filled(&caveat.text, "", own), "other ", rest.unwrap_or_default());
        if matches!(caveat.effect, Effect::LeftOut | Effect::SetAside) && rest == Some([0.0; 2]) {
            found.emptied = Some(text.clone());
        }
        let whole = results.totals.as_ref().or(binding.plan.groups.is_empty().then_some(&results.main));
        match caveat.effect {
            Effect::Contrast(unit) => {
                let counted = |counts: [f64; 2]| counts[usize::from(unit == sage_plan::Unit::Subjects)];
                found.warnings.extend((whole.map(|whole| counted(counts(whole))) != rest.map(counted)).then_some(text));
            }
            Effect::Doubt => found.doubt(text),
            Effect::SetAside => found.remarks.push(text),
            Effect::Note | Effect::Absence | Effect::LeftOut => found.warnings.push(text),
        }
    }
    let main = &results.main;
    let repeats = |row: &Vec<_>| number(main, row, "n").is_some_and(|n| Some(n) > number(main, row, "subjects"));
    match (main.rows.iter().any(repeats), binding.is_one_value_each) {
        (true, true) => found.doubt(SEVERAL_VALUES.to_owned()),
        (true, false) => found.warnings.push(SEVERAL_VALUES.to_owned()),
        (false, _) => {}
    }
    Ok(found)
}
