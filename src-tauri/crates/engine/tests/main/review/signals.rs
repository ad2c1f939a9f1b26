//! FDA's limits, the liver screens, medical queries, the work-up and narratives. Each count can be read off the tables.

use std::io::Read;

use sage_api::{ErrorCode, Exhibit, NarrativesOf, Plot, Request, Response};
use sage_engine::{Cancel, Conversation};

use super::{STUDY, line};
use crate::support::{Chat, Shared, assert_answered, gist};

static LABS: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01A,  SAFFL, SEX, TRTSDT
         L-1,     Placebo, Y,     M,   2024-01-01
         L-2,     Placebo, Y,     F,   2024-01-01
         L-3,     Zorvex,  Y,     M,   2024-01-01
         L-4,     Zorvex,  Y,     F,   2024-01-01
         L-5,     Zorvex,  Y,     F,   2024-01-01",
    ),
    (
        "adlb",
        "USUBJID, PARAMCD, PARAM,                 AVISIT,   AVISITN, ADY, ABLFL, AVAL,   BASE, CHG,  ANRHI, LBFAST
         L-1,     HGB,     Hemoglobin (g/L),      Baseline, 0,       1,   Y,     160,    160,  ,     180,
         L-1,     HGB,     Hemoglobin (g/L),      Week 4,   4,       29,  ,      125,    160,  -35,  180,     # 16 to 12.5 g/dL
         L-3,     HGB,     Hemoglobin (g/L),      Baseline, 0,       1,   Y,     130,    130,  ,     180,
         L-3,     HGB,     Hemoglobin (g/L),      Week 4,   4,       29,  ,      115,    130,  -15,  180,     # a fall of exactly 1.5
         L-1,     CA,      Calcium (mmol/L),      Week 4,   4,       29,  ,      2.0958, ,     ,     2.6,     # 8.4 mg/dL, on the limit
         L-3,     CA,      Calcium (mmol/L),      Week 4,   4,       29,  ,      2.0709, ,     ,     2.6,     # 8.3 mg/dL
         L-1,     GLUC,    Glucose (mg/dL),       Week 4,   4,       29,  ,      130,    ,     ,     99,    Y
         L-3,     GLUC,    Glucose (mg/dL),       Week 4,   4,       29,  ,      130,    ,     ,     99,    N
         L-2,     GFR,     eGFR (mL/min/1.73m2),  Baseline, 0,       1,   Y,     80,     80,   ,     ,
         L-2,     GFR,     eGFR (mL/min/1.73m2),  Week 4,   4,       29,  ,      60,     80,   -20,  ,
         L-2,     ALT,     ALT (U/L),             Week 8,   8,       57,  ,      200,    ,     ,     40,      # after the bilirubin
         L-2,     BILI,    Bilirubin (mg/dL),     Week 4,   4,       29,  ,      3,      ,     ,     1.2,
         L-3,     ALT,     ALT (U/L),             Week 4,   4,       29,  ,      120,    ,     ,     40,
         L-3,     BILI,    Bilirubin (mg/dL),     Week 4,   4,       29,  ,      2.4,    ,     ,     1.2,     # the same day
         L-4,     ALT,     ALT (U/L),             Week 4,   4,       29,  ,      400,    ,     ,     40,
         L-4,     BILI,    Bilirubin (mg/dL),     Week 12,  12,      85,  ,      5,      ,     ,     1.2,     # 56 days later
         L-5,     ALT,     ALT (U/L),             Week 4,   4,       29,  ,      30,     ,     ,     40,
         L-5,     AST,     AST (U/L),             Week 4,   4,       29,  ,      30,     ,     ,     40,
         L-5,     ALP,     ALP (U/L),             Week 4,   4,       29,  ,      300,    ,     ,     120,
         L-5,     BILI,    Bilirubin (mg/dL),     Week 8,   8,       57,  ,      3,      ,     ,     1.2,",
    ),
]);

fn output(chat: &mut Chat, id: &str) -> Response {
    let response = chat.send(Request::Output(id.to_owned()));
    assert_answered(&response);
    response
}

#[test]
fn the_guides_limits_hold_in_either_unit_with_the_new_cases_beside_them() {
    let table = output(&mut LABS.chat(), "lab-outliers");
    let cases = [
        ("Hemoglobin, decrease", "Level 2 (>1.5 g/dL, or 15 g/L)", "1/1 (100.0) | – | 0/1 | –"),
        ("Hemoglobin, low, male", "Level 1 (≤13.5 g/dL, or 135 g/L)", "1/1 (100.0) | 1 | 1/1 (100.0) | 0"),
        ("Hemoglobin, low, male", "Level 2 (<12.5 g/dL, or 125 g/L)", "0/1 | 0 | 1/1 (100.0) | 1"),
        ("Calcium, low", "Level 1 (<8.4 mg/dL, or 2.096 mmol/L)", "0/1 | – | 1/1 (100.0) | –"),
        ("Glucose, high, fasting", "Level 2 (≥126 mg/dL)", "1/1 (100.0) | – | – | –"),
        ("Glucose, high, random", "Level 2 (≥200 mg/dL)", "– | – | 0/1 | –"),
        ("eGFR, low", "Level 1 (≥25% decrease)", "1/1 (100.0) | – | – | –"),
    ];
    for (test, level, expected) in cases {
        assert_eq!(line(&table, test, level, 4), expected, "{test}");
    }
}

