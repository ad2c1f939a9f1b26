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
mod tables;

pub use methods::{Analysed, analyse};
pub use ordinary::{lay_out, listed_rows, upright};
pub use rows::{NUMBER, PART};
use sage_api::{Exhibit, Grid, Row};
use sage_catalog::Catalog;
use sage_plan::{Binding, Reading, Standard};
pub use sentence::{findings, of_standard as standard_sentence, plain};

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

/// A standard output's tables and figures. `whole` is its headline count, which gives each column's N.
pub fn standard_exhibits(
    standard: Standard,
    (whole, totals): (Computed, Option<&Row>),
    sections: &[Computed],
    left_out: &[String],
    catalog: &Catalog,
) -> Vec<Exhibit> {
    let table = |grid| vec![Exhibit::Table(grid)];
    let mut exhibits: Vec<_> = match standard {
        Standard::Demographics
        | Standard::Disposition
        | Standard::Exposure
        | Standard::EventOverview
        | Standard::LabOutliers
        | Standard::Measures
        | Standard::LabShifts => table(tables::of_sections(standard, whole, sections)),
        Standard::EventTable => table(tables::of_events(whole, sections)),
        Standard::Deaths | Standard::SeriousEvents => {
            let (further, empty): (Vec<_>, Vec<_>) =
                sections[1..].iter().copied().partition(|section: &Computed| !section.rows().is_empty());
            let notes = empty.iter().map(|section| format!("{}: none.", section.title)).collect();
            let first = Grid { notes, ..tables::listing(sections[0]) };
            [tables::of_count(whole, totals), first]
                .into_iter()
                .chain(further.into_iter().map(tables::listing))
                .map(Exhibit::Table)
                .collect()
        }
        Standard::ChangeByVisit => sections
            .chunk_by(|a, b| a.heading == b.heading)
            .flat_map(|test| {
                let figures = figures::trends(test[0], catalog).into_iter().map(Exhibit::Figure);
                figures.chain([Exhibit::Table(tables::of_change(whole, test[0], test.get(1).copied()))])
            })
            .collect(),
        Standard::Liver => liver::exhibits(whole, sections, catalog),
        Standard::Profile => profile::exhibits(sections),
    };
    let first_notes = exhibits.iter_mut().find_map(|exhibit| match exhibit {
        Exhibit::Table(grid) => Some(&mut grid.notes),
        Exhibit::Figure(figure) => Some(&mut figure.notes),
        Exhibit::Text { .. } => None,
    });
    first_notes.into_iter().for_each(|notes| notes.extend(left_out.iter().map(|lack| format!("Not shown. {lack}"))));
    exhibits
}
