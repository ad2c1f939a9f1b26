use fastrand::Rng;
use sage_plan::notation::{parse, print};
use sage_plan::{Reading, standard};

use crate::random::{readings, study};

#[track_caller]
fn assert_survives(reading: &Reading) {
    let text = print(reading);
    assert_eq!(parse(&text).as_ref(), Ok(reading), "{text}");
}

#[test]
fn a_random_reading_is_parsed_back_as_it_was() {
    (0..3000).for_each(|seed| assert_survives(&readings::reading(seed)));
}

#[test]
fn so_is_each_section_of_each_standard_output() {
    let tables = study::tables(0);
    let (catalog, ..) = study::import(tables.iter().map(|(name, rows)| (*name, study::csv(rows))));
    let mut sections = 0;
    for reading in standard::offered(&catalog).into_iter().filter_map(|output| output.reading.ok()) {
        assert_survives(&reading);
        let whole = reading.standard.zip(sage_plan::bind(&reading.headline(), &catalog).ok());
        let contents = whole.and_then(|(output, whole)| standard::contents(output, &reading, &whole, &catalog).ok());
        for section in contents.into_iter().flat_map(|contents| contents.sections) {
            assert_survives(&section.reading);
            sections += 1;
        }
    }
    assert!(sections > 20);
}

/// Each `#` is filled from the next list, so that every construct meets every other.
fn drawn(rng: &mut Rng, kind: char, depth: u8) -> String {
    let (simple, nested): (&[&str], &[&str]) = match kind {
        'V' => (
            &[
                "age",
                "XCOL",
                r#"column("odd \"name\"")"#,
                "arm",
                "exit_day(study)",
                "times(upper_limit)",
                "days(last_dose, end_date)",
                r#"reported("µg/L")"#,
            ],
            &[
                "(#V - #V)",
                "(-2.5 * #V)",
                "subject(#V)",
                "paired(#V, #F)",
                "last(#V, #S)",
                "count(#S)",
                "bands(#V, 1, 2)",
                "intervals(#V, 7)",
                "in_unit(#V, weeks)",
                r#"in_unit(#V, "kg")"#,
                "change_from(#F)",
            ],
        ),
        'T' => (
            &["missing(age)"],
            &[
                "#V > #V",
                "#V = number(3)",
                "#V <= 0.1",
                r#"#V in ("a", "]")"#,
                r#"#V = "x""#,
                "between(#V, -1, 1)",
                r#"#V < date("2020-01-01")"#,
                "yes(#V)",
            ],
        ),
        'F' => (
            &[
                "serious_by_any_criterion",
                "first",
                "repeat",
                "range(high)",
                r#"group(smq_broad, "Q", "A")"#,
                r#"term("A", "B")"#,
                "any()",
            ],
            &[
                "#T",
                "not #F",
                "(#F or #F)",
                "(#F and #F and #F)",
                "all(#F)",
                "run(2, #F)",
                "during(#S)",
                "ends(after, end(#S), within(7))",
                "starts(on, #S)",
                "at_baseline(#F)",
            ],
        ),
        'S' => (&["ADAE[]", r#"dataset("my labs")"#], &["ADLB[#F, #F]"]),
        'C' => (
            &["died", "completed(study)", "population(safety)"],
            &["#T", "#S", "every(#S, #F)", "not #C", "(#C or #C)"],
        ),
        _ => (
            &["exists"],
            &[
                "summary(#V, subject(#V), showing(sd)) records(#S) analysis(ancova, against(\"A\"), adjusting(#V), at_risk(1, years))",
                "who(#C) analysis(hazard_ratio, stratified(#V), level(90), using(efron), censored(treatment, 30), from_randomization)",
                "distinct(#V) who(#C) having(percent > 5, every_arm) arms(planned)",
                "share(#F) records(#S) kinds(#F, #F) bottom(2, risk_difference, per_group)",
                "list(subjects) among(#C) top(1, by(record(#V))) settled(\"a\", \"b\")",
                "output(measures) measure(#R) measure(#R) versus(#C, #C) across(#V)",
            ],
        ),
    };
    let choices = if depth == 0 || rng.u8(..4) == 0 { simple } else { nested };
    let mut parts = choices[rng.usize(..choices.len())].split('#');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| text + &drawn(rng, part.chars().next().unwrap(), depth - 1) + &part[1..])
}

#[test]
fn so_is_every_construct_inside_every_other() {
    for seed in 0..3000 {
        let text = drawn(&mut Rng::with_seed(seed), 'R', 5);
        assert_survives(&parse(&text).unwrap_or_else(|why| panic!("{why}\n{text}")));
    }
}

#[test]
fn text_that_is_no_reading_is_refused_by_its_cause() {
    let deep = format!("who({}died)", "not ".repeat(10_000));
    let long = format!("who({}age > 1)", "age + ".repeat(10_000));
    for (text, cause) in [
        ("", "empty"),
        ("count(subjects) list(subjects)", "twice"),
        ("records(ADAE[]) records(ADCM[])", "twice"),
        ("who(ADAE[grave])", "grave"),
        ("who(age >", "ends before"),
        ("who(sex = \"F)", "quotation mark"),
        ("top(0, subjects)", "count"),
        (&deep, "nested"),
        (&long, "nested"),
    ] {
        assert!(parse(text).is_err_and(|why| why.to_string().contains(cause)), "{cause}");
    }
}
