//! A whole reading as a question.

use sage_catalog::Role;

use super::{Words, capitalised, listed};
use crate::{
    Among, Analysis, ArmBasis, Exit, Field, Grouping, Measure, Method, Rank, Reading, Standard, Statistic, Tally,
    Target, Unit,
};

impl Statistic {
    pub fn title(self) -> String {
        match self {
            Self::Mean => "mean",
            Self::Sd => "SD",
            Self::Median => "median",
            Self::Quartiles => "quartiles",
            Self::Min => "minimum",
            Self::Max => "maximum",
            Self::Sum => "sum",
            Self::GeometricMean => "geometric mean",
            Self::Percentile(hundredths) => {
                let ending = [(100, "st"), (200, "nd"), (300, "rd")]
                    .into_iter()
                    .find(|own| hundredths % 1000 == own.0 && hundredths / 1000 != 1);
                return format!("{}{} percentile", f64::from(hundredths) / 100.0, ending.map_or("th", |own| own.1));
            }
        }
        .to_owned()
    }
}

/// "At the end of the study".
pub fn censoring((exit, days): (Exit, f64)) -> String {
    let end = if exit == Exit::Study { "the end of the study" } else { "the last dose" };
    if days > 0.0 { format!("{days} days after {end}") } else { format!("at {end}") }
}

impl Tally {
    pub fn title(self) -> &'static str {
        match self {
            Self::Subjects => "number of subjects",
            Self::Records => "number of records",
            Self::Percent => "percent",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::RiskDifference => "risk difference",
            Self::PValue => "p-value",
        }
    }
}

