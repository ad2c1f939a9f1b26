//! A liver screen's plot, its quadrants, and its cases with their tests over time.

use sage_api::numbers::fixed;
use sage_api::{Exhibit, Figure, Lane, LaneMark, LiverPoint, Plot, Row};
use sage_catalog::Catalog;
use sage_plan::Standard;
use sage_plan::english::listed;
use sage_plan::standard::{BILIRUBIN_LIMIT, CLOSE_DAYS, Screen};

use crate::figures::Series;
use crate::rows::{number, text};
use crate::{Computed, plain, tables};

const MOST_COURSES: usize = 20;

fn arm_of(listing: Computed, row: &Row) -> Option<String> {
    let is_arm = |name: &&String| {
        **name != listing.binding.plan.subject_id && listing.reading.shown.iter().all(|own| own.name != **name)
    };
    text(row, row.keys().find(is_arm)?)
}

pub fn sentence(standard: Standard, whole: Computed, sections: &[Computed], everyone: u64) -> Option<String> {
    let (Screen { enzymes, limit, case, .. }, cases) = (Screen::of(standard), *sections.first()?);
    let mut arms: Vec<_> = cases.rows().iter().filter_map(|row| arm_of(cases, row)).collect();
    arms.sort();
    let arms: Vec<_> = arms.chunk_by(|a, b| a == b).map(|own| format!("{} on {}", own.len(), plain(&own[0]))).collect();
    let order = match (cases.reading.conditions.len() > 2, standard) {
        (false, _) => "at any time after baseline".to_owned(),
        (true, Standard::Liver) => "on the same day or later".to_owned(),
        (true, _) => format!("0 to {CLOSE_DAYS} days later"),
    };
    Some(format!(
        "**{} {case}{}** among {everyone} subjects in the {}{}. A case has {enzymes} at least {limit} × ULN after baseline, and \
         bilirubin at least {BILIRUBIN_LIMIT} × ULN {order}.",
        cases.rows().len(),
        if cases.rows().len() == 1 { "" } else { "s" },
        whole.binding.population.title(),
        if arms.is_empty() { String::new() } else { format!(": {}", listed(&arms, "and")) },
    ))
}

/// Each case's tests, as multiples of their upper limit.
fn courses(cases: Computed, tests: &[Computed]) -> Option<Figure> {
    let id = &cases.binding.plan.subject_id;
    let mut lanes = Vec::new();
    for (case, test) in
        cases.rows().iter().take(MOST_COURSES).flat_map(|case| tests.iter().map(move |test| (case, test)))
    {
        let result = |row: &Row| {
            Some(LaneMark::Result {
                day: number(row, "day")?,
                value: number(row, "result")?,
                low: None,
                high: Some(1.0),
            })
        };
        let marks: Vec<_> = test.rows().iter().filter(|row| row.get(id) == case.get(id)).filter_map(result).collect();
        let section = [text(case, id), arm_of(cases, case)].into_iter().flatten().collect::<Vec<_>>().join(" · ");
        lanes.extend((!marks.is_empty()).then(|| Lane { section, label: format!("{} (× ULN)", test.heading), marks }));
    }
    let cut = (cases.rows().len() > MOST_COURSES)
        .then(|| format!("Only the first {MOST_COURSES} cases are drawn. Open the others' profiles."));
    let title = "Each case's liver tests over time".to_owned();
    (!lanes.is_empty()).then(|| Figure {
        title,
        series: Vec::new(),
        plot: Plot::Timeline { lanes },
        notes: Vec::from_iter(cut),
    })
}

pub fn exhibits(standard: Standard, whole: Computed, sections: &[Computed], catalog: &Catalog) -> Vec<Exhibit> {
    let [cases, quadrants, peaks, dated @ ..] = sections else { return Vec::new() };
    let (screen, mut series, id) = (Screen::of(standard), Series::new(true, catalog), &peaks.binding.plan.subject_id);
    let is_cholestatic = standard == Standard::Cholestasis;
    let enzymes: &[&str] = if is_cholestatic { &["peak_alp"] } else { &["peak_alt", "peak_ast"] };
    let point = |(listing, row): (Computed, &Row)| {
        Some(LiverPoint {
            subject: text(row, id)?,
            enzyme: enzymes.iter().filter_map(|name| number(row, name)).reduce(f64::max)?,
            bilirubin: number(row, "peak_bilirubin")?,
            series: series.place(arm_of(listing, row).unwrap_or_default()),
            is_circled: dated.first().is_some_and(|close| close.rows().iter().any(|own| own.get(id) == row.get(id))),
        })
    };
    // The peaks of a very large study are cut at the row limit, and no case may be lost with them.
    let is_cut = |case: &&Row| peaks.rows().iter().all(|row| row.get(id) != case.get(id));
    let rows =
        peaks.rows().iter().map(|row| (*peaks, row)).chain(cases.rows().iter().filter(is_cut).map(|row| (*cases, row)));
    let points = rows.filter_map(point).collect();
    let mut notes = vec!["Each point is one subject. Their two peaks need not be from the same day.".to_owned()];
    notes.extend(
        dated
            .first()
            .map(|_| format!("A ring marks raised bilirubin 0 to {CLOSE_DAYS} days after raised {}.", screen.enzymes)),
    );
    let figure = Figure {
        title: format!("Peak post-baseline {} against peak bilirubin", screen.enzymes),
        series: series.0,
        plot: Plot::Liver { enzyme_limit: screen.limit, bilirubin_limit: BILIRUBIN_LIMIT, points, is_cholestatic },
        notes,
    };
    let mut listed = tables::listing_of(*cases, cases.rows().iter(), |_| true, |multiple| fixed(multiple, 2));
    listed.notes = vec![
        "Results are multiples of the upper limit of normal (ULN).".to_owned(),
        "This is a screen. A raised baseline, or the other liver tests, may point to another cause, and no case is left out for it.".to_owned(),
    ];
    let tables = [tables::of_quadrants(whole, *quadrants), listed].map(Exhibit::Table);
    [Exhibit::Figure(figure)]
        .into_iter()
        .chain(tables)
        .chain(courses(*cases, dated.get(1..).unwrap_or_default()).map(Exhibit::Figure))
        .collect()
}
