//! The words for a study's columns and their values.

use std::collections::BTreeSet;

use sage_catalog::values::mentions;
use sage_catalog::{Catalog, Column, Dataset, Documentation, Kind, Role, Structure, Topic};
use sage_plan::{Exit, Field};

use super::Lexicon;
use crate::language::{LANGUAGE, StandardValue, ValueRole};
use crate::sense::{Meaning, Method, Place, Sense};
use crate::text::{bag, key, without_brackets};
use crate::thesaurus::{other_names, phrases};
use crate::weights;

/// A column with more values than this holds free text or identifiers, not categories.
const MOST_CATEGORIES: u64 = 80;

/// Roles whose words and values are read by other rules, or that no question is about.
const READ_ELSEWHERE: [Role; 38] = [
    Role::SubjectId,
    Role::ShortSubjectId,
    Role::ActualArm,
    Role::PlannedArm,
    Role::SafetyFlag,
    Role::IntentToTreatFlag,
    Role::FullAnalysisFlag,
    Role::RandomizedFlag,
    Role::EfficacyFlag,
    Role::PerProtocolFlag,
    Role::EnrolledFlag,
    Role::DiscontinuedFlag,
    Role::CompletedFlag,
    Role::StudyStatus,
    Role::TreatmentStatus,
    Role::StudyExitReason,
    Role::TreatmentExitReason,
    Role::DeathFlag,
    Role::Sequence,
    Role::Term,
    Role::ReportedTerm,
    Role::LowerLevelTerm,
    Role::Class,
    Role::Serious,
    Role::Emergent,
    Role::ParameterCode,
    Role::ParameterName,
    Role::TextValue,
    Role::Unit,
    Role::OriginalUnit,
    Role::Visit,
    Role::RangeFlag,
    Role::BaselineRangeFlag,
    Role::BaselineFlag,
    Role::Derivation,
    Role::OnTreatmentFlag,
    Role::DoseUnit,
    Role::Severity,
];

/// Standard variables that exist for programmers, by the start of their names.
const TECHNICAL: &str = "STUDYID DOMAIN AGEU ARMCD ACTARMCD ARMNRS TRT0 TRTP TRTA AOCC AOCP AW SRC ANL0 BASETYPE BASEC PARAM ATOXDSC ADURU \
                         EPOCH VISIT AVISIT ASTDTF ASTTMF AENDTF AENTMF SHIFT R2 BR2 DTHDOM DTHDTF EVNTDESC CNSDTDSC";

fn is_subject_role(role: Role) -> bool {
    role < Role::Sequence
}

/// The column behind a field, where there is just one.
pub fn column_of<'a>(dataset: &'a Dataset, field: &Field) -> Option<&'a Column> {
    match field {
        Field::Role(role) => dataset.role(*role),
        Field::Column(name) => dataset.column(name),
        _ => None,
    }
}

/// The role that a column could play, and whether it is the one that does.
fn role_of(dataset: &Dataset, column: &Column) -> Option<(Role, bool)> {
    let applies =
        |role: &&Role| is_subject_role(**role) == (dataset.topic() == Topic::Subjects) || **role == Role::SubjectId;
    let roles = || Role::ALL.iter().filter(|role| dataset.plays(column, **role) && applies(role)).copied();
    let played = roles().find(|role| dataset.role(*role).is_some_and(|own| own.name == column.name));
    played.map(|role| (role, true)).or_else(|| roles().next().map(|role| (role, false)))
}

fn is_technical(dataset: &Dataset, column: &Column) -> bool {
    let is_numeric_twin = column.kind == Kind::Number
        && ["N", "NUM", "CD"]
            .iter()
            .any(|suffix| column.name.strip_suffix(suffix).is_some_and(|stem| dataset.column(stem).is_some()));
    is_numeric_twin
        || ["SPID", "STTPT", "ENTPT"].iter().any(|end| column.name.ends_with(end))
        || TECHNICAL.split_whitespace().any(|start| column.name.starts_with(start))
}

