//! Which tables and figures each standard output has.

use sage_api::{Exhibit, Figure, Grid, GridCell, GridColumn, Measure, Plot, Row};
use sage_catalog::{Catalog, Role};
use sage_plan::standard::{DOSE_TREND, ONSET, SUBGROUPS};
use sage_plan::{Quality, Standard};

use crate::rows::text;
use crate::{Computed, figures, liver, profile, tables, visits};

/// The percent of any arm that brings a query into the forest plot.
const COMMON: f64 = 5.0;

fn titled<'a>(sections: &[Computed<'a>], title: &str) -> Option<Computed<'a>> {
    sections.iter().copied().find(|section| section.title == title)
}

fn by_heading<'a>(sections: &'a [Computed<'a>]) -> impl Iterator<Item = &'a [Computed<'a>]> {
    sections.chunk_by(|a, b| a.heading == b.heading)
}

fn tables(grids: impl IntoIterator<Item = Grid>) -> Vec<Exhibit> {
    grids.into_iter().map(Exhibit::Table).collect()
}

/// The first listing, and each of the others that has any rows.
fn listings(first: Grid, others: &[Computed]) -> Vec<Grid> {
    let (further, empty): (Vec<Computed>, Vec<_>) = others.iter().partition(|section| !section.rows().is_empty());
    let notes = empty.iter().map(|section| format!("{}: none.", section.title)).collect();
    [Grid { notes, ..first }].into_iter().chain(further.into_iter().map(tables::listing)).collect()
}

fn deaths(whole: Computed, sections: &[Computed]) -> Vec<Grid> {
    let (fatal, counts): (Vec<Computed>, Vec<_>) =
        sections[1..].iter().partition(|section| !section.reading.shown.is_empty());
    let (mut dead, id) = (tables::listing(sections[0]), &sections[0].binding.plan.subject_id);
    for (name, heading) in [("term", "Fatal event"), ("verbatim", "As reported")] {
        let of_subject = |subject: &Row| {
            let events = fatal.iter().flat_map(Computed::rows).filter(|event| event.get(id) == subject.get(id));
            let mut names: Vec<_> = events.filter_map(|event| text(event, name)).collect();
            names.dedup();
            GridCell::new(names.join("; "), None)
        };
        let cells: Vec<_> = sections[0].rows().iter().map(of_subject).collect();
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            dead.columns.push(GridColumn { heading: heading.to_owned(), ..GridColumn::default() });
            dead.lines.iter_mut().zip(cells).for_each(|(line, cell)| line.cells.push(cell));
        }
    }
    [vec![tables::of_outline("", whole, &counts)], listings(dead, &fatal)].concat()
}

fn common_queries(narrow: Computed, catalog: &Catalog) -> Option<Figure> {
    let mut figure = figures::forest(narrow, catalog, figures::compared)?;
    let (Plot::Forest { lines, .. }, down) = (&mut figure.plot, narrow.across_and_down().1) else { return None };
    let common = narrow.rows().iter().filter(|row| Measure::Percent.of(row).is_some_and(|own| own >= COMMON));
    let common: Vec<_> = common.map(|row| crate::rows::label(&crate::rows::key(row, &down))).collect();
    lines.retain(|line| common.contains(&line.label));
    let largest = |line: &sage_api::ForestLine| line.marks.iter().map(|mark| mark.estimate).fold(f64::MIN, f64::max);
    lines.sort_by(|a, b| largest(b).total_cmp(&largest(a)));
    figure.title = format!("Narrow queries in {COMMON}% or more of any arm");
    (!lines.is_empty()).then_some(figure)
}

fn queries(whole: Computed, sections: &[Computed], catalog: &Catalog) -> Vec<Exhibit> {
    let [narrow, broad, terms] = ["Narrow", "Broad", "Preferred terms"].map(|title| titled(sections, title));
    let queries = catalog.queries.as_deref().unwrap_or_default();
    let grids = [(narrow, None), (broad, None), (narrow, terms)]
        .map(|(own, terms)| Some(tables::of_queries(whole, own?, terms, queries)));
    let mut exhibits = tables(grids.into_iter().flatten());
    exhibits.splice(1..1, narrow.and_then(|own| common_queries(own, catalog)).map(Exhibit::Figure));
    exhibits
}

