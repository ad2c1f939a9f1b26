//! Reads the question, matching its words to the study's terms.

use sage_api::Entity;
use sage_reader::{Memory, Outcome, Understood};

use super::Provenance;
use crate::Study;
use crate::conversation::Asked;

pub(crate) fn read(study: &Study, asked: &Asked, memory: &Memory) -> Outcome {
    study.reader().read(&asked.question, asked.previous.as_ref(), memory)
}

pub fn provenance(understood: &Understood, defaults: Vec<String>, corrections: Vec<String>) -> Provenance {
    let entity = |found: &sage_reader::Match| Entity {
        text: found.words.clone(),
        resolved: found.resolved.clone(),
        method: found.method.to_owned(),
        score: found.score,
    };
    let ignored = (!understood.ignored.is_empty())
        .then(|| format!("These words played no part in the answer: {}.", understood.ignored.join(", ")));
    Provenance {
        understanding: understood.understanding,
        entities: understood.matches.iter().map(entity).collect(),
        ignored_words: understood.ignored.clone(),
        courtesies: understood.courtesies.clone(),
        corrections,
        defaults,
        warnings: understood.notes.iter().cloned().chain(ignored).collect(),
        neighbours: understood.neighbours.clone(),
        ..Provenance::default()
    }
}
