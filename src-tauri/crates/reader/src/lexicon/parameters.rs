//! The words for what a study measured.

use std::collections::HashSet;

use sage_catalog::{Catalog, Column, Dataset, Parameter, Role, Topic};
use sage_plan::english::listed;
use sage_plan::sibling_labs;

use super::Lexicon;
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Method, Sense, Unit};
use crate::text::{bag, bag_of, contains_phrase, key, key_of, tokenize, without_brackets};
use crate::thesaurus::{Concept, Kind, THESAURUS, other_names, phrases};
use crate::weights;

const MOST_OFFERED: usize = 4;

fn meaning(dataset: &Dataset, codes: Vec<String>, method: Method, cost: i32) -> Meaning {
    Meaning::new(
        Sense::Parameter { dataset: dataset.name.clone(), codes, results: Vec::new() },
        method,
        weights::PARAMETER + cost,
    )
}

/// The tests in the thesaurus that a parameter is: by name, failing that by a plainer name, failing that by code.
fn concepts(parameter: &Parameter) -> Vec<&'static Concept> {
    let short = without_brackets(&parameter.name);
    let mut plain = tokenize(without_brackets(short));
    plain.retain(|token| {
        !["serum", "plasma", "blood", "total", "scor", "level", "count", "absolut"].contains(&token.key.as_str())
    });
    let tests = |bag: String| {
        THESAURUS
            .named(&bag)
            .filter(|concept| concept.kind == Kind::Test && concept.members.is_empty())
            .collect::<Vec<_>>()
    };
    [bag(&parameter.name), bag(short), bag_of(&plain), bag(&parameter.code)]
        .into_iter()
        .map(tests)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// A test that no parameter is may still be part of one's name. If the rest only says who assessed it, that is the
/// test. Otherwise it is offered, and the study is said to lack a test only where nothing is near.
fn under_longer_names(concept: &Concept, known: &[(&Dataset, &Parameter, Vec<&Concept>)]) -> Vec<Meaning> {
    let words = |text: &str| bag(text).split(' ').map(str::to_owned).collect::<HashSet<_>>();
    let (names, assessed): (Vec<_>, _) =
        (concept.names.iter().map(|name| words(name)).collect(), words(&LANGUAGE.clinical.assessed));
    let (mut same, mut near) = (Vec::new(), Vec::new());
    for (dataset, parameter, _) in known {
        let own = words(without_brackets(&parameter.name));
        let Some(name) = names.iter().filter(|name| name.is_subset(&own)).max_by_key(|name| name.len()) else {
            continue;
        };
        if own.difference(name).all(|word| assessed.contains(word)) {
            same.push(meaning(dataset, vec![parameter.code.clone()], Method::Partial, weights::PARTIAL));
        }
        near.push(format!("\"{}\"", parameter.name));
    }
    let name = concept.names[0];
    let lack = match &near[..near.len().min(MOST_OFFERED)] {
        [] => format!("This study did not measure {name}."),
        near => {
            format!("This study has no test named {name}. It has {}, which you can ask about.", listed(near, "and"))
        }
    };
    if same.is_empty() {
        vec![Meaning::new(
            Sense::Absent(lack),
            Method::Language,
            weights::ABSENT + if near.is_empty() && name.contains(' ') { 0 } else { weights::PARTIAL },
        )]
    } else {
        same
    }
}

impl Lexicon {
    pub(super) fn add_parameters(&mut self, catalog: &Catalog, datasets: &[&Dataset]) {
        let analysed = datasets.iter().filter(|dataset| dataset.is_adam()).flat_map(|dataset| &dataset.parameters);
        let analysed: HashSet<_> =
            analysed.flat_map(|parameter| [parameter.code.clone(), bag(without_brackets(&parameter.name))]).collect();
        let mut known: Vec<(&Dataset, &Parameter, Vec<&Concept>)> = Vec::new();
        for dataset in datasets {
            let is_hidden = |parameter: &Parameter| {
                !dataset.is_adam() && (analysed.contains(&parameter.code) || analysed.contains(&bag(&parameter.name)))
            };
            for parameter in dataset.parameters.iter().filter(|parameter| !is_hidden(parameter)) {
                // A parameter that a second lab dataset repeats, for Hy's law say, is read from the first.
                let is_repeat = |(other, same, _): &(&Dataset, &Parameter, _)| {
                    same.code == parameter.code && other.topic() == dataset.topic() && other.topic() != Topic::Efficacy
                };
                if !known.iter().any(is_repeat) {
                    self.add_parameter(dataset, parameter);
                    let concepts = concepts(parameter);
                    // A known test has its names already, and part of a lab test's name is another test.
                    if concepts.is_empty() && dataset.topic() != Topic::Labs {
                        self.add_other_names(dataset, parameter);
                    }
                    known.push((dataset, parameter, concepts));
                }
            }
        }
        // Where a test is done on urine, "serum" before its name is a condition and no part of the name.
        let of_urine = known.iter().filter(|(dataset, parameter, _)| dataset.urine_beside_blood(parameter).is_some());
        let names = of_urine.flat_map(|(.., concepts)| concepts).flat_map(|concept| &concept.names);
        let specimens = || phrases(&LANGUAGE.clinical.blood).chain(phrases(&LANGUAGE.clinical.urine));
        let qualified =
            names.flat_map(|name| specimens().map(move |specimen| bag(&format!("{specimen} {name}")))).collect();
        let told =
            |column: &Column| self.telling(column.label.as_deref().unwrap_or(column.name.trim_end_matches("BL")));
        let columns = catalog.subject_table().into_iter().flat_map(|table| &table.columns);
        let columns: Vec<_> = columns.map(|own| (told(own), own)).filter(|(words, _)| !words.is_empty()).collect();
        for concept in THESAURUS.concepts.iter().filter(|concept| concept.kind == Kind::Test) {
            self.add_test(catalog, concept, &known, &qualified, &columns);
        }
    }

