//! Answers a bound reading: as one plan, or as a standard output of several.

use sage_api::{Problem, Response};
use sage_plan::{Binding, Reading};

use crate::pipeline::{Provenance, Run};
use crate::standard;

/// The least score of a match that two readers made.
const AGREED_MATCH: u8 = 95;

impl Run<'_> {
    pub fn answer(self, reading: &Reading, binding: &Binding, mut provenance: Provenance) -> Result<Response, Problem> {
        if self.is_agreed {
            (provenance.understanding, provenance.is_agreed) = (100, true);
            provenance.entities.iter_mut().for_each(|entity| entity.score = entity.score.max(AGREED_MATCH));
        }
        match reading.standard {
            Some(output) => standard::answer(output, reading, binding, provenance, self),
            None => self.answer_plan(reading, binding, provenance),
        }
    }
}
