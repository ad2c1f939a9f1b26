//! The statistics and standard outputs that a question can ask for, beyond its counts and summaries.

use sage_catalog::Role;
use serde::{Deserialize, Serialize};

use crate::{Field, Grouping, Measure, Reading, Target, TimeUnit};

const ARMS: [Field; 3] = [Field::Arm, Field::Role(Role::ActualArm), Field::Role(Role::PlannedArm)];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Analysis {
    pub method: Method,
    /// The group that the others are compared with, by its label in the result.
    pub control: Option<String>,
    pub covariates: Vec<Target>,
    /// When to count the subjects who are still at risk.
    pub times: Vec<(f64, TimeUnit)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Whichever comparison is usual for the measure.
    #[default]
    Compare,
    /// Each group's own interval, with no comparison.
    Interval,
    RiskDifference,
    ChiSquare,
    Welch,
    Ancova,
    ExposureAdjusted,
    LogRank,
}

impl Method {
    pub fn title(self) -> &'static str {
        match self {
            Self::Compare => "p-value",
            Self::Interval => "95% confidence interval",
            Self::RiskDifference => "risk difference",
            Self::ChiSquare => "chi-square test",
            Self::Welch => "Welch's t test",
            Self::Ancova => "ANCOVA",
            Self::ExposureAdjusted => "exposure-adjusted incidence",
            Self::LogRank => "log-rank test",
        }
    }

    /// Whether it needs groups to compare.
    pub fn compares(self) -> bool {
        !matches!(self, Self::Interval | Self::ExposureAdjusted)
    }

    pub fn suits(self, measure: &Measure) -> bool {
        match measure {
            Measure::Count(crate::Unit::Records) => self == Self::ExposureAdjusted,
            Measure::Count(_) | Measure::Exists => !matches!(self, Self::Welch | Self::Ancova | Self::LogRank),
            Measure::Summary { .. } => matches!(self, Self::Compare | Self::Interval | Self::Welch | Self::Ancova),
            Measure::Survival { .. } => matches!(self, Self::Compare | Self::Interval | Self::LogRank),
            Measure::Share(_) | Measure::Distinct(_) | Measure::List(_) => false,
        }
    }
}

/// An output of the standard safety review that takes several plans.
///
/// The rest of its reading is an ordinary question, which says who and what it covers and gives its headline number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standard {
    Demographics,
    Disposition,
    Exposure,
    EventOverview,
    EventTable,
    Deaths,
    SeriousEvents,
    LabShifts,
    LabOutliers,
    ChangeByVisit,
    Liver,
    Profile,
    /// Several measures that one question asks for.
    Measures,
}

impl Standard {
    pub fn title(self) -> &'static str {
        match self {
            Self::Demographics => "demographics table",
            Self::Disposition => "disposition table",
            Self::Exposure => "exposure table",
            Self::EventOverview => "overview",
            Self::EventTable => "table by organ class and term",
            Self::Deaths => "listing of deaths",
            Self::SeriousEvents => "listing of serious events",
            Self::LabShifts => "shift table",
            Self::LabOutliers => "outlier table",
            Self::ChangeByVisit => "table of change from baseline by visit",
            Self::Liver => "liver plot",
            Self::Profile => "patient profile",
            Self::Measures => "table of several measures",
        }
    }
}

impl Grouping {
    /// Whether each of its groups has its own denominator.
    pub fn splits_subjects(&self) -> bool {
        matches!(self, Self::By(_) | Self::Cohorts(_))
    }
}

impl Reading {
    /// Drops what an edit has left without a use: a test with nothing to compare, or a standard output that cannot
    /// show what is now asked.
    pub fn drop_unfitting(&mut self) {
        if self.standard.is_some_and(|standard| !standard.accepts(self)) {
            self.standard = None;
        }
        let has_groups = self.groups.iter().any(Grouping::splits_subjects);
        let fits =
            |analysis: &Analysis| analysis.method.suits(&self.measure) && (has_groups || !analysis.method.compares());
        self.analysis = self.analysis.take().filter(fits);
        if self.analysis.as_ref().is_some_and(|analysis| analysis.method.compares()) {
            self.cross_with_arms();
        }
    }

    /// Whether it counts every subject of each group, so that there is no outcome to compare.
    pub(crate) fn counts_everyone(&self) -> bool {
        self.measure == Measure::default()
            && self.records.is_none()
            && self.conditions.is_empty()
            && self.standard.is_none()
            && self.groups.iter().all(Grouping::splits_subjects)
    }

    /// With nothing else to compare, "by sex and arm" is the make-up of each arm.
    pub fn cross_with_arms(&mut self) {
        let is_idle = self.counts_everyone() && self.groups.len() == 2;
        let crossed = self
            .groups
            .iter_mut()
            .find(|group| is_idle && matches!(group, Grouping::By(field) if !ARMS.contains(field)));
        if let Some(group) = crossed
            && let Grouping::By(field) = group.clone()
        {
            *group = Grouping::Across(Target::Subject(field));
        }
    }
}
