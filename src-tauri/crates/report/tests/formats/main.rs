//! Every format, read back by a library other than the one that wrote it.

mod charts;
mod exhibits;
mod figures;
mod pack;
mod pdf;
mod samples;
mod spreadsheets;
mod word;

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use sage_api::{AnswersExport, ExportFormat, Response, TrailExport};
use serde_json::{Value, json};

const HASH: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const SOURCE_HASH: &str = "fedcba9876543210fedcba9876543210fedcba9876543210fedcba9876543210";

/// An answer with these columns, each as `name:purpose`, and rows.
fn answer(columns: &[&str], rows: Vec<Value>) -> AnswersExport {
    let columns: Vec<_> = columns.iter().map(|column| column.rsplit_once(':').unwrap()).collect();
    let row = |cells: Value| {
        Value::from_iter(columns.iter().map(|(name, _)| *name).zip(cells.as_array().unwrap().iter().cloned()))
    };
    let response = json!({
        "response_id": "resp_ONE", "type": "answer", "timestamp": "2026-03-04T05:06:07.000Z",
        "query": "How many elderly had β-blocker <b>rash</b> ≥ 5 µg?",
        "answer": "**17 subjects** of 254 had Sjögren rash.",
        "data": rows.into_iter().map(row).collect::<Vec<_>>(),
        "columns": columns.iter().map(|(name, purpose)| json!({"name": name, "label": name, "purpose": purpose})).collect::<Vec<_>>(),
        "warnings": ["Causality is missing on 3 records."],
        "confidence_score": 87, "confidence_level": "medium", "confidence_cap": "No higher than its weakest match.",
        "confidence_components": {"entity_resolution": {"score": 85, "weight": 15, "level": "medium", "details": "One spelling was repaired."}},
        "verification": [{"name": "cross_reference", "outcome": "passed", "weight": 20, "details": "Recounted alike."}],
        "methodology": {
            "population": "Safety (SAFFL = Y)", "filters_applied": ["Aged 75 or over"], "reader": "claude", "synthetic": true,
            "sql": "SELECT count(*)\nFROM ADSL WHERE AGE >= 75", "claude": {"model": "some-model-1", "host": "localhost"},
            "entities": [{"text": "rsah", "resolved": "RASH PAPULAR", "method": "spelling", "score": 85}],
        },
    });
    let mut response: Response = serde_json::from_value(response).unwrap();
    response.exhibits = sage_analysis::lay_out(&response, &["Placebo", "Low", "High"].map(String::from), Vec::new());
    let turn = json!({
        "response": response, "request": {"choose": [2]}, "conversation_id": "conv_ONE", "study": "Alpha", "data_cut": "CUT7",
        "os_user": "asker", "app_version": "9.8.7", "recorded_at": "2026-03-04T05:06:07.100Z", "trail_entry": 12, "trail_hash": HASH,
        "reviews": [{"status": "queried", "note": "Check site 4", "os_user": "marker", "recorded_at": "2026-03-05T00:00:00Z", "trail_entry": 13}],
        "clarifications": [{"question": "What age is elderly?", "offered": ["65 and up", "75 and up"], "chosen": "75 and up"}],
    });
    let source = json!({"file": "adam/adsl.xpt", "sha256": SOURCE_HASH, "bytes": 9});
    let cut = json!({"study": "Alpha", "id": "CUT7", "imported_at": "2026-01-01T00:00:00Z", "synthetic": true, "sources": [source]});
    let exported = json!({"at": "2026-04-01T00:00:00Z", "os_user": "exporter", "app_version": "9.9.0"});
    serde_json::from_value(json!({"exported": exported, "turns": [turn], "data_cuts": [cut]})).unwrap()
}

const INCIDENCE: [&str; 4] = ["arm:arm", "subjects:measure", "denominator:measure", "percent:measure"];

fn by_arm() -> AnswersExport {
    answer(&INCIDENCE, vec![json!(["Placebo", 5, 80, 6.25]), json!(["High", 12, 174, 1200.0 / 174.0])])
}

struct Rendered {
    file: Vec<u8>,
    beside: Option<String>,
}

fn rendered(export: &AnswersExport, format: ExportFormat) -> Result<Rendered, sage_report::ReportError> {
    let mut file = Cursor::new(Vec::new());
    let beside = sage_report::answers(export, format, &|_, _| panic!("nothing was cut short"), &mut file)?;
    Ok(Rendered { file: file.into_inner(), beside })
}

fn file(export: &AnswersExport, format: ExportFormat) -> Vec<u8> {
    rendered(export, format).unwrap().file
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sheets(bytes: Vec<u8>) -> Vec<(String, Vec<Vec<Data>>)> {
    let sheets = Xlsx::new(Cursor::new(bytes)).unwrap().worksheets();
    sheets.into_iter().map(|(name, cells)| (name, cells.rows().map(<[_]>::to_vec).collect())).collect()
}

/// The export is also well-formed XML, so a strict parser can read it.
fn parsed(html: &str) -> roxmltree::Document<'_> {
    roxmltree::Document::parse(html.strip_prefix("<!DOCTYPE html>").unwrap()).unwrap()
}

