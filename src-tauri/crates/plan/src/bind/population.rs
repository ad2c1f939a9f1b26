//! Who is in the denominator, and which arm they are counted under.

use sage_catalog::values::is_unassigned;
use sage_catalog::{Catalog, Column, Dataset, Role, Structure, Topic};

use super::{Binder, Bound, lacks};
use crate::algebra::{Condition, Value};
use crate::{ArmBasis, Fact, Field, Grouping, Method, Population, Reading, RecordSet, Standard, Status};

/// Safety for any question that involves events, labs, vitals, medications, history, exposure or deaths; efficacy
/// for efficacy parameters; otherwise intent-to-treat. Screen failures are counted only when asked for.
pub(super) fn default_for(reading: &Reading, catalog: &Catalog) -> Population {
    let has_status = |status| reading.facts().any(|fact| *fact == Fact::Status(status));
    let datasets: Vec<_> =
        reading.record_sets().into_iter().filter_map(|records| catalog.dataset(&records.dataset)).collect();
    let is_safety_field = |field: &Field| match field {
        Field::Role(role) => [
            Role::TreatmentDays,
            Role::CumulativeDose,
            Role::FirstDose,
            Role::LastDose,
            Role::DeathFlag,
            Role::DeathDate,
            Role::DeathCause,
        ]
        .contains(role),
        Field::Column(name) => {
            catalog.subject_table().and_then(|table| table.column(name)).is_some_and(is_about_dosing_or_death)
        }
        _ => false,
    };
    let is_exposure_adjusted =
        reading.analysis.as_ref().is_some_and(|analysis| analysis.method == Method::ExposureAdjusted);
    let of_measures: Vec<_> = reading.measures.iter().map(|own| default_for(own, catalog)).collect();
    if has_status(Status::ScreenFailure)
        || has_status(Status::NewSubject)
        || has_status(Status::RecordsChanged)
        || of_measures.contains(&Population::Screened)
        || reading.standard == Some(Standard::Profile)
    {
        Population::Screened
    } else if has_status(Status::Died)
        || has_status(Status::NewlyDead)
        || is_exposure_adjusted
        || of_measures.contains(&Population::Safety)
        || reading.standard == Some(Standard::Exposure)
        || datasets.iter().any(|dataset| is_safety(dataset))
        || reading.record_sets().into_iter().any(|records| times_an_adverse_event(records, catalog))
        || reading.subject_fields().into_iter().any(is_safety_field)
    {
        Population::Safety
    } else if of_measures.contains(&Population::Efficacy)
        || datasets.iter().any(|dataset| dataset.topic() == Topic::Efficacy)
    {
        Population::Efficacy
    } else {
        Population::IntentToTreat
    }
}

fn is_about_dosing_or_death(column: &Column) -> bool {
    let label = column.title().to_lowercase();
    ["dose", "exposure", "death", "compliance", "cycles"].iter().any(|word| label.contains(word))
        && !["prior", "baseline", "background", "previous"].iter().any(|word| label.contains(word))
}

/// A time-to-event dataset may hold efficacy and safety endpoints together.
fn times_an_adverse_event(records: &RecordSet, catalog: &Catalog) -> bool {
    let Some(dataset) = catalog.dataset(&records.dataset).filter(|own| own.structure() == Structure::TimeToEvent)
    else {
        return false;
    };
    records.parameters().into_iter().filter_map(|code| dataset.parameter(code)).any(|parameter| {
        let sources = dataset.column("SRCDOM").map_or(&[][..], |column| parameter.values_of(column));
        let name = parameter.name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphabetic());
        sources.iter().any(|source| source.ends_with("AE"))
            || name.contains("adverse event")
            || words.any(|word| ["ae", "sae", "teae", "aesi", "toxicity"].contains(&word))
    })
}

fn is_safety(dataset: &Dataset) -> bool {
    let stem = dataset.name.strip_prefix("AD").unwrap_or(&dataset.name);
    match dataset.topic() {
        Topic::Subjects | Topic::Disposition => false,
        Topic::Efficacy if dataset.structure() == Structure::TimeToEvent => {
            let from_events =
                dataset.column("SRCDOM").is_some_and(|source| source.texts().any(|name| name.ends_with("AE")));
            from_events && dataset.parameters.len() == 1 || stem.contains("AE") || stem.contains("SAF")
        }
        Topic::Efficacy => ["FA", "PC", "PP", "PE"].iter().any(|domain| stem.starts_with(domain)),
        Topic::Other => dataset.structure() == Structure::Occurrence && !["DV", "SV", "SE"].contains(&stem),
        _ => true,
    }
}

/// The study's treatment arms, planned or actual: controls first, then by name with numbers in order.
pub fn arms(catalog: &Catalog) -> Vec<String> {
    let columns = catalog
        .subject_table()
        .into_iter()
        .flat_map(|table| [table.role(Role::PlannedArm), table.role(Role::ActualArm)]);
    let later = [Role::PlannedArm, Role::ActualArm].into_iter().filter(|_| catalog.changes_treatment());
    let mut arms: Vec<_> = columns
        .flatten()
        .chain(later.flat_map(|role| catalog.period_arms(role)))
        .flat_map(Column::texts)
        .filter(|arm| !is_unassigned(arm))
        .map(str::to_owned)
        .collect();
    arms.sort_by_cached_key(|arm| super::order::of_arm(arm));
    arms.dedup();
    arms
}

