//! From text to a reading.

use sage_catalog::Role;
use serde::de::DeserializeOwned;

use super::Unreadable;
use super::print::ORDERS;
use super::syntax::{Term, terms};
use crate::*;

type Read<T> = Result<T, Unreadable>;

pub fn parse(text: &str) -> Read<Reading> {
    match terms(text)? {
        none if none.is_empty() => Err(Unreadable("It is empty.".to_owned())),
        clauses => reading(&clauses),
    }
}

impl Term {
    fn parts(&self) -> (&str, &[Term]) {
        if let Self::Call(name, arguments) = self { (name, arguments) } else { (" ", &[]) }
    }

    fn is_not<T>(&self, what: &str) -> Read<T> {
        let own = match self {
            Self::Call(name, arguments) if arguments.is_empty() => name.clone(),
            Self::Call(name, arguments) => format!("{name} with these {} arguments", arguments.len()),
            Self::Set(name, _) => format!("{name}[...]"),
            Self::Text(_) => "A text".to_owned(),
            Self::Number(_) => "A number".to_owned(),
        };
        Err(Unreadable(format!("{own} cannot stand for {what}.")))
    }

    /// The variant that a bare word names.
    fn word<T: DeserializeOwned>(&self) -> Read<T> {
        let named =
            Some(self.parts()).filter(|(_, arguments)| arguments.is_empty()).and_then(|(name, _)| variant(name));
        named.map_or_else(|| self.is_not("one of the words that are allowed there"), Ok)
    }

    fn text(&self) -> Read<String> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string()),
            _ => self.is_not("a text in quotation marks"),
        }
    }

    /// A number, or arithmetic on numbers alone.
    fn number(&self) -> Read<f64> {
        match (self, self.parts()) {
            (Self::Number(number), _) => Ok(*number),
            (_, ("+", [left, right])) => Ok(left.number()? + right.number()?),
            (_, ("-", [left, right])) => Ok(left.number()? - right.number()?),
            (_, ("*", [left, right])) => Ok(left.number()? * right.number()?),
            _ => self.is_not("a number"),
        }
    }

    fn count(&self) -> Read<u32> {
        let count = Some(self.number()?).filter(|number| *number >= 1.0 && number.fract() == 0.0);
        count.map_or_else(|| self.is_not("a count"), |count| Ok(count as u32))
    }
}

fn variant<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}

fn each<T>(terms: &[Term], read: impl Fn(&Term) -> Read<T>) -> Read<Vec<T>> {
    terms.iter().map(read).collect()
}

fn op(sign: &str) -> Option<Op> {
    ORDERS.into_iter().map(|(_, op)| op).find(|op| op.sign() == sign)
}

fn labelled<T>(terms: &[Term], read: fn(&Term) -> Read<T>) -> Read<Vec<(String, T)>> {
    let class = |pair: &[Term]| match pair {
        [label, own] => Ok((label.text()?, read(own)?)),
        _ => pair[0].is_not("a label with its condition"),
    };
    terms.chunks(2).map(class).collect()
}

