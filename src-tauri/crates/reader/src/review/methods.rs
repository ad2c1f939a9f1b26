//! The words that name a test, an interval, a model or a curve.

use sage_catalog::Topic;
use sage_plan::{Field, Measure, Method, TimeUnit};

use super::covariates::Covariate;
use super::cues::{Cue, Found};
use super::{Lifting, is_word};
use crate::link::Link;
use crate::outcome::Outcome;
use crate::sense::{Sense, Word};

/// Where a question names several, the first of these is the one that it needs.
#[rustfmt::skip]
const PRECEDENCE: [Method; 8] = [
    Method::Ancova, Method::ExposureAdjusted, Method::ChiSquare, Method::Welch, Method::LogRank, Method::RiskDifference,
    Method::Compare, Method::Interval,
];

/// What the lifted words asked for.
pub(super) struct Asked {
    pub method: Option<Method>,
    /// The place of the first of them.
    pub at: usize,
    pub covariates: Option<Vec<Covariate>>,
    pub counts_events: bool,
    pub is_forest: bool,
    pub is_survival: bool,
    pub has_curves: bool,
    pub landmark: Option<(f64, TimeUnit)>,
    pub times: Vec<(f64, TimeUnit)>,
}

impl<'a> Lifting<'a> {
    /// A weak cue counts only beside a strong one, or where its neighbours leave no other sense.
    fn is_method(&self, found: &Found) -> bool {
        let has_strong = self
            .cues
            .iter()
            .any(|other| matches!(other.cue, Cue::Method(_) | Cue::Forest | Cue::Curves) && !other.is_weak);
        let (before, after) = (self.before(found.span.start), self.after(found.span.end));
        let describes_nothing = after.is_none_or(|next| {
            is_word(
                next,
                &[
                    Word::Stop,
                    Word::Comma,
                    Word::And,
                    Word::Versus,
                    Word::Compare,
                    Word::Between,
                    Word::Different,
                    Word::By,
                    Word::For,
                    Word::In,
                ],
            ) || matches!(next.meaning.sense, Sense::Op(_))
                || self
                    .cues
                    .iter()
                    .any(|other| other.span.start == next.span.start && matches!(other.cue, Cue::Method(_)))
        });
        let has_comparison = self.says(&[Word::Compare, Word::Versus, Word::Those, Word::Differs])
            || self.left().any(|link| matches!(link.meaning.sense, Sense::Op(_)));
        // "The mean difference from baseline" is a change, where no arm is named to differ from.
        let names_arms = self.left().any(|link| matches!(&link.meaning.sense, Sense::Value(place, _) | Sense::Field(place) if place.field == Field::Arm));
        let is_baseline = |link: &Link| {
            link.span.start + 1 >= found.span.end && self.question.tokens[link.span.end - 1].key == "baselin"
        };
        let is_from_baseline = self.left().filter(|link| is_baseline(link)).any(|link| {
            link.span.start < found.span.end
                || self.before(link.span.start).is_some_and(|lead| is_word(lead, &[Word::And, Word::Between]))
        });
        match found.cue {
            Cue::Method(Method::Welch | Method::RiskDifference)
                if is_from_baseline && !names_arms && self.question.tokens[found.span.end - 1].key == "differenc" =>
            {
                false
            }
            Cue::Method(_) if !found.is_weak || has_strong && describes_nothing => true,
            Cue::Method(Method::Interval) => {
                self.level_before(found.span.start).is_some()
                    || describes_nothing
                        && before.is_some_and(|link| is_word(link, &[Word::With, Word::And]))
                        && self.question.tokens[found.span.start].key == "interval"
            }
            Cue::Method(_) => {
                describes_nothing
                    && has_comparison
                    && before.is_none_or(|link| !matches!(link.meaning.sense, Sense::Number(_)))
            }
            _ => false,
        }
    }

