//! Shifts, change and availability of labs and vital signs.

use sage_catalog::values::{is_scheduled, mentions};
use sage_catalog::{Dataset, Parameter, Role, Topic};

use super::known_tests::{KnownTest, TESTS, find_in, titled};
use super::{Builder, compare, has, narrowed, of_record, quality};
use crate::{
    Check, Detail, Field, Filter, Grouping, Logic, Op, Quality, Reading, RecordSet, Test, Unbound, sibling_labs,
};

/// The tests whose gaps FDA's guide looks for.
const WATCHED: [&str; 6] = ["ALT", "AST", "Alkaline phosphatase", "Total bilirubin", "Creatinine", "eGFR"];
/// Up to so many named tests each get a full table of baseline against worst result.
const MOST_FULL_SHIFTS: usize = 4;

pub(super) type Measured<'a> = (&'a Dataset, &'a Parameter);

pub(super) fn times(limit: Role, op: Op, multiple: f64) -> Filter {
    Logic::Is(Detail::Test(compare(Field::Times(limit), op, multiple)))
}

fn high() -> Filter {
    times(Role::UpperLimit, Op::Greater, 1.0)
}

fn low() -> Filter {
    times(Role::LowerLimit, Op::Less, 1.0)
}

/// Has a value and an upper limit to hold it against.
pub(super) fn judged() -> Filter {
    Logic::Any(vec![high(), times(Role::UpperLimit, Op::AtMost, 1.0)])
}

/// True of a result with no lower limit too.
fn not_low() -> Filter {
    Logic::All(vec![low()]).negated()
}

pub(super) fn has_value() -> Filter {
    Logic::Is(Detail::Test(Test { field: Field::Role(Role::Value), check: Check::Missing })).negated()
}

/// The urine results of a test that is also done on blood, whose limits never apply to them.
fn urine_of((dataset, parameter): Measured) -> Option<Filter> {
    let (column, urine) = dataset.urine_beside_blood(parameter)?;
    let check = Check::OneOf(urine.into_iter().cloned().collect());
    // As one of a list, so that its negation keeps a result with no specimen.
    Some(Logic::All(vec![Logic::Is(Detail::Test(Test { field: Field::Column(column.name.clone()), check }))]))
}

pub(super) fn results_of(measured @ (dataset, parameter): Measured) -> RecordSet {
    let code = Logic::Is(Detail::Parameters(vec![parameter.code.clone()]));
    RecordSet {
        dataset: dataset.name.clone(),
        filters: [code].into_iter().chain(urine_of(measured).map(Logic::negated)).collect(),
    }
}

pub(super) fn has_role((dataset, parameter): Measured, role: Role) -> bool {
    dataset.role(role).is_some_and(|column| parameter.has(column))
}

