//! What is said of a field or of a subject: "aged over 65", "on placebo", "dropped out for lack of efficacy".

use sage_catalog::{Column, Kind, Role, Topic};
use sage_plan::{Check, Criterion, Fact, Field, Logic, Op, Quality, Status, Test, TimeUnit};

use super::Composer;
use super::amounts::Amount;
use super::frame::Modifier;
use super::parts::{GLUE, Part};
use super::times::{When, test};
use crate::language::LANGUAGE;
use crate::lexicon::column_of;
use crate::sense::{Place, Sense, Unit, Word};
use crate::weights;

const OLDEST: f64 = 110.0;

pub fn fact(field: Field, check: Check) -> Criterion {
    Logic::Is(Fact::Test(Test { field, check }))
}

pub fn status(status: Status) -> Criterion {
    Logic::Is(Fact::Status(status))
}

/// Any of these checks on a field, as a criterion of the subject or a modifier of records.
fn tested(place: &Place, field: Field, checks: Vec<Check>) -> Part {
    if place.is_subject() {
        Part::Criterion(Logic::any(checks.into_iter().map(|check| fact(field.clone(), check)).collect()))
    } else {
        Part::Modifier(Modifier::Filter(
            place.datasets.clone(),
            Logic::any(checks.into_iter().map(|check| test(field.clone(), check)).collect()),
        ))
    }
}

impl<'a> Composer<'a> {
    pub(super) fn facts(&mut self) {
        self.each_place(Self::arms_differ);
        self.assigned_one_given_another();
        self.each_place(Self::treatment_length);
        self.each_place(Self::how_long_treated);
        self.each_place(Self::assignment);
        self.each_place(Self::outcome_of_event);
        self.each_place(Self::leaving);
        self.each_place(Self::death);
        self.each_place(Self::field_with_amount);
        self.each_place(Self::field_with_word);
        self.each_place(Self::every_value);
        self.each_place(Self::value);
        self.each_place(Self::age);
        self.each_place(Self::weight);
        self.each_place(Self::dose_of_no_arm);
    }

