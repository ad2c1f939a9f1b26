use std::fs;
use std::path::Path;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use sage_catalog::{Column, Kind};
use tempfile::TempDir;

use crate::support::{Study, assert_refused, import, import_path, import_tables, xlsx};

#[test]
fn identifiers_flags_and_iso_dates_stay_text_and_standard_numbers_are_numeric() {
    let study = import_tables(&[(
        "lb",
        "USUBJID,SITEID,SEX,LBBLFL,LBORRES,LBSTRESN,LBSTNRHI,LBDTC,KIT,SCORE
         1001,701,F,1,5.0,5.0,,2021,007,2
         1002,702,F,0,12,.,,2021-03,120,.A",
    )]);
    assert_eq!(study.types("LB"), "VARCHAR VARCHAR VARCHAR VARCHAR VARCHAR DOUBLE DOUBLE VARCHAR VARCHAR DOUBLE");
    assert_eq!(study.rows("FROM LB"), ["1001|701|F|1|5.0|5.0|-|2021|007|2.0", "1002|702|F|0|12|-|-|2021-03|120|-"]);
}

#[test]
fn na_is_a_value_unless_the_file_shows_that_it_means_missing() {
    let study = import_tables(&[
        ("typed", "USUBJID,PARAMCD,AVAL,NOTE\n01,NA,140,NA\n02,K,NA,"),
        ("quoted", "\"USUBJID\",\"PARAMCD\",\"AVAL\",\"NOTE\"\n\"01\",\"NA\",140,\"NA\"\n\"02\",\"K\",NA,NA"),
        ("bare", "USUBJID,PARAMCD,AVAL,NOTE\n01,NA,140,low\n02,K,NA,NA"),
    ]);
    assert_eq!(study.rows("FROM TYPED"), ["01|NA|140.0|NA", "02|K|-|-"]);
    assert_eq!(study.rows("FROM QUOTED"), ["01|NA|140.0|NA", "02|K|-|-"]);
    assert_eq!(study.rows("FROM BARE"), ["01|NA|140.0|low", "02|K|-|-"]);
    study.assert_warns("read as missing in NOTE");
}

#[test]
fn one_column_settles_the_date_order_and_decimal_mark_of_another() {
    let study = import_tables(&[
        ("uk", "USUBJID;TRTSDT;RFENDTC;DOSE;BMIBL\n01;03/04/2021;25/04/2021 8:05;1.250;21,5"),
        ("us", "USUBJID,TRTSDT,RFENDTC,DOSE,BMIBL\n01,04/03/2021,4/25/2021 8:05 AM,\"1,250\",21.5"),
        ("excel", "USUBJID,TRTSDT,RFENDTC,DOSE,BMIBL\n01,44289,2021-04-25T08:05,1250,21.5"),
        ("sas", "USUBJID,TRTSDT,RFENDTC,DOSE,BMIBL\n01,22373,25APR2021:08:05,1250,21.5"),
    ]);
    for table in ["UK", "US", "EXCEL", "SAS"] {
        assert_eq!(study.rows(&format!("FROM {table}")), ["01|2021-04-03|2021-04-25T08:05|1250.0|21.5"], "{table}");
    }
}

#[test]
fn what_cannot_be_settled_is_refused_with_its_column_and_row() {
    let refused = |text: &str, phrases: &[&str]| assert_refused(&[("adsl.csv", text.as_bytes())], phrases);
    refused("USUBJID,TRTSDT\n01,03/04/2021\n", &["TRTSDT", "03/04/2021", "row 2", "day or the month"]);
    refused("USUBJID,TRTSDT\n01,13/04/2021\n02,04/13/2021\n", &["TRTSDT", "different ways"]);
    refused("USUBJID,BRTHDT\n01,18000\n", &["BRTHDT", "SAS's dates or Excel's"]);
    refused("USUBJID;CUMDOSE\n01;1.250\n", &["CUMDOSE", "thousands"]);
    refused("USUBJID,AGE\n01,61\n02,>89\n", &["AGE", "\">89\"", "row 3"]);
    refused("USUBJID,AGE,age\n01,61,62\n", &["two columns are named age"]);
    refused("USUBJID,NOTE,AGE\n01,moved, far,61\n", &["row 2 has 4 values", "quotes"]);
    refused("USUBJID,NOTE,AGE\n01,,61\n02,moved, far,\n", &["row 3 has 4 values"]);
    refused("USUBJID,NOTE,AGE\n01,,61\n02,mov", &["cut short", "row 3"]);
    refused("USUBJID,AGE,NOTE\n01,61,\"mov", &["cut short", "quote"]);
}

#[test]
fn titles_labels_totals_and_notes_are_not_subjects() {
    let sheet = "Subjects at the interim
        Exported|2021-05-01

        |USUBJID|SEX|AGE
        |Unique Subject Identifier|Sex|Age at consent
        |01|F|61

        |02|M|47
        |Total||108
        Ages are in whole years.";
    let study = import(&[("adsl.xlsx", &xlsx(&[("Read me", "Item|Remark\nCut|Interim"), ("Sheet1", sheet)]))]);
    assert_eq!(study.rows("FROM ADSL"), ["01|F|61.0", "02|M|47.0"]);
    assert_eq!(study.dataset("ADSL").column("AGE").unwrap().title(), "Age at consent");
    study.assert_warns("left out: 2, from row 9");
    study.assert_warns("\"Read me\" was left out");
}

