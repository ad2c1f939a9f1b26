//! One event of interest: who had it, how badly, when, for how long, and in which subgroups.

use sage_catalog::Role;

use super::events::{intensity, withdrawal};
use super::{Builder, compare, of_record, quality};
use crate::{Analysis, Fact, Field, Grouping, Logic, Measure, Method, Op, Pick, Quality, Reading, Unbound};

pub const ONSET: &str = "Time to onset";
pub const DOSE_TREND: &str = "Trend over dose";
pub const SUBGROUPS: &str = "By demographic subgroup";

impl Builder<'_> {
    pub(super) fn event_subgroups(&mut self) {
        let is_usable = |role: &Role| {
            self.has_subject_column(*role) && !self.base.groups.contains(&Grouping::By(Field::Role(*role)))
        };
        let fields =
            [Role::Sex, Role::AgeGroup, Role::Race, Role::Ethnicity].into_iter().filter(is_usable).map(Field::Role);
        self.add(SUBGROUPS, self.of_events([], [Grouping::Subgroups(fields.collect())]));
    }

    pub(super) fn work_up(&mut self) -> Result<(), Unbound> {
        let Some((records, dataset)) = self.events() else { return Ok(()) };
        let by = |role| [Grouping::Across(of_record(role))];
        let any = self.section("Any such event", self.of_events([], []))?;
        self.contents.sections.push(any);
        self.add_under("Any such event", "Preferred terms", self.of_events([], by(Role::Term)));
        let scale = intensity(dataset);
        self.add(&format!("Maximum {}", scale.title()), self.of_events([], [Grouping::Worst(Field::Role(scale))]));
        self.add("Serious", self.of_events([quality(Quality::Serious)], []));
        self.serious_criteria("Serious", "Serious, by criterion");
        self.add("Resulting in treatment discontinuation", self.of_events([withdrawal(dataset)], []));
        self.add("Related to treatment", self.of_events([quality(Quality::Related)], []));
        self.add("Action taken", self.of_events([], by(Role::Action)));
        self.add("Outcome", self.of_events([], by(Role::Outcome)));
        let count = Field::PerSubject {
            pick: Pick::Count,
            field: Field::Role(Role::SubjectId).into(),
            records: records.clone(),
        };
        let conditions = vec![Logic::Is(Fact::Test(compare(count, Op::AtLeast, 2.0)))];
        self.add("Recorded more than once", Reading { conditions, analysis: self.comparison(), ..self.base.clone() });
        self.add(
            "Duration of each event",
            Reading { records: Some(records.clone()), ..self.summary(of_record(Role::Duration)) },
        );

        let by_method = |method| self.comparison().map(|own| Analysis { method, ..own });
        let (onset, trend) =
            (by_method(Method::LogRank).unwrap_or(Analysis::of(Method::Interval)), by_method(Method::Trend));
        self.add(
            ONSET,
            Reading {
                measure: Measure::Survival { unit: None, at: None },
                analysis: Some(onset),
                ..self.of_events([], [])
            },
        );
        if trend.is_some() {
            self.add(DOSE_TREND, Reading { analysis: trend, ..self.of_events([], []) });
        }
        self.event_subgroups();
        Ok(())
    }
}
