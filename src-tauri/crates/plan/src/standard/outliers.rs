//! The subjects who passed each limit of a test.

use sage_catalog::values::{mentions, yes_or_no};
use sage_catalog::{Role, Topic};

use super::known_tests::{KnownTest, Limits, Only, Scale, TESTS, by_its_range};
use super::labs::{Measured, has_role, has_value};
use super::{Builder, compare, has, narrowed};
use crate::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Op, Pick, Reading, RecordSet, Shown,
    Standard, Target, Test, Unbound, Unit,
};

/// Ends the label of the class of those whose baseline had not passed the same limit.
pub const NEWLY: &str = ", not at baseline";
/// The heading of the limits that are not FDA's.
pub const OWN_LIMITS: &str = "Other limits";
/// Sponsors round the factor between mass and moles in different ways. A result this close to a converted limit is on it.
const ON_THE_LIMIT: f64 = 0.002;

fn test_of(field: Field, check: Check) -> Filter {
    Logic::Is(Detail::Test(Test { field, check }))
}

fn sign(op: Op) -> String {
    op.sign().replace(">=", "≥").replace("<=", "≤")
}

fn digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// One level in words, and as a test of the study's results. `None` where they cannot be held against it.
fn level(
    test: Option<&KnownTest>,
    limits: &Limits,
    (op, limit): (Op, f64),
    measured: Measured,
) -> Option<(String, Test)> {
    let times = |role, name: &str| {
        (role == Role::Baseline || has_role(measured, role))
            .then(|| (format!("{}{limit} × {name}", sign(op)), compare(Field::Times(role), op, limit)))
    };
    let in_unit = |role, direction: f64| {
        let (test, own_unit) = (test?, measured.1.unit.as_ref()?);
        let factor = test.conversion(measured.1)?.factor;
        let is_exact = (factor.log10() - factor.log10().round()).abs() < 1e-9;
        let slack = if is_exact {
            0.0
        } else if matches!(op, Op::Less | Op::AtLeast) {
            -ON_THE_LIMIT
        } else {
            ON_THE_LIMIT
        };
        let own = digits(limit * factor * (1.0 + slack), 6);
        let also = if factor == 1.0 { String::new() } else { format!(", or {} {own_unit}", digits(limit * factor, 4)) };
        let op_on_data = if direction < 0.0 { op.mirrored() } else { op };
        Some((
            format!("{}{limit} {}{also}", sign(op), test.unit),
            compare(Field::Role(role), op_on_data, direction * own),
        ))
    };
    match limits.of {
        Scale::Value => in_unit(Role::Value, 1.0),
        Scale::Rise => in_unit(Role::Change, 1.0),
        Scale::Fall => in_unit(Role::Change, -1.0),
        Scale::UpperLimit => times(Role::UpperLimit, "ULN"),
        Scale::LowerLimit => times(Role::LowerLimit, "LLN"),
        Scale::Baseline => times(Role::Baseline, "baseline"),
        Scale::PercentFall => Some((
            format!("{}{limit}% decrease", sign(op)),
            compare(Field::Times(Role::Baseline), op.mirrored(), 1.0 - limit / 100.0),
        )),
    }
}

fn levels(test: Option<&KnownTest>, limits: &Limits, measured: Measured) -> Option<Vec<(String, Test)>> {
    let is_numbered = test.is_some_and(|test| !test.is_own) && measured.0.topic() == Topic::Labs;
    let each = limits.levels.iter().zip(1..).filter(|(limit, _)| !limit.is_nan()).map(|(limit, number)| {
        let op = if number == 1 && limits.includes_first { Op::AtMost } else { limits.op };
        let (words, passes) = level(test, limits, (op, *limit), measured)?;
        Some((if is_numbered { format!("Level {number} ({words})") } else { words }, passes))
    });
    each.collect()
}

/// The results that were taken fasting, or the others. `None` if there are none.
fn when_fed(results: RecordSet, (dataset, parameter): Measured, is_fasting: bool) -> Option<RecordSet> {
    let flag = dataset
        .own_column("FAST")
        .filter(|flag| parameter.values_of(flag).iter().any(|own| yes_or_no(own) == Some(true)));
    let is_named_so =
        parameter.code == "FPG" || mentions(&parameter.name, &["fasting"]) && !mentions(&parameter.name, &["non"]);
    let Some(flag) = flag.filter(|_| !is_named_so) else { return (is_named_so == is_fasting).then_some(results) };
    let fasted = Logic::All(vec![test_of(Field::Column(flag.name.clone()), Check::Yes)]);
    Some(narrowed(&results, [if is_fasting { fasted } else { fasted.negated() }]))
}

