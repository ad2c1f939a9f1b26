//! The demo gives the same answers when it is reshaped in ways that keep its meaning.

use std::path::Path;

use duckdb::Connection;
use fastrand::Rng;
use sage_api::{Request, Response};

use crate::support::{Chat, assert_answered, gist, said};

const MEASURES: &str = "USUBJID/subjects/denominator/events/records/n/mean/sd/median";
const DATASETS: [&str; 4] = ["ADSL", "ADAE", "ADLB", "ADVS"];

const QUESTIONS: [&str; 15] = [
    "How many subjects had an adverse event, by arm?",
    "How many subjects had a serious treatment-emergent adverse event, by arm?",
    "How many related adverse events were there?",
    "Which subjects had no adverse event?",
    "Top 5 adverse events",
    "Adverse events by maximum severity",
    "How many subjects died, by arm?",
    "Mean age in the per-protocol population",
    "Mean serum creatinine at Week 12 in umol/L, by arm",
    "Mean change in serum creatinine at Week 24 in umol/L",
    "How many subjects had serum creatinine of at least 100 umol/L after baseline?",
    "How many serum potassium results were above the upper limit of normal?",
    "Mean pulse at Week 24, by arm",
    "How many pulse results were over 90?",
    "Mean weight at Week 12 in kg",
];
const OUTPUTS: [&str; 2] = ["event-overview", "liver"];

/// Each is SQL on the demo's tables, in which `{some}` holds for half of the subjects and `{few}` for a ninth.
const RESHAPINGS: [(&str, &str); 6] = [
    (
        "respelled flags",
        "UPDATE ADSL SET SAFFL = CASE SAFFL WHEN 'Y' THEN 'Yes' ELSE 'No' END, DTHFL = lower(DTHFL), TRT01A = upper(TRT01A) WHERE {few};
         UPDATE ADSL SET PPROTFL = CASE PPROTFL WHEN 'Y' THEN '1' ELSE '0' END;
         UPDATE ADAE SET AESER = CASE AESER WHEN 'Y' THEN 'YES' ELSE 'no' END, TRTEMFL = lower(TRTEMFL),
            AEREL = replace(lower(AEREL), 'not ', 'non-') WHERE {some};
         UPDATE ADAE SET AESEV = lower(AESEV) WHERE {few}",
    ),
    (
        "other units",
        "UPDATE ADLB SET PARAM = 'Creatinine (mg/dL)', AVAL = AVAL / 88.4, BASE = BASE / 88.4, CHG = CHG / 88.4,
            ANRLO = ANRLO / 88.4, ANRHI = ANRHI / 88.4 WHERE PARAMCD = 'CREAT' AND {some};
         UPDATE ADVS SET PARAM = 'Weight (lb)', AVAL = AVAL / 0.45359237, BASE = BASE / 0.45359237, CHG = CHG / 0.45359237
            WHERE PARAMCD = 'WEIGHT' AND {some};
         UPDATE ADSL SET AGE = 12 * AGE, AGEU = 'MONTHS' WHERE {some}",
    ),
    (
        "a second specimen",
        "ALTER TABLE ADLB ADD LBSPEC VARCHAR DEFAULT 'SERUM';
         INSERT INTO ADLB SELECT * REPLACE ('URINE' AS LBSPEC, 40 * AVAL AS AVAL, 40 * BASE AS BASE, 40 * CHG AS CHG)
            FROM ADLB WHERE PARAMCD IN ('CREAT', 'K', 'BILI') AND {some}",
    ),
    (
        "placeholder rows",
        "INSERT INTO ADAE (STUDYID, USUBJID, SAFFL) SELECT STUDYID, USUBJID, SAFFL FROM ADSL ANTI JOIN ADAE USING (USUBJID)",
    ),
    (
        "repeated baselines",
        "ALTER TABLE ADVS ADD BASETYPE VARCHAR DEFAULT 'FIRST DOSE';
         INSERT INTO ADVS SELECT * REPLACE ('WEEK 12' AS BASETYPE, NULL AS BASE, NULL AS CHG, NULL AS PCHG,
            CASE WHEN AVISIT = 'Week 12' THEN 'Y' END AS ABLFL) FROM ADVS WHERE ADY > 75",
    ),
    ("copied subjects", "INSERT INTO ADSL SELECT * FROM ADSL WHERE {few}"),
];

fn answers(chat: &mut Chat) -> Vec<Response> {
    let asked = QUESTIONS.map(|question| Request::Ask(question.to_owned()));
    let requests = asked.into_iter().chain(OUTPUTS.map(|id| Request::Output(id.to_owned())));
    let answer = |request| {
        chat.reset();
        chat.send(request)
    };
    requests.map(answer).collect()
}

/// Writes the demo's tables as CSV, reshaped and with their rows shuffled.
fn write_reshaped(cut: &Path, reshapings: &[(&str, &str)], seed: u64, folder: &Path) {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(&format!("ATTACH '{}' AS demo (READ_ONLY)", cut.display())).unwrap();
    DATASETS.iter().for_each(|name| db.execute_batch(&format!("CREATE TABLE {name} AS FROM demo.{name}")).unwrap());
    for (_, sql) in reshapings {
        let one_in = |many: u8| format!("hash(USUBJID, {seed}) % {many} = 0");
        db.execute_batch(&sql.replace("{some}", &one_in(2)).replace("{few}", &one_in(9))).unwrap();
    }
    for name in DATASETS {
        let file = folder.join(format!("{name}.csv"));
        db.execute_batch(&format!("COPY (FROM {name} ORDER BY hash(rowid, {seed})) TO '{}'", file.display())).unwrap();
    }
}

#[test]
fn reshaping_the_demo_changes_no_answer() {
    let mut demo = Chat::opening(|engine| engine.open_study(Some(sage_engine::DEMO_STUDY)).unwrap());
    let before = answers(&mut demo);
    before.iter().for_each(assert_answered);
    let study = std::fs::read_dir(demo.home.path().join("studies")).unwrap().flatten().find(|one| one.path().is_dir());
    let cut = demo.home.path().join("copy.duckdb");
    std::fs::copy(study.unwrap().path().join(format!("{}.duckdb", demo.conversation.study().info().id)), &cut).unwrap();

    // Each reshaping is made in a random half, and then with all the others.
    let (mut rng, mut order) = (Rng::with_seed(13), RESHAPINGS);
    rng.shuffle(&mut order[..5]);
    let mut changes = Vec::new();
    for reshapings in [&order[..3], &order[3..], &RESHAPINGS] {
        let (folder, seed) = (tempfile::tempdir().unwrap(), u64::from(rng.u32(..)));
        write_reshaped(&cut, reshapings, seed, folder.path());
        let paths = [folder.path().to_owned()];
        let mut chat = Chat::opening(|engine| {
            engine.import(&sage_api::Import::of("reshaped", &paths), &mut |_| {}, &Default::default()).unwrap()
        });
        for (before, after) in before.iter().zip(answers(&mut chat)) {
            if gist(before, MEASURES) != gist(&after, MEASURES) {
                let names: Vec<_> = reshapings.iter().map(|(name, _)| name).collect();
                changes.push(format!("{names:?} {}\n  was {}\n  now {}", after.query, said(before), said(&after)));
            }
        }
    }
    assert!(changes.is_empty(), "\n{}", changes.join("\n"));
}
