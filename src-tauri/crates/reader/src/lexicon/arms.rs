//! The words for a study's arms, alone and pooled.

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
        }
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
}
