//! The liver plot, its quadrants, and the potential Hy's law cases.

use sage_api::{Exhibit, Figure, LiverPoint, Plot, Row};
use sage_catalog::Catalog;
use sage_plan::Standard;
use sage_plan::standard::{BILIRUBIN_LIMIT, ENZYME_LIMIT};

use crate::figures::Series;
use crate::rows::{number, text};
use crate::{Computed, tables};
use sage_api::numbers::fixed;

pub fn sentence(whole: Computed, sections: &[Computed], everyone: u64) -> Option<String> {
    let cases = sections.first()?.rows().len();
    Some(format!(
        "**{cases} potential Hy's law case{}** among {everyone} subjects in the {}: ALT or AST at least {ENZYME_LIMIT} × \
         ULN and bilirubin at least {BILIRUBIN_LIMIT} × ULN, each at any time after baseline.",
        if cases == 1 { "" } else { "s" },
        whole.binding.population.title()
    ))
}

/// `sections` are the cases, the quadrants and every subject's peaks.
pub fn exhibits(whole: Computed, sections: &[Computed], catalog: &Catalog) -> Vec<Exhibit> {
    let [cases, quadrants, peaks] = sections else { return Vec::new() };
    let mut series = Series::new(true, catalog);
    let id = &peaks.binding.plan.subject_id;
    let is_arm = |name: &&String| *name != id && !name.starts_with("peak_") && !name.starts_with("baseline_");
    let point = |row: &Row| {
        Some(LiverPoint {
            subject: text(row, id)?,
            enzyme: [number(row, "peak_alt"), number(row, "peak_ast")].into_iter().flatten().reduce(f64::max)?,
            bilirubin: number(row, "peak_bilirubin")?,
            series: series.place(row.keys().find(is_arm).and_then(|arm| text(row, arm)).unwrap_or_default()),
        })
    };
    // The peaks of a very large study are cut at the row limit, and no case may be lost with them.
    let is_cut = |case: &&Row| peaks.rows().iter().all(|row| row.get(id) != case.get(id));
    let points = peaks.rows().iter().chain(cases.rows().iter().filter(is_cut)).filter_map(point).collect();
    let figure = Figure {
        title: "Peak post-baseline ALT or AST against peak bilirubin".to_owned(),
        series: series.0,
        plot: Plot::Liver { enzyme_limit: ENZYME_LIMIT, bilirubin_limit: BILIRUBIN_LIMIT, points },
        notes: vec!["Each point is one subject. Their two peaks need not be from the same day.".to_owned()],
    };
    let mut listed = tables::listing_of(*cases, cases.rows().iter(), |_| true, |multiple| fixed(multiple, 2));
    listed.notes = vec![
        "Results are multiples of the upper limit of normal (ULN).".to_owned(),
        "This is a screen. A raised baseline, or alkaline phosphatase (ALP) of 2 × ULN or more, points to another cause \
         or to cholestasis, and no case is left out for it."
            .to_owned(),
    ];
    let counted = tables::of_sections(Standard::Liver, whole, &[*quadrants]);
    vec![Exhibit::Figure(figure), Exhibit::Table(counted), Exhibit::Table(listed)]
}
