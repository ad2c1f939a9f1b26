use super::*;

/// Each chart's label, and the colour and width of each of its boxes.
fn charts(export: &AnswersExport) -> Vec<(String, Vec<(String, f64)>)> {
    let html = String::from_utf8(file(export, ExportFormat::Html)).unwrap();
    let pdf = text_of(rendered(export, ExportFormat::Pdf).unwrap(), ExportFormat::Pdf);
    let chart = |svg: roxmltree::Node| {
        let label = svg.attribute("aria-label").unwrap();
        assert!(pdf.contains(label) && !html.contains("NaN"), "{label}");
        let boxes = svg.children().filter(|node| node.has_tag_name("rect") && !node.has_children());
        let boxes = boxes
            .map(|node| (node.attribute("fill").unwrap().into(), node.attribute("width").unwrap().parse().unwrap()));
        (label.to_owned(), boxes.collect())
    };
    parsed(&html).descendants().filter(|node| node.has_tag_name("svg")).map(chart).collect()
}

#[test]
fn bars_are_to_scale_and_an_arm_keeps_its_colour() {
    let export = answer(&INCIDENCE, vec![json!(["Placebo", 1, 10, 10.0]), json!(["High", 3, 10, 30.0])]);
    let (label, bars) = &charts(&export)[0];
    assert_eq!((&**label, &*bars[0].0, &*bars[1].0), ("Percent of subjects", "#2a8a82", "#4a5fb5"));
    assert!((bars[1].1 / bars[0].1 - 3.0).abs() < 0.01);
}

#[test]
fn one_summary_has_its_histogram() {
    let mut export = answer(&["mean:measure"], vec![json!([4.2])]);
    let bins = json!([{"from": 0, "to": 5, "count": 7}, {"from": 5, "to": 10, "count": 2}]);
    let response = &mut export.turns[0].stored.response;
    response.exhibits = sage_analysis::lay_out(response, &[], serde_json::from_value(bins).unwrap());
    let (label, bins) = &charts(&export)[0];
    assert_eq!((&**label, bins.len()), ("Distribution of the values", 2));
}
