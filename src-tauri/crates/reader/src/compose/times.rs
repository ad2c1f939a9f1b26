//! Visits, study days, dates and windows: "at weeks 4 and 12", "in the first 14 days", "after the last dose".

use sage_catalog::{Dataset, Role, Structure};
use sage_plan::{Check, Detail, Field, Filter, Logic, Op, Quality, Test, TimeUnit};

use super::Composer;
use super::parts::Part;
use crate::sense::{Sense, Unit, Word};
use crate::text::{contains_phrase, key};

/// A visit by name, which may also be a stretch of study days.
#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    pub key: String,
    pub time: Option<(f64, TimeUnit)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum When {
    At(Vec<Moment>),
    /// `or_at` marks "after 12 weeks" and "by week 12", which of a measurement can mean that visit.
    Compare {
        op: Op,
        moment: Moment,
        or_at: bool,
    },
    Between(Moment, Moment),
    Days(Check),
    /// Days from one of the subject's dates.
    From(Role, Check),
    Dates(Vec<Check>),
}

impl Moment {
    fn numbered(unit: &Unit, number: f64) -> Option<Self> {
        match unit {
            Unit::Time(unit) => {
                Some(Self { key: key(&format!("{} {number}", unit.name())), time: Some((number, *unit)) })
            }
            Unit::Visit(word) => Some(Self { key: format!("{word} {number}"), time: None }),
            _ => None,
        }
    }

    pub fn baseline() -> Self {
        Self { key: key("baseline"), time: None }
    }

    /// Its first and last study day.
    fn days(&self) -> Option<(f64, f64)> {
        self.time.map(|(number, unit)| (((number - 1.0) * unit.days()).round() + 1.0, (number * unit.days()).round()))
    }

    /// The visit of that name, else those whose names hold it, as "Visit 4 (Week 12)" does.
    fn visits(&self, dataset: &Dataset) -> Vec<usize> {
        let keys: Vec<_> = dataset.visits.iter().map(|visit| key(&visit.name).replace("wk ", "week ")).collect();
        let places =
            |fits: &dyn Fn(&str) -> bool| (0..keys.len()).filter(|place| fits(&keys[*place])).collect::<Vec<_>>();
        let is_inside = |name: &str| {
            contains_phrase(name, &self.key) && !name.contains(&format!("{} -", self.key)) && !name.contains("unsch")
        };
        Some(places(&|name| name == self.key)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| places(&is_inside))
    }

    fn visit_names(&self, dataset: &Dataset) -> Vec<String> {
        let names: Vec<_> = self.visits(dataset).into_iter().map(|place| dataset.visits[place].name.clone()).collect();
        if names.is_empty() { vec![self.key.clone()] } else { names }
    }
}

pub fn test(field: Field, check: Check) -> Filter {
    Logic::Is(Detail::Test(Test { field, check }))
}

impl When {
    /// The window as study days, where it is one.
    pub fn days(&self) -> Option<Vec<Check>> {
        let span = |(first, last): (f64, f64)| {
            if first == last { Check::Compare(Op::Equal, first) } else { Check::Between(first, last) }
        };
        match self {
            Self::At(moments) => moments.iter().map(|moment| moment.days().map(span)).collect(),
            Self::Compare { op, moment, .. } => Some(vec![Check::Compare(*op, moment.days()?.1)]),
            Self::Between(from, to) => Some(vec![Check::Between(from.days()?.0, to.days()?.1)]),
            Self::Days(check) => Some(vec![check.clone()]),
            Self::From(..) | Self::Dates(_) => None,
        }
    }

