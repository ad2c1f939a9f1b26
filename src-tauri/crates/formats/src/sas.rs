//! What SAS's formats share: how they mark and count dates and times, and pad text.

use crate::FieldType;

/// Days from 1960-01-01, where SAS counts from, to 1970-01-01.
pub const EPOCH_DAYS: f64 = 3653.0;

const DATE_FORMATS: &str = "DATE DAY DOWNAME JULDAY JULIAN MONNAME MONTH MONYY QTR QTRR WEEKDATE WEEKDATX WEEKDAY \
    WEEKU WEEKV WEEKW WORDDATE WORDDATX YEAR YYMON E8601DA B8601DA IS8601DA ND8601DA NENGO MINGUO EURDFDE EURDFDD \
    EURDFMY EURDFWDX EURDFWKX";
/// These take a further letter that picks the separator.
const DATE_FAMILIES: [&str; 7] = ["DDMMYY", "MMDDYY", "YYMMDD", "MMYY", "YYMM", "YYQ", "YYQR"];
const TIMESTAMP_FORMATS: &str = "DATETIME DATEAMPM DTDATE DTMONYY DTWKDATX DTYEAR DTYYQC MDYAMPM E8601DT B8601DT \
    IS8601DT ND8601DT E8601DN B8601DN IS8601DN E8601DZ B8601DZ IS8601DZ E8601DX B8601DX E8601LX B8601LX EURDFDT";
const TIME_FORMATS: &str = "TIME TIMEAMPM TOD HHMM HOUR MMSS E8601TM B8601TM IS8601TM ND8601TM E8601TZ B8601TZ \
    IS8601TZ E8601LZ B8601LZ IS8601LZ NLTIME NLTIMAP";

/// What a SAS number stands for. Some writers drop formats, so ADaM's naming rule counts where the label agrees.
pub fn number_type(name: &str, label: Option<&str>, format: &str) -> FieldType {
    let format = format.trim().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_ascii_uppercase();
    let is_in = |formats: &str| formats.split(' ').any(|known| known == format);
    let in_family = |family: &&str| matches!(format.strip_prefix(family), Some("" | "B" | "C" | "D" | "N" | "P" | "S"));
    let is_named = |suffix| {
        name.to_ascii_uppercase().ends_with(suffix)
            && label.is_some_and(|label| {
                let mut words = label.split(|c: char| !c.is_alphabetic());
                words.any(|word| word.eq_ignore_ascii_case("date") || word.eq_ignore_ascii_case("datetime"))
            })
    };
    if is_in(TIMESTAMP_FORMATS) || format.starts_with("NLDATM") {
        FieldType::Timestamp
    } else if is_in(DATE_FORMATS) || DATE_FAMILIES.iter().any(in_family) || format.starts_with("NLDATE") {
        FieldType::Date
    } else if is_in(TIME_FORMATS) {
        FieldType::Time
    } else if is_named("DT") {
        FieldType::Date
    } else if is_named("DTM") {
        FieldType::Timestamp
    } else {
        FieldType::Number
    }
}

/// A text cell without the blanks that fill its width.
pub fn without_padding(cell: &[u8]) -> &[u8] {
    &cell[..cell.iter().rposition(|byte| !matches!(byte, b' ' | 0)).map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_decides_whatever_its_width_or_case() {
        let of = |format| number_type("X", None, format);
        assert_eq!([of("date9."), of("YYMMDDN8"), of("E8601DA10.")], [FieldType::Date; 3]);
        assert_eq!([of("DATETIME22.3"), of("DTDATE9."), of("E8601DN")], [FieldType::Timestamp; 3]);
        assert_eq!([of("TIME5."), of("TOD")], [FieldType::Time; 2]);
        assert_eq!([of(""), of("8.2"), of("BEST12."), of("DAYFMT")], [FieldType::Number; 4]);
    }

    #[test]
    fn an_unformatted_date_needs_both_its_name_and_its_label() {
        assert_eq!(number_type("TRTSDT", Some("Date of first dose"), ""), FieldType::Date);
        assert_eq!(number_type("PSADT", Some("Updated PSA doubling time"), ""), FieldType::Number);
        assert_eq!(number_type("GAP", Some("Days from consent date"), ""), FieldType::Number);
    }
}
