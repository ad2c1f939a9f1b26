//! The demo study gives the same answers from CSV and Excel as from its transport files.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Map, Value, json};

use crate::Desk;

type Rows = [Map<String, Value>];

/// One lab test keeps this quick.
const TABLES: [(&str, &str); 3] = [("ADSL", ""), ("ADAE", ""), ("ADLB", "WHERE PARAMCD = 'ALT'")];
const QUESTIONS: [&str; 9] = [
    "How many subjects are in each arm?",
    "Mean BMI by sex",
    "How many subjects by site?",
    "How many subjects died?",
    "How many subjects had a first dose date before 2024-03-05?",
    "Top 5 treatment-emergent adverse events by arm",
    "Which subjects had a grade 3 or higher adverse event in the first 30 days?",
    "Mean percent change from baseline in ALT by visit",
    "How many subjects had ALT over 3 x ULN, by arm?",
];

/// One way of saving a table as text.
struct Style {
    above: &'static str,
    delimiter: &'static str,
    decimal_mark: &'static str,
    date: fn(year: &str, month: &str, day: &str) -> String,
    missing_number: &'static str,
    line_end: &'static str,
    encode: fn(&str) -> Vec<u8>,
}

const MONTHS: [&str; 12] = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const SAS: Style = Style {
    above: "",
    delimiter: ",",
    decimal_mark: ".",
    date: |year, month, day| format!("{day}{}{year}", MONTHS[month.parse::<usize>().unwrap() - 1]),
    missing_number: ".",
    line_end: "\n",
    encode: |text| text.into(),
};
const STYLES: [Style; 4] = [
    SAS,
    Style {
        above: "\u{feff}Export\r\n\r\n",
        delimiter: ";",
        decimal_mark: ",",
        date: |year, month, day| format!("{day}.{month}.{year}"),
        missing_number: "",
        line_end: "\r\n",
        ..SAS
    },
    Style {
        above: "Données\r\n",
        date: |year, month, day| format!("{day}/{month}/{year}"),
        line_end: "\r\n\r\n",
        encode: |text| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        ..SAS
    },
    Style {
        above: "\u{feff}",
        delimiter: "\t",
        date: |year, month, day| format!("{month}/{day}/{year}"),
        missing_number: "NA",
        encode: |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ..SAS
    },
];

fn as_text(rows: &Rows, style: &Style) -> Vec<u8> {
    let numeric: Vec<_> = rows[0].keys().filter(|name| rows.iter().any(|row| row[*name].is_number())).collect();
    let cell = |(name, value): (&String, &Value)| match value {
        Value::Number(number) => number.to_string().replace('.', style.decimal_mark),
        Value::String(date) if name.ends_with("DT") => (style.date)(&date[..4], &date[5..7], &date[8..]),
        Value::String(text) => format!("\"{}\"", text.replace('"', "\"\"")),
        _ if numeric.contains(&name) => style.missing_number.to_owned(),
        _ => String::new(),
    };
    let lines = [rows[0].keys().cloned().collect::<Vec<_>>()].into_iter();
    let lines = lines.chain(rows.iter().map(|row| row.iter().map(cell).collect()));
    let text: String = lines.map(|cells| cells.join(style.delimiter) + style.line_end).collect();
    (style.encode)(&format!("{}{text}", style.above))
}

fn as_workbook(rows: &Rows) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write(0, 0, "Exported for review").unwrap();
    sheet.write_row(2, 1, rows[0].keys()).unwrap();
    let date = Format::new().set_num_format("dd/mm/yyyy");
    for (line, row) in (3..).zip(rows) {
        for (place, (name, value)) in (1..).zip(row) {
            match value {
                Value::Number(number) => sheet.write(line, place, number.as_f64()),
                Value::String(text) if name.ends_with("DT") => {
                    sheet.write_with_format(line, place, ExcelDateTime::parse_from_str(text).unwrap(), &date)
                }
                _ => sheet.write(line, place, value.as_str()),
            }
            .unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// To nine decimals, since the order of a sum may differ.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), rounded(field))).collect(),
        other => other.as_f64().map_or(other.clone(), |number| json!(format!("{number:.9}"))),
    }
}

#[test]
fn the_demo_study_gives_the_same_answers_however_it_is_saved() {
    let desk = Desk::new();
    let clean = desk.ask_each(QUESTIONS);
    for response in &clean {
        assert!(response["data"].as_array().is_some_and(|rows| !rows.is_empty()), "{response}");
    }
    let tables = desk.send(TABLES.map(|(name, filter)| json!({ "sql": format!("SELECT * FROM {name} {filter}") })));
    for (place, style) in STYLES.iter().map(Some).chain([None]).enumerate() {
        let folder = format!("save {place}");
        for ((name, _), table) in TABLES.iter().zip(&tables) {
            let rows: Vec<_> = serde_json::from_value(table["data"].clone()).unwrap();
            match style {
                Some(style) => desk.write(&format!("{folder}/{name}.csv"), as_text(&rows, style)),
                None => desk.write(&format!("{folder}/{name}.xlsx"), as_workbook(&rows)),
            }
        }
        desk.run(&["import", &folder, "--study", &folder]).unwrap();
        for (saved, clean) in desk.ask_each(QUESTIONS).iter().zip(&clean) {
            assert_eq!(saved["methodology"]["study"], folder, "{saved}");
            assert_eq!(rounded(&saved["data"]), rounded(&clean["data"]), "{folder}: {}", clean["query"]);
        }
    }
}
