use sage_api::{
    Drill, DrillPart, Edit, Exhibit, Figure, Import, Plot, Request, Response, RowOrder, RowsQuery, ValueFilter,
};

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
    let study = engine.import(&Import::of("ages", &[file]), &mut |_| {}, &Cancel::default()).unwrap();
    (home, engine, study)
}

fn all_rows() -> RowsQuery {
    RowsQuery { dataset: "ADSL".into(), ..RowsQuery::default() }
}

#[test]
fn pages_of_a_sort_with_ties_show_each_row_once() {
    let (_home, _, study) = study();
    let order = Some(RowOrder { variable: "AGE".into(), descending: true });
    let page = |page| study.rows(&RowsQuery { order: order.clone(), page, ..all_rows() }).unwrap().table.lines;
    let shown: Vec<_> = [page(0), page(1)].concat().iter().map(|line| line.cells[0].text.clone()).collect();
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
        match exchange.response.exhibits.last() {
            Some(Exhibit::Figure(Figure { plot: Plot::Histogram { bins }, .. })) => Some(bins.clone()),
            _ => None,
        }
    };
    let bins = histogram("What is the mean age of subjects over 56?").unwrap();
    let bins: Vec<_> = bins.iter().map(|bin| (bin.from, bin.to, bin.count)).collect();
    assert_eq!(bins, [(57.0, 58.0, 30), (58.0, 59.0, 30), (59.0, 60.0, 30)]);
    assert_eq!(histogram("How many subjects are over 56?"), None);
}

const TRIAL: [(&str, &str); 3] = [
    (
        "adsl",
        "USUBJID,TRT01P,TRT01A,SAFFL,ITTFL S1,Placebo,Placebo,Y,Y S2,Placebo,Placebo,Y,Y S3,Zorvex,Zorvex,Y,Y S4,Zorvex,Zorvex,Y,Y S5,Zorvex,,N,Y",
    ),
    ("adae", "USUBJID,AEDECOD,AESEV,AESER S1,RASH,SEVERE,N S3,RASH,MILD,Y S3,RASH,MODERATE,N S4,NAUSEA,MILD,N"),
    (
        "adtte",
        "USUBJID,PARAMCD,PARAM,AVAL,CNSR S1,OS,Survival,10,0 S2,OS,Survival,20,1 S3,OS,Survival,30,1 S4,OS,Survival,40,0",
    ),
];

/// Sends each request in a new conversation about `TRIAL`.
fn trial() -> impl Fn(Request) -> Response {
    let home = tempfile::tempdir().unwrap();
    let files = TRIAL.map(|(name, rows)| {
        let file = home.path().join(format!("{name}.csv"));
        std::fs::write(&file, rows.replace(' ', "\n") + "\n").unwrap();
        file
    });
    let engine = Engine::open(home.path()).unwrap();
    let study = engine.import(&Import::of("trial", &files), &mut |_| {}, &Cancel::default()).unwrap();
    let control = Control { reader: Some(sage_api::ReaderChoice::BuiltIn), ..Control::default() };
    move |request| {
        let _kept = &home;
        engine.exchange(&mut None, study.clone(), None, request, &control).unwrap().response
    }
}

