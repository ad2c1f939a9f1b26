use sage_api::{Request, RowOrder, RowsQuery, ValueFilter};

use super::*;
use crate::{Control, Engine};

/// Subject `n` of 600 is aged 40 + n % 20, so that each age from 40 to 59 occurs 30 times.
fn study() -> (tempfile::TempDir, Engine, std::sync::Arc<Study>) {
    let home = tempfile::tempdir().unwrap();
    let note = |n| if n == 7 { "it's 100% odd" } else { "" };
    let rows: String = (0..600).map(|n| format!("S{n:03},{},Drug,Y,Y,{}\n", 40 + n % 20, note(n))).collect();
    let file = home.path().join("adsl.csv");
    std::fs::write(&file, format!("USUBJID,AGE,TRT01P,SAFFL,ITTFL,NOTE\n{rows}")).unwrap();
    let engine = Engine::open(home.path()).unwrap();
    let study = engine.import("ages", &[file], &mut |_| {}, &Cancel::default()).unwrap();
    (home, engine, study)
}

fn all_rows() -> RowsQuery {
    RowsQuery { dataset: "ADSL".into(), ..RowsQuery::default() }
}

#[test]
fn pages_of_a_sort_with_ties_show_each_row_once() {
    let (_home, _, study) = study();
    let order = Some(RowOrder { variable: "AGE".into(), descending: true });
    let page = |page| study.rows(&RowsQuery { order: order.clone(), page, ..all_rows() }).unwrap().rows;
    let shown: Vec<_> = [page(0), page(1)].concat().iter().map(|row| row["USUBJID"].clone()).collect();
    let expected: Vec<_> = (0..20).rev().flat_map(|age| (age..600).step_by(20)).map(|n| format!("S{n:03}")).collect();
    assert_eq!(shown, expected);
}

#[test]
fn each_listed_value_leads_to_as_many_rows_as_it_says() {
    let (_home, _, study) = study();
    let matching = |variable: &str, value: Option<&str>| {
        let filters = vec![ValueFilter { variable: variable.into(), value: value.map(str::to_owned) }];
        study.rows(&RowsQuery { filters, ..all_rows() }).unwrap().matching
    };
    let age = &study.frequencies("ADSL", "AGE").unwrap()[0];
    assert_eq!((age.value.as_deref(), age.rows, age.percent), (Some("40"), 30, 5.0));
    assert_eq!(matching("AGE", Some("40")), 30);
    assert_eq!(matching("NOTE", None), 599);
    assert_eq!(matching("NOTE", Some("it's 100% odd")), 1);
}

#[test]
fn a_search_is_plain_text_in_any_case() {
    let (_home, _, study) = study();
    let matching = |search: &str| study.rows(&RowsQuery { search: search.into(), ..all_rows() }).unwrap().matching;
    assert_eq!([matching("IT'S"), matching("%"), matching("' OR 1=1 --")], [1, 1, 0]);
}

#[test]
fn a_histogram_bins_the_values_that_the_answer_summarised() {
    let (_home, engine, study) = study();
    let histogram = |question: &str| {
        let request = Request::Ask(question.into());
        let exchange = engine.exchange(&mut None, study.clone(), None, request, &Control::default()).unwrap();
        engine.histogram(&study, &exchange.response.response_id).unwrap()
    };
    let bins = histogram("What is the mean age of subjects over 56?").unwrap().bins;
    let bins: Vec<_> = bins.iter().map(|bin| (bin.from, bin.to, bin.count)).collect();
    assert_eq!(bins, [(57.0, 58.0, 30), (58.0, 59.0, 30), (59.0, 60.0, 30)]);
    assert_eq!(histogram("How many subjects are over 56?"), None);
}
