//! What is said of a measurement: thresholds, changes, shifts and visits.

use sage_catalog::units::conversion;
use sage_catalog::{Parameter, Role, Structure};
use sage_plan::english::capitalised;
use sage_plan::{Check, Detail, Edge, Field, Filter, Logic, Op, Quality, Side, TimeUnit};

use super::Resolver;
use super::sets::Set;
use crate::chart::need;
use crate::language::LANGUAGE;
use crate::logic::{quality, test};
use crate::memory::Doubt;
use crate::phrase::{Amount, Change, Junction, Moment, Name, Trait, Traits, Tree, When};
use crate::sense::Unit;

/// A bare number beside a measurement is seldom an exact value, unless it is a score.
const MOST_POINTS: f64 = 5.0;

/// Traits in their order, each with whether it follows a verb.
type Said = Vec<(Traits, bool)>;

fn take(said: &mut Said, is_wanted: impl Fn(&Trait) -> bool) -> Option<Trait> {
    let place = said.iter().position(|(traits, _)| traits.one().is_some_and(&is_wanted))?;
    said.remove(place).0.one().cloned()
}

pub fn is_at_one_time(one: &Trait) -> bool {
    matches!(one, Trait::Time(When::At(_), _)) || one.is(Quality::Baseline)
}

fn is_level(traits: &Traits) -> bool {
    traits.every(|one| one.is_result() && !matches!(one, Trait::Change(_)))
}

/// "Normal at baseline and high later" speaks of two records of one test.
fn split_off_baseline(said: &mut Said) -> Option<()> {
    let baseline =
        said.iter().position(|(traits, _)| traits.every(|one| one.is(Quality::Baseline)) && !traits.is_negated())?;
    let results: Vec<_> = (0..said.len()).filter(|place| said[*place].0.any(Trait::is_result)).collect();
    let has_other_time = said.iter().enumerate().any(|(place, own)| place != baseline && own.0.any(Trait::is_timing));
    // "High at over 3 x ULN" is one result.
    let is_one = |[first, second]: [&Traits; 2]| {
        matches!((first.one(), second.one()), (Some(Trait::Level(a)), Some(Trait::Level(b))) if a.op.map(Op::is_upward) != b.op.map(Op::is_upward))
            || matches!(first.one(), Some(Trait::Side(Side::High | Side::Low)))
                && !matches!(second.one(), Some(Trait::Side(_) | Trait::Change(_)))
    };
    need(results.len() > 1 && (has_other_time || !is_one([&said[results[0]].0, &said[results[1]].0])))?;
    let own =
        results.into_iter().filter(|place| is_level(&said[*place].0)).min_by_key(|place| place.abs_diff(baseline))?;
    said[own].0 = Tree::One(Trait::AtBaseline(said[own].0.clone().into()));
    said.remove(baseline);
    Some(())
}

fn range(side: Side) -> Filter {
    Logic::Is(Detail::Range { side, flag: None })
}

