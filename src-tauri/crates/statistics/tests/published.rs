//! The figures that SAS printed for the public data in `../shared/reference`, to their printed digits.

use std::collections::HashMap;

use sage_statistics::*;

type Row = HashMap<String, String>;

fn rows(name: &str) -> Vec<Row> {
    let path = format!("{}/../../../../shared/reference/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

fn texts(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

/// Each row's place among the column's values, in their order as text.
fn levels(rows: &[Row], name: &str) -> Vec<usize> {
    let known = std::collections::BTreeSet::from_iter(texts(rows, name));
    rows.iter().map(|row| known.iter().position(|own| *own == row[name]).unwrap()).collect()
}

#[track_caller]
fn prints(found: impl IntoIterator<Item = f64>, printed: &str) {
    let like = |(value, text): (f64, &str)| format!("{value:.*}", text.split_once('.').map_or(0, |own| own.1.len()));
    assert_eq!(found.into_iter().zip(printed.split(' ')).map(like).collect::<Vec<_>>().join(" "), printed);
}

fn with_limits(own: Difference) -> [f64; 3] {
    [own.estimate, own.interval.unwrap().low, own.interval.unwrap().high]
}

fn exits<'a>(rows: impl Iterator<Item = &'a Row>, time: &str) -> Vec<Exits> {
    let exit = |row: &Row| Exits {
        time: number(row, time),
        events: (row["FSTAT"] == "1").into(),
        censored: (row["FSTAT"] == "0").into(),
    };
    rows.map(exit).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn heart_attacks() {
    let (rows, level) = (rows("camis/whas500"), Level::default());
    let groups = levels(&rows, "AFB");
    let fit = |strata: Vec<usize>| {
        let followed = |(row, stratum): (&Row, usize)| Followed {
            time: number(row, "LENFOL"),
            is_event: row["FSTAT"] == "1",
            stratum,
        };
        let terms = Terms { groups: &groups, control: 1, covariates: &[] };
        cox(&Vec::from_iter(rows.iter().zip(strata).map(followed)), terms, Ties::Breslow, level).unwrap().log_ratios[0]
            .unwrap()
    };
    let plain = fit(vec![0; rows.len()]);
    prints([plain.estimate, plain.se.unwrap(), plain.p_value.unwrap()], "-0.53899 0.16544 0.0011");
    prints(with_limits(plain).map(f64::exp), "0.583 0.422 0.807");
    prints(with_limits(fit(levels(&rows, "GENDER"))).map(f64::exp), "0.5941 0.4293 0.8221");

    let [without, with] = ["0", "1"].map(|own| exits(rows.iter().filter(|row| row["AFB"] == own), "LENFOLY"));
    let test = log_rank(&[&without, &with]).unwrap();
    prints([test.statistic, test.p_value], "10.8943 0.0010");
    let quantiles = |exits: &[Exits]| {
        let curve = KaplanMeier::new(exits, level);
        let each = [0.25, 0.5]
            .map(|share| [curve.quantile(share), curve.quantile_interval(share).0, curve.quantile_interval(share).1]);
        each.concat().into_iter().map(|time| time.unwrap_or(f64::NAN))
    };
    prints(quantiles(&without), "0.94 0.51 1.45 5.91 4.31 NaN");
    prints(quantiles(&with), "0.26 0.05 0.90 2.37 1.15 3.77");

    let of =
        |sex: &str, own: &str| exits(rows.iter().filter(|row| row["GENDER"] == sex && row["AFB"] == own), "LENFOL");
    let test = stratified_log_rank(&["0", "1"].map(|sex| vec![of(sex, "0"), of(sex, "1")])).unwrap();
    prints([test.statistic, test.p_value], "10.1208 0.0015");
}

#[test]
fn a_curve_that_ends_on_one_half_has_no_median() {
    let times = [54.0, 75.0, 77.0, 84.0, 87.0, 92.0, 103.0, 105.0, 112.0, 118.0];
    let exits = times.map(|time| Exits { time, events: (time < 90.0).into(), censored: (time > 90.0).into() });
    assert_eq!(KaplanMeier::new(&exits, Level::default()).quantile(0.5), None);
}

#[test]
#[ignore = "needs ../shared"]
fn mantel_haenszel_tests() {
    let all = rows("camis/adcibc");
    let test = |rows: &[Row], strata: &str, outcome: &dyn Fn(&Row) -> f64| {
        let (arms, strata) = (levels(rows, "TRTP"), levels(rows, strata));
        let count = arms.iter().max().unwrap() + 1;
        let scored = |row: usize| Scored {
            stratum: strata[row],
            group: indicators(arms[row], count),
            outcome: vec![outcome(&rows[row])],
        };
        let test = association(&Vec::from_iter((0..rows.len()).map(scored))).unwrap();
        [test.statistic, test.df.into(), test.p_value]
    };
    let some: Vec<_> = all.iter().filter(|row| row["TRTPN"] != "54" && row["AGEGR1"] != ">80").cloned().collect();
    prints(test(&some, "AGEGR1", &|row| f64::from(row["SEX"] == "F")), "0.2166 1 0.6417");
    prints(test(&all, "SITEID", &|row| number(row, "AVAL")), "2.4763 2 0.2899");
}

#[test]
fn intervals_of_two_proportions() {
    let (group, control, level) = (Proportion { hits: 36, of: 154 }, Proportion { hits: 12, of: 77 }, Level::default());
    let pair = [Pair { group, control }];
    prints(with_limits(score_difference(&pair, level).unwrap()), "0.0779 -0.0361 0.1775");
    prints(with_limits(risk_difference(group, control, level).unwrap()), "0.0779 -0.0361 0.1751");
    prints(with_limits(wald_difference(&pair, level).unwrap()), "0.0779 -0.0271 0.1830");
    prints(with_limits(log_risk_ratio(&pair, level).unwrap()).map(f64::exp), "1.5 0.8288 2.7149");
}

#[test]
#[ignore = "needs ../shared"]
fn weight_gain_in_lung_cancer() {
    let (mut rows, numbers) = (rows("camis/lung_cancer"), ["age", "sex", "ph.ecog", "meal.cal"]);
    rows.retain(|row| numbers.iter().chain(&["wt_catn"]).all(|name| row[*name] != "NA"));
    let covariates = numbers.map(|name| Covariate::Number(rows.iter().map(|row| number(row, name)).collect()));
    let terms = Terms { groups: &levels(&rows, "trt01pn"), control: 0, covariates: &covariates };
    let fit = logistic(&Vec::from_iter(rows.iter().map(|row| row["wt_catn"] == "1")), terms, Level::default()).unwrap();
    prints(with_limits(fit.log_ratios[1].unwrap()).map(f64::exp), "1.475 0.703 3.095");
    prints([rows.len() as f64, fit.deviance], "170 190.460");
}

#[test]
#[ignore = "needs ../shared"]
fn birth_weights() {
    let (others, smokers): (Vec<_>, Vec<_>) = rows("camis/birthweight").into_iter().partition(|row| row["grp"] == "ns");
    let [others, smokers] = [others, smokers].map(|rows| Vec::from_iter(rows.iter().map(|row| number(row, "bw"))));
    let shift = wilcoxon(&smokers, &others, Level::default()).unwrap();
    let rank_sum = ranks(&[smokers.clone(), others].concat())[..smokers.len()].iter().sum();
    prints([rank_sum, shift.p_value.unwrap()], "150.5 0.0100");
    prints(with_limits(shift), "-0.425 -0.77 -0.09");
}

#[test]
#[ignore = "needs ../shared"]
fn lung_function() {
    let mut rows = rows("mmrm/fev_data");
    rows.retain(|row| !row["FEV1"].is_empty());
    let (subjects, visits) = (levels(&rows, "USUBJID"), levels(&rows, "AVISIT"));
    let observed =
        |row: usize| Observed { subject: subjects[row], visit: visits[row], value: number(&rows[row], "FEV1") };
    let covariates = ["RACE", "SEX"].map(|name| Covariate::Category(texts(&rows, name)));
    let terms = Terms { groups: &levels(&rows, "ARMCD"), control: 0, covariates: &covariates };
    let fit = mmrm(&Vec::from_iter((0..rows.len()).map(observed)), terms, Level::default()).unwrap();
    let (last, df) = (fit.visits[3][1].difference.unwrap(), fit.visits[3][1].df.unwrap());
    // SAS stops iterating early.
    assert!((last.estimate - 4.3985).abs() < 1e-4 && (last.se.unwrap() - 1.6805).abs() < 1e-4, "{last:?}");
    assert!((fit.deviance - 3386.44988).abs() < 1e-4, "{}", fit.deviance);
    prints([df, last.p_value.unwrap()], "133 0.0099");
}