/// The populations that a study defines, or that a default can stand in for.
pub fn populations(catalog: &Catalog) -> Vec<Population> {
    let has = |role| catalog.subject_table().is_some_and(|table| table.role(role).is_some());
    let defined = [
        (Population::Screened, has(Role::SubjectId)),
        (Population::IntentToTreat, has(Role::SubjectId)),
        (Population::FullAnalysis, has(Role::FullAnalysisFlag)),
        (Population::Safety, has(Role::SafetyFlag) || has(Role::FirstDose)),
        (Population::Efficacy, has(Role::EfficacyFlag)),
        (Population::PerProtocol, has(Role::PerProtocolFlag)),
    ];
    defined.into_iter().filter_map(|(population, is_defined)| is_defined.then_some(population)).collect()
}

impl<'a> Binder<'a> {
    /// A population's condition, and how the study tells it.
    pub(super) fn population(&mut self, population: Population) -> Bound<(Condition, String)> {
        let [intended, full, randomized] = [Role::IntentToTreatFlag, Role::FullAnalysisFlag, Role::RandomizedFlag];
        let flags: &[Role] = match population {
            Population::Safety => &[Role::SafetyFlag],
            Population::IntentToTreat => &[intended, full, randomized],
            Population::FullAnalysis => &[full, intended, randomized],
            Population::Randomized => &[randomized, intended],
            Population::Efficacy => &[Role::EfficacyFlag, intended, full, randomized],
            Population::PerProtocol => &[Role::PerProtocolFlag],
            Population::Enrolled => &[Role::EnrolledFlag, intended, full, randomized],
            Population::Screened => &[],
        };
        let subjects = self.subjects;
        if let Some(flag) = flags.iter().find_map(|role| subjects.role(*role)) {
            return Ok((self.is_set(self.subject_source(), flag), format!("{} = '{}'", flag.name, flag.yes())));
        }
        Ok(match (population, subjects.role(Role::PlannedArm)) {
            (Population::Safety, _) => {
                let date =
                    subjects.role(Role::FirstDose).ok_or_else(|| lacks("safety population flag or first-dose date"))?;
                (
                    Condition::present(Value::Subject(date.name.clone())),
                    format!("subjects with a first-dose date, {}", date.name),
                )
            }
            (Population::PerProtocol, _) => return Err(lacks(Role::PerProtocolFlag.title())),
            (Population::Screened, _) | (_, None) => (Condition::ALWAYS, format!("every subject in {}", subjects.name)),
            (_, Some(arm)) => (self.unassigned(arm).negated(), format!("subjects assigned to an arm, {}", arm.name)),
        })
    }

    /// No planned arm, or one that stands for a screen failure.
    pub(super) fn unassigned(&self, planned: &Column) -> Condition {
        let arm = Value::Subject(planned.name.clone());
        let marks = planned.texts().filter(|arm| is_unassigned(arm)).map(str::to_owned).collect();
        Condition::Any(vec![Condition::Missing(arm.clone()), Condition::OneOf(arm, marks)])
    }

    /// Actual treatment in the safety population and planned in the others, or the one that the study has.
    pub(super) fn arm_column(&self) -> Bound<&'a Column> {
        let (wanted, other) = match self.arm_basis {
            ArmBasis::Actual => (Role::ActualArm, Role::PlannedArm),
            ArmBasis::Planned => (Role::PlannedArm, Role::ActualArm),
        };
        let fallback = self.subjects.role(other).filter(|_| self.reading.arm_basis.is_none());
        self.column(self.subjects, wanted).or_else(|lacking| fallback.ok_or(lacking))
    }

    pub(super) fn note_defaults(&mut self, population: Population, basis: &str) {
        let reading = self.reading;
        if reading.population.is_none() {
            self.assume(format!("The question names no population, so it uses the {} ({basis}).", population.title()));
        }
        let uses_arm =
            reading.subject_fields().contains(&&Field::Arm) || reading.groups.contains(&Grouping::By(Field::Arm));
        if let (true, None, Ok((_, column))) = (uses_arm, reading.arm_basis, self.arm()) {
            let is_actual = self.subjects.role(Role::ActualArm) == Some(column)
                || self.catalog.period_arms(Role::ActualArm).contains(&column);
            let (used, other, basis) = if is_actual {
                ("actual", "planned", ArmBasis::Planned)
            } else {
                ("planned", "actual", ArmBasis::Actual)
            };
            let alternative = super::Alternative::new(
                format!("By {used} treatment"),
                format!("By {other} treatment"),
                Reading { arm_basis: Some(basis), ..reading.clone() },
            );
            self.assume_or(format!("Arms are by {used} treatment ({}).", column.name), Some(alternative));
        }
    }
}