/// Whether the column tells some parameter's results apart, so that a question may name one of its values.
fn is_qualifier(dataset: &Dataset, column: &Column) -> bool {
    let mut qualifiers = dataset.parameters.iter().flat_map(|own| own.grain.qualifiers().chain(&own.grain.baselines));
    // A baseline is often named after a visit, and those words mean the visit.
    let names_a_visit = column.texts().any(|text| dataset.visits.iter().any(|visit| key(&visit.name) == key(text)));
    !column.name.starts_with("TRT") && !names_a_visit && qualifiers.any(|name| *name == column.name)
}

/// A name such as DISEASE_DURATION_YEARS as a label, with its unit in brackets.
fn spelled(name: &str) -> Option<String> {
    let name = name.replace('_', " ").to_lowercase();
    let (rest, last) = name.rsplit_once(' ')?;
    let is_unit =
        last == "percent" || LANGUAGE.book.meanings(&key(last), None).any(|own| matches!(own.sense, Sense::Unit(_)));
    Some(if is_unit { format!("{rest} ({last})") } else { name })
}

fn distinct<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    values.map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The datasets to look for a role in. One that lacks it comes last, so that the answer can say so.
fn homes(datasets: &[&Dataset], role: Role) -> Vec<String> {
    let is_findings_role = role >= Role::ParameterCode;
    let may_lack = |dataset: &Dataset| match role {
        Role::StartDay | Role::StartDate => true,
        Role::Grade => matches!(dataset.topic(), Topic::Events | Topic::Labs),
        Role::Duration | Role::EndDate | Role::EndDay => dataset.structure() == Structure::Occurrence,
        _ if is_findings_role => dataset.structure() == Structure::Findings,
        _ => dataset.topic() == Topic::Events,
    };
    let mut homes: Vec<_> =
        datasets.iter().filter(|dataset| dataset.role(role).is_some() || may_lack(dataset)).collect();
    homes.sort_by_key(|dataset| match role {
        Role::Dose => (dataset.topic() != Topic::Exposure, dataset.role(role).is_none()),
        Role::Route | Role::Indication => (dataset.topic() != Topic::Medications, false),
        _ => (dataset.topic() != Topic::Events || is_findings_role, dataset.role(role).is_none()),
    });
    homes.into_iter().map(|dataset| dataset.name.clone()).collect()
}

fn place_of(datasets: &[&Dataset], role: Role) -> Option<Place> {
    let datasets = if is_subject_role(role) {
        Vec::new()
    } else {
        Some(homes(datasets, role)).filter(|homes| !homes.is_empty())?
    };
    Some(Place { datasets, field: Field::Role(role) })
}

impl Lexicon {
    pub(super) fn add_columns(&mut self, catalog: &Catalog, datasets: &[&Dataset]) {
        let Some(subjects) = catalog.subject_table() else { return };
        self.add_roles(catalog, subjects, datasets);
        self.add_grouped_roles(subjects);
        self.add_arms(catalog);
        self.add_reasons(catalog, subjects);
        for standard in &LANGUAGE.values.value {
            self.add_standard_value(subjects, datasets, standard);
        }
        for column in &subjects.columns {
            self.add_column(subjects, column, datasets);
        }
        for dataset in datasets {
            for column in dataset.columns.iter().filter(|column| {
                subjects.column(&column.name).is_none()
                    && (column.kind != Kind::Number || dataset.parameter(&column.name).is_none())
            }) {
                self.add_column(dataset, column, datasets);
            }
        }
        self.add_shapes(subjects, datasets);
    }