    /// The words that tell a name from others.
    pub(super) fn telling(&self, name: &str) -> String {
        let tokens = tokenize(&without_brackets(name).replace('_', " "));
        bag_of(&tokens.into_iter().filter(|token| !self.is_soft(&crate::text::stem(token))).collect::<Vec<_>>())
    }

    fn add_parameter(&mut self, dataset: &Dataset, parameter: &Parameter) {
        let exact = meaning(dataset, vec![parameter.code.clone()], Method::Exact, 0);
        self.parameter_words.extend(tokenize(&parameter.name).into_iter().map(|token| token.key));
        // "Seizure" alone is more likely a term or a count than the time to the first one.
        let doubt = if dataset.role(Role::Censored).is_some() && !parameter.name.to_lowercase().contains("survival") {
            weights::SPONSOR
        } else {
            0
        };
        self.add_name(&parameter.name, Meaning { cost: exact.cost + doubt, ..exact.clone() });
        if let Some((counted, _)) = parameter.name.split_once(" per ") {
            self.add_exact(counted, exact.clone());
        }
        self.add_exact(without_brackets(&parameter.name), exact.clone());
        let lower = without_brackets(&parameter.name).to_lowercase();
        for (own, other) in [("responder", "response"), ("response", "responder")] {
            if lower.contains(own) && lower != own {
                for name in [lower.replace(own, other), format!("{lower} status")] {
                    self.add_name(&name, Meaning { cost: weights::SYNONYM, ..exact.clone() });
                }
            }
        }
        let code = key(&parameter.code);
        let is_word = LANGUAGE.book.has(&code) || LANGUAGE.is_english(&code);
        let tokens = tokenize(&parameter.code);
        self.phrases.add(
            code,
            &tokens,
            Meaning { cost: exact.cost + if is_word { weights::UNLIKELY } else { weights::SYNONYM }, ..exact },
            is_word,
        );
        let reported = dataset.role(Role::OriginalUnit).map_or(&[][..], |column| parameter.values_of(column));
        for unit in parameter
            .unit
            .iter()
            .chain(reported)
            .filter(|unit| unit.contains('/') || unit.len() > 2 && !LANGUAGE.book.has(&key(unit)))
        {
            let tokens = tokenize(unit);
            self.phrases.add(
                key_of(&tokens),
                &tokens,
                Meaning::new(Sense::Unit(Unit::Measure(LANGUAGE.unit_key(unit))), Method::Language, weights::FILLER),
                false,
            );
        }
        // A result that names itself, such as a tumour response, implies its parameter.
        for result in dataset.role(Role::TextValue).map_or(&[][..], |column| parameter.values_of(column)) {
            // "Class III" for a result of III, where the parameter is a class.
            let classed = ["class", "stage", "grade"]
                .into_iter()
                .find(|kind| contains_phrase(&key(&parameter.name), &key(kind)))
                .map(|kind| format!("{kind} {result}"));
            for name in LANGUAGE.aliases(result).chain([result.as_str()]).chain(classed.as_deref()) {
                let is_plain = name.len() < 2
                    || !name.chars().all(|letter| letter.is_alphabetic() || " -".contains(letter))
                    || ["yes", "no"].contains(&name);
                if !is_plain && dataset.topic() == Topic::Efficacy {
                    let sense = Sense::Parameter {
                        dataset: dataset.name.clone(),
                        codes: vec![parameter.code.clone()],
                        results: vec![result.clone()],
                    };
                    // "Responders" are those of a response before those of a remission.
                    let is_foreign = name.contains("respon") && !parameter.name.to_lowercase().contains("respon");
                    let cost =
                        weights::PARTIAL + weights::PARAMETER * (i32::from(parameter.repeats) + i32::from(is_foreign));
                    self.add_exact(name, Meaning::new(sense, Method::Synonym, cost));
                }
            }
        }
    }

