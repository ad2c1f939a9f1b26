//! Shifts, outliers and change in labs and vital signs, and the screen for liver injury.

use sage_catalog::{Catalog, Dataset, Parameter, Role, Topic};

use super::known_tests::{self, ANY_TEST, KEY_TESTS, KnownTest, OTHER_TESTS, Scale, find, find_in};
use super::{Builder, compare, has, narrowed, of_record, quality};
use crate::english::{capitalised, limit_name};
use crate::{
    Check, Criterion, Detail, Field, Filter, Grouping, Logic, Op, Pick, Quality, Reading, RecordSet, Target, Test,
    Unbound, sibling_labs,
};

/// The multiples of the upper limit of normal that make a potential Hy's law case.
pub const ENZYME_LIMIT: f64 = 3.0;
pub const BILIRUBIN_LIMIT: f64 = 2.0;
/// Up to so many named tests each get a full table of baseline against worst result.
const MOST_FULL_SHIFTS: usize = 4;

type Measured<'a> = (&'a Dataset, &'a Parameter);

fn times(limit: Role, op: Op, multiple: f64) -> Filter {
    Logic::Is(Detail::Test(compare(Field::Times(limit), op, multiple)))
}

fn high() -> Filter {
    times(Role::UpperLimit, Op::Greater, 1.0)
}

fn low() -> Filter {
    times(Role::LowerLimit, Op::Less, 1.0)
}

/// Has a value and an upper limit to hold it against.
fn judged() -> Filter {
    Logic::Any(vec![high(), times(Role::UpperLimit, Op::AtMost, 1.0)])
}

/// True of a result with no lower limit too.
fn not_low() -> Filter {
    Logic::All(vec![low()]).negated()
}

fn has_value() -> Filter {
    Logic::Is(Detail::Test(Test { field: Field::Role(Role::Value), check: Check::Missing })).negated()
}

/// The urine results of a test that is also done on blood, whose limits never apply to them.
fn urine_of((dataset, parameter): Measured) -> Option<Filter> {
    let (column, urine) = dataset.urine_beside_blood(parameter)?;
    let check = Check::OneOf(urine.into_iter().cloned().collect());
    // As one of a list, so that its negation keeps a result with no specimen.
    Some(Logic::All(vec![Logic::Is(Detail::Test(Test { field: Field::Column(column.name.clone()), check }))]))
}

fn results_of(measured @ (dataset, parameter): Measured) -> RecordSet {
    let code = Logic::Is(Detail::Parameters(vec![parameter.code.clone()]));
    RecordSet {
        dataset: dataset.name.clone(),
        filters: [code].into_iter().chain(urine_of(measured).map(Logic::negated)).collect(),
    }
}

fn has_role((dataset, parameter): Measured, role: Role) -> bool {
    dataset.role(role).is_some_and(|column| parameter.has(column))
}

fn liver_test<'a>(catalog: &'a Catalog, test: &KnownTest) -> Option<Measured<'a>> {
    find(catalog, Topic::Labs, test).filter(|measured| has_role(*measured, Role::UpperLimit))
}

/// Post-baseline ALT or AST at its limit or above; and the same of bilirubin, at any time.
pub(super) fn hys_law(catalog: &Catalog) -> Result<[Criterion; 2], Unbound> {
    let reaches = |tests: &[&KnownTest], name: &str, limit| {
        let each = tests.iter().filter_map(|test| liver_test(catalog, test)).map(|measured| {
            has(&results_of(measured), [times(Role::UpperLimit, Op::AtLeast, limit), quality(Quality::PostBaseline)])
        });
        let each: Vec<_> = each.collect();
        if each.is_empty() {
            return Err(Unbound::NotInStudy(format!(
                "This study has no {name} results with an upper limit of normal."
            )));
        }
        Ok(Logic::any(each))
    };
    Ok([
        reaches(&[&known_tests::ALT, &known_tests::AST], "ALT or AST", ENZYME_LIMIT)?,
        reaches(&[&known_tests::BILIRUBIN], "total bilirubin", BILIRUBIN_LIMIT)?,
    ])
}