impl<'a> Resolver<'a> {
    /// Takes out the words that say how the other traits are to be read, and gives the change that they speak of.
    pub(super) fn as_results(&mut self, set: &mut Set<'a>, said: &mut Said) -> Option<Option<Change>> {
        let is_shift = take(said, |one| *one == Trait::Shift).is_some() && !set.is_tested;
        let is_new = take(said, |one| *one == Trait::New).is_some();
        if said.iter().any(|(own, _)| own.any(|one| one.is(Quality::Baseline) || matches!(one, Trait::AtBaseline(_)))) {
            said.iter_mut()
                .filter(|(own, _)| *own == Tree::One(Trait::Later))
                .for_each(|own| own.0 = Trait::quality(Quality::PostBaseline));
        }
        // "A response of 30 m or more" may only repeat what the parameter's name defines it as.
        if let [Parameter { name, .. }] = self.parameters_of(set)[..]
            && name.to_lowercase().contains("respon")
        {
            let numbers = Vec::from_iter(crate::text::tokenize(name).into_iter().filter_map(|token| token.number));
            take(
                said,
                |one| matches!(one, Trait::Level(own) if own.op == Some(Op::AtLeast) && numbers.contains(&own.number)),
            );
        }
        split_off_baseline(said);
        let mut change: Option<Change> = None;
        while let Some(Trait::Change(own)) = take(said, |one| matches!(one, Trait::Change(Change { amount: None, .. })))
        {
            let so_far = change.get_or_insert_default();
            need(so_far.sign.is_none() || own.sign.is_none() || so_far.sign == own.sign)?;
            (so_far.sign, so_far.from) = (so_far.sign.or(own.sign), so_far.from.take().or(own.from));
            so_far.is_percent |= own.is_percent;
        }
        let is_graded = said.iter().any(|(own, _)| own.any(|one| one.plays(&[Role::Grade])));
        if let Some(sign) = change.as_ref().and_then(|own| own.sign).filter(|_| is_graded) {
            // "Grade 3 ALT increase" gives the grade's direction.
            said.push((Tree::One(Trait::Side(if sign > 0.0 { Side::High } else { Side::Low })), false));
            change = None;
        }
        let has_change = change.is_some() || said.iter().any(|(own, _)| own.any(|one| matches!(one, Trait::Change(_))));
        set.is_any_time = said.iter().any(|(own, _)| own.every(|one| one.is(Quality::AnyTime)));
        set.is_of_change = has_change && !set.is_any_time;
        if has_change || is_shift {
            take(said, |one| one.is(Quality::Baseline));
        }
        for one in said.iter_mut().flat_map(|(traits, _)| traits.leaves_mut()) {
            if let Trait::Time(When::Between(from, to), _) = one.clone()
                && (has_change || is_shift || from == Moment::baseline() && self.is_summary)
            {
                let from = (from != Moment::baseline())
                    .then(|| Tree::One(Trait::Time(When::At(vec![from]), Edge::Start)).into());
                if !is_shift {
                    change.get_or_insert_default().from = from;
                }
                *one = Trait::Time(When::At(vec![to]), Edge::Start);
            }
        }
        let results: Vec<_> = said.iter().map(|(own, _)| own.clone()).filter(is_level).collect();
        let has_start = said.iter().any(|(own, _)| own.any(|one| matches!(one, Trait::AtBaseline(_))));
        match results.as_slice() {
            [] if is_shift => (set.is_shift_table, change) = (true, None),
            // "Shifted to high" was not high before.
            [reached] if (is_shift || is_new) && !has_start => {
                said.push((Tree::One(Trait::AtBaseline(reached.negated().into())), false));
                change = None;
            }
            _ => need(!is_new)?,
        }
        self.grade_direction(set, said);
        let times = said.iter().filter(|(own, _)| own.one().is_some_and(is_at_one_time));
        need(times.clone().all(|(own, _)| Some(own) == times.clone().next().map(|first| &first.0)))?;
        set.is_tested |=
            said.iter().any(|(own, _)| own.any(|one| one.is_result() || matches!(one, Trait::AtBaseline(_))));
        if let Some(change) = &change {
            (set.measured, set.falls) = (self.changed(change, set, false)?, change.sign == Some(-1.0));
        }
        Some(change)
    }

    /// "Grade 2 low potassium" is the grade for low values, and "a high ALT of over 120" is just the threshold.
    fn grade_direction(&mut self, set: &Set, said: &mut Said) {
        let says = |holds: fn(&Trait) -> bool| said.iter().any(|(own, _)| own.one().is_some_and(holds));
        let (has_amount, is_graded) =
            (says(|one| matches!(one, Trait::Level(_) | Trait::Change(_))), says(|one| one.plays(&[Role::Grade])));
        let is_direction = |one: &Trait| matches!(one, Trait::Side(side) if *side != Side::Normal);
        let side = said
            .iter()
            .find_map(|(own, _)| own.one().filter(|one| is_direction(one)))
            .filter(|_| has_amount || is_graded);
        let role = match side {
            None => return,
            Some(Trait::Side(Side::High)) => Some(Role::HighGrade),
            Some(Trait::Side(Side::Low)) => Some(Role::LowGrade),
            _ => None,
        };
        let directed = role.filter(|role| is_graded && set.dataset.role(*role).is_some());
        let is_signed =
            set.dataset.role(Role::Grade).is_some_and(|grade| grade.texts().any(|text| text.starts_with('-')));
        let is_flagged = is_signed || set.dataset.role(Role::RangeFlag).is_some();
        let is_change_too = says(|one| matches!(one, Trait::Change(_))) && self.slots.has(&[crate::sense::Word::And]);
        if is_graded && role.is_some() && directed.is_none() && is_flagged || is_change_too {
            return;
        }
        take(said, is_direction);
        for one in said.iter_mut().flat_map(|(traits, _)| traits.leaves_mut()) {
            let (Trait::Filter(_, filter), Some(directed)) = (one, directed) else { continue };
            for detail in filter.leaves_mut() {
                if let Detail::Test(sage_plan::Test { field: Field::Role(role @ Role::Grade), .. }) = detail {
                    *role = directed;
                }
            }
        }
    }

