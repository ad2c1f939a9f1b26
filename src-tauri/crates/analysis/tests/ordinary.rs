//! The table and chart that a result's shape leads to.

use sage_api::{Chart, ChartForm, Exhibit, Grid, Opens, Plot, Response};
use serde_json::{Value, json};

const INCIDENCE: &str = "subjects denominator percent";

fn result(header: &str, rows: Value) -> Response {
    let purpose = |name| match name {
        "arm" | "visit" => name,
        "term" | "sex" | "variable" => "group",
        "USUBJID" => "subject_id",
        "PARAM" | "AGE" => "detail",
        _ => "measure",
    };
    let header = header.replace("INCIDENCE", INCIDENCE);
    let columns: Value =
        header.split(' ').map(|name| json!({"name": name, "label": name, "purpose": purpose(name)})).collect();
    let row = |cells: &Value| Value::from_iter(header.split(' ').zip(cells.as_array().unwrap().iter().cloned()));
    let data: Value = rows.as_array().unwrap().iter().map(row).collect();
    serde_json::from_value(json!({"columns": columns, "data": data, "methodology": {"plan": {}}})).unwrap()
}

fn with_totals(response: Response, totals: Value) -> Response {
    Response { totals: totals.as_object().cloned(), ..response }
}

fn laid_out(response: &Response) -> Vec<Exhibit> {
    sage_analysis::lay_out(response, &["A", "B", "C"].map(String::from), Vec::new())
}

fn table(response: &Response) -> Grid {
    laid_out(response)
        .into_iter()
        .find_map(|own| if let Exhibit::Table(grid) = own { Some(grid) } else { None })
        .unwrap()
}

fn lines(response: &Response) -> Vec<String> {
    let grid = table(response);
    let named = |own: &sage_api::GridColumn| [Some(own.heading.clone()), own.aside.clone().map(|aside| aside.text)];
    let heading = |own: &sage_api::GridColumn| {
        own.over.iter().flat_map(|over| named(over)).chain(named(own)).flatten().collect::<Vec<_>>().join(", ")
    };
    let cells = grid.lines.iter().map(|line| line.cells.iter().map(|cell| cell.text.clone()).collect::<Vec<_>>());
    [grid.columns.iter().map(heading).collect()]
        .into_iter()
        .chain(cells)
        .map(|own| own.join(" | "))
        .chain(grid.notes.clone())
        .collect()
}

fn charts(response: &Response) -> Vec<(String, Chart)> {
    let chart = |exhibit| match exhibit {
        Exhibit::Figure(sage_api::Figure { title, plot: Plot::Chart(chart), .. }) => Some((title, chart)),
        _ => None,
    };
    laid_out(response).into_iter().filter_map(chart).collect()
}

fn subjects(row: Value) -> Option<Opens> {
    row.as_object().cloned().map(Opens::Subjects)
}

fn terms_by_arm() -> Response {
    result("term arm INCIDENCE", json!([["RASH", "A", 2, 10, 20], ["RASH", "B", 0, 8, 0], ["COUGH", "B", 4, 8, 50]]))
}

#[test]
fn counts_stand_under_each_arm_s_n_and_no_zero_is_invented() {
    let expected =
        ["term | A, N = 10, n (%) | B, N = 8, n (%)", "RASH | 2 (20.0%) | 0 (0.0%)", "COUGH | – | 4 (50.0%)"];
    assert_eq!(lines(&terms_by_arm()), expected);
    let overall = with_totals(terms_by_arm(), json!({"subjects": 6, "denominator": 96, "percent": 6.25}));
    assert_eq!(lines(&overall)[3], "Overall: Subjects 6, N 96, 6.3%.");
}

#[test]
fn each_count_opens_what_it_counts_and_nothing_is_behind_a_zero_or_the_reviewer_s_sql() {
    let grid = table(&terms_by_arm());
    assert_eq!(grid.lines[1].cells[2].opens, subjects(json!({"term": "COUGH", "arm": "B"})));
    assert_eq!(grid.lines[0].cells[2].opens, None);
    let size = grid.columns[2].over.clone().unwrap().aside.unwrap();
    assert_eq!(size.opens, subjects(json!({"arm": "B", "which number": "denominator"})));
    assert_eq!(table(&Response { methodology: None, ..terms_by_arm() }).lines[0].cells[1].opens, None);

    let opened =
        |header| table(&result(header, json!([[2, 5]]))).lines.remove(0).cells.into_iter().map(|cell| cell.opens);
    assert!(opened("subjects events").eq([json!({}), json!({"which number": "records"})].map(subjects)));
    assert!(opened("events censored").eq(["events", "censored"].map(|part| subjects(json!({"which number": part})))));
}

#[test]
fn each_cell_has_its_own_n_where_an_arm_has_several() {
    let by_sex = result("arm sex INCIDENCE", json!([["A", "F", 3, 6, 50], ["A", "M", 1, 4, 25]]));
    assert_eq!(lines(&by_sex), ["sex | A, n/N (%)", "F | 3/6 (50.0%)", "M | 1/4 (25.0%)"]);
    let opens = subjects(json!({"arm": "A", "sex": "M", "which number": "denominator"}));
    assert_eq!(table(&by_sex).lines[1].cells[1].denominator_opens, opens);
}

