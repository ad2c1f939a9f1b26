//! Words that mean something only in a study of some shape: pooled, in periods, or with several specimens or evaluators.

use std::collections::BTreeSet;

use sage_catalog::values::{is_urine, mentions};
use sage_catalog::{Column, Dataset, Role};
use sage_plan::Field;

use super::Lexicon;
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Method, Place, Sense};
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
        for dataset in datasets {
            if let Some((specimens, _)) = dataset.parameters.iter().find_map(|own| dataset.urine_beside_blood(own)) {
                self.add_specimens(dataset, specimens);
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
            if !values.is_empty() {
                self.phrases.add_list(
                    list,
                    &Meaning::new(Sense::Value(place.clone(), Vec::from_iter(values)), Method::Synonym, 0),
                );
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