#[test]
fn each_number_of_a_row_opens_what_it_counts() {
    let send = trial();
    let behind = |question: &str, row: usize, part| {
        let answer = send(Request::Ask(question.into()));
        let row = answer.data.unwrap().get(row).cloned();
        let opened = send(Request::Drill(Drill { response_id: answer.response_id, row, subject: None, part }));
        assert!(opened.verification.iter().all(|check| check.outcome != sage_api::CheckOutcome::Failed));
        let Some(rows) = opened.data else { return format!("{:?}", opened.error.unwrap().code) };
        rows.iter().filter_map(|row| row["USUBJID"].as_str()).collect::<Vec<_>>().join(" ")
    };
    let rash = "How many subjects had rash, by arm?";
    assert_eq!(behind(rash, 1, None), "S3");
    assert_eq!(behind(rash, 1, Some(DrillPart::Records)), "S3 S3");
    assert_eq!(behind(rash, 1, Some(DrillPart::Denominator)), "S3 S4");
    assert_eq!(behind(rash, 1, Some(DrillPart::Censored)), "BadRequest");
    assert_eq!(behind("Adverse events by preferred term", 1, Some(DrillPart::Denominator)), "S1 S2 S3 S4");
    assert_eq!(behind("What percent of rash events were serious?", 0, Some(DrillPart::Records)), "S3");
    assert_eq!(behind("What percent of rash events were serious?", 0, Some(DrillPart::Denominator)), "S1 S3 S3");
    assert_eq!(behind("Median survival by arm", 1, Some(DrillPart::Events)), "S4");
    assert_eq!(behind("Median survival by arm", 1, Some(DrillPart::Censored)), "S3");
}

#[test]
fn a_question_about_grade_is_offered_again_by_severity() {
    let send = trial();
    let refused = send(Request::Ask("How many subjects had grade 3 rash?".into()));
    let subjects = |question: &String| -> u64 {
        assert!(question.contains("severity"), "{question}");
        send(Request::Ask(question.clone())).data.unwrap().iter().filter_map(|row| row["subjects"].as_u64()).sum()
    };
    // S3 had a rash at two levels, and counts once at the worst.
    assert_eq!(refused.suggestions.iter().map(subjects).collect::<Vec<_>>(), [2, 3]);
    assert!(send(Request::Ask("What was the mean ALT?".into())).suggestions.is_empty());
}

#[test]
fn the_count_that_was_asked_for_comes_first() {
    let send = trial();
    let first = |question: &str| match &send(Request::Ask(question.into())).exhibits[0] {
        sage_api::Exhibit::Table(grid) => grid.lines[0].cells[0].text.clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(first("How many adverse events were there, by arm?"), "Events");
    assert_eq!(first("How many subjects had adverse events, by arm?"), "Subjects, n (%)");
}

#[test]
fn one_chip_holds_the_arm_and_whether_it_is_actual_or_planned() {
    let send = trial();
    let mut answer = send(Request::Ask("How many subjects had rash, by arm?".into()));
    for expected in ["By arm (actual treatment)", "By arm (planned treatment)", "By arm (actual treatment)"] {
        let chips: Vec<_> = answer.understood_as.iter().filter(|chip| chip.text.starts_with("By ")).collect();
        assert_eq!(chips.iter().map(|chip| chip.text.as_str()).collect::<Vec<_>>(), [expected]);
        let action = chips[0].actions[0].id.clone();
        answer = send(Request::Edit(Edit { response_id: answer.response_id, action }));
    }
}

#[test]
fn rows_sort_by_visit_in_time_order() {
    let (home, engine, _) = study();
    let file = home.path().join("advs.csv");
    let rows = "S001,HR,Week 12,12,70\nS001,HR,Week 2,2,71\nS001,HR,End,99,72\n";
    std::fs::write(&file, format!("USUBJID,PARAMCD,AVISIT,AVISITN,AVAL\n{rows}")).unwrap();
    let study =
        engine.import(&Import::of("visits", &[home.path().join("adsl.csv"), file]), &mut |_| {}, &Cancel::default());
    let order = Some(RowOrder { variable: "AVISIT".into(), descending: false });
    let page = study.unwrap().rows(&RowsQuery { dataset: "ADVS".into(), order, ..all_rows() }).unwrap();
    let visit = page.table.columns.iter().position(|own| own.aside.as_ref().unwrap().text == "AVISIT").unwrap();
    assert_eq!(
        page.table.lines.iter().map(|line| &line.cells[visit].text).collect::<Vec<_>>(),
        ["Week 2", "Week 12", "End"]
    );
}
