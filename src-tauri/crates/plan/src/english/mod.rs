//! A reading in plain English.

mod question;
mod records;

pub use question::censoring;
pub use records::records_noun;
pub use sage_catalog::values::listed;
use sage_catalog::{Catalog, Dataset, Role};

use crate::{Check, Criterion, Exit, Fact, Field, Logic, Op, Pick, Population, Side, Status, Test};

/// Puts one study's readings into words.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    catalog: &'a Catalog,
}

impl Population {
    pub fn title(self) -> &'static str {
        match self {
            Self::Safety => "Safety population",
            Self::IntentToTreat => "Intent-to-treat population",
            Self::FullAnalysis => "Full analysis set",
            Self::Randomized => "Randomized population",
            Self::Efficacy => "Efficacy population",
            Self::PerProtocol => "Per-protocol population",
            Self::Enrolled => "Enrolled population",
            Self::Screened => "Screened population",
        }
    }
}

impl Exit {
    pub fn title(self) -> &'static str {
        match self {
            Self::Study => "study",
            Self::Treatment => "treatment",
        }
    }
}

impl Side {
    pub fn title(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Low => "low",
            Self::Normal => "normal",
            Self::Abnormal => "abnormal",
        }
    }
}

impl Op {
    pub fn title(self) -> &'static str {
        match self {
            Self::Less => "under",
            Self::AtMost => "at most",
            Self::Equal => "exactly",
            Self::AtLeast => "at least",
            Self::Greater => "over",
        }
    }

    fn in_time(self) -> &'static str {
        match self {
            Self::Less => "before",
            Self::AtMost => "on or before",
            Self::Equal => "on",
            Self::AtLeast => "on or after",
            Self::Greater => "after",
        }
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

