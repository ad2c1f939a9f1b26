//! Which roles a reviewer can give a column.

use sage_catalog::{Catalog, Column, Dataset, Kind, Role};
use serde_json::json;

/// The import measures subjects, codings, parameters and visits through these, so they cannot change afterwards.
const SETTLED_AT_IMPORT: [Role; 13] = [
    Role::SubjectId,
    Role::Term,
    Role::ReportedTerm,
    Role::LowerLevelTerm,
    Role::ParameterCode,
    Role::ParameterName,
    Role::Unit,
    Role::Visit,
    Role::VisitOrder,
    Role::TimePoint,
    Role::Position,
    Role::Derivation,
    Role::Censored,
];

pub fn key(role: Role) -> String {
    json!(role).as_str().unwrap_or_default().to_owned()
}

pub fn with_key(wanted: &str) -> Option<Role> {
    Role::ALL.iter().copied().find(|role| key(*role) == wanted)
}

/// Why a column cannot play a role, or `None` if it can.
pub fn misfit(catalog: &Catalog, dataset: &Dataset, column: &Column, role: Role) -> Option<String> {
    let is_subject_table = catalog.subject_table().is_some_and(|table| table.name == dataset.name);
    let plays = |other: &&Role| dataset.role(**other).is_some_and(|own| own.name == column.name);
    let holder = dataset.columns.iter().find(|other| other.role == Some(role) && other.name != column.name);
    let reason = if SETTLED_AT_IMPORT.contains(&role) {
        format!("that role is settled at import. Name the column {} and import again", role.standard_names()[0])
    } else if let Some(settled) = SETTLED_AT_IMPORT.iter().find(plays) {
        format!("the import took it as the {}", settled.title())
    } else if role < Role::Sequence && !is_subject_table {
        "that role belongs in the subject table".to_owned()
    } else if role >= Role::Sequence && is_subject_table {
        "that role belongs in a dataset of records".to_owned()
    } else if let Some(holder) = holder {
        format!("you gave that role to {}", holder.name)
    } else if column.is_empty() {
        "it is empty".to_owned()
    } else {
        format!("that role needs {}", unmet_need(column, role)?)
    };
    Some(format!("{}.{} cannot be the {}: {reason}.", dataset.name, column.name, role.title()))
}

fn unmet_need(column: &Column, role: Role) -> Option<&'static str> {
    use Role::*;
    let (is_text, is_number) = (column.kind == Kind::Text, column.kind == Kind::Number);
    // The catalog lists no values for text that holds ISO dates.
    let is_date = matches!(column.kind, Kind::Date | Kind::Timestamp) || is_text && column.values.is_empty();
    let is_binary = !column.values.is_empty() && column.texts().all(|text| ["0", "1"].contains(&text));
    let (is_met, need) = match role {
        Age | Weight | Height | Bmi | TreatmentDays | CumulativeDose | Sequence | StartDay | EndDay | Duration
        | Dose | Value | Baseline | Change | PercentChange | UpperLimit | LowerLimit => (is_number, "numbers"),
        FirstDose | LastDose | RandomizationDate | StudyExitDate | DeathDate | StartDate | EndDate => {
            (is_date, "dates")
        }
        SafetyFlag | IntentToTreatFlag | FullAnalysisFlag | RandomizedFlag | EfficacyFlag | PerProtocolFlag
        | EnrolledFlag | DiscontinuedFlag | CompletedFlag | DeathFlag | Occurred | Serious | Emergent
        | ResultsInDeath | Hospitalisation | LifeThreatening | Disability | CongenitalAnomaly | MedicallyImportant
        | OnTreatmentFlag | PriorFlag | BaselineFlag | AnalysisFlag => {
            (column.is_flag() || is_binary, "yes and no (Y and N, or 1 and 0)")
        }
        ShortSubjectId | Site | Grade | BaselineGrade | HighGrade | LowGrade | OriginalValue => {
            (is_number || is_text && !is_date, "numbers or text")
        }
        _ => (is_text && !is_date, "text"),
    };
    (!is_met).then_some(need)
}
