//! Agreement with R's survival, mmrm and emmeans, on the designs that `models.R` wrote to `models.json`.

use sage_statistics::*;
use serde_json::{Value, json};

struct Design {
    case: Value,
    arms: Vec<usize>,
    covariates: [Covariate; 2],
    level: Level,
}

fn designs(kind: &str) -> Vec<Design> {
    let all: Value = serde_json::from_str(include_str!("models.json")).unwrap();
    let design = |case: &Value| Design {
        arms: column(case, "arm"),
        covariates: [Covariate::Number(column(case, "age")), Covariate::Category(column(case, "sex"))],
        level: Level::new(case["level"].as_f64().unwrap_or(95.0)).unwrap(),
        case: case.clone(),
    };
    let designs: Vec<_> = all[kind].as_array().unwrap().iter().map(design).collect();
    assert!(designs.len() >= 8);
    designs
}

fn column<T: serde::de::DeserializeOwned>(case: &Value, name: &str) -> Vec<T> {
    serde_json::from_value(case["data"][name].clone()).unwrap()
}

fn agrees(found: &Value, wanted: &Value, tolerance: f64) -> bool {
    match (found.as_array().zip(wanted.as_array()), found.as_f64().zip(wanted.as_f64())) {
        (Some((a, b)), _) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b, tolerance)),
        (_, Some((a, b))) => (a - b).abs() <= tolerance * b.abs().max(1.0),
        _ => found == wanted,
    }
}

fn figures(own: Difference) -> [f64; 4] {
    [own.estimate, own.interval.unwrap().low, own.interval.unwrap().high, own.p_value.unwrap()]
}

fn ratios(fit: Result<Likelihood, Unfit>) -> Value {
    json!(fit.unwrap().log_ratios.into_iter().flatten().map(figures).collect::<Vec<_>>())
}

impl Design {
    fn terms(&self, covariates: usize) -> Terms<'_> {
        Terms { groups: &self.arms, control: 0, covariates: &self.covariates[..covariates] }
    }

    fn arm_count(&self) -> usize {
        self.arms.iter().max().unwrap() + 1
    }

    #[track_caller]
    fn check(&self, name: &str, found: Value, tolerance: f64) {
        assert!(agrees(&found, &self.case[name], tolerance), "{name}\n wanted {}\n found  {found}", self.case[name]);
    }
}

#[test]
fn cox_models_and_stratified_log_rank_tests() {
    for own in designs("survival") {
        let (times, events, strata) =
            (column(&own.case, "time"), column(&own.case, "event"), column(&own.case, "stratum"));
        let followed = |row: usize| Followed { time: times[row], is_event: events[row], stratum: strata[row] };
        let stratified: Vec<_> = (0..times.len()).map(followed).collect();
        let plain: Vec<_> = stratified.iter().map(|one| Followed { stratum: 0, ..*one }).collect();
        own.check("breslow", ratios(cox(&plain, own.terms(0), Ties::Breslow, own.level)), 1e-7);
        own.check("efron", ratios(cox(&stratified, own.terms(2), Ties::Efron, own.level)), 1e-7);
        let mut exits = vec![vec![Vec::new(); own.arm_count()]; 5];
        for (one, arm) in stratified.iter().zip(&own.arms) {
            let exit = Exits { time: one.time, events: one.is_event.into(), censored: (!one.is_event).into() };
            exits[one.stratum][*arm].push(exit);
        }
        own.check("log_rank", json!(stratified_log_rank(&exits).unwrap().statistic), 1e-7);
    }
}

#[test]
fn logistic_models_common_odds_and_trends() {
    for own in designs("binary") {
        let (events, strata): (Vec<bool>, Vec<usize>) = (column(&own.case, "event"), column(&own.case, "stratum"));
        own.check("logistic", ratios(logistic(&events, own.terms(2), own.level)), 1e-6);
        let side = |arm, stratum| {
            let rows = || (0..events.len()).filter(|row| own.arms[*row] == arm && strata[*row] == stratum);
            Proportion { hits: rows().filter(|row| events[*row]).count() as u64, of: rows().count() as u64 }
        };
        let pairs: Vec<_> = (0..5).map(|stratum| Pair { group: side(1, stratum), control: side(0, stratum) }).collect();
        let p_value = Some(mantel_haenszel_test(&pairs).unwrap().p_value);
        let common = Difference { p_value, ..log_odds_ratio(&pairs, own.level).unwrap() };
        own.check("common_odds", json!(figures(common)), 1e-7);
        let scored = |(arm, event): (&usize, &bool)| Scored {
            stratum: 0,
            group: vec![*arm as f64],
            outcome: vec![f64::from(*event)],
        };
        let scored: Vec<_> = own.arms.iter().zip(&events).map(scored).collect();
        own.check("trend", json!(trend(&scored).unwrap().statistic), 1e-7);
    }
}

