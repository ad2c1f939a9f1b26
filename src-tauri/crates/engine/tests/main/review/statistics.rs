use sage_api::{Edit, Exhibit, Plot, Request};

use super::{STUDY, line};
use crate::support::{Chat, gist, methodology, opened};

const RISKS: &str = "risk_difference/ci_low/ci_high/p_value";
const AGAINST_PLACEBO: &str = "Placebo -/-/-/-, Zorvex 20 mg 75/8.52/95.44/0.14, Zorvex 5 mg 25/-31.96/65.53/1";
const AGAINST_LOW_DOSE: &str = "Placebo -25/-65.53/31.96/1, Zorvex 20 mg 50/-10.21/85/0.43, Zorvex 5 mg -/-/-/-";

#[test]
fn a_risk_difference_is_against_placebo_unless_another_control_is_named() {
    STUDY.gives(
        RISKS,
        &[
            ("Risk difference for rash", AGAINST_PLACEBO),
            ("Is rash significantly more common on each dose than on placebo?", AGAINST_PLACEBO),
            ("How many had rash, by arm? >> Is that significant?", AGAINST_PLACEBO),
            ("Fisher's exact test for rash with Zorvex 5 mg as the reference", AGAINST_LOW_DOSE),
            ("Take 5 mg as the reference instead of placebo, and give the risk difference for rash", AGAINST_LOW_DOSE),
            ("Risk difference for rash >> against Zorvex 5 mg instead", AGAINST_LOW_DOSE),
            ("Risk difference for rash, placebo vs 20 mg", "Placebo -/-/-/-, Zorvex 20 mg 75/8.52/95.44/0.14"),
            (
                "Risk difference for rash, active vs placebo",
                "Placebo -/-/-/-, Zorvex 5 mg + Zorvex 20 mg 50/-6.39/77.14/0.22",
            ),
        ],
    );
}

#[test]
fn the_control_is_shown_and_one_click_changes_it() {
    let mut chat = STUDY.chat();
    let response = chat.ask("Risk difference for rash");
    let control = response.understood_as.iter().find(|chip| chip.text == "Against Placebo").unwrap();
    let other = control.actions.iter().find(|action| action.text == "Against Zorvex 5 mg").unwrap();
    let edited = chat.send(Request::Edit(Edit { response_id: response.response_id.clone(), action: other.id.clone() }));
    assert_eq!(gist(&edited, RISKS), AGAINST_LOW_DOSE);
    let methods = methodology(&edited).methods.join(" ");
    assert!(
        ["Newcombe", "Fisher", "exploratory", "not adjusted"].iter().all(|word| methods.contains(word)),
        "{methods}"
    );
}

#[test]
fn one_arm_gets_no_comparison() {
    let events = ("adae", "USUBJID, AEDECOD\n 01, RASH");
    let one = Chat::importing(&[("adsl", "USUBJID, TRT01A, SAFFL\n 01, Zorvex, Y\n 02, Zorvex, Y"), events])
        .ask("Risk difference for rash");
    assert_eq!(gist(&one, "subjects/risk_difference/p_value"), "Zorvex 1/-/-");
    assert!(one.confidence_score < 90 && one.warnings.iter().any(|warning| warning.contains("could not be made")));
}

#[test]
fn chi_square_tests_all_arms_together() {
    STUDY.gives(
        "chi_square/df/overall_p_value",
        &[("Chi-square test of rash", "Placebo 4.8/2/0.09, Zorvex 20 mg 4.8/2/0.09, Zorvex 5 mg 4.8/2/0.09")],
    );
    for question in ["Chi-square test of sex by arm", "Is sex balanced between the arms? Give a p-value."] {
        let response = STUDY.ask(question);
        assert!(
            response.answer.as_ref().is_some_and(|answer| answer.contains("**p = 0.368** (chi-square 2.00, 2 df)")),
            "{response:?}"
        );
        assert!(response.warnings.iter().any(|warning| warning.contains("under 5")));
    }
}

