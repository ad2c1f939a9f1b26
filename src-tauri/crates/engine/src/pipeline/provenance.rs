//! How a reading came to be, which its confidence rests on.

use sage_api::Entity;
use serde::{Deserialize, Serialize};

use super::verify;

/// How a reading came to be. The default is a reading that the reviewer made by clicking.
#[derive(Debug, Clone)]
pub struct Provenance {
    pub reader: &'static str,
    pub understanding: u8,
    pub is_agreed: bool,
    pub entities: Vec<Entity>,
    /// Lead-ins, remarks, and words that the reviewer agreed to leave out.
    pub set_aside: Vec<String>,
    pub corrections: Vec<String>,
    pub defaults: Vec<String>,
    pub warnings: Vec<String>,
    pub neighbours: Vec<String>,
    /// What came of comparing the answer with another derivation of it.
    pub second_derivation: Option<verify::Finding>,
    pub recovery: Option<Recovery>,
}

/// How a first query failed, where a second attempt gave the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recovery {
    Timeout,
    Error,
}

impl Default for Provenance {
    fn default() -> Self {
        let none = Vec::new;
        Self {
            reader: "built-in",
            understanding: 100,
            is_agreed: false,
            entities: Vec::new(),
            set_aside: none(),
            corrections: none(),
            defaults: none(),
            warnings: none(),
            neighbours: none(),
            second_derivation: None,
            recovery: None,
        }
    }
}
