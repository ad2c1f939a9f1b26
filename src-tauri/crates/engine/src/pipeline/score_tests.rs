use sage_api::CheckOutcome::{Failed, NotApplicable, Passed};
use sage_api::ConfidenceLevel::{High, Low, Medium, VeryLow};
use sage_api::SignalName::{EntityResolution, Execution, MetadataCoverage, ResultSanity, Understanding, Verification};
use sage_api::{Check, CheckName, CheckOutcome, ConfidenceSettings, Entity, SignalName, Thresholds, Weights};
use sage_sql::Table;
use serde_json::json;

use super::score::{Inputs, Scored, score, with_overrides};
use super::{Context, Provenance, Recovery};

/// What an answer is scored on. [`PERFECT`] has nothing wrong, and each test spoils a part of it.
struct Answer {
    understanding: u8,
    matches: &'static [u8],
    /// Of ten columns.
    undocumented: usize,
    outcomes: [CheckOutcome; 4],
    /// Subjects and denominator.
    rows: &'static [[u32; 2]],
    truncated: bool,
    seconds: f64,
    recovery: Option<Recovery>,
    is_planned: bool,
    is_expected_empty: bool,
    doubt: Option<&'static str>,
    weights: Weights,
}

const PERFECT: Answer = Answer {
    understanding: 100,
    matches: &[100],
    undocumented: 0,
    outcomes: [Passed; 4],
    rows: &[[3, 10]],
    truncated: false,
    seconds: 0.1,
    recovery: None,
    is_planned: true,
    is_expected_empty: false,
    doubt: None,
    weights: Weights::DEFAULT,
};

impl Answer {
    fn scored(&self) -> Scored {
        let entity = |score: &u8| Entity {
            text: "rsah".into(),
            resolved: "RASH".into(),
            method: "spelling".into(),
            score: *score,
        };
        let entities = self.matches.iter().map(entity).collect();
        let names = [CheckName::IntentMatch, CheckName::Plausibility, CheckName::CrossReference, CheckName::Bounds];
        let check = |((name, weight), outcome)| Check { name, outcome, weight, details: format!("{name:?}") };
        let checks: Vec<_> = names.into_iter().zip([30, 25, 20, 25]).zip(self.outcomes).map(check).collect();
        let inputs = Inputs {
            provenance: &Provenance {
                understanding: self.understanding,
                recovery: self.recovery,
                entities,
                ..Provenance::default()
            },
            context: &Context { columns: 10, undocumented: vec!["XQ".into(); self.undocumented], ..Context::default() },
            checks: &checks,
            result: &Table {
                columns: vec!["subjects".into(), "denominator".into()],
                rows: self.rows.iter().map(|row| row.map(|number| json!(number)).into()).collect(),
                truncated: self.truncated,
            },
            seconds: self.seconds,
            is_planned: self.is_planned,
            is_expected_empty: self.is_expected_empty,
            doubts: &Vec::from_iter(self.doubt.map(str::to_owned)),
        };
        score(&inputs, &ConfidenceSettings { weights: self.weights, ..ConfidenceSettings::default() })
    }

    fn signal(&self, name: SignalName) -> u8 {
        self.scored().signals[&name].score
    }

    /// The score, and whether a cap set it.
    fn total(&self) -> (u8, bool) {
        let scored = self.scored();
        (scored.score, scored.cap.is_some())
    }
}

#[test]
fn each_preset_has_its_weights_and_gives_a_perfect_answer_100() {
    let names = [Understanding, EntityResolution, MetadataCoverage, Verification, ResultSanity, Execution];
    for (weights, shares) in [(Weights::DEFAULT, [30, 15, 10, 20, 5, 20]), (Weights::CLASSIC, [0, 40, 30, 0, 10, 20])] {
        let scored = Answer { weights, ..PERFECT }.scored();
        assert_eq!(names.map(|name| scored.signals[&name].weight), shares);
        assert_eq!((scored.score, scored.level, scored.cap), (100, High, None));
    }
}

#[test]
fn the_score_is_the_weighted_sum() {
    // Metadata loses 50, sanity 50 and execution 10.
    let weak = Answer { undocumented: 6, truncated: true, seconds: 11.0, ..PERFECT };
    assert_eq!(weak.total(), (91, false), "100 - 5 - 2.5 - 2, rounded");
    assert_eq!(Answer { weights: Weights::CLASSIC, ..weak }.total(), (78, false), "100 - 15 - 5 - 2");
}

#[test]
fn entity_resolution_is_100_with_nothing_to_match_and_else_follows_the_match() {
    let of = |matches| Answer { matches, ..PERFECT }.signal(EntityResolution);
    assert_eq!([&[][..], &[100, 100], &[95], &[85], &[70], &[50], &[0]].map(of), [100, 100, 95, 85, 70, 50, 0]);
}

#[test]
fn metadata_coverage_has_its_bands() {
    let of = |undocumented| Answer { undocumented, ..PERFECT }.signal(MetadataCoverage);
    assert_eq!([0, 1, 2, 5, 6, 10].map(of), [100, 90, 70, 70, 50, 50]);
}

