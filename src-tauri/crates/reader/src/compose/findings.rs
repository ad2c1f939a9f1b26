//! What is said of a measurement: thresholds, changes, shifts and visits.

use sage_catalog::units::conversion;
use sage_catalog::{Dataset, Parameter, Role, Structure};
use sage_plan::{Check, Detail, Field, Filter, Logic, Op, Quality, Side, Test, sibling_labs};

use super::Composer;
use super::amounts::Amount;
use super::frame::{Attached, Modifier, means_any};
use super::times::{When, test};
use crate::language::LANGUAGE;
use crate::memory::Doubt;
use crate::sense::{Unit, Word};

const MOST_POINTS: f64 = 5.0;

/// A change that the question speaks of.
#[derive(Clone)]
struct Change {
    sign: Option<f64>,
    is_percent: bool,
    /// What it is measured from, if not the baseline.
    reference: Option<Filter>,
}

impl Change {
    fn field(&self, is_percent: bool) -> Field {
        let percent = is_percent || self.is_percent;
        match &self.reference {
            Some(reference) => Field::ChangeFrom { reference: reference.clone().into(), percent },
            None => Field::Role(if percent { Role::PercentChange } else { Role::Change }),
        }
    }
}

fn is_quality(attached: &Attached, quality: Quality) -> bool {
    matches!(&attached.modifier, Modifier::Filter(_, Logic::Is(Detail::Quality(own))) if *own == quality)
}

fn tests_role(modifier: &Modifier, roles: &[Role]) -> bool {
    let Modifier::Filter(_, filter) = modifier else { return false };
    filter
        .leaves()
        .into_iter()
        .any(|detail| matches!(detail, Detail::Test(Test { field: Field::Role(role), .. }) if roles.contains(role)))
}

/// Whether a modifier says what a result was, and not when or how it was taken.
fn is_about_result(modifier: &Modifier) -> bool {
    matches!(modifier, Modifier::Amount(_) | Modifier::Side(_)) || tests_role(modifier, &[Role::Grade, Role::TextValue])
}

/// The value that means yes, for a parameter that only says whether a subject responded.
fn response_value(dataset: &Dataset, parameter: &Parameter) -> Option<Filter> {
    let texts = dataset.role(Role::TextValue).map_or(&[][..], |column| parameter.values_of(column));
    let is_yes = |text: &&String| ["y", "yes", "responder"].contains(&text.to_lowercase().as_str());
    let yes = texts.iter().find(is_yes).filter(|_| texts.len() <= 4)?;
    Some(test(Field::Role(Role::TextValue), Check::OneOf(vec![yes.clone()])))
}

