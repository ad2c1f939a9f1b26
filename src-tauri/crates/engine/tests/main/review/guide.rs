//! Every count of FDA's tables on three public studies, against those that `tests/review/guide.py` derives from the guide.

use std::collections::HashMap;

use sage_api::{Exhibit, Grid, Request, Response};
use sage_catalog::Role;
use sage_engine::Conversation;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Chat, assert_answered, checkout, opened};

/// The guide's words for a line, and SAGE's. `>` stands between a line and one under it.
const NAMES: &[(&str, &str, &str)] = &[
    ("3", "subjects screened>screening failures", "screen failures"),
    ("3", "subjects ", ""),
    ("4", "subjects randomized>itt population", "intent-to-treat population"),
    ("4", "subjects randomized>efffl", "efficacy population"),
    ("4", "subjects randomized>", ""),
    ("5", "discontinued trial>", "reason for discontinuing the study>"),
    ("5", "discontinued trial", "end of study>discontinued"),
    ("5", "discontinued treatment", "end of treatment>discontinued"),
    ("6", "subjects treated, by duration>≥", "subjects treated for>at least "),
    ("7", "sae>", "serious, by criterion>"),
    ("7", "sae", "subjects with an event>serious"),
    ("7", "any ae>", "worst severity>"),
    ("7", "any ae", "subjects with an event>any"),
    ("7", "ae leading to permanent discontinuation of treatment", "leading to withdrawal of treatment"),
    ("7", "ae leading to action taken of treatment>", "action taken>"),
    ("7", "ae leading to action taken of treatment", "leading to interruption or reduction"),
    ("8", "death details", "all deaths"),
    ("8", "adverse events with an outcome of death", "fatal treatment-emergent adverse event"),
    ("18", "query a, narrow", "any such event"),
    ("18", "sae", "serious"),
    ("18", "recurred", "recorded more than once"),
    ("19", "any query a, narrow", "any such event"),
    ("50", "any sae", "any such event"),
    ("51", "any ae", "any such event"),
    ("32", "any", "any event"),
    ("20", "hemoglobin, low, change", "hemoglobin, decrease"),
    ("20", "hemoglobin, high", "hemoglobin, increase"),
    ("21", "cases within 30 days", "bilirubin raised 0 to 30 days after alt or ast"),
    ("21", "cases", "bilirubin raised with or after alt or ast"),
    ("22", "cases within 30 days", "bilirubin raised 0 to 30 days after alp"),
    ("22", "bili ≥2x uln and alp ≥2x uln", "bilirubin and alp raised"),
    ("22", "bili ≥2x uln and alp <2x uln", "bilirubin raised alone"),
    ("22", "bili <2x uln and alp ≥2x uln", "alp raised alone"),
    ("38", "sbp ", "systolic blood pressure, hypotension>"),
    ("38", "dbp ", "diastolic blood pressure, hypotension>"),
    ("36", "", "systolic blood pressure, maximum>"),
    ("37", "", "diastolic blood pressure, maximum>"),
    ("11", "", "narrow queries>"),
    ("13", "", "narrow queries>"),
];
const EVERYWHERE: [(&str, &str); 9] = [
    ("’", "'"),
    ("age group, years", "age group"),
    ("criterion>death", "criterion>results in death"),
    ("serious>death", "serious>results in death"),
    ("initial or prolonged hospitalization", "hospitalisation"),
    ("disability or permanent damage", "disability"),
    ("congenital anomaly or birth defect", "congenital anomaly"),
    ("criterion>other", "criterion>medically important"),
    ("serious>other", "serious>medically important"),
];

fn request(table: &str) -> Request {
    let numbered = |kind: &str, number: &str| Request::Ask(format!("FDA {kind} {number}"));
    match table {
        "18" | "19" => Request::Ask("Work up the narrow OCMQ Query A".to_owned()),
        _ => table.strip_prefix('F').map_or_else(|| numbered("Table", table), |number| numbered("Figure", number)),
    }
}

/// A label without what follows it in brackets, or any unit. A term may stand as its hash.
fn is_named(label: &str, wanted: &str) -> bool {
    let hash: String = Sha256::digest(label.to_uppercase()).iter().take(4).map(|byte| format!("{byte:02x}")).collect();
    let bare = |text: &str| text.split(" (").next().unwrap().trim().trim_end_matches(" mmhg").to_owned();
    wanted == format!("#{hash}") || bare(&label.to_lowercase()) == bare(wanted)
}

