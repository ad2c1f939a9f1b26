use super::*;

pub fn pages(export: &AnswersExport) -> Vec<String> {
    let pages = pdf_extract::extract_text_from_mem_by_pages(&file(export, ExportFormat::Pdf)).unwrap();
    pages.iter().map(|page| one_line(page)).collect()
}

#[test]
fn a_long_wide_table_loses_no_cell_and_each_stands_under_its_heading_beside_its_subject() {
    let (rows, columns) = (90, 24);
    let mut names = vec!["USUBJID:subject_id".to_owned()];
    names.extend((0..columns).map(|column| format!("Heading{column:02}:detail")));
    let cell = |row: usize, column: usize| format!("αé{row:02}x{column:02}");
    let line =
        |row| Value::from_iter([format!("S-{row:02}")].into_iter().chain((0..columns).map(|column| cell(row, column))));
    let pages = pages(&answer(&names.iter().map(String::as_str).collect::<Vec<_>>(), (0..rows).map(line).collect()));

    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let holding: Vec<_> = pages.iter().filter(|page| page.contains(&cell(row, column))).collect();
        let [page] = holding[..] else { panic!("{} is on {} pages", cell(row, column), holding.len()) };
        assert!(page.contains(&format!("Heading{column:02}")) && page.contains(&format!("S-{row:02}")), "{page}");
    }
    assert!(pages.iter().any(|page| page.contains("part 2 of")));
    for (page, number) in pages.iter().zip(1..) {
        assert!(page.contains(&format!("Page {number} of {}", pages.len())) && page.contains("resp_ONE"), "{page}");
    }
}

#[test]
fn a_cell_taller_than_a_page_runs_on() {
    let words: Vec<_> = (0..4_000).map(|word| format!("w{word}.")).collect();
    let text = pages(&answer(&["Comment:detail"], vec![json!([words.join(" ")])])).join(" ");
    assert!(words.iter().all(|word| text.contains(word)));
}

#[test]
fn chinese_takes_a_font_of_the_system_and_what_cannot_be_set_is_given_by_its_code_point() {
    let text = pages(&answer(&["Term:detail"], vec![json!(["頭痛めまい Ж ± א\u{7}"])])).join("").replace(' ', "");
    assert!(text.contains("頭痛めまいЖ±[U+05D0][U+0007]"), "{text}");
}

#[test]
fn it_is_an_archive_s_pdf_that_holds_its_record_and_shows_an_altered_number() {
    let (bytes, mut other) = (file(&by_arm(), ExportFormat::Pdf), by_arm());
    let raw = String::from_utf8_lossy(&bytes);
    assert!(raw.contains("<pdfaid:part>3</pdfaid:part>") && raw.contains("/OutputIntents"));
    let archived = sage_report::Archived::open(&bytes).unwrap();
    assert_eq!(sage_report::read_answers(&archived.record().unwrap()).unwrap(), by_arm());
    assert_eq!(sage_report::altered_numbers(&archived, &by_arm()).unwrap(), None);

    // 12 is on the pages too, so only its count gives the change away.
    other.turns[0].stored.response.answer = Some("**12 subjects** of 254 had Sjögren rash.".into());
    let altered = sage_report::altered_numbers(&archived, &other).unwrap().unwrap();
    assert_eq!(altered, "Its pages show 17 where the record attached to it gives 12.");
}

#[test]
fn a_result_with_no_rows_still_has_its_headings() {
    assert!(pages(&answer(&["USUBJID:subject_id"], Vec::new()))[0].contains("USUBJID"));
}
