//! What gives an arm away by its name, whatever its values.

use sage_catalog::values::{mentions, plain_words};
use sage_catalog::{Column, Dataset, Kind, Role, Topic};

/// Drug levels, antibodies to the drug, kits, and the elements that make up an arm.
const DATASETS: [&str; 14] =
    ["PC", "PP", "IS", "DA", "SE", "TA", "TE", "ADPC", "ADPP", "ADNCA", "ADPPK", "ADIS", "ADAB", "ADADA"];
/// Less their digits.
const ARM_NAMES: &str = "ARM ARMCD ACTARM ACTARMCD ACTARMUD TRTP TRTA TRTPN TRTAN TRTSEQP TRTSEQA TRTSEQPN TRTSEQAN TRTPG TRTAG TRTPGN \
                         TRTAGN TRPG TRAG TRPGN TRAGN TSEQPG TSEQAG TSEQPGN TSEQAGN TRT TRTN TRTCD ETCD ELEMENT";
const DOSE_NAMES: &str = "CUMDOSE TOTDOSE AVGDD DOSEP DOSEA DOSCUMP DOSCUMA DOSE DOSEU RANDNO RANDNUM RANDID";
const DOSING_ENDINGS: [&str; 10] =
    ["TRT", "DOSE", "DOSTXT", "DOSTOT", "DOSU", "DOSFRM", "LOT", "REFID", "PSTRG", "PSTRGU"];
const ARM_LABELS: [&str; 7] = [
    "planned treatment",
    "actual treatment",
    "treatment arm",
    "treatment group",
    "treatment code",
    "planned arm",
    "actual arm",
];
const AMOUNT_LABELS: [&str; 9] = [
    "dose ",
    "dosage",
    "kit ",
    "lot ",
    "batch",
    "randomization number",
    "randomisation number",
    "plasma concentration",
    "drug concentration",
];
/// With any of these, a label is about when or why, and not how much.
const NO_AMOUNT: [&str; 16] = [
    "date",
    "day ",
    "days",
    "time",
    "duration",
    "reason",
    "flag",
    "action",
    "adjust",
    "reduc",
    "interrupt",
    "modif",
    "first",
    "last",
    "number of",
    "frequency",
];
const LEVELS: [&str; 8] = [
    "plasma concentration",
    "serum concentration",
    "drug concentration",
    "drug level",
    "trough",
    "cmax",
    "anti drug",
    "antidrug",
];

pub fn of_dataset(dataset: &Dataset) -> Option<&'static str> {
    DATASETS
        .contains(&dataset.name.trim_start_matches("SUPP"))
        .then_some("It holds drug levels, kits or the make-up of the arms.")
}

fn is_amount(label: &str) -> bool {
    mentions(label, &AMOUNT_LABELS) && !mentions(label, &NO_AMOUNT)
}

/// Of a parameter or a supplemental qualifier.
pub fn of_parameter(dataset: &Dataset, name: &str) -> Option<&'static str> {
    let is_dose = (dataset.topic() == Topic::Exposure || dataset.name.starts_with("SUPP") && dataset.name != "SUPPCM")
        && is_amount(name);
    (is_dose || mentions(name, &LEVELS) || mentions(name, &ARM_LABELS))
        .then_some("It is a dose, a kit or a drug level.")
}

pub fn of_column(dataset: &Dataset, column: &Column) -> Option<&'static str> {
    let name = column.name.to_uppercase();
    let stem: String = name.chars().filter(|letter| !letter.is_ascii_digit()).collect();
    let is_listed = |names: &str| names.split_whitespace().any(|own| own == stem);
    let is_value = matches!(column.kind, Kind::Text | Kind::Number);
    let is_dosing = ["EX", "EC"]
        .iter()
        .any(|domain| name.strip_prefix(domain).is_some_and(|ending| DOSING_ENDINGS.contains(&ending)));
    if is_listed(ARM_NAMES)
        || is_value && mentions(column.title(), &ARM_LABELS) && !mentions(column.title(), &NO_AMOUNT)
    {
        return Some("It names the treatment.");
    }
    let is_of_study_drug = dataset.topic() != Topic::Medications;
    (is_dosing || is_listed(DOSE_NAMES) || is_value && is_of_study_drug && is_amount(column.title()))
        .then_some("It gives the drug, its dose or its kit.")
}

/// Whether a value spells out an arm.
pub fn names_an_arm(value: &str, arms: &[String]) -> bool {
    let spaced = |text: &str| format!(" {} ", plain_words(text));
    arms.iter().any(|arm| arm.len() > 3 && spaced(value).contains(&spaced(arm)))
}

/// The columns that a safety review cannot do without, however much they differ between the arms.
pub fn is_clinical(dataset: &Dataset, column: &Column) -> bool {
    use Role::*;
    let roles = [
        SubjectId,
        ShortSubjectId,
        Sequence,
        Term,
        ReportedTerm,
        LowerLevelTerm,
        HighLevelTerm,
        HighLevelGroup,
        Class,
        Severity,
        Grade,
        Serious,
        Causality,
        Outcome,
        Action,
        ParameterCode,
        ParameterName,
        Value,
        TextValue,
        OriginalValue,
        Baseline,
        Change,
        PercentChange,
        DeathFlag,
        DeathDate,
        StudyStatus,
        TreatmentStatus,
        StudyExitReason,
        TreatmentExitReason,
        SafetyFlag,
        IntentToTreatFlag,
        RandomizedFlag,
    ];
    ["QNAM", "QVAL", "QLABEL"].contains(&column.name.as_str()) || roles.iter().any(|role| dataset.plays(column, *role))
}
