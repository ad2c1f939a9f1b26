//! One integer from six signals, with the caps that stop a sum from hiding a fatal weakness.

use sage_api::{
    Check, CheckOutcome, ConfidenceLevel, ConfidenceSettings, ErrorCode, Problem, Signal, SignalName, Signals,
};
use sage_sql::Table;

use super::execute::number;
use super::{Context, Provenance, Recovery};

const FAILED_CHECK_CAP: u8 = 49;
const UNPLANNED_CAP: u8 = 89;
const DOUBTED_CAP: u8 = 79;
const SLOW_SECONDS: f64 = 10.0;

pub struct Inputs<'a> {
    pub provenance: &'a Provenance,
    pub context: &'a Context,
    pub checks: &'a [Check],
    pub result: &'a Table,
    pub seconds: f64,
    pub is_planned: bool,
    /// Whether the catalog already showed that nothing would be found.
    pub is_expected_empty: bool,
    /// Ways in which the data are not of the shape that the plan assumes.
    pub doubts: &'a [String],
}

pub struct Scored {
    pub score: u8,
    pub level: ConfidenceLevel,
    pub explanation: String,
    pub signals: Signals,
    pub cap: Option<String>,
}

/// `CONFIDENCE_HIGH`, `CONFIDENCE_MEDIUM` and `CONFIDENCE_LOW` win over the settings.
pub fn with_overrides(
    mut settings: ConfidenceSettings,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<ConfidenceSettings, Problem> {
    let thresholds = &mut settings.thresholds;
    for (name, threshold) in [
        ("CONFIDENCE_HIGH", &mut thresholds.high),
        ("CONFIDENCE_MEDIUM", &mut thresholds.medium),
        ("CONFIDENCE_LOW", &mut thresholds.low),
    ] {
        if let Some(text) = variable(name) {
            let invalid =
                || Problem::new(ErrorCode::BadRequest, format!("{name} must be a whole number from 0 to 100."));
            *threshold = text.trim().parse().ok().filter(|number| *number <= 100).ok_or_else(invalid)?;
        }
    }
    if thresholds.low > thresholds.medium || thresholds.medium > thresholds.high {
        return Err(Problem::new(
            ErrorCode::BadRequest,
            "CONFIDENCE_LOW, CONFIDENCE_MEDIUM and CONFIDENCE_HIGH must rise in that order.",
        ));
    }
    Ok(settings)
}

pub fn score(inputs: &Inputs, settings: &ConfidenceSettings) -> Scored {
    let measured = [
        (SignalName::Understanding, understanding(inputs)),
        (SignalName::EntityResolution, entity_resolution(inputs.provenance)),
        (SignalName::MetadataCoverage, metadata_coverage(inputs.context)),
        (SignalName::Verification, verification(inputs.checks)),
        (SignalName::ResultSanity, result_sanity(inputs)),
        (SignalName::Execution, execution(inputs)),
    ];
    let signal = |(name, (score, details))| {
        (name, Signal { score, weight: settings.weights.of(name), level: settings.thresholds.level(score), details })
    };
    let signals: Signals = measured.into_iter().map(signal).collect();
    let sum = (signals.values().map(|signal| f64::from(signal.score) * f64::from(signal.weight)).sum::<f64>() / 100.0)
        .round() as u8;
    let weakest = inputs.provenance.entities.iter().map(|entity| entity.score).min();
    let caps = [
        (
            inputs.checks.iter().any(|check| check.outcome == CheckOutcome::Failed).then_some(FAILED_CHECK_CAP),
            "a verification check failed",
        ),
        ((!inputs.doubts.is_empty()).then_some(DOUBTED_CAP), "the data leave something in doubt"),
        ((!inputs.is_planned).then_some(UNPLANNED_CAP), "the SQL did not come from a plan"),
        (Some(inputs.provenance.understanding), "it is never above how well the question was understood"),
        (weakest, "it is never above the weakest term match"),
    ];
    let cap = caps
        .into_iter()
        .filter_map(|(limit, why)| Some((limit?, why)))
        .filter(|(limit, _)| *limit < sum)
        .min_by_key(|(limit, _)| *limit);
    let score = cap.map_or(sum, |(limit, _)| limit);
    let level = settings.thresholds.level(score);
    let verdict = match level {
        ConfidenceLevel::High => "High confidence.",
        ConfidenceLevel::Medium if !inputs.doubts.is_empty() => "Medium confidence: read the warnings.",
        ConfidenceLevel::Medium => "Medium confidence: check how the question was understood.",
        ConfidenceLevel::Low => "Low confidence: review the methodology before you use this.",
        ConfidenceLevel::VeryLow => "Very low confidence: do not rely on this.",
    };
    let reason = signals
        .values()
        .filter(|signal| signal.score < 100)
        .min_by_key(|signal| signal.score)
        .map_or("Every term was matched and every check passed.", |signal| &signal.details);
    let reason =
        inputs.checks.iter().find(|check| check.outcome == CheckOutcome::Failed).map_or(reason, |check| &check.details);
    Scored {
        score,
        level,
        explanation: format!(
            "{verdict} {}{reason}",
            if inputs.provenance.is_agreed { "Two readers agreed. " } else { "" }
        ),
        cap: cap.map(|(limit, why)| format!("Capped at {limit}: {why}.")),
        signals,
    }
}

fn understanding(inputs: &Inputs) -> (u8, String) {
    let details = match inputs.provenance.set_aside.as_slice() {
        _ if inputs.provenance.is_agreed => "The built-in reader and Claude read this alike.".to_owned(),
        _ if inputs.provenance.reader == "claude" => "This is how sure Claude was of its reading.".to_owned(),
        _ if !inputs.is_planned => "The SQL ran as written.".to_owned(),
        _ if inputs.provenance.understanding < 100 => {
            "Part of the reading is a best guess; see the warnings.".to_owned()
        }
        [] => "Every word was accounted for.".to_owned(),
        aside => format!("Every word was accounted for, with these set aside: {}.", aside.join("; ")),
    };
    (inputs.provenance.understanding, details)
}

fn entity_resolution(provenance: &Provenance) -> (u8, String) {
    let Some(weakest) = provenance.entities.iter().min_by_key(|entity| entity.score) else {
        return (100, "There were no terms to match.".to_owned());
    };
    let mean =
        provenance.entities.iter().map(|entity| usize::from(entity.score)).sum::<usize>() / provenance.entities.len();
    match weakest.score {
        100 => (100, "Every term matched exactly or by a synonym.".to_owned()),
        _ => (mean as u8, format!("\"{}\" was matched by {} to {}.", weakest.text, weakest.method, weakest.resolved)),
    }
}

fn metadata_coverage(context: &Context) -> (u8, String) {
    if context.undocumented.is_empty() {
        return (100, format!("All {} columns used are documented.", context.columns));
    }
    let share = 1.0 - context.undocumented.len() as f64 / context.columns as f64;
    let score = if share > 0.8 {
        90
    } else if share >= 0.5 {
        70
    } else {
        50
    };
    (score, format!("Nothing documents {}.", context.undocumented.join(", ")))
}

fn verification(checks: &[Check]) -> (u8, String) {
    let passed = || checks.iter().filter(|check| check.outcome == CheckOutcome::Passed);
    let failure = checks.iter().find(|check| check.outcome == CheckOutcome::Failed).map(|check| check.details.clone());
    (
        passed().map(|check| check.weight).sum(),
        failure.unwrap_or_else(|| format!("{} of {} checks passed.", passed().count(), checks.len())),
    )
}

fn result_sanity(Inputs { result, is_expected_empty, doubts, .. }: &Inputs) -> (u8, String) {
    let all = |column: &str, holds: fn(f64) -> bool| {
        result.rows.iter().all(|row| number(result, row, column).is_some_and(holds))
    };
    let (score, details) = if result.truncated {
        (50, "The result was cut at the row limit.")
    } else if !result.rows.is_empty() && all("denominator", |denominator| denominator == 0.0) {
        (50, "No subject is in the denominator.")
    } else if let Some(doubt) = doubts.first() {
        (60, doubt.as_str())
    } else if all("subjects", |subjects| subjects == 0.0) && !is_expected_empty {
        (70, "Nothing matched, though each thing asked about is in the study.")
    } else {
        (100, "The result has an ordinary shape.")
    };
    (score, details.to_owned())
}

fn execution(Inputs { result, seconds, provenance, .. }: &Inputs) -> (u8, String) {
    let (score, details) = match provenance.recovery {
        Some(Recovery::Error) => (50, "The first query failed, and a second attempt gave this answer."),
        Some(Recovery::Timeout) => (70, "The first query took too long, and a second attempt gave this answer."),
        None if result.rows.is_empty() => (90, "The query ran and gave no rows."),
        None => (100, "The query ran without error."),
    };
    if *seconds > SLOW_SECONDS {
        (score - 10, format!("{details} It took over 10 seconds."))
    } else {
        (score, details.to_owned())
    }
}
