//! Agreement with scipy, statsmodels and lifelines, on the cases that `reference.py` wrote to `reference.json`.

use sage_statistics::*;
use serde_json::{Value, json};

const RELATIVE_TOLERANCE: f64 = 1e-7;
const PROBE_TIMES: [f64; 6] = [-1.0, 0.0, 2.5, 4.0, 10.0, 1000.0];

/// Runs every stored case of a function. A case is its name, its arguments and what is expected.
fn check(function: &str, run: impl Fn(&Value) -> Value) {
    let lines: Vec<Value> = serde_json::from_str(include_str!("reference.json")).unwrap();
    let cases: Vec<_> = lines.iter().filter(|line| line[0] == function).collect();
    assert!(!cases.is_empty(), "no cases of {function}");
    let disagreement = |case: &Value| {
        let found = run(&case[1]);
        (!agrees(&found, &case[2])).then(|| format!("given {}\n  wanted {}\n  found  {found}", case[1], case[2]))
    };
    let disagreements: Vec<_> = cases.into_iter().filter_map(disagreement).collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

fn agrees(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| agrees(found, wanted))
        }
        (Value::Number(_), Value::Number(_)) => {
            let (found, wanted) = (number(found), number(wanted));
            (found - wanted).abs() <= RELATIVE_TOLERANCE * wanted.abs() + 1e-13
        }
        _ => found == wanted,
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> T) -> Vec<T> {
    value.as_array().unwrap().iter().map(item).collect()
}

fn proportion(value: &Value) -> Proportion {
    Proportion { hits: count(&value[0]), of: count(&value[1]) }
}

fn sample(value: &Value) -> Sample {
    Sample { n: count(&value[0]), mean: number(&value[1]), sd: value[2].as_f64() }
}

fn rate(value: &Value) -> Rate {
    Rate { events: count(&value[0]), time: number(&value[1]) }
}

fn exits(value: &Value) -> Vec<Exits> {
    list(value, |exit| Exits { time: number(&exit[0]), events: count(&exit[1]), censored: count(&exit[2]) })
}

fn covariate(value: &Value) -> Covariate {
    if value[0].is_string() {
        Covariate::Category(list(value, |label| label.as_str().unwrap().to_owned()))
    } else {
        Covariate::Number(list(value, number))
    }
}

/// JSON would turn NaN and infinity into null, where they would pass for `None`.
fn finite(number: f64) -> f64 {
    assert!(number.is_finite());
    number
}

fn interval(interval: Option<Interval>) -> Value {
    json!(interval.map(|interval| [interval.low, interval.high].map(finite)))
}

fn difference(difference: Option<Difference>) -> Value {
    json!(difference.map(|it| (finite(it.estimate), it.se.map(finite), interval(it.interval), it.p_value.map(finite))))
}

fn chi_square_test(test: ChiSquare) -> Value {
    json!([finite(test.statistic), test.df, finite(test.p_value)])
}

fn ancova(values: &[f64], groups: &[usize], control: usize, covariates: &[Covariate]) -> Option<Ancova> {
    sage_statistics::ancova(values, Terms { groups, control, covariates }, Level::default())
}

fn model(fit: Option<Ancova>) -> Value {
    let fit = fit.unwrap();
    let means: Vec<_> = fit.adjusted_means.into_iter().map(|mean| mean.map(finite)).collect();
    json!([means, fit.differences.into_iter().map(difference).collect::<Vec<_>>(), fit.df])
}

#[test]
fn proportion_intervals() {
    check("proportion_interval", |given| interval(proportion_interval(proportion(given), Level::default())));
}

#[test]
fn risk_differences() {
    check("risk_difference", |given| {
        difference(risk_difference(proportion(&given[0]), proportion(&given[1]), Level::default()))
    });
}

#[test]
fn chi_square_tests() {
    check("chi_square", |given| {
        let result = chi_square(&list(given, |row| list(row, count)));
        json!(result.map(|(test, least_expected)| (chi_square_test(test), least_expected)))
    });
}

#[test]
fn mean_intervals() {
    check("mean_interval", |given| interval(mean_interval(sample(given), Level::default())));
}

#[test]
fn welch_tests() {
    check("welch", |given| difference(welch(sample(&given[0]), sample(&given[1]), Level::default())));
}

#[test]
fn rate_intervals() {
    check("rate_interval", |given| interval(rate_interval(rate(given), Level::default())));
}

#[test]
fn rate_differences() {
    check("rate_difference", |given| difference(rate_difference(rate(&given[0]), rate(&given[1]), Level::default())));
}

#[test]
fn ancova_models() {
    check("ancova", |given| {
        let index = |value: &Value| count(value) as usize;
        model(ancova(&list(&given[0], number), &list(&given[1], index), index(&given[2]), &list(&given[3], covariate)))
    });
}

