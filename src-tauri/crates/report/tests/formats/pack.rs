use sage_api::{Exhibit, StandardOutput};

use super::samples::*;
use super::*;

const TITLES: [&str; 3] =
    ["Events: by class/term [all], with a name too long for a sheet", "Deaths listed", "The liver"];

pub fn pack() -> AnswersExport {
    let output = |title: &str, lacking: Option<&str>| StandardOutput {
        id: title.to_lowercase(),
        section: "Safety".into(),
        title: title.into(),
        lacking: lacking.map(String::from),
    };
    let exhibits = [events(20, 4), listing(), Exhibit::Figure(liver())];
    let left_out = output("Vital signs", Some("This study has no vital signs."));
    AnswersExport {
        turns: exhibits.map(|exhibit| showing(vec![exhibit]).turns.remove(0)).into(),
        pack: TITLES.into_iter().map(|title| output(title, None)).chain([left_out]).collect(),
        ..by_arm()
    }
}

#[test]
fn the_contents_give_the_page_that_each_output_starts_on_and_the_pdf_holds_no_sql() {
    let pages = pdf_extract::extract_text_from_mem_by_pages(&file(&pack(), ExportFormat::Pdf)).unwrap();
    let pages: Vec<_> = pages.iter().map(|page| one_line(page)).collect();
    assert!(["Alpha", "CUT7", SOURCE_HASH, "Synthetic", "print no SQL"].iter().all(|text| pages[0].contains(text)));
    assert!(pages[1].contains("Vital signs This study has no vital signs."), "{}", pages[1]);
    assert!(!pages.concat().contains("SELECT"));

    let starts = ["1. Events", "2. Deaths", "3. The liver"].map(|title| {
        let start = pages.iter().position(|page| page.starts_with(title)).unwrap();
        let lead = ["17 subjects", "Population: Safety", "Confidence 87", "Causality is missing"];
        assert!(lead.iter().all(|text| pages[start].contains(text)), "{}", pages[start]);
        start + 1
    });
    // The numbers are painted last, after the footer.
    let numbers = starts.map(|page| page.to_string()).join(" ");
    assert!(starts[0] == 3 && starts[1] > 4 && pages[1].ends_with(&numbers), "{starts:?} {}", pages[1]);
    assert_eq!(pages.iter().filter(|page| page.contains("resp_ONE") && page.contains("Fisher's exact")).count(), 3);
}

#[test]
fn the_workbook_has_each_output_laid_out_and_unrounded_with_its_sql() {
    let bytes = file(&pack(), ExportFormat::Xlsx);
    assert!(bytes.windows(19).any(|name| name == b"xl/media/image1.png"));
    let sheets = sheets(bytes);
    let names: Vec<_> = sheets.iter().map(|(name, _)| name).collect();
    let views = ["1 events by class term all with", "2 deaths listed", "3 the liver"];
    assert_eq!(names, [&["Contents"][..], &views, &["1 data", "2 data", "3 data", "Record"]].concat());
    let text = |sheet: usize| sheets[sheet].1.concat().iter().map(|cell| format!("{cell} ")).collect::<String>();
    assert!(text(0).contains("This study has no vital signs.") && text(0).contains(SOURCE_HASH));
    assert!(text(1).contains("Term19x3. c19x3. 22 (26.2)") && text(3).contains("CASE Examplimab Low Dose 30.00 6.00"));
    assert_eq!(text(7).matches("SELECT AEDECOD FROM ADAE").count(), 3);
}
