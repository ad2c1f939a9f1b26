//! A plan's statistics, and every answer's tables and figures.
//!
//! Everything here is worked out from rows that the engine has already queried and verified. Nothing runs SQL.

mod figures;
mod liver;
mod methods;
mod ordinary;
mod profile;
mod rows;
mod sentence;
mod standard;
mod tables;
mod visits;

pub use methods::{Analysed, analyse};
pub use ordinary::{lay_out, listed_rows, upright};
pub use rows::{NUMBER, PART};
use sage_api::{Exhibit, Row};
use sage_catalog::Catalog;
use sage_plan::{Binding, Reading};
pub use sentence::{findings, of_standard as standard_sentence, plain};
pub use standard::exhibits as standard_exhibits;

/// One plan's result, ready to be set out.
#[derive(Clone, Copy)]
pub struct Computed<'a> {
    /// Empty but for a section of a standard output.
    pub title: &'a str,
    pub heading: &'a str,
    pub reading: &'a Reading,
    pub binding: &'a Binding,
    pub analysed: &'a Analysed,
}

impl<'a> Computed<'a> {
    fn rows(&self) -> &'a [Row] {
        &self.analysed.rows
    }

    fn method(&self) -> Option<Box<dyn methods::Method + 'a>> {
        self.binding.plan.statistics.as_ref().map(|statistics| methods::of(&statistics.inference))
    }

    fn effect(&self) -> Option<methods::Effect> {
        self.method()?.effect()
    }

    fn unit_of(&self, effect: methods::Effect) -> Option<&'a str> {
        effect.unit.or(self.binding.unit.as_deref()).filter(|_| !effect.is_ratio())
    }

    fn control(&self) -> Option<&'a str> {
        self.binding.plan.statistics.as_ref()?.control.as_deref()
    }
}

/// The table of an answer that has statistics, and its figures. `totals` are of all its groups together.
pub fn exhibits(result: Computed, totals: Option<&Row>, catalog: &Catalog) -> Vec<Exhibit> {
    let Some(method) = result.method().filter(|_| !result.rows().is_empty()) else { return Vec::new() };
    let mut exhibits: Vec<_> = method.figures(result, catalog).into_iter().map(Exhibit::Figure).collect();
    let place = if method.table_leads(result) { 0 } else { exhibits.len() };
    exhibits.insert(place, Exhibit::Table(tables::of_statistics(result, &*method, totals)));
    exhibits
}