/// Each arm's count and any denominator, on the first line that stands under these headings.
fn counts(grid: &Grid, path: &[&str], column: &str) -> Option<HashMap<String, (u64, Option<u64>)>> {
    let mut above: Vec<(u8, &str)> = Vec::new();
    let line = grid.lines.iter().find(|line| {
        above.retain(|(depth, _)| *depth < line.depth);
        above.push((line.depth, &line.cells[0].text));
        let own: Vec<_> = [&*grid.title].into_iter().chain(above.iter().map(|own| own.1)).collect();
        own.len() >= path.len()
            && line.cells.len() > 1
            && own.iter().rev().zip(path.iter().rev()).all(|(own, wanted)| is_named(own, wanted))
    })?;
    let cells =
        grid.columns.iter().zip(&line.cells).skip(1).filter(|(own, _)| own.over.is_none() || own.heading == column);
    let counts = cells.filter_map(|(own, cell)| {
        let arm = own.over.as_deref().unwrap_or(own);
        let figure = cell.text.split_once('[').map_or(cell.text.split(' ').next()?, |(_, n)| n.trim_end_matches(']'));
        let (hits, of) = figure.split_once('/').map_or((figure, None), |(hits, of)| (hits, Some(of)));
        let of = of.or(arm.aside.as_ref().and_then(|own| own.text.strip_prefix("N = ")).filter(|_| column != "New"));
        Some((arm.heading.clone(), (hits.parse().ok()?, of.and_then(|of| of.parse().ok()))))
    });
    Some(counts.collect())
}

fn found(response: &Response, table: &str, line: &str, column: &str) -> Option<HashMap<String, (u64, Option<u64>)>> {
    let mut grids =
        response.exhibits.iter().filter_map(|own| if let Exhibit::Table(grid) = own { Some(grid) } else { None });
    if line == "rows" {
        let listing = grids.find(|grid| grid.is_sortable)?;
        let (arm, mut rows) =
            (listing.columns.iter().position(|own| own.heading == "Arm")?, HashMap::<_, (u64, _)>::new());
        listing.lines.iter().for_each(|line| rows.entry(line.cells[arm].text.clone()).or_default().0 += 1);
        return Some(rows);
    }
    let renamed = NAMES.iter().find(|(own, from, _)| *own == table && line.starts_with(from));
    let line = renamed.map_or(line.to_owned(), |(_, from, to)| line.replacen(from, to, 1));
    let line = EVERYWHERE.iter().fold(line, |line, (from, to)| line.replace(from, to));
    let line = if table == "17" { format!("{column} queries>{line}") } else { line };
    let column = match (table, column) {
        ("35", _) => "Change",
        (_, "new") => "New",
        (_, "result") => "With a result",
        (_, "remaining") => "Still seen",
        _ => "n/N (%)",
    };
    // A label such as ">80" follows its heading's own mark.
    let line = line.replace(">>", ">\0");
    let path: Vec<_> = line.split('>').map(|own| own.replace('\0', ">")).collect();
    grids.find_map(|grid| counts(grid, &Vec::from_iter(path.iter().map(String::as_str)), column))
}

/// The list that the script invents, by the lengths of the study's terms.
fn load_invented_queries(chat: &mut Chat) {
    let study = chat.conversation.study().clone();
    let mut list = "FMQ;PT;Final Classification\n".to_owned();
    for term in study.catalog().dataset("ADAE").unwrap().role(Role::Term).unwrap().texts() {
        let length = term.chars().count();
        for (query, is_narrow, is_broad) in
            [("Query A", length % 3 == 0, length % 5 == 0), ("Query B", length % 4 == 1, length % 7 == 0)]
        {
            list.extend(
                (is_narrow || is_broad)
                    .then(|| format!("{query};{term};{}\n", if is_narrow { "Narrow" } else { "Broad" })),
            );
        }
    }
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(&file, list).unwrap();
    chat.engine.load_query_list(file.path()).unwrap();
    chat.conversation = Conversation::new(chat.engine.open_cut(&study.info().id).unwrap());
}

fn agrees(study: &str) {
    let mut chat = opened(study);
    load_invented_queries(&mut chat);
    let text = std::fs::read_to_string(checkout().join("tests/review/guide.jsonl")).unwrap();
    let cases =
        text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|case| case["study"] == study);
    let (mut answers, mut misses, mut checked) = (HashMap::new(), Vec::new(), 0);
    for case in cases {
        let (table, column) = (case["table"].as_str().unwrap(), case["column"].as_str().unwrap());
        let line = case["line"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own.as_str().unwrap().to_lowercase())
            .collect::<Vec<_>>()
            .join(">");
        // The guide's Table 4 has no line for a sponsor's own flags, and its first line is each column's N.
        if table == "4" && !line.ends_with("population") && !line.ends_with("efffl") {
            continue;
        }
        let response = answers.entry(table.to_owned()).or_insert_with(|| chat.send(request(table)));
        assert_answered(response);
        let own = found(response, table, &line, column).unwrap_or_default();
        for (arm, wanted) in case["counts"].as_object().unwrap() {
            let (hits, of) = own.get(arm).copied().unwrap_or_default();
            checked += 1;
            if wanted[0] != hits || of.is_some_and(|of| !wanted[1].is_null() && wanted[1] != of) {
                misses.push(format!("Table {table}, {line} {column}, {arm}: {wanted} is {:?}", own.get(arm)));
            }
        }
    }
    assert!(checked > 300 && misses.is_empty(), "{} of {checked} differ:\n{}", misses.len(), misses.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn pilot() {
    agrees("pilot");
}

#[test]
#[ignore = "needs ../shared"]
fn pharmaverse() {
    agrees("pharmaverse");
}

#[test]
#[ignore = "needs ../shared"]
fn roche_random() {
    agrees("roche-random");
}