impl Words<'_> {
    pub fn question(self, reading: &Reading) -> String {
        if let (Some(Standard::Profile), Some(subject)) = (reading.standard, crate::standard::subject_of(reading)) {
            return format!("Patient profile of {subject}");
        }
        let mut parts = Vec::new();
        if !reading.cohort.is_empty() {
            parts.push(format!("among subjects who {}", self.criteria(&reading.cohort)));
        }
        parts.push(reading.standard.map_or_else(|| self.request(reading), |standard| self.standard(standard, reading)));
        parts.extend(reading.groups.iter().map(|group| self.grouping(reading, group)));
        parts.extend(self.limits(reading));
        parts.extend(reading.analysis.iter().map(|analysis| self.analysis(reading, analysis)));
        parts.extend(reading.population.map(|population| format!("in the {}", population.title())));
        parts.extend(
            reading.arm_basis.map(|basis| {
                format!("using {} treatment", if basis == ArmBasis::Actual { "actual" } else { "planned" })
            }),
        );
        format!(
            "{}{}",
            capitalised(&parts.join(", ")),
            if reading.standard.is_some() || reading.measure == Measure::List(Unit::Records) { "" } else { "?" }
        )
    }

    /// The heading of one of several measures: "Subjects who died".
    pub fn title(self, reading: &Reading) -> String {
        let question = self.question(reading);
        let title = match question.trim_end_matches('?') {
            "How many subjects are there" => "Subjects".to_owned(),
            title if let Some(rest) = title.strip_prefix("How many subjects ") => format!("Subjects who {rest}"),
            title => {
                title.trim_start_matches("How many ").trim_start_matches("What is the ").replace(" were there", "")
            }
        };
        capitalised(&title)
    }

    fn standard(self, standard: Standard, reading: &Reading) -> String {
        let of = reading.records.as_ref().map(|records| self.phrase(records, records.parameters().is_empty()));
        match (standard, of) {
            (Standard::Measures, _) => listed(
                &reading.measures.iter().map(|own| format!("\"{}\"", self.title(own))).collect::<Vec<_>>(),
                "and",
            ),
            (Standard::EventTable, Some(records)) => format!("table of {records} by organ class and term"),
            (Standard::SeriousEvents, Some(records)) => format!("listing of {records}"),
            (Standard::ChangeByVisit, Some(records)) => format!("{} for {records}", standard.title()),
            (_, Some(records)) => format!("{} of {records}", standard.title()),
            (_, None) => standard.title().to_owned(),
        }
    }

    /// "with ANCOVA against Placebo adjusting for age".
    pub fn analysis(self, reading: &Reading, analysis: &Analysis) -> String {
        let clause =
            |lead: &str, items: Vec<String>| (!items.is_empty()).then(|| format!("{lead} {}", listed(&items, "and")));
        let targets = |targets: &[Target]| targets.iter().map(|target| self.target(reading, target)).collect();
        let interval = analysis.level.map(|level| format!("{level}% confidence interval"));
        let name = interval
            .clone()
            .filter(|_| analysis.method == Method::Interval)
            .unwrap_or(analysis.method.title().to_owned());
        let besides =
            analysis.variants.iter().map(|own| own.title().to_owned()).chain(interval.filter(|own| *own != name));
        let clauses = [
            Some(format!("with {name}")),
            analysis.control.as_ref().map(|control| format!("against {control}")),
            clause(if analysis.method.correlates() { "with" } else { "adjusting for" }, targets(&analysis.covariates)),
            clause("stratified by", targets(&analysis.strata)),
            clause("with", besides.chain(analysis.showing.iter().map(|own| own.title())).collect()),
            clause(
                "and numbers at risk at",
                analysis.times.iter().map(|(time, unit)| format!("{time} {}", unit.name())).collect(),
            ),
            analysis.is_from_randomisation.then(|| "timed from randomization".to_owned()),
            analysis.censoring.map(|rule| format!("censored {}", censoring(rule))),
        ];
        clauses.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// What the counted subjects did: "had RASH and also discontinued the study".
    pub fn predicate(self, reading: &Reading) -> String {
        let focus = reading.records.iter().map(|records| self.having(records, true));
        let missed = reading.groups.iter().filter_map(|group| match group {
            Grouping::Missed(results) => Some(format!("were missing {} at some visit", self.phrase(results, false))),
            _ => None,
        });
        let parts: Vec<_> =
            reading.conditions.iter().map(|condition| self.criterion(condition)).chain(focus).chain(missed).collect();
        parts.join(" and also ")
    }

    fn request(self, reading: &Reading) -> String {
        let records = reading.records.as_ref().map(|records| self.records(records)).unwrap_or_default();
        let in_whom =
            if reading.conditions.is_empty() || reading.derives_a_time(self.catalog) && reading.records.is_none() {
                String::new()
            } else {
                format!(" in subjects who {}", self.criteria(&reading.conditions))
            };
        let predicate = match self.predicate(reading) {
            none if none.is_empty() => "are there".to_owned(),
            predicate => predicate,
        };
        match &reading.measure {
            Measure::Count(Unit::Subjects) => format!("how many subjects {predicate}"),
            Measure::Exists => format!("are there any subjects who {predicate}"),
            Measure::List(Unit::Subjects) => format!("which subjects {predicate}"),
            Measure::Count(Unit::Records) => format!("how many {records} were there{in_whom}"),
            Measure::List(Unit::Records) => format!("list the {records}{in_whom}"),
            Measure::Share(part) => {
                let dataset = reading.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset));
                let part: Vec<_> = part.iter().filter_map(|filter| Some(self.filter(dataset?, filter))).collect();
                format!(
                    "what percent of {records} were {}{in_whom}",
                    if part.is_empty() { "there".to_owned() } else { part.join(" and ") }
                )
            }
            Measure::Distinct(target) => format!(
                "how many different {} values are there for subjects who {predicate}",
                self.target(reading, target)
            ),
            Measure::Summary { statistics, .. } => {
                let statistics: Vec<_> = statistics.iter().map(|statistic| statistic.title()).collect();
                let statistics = if statistics.is_empty() { "summary".to_owned() } else { listed(&statistics, "and") };
                format!("what is the {statistics} of {}{in_whom}", self.measured(reading))
            }
            Measure::Survival { unit, at } => {
                let unit = unit.map(|unit| format!(" in {}", unit.name())).unwrap_or_default();
                match at {
                    Some((time, its_unit)) => {
                        format!("what is the rate of {} at {time} {}{in_whom}", self.measured(reading), its_unit.name())
                    }
                    None => format!("what is the Kaplan-Meier median {}{unit}{in_whom}", self.measured(reading)),
                }
            }
        }
    }

    /// What a summary is of: "change from baseline of ALT at Week 24".
    pub fn measured(self, reading: &Reading) -> String {
        let records = reading.records.as_ref().map(|records| self.phrase(records, records.parameters().is_empty()));
        if reading.derives_a_time(self.catalog) {
            let until = || format!("time until subjects {}", self.criteria(&reading.conditions));
            return records.map_or_else(until, |records| format!("time to first {records}"));
        }
        let fields = match &reading.measure {
            Measure::Summary { of, .. } if *of != [Target::Record(Field::Role(Role::Value))] => {
                Some(listed(&of.iter().map(|target| self.target(reading, target)).collect::<Vec<_>>(), "and"))
            }
            _ => None,
        };
        fields.into_iter().chain(records).collect::<Vec<_>>().join(" of ")
    }

    pub fn target(self, reading: &Reading, target: &Target) -> String {
        match (target, reading.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset))) {
            (Target::Record(field), Some(dataset)) => self.field(dataset, field),
            (target, _) => self.subject_field(target.field()),
        }
    }

    pub fn grouping(self, reading: &Reading, grouping: &Grouping) -> String {
        match grouping {
            Grouping::By(field) => format!("by {}", self.subject_field(field)),
            Grouping::Across(target) => format!("by {}", self.target(reading, target)),
            Grouping::Worst(field) => format!("by worst {}", self.target(reading, &Target::Record(field.clone()))),
            Grouping::Cohorts(cohorts) => cohorts
                .iter()
                .map(|cohort| format!("subjects who {}", self.criterion(cohort)))
                .collect::<Vec<_>>()
                .join(" versus "),
            Grouping::Subgroups(fields) => {
                format!(
                    "in subgroups by {}",
                    listed(&fields.iter().map(|own| self.subject_field(own)).collect::<Vec<_>>(), "and")
                )
            }
            Grouping::Missed(_) => "by visit".to_owned(),
            Grouping::SubjectClasses(_) | Grouping::RecordClasses(_) => "by item".to_owned(),
            Grouping::Kinds(kinds) => {
                let dataset = reading.records.as_ref().and_then(|records| self.catalog.dataset(&records.dataset));
                kinds.iter().filter_map(|kind| Some(self.filter(dataset?, kind))).collect::<Vec<_>>().join(" versus ")
            }
        }
    }

    /// Which groups are kept.
    pub fn limits(self, reading: &Reading) -> Vec<String> {
        let having = reading.having.map(|having| {
            let (limit, tally) = (format!("{} {}", having.op.title(), having.value), having.tally);
            let limit = match tally {
                Tally::Percent => format!("occurring in {limit}% of subjects"),
                Tally::Subjects => format!("occurring in {limit} subjects"),
                Tally::Records => format!("occurring in {limit} records"),
                Tally::RiskDifference => format!("with a risk difference {limit} points"),
                Tally::Mean | Tally::Median | Tally::PValue => format!("with a {} {limit}", tally.title()),
            };
            limit
                + match having.among {
                    Among::Shown => "",
                    Among::AnyArm => " in any arm",
                    Among::EveryArm => " in every arm",
                    Among::Overall => " overall",
                }
        });
        let top = reading.top.as_ref().map(|top| {
            let by = match &top.by {
                Rank::Tally(tally) => tally.title().to_owned(),
                Rank::Value(target) => self.target(reading, target),
            };
            format!(
                "{} {} ranked by {by}{}",
                if top.lowest { "bottom" } else { "top" },
                top.n,
                if top.per_group { " within each" } else { "" }
            )
        });
        having.into_iter().chain(top).collect()
    }
}
