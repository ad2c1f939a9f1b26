//! Fields, and what is said of one: "aged over 65", "grade 3", "missing causality".

use sage_catalog::{Column, Role};
use sage_plan::{Check, Detail, Fact, Field as F, Logic, Op as O, Pick, Quality, Test, TimeUnit};

use crate::chart::{Here, need, rules};
use crate::language::LANGUAGE;
use crate::phrase::{
    Amount as A, Attribute, Basis, Form, Kind, Phrase, Phrase::*, Said, Trait as T, Traits, Tree, When,
};
use crate::sense::{Place, Unit as U, Word as W};

const OLDEST: f64 = 110.0;
const ADULT: f64 = 18.0;
/// Of two values, these say that a subject has what the column names.
const PRESENT: [&str; 6] = ["positive", "present", "mutant", "mutated", "carrier", "experienced"];
const MOST_LEVELS: u64 = 20;

/// A test of a field, as a condition of the subject, a trait, or the records that have that trait.
fn tested(here: &Here, field: &Attribute, tests: Logic<Test>) -> Option<Phrase> {
    fn lifted<T>(tests: Logic<Test>, leaf: fn(Test) -> T) -> Logic<T> {
        let each = |parts: Vec<_>| parts.into_iter().map(|part| lifted(part, leaf)).collect();
        match tests {
            Logic::Is(test) => Logic::Is(leaf(test)),
            Logic::Not(inner) => lifted(*inner, leaf).negated(),
            Logic::Any(parts) => Logic::Any(each(parts)),
            Logic::All(parts) => Logic::All(each(parts)),
        }
    }
    if field.place.is_subject() {
        need(field.is_plain())?;
        return Some(Condition(Tree::One(Said::Fact(lifted(tests, Fact::Test))).standing(Form::Bare)));
    }
    said_of(here, field, &Tree::One(T::Filter(field.place.datasets.clone(), lifted(tests, Detail::Test))))
}

pub fn said_of(here: &Here, field: &Attribute, traits: &Traits) -> Option<Phrase> {
    if field.is_plain() {
        return Some(Trait(traits.clone()));
    }
    let records = field.of.clone().unwrap_or(Tree::One(Kind { words: here.words.clone(), ..Kind::default() }));
    Some(Records(records.edited(|kind| {
        kind.pick = field.pick.or(kind.pick);
        kind.add_predicate(traits);
        need(kind.is_possible(here.catalog))
    })?))
}

fn checked(here: &Here, field: &Attribute, check: Check) -> Option<Logic<Test>> {
    need(check != Check::Yes || field.is_flag(here.catalog))?;
    Some(Logic::Is(Test { field: field.place.field.clone(), check }))
}

/// The field in an amount's unit, and what the amount is then multiplied by.
fn in_unit(here: &Here, field: &Attribute, amount: &A) -> Option<(F, f64)> {
    let own = field.place.field.clone();
    let label = field.column(here.catalog).map_or("", Column::title);
    let stated = label.strip_suffix(')').and_then(|label| label.rsplit_once('(')).map(|(_, unit)| unit);
    let age_units = here.catalog.subject_table().and_then(|table| table.column("AGEU"));
    let age_unit = age_units.and_then(|units| TimeUnit::named_in(units.texts().next()?)).unwrap_or(TimeUnit::Years);
    Some(match &amount.unit {
        None | Some(U::Plain | U::Visit(_)) => (own, 1.0),
        Some(U::Time(unit)) if field.plays(&[Role::TreatmentDays, Role::StartDay, Role::EndDay]) => (own, unit.days()),
        Some(U::Time(unit)) if field.plays(&[Role::Age]) && *unit == TimeUnit::Years && age_unit == *unit => (own, 1.0),
        Some(U::Time(unit)) if field.plays(&[Role::Duration, Role::Age]) || TimeUnit::named_in(label).is_some() => {
            (F::In(own.into(), *unit), 1.0)
        }
        Some(U::Measure(unit)) => match stated.is_none_or(|stated| LANGUAGE.unit_key(stated) == *unit) {
            true if !field.plays(&[Role::Weight, Role::Height]) || ["kg", "cm"].contains(&unit.as_str()) => {
                need(!field.plays(&[Role::Age, Role::Grade, Role::Duration, Role::StartDay, Role::TreatmentDays]))?;
                (own, 1.0)
            }
            _ => field.plays(&[Role::Weight, Role::Height]).then(|| (F::Converted(own.into(), unit.clone()), 1.0))?,
        },
        Some(U::Percent) if field.plays(&[Role::PercentChange]) => (own, 1.0),
        Some(U::Percent | U::Time(_)) if matches!(own, F::Column(_)) => (own, 1.0),
        _ => return None,
    })
}