    fn add_roles(&mut self, catalog: &Catalog, subjects: &Dataset, datasets: &[&Dataset]) {
        if let Some(doses) = sage_plan::single_doses(catalog) {
            self.phrases.add_list(
                &LANGUAGE.clinical.doses,
                &Meaning::new(Sense::Dataset(doses.name.clone()), Method::Language, weights::UNLIKELY + 1),
            );
        }
        for (role, words) in &LANGUAGE.clinical.medication_roles {
            let medications: Vec<_> = datasets
                .iter()
                .filter(|dataset| dataset.topic() == Topic::Medications)
                .map(|dataset| dataset.name.clone())
                .collect();
            let sense = if medications.is_empty() {
                Sense::Absent("This study has no medication data.".to_owned())
            } else {
                Sense::Field(Place { datasets: medications, field: Field::Role(*role) })
            };
            self.phrases.add_list(words, &Meaning::new(sense, Method::Language, 0));
        }
        for (role, words) in &LANGUAGE.clinical.roles {
            let is_derivable =
                *role == Role::TreatmentDays || *role == Role::CumulativeDose && sage_plan::can_add_up_doses(catalog);
            let cost = if is_subject_role(*role) && subjects.role(*role).is_none() && !is_derivable {
                weights::ABSENT - 1
            } else {
                0
            };
            let absent = || Sense::Absent(format!("This study has no {}.", role.title()));
            self.phrases.add_list(
                words,
                &Meaning::new(place_of(datasets, *role).map_or_else(absent, Sense::Field), Method::Language, cost),
            );
        }
    }

    /// ADaM names a variable's grouping after it, as `BMIBLGR1` groups `BMIBL` and `SITEGR1` groups `SITEID`.
    fn add_grouped_roles(&mut self, subjects: &Dataset) {
        for role in [Role::Site, Role::Race, Role::Weight, Role::Height, Role::Bmi] {
            let groups = |column: &&Column| {
                let stem = column.name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix("GR");
                let stem = stem.filter(|stem| stem.len() > 2 && !column.is_empty());
                stem.is_some_and(|stem| role.standard_names().iter().any(|name| name.starts_with(stem)))
            };
            let meaning = match subjects.columns.iter().find(groups) {
                Some(column) => Meaning::new(
                    Sense::Field(Place::subject(Field::Column(column.name.clone()))),
                    Method::Synonym,
                    weights::SYNONYM,
                ),
                None if role == Role::Race => continue,
                None => {
                    let lack = format!("This study does not put {} into groups.", role.title());
                    Meaning::new(Sense::Absent(lack), Method::Language, weights::ABSENT)
                }
            };
            let names = LANGUAGE.clinical.roles.get(&role).into_iter().flat_map(|list| phrases(list));
            for name in names.filter(|name| !name.ends_with('?')) {
                for group in phrases(&LANGUAGE.clinical.groups) {
                    self.phrases.add_list(&format!("{name} {group} | pooled {name} {group}"), &meaning);
                }
                if role == Role::Site && meaning.method == Method::Synonym {
                    self.phrases.add_list(&format!("pooled {name}"), &meaning);
                }
            }
        }
    }

    fn add_standard_value(&mut self, subjects: &Dataset, datasets: &[&Dataset], standard: &StandardValue) {
        let ValueRole::Role(role) = standard.role else { return };
        let values_in = |role| {
            let columns = datasets.iter().copied().chain([subjects]).flat_map(|dataset| match dataset.role(role) {
                Some(first) if role == Role::Action => dataset.fellows(first),
                only => Vec::from_iter(only),
            });
            distinct(columns.flat_map(Column::texts).filter(|value| standard.fits(value)))
        };
        // A study that has no column for position often names it in the time point.
        let role = if role == Role::Position && values_in(role).is_empty() && !values_in(Role::TimePoint).is_empty() {
            Role::TimePoint
        } else {
            role
        };
        let Some(place) = place_of(datasets, role) else { return };
        let values = Some(values_in(role)).filter(|values| !values.is_empty());
        let cost = if values.is_some() { 0 } else { weights::UNLIKELY };
        let sense = Sense::Value(place, values.unwrap_or_else(|| vec![standard.name()]));
        self.phrases.add_list(&standard.words, &Meaning::new(sense, Method::Synonym, cost));
    }