    pub(super) fn column(&self, place: &Place) -> Option<&'a Column> {
        let catalog = self.question.catalog;
        let homes = place
            .datasets
            .iter()
            .filter_map(|name| catalog.dataset(name))
            .chain(catalog.subject_table().filter(|_| place.is_subject()));
        homes.into_iter().find_map(|dataset| column_of(dataset, &place.field))
    }

    /// Whether a field holds numbers, in a column of them or derived.
    pub(super) fn is_numeric(&self, place: &Place) -> bool {
        let is_scale =
            |column: &Column| !column.values.is_empty() && column.texts().any(|text| text.parse::<f64>().is_ok());
        match (&place.field, self.column(place)) {
            (Field::Role(Role::Site | Role::SubjectId | Role::Visit), _) => false,
            (Field::Role(Role::Grade), _) => true,
            (_, Some(column)) => column.kind == Kind::Number || is_scale(column),
            (Field::Role(role), None) => [
                Role::TreatmentDays,
                Role::Duration,
                Role::StartDay,
                Role::EndDay,
                Role::Weight,
                Role::Height,
                Role::Bmi,
                Role::CumulativeDose,
                Role::Age,
            ]
            .contains(role),
            _ => false,
        }
    }

    /// The field in an amount's unit of time, where its own may differ.
    fn in_unit(&self, place: &Place, amount: &Amount) -> (Field, f64) {
        let is_days = [Role::TreatmentDays, Role::StartDay, Role::EndDay].iter().any(|role| place.plays(*role));
        let age_units = self.question.catalog.subject_table().and_then(|table| table.column("AGEU"));
        let is_in_years = age_units
            .and_then(|units| TimeUnit::named_in(units.texts().next()?))
            .is_none_or(|unit| unit == TimeUnit::Years);
        match amount.time_unit() {
            Some(unit) if is_days => (place.field.clone(), unit.days()),
            Some(unit)
                if !(place.plays(Role::Age) && unit == TimeUnit::Years && is_in_years)
                    && (place.plays(Role::Duration)
                        || place.plays(Role::Age)
                        || self.column(place).is_some_and(|column| TimeUnit::named_in(column.title()).is_some())) =>
            {
                (Field::In(place.field.clone().into(), unit), 1.0)
            }
            _ => (place.field.clone(), 1.0),
        }
    }

    fn field_with_amount(&mut self, place: usize) -> Option<usize> {
        let owns =
            |field: &Place| self.is_numeric(field) && !field.plays(Role::UpperLimit) && !field.plays(Role::LowerLimit);
        let is_baseline = |place: &usize| self.sense(*place) == Some(&Sense::Quality(Quality::Baseline));
        let before =
            (0..place).rev().find(|earlier| !self.is(*earlier, GLUE) && !is_baseline(earlier)).filter(|earlier| {
                self.field(*earlier)
                    .is_some_and(|field| field.is_subject() || !(*earlier..place).any(|between| is_baseline(&between)))
            });
        if let Part::When(When::Dates(checks)) = self.part(place)? {
            let field = self.field(before?).filter(|field| field.is_subject())?;
            let part = Part::Criterion(Logic::all(
                checks.iter().map(|check| fact(field.field.clone(), check.clone())).collect(),
            ));
            self.replace(before?..=place, part);
            return before;
        }
        let amount =
            self.amount(place).filter(|amount| !matches!(amount.unit, Some(Unit::Multiple(_) | Unit::Times)))?.clone();
        let is_top_size = amount.is_bare() && self.has(&[Word::MostCommon, Word::Highest, Word::Lowest]);
        let after = Some(self.skip(place + 1, &[Word::Of])).filter(|after| {
            !self.plays(*after, Role::Grade)
                && (!self.plays(*after, Role::Dose) || amount.unit.is_some())
                && !is_top_size
        });
        // A heading may name the field long before: "duration of exposure: how many had at least 12 weeks".
        let is_heading = |heading: &usize| {
            self.field(*heading).is_some()
                && self.is(heading + 1, &[Word::Stop])
                && !self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Parameter { .. })))
        };
        let heading = (0..place)
            .find(is_heading)
            .filter(|heading| self.field(*heading).is_some_and(owns) && before.is_none() && amount.op.is_some());
        if let Some(heading) = heading {
            self.items[heading..place].rotate_left(1);
            return self.field_with_amount(place);
        }
        let owner = [before, after].into_iter().flatten().find(|owner| self.field(*owner).is_some_and(owns))?;
        let home = self.field(owner)?.clone();
        let is_foreign_unit = match (&amount.unit, self.column(&home).map(Column::title)) {
            (Some(Unit::Measure(unit)), Some(label)) => label
                .strip_suffix(')')
                .and_then(|label| label.rsplit_once('('))
                .is_some_and(|(_, own)| LANGUAGE.unit_key(own) != *unit),
            (Some(Unit::Percent), Some(label)) => {
                !label.contains('%')
                    && !label.to_lowercase().contains("percent")
                    && home.field != Field::Role(Role::PercentChange)
                    && matches!(home.field, Field::Role(_))
            }
            _ => false,
        };
        let (field, factor) = match &amount.unit {
            Some(Unit::Measure(unit)) if home.plays(Role::Weight) || home.plays(Role::Height) => {
                let is_usual = ["kg", "cm"].contains(&unit.as_str()) && !is_foreign_unit;
                (
                    if is_usual {
                        home.field.clone()
                    } else {
                        Field::Converted(home.field.clone().into(), unit.clone())
                    },
                    1.0,
                )
            }
            _ if is_foreign_unit => return None,
            _ => self.in_unit(&home, &amount),
        };
        let mut part = tested(&home, field.clone(), amount.checks(factor, Op::Equal));
        let (start, mut end) = (owner.min(place), owner.max(place));
        // "Over 65 and under 75" says two things of one field.
        let second = self.amount(end + 2).filter(|second| {
            self.is(end + 1, &[Word::And, Word::But])
                && owner < place
                && second.op.zip(amount.op).is_some_and(|(a, b)| {
                    a.is_upward() != b.is_upward() && (second.number > amount.number) == b.is_upward()
                })
        });
        if let Some(second) = second.filter(|_| !self.has(&[Word::Compare])) {
            part = match (part, tested(&home, field, second.checks(factor, Op::Equal))) {
                (Part::Criterion(a), Part::Criterion(b)) => Part::Criterion(Logic::All(vec![a, b])),
                (Part::Modifier(Modifier::Filter(homes, a)), Part::Modifier(Modifier::Filter(_, b))) => {
                    Part::Modifier(Modifier::Filter(homes, Logic::All(vec![a, b])))
                }
                (first, _) => first,
            };
            end += 2;
        }
        self.replace(start..=end, part);
        // In "BMI under 30 vs 30 or more" the field is said once.
        if self.is(start + 1, &[Word::Versus, Word::Or, Word::And])
            && let next = self.skip(start + 2, &[Word::Those, Word::Subjects, Word::With])
            && self.amount(next).is_some_and(|other| other.unit == amount.unit || other.unit.is_none())
            && !self.is_noun(next + 1)
            && home.is_subject()
        {
            let span = self.items[next].span.clone();
            self.items.insert(next, super::parts::Item { part: Part::Sense(Sense::Field(home)), span });
        }
        Some(start)
    }

    /// "Missing causality", "no outcome", and a flag named alone, which means that it is set.
    fn field_with_word(&mut self, place: usize) -> Option<usize> {
        let home = self.field(place)?.clone();
        let is_flag = self.column(&home).map_or(
            matches!(
                home.field,
                Field::Role(
                    Role::Hospitalisation
                        | Role::LifeThreatening
                        | Role::Disability
                        | Role::CongenitalAnomaly
                        | Role::MedicallyImportant
                )
            ),
            Column::is_flag,
        );
        let after = self.skip(place + 1, &[Word::Be, Word::Of, Word::Records]);
        let is_grouping = self.follows(place, &[], &[Word::By, Word::Each])
            || home.plays(Role::Serious) && !self.is(after, &[Word::Yes, Word::No, Word::Missing]);
        let before = place.wrapping_sub(1);
        let (places, check, negated) = if self.is(after, &[Word::Missing]) {
            (place..=after, Check::Missing, false)
        } else if self.is(before, &[Word::Missing])
            || self.is(before, &[Word::No]) && !is_flag && home.field != Field::Arm && !home.plays(Role::Grade)
        {
            (before..=place, Check::Missing, false)
        } else if is_flag && !is_grouping {
            let says_no = self.is(after, &[Word::No]) && !self.is_content(self.skip(after + 1, GLUE));
            (place..=if says_no || self.is(after, &[Word::Yes]) { after } else { place }, Check::Yes, says_no)
        } else {
            return None;
        };
        let start = *places.start();
        let part = match tested(&home, home.field.clone(), vec![check]) {
            Part::Criterion(criterion) if negated => Part::Criterion(criterion.negated()),
            Part::Modifier(Modifier::Filter(homes, filter)) if negated => {
                Part::Modifier(Modifier::Filter(homes, filter.negated()))
            }
            part => part,
        };
        self.replace(places, part);
        Some(start)
    }

    /// Naming every value of a column, as "mild, moderate or severe" does, asks for each of them.
    fn every_value(&mut self, place: usize) -> Option<usize> {
        let Sense::Value(home, _) = self.sense(place)?.clone() else { return None };
        let values_at = |other: usize| {
            if let Sense::Value(own, values) = self.sense(other)? {
                Some(values).filter(|_| *own == home)
            } else {
                None
            }
        };
        let places: Vec<_> = (place..self.items.len()).filter(|other| values_at(*other).is_some()).collect();
        let is_named =
            |value: &str| places.iter().filter_map(|other| values_at(*other)).flatten().any(|named| named == value);
        let is_list = (place..*places.last()?).all(|between| {
            places.contains(&between)
                || self.is(between, &[Word::Comma, Word::And, Word::Or, Word::Versus, Word::HowMany, Word::Be])
        });
        (places.len() > 2 && is_list && !home.is_subject() && self.column(&home)?.texts().all(is_named))
            .then_some(())?;
        self.replace(place..=*places.last()?, Part::Sense(Sense::Field(home)));
        Some(place)
    }

    /// A value implies its column, and takes up the column's name if that stands beside it.
    fn value(&mut self, place: usize) -> Option<usize> {
        let Sense::Value(home, values) = self.sense(place)?.clone() else { return None };
        let is_of_death = self.items.iter().any(|item| matches!(&item.part, Part::Criterion(criterion) if criterion.leaves().contains(&&Fact::Status(Status::Died))));
        let is_of_death =
            is_of_death || self.follows_deaths() || self.question.tokens.iter().any(|token| token.key == "death");
        let is_bare_indication = home.plays(Role::Indication)
            && !self.follows(place, &[Word::Of], &[Word::For, Word::To])
            && !self.question.tokens.iter().any(|token| token.key == "indication")
            && self.sense(place + 1) != Some(&Sense::Topic(Topic::Medications));
        if is_bare_indication
            || home.plays(Role::DeathCause) && !is_of_death
            || self.follows(place, &[], &[Word::DueTo])
        {
            self.out.cost += weights::STRAINED;
        }
        let names_it = |other: usize| self.field(other).is_some_and(|field| field.field == home.field);
        let before = self.back(place, &[Word::Of, Word::Be]).filter(|before| {
            names_it(*before)
                && !self.follows(*before, &[], &[Word::By, Word::Each])
                && !self.follows(*before, &[], &[Word::Highest, Word::Worst])
                || names_it(*before) && *before + 1 < place
        });
        if let Some(named) = self.back(place, &[Word::Except]).filter(|named| {
            names_it(*named) && named + 1 < place && !self.follows(*named, &[], &[Word::By, Word::Each])
        }) {
            self.mark_used(named);
        }
        let names_it = |other: usize| self.field(other).is_some_and(|field| field.field == home.field);
        let after = Some(self.skip(place + 1, &[Word::In]))
            .filter(|after| names_it(*after) && (*after == place + 1 || home.field != Field::Arm));
        // "After dose 2" names the dose that a record's time is counted from.
        let is_anchor = self.column(&home).is_some_and(|column| {
            column.name.ends_with("TPTREF")
                || values.iter().all(|value| {
                    ["dose", "vaccination", "injection"].iter().any(|word| value.to_lowercase().starts_with(word))
                })
        });
        let start = before.unwrap_or(place)
            - usize::from(is_anchor && self.follows(before.unwrap_or(place), &[], &[Word::After]));
        self.replace(start..=after.unwrap_or(place), tested(&home, home.field.clone(), vec![Check::OneOf(values)]));
        if home.field == Field::Arm
            && (self.is_arm_field(start + 1)
                || self.is(start + 1, &[Word::Treatment]) && !self.is(start + 2, &[Word::Discontinued]))
        {
            self.items.remove(start + 1);
        }
        Some(start)
    }

    /// Kilograms that are said of no measurement and no change are the subject's weight.
    fn weight(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place).filter(|amount| amount.unit == Some(Unit::Measure("kg".to_owned())))?;
        let names_parameter = self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Parameter { .. })));
        let is_of_subjects =
            self.follows(place, &[Word::Be, Word::That, Word::Who, Word::At], &[Word::Subjects, Word::Those]);
        self.column(&Place::subject(Field::Role(Role::Weight)))?;
        (is_of_subjects && !names_parameter && !self.has(&[Word::Increase, Word::Decrease, Word::Change]))
            .then_some(())?;
        self.items[place].part = Part::Criterion(fact(Field::Role(Role::Weight), amount.check(1.0, Op::Equal)));
        None
    }

    /// A number of years, or a comparison said straight of subjects, is their age.
    fn age(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?;
        let is_comparison = amount.op.is_some() || amount.upper.is_some();
        let is_age = |place: usize| matches!(self.part(place), Some(Part::Criterion(Logic::Is(Fact::Test(test)))) if test.field == Field::Role(Role::Age));
        let names_parameter = self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Parameter { .. })));
        // "The over-65s".
        let is_plural = self.question.tokens.get(self.items[place].span.end).is_some_and(|next| next.key == "s")
            && amount.number >= 12.0;
        let of_subjects = is_plural
            || self.back(place, &[Word::Be, Word::That, Word::Who]).is_some_and(|before| {
                self.is(before, &[Word::Subjects, Word::Those, Word::HowMany, Word::Percent])
                    && (self.touches(place - 1) || !names_parameter)
                    || matches!(self.part(before), Some(Part::Criterion(_)))
            });
        let beside_age =
            self.back(place, &[Word::Versus, Word::And, Word::Or, Word::Those, Word::Subjects]).is_some_and(is_age);
        let measures_nothing = !names_parameter
            && self.draft.mode == crate::follow::Mode::New
            && amount.number >= 18.0
            && !self.is_noun(place.wrapping_sub(1))
            && self.part(place.wrapping_sub(1)) != Some(&Part::Used);
        let counts_subjects = self.is(self.skip(place + 1, &[Word::Of]), &[Word::Subjects])
            && !self.typed(place).ends_with('+')
            && self.has(&[Word::Which, Word::List])
            || !of_subjects && self.is(self.skip(place + 1, &[Word::Of]), &[Word::Subjects]);
        // After "platelets under 150", "under 100" moves that limit.
        let is_near = |(field, number): (&Field, f64)| {
            *field != Field::Role(Role::Age)
                && !matches!(field, Field::Times(_) | Field::Role(Role::StartDay))
                && (0.5..=2.0).contains(&(amount.number / number))
        };
        let moves_last_limit = !of_subjects && self.items.len() <= 3 && self.last_numbers().any(is_near);
        let youngest = self
            .column(&Place::subject(Field::Role(Role::Age)))
            .and_then(|age| age.range)
            .map_or(0.0, |(least, _)| least);
        let is_no_age = counts_subjects || moves_last_limit || amount.number <= 11.0 && youngest >= 18.0;
        let counts_something = self.is_noun(place + 1)
            || self.is(place + 1, &[Word::Occurrences, Word::Different, Word::Records])
            || matches!(self.sense(place + 1), Some(Sense::Quality(_)))
            || matches!(self.part(place + 1), Some(Part::Modifier(_)));
        let is_years = amount.time_unit() == Some(TimeUnit::Years)
            && !self.follows(place, &[Word::For], &[Word::Lasting])
            && !self.follows(place, &[], &[Word::For]);
        let is_plain = amount.unit.is_none()
            && amount.number <= OLDEST
            && is_comparison
            && (amount.number > 11.0 || !counts_something)
            && (of_subjects || beside_age || measures_nothing && !counts_something);
        let is_timed = names_parameter && {
            let next = self.skip(place + 1, &[Word::At]);
            next > place + 1
                && (self.sense(next) == Some(&Sense::Quality(Quality::Baseline))
                    || matches!(self.part(next), Some(Part::When(_))))
        };
        (is_years || is_plain && !is_timed && !is_no_age).then_some(())?;
        let (age, _) = self.in_unit(&Place::subject(Field::Role(Role::Age)), amount);
        self.items[place].part = Part::Criterion(fact(age, amount.check(1.0, Op::Equal)));
        self.out.guesses += u8::from(!is_years && !of_subjects && !beside_age && place > 0);
        None
    }
}