#[test]
fn no_measure_or_row_is_dropped_to_make_arm_columns() {
    let both = result("arm INCIDENCE events", json!([["A", 2, 10, 20, 5]]));
    assert_eq!(lines(&both), ["arm | A, N = 10", "subjects, n (%) | 2 (20.0%)", "events | 5"]);
    assert_eq!(table(&result("arm events", json!([["A", 1], ["A", 2]]))).lines.len(), 2);
    assert_eq!(
        lines(&result("arm events denominator percent", json!([["A", 5, 10, 50]])))[0],
        "arm | A, N = 10 events"
    );
}

#[test]
fn the_study_s_n_is_never_under_an_arm_s_name() {
    let arms = result("arm INCIDENCE", json!([["A", 6, 10, 60], ["B", 4, 10, 40]]));
    let arms = with_totals(arms, json!({"subjects": 10, "denominator": 10, "percent": 100}));
    assert_eq!(
        lines(&arms),
        ["arm | subjects, n (%), N = 10", "A | 6 (60.0%)", "B | 4 (40.0%)", "Overall | 10 (100.0%)"]
    );
}

#[test]
fn long_text_that_repeats_down_runs_is_a_title() {
    let titles = |header, rows| table(&result(header, rows)).columns.iter().position(|own| own.is_title);
    let (lying, standing) = ("After lying down for 5 minutes", "After standing for 1 minute");
    assert_eq!(
        titles("arm term max", json!([["A", lying, 1], ["B", lying, 2], ["A", standing, 3], ["B", standing, 4]])),
        Some(1)
    );
    // Titles would undo a ranking that mixes the groups.
    assert_eq!(
        titles("arm term max", json!([["A", lying, 1], ["B", standing, 4], ["A", standing, 3], ["B", lying, 2]])),
        None
    );
    let listing =
        |tests: [&str; 2]| titles("USUBJID PARAM a b c d e", json!(tests.map(|own| json!(["1", own, 1, 2, 3, 4, 5]))));
    assert_eq!([listing([lying, lying]), listing([lying, standing])], [Some(1), None]);
}

#[test]
fn a_median_that_was_not_reached_says_so() {
    assert_eq!(lines(&result("subjects censored median", json!([[9, 8, null]])))[1], "9 | 8 | Not reached");
}

#[test]
fn the_result_s_shape_chooses_the_chart() {
    let form = |header, rows| charts(&result(header, rows)).first().map(|(_, chart)| chart.form);
    assert_eq!(charts(&terms_by_arm())[0].0, "Percent of subjects");
    assert_eq!(form("visit mean", json!([["Day 1", 1], ["Day 8", 2]])), Some(ChartForm::Lines));
    assert_eq!(
        form("arm min q1 median q3 max", json!([["A", 1, 2, 3, 4, 5], ["B", 1, 2, 3, 4, 5]])),
        Some(ChartForm::Boxes)
    );
    assert_eq!(form("USUBJID arm AGE", json!([["1", "A", 60], ["2", "B", 70]])), None);
    assert_eq!(form("arm subjects censored median", json!([["A", 9, 2, 30], ["B", 9, 8, null]])), None);
    assert_eq!(form("arm INCIDENCE", json!([["A", 0, 10, 0], ["B", 0, 8, 0]])), None);
}

#[test]
fn a_count_of_events_is_drawn_as_events() {
    let mut asked = result("arm INCIDENCE events", json!([["A", 2, 10, 20, 5], ["B", 1, 10, 10, 9]]));
    asked.methodology.as_mut().unwrap().reading = Some(json!({"measure": {"count": "records"}}));
    assert_eq!(charts(&asked)[0].1.marks.iter().map(|mark| mark.value).collect::<Vec<_>>(), [5.0, 9.0]);
}

#[test]
fn quantities_in_different_units_have_an_axis_each() {
    let rows: Value =
        ["Age", "Weight"].iter().flat_map(|own| ["A", "B"].map(|arm| json!([arm, own, 1, 2, 3, 4, 5]))).collect();
    let titles: Vec<_> =
        charts(&result("arm variable min q1 median q3 max", rows)).into_iter().map(|own| own.0).collect();
    assert_eq!(titles, ["Median, quartiles and range: Age", "Median, quartiles and range: Weight"]);
}

#[test]
fn visits_keep_their_order_arms_their_colours_and_a_cut_chart_says_so() {
    let gaps = json!([["C", "Day 1", 1], ["C", "End", 1], ["B", "Day 1", 1], ["B", "Day 8", 1], ["B", "End", 1]]);
    let (_, chart) = charts(&result("arm visit mean", gaps)).remove(0);
    assert_eq!((chart.categories.join(", ").as_str(), chart.marks[0].series), ("Day 1, Day 8, End", 2));
    let (title, chart) =
        charts(&result("term subjects", (0..40).map(|term| json!([format!("T{term}"), 1])).collect())).remove(0);
    assert_eq!((&*title, chart.marks.len()), ("subjects, first 15 of 40", 15));
}
