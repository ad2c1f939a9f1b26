//! A reading as Claude writes it, and its conversion.
//!
//! A [`Reading`] is recursive and the API's schemas cannot be, so this form is flat and covers the common shapes.

use std::collections::BTreeSet;

use sage_catalog::{Catalog, Dataset, Kind, Role};
use sage_plan::{
    Check, Criterion, Detail, Exit, Fact, Field, Filter, Grouping, Logic, Measure, Op, Pick, Rank, Reading, RecordSet,
    Status, Target, Test, Top, Unit,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Converted<T> = Result<T, String>;

#[derive(Deserialize)]
struct FlatReading {
    measure: String,
    of: String,
    statistics: Vec<String>,
    population: String,
    cohort: Vec<FlatCondition>,
    conditions: Vec<FlatCondition>,
    dataset: String,
    tests: Vec<FlatTest>,
    groups: Vec<FlatGroup>,
    top: Option<FlatTop>,
}

#[derive(Deserialize)]
struct FlatCondition {
    any_of: Vec<FlatFact>,
}

#[derive(Deserialize)]
struct FlatFact {
    dataset: String,
    tests: Vec<FlatTest>,
    at_least: u32,
    negated: bool,
}

#[derive(Deserialize)]
struct FlatTest {
    field: String,
    values: Vec<String>,
    #[serde(deserialize_with = "crate::reply::any_case")]
    op: FlatOp,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FlatOp {
    In,
    NotIn,
    Lt,
    Le,
    Eq,
    Ge,
    Gt,
    Between,
    Missing,
    Present,
}

#[derive(Deserialize)]
struct FlatGroup {
    field: String,
    kind: String,
}

#[derive(Deserialize)]
struct FlatTop {
    n: u32,
    by: String,
    lowest: bool,
    per_group: bool,
}

/// The variant that a word names, in any case.
pub(crate) fn named<T: DeserializeOwned>(word: &str) -> Converted<T> {
    serde_json::from_value(word.to_lowercase().into()).map_err(|_| unknown(word))
}

fn unknown(word: &str) -> String {
    format!("\"{word}\" has no meaning in a reading.")
}

pub(crate) fn reading(json: &Value, catalog: &Catalog) -> Converted<Reading> {
    let flat = FlatReading::deserialize(json).map_err(|_| "It is not in the form of a reading.")?;
    let subjects = catalog.subject_table().ok_or("The study has no subject-level dataset.")?;
    let scope = Scope { catalog, subjects };
    let focus = scope.records_dataset(&flat.dataset)?;
    let target = |name: &str| match focus {
        Some(dataset) if !is_about_subject(name, subjects) => field(name, dataset).map(Target::Record),
        _ => field(name, subjects).map(Target::Subject),
    };
    let measure = match flat.measure.to_lowercase().as_str() {
        "count_subjects" => Measure::Count(Unit::Subjects),
        "count_records" => Measure::Count(Unit::Records),
        "exists" => Measure::Exists,
        "distinct" => Measure::Distinct(target(&flat.of)?),
        "summary" => Measure::Summary {
            of: vec![target(&flat.of)?],
            statistics: flat.statistics.iter().map(|word| named(word)).collect::<Converted<_>>()?,
        },
        "list_subjects" => Measure::List(Unit::Subjects),
        "list_records" => Measure::List(Unit::Records),
        "survival" => Measure::Survival { unit: None, at: None },
        other => return Err(unknown(other)),
    };
    let group = |group: &FlatGroup| match (group.kind.to_lowercase().as_str(), target(&group.field)?) {
        ("by", Target::Subject(field)) => Ok(Grouping::By(field)),
        ("by" | "across", target) => Ok(Grouping::Across(target)),
        ("worst", Target::Record(field)) => Ok(Grouping::Worst(field)),
        (other, _) => Err(unknown(other)),
    };
    let top = |top: &FlatTop| {
        Ok::<_, String>(Top {
            n: top.n,
            by: Rank::Tally(named(&top.by)?),
            lowest: top.lowest,
            per_group: top.per_group,
        })
    };
    let mut reading = Reading {
        measure,
        population: (!flat.population.eq_ignore_ascii_case("default")).then(|| named(&flat.population)).transpose()?,
        cohort: scope.criteria(&flat.cohort)?,
        conditions: scope.criteria(&flat.conditions)?,
        groups: flat.groups.iter().map(group).collect::<Converted<_>>()?,
        top: flat.top.as_ref().map(top).transpose()?,
        ..Reading::default()
    };
    match focus {
        Some(dataset) => reading.records = Some(records(dataset, &flat.tests)?),
        None => reading.conditions.extend(scope.of_subject(&flat.tests)?),
    }
    Ok(reading)
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    catalog: &'a Catalog,
    subjects: &'a Dataset,
}

impl<'a> Scope<'a> {
    /// `None` for no name, and for the subject table, whose rows are not records.
    fn records_dataset(self, name: &str) -> Converted<Option<&'a Dataset>> {
        if name.is_empty() {
            return Ok(None);
        }
        let by_relation = || self.catalog.datasets.iter().find(|dataset| dataset.relation.eq_ignore_ascii_case(name));
        let dataset = self.catalog.dataset(name).or_else(by_relation);
        let dataset = dataset.ok_or_else(|| format!("This study has no dataset {name}."))?;
        Ok((dataset.name != self.subjects.name).then_some(dataset))
    }

    fn criteria(self, conditions: &[FlatCondition]) -> Converted<Vec<Criterion>> {
        let any = |condition: &FlatCondition| {
            condition.any_of.iter().map(|fact| self.criterion(fact)).collect::<Converted<_>>().map(Logic::any)
        };
        conditions.iter().filter(|condition| !condition.any_of.is_empty()).map(any).collect()
    }

    fn criterion(self, fact: &FlatFact) -> Converted<Criterion> {
        let criterion = match self.records_dataset(&fact.dataset)? {
            None if fact.tests.is_empty() => return Err("A condition tests nothing.".to_owned()),
            None => Logic::all(self.of_subject(&fact.tests)?),
            Some(dataset) if fact.at_least <= 1 => Logic::Is(Fact::Has(records(dataset, &fact.tests)?)),
            Some(dataset) => Logic::Is(Fact::Test(Test {
                field: Field::PerSubject {
                    pick: Pick::Count,
                    field: Field::Role(Role::SubjectId).into(),
                    records: records(dataset, &fact.tests)?,
                },
                check: Check::Compare(Op::AtLeast, fact.at_least.into()),
            })),
        };
        Ok(if fact.negated { criterion.negated() } else { criterion })
    }

    fn of_subject(self, tests: &[FlatTest]) -> Converted<Vec<Criterion>> {
        let criterion = |flat: &FlatTest| match flat.field.as_str() {
            "@status" => flat.any_of(|word| status(word).map(Fact::Status)),
            _ => Ok(flat.signed(Logic::Is(Fact::Test(flat.test(self.subjects)?)))),
        };
        tests.iter().map(criterion).collect()
    }
}

fn status(word: &str) -> Converted<Status> {
    Ok(match word {
        "discontinued_study" => Status::Discontinued(Exit::Study),
        "discontinued_treatment" => Status::Discontinued(Exit::Treatment),
        "completed_study" => Status::Completed(Exit::Study),
        "completed_treatment" => Status::Completed(Exit::Treatment),
        other => named(other)?,
    })
}

fn records(dataset: &Dataset, tests: &[FlatTest]) -> Converted<RecordSet> {
    let filters = tests.iter().map(|test| filter(dataset, test)).collect::<Converted<_>>()?;
    Ok(RecordSet { dataset: dataset.name.clone(), filters })
}

fn filter(dataset: &Dataset, flat: &FlatTest) -> Converted<Filter> {
    let detail = match flat.field.as_str() {
        "@is" => return flat.any_of(|word| named(word).map(Detail::Quality)),
        "@range" => return flat.any_of(|word| named(word).map(|side| Detail::Range { side, flag: None })),
        _ => match flat.test(dataset)? {
            Test { field: Field::Role(Role::Term), check: Check::OneOf(terms) } => {
                Detail::Terms(as_spelled(terms, dataset))
            }
            Test { field: Field::Role(Role::ParameterCode), check: Check::OneOf(codes) } => Detail::Parameters(codes),
            Test { field: Field::Role(Role::Visit), check: Check::OneOf(visits) } => Detail::Visits(visits),
            test => Detail::Test(test),
        },
    };
    Ok(flat.signed(Logic::Is(detail)))
}

/// Claude has not seen the reported terms, so it cannot know their letter case.
fn as_spelled(terms: Vec<String>, dataset: &Dataset) -> Vec<String> {
    let columns = [Role::Term, Role::ReportedTerm].map(|role| dataset.role(role));
    let spellings = |term: String| {
        let texts = columns.iter().flatten().flat_map(|column| column.texts());
        let found: BTreeSet<_> = texts.filter(|text| text.eq_ignore_ascii_case(&term)).map(str::to_owned).collect();
        if found.is_empty() { BTreeSet::from([term]) } else { found }
    };
    terms.into_iter().flat_map(spellings).collect()
}

fn is_about_subject(name: &str, subjects: &Dataset) -> bool {
    ["@arm", "@exit_reason", "@treatment_days"].contains(&name) || subjects.column(name).is_some()
}

/// A column that plays a role is named by it, so that the clinical rules for that role apply.
fn field(name: &str, dataset: &Dataset) -> Converted<Field> {
    Ok(match name {
        "@arm" => Field::Arm,
        "@exit_reason" => Field::ExitReason(Exit::Study),
        "@times_uln" => Field::Times(Role::UpperLimit),
        "@times_lln" => Field::Times(Role::LowerLimit),
        "@day" => Field::Role(Role::StartDay),
        _ if let Some(role) = name.strip_prefix('@') => Field::Role(named(role)?),
        _ => {
            let column = dataset.column(name).ok_or_else(|| format!("{} has no column {name}.", dataset.name))?;
            let plays = |role: &&Role| dataset.role(**role).is_some_and(|player| player.name == column.name);
            Role::ALL.iter().find(plays).map_or_else(|| Field::Column(column.name.clone()), |role| Field::Role(*role))
        }
    })
}

impl FlatTest {
    fn signed<T>(&self, logic: Logic<T>) -> Logic<T> {
        if matches!(self.op, FlatOp::NotIn | FlatOp::Present) { logic.negated() } else { logic }
    }

    fn any_of<T>(&self, convert: impl Fn(&str) -> Converted<T>) -> Converted<Logic<T>> {
        if !matches!(self.op, FlatOp::In | FlatOp::NotIn | FlatOp::Eq) || self.values.is_empty() {
            return Err(self.misfit());
        }
        let parts = self.values.iter().map(|word| convert(word).map(Logic::Is));
        Ok(self.signed(Logic::any(parts.collect::<Converted<_>>()?)))
    }

    fn misfit(&self) -> String {
        format!("The test of {} has the wrong values for its comparison.", self.field)
    }

    fn test(&self, dataset: &Dataset) -> Converted<Test> {
        let number = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        let is_text = dataset.column(&self.field).is_some_and(|column| column.kind == Kind::Text);
        let compared = |op, text: &String| match number(text) {
            Some(number) => Some(Check::Compare(op, number)),
            None => crate::disclosure::is_iso_date(text).then(|| Check::Date(op, text.clone())),
        };
        let check = match (self.op, self.values.as_slice()) {
            (FlatOp::Missing | FlatOp::Present, _) => Some(Check::Missing),
            (_, []) => None,
            (FlatOp::Eq, [one]) if !is_text && let Some(check) = compared(Op::Equal, one) => Some(check),
            (FlatOp::In | FlatOp::NotIn | FlatOp::Eq, values) => Some(Check::OneOf(values.to_vec())),
            (FlatOp::Lt, [one]) => compared(Op::Less, one),
            (FlatOp::Le, [one]) => compared(Op::AtMost, one),
            (FlatOp::Ge, [one]) => compared(Op::AtLeast, one),
            (FlatOp::Gt, [one]) => compared(Op::Greater, one),
            (FlatOp::Between, [low, high]) => {
                number(low).zip(number(high)).map(|(low, high)| Check::Between(low, high))
            }
            _ => None,
        };
        Ok(Test { field: field(&self.field, dataset)?, check: check.ok_or_else(|| self.misfit())? })
    }
}
