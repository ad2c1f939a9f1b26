use super::*;

fn awkward() -> AnswersExport {
    answer(
        &["=ID:subject_id", "Value:detail", "Start:detail", "End:detail", "Term:detail"],
        vec![
            json!(["007", -1.5, "2024-02-29", "2024-03", "=1+1"]),
            json!(["1E5", 9_007_199_254_740_993_u64, null, "2024-03-05", "@SUM(A1), \"µ\"\nmore"]),
            json!(["-12", 0.1 + 0.2, "2024-03-01T10:30:00", null, " -2+3"]),
        ],
    )
}

fn csv_rows(bytes: &[u8]) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes);
    reader.records().map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn workbook_cells_are_typed_and_none_is_a_formula() {
    let bytes = file(&awkward(), ExportFormat::Xlsx);
    let mut workbook = Xlsx::new(Cursor::new(bytes.clone())).unwrap();
    assert!(["Data", "Record"].iter().all(|sheet| workbook.worksheet_formula(sheet).unwrap().is_empty()));

    let (rows, text) = (&sheets(bytes)[0].1, |text: &str| Data::String(text.into()));
    let column = |place: usize| rows[1..].iter().map(|row| row[place].clone()).collect::<Vec<_>>();
    assert_eq!(column(0), [text("007"), text("1E5"), text("-12")]);
    assert_eq!(column(1), [Data::Float(-1.5), text("9007199254740993"), Data::Float(0.1 + 0.2)]);
    let [Data::DateTime(leap_day), Data::Empty, Data::DateTime(morning)] = &column(2)[..] else { panic!("{rows:?}") };
    assert_eq!((leap_day.as_f64(), morning.as_f64()), (45_351.0, 45_352.437_5));
    assert_eq!(column(3), [text("2024-03"), text("2024-03-05"), Data::Empty]);
    assert_eq!(column(4)[0], text("=1+1"));
}

#[test]
fn csv_keeps_full_precision_and_disarms_formulas() {
    let bytes = file(&awkward(), ExportFormat::Csv);
    assert!(bytes.starts_with("\u{feff}".as_bytes()) && file(&by_arm(), ExportFormat::Csv).starts_with(b"arm,"));
    let expected = [
        ["'=ID", "Value", "Start", "End", "Term"],
        ["007", "-1.5", "2024-02-29", "2024-03", "'=1+1"],
        ["1E5", "9007199254740993", "", "2024-03-05", "'@SUM(A1), \"µ\"\nmore"],
        ["-12", "0.30000000000000004", "2024-03-01T10:30:00", "", "' -2+3"],
    ];
    assert_eq!(csv_rows(&bytes), expected);
}

#[test]
fn a_conversation_has_a_sheet_a_table_and_one_csv() {
    let mut export = AnswersExport { conversation: Some("Rash".into()), ..by_arm() };
    export.turns.extend(answer(&["sex:group", "subjects:measure"], vec![json!(["F", 9])]).turns);
    let names: Vec<_> = sheets(file(&export, ExportFormat::Xlsx)).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["Turn 1", "Turn 2", "Turn 1 result", "Turn 2 result", "Record"]);
    let rows = csv_rows(&file(&export, ExportFormat::Csv));
    assert_eq!(rows[0], ["turn", "response_id", "arm", "subjects", "denominator", "percent", "sex"]);
    assert_eq!(rows[3], ["2", "resp_ONE", "", "9", "", "", "F"]);
}

#[test]
fn text_that_excel_cannot_hold_is_refused_and_not_cut() {
    let export = answer(&["Comment:detail"], vec![json!(["x".repeat(40_000)])]);
    assert!(rendered(&export, ExportFormat::Xlsx).err().unwrap().to_string().contains("another format"));
}
