//! The statistics and standard outputs that a question can ask for, beyond its counts and summaries.

use sage_catalog::{Catalog, Role, Structure};
use serde::{Deserialize, Serialize};

use crate::{Exit, Field, Grouping, Measure, Reading, Statistic, Target, TimeUnit};

const ARMS: [Field; 3] = [Field::Arm, Field::Role(Role::ActualArm), Field::Role(Role::PlannedArm)];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Analysis {
    pub method: Method,
    /// The group that the others are compared with, by its label in the result.
    pub control: Option<String>,
    /// What a model adjusts for, or what the value is correlated with.
    pub covariates: Vec<Target>,
    /// When to count the subjects who are still at risk.
    pub times: Vec<(f64, TimeUnit)>,
    /// Subjects are compared only with others who agree in all of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strata: Vec<Target>,
    /// Of the intervals, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Quantiles of a curve besides its median.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub showing: Vec<Statistic>,
    /// For a time to event that SAGE derives: so many days after the end of the study, or after the last dose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub censoring: Option<(Exit, f64)>,
    /// Whether such a time runs from randomisation, and not from the first dose.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_from_randomisation: bool,
}

/// What takes the place of a method's usual ties, interval or test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    Efron,
    Wald,
    MiettinenNurminen,
    LogRank,
    ChiSquare,
    Fisher,
}

impl Variant {
    pub const ALL: [Self; 6] =
        [Self::Efron, Self::Wald, Self::MiettinenNurminen, Self::LogRank, Self::ChiSquare, Self::Fisher];

    pub fn title(self) -> &'static str {
        match self {
            Self::Efron => "Efron's ties",
            Self::Wald => "Wald interval",
            Self::MiettinenNurminen => "Miettinen-Nurminen interval",
            Self::LogRank => "log-rank test",
            Self::ChiSquare => "chi-square test",
            Self::Fisher => "Fisher's exact test",
        }
    }

    /// Whether the two take the same place.
    pub fn rivals(self, other: Self) -> bool {
        let alike = [[Self::Wald, Self::MiettinenNurminen], [Self::ChiSquare, Self::Fisher]];
        self == other || alike.iter().any(|pair| pair.contains(&self) && pair.contains(&other))
    }

    pub fn suits(self, method: Method) -> bool {
        match self {
            Self::Efron | Self::LogRank => method == Method::HazardRatio,
            Self::Wald | Self::MiettinenNurminen => method == Method::RiskDifference,
            Self::ChiSquare | Self::Fisher => {
                matches!(method, Method::RiskRatio | Method::OddsRatio | Method::RiskDifference)
            }
        }
    }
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
    HazardRatio,
    /// The reverse Kaplan-Meier estimate.
    FollowUp,
    RiskRatio,
    OddsRatio,
    Logistic,
    MantelHaenszel,
    /// Over dose.
    Trend,
    Mmrm,
    Wilcoxon,
    Pearson,
    Spearman,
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
            Self::HazardRatio => "hazard ratio",
            Self::FollowUp => "reverse Kaplan-Meier follow-up",
            Self::RiskRatio => "risk ratio",
            Self::OddsRatio => "odds ratio",
            Self::Logistic => "logistic regression",
            Self::MantelHaenszel => "CMH test",
            Self::Trend => "trend test",
            Self::Mmrm => "MMRM",
            Self::Wilcoxon => "Wilcoxon test",
            Self::Pearson => "Pearson correlation",
            Self::Spearman => "Spearman correlation",
        }
    }

    /// Whether it needs groups to compare.
    pub fn compares(self) -> bool {
        !matches!(self, Self::Interval | Self::ExposureAdjusted | Self::FollowUp) && !self.correlates()
    }

    pub fn correlates(self) -> bool {
        matches!(self, Self::Pearson | Self::Spearman)
    }

    /// Whether it takes covariates.
    pub fn adjusts(self) -> bool {
        matches!(self, Self::Ancova | Self::Mmrm | Self::HazardRatio | Self::OddsRatio | Self::Logistic)
    }

    /// Whether it is one model of all the arms.
    pub fn is_model(self) -> bool {
        self.adjusts() && self != Self::OddsRatio
    }

    /// Whether it gives the size of each arm's effect, which can be had in each subgroup.
    pub fn sizes_an_effect(self) -> bool {
        self.adjusts() || matches!(self, Self::RiskDifference | Self::RiskRatio | Self::MantelHaenszel)
    }

    pub fn suits(self, measure: &Measure) -> bool {
        let (is_count, is_summary) = (
            matches!(measure, Measure::Count(crate::Unit::Subjects) | Measure::Exists),
            matches!(measure, Measure::Summary { .. }),
        );
        let is_timed = matches!(measure, Measure::Survival { .. });
        match self {
            Self::Compare | Self::Interval => is_count || is_summary || is_timed,
            Self::ExposureAdjusted => is_count || matches!(measure, Measure::Count(_)),
            Self::RiskDifference
            | Self::ChiSquare
            | Self::RiskRatio
            | Self::OddsRatio
            | Self::Logistic
            | Self::Trend => is_count,
            Self::MantelHaenszel => is_count || is_summary,
            Self::Welch | Self::Ancova | Self::Mmrm | Self::Wilcoxon | Self::Pearson | Self::Spearman => is_summary,
            Self::LogRank | Self::HazardRatio | Self::FollowUp => is_timed,
        }
    }
}