    fn changed(&mut self, change: &Change, set: &Set, is_percent: bool) -> Option<Field> {
        let percent = is_percent || change.is_percent;
        let reference = match change.from.as_ref().map(|from| from.one()) {
            None => return Some(Field::Role(if percent { Role::PercentChange } else { Role::Change })),
            Some(Some(Trait::Time(when, edge))) => when.filter(set.dataset, *edge, true),
            Some(Some(Trait::Filter(_, position))) => position.clone(),
            _ => return None,
        };
        Some(Field::ChangeFrom { reference: reference.into(), percent })
    }

    /// The outer `None` is for a trait that is the same of any record, and the inner for one that does not fit.
    pub(super) fn result_filter(
        &mut self,
        one: &Trait,
        set: &mut Set<'a>,
        change: Option<&Change>,
    ) -> Option<Option<Filter>> {
        let nothing = Logic::All(Vec::new());
        Some(match one {
            Trait::Side(side) => Some(range(*side)),
            Trait::Level(amount) => self.threshold(
                set,
                amount,
                change.filter(|own| {
                    own.sign.is_none()
                        || !amount.is_level && amount.op.is_none_or(Op::is_upward)
                        || amount.unit == Some(Unit::Percent)
                }),
            ),
            Trait::Change(own @ Change { amount: Some(amount), .. }) => {
                let whole = change.map_or(own.clone(), |open| Change {
                    sign: own.sign.or(open.sign),
                    is_percent: own.is_percent || open.is_percent,
                    from: own.from.clone().or(open.from.clone()),
                    amount: None,
                });
                self.threshold(set, amount, Some(&whole))
            }
            Trait::Change(own) => self.any_change(own, set),
            Trait::AtBaseline(traits) => {
                let filter = traits.logic(&mut |one| {
                    self.result_filter(one, set, None)
                        .unwrap_or_else(|| if let Trait::Filter(_, filter) = one { Some(filter.clone()) } else { None })
                });
                filter.map(|filter| Logic::Is(Detail::AtBaseline(filter.into())))
            }
            Trait::Against(op, other) => self.against(*op, other, set),
            Trait::Time(When::At(moments), _) if set.dataset.structure() == Structure::TimeToEvent => moments
                .iter()
                .map(|moment| moment.time)
                .collect::<Option<_>>()
                .map(|times| set.times = times)
                .map(|()| nothing),
            Trait::Time(when, _) if set.dataset.structure() == Structure::TimeToEvent => {
                // The censored may outlast a day, but nothing happened to them within a time.
                let is_floor = |check: &Check| matches!(check, Check::Compare(op, _) if op.is_upward());
                set.is_tested |= when.days().is_some_and(|days| days.iter().all(is_floor)) && !set.has_noun;
                let in_days = Field::In(Field::Role(Role::Value).into(), TimeUnit::Days);
                when.days().map(|days| Logic::any(days.into_iter().map(|check| test(in_days.clone(), check)).collect()))
            }
            Trait::Time(when @ When::Compare { op: Op::AtMost | Op::Less, .. }, edge) if set.is_any_time => {
                let mut filter = when.filter(set.dataset, *edge, false);
                let baselines = set.dataset.visits.iter().filter(|visit| visit.name.eq_ignore_ascii_case("baseline"));
                if let Logic::Is(Detail::Visits(visits)) = &mut filter {
                    visits.splice(0..0, baselines.map(|visit| visit.name.clone()));
                }
                Some(filter)
            }
            // A change "until week 12" is the one at that visit.
            Trait::Time(When::Compare { op: Op::AtMost, moment, .. }, edge)
                if self.is_summary && set.is_of_change && set.pick.is_none() =>
            {
                Some(When::At(vec![moment.clone()]).filter(set.dataset, *edge, true))
            }
            Trait::Time(when, edge) => Some(when.filter(
                set.dataset,
                *edge,
                !set.is_tested && self.is_summary || change.is_some() || set.is_of_change,
            )),
            Trait::Unit(Unit::Times) => {
                set.measured = Field::Times(Role::Baseline);
                Some(nothing)
            }
            Trait::Unit(unit) => self.value_in(set, unit).map(|field| {
                set.measured = match (field, change) {
                    (Field::Reported(unit) | Field::Converted(_, unit), Some(_)) => {
                        Field::Converted(set.measured.clone().into(), unit)
                    }
                    (field, None) => field,
                    _ => set.measured.clone(),
                };
                nothing
            }),
            Trait::Consecutive => Some(nothing),
            _ => return None,
        })
    }

