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
fn a_character_that_the_font_lacks_is_given_by_its_code_point() {
    let text = pages(&answer(&["Term:detail"], vec![json!(["頭 Ж ± א\u{7}"])])).join(" ");
    assert!(text.contains("[U+982D] Ж ± [U+05D0][U+0007]"), "{text}");
}

#[test]
fn a_result_with_no_rows_still_has_its_headings() {
    assert!(pages(&answer(&["USUBJID:subject_id"], Vec::new()))[0].contains("USUBJID"));
}