    /// One reason may be spelled differently for the study, the treatment and the disposition records.
    fn add_reasons(&mut self, catalog: &Catalog, subjects: &Dataset) {
        let in_table =
            [Role::StudyExitReason, Role::TreatmentExitReason].into_iter().filter_map(|role| subjects.role(role));
        let in_records = catalog.preferred(Topic::Disposition).and_then(|dataset| dataset.role(Role::Term));
        let mut reasons = distinct(in_table.chain(in_records).flat_map(Column::texts));
        reasons.retain(|reason| {
            !["complet", "screen", "visit", "randomi", "obtained"]
                .iter()
                .any(|mark| reason.to_lowercase().contains(mark))
        });
        for reason in &reasons {
            let spellings = reasons.iter().filter(|other| other.eq_ignore_ascii_case(reason)).cloned().collect();
            self.add_name(reason, Meaning::new(Sense::Reason(spellings), Method::Exact, weights::REASON));
        }
        for standard in LANGUAGE.values.value.iter().filter(|standard| standard.role == ValueRole::Reason) {
            let found: Vec<_> = reasons.iter().filter(|reason| standard.fits(reason)).cloned().collect();
            let cost = weights::REASON + weights::SYNONYM + if found.is_empty() { weights::NEVER_RECORDED } else { 0 };
            let found = if found.is_empty() { vec![standard.name()] } else { found };
            self.phrases.add_list(&standard.words, &Meaning::new(Sense::Reason(found), Method::Synonym, cost));
        }
    }

    fn add_column(&mut self, dataset: &Dataset, column: &Column, datasets: &[&Dataset]) {
        let is_subject = dataset.topic() == Topic::Subjects;
        let role = role_of(dataset, column);
        let place = match role {
            Some((Role::StudyExitReason, true)) => Place::subject(Field::ExitReason(Exit::Study)),
            Some((Role::TreatmentExitReason, true)) => Place::subject(Field::ExitReason(Exit::Treatment)),
            Some((role, true)) if let Some(place) = place_of(datasets, role) => place,
            _ => {
                let homes = datasets.iter().filter(|other| !is_subject && other.column(&column.name).is_some());
                Place {
                    datasets: homes.map(|home| home.name.clone()).collect(),
                    field: Field::Column(column.name.clone()),
                }
            }
        };
        let cost = weights::SPONSOR + if is_subject { 0 } else { weights::OF_RECORDS };
        let field = Meaning::new(Sense::Field(place.clone()), Method::Exact, cost);
        if !self.phrases.has(&key(&column.name)) {
            let mut own = place.clone();
            own.datasets.retain(|name| {
                datasets.iter().any(|other| other.name == *name && other.column(&column.name).is_some())
            });
            let named =
                if own.is_subject() { field.clone() } else { Meaning::new(Sense::Field(own), Method::Exact, cost) };
            self.phrases.add_list(&column.name.to_uppercase().replace(['|', '?'], " "), &named);
        }
        let is_stand_in = role.is_some_and(|(role, plays)| !plays && role != Role::AgeGroup);
        if role.is_some_and(|(role, _)| READ_ELSEWHERE.contains(&role))
            || is_stand_in
            || is_technical(dataset, column) && !is_qualifier(dataset, column)
            || dataset.topic() == Topic::Disposition
        {
            return;
        }
        // With no standard category, "by category" is the sponsor's.
        if !is_subject
            && dataset.role(Role::Category).is_none()
            && column.kind == Kind::Text
            && column.title().to_lowercase().ends_with("category")
        {
            self.phrases.add_list("category", &Meaning { cost: weights::FILLER, ..field.clone() });
        }
        let is_named_by_label = |role| [Role::Specimen, Role::Evaluator].contains(&role);
        let has_own_words = role.is_some_and(|(role, _)| {
            !is_subject && !is_named_by_label(role) || LANGUAGE.clinical.roles.contains_key(&role)
        });
        // With no label, a name such as SMOKING_STATUS is all that says what a column holds.
        let spelled = spelled(&column.name).filter(|_| role.is_none());
        let is_noted = column.documentation == Some(Documentation::Reviewer);
        let (label, own_label) = match &column.label {
            Some(label) => (Some(label), column.own_label.as_ref().or(spelled.as_ref().filter(|_| is_noted))),
            None => (spelled.as_ref(), None),
        };
        for label in label.into_iter().chain(own_label) {
            if !has_own_words {
                self.add_label(label, field.clone());
            } else if is_subject {
                self.add_exact(without_brackets(label), field.clone());
            }
        }
        if column.kind == Kind::Text
            && column.distinct <= MOST_CATEGORIES
            && !column.is_flag()
            && (column.distinct > 1 || column.filled < dataset.rows || is_subject)
        {
            // The sponsor's own category is as likely as a body system of the same name.
            let is_category = matches!(role, Some((Role::Category, true))) && dataset.parameters.is_empty();

            // A condition is an event before it is what a medication was for.
            let cost = cost
                + if matches!(role, Some((Role::Indication | Role::DeathCause, _))) { weights::UNLIKELY } else { 0 };
            self.add_values(column, &place, if is_category { weights::CLASS - weights::OF_RECORDS } else { cost });
            if let Some(label) = label.filter(|_| is_subject && role.is_none() && !column.name.starts_with("TRT")) {
                self.add_values_with_label(column, label, &place, cost + weights::SYNONYM);
            }
        }
        // "Unvaccinated", of a flag for the vaccinated.
        if let Some(word) =
            label.map(|own| self.telling(own)).filter(|own| is_subject && column.is_flag() && own.ends_with("ed"))
        {
            self.add_exact(&word, field);
            let lacks = crate::logic::fact(place.field, sage_plan::Check::Yes).negated();
            self.add_exact(&format!("un{word}"), Meaning::new(Sense::Subjects(lacks), Method::Synonym, cost));
        }
    }

