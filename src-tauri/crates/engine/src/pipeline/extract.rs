//! What the built-in reader matched, as an answer's provenance.

use sage_api::Entity;
use sage_reader::Understood;

use super::Provenance;

pub fn provenance(
    question: &str,
    understood: &Understood,
    defaults: Vec<String>,
    corrections: Vec<String>,
) -> Provenance {
    let entity = |found: &sage_reader::Match| Entity {
        text: found.words.clone(),
        resolved: found.resolved.clone(),
        method: found.method.to_owned(),
        score: found.score,
    };
    Provenance {
        understanding: understood.understanding,
        entities: understood.matches.iter().map(entity).collect(),
        set_aside: understood
            .set_aside
            .iter()
            .map(|bytes| question[bytes.clone()].trim_end_matches([',', '.', ';', ':']).to_owned())
            .collect(),
        corrections,
        defaults,
        warnings: understood.notes.clone(),
        neighbours: understood.neighbours.clone(),
        ..Provenance::default()
    }
}
