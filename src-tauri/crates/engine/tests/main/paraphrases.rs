//! Roundabout wording, from `tests/paraphrases.txt`, gives the result of the plain question beside it.

use sage_api::Response;

use crate::support::{checkout, opened, said};

/// The rows in any order, without the names of their columns.
fn rows(response: &Response) -> Option<Vec<Vec<String>>> {
    let cells = |row: &sage_api::Row| {
        let mut cells: Vec<_> = row.values().map(ToString::to_string).collect();
        cells.sort();
        cells
    };
    let mut rows: Vec<_> = response.data.as_ref()?.iter().map(cells).collect();
    rows.sort();
    Some(rows)
}

#[test]
fn each_is_read_as_its_plain_question_or_is_not_trusted() {
    let text = std::fs::read_to_string(checkout().join("tests/paraphrases.txt")).unwrap();
    let mut misses = Vec::new();
    for section in text.split("\n@").skip(1) {
        let (study, lines) = section.split_once('\n').unwrap();
        let mut chat = opened(study);
        let mut ask = |turns: &str| {
            chat.reset();
            chat.ask(turns)
        };
        for line in lines.lines().filter(|line| !line.is_empty()) {
            let (turns, plain) = line.split_once(" == ").unwrap();
            let response = ask(turns);
            let holds = if plain == "?" {
                response.confidence_score < 90
            } else {
                rows(&response).is_some_and(|found| !found.is_empty() && Some(found) == rows(&ask(plain)))
            };
            misses.extend((!holds).then(|| format!("{line}\n  {}", said(&response))));
        }
    }
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}
