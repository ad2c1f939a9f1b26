//! What is worked out from a plan's result once its SQL has run.

use serde::{Deserialize, Serialize};

use super::{Plan, Value};
use crate::{Statistic, Variant};

/// Each value of the groups other than the compared one is analysed apart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statistics {
    pub inference: Inference,
    /// The name of the group whose values are compared.
    pub compared: Option<String>,
    /// Its value that the others are compared with.
    pub control: Option<String>,
    /// An ANCOVA holds its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjusted_for: Vec<Covariate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strata: Vec<Covariate>,
    /// Of the intervals, in percent, where it is not 95.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Quantiles of a curve besides its median.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub showing: Vec<Statistic>,
    /// The name of the group across whose values the effect is tested for an interaction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subgroup: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inference {
    /// Of each row's own percent or mean.
    #[default]
    Interval,
    RiskDifference,
    /// Over the named group's categories, or else over the subjects who were and were not counted.
    ChiSquare {
        categories: Option<String>,
    },
    Welch,
    Ancova(Vec<Covariate>),
    /// Per 100 years of `exposure`, in days. With `until`, a subject's first such day ends their time at risk, and
    /// subjects are counted instead of records.
    Incidence {
        exposure: Value,
        until: Option<Value>,
    },
    /// With the numbers at risk at these times.
    KaplanMeier(Vec<f64>),
    /// With the curves, and the numbers at risk at these times.
    Cox(Vec<f64>),
    RiskRatio,
    OddsRatio,
    Logistic,
    /// Over the named group's categories, or else of the summarised value's mean.
    MantelHaenszel {
        categories: Option<String>,
    },
    /// Over these scores of the compared groups.
    Trend(Vec<(String, f64)>),
    /// Fitted to the values of a plan of every visit. `at` is the result's one visit, where it has no group for them.
    Mmrm {
        every_visit: Box<Plan>,
        at: Option<String>,
    },
    Wilcoxon,
    Geometric,
    /// With the one covariate.
    Correlation {
        is_of_ranks: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    pub label: String,
    pub value: Value,
    pub is_category: bool,
}

impl Statistics {
    pub fn covariates(&self) -> &[Covariate] {
        if let Inference::Ancova(own) = &self.inference { own } else { &self.adjusted_for }
    }

    /// Whether the result's counts and summaries are too little to work it out from.
    pub fn needs_values(&self) -> bool {
        match self.inference {
            Inference::Interval | Inference::ChiSquare { .. } | Inference::Welch | Inference::Incidence { .. } => false,
            Inference::RiskDifference | Inference::RiskRatio | Inference::OddsRatio => !self.strata.is_empty(),
            _ => true,
        }
    }
}