impl Builder<'_> {
    fn of_sex(&self, initial: char) -> Option<Criterion> {
        let column = self.catalog.subject_table()?.role(Role::Sex)?;
        let values: Vec<_> =
            column.texts().filter(|own| own.to_lowercase().starts_with(initial)).map(str::to_owned).collect();
        (!values.is_empty())
            .then_some(Logic::Is(Fact::Test(Test { field: Field::Role(Role::Sex), check: Check::OneOf(values) })))
    }

    /// The denominator is of those whose results could be held against the limits.
    fn passing(&self, test: Option<&KnownTest>, limits: &Limits, measured: Measured) -> Option<Reading> {
        let (levels, mut results, mut cohort) =
            (levels(test, limits, measured)?, self.results(measured), self.base.cohort.clone());
        match limits.only {
            Some(Only::Male) => cohort.push(self.of_sex('m')?),
            Some(Only::Female) => cohort.push(self.of_sex('f')?),
            Some(only) => results = when_fed(results, measured, only == Only::Fasting)?,
            None => {}
        }
        let Test { field, check: Check::Compare(op, first) } = levels.first()?.1.clone() else { return None };
        let fails = |field: Field| test_of(field, Check::Compare(op.opposite().unwrap_or(op), first));
        let is_known = Logic::Any(vec![test_of(field.clone(), Check::Compare(op, first)), fails(field.clone())]);
        cohort.push(has(&results, [if limits.of == Scale::Value { has_value() } else { is_known }]));
        let mut classes = Vec::new();
        if limits.counts_those_under {
            let highest = Field::PerSubject { pick: Pick::Highest, field: field.into(), records: results.clone() };
            classes.push((levels[0].0.replace('≥', "<"), fails(Field::Subject(highest.into()))));
        }
        for (label, passes) in levels {
            let passes = Logic::Is(Detail::Test(passes));
            classes.push((label.clone(), passes.clone()));
            if matches!(limits.of, Scale::Value | Scale::UpperLimit | Scale::LowerLimit) {
                let already = Logic::All(vec![Logic::Is(Detail::AtBaseline(passes.clone().into()))]);
                classes.push((label + NEWLY, Logic::All(vec![passes, already.negated()])));
            }
        }
        Some(Reading {
            records: Some(results),
            cohort,
            analysis: self.comparison(),
            ..self.grouped([Grouping::RecordClasses(classes)])
        })
    }

    pub(super) fn outliers(&mut self) -> Result<(), Unbound> {
        let known = || TESTS.iter().filter(|test| !test.limits.is_empty());
        let tests = self.tests(known());
        if tests.is_empty() {
            return Err(self.lacks_for_tests("test that SAGE has outlier limits for"));
        }
        for measured @ (_, parameter) in tests {
            let own = known().find(|test| test.is(&parameter.code, &parameter.name));
            let own =
                own.filter(|test| test.limits.iter().any(|limits| levels(Some(test), limits, measured).is_some()));
            let (general, before) = (by_its_range(), self.contents.sections.len() + self.contents.left_out.len());
            let panel = own.filter(|test| !test.is_own).map_or(OWN_LIMITS, |test| &test.panel);
            for limits in own.map_or(&general[..], |test| &test.limits) {
                let Some(mut reading) = self.passing(own, limits, measured) else { continue };
                let title = format!("{}, {}", own.map_or(&parameter.name, |test| &test.title), limits.name);
                let is_taken = self.contents.sections.iter().any(|section| section.title == title);
                let title = if is_taken { format!("{title} ({})", parameter.code) } else { title };
                // A test with no baseline still has its outliers.
                if self.section("", reading.clone()).is_err()
                    && let Grouping::RecordClasses(classes) = &mut reading.groups[0]
                {
                    classes.retain(|(label, _)| !label.ends_with(NEWLY));
                }
                self.add(&title, reading).into_iter().for_each(|section| panel.clone_into(&mut section.heading));
            }
            if before == self.contents.sections.len() + self.contents.left_out.len() {
                let lack = "It has no reference range, and SAGE has no limits in its unit.";
                self.leave_out(&parameter.name, Unbound::NotInStudy(lack.to_owned()));
            }
        }
        self.contents.sections.sort_by_key(|section| section.heading == OWN_LIMITS);
        Ok(())
    }
}

/// The results that pass one of a test's limits which their baseline did not.
pub struct OutlierListing {
    pub title: String,
    /// Lists the `visit`, the `result`, and the `measure` that the levels are of.
    pub listing: Reading,
    pub levels: Vec<(String, Op, f64)>,
}

pub fn outlier_listings(catalog: &sage_catalog::Catalog) -> Vec<OutlierListing> {
    let contents = || {
        let reading = Standard::LabOutliers
            .over(Reading { standard: Some(Standard::LabOutliers), ..Reading::default() }, catalog)
            .ok()?;
        super::contents(Standard::LabOutliers, &reading, &crate::bind(&reading.headline(), catalog).ok()?, catalog).ok()
    };
    let listed = |section: super::Section| {
        let Some(Grouping::RecordClasses(classes)) = section.reading.groups.first() else { return None };
        let level = |(label, filter): &(String, Filter)| match filter {
            Logic::Is(Detail::Test(Test { field, check: Check::Compare(op, limit) })) => {
                Some((field.clone(), (label.clone(), *op, *limit)))
            }
            _ => None,
        };
        let (fields, levels): (Vec<_>, Vec<_>) = classes.iter().filter_map(level).unzip();
        let newly: Vec<_> =
            classes.iter().filter(|(label, _)| label.ends_with(NEWLY)).map(|(_, filter)| filter.clone()).collect();
        let passes = if newly.is_empty() { classes.first()?.1.clone() } else { Logic::any(newly) };
        let shown = [
            ("visit", Field::Role(Role::Visit)),
            ("result", Field::Role(Role::Value)),
            ("measure", fields.first()?.clone()),
        ];
        let listing = Reading {
            measure: Measure::List(Unit::Records),
            records: Some(narrowed(section.reading.records.as_ref()?, [passes])),
            shown: shown
                .map(|(name, field)| Shown {
                    name: name.to_owned(),
                    label: name.to_owned(),
                    target: Target::Record(field),
                })
                .into(),
            cohort: section
                .reading
                .cohort
                .iter()
                .filter(|own| matches!(own, Logic::Is(Fact::Test(_))))
                .cloned()
                .collect(),
            population: section.reading.population,
            ..Reading::default()
        };
        Some(OutlierListing { title: section.title, listing, levels })
    };
    contents().into_iter().flat_map(|own| own.sections).filter_map(listed).collect()
}
