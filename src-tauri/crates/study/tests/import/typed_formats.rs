use std::io::Write;

use sage_catalog::Documentation;
use sas_xport::sas::xport::XportFileVersion::{V5, V8};

use crate::support::{assert_refused, gzip, import, parquet, xpt};

#[test]
fn transport_values_dates_and_labels() {
    let rows = "USUBJID,DOSE:,TRTSDT:DATE,TRTSDTM:DATETIME,TRTSTM:TIME,NOTE
        01,0,0,86461,3661,5 µg
        02,-0.1,-1,.,.,
        03,.,366,-1,0,NA";
    let study = import(&[("Adsl.XPT", &xpt(V5, &[("OTHER", rows)]))]);
    assert_eq!(study.types("ADSL"), "VARCHAR DOUBLE DATE TIMESTAMP TIME VARCHAR");
    let expected = [
        "01|0.0|1960-01-01|1960-01-02 00:01:01|01:01:01|5 µg",
        "02|-0.1|1959-12-31|-|-|-",
        "03|-|1961-01-01|1959-12-31 23:59:59|00:00:00|NA",
    ];
    assert_eq!(study.rows("FROM ADSL"), expected);
    let dose = study.dataset("ADSL").column("DOSE").unwrap();
    assert_eq!((dose.title(), dose.documentation), ("About DOSE", Some(Documentation::FileLabel)));
}

#[test]
fn members_end_where_they_should_whatever_their_size() {
    for version in [V5, V8] {
        // Narrow rows make padding look like rows, and these counts fall about the ends of cards and batches.
        let counts = [0, 1, 15, 16, 17, 2047, 2048, 2049, 2064, 4100];
        let texts = counts.map(|count| (0..count).fold("ID".to_owned(), |text, id| format!("{text}\n{id:05}")));
        let names = counts.map(|count| format!("T{count}"));
        let members: Vec<_> = names.iter().zip(&texts).map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let study = import(&[("all.xpt", &xpt(version, &members))]);
        for count in counts {
            let query = format!("SELECT count(*), count(DISTINCT ID) FROM T{count}");
            assert_eq!(study.rows(&query), [format!("{count}|{count}")]);
        }
    }
}

#[test]
fn version_8_keeps_long_names_and_labels() {
    let study = import(&[("adsl.xpt", &xpt(V8, &[("ADSL", "WAIST_AT_START:,WAIST_AT_END:\n80,78")]))]);
    assert_eq!(study.rows("SELECT WAIST_AT_START - WAIST_AT_END FROM ADSL"), ["2.0"]);
    assert_eq!(study.dataset("ADSL").columns[1].title(), "A label of more than forty characters about WAIST_AT_END");
}

#[test]
fn a_duration_with_a_time_format_stays_a_number() {
    let study = import(&[("ex.xpt", &xpt(V5, &[("EX", "USUBJID,GAP:TIME,START:TIME\n01,60,60\n02,129600,120")]))]);
    assert_eq!(study.rows("FROM EX"), ["01|60.0|00:01:00", "02|129600.0|00:02:00"]);
    study.assert_warns("column GAP is marked as a date or time, but row 2 holds 129600");
}

pub const COLUMNS: &str = r#""columns": [{"name": "USUBJID", "label": "Subject", "dataType": "string"}, {"name": "BMIBL", "dataType": "decimal", "targetDataType": "decimal"}, {"name": "TRTSDT", "dataType": "date", "targetDataType": "integer"}, {"name": "BRTHDTC", "dataType": "date"}]"#;
pub const ROWS: [&str; 2] = [r#"["01", "21.25", "1960-01-03", "1931-07"]"#, r#"["02", null, "", " "]"#];

#[test]
fn dataset_json_reads_alike_in_every_version_and_form() {
    let document = format!(r#"{{"rows": [{}], "records": 2, {COLUMNS}}}"#, ROWS.join(","));
    let lines = format!("\u{feff}{{\"records\": 2, {COLUMNS}}}\r\n{}\r\n\r\n", ROWS.join("\r\n"));
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    zlib.write_all(lines.as_bytes()).unwrap();
    let version_1_0 = r#"{"clinicalData": {"itemGroupData": {"IG.A": {"records": 2, "items": [
        {"name": "ITEMGROUPDATASEQ", "type": "integer"}, {"name": "USUBJID", "label": "Subject", "type": "string"},
        {"name": "BMIBL", "type": "float"}, {"name": "TRTSDT", "type": "integer", "displayFormat": "DATE9."},
        {"name": "BRTHDTC", "type": "string"}], "itemData": [[1, "01", 21.25, 2, "1931-07"], [2, "02", null, null, ""]]}}}}"#;
    let study = import(&[
        ("a.json", document.as_bytes()),
        ("b.ndjson", lines.as_bytes()),
        ("c.dsjc", &gzip(&lines)),
        ("d.dsjc", &zlib.finish().unwrap()),
        ("e.json", version_1_0.as_bytes()),
    ]);
    for table in ["A", "B", "C", "D", "E"] {
        assert_eq!(study.rows(&format!("FROM {table}")), ["01|21.25|1960-01-03|1931-07", "02|-|-|-"], "{table}");
        assert_eq!(study.types(table), "VARCHAR DOUBLE DATE VARCHAR");
        assert_eq!(study.dataset(table).columns[0].title(), "Subject");
    }
}

#[test]
fn dataset_json_that_lost_rows_or_values_is_refused() {
    let lines = |rows: &str| format!("{{\"records\": 2, {COLUMNS}}}\n{rows}\n");
    assert_refused(&[("adsl.ndjson", lines(ROWS[0]).as_bytes())], &["adsl.ndjson", "cut short", "2 rows but holds 1"]);
    assert_refused(&[("adsl.ndjson", lines(r#"["01", 1]"#).as_bytes())], &["row 1", "fewer values"]);
    assert_refused(&[("adsl.ndjson", lines(r#"["01", "high", "", ""]"#).as_bytes())], &["BMIBL", "\"high\""]);
}

#[test]
fn parquet_follows_the_same_rules_for_missing_values_and_types() {
    let row = "SELECT '007' AS USUBJID, ' ' AS NOTE, 'nan'::DOUBLE AS BMIBL, 1.50 AS DOSE, true AS SAFFL, 61 AS AGE,
        TIMESTAMPTZ '2021-03-04 23:30:00+00' AS TRTSDTM";
    // The folder's name would be a pattern and a partition to DuckDB.
    let study = import(&[("cut=[1]/adsl.parquet", &parquet(row, ", KV_METADATA {label: 'Subjects'}"))]);
    assert_eq!(study.rows("FROM ADSL"), ["007|-|-|1.5|Y|61|2021-03-04 23:30:00"]);
    assert_eq!(study.dataset("ADSL").title(), "Subjects");
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_refused_with_what_it_is() {
    let transport = xpt(V5, &[("ADSL", "USUBJID\n01")]);
    for name in ["adsl.sas7bdat", "adsl.parquet", "adsl.json", "adsl.csv", "adsl.xlsx", "adsl.zip", "define.xml"] {
        assert_refused(&[(name, &transport)], &[name, "it is a SAS transport file"]);
        assert_refused(&[(name, b"")], &[name, "empty"]);
    }
    assert_refused(&[("adsl.xpt", b"**COMPRESSED** **COMPRESSED**")], &["CPORT"]);
    assert_refused(&[("adsl.xpt", b"<!doctype html><title>Sign in</title>")], &["web page"]);
}