    /// Lifts the names of methods. An interval at another level than 95% is the error.
    pub(super) fn take_methods(&mut self) -> Result<Vec<&'a Found>, Outcome> {
        let found = self.take(Self::is_method);
        for interval in found.iter().filter(|found| found.cue == Cue::Method(Method::Interval)) {
            match self.level_before(interval.span.start) {
                Some((95.0, span)) => self.lift(&span),
                Some((_, span)) => {
                    return Err(Outcome::Unsupported(self.question.quote(&(span.start..interval.span.end))));
                }
                None => {}
            }
        }
        Ok(found)
    }

    pub(super) fn take_asked(&mut self) -> Result<Asked, Outcome> {
        let forest = self.take_cue(Cue::Forest);
        let curves = self
            .take(|lifting, found| found.cue == Cue::Curves && (!found.is_weak || lifting.names_time_to_event()))
            .first()
            .copied();
        let event_rate = self.take_cue(Cue::EventRate);
        // "Adjusted for exposure" names no covariate, and "age-adjusted difference" does.
        let mut found = self.take(|_, found| found.cue == Cue::Method(Method::ExposureAdjusted));
        let covariates = self.take_covariates(self.cues.iter().any(|found| found.cue == Cue::Method(Method::Ancova)));
        self.is_doubtful |= self.cues.iter().any(|found| found.cue == Cue::Adjusting && self.is_free(&found.span));
        found.extend(self.take_methods()?);
        let says = |method| found.iter().find(|found| found.cue == Cue::Method(method)).copied();
        let is_timed = curves.is_some() || says(Method::LogRank).is_some() || self.names_time_to_event();
        let at_risk = self.take(|_, found| found.cue == Cue::AtRisk && (!found.is_weak || is_timed)).first().copied();
        let asks_which = self.asks_which_are_commoner();
        let implied = [
            (covariates.is_some(), Method::Ancova),
            (event_rate.is_some(), Method::ExposureAdjusted),
            (forest.is_some() || asks_which, Method::RiskDifference),
        ];
        let is_asked = |method: &Method| says(*method).is_some() || implied.contains(&(true, *method));
        let mut method = PRECEDENCE.into_iter().find(is_asked);
        if method == Some(Method::Interval) && (self.says(&[Word::Compare]) || self.sets_against()) {
            method = Some(Method::Compare);
        }
        for (first, second) in [(Method::Ancova, Method::Welch), (Method::ChiSquare, Method::RiskDifference)] {
            let names_its_test = |found: &&Found| {
                ["test", "fisher", "welch"]
                    .iter()
                    .any(|word| self.question.quote(&found.span).to_lowercase().contains(word))
            };
            if let Some(other) = says(second).filter(|found| is_asked(&first) && names_its_test(found)) {
                self.notes.push(format!(
                    "The p-values are from the {}. Ask for \"{}\" apart.",
                    first.title(),
                    self.question.quote(&other.span)
                ));
            }
        }
        let per_years = says(Method::ExposureAdjusted);
        let counts_events = event_rate.is_some() || per_years.is_some_and(|found| self.counts_events(found));
        let cues = found.iter().copied().chain(forest).chain(curves).chain(event_rate).chain(at_risk);
        let at =
            cues.map(|found| found.span.start).min().or_else(|| self.is_lifted.iter().position(|is_lifted| *is_lifted));
        let event_free = self.take(|_, found| is_timed && found.cue == Cue::EventFree).first().copied();
        self.take(|_, found| {
            is_timed && found.cue == Cue::EventCounts && (curves.is_some() || method == Some(Method::LogRank))
        });
        let mut times = if at_risk.or(event_free).is_some() { self.take_times() } else { Vec::new() };
        let landmark = times.first().copied().filter(|_| event_free.is_some() && times.len() == 1);
        if at_risk.is_none() && landmark.is_none() && !times.is_empty() {
            return Err(Outcome::Unsupported("the percent event-free at several times".to_owned()));
        }
        times.retain(|_| at_risk.is_some());
        let is_survival = curves.or(at_risk).is_some() || landmark.is_some() || method == Some(Method::LogRank);
        let (is_forest, has_curves) = (forest.is_some() || asks_which, curves.or(at_risk).is_some());
        Ok(Asked {
            method,
            at: at.unwrap_or(0),
            covariates,
            counts_events,
            is_forest,
            is_survival,
            has_curves,
            times,
            landmark,
        })
    }

    /// "Which events were more common on A than B" is answered by every common term's difference.
    fn asks_which_are_commoner(&mut self) -> bool {
        let is_events = |link: &Link| {
            matches!(link.meaning.sense, Sense::Topic(Topic::Events))
                || self.question.tokens[link.span.start].key == "teae"
        };
        let opens_so = self
            .after(0)
            .is_some_and(|first| is_events(first) || is_word(first, &[Word::Which, Word::List, Word::Show]));
        let asks = opens_so
            && self.cues.iter().any(|found| found.cue == Cue::Commoner)
            && self.says(&[Word::Versus])
            && self.left().any(is_events)
            && !self.left().any(|link| matches!(link.meaning.sense, Sense::Term(_)));
        self.notes.extend(
            asks.then(|| {
                "Terms are shown whichever way they differ. The plot ranks them by their difference.".to_owned()
            }),
        );
        asks
    }

    /// "Events per 100 patient-years" counts events, and "incidence per 100 patient-years" subjects.
    fn counts_events(&mut self, cue: &Found) -> bool {
        let has_event_rate = !self.take(|_, found| found.cue == Cue::EventRate).is_empty();
        let says_subjects =
            self.question.tokens.iter().any(|token| token.key.starts_with("incidenc") || token.key == "eair")
                || self.says(&[Word::Subjects, Word::First]);
        let is_events = |link: &Link| {
            is_word(link, &[Word::Occurrences])
                || matches!(link.meaning.sense, Sense::Topic(Topic::Events) | Sense::Shorthand(_))
                    && self.question.tokens[link.span.end - 1].is_plural()
        };
        let is_per = ["per", "/"].contains(&self.question.tokens[cue.span.start].key.as_str());
        has_event_rate
            || !says_subjects
                && (self.says(&[Word::Occurrences]) || is_per && self.before(cue.span.start).is_some_and(is_events))
    }

    fn names_time_to_event(&self) -> bool {
        let was_timed = self.previous.is_some_and(|last| matches!(last.measure, Measure::Survival { .. }));
        was_timed || self.says(&[Word::Survival]) || self.left().any(|link| self.is_endpoint(link))
    }

    /// "Fisher's test by sex" compares the sexes, but a risk difference by sex is against the control in each.
    pub(super) fn says_risk_difference(&self) -> bool {
        let is_test = |found: &Found| {
            ["fisher", "exact"].iter().any(|word| self.question.quote(&found.span).to_lowercase().contains(word))
        };
        self.cues.iter().any(|found| {
            found.cue == Cue::Forest || found.cue == Cue::Method(Method::RiskDifference) && !is_test(found)
        })
    }
}