fn reading(clauses: &[Term]) -> Read<Reading> {
    let has_records = clauses.iter().any(|clause| clause.parts().0 == "records");
    let target = |term: &Term| match term.parts() {
        ("subject", [own]) => field(own).map(Target::Subject),
        ("record", [own]) => field(own).map(Target::Record),
        _ => field(term).map(if has_records { Target::Record } else { Target::Subject }),
    };
    let (mut whole, mut seen) = (Reading::default(), Vec::new());
    for clause in clauses {
        let (name, arguments) = clause.parts();
        let measure = measure(name, arguments, &target)?;
        // A second would silently take the place of the first.
        let single = ["records", "having", "top", "bottom", "analysis", "output", "population", "arms"].contains(&name);
        let slot = if measure.is_some() {
            "a measure"
        } else if name == "bottom" {
            "top"
        } else {
            name
        };
        if (single || measure.is_some()) && seen.contains(&slot) {
            return Err(Unreadable(format!("It has {slot} twice.")));
        }
        seen.push(slot);
        match (name, arguments) {
            _ if let Some(measure) = measure => whole.measure = measure,
            ("output", [standard]) => whole.standard = Some(standard.word()?),
            ("measure", clauses) => whole.measures.push(reading(clauses)?),
            ("records", [records]) => whole.records = Some(set(records)?),
            ("among", criteria) => whole.cohort.extend(each(criteria, criterion)?),
            ("who", criteria) => whole.conditions.extend(each(criteria, criterion)?),
            ("by", fields) => whole.groups.extend(each(fields, field)?.into_iter().map(Grouping::By)),
            ("across", targets) => whole.groups.extend(each(targets, target)?.into_iter().map(Grouping::Across)),
            ("subgroups", fields) => whole.groups.push(Grouping::Subgroups(each(fields, field)?)),
            ("missed", [results]) => whole.groups.push(Grouping::Missed(set(results)?)),
            ("worst", [own]) => whole.groups.push(Grouping::Worst(field(own)?)),
            ("versus", cohorts) => whole.groups.push(Grouping::Cohorts(each(cohorts, criterion)?)),
            ("kinds", kinds) => whole.groups.push(Grouping::Kinds(each(kinds, filter)?)),
            ("subject_classes", classes) => whole.groups.push(Grouping::SubjectClasses(labelled(classes, criterion)?)),
            ("record_classes", classes) => whole.groups.push(Grouping::RecordClasses(labelled(classes, filter)?)),
            ("having", [limit, among @ ..])
                if let (sign, [tally, value]) = limit.parts()
                    && let Some(op) = op(sign)
                    && among.len() < 2 =>
            {
                let among = among.first().map_or(Ok(Among::Shown), Term::word)?;
                whole.having = Some(Having { tally: tally.word()?, op, value: value.number()?, among });
            }
            ("top" | "bottom", [n, by, each @ ..]) if each.iter().all(|each| each.parts().0 == "per_group") => {
                let by =
                    if let ("by", [own]) = by.parts() { Rank::Value(target(own)?) } else { Rank::Tally(by.word()?) };
                whole.top = Some(Top { n: n.count()?, by, lowest: name == "bottom", per_group: !each.is_empty() });
            }
            ("analysis", [method, options @ ..]) => whole.analysis = Some(analysis(method, options, &target)?),
            ("population", [population]) => whole.population = Some(population.word()?),
            ("arms", [basis]) => whole.arm_basis = Some(basis.word()?),
            ("show", [name, label, own]) => {
                whole.shown.push(Shown { name: name.text()?, label: label.text()?, target: target(own)? })
            }
            ("settled", [topic, option]) => drop(whole.settled.insert(topic.text()?, option.text()?)),
            _ => return clause.is_not("a clause"),
        }
    }
    Ok(whole)
}

fn measure(name: &str, arguments: &[Term], target: &dyn Fn(&Term) -> Read<Target>) -> Read<Option<Measure>> {
    Ok(Some(match (name, arguments) {
        ("count", [unit]) => Measure::Count(unit.word()?),
        ("list", [unit]) => Measure::List(unit.word()?),
        ("exists", []) => Measure::Exists,
        ("share", part) => Measure::Share(each(part, filter)?),
        ("distinct", [of]) => Measure::Distinct(target(of)?),
        ("summary", [of @ .., last]) if let ("showing", shown) = last.parts() => {
            Measure::Summary { of: each(of, target)?, statistics: each(shown, statistic)? }
        }
        ("summary", of) => Measure::Summary { of: each(of, target)?, statistics: Vec::new() },
        ("survival", options) => {
            let (mut unit, mut at) = (None, None);
            for option in options {
                match option.parts() {
                    ("at", [time, its_unit]) => at = Some((time.number()?, its_unit.word()?)),
                    _ => unit = Some(option.word()?),
                }
            }
            Measure::Survival { unit, at }
        }
        _ => return Ok(None),
    }))
}

fn statistic(term: &Term) -> Read<Statistic> {
    let ("percentile", [percent]) = term.parts() else { return term.word() };
    Statistic::percentile(percent.number()?).map_or_else(|| percent.is_not("a percentile"), Ok)
}