    fn add_other_names(&mut self, dataset: &Dataset, parameter: &Parameter) {
        let own = meaning(dataset, vec![parameter.code.clone()], Method::Synonym, weights::SYNONYM);
        for name in
            other_names(&parameter.name).iter().filter(|name| bag(name) != bag(without_brackets(&parameter.name)))
        {
            self.add_name(name, own.clone());
        }
        let spellings = [
            ("-h ", "-hour "),
            ("/24 h", " per 24 h"),
            ("/24 h", " per 24 hours"),
            ("/24 h", " per day"),
            ("/24 h", " daily"),
        ];
        for (short, long) in spellings.into_iter().filter(|(short, _)| parameter.name.contains(short)) {
            self.add_name(&parameter.name.replace(short, long), own.clone());
        }
        self.add_abbreviations(&parameter.name, &own);
        if contains_phrase(&key(&parameter.name), "primary") {
            for noun in ["endpoint", "end point", "outcome", "composite"] {
                self.add_exact(&format!("primary {noun}"), own.clone());
            }
        }
    }

    fn add_test(
        &mut self,
        catalog: &Catalog,
        concept: &'static Concept,
        known: &[(&Dataset, &Parameter, Vec<&Concept>)],
        qualified: &HashSet<String>,
        of_subjects: &[(String, &Column)],
    ) {
        let measuring = |concept: &Concept| {
            known.iter().filter(|(.., own)| own.iter().any(|own| std::ptr::eq(*own, concept))).collect::<Vec<_>>()
        };
        let members = concept.members.iter().flat_map(|member| THESAURUS.named(&bag(member)).collect::<Vec<_>>());
        let members: Vec<_> = members.flat_map(measuring).collect();
        let mut meanings: Vec<_> = measuring(concept)
            .into_iter()
            .map(|(dataset, parameter, _)| {
                meaning(dataset, vec![parameter.code.clone()], Method::Synonym, weights::SYNONYM)
            })
            .collect();
        if let Some((first, ..)) = members.first() {
            let family = sibling_labs(catalog, first);
            let together =
                members.iter().filter(|(dataset, ..)| family.iter().any(|member| member.name == dataset.name));
            meanings.push(meaning(
                first,
                together.map(|(_, parameter, _)| parameter.code.clone()).collect(),
                Method::Synonym,
                weights::SYNONYM,
            ));
        }
        // A score that was taken once may be a column of the subject table.
        let names: Vec<_> =
            concept.names.iter().filter(|_| meanings.is_empty()).map(|name| self.telling(name)).collect();
        if let Some(&(_, column)) = of_subjects.iter().find(|(words, _)| names.contains(words)) {
            let field = sage_catalog::Role::ALL
                .iter()
                .find(|role| catalog.subject_table().and_then(|table| table.role(**role)) == Some(column));
            let field =
                field.map_or(sage_plan::Field::Column(column.name.clone()), |role| sage_plan::Field::Role(*role));
            meanings.push(Meaning::new(
                Sense::Field(crate::sense::Place::subject(field)),
                Method::Synonym,
                weights::SPONSOR,
            ));
        }
        if meanings.is_empty() {
            self.add_mentions(concept, known);
            meanings = under_longer_names(concept, known);
        }
        for name in concept.names.iter().filter(|name| !qualified.contains(&bag(name))) {
            meanings.iter().for_each(|meaning| self.add_exact(name, meaning.clone()));
        }
    }

    /// "Trough FEV1" is also known as "trough forced expiratory volume".
    fn add_mentions(&mut self, concept: &Concept, known: &[(&Dataset, &Parameter, Vec<&Concept>)]) {
        let keys: Vec<_> = concept.names.iter().map(|name| key(name)).collect();
        for (dataset, parameter, _) in known.iter().filter(|(.., own)| own.is_empty()) {
            let own = key(without_brackets(&parameter.name));
            let Some(mentioned) = keys.iter().filter(|name| contains_phrase(&own, name)).max_by_key(|name| name.len())
            else {
                continue;
            };
            for name in keys.iter().filter(|name| *name != mentioned) {
                self.add_name(
                    &own.replacen(mentioned, name, 1),
                    meaning(dataset, vec![parameter.code.clone()], Method::Synonym, weights::SYNONYM),
                );
            }
        }
    }
}
