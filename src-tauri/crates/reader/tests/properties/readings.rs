//! Random readings of the invented study.

use fastrand::Rng;
use sage_catalog::Role;
use sage_plan::*;

use crate::catalog::VISITS;

fn one<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

fn one_of(field: Field, value: &str) -> Test {
    Test { field, check: Check::OneOf(vec![value.into()]) }
}

fn compare(rng: &mut Rng, field: Field, number: f64) -> Test {
    Test { field, check: Check::Compare(one(rng, &[Op::Less, Op::AtMost, Op::AtLeast, Op::Greater]), number) }
}

fn set(dataset: &str, details: impl IntoIterator<Item = Detail>) -> RecordSet {
    RecordSet { dataset: dataset.into(), filters: details.into_iter().map(Logic::Is).collect() }
}

fn events(rng: &mut Rng) -> RecordSet {
    let terms =
        one(rng, &[&["RASH"][..], &["BACK PAIN"], &["NAUSEA", "COUGH"]]).iter().map(|term| term.to_string()).collect();
    let options = [
        one(rng, &[Detail::Terms(terms), Detail::Test(one_of(Field::Role(Role::Class), "CARDIAC DISORDERS"))]),
        Detail::Quality(one(rng, &[Quality::Serious, Quality::Related, Quality::Emergent])),
        Detail::Test(one_of(Field::Role(Role::Severity), one(rng, &["MILD", "SEVERE"]))),
        Detail::Test(compare(rng, Field::Role(Role::Grade), 2.0)),
        Detail::Test(compare(rng, Field::Role(Role::StartDay), 28.0)),
    ];
    set("ADAE", options.into_iter().filter(|_| rng.u8(..5) < 2))
}

fn parameter(rng: &mut Rng) -> Detail {
    Detail::Parameters(vec![one(rng, &["ALT", "CREAT"]).into()])
}

fn visit(rng: &mut Rng) -> Detail {
    Detail::Visits(vec![one(rng, &VISITS[1..]).into()])
}

fn results(rng: &mut Rng) -> RecordSet {
    let (field, number) = one(
        rng,
        &[(Field::Times(Role::UpperLimit), 3.0), (Field::Role(Role::Value), 120.0), (Field::Role(Role::Change), 30.0)],
    );
    let timings = [visit(rng), Detail::Quality(Quality::PostBaseline)];
    set("ADLB", [parameter(rng), Detail::Test(compare(rng, field, number)), one(rng, &timings)])
}

fn descriptions(rng: &mut Rng) -> Vec<Criterion> {
    let options = [
        one_of(Field::Role(Role::Sex), one(rng, &["F", "M"])),
        compare(rng, Field::Role(Role::Age), 65.0),
        one_of(Field::Arm, one(rng, &["Placebo", "Zorvex 20 mg"])),
    ];
    options.into_iter().filter(|_| rng.u8(..4) == 0).map(|test| Logic::Is(Fact::Test(test))).collect()
}

fn outcomes(rng: &mut Rng) -> Vec<Criterion> {
    let options = [
        Fact::Status(one(rng, &[Status::Died, Status::Discontinued(Exit::Study), Status::Completed(Exit::Study)])),
        Fact::Has(set("ADMH", [Detail::Terms(vec!["GOUT".into()])])),
        Fact::Has(set("ADCM", [Detail::Terms(vec!["WARFARIN".into()])])),
    ];
    let chosen: Vec<_> = options.into_iter().filter(|_| rng.u8(..4) == 0).map(Logic::Is).collect();
    chosen.into_iter().map(|criterion| if rng.u8(..3) == 0 { criterion.negated() } else { criterion }).collect()
}

pub fn reading(rng: &mut Rng) -> Reading {
    let mut reading = Reading {
        cohort: descriptions(rng),
        population: one(rng, &[None, None, Some(Population::PerProtocol), Some(Population::IntentToTreat)]),
        groups: one(rng, &[vec![], vec![Grouping::By(Field::Arm)], vec![Grouping::By(Field::Role(Role::Race))]]),
        ..Reading::default()
    };
    match rng.u8(..6) {
        0 | 1 => (reading.records, reading.conditions) = (Some(events(rng)), outcomes(rng)),
        2 => (reading.records, reading.conditions) = (Some(results(rng)), outcomes(rng)),
        3 => {
            (reading.measure, reading.records, reading.groups) =
                (Measure::List(one(rng, &[Unit::Subjects, Unit::Records])), Some(events(rng)), Vec::new())
        }
        4 => {
            reading.measure = Measure::Summary {
                of: vec![Target::Record(Field::Role(one(rng, &[Role::Value, Role::Change])))],
                statistics: vec![Statistic::Median],
            };
            reading.records = Some(set("ADLB", [parameter(rng), visit(rng)]));
        }
        _ => {
            reading.records = Some(events(rng));
            reading.groups.push(Grouping::Across(Target::Record(Field::Role(one(rng, &[Role::Term, Role::Class])))));
            reading.top = rng.bool().then(|| Top {
                n: rng.u32(2..9),
                by: Rank::Tally(Tally::Subjects),
                lowest: false,
                per_group: false,
            });
        }
    }
    reading
}
