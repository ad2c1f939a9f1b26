//! Readings that make sense of the random study, drawn from the whole algebra.

use fastrand::Rng;
use sage_catalog::Role;
use sage_plan::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Having, Logic, Measure, Op, Pick, Population, Quality,
    Rank, Reading, RecordSet, Side, Statistic, Status, Tally, Target, Test, TimeUnit, Top, Unit,
};

use super::pick;
use super::study::{ARMS, SEVERITIES, TERMS, VISITS};

const OPS: [Op; 5] = [Op::Less, Op::AtMost, Op::Equal, Op::AtLeast, Op::Greater];

pub fn reading(seed: u64) -> Reading {
    let rng = &mut Rng::with_seed(seed);
    let populations = [None, None, Some(Population::IntentToTreat), Some(Population::Screened)];
    let mut reading = Reading {
        population: pick(rng, &populations),
        cohort: (0..rng.u8(..4) / 3).map(|_| logic(rng, 1, fact)).collect(),
        conditions: (0..rng.u8(..3) / 2).map(|_| logic(rng, 2, fact)).collect(),
        groups: subject_group(rng).into_iter().collect(),
        ..Reading::default()
    };
    let shapes = [
        count_of_subjects,
        count_of_subjects,
        count_of_records,
        by_event,
        by_event,
        share,
        summary,
        summary,
        listing,
        survival,
    ];
    shapes[seed as usize % shapes.len()](rng, &mut reading);
    reading
}

fn count_of_subjects(rng: &mut Rng, reading: &mut Reading) {
    reading.conditions.push(logic(rng, 2, fact));
    if rng.u8(..4) == 0 {
        reading.groups.push(Grouping::Across(Target::Subject(Field::Role(Role::Age))));
    }
}

fn count_of_records(rng: &mut Rng, reading: &mut Reading) {
    reading.records = Some(records(rng));
    if rng.u8(..4) == 0 {
        (reading.measure, reading.records) = (Measure::Distinct(of_record(Role::Term)), Some(events(rng)));
    }
}

fn by_event(rng: &mut Rng, reading: &mut Reading) {
    reading.records = Some(events(rng));
    let term = Grouping::Across(of_record(Role::Term));
    let worst = Grouping::Worst(Field::Role(pick(rng, &[Role::Severity, Role::Grade])));
    let is_overlapping = matches!(reading.groups.first(), Some(Grouping::Cohorts(_)));
    match rng.u8(..7) {
        0 => reading.groups.push(worst),
        1 => reading.groups.extend([term, worst]),
        2 => reading
            .groups
            .push(Grouping::Kinds(vec![Logic::Is(terms(rng)), Logic::Is(Detail::Quality(Quality::Serious))])),
        3 => {
            let (tally, value) = pick(rng, &[(Tally::Subjects, 2.0), (Tally::Records, 3.0), (Tally::Percent, 25.0)]);
            reading.having = Some(Having::new(tally, pick(rng, &OPS), value));
            reading.groups.push(term);
        }
        _ => {
            let by = Rank::Tally(pick(rng, &[Tally::Subjects, Tally::Records]));
            reading.top = Some(Top { per_group: is_overlapping || rng.bool(), ..top(rng, by) });
            reading.groups.push(term);
        }
    }
}

fn share(rng: &mut Rng, reading: &mut Reading) {
    reading.records = Some(events(rng));
    let is_breakdown = rng.u8(..3) == 0;
    reading.measure = Measure::Share(if is_breakdown { Vec::new() } else { vec![logic(rng, 1, event_detail)] });
    reading.groups.extend(is_breakdown.then(|| Grouping::Across(of_record(Role::Severity))));
}

fn summary(rng: &mut Rng, reading: &mut Reading) {
    let age = Target::Subject(Field::Role(Role::Age));
    let of = match rng.u8(..5) {
        0 => {
            if !reading.groups.is_empty() {
                let by = Rank::Tally(pick(rng, &[Tally::Mean, Tally::Median]));
                reading.top = Some(top(rng, by));
            }
            vec![age]
        }
        1 => vec![age, Target::Subject(Field::Role(Role::TreatmentDays))],
        2 => vec![Target::Subject(per_subject(rng).0)],
        _ => {
            let codes = pick(rng, &[&["ALT"][..], &["ALT", "CK"]]);
            reading.records = Some(labs(rng, codes));
            reading.groups.extend(rng.bool().then(|| Grouping::Across(of_record(Role::Visit))));
            vec![Target::Record(lab_field(rng).0)]
        }
    };
    reading.measure = Measure::Summary { of, statistics: vec![pick(rng, &[Statistic::Quartiles, Statistic::Sum])] };
}