#[test]
fn means_are_compared_by_welch_or_by_a_model_of_the_named_covariates() {
    let welch = "Placebo -/-/-/-, Zorvex 20 mg 41/-32.96/114.96/0.18, Zorvex 5 mg 5.25/-0.56/11.06/0.07";
    STUDY.gives(
        "estimate/ci_low/ci_high/p_value",
        &[
            ("t test of the change in ALT at Week 4", welch),
            ("Is there a significant difference in ALT change at Week 4?", welch),
        ],
    );
    let on_baseline = "Placebo -/-/-, Zorvex 20 mg 39.71/18.2/0.06, Zorvex 5 mg 4.82/18.18/0.8";
    // The sites are numbered, and are still a factor.
    let on_site_and_age = "Placebo -/-/-, Zorvex 20 mg 34.73/17.19/0.08, Zorvex 5 mg 6.44/16.78/0.71";
    STUDY.gives(
        "estimate/se/p_value",
        &[
            ("ANCOVA of change in ALT at Week 4", on_baseline),
            ("ANCOVA of change in ALT at Week 4, 20 mg vs placebo", on_baseline),
            ("Mean change in ALT at Week 4, adjusting for site and age", on_site_and_age),
            ("LS mean change in ALT at Week 4 with age and site as covariates", on_site_and_age),
            ("ANCOVA of ALT change at Week 4 on treatment, site and age", on_site_and_age),
            ("ANCOVA: ALT change at Week 4 ~ treatment + site + age", on_site_and_age),
        ],
    );
}

#[test]
fn no_test_is_given_of_overlapping_groups_or_of_repeated_values() {
    for (question, cause) in [
        ("p-value for rash in women versus subjects over 60", "share subjects"),
        ("t test of post-baseline ALT, 20 mg vs placebo", "more than one value"),
    ] {
        let response = STUDY.ask(question);
        assert!(response.data.as_ref().unwrap().iter().all(|row| row["p_value"].is_null()), "{question}");
        assert!(
            response.confidence_score < 90 && response.warnings.iter().any(|warning| warning.contains(cause)),
            "{response:?}"
        );
    }
}

#[test]
fn an_interval_alone_is_of_the_percent_itself() {
    STUDY.gives("percent/ci_low/ci_high", &[("What percent had rash, with a 95% CI?", "58.33/27.67/84.83")]);
}

/// On placebo, 01 is at risk for 10 days and the others for 100, 100 and 155. The event of 02 came before day 1, and
/// that of 03 after the last day that the study can vouch for.
#[test]
fn time_at_risk_ends_at_the_first_event_or_the_last_dose() {
    STUDY.gives("subjects/subject_years/rate", &[("Exposure-adjusted incidence of nausea on placebo", "1/1/100.07")]);
    STUDY.gives("events/subject_years/rate", &[("Exposure-adjusted event rate of nausea on placebo", "2/1.25/160.55")]);
    assert_eq!(STUDY.warning("Exposure-adjusted incidence of nausea on placebo", "after the time"), Some(vec![1, 1]));
}

#[test]
fn curves_come_with_numbers_at_risk_and_the_log_rank_test() {
    STUDY.gives(
        "median/p_value/overall_p_value",
        &[("Kaplan-Meier curves", "Placebo -/-/0.04, Zorvex 20 mg 15/0.02/0.04, Zorvex 5 mg -/0.38/0.04")],
    );
    let response = STUDY.ask("Numbers at risk at days 10 and 45 for time to flare");
    assert_eq!(gist(&response, "at_risk_10/at_risk_45"), "Placebo 4/3, Zorvex 20 mg 3/0, Zorvex 5 mg 4/2");
    assert!(line(&response, "", "Median, days (95% CI)", 1).starts_with("NR"));
    let Exhibit::Figure(figure) = &response.exhibits[0] else { panic!("no figure") };
    let Plot::Survival { curves, .. } = &figure.plot else { panic!("no curves") };
    assert_eq!(curves[2].steps.iter().map(|step| step.percent.round()).collect::<Vec<_>>(), [75.0, 50.0, 25.0, 0.0]);
}

#[test]
fn what_sage_cannot_work_out_is_refused_and_never_replaced() {
    STUDY.counts(&[
        ("Paired t test of ALT at Week 4", "unsupported"),
        ("Risk difference for rash, adjusting for age", "unsupported"),
        ("Is that significant?", "conversation"),
        ("How many subjects had a significant rash?", "clarification"),
    ]);
}

#[test]
fn a_comparison_of_an_unusual_shape_or_of_nobody_gives_no_number() {
    let mut chat = opened("liver");
    for (question, outcome) in [
        ("ANCOVA of change in ALT at week 24 in women over 200", "clarification"),
        (
            "For the women 3 subgroup, what does the MMRM give for change in liver stiffness at Week 52?",
            "clarification",
        ),
        ("ANCOVA of change in ALT at week 24 in women aged over 200", "not_in_study"),
    ] {
        chat.reset();
        assert_eq!(gist(&chat.ask(question), "estimate"), outcome, "{question}");
    }
}
