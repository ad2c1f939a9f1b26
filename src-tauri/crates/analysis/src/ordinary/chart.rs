//! Which chart suits a result. Every number in it is one of the result's own.

use sage_api::Measure::{
    self, Censored, Events, Max, Mean, Median, Min, N, Percent, Q1, Q3, Records, Sites, Subjects, Terms,
};
use sage_api::{Chart, ChartAxis, ChartForm, ChartMark, ColumnPurpose, Figure, Plot, ResultColumn, Row, Scale};

use super::{Rows, group_name, grouped, is_group, measure_of};

const MOST_SERIES: usize = 8;
const MOST_PANELS: usize = 6;
const MOST_BARS: usize = 36;
const MOST_CATEGORIES: usize = 15;

pub(super) fn with_unit(text: &str, unit: Option<&String>) -> String {
    unit.map_or_else(|| text.to_owned(), |unit| format!("{text} ({unit})"))
}

struct Design<'a> {
    form: ChartForm,
    value: Measure,
    categories: Vec<&'a ResultColumn>,
    series: Vec<&'a ResultColumn>,
    panels: Vec<&'a ResultColumn>,
}

fn names_a_quantity(column: &ResultColumn) -> bool {
    ["variable", "PARAM", "PARAMCD"].contains(&&*column.name) || matches!(column.name.get(2..), Some("TEST" | "TESTCD"))
}

/// The number to draw: an average, or else the count that was asked for.
fn value(result: &Rows) -> Option<Measure> {
    let first = result.columns.iter().find_map(|column| measure_of(column));
    let asked = first.filter(|own| [Events, Records, Sites, Terms].contains(own) && Some(*own) != result.numerator());
    let amount = asked.or_else(|| result.first_of(&[Percent, Subjects, Events, Records]));
    let is_drawable = |amount: &Measure| result.rows.iter().any(|row| amount.of(row).is_some_and(|own| own != 0.0));
    result.first_of(&[Mean, Median]).or(amount.filter(is_drawable))
}

fn design<'a>(result: &Rows<'a>) -> Option<Design<'a>> {
    let is_listing = result.columns.iter().any(|own| !is_group(own) && own.purpose != ColumnPurpose::Measure);
    // A median time to event means little without its curve.
    if result.rows.len() < 2 || result.groups.is_empty() || is_listing || result.has(Censored) {
        return None;
    }
    let levels = |columns: &[&ResultColumn]| grouped(result.rows, columns).len();
    let mut rest: Vec<_> = result.groups.iter().copied().filter(|column| levels(&[column]) > 1).collect();
    let [series, visit] = [ColumnPurpose::Arm, ColumnPurpose::Visit].map(|purpose| {
        Vec::from_iter(rest.iter().position(|own| own.purpose == purpose).map(|place| rest.remove(place)))
    });
    let value = value(result)?;
    if !visit.is_empty() {
        return Some(Design { form: ChartForm::Lines, value, categories: visit, series, panels: rest });
    }
    let is_boxes = [Min, Q1, Median, Q3, Max].into_iter().all(|own| result.has(own));
    // Quantities with no unit in common cannot share an axis.
    let is_unitless = is_boxes && result.columns.iter().all(|column| column.unit.is_none());
    let (panels, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|own| is_unitless && names_a_quantity(own));
    let categories = match rest.last() {
        None => series.clone(),
        // A term names its row well enough without the body system before it.
        Some(innermost) if levels(&[innermost]) == levels(&rest) => vec![*innermost],
        Some(_) => rest,
    };
    let (form, value) = if is_boxes { (ChartForm::Boxes, Median) } else { (ChartForm::Bars, value) };
    Some(Design { form, value, categories, series, panels })
}

fn described(result: &Rows, row: &Row, design: &Design) -> String {
    let write = |measure| result.precision.write(row, measure);
    let n = N.of(row).map(|_| format!(" (n = {})", write(N))).unwrap_or_default();
    match (design.form, design.value, result.numerator()) {
        (ChartForm::Boxes, ..) => {
            let [min, q1, median, q3, max] = [Min, Q1, Median, Q3, Max].map(write);
            format!("Median {median}{n}\nQuartiles {q1} to {q3}\nRange {min} to {max}")
        }
        (_, Percent, Some(numerator)) => format!("{} ({}%)", write(numerator), write(Percent)),
        (_, Percent, None) => write(Percent) + "%",
        (_, value, _) => write(value) + &n,
    }
}

fn title(result: &Rows, design: &Design) -> Option<String> {
    let column = result.columns.iter().find(|column| measure_of(column) == Some(design.value))?;
    let name = match result.numerator() {
        Some(numerator) if design.value == Percent => format!("Percent of {}", numerator.name()),
        _ if design.form == ChartForm::Boxes => "Median, quartiles and range".to_owned(),
        _ => column.label.clone(),
    };
    Some(with_unit(&name, column.unit.as_ref()))
}

pub(super) fn panels(result: &Rows, study_arms: &[String]) -> Vec<Figure> {
    let Some((design, title)) = design(result).and_then(|own| title(result, &own).map(|title| (own, title))) else {
        return Vec::new();
    };
    let names =
        |columns| grouped(result.rows, columns).iter().map(|own| group_name(own[0], columns)).collect::<Vec<_>>();
    let (drawn, panels) = (names(&design.series), grouped(result.rows, &design.panels));
    if drawn.len() > MOST_SERIES || panels.len() > MOST_PANELS {
        return Vec::new();
    }
    let every_arm: Vec<_> =
        study_arms.iter().chain(drawn.iter().filter(|own| !study_arms.contains(own))).cloned().collect();
    let lanes = if design.series == design.categories { 1 } else { drawn.len() };
    let series = if !design.series.is_empty() && every_arm.len() <= MOST_SERIES { every_arm } else { drawn };
    let is_lines = design.form == ChartForm::Lines;
    let mut categories = if is_lines { result.visits() } else { names(&design.categories) };
    let all = categories.len();
    categories.truncate(if is_lines { all } else { MOST_CATEGORIES.min(MOST_BARS / lanes) });
    let cut = if categories.len() < all { format!(", first {} of {all}", categories.len()) } else { String::new() };
    let axis = match design.value.scale() {
        Scale::Count => ChartAxis::Count,
        Scale::Percent => ChartAxis::Percent,
        _ => ChartAxis::Value,
    };
    let mark = |row: &&Row| {
        let place = |names: &[String], columns| names.iter().position(|name| *name == group_name(row, columns));
        let spread = [Min, Q1, Q3, Max].map(|own| own.of(row).unwrap_or_default());
        let counted = if axis == ChartAxis::Count { Some(design.value) } else { result.numerator() };
        Some(ChartMark {
            series: place(&series, &design.series)?,
            category: place(&categories, &design.categories)?,
            value: design.value.of(row)?,
            spread: (design.form == ChartForm::Boxes).then_some(spread),
            beyond: Vec::new(),
            text: described(result, row, &design),
            opens: result.opens(row, counted.unwrap_or(Subjects), &result.groups),
        })
    };
    let panel = |rows: &Vec<&Row>| {
        let marks: Vec<_> = rows.iter().filter_map(mark).collect();
        let of =
            if design.panels.is_empty() { String::new() } else { format!(": {}", group_name(rows[0], &design.panels)) };
        (!marks.is_empty()).then(|| Figure {
            title: format!("{title}{cut}{of}"),
            series: series.clone(),
            plot: Plot::Chart(Chart { form: design.form, axis, categories: categories.clone(), marks }),
            notes: Vec::new(),
        })
    };
    panels.iter().filter_map(panel).collect()
}
