use sage_api::Exhibit;

use super::pdf::pages;
use super::samples::*;
use super::*;

#[test]
fn exhibits_take_the_generic_table_s_place_and_the_method_lists_every_part() {
    let prose = Exhibit::Text { title: "Narrative".into(), paragraphs: vec!["She was <b>dosed</b> on day 1.".into()] };
    let export = showing(vec![events(2, 2), Exhibit::Figure(forest(2)), prose]);
    let needed = [
        "Term01x1.",
        "c01x1.",
        "N = 84",
        "Each subject counts once on a line.",
        "Line002.",
        "-2.0 (-6.0, 2.0)",
        "A note below.",
        "She was <b>dosed</b> on day 1.",
        "Fisher's exact test, two-sided.",
        "By class SELECT AEBODSYS FROM ADAE",
        "SELECT AEDECOD FROM ADAE",
    ];
    for format in [ExportFormat::Pdf, ExportFormat::Html, ExportFormat::Csv, ExportFormat::Xlsx] {
        let text = text_of(rendered(&export, format).unwrap(), format).replace(' ', "");
        for words in needed {
            assert!(text.contains(&words.replace(' ', "")), "{format:?} lacks {words}: {text}");
        }
        assert!(!text.contains("12(6.9%)") && !text.contains("Percentofsubjects"), "{format:?}");
    }
    let sheets = sheets(file(&export, ExportFormat::Xlsx));
    assert_eq!(sheets.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Result", "Data", "Record"]);
    assert_eq!(sheets[1].1[2][3], Data::Float(1200.0 / 174.0));
}

#[test]
fn every_line_of_a_long_table_is_on_a_page_with_its_headings_and_no_heading_is_left_behind() {
    // Each size of class brings the page breaks to other places.
    for terms in 1..=4 {
        let pages = pages(&showing(vec![events(30, terms)]));
        let holding = |text: String| -> Vec<_> { pages.iter().filter(|page| page.contains(&text)).collect() };
        for class in 0..30 {
            for term in 0..terms {
                let [page] = holding(format!("c{class:02}x{term}."))[..] else { panic!("{class} {term}") };
                assert!(page.contains("N = 84") && page.contains(&format!("Class{class:02}.")), "{page}");
            }
            for page in holding(format!("Class{class:02}.")) {
                assert!(page.contains(&format!("Term{class:02}x")), "{page}");
            }
        }
        assert!(holding("counts once on a line".into())[0].contains(&format!("c29x{}.", terms - 1)));
    }
}

#[test]
fn a_wide_listing_starts_on_its_title_s_page_and_keeps_its_columns_together() {
    let pages = pages(&showing(vec![listing()]));
    assert!(["17 subjects", "Row00x00", "Row00x13"].iter().all(|text| pages[0].contains(text)), "{}", pages[0]);
    assert!(pages[1].contains("Listed (continued)") && pages[1].contains("Heading 13"), "{}", pages[1]);
}

#[test]
fn long_figures_go_on_over_pages_with_their_legends_and_axes() {
    let cases = [(forest(70), "Line", 1..71, 3, "Risk difference"), (timeline(50), "Test", 0..50, 2, "Study day")];
    for (figure, label, numbers, digits, axis) in cases {
        let pages = pages(&showing(vec![Exhibit::Figure(figure)]));
        for number in numbers {
            let holding = pages.iter().filter(|page| page.contains(&format!("{label}{number:0digits$}.")));
            let [page] = holding.collect::<Vec<_>>()[..] else { panic!("{label} {number}") };
            assert!(page.contains(axis), "{page}");
        }
        assert!(pages.iter().filter(|page| page.contains(axis)).count() >= 3);
    }
}

#[test]
fn text_lines_up_numbers_and_indents_under_headings() {
    let grid = json!({
        "kind": "table", "title": "Events", "notes": ["A note."],
        "columns": [{"heading": "Term"}, {"heading": "High Dose", "aside": {"text": "N = 9"}, "is_numeric": true}],
        "lines": [
            {"is_heading": true, "cells": [{"text": "A heading that is wider than both columns"}]},
            {"depth": 1, "cells": [{"text": "頭痛"}, {"text": "9 (100.0)"}]},
            {"depth": 1, "cells": [{"text": "Rash"}, {"text": "0"}]},
        ],
    });
    let expected = [
        "Events",
        "        High Dose",
        "Term        N = 9",
        "-----------------",
        "A heading that is wider than both columns",
        "  頭痛  9 (100.0)",
        "  Rash          0",
        "-----------------",
        "A note.",
    ];
    assert_eq!(sage_report::exhibit_text(&serde_json::from_value(grid).unwrap()), expected.join("\n"));
}
