//! Listings past the row limit, and what a PDF and a model's export hold.

use super::*;

/// So many results for each of the four subjects, numbered from 0. Only the very last has a letter beyond ASCII.
fn with_labs(each: usize) -> Desk {
    let desk = Desk::empty();
    let row = |n: usize| format!("S-{},ALT,{},{n},{n}\n", n / each + 1, if n + 1 == 4 * each { "µ" } else { "Day 1" });
    desk.write(
        "data/adlb.csv",
        format!("USUBJID,PARAMCD,AVISIT,ADY,AVAL\n{}", (0..4 * each).map(row).collect::<String>()),
    );
    desk.import(ADSL, ADAE);
    desk
}

#[test]
fn a_spreadsheet_holds_every_row_of_a_listing_in_order() {
    let desk = with_labs(30_000);
    let listed =
        desk.chat(&[json!({"ask": "List all ALT records"}), json!({"sql": "SELECT AVAL FROM ADLB ORDER BY 1 -- all"})]);
    for response in &listed {
        assert_eq!((response["data"].as_array().unwrap().len(), &response["truncated"]), (10_000, &json!(true)));
        desk.succeeds(&["export", id(response), "--out", "all.csv", "--force"]);
        let text = fs::read_to_string(desk.path("all.csv")).unwrap();
        let place = text.lines().next().unwrap().split(',').position(|name| name == "AVAL").unwrap();
        let values = text.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().parse::<f64>().unwrap());
        assert!(values.eq((0..120_000).map(f64::from)));
        assert_eq!(text.starts_with('\u{feff}'), text.contains('µ'));
    }
    let twelve_thousand = desk.chat(&[json!({"sql": "SELECT AVAL FROM ADLB WHERE AVAL < 12000"})]).remove(0);
    desk.succeeds(&["export", id(&twelve_thousand), "--out", "all.xlsx"]);
    let mut workbook = zip::ZipArchive::new(fs::File::open(desk.path("all.xlsx")).unwrap()).unwrap();
    let sheet = std::io::read_to_string(workbook.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert_eq!(sheet.matches("<row ").count(), 12_001);
}

#[test]
fn a_listing_that_cannot_be_whole_is_refused() {
    let desk = with_labs(300);
    let squared = desk.chat(&[json!({"sql": "SELECT a.AVAL FROM ADLB a, ADLB b"})]).remove(0);
    desk.fails(&["export", id(&squared), "--out", "all.xlsx"], "more than 1048575 rows");
    fs::remove_file(desk.cut_file(&desk.newest())).unwrap();
    desk.fails(&["export", id(&squared), "--out", "all.csv"], "is missing");
    assert!(!desk.path("all.xlsx").exists() && !desk.path("all.csv").exists());
}

#[test]
fn a_pdf_replays_in_another_home() {
    let (desk, auditor) = (Desk::with_study(), Desk::with_study());
    desk.succeeds(&["export", &desk.ask("How many subjects had headache, by arm?"), "--out", "answer.pdf"]);
    let pdf = desk.path("answer.pdf");
    assert_eq!(auditor.json(&["replay", pdf.to_str().unwrap()])[0]["outcome"], "identical");
    auditor.write("short.pdf", &fs::read(pdf).unwrap()[..2_000]);
    auditor.fails(&["replay", "short.pdf"], "could not replay");
}

#[test]
fn a_model_s_export_gives_its_formula_and_the_sql_for_its_rows() {
    let desk = Desk::with_study();
    let response = desk.chat(&[json!({"ask": "ANCOVA of age by arm, adjusting for sex"})]).remove(0);
    let how = &response["methodology"];
    assert_eq!(
        how["model"],
        "value ~ factor(TRT01P) + factor(covariate_1). covariate_1 is sex. The reference is Placebo."
    );
    let rows = desk.chat(&[json!({"sql": how["values_sql"]})]).remove(0);
    assert_eq!(rows["data"][0], json!({"subject": "S-1", "TRT01P": "Placebo", "value": 60.0, "covariate_1": "F"}));
    desk.succeeds(&["export", id(&response), "--out", "model.html"]);
    let page = fs::read_to_string(desk.path("model.html")).unwrap();
    assert!(page.contains("value ~ factor(TRT01P)") && page.contains("The rows that the model was fitted to"));
}

#[test]
fn bands_and_doses_come_in_their_natural_order() {
    let desk = Desk::empty();
    let subjects = "S-1,Drug 100 mg,Y,65-80\nS-2,Drug 20 mg,Y,>80\nS-3,Placebo,Y,<65\nS-4,Drug 500 mcg,Y,<65\n";
    desk.import(&format!("USUBJID,TRT01P,ITTFL,AGEGR1\n{subjects}"), ADAE);
    let groups = |question: &str, name: &str| -> Vec<Value> {
        desk.json(&["ask", question])["data"].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
    };
    assert_eq!(groups("Subjects by age group", "AGEGR1"), ["<65", "65-80", ">80"]);
    assert_eq!(groups("Subjects by arm", "TRT01P"), ["Placebo", "Drug 500 mcg", "Drug 20 mg", "Drug 100 mg"]);
}
