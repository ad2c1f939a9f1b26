//! From a reading to its text.

use sage_catalog::Role;
use serde::Serialize;

use crate::*;

pub fn print(reading: &Reading) -> String {
    clauses(reading).join(" ")
}

/// A variant's name, as it is stored.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn text(text: &String) -> String {
    serde_json::json!(text).to_string()
}

fn call(name: &str, arguments: impl IntoIterator<Item = String>) -> String {
    format!("{name}({})", arguments.into_iter().collect::<Vec<_>>().join(", "))
}

fn unless_empty(name: &str, arguments: impl IntoIterator<Item = String>) -> Option<String> {
    Some(arguments.into_iter().collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(|all| call(name, all))
}

fn is_bare(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_')
}

fn time((length, unit): &(f64, TimeUnit)) -> [String; 2] {
    [length.to_string(), word(unit)]
}

fn statistic(own: &Statistic) -> String {
    own.percent().map_or_else(|| word(own), |percent| call("percentile", [percent.to_string()]))
}

fn clauses(reading: &Reading) -> Vec<String> {
    let target = |target: &Target| match (target, reading.records.is_some()) {
        (Target::Subject(own @ Field::Subject(_)), _) | (Target::Subject(own), true) => call("subject", [field(own)]),
        (Target::Record(own @ Field::Subject(_)), _) | (Target::Record(own), false) => call("record", [field(own)]),
        (own, _) => field(own.field()),
    };
    let mut all = vec![match &reading.measure {
        Measure::Count(unit) => call("count", [word(unit)]),
        Measure::List(unit) => call("list", [word(unit)]),
        Measure::Exists => "exists".to_owned(),
        Measure::Share(part) => call("share", part.iter().map(filter)),
        Measure::Distinct(of) => call("distinct", [target(of)]),
        Measure::Summary { of, statistics } => {
            call("summary", of.iter().map(target).chain(unless_empty("showing", statistics.iter().map(statistic))))
        }
        Measure::Survival { unit, at } => {
            call("survival", unit.iter().map(word).chain(at.map(|at| call("at", time(&at)))))
        }
    }];
    all.extend(unless_empty("output", reading.standard.map(word)));
    all.extend(reading.measures.iter().map(|own| call("measure", clauses(own))));
    all.extend(unless_empty("records", reading.records.iter().map(set)));
    all.extend(unless_empty("among", reading.cohort.iter().map(criterion)));
    all.extend(unless_empty("who", reading.conditions.iter().map(criterion)));
    all.extend(reading.groups.iter().map(|group| match group {
        Grouping::By(own) => call("by", [field(own)]),
        Grouping::Across(own) => call("across", [target(own)]),
        Grouping::Subgroups(fields) => call("subgroups", fields.iter().map(field)),
        Grouping::Missed(results) => call("missed", [set(results)]),
        Grouping::Worst(own) => call("worst", [field(own)]),
        Grouping::Cohorts(cohorts) => call("versus", cohorts.iter().map(criterion)),
        Grouping::Kinds(kinds) => call("kinds", kinds.iter().map(filter)),
        Grouping::SubjectClasses(classes) => {
            call("subject_classes", classes.iter().flat_map(|(label, own)| [text(label), criterion(own)]))
        }
        Grouping::RecordClasses(classes) => {
            call("record_classes", classes.iter().flat_map(|(label, own)| [text(label), filter(own)]))
        }
    }));
    all.extend(reading.having.map(|Having { tally, op, value, among }| {
        let among = (among != Among::Shown).then(|| word(among));
        call("having", [format!("{} {} {value}", word(tally), op.sign())].into_iter().chain(among))
    }));
    all.extend(reading.top.iter().map(|top| {
        let by = match &top.by {
            Rank::Tally(tally) => word(tally),
            Rank::Value(own) => call("by", [target(own)]),
        };
        let per_group = top.per_group.then(|| "per_group".to_owned());
        call(if top.lowest { "bottom" } else { "top" }, [top.n.to_string(), by].into_iter().chain(per_group))
    }));
    all.extend(reading.analysis.iter().map(|own| {
        let parts = [
            unless_empty("against", own.control.iter().map(text)),
            unless_empty(if own.method.correlates() { "with" } else { "adjusting" }, own.covariates.iter().map(target)),
            unless_empty("stratified", own.strata.iter().map(target)),
            unless_empty("level", own.level.map(|level| level.to_string())),
            unless_empty("using", own.variants.iter().map(word)),
            unless_empty("showing", own.showing.iter().map(statistic)),
            own.censoring.map(|(exit, days)| call("censored", [word(exit), days.to_string()])),
            own.is_from_randomisation.then(|| "from_randomization".to_owned()),
        ];
        let times = own.times.iter().map(|at| call("at_risk", time(at)));
        call("analysis", [word(own.method)].into_iter().chain(parts.into_iter().flatten()).chain(times))
    }));
    all.extend(unless_empty("population", reading.population.map(word)));
    all.extend(unless_empty("arms", reading.arm_basis.map(word)));
    all.extend(reading.shown.iter().map(|own| call("show", [text(&own.name), text(&own.label), target(&own.target)])));
    all.extend(reading.settled.iter().map(|(topic, option)| call("settled", [text(topic), text(option)])));
    all
}

fn logic<T>(whole: &Logic<T>, leaf: fn(&T) -> String) -> String {
    let part = |part: &Logic<T>| match part {
        Logic::Any(parts) | Logic::All(parts) if parts.len() > 1 => format!("({})", logic(part, leaf)),
        _ => logic(part, leaf),
    };
    match whole {
        Logic::Is(own) => leaf(own),
        Logic::Not(inner) => format!("not {}", part(inner)),
        Logic::Any(parts) if parts.len() < 2 => call("any", parts.iter().map(part)),
        Logic::All(parts) if parts.len() < 2 => call("all", parts.iter().map(part)),
        Logic::Any(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" or "),
        Logic::All(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" and "),
    }
}

fn criterion(criterion: &Criterion) -> String {
    logic(criterion, |fact| match fact {
        Fact::Test(own) => test(own),
        Fact::Has(records) => set(records),
        Fact::HasOnly { records, only } => call("every", [set(records), filter(only)]),
        Fact::Status(Status::Discontinued(exit)) => call("discontinued", [word(exit)]),
        Fact::Status(Status::Completed(exit)) => call("completed", [word(exit)]),
        Fact::Status(Status::Ongoing(exit)) => call("ongoing", [word(exit)]),
        Fact::Status(Status::In(population)) => call("population", [word(population)]),
        Fact::Status(status) => word(status),
    })
}

fn set(RecordSet { dataset, filters }: &RecordSet) -> String {
    let filters = filters.iter().map(filter);
    if is_bare(dataset) {
        format!("{dataset}[{}]", filters.collect::<Vec<_>>().join(", "))
    } else {
        call("dataset", [text(dataset)].into_iter().chain(filters))
    }
}

pub(super) const ORDERS: [(&str, Op); 5] = [
    ("before", Op::Less),
    ("on_or_before", Op::AtMost),
    ("on", Op::Equal),
    ("on_or_after", Op::AtLeast),
    ("after", Op::Greater),
];

fn filter(whole: &Filter) -> String {
    logic(whole, |detail| match detail {
        Detail::Test(own) => test(own),
        Detail::Terms(terms) => call("term", terms.iter().map(text)),
        Detail::Parameters(codes) => call("test", codes.iter().map(text)),
        Detail::Visits(visits) => call("visit", visits.iter().map(text)),
        Detail::Quality(quality) => word(quality),
        Detail::Place(place) => word(place),
        Detail::Range { side, flag } => call("range", [word(side)].into_iter().chain(flag.iter().map(text))),
        Detail::AtBaseline(own) => call("at_baseline", [filter(own)]),
        Detail::Relative(Relative { order, other, within_days, own, theirs }) => {
            let order = ORDERS.iter().filter(|(_, op)| op == order).map(|(name, _)| (*name).to_owned());
            let other = if *theirs == Edge::End { call("end", [set(other)]) } else { set(other) };
            let within = unless_empty("within", within_days.map(|days| days.to_string()));
            call(if *own == Edge::End { "ends" } else { "starts" }, order.chain([other]).chain(within))
        }
        Detail::During(other) => call("during", [set(other)]),
        Detail::Run { length, of } => call("run", [length.to_string(), filter(of)]),
        Detail::Group(TermGroup { source, name, terms }) => {
            call("group", [word(source), text(name)].into_iter().chain(terms.iter().map(text)))
        }
    })
}

fn test(Test { field: tested, check }: &Test) -> String {
    let own = field(tested);
    match check {
        Check::OneOf(values) if let [only] = &values[..] => format!("{own} = {}", text(only)),
        Check::OneOf(values) => format!("{own} in {}", call("", values.iter().map(text))),
        Check::Compare(op, number) => format!("{own} {} {number}", op.sign()),
        Check::Date(op, date) => format!("{own} {} date({})", op.sign(), text(date)),
        Check::Against(op, other) if let Field::Number(number) = **other => {
            format!("{own} {} number({number})", op.sign())
        }
        Check::Against(op, other) => format!("{own} {} {}", op.sign(), field(other)),
        Check::Between(low, high) => call("between", [own, low.to_string(), high.to_string()]),
        Check::Missing => call("missing", [own]),
        Check::Yes => call("yes", [own]),
    }
}

fn field(own: &Field) -> String {
    match own {
        Field::Role(role) => word(role),
        Field::Column(name) if is_bare(name) => name.clone(),
        Field::Column(name) => call("column", [text(name)]),
        Field::Arm => "arm".to_owned(),
        Field::ExitReason(exit) => call("exit_reason", [word(exit)]),
        Field::ExitDay(exit) => call("exit_day", [word(exit)]),
        Field::Times(limit) => call("times", [word(limit)]),
        Field::Reported(unit) => call("reported", [text(unit)]),
        Field::Converted(inner, unit) => call("in_unit", [field(inner), text(unit)]),
        Field::In(inner, unit) => call("in_unit", [field(inner), word(unit)]),
        Field::ChangeFrom { reference, percent } => {
            call(if *percent { "percent_change_from" } else { "change_from" }, [filter(reference)])
        }
        Field::Days { from, to } => call("days", [word(from), word(to)]),
        Field::PerSubject { pick: Pick::Count, field, records } if **field == Field::Role(Role::SubjectId) => {
            call("count", [set(records)])
        }
        Field::PerSubject { pick, field: inner, records } => call(&word(pick), [field(inner), set(records)]),
        Field::Subject(inner) => call("subject", [field(inner)]),
        Field::Paired { field: inner, filter: other } => call("paired", [field(inner), filter(other)]),
        Field::Number(number) => number.to_string(),
        Field::Arithmetic(left, operator, right) => format!("({} {} {})", field(left), operator.sign(), field(right)),
        Field::Banded(inner, Bands::From(starts)) => {
            call("bands", [field(inner)].into_iter().chain(starts.iter().map(f64::to_string)))
        }
        Field::Banded(inner, Bands::Every(width)) => call("intervals", [field(inner), width.to_string()]),
    }
}
