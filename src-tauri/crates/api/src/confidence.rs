use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Empty for a response that is not an answer.
pub type Signals = BTreeMap<SignalName, Signal>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignalName {
    Understanding,
    EntityResolution,
    MetadataCoverage,
    Verification,
    ResultSanity,
    Execution,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Signal {
    pub score: u8,
    pub weight: u8,
    /// The colour band of `score`.
    pub level: ConfidenceLevel,
    pub details: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConfidenceLevel {
    High,
    Medium,
    Low,
    #[default]
    VeryLow,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    pub name: CheckName,
    pub outcome: CheckOutcome,
    /// Its percent share of the verification signal.
    pub weight: u8,
    pub details: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    IntentMatch,
    Plausibility,
    CrossReference,
    Bounds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckOutcome {
    Passed,
    Failed,
    /// There was nothing to check against, as for SQL that no plan made. It earns no credit.
    NotApplicable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ConfidenceSettings {
    pub weights: Weights,
    pub thresholds: Thresholds,
}

impl Default for ConfidenceSettings {
    fn default() -> Self {
        Self { weights: Weights::DEFAULT, thresholds: Thresholds { high: 90, medium: 70, low: 50 } }
    }
}

/// Each signal's share of the score. They add up to 100.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Weights {
    pub understanding: u8,
    pub entity_resolution: u8,
    pub metadata_coverage: u8,
    pub verification: u8,
    pub result_sanity: u8,
    pub execution: u8,
}

impl Weights {
    pub const DEFAULT: Self = Self {
        understanding: 30,
        entity_resolution: 15,
        metadata_coverage: 10,
        verification: 20,
        result_sanity: 5,
        execution: 20,
    };
    pub const CLASSIC: Self = Self {
        understanding: 0,
        entity_resolution: 40,
        metadata_coverage: 30,
        verification: 0,
        result_sanity: 10,
        execution: 20,
    };

    pub fn of(&self, signal: SignalName) -> u8 {
        match signal {
            SignalName::Understanding => self.understanding,
            SignalName::EntityResolution => self.entity_resolution,
            SignalName::MetadataCoverage => self.metadata_coverage,
            SignalName::Verification => self.verification,
            SignalName::ResultSanity => self.result_sanity,
            SignalName::Execution => self.execution,
        }
    }
}

/// The lowest score of each level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Thresholds {
    pub high: u8,
    pub medium: u8,
    pub low: u8,
}

impl Thresholds {
    pub fn level(&self, score: u8) -> ConfidenceLevel {
        match score {
            score if score >= self.high => ConfidenceLevel::High,
            score if score >= self.medium => ConfidenceLevel::Medium,
            score if score >= self.low => ConfidenceLevel::Low,
            _ => ConfidenceLevel::VeryLow,
        }
    }
}
