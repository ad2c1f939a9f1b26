//! What a question was understood as, part by part, with the edits that a click can make to each part.

mod review;

use sage_api::{Chip, ChipAction, ChipKind, ErrorCode, Problem};
use sage_catalog::{Catalog, Dataset, Role, Structure};
use sage_plan::english::{Words, capitalised, listed};
use sage_plan::{
    ArmBasis, Binding, CONTROL, Check, Choice, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Op,
    Place, Quality, Reading, Relative, Target, Test, Unit, arms, bind, populations,
};

const MOST_VALUES: usize = 12;
const SUBJECT_GROUPS: [Role; 6] = [Role::Sex, Role::AgeGroup, Role::Race, Role::Site, Role::Country, Role::Region];
const RECORD_GROUPS: [Role; 7] =
    [Role::Term, Role::Class, Role::Severity, Role::Grade, Role::Causality, Role::Outcome, Role::Visit];
const QUALITIES: [(Role, Quality); 3] =
    [(Role::Serious, Quality::Serious), (Role::Causality, Quality::Related), (Role::Emergent, Quality::Emergent)];

/// A chip whose actions still hold the readings that they lead to.
struct Part {
    kind: ChipKind,
    text: String,
    edits: Vec<(String, Reading)>,
}

impl Part {
    /// Made of words, so that a stored answer's chips still work when a later version offers others.
    fn id(&self, edit: &str) -> String {
        format!("{}: {edit}", self.text)
    }
}

pub(crate) fn of(reading: &Reading, binding: &Binding, catalog: &Catalog) -> Vec<Chip> {
    let chip = |part: Part| Chip {
        actions: part.edits.iter().map(|(text, _)| ChipAction { id: part.id(text), text: text.clone() }).collect(),
        kind: part.kind,
        text: part.text,
    };
    let editor = Editor { reading, catalog, words: Words::new(catalog) };
    let mut chips: Vec<_> = editor.parts(binding).into_iter().map(chip).collect();
    // These change what is shown and no id, so that a stored answer's chips still work.
    if let Measure::Summary { of, .. } = &reading.measure {
        let summarised: Vec<_> = of.iter().map(|target| editor.words.target(reading, target)).collect();
        chips[0].text = format!("Summary of {}", listed(&summarised, "and"));
    }
    join_arm_with_basis(&mut chips);
    chips
}

fn by_basis(basis: ArmBasis) -> &'static str {
    match basis {
        ArmBasis::Actual => "By actual treatment",
        ArmBasis::Planned => "By planned treatment",
    }
}

/// "By arm" and "By actual treatment" are one choice to a reviewer.
fn join_arm_with_basis(chips: &mut Vec<Chip>) {
    let arm = chips.iter().position(|chip| chip.kind == ChipKind::Grouping && chip.text == "By arm");
    let bases = [ArmBasis::Actual, ArmBasis::Planned].map(by_basis);
    let basis = chips.iter().rposition(|chip| bases.contains(&chip.text.as_str()));
    let Some((arm, basis)) = arm.zip(basis).filter(|(arm, basis)| arm < basis) else { return };
    let basis = chips.remove(basis);
    chips[arm].text = format!("By arm ({})", basis.text.trim_start_matches("By "));
    chips[arm].actions.splice(..0, basis.actions);
}

/// The edit in words, and the reading that it leads to.
pub(crate) fn edited(reading: &Reading, action: &str, catalog: &Catalog) -> Result<(String, Reading), Problem> {
    let parts = bind(reading, catalog)
        .map(|binding| Editor { reading, catalog, words: Words::new(catalog) }.parts(&binding))
        .unwrap_or_default();
    let found = parts.iter().find_map(|part| part.edits.iter().find(|(text, _)| part.id(text) == action));
    let (_, edited) =
        found.ok_or_else(|| Problem::new(ErrorCode::BadRequest, "That answer has no such part to change."))?;
    Ok((Words::new(catalog).question(edited), edited.clone()))
}