fn listing(rng: &mut Rng, reading: &mut Reading) {
    reading.groups.clear();
    let (unit, by) = if rng.bool() {
        reading.records = rng.bool().then(|| records(rng));
        (Unit::Subjects, Target::Subject(per_subject(rng).0))
    } else {
        reading.records = Some(records(rng));
        (Unit::Records, of_record(Role::StartDay))
    };
    reading.measure = Measure::List(unit);
    reading.top = rng.bool().then(|| top(rng, Rank::Value(by)));
}

fn survival(rng: &mut Rng, reading: &mut Reading) {
    reading.records = Some(set("ADTTE", vec![parameters(&["OS"])]));
    let at = rng.bool().then(|| (pick(rng, &[3.0, 21.0, 35.0, 77.0]), TimeUnit::Days));
    reading.measure = Measure::Survival { unit: pick(rng, &[None, Some(TimeUnit::Weeks)]), at };
}

fn top(rng: &mut Rng, by: Rank) -> Top {
    Top { n: rng.u32(1..4), by, lowest: rng.u8(..4) == 0, per_group: false }
}

fn subject_group(rng: &mut Rng) -> Option<Grouping> {
    match rng.u8(..5) {
        0 => Some(Grouping::By(Field::Arm)),
        1 => Some(Grouping::By(Field::Role(Role::Sex))),
        2 => {
            let women = Fact::Test(one_of(Field::Role(Role::Sex), &["F"]));
            let others = pick(rng, &[Fact::Status(Status::Died), Fact::Has(set("ADCM", Vec::new()))]);
            Some(Grouping::Cohorts(vec![Logic::Is(women), Criterion::Is(others)]))
        }
        _ => None,
    }
}

fn logic<T>(rng: &mut Rng, depth: u8, leaf: fn(&mut Rng) -> T) -> Logic<T> {
    let choice = if depth == 0 { 0 } else { rng.u8(..7) };
    let mut part = || logic(rng, depth - 1, leaf);
    match choice {
        3 | 4 => Logic::Not(Box::new(part())),
        5 => Logic::Any(vec![part(), part()]),
        6 => Logic::All(vec![part(), part()]),
        _ => Logic::Is(leaf(rng)),
    }
}

fn fact(rng: &mut Rng) -> Fact {
    match rng.u8(..10) {
        0 => Fact::Test(compared(rng, (Field::Role(Role::Age), &[50.0, 65.0]))),
        1 => Fact::Test(one_of(Field::Role(Role::Sex), &[pick(rng, &["F", "M"])])),
        2 => Fact::Test(one_of(Field::Arm, &ARMS[rng.usize(1..3)..])),
        3 => Fact::Status(pick(rng, &[Status::Died, Status::ArmsDiffer, Status::In(Population::Efficacy)])),
        4 => Fact::HasOnly { records: set("ADAE", Vec::new()), only: logic(rng, 1, event_detail) },
        5 | 6 => {
            let measured = per_subject(rng);
            Fact::Test(compared(rng, measured))
        }
        _ => Fact::Has(records(rng)),
    }
}