impl<'a> Composer<'a> {
    pub(super) fn parameters_of(&self, index: usize) -> Vec<&'a Parameter> {
        let frame = &self.frames[index];
        let records = frame.records();
        let mut codes = records.parameters();
        if let Some(earlier) = self
            .previous
            .filter(|_| frame.is_implied && codes.is_empty())
            .and_then(|previous| previous.record_sets().first().copied())
        {
            codes = earlier.parameters();
        }
        let all =
            sibling_labs(self.question.catalog, frame.dataset).into_iter().flat_map(|dataset| &dataset.parameters);
        all.filter(|parameter| codes.is_empty() || codes.contains(&parameter.code.as_str())).collect()
    }

    pub(super) fn findings_filters(
        &mut self,
        index: usize,
        mut attached: Vec<Attached>,
    ) -> Vec<(Option<Word>, Filter)> {
        let dataset = self.frames[index].dataset;
        if dataset.structure() == Structure::TimeToEvent
            && self.parameters_of(index).len() > 1
            && self.frames[index].is_implied
        {
            self.out.cost += crate::weights::STRAINED;
        }
        let names_results = self.frames[index].members.iter().any(|member| matches!(member, Logic::All(_)));
        let is_shift = take(&mut attached, |one| one.modifier == Modifier::Shift).is_some() && !names_results;
        let levels = plain_levels(&attached);
        let mut change = take_change(&mut attached, dataset);
        let mut said = Vec::new();
        let results: Vec<_> = (0..attached.len()).filter(|place| is_about_result(&attached[*place].modifier)).collect();
        let baseline = attached.iter().position(|one| is_quality(one, Quality::Baseline));
        let is_from_to = results.len() == 2 && attached[results[1]].joined_by == Some(Word::To);
        let is_pair = results.len() == 2
            && !matches!(
                (&attached[results[0]].modifier, &attached[results[1]].modifier),
                (Modifier::Side(Side::High | Side::Low), Modifier::Amount(_) | Modifier::Filter(..))
                    | (Modifier::Filter(..), Modifier::Side(_))
            );
        if is_pair && (is_shift || is_from_to || baseline.is_some() && attached[results[1]].joined_by != Some(Word::Or))
        {
            let distance = |place: &&usize| {
                baseline.map_or(**place, |baseline| {
                    attached[**place].span.start.saturating_sub(attached[baseline].span.end)
                        + attached[baseline].span.start.saturating_sub(attached[**place].span.end)
                        + **place
                })
            };
            let earlier = attached.remove(*results.iter().min_by_key(distance).unwrap_or(&0));
            take(&mut attached, |one| is_quality(one, Quality::Baseline));
            let filter = self.result_filter(index, &earlier, None);
            said.extend(filter.map(|filter| (None, Logic::Is(Detail::AtBaseline(filter.into())))));
            change = change.filter(|_| attached.iter().any(|one| matches!(&one.modifier, Modifier::Amount(amount) if !amount.is_level && !matches!(amount.unit, Some(Unit::Multiple(_))))));
            attached.iter_mut().for_each(|one| one.joined_by = one.joined_by.filter(|word| *word != Word::To));
        } else if is_shift && results.is_empty() {
            self.frames[index].is_shift_table = true;
            change = None;
        } else if is_shift && let Some(Attached { modifier: Modifier::Side(side), .. }) = attached.get(results[0]) {
            // "Shifted to high" was not high before.
            said.push((
                None,
                Logic::Is(Detail::AtBaseline(Logic::Is(Detail::Range { side: *side, flag: None }).negated().into())),
            ));
            change = None;
        }
        if change.is_some() || is_shift {
            take(&mut attached, |one| is_quality(one, Quality::Baseline));
        }
        self.grade_direction(dataset, &mut attached);
        // No record is at two visits, so a second one belongs to something that was not understood.
        let is_one_time = |one: &&Attached| {
            !one.is_negated
                && one.joined_by != Some(Word::Or)
                && (matches!(one.modifier, Modifier::When(When::At(_))) || is_quality(one, Quality::Baseline))
        };
        let mut times: Vec<_> = attached.iter().filter(is_one_time).collect();
        times.dedup_by(|a, b| a.modifier == b.modifier);
        self.out.unplaced.extend(times.iter().skip(1).map(|one| one.span.clone()));
        let is_tested = attached.iter().any(|one| is_about_result(&one.modifier));
        let is_summary = !is_tested && !self.has(&[Word::Percent, Word::Rate]);
        self.frames[index].is_tested = is_tested || !said.is_empty() || names_results;
        self.frames[index].measured = change.as_ref().map_or(Field::Role(Role::Value), |change| change.field(false));
        self.frames[index].falls = change.as_ref().is_some_and(|change| change.sign == Some(-1.0));
        for one in &attached {
            let filter = match &one.modifier {
                Modifier::When(when) if dataset.structure() == Structure::TimeToEvent => {
                    let window = self.time_to_event_window(index, when);
                    self.out.unplaced.extend(window.is_none().then(|| one.span.clone()));
                    window
                }
                Modifier::When(when) => Some(when.filter(dataset, is_summary || change.is_some())),
                Modifier::Count { check, is_distinct } => {
                    self.frames[index].count =
                        Some((check.clone(), *is_distinct)).filter(|(check, _)| !means_any(check));
                    None
                }
                Modifier::Unit(Unit::Times) => {
                    self.frames[index].measured = Field::Times(Role::Baseline);
                    None
                }
                Modifier::Unit(unit) => {
                    match self.value_in(index, unit) {
                        Some(field) if change.is_none() => self.frames[index].measured = field,
                        Some(Field::Role(_)) => {}
                        Some(Field::Reported(unit) | Field::Converted(_, unit)) => {
                            self.frames[index].measured =
                                Field::Converted(self.frames[index].measured.clone().into(), unit)
                        }
                        _ => self.refuse_unit(index, one),
                    }
                    None
                }
                Modifier::Filter(_, filter) if !is_about_result(&one.modifier) => Some(filter.clone()),
                _ => {
                    said.extend(
                        self.result_filter(index, one, change.as_ref().filter(|_| !levels.contains(&one.span.start)))
                            .map(|filter| (one.joined_by, filter)),
                    );
                    None
                }
            };
            said.extend(filter.map(|filter| (one.joined_by, if one.is_negated { filter.negated() } else { filter })));
        }
        let counts_imputed =
            said.iter().any(|(_, filter)| *filter == Logic::Is(Detail::Quality(Quality::Observed)).negated());
        if !self.frames[index].is_tested && !self.has_statistic() && !counts_imputed {
            said.extend(self.implied_test(index, change.as_ref()).map(|filter| (None, filter)));
        }
        said
    }

    /// What is asked of a measurement that is counted without a threshold: a response, or any rise or fall.
    fn implied_test(&mut self, index: usize, change: Option<&Change>) -> Option<Filter> {
        let parameters = self.parameters_of(index);
        let is_counted = self.has(&[Word::HowMany, Word::Percent, Word::Rate, Word::Who, Word::Exists, Word::Subjects])
            && !self.ranks_by_value();
        let filter = match (parameters.as_slice(), change) {
            ([only, ..], None)
                if !self.frames[index].members.is_empty()
                    && (!self.has(&[Word::Distribution])
                        || self.has(&[Word::Rate, Word::Percent])
                        || self.question.tokens.iter().any(|token| token.key == "responder")) =>
            {
                response_value(self.frames[index].dataset, only)?
            }
            (_, Some(change @ Change { sign: Some(sign), .. })) if is_counted => {
                self.out.guesses += 1;
                test(change.field(false), Check::Compare(if *sign > 0.0 { Op::Greater } else { Op::Less }, 0.0))
            }
            _ => return None,
        };
        self.frames[index].is_tested = true;
        Some(filter)
    }

    /// "At 12 months" is a point on the curve, and "within 90 days" a limit on the time.
    fn time_to_event_window(&mut self, index: usize, when: &When) -> Option<Filter> {
        match when {
            When::At(moments) => {
                self.draft.landmark = Some(moments.first()?.time?);
                Some(Logic::All(Vec::new()))
            }
            _ => {
                self.frames[index].is_tested = true;
                let in_days = Field::In(Field::Role(Role::Value).into(), sage_plan::TimeUnit::Days);
                Some(Logic::any(when.days()?.into_iter().map(|check| test(in_days.clone(), check)).collect()))
            }
        }
    }

    /// "Grade 2 low potassium" is the grade for low values, or a signed grade.
    fn grade_direction(&mut self, dataset: &Dataset, attached: &mut Vec<Attached>) {
        let has_amount = attached.iter().any(|one| matches!(one.modifier, Modifier::Amount(_)));
        let is_graded = attached.iter().any(|one| tests_role(&one.modifier, &[Role::Grade]));
        let is_direction = |one: &Attached| {
            matches!(one.modifier, Modifier::Side(Side::High | Side::Low | Side::Abnormal))
                && one.joined_by != Some(Word::Or)
        };
        let Some(place) = attached.iter().position(is_direction).filter(|_| has_amount || is_graded) else { return };
        let role = match attached[place].modifier {
            Modifier::Side(Side::High) => Some(Role::HighGrade),
            Modifier::Side(Side::Low) => Some(Role::LowGrade),
            _ => None,
        };
        let directed = role.filter(|role| is_graded && dataset.role(*role).is_some());
        let is_signed = dataset.role(Role::Grade).is_some_and(|grade| grade.texts().any(|text| text.starts_with('-')));
        if is_graded && role.is_some() && directed.is_none() && (is_signed || dataset.role(Role::RangeFlag).is_some()) {
            return;
        }
        attached.remove(place);
        for one in attached {
            let (Modifier::Filter(_, filter), Some(directed)) = (&mut one.modifier, directed) else { continue };
            for detail in filter.leaves_mut() {
                if let Detail::Test(Test { field: Field::Role(role @ Role::Grade), .. }) = detail {
                    *role = directed;
                }
            }
        }
    }

    fn result_filter(&mut self, index: usize, one: &Attached, change: Option<&Change>) -> Option<Filter> {
        let filter = match &one.modifier {
            Modifier::Side(side) => Logic::Is(Detail::Range { side: *side, flag: None }),
            Modifier::Filter(_, filter) => filter.clone(),
            Modifier::Amount(amount) => self.threshold(index, amount, one, change)?,
            _ => return None,
        };
        Some(if one.is_negated { filter.negated() } else { filter })
    }

    fn threshold(&mut self, index: usize, amount: &Amount, one: &Attached, change: Option<&Change>) -> Option<Filter> {
        let against_direction = |change: &&Change| {
            change.sign.is_some_and(|sign| sign < 0.0)
                && amount.op.is_some_and(|op| !op.is_upward() && op != Op::Equal)
                && amount.number > 0.0
                && one.joined_by != Some(Word::By)
                && amount.unit != Some(Unit::Percent)
        };
        let change = change.filter(|change| !(change.sign.is_some() && amount.is_level || against_direction(change)));
        let is_in_percent = self.parameters_of(index).iter().all(|parameter| parameter.unit.as_deref() == Some("%"));
        let (field, sign) = match (&amount.unit, change) {
            (Some(Unit::Multiple(limit)), _) => (Field::Times(*limit), None),
            (Some(Unit::Times), Some(_)) => (Field::Times(Role::Baseline), None),
            (Some(Unit::Percent), Some(change)) if is_in_percent && !change.is_percent => {
                let doubt = Doubt::new(
                    self.question.quote(&one.span),
                    [("points", "Percentage points"), ("relative", "Percent of the baseline value")],
                );
                (change.field(self.decide(doubt) == 1), change.sign)
            }
            (Some(Unit::Percent), Some(change)) => (change.field(true), change.sign),
            (unit, change) => {
                let value = match unit {
                    Some(unit) => self.value_in(index, unit),
                    None => Some(self.value_in_unsaid_unit(index, one)),
                };
                match (value, change) {
                    (Some(Field::Role(_)), Some(change)) => (change.field(false), change.sign),
                    (Some(Field::Reported(unit) | Field::Converted(_, unit)), Some(change)) => {
                        (Field::Converted(change.field(false).into(), unit), change.sign)
                    }
                    (Some(value), None) => (value, None),
                    _ => {
                        self.refuse_unit(index, one);
                        return None;
                    }
                }
            }
        };
        let factor = sign.filter(|_| amount.number > 0.0).unwrap_or(1.0);
        let unstated = match field {
            Field::Times(limit) if amount.op.is_none() && amount.upper.is_none() => {
                let words = self.question.quote(&one.span);
                let ops = if limit == Role::LowerLimit { [Op::Less, Op::AtMost] } else { [Op::Greater, Op::AtLeast] };
                ops[self.decide(Doubt::new(
                    words.clone(),
                    ops.map(|op| (op.title(), sage_plan::english::capitalised(&format!("{} {words}", op.title())))),
                ))]
            }
            _ if sign.is_some() => Op::AtLeast,
            _ => {
                // A bare number beside a measurement is seldom an exact value, unless it is a score.
                let is_stray = amount.is_bare() && amount.number > MOST_POINTS;
                self.out.cost += if is_stray { crate::weights::STRAINED } else { 0 };
                self.out.guesses += u8::from(is_stray);
                Op::Equal
            }
        };
        Some(Logic::any(amount.checks(factor, unstated).into_iter().map(|check| test(field.clone(), check)).collect()))
    }

    /// The field that holds a frame's results in a unit, if one does or they can be converted to it.
    fn value_in(&self, index: usize, unit: &Unit) -> Option<Field> {
        let (dataset, parameters) = (self.frames[index].dataset, self.parameters_of(index));
        let value = Field::Role(Role::Value);
        let wanted = match unit {
            Unit::Plain => return Some(value),
            Unit::Time(unit) if dataset.structure() == Structure::TimeToEvent => {
                return Some(Field::In(value.into(), *unit));
            }
            Unit::Time(unit) => {
                return parameters
                    .iter()
                    .all(|parameter| parameter.unit.as_deref().and_then(sage_plan::TimeUnit::named_in).is_some())
                    .then(|| Field::In(value.into(), *unit));
            }
            Unit::Percent => "%",
            Unit::Measure(unit) => unit,
            _ => return None,
        };
        let is_wanted = |unit: &String| LANGUAGE.unit_key(unit) == wanted || wanted == "%" && unit.contains('%');
        if parameters.iter().all(|parameter| parameter.unit.as_ref().is_none_or(is_wanted)) {
            return Some(value);
        }
        let [parameter] = parameters[..] else { return None };
        let reported = dataset.role(Role::OriginalUnit).map_or(&[][..], |column| parameter.values_of(column));
        if let Some(unit) =
            reported.iter().find(|unit| is_wanted(unit)).filter(|_| !parameter.grain.has_bounds || reported.len() == 1)
        {
            return Some(Field::Reported(unit.clone()));
        }
        let unit = parameter
            .grain
            .converted_from
            .iter()
            .find(|unit| is_wanted(unit))
            .cloned()
            .unwrap_or_else(|| wanted.replace(' ', ""));
        conversion(parameter.unit.as_ref()?, &unit, &parameter.code, &parameter.name)?;
        Some(Field::Converted(value.into(), unit))
    }

    /// A bare threshold on a test that was recorded in several units could be in any of them.
    fn value_in_unsaid_unit(&mut self, index: usize, one: &Attached) -> Field {
        let value = Field::Role(Role::Value);
        let [Parameter { name, unit: Some(own), grain, .. }] = self.parameters_of(index)[..] else { return value };
        if grain.converted_from.is_empty() {
            return value;
        }
        let units = [own].into_iter().chain(&grain.converted_from).map(|unit| (unit, unit));
        let question =
            format!("{name} is recorded in more than one unit. Which is \"{}\" in?", self.question.quote(&one.span));
        let chosen = self.decide(Doubt::new(format!("unit of {name}"), units).asking(question));
        grain
            .converted_from
            .get(chosen.wrapping_sub(1))
            .map_or(value.clone(), |unit| Field::Converted(value.into(), unit.clone()))
    }

    fn refuse_unit(&mut self, index: usize, one: &Attached) {
        let is_measure = matches!(
            &one.modifier,
            Modifier::Unit(Unit::Measure(_)) | Modifier::Amount(Amount { unit: Some(Unit::Measure(_)), .. })
        );
        match self.parameters_of(index).first().and_then(|parameter| Some((&parameter.name, parameter.unit.as_ref()?)))
        {
            Some((name, unit)) if is_measure => {
                self.out.cost += crate::weights::ABSENT;
                self.out.absent = Some(format!(
                    "This study has {name} in {unit}, which SAGE cannot convert to that. Ask again in {unit}."
                ));
            }
            _ => self.out.unplaced.push(one.span.clone()),
        }
    }
}

