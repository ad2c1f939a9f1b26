//! Visits, study days, dates and windows.

use sage_catalog::{Dataset, Role, Structure};
use sage_plan::{Check, Detail, Edge, Field, Filter, Logic, Op, TimeUnit};

use crate::logic::test;
use crate::sense::Unit;
use crate::text::{contains_phrase, key};

/// A visit by name, which may also be a stretch of study days.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub key: String,
    pub time: Option<(f64, TimeUnit)>,
}

#[derive(Clone, Debug, PartialEq)]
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
    pub fn numbered(unit: &Unit, number: f64) -> Option<Self> {
        match unit {
            Unit::Time(unit) => {
                Some(Self { key: key(&format!("{} {number}", unit.name())), time: Some((number, *unit)) })
            }
            Unit::Visit(word) => Some(Self { key: format!("{word} {number}"), time: None }),
            _ => None,
        }
    }

    /// The visit with this one's word and another number.
    pub fn renumbered(&self, number: f64) -> Option<Self> {
        let word = || self.key.rsplit_once(' ').filter(|(_, last)| last.parse::<f64>().is_ok());
        let unit = self.time.map(|(_, unit)| Unit::Time(unit)).or_else(|| Some(Unit::Visit(word()?.0.to_owned())))?;
        Self::numbered(&unit, number)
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

impl When {
    /// The window as study days, where it is one.
    pub fn days(&self) -> Option<Vec<Check>> {
        let span = |(first, last): (f64, f64)| {
            if first == last { Check::Compare(Op::Equal, first) } else { Check::Between(first, last) }
        };
        match self {
            Self::At(moments) => moments.iter().map(|moment| moment.days().map(span)).collect(),
            Self::Compare { op, moment, .. } => Some(vec![Check::Compare(*op, moment.days()?.1)]),
            Self::Between(from, to) if *from == Moment::baseline() => Some(vec![Check::Between(1.0, to.days()?.1)]),
            Self::Between(from, to) => Some(vec![Check::Between(from.days()?.0, to.days()?.1)]),
            Self::Days(check) => Some(vec![check.clone()]),
            Self::From(..) | Self::Dates(_) => None,
        }
    }

    /// Measurements are found by visit, and anything else by study day. `is_summary` settles "after 12 weeks".
    pub fn filter(&self, dataset: &Dataset, edge: Edge, is_summary: bool) -> Filter {
        let by_visit = dataset.structure() == Structure::Findings;
        let (day, date) =
            if edge == Edge::End { (Role::EndDay, Role::EndDate) } else { (Role::StartDay, Role::StartDate) };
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
        let is_visit = |moment: &Moment| {
            !is_day(moment)
                || !moment.visits(dataset).is_empty()
                || is_summary
                || dataset.visits.iter().any(|visit| key(&visit.name).starts_with("day "))
        };
        match self {
            Self::At(moments) if by_visit && moments.iter().any(is_visit) || self.days().is_none() => {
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
            Self::From(anchor, check) => test(Field::Days { from: *anchor, to: date }, check.clone()),
            Self::Dates(checks) => {
                Logic::all(checks.iter().map(|check| test(Field::Role(date), check.clone())).collect())
            }
            Self::Compare { moment, .. } | Self::Between(moment, _) if self.days().is_none() => {
                visits(vec![moment.key.clone()])
            }
            _ => Logic::any(self.days().into_iter().flatten().map(|check| test(Field::Role(day), check)).collect()),
        }
    }
}