#[test]
fn rank_tests_and_correlations() {
    for own in designs("ranks") {
        let (values, ages): (Vec<f64>, Vec<f64>) = (column(&own.case, "value"), column(&own.case, "age"));
        let of = |arm| Vec::from_iter(values.iter().zip(&own.arms).filter(|one| *one.1 == arm).map(|one| *one.0));
        let shift = wilcoxon(&of(1), &of(0), own.level).unwrap();
        own.check("wilcoxon", json!((shift.estimate, shift.p_value)), 1e-7);
        let scored = |(arm, rank): (&usize, f64)| Scored {
            stratum: 0,
            group: indicators(*arm, own.arm_count()),
            outcome: vec![rank],
        };
        let scored: Vec<_> = own.arms.iter().zip(ranks(&values)).map(scored).collect();
        own.check("kruskal", json!(association(&scored).unwrap().statistic), 1e-7);
        own.check("pearson", json!(figures(pearson(&values, &ages, own.level).unwrap())), 1e-7);
        let ranked = spearman(&values, &ages, own.level).unwrap();
        own.check("spearman", json!((ranked.estimate, ranked.p_value)), 1e-7);
    }
}

/// R's optimiser stops a little short of the maximum.
#[test]
fn mixed_models() {
    for own in designs("repeated") {
        let (subjects, visits, values) =
            (column(&own.case, "subject"), column(&own.case, "visit"), column(&own.case, "value"));
        let observed = |row: usize| Observed { subject: subjects[row], visit: visits[row], value: values[row] };
        let fit = mmrm(&Vec::from_iter((0..values.len()).map(observed)), own.terms(2), own.level).unwrap();
        let mean = |at: &AtVisit| json!([at.mean.map(|one| one.estimate), at.mean.and_then(|one| one.se)]);
        own.check("means", fit.visits.iter().flatten().map(mean).collect(), 1e-4);
        let difference = |at: &AtVisit| {
            let of = |figure: fn(Difference) -> Option<f64>| at.difference.and_then(figure);
            json!([of(|one| Some(one.estimate)), of(|one| one.se), at.df, of(|one| one.p_value)])
        };
        own.check("differences", fit.visits.iter().flat_map(|visit| &visit[1..]).map(difference).collect(), 1e-4);
    }
}

#[test]
fn a_model_that_cannot_be_fitted_says_why() {
    let (groups, level) = (Vec::from_iter((0..40).map(|row| row % 2)), Level::default());
    let outcomes: Vec<_> = (0..40).map(|row| row < 15).collect();
    let telling = [Covariate::Number((0..40).map(f64::from).collect())];
    let (plain, separating) = (
        Terms { groups: &groups, control: 0, covariates: &[] },
        Terms { groups: &groups, control: 0, covariates: &telling },
    );
    let followed = |is_event: fn(usize) -> bool| {
        Vec::from_iter((0..40).map(|row| Followed { time: row as f64, is_event: is_event(row), stratum: 0 }))
    };
    assert_eq!(logistic(&outcomes, separating, level), Err(Unfit::Separated));
    assert_eq!(cox(&followed(|row| row < 15), separating, Ties::Breslow, level), Err(Unfit::Separated));
    assert_eq!(cox(&followed(|row| row % 2 == 1), plain, Ties::Breslow, level), Err(Unfit::Separated));
    assert_eq!(cox(&followed(|row| row < 4), plain, Ties::Breslow, level), Err(Unfit::TooFew));
    assert_eq!(cox(&followed(|row| row % 2 == 0), plain, Ties::Breslow, level).unwrap().log_ratios, [None, None]);
    // The second visit only repeats the first, so their covariance is singular.
    let copied = (0..40).map(|row| Observed { subject: row % 20, visit: row / 20, value: (row % 20 * 7 % 11) as f64 });
    assert_eq!(mmrm(&Vec::from_iter(copied), plain, level), Err(Unfit::NotConverged));
}

#[test]
fn estimates_that_lie_two_standard_errors_of_their_difference_apart_give_a_chi_square_of_four() {
    let test = heterogeneity(&[(1.0, 0.3), (2.0, 0.4)]).unwrap();
    assert!((test.statistic - 4.0).abs() < 1e-12 && test.df == 1);
    assert_eq!(heterogeneity(&[(1.0, 0.3)]), None);
}
