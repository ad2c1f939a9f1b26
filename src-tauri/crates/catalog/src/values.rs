//! What sponsors mean by the values that they write.

/// The form that values share if they differ only in letter case or spacing.
pub fn folded(value: &str) -> String {
    value.split_whitespace().collect::<Vec<_>>().join(" ").to_uppercase()
}

/// A value's words in lower case, with one space between them whatever the punctuation.
pub fn plain_words(value: &str) -> String {
    let words = value.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether a word of the value, or a run of its words, begins as one of these does.
pub fn mentions(value: &str, stems: &[&str]) -> bool {
    let words = format!(" {} ", plain_words(value));
    stems.iter().any(|stem| words.contains(&format!(" {stem}")))
}

pub fn yes_or_no(value: &str) -> Option<bool> {
    match folded(value).as_str() {
        "Y" | "YES" | "TRUE" | "1" | "1.0" => Some(true),
        "N" | "NO" | "FALSE" | "0" | "0.0" => Some(false),
        _ => None,
    }
}

/// Whether a value only says that there is no answer.
pub fn is_unanswered(value: &str) -> bool {
    ["", "u", "unk", "na", "n a", "nd", "nk", "null"].contains(&plain_words(value).as_str())
        || mentions(value, &["unknown", "missing", "unassess", "unclassif", "undetermined"])
        || ["applicable", "assess", "evalua", "reported", "done", "known", "available", "collected", "recorded"]
            .iter()
            .any(|stem| mentions(value, &[&format!("not {stem}")]))
}

/// Whether a coded term or class only says that the record was not coded.
pub fn is_uncoded(term: &str) -> bool {
    let term = term.trim_matches(|letter: char| !letter.is_alphabetic());
    ["UNCODED", "NOT CODED", "NOT YET CODED", "TO BE CODED", "CODING PENDING", "PENDING CODING"]
        .iter()
        .any(|mark| term.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark)))
}

/// Whether an arm's name, or the reason for having none, stands for a subject who was given no arm.
pub fn is_unassigned(arm: &str) -> bool {
    is_screen_failure(arm) || mentions(arm, &["not assigned", "unassigned", "notassgn", "not treated", "not randomi"])
}

pub fn is_screen_failure(value: &str) -> bool {
    mentions(value, &["screen fail", "screening fail", "screenfail", "scrnfail", "failed screen"])
}

pub fn is_urine(specimen: &str) -> bool {
    mentions(specimen, &["urin"])
}

pub fn is_unscheduled(visit: &str) -> bool {
    mentions(visit, &["unsch", "unplanned"])
}

/// A record with no visit is under "".
pub fn is_scheduled(visit: &str) -> bool {
    !visit.is_empty() && !is_unscheduled(visit)
}

/// Whether a derivation type stands for the mean of replicates.
pub fn is_average(derivation: &str) -> bool {
    mentions(derivation, &["average", "mean", "avg"])
}

/// Whether a visit or an epoch comes before treatment.
pub fn is_before_treatment(stage: &str) -> bool {
    mentions(stage, &["screen", "run in", "runin", "lead in", "enrol", "pre treatment", "pretreatment"])
}

/// "A, B or C".
pub fn listed<S: AsRef<str>>(items: &[S], last: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((final_item, rest)) if !rest.is_empty() => format!("{} {last} {final_item}", rest.join(", ")),
        _ => items.concat(),
    }
}