    fn against(&mut self, op: Op, other: &crate::phrase::Kind, set: &Set) -> Option<Filter> {
        let named = if let Some(Name::Tests { codes, .. }) = &other.name {
            Some(Logic::Is(Detail::Parameters(codes.clone())))
        } else {
            None
        };
        let own = set.name.as_ref().map(Logic::leaves);
        let named = named.filter(|named| own.is_none_or(|own| own != named.leaves()));
        let filter = match (named, Tree::Joined(Junction::And, other.traits.clone()).leaves().as_slice()) {
            (Some(named), []) => named,
            (None, [one]) if one.is(Quality::Baseline) => {
                return Some(test(Field::Role(Role::Change), Check::Compare(op, 0.0)));
            }
            (None, [Trait::Time(when, edge)]) => when.filter(set.dataset, *edge, true),
            _ => return None,
        };
        let value = Field::Role(Role::Value);
        Some(test(
            value.clone(),
            Check::Against(op, Field::Paired { field: value.into(), filter: filter.into() }.into()),
        ))
    }

    fn any_change(&mut self, change: &Change, set: &Set) -> Option<Filter> {
        let op = if change.sign? > 0.0 { Op::Greater } else { Op::Less };
        Some(test(self.changed(&Change { is_percent: false, ..change.clone() }, set, false)?, Check::Compare(op, 0.0)))
    }

    /// What is asked of a measurement that is counted without a threshold: a response, or any rise or fall.
    pub(super) fn imply_test(&mut self, set: &mut Set<'a>, change: Option<&Change>) {
        if set.is_tested || self.is_summary || !crate::logic::is_findings(set.dataset) {
            return;
        }
        let response = |parameter: &&Parameter| {
            let texts = parameter.values_of(set.dataset.role(Role::TextValue)?);
            let is_yes = |text: &&String| ["y", "yes", "responder"].contains(&text.to_lowercase().as_str());
            let yes = texts.iter().find(is_yes).filter(|_| texts.len() <= 4 && set.name.is_some())?;
            Some(test(Field::Role(Role::TextValue), Check::OneOf(vec![yes.clone()])))
        };
        let is_censoring =
            set.scope.iter().flat_map(Logic::leaves).any(|own| *own == Detail::Quality(Quality::Censored));
        let filter = match change {
            Some(change) => self.any_change(change, set),
            None if set.dataset.structure() == Structure::TimeToEvent => {
                (!is_censoring && !set.is_implied).then(|| quality(Quality::Event))
            }
            None if self.slots.has(&[crate::sense::Word::Distribution]) && !self.slots.is_counting() => None,
            None => self.parameters_of(set).first().and_then(response),
        };
        set.is_tested = filter.is_some();
        set.tests.extend(filter);
    }