/// A field, and numbers near its values.
type Measured = (Field, &'static [f64]);

fn per_subject(rng: &mut Rng) -> Measured {
    let (picks, field, records, numbers): (&[Pick], _, _, &[f64]) = match rng.u8(..3) {
        0 => (&[Pick::Count, Pick::Distinct], Role::Term, events(rng), &[0.0, 1.0, 2.0]),
        1 => (&[Pick::Highest, Pick::First, Pick::Last], Role::Grade, events(rng), &[2.0, 3.0]),
        _ => (
            &[Pick::First, Pick::Last, Pick::Highest, Pick::Lowest, Pick::Sum],
            Role::Value,
            labs(rng, &["ALT"]),
            &[20.0, 60.0],
        ),
    };
    (Field::PerSubject { pick: pick(rng, picks), field: Field::Role(field).into(), records }, numbers)
}

fn records(rng: &mut Rng) -> RecordSet {
    match rng.u8(..5) {
        0 => {
            set("ADCM", vec![Logic::Is(Detail::Test(compared(rng, (Field::Role(Role::StartDay), &[-1.0, 1.0, 10.0]))))])
        }
        1 | 2 => labs(rng, &["ALT"]),
        _ => events(rng),
    }
}

fn events(rng: &mut Rng) -> RecordSet {
    set("ADAE", (0..rng.u8(..2)).map(|_| logic(rng, 2, event_detail)).collect())
}

fn event_detail(rng: &mut Rng) -> Detail {
    use Quality::{BeforeTreatment, Emergent, OnTreatment, Related, Serious, Unrelated};
    match rng.u8(..8) {
        0 | 1 => terms(rng),
        2 => Detail::Test(one_of(Field::Role(Role::Severity), &SEVERITIES[rng.usize(1..3)..])),
        3 => Detail::Test(compared(rng, (Field::Role(Role::Grade), &[2.0, 3.0]))),
        4 => Detail::Test(compared(rng, (Field::Role(Role::StartDay), &[1.0, 7.0, 14.0]))),
        5 => Detail::Relative(sage_plan::Relative::by_start(
            pick(rng, &OPS),
            if rng.bool() { set("ADCM", Vec::new()) } else { set("ADAE", vec![Logic::Is(terms(rng))]) },
            pick(rng, &[None, Some(7.0)]),
        )),
        _ => Detail::Quality(pick(rng, &[Serious, Related, Unrelated, Emergent, OnTreatment, BeforeTreatment])),
    }
}

fn labs(rng: &mut Rng, codes: &[&str]) -> RecordSet {
    set("ADLB", [parameters(codes)].into_iter().chain((0..rng.u8(..3)).map(|_| logic(rng, 1, lab_detail))).collect())
}

fn lab_detail(rng: &mut Rng) -> Detail {
    let range = Detail::Range { side: pick(rng, &[Side::High, Side::Low, Side::Normal, Side::Abnormal]), flag: None };
    match rng.u8(..7) {
        0 => Detail::Visits(vec![pick(rng, &VISITS).to_owned()]),
        1 => Detail::Quality(pick(rng, &[Quality::Baseline, Quality::PostBaseline, Quality::OnTreatment])),
        2 => range,
        3 => Detail::AtBaseline(Logic::Is(range).into()),
        _ => {
            let measured = lab_field(rng);
            Detail::Test(compared(rng, measured))
        }
    }
}

fn lab_field(rng: &mut Rng) -> Measured {
    let reference = Box::new(Logic::Is(Detail::Visits(vec![VISITS[0].to_owned()])));
    match rng.u8(..5) {
        0 => (Field::Role(Role::Value), &[20.0, 60.0]),
        1 => (Field::Times(Role::UpperLimit), &[1.0, 1.5, 3.0]),
        2 => (Field::Role(Role::Change), &[-20.0, 0.0, 30.0]),
        3 => (Field::Role(Role::PercentChange), &[-50.0, 100.0]),
        _ => (Field::ChangeFrom { reference, percent: rng.bool() }, &[0.0, 50.0]),
    }
}

fn compared(rng: &mut Rng, (field, numbers): Measured) -> Test {
    let check = match rng.u8(..8) {
        0 => Check::Missing,
        1 => Check::Between(numbers[0], numbers[numbers.len() - 1]),
        _ => Check::Compare(pick(rng, &OPS), pick(rng, numbers)),
    };
    Test { field, check }
}

fn terms(rng: &mut Rng) -> Detail {
    Detail::Terms(texts(&TERMS[rng.usize(..4)..][..rng.usize(1..3)]))
}

fn parameters(codes: &[&str]) -> Filter {
    Logic::Is(Detail::Parameters(texts(codes)))
}

fn one_of(field: Field, values: &[&str]) -> Test {
    Test { field, check: Check::OneOf(texts(values)) }
}

fn of_record(role: Role) -> Target {
    Target::Record(Field::Role(role))
}

fn set(dataset: &str, filters: Vec<Filter>) -> RecordSet {
    RecordSet { dataset: dataset.to_owned(), filters }
}

fn texts(values: &[&str]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}