#[test]
fn a_workbook_gives_a_table_a_sheet_and_keeps_displayed_zeros() {
    let mut workbook = Workbook::new();
    for name in ["adsl", "dm"] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["USUBJID", "SITEID"]).unwrap().write(1, 0, 1001).unwrap();
        sheet.write_with_format(1, 1, 7, &Format::new().set_num_format("000")).unwrap();
    }
    let study = import(&[("study.xlsx", &workbook.save_to_buffer().unwrap())]);
    assert_eq!(study.names(), ["ADSL", "DM"]);
    assert_eq!(study.rows("FROM DM"), ["1001|007"]);
}

#[test]
fn windows_encodings_give_the_same_text() {
    let text = "USUBJID\tNOTE\r\n01\t5 µg – café\r\n";
    let utf_16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let study = import(&[
        ("a.tsv", format!("\u{feff}{text}").as_bytes()),
        ("b.txt", &utf_16),
        ("c.csv", b"USUBJID\tNOTE\r\n01\t5 \xb5g \x96 caf\xe9\r\n"),
    ]);
    for table in ["A", "B", "C"] {
        assert_eq!(study.rows(&format!("SELECT USUBJID, NOTE FROM {table}")), ["01|5 µg – café"]);
    }
}

/// One way of saving a table as text.
struct Style {
    above: &'static str,
    delimiter: &'static str,
    decimal_mark: &'static str,
    date: &'static str,
    missing_number: &'static str,
    line_end: &'static str,
}

const STYLES: [Style; 3] = [
    Style { above: "", delimiter: ",", decimal_mark: ".", date: "%d%b%Y", missing_number: ".", line_end: "\n" },
    Style {
        above: "\u{feff}Export\r\n\r\n",
        delimiter: ";",
        decimal_mark: ",",
        date: "%d.%m.%Y",
        missing_number: "",
        line_end: "\r\n",
    },
    Style {
        above: "",
        delimiter: "\t",
        decimal_mark: ".",
        date: "%-m/%-d/%Y",
        missing_number: "NA",
        line_end: "\r\n\r\n",
    },
];

fn save_as_text(study: &Study, table: &str, style: &Style, folder: &Path) {
    let columns = &study.dataset(table).columns;
    let cell = |Column { name, kind, .. }: &Column| match kind {
        Kind::Number => {
            format!("coalesce(replace({name}::VARCHAR, '.', '{}'), '{}')", style.decimal_mark, style.missing_number)
        }
        Kind::Date => format!("coalesce(strftime({name}, '{}'), '')", style.date),
        _ => format!("coalesce('\"' || replace({name}, '\"', '\"\"') || '\"', '')"),
    };
    let cells = columns.iter().map(cell).collect::<Vec<_>>().join(", ");
    let mut lines = study.rows(&format!("SELECT concat_ws('{}', {cells}) FROM {table}", style.delimiter));
    lines.insert(0, columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(style.delimiter));
    fs::write(folder.join(format!("{table}.csv")), format!("{}{}", style.above, lines.join(style.line_end))).unwrap();
}

fn save_as_workbook(study: &Study, table: &str, folder: &Path) {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write(0, 0, "Exported for review").unwrap();
    let date = Format::new().set_num_format("dd/mm/yyyy");
    for (place, Column { name, kind, .. }) in (1..).zip(&study.dataset(table).columns) {
        sheet.write(2, place, name).unwrap();
        let values = study.rows(&format!("SELECT {name} FROM {table}"));
        for (row, value) in (3..).zip(&values).filter(|(_, value)| *value != "-") {
            match kind {
                Kind::Number => sheet.write(row, place, value.parse::<f64>().unwrap()),
                Kind::Date => sheet.write_with_format(row, place, ExcelDateTime::parse_from_str(value).unwrap(), &date),
                _ => sheet.write(row, place, value),
            }
            .unwrap();
        }
    }
    workbook.save(folder.join(format!("{table}.xlsx"))).unwrap();
}

#[test]
fn the_demo_study_is_the_same_however_it_is_saved() {
    let original = TempDir::new().unwrap();
    sage_demo::write(original.path(), sage_demo::SEED).unwrap();
    let clean = import_path(original.path());
    // The first rows of each table keep the test quick.
    let excerpt =
        |table: &str| format!("CREATE TEMP VIEW {table} AS FROM \"{}\".main.{table} LIMIT 600;", clean.cut.info.id);
    clean.db.execute_batch(&clean.names().into_iter().map(excerpt).collect::<String>()).unwrap();
    for style in STYLES.iter().map(Some).chain([None]) {
        let folder = TempDir::new().unwrap();
        for table in clean.names() {
            match style {
                Some(style) => save_as_text(&clean, table, style, folder.path()),
                None => save_as_workbook(&clean, table, folder.path()),
            }
        }
        let saved = import_path(folder.path());
        for table in clean.names() {
            assert_eq!(saved.types(table), clean.types(table), "{table}");
            let [saved, clean] = [&saved, &clean].map(|study| study.rows(&format!("FROM {table}")));
            assert_eq!((saved.len(), saved.iter().zip(&clean).find(|(a, b)| a != b)), (clean.len(), None), "{table}");
        }
    }
}