    /// Measurements are found by visit, and anything else by study day. `is_summary` settles "after 12 weeks".
    pub fn filter(&self, dataset: &Dataset, is_summary: bool) -> Filter {
        let by_visit = dataset.structure() == Structure::Findings;
        let visits = |names| Logic::Is(Detail::Visits(names));
        let among = |range: std::ops::Range<usize>| {
            let scheduled = dataset.visits[range].iter().filter(|visit| {
                key(&visit.name).split(' ').any(|word| word.parse::<u32>().is_ok())
                    && !visit.name.to_lowercase().contains("unsch")
                    && !visit.name.to_lowercase().contains("screen")
            });
            visits(scheduled.map(|visit| visit.name.clone()).collect())
        };
        let is_day = |moment: &Moment| moment.time.is_some_and(|(_, unit)| unit == TimeUnit::Days);
        let place = |moment: &Moment| {
            moment.visits(dataset).first().copied().filter(|_| by_visit && !is_day(moment) || moment.time.is_none())
        };
        match self {
            Self::At(moments)
                if by_visit
                    && moments.iter().any(|moment| {
                        !is_day(moment)
                            || !moment.visits(dataset).is_empty()
                            || is_summary
                            || dataset.visits.iter().any(|visit| key(&visit.name).starts_with("day "))
                    }) =>
            {
                visits(moments.iter().flat_map(|moment| moment.visit_names(dataset)).collect())
            }
            Self::Compare { moment, or_at: true, .. } if by_visit && is_summary => visits(moment.visit_names(dataset)),
            Self::Compare { op, moment, .. } if let Some(place) = place(moment) => match op {
                Op::Less => among(0..place),
                Op::AtMost => among(0..place + 1),
                Op::Equal => among(place..place + 1),
                Op::AtLeast => among(place..dataset.visits.len()),
                Op::Greater => among(place + 1..dataset.visits.len()),
            },
            Self::Between(from, to) if let (Some(from), Some(to)) = (place(from), place(to)) => {
                among(from.min(to)..from.max(to) + 1)
            }
            Self::From(anchor, check) => test(Field::Days { from: *anchor, to: Role::StartDate }, check.clone()),
            Self::Dates(checks) => {
                Logic::all(checks.iter().map(|check| test(Field::Role(Role::StartDate), check.clone())).collect())
            }
            Self::At(moments) if self.days().is_none() => {
                visits(moments.iter().flat_map(|moment| moment.visit_names(dataset)).collect())
            }
            Self::Compare { moment, .. } | Self::Between(moment, _) if self.days().is_none() => {
                visits(vec![moment.key.clone()])
            }
            _ => Logic::any(
                self.days().into_iter().flatten().map(|check| test(Field::Role(Role::StartDay), check)).collect(),
            ),
        }
    }
}

const JOINS: &[Word] = &[Word::Comma, Word::And, Word::Or, Word::Versus];

