//! Binds a reading to a study, applying each clinical default and recording that it did.

mod caveats;
mod disposition;
mod fields;
mod findings;
mod groups;
mod output;
mod population;
mod records;
mod statistics;

pub(crate) use caveats::SERIOUSNESS_CRITERIA;
pub(crate) use disposition::exit_reasons;
pub use disposition::exits;
pub use fields::single_doses;
pub use findings::sibling_labs;
pub use population::{arms, is_control, populations};
use sage_catalog::{Catalog, Column, Dataset, Role, Structure, Topic};
pub use statistics::control_arm;

use crate::algebra::{Condition, Named, PLAN_VERSION, Plan, Records};
use crate::{ArmBasis, Criterion, Fact, Logic, Population, Reading, RecordSet};

/// A plan, with everything that a reviewer must be told about how it was made.
#[derive(Debug, Clone, PartialEq)]
pub struct Binding {
    pub plan: Plan,
    pub population: Population,
    /// How the study tells who is in the population.
    pub population_basis: String,
    pub arm_basis: ArmBasis,
    pub assumptions: Vec<Assumption>,
    pub caveats: Vec<Caveat>,
    /// The unit of the summarised value.
    pub unit: Option<String>,
    /// The columns that describe a subject in a listing.
    pub subject_columns: Vec<Named>,
    /// The columns that describe one of the plan's records in a listing.
    pub record_columns: Vec<Named>,
    /// The groups that could be the control instead.
    pub other_controls: Vec<String>,
}

/// A default that the question left open.
#[derive(Debug, Clone, PartialEq)]
pub struct Assumption {
    pub text: String,
    pub alternative: Option<Alternative>,
}

/// The other way to read what a default settled.
#[derive(Debug, Clone, PartialEq)]
pub struct Alternative {
    /// The default, in a few words.
    pub instead_of: String,
    pub text: String,
    pub reading: Reading,
}

impl Alternative {
    fn new(instead_of: impl Into<String>, text: impl Into<String>, reading: Reading) -> Self {
        Self { instead_of: instead_of.into(), text: text.into(), reading }
    }
}

/// A way in which the data could mislead.
#[derive(Debug, Clone, PartialEq)]
pub struct Caveat {
    /// With a probe, `{records}` and `{subjects}` stand for its counts.
    pub text: String,
    /// A count to run first. The caveat holds only if it finds records.
    pub probe: Option<Plan>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unbound {
    #[error("{0}")]
    NotInStudy(String),
    /// The reading makes no sense, such as the mean of a column of text.
    #[error("{0}")]
    Incoherent(String),
}

type Bound<T> = Result<T, Unbound>;

pub fn bind(reading: &Reading, catalog: &Catalog) -> Bound<Binding> {
    let subjects = catalog.subject_table().ok_or_else(|| lacks("subject-level dataset (ADSL or DM)"))?;
    let population = reading.population.unwrap_or_else(|| population::default_for(reading, catalog));
    let usual_arm = if population == Population::Safety { ArmBasis::Actual } else { ArmBasis::Planned };
    let mut binder = Binder {
        catalog,
        subjects,
        reading,
        arm_basis: reading.arm_basis.unwrap_or(usual_arm),
        assumptions: Vec::new(),
        cautions: Vec::new(),
    };
    let (in_population, population_basis) = binder.population(population)?;
    let cohort = binder.criteria(&reading.cohort)?;
    let conditions = binder.criteria(&reading.conditions)?;
    let focus = reading.records.as_ref().map(|records| binder.focus(records)).transpose()?;
    let is_events =
        |dataset: &Dataset| dataset.topic() == Topic::Events || dataset.structure() == Structure::TimeToEvent;
    let mut plan = Plan {
        version: PLAN_VERSION,
        subjects: subjects.relation.clone(),
        subject_id: binder.column(subjects, Role::SubjectId)?.name.clone(),
        population: in_population,
        cohort,
        conditions,
        records_name: if binder.focus_source().is_ok_and(|source| is_events(source.dataset)) {
            "events"
        } else {
            "records"
        }
        .to_owned(),
        records: focus,
        output: crate::algebra::Output::Count { distinct: None },
        groups: Vec::new(),
        having: reading.having,
        top: None,
        statistics: None,
    };
    binder.groups(&mut plan)?;
    if plan.having.is_some() && plan.groups.is_empty() && reading.standard.is_none() {
        return Err(Unbound::Incoherent("The question does not say which groups that limit is for.".to_owned()));
    }
    let unit = binder.output(&mut plan)?;
    plan.statistics = binder.statistics(&mut plan)?;
    let other_controls = binder.other_controls(&plan);
    binder.note_defaults(population, &population_basis);
    let caveats = binder.caveats(&plan);
    let (subject_columns, record_columns) = (binder.subject_columns(), binder.record_columns().unwrap_or_default());
    let Binder { arm_basis, assumptions, .. } = binder;
    Ok(Binding {
        plan,
        population,
        population_basis,
        arm_basis,
        assumptions,
        caveats,
        unit,
        subject_columns,
        record_columns,
        other_controls,
    })
}

struct Binder<'a> {
    catalog: &'a Catalog,
    subjects: &'a Dataset,
    reading: &'a Reading,
    arm_basis: ArmBasis,
    assumptions: Vec<Assumption>,
    cautions: Vec<String>,
}