/// Whether conditions are still those of [`hys_law`], which an edit could have changed.
pub(super) fn is_hys_law(conditions: &[Criterion]) -> bool {
    let reaches = |criterion: &Criterion, limit| {
        let wanted = [times(Role::UpperLimit, Op::AtLeast, limit), quality(Quality::PostBaseline)];
        let is_it = |fact: &crate::Fact| matches!(fact, crate::Fact::Has(records) if records.filters.ends_with(&wanted) && records.filters.iter().filter(|filter| !matches!(filter, Logic::Not(_))).count() == 3);
        !matches!(criterion, Logic::Not(_)) && criterion.leaves().into_iter().all(is_it)
    };
    matches!(conditions, [enzyme, bilirubin] if reaches(enzyme, ENZYME_LIMIT) && reaches(bilirubin, BILIRUBIN_LIMIT))
}

impl<'a> Builder<'a> {
    fn family(&self) -> Vec<&'a Dataset> {
        let dataset = self.asked.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset));
        dataset.map(|dataset| sibling_labs(self.catalog, dataset)).unwrap_or_default()
    }

    fn named_tests(&self) -> Vec<Measured<'a>> {
        let codes = self.asked.records.iter().flat_map(RecordSet::parameters);
        codes
            .filter_map(|code| self.family().into_iter().find_map(|dataset| Some((dataset, dataset.parameter(code)?))))
            .collect()
    }

    /// The tests that the question names, or else those of the known ones that the study has.
    fn tests(&self, known: impl Iterator<Item = &'static KnownTest>) -> Vec<Measured<'a>> {
        let named = self.named_tests();
        let found = |test| self.family().into_iter().find_map(|dataset| Some((dataset, find_in(dataset, test)?)));
        if named.is_empty() { known.filter_map(found).collect() } else { named }
    }

    /// One test's results, under whatever else the question said of them.
    fn results(&self, measured: Measured) -> RecordSet {
        let said = self.asked.records.iter().flat_map(|records| &records.filters);
        let is_about_tests = |filter: &Filter| filter.leaves().iter().any(|leaf| matches!(leaf, Detail::Parameters(_)));
        narrowed(&results_of(measured), said.filter(|filter| !is_about_tests(filter)).cloned())
    }

    fn lacks_for_tests(&self, what: &str) -> Unbound {
        let dataset = self.asked.records.as_ref().map_or("", |records| &records.dataset);
        Unbound::NotInStudy(format!("This study has no {what} in {dataset}."))
    }

    pub(super) fn shifts(&mut self) -> Result<(), Unbound> {
        let named = self.named_tests();
        if (1..=MOST_FULL_SHIFTS).contains(&named.len()) {
            named.into_iter().for_each(|measured| self.full_shift(measured));
            return Ok(());
        }
        let every =
            self.family().into_iter().flat_map(|dataset| dataset.parameters.iter().map(move |test| (dataset, test)));
        let tests = if named.is_empty() { every.collect() } else { named };
        let ranged: Vec<_> = tests
            .into_iter()
            .filter(|test| has_role(*test, Role::UpperLimit) && has_role(*test, Role::Value))
            .collect();
        let first = *ranged.first().ok_or_else(|| self.lacks_for_tests("reference ranges"))?;
        let mut records = self.results(first);
        records.filters.retain(|filter| Some(filter) != urine_of(first).map(Logic::negated).as_ref());
        for test in &ranged {
            let urine = urine_of(*test).map(|urine| Logic::All(vec![results_of(*test).filters.remove(0), urine]));
            records.filters.extend(urine.map(Logic::negated));
        }
        records.filters[0] = Logic::Is(Detail::Parameters(ranged.iter().map(|(_, test)| test.code.clone()).collect()));
        let from = |baseline: Filter, later| Logic::All(vec![Logic::Is(Detail::AtBaseline(baseline.into())), later]);
        let mut classes = vec![
            ("Measured at baseline and after".to_owned(), from(judged(), judged())),
            ("Not high at baseline, then high".to_owned(), from(times(Role::UpperLimit, Op::AtMost, 1.0), high())),
        ];
        if first.0.role(Role::LowerLimit).is_some() {
            classes
                .push(("Not low at baseline, then low".to_owned(), from(Logic::All(vec![judged(), not_low()]), low())));
        }
        let test = if first.0.role(Role::ParameterName).is_some() { Role::ParameterName } else { Role::ParameterCode };
        let groups = [Grouping::Across(of_record(test)), Grouping::RecordClasses(classes)];
        self.add("Shifts", Reading { records: Some(records), ..self.grouped(groups) });
        Ok(())
    }

    /// Each subject is counted once: by where their baseline lay, and by which limits they later passed.
    fn full_shift(&mut self, measured: Measured) {
        let (later, all) = (self.results(measured), results_of(measured));
        let has_low = has_role(measured, Role::LowerLimit);
        let low = if has_low { low() } else { Logic::Any(Vec::new()) };
        let normal =
            Logic::All(vec![times(Role::UpperLimit, Op::AtMost, 1.0), Logic::All(vec![low.clone()]).negated()]);
        let (went_low, went_high) = (has(&later, [low.clone()]), has(&later, [high()]));
        let (never_low, never_high) = (went_low.clone().negated(), went_high.clone().negated());
        let ends = [
            ("low", vec![went_low.clone(), never_high.clone()]),
            ("normal", vec![has(&later, [judged()]), never_low.clone(), never_high]),
            ("high", vec![went_high.clone(), never_low]),
            ("both low and high", vec![went_low, went_high]),
        ];
        let mut classes = Vec::new();
        for (start, filter) in [("Low", low), ("Normal", normal), ("High", high())] {
            for (end, criteria) in ends.iter().filter(|(end, _)| has_low || start != "Low" && !end.contains("low")) {
                let at_baseline = has(&all, [quality(Quality::Baseline), filter.clone()]);
                classes.push((format!("{start} → {end}"), Logic::All([vec![at_baseline], criteria.clone()].concat())));
            }
        }
        let measured_twice =
            Logic::All(vec![has(&all, [quality(Quality::Baseline), judged()]), has(&later, [judged()])]);
        classes.push(("No baseline or no later result".to_owned(), measured_twice.negated()));
        self.add(&measured.1.name, self.grouped([Grouping::SubjectClasses(classes)]));
    }

    pub(super) fn outliers(&mut self) -> Result<(), Unbound> {
        let known = || KEY_TESTS.iter().chain(OTHER_TESTS).filter(|test| !test.limits.is_empty());
        let tests = self.tests(known());
        if tests.is_empty() {
            return Err(self.lacks_for_tests("test that SAGE has outlier limits for"));
        }
        for measured @ (_, parameter) in tests {
            let own = known().find(|test| test.is(&parameter.code, &parameter.name));
            let classes = [own, Some(&ANY_TEST)].into_iter().flatten().map(|test| outlier_classes(test, measured));
            let Some(mut classes) = classes.into_iter().find(|classes| !classes.is_empty()) else {
                let lack = "It has no reference range, and SAGE has no limits in its unit.";
                self.leave_out(&parameter.name, Unbound::NotInStudy(lack.to_owned()));
                continue;
            };
            classes.insert(0, ("Measured after baseline".to_owned(), has_value()));
            let reading = Reading {
                records: Some(self.results(measured)),
                analysis: self.comparison(),
                ..self.grouped([Grouping::RecordClasses(classes)])
            };
            self.add(&parameter.name, reading);
        }
        Ok(())
    }

    pub(super) fn change_by_visit(&mut self) -> Result<(), Unbound> {
        let tests = self.tests(KEY_TESTS.iter());
        if tests.is_empty() {
            return Err(self.lacks_for_tests("usual safety test. Name a parameter that is"));
        }
        for measured @ (dataset, parameter) in tests {
            let results = self.results(measured);
            let change = Reading {
                records: Some(narrowed(
                    &results,
                    (dataset.topic() == Topic::Efficacy).then(|| quality(Quality::Baseline).negated()),
                )),
                groups: self.grouped([Grouping::Across(of_record(Role::Visit))]).groups,
                analysis: self.comparison(),
                ..self.summary(of_record(Role::Change))
            };
            if self.add(&parameter.name, change).is_some() {
                let mut at_baseline = narrowed(&results, [quality(Quality::Baseline)]);
                at_baseline
                    .filters
                    .retain(|filter| ![Quality::PostBaseline, Quality::OnTreatment].map(quality).contains(filter));
                let baseline = Reading { records: Some(at_baseline), ..self.summary(of_record(Role::Value)) };
                self.add_auxiliary(&format!("{}, at baseline", parameter.name), &parameter.name, baseline);
            }
        }
        Ok(())
    }

    pub(super) fn liver(&mut self) -> Result<(), Unbound> {
        let [enzyme, bilirubin] = hys_law(self.catalog)?;
        let tests = [
            (&known_tests::ALT, ["peak_alt", "Peak ALT", "baseline_alt", "Baseline ALT"]),
            (&known_tests::AST, ["peak_ast", "Peak AST", "baseline_ast", "Baseline AST"]),
            (&known_tests::BILIRUBIN, ["peak_bilirubin", "Peak bilirubin", "baseline_bilirubin", "Baseline bilirubin"]),
            (&known_tests::ALP, ["peak_alp", "Peak ALP", "baseline_alp", "Baseline ALP"]),
        ];
        let (mut of_cases, mut of_everyone, mut is_measured) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for (place, (test, [peak, peak_label, baseline, baseline_label])) in tests.into_iter().enumerate() {
            let Some(measured) = liver_test(self.catalog, test) else {
                self.leave_out(
                    peak_label,
                    Unbound::NotInStudy("This study has no such results with a range.".to_owned()),
                );
                continue;
            };
            let highest = |when| {
                let records = narrowed(&results_of(measured), [quality(when)]);
                Target::Subject(Field::PerSubject {
                    pick: Pick::Highest,
                    field: Field::Times(Role::UpperLimit).into(),
                    records,
                })
            };
            let peak = (peak, peak_label, highest(Quality::PostBaseline));
            of_cases.extend([(baseline, baseline_label, highest(Quality::Baseline)), peak.clone()]);
            if place < 3 {
                of_everyone.push(peak);
                is_measured[place / 2].push(has(&results_of(measured), [judged(), quality(Quality::PostBaseline)]));
            }
        }
        let is_measured = is_measured.map(Logic::any).to_vec();
        let cases = Reading { conditions: vec![enzyme.clone(), bilirubin.clone()], ..self.listing(None, &of_cases) };
        self.add("Potential Hy's law cases", cases);
        let quadrant = |is_enzyme_high: bool, is_bilirubin_high: bool| {
            let side =
                |criterion: &Criterion, holds| if holds { criterion.clone() } else { criterion.clone().negated() };
            Logic::All(
                [is_measured.clone(), vec![side(&enzyme, is_enzyme_high), side(&bilirubin, is_bilirubin_high)]]
                    .concat(),
            )
        };
        let quadrants = [
            ("Potential Hy's law: both raised", quadrant(true, true)),
            ("Temple's corollary: ALT or AST raised alone", quadrant(true, false)),
            ("Cholestasis: bilirubin raised alone", quadrant(false, true)),
            ("Neither raised", quadrant(false, false)),
            ("Not both measured after baseline", Logic::All(is_measured.clone()).negated()),
        ];
        let quadrants = quadrants.map(|(label, criterion)| (label.to_owned(), criterion));
        self.add_auxiliary("Quadrants", "Quadrants", self.grouped([Grouping::SubjectClasses(quadrants.into())]));
        self.add_auxiliary("Peaks", "Peaks", Reading { conditions: is_measured, ..self.listing(None, &of_everyone) });
        Ok(())
    }
}

/// The limits of a test that can be applied to this study's results, each under a label that states it.
fn outlier_classes(test: &KnownTest, measured: Measured) -> Vec<(String, Filter)> {
    let unit = measured.1.unit.clone().unwrap_or_default();
    let mut classes = Vec::new();
    for limits in test.limits {
        let (field, scale) = match limits.scale {
            Scale::Times(role) if role == Role::Baseline || has_role(measured, role) => {
                (Field::Times(role), format!("× {}", limit_name(role)))
            }
            Scale::In(units) if units.contains(&unit.to_lowercase().as_str()) => {
                (Field::Role(Role::Value), if unit.starts_with("10") { format!("× {unit}") } else { unit.clone() })
            }
            _ => continue,
        };
        classes.extend(limits.levels.map(|level| {
            let label = capitalised(&format!("{} {level} {scale}", limits.op.title()));
            (label, Logic::Is(Detail::Test(compare(field.clone(), limits.op, level))))
        }));
    }
    classes
}