/// Leaves out a result that no living person has, and any change from it.
fn credible(measured @ (dataset, parameter): Measured) -> Option<Filter> {
    let test = TESTS.iter().find(|test| test.is(&parameter.code, &parameter.name))?;
    let (range, how) = (test.credible?, test.conversion(parameter)?);
    let [low, high] = range.map(|limit| how.factor * limit + how.offset);
    let roles = [Role::Value, Role::Baseline].into_iter().filter(|role| has_role(measured, *role));
    let beyond = roles.flat_map(|role| {
        let (least, most) = dataset.role(role).and_then(|column| column.range).unwrap_or((f64::MIN, f64::MAX));
        let limits = [(least < low).then_some((Op::Less, low)), (most > high).then_some((Op::Greater, high))];
        limits
            .into_iter()
            .flatten()
            .map(move |(op, limit)| Logic::Is(Detail::Test(compare(Field::Role(role), op, limit))))
    });
    Some(beyond.collect::<Vec<_>>()).filter(|beyond| !beyond.is_empty()).map(|beyond| Logic::Any(beyond).negated())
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
    pub(super) fn tests(&self, known: impl Iterator<Item = &'static KnownTest>) -> Vec<Measured<'a>> {
        let named = self.named_tests();
        let found = |test| self.family().into_iter().find_map(|dataset| Some((dataset, find_in(dataset, test)?)));
        if named.is_empty() { known.filter_map(found).collect() } else { named }
    }

    /// One test's results, under whatever else the question said of them.
    pub(super) fn results(&self, measured: Measured) -> RecordSet {
        let said = self.asked.records.iter().flat_map(|records| &records.filters);
        let is_about_tests = |filter: &Filter| filter.leaves().iter().any(|leaf| matches!(leaf, Detail::Parameters(_)));
        narrowed(&results_of(measured), said.filter(|filter| !is_about_tests(filter)).cloned())
    }

    pub(super) fn lacks_for_tests(&self, what: &str) -> Unbound {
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

    /// The named tests, or else each of a safety review's that the study has.
    fn followed(&self) -> Result<Vec<Measured<'a>>, Unbound> {
        let tests = self.tests(TESTS.iter().filter(|test| !test.panel.is_empty()));
        if tests.is_empty() {
            Err(self.lacks_for_tests("usual safety test. Name a parameter that is"))
        } else {
            Ok(tests)
        }
    }

    fn by_visit(&self, records: RecordSet, of: Role) -> Reading {
        Reading {
            records: Some(records),
            groups: self.grouped([Grouping::Across(of_record(Role::Visit))]).groups,
            ..self.summary(of_record(of))
        }
    }

    pub(super) fn change_by_visit(&mut self) -> Result<(), Unbound> {
        let is_whole = self.named_tests().is_empty();
        for measured @ (dataset, parameter) in self.followed()? {
            let results = narrowed(&self.results(measured), credible(measured).filter(|_| is_whole));
            let later =
                narrowed(&results, (dataset.topic() == Topic::Efficacy).then(|| quality(Quality::Baseline).negated()));
            let change = Reading { analysis: self.comparison(), ..self.by_visit(later.clone(), Role::Change) };
            if self.add(&parameter.name, change).is_none() {
                continue;
            }
            let mut at_baseline = narrowed(&results, [quality(Quality::Baseline)]);
            at_baseline
                .filters
                .retain(|filter| ![Quality::PostBaseline, Quality::OnTreatment].map(quality).contains(filter));
            let baseline = Reading { records: Some(at_baseline), ..self.summary(of_record(Role::Value)) };
            self.add_auxiliary(&format!("{}, at baseline", parameter.name), &parameter.name, baseline);
            if TESTS.iter().any(|test| test.panel == "Kidney function" && test.is(&parameter.code, &parameter.name)) {
                let has_changed =
                    Logic::Is(Detail::Test(Test { field: Field::Role(Role::Change), check: Check::Missing })).negated();
                let values = self.by_visit(narrowed(&later, [has_changed]), Role::Value);
                self.add_auxiliary(&format!("{}, at each visit", parameter.name), &parameter.name, values);
            }
        }
        Ok(())
    }

    pub(super) fn boxes(&mut self) -> Result<(), Unbound> {
        for measured in self.followed()? {
            self.add(&measured.1.name, self.by_visit(self.results(measured), Role::Value));
        }
        Ok(())
    }

    /// For each test, who had a result at each visit, and then who was still being seen.
    pub(super) fn availability(&mut self) -> Result<(), Unbound> {
        let tests = self.tests(WATCHED.into_iter().map(titled));
        let lack = self.lacks_for_tests("liver or kidney results by visit");
        for measured @ (dataset, parameter) in tests {
            let Some(column) = dataset.role(Role::Visit) else { continue };
            let is_planned = |visit: &&sage_catalog::Visit| {
                is_scheduled(&visit.name)
                    && !mentions(&visit.name, &["baseline", "screen"])
                    && 2 * (visit.derived_rows + visit.copied_rows) < visit.rows
            };
            let visits: Vec<_> = dataset.visits.iter().filter(is_planned).map(|visit| visit.name.clone()).collect();
            let classes = |wanted: fn(&[String]) -> &[String]| {
                let class = |place: usize| {
                    let check = Check::OneOf(wanted(&visits[place..]).to_vec());
                    (
                        visits[place].trim().to_owned(),
                        Logic::Is(Detail::Test(Test { field: Field::Column(column.name.clone()), check })),
                    )
                };
                [Grouping::RecordClasses((0..visits.len()).map(class).collect())]
            };
            let results = narrowed(&self.results(measured), [has_value()]);
            let with_result = Reading { records: Some(results), ..self.grouped(classes(|later| &later[..1])) };
            if !visits.is_empty() && self.add(&parameter.name, with_result).is_some() {
                let any = RecordSet {
                    dataset: dataset.name.clone(),
                    filters: vec![quality(Quality::PostBaseline), has_value()],
                };
                let remaining = Reading { records: Some(any), ..self.grouped(classes(|later| later)) };
                self.add_auxiliary(&format!("{}, still being seen", parameter.name), &parameter.name, remaining);
            }
        }
        self.first_lack.get_or_insert(lack);
        Ok(())
    }
}