#[test]
fn verification_credits_only_the_checks_that_passed() {
    let of = |outcomes| Answer { outcomes, ..PERFECT }.signal(Verification);
    assert_eq!(of([Failed, Passed, Passed, Passed]), 70);
    assert_eq!(of([Passed, Passed, Failed, Failed]), 55);
    assert_eq!(of([NotApplicable, Passed, NotApplicable, Passed]), 50);
}

#[test]
fn result_sanity_has_its_bands() {
    let of = |rows, is_expected_empty| Answer { rows, is_expected_empty, ..PERFECT }.signal(ResultSanity);
    assert_eq!(of(&[[0, 10], [1, 10]], false), 100);
    assert_eq!(of(&[[0, 10], [0, 10]], false), 70);
    assert_eq!(of(&[[0, 10], [0, 10]], true), 100);
    assert_eq!(of(&[[0, 0]], false), 50);
    assert_eq!(Answer { truncated: true, ..PERFECT }.signal(ResultSanity), 50);
}

#[test]
fn execution_has_its_bands() {
    let of = |rows, seconds| Answer { rows, seconds, ..PERFECT }.signal(Execution);
    assert_eq!([of(PERFECT.rows, 10.0), of(PERFECT.rows, 10.1), of(&[], 0.1), of(&[], 10.1)], [100, 90, 90, 80]);
    let after = |failure| Answer { recovery: Some(failure), ..PERFECT }.signal(Execution);
    assert_eq!([Recovery::Timeout, Recovery::Error].map(after), [70, 50]);
}

#[test]
fn the_score_is_never_above_understanding_or_the_weakest_match() {
    assert_eq!(Answer { understanding: 70, ..PERFECT }.total(), (70, true));
    assert_eq!(Answer { understanding: 70, weights: Weights::CLASSIC, ..PERFECT }.total(), (70, true));
    assert_eq!(Answer { matches: &[100, 85, 100], ..PERFECT }.total(), (85, true));
    assert_eq!(Answer { understanding: 80, matches: &[70], ..PERFECT }.total(), (70, true));
}

#[test]
fn any_failed_check_caps_the_score_at_49_and_is_named() {
    for (place, weights) in (0..4).flat_map(|place| [(place, Weights::DEFAULT), (place, Weights::CLASSIC)]) {
        let mut outcomes = [Passed; 4];
        outcomes[place] = Failed;
        assert_eq!(Answer { outcomes, weights, ..PERFECT }.total(), (49, true));
    }
    let scored = Answer { outcomes: [Passed, Passed, Passed, Failed], ..PERFECT }.scored();
    assert!(scored.level == VeryLow && scored.explanation.contains("Bounds"), "{}", scored.explanation);
}

#[test]
fn a_failed_check_is_named_before_a_lesser_weakness() {
    let scored = Answer { outcomes: [Passed, Passed, Passed, Failed], rows: &[[0, 10]], ..PERFECT }.scored();
    assert!(scored.explanation.contains("Bounds"), "{}", scored.explanation);
}

#[test]
fn sql_with_no_plan_is_capped_at_89_and_a_cap_never_raises_a_score() {
    let unplanned = Answer { is_planned: false, ..PERFECT };
    assert_eq!(unplanned.total(), (89, true));
    let outcomes = [NotApplicable, Passed, NotApplicable, Passed];
    assert_eq!(Answer { outcomes, undocumented: 10, ..unplanned }.total(), (85, false), "100 - 10 - 5");
}

#[test]
fn each_level_starts_at_its_threshold() {
    let level = |understanding| Answer { understanding, ..PERFECT }.scored().level;
    assert_eq!([90, 89, 70, 69, 50, 49].map(level), [High, Medium, Medium, Low, Low, VeryLow]);
}

fn overridden(variables: &[(&str, &str)]) -> Result<[u8; 3], String> {
    let saved = ConfidenceSettings { thresholds: Thresholds { high: 85, medium: 65, low: 45 }, ..Default::default() };
    let variable = |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| (*value).to_owned());
    let Thresholds { high, medium, low } =
        with_overrides(saved, variable).map_err(|problem| problem.message)?.thresholds;
    Ok([high, medium, low])
}

#[test]
fn each_variable_overrides_its_own_threshold() {
    assert_eq!(overridden(&[]), Ok([85, 65, 45]));
    assert_eq!(overridden(&[("CONFIDENCE_HIGH", "100")]), Ok([100, 65, 45]));
    assert_eq!(overridden(&[("CONFIDENCE_MEDIUM", " 80 "), ("CONFIDENCE_LOW", "60")]), Ok([85, 80, 60]));
}

#[test]
fn a_variable_that_is_no_threshold_is_refused_by_name() {
    for wrong in ["high", "101", "-1", "0.9"] {
        assert!(overridden(&[("CONFIDENCE_LOW", wrong)]).unwrap_err().contains("CONFIDENCE_LOW"), "{wrong}");
    }
}

#[test]
fn overrides_that_put_the_thresholds_out_of_order_are_refused_as_in_the_settings() {
    assert!(overridden(&[("CONFIDENCE_HIGH", "9")]).is_err());
}

#[test]
fn a_doubt_about_the_data_keeps_an_answer_from_being_high() {
    let scored = Answer { doubt: Some("Half have no duration."), ..PERFECT }.scored();
    assert_eq!((scored.score, scored.level), (79, sage_api::ConfidenceLevel::Medium));
    assert!(scored.explanation.ends_with("Half have no duration."));
}
