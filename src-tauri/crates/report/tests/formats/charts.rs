use super::*;

/// Each chart's label, and the colour and width of each of its boxes.
fn charts(export: &AnswersExport) -> Vec<(String, Vec<(String, f64)>)> {
    let html = String::from_utf8(file(export, ExportFormat::Html)).unwrap();
    let pdf = text_of(sage_report::answers(export, ExportFormat::Pdf).unwrap(), ExportFormat::Pdf);
    let chart = |svg: roxmltree::Node| {
        let label = svg.attribute("aria-label").unwrap();
        assert!(pdf.contains(label) && !html.contains("NaN"), "{label}");
        let boxes = svg.children().filter(|node| node.has_tag_name("rect"));
        let boxes = boxes
            .map(|node| (node.attribute("fill").unwrap().into(), node.attribute("width").unwrap().parse().unwrap()));
        (label.to_owned(), boxes.collect())
    };
    parsed(&html).descendants().filter(|node| node.has_tag_name("svg")).map(chart).collect()
}

fn labels(columns: &[&str], rows: Vec<Value>) -> Vec<String> {
    charts(&answer(columns, rows)).into_iter().map(|(label, _)| label).collect()
}

#[test]
fn bars_are_to_scale_and_an_arm_keeps_its_colour() {
    let export = answer(&INCIDENCE, vec![json!(["Placebo", 1, 10, 10.0]), json!(["High", 3, 10, 30.0])]);
    let (label, bars) = &charts(&export)[0];
    assert_eq!((&**label, &*bars[0].0, &*bars[1].0), ("Percent of subjects", "#2a8a82", "#4a5fb5"));
    assert!((bars[1].1 / bars[0].1 - 3.0).abs() < 0.01);
}

#[test]
fn the_result_s_shape_chooses_the_chart() {
    let five = ["arm:arm", "min:measure", "q1:measure", "median:measure", "q3:measure", "max:measure"];
    assert_eq!(
        labels(&five, vec![json!(["Low", 1, 2, 3, 4, 5]), json!(["High", 2, 2, 2, 2, 2])]),
        ["Median, quartiles and range"]
    );
    let trend = vec![json!(["ALT", "Week 2", -4]), json!(["ALT", "Week 10", -4]), json!(["AST", "Week 2", 0])];
    assert_eq!(labels(&["test:group", "visit:visit", "mean:measure"], trend), ["mean: ALT", "mean: AST"]);
    let terms = (0..20).map(|term| json!([format!("T{term}"), 0])).collect();
    assert_eq!(labels(&["term:group", "events:measure"], terms), ["events, first 15 of 20"]);

    let two_rows = || vec![json!(["Low", 1, 2]), json!(["High", 3, 4])];
    assert!(labels(&["arm:arm", "censored:measure", "median:measure"], two_rows()).is_empty());
    assert!(labels(&["arm:arm", "AGE:detail", "subjects:measure"], two_rows()).is_empty());
}

#[test]
fn one_summary_has_its_histogram() {
    let mut export = answer(&["mean:measure"], vec![json!([4.2])]);
    let bins = json!({"bins": [{"from": 0, "to": 5, "count": 7}, {"from": 5, "to": 10, "count": 2}]});
    export.turns[0].histogram = serde_json::from_value(bins).unwrap();
    let (label, bins) = &charts(&export)[0];
    assert_eq!((&**label, bins.len()), ("Distribution of the values", 2));
}
