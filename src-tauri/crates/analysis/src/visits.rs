//! Figures with a band for each visit: box plots, and how many had a result.

use sage_api::{Chart, ChartAxis, ChartForm, ChartMark, Figure, Measure, Plot, Row};
use sage_catalog::Catalog;
use sage_plan::algebra::Purpose;

use crate::Computed;
use crate::figures::{MOST_PANELS, Series, titled};
use crate::rows::{key, label, rows_by};
use crate::tables::with_unit;

/// In interquartile ranges.
const WHISKER: f64 = 1.5;

fn chart(
    result: Computed,
    catalog: &Catalog,
    form: ChartForm,
    marked: Vec<(String, &Row, ChartMark)>,
) -> (Vec<String>, Plot) {
    let (mut series, mut categories, mut marks) = (Series::of(result, catalog), Vec::new(), Vec::new());
    for (visit, row, mark) in marked {
        categories.extend((!categories.contains(&visit)).then(|| visit.clone()));
        let category = categories.iter().position(|own| *own == visit).unwrap_or_default();
        marks.push(ChartMark { series: series.place_of(result, row), category, opens: result.opens(row), ..mark });
    }
    let axis = if form == ChartForm::Boxes { ChartAxis::Value } else { ChartAxis::Percent };
    (series.0, Plot::Chart(Chart { form, axis, categories, marks }))
}

fn mark(value: f64, text: String, beyond: Vec<f64>) -> ChartMark {
    ChartMark { series: 0, category: 0, value, spread: None, beyond, text, opens: None }
}

/// A panel for each position in which the test was measured.
pub fn boxes(result: Computed, catalog: &Catalog) -> Vec<Figure> {
    let (visit, others): (Vec<_>, Vec<_>) =
        result.across_and_down().1.into_iter().partition(|group| group.purpose == Purpose::Visit);
    let boxed = |row| {
        let measures = [Measure::Min, Measure::Q1, Measure::Median, Measure::Q3, Measure::Max];
        let ([Some(min), Some(q1), Some(median), Some(q3), Some(max)], said) =
            (measures.map(|own| own.of(row)), measures.map(|own| result.write(row, own)))
        else {
            return None;
        };
        let (low, high) = (min.max(q1 - WHISKER * (q3 - q1)), max.min(q3 + WHISKER * (q3 - q1)));
        let text = format!(
            "Median {} (Q1 {}, Q3 {})\nRange {} to {}, n = {}",
            said[2],
            said[1],
            said[3],
            said[0],
            said[4],
            Measure::N.count(row)
        );
        let beyond = [min, max].into_iter().filter(|end| !(low..=high).contains(end)).collect();
        Some((
            label(&key(row, &visit)).trim().to_owned(),
            row,
            ChartMark { spread: Some([low, q1, q3, high]), ..mark(median, text, beyond) },
        ))
    };
    let panel = |(position, rows): (Vec<_>, Vec<_>)| {
        let (series, plot) = chart(result, catalog, ChartForm::Boxes, rows.into_iter().filter_map(boxed).collect());
        let note = format!(
            "Boxes span the quartiles, about the median. Whiskers go at most {WHISKER} times that span further, and a point is the \
             furthest result beyond one."
        );
        Figure { title: titled(with_unit(result.title, result), &position), series, plot, notes: vec![note] }
    };
    rows_by(result.rows(), &others).into_iter().take(MOST_PANELS).map(panel).collect()
}

pub fn availability(with_result: Computed, remaining: Computed, catalog: &Catalog) -> Figure {
    let (across, visit) = with_result.across_and_down();
    let all = [&across[..], &visit].concat();
    let bar = |row| {
        let seen = remaining.rows().iter().find(|other| key(other, &all) == key(row, &all))?;
        let text = format!("{} of {}", Measure::Subjects.count(row), Measure::Subjects.count(seen));
        Some((label(&key(row, &visit)), row, mark(Measure::Percent.of(row)?, text, vec![Measure::Percent.of(seen)?])))
    };
    let (series, plot) =
        chart(with_result, catalog, ChartForm::Bars, with_result.rows().iter().filter_map(bar).collect());
    let note =
        "A bar is the percent of the arm still being seen. Its solid part had a result, and its open part had none.";
    Figure { title: with_result.title.to_owned(), series, plot, notes: vec![note.to_owned()] }
}