    /// "Poor risk" and "colonic disease" take one word of the label.
    fn add_values_with_label(&mut self, column: &Column, label: &str, place: &Place, cost: i32) {
        let (short, lower) = (without_brackets(label), label.to_lowercase());
        let is_telling = |word: &&str| word.len() > 3 || word.len() > 1 && !word.contains(char::is_lowercase);
        let mut words: Vec<_> = short.split(' ').filter(is_telling).collect();
        words.extend(mentions(label, &["severity", "stage", "activity"]).then_some("disease"));
        words.extend(lower.contains("strat").then_some("stratum"));
        // "Seronegative", of a serostatus.
        let fused = lower.split(' ').find_map(|word| word.strip_suffix("status").filter(|start| !start.is_empty()));
        for value in column.texts().filter(|value| {
            (value.len() > 2 || value.ends_with(char::is_numeric)) && value.starts_with(char::is_alphabetic)
        }) {
            let meaning = Meaning::new(Sense::Value(place.clone(), vec![value.to_owned()]), Method::Synonym, cost);
            let names = words.iter().map(|word| format!("{value} {word}"));
            names
                .chain(fused.map(|start| format!("{start}{value}")))
                .for_each(|name| self.add_exact(&name, meaning.clone()));
        }
        // A word that is a role's too gives way to it.
        if let Some(head) = short.rsplit(' ').next().filter(|head| mentions(head, &["severity", "grade"])) {
            self.add_exact(head, Meaning::new(Sense::Field(place.clone()), Method::Partial, cost + weights::PARTIAL));
        }
    }