pub fn measured(here: &Here, field: &Attribute, amount: &A) -> Option<Phrase> {
    if !field.is_numeric(here.catalog) {
        let column = field
            .column(here.catalog)
            .filter(|_| matches!(field.place.field, F::Column(_) | F::Role(Role::AgeGroup)))?;
        return tested(here, field, checked(here, field, Check::OneOf(amount.bands(column.texts())?))?);
    }
    let (own, factor) = in_unit(here, field, amount)?;
    tested(here, field, amount.tests(&own, factor, O::Equal, |test| test))
}

pub fn of_subject(here: &Here, role: Role) -> Attribute {
    Attribute::new(Place::subject(F::Role(role)), here.words.clone())
}

/// The field that a phrase has just one test of.
fn again(here: &Here, field: &F, datasets: &[String]) -> Attribute {
    Attribute::new(Place { datasets: datasets.to_vec(), field: field.stored().clone() }, here.words.clone())
}

fn with_records(here: &Here, field: &Attribute, records: &Tree<Kind>) -> Option<Phrase> {
    let mut homes = field.place.datasets.iter().filter_map(|name| here.catalog.dataset(name));
    need(field.of.is_none() && records.every(|kind| kind.count.is_none() && kind.predicate == 0))?;
    need(homes.any(|home| records.every(|kind| kind.may_be_in(home))))?;
    Some(Field(Attribute { of: Some(records.clone()), ..field.clone() }))
}

fn on_basis(field: &Attribute, condition: &crate::phrase::Condition) -> Option<Phrase> {
    let bases = [(Role::PlannedArm, Basis::Planned), (Role::ActualArm, Basis::Actual)];
    let basis = bases.into_iter().find(|(role, _)| field.plays(&[*role])).map(|(_, basis)| basis);
    let is_its =
        |said: &Said| said.field() == Some(&field.place.field) || field.is_arm() && said.field() == Some(&F::Arm);
    need(condition.form == Form::Bare && field.is_plain() && condition.said.every(is_its))?;
    let said = condition.said.edited(|said| {
        if let Said::Arms(_, own) = said {
            *own = basis.or(*own);
        }
        Some(())
    })?;
    Some(Condition(said.standing(Form::Bare)))
}

fn of_its_own(here: &Here, field: &Attribute, traits: &Traits) -> Option<Phrase> {
    let is_its = |one: &T| {
        one.field() == Some(&field.place.field)
            || field.plays(&[Role::Causality]) && (one.is(Quality::Related) || one.is(Quality::Unrelated))
            || field.plays(&[Role::Outcome]) && (one.is(Quality::Fatal) || one.is(Quality::Ongoing))
            || field.plays(&[Role::RangeFlag]) && matches!(one, T::Side(_))
            || field.plays(&[Role::Visit, Role::StartDate, Role::StartDay]) && one.is_timing()
    };
    need(traits.every(is_its))?;
    said_of(here, field, traits)
}