struct Editor<'a> {
    reading: &'a Reading,
    catalog: &'a Catalog,
    words: Words<'a>,
}

fn one_of(field: &Field, value: &str) -> Test {
    Test { field: field.clone(), check: Check::OneOf(vec![value.to_owned()]) }
}

/// Removes or replaces one of a list.
fn put<T>(list: &mut Vec<T>, place: usize, other: Option<T>) {
    list.splice(place..=place, other);
}

/// A second value of one field is another that a record may have, since none could have both.
fn add(filters: &mut Vec<Filter>, new: Filter) {
    for filter in filters.iter_mut() {
        if let (Logic::Is(Detail::Test(own)), Logic::Is(Detail::Test(other))) = (filter, &new)
            && let (Check::OneOf(values), Check::OneOf(more), true) =
                (&mut own.check, &other.check, own.field == other.field)
        {
            values.retain(|value| !more.contains(value));
            return values.extend(more.iter().cloned());
        }
    }
    filters.push(new);
}

impl<'a> Editor<'a> {
    fn with(&self, text: impl Into<String>, edit: impl FnOnce(&mut Reading)) -> (String, Reading) {
        let mut reading = self.reading.clone();
        edit(&mut reading);
        reading.drop_unfitting();
        (capitalised(&text.into()), reading)
    }