fn work_up(whole: Computed, sections: &[Computed], catalog: &Catalog) -> Vec<Exhibit> {
    let counts: Vec<_> =
        sections.iter().copied().filter(|own| ![ONSET, DOSE_TREND, SUBGROUPS].contains(&own.title)).collect();
    let mut exhibits = tables([tables::of_outline("Summary assessment", whole, &counts)]);
    for section in [ONSET, DOSE_TREND].into_iter().filter_map(|title| titled(sections, title)) {
        exhibits.extend(crate::exhibits(section, None, catalog).into_iter().map(|exhibit| match exhibit {
            Exhibit::Table(grid) => Exhibit::Table(Grid { title: section.title.to_owned(), ..grid }),
            other => other,
        }));
    }
    if let Some(section) = titled(sections, SUBGROUPS) {
        exhibits.push(Exhibit::Table(tables::of_subgroups(whole, section)));
        exhibits.extend(figures::forest(section, catalog, figures::compared).map(Exhibit::Figure));
    }
    exhibits
}

/// The footnotes that say what the sponsor decided of the events.
fn definitions(whole: Computed, catalog: &Catalog) -> Vec<String> {
    let Some((records, dataset)) =
        whole.reading.records.as_ref().and_then(|own| Some((own, catalog.dataset(&own.dataset)?)))
    else {
        return Vec::new();
    };
    let flagged =
        [(Quality::Emergent, Role::Emergent, "Treatment-emergent"), (Quality::Serious, Role::Serious, "Serious")];
    let flagged = flagged.into_iter().filter(|(quality, ..)| records.is(*quality)).filter_map(|(_, role, name)| {
        Some(format!("{name} is as the sponsor flagged it in {}.", dataset.role(role)?.name))
    });
    let coded = dataset
        .role(Role::Term)
        .and_then(|term| term.dictionary.as_ref())
        .map(|name| format!("Terms are coded in {name}."));
    flagged.chain(coded).collect()
}

/// `whole` is the headline count, which gives each column's N.
pub fn exhibits(
    standard: Standard,
    (whole, totals): (Computed, Option<&Row>),
    sections: &[Computed],
    left_out: &[String],
    catalog: &Catalog,
) -> Vec<Exhibit> {
    use Standard::*;
    let mut exhibits = match standard {
        Demographics | Disposition | Populations | Exposure | EventOverview | Measures | LabShifts => {
            let (screening, others): (Vec<Computed>, Vec<_>) =
                sections.iter().partition(|own| own.title == "Screening");
            tables(
                [tables::of_sections(standard, whole, &others)]
                    .into_iter()
                    .chain(screening.into_iter().map(tables::of_screening)),
            )
        }
        EventTable | Uncaptured => tables([tables::of_events(whole, sections)]),
        CommonEvents | ExcessEvents => tables([tables::of_terms(whole, sections[0], standard == ExcessEvents)]),
        Queries => queries(whole, sections, catalog),
        EventSubgroups => tables([tables::of_subgroups(whole, sections[0])]),
        WorkUp => work_up(whole, sections, catalog),
        Deaths => tables(deaths(whole, sections)),
        SeriousEvents | Withdrawals => tables(
            [vec![tables::of_count(whole, totals)], listings(tables::listing(sections[0]), &sections[1..])].concat(),
        ),
        LabOutliers => tables(by_heading(sections).map(|panel| tables::of_outliers(whole, panel))),
        ChangeByVisit => Vec::from_iter(by_heading(sections).flat_map(|test| {
            let figures = figures::trends(test[0], catalog).into_iter().map(Exhibit::Figure);
            figures.chain([Exhibit::Table(tables::of_change(whole, test))])
        })),
        Availability => Vec::from_iter(by_heading(sections).filter(|test| test.len() == 2).flat_map(|test| {
            [
                Exhibit::Figure(visits::availability(test[0], test[1], catalog)),
                Exhibit::Table(tables::of_availability(whole, test[0], test[1])),
            ]
        })),
        Boxes => sections.iter().flat_map(|test| visits::boxes(*test, catalog)).map(Exhibit::Figure).collect(),
        Liver | Cholestasis => liver::exhibits(standard, whole, sections, catalog),
        Profile => profile::exhibits(sections),
    };
    let first_notes = exhibits.iter_mut().find_map(|exhibit| match exhibit {
        Exhibit::Table(grid) => Some(&mut grid.notes),
        Exhibit::Figure(figure) => Some(&mut figure.notes),
        Exhibit::Text { .. } => None,
    });
    let is_screened =
        standard == ChangeByVisit && whole.reading.records.as_ref().is_some_and(|own| own.parameters().is_empty());
    let screened = is_screened
        .then(|| "Results that FDA's guide holds to be errors (its Tables 58 to 60) are left out.".to_owned());
    let lacks = left_out.iter().map(|lack| format!("Not shown. {lack}"));
    first_notes
        .into_iter()
        .zip([definitions(whole, catalog).into_iter().chain(screened).chain(lacks)])
        .for_each(|(notes, more)| notes.extend(more));
    exhibits
}