    /// A label is also known by the other names of a test, condition or class of drug that it mentions.
    fn add_label(&mut self, label: &str, meaning: Meaning) {
        // "(Stratification factor)" tells a column's use, in words that a question has its own use for.
        let is_of_use = label[without_brackets(label).len()..].to_lowercase().contains("strat");
        let label = if is_of_use { without_brackets(label) } else { label };
        if is_of_use || label.to_lowercase().contains("strat") {
            let factor = self.telling(label.rsplit(": ").next().unwrap_or(label));
            for name in factor.split(' ').filter(|word| word.len() > 3).chain([factor.as_str()]) {
                self.add_exact(&format!("{name} stratum"), meaning.clone());
            }
        }
        self.add_name(label, meaning.clone());
        self.add_exact(without_brackets(label), meaning.clone());
        // "Stratum 1: prior therapy" is known by what follows its heading.
        if let Some((_, rest)) = label.split_once(": ") {
            self.add_exact(
                without_brackets(rest),
                Meaning { cost: meaning.cost + weights::SYNONYM, ..meaning.clone() },
            );
        }
        // A column's name has no hyphen, where "PD-L1" is written with one.
        if let Some(digit) = label
            .find(|letter: char| letter.is_ascii_digit())
            .filter(|digit| *digit > 2 && label.is_ascii() && !label[..*digit].ends_with(' '))
        {
            self.add_name(&format!("{} {}", &label[..digit - 1], &label[digit - 1..]), meaning.clone());
        }
        self.add_abbreviations(label, &meaning);
        for name in other_names(label) {
            self.add_name(&name, Meaning { method: Method::Synonym, ..meaning.clone() });
        }
    }

    /// A value that is a number, a letter or a word of the language is read only beside its column's name.
    pub(super) fn add_values(&mut self, column: &Column, place: &Place, cost: i32) {
        for value in column.texts() {
            let decodes =
                column.code_list.iter().filter(|code| code.code == value).filter_map(|code| code.decode.as_deref());
            let native = native_of(value).filter(|_| column.title().to_lowercase().contains("region"));
            let is_stage = |name: &str| {
                place.is_subject()
                    && name.len() == 2
                    && name.starts_with(char::is_uppercase)
                    && name.ends_with(char::is_numeric)
            };
            for name in [value].into_iter().chain(decodes).chain(LANGUAGE.aliases(value)).chain(native.as_deref()) {
                let words = bag(name);
                let stands_alone = (name.chars().filter(|letter| letter.is_alphabetic()).count() > 1 || is_stage(name))
                    && !name.starts_with(['<', '>'])
                    && (place.plays(Role::DeathCause) || !LANGUAGE.book.has(&key(name)) && !self.phrases.has(&words));
                if ["US", "UK"].contains(&name) {
                    let spellings = format!("{name} | {}.{} | {}.{}.", &name[..1], &name[1..], &name[..1], &name[1..]);
                    self.phrases.add_list(
                        &spellings,
                        &Meaning::new(Sense::Value(place.clone(), vec![value.to_owned()]), Method::Synonym, 0),
                    );
                } else if stands_alone && (name == value || name.len() > 2) {
                    let method = if name == value { Method::Exact } else { Method::Synonym };
                    // A stage takes its substages.
                    let is_part = |other: &&str| {
                        other.strip_prefix(value).is_some_and(|rest| {
                            rest.is_empty()
                                || value.ends_with(|last: char| "IV0123456789".contains(last))
                                    && ["A", "B", "C"].contains(&rest.trim().to_uppercase().as_str())
                        })
                    };
                    self.add_name(
                        name,
                        Meaning::new(
                            Sense::Value(place.clone(), distinct(column.texts().filter(is_part))),
                            method,
                            cost + weights::OF_RECORDS,
                        ),
                    );
                }
            }
        }
    }
}

/// "Latin American", of a region of several words. One word alone may also be a race.
fn native_of(region: &str) -> Option<String> {
    let ending = [("a", "n"), ("europe", "an")].into_iter().find(|(end, _)| region.to_lowercase().ends_with(end))?.1;
    (region.contains(' ') || ending == "an").then(|| format!("{region}{ending}"))
}
