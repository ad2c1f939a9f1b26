//! The words for a study's arms, alone and pooled.

use std::collections::BTreeSet;

use sage_catalog::Catalog;
use sage_plan::{Field, UNNAMED_ACTIVE, UNNAMED_CONTROL, arms, is_control, is_placebo};

use super::Lexicon;
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Method, Place, Sense};
use crate::text::key;
use crate::weights;

impl Lexicon {
    pub(super) fn add_arms(&mut self, catalog: &Catalog) {
        let words = &LANGUAGE.clinical.arms;
        let named = |arms: Vec<String>, method, cost| {
            Meaning::new(Sense::Value(Place::subject(Field::Arm), arms), method, cost)
        };
        self.phrases
            .add_list(&words.name, &Meaning::new(Sense::Field(Place::subject(Field::Arm)), Method::Language, 0));
        let arms = arms(catalog);
        for arm in &arms {
            self.add_name(arm, named(vec![arm.clone()], Method::Exact, 0));
            let initials: String = arm.split(' ').map(|word| word.chars().next().unwrap_or(' ')).collect();
            if initials.len() > 2 && initials.chars().all(char::is_alphabetic) && is_control(arm) {
                self.phrases
                    .add_list(&initials.to_uppercase(), &named(vec![arm.clone()], Method::Synonym, weights::SYNONYM));
            }
        }
        self.add_regimens(&arms);
        // "Placebo + drug B" is a control, and so is a comparator that shares no name with the dosed arms.
        let (mut controls, others): (Vec<_>, Vec<_>) = arms.into_iter().partition(|arm| is_control(arm));
        let drug = |arm: &String| key(arm).split(' ').next().map(str::to_owned);
        let doses: Vec<_> = others
            .iter()
            .filter(|arm| others.iter().filter(|other| drug(other) == drug(arm)).count() > 1)
            .cloned()
            .collect();
        for pooled in [&others, &doses].into_iter().filter(|pooled| !pooled.is_empty() && !controls.is_empty()) {
            self.phrases.add_list(&words.active, &named(pooled.clone(), Method::Synonym, weights::SYNONYM));
        }
        for (list, arm) in [(&words.highest, doses.last()), (&words.lowest, doses.first())] {
            arm.into_iter().for_each(|arm| {
                self.phrases.add_list(list, &named(vec![arm.clone()], Method::Synonym, weights::SPONSOR))
            });
        }
        let placebos = controls.iter().filter(|arm| is_placebo(arm)).cloned().collect();
        // With no arm named as one, binding asks which is the control.
        if controls.is_empty() && others.len() > 1 {
            controls.push(UNNAMED_CONTROL.to_owned());
            self.phrases
                .add_list(&words.active, &named(vec![UNNAMED_ACTIVE.to_owned()], Method::Synonym, weights::SYNONYM));
        }
        for (list, arms, name) in [(&words.control, controls, "control"), (&words.placebo, placebos, "placebo")] {
            let meaning = match arms.as_slice() {
                [] => Meaning::new(
                    Sense::Absent(format!("This study has no {name} arm.")),
                    Method::Language,
                    weights::ABSENT,
                ),
                _ => named(arms, Method::Synonym, weights::SYNONYM),
            };
            self.phrases.add_list(list, &meaning);
        }
    }

    /// Where some arm has two drugs, arms are also known by what they hold: "the combination", "A alone", "A-containing".
    fn add_regimens(&mut self, arms: &[String]) {
        let words = &LANGUAGE.clinical.arms;
        let regimens: Vec<_> = arms.iter().map(|arm| (arm, drugs_of(arm))).collect();
        let drugs: BTreeSet<_> = regimens.iter().flat_map(|(_, drugs)| drugs).collect();
        self.drugs = drugs.iter().map(|drug| key(drug)).collect();
        let singles: Vec<_> = regimens
            .iter()
            .filter(|(arm, drugs)| drugs.len() == 1 && !is_placebo(arm))
            .map(|(_, drugs)| drugs.clone())
            .collect();
        let mut add = |list: &str, holds: &dyn Fn(&[String]) -> bool| {
            let arms: Vec<_> =
                regimens.iter().filter(|(_, drugs)| holds(drugs)).map(|(arm, _)| (*arm).clone()).collect();
            if !arms.is_empty() && regimens.iter().any(|(_, drugs)| drugs.len() > 1) {
                self.phrases
                    .add_list(list, &Meaning::new(Sense::Value(Place::subject(Field::Arm), arms), Method::Synonym, 0));
            }
        };
        add(&words.combination, &|drugs| drugs.len() > 1);
        add(&words.monotherapy, &|drugs| singles.iter().any(|own| own == drugs));
        for &drug in &drugs {
            add(&words.alone.replace("{A}", drug), &|drugs| drugs == [drug.clone()]);
            add(&words.containing.replace("{A}", drug), &|drugs| drugs.contains(drug));
            for &other in drugs.iter().filter(|other| **other != drug) {
                add(&words.either_way.replace("{A}", drug).replace("{B}", other), &|drugs| drugs.contains(drug));
                add(&words.together.replace("{A}", drug).replace("{B}", other), &|drugs| {
                    drugs.contains(drug) && drugs.contains(other)
                });
            }
        }
    }
}

/// The active drugs in an arm's name, without their doses.
fn drugs_of(arm: &str) -> Vec<String> {
    let name = arm
        .rsplit(": ")
        .next()
        .unwrap_or(arm)
        .to_lowercase()
        .replace(" plus ", "+")
        .replace(" and ", "+")
        .replace(" / ", "+");
    let drug = |part: &str| {
        Some(
            part.split_whitespace()
                .find(|word| word.len() > 2 && word.starts_with(char::is_alphabetic))?
                .replace(['|', '?'], ""),
        )
    };
    name.split('+').filter(|part| !is_placebo(part)).filter_map(drug).collect()
}
