//! What differs between two data cuts of a study.

use std::sync::{Arc, PoisonError};
use std::{panic, thread};

use sage_api::numbers::tidy;
use sage_api::{CutChanges, Highlight, Matter, Problem, Row};
use sage_plan::standard::{OutlierListing, outlier_listings};

use crate::records::refuse;
use crate::seal::storage;
use crate::{Cancel, Engine, Study};

/// The outliers of the later cut that the earlier one lacks.
fn lab_outliers(earlier: &Study, study: &Study, cancel: &Cancel) -> Result<Vec<Highlight>, Problem> {
    let (before, mut found) = (outlier_listings(earlier.catalog()), Vec::new());
    let key = |study: &Study, row: &Row| {
        (study.subject_in(row), row.get("result").and_then(|own| own.as_f64()).map(|own| format!("{own:.6e}")))
    };
    for OutlierListing { title, listing, levels } in outlier_listings(study.catalog()) {
        let rows = study.all_rows(&listing, cancel)?;
        let known = before.iter().find(|own| own.title == title && !rows.is_empty());
        let known = known.map_or(Ok(Vec::new()), |own| earlier.all_rows(&own.listing, cancel))?;
        let mut unmatched = std::collections::HashMap::<_, usize>::new();
        known.iter().for_each(|row| *unmatched.entry(key(earlier, row)).or_default() += 1);
        for row in rows {
            if let Some(left @ 1..) = unmatched.get_mut(&key(study, &row)) {
                *left -= 1;
                continue;
            }
            let number = |name: &str| row.get(name)?.as_f64();
            let level =
                levels.iter().rfind(|(_, op, limit)| number("measure").is_some_and(|own| op.holds(own, *limit)));
            let parts = [
                number("result").map(tidy),
                row.get("visit").and_then(|own| own.as_str()).map(str::to_owned),
                level.map(|own| own.0.clone()),
            ];
            let text = format!("{title}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
            found.push(Highlight {
                matter: Matter::LabOutlier,
                subject: study.subject_in(&row).unwrap_or_default(),
                text,
            });
        }
    }
    Ok(found)
}

impl Engine {
    /// The last data cut before this one that is not withdrawn.
    pub(super) fn cut_before(&self, study: &Study) -> Result<Option<String>, Problem> {
        let (info, cuts) = (study.info(), self.held()?.into_iter().map(|held| held.cut));
        Ok(cuts.filter(|cut| cut.study == info.study && cut.id < info.id && !cut.is_withdrawn).map(|cut| cut.id).next())
    }

    /// Since the cut named, or else the one before.
    pub fn changes(&self, study: &Study, since: Option<&str>, cancel: &Cancel) -> Result<Arc<CutChanges>, Problem> {
        let info = study.info();
        let since = since.map(str::to_uppercase).or(self.cut_before(study)?);
        let since = since
            .ok_or_else(|| refuse(format!("The study \"{}\" has no earlier data cut to compare with.", info.study)))?;
        study.check_seal()?;
        let mut compared = study.compared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = compared.get(&since) {
            return Ok(Arc::clone(known));
        }
        let earlier = self.open_cut(&since)?;
        if earlier.info().study != info.study {
            return Err(refuse(format!("Data cut {since} belongs to another study, \"{}\".", earlier.info().study)));
        }
        let (changes, outliers) = thread::scope(|scope| {
            let outliers = scope.spawn(|| lab_outliers(&earlier, study, cancel));
            (sage_study::changes::between(&earlier.cut(), &study.cut()), outliers.join())
        });
        let mut changes = changes.map_err(storage)?;
        changes.highlights.extend(outliers.unwrap_or_else(|fault| panic::resume_unwind(fault))?);
        Ok(Arc::clone(compared.entry(since).or_insert(Arc::new(changes))))
    }
}