fn take(attached: &mut Vec<Attached>, is_wanted: impl Fn(&Attached) -> bool) -> Option<Attached> {
    let place = attached.iter().position(is_wanted)?;
    Some(attached.remove(place))
}

/// Where the amounts start that are of the value itself: in "over 500, or an increase of over 60", the first.
fn plain_levels(attached: &[Attached]) -> Vec<usize> {
    let amounts = || (0..attached.len()).filter(|place| matches!(attached[*place].modifier, Modifier::Amount(_)));
    let is_change =
        |place: usize| attached.get(place).is_some_and(|one| matches!(one.modifier, Modifier::Change { .. }));
    let is_joined = |place: usize| {
        attached
            .get(place)
            .is_some_and(|one| matches!(one.joined_by, Some(Word::Or | Word::And | Word::But | Word::Comma)))
    };
    let is_of_change = |place: &usize| {
        is_change(place.wrapping_sub(1)) && !is_joined(*place)
            || is_change(place + 1)
                && !is_joined(place + 1)
                && !matches!(attached.get(place + 2).map(|one| &one.modifier), Some(Modifier::Amount(_)))
    };
    let has_both = amounts().any(|place| is_of_change(&place));
    amounts().filter(|place| has_both && !is_of_change(place)).map(|place| attached[place].span.start).collect()
}

