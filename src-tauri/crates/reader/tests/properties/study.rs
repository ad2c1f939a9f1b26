//! A reader of the invented study.

use std::sync::{Arc, LazyLock};

use sage_catalog::Catalog;
use sage_plan::{Plan, bind};
use sage_reader::{Memory, Outcome, Reader};

pub static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(crate::catalog::catalog()));

pub static READER: LazyLock<Reader> = LazyLock::new(|| Reader::new(Arc::clone(&CATALOG)));

/// The plan of a question that is read with no doubt.
pub fn plan_of(question: &str) -> Result<Plan, String> {
    match READER.read(question, None, &Memory::default()) {
        Outcome::Read(read) if read.doubts.is_empty() => {
            bind(&read.reading, &CATALOG).map(|binding| binding.plan).map_err(|unbound| unbound.to_string())
        }
        Outcome::Read(read) => Err(read.doubts[0].question.clone()),
        other => Err(format!("{other:?}")),
    }
}

/// The reading of a question that would be answered at high confidence.
pub fn trusted(question: &str) -> Option<sage_plan::Reading> {
    let Outcome::Read(read) = READER.read(question, None, &Memory::default()) else { return None };
    let is_sure =
        read.doubts.is_empty() && read.understanding >= 90 && read.matches.iter().all(|found| found.score >= 90);
    (is_sure && bind(&read.reading, &CATALOG).is_ok()).then_some(read.reading)
}
