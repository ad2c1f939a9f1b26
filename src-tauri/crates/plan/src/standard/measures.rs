//! Several measures of the same subjects, side by side.

use super::Builder;
use crate::english::Words;
use crate::{Measure, Reading, Unbound};

impl Builder<'_> {
    /// Each was asked for, so none may be left out.
    pub(super) fn measures(&mut self) -> Result<(), Unbound> {
        for (place, own) in self.asked.measures.iter().enumerate() {
            if own.standard.is_some() || matches!(own.measure, Measure::List(_)) {
                return Err(Unbound::Incoherent("A listing cannot stand beside other measures.".to_owned()));
            }
            if self.asked.measures[..place].contains(own) {
                continue;
            }
            let reading = Reading {
                population: self.base.population,
                arm_basis: self.base.arm_basis,
                cohort: [&self.base.cohort[..], &own.cohort].concat(),
                groups: [&own.groups[..], &self.base.groups].concat(),
                analysis: own.analysis.clone().or_else(|| self.asked.analysis.clone()),
                settled: self.base.settled.clone(),
                ..own.clone()
            };
            let section = self.section(&Words::new(self.catalog).title(own), reading)?;
            self.contents.sections.push(section);
        }
        Ok(())
    }
}