/// Takes up the words for a change, and whatever it is said to be from.
fn take_change(attached: &mut Vec<Attached>, dataset: &Dataset) -> Option<Change> {
    let mut change: Option<Change> = None;
    for place in 1..attached.len() {
        if matches!(attached[place - 1].modifier, Modifier::Change { .. })
            && attached[place - 1].joined_by == Some(Word::Or)
        {
            attached[place].joined_by = Some(Word::Or);
        }
    }
    while let Some(Attached { modifier: Modifier::Change { sign, is_percent }, .. }) =
        take(attached, |one| matches!(one.modifier, Modifier::Change { .. }))
    {
        let so_far = change.get_or_insert(Change { sign, is_percent, reference: None });
        so_far.sign = so_far.sign.or(sign);
        so_far.is_percent |= is_percent;
    }
    let mut change = change?;
    let is_graded = attached.iter().any(|one| tests_role(&one.modifier, &[Role::Grade]));
    if let (true, Some(sign)) = (is_graded, change.sign) {
        // "Grade 3 ALT increase" gives the grade's direction.
        let side = Modifier::Side(if sign > 0.0 { Side::High } else { Side::Low });
        attached.push(Attached { modifier: side, is_negated: false, joined_by: None, span: 0..0 });
        return None;
    }
    let is_position = |one: &Attached| {
        one.joined_by == Some(Word::From) && tests_role(&one.modifier, &[Role::TimePoint, Role::Position])
    };
    if let Some(Attached { modifier: Modifier::Filter(_, position), .. }) = take(attached, is_position) {
        change.reference = Some(position);
    }
    for one in attached {
        if let Modifier::When(When::Between(from, to)) = one.modifier.clone() {
            change.reference = Some(When::At(vec![from]).filter(dataset, true));
            one.modifier = Modifier::When(When::At(vec![to]));
        }
    }
    Some(change)
}
