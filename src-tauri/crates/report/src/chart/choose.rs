//! Which chart suits a result, by the window's rules (`ui/src/lib/chart.ts`). Every number is one of the result's own.

use sage_api::{ColumnPurpose, Response, ResultColumn, Row};

use crate::table::{group_name, grouped, is_group, measure_named, with_unit};

const MOST_SERIES: usize = 8;
const MOST_PANELS: usize = 6;
const MOST_BARS: usize = 36;
const MOST_CATEGORIES: usize = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bars,
    Lines,
    Boxes,
}

pub struct Chart<'a> {
    pub kind: Kind,
    pub title: String,
    pub value: &'a ResultColumn,
    pub categories: Vec<String>,
    /// Each name, with its place in the palette.
    pub series: Vec<(String, usize)>,
    pub panels: Vec<Panel<'a>>,
}

pub struct Panel<'a> {
    pub title: String,
    pub points: Vec<Point<'a>>,
}

pub struct Point<'a> {
    pub row: &'a Row,
    pub value: f64,
    pub category: usize,
    pub series: usize,
}

pub fn chart<'a>(response: &'a Response, study_arms: &[String]) -> Option<Chart<'a>> {
    let rows = response.data.as_deref()?;
    let groups: Vec<_> = response.columns.iter().filter(|column| is_group(column)).collect();
    let measure = |names: &[&str]| names.iter().find_map(|name| measure_named(response, name));
    let is_listing =
        response.columns.iter().any(|column| !is_group(column) && column.purpose != ColumnPurpose::Measure);
    // A median time to event means little without its curve.
    if rows.len() < 2 || groups.is_empty() || is_listing || measure(&["censored"]).is_some() {
        return None;
    }
    let varying: Vec<_> = groups.iter().copied().filter(|column| grouped(rows, &[column]).len() > 1).collect();
    let [arm, visit] = [ColumnPurpose::Arm, ColumnPurpose::Visit]
        .map(|purpose| varying.iter().copied().find(|column| column.purpose == purpose));
    let rest: Vec<_> = varying.iter().copied().filter(|column| ![arm, visit].contains(&Some(column))).collect();
    let arms = Vec::from_iter(arm);
    let value = measure(&["mean", "median", "sites", "terms"])
        .or_else(|| measure(&["events", "records"]).filter(|_| counts_records(response)))
        .or_else(|| measure(&["percent", "subjects", "events", "records"]))?;
    let has_five_numbers = ["min", "q1", "median", "q3", "max"].iter().all(|name| measure(&[name]).is_some());
    let bands = match rest.last() {
        None => arms.clone(),
        // A term names its row well enough without the body system before it.
        Some(innermost) if grouped(rows, &[innermost]).len() == grouped(rows, &rest).len() => vec![*innermost],
        Some(_) => rest.clone(),
    };
    let (kind, value, by_category, by_panel) = match visit {
        Some(visit) => (Kind::Lines, value, vec![visit], rest.clone()),
        None if has_five_numbers => (Kind::Boxes, measure(&["median"])?, bands, Vec::new()),
        None => (Kind::Bars, value, bands, Vec::new()),
    };

    let names = |columns: &[&ResultColumn]| -> Vec<_> {
        grouped(rows, columns).iter().map(|own| group_name(own[0], columns)).collect()
    };
    let (series, panels) = (names(&arms), grouped(rows, &by_panel));
    if series.len() > MOST_SERIES || panels.len() > MOST_PANELS {
        return None;
    }
    let every_arm: Vec<_> = study_arms.iter().chain(series.iter().filter(|name| !study_arms.contains(name))).collect();
    let colour = |name: &String| {
        every_arm.iter().position(|arm| *arm == name).filter(|_| arm.is_some() && every_arm.len() <= MOST_SERIES)
    };
    let mut categories = visit.map_or_else(|| names(&by_category), |visit| visit_order(rows, &groups, visit));
    let all = categories.len();
    if kind != Kind::Lines {
        categories.truncate(MOST_CATEGORIES.min(MOST_BARS / if rest.is_empty() { 1 } else { series.len() }));
    }
    let point = |row: &&'a Row| {
        let place = |names: &[String], columns| names.iter().position(|name| *name == group_name(row, columns));
        Some(Point {
            row,
            value: row.get(&value.name)?.as_f64()?,
            category: place(&categories, &by_category)?,
            series: place(&series, &arms)?,
        })
    };
    let panel = |own: &Vec<&'a Row>| Panel {
        title: group_name(own[0], &by_panel),
        points: own.iter().filter_map(point).collect(),
    };
    let name = match kind {
        _ if value.name == "percent" && measure(&["subjects"]).is_some() => "Percent of subjects",
        Kind::Boxes => "Median, quartiles and range",
        _ => &value.label,
    };
    let cut = if categories.len() < all { format!(", first {} of {all}", categories.len()) } else { String::new() };
    Some(Chart {
        kind,
        title: with_unit(name, value.unit.as_ref()) + &cut,
        value,
        panels: panels.iter().map(panel).collect(),
        series: series.iter().enumerate().map(|(place, name)| (name.clone(), colour(name).unwrap_or(place))).collect(),
        categories,
    })
}

/// Whether the question ranked or counted records, and not the subjects who have them.
fn counts_records(response: &Response) -> bool {
    let Some(how) = &response.methodology else { return false };
    let ranked_by = how.plan.as_ref().and_then(|plan| plan.pointer("/top/by/tally"));
    ranked_by.or_else(|| how.reading.as_ref()?.pointer("/measure/count")).is_some_and(|unit| unit == "records")
}

/// Each group lists its own visits in time order but may lack some, so a new visit goes after the one before it.
fn visit_order(rows: &[Row], groups: &[&ResultColumn], visit: &ResultColumn) -> Vec<String> {
    let others: Vec<_> = groups.iter().copied().filter(|column| *column != visit).collect();
    let mut series = grouped(rows, &others);
    series.sort_by_key(|own| std::cmp::Reverse(own.len()));
    let mut order = Vec::new();
    for own in series {
        let mut next = 0;
        for name in own.iter().map(|row| group_name(row, &[visit])) {
            let known = order.iter().position(|known| *known == name);
            if known.is_none() {
                order.insert(next, name);
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    order
}