impl Analysis {
    pub fn of(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// The same by another method, less what that one has no use for.
    pub fn by(mut self, method: Method) -> Self {
        self.covariates
            .retain(|_| method.adjusts() && self.method.adjusts() || method.correlates() && self.method.correlates());
        self.strata.retain(|_| method.compares());
        self.variants.retain(|variant| variant.suits(method));
        Self { method, ..self }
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
    Populations,
    CommonEvents,
    ExcessEvents,
    Withdrawals,
    Queries,
    Uncaptured,
    EventSubgroups,
    WorkUp,
    Availability,
    Boxes,
    Cholestasis,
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
            Self::Populations => "screening and enrollment table",
            Self::CommonEvents => "ranked term table",
            Self::ExcessEvents => "excess term table",
            Self::Withdrawals => "withdrawal listing",
            Self::Queries => "medical query table",
            Self::Uncaptured => "uncaptured term table",
            Self::EventSubgroups => "demographic subgroup table",
            Self::WorkUp => "work-up",
            Self::Availability => "result availability plot",
            Self::Boxes => "box plot series",
            Self::Cholestasis => "cholestatic plot",
        }
    }
}

impl Grouping {
    /// Those of sex, age group, race and region in which the study's subjects differ.
    pub fn usual_subgroups(catalog: &Catalog) -> Option<Self> {
        let varies = |role: &Role| {
            catalog.subject_table().and_then(|table| table.role(*role)).is_some_and(|own| own.distinct > 1)
        };
        let fields: Vec<_> =
            [Role::Sex, Role::AgeGroup, Role::Race, Role::Region].into_iter().filter(varies).map(Field::Role).collect();
        (!fields.is_empty()).then_some(Self::Subgroups(fields))
    }

    /// Whether each of its groups has its own denominator.
    pub fn splits_subjects(&self) -> bool {
        matches!(self, Self::By(_) | Self::Cohorts(_) | Self::Subgroups(_))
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

    /// Whether it is a time to an event that no time-to-event dataset holds: the first of its records, or with none,
    /// its conditions.
    pub fn derives_a_time(&self, catalog: &Catalog) -> bool {
        let held = self.records.as_ref().and_then(|records| catalog.dataset(&records.dataset));
        matches!(self.measure, Measure::Survival { .. })
            && held.is_none_or(|own| own.structure() != Structure::TimeToEvent)
    }

    pub fn method(&self) -> Option<Method> {
        self.analysis.as_ref().map(|analysis| analysis.method)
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