impl Composer<'_> {
    pub(super) fn moments(&mut self) {
        self.each_place(Self::moment_at);
        self.each_place(Self::join_moments);
        self.each_place(Self::bound_moment);
        self.each_place(Self::date_window);
    }

    fn moment_at(&mut self, place: usize) -> Option<usize> {
        let unit = match self.sense(place)? {
            Sense::Visit(key) => {
                self.items[place].part = Part::When(When::At(vec![Moment { key: key.clone(), time: None }]));
                return None;
            }
            Sense::Unit(unit) if place == 0 || self.number(place - 1).is_none() => unit.clone(),
            _ => return None,
        };
        let mut moments = vec![Moment::numbered(&unit, self.number(place + 1)?)?];
        let mut end = place + 1;
        let is_own = |composer: &Self, place: usize| {
            !matches!(
                composer.sense(place + 1),
                Some(Sense::Unit(_) | Sense::Word(Word::Percent | Word::Times | Word::OrMore | Word::MostCommon))
            )
        };
        if let Some(last) = self.number(end + 2).filter(|_| {
            self.is(end + 1, &[Word::Dash, Word::To, Word::OnOrBefore])
                && is_own(self, end + 2)
                && self.touches(end + 1)
        }) {
            let when = When::Between(moments.remove(0), Moment::numbered(&unit, last)?);
            let start = place - usize::from(self.follows(place, &[], &[Word::Between, Word::From, Word::OnOrAfter]));
            self.replace(start..=end + 2, Part::When(when));
            return Some(start);
        }
        while let next = self.skip(end + 1, JOINS)
            && let Some(number) = self.number(next).filter(|_| next > end + 1 && is_own(self, next))
        {
            moments.push(Moment::numbered(&unit, number)?);
            end = next;
        }
        // "The week 24 visit" names one visit, and does not group by visit.
        end += usize::from(self.plays(end + 1, Role::Visit) && self.typed(end + 1).to_lowercase().starts_with("visit"));
        self.replace(place..=end, Part::When(When::At(moments)));
        Some(place)
    }

    fn moments_at(&self, place: usize) -> Option<Vec<Moment>> {
        if let Part::When(When::At(moments)) = self.part(place)? { Some(moments.clone()) } else { None }
    }

    fn join_moments(&mut self, place: usize) -> Option<usize> {
        let is_baseline = self.sense(place) == Some(&Sense::Quality(Quality::Baseline))
            && !self.follows(place, &[], &[Word::Between]);
        let mut moments = self.moments_at(place).or_else(|| is_baseline.then(|| vec![Moment::baseline()]))?;
        if let (Some(last), false) = (
            self.moments_at(place + 2).filter(|_| self.is(place + 1, &[Word::To, Word::Dash, Word::OnOrBefore])),
            is_baseline,
        ) {
            let start = place - usize::from(self.follows(place, &[], &[Word::Between, Word::From, Word::OnOrAfter]));
            self.replace(start..=place + 2, Part::When(When::Between(moments.remove(0), last[0].clone())));
            return Some(start);
        }
        let mut end = place;
        while self.is(end + 1, JOINS)
            && let next = self.skip(self.skip(end + 1, JOINS), &[Word::At, Word::On])
            && let Some(more) = self.moments_at(next)
        {
            moments.extend(more);
            end = next;
        }
        (end > place).then(|| self.replace(place..=end, Part::When(When::At(moments))))?;
        Some(place)
    }

    fn order(&self, place: usize) -> Option<Op> {
        match self.word(place)? {
            Word::Before => Some(Op::Less),
            Word::OnOrBefore => Some(Op::AtMost),
            Word::OnOrAfter => Some(Op::AtLeast),
            Word::After => Some(Op::Greater),
            _ => None,
        }
    }

    fn bound_moment(&mut self, place: usize) -> Option<usize> {
        let mut moments = self.moments_at(place)?;
        let before = place.wrapping_sub(1);
        let (start, end, when) = if self.is(before, &[Word::Between]) && moments.len() == 2 {
            (before, place, When::Between(moments.remove(0), moments.remove(0)))
        } else if self.is(place + 1, &[Word::OrMore, Word::OrLess]) {
            let op = if self.is(place + 1, &[Word::OrMore]) { Op::AtLeast } else { Op::AtMost };
            (
                place - usize::from(self.is(before, &[Word::OnOrAfter])),
                place + 1,
                When::Compare { op, moment: moments.pop()?, or_at: false },
            )
        } else {
            let is_by = self.is(before, &[Word::By]);
            let op = self
                .order(before)
                .or_else(|| self.op(before))
                .or(is_by.then_some(Op::AtMost))
                .filter(|_| moments.len() == 1)?;
            (before, place, When::Compare { op, moment: moments.pop()?, or_at: is_by })
        };
        self.replace(start..=end, Part::When(when));
        Some(start)
    }

    /// A date, a month or a year, as its first and last day.
    fn date(&self, place: usize) -> Option<(String, String)> {
        match self.sense(place)? {
            Sense::Date(first, last) => Some((first.clone(), last.clone())),
            Sense::Number(year)
                if (1950.0..2100.0).contains(year)
                    && year.fract() == 0.0
                    && !matches!(self.sense(place + 1), Some(Sense::Unit(_))) =>
            {
                Some((format!("{year}-01-01"), format!("{year}-12-31")))
            }
            _ => None,
        }
    }

    fn date_window(&mut self, place: usize) -> Option<usize> {
        let (first, last) = self.date(place)?;
        let before = place.checked_sub(1)?;
        let second = self.date(place + 2).filter(|_| {
            self.is(before, &[Word::Between, Word::From, Word::OnOrAfter])
                && self.is(place + 1, &[Word::And, Word::To, Word::OnOrBefore])
        });
        let (end, checks) = match (second, self.order(before)) {
            (Some((_, last)), _) => (place + 2, vec![Check::Date(Op::AtLeast, first), Check::Date(Op::AtMost, last)]),
            (None, Some(op @ (Op::Less | Op::AtLeast))) => (place, vec![Check::Date(op, first)]),
            (None, Some(op)) => (place, vec![Check::Date(op, last)]),
            (None, None) if self.is(before, &[Word::By]) && self.number(place).is_none() => {
                (place, vec![Check::Date(Op::AtMost, last)])
            }
            (None, None) if self.is(before, &[Word::In, Word::On]) => {
                (place, vec![Check::Date(Op::AtLeast, first), Check::Date(Op::AtMost, last)])
            }
            _ => return None,
        };
        self.replace(before..=end, Part::When(When::Dates(checks)));
        Some(before)
    }

    pub(super) fn windows(&mut self) {
        self.each_place(Self::measured_window);
        self.each_place(Self::anchored_window);
    }

    /// The dose that time is counted from, and the place of its last word.
    fn anchor(&self, place: usize) -> Option<(Role, usize)> {
        let place = self.skip(place, &[Word::Those, Word::Subjects, Word::Onset, Word::Of, Word::Took]);
        let is_start = self.is(place, &[Word::Treatment, Word::Treated, Word::Study])
            || self.plays(place, Role::RandomizationDate)
            || self.sense(place) == Some(&Sense::Quality(Quality::Baseline));
        let role = if self.plays(place, Role::LastDose) {
            Role::LastDose
        } else {
            (is_start || self.plays(place, Role::FirstDose)).then_some(Role::FirstDose)?
        };
        let of_what = self.skip(place + 1, &[Word::Of]);
        Some((
            role,
            if of_what > place + 1 && self.is(of_what, &[Word::Treatment]) || self.is(place + 1, &[Word::Onset]) {
                of_what
            } else {
                place
            },
        ))
    }

    fn names_records(&self, place: usize) -> bool {
        let mut place = self.skip(
            place,
            &[Word::Onset, Word::Of, Word::Those, Word::First, Word::Occurrences, Word::Had, Word::Took, Word::All],
        );
        while matches!(self.sense(place), Some(Sense::Quality(_) | Sense::Value(..) | Sense::Side(_))) {
            place += 1;
        }
        matches!(self.sense(place), Some(Sense::Term(_) | Sense::Topic(_) | Sense::Parameter { .. }))
    }

    /// "The first 14 days", "within 30 days of the last dose", "at 12 weeks".
    fn measured_window(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?.clone();
        let unit = amount.time_unit()?;
        let days = (amount.number * unit.days()).round();
        let before = place.wrapping_sub(1);
        let is_within = self.is(before, &[Word::Within, Word::First])
            || self.is(before, &[Word::OnOrBefore]) && amount.op.is_none();
        let mut start = if is_within {
            self.back(place, &[Word::Within, Word::First, Word::In, Word::Above]).map_or(0, |earlier| earlier + 1)
        } else {
            place
        };
        let order = self.order(place + 1).or(self.is(place + 1, &[Word::From]).then_some(Op::Greater));
        let joins = order.is_some() || self.is(place + 1, &[Word::Of, Word::On]);
        let anchor = self
            .anchor(place + 2)
            .filter(|_| joins)
            .or_else(|| self.is(place + 1, &[Word::Treated]).then_some((Role::FirstDose, place + 1)));
        let anchor = anchor.or_else(|| {
            matches!(self.sense(place + 1), Some(Sense::Quality(Quality::OnTreatment | Quality::PostBaseline)))
                .then_some((Role::FirstDose, place + 1))
        });
        let end = anchor.map_or(place, |(_, end)| end);
        let is_upto = is_within || amount.op == Some(Op::AtMost);
        let part = match anchor {
            None if is_within && joins && !self.is(before, &[Word::First]) && self.names_records(place + 2) => {
                self.replace(
                    start..=place + 1,
                    Part::Relation { order: order.unwrap_or(Op::AtLeast), within_days: Some(days) },
                );
                return Some(start);
            }
            Some((anchor, _)) if order.is_some_and(|order| !order.is_upward()) => {
                When::From(anchor, Check::Between(-days, -1.0))
            }
            Some((Role::LastDose, _)) if is_upto => {
                When::From(Role::LastDose, Check::Between(f64::from(u8::from(order.is_some())), days))
            }
            Some((Role::LastDose, _)) => When::From(Role::LastDose, amount.check(unit.days(), Op::Equal)),
            _ if is_within && self.follows(start, &[], &[Word::After]) => {
                start -= 1;
                When::Days(Check::Compare(Op::Greater, days))
            }
            _ if is_within || is_upto && order.is_some() => When::Days(Check::Between(1.0, days)),
            Some(_) if order.is_some() && amount.op.is_some() => {
                When::From(Role::FirstDose, amount.check(unit.days(), Op::Equal))
            }
            _ if amount.op.is_some() || amount.upper.is_some() => return None,
            _ => {
                let moment = Moment::numbered(&Unit::Time(unit), amount.number)?;
                let op = self.order(before).or(self.is(before, &[Word::By]).then_some(Op::AtMost));
                let is_point = self.is(before, &[Word::At, Word::To])
                    || matches!(self.sense(place + 1), Some(Sense::Parameter { .. }));
                start -= usize::from(op.is_some());
                op.map(|op| When::Compare { op, moment: moment.clone(), or_at: true })
                    .or(is_point.then(|| When::At(vec![moment])))?
            }
        };
        self.replace(start..=end, Part::When(part));
        Some(start)
    }

    /// "After the last dose", and "after" some other record.
    fn anchored_window(&mut self, place: usize) -> Option<usize> {
        let order = self.order(place)?;
        let (end, part) = match self.anchor(place + 1) {
            Some((Role::LastDose, end)) => (end, Part::When(When::From(Role::LastDose, Check::Compare(order, 0.0)))),
            Some((_, end)) => match order {
                Op::Greater => (end, Part::Sense(Sense::Quality(Quality::PostBaseline))),
                Op::Less => (end, Part::Sense(Sense::Quality(Quality::BeforeTreatment))),
                _ => (end, Part::When(When::Days(Check::Compare(order, 1.0)))),
            },
            // "Had asthma before" means before the study.
            None if order == Op::Less
                && (place + 1 == self.items.len() || self.is(place + 1, &[Word::Stop, Word::Comma, Word::And])) =>
            {
                (place, Part::Sense(Sense::Quality(Quality::BeforeTreatment)))
            }
            None if self.names_records(place + 1)
                && !matches!(self.sense(place + 1), Some(Sense::Value(home, _)) if matches!(&home.field, Field::Column(name) if name.ends_with("TPTREF"))) =>
            {
                (
                    self.skip(
                        place + 1,
                        &[Word::Onset, Word::Of, Word::Those, Word::First, Word::Occurrences, Word::Had],
                    ) - 1,
                    Part::Relation { order, within_days: None },
                )
            }
            None => return None,
        };
        self.replace(place..=end, part);
        Some(place)
    }
}
