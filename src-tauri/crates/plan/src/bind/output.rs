//! What a plan computes or lists.

use sage_catalog::{Column, Role, Structure};

use super::groups::{add_group, cases, free_name};
use super::{Binder, Bound, Source, Unbound, canonical};
use crate::algebra::{Condition, Named, Output, Plan, RankBy, Ranking, Value};
use crate::english::{Words, capitalised};
use crate::{Detail, Field, Measure, Quality, Rank, Shown, Statistic, Tally, Target, Unit};

const SUBJECT_ROLES: [Role; 3] = [Role::Site, Role::Sex, Role::Age];
const OCCURRENCE_ROLES: [Role; 16] = [
    Role::StartDay,
    Role::Term,
    Role::ReportedTerm,
    Role::Class,
    Role::StartDate,
    Role::EndDate,
    Role::Severity,
    Role::Grade,
    Role::Serious,
    Role::Causality,
    Role::Outcome,
    Role::Action,
    Role::Emergent,
    Role::Dose,
    Role::DoseUnit,
    Role::Route,
];
const FINDINGS_ROLES: [Role; 14] = [
    Role::ParameterName,
    Role::StartDay,
    Role::Visit,
    Role::TimePoint,
    Role::Position,
    Role::Value,
    Role::TextValue,
    Role::Unit,
    Role::Change,
    Role::LowerLimit,
    Role::UpperLimit,
    Role::RangeFlag,
    Role::Grade,
    Role::Censored,
];

/// Adds a column to a listing unless it is there, and gives its name.
fn add_column(columns: &mut Vec<Named>, mut named: Named) -> String {
    if let Some(there) = columns.iter().find(|column| column.value == named.value) {
        return there.name.clone();
    }
    named.name = free_name(&named.name, columns.iter().map(|column| column.name.as_str()));
    let name = named.name.clone();
    columns.push(named);
    name
}

fn listed(source: Source, column: &Column) -> Named {
    Named { name: column.name.clone(), label: column.title().to_owned(), value: source.value(column) }
}

impl<'a> Binder<'a> {
    /// Sets the plan's output and ranking, and gives the unit of its values.
    pub(super) fn output(&mut self, plan: &mut Plan) -> Bound<Option<String>> {
        let mut unit = None;
        plan.output = match &self.reading.measure {
            Measure::Count(_) | Measure::Exists => Output::Count { distinct: None },
            Measure::Distinct(target) => {
                let name = if *target.field() == Field::Role(Role::Site) { "sites" } else { "terms" };
                let mut named = Named { name: name.to_owned(), ..self.named(target)? };
                if *target == Target::Record(Field::Role(Role::Term)) {
                    named.value =
                        Value::Cases(vec![(self.quality(self.focus_source()?, Quality::Coded)?, named.value)]);
                }
                Output::Count { distinct: Some(named) }
            }
            Measure::Share(part) => {
                let source = self.focus_source()?;
                Output::Share(Condition::all(canonical(
                    part.iter().map(|filter| self.filter(source, filter)).collect::<Bound<_>>()?,
                )))
            }
            Measure::Summary { of, statistics } => {
                if let [only] = of.as_slice() {
                    unit = self.unit(self.target_source(only)?, only.field());
                }
                let others = statistics.iter().copied().filter(|own| *own >= Statistic::GeometricMean);
                let others = Vec::from_iter(std::collections::BTreeSet::from_iter(others));
                Output::Summary { value: self.summarised(plan, of)?, sum: statistics.contains(&Statistic::Sum), others }
            }
            Measure::List(unit) if !self.reading.shown.is_empty() => {
                let columns = self.shown_columns();
                if *unit == Unit::Subjects { Output::Subjects(columns) } else { Output::Records(columns) }
            }
            Measure::List(Unit::Subjects) => Output::Subjects(self.subject_columns()),
            Measure::List(Unit::Records) => Output::Records(self.record_columns()?),
            Measure::Survival { unit: wanted, at } => {
                let (time, event);
                (time, event, unit) = self.time_to_event(plan, *wanted)?;
                let at = at.map(|at| self.on_the_curve(at)).transpose()?;
                Output::Survival {
                    time,
                    event,
                    at,
                    is_reversed: self.reading.method() == Some(crate::Method::FollowUp),
                }
            }
        };
        self.keep_unlike_values_apart(plan)?;
        plan.top = self.ranking(plan)?;
        Ok(unit)
    }

