//! Binds a reading to a study, applying each clinical default and recording that it did.

mod baseline;
mod carried;
mod caveats;
mod checks;
mod choices;
mod contradiction;
mod control;
mod disposition;
mod dosing;
mod endpoints;
mod expressions;
mod fields;
mod findings;
mod groups;
mod incidence;
mod models;
mod occurrences;
mod order;
mod output;
mod passing;
mod periods;
mod places;
mod population;
mod qualifiers;
mod records;
mod relations;
mod repairs;
mod standing;
mod statistics;
mod subgroups;
mod timing;
mod units;

use std::collections::BTreeSet;

pub use caveats::{Caveat, Effect};
pub use choices::Choice;
pub use control::{CONTROL, UNNAMED_ACTIVE, UNNAMED_CONTROL, control_arm, control_choice, is_control, is_placebo};
pub(crate) use disposition::exit_reasons;
pub use disposition::exits;
pub use dosing::{can_add_up_doses, single_doses};
pub use findings::sibling_labs;
pub use models::stratification_factors;
use periods::Periods;
pub use population::{arms, populations};
use sage_catalog::values::{listed, mentions};
use sage_catalog::{Catalog, Column, Dataset, Role, Structure, Topic};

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
    /// What the data leave open, settled or not.
    pub choices: Vec<Choice>,
    /// Whether the plan takes each subject to have one value in each group.
    pub is_one_value_each: bool,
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
    let repeated = models::as_repeated_measures(reading, catalog);
    let reading = repeated.as_ref().unwrap_or(reading);
    let subjects = catalog.subject_table().ok_or_else(|| lacks("subject-level dataset (ADSL or DM)"))?;
    let population = reading.population.unwrap_or_else(|| population::default_for(reading, catalog));
    // ADSL often leaves out the screen failures that DM holds.
    let is_of_everyone = population == Population::Screened
        && reading.standard.is_none()
        && crate::standard::subject_of(reading).is_none();
    match catalog.dataset("DM").filter(|dm| is_of_everyone && dm.subjects > subjects.subjects) {
        Some(dm) => bind_to(reading, catalog, dm, population),
        None => bind_to(reading, catalog, subjects, population),
    }
}

fn bind_to(reading: &Reading, catalog: &Catalog, subjects: &Dataset, population: Population) -> Bound<Binding> {
    let usual_arm = if population == Population::Safety { ArmBasis::Actual } else { ArmBasis::Planned };
    let mut binder = Binder {
        catalog,
        subjects,
        reading,
        arm_basis: reading.arm_basis.unwrap_or(usual_arm),
        periods: Periods::First,
        told: Told::default(),
        splits: Vec::new(),
        averaged: Vec::new(),
        reached: BTreeSet::new(),
        in_time_at_risk: None,
    };
    binder.periods = binder.find_periods();
    let (in_population, population_basis) = binder.population(population)?;
    let mut cohort = binder.criteria(&reading.cohort)?;
    cohort.extend(binder.note_periods(population));
    // What a derived time is the time to selects no one.
    let is_derived = reading.derives_a_time(catalog);
    let conditions =
        binder.criteria(if is_derived && reading.records.is_none() { &[] } else { &reading.conditions })?;
    let focus = reading.records.as_ref().filter(|_| !is_derived).map(|records| binder.focus(records)).transpose()?;
    let is_events =
        |dataset: &Dataset| dataset.topic() == Topic::Events || dataset.structure() == Structure::TimeToEvent;
    let mut plan = Plan {
        version: PLAN_VERSION,
        subjects: subjects.relation.clone(),
        subject_id: binder.column(subjects, Role::SubjectId)?.name.clone(),
        population: in_population,
        cohort,
        conditions,
        records_name: if is_derived || binder.focus_source().is_ok_and(|source| is_events(source.dataset)) {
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
        repairs: Default::default(),
        treatments: binder.treatments(),
    };
    contradiction::refuse(&plan)?;
    binder.groups(&mut plan)?;
    binder.limit_groups(&mut plan)?;
    let unit = binder.output(&mut plan)?;
    plan.statistics = binder.statistics(&mut plan)?;
    let other_controls = binder.other_controls(&plan);
    binder.note_assessed();
    binder.note_defaults(population, &population_basis);
    let (subject_columns, record_columns) =
        binder.quietly(|binder| (binder.subject_columns(), binder.record_columns().unwrap_or_default()));
    binder.add_repairs(&mut plan, subject_columns.iter().chain(&record_columns).map(|named| &named.value));
    binder.note_repairs(&plan);
    let (caveats, is_one_value_each) = (binder.caveats(&plan), binder.is_one_value_each());
    let Binder { arm_basis, told: Told { assumptions, choices, .. }, .. } = binder;
    Ok(Binding {
        plan,
        population,
        population_basis,
        arm_basis,
        assumptions,
        caveats,
        choices,
        is_one_value_each,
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
    periods: Periods,
    told: Told,
    /// The columns of the reading's records whose values must not be pooled.
    splits: Vec<String>,
    /// The sets and parameter codes whose repeats are averaged, each with the records to average.
    averaged: Vec<(RecordSet, String, Records)>,
    /// Each relation and parameter code that any records are drawn from.
    reached: BTreeSet<(String, String)>,
    /// What an event must meet to count toward an incidence.
    in_time_at_risk: Option<Condition>,
}

/// What the reviewer will be told or asked.
#[derive(Clone, Default)]
struct Told {
    assumptions: Vec<Assumption>,
    caveats: Vec<Caveat>,
    probes: Vec<caveats::Probe>,
    choices: Vec<Choice>,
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

/// Names the columns whose labels have the longest word of a role's title, and that play no role of their own.
fn near(dataset: &Dataset, role: Role) -> String {
    let word =
        role.title().split(' ').filter(|word| !["flag", "population"].contains(word)).max_by_key(|word| word.len());
    let stem: String = word.unwrap_or_default().chars().take(7).collect();
    let is_near = |column: &&Column| {
        !column.is_empty()
            && mentions(column.title(), &[&stem])
            && Role::ALL.iter().all(|role| dataset.role(*role) != Some(*column))
    };
    let near: Vec<_> =
        dataset.columns.iter().filter(is_near).take(3).map(|column| format!("\"{}\"", column.title())).collect();
    if near.is_empty() {
        String::new()
    } else {
        format!(" It does have {}, which you can ask about by name.", listed(&near, "and"))
    }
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
                _ => &near(dataset, role),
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
        if self.told.assumptions.iter().all(|assumption| assumption.text != text) {
            self.told.assumptions.push(Assumption { text, alternative });
        }
    }

    /// One more way to read what a default settled.
    fn offer(&mut self, text: String, alternative: Alternative) {
        let assumption = Assumption { text, alternative: Some(alternative) };
        self.told.assumptions.extend((!self.told.assumptions.contains(&assumption)).then_some(assumption));
    }

    fn tell(&mut self, text: impl Into<String>, effect: Effect) {
        let text = text.into();
        if self.told.caveats.iter().all(|caveat| caveat.text != text) {
            self.told.caveats.push(Caveat { text, effect, probe: None, rest: None });
        }
    }

    fn caution(&mut self, text: impl Into<String>) {
        self.tell(text, Effect::Note);
    }

    fn doubt(&mut self, text: impl Into<String>) {
        self.tell(text, Effect::Doubt);
    }

    /// Binds something that is no part of the answer, so that what it assumes or leaves open is not either.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (self.told.clone(), self.splits.clone(), self.averaged.clone());
        let done = work(self);
        (self.told, self.splits, self.averaged) = kept;
        done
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