    fn threshold(&mut self, set: &Set<'a>, amount: &Amount, change: Option<&Change>) -> Option<Filter> {
        let words = self.question.quote(&amount.words);
        let is_in_percent = self.parameters_of(set).iter().all(|parameter| parameter.unit.as_deref() == Some("%"));
        need(is_in_percent || change.is_some() || amount.unit != Some(Unit::Percent) || !amount.is_exact())?;
        let (field, sign) = match (&amount.unit, change) {
            (Some(Unit::Multiple(limit)), _) => (Field::Times(*limit), None),
            (Some(Unit::Times), Some(change)) => {
                (Field::Times(Role::Baseline), need(change.sign != Some(-1.0)).map(|()| None)?)
            }
            (Some(Unit::Percent), Some(change)) => {
                let choices = [("points", "Percentage points"), ("relative", "Percent of the baseline value")];
                let is_relative =
                    !is_in_percent || change.is_percent || self.decide(Doubt::new(words.clone(), choices)) == 1;
                (self.changed(change, set, is_relative)?, change.sign)
            }
            (Some(Unit::Measure(_)), Some(Change { is_percent: true, .. })) => return None,
            (unit, change) => {
                let value = match unit {
                    Some(unit) => self.value_in(set, unit)?,
                    None => self.value_in_unsaid_unit(set, &words),
                };
                match (value, change) {
                    (value, None) => (value, None),
                    (Field::Reported(unit) | Field::Converted(_, unit), Some(change)) => {
                        (Field::Converted(self.changed(change, set, false)?.into(), unit), change.sign)
                    }
                    (Field::In(_, unit), Some(change)) => {
                        (Field::In(self.changed(change, set, false)?.into(), unit), change.sign)
                    }
                    (_, Some(change)) => (self.changed(change, set, false)?, change.sign),
                }
            }
        };
        let unstated = match field {
            Field::Times(limit) if amount.is_exact() => {
                let ops = if limit == Role::LowerLimit { [Op::Less, Op::AtMost] } else { [Op::Greater, Op::AtLeast] };
                let choices = ops.map(|op| (op.title(), capitalised(&format!("{} {words}", op.title()))));
                ops[self.decide(Doubt::new(words.clone(), choices))]
            }
            _ if sign.is_some() => Op::AtLeast,
            _ => {
                self.out.is_guess |= amount.is_bare() && amount.number > MOST_POINTS;
                Op::Equal
            }
        };
        let factor = sign.filter(|_| amount.number > 0.0).unwrap_or(1.0);
        Some(amount.tests(&field, factor, unstated, Detail::Test))
    }

    /// The field that holds a set's results in a unit, if one does or they can be converted to it.
    pub(super) fn value_in(&mut self, set: &Set<'a>, unit: &Unit) -> Option<Field> {
        let (dataset, parameters, value) = (set.dataset, self.parameters_of(set), Field::Role(Role::Value));
        let is_of_time = |own: &&Parameter| own.unit.as_deref().and_then(TimeUnit::named_in).is_some();
        let wanted = match unit {
            Unit::Plain => return Some(value),
            Unit::Time(unit) if dataset.structure() == Structure::TimeToEvent || parameters.iter().all(is_of_time) => {
                return Some(Field::In(value.into(), *unit));
            }
            Unit::Percent => "%",
            Unit::Measure(unit) => unit,
            _ => return None,
        };
        let is_wanted = |unit: &&String| LANGUAGE.unit_key(unit) == wanted || wanted == "%" && unit.contains('%');
        if parameters.iter().all(|parameter| parameter.unit.as_ref().is_none_or(|own| is_wanted(&own))) {
            return Some(value);
        }
        let [parameter @ Parameter { name, code, grain, unit: Some(own), .. }] = parameters[..] else { return None };
        let reported = dataset.role(Role::OriginalUnit).map_or(&[][..], |column| parameter.values_of(column));
        if let Some(unit) = reported.iter().find(is_wanted).filter(|_| !grain.has_bounds || reported.len() == 1) {
            return Some(Field::Reported(unit.clone()));
        }
        let other = grain.converted_from.iter().find(is_wanted).cloned().unwrap_or_else(|| wanted.replace(' ', ""));
        match conversion(own, &other, code, name) {
            Some(_) => Some(Field::Converted(value.into(), other)),
            None if wanted == "%" => None,
            None => self.lacks(format!(
                "This study has {name} in {own}, which SAGE cannot convert to that. Ask again in {own}."
            )),
        }
    }

    /// A bare threshold on a test that was recorded in several units could be in any of them.
    fn value_in_unsaid_unit(&mut self, set: &Set<'a>, words: &str) -> Field {
        let value = Field::Role(Role::Value);
        let [Parameter { name, unit: Some(own), grain, .. }] = self.parameters_of(set)[..] else { return value };
        if grain.converted_from.is_empty() {
            return value;
        }
        let units = [own].into_iter().chain(&grain.converted_from).map(|unit| (unit, unit));
        let question = format!("{name} is recorded in more than one unit. Which is \"{words}\" in?");
        let chosen = self.decide(Doubt::new(format!("unit of {name}"), units).asking(question));
        let other = grain.converted_from.get(chosen.wrapping_sub(1));
        other.map_or(value.clone(), |unit| Field::Converted(value.into(), unit.clone()))
    }
}
