//! The terms of a group that a reading only names.

use sage_api::{Meaning, SavedPhrase};
use sage_catalog::{Column, Dataset, Role};
use sage_plan::{GroupSource, TermGroup, Unbound};
use sage_study::meddra::{Level, key};

use crate::Engine;

impl Engine {
    pub(crate) fn fill_group(
        &self,
        group: &mut TermGroup,
        catalog: &sage_catalog::Catalog,
        dataset: &Dataset,
        taught: &[SavedPhrase],
    ) -> Result<(), Unbound> {
        let unknown = || Unbound::NotInStudy(format!("SAGE has no group of terms called {}.", group.title()));
        let level = match group.source {
            GroupSource::Hlt => Level::HighLevel,
            GroupSource::Hlgt => Level::HighLevelGroup,
            GroupSource::SmqNarrow => Level::Narrow,
            GroupSource::SmqBroad => Level::Broad,
            GroupSource::OcmqNarrow | GroupSource::OcmqBroad => {
                let query = catalog
                    .queries
                    .iter()
                    .flatten()
                    .find(|own| key(&own.name) == key(&group.name))
                    .ok_or_else(unknown)?;
                let terms = if group.source == GroupSource::OcmqNarrow { &query.narrow } else { &query.broad };
                let recorded = dataset.role(Role::Term).into_iter().flat_map(Column::texts).map(str::to_owned);
                (group.terms, group.name) =
                    (recorded.filter(|term| terms.contains(term)).collect(), query.name.clone());
                return Ok(());
            }
            GroupSource::Saved => {
                let saved = taught.iter().rfind(|saved| key(&saved.phrase) == key(&group.name));
                let Some(Meaning::Terms(terms)) = saved.map(|saved| &saved.meaning) else { return Err(unknown()) };
                group.terms.clone_from(terms);
                return Ok(());
            }
        };
        let index = self.library.meddra().open().ok().flatten();
        let index = index
            .ok_or_else(|| Unbound::NotInStudy("That needs your MedDRA release. Load it in Settings.".to_owned()))?;
        let entries = index.named(&key(&group.name)).unwrap_or_default();
        let entry = entries.into_iter().find(|entry| entry.level == level).ok_or_else(unknown)?;
        if entry.is_algorithmic && level == Level::Broad {
            return Err(Unbound::Incoherent(format!(
                "The broad search of {} has a rule that SAGE does not apply.",
                entry.name
            )));
        }
        let wanted: Vec<_> = entry.terms.iter().map(|term| key(term)).collect();
        let recorded = dataset.role(Role::Term).into_iter().flat_map(Column::texts);
        group.terms = recorded.filter(|term| wanted.contains(&key(term))).map(str::to_owned).collect();
        group.name = entry.name;
        Ok(())
    }
}