fn analysis(method: &Term, options: &[Term], target: &dyn Fn(&Term) -> Read<Target>) -> Read<Analysis> {
    let mut analysis = Analysis { method: method.word()?, ..Analysis::default() };
    for option in options {
        match option.parts() {
            ("against", [control]) => analysis.control = Some(control.text()?),
            ("adjusting" | "with", covariates) => analysis.covariates.extend(each(covariates, target)?),
            ("stratified", strata) => analysis.strata.extend(each(strata, target)?),
            ("level", [percent]) => analysis.level = Some(percent.number()?),
            ("using", variants) => analysis.variants.extend(each(variants, Term::word::<Variant>)?),
            ("showing", shown) => analysis.showing.extend(each(shown, statistic)?),
            ("censored", [exit, days]) => analysis.censoring = Some((exit.word()?, days.number()?)),
            ("from_randomization", []) => analysis.is_from_randomisation = true,
            ("at_risk", [time, unit]) => analysis.times.push((time.number()?, unit.word()?)),
            _ => return option.is_not("an option of an analysis"),
        }
    }
    Ok(analysis)
}

fn logic<T>(term: &Term, leaf: fn(&Term) -> Read<T>) -> Read<Logic<T>> {
    Ok(match term.parts() {
        ("or" | "any", parts) => Logic::Any(each(parts, |part| logic(part, leaf))?),
        ("and" | "all", parts) => Logic::All(each(parts, |part| logic(part, leaf))?),
        ("not", [inner]) => Logic::Not(logic(inner, leaf)?.into()),
        ("!=", sides) => Logic::Not(logic(&Term::Call("=".to_owned(), sides.to_vec()), leaf)?.into()),
        _ => Logic::Is(leaf(term)?),
    })
}

fn criterion(term: &Term) -> Read<Criterion> {
    logic(term, |term| {
        Ok(match term.parts() {
            _ if let Some(test) = test(term)? => Fact::Test(test),
            ("every", [records, only]) => Fact::HasOnly { records: set(records)?, only: filter(only)? },
            ("discontinued", [exit]) => Fact::Status(Status::Discontinued(exit.word()?)),
            ("completed", [exit]) => Fact::Status(Status::Completed(exit.word()?)),
            ("ongoing", [exit]) => Fact::Status(Status::Ongoing(exit.word()?)),
            ("population", [population]) => Fact::Status(Status::In(population.word()?)),
            (name, []) if let Some(status) = variant(name) => Fact::Status(status),
            (" " | "dataset", _) => Fact::Has(set(term)?),
            _ => return term.is_not("a condition on a subject"),
        })
    })
}

fn set(term: &Term) -> Read<RecordSet> {
    match (term, term.parts()) {
        (Term::Set(dataset, filters), _) => Ok(RecordSet { dataset: dataset.clone(), filters: each(filters, filter)? }),
        (_, ("dataset", [name, filters @ ..])) => {
            Ok(RecordSet { dataset: name.text()?, filters: each(filters, filter)? })
        }
        _ => term.is_not("a set of records, such as ADAE[]"),
    }
}

fn filter(term: &Term) -> Read<Filter> {
    logic(term, |term| {
        Ok(match term.parts() {
            _ if let Some(test) = test(term)? => Detail::Test(test),
            ("term", terms) => Detail::Terms(each(terms, Term::text)?),
            ("test", codes) => Detail::Parameters(each(codes, Term::text)?),
            ("visit", visits) => Detail::Visits(each(visits, Term::text)?),
            ("range", [side]) => Detail::Range { side: side.word()?, flag: None },
            ("range", [side, flag]) => Detail::Range { side: side.word()?, flag: Some(flag.text()?) },
            ("at_baseline", [own]) => Detail::AtBaseline(filter(own)?.into()),
            (own @ ("starts" | "ends"), [order, other, within @ ..]) => {
                Detail::Relative(relative(own, order, other, within)?)
            }
            ("during", [other]) => Detail::During(set(other)?),
            ("run", [length, of]) => Detail::Run { length: length.count()?, of: filter(of)?.into() },
            ("group", [source, name, terms @ ..]) => {
                Detail::Group(TermGroup { source: source.word()?, name: name.text()?, terms: each(terms, Term::text)? })
            }
            (name, []) if let Some(quality) = variant(name) => Detail::Quality(quality),
            (name, []) if let Some(place) = variant(name) => Detail::Place(place),
            _ => return term.is_not("a filter of records"),
        })
    })
}