#[test]
fn a_hys_law_case_has_bilirubin_rising_with_or_after_the_enzyme() {
    let screen = output(&mut LABS.chat(), "liver");
    assert_eq!(gist(&screen, "USUBJID"), "L-3, L-4");
    assert!(screen.answer.as_ref().unwrap().contains("Safety population: 2 on Zorvex."), "{:?}", screen.answer);
    let plots: Vec<_> = screen
        .exhibits
        .iter()
        .filter_map(|own| if let Exhibit::Figure(own) = own { Some(&own.plot) } else { None })
        .collect();
    let [Plot::Liver { points, .. }, Plot::Timeline { lanes }] = plots[..] else { panic!("{plots:?}") };
    assert_eq!(Vec::from_iter(points.iter().filter(|own| own.is_circled).map(|own| &own.subject)), ["L-3"]);
    assert_eq!(Vec::from_iter(lanes.iter().map(|own| &own.section[..3])), ["L-3", "L-3", "L-4", "L-4"]);
    LABS.counts(&[("How many subjects were potential Hy's law cases?", "2/5")]);
    assert_eq!(gist(&output(&mut LABS.chat(), "liver-cholestatic"), "USUBJID"), "L-5");
}

fn load(chat: &mut Chat, list: &str) -> Result<u64, String> {
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(&file, list).unwrap();
    let loaded = chat.engine.load_query_list(file.path()).map_err(|problem| problem.message)?;
    chat.conversation = Conversation::new(chat.engine.open_study(None).unwrap());
    Ok(loaded.queries)
}

#[test]
fn a_loaded_query_is_a_term_in_any_question_and_fills_the_guides_tables() {
    let mut chat = Chat::importing(STUDY.tables);
    for request in [
        Request::Output("queries-all".to_owned()),
        Request::Ask("How many subjects had the skin trouble OCMQ?".to_owned()),
    ] {
        assert!(chat.send(request).error.unwrap().message.contains("ocmq load"));
    }
    let list = "An invented list\n\nFMQ,PT,FMQ_PT,FMQCAT,Organ System\nSkin trouble,Rash,x,Narrow,Outside\n,Pruritus,x,BROAD,\n\
                ,Nausea,x,broad,\nQueasiness,Nausea,x,Narrow,Inside\nQueasiness,Never recorded,x,Narrow,Inside\n";
    assert_eq!(load(&mut chat, list), Ok(2));
    assert!(
        load(&mut chat, "FMQ,PT,FMQCAT\nA,Rash,Wide\n").unwrap_err().contains("row 2 says neither Narrow nor Broad")
    );
    for (question, expected) in [
        ("How many subjects had skin trouble?", "7"),
        ("How many subjects had the broad OCMQ skin trouble?", "9"),
        ("How many women had a moderate skin trouble FMQ (narrow) event?", "1"),
    ] {
        chat.reset();
        assert_eq!(gist(&chat.ask(question), "subjects"), expected, "{question}");
    }
    assert_eq!(chat.ask("How many subjects had the hair loss OCMQ?").error.unwrap().code, ErrorCode::NotInStudy);
    assert_eq!(line(&output(&mut chat, "queries-all"), "Inside", "Queasiness", 3), "2 (50.0) | 0 | 0");
    assert_eq!(line(&output(&mut chat, "queries-uncaptured"), "SKIN DISORDERS", "PRURITUS", 3), "0 | 1 (25.0) | 0");
}

#[test]
fn a_work_up_is_one_answer() {
    let response = STUDY.ask("Work up skin disorders");
    assert_answered(&response);
    assert_eq!(line(&response, "Any such event", "PRURITUS", 3), "0 | 1 (25.0) | 0");
    assert_eq!(line(&response, "Maximum severity", "MILD", 3), "1 (25.0) | 1 (25.0) | 3 (75.0)");
    assert_eq!(line(&response, "Sex", "F", 3), "1/2 (50.0) | 2/3 (66.7) | 1/1 (100.0)");
    let titles: Vec<_> = response
        .exhibits
        .iter()
        .filter_map(|own| if let Exhibit::Table(grid) = own { Some(&*grid.title) } else { None })
        .collect();
    assert_eq!(titles, ["Summary assessment", "Time to onset", "Trend over dose", "By demographic subgroup"]);
}

#[test]
fn narratives_are_of_those_who_need_one_and_open_with_what_happened() {
    let (chat, folder) = (Chat::importing(STUDY.tables), tempfile::tempdir().unwrap());
    let text = |of: NarrativesOf, name: &str| {
        let out = folder.path().join(name);
        chat.engine.narratives(chat.conversation.study(), &of, (&out, false), &mut |_| {}, &Cancel::default())?;
        let mut text = String::new();
        zip::ZipArchive::new(std::fs::File::open(out).unwrap())
            .unwrap()
            .by_name("word/document.xml")
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        Ok::<_, sage_api::Problem>(text)
    };
    let needed = text(NarrativesOf::Needed, "needed.docx").unwrap();
    for words in [
        "Subject S-11 died, with a fatal outcome recorded for hepatic failure on day 98; had ALT or AST",
        "Subject S-08 left the study",
        "1 January 2024",
    ] {
        assert!(needed.contains(words), "{words}");
    }
    assert!(!needed.contains("S-01"));
    assert!(
        text(NarrativesOf::Subjects(vec!["S-01".to_owned()]), "named.docx").unwrap().contains("judged not related")
    );
    assert!(
        text(NarrativesOf::Subjects(vec!["S-01".to_owned(), "S-99".to_owned()]), "no.docx").is_err()
            && !folder.path().join("no.docx").exists()
    );
}
