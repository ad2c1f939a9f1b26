//! The groups of a result: those asked for, and those that the data force.

use sage_catalog::values::is_unscheduled;
use sage_catalog::{Role, is_uncoded};

use super::choices::severity_order;
use super::fields::Located;
use super::records::{same_as_outer, values_where};
use super::{Binder, Bound, Source, arms, canonical};
use crate::algebra::{Condition, Group, Key, Plan, Purpose, Value};
use crate::english::Words;
use crate::{Exit, Field, Grouping, Measure, Pick, Quality, Status, Target};

/// Names that the SQL and the result's measures already use.
const TAKEN_NAMES: &str = "subject subjects events records sites terms denominator percent n mean sd median min max q1 q3 sum \
                           censored value duration label entries times total part exposure onset days spared rate estimate se";

/// A name for a result column that no other has, in any letter case.
pub(super) fn free_name<'n>(wanted: &str, used: impl Iterator<Item = &'n str> + Clone) -> String {
    let is_free =
        |name: &String| TAKEN_NAMES.split(' ').chain(used.clone()).all(|taken| !taken.eq_ignore_ascii_case(name));
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

pub(super) fn add_group(plan: &mut Plan, mut group: Group) -> String {
    group.name = free_name(&group.name, plan.groups.iter().map(|group| group.name.as_str()));
    let name = group.name.clone();
    plan.groups.push(group);
    name
}

pub(super) fn cases(name: &str, label: &str, cases: Vec<(String, Condition)>, splits_denominator: bool) -> Group {
    let order = cases.iter().map(|(label, _)| label.clone()).collect();
    Group {
        name: name.to_owned(),
        label: label.to_owned(),
        key: Key::Cases(cases),
        purpose: Purpose::Other,
        splits_denominator,
        order,
    }
}

fn order_of(column: &sage_catalog::Column) -> Vec<String> {
    Some(severity_order(column)).filter(|order| !order.is_empty()).unwrap_or_else(|| super::order::natural(column))
}

pub(super) fn require(plan: &mut Plan, condition: Condition) {
    let filter = plan.records.as_mut().map_or(&mut plan.conditions, |records| &mut records.filter);
    filter.push(condition);
    *filter = canonical(std::mem::take(filter));
}

impl<'a> Binder<'a> {
    pub(super) fn groups(&mut self, plan: &mut Plan) -> Bound<()> {
        let words = Words::new(self.catalog);
        for grouping in &self.reading.groups {
            let group = match grouping {
                Grouping::By(Field::Arm) if self.periods == super::Periods::Each => Group {
                    name: "treatment".to_owned(),
                    label: "Treatment".to_owned(),
                    ..self.group(self.subject_source(), &Field::Arm, true)?
                },
                Grouping::Across(Target::Subject(Field::Role(Role::StudyStatus)))
                    if self.subjects.role(Role::StudyStatus).is_none() =>
                {
                    let (completed, left) =
                        (self.status(Status::Completed(Exit::Study))?, self.status(Status::Discontinued(Exit::Study))?);
                    let neither = Condition::Any(vec![completed.clone(), left.clone()]).negated();
                    let statuses = [("Completed", completed), ("Discontinued", left), ("Neither", neither)];
                    cases(
                        "status",
                        "End-of-study status",
                        statuses.map(|(label, condition)| (label.to_owned(), condition)).into(),
                        false,
                    )
                }
                Grouping::By(field) => self.group(self.subject_source(), field, true)?,
                Grouping::Across(Target::Subject(field @ Field::Banded(inner, _)))
                    if matches!(**inner, Field::PerSubject { .. }) =>
                {
                    let has_one = Condition::present(self.number(self.subject_source(), inner)?);
                    plan.conditions.push(has_one);
                    self.group(self.subject_source(), field, false)?
                }
                Grouping::Across(Target::Subject(field)) => self.group(self.subject_source(), field, false)?,
                Grouping::Across(Target::Record(field)) => {
                    let source = self.focus_source()?;
                    if let Some(condition) = self.grouped_records(source, field)? {
                        require(plan, condition);
                    }
                    self.group(source, field, false)?
                }
                Grouping::Worst(field) => self.worst(plan, field)?,
                Grouping::Subgroups(fields) => self.subgroups(plan, fields)?,
                Grouping::Missed(results) => self.missed(results)?,
                Grouping::Cohorts(cohorts) => {
                    let each = cohorts.iter().map(|cohort| Ok((words.cohort_label(cohort), self.criterion(cohort)?)));
                    let group = cases("group", "Group", each.collect::<Bound<_>>()?, true);
                    let is_arm =
                        |fact: &crate::Fact| matches!(fact, crate::Fact::Test(test) if test.field == Field::Arm);
                    let of_arms = cohorts.iter().flat_map(crate::Logic::leaves).all(is_arm);
                    if of_arms {
                        Group { name: "arm".to_owned(), label: "Arm".to_owned(), purpose: Purpose::Arm, ..group }
                    } else {
                        group
                    }
                }
                Grouping::SubjectClasses(classes) => {
                    let each = classes.iter().map(|(label, class)| Ok((label.clone(), self.criterion(class)?)));
                    let each: Vec<_> = each.collect::<Bound<_>>()?;
                    if each.is_empty() {
                        return Err(super::lacks("record of any of these"));
                    }
                    cases("item", "Item", each, false)
                }
                Grouping::RecordClasses(classes) => {
                    let source = self.focus_source()?;
                    let each = classes.iter().map(|(label, class)| Ok((label.clone(), self.filter(source, class)?)));
                    cases("item", "Item", each.collect::<Bound<_>>()?, false)
                }
                Grouping::Kinds(kinds) => {
                    let source = self.focus_source()?;
                    let each = kinds
                        .iter()
                        .map(|kind| Ok((words.kind_label(source.dataset, kind), self.filter(source, kind)?)));
                    cases("kind", "Kind", each.collect::<Bound<_>>()?, false)
                }
            };
            add_group(plan, group);
        }
        Ok(())
    }

    pub(super) fn group(&mut self, source: Source, field: &Field, splits_denominator: bool) -> Bound<Group> {
        let Located { value, column } = self.locate(source, field)?;
        let label = Words::new(self.catalog).field(source.dataset, field);
        let (purpose, order) = match field {
            Field::Arm | Field::Role(Role::ActualArm | Role::PlannedArm) => (Purpose::Arm, arms(self.catalog)),
            Field::Role(Role::Visit) => {
                (Purpose::Visit, source.dataset.visits.iter().map(|visit| visit.name.clone()).collect())
            }
            Field::Role(
                Role::Term
                | Role::ReportedTerm
                | Role::Class
                | Role::LowerLevelTerm
                | Role::HighLevelTerm
                | Role::DeathCause,
            )
            | Field::ExitReason(_) => (Purpose::Frequency, Vec::new()),
            Field::Banded(..) if let Value::Cases(bands) = &value => {
                let labels = bands
                    .iter()
                    .filter_map(|(_, label)| if let Value::Text(label) = label { Some(label.clone()) } else { None });
                (Purpose::Other, labels.collect())
            }
            _ => (Purpose::Other, column.map(order_of).unwrap_or_default()),
        };
        let name = column.map_or_else(|| label.replace(' ', "_").to_lowercase(), |column| column.name.clone());
        Ok(Group {
            name,
            label: crate::english::capitalised(&label),
            key: Key::Value(value),
            purpose,
            splits_denominator,
            order,
        })
    }

    /// A list of terms has no row for uncoded records, a table by visit none for unscheduled ones, and a sponsor's
    /// special category none for the records outside it.
    fn grouped_records(&mut self, source: Source, field: &Field) -> Bound<Option<Condition>> {
        let names_visits = source.records.is_some_and(|set| !set.visits().is_empty());
        Ok(match field {
            Field::Role(Role::Term) => Some(self.quality(source, Quality::Coded)?),
            Field::Role(Role::Class) => {
                let class = self.column(source.dataset, Role::Class)?;
                let uncoded = class.texts().any(is_uncoded).then(|| values_where(source, class, is_uncoded).negated());
                Some(Condition::all([Condition::present(source.value(class))].into_iter().chain(uncoded).collect()))
            }
            Field::Role(Role::Visit) if !names_visits => {
                self.assume("Unscheduled visits are left out of results by visit.");
                Some(values_where(source, self.column(source.dataset, Role::Visit)?, |visit| !is_unscheduled(visit)))
            }
            Field::Column(name)
                if let Some(column) = source.dataset.column(name)
                    && !column.is_flag()
                    && 2 * column.filled < source.dataset.rows =>
            {
                self.assume(format!("Most records have no {}, and those are left out.", column.title()));
                Some(Condition::present(source.value(column)))
            }
            _ => None,
        })
    }

    /// The worst is taken within each term, class or parameter that the result is also grouped by.
    fn worst(&mut self, plan: &mut Plan, field: &Field) -> Bound<Group> {
        let source = self.focus_source()?;
        let mut group = self.group(source, field, false)?;
        let Some(set) = source.records else { return Ok(group) };
        let highest = Field::PerSubject { pick: Pick::Highest, field: field.clone().into(), records: set.clone() };
        let mut worst = self.locate(self.subject_source(), &highest)?.value;
        for grouping in &self.reading.groups {
            if let (Grouping::Across(Target::Record(within)), Value::PerSubject { records, .. }) =
                (grouping, &mut worst)
            {
                let value = self.locate(source, within)?.value;
                records.filter.push(same_as_outer(value));
            }
        }
        if let Value::PerSubject { records, .. } = &mut worst {
            records.filter.extend(self.splits.iter().map(|name| same_as_outer(Value::Record(name.clone()))));
        }
        let own = if self.locate(source, field)?.column.is_none_or(|column| severity_order(column).is_empty()) {
            self.number(source, field)?
        } else {
            let own = self.locate(source, field)?.value;
            Value::Cases(vec![(Condition::OneOf(own.clone(), group.order.clone()), own)])
        };
        // A subject with no known level is under a missing one. A result that was never graded is no finding at all.
        let is_worst = if source.dataset.parameters.is_empty() {
            Condition::Same(own.clone(), worst)
        } else {
            Condition::Compare(own.clone(), crate::Op::Equal, worst)
        };
        require(plan, is_worst);
        self.assume("Each subject is counted once, at their worst.");
        group.label = format!("Worst {}", group.label.to_lowercase());
        group.key = Key::Value(own);
        Ok(group)
    }

    /// Different parameters are never averaged together, nor results that differ in anything that qualifies them.
    pub(super) fn keep_unlike_values_apart(&mut self, plan: &mut Plan) -> Bound<()> {
        let Some(source) = self.focus_source().ok().filter(|_| plan.records.is_some()) else { return Ok(()) };
        let is_summary = matches!(self.reading.measure, Measure::Summary { .. } | Measure::Survival { .. });
        let name =
            if source.dataset.role(Role::ParameterName).is_some() { Role::ParameterName } else { Role::ParameterCode };
        let parameter = (is_summary && self.parameters(source).len() > 1).then_some(Field::Role(name));
        let qualifiers = std::mem::take(&mut self.splits).into_iter().map(|name| {
            let role = [Role::TimePoint, Role::Position, Role::Specimen, Role::Evaluator]
                .into_iter()
                .find(|role| source.dataset.role(*role).is_some_and(|own| own.name == name));
            role.map_or(Field::Column(name), Field::Role)
        });
        for field in parameter.into_iter().chain(qualifiers) {
            let group = Group { purpose: Purpose::Qualifier, ..self.group(source, &field, false)? };
            if plan.groups.iter().all(|other| other.key != group.key) {
                add_group(plan, group);
            }
        }
        Ok(())
    }
}
