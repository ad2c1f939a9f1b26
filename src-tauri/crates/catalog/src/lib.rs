//! A study's datasets, columns, roles and values, as plain data.
//!
//! A catalog stores only what was measured at import. What a dataset or column is *for* ([`Topic`], [`Role`]) is
//! worked out when asked, so that better rules reach data cuts that were imported earlier. For the same reason
//! a dataset's [`Shape`] comes from a survey that can be made again.

mod column;
mod dataset;
pub mod repair;
mod role;
mod shape;
pub mod units;
pub mod values;

pub use column::{Code, Column, Documentation, Kind, ValueCount};
pub use dataset::{Coding, Dataset, Parameter, Structure, Topic, Visit};
pub use repair::Repair;
pub use role::Role;
use serde::{Deserialize, Serialize};
pub use shape::{Grain, Shape};
pub use values::is_uncoded;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub datasets: Vec<Dataset>,
    /// Whether every arm was replaced by [`BLINDED`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_blinded: bool,
    /// The data cut that this one was compared with when it was imported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_cut: Option<String>,
    /// Those of the reviewer's list, if one is loaded. They are no part of a data cut.
    #[serde(skip)]
    pub queries: Option<Vec<MedicalQuery>>,
}

/// One of FDA's medical queries, with those of its preferred terms that the study recorded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MedicalQuery {
    pub name: String,
    pub organ_system: Option<String>,
    pub narrow: Vec<String>,
    /// The narrow terms too.
    pub broad: Vec<String>,
}

/// The one arm of a blinded study.
pub const BLINDED: &str = "Blinded";

impl Catalog {
    pub fn of(datasets: Vec<Dataset>) -> Self {
        Self { datasets, ..Self::default() }
    }

    pub fn dataset(&self, name: &str) -> Option<&Dataset> {
        self.datasets.iter().find(|dataset| dataset.name.eq_ignore_ascii_case(name))
    }

    /// The table with one row a subject: ADSL, else DM.
    pub fn subject_table(&self) -> Option<&Dataset> {
        self.dataset("ADSL").or_else(|| self.dataset("DM"))
    }

    /// The subject table's columns for the treatment of each period, actual or planned, as far as any is filled.
    pub fn period_arms(&self, role: Role) -> Vec<&Column> {
        let suffix = if role == Role::ActualArm { 'A' } else { 'P' };
        let column = |period| self.subject_table()?.column(&format!("TRT{period:02}{suffix}"));
        (1..100).map_while(|period| column(period).filter(|column| !column.is_empty())).collect()
    }

    pub fn changes_treatment(&self) -> bool {
        self.subject_table().is_some_and(|table| table.shape.follows_periods)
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
