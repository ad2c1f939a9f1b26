//! A study's datasets, columns, roles and values, as plain data.
//!
//! A catalog stores only what was measured at import. What a dataset or column is *for* ([`Topic`], [`Role`]) is
//! worked out when asked, so that better rules reach data cuts that were imported earlier.

mod column;
mod dataset;
mod role;

pub use column::{Code, Column, Documentation, Kind, ValueCount, is_uncoded};
pub use dataset::{Coding, Dataset, Parameter, Structure, Topic, Visit};
pub use role::Role;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub datasets: Vec<Dataset>,
}

impl Catalog {
    pub fn dataset(&self, name: &str) -> Option<&Dataset> {
        self.datasets.iter().find(|dataset| dataset.name.eq_ignore_ascii_case(name))
    }

    /// The table with one row a subject: ADSL, else DM.
    pub fn subject_table(&self) -> Option<&Dataset> {
        self.dataset("ADSL").or_else(|| self.dataset("DM"))
    }

    /// The datasets about a topic, ADaM before SDTM and shorter names first.
    pub fn about(&self, topic: Topic) -> Vec<&Dataset> {
        let mut datasets: Vec<_> = self.datasets.iter().filter(|dataset| dataset.topic() == topic).collect();
        datasets.sort_by_key(|dataset| (!dataset.is_adam(), dataset.name.len()));
        datasets
    }

    /// The dataset that questions about a topic use.
    pub fn preferred(&self, topic: Topic) -> Option<&Dataset> {
        self.about(topic).into_iter().next()
    }
}
