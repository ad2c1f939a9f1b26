//! Adverse events by FDA's medical queries, and those that no query captures.

use sage_catalog::{MedicalQuery, Role};

use super::events::one_of;
use super::{Builder, narrowed, of_record};
use crate::{Grouping, Logic, Reading, Unbound};

pub const NO_LIST: &str =
    "That needs FDA's list of medical queries (OCMQs). Load it in Settings, or with sage-cli ocmq load.";

impl<'a> Builder<'a> {
    fn loaded_queries(&self) -> Result<&'a [MedicalQuery], Unbound> {
        self.catalog.queries.as_deref().ok_or_else(|| Unbound::NotInStudy(NO_LIST.to_owned()))
    }

    /// Those of the terms that the dataset has. The rest are from the medical history.
    fn recorded<'t>(&self, terms: impl IntoIterator<Item = &'t String>) -> Vec<String> {
        let column = self.events().and_then(|(_, dataset)| dataset.role(Role::Term));
        let terms: std::collections::HashSet<_> = terms.into_iter().map(String::as_str).collect();
        column.into_iter().flat_map(|own| own.texts()).filter(|term| terms.contains(term)).map(str::to_owned).collect()
    }

    pub(super) fn queries(&mut self) -> Result<(), Unbound> {
        let queries = self.loaded_queries()?;
        for (title, is_broad) in [("Narrow", false), ("Broad", true)] {
            let class = |query: &MedicalQuery| {
                let terms = self.recorded(if is_broad { &query.broad } else { &query.narrow });
                (!terms.is_empty()).then(|| (query.name.clone(), one_of(Role::Term, terms)))
            };
            let classes: Vec<_> = queries.iter().filter_map(class).collect();
            if classes.is_empty() {
                self.leave_out(title, Unbound::NotInStudy("No query has a term that this study recorded.".to_owned()));
                continue;
            }
            self.add(title, self.of_events([], [Grouping::RecordClasses(classes)]));
        }
        self.add_auxiliary(
            "Preferred terms",
            "Preferred terms",
            self.of_events([], [Grouping::Across(of_record(Role::Term))]),
        );
        Ok(())
    }

    pub(super) fn uncaptured(&mut self) -> Result<(), Unbound> {
        let captured = self.recorded(self.loaded_queries()?.iter().flat_map(|query| &query.narrow));
        let others = (!captured.is_empty()).then(|| Logic::All(vec![one_of(Role::Term, captured)]).negated());
        let records = self.asked.records.as_ref().map(|records| narrowed(records, others));
        self.event_table(&Reading { records, ..self.asked.clone() })
    }
}
