//! Tests of a field's value.

use sage_catalog::repair::{MAY_EQUAL, OVER, UNDER};
use sage_catalog::values::{folded, listed, mentions};
use sage_catalog::{Kind, Role, Structure};

use super::caveats::Effect;
use super::fields::Located;
use super::records::{helper, values_where};
use super::{Binder, Bound, Source};
use crate::algebra::{Condition, Value};
use crate::{Check, Field, Op, Test};

/// Whether a result given only as "<5" or ">900" is sure to pass.
fn bound_passes(op: Op, limit: Value) -> Option<Condition> {
    let (bound, reaches) = match op {
        Op::Equal => return None,
        Op::Greater | Op::AtLeast => (OVER, Op::AtLeast),
        Op::Less | Op::AtMost => (UNDER, Op::AtMost),
    };
    let passes = |op| Condition::Compare(Value::Rounded(helper(bound).into()), op, limit.clone());
    let from_the_limit = Condition::All(vec![Condition::Missing(helper(MAY_EQUAL)), passes(reaches)]);
    Some(if op == reaches { passes(op) } else { Condition::Any(vec![passes(op), from_the_limit]) })
}

/// The least and most whole years of an age group such as "<65", "65-74" or ">=75".
fn age_span(group: &str) -> Option<(f64, f64)> {
    let numbers: Vec<f64> =
        group.split(|letter: char| !letter.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect();
    let signs = group.replace(' ', "");
    let strictly = |sign: char| f64::from(signs.contains(sign) && !signs.contains(&format!("{sign}=")));
    match numbers[..] {
        [least, most] => Some((least + strictly('>'), most - strictly('<'))),
        [most] if group.contains(['<', '≤']) => Some((0.0, most - strictly('<'))),
        [least] if group.contains(['>', '≥', '+']) => Some((least + strictly('>'), f64::INFINITY)),
        _ => None,
    }
}

impl Binder<'_> {
    pub(super) fn test(&mut self, source: Source, test: &Test) -> Bound<Condition> {
        let Test { field, check } = test;
        Ok(match check {
            Check::Compare(op, number) => self.compare(source, field, *op, *number)?,
            Check::Between(low, high) => Condition::All(vec![
                self.compare(source, field, Op::AtLeast, *low)?,
                self.compare(source, field, Op::AtMost, *high)?,
            ]),
            Check::Date(op, date) if let Field::Role(role) = field => {
                Condition::Compare(self.date_against(source, *role, *op)?, *op, Value::Date(date.clone()))
            }
            Check::Date(op, date) => {
                let Located { value, column } = self.locate(source, field)?;
                let value = if column.is_some_and(|column| column.kind == Kind::Date) {
                    value
                } else {
                    Value::AsDate(value.into())
                };
                Condition::Compare(value, *op, Value::Date(date.clone()))
            }
            Check::Against(op, other) => self.against(source, field, *op, other)?,
            Check::Missing if *field == Field::Role(Role::Term) => {
                self.quality(source, crate::Quality::Coded)?.negated()
            }
            Check::Missing => Condition::Missing(self.locate(source, field)?.value),
            Check::Yes => {
                let Located { value, column } = self.locate(source, field)?;
                Condition::OneOf(value, column.map_or_else(|| vec!["Y".to_owned()], |flag| self.yeses(flag)))
            }
            Check::OneOf(arms) if *field == Field::Arm => {
                let arms = self.arms_meant(arms)?;
                self.on_arms(&arms, false).map_or_else(|| self.one_of(source, field, &arms), Ok)?
            }
            Check::OneOf(values) if let Some(any) = self.in_any_action(source, field, values) => any,
            Check::OneOf(values) => self.one_of(source, field, values)?,
        })
    }

    pub(super) fn has_bounds(&self, source: Source, field: &Field) -> bool {
        matches!(field, Field::Role(Role::Value) | Field::Times(_))
            && self.parameters(source).iter().any(|parameter| parameter.grain.has_bounds)
    }

    /// Values compare as the decimals that they were written as, so that 1.65 is exactly 3 x 0.55.
    pub(super) fn compare(&mut self, source: Source, field: &Field, op: Op, number: f64) -> Bound<Condition> {
        let decimal = |value| if matches!(value, Value::Rounded(_)) { value } else { Value::Rounded(Box::new(value)) };
        let (field, limit) = match field {
            Field::Role(Role::StartDay) if source.dataset.role(Role::Censored).is_none() => {
                return self.day_passes(source, op, Value::Number(number));
            }
            Field::Days { from, to } => {
                return Ok(Condition::Compare(self.days_between(source, *from, *to, op)?, op, Value::Number(number)));
            }
            Field::Times(limit) => {
                let limit = self.role_number(source, *limit)?;
                (
                    &Field::Role(Role::Value),
                    decimal(if number == 1.0 { limit } else { Value::Scaled(number, limit.into()) }),
                )
            }
            Field::Converted(stored, unit) if self.has_bounds(source, stored) => {
                let how = self.conversion(source, stored, unit)?;
                (&**stored, decimal(Value::Number((number - how.offset) / how.factor)))
            }
            _ => (field, Value::Number(number)),
        };
        let value = self.number(source, field)?;
        let is_measured = matches!(
            field,
            Field::Role(Role::Value | Role::Change | Role::PercentChange | Role::Baseline)
                | Field::Reported(_)
                | Field::Converted(..)
                | Field::In(..)
                | Field::Paired { .. }
                | Field::Arithmetic(..)
                | Field::PerSubject { .. }
        );
        let is_count = matches!(field, Field::PerSubject { pick: crate::Pick::Count | crate::Pick::Distinct, .. });
        let passes = Condition::Compare(
            if is_measured && !is_count || number.fract() != 0.0 { decimal(value) } else { value },
            op,
            limit.clone(),
        );
        if *field == Field::Role(Role::Age)
            && let Some(by_group) = self.age_group_passes(op, number)
        {
            return Ok(Condition::Any(vec![passes, by_group]));
        }
        if !self.has_bounds(source, field) {
            return Ok(passes);
        }
        self.assume("A result that is given only as under or over a limit counts where that settles the threshold.");
        Ok(Condition::any([passes].into_iter().chain(bound_passes(op, limit)).collect()))
    }

    /// The oldest ages are often withheld. Such a subject passes if every age in their group would.
    fn age_group_passes(&mut self, op: Op, age: f64) -> Option<Condition> {
        let (source, table) = (self.subject_source(), self.subjects);
        let (ages, groups) =
            (table.role(Role::Age).filter(|ages| ages.filled < table.rows)?, table.role(Role::AgeGroup)?);
        let passes = |group: &str| {
            age_span(group).is_some_and(|(least, most)| match op {
                Op::Less => most < age,
                Op::AtMost => most <= age,
                Op::Equal => false,
                Op::AtLeast => least >= age,
                Op::Greater => least > age,
            })
        };
        groups.texts().any(passes).then(|| {
            self.assume(format!("A subject with no age counts where their age group ({}) settles it.", groups.name));
            Condition::All(vec![Condition::Missing(source.value(ages)), values_where(source, groups, passes)])
        })
    }

    /// An event may have several actions, or one for each of several treatments.
    fn in_any_action(&mut self, source: Source, field: &Field, wanted: &[String]) -> Option<Condition> {
        let first = source.dataset.role(Role::Action).filter(|_| *field == Field::Role(Role::Action))?;
        let columns = Some(source.dataset.fellows(first)).filter(|columns| columns.len() > 1)?;
        let is_wanted = |text: &str| wanted.iter().any(|one| folded(one) == folded(text));
        let holding = columns.iter().filter(|column| column.texts().any(is_wanted));
        let each = Some(holding.map(|column| values_where(source, column, is_wanted)).collect::<Vec<_>>())
            .filter(|each| !each.is_empty())?;
        let names: Vec<_> = columns.iter().map(|column| &column.name).collect();
        self.assume(format!("An action counts if it is in any of {}.", listed(&names, "and")));
        Some(Condition::any(each))
    }

    fn one_of(&mut self, source: Source, field: &Field, values: &[String]) -> Bound<Condition> {
        let Located { value, column } = self.locate(source, field)?;
        let mut values = values.to_vec();
        if let Some(column) = column.filter(|column| column.is_listed()) {
            let (recorded, absent): (Vec<_>, Vec<_>) =
                values.iter().partition(|wanted| column.texts().any(|text| text == *wanted));
            let other_case = column.texts().filter(|text| values.iter().any(|wanted| folded(wanted) == folded(text)));
            let found: Vec<_> = other_case.map(str::to_owned).collect();
            if recorded.is_empty() && found.is_empty() {
                let absent: Vec<_> = absent.into_iter().map(String::as_str).collect();
                let (absent, title, name) = (absent.join(" or "), column.title(), &column.name);
                self.tell(
                    format!("{absent} was never recorded under {title} ({name}) in this study."),
                    Effect::Absence,
                );
            }
            if !found.is_empty() || column.kind != Kind::Text {
                values = found;
            }
        }
        let is_both = |text: &&str| mentions(text, &["both", "bilateral"]) || *text == "OU";
        let names_a_side = values
            .iter()
            .any(|value| mentions(value, &["left", "right", "eye"]) || ["OD", "OS"].contains(&value.as_str()));
        if let Some(both) = column
            .and_then(|column| column.texts().find(is_both))
            .filter(|_| names_a_side && source.dataset.structure() == Structure::Occurrence)
        {
            self.assume(format!("A record of \"{both}\" counts for each side."));
            values.push(both.to_owned());
        }
        values.sort();
        values.dedup();
        // An ADaM criterion's text is often on every row, and only its flag says that it was met.
        let met = column
            .filter(|column| column.name.starts_with("CRIT"))
            .and_then(|column| source.dataset.column(&format!("{}FL", column.name)));
        let met = met.map(|flag| self.is_set(source, flag));
        Ok(Condition::all([Condition::OneOf(value, values)].into_iter().chain(met).collect()))
    }

    /// "Not white" leaves out a missing race. But where a blank means no, as in a flag, "not" takes the blanks.
    pub(super) fn negated_test(&mut self, source: Source, test: &Test) -> Bound<Condition> {
        if let (Field::Arm, Check::OneOf(arms)) = (&test.field, &test.check)
            && let Some(on_arms) = self.on_arms(arms, true)
        {
            return Ok(on_arms.negated());
        }
        let opposite = self.test(source, test)?.negated();
        let Located { value, column } = self.locate(source, &test.field)?;
        let blank_means_no =
            column.is_some_and(|column| {
                column.is_flag() || column.distinct < 2 || column.filled * 5 < source.dataset.rows * 4
            }) || matches!(test.field, Field::ExitReason(_) | Field::PerSubject { .. } | Field::Role(Role::Category));
        Ok(match test.check {
            Check::Missing | Check::Yes => opposite,
            Check::Against(_, ref other) => Condition::All(vec![
                opposite,
                Condition::present(value),
                Condition::present(self.locate(source, other)?.value),
            ]),
            Check::OneOf(_) if blank_means_no => opposite,
            Check::Compare(op, number)
                if self.has_bounds(source, &test.field)
                    && let Some(op) = op.opposite() =>
            {
                self.compare(source, &test.field, op, number)?
            }
            _ => Condition::All(vec![opposite, Condition::present(value)]),
        })
    }
}