/// Where a field is looked up: the subject table, or a set of records.
#[derive(Clone, Copy)]
struct Source<'a> {
    dataset: &'a Dataset,
    records: Option<&'a RecordSet>,
}

fn lacks(what: impl std::fmt::Display) -> Unbound {
    Unbound::NotInStudy(format!("This study has no {what}."))
}

/// Conditions in one order and without repeats, so that the order of a question's clauses changes nothing.
fn canonical(conditions: Vec<Condition>) -> Vec<Condition> {
    let mut flat = Vec::new();
    for condition in conditions {
        match condition {
            Condition::All(parts) => flat.extend(canonical(parts)),
            other => flat.push(other),
        }
    }
    sorted(flat)
}

fn sorted(mut conditions: Vec<Condition>) -> Vec<Condition> {
    conditions.sort_by_cached_key(|condition| format!("{condition:?}"));
    conditions.dedup();
    conditions
}

impl<'a> Binder<'a> {
    fn subject_source(&self) -> Source<'a> {
        Source { dataset: self.subjects, records: None }
    }

    fn source<'r>(&self, records: &'r RecordSet) -> Bound<Source<'r>>
    where
        'a: 'r,
    {
        let dataset =
            self.catalog.dataset(&records.dataset).ok_or_else(|| lacks(format!("dataset {}", records.dataset)))?;
        Ok(Source { dataset, records: Some(records) })
    }

    fn focus_source(&self) -> Bound<Source<'a>> {
        let missing = || Unbound::Incoherent("The question does not say which records to use.".to_owned());
        self.source(self.reading.records.as_ref().ok_or_else(missing)?)
    }

    /// The column that plays a role, or a refusal that says what the study has instead.
    fn column<'d>(&self, dataset: &'d Dataset, role: Role) -> Bound<&'d Column> {
        dataset.role(role).ok_or_else(|| {
            let instead = match role {
                Role::Grade if dataset.role(Role::Severity).is_some() => {
                    " It records severity (mild, moderate, severe) instead."
                }
                Role::Severity if dataset.role(Role::Grade).is_some() => " It records toxicity grade instead.",
                _ => "",
            };
            Unbound::NotInStudy(match dataset.candidates(role).next() {
                Some(empty) => {
                    format!("In this study, {} ({}.{}) is empty.{instead}", role.title(), dataset.name, empty.name)
                }
                None => format!("This study has no {} in {}.{instead}", role.title(), dataset.name),
            })
        })
    }

    fn assume(&mut self, text: impl Into<String>) {
        self.assume_or(text, None);
    }

    fn assume_or(&mut self, text: impl Into<String>, alternative: Option<Alternative>) {
        let text = text.into();
        if self.assumptions.iter().all(|assumption| assumption.text != text) {
            self.assumptions.push(Assumption { text, alternative });
        }
    }

    fn caution(&mut self, text: String) {
        if !self.cautions.contains(&text) {
            self.cautions.push(text);
        }
    }

    fn criteria(&mut self, criteria: &[Criterion]) -> Bound<Vec<Condition>> {
        Ok(canonical(criteria.iter().map(|criterion| self.criterion(criterion)).collect::<Bound<_>>()?))
    }

    fn criterion(&mut self, criterion: &Criterion) -> Bound<Condition> {
        Ok(match criterion {
            Logic::Is(Fact::Test(test)) => self.test(self.subject_source(), test)?,
            Logic::Is(Fact::Status(status)) => self.status(*status)?,
            Logic::Is(Fact::Has(records)) => Condition::Has(self.records(records)?),
            Logic::Is(Fact::HasOnly { records, only }) => {
                let all = self.records(records)?;
                let other = self.filter(self.source(records)?, only)?.negated();
                let others = Records { filter: [all.filter.clone(), vec![other]].concat(), ..all.clone() };
                Condition::All(vec![Condition::Has(all), Condition::Has(others).negated()])
            }
            Logic::Not(inner) => match inner.as_ref() {
                Logic::Is(Fact::Test(test)) => self.negated_test(self.subject_source(), test)?,
                other => self.criterion(other)?.negated(),
            },
            Logic::Any(parts) => {
                Condition::any(sorted(parts.iter().map(|part| self.criterion(part)).collect::<Bound<_>>()?))
            }
            Logic::All(parts) => Condition::all(self.criteria(parts)?),
        })
    }
}