#[test]
fn ancova_with_many_rows_and_levels() {
    check("large_ancova", |given| {
        let (mut values, mut groups, mut baselines, mut sites) = (vec![], vec![], vec![], vec![]);
        for row in 0..count(&given[0]) {
            let (group, site, baseline) = (row * row % 7 % 3, row * row / 11 % count(&given[1]), row * 37 % 101);
            values.push((row * 7919 % 1009 + baseline + site + group) as f64);
            groups.push(group as usize);
            baselines.push(baseline as f64);
            sites.push(site.to_string());
        }
        model(ancova(&values, &groups, 0, &[Covariate::Number(baselines), Covariate::Category(sites)]))
    });
}

#[test]
fn kaplan_meier_curves() {
    check("kaplan_meier", |given| {
        let curve = KaplanMeier::new(&exits(given), Level::default());
        let step =
            |it: &Step| json!([it.time, it.at_risk, it.events, it.censored, it.surviving, interval(it.interval)]);
        json!([
            curve.steps.iter().map(step).collect::<Vec<_>>(),
            curve.quantile(0.5),
            curve.quantile_interval(0.5),
            PROBE_TIMES.map(|time| curve.at_risk(time)),
            PROBE_TIMES.map(|time| curve.at(time).map(|step| step.surviving)),
        ])
    });
}

#[test]
fn log_rank_tests() {
    check("log_rank", |given| {
        let groups = list(given, exits);
        json!(log_rank(&groups.iter().map(Vec::as_slice).collect::<Vec<_>>()).map(chi_square_test))
    });
}

#[test]
fn a_tiny_p_value_keeps_its_digits() {
    // Of the C(200, 100) = 9.0548514656e58 ways to split the hits, two are as extreme as this one.
    let found =
        risk_difference(Proportion { hits: 100, of: 100 }, Proportion { hits: 0, of: 100 }, Level::default()).unwrap();
    assert!((found.p_value.unwrap() * 9.0548514656e58 - 2.0).abs() < 1e-9);
}

#[test]
fn rounding_error_in_equal_values_is_not_variance() {
    let (group, control) = (Sample { n: 9, mean: 0.3, sd: Some(4e-17) }, Sample { n: 9, mean: 0.1, sd: Some(0.0) });
    assert_eq!(welch(group, control, Level::default()).unwrap().p_value, None);
    let fit = ancova(&[0.3, 0.3, 0.1 + 0.2, 0.3], &[0, 0, 1, 1], 0, &[]).unwrap();
    assert_eq!(fit.differences[1], Some(Difference { estimate: 0.0, se: None, interval: None, p_value: None }));
}

#[test]
fn numbers_that_are_not_finite_give_nothing() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let sound = Sample { n: 5, mean: 1.0, sd: Some(1.0) };
        assert_eq!(mean_interval(Sample { mean: bad, ..sound }, Level::default()), None);
        assert_eq!(mean_interval(Sample { sd: Some(bad), ..sound }, Level::default()), None);
        assert_eq!(welch(Sample { mean: bad, ..sound }, sound, Level::default()), None);
        assert_eq!(rate_interval(Rate { events: 1, time: bad }, Level::default()), None);
        assert_eq!(
            rate_difference(Rate { events: 1, time: 1.0 }, Rate { events: 1, time: bad }, Level::default()),
            None
        );
        assert_eq!(ancova(&[1.0, bad, 3.0], &[0, 1, 1], 0, &[]), None);
        assert_eq!(ancova(&[1.0, 2.0, 3.0], &[0, 1, 1], 0, &[Covariate::Number(vec![bad, 1.0, 2.0])]), None);
        assert_eq!(KaplanMeier::new(&[Exits { time: bad, events: 1, censored: 0 }], Level::default()).steps, []);
    }
}

#[test]
fn empty_ragged_and_oversized_inputs_give_nothing() {
    assert_eq!(chi_square(&[]), None);
    assert_eq!(chi_square(&[vec![1, 2], vec![3]]), None);
    assert_eq!(log_rank(&[]), None);
    let nobody = KaplanMeier::new(&[], Level::default());
    assert_eq!((nobody.quantile(0.5), nobody.at_risk(0.0), nobody.at(0.0)), (None, 0, None));
    assert_eq!(ancova(&[], &[], 0, &[]), None);
    assert_eq!(ancova(&[1.0, 2.0], &[0], 0, &[]), None);
    assert_eq!(ancova(&[1.0, 2.0], &[0, 1], 0, &[Covariate::Number(vec![1.0])]), None);
    assert_eq!(ancova(&[1.0, 2.0], &[0, 1], usize::MAX, &[]), None);
    let identifiers = Covariate::Category((0..3_000).map(|subject| subject.to_string()).collect());
    assert_eq!(ancova(&[1.0; 3_000], &[0; 3_000], 0, &[identifiers]), None);
}
