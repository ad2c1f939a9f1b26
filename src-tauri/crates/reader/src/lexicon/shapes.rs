//! Words that mean something only in a study of some shape: pooled, in periods, or with specimens, evaluators or sides.

use std::collections::BTreeSet;

use sage_catalog::values::{is_urine, mentions};
use sage_catalog::{Column, Dataset, Role};
use sage_plan::Field;

use super::Lexicon;
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Method, Place, Sense};
use crate::thesaurus::phrases;
use crate::weights;

const OTHER_FLUIDS: [&str; 6] = ["csf", "cerebro", "saliva", "stool", "feces", "sputum"];

impl Lexicon {
    pub(super) fn add_shapes(&mut self, subjects: &Dataset, datasets: &[&Dataset]) {
        let words = &LANGUAGE.clinical;
        if let Some(studies) = subjects.column("STUDYID").filter(|studies| studies.distinct > 1) {
            let place = Place::subject(Field::Column(studies.name.clone()));
            self.add_values(studies, &place, weights::SPONSOR);
            self.phrases.add_list(&words.studies, &Meaning::new(Sense::Field(place), Method::Language, 0));
        }
        let in_periods: Vec<_> =
            datasets.iter().filter(|own| own.role(Role::Period).is_some()).map(|own| own.name.clone()).collect();
        if !in_periods.is_empty() {
            let place = Place { datasets: in_periods, field: Field::Role(Role::Period) };
            self.phrases.add_list(&words.periods, &Meaning::new(Sense::Field(place), Method::Language, 0));
        }
        self.add_evaluators(datasets);
        self.add_sides(subjects, datasets);
        for dataset in datasets {
            if let Some((specimens, _)) = dataset.parameters.iter().find_map(|own| dataset.urine_beside_blood(own)) {
                self.add_specimens(dataset, specimens);
            }
        }
    }

    /// "Left" and "right" alone are words of the language. OS and OD are the eyes.
    fn add_sides(&mut self, subjects: &Dataset, datasets: &[&Dataset]) {
        for dataset in datasets.iter().copied().chain([subjects]) {
            let is_own = |column: &&Column| dataset.name == subjects.name || subjects.column(&column.name).is_none();
            for column in dataset.columns.iter().filter(is_own).filter(|column| column.distinct < 6) {
                let homes = (dataset.name != subjects.name).then(|| dataset.name.clone());
                let place = Place { datasets: Vec::from_iter(homes), field: Field::Column(column.name.clone()) };
                let is_of_eyes = ["OD", "OS"].iter().all(|eye| column.texts().any(|text| text == *eye));
                for (side, eye) in [("left", "OS"), ("right", "OD")] {
                    let Some(value) =
                        column.texts().find(|text| text.eq_ignore_ascii_case(side) || is_of_eyes && *text == eye)
                    else {
                        continue;
                    };
                    let meaning = Meaning::new(
                        Sense::Value(place.clone(), vec![value.to_owned()]),
                        Method::Synonym,
                        weights::SPONSOR,
                    );
                    phrases(&LANGUAGE.clinical.paired)
                        .for_each(|part| self.phrases.add_list(&format!("{side} {part}"), &meaning));
                }
            }
        }
    }

    fn add_evaluators(&mut self, datasets: &[&Dataset]) {
        let judged = datasets
            .iter()
            .filter_map(|dataset| Some((dataset, dataset.role(Role::Evaluator).filter(|own| own.distinct > 1)?)));
        let (homes, columns): (Vec<_>, Vec<_>) = judged.map(|(dataset, column)| (dataset.name.clone(), column)).unzip();
        let place = Place { datasets: homes, field: Field::Role(Role::Evaluator) };
        let kinds: [(_, &[&str]); 2] = [
            (&LANGUAGE.clinical.investigator, &["investigator", "inv ", "local"]),
            (&LANGUAGE.clinical.independent, &["independent", "central", "irc ", "bicr "]),
        ];
        for (list, marks) in kinds {
            let values: BTreeSet<_> = columns
                .iter()
                .flat_map(|column| column.texts())
                .filter(|text| mentions(text, marks))
                .map(str::to_owned)
                .collect();
            let meaning = Meaning::new(Sense::Value(place.clone(), Vec::from_iter(values.clone())), Method::Synonym, 0);
            for name in phrases(list).filter(|_| !values.is_empty()) {
                for before in phrases(&LANGUAGE.clinical.before_evaluator).chain([""]) {
                    for after in phrases(&LANGUAGE.clinical.after_evaluator).chain([""]) {
                        self.phrases.add_list(format!("{before} {name} {after}").trim(), &meaning);
                    }
                }
            }
        }
    }

    /// Reviewers say "serum", "plasma" and "blood" of each other.
    fn add_specimens(&mut self, dataset: &Dataset, column: &Column) {
        let role = [Role::Specimen, Role::Category].into_iter().find(|role| dataset.role(*role) == Some(column));
        let place = Place {
            datasets: vec![dataset.name.clone()],
            field: role.map_or(Field::Column(column.name.clone()), Field::Role),
        };
        for (list, of_urine) in [(&LANGUAGE.clinical.blood, false), (&LANGUAGE.clinical.urine, true)] {
            let is_meant = |text: &&str| is_urine(text) == of_urine && !mentions(text, &OTHER_FLUIDS);
            let values = column.texts().filter(is_meant).map(str::to_owned).collect();
            self.phrases.add_list(list, &Meaning::new(Sense::Value(place.clone(), values), Method::Synonym, 0));
        }
    }
}