    pub(super) fn target_source(&self, target: &Target) -> Bound<Source<'a>> {
        match target {
            Target::Subject(_) => Ok(self.subject_source()),
            Target::Record(_) => self.focus_source(),
        }
    }

    fn named(&mut self, target: &Target) -> Bound<Named> {
        let source = self.target_source(target)?;
        let located = self.locate(source, target.field())?;
        let label = capitalised(&Words::new(self.catalog).field(source.dataset, target.field()));
        let name = located.column.map_or_else(|| label.clone(), |column| column.name.clone());
        Ok(Named { name, label, value: located.value })
    }

    /// Several variables are summarised one under another.
    fn summarised(&mut self, plan: &mut Plan, targets: &[Target]) -> Bound<Value> {
        if plan.records.is_some() && targets.iter().any(|target| matches!(target, Target::Subject(_))) {
            return Err(Unbound::Incoherent("A subject's value cannot be summarised once for each record.".to_owned()));
        }
        if targets.is_empty() {
            return Err(Unbound::Incoherent("The question does not say what to summarise.".to_owned()));
        }
        let mut values = Vec::new();
        for target in targets {
            values.push((self.named(target)?.label, self.number(self.target_source(target)?, target.field())?));
        }
        if let [(_, only)] = values.as_slice() {
            return Ok(only.clone());
        }
        let labels = values.iter().map(|(label, value)| (label.clone(), Condition::present(value.clone()))).collect();
        let group = add_group(plan, cases("variable", "Variable", labels, false));
        Ok(Value::Cases(
            values
                .into_iter()
                .map(|(label, value)| (Condition::OneOf(Value::Case(group.clone()), vec![label]), value))
                .collect(),
        ))
    }

    fn ranking(&mut self, plan: &mut Plan) -> Bound<Option<Ranking>> {
        let Some(top) = &self.reading.top else { return Ok(None) };
        let by = match (&top.by, &mut plan.output) {
            (Rank::Value(target), Output::Subjects(columns) | Output::Records(columns)) => {
                RankBy::Column(add_column(columns, self.named(target)?))
            }
            (
                Rank::Tally(
                    tally @ (Tally::Subjects | Tally::Records | Tally::Percent | Tally::RiskDifference | Tally::PValue),
                ),
                Output::Count { .. } | Output::Share(_),
            )
            | (Rank::Tally(tally @ (Tally::Mean | Tally::Median)), Output::Summary { .. })
            | (Rank::Tally(tally @ Tally::Median), Output::Survival { .. })
                if !plan.groups.is_empty() =>
            {
                RankBy::Tally(*tally)
            }
            _ => return Err(Unbound::Incoherent("The question does not say what to rank.".to_owned())),
        };
        self.assume("Any that tie with the last place are kept.");
        // Percents and means cannot be added over arms. Subjects can, and rank as the overall percent does.
        let is_beside = plan.groups.iter().any(|group| group.splits_denominator)
            && plan.groups.iter().any(|group| !group.splits_denominator);
        let per_group = top.per_group || is_beside && matches!(by, RankBy::Tally(Tally::Mean | Tally::Median));
        let by = if is_beside && !per_group && by == RankBy::Tally(Tally::Percent) {
            RankBy::Tally(Tally::Subjects)
        } else {
            by
        };
        Ok(Some(Ranking { n: top.n, by, lowest: top.lowest, per_group }))
    }

    fn identifying_columns(&self) -> Vec<Named> {
        let arms = Some(self.period_arms())
            .filter(|arms| !arms.is_empty())
            .unwrap_or_else(|| Vec::from_iter(self.arm_column()));
        let columns = self.subjects.role(Role::SubjectId).into_iter().chain(arms);
        columns.map(|column| listed(self.subject_source(), column)).collect()
    }

    /// The same beside a record, whose treatment is the one that it was made on.
    fn leading_columns(&self) -> Vec<Named> {
        let mut columns = self.identifying_columns();
        if let Some(value) = self.focus_source().ok().and_then(|source| self.record_arm(source)) {
            columns.splice(1.., [Named { name: "TRTA".to_owned(), label: "Treatment at the time".to_owned(), value }]);
        }
        columns
    }

    fn shown_columns(&mut self) -> Vec<Named> {
        let mut columns = self.leading_columns();
        for Shown { name, label, target } in &self.reading.shown {
            // A listing shows each row's own severity and outcome, as they were written.
            let own = match (target, self.focus_source()) {
                (Target::Record(Field::Role(role @ (Role::Severity | Role::Outcome))), Ok(source)) => {
                    source.dataset.role(*role).map(|column| listed(source, column))
                }
                _ => None,
            };
            let named = own.or_else(|| self.named(target).ok());
            let name_of = |named: &Named| if name.is_empty() { named.name.clone() } else { name.clone() };
            columns.extend(named.map(|named| Named { name: name_of(&named), label: label.clone(), ..named }));
        }
        columns
    }

    /// Who a subject is, then whatever the question asked about them.
    pub(super) fn subject_columns(&mut self) -> Vec<Named> {
        let mut columns = self.identifying_columns();
        let mut fields: Vec<_> = self.reading.subject_fields().into_iter().cloned().collect();
        for fact in self.reading.facts() {
            match fact {
                crate::Fact::Status(crate::Status::Discontinued(exit)) => fields.push(Field::ExitReason(*exit)),
                crate::Fact::Status(crate::Status::Died) => {
                    fields.extend([Role::DeathDate, Role::DeathCause].map(Field::Role))
                }
                crate::Fact::Status(crate::Status::ArmsDiffer) => {
                    fields.extend([Role::PlannedArm, Role::ActualArm].map(Field::Role))
                }
                _ => {}
            }
        }
        fields.retain(|field| *field != Field::Arm);
        fields.sort_by_cached_key(|field| format!("{field:?}"));
        for field in SUBJECT_ROLES.map(Field::Role).into_iter().chain(fields) {
            if let Ok(named) = self.named(&Target::Subject(field)) {
                add_column(&mut columns, named);
            }
        }
        columns
    }

    pub(super) fn record_columns(&mut self) -> Bound<Vec<Named>> {
        let source = self.focus_source()?;
        let roles: &[Role] = if matches!(source.dataset.structure(), Structure::Findings | Structure::TimeToEvent) {
            &FINDINGS_ROLES
        } else {
            &OCCURRENCE_ROLES
        };
        let parameters = self.parameters(source);
        let standard = roles.iter().filter_map(|role| source.dataset.role(*role));
        let mut tested: Vec<_> = source
            .records
            .into_iter()
            .flat_map(|set| set.details())
            .filter_map(|detail| match detail {
                Detail::Test(crate::Test { field: Field::Column(name), .. }) => source.dataset.column(name),
                Detail::Test(crate::Test { field: Field::Role(role), .. }) => source.dataset.role(*role),
                _ => None,
            })
            .collect();
        tested.sort_by_key(|column| &column.name);
        let grains =
            parameters.iter().flat_map(|parameter| parameter.grain.qualifiers().chain(&parameter.grain.baselines));
        let mut columns = self.leading_columns();
        for column in standard
            .chain(tested)
            .chain(grains.filter_map(|name| source.dataset.column(name)))
            .filter(|column| parameters.is_empty() || parameters.iter().any(|parameter| parameter.has(column)))
        {
            add_column(&mut columns, listed(source, column));
        }
        Ok(columns)
    }
}