rules! { here;
    "age over 65" not "site over 65" [(Field field) {Of Be Had With In At For Stop} (Amount amount)] => {
        measured(here, field, amount)?
    };
    "at least grade 3" [(Op op) (Field field) {Of} (Amount amount)] => {
        measured(here, field, &A { op: Some(*op).filter(|_| amount.is_exact()), ..amount.clone() })
            .filter(|_| amount.is_exact())?
    };
    "above grade 2" [(side @ Above Below) (Field field) {Of} (Amount amount)] => {
        need(amount.is_exact())?;
        measured(here, field, &A { op: Some(if side == W::Above { O::Greater } else { O::Less }), ..amount.clone() })?
    };
    "over 65 years of age" not "3 grade" [(Amount amount) {Of In} (Field field)] => {
        need(amount.is_comparison() || amount.unit.is_some() || !field.is_numeric(here.catalog))?;
        need(!field.plays(&[Role::Grade]) && (amount.unit.is_some() || !field.plays(&[Role::Dose])))?;
        measured(here, field, amount)?.costing(1)
    };
    "grade 1 to grade 3" [(Field field) (Amount first) [To Dash] (Field same) (Amount last)] => {
        need(field.place == same.place && first.is_bare() && last.is_bare())?;
        measured(here, field, &A { upper: Some(last.number), ..first.clone() })?
    };
    "age under 65 vs 65 or more" [(Condition own) (Join join) {Those Them Subjects With} (Amount amount)] => {
        need(!amount.is_exact() || amount.unit != Some(U::Percent))?;
        let Said::Fact(last) = own.said.leaves().pop()? else { return None };
        let field = again(here, crate::logic::tested_field(last)?, &[]);
        let Condition(other) = measured(here, &field, amount)? else { return None };
        let (junction, mut parts) = match &own.said {
            Tree::Joined(junction, parts)
                if join.is_none_or(|join| join == *junction || *junction == crate::phrase::Junction::List) =>
            {
                (*junction, parts.clone())
            }
            Tree::One(_) => (super::joins::of_conditions(*join, &own.said, &other.said)?, vec![own.said.clone()]),
            _ => return None,
        };
        parts.push(other.said);
        Condition(Tree::Joined(junction, parts).standing(own.form))
    };
    "grade 1 vs 3" [(Trait own) [Versus] (Amount amount)] => {
        let one @ T::Filter(homes, _) = own.one()? else { return None };
        let Trait(other) = measured(here, &again(here, one.field()?, homes), amount)? else { return None };
        Trait(own.joined(crate::phrase::Junction::Versus, &other)?)
    };
    "first dose in 2021" [(Field field) {Be} (Time when)] => {
        let When::Dates(checks) = when else { return None };
        need(field.place.is_subject() && field.place.field.is_date())?;
        let each = checks.iter().map(|check| checked(here, field, check.clone()));
        tested(here, field, Logic::all(each.collect::<Option<_>>()?))?
    };
    "over 65" not "over 2" [(Amount amount)] => {
        let age = of_subject(here, Role::Age);
        let youngest = age.column(here.catalog).and_then(|age| age.range).map_or(ADULT, |(least, _)| least);
        let is_likely = amount.number <= OLDEST && (amount.number >= ADULT || youngest < ADULT);
        need(
            is_likely && amount.is_comparison() && amount.unit.is_none() || amount.time_unit() == Some(TimeUnit::Years),
        )?;
        measured(here, &age, amount)?.costing(if amount.unit.is_some() { 1 } else { 2 })
    };
    "under 60 kg" [(Amount amount)] => {
        need(amount.unit == Some(U::Measure("kg".to_owned())) && amount.is_comparison())?;
        measured(here, &of_subject(here, Role::Weight), amount)?.costing(3)
    };
    "hospitalised" not "severity" [(Field field)] => tested(here, field, checked(here, field, Check::Yes)?)?;
    "without a gene mutation" [(word @ With Have Had Took No) (Field field)] => {
        let column = field.column(here.catalog).filter(|own| own.distinct == 2 && field.place.is_subject())?;
        let (has, lacks): (Vec<_>, Vec<_>) = column.texts().map(str::to_owned).partition(|own| PRESENT.contains(&own.to_lowercase().as_str()));
        need(has.len() == 1)?;
        let Condition(own) = tested(here, field, checked(here, field, Check::OneOf(if word == W::No { lacks } else { has }))?)? else { return None };
        Condition(own.said.standing(if matches!(word, W::With | W::No) { Form::Modifier } else { Form::Verb }))
    };
    "hospitalised = Y" [(Field field) {Be Of As Stop} [Yes]] => tested(here, field, checked(here, field, Check::Yes)?)?;
    "prior chemotherapy Y vs N" [(Field field) {Be Stop} [Yes] [Versus Or] [False]] => {
        let Condition(yes) = tested(here, field, checked(here, field, Check::Yes)?)? else { return None };
        Condition(yes.said.joined(crate::phrase::Junction::Versus, &yes.said.negated())?.standing(Form::Bare))
    };
    "hospitalised != Y" [(Field field) {Be} [Not] [Yes]] => {
        tested(here, field, checked(here, field, Check::Yes)?.negated())?
    };
    "hospitalised = N" [(Field field) [Be Of As Stop] [False]] => {
        tested(here, field, checked(here, field, Check::Yes)?.negated())?
    };
    "causality missing" [(Field field) {Be Of Records} [Missing]] => {
        tested(here, field, checked(here, field, Check::Missing)?)?
    };
    "no causality" not "no arm" [(word @ Missing No) (Field field)] => {
        need(word == W::Missing || !field.is_flag(here.catalog) && !field.is_arm())?;
        tested(here, field, checked(here, field, Check::Missing)?)?.costing(i32::from(word == W::No))
    };
    "sex is female" [(Field field) {Of Be As In Stop} (Condition own)] => on_basis(field, own)?;
    "placebo arm" [(Condition own) {As} (Field field)] => on_basis(field, own)?;
    "ileal by disease location" [(Condition own) [By] (Field field)] => {
        on_basis(field, own).filter(|_| matches!(field.place.field, F::Column(_)))?
    };
    "outcome of resolved" [(Field field) {Of Be As In With Stop} (Trait traits)] => of_its_own(here, field, traits)?;
    "severe in intensity" [(Trait traits) {In As Of} (Field field)] => {
        need(!field.plays(&[Role::Visit, Role::StartDay]))?;
        of_its_own(here, field, traits)?
    };
    "baseline age" [[Baseline] (Field field)] => field.place.is_subject().then(|| Field(field.clone()))?;
    "age at baseline" [(Field field) {At In} [Baseline]] => field.place.is_subject().then(|| Field(field.clone()))?;
    "causality assessment" [(Field field) (word @ Records Status Took)] => {
        let is_measured = field.place.is_subject() && field.column(here.catalog).is_some_and(|own| own.distinct > MOST_LEVELS && own.kind != sage_catalog::Kind::Text);
        need(word != W::Status || !is_measured || field.plays(&[Role::Age]))?;
        (word != W::Took || field.place.is_subject() && field.is_flag(here.catalog)).then(|| Field(field.clone()))?
    };
    "level of severity" [[Records Status] [Of] (Field field)] => Field(field.clone());
    "age in years" [(Field field) {In} (Unit unit)] => {
        let (own, factor) = in_unit(here, field, &A { unit: Some(unit.clone()), ..A::default() })?;
        need(own == field.place.field && factor == 1.0 && field.is_numeric(here.catalog))?;
        Field(field.clone())
    };
    "subject age" [[Subjects Study] (Field field)] => {
        field.place.is_subject().then(|| Field(field.clone()).costing(1))?
    };
    "causality to study drug" [(Field field) [To With Of On] [Treatment]] => {
        (matches!(field.place.field, F::Column(_))
            || field.plays(&[Role::Causality, Role::Action, Role::TreatmentDays, Role::CumulativeDose, Role::Dose]))
        .then(|| Field(field.clone()))?
    };
    "planned arm" [(word @ Planned Randomized Actual) (Field field)] => {
        need(field.place.field == F::Arm)?;
        Field(of_subject(here, if word == W::Actual { Role::ActualArm } else { Role::PlannedArm }))
    };
    "arm actually received" [(Field field) {Comma} (word @ Planned Randomized Actual Took)] => {
        need(field.place.field == F::Arm)?;
        Field(of_subject(here, if matches!(word, W::Actual | W::Took) { Role::ActualArm } else { Role::PlannedArm })).costing(word == W::Took)
    };
    "three treatment arms" [(Number number) (Field field)] =>
        {
        let levels = field.column(here.catalog).filter(|_| field.place.is_subject() && !field.is_numeric(here.catalog) && !field.plays(&[Role::Site]));
        let count = if field.is_arm() { sage_plan::arms(here.catalog).len() as u64 } else { levels?.distinct };
        (*number == count as f64).then(|| Field(field.clone()).costing(2 * i32::from(!field.is_arm())))?
    };
    "duration of nausea" [(Field field) [Of For In] (Records records)] => with_records(here, field, records)?;
    "AE severity" [(Records records) (Field field)] => with_records(here, field, records)?;
    "maximum severity" [(word @ Highest Worst Lowest) (Field field)] => {
        need(field.pick.is_none() && field.plays(&[Role::Severity, Role::Grade, Role::RangeFlag, Role::Causality]))?;
        Field(Attribute { pick: Some(if word == W::Lowest { Pick::Lowest } else { Pick::Highest }), ..field.clone() })
    };
    "first onset day" [[First] (Field field)] => {
        need(field.pick.is_none() && field.plays(&[Role::StartDay, Role::StartDate]))?;
        Field(Attribute { pick: Some(Pick::First), ..field.clone() })
    };
    "US sites" [(Condition own) (Field field)] => {
        let is_place = |field: &F| [Role::Country, Role::Region].map(F::Role).contains(field);
        (field.plays(&[Role::Site]) && own.said.field().is_some_and(is_place)).then(|| Condition(own.clone()))?
    };
    "sites in France" [(Field field) [In From] (Condition own)] => {
        let is_place = |field: &F| [Role::Country, Role::Region].map(F::Role).contains(field);
        (field.plays(&[Role::Site]) && own.form == Form::Bare && own.said.field().is_some_and(is_place)).then(|| Condition(own.clone()).costing(1))?
    };
    "50 mg arm" [(Amount dose) (Field field)] => {
        let Some(U::Measure(unit)) = dose.unit.as_ref().filter(|_| dose.is_exact() && field.is_arm()) else {
            return None;
        };
        Slot(crate::phrase::Slot::Absent(format!("This study has no {} {unit} arm.", dose.number)))
    };
    "those terms" [[Those] (Field field)] => Field(field.clone()).costing(1);
    "arm by arm" [(Field field) [By] (Field same)] => {
        (field.place == same.place).then(|| Grouping(vec![crate::phrase::Split::Field(field.clone())]))?
    };
    "BMI not between 25 and 30" [(Field field) {Be} [Not Except] (Amount amount)] => {
        let (own, factor) =
            in_unit(here, field, amount).filter(|_| field.is_numeric(here.catalog) && amount.upper.is_some())?;
        tested(here, field, amount.tests(&own, factor, O::Equal, |test| test).negated())?
    };
    "race other than white" [(Field field) {Be} [Except Not] (Condition own)] => {
        let Condition(own) = on_basis(field, own)? else { return None };
        Condition(own.said.negated().standing(Form::Bare))
    };
    "those under 18" [[Those Them] {With} (Amount amount)] => {
        (amount.is_comparison() && !amount.means_any()).then(|| Amount(amount.clone()).costing(1))?
    };
    "25 <= BMI < 30" [(Amount least) (Op op) (Field field) (Amount most)] => {
        need(least.is_bare() && !op.is_upward() && !most.op?.is_upward() && most.bound.is_none())?;
        measured(here, field, &A { bound: Some((op.mirrored(), least.number)), ..most.clone() })?
    };
}