    fn dataset(&self) -> Option<&'a Dataset> {
        self.catalog.dataset(&self.reading.records.as_ref()?.dataset)
    }

    fn parts(&self, binding: &Binding) -> Vec<Part> {
        let others = populations(self.catalog).into_iter().filter(|other| *other != binding.population);
        let edits = others.map(|other| self.with(other.title(), |reading| reading.population = Some(other))).collect();
        let mut parts = vec![
            self.measure(),
            Part { kind: ChipKind::Population, text: binding.population.title().to_owned(), edits },
        ];
        parts.extend(self.criteria(&self.reading.cohort, "Of those who", |reading| &mut reading.cohort));
        parts.extend(self.criteria(&self.reading.conditions, "Who", |reading| &mut reading.conditions));
        parts.extend(self.filters());
        parts.extend(self.groupings());
        parts.extend(self.reading.arm_basis.map(|basis| self.named_basis(basis)));
        let defaults = binding.assumptions.iter().filter_map(|assumption| assumption.alternative.as_ref());
        parts.extend(Vec::from_iter(defaults).chunk_by(|a, b| a.instead_of == b.instead_of).map(|others| Part {
            kind: ChipKind::Default,
            text: others[0].instead_of.clone(),
            edits: others.iter().map(|other| (other.text.clone(), other.reading.clone())).collect(),
        }));
        parts.extend(binding.choices.iter().filter_map(|choice| self.settled(choice)));
        parts.extend(self.additions().into_iter().filter(|part| !part.edits.is_empty()));
        parts.extend(self.statistics(binding));
        parts.sort_by_key(|part| part.kind == ChipKind::Add);
        if let Some(standard) = self.reading.standard {
            self.fit_to_standard(standard, &mut parts);
        }
        parts
    }

    /// The control has a chip of its own.
    fn settled(&self, choice: &Choice) -> Option<Part> {
        let taken = &choice.options[choice.taken.filter(|_| choice.topic != CONTROL)?];
        let edit = |other: &String| {
            self.with(other, |reading| drop(reading.settled.insert(choice.topic.clone(), other.clone())))
        };
        let edits = choice.options.iter().filter(|other| *other != taken).map(edit).collect();
        Some(Part { kind: ChipKind::Default, text: format!("{}: {taken}", capitalised(&choice.topic)), edits })
    }

    fn named_basis(&self, basis: ArmBasis) -> Part {
        let other = if basis == ArmBasis::Actual { ArmBasis::Planned } else { ArmBasis::Actual };
        let edit = self.with(by_basis(other), |reading| reading.arm_basis = Some(other));
        let edits = bind(&edit.1, self.catalog).is_ok().then_some(edit).into_iter().collect();
        Part { kind: ChipKind::Grouping, text: by_basis(basis).to_owned(), edits }
    }

    /// A summary of a result can turn to its change or percent change, and back.
    fn other_summaries(&self) -> Vec<(String, Reading)> {
        let forms = [Role::Value, Role::Change, Role::PercentChange].map(|role| Target::Record(Field::Role(role)));
        let Measure::Summary { of, statistics } = &self.reading.measure else { return Vec::new() };
        let others = forms.iter().filter(|form| matches!(of.as_slice(), [one] if forms.contains(one) && one != *form));
        let edits = others.map(|form| {
            self.with(format!("Summary of {}", self.words.target(self.reading, form)), |reading| {
                reading.measure = Measure::Summary { of: vec![form.clone()], statistics: statistics.clone() }
            })
        });
        edits.filter(|(_, reading)| bind(reading, self.catalog).is_ok()).collect()
    }

    fn measure(&self) -> Part {
        let name = |measure: &Measure| match measure {
            Measure::Count(Unit::Subjects) | Measure::Exists => "Count subjects",
            Measure::Count(Unit::Records) => "Count records",
            Measure::List(Unit::Subjects) => "List subjects",
            Measure::List(Unit::Records) => "List records",
            Measure::Share(_) => "Percent of records",
            Measure::Distinct(_) => "Count different values",
            Measure::Summary { .. } => "Summary statistics",
            Measure::Survival { .. } => "Kaplan-Meier",
        };
        let units = [Unit::Subjects, Unit::Records]
            .into_iter()
            .filter(|unit| *unit == Unit::Subjects || self.reading.records.is_some());
        let others = units
            .flat_map(|unit| [Measure::Count(unit), Measure::List(unit)])
            .filter(|other| name(other) != name(&self.reading.measure));
        let edits = others.map(|other| {
            self.with(name(&other), |reading| {
                if matches!(other, Measure::List(_)) || !matches!(reading.measure, Measure::Count(_)) {
                    (reading.top, reading.having) = (None, None);
                    reading.groups.retain(|_| !matches!(other, Measure::List(_)));
                }
                // What a curve counts is its events, and every subject has a record.
                if let (Measure::Survival { .. }, false, Some(records)) =
                    (&reading.measure, self.reading.derives_a_time(self.catalog), &mut reading.records)
                {
                    records.filters.push(Logic::Is(Detail::Quality(Quality::Event)));
                }
                reading.measure = other;
            })
        });
        let edits = self.other_summaries().into_iter().chain(edits).collect();
        Part { kind: ChipKind::Measure, text: name(&self.reading.measure).to_owned(), edits }
    }

    /// The commonest other values of a field.
    fn values(&self, dataset: Option<&Dataset>, field: &Field) -> Vec<String> {
        let column = match field {
            Field::Arm => return arms(self.catalog),
            Field::Role(Role::SubjectId) => None,
            Field::Role(role) => dataset.and_then(|dataset| dataset.role(*role)),
            Field::Column(name) => dataset.and_then(|dataset| dataset.column(name)),
            _ => None,
        };
        column.into_iter().flat_map(|column| column.texts()).take(MOST_VALUES).map(str::to_owned).collect()
    }

    fn criteria(&self, criteria: &[Criterion], lead: &str, list: fn(&mut Reading) -> &mut Vec<Criterion>) -> Vec<Part> {
        let part = |(place, criterion): (usize, &Criterion)| {
            let mut others = vec![criterion.clone().negated()];
            if let Logic::Is(Fact::Test(Test { field, check: Check::OneOf(_) })) = criterion {
                others.extend(
                    self.values(self.catalog.subject_table(), field)
                        .iter()
                        .map(|value| Logic::Is(Fact::Test(one_of(field, value))))
                        .filter(|other| other != criterion),
                );
            }
            let swaps = others
                .into_iter()
                .map(|other| self.with(self.words.criterion(&other), |reading| put(list(reading), place, Some(other))));
            let edits =
                [self.with("Remove", |reading| put(list(reading), place, None))].into_iter().chain(swaps).collect();
            Part { kind: ChipKind::Condition, text: format!("{lead} {}", self.words.criterion(criterion)), edits }
        };
        criteria.iter().enumerate().map(part).collect()
    }

    fn other_filters(&self, dataset: &Dataset, filter: &Filter) -> Vec<Filter> {
        let details: Vec<_> = match filter {
            Logic::Is(Detail::Terms(_)) => self
                .values(Some(dataset), &Field::Role(Role::Term))
                .into_iter()
                .map(|term| Detail::Terms(vec![term]))
                .collect(),
            Logic::Is(Detail::Parameters(_)) => {
                dataset.parameters.iter().map(|parameter| Detail::Parameters(vec![parameter.code.clone()])).collect()
            }
            Logic::Is(Detail::Visits(_)) => {
                dataset.visits.iter().map(|visit| Detail::Visits(vec![visit.name.clone()])).collect()
            }
            Logic::Is(Detail::Test(Test { field, check: Check::OneOf(_) })) => {
                self.values(Some(dataset), field).iter().map(|value| Detail::Test(one_of(field, value))).collect()
            }
            Logic::Is(Detail::Place(place)) => match place {
                Place::First | Place::Last => [Place::First, Place::Last].map(Detail::Place).into(),
                Place::Highest | Place::Lowest => [Place::Highest, Place::Lowest].map(Detail::Place).into(),
                Place::Repeat => Vec::new(),
            },
            Logic::Is(Detail::Relative(own)) if own.order != Op::Equal => {
                vec![Detail::Relative(Relative { order: own.order.mirrored(), ..own.clone() })]
            }
            Logic::Is(Detail::Quality(Quality::Serious | Quality::SeriousByAnyCriterion)) => {
                let criterion = dataset.role(Role::Hospitalisation).map(|_| Quality::SeriousByAnyCriterion);
                let others =
                    criterion.into_iter().chain([Quality::Serious]).map(|other| Logic::Is(Detail::Quality(other)));
                return others.filter(|other| other != filter).chain([filter.clone().negated()]).collect();
            }
            _ if filter.leaves().into_iter().any(Detail::is_timing) => return Vec::new(),
            Logic::Is(Detail::Quality(way)) if Quality::IMPUTATIONS.contains(way) => return Vec::new(),
            _ => return vec![filter.clone().negated()],
        };
        details.into_iter().map(Logic::Is).filter(|other| other != filter).collect()
    }

    fn filters(&self) -> Vec<Part> {
        let Some((records, dataset)) = self.reading.records.as_ref().zip(self.dataset()) else { return Vec::new() };
        let edit = |text: String, place, other| {
            self.with(text, |reading| {
                put(&mut reading.records.get_or_insert_with(|| records.clone()).filters, place, other)
            })
        };
        let part = |(place, filter): (usize, &Filter)| {
            let removal =
                (!matches!(filter, Logic::Is(Detail::Parameters(_)))).then(|| edit("Remove".to_owned(), place, None));
            let swaps = self
                .other_filters(dataset, filter)
                .into_iter()
                .map(|other| edit(self.words.filter(dataset, &other), place, Some(other)));
            Part {
                kind: ChipKind::Condition,
                text: capitalised(&self.words.filter(dataset, filter)),
                edits: removal.into_iter().chain(swaps).collect(),
            }
        };
        let noun = Part {
            kind: ChipKind::Condition,
            text: capitalised(&sage_plan::english::records_noun(dataset)),
            edits: Vec::new(),
        };
        // A named test says what kind of record it is.
        records
            .parameters()
            .is_empty()
            .then_some(noun)
            .into_iter()
            .chain(records.filters.iter().enumerate().map(part))
            .collect()
    }

    fn unused_groupings(&self) -> Vec<Grouping> {
        let has = |dataset: Option<&Dataset>, role: &Role| dataset.is_some_and(|dataset| dataset.role(*role).is_some());
        let of_subjects =
            SUBJECT_GROUPS.into_iter().filter(|role| has(self.catalog.subject_table(), role)).map(Field::Role);
        let of_records = RECORD_GROUPS
            .into_iter()
            .filter(|role| has(self.dataset(), role))
            .map(|role| Grouping::Across(Target::Record(Field::Role(role))));
        let is_used = |field: &Field| {
            self.reading.groups.iter().any(
                |group| matches!(group, Grouping::By(used) | Grouping::Across(Target::Subject(used)) if used == field),
            )
        };
        let groupings = [Field::Arm]
            .into_iter()
            .chain(of_subjects)
            .filter(|field| !is_used(field))
            .map(Grouping::By)
            .chain(of_records);
        groupings
            .filter(|grouping| {
                !self.reading.groups.contains(grouping) && !matches!(self.reading.measure, Measure::List(_))
            })
            .collect()
    }

    fn groupings(&self) -> Vec<Part> {
        let edit = |text: String, place, other: Option<Grouping>| {
            self.with(text, |reading| {
                put(&mut reading.groups, place, other);
                if reading.groups.is_empty() {
                    (reading.top, reading.having) = (None, None);
                }
            })
        };
        let part = |(place, grouping)| {
            let swaps = self
                .unused_groupings()
                .into_iter()
                .map(|other| edit(self.words.grouping(self.reading, &other), place, Some(other)));
            Part {
                kind: ChipKind::Grouping,
                text: capitalised(&self.words.grouping(self.reading, grouping)),
                edits: [edit("Remove".to_owned(), place, None)].into_iter().chain(swaps).collect(),
            }
        };
        let limits = Some(self.words.limits(self.reading).join("; ")).filter(|limits| !limits.is_empty());
        let limits = limits.map(|text| Part {
            kind: ChipKind::Grouping,
            text: capitalised(&text),
            edits: vec![self.with("Show all", |reading| (reading.top, reading.having) = (None, None))],
        });
        self.reading.groups.iter().enumerate().map(part).chain(limits).collect()
    }

    fn additions(&self) -> [Part; 2] {
        let groupings = self.unused_groupings().into_iter().map(|grouping| {
            self.with(self.words.grouping(self.reading, &grouping), |reading| reading.groups.push(grouping))
        });
        let mut conditions = Vec::new();
        if let Some((records, dataset)) = self.reading.records.as_ref().zip(self.dataset()) {
            let qualities = QUALITIES
                .into_iter()
                .filter(|(role, _)| dataset.role(*role).is_some())
                .map(|(_, quality)| Detail::Quality(quality));
            let severities = self
                .values(Some(dataset), &Field::Role(Role::Severity))
                .into_iter()
                .map(|value| Detail::Test(one_of(&Field::Role(Role::Severity), &value)));
            let later = (dataset.structure() == Structure::Findings && !records.details().any(Detail::is_timing))
                .then_some(Detail::Quality(Quality::PostBaseline));
            for filter in qualities
                .chain(severities)
                .chain(later)
                .map(Logic::Is)
                .filter(|filter| !records.filters.contains(filter))
            {
                conditions.push(self.with(self.words.filter(dataset, &filter), |reading| {
                    add(&mut reading.records.get_or_insert_with(|| records.clone()).filters, filter)
                }));
            }
        }
        for field in [Field::Arm, Field::Role(Role::Sex), Field::Role(Role::AgeGroup)]
            .into_iter()
            .filter(|field| !self.reading.subject_fields().contains(&field))
        {
            for criterion in self
                .values(self.catalog.subject_table(), &field)
                .iter()
                .map(|value| Logic::Is(Fact::Test(one_of(&field, value))))
            {
                conditions.push(self.with(format!("Of those who {}", self.words.criterion(&criterion)), |reading| {
                    reading.cohort.push(criterion)
                }));
            }
        }
        [
            Part { kind: ChipKind::Add, text: "Add a condition".to_owned(), edits: conditions },
            Part { kind: ChipKind::Add, text: "Add a grouping".to_owned(), edits: groupings.collect() },
        ]
    }
}
