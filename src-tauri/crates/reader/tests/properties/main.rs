//! Seeded properties of the reader.

mod catalog;
mod generation;
mod mutation;
mod readings;
mod study;

use fastrand::Rng;
use sage_plan::english::Words;
use sage_plan::{bind, sql};
use sage_reader::{Memory, Outcome};
use study::{CATALOG, READER, plan_of};

fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
}

#[test]
fn a_described_plan_reads_back_the_same_or_is_asked_about() {
    let mut rng = Rng::with_seed(1);
    let (mut faults, mut asked) = (Vec::new(), 0);
    for _ in 0..300 {
        let reading = readings::reading(&mut rng);
        let question = Words::new(&CATALOG).question(&reading);
        match plan_of(&question) {
            Ok(plan) => faults.extend((plan != bind(&reading, &CATALOG).unwrap().plan).then_some(question)),
            Err(_) => asked += 1,
        }
    }
    assert_none(faults);
    assert!(asked <= 6, "{asked} were asked about");
}

#[test]
fn politeness_and_clause_order_change_nothing() {
    let requests = [
        "how many subjects had severe rash",
        "how many serious adverse events were there",
        "what is the mean ALT at week 4",
        "how many patients had ALT over 3 x ULN",
    ];
    let clauses = ["by arm", "among women", "in the per-protocol population", "among subjects aged over 65"];
    let openings = [
        "",
        "Please, ",
        "Could you please tell me ",
        "Good morning. I would be grateful if you could let me know ",
        "Quick question: ",
    ];
    let closings = ["", "?", ", please", "? Thank you.", ", if it is not too much trouble."];
    let mut rng = Rng::with_seed(2);
    let fault = |_| {
        let mut parts: Vec<_> = clauses.into_iter().filter(|_| rng.bool()).collect();
        parts.insert(0, rng.choice(requests).unwrap());
        let plain = plan_of(&parts.join(", ")).unwrap();
        rng.shuffle(&mut parts);
        let reworded =
            format!("{}{}{}", rng.choice(openings).unwrap(), parts.join(", "), rng.choice(closings).unwrap());
        (plan_of(&reworded) != Ok(plain)).then_some(reworded)
    };
    assert_none((0..150).filter_map(fault).collect());
}

/// Word salad from the reader's own vocabulary reaches far more rules than random letters would.
#[test]
fn no_text_panics_the_reader() {
    let language = [
        include_str!("../../vocabulary/language/grammar.toml"),
        include_str!("../../vocabulary/language/clinical.toml"),
    ];
    let lists = language.iter().flat_map(|text| text.lines()).filter_map(|line| line.split('"').nth(1));
    let mut phrases: Vec<_> = lists.flat_map(|list| list.split(" | ").take(2)).collect();
    let study = [
        "rash",
        "gout",
        "warfarin",
        "ALT",
        "creatinine",
        "placebo",
        "women",
        "severe",
        "week 4",
        "3",
        "65",
        "-2",
        "SAE",
        "S-01",
        ",",
        "and",
        "not",
        "of",
    ];
    phrases.extend(study.repeat(12));
    phrases.extend([
        "é",
        "𝒳",
        "İ",
        "ß",
        "1e999",
        "99999999999999999999",
        "0",
        "(",
        "'",
        "2024-13-45",
        "03/04/2021",
        "\u{301}",
        "≥",
        "--",
    ]);
    let mut rng = Rng::with_seed(3);
    let mut previous = None;
    for _ in 0..std::env::var("SAGE_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap()) {
        let text = (0..rng.usize(..11)).map(|_| *rng.choice(&phrases).unwrap()).collect::<Vec<_>>().join(" ");
        let outcome = std::panic::catch_unwind(|| READER.read(&text, previous.as_ref(), &Memory::default()))
            .unwrap_or_else(|_| panic!("reading {text:?}"));
        previous = if let Outcome::Read(read) = outcome { Some(read.reading).filter(|_| rng.bool()) } else { None };
        if let Some(binding) = previous.as_ref().and_then(|reading| bind(reading, &CATALOG).ok()) {
            assert!(sql::query(&binding.plan).contains("FROM"), "{text:?}");
        }
    }
}