impl<'a> Words<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog }
    }

    fn check(self, dataset: &Dataset, field: &Field, check: &Check) -> String {
        match check {
            Check::OneOf(values) => listed(values, "or"),
            Check::Compare(op, number) => format!("{} {number}", op.title()),
            Check::Between(low, high) => format!("between {low} and {high}"),
            Check::Date(op, date) => format!("{} {date}", op.in_time()),
            Check::Against(op, other) => {
                let relation = match op {
                    _ if field.is_date() => op.in_time(),
                    Op::Equal => "equal to",
                    _ => op.title(),
                };
                format!("{relation} {}", self.field(dataset, other))
            }
            Check::Missing => "missing".to_owned(),
            Check::Yes => "yes".to_owned(),
        }
    }

    fn subject_check(self, field: &Field, check: &Check) -> String {
        self.catalog.subject_table().map(|subjects| self.check(subjects, field, check)).unwrap_or_default()
    }

    pub fn subject_field(self, field: &Field) -> String {
        self.catalog.subject_table().map(|subjects| self.field(subjects, field)).unwrap_or_default()
    }

    pub fn field(self, dataset: &Dataset, field: &Field) -> String {
        match field {
            Field::Role(role @ (Role::Term | Role::Class)) => records::hierarchy_name(dataset, *role).to_owned(),
            Field::Role(role) => role.title().to_owned(),
            Field::Column(name) => dataset.column(name).map_or(name.as_str(), |column| column.title()).to_owned(),
            Field::Arm => "arm".to_owned(),
            Field::ExitReason(exit) => format!("reason for discontinuing the {}", exit.title()),
            Field::ExitDay(exit) => format!("day of leaving the {}", exit.title()),
            Field::Times(limit) => format!("multiple of {}", records::limit_name(*limit)),
            Field::Reported(unit) => format!("value in {unit}"),
            Field::Converted(inner, unit) => format!("{} in {unit}", self.field(dataset, inner)),
            Field::ChangeFrom { reference, percent } => {
                format!("{}change from {}", if *percent { "percent " } else { "" }, self.kind_label(dataset, reference))
            }
            Field::Days { from, to } => format!("days from {} to {}", from.title(), to.title()),
            Field::In(inner, unit) => format!("{} in {}", self.field(dataset, inner), unit.name()),
            Field::Subject(inner) => format!("the subject's {}", self.subject_field(inner)),
            Field::Paired { field, filter } => {
                let which = self.filter(dataset, filter);
                format!(
                    "the {} {}{which}",
                    self.field(dataset, field),
                    if which.starts_with("at ") { "" } else { "of " }
                )
            }
            Field::Number(number) => number.to_string(),
            Field::Arithmetic(left, operator, right) => {
                let side = |field: &Field| match field {
                    Field::Arithmetic(..) => format!("({})", self.field(dataset, field)),
                    _ => self.field(dataset, field),
                };
                format!("{} {} {}", side(left), operator.sign().replace('*', "x"), side(right))
            }
            Field::Banded(inner, _) => format!("interval of {}", self.field(dataset, inner)),
            Field::PerSubject { pick, field, records } => {
                let inner = self
                    .catalog
                    .dataset(&records.dataset)
                    .map(|dataset| self.field(dataset, field))
                    .unwrap_or_default();
                let pick = match pick {
                    Pick::Count => return format!("number of {} per subject", self.records(records)),
                    Pick::Distinct => "number of different",
                    Pick::First => "first",
                    Pick::Last => "last",
                    Pick::Highest => "highest",
                    Pick::Lowest => "lowest",
                    Pick::Mean => "mean",
                    Pick::Sum => "total",
                };
                format!("{pick} {inner} of {} per subject", self.records(records))
            }
        }
    }

    /// What is said of subjects who meet a criterion: "were female", "had no serious adverse events".
    pub fn criterion(self, criterion: &Criterion) -> String {
        match criterion {
            Logic::Is(fact) => self.fact(fact, true),
            Logic::Not(inner) => match inner.as_ref() {
                Logic::Is(fact) => self.fact(fact, false),
                Logic::Any(parts) => self.criteria(&parts.iter().cloned().map(Logic::negated).collect::<Vec<_>>()),
                other => format!("were not among those who {}", self.criterion(other)),
            },
            Logic::Any(parts) => {
                let part = |part: &Criterion| match part {
                    Logic::All(_) => format!("({})", self.criterion(part)),
                    _ => self.criterion(part),
                };
                parts.iter().map(part).collect::<Vec<_>>().join(" or ")
            }
            Logic::All(parts) => self.criteria(parts),
        }
    }

    pub fn criteria(self, criteria: &[Criterion]) -> String {
        let part = |part: &Criterion| match part {
            Logic::Any(_) if criteria.len() > 1 => format!("({})", self.criterion(part)),
            _ => self.criterion(part),
        };
        criteria.iter().map(part).collect::<Vec<_>>().join(" and also ")
    }

    fn fact(self, fact: &Fact, holds: bool) -> String {
        let either =
            |yes: &str, no: &str, rest: &str| format!("{} {rest}", if holds { yes } else { no }).trim_end().to_owned();
        match fact {
            Fact::Has(records) => self.having(records, holds),
            Fact::HasOnly { records, only } => {
                let dataset = self.catalog.dataset(&records.dataset);
                let only = dataset.map(|dataset| self.filter(dataset, only)).unwrap_or_default();
                format!(
                    "had {} that were {}all {only}",
                    self.records(records),
                    if holds { "" } else { "absent or not " }
                )
            }
            Fact::Status(Status::Discontinued(exit)) => {
                either("discontinued the", "did not discontinue the", exit.title())
            }
            Fact::Status(Status::Completed(exit)) => either("completed the", "did not complete the", exit.title()),
            Fact::Status(Status::Ongoing(exit)) => {
                either("were ongoing in the", "were not ongoing in the", exit.title())
            }
            Fact::Status(Status::In(population)) => either("were in the", "were not in the", population.title()),
            Fact::Status(Status::Died) => either("died", "did not die", ""),
            Fact::Status(Status::ScreenFailure) => either("were", "were not", "screen failures"),
            Fact::Status(Status::NewSubject) => either("were", "were not", "new since the last cut"),
            Fact::Status(Status::RecordsChanged) => either("had", "did not have", "any change since the last cut"),
            Fact::Status(Status::NewlyDead) => either("were", "were not", "recorded as dead since the last cut"),
            Fact::Status(Status::NewlyWithdrawn) => {
                either("were", "were not", "recorded as withdrawn since the last cut")
            }
            Fact::Status(Status::ArmsDiffer) => {
                either("had", "did not have", "an actual treatment different from the planned treatment")
            }
            Fact::Test(Test { field, check: wanted }) => match (field, wanted) {
                (Field::Role(Role::Sex), Check::OneOf(values))
                    if let [only] = values.as_slice()
                        && let Some(sex) = sex_name(only) =>
                {
                    either("were", "were not", sex)
                }
                (Field::Role(Role::Age), Check::Compare(..) | Check::Between(..)) => {
                    either("were aged", "were not aged", &self.subject_check(field, wanted))
                }
                (Field::Role(Role::SubjectId), _) => {
                    either("were subject", "were not subject", &self.subject_check(field, wanted))
                }
                (Field::Arm, _) => {
                    either("were in the", "were not in the", &format!("{} arm", self.subject_check(field, wanted)))
                }
                (Field::ExitReason(exit), Check::OneOf(_)) => either(
                    "discontinued the",
                    "did not discontinue the",
                    &format!("{} due to {}", exit.title(), self.subject_check(field, wanted)),
                ),
                (Field::PerSubject { pick: Pick::Count, records, .. }, _) => either(
                    "had",
                    "did not have",
                    &format!("{} {}", self.subject_check(field, wanted), self.records(records)),
                ),
                (Field::In(inner, unit), _) => either(
                    "had",
                    "did not have",
                    &format!("{} {} {}", self.subject_field(inner), self.subject_check(field, wanted), unit.name()),
                ),
                _ => either(
                    "had",
                    "did not have",
                    &format!("{} {}", self.subject_field(field), self.subject_check(field, wanted)),
                ),
            },
        }
    }

    /// The name of one of the groups that are compared: the data's own value where it is just that.
    pub fn cohort_label(self, cohort: &Criterion) -> String {
        match cohort {
            Logic::Is(Fact::Test(Test { check: Check::OneOf(values), .. })) => values.join(" + "),
            other => {
                let said = self.criterion(other);
                capitalised(said.strip_prefix("were ").unwrap_or(&said))
            }
        }
    }
}

fn sex_name(value: &str) -> Option<&'static str> {
    match value.to_uppercase().as_str() {
        "F" | "FEMALE" => Some("female"),
        "M" | "MALE" => Some("male"),
        _ => None,
    }
}
