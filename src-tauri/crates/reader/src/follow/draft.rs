//! What a question said by itself, and whether that makes it a follow-up.

use super::{Mode, Turn};
use crate::phrase::Amount;
use sage_plan::{Fact, Field, Grouping, Measure, Rank, Reading, Tally, Target, Top, Unit};

/// What a question said by itself, and what it left for the last one to supply.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub reading: Reading,
    pub mode: Mode,
    pub refers_back: bool,
    /// Whether it says "of those" or "of them", which cannot be read without an earlier answer.
    pub points_at_subjects: bool,
    /// Whether it opens as a restriction does: "only the women", "excluding placebo".
    pub opens_narrowly: bool,
    pub turn: Option<Turn>,
    /// Whether it asks for a percent, and for nothing else.
    pub only_says_percent: bool,
    /// Whether a new grouping takes the place of the old: "by sex instead".
    pub replaces_groups: bool,
    /// Whether it is two or three words, such as "how many subjects?".
    pub is_terse: bool,
    pub says_measure: bool,
    pub says_unit: bool,
    pub focus_is_implied: bool,
    /// A number with nothing to measure: "what about 3x".
    pub loose_amount: Option<Amount>,
    /// What to rank by, where no ranking was asked for.
    pub tally: Option<Tally>,
    /// Fields whose conditions and groupings are lifted.
    pub released: Vec<Field>,
    /// "How many episodes" counts the last answer's records.
    pub counts_last_records: bool,
    /// "Patients rather than events".
    pub rejects_unit: bool,
    pub asks_why: bool,
    /// Whether it only splits the last answer, or asks why of an exit that only the last question named.
    pub leans_on_last: bool,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        !self.says_measure
            && self.reading == Reading::default()
            && self.loose_amount.is_none()
            && self.tally.is_none()
            && self.released.is_empty()
            && self.turn.is_none()
    }

    /// Whether it names records or an outcome of its own.
    pub fn has_subject_matter(&self) -> bool {
        let reading = &self.reading;
        let is_summary =
            matches!(&reading.measure, Measure::Summary { of, .. } if !of.is_empty()) && !self.focus_is_implied;
        let is_distribution = reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Subject(_))));
        if self.leans_on_last {
            return false;
        }
        let is_outcome = |fact: &Fact| !matches!(fact, Fact::Test(test) if !matches!(test.field, Field::ExitReason(_) | Field::PerSubject { .. }));
        let is_ranking = matches!(&reading.top, Some(Top { by: Rank::Value(_), .. }));
        (reading.records.is_some() || is_ranking) && !self.focus_is_implied
            || is_summary
            || is_distribution
            || reading.facts().any(is_outcome)
    }

    /// A question that says nothing about the last one is still a follow-up if it cannot stand alone.
    pub(super) fn implied_mode(&self) -> Mode {
        let reading = &self.reading;
        let asks_only_how = self.says_measure
            && reading.facts().next().is_none()
            && (reading.groups.is_empty() || !self.says_unit)
            && reading.population.is_none()
            && (!self.says_unit || self.is_terse || self.opens_narrowly);
        let has_no_target = matches!(&reading.measure, Measure::Summary { of, .. } if of.is_empty());
        match self.mode {
            _ if self.turn.is_some() => Mode::Swap,
            Mode::New if self.counts_last_records => Mode::Narrow,
            Mode::New if self.rejects_unit && !self.has_subject_matter() => Mode::Swap,
            Mode::New
                if self.is_terse
                    && self.says_measure
                    && reading.records.as_ref().is_some_and(|records| records.filters.is_empty()) =>
            {
                Mode::Narrow
            }
            Mode::New if self.has_subject_matter() && !self.is_restriction() => Mode::New,
            Mode::New if matches!(reading.measure, Measure::Distinct(_)) && reading.facts().next().is_some() => {
                Mode::New
            }
            Mode::New if self.says_measure && self.focus_is_implied => Mode::Narrow,
            Mode::New
                if !self.says_measure
                    || asks_only_how
                    || has_no_target
                    || *reading == Reading { measure: Measure::List(Unit::Subjects), ..Reading::default() } =>
            {
                if self.opens_narrowly { Mode::Narrow } else { Mode::Swap }
            }
            // "Now how many had cough?" is a whole question.
            Mode::Swap
                if self.says_measure && self.has_subject_matter() && !self.refers_back && self.is_whole_question() =>
            {
                Mode::New
            }
            Mode::Swap if self.refers_back && self.says_measure => Mode::Narrow,
            mode => mode,
        }
    }

    pub(super) fn is_restriction(&self) -> bool {
        self.opens_narrowly && !self.says_measure && self.reading.groups.is_empty() && self.reading.top.is_none()
    }

    fn is_whole_question(&self) -> bool {
        self.reading.records.as_ref().is_none_or(|records| !records.filters.is_empty())
    }
}