fn relative(own: &str, order: &Term, other: &Term, within: &[Term]) -> Read<Relative> {
    let Some((_, order)) = ORDERS.into_iter().find(|(name, _)| order.parts() == (*name, &[])) else {
        return order.is_not("an order in time");
    };
    let (theirs, other) = if let ("end", [inner]) = other.parts() { (Edge::End, inner) } else { (Edge::Start, other) };
    let within_days = match within {
        [] => None,
        [only] if let ("within", [days]) = only.parts() => Some(days.number()?),
        [first, ..] => return first.is_not("a number of days, such as within(7)"),
    };
    Ok(Relative {
        order,
        other: set(other)?,
        within_days,
        own: if own == "ends" { Edge::End } else { Edge::Start },
        theirs,
    })
}

fn test(term: &Term) -> Read<Option<Test>> {
    let (tested, check) = match term.parts() {
        ("in", [own, values]) if let ("", values) = values.parts() => (own, Check::OneOf(each(values, Term::text)?)),
        ("in", [own, only]) | ("=", [own, only @ Term::Text(_)]) => (own, Check::OneOf(vec![only.text()?])),
        ("between", [own, low, high]) => (own, Check::Between(low.number()?, high.number()?)),
        ("missing", [own]) => (own, Check::Missing),
        ("yes", [own]) => (own, Check::Yes),
        (sign, [own, other]) if let Some(op) = op(sign) => match (other.parts(), other.number()) {
            (("date", [date]), _) => (own, Check::Date(op, date.text()?)),
            (_, Ok(number)) => (own, Check::Compare(op, number)),
            _ => (own, Check::Against(op, field(other)?.into())),
        },
        _ => return Ok(None),
    };
    Ok(Some(Test { field: field(tested)?, check }))
}

fn field(term: &Term) -> Read<Field> {
    let operators = [Operator::Plus, Operator::Minus, Operator::Times, Operator::Over];
    Ok(match term.parts() {
        _ if let Term::Number(number) = term => Field::Number(*number),
        ("number", [number]) => Field::Number(number.number()?),
        ("arm", []) => Field::Arm,
        ("column", [name]) => Field::Column(name.text()?),
        ("exit_reason", [exit]) => Field::ExitReason(exit.word()?),
        ("exit_day", [exit]) => Field::ExitDay(exit.word()?),
        ("times", [limit]) => Field::Times(limit.word()?),
        ("reported", [unit]) => Field::Reported(unit.text()?),
        ("in_unit", [inner, Term::Text(unit)]) => Field::Converted(field(inner)?.into(), unit.clone()),
        ("in_unit", [inner, unit]) => Field::In(field(inner)?.into(), unit.word()?),
        (name @ ("change_from" | "percent_change_from"), [reference]) => {
            Field::ChangeFrom { reference: filter(reference)?.into(), percent: name != "change_from" }
        }
        ("days", [from, to]) => Field::Days { from: from.word()?, to: to.word()? },
        ("count", [records]) => {
            Field::PerSubject { pick: Pick::Count, field: Field::Role(Role::SubjectId).into(), records: set(records)? }
        }
        ("subject", [inner]) => Field::Subject(field(inner)?.into()),
        ("paired", [inner, other]) => Field::Paired { field: field(inner)?.into(), filter: filter(other)?.into() },
        ("bands", [inner, starts @ ..]) => {
            Field::Banded(field(inner)?.into(), Bands::From(each(starts, Term::number)?))
        }
        ("intervals", [inner, width]) => Field::Banded(field(inner)?.into(), Bands::Every(width.number()?)),
        (sign, [left, right]) if let Some(operator) = operators.into_iter().find(|own| own.sign() == sign) => {
            Field::Arithmetic(field(left)?.into(), operator, field(right)?.into())
        }
        (name, [inner, records]) if let Some(pick) = variant(name) => {
            Field::PerSubject { pick, field: field(inner)?.into(), records: set(records)? }
        }
        (name, []) if let Some(role) = variant(name) => Field::Role(role),
        (name, []) if name.starts_with(|first: char| first.is_ascii_uppercase()) => Field::Column(name.to_owned()),
        _ => return term.is_not("a field"),
    })
}