fn text_of(rendered: Rendered, format: ExportFormat) -> String {
    let utf8 = || String::from_utf8(rendered.file.clone()).unwrap();
    one_line(&match format {
        ExportFormat::Pdf => pdf_extract::extract_text_from_mem(&rendered.file).unwrap(),
        ExportFormat::Docx => word::paragraphs(&rendered.file).into_iter().map(|(_, text)| text + " ").collect(),
        ExportFormat::Xlsx => {
            sheets(rendered.file).iter().flat_map(|(_, rows)| rows.concat()).map(|cell| format!("{cell} ")).collect()
        }
        ExportFormat::Html => parsed(&utf8())
            .descendants()
            .filter(|node| node.is_text())
            .map(|node| format!("{} ", node.text().unwrap()))
            .collect(),
        ExportFormat::Csv => format!("{} {}", utf8(), rendered.beside.as_ref().unwrap()),
        ExportFormat::Json => serde_json::from_str::<Value>(&utf8()).unwrap().to_string().replace("\\n", " "),
    })
}

#[test]
fn every_format_holds_everything_that_an_auditor_needs() {
    let needed = [
        "How many elderly had β-blocker <b>rash</b> ≥ 5 µg?",
        "What age is elderly?",
        "75 and up",
        "17 subjects",
        "of 254 had Sjögren rash.",
        "Placebo",
        "174",
        "Causality is missing on 3 records.",
        "87",
        "weakest match",
        "One spelling was repaired.",
        "Recounted alike.",
        "Safety (SAFFL = Y)",
        "Aged 75 or over",
        "rsah",
        "RASH PAPULAR",
        "SELECT count(*) FROM ADSL WHERE AGE >= 75",
        "claude",
        "some-model-1",
        "resp_ONE",
        "asker",
        "exporter",
        "2026-03-04T05:06:07.000Z",
        "9.8.7",
        "CUT7",
        "adam/adsl.xpt",
        SOURCE_HASH,
        HASH,
        "Check site 4",
        "marker",
        "ynthetic",
    ];
    for format in ExportFormat::ALL {
        let text = text_of(rendered(&by_arm(), format).unwrap(), format);
        // The PDF reader does not always see a space where a line ends.
        for words in needed {
            assert!(text.replace(' ', "").contains(&words.replace(' ', "")), "{format:?} lacks {words}: {text}");
        }
    }
}

#[test]
fn html_has_a_clinical_table_and_nothing_that_runs_or_loads() {
    let export =
        answer(&INCIDENCE, vec![json!(["Placebo", 5, 80, 6.25]), json!(["<script>x</script>\"&", 12, 174, 6.9])]);
    let html = String::from_utf8(file(&export, ExportFormat::Html)).unwrap();
    let page = parsed(&html);
    for node in page.descendants() {
        assert!(!["script", "link", "img", "b"].contains(&node.tag_name().name()));
        assert!(!node.has_attribute("src") && !node.has_attribute("href"));
    }
    let body = page.descendants().find(|node| node.has_tag_name("tbody")).unwrap();
    let cells: Vec<_> =
        body.descendants().filter(|node| node.has_tag_name("td")).filter_map(|node| node.text()).collect();
    assert_eq!(cells, ["subjects, n (%)", "5 (6.3%)", "12 (6.9%)"]);
}

#[test]
fn counts_of_terms_stand_side_by_side_under_their_arms() {
    let columns = [&["term:group"], &INCIDENCE[..], &["events:measure"]].concat();
    let rows = vec![
        json!(["RASH", "Low", 1, 4, 25.0, 2]),
        json!(["RASH", "High", 0, 5, 0.0, 0]),
        json!(["FALL", "High", 2, 5, 40.0, 3]),
    ];
    let text = text_of(rendered(&answer(&columns, rows), ExportFormat::Html).unwrap(), ExportFormat::Html);
    let table = "term Low N = 4 n (%) Low N = 4 events High N = 5 n (%) High N = 5 events RASH 1 (25.0%) 2 0 (0.0%) 0 \
                 FALL – – 2 (40.0%) 3";
    assert!(text.contains(table), "{text}");
}

#[test]
fn json_reads_back_whole_and_other_files_are_refused_by_name() {
    let text = String::from_utf8(file(&by_arm(), ExportFormat::Json)).unwrap();
    assert_eq!(sage_report::read_answers(&text).unwrap(), by_arm());
    assert_eq!(sage_report::read_answers(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(), by_arm());

    let refusal = |text: &str| sage_report::read_answers(text).unwrap_err().to_string();
    assert!(refusal(r#"{"format": "sage-answers", "version": 2}"#).contains("newer SAGE: it is in export format 2"));
    assert!(refusal(r#"{"format": "sage-trail", "version": 1}"#).contains("sage-trail"));
    assert!(refusal(&text[..text.len() / 2]).contains("not a JSON export"));
}

#[test]
fn the_trail_is_exported_with_its_hashes_and_any_fault() {
    let export: TrailExport = serde_json::from_value(json!({
        "exported": by_arm().exported, "filter": {"study": "Alpha"},
        "verdict": {"entries": 1, "hash": HASH, "fault": {"entry": 2, "kind": "removed", "message": "Trail entry 2 is missing."}},
        "entries": [{
            "number": 3, "recorded_at": "2026-03-04T05:06:07.100Z", "os_user": "asker", "app_version": "9.8.7", "kind": "question",
            "response_id": "resp_ONE", "details": {"query": "Any deaths?"}, "previous_hash": HASH, "hash": SOURCE_HASH,
        }],
    }))
    .unwrap();
    for format in ExportFormat::ALL {
        let mut file = Cursor::new(Vec::new());
        let beside = sage_report::trail(&export, format, &mut file).unwrap();
        let text = text_of(Rendered { file: file.into_inner(), beside }, format);
        for words in ["Trail entry 2 is missing.", "Alpha", "Any deaths?", "asker", "resp_ONE", HASH, SOURCE_HASH] {
            assert!(text.contains(words), "{format:?} lacks {words}: {text}");
        }
    }
}
