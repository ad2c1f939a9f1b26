//! What statistics found, or what a standard output is of, in a sentence or two.

use sage_api::numbers::p_phrase;
use sage_api::{Measure, Row};
use sage_plan::Standard;
use sage_plan::algebra::Purpose;
use sage_plan::english::{Words, capitalised, listed};

use crate::rows::{key, label, rows_by};
use crate::{Computed, liver, profile};

const MOST_GROUPS_SAID: usize = 4;

/// Text from the data or the question, made unable to mark emphasis.
pub fn plain(text: &str) -> String {
    text.replace('*', "∗")
}

/// The rows of a result's one stratum.
pub(crate) struct Said<'a> {
    pub result: Computed<'a>,
    pub rows: Vec<&'a Row>,
}

impl Said<'_> {
    /// "95% CI 0.3 to 2.1".
    pub fn interval(&self, row: &Row, like: Measure) -> Option<String> {
        let (low, high) = self.result.limits(row, like)?;
        Some(format!("{} {low} to {high}", self.result.interval_name()))
    }

    /// What is said of each group, after its name. Nothing where there are too many.
    pub fn each(&self, say: impl Fn(&Row) -> Option<String>) -> Option<String> {
        let across = self.result.across_and_down().0;
        let named = |row: &&Row| Some(format!("{} {}", plain(&label(&key(row, &across))), say(row)?).trim().to_owned());
        let said: Vec<_> = self.rows.iter().filter_map(named).collect();
        (1..=MOST_GROUPS_SAID).contains(&said.len()).then(|| said.join("; "))
    }

    /// "**+1.2 mmHg**".
    fn effect(&self, row: &Row) -> Option<String> {
        let effect = self.result.effect()?;
        let size = self.result.analysed.precision.like(row, effect.like, effect.measure.of(row)?);
        let unit = self.result.unit_of(effect).map(|unit| format!(" {}", plain(unit)));
        Some(format!(
            "**{}{size}{}**",
            if size.starts_with('-') || effect.is_ratio() { "" } else { "+" },
            unit.unwrap_or_default()
        ))
    }

    pub fn effects(&self) -> Option<String> {
        self.effects_led_by(self.result.effect()?.lead)
    }

    pub fn effects_led_by(&self, lead: &str) -> Option<String> {
        let effect = self.result.effect()?;
        let said = self.each(|row| {
            let p_value = Measure::PValue.of(row).map(p_phrase);
            let details: Vec<_> = self.interval(row, effect.like).into_iter().chain(p_value).collect();
            let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
            Some(self.effect(row)? + &details)
        })?;
        Some(format!("{lead} against {}{}: {said}.", plain(self.result.control()?), plain(&self.terms())))
    }

    /// ", adjusted for age, stratified by sex".
    fn terms(&self) -> String {
        let clause = |lead: &str, terms: &[sage_plan::algebra::Covariate]| {
            (!terms.is_empty())
                .then(|| format!(", {lead} {}", listed(&Vec::from_iter(terms.iter().map(|own| &own.label)), "and")))
        };
        let statistics = self.result.binding.plan.statistics.iter();
        statistics
            .flat_map(|own| [clause("adjusted for", &own.adjusted_for), clause("stratified by", &own.strata)])
            .flatten()
            .collect()
    }

    pub fn overall(&self, test: &str, p_value: Measure) -> Option<String> {
        let p = p_phrase(p_value.of(self.rows[0])?);
        let [statistic, df] = [Measure::ChiSquare, Measure::Df].map(|own| self.result.write(self.rows[0], own));
        Some(format!("{test} of all groups{}: **{p}** (chi-square {statistic}, {df} df).", plain(&self.terms())))
    }
}

/// Nothing where only the table can say it.
pub fn findings(result: Computed) -> Option<String> {
    let (method, mut down) = (result.method()?, result.across_and_down().1);
    down.retain(|group| method.crossed() != Some(&group.name));
    let Ok([(_, rows)]) = <[_; 1]>::try_from(rows_by(result.rows(), &down)) else {
        let in_subgroups = || {
            Some(format!(
                "The table gives each subgroup's {} against {}.",
                result.effect()?.title.to_lowercase(),
                plain(result.control()?)
            ))
        };
        return if result.has_subgroups() { in_subgroups() } else { largest_difference(result) };
    };
    let said = method.findings(&Said { result, rows })?;
    let has_p = ["p = ", "p < ", "p > "].iter().any(|p| said.contains(p));
    Some(if has_p { said + " P-values are exploratory and unadjusted." } else { said })
}

/// The term that an arm has most in excess of the control.
fn largest_difference(result: Computed) -> Option<String> {
    let (across, down) = result.across_and_down();
    let term = down.last().filter(|group| group.purpose == Purpose::Frequency)?;
    let effect = result.effect().filter(|effect| effect.like == Measure::RiskDifference)?;
    let differences = result.rows().iter().filter_map(|row| Some((effect.measure.of(row)?, row)));
    let (_, row) = differences.filter(|(excess, _)| *excess > 0.0).reduce(|a, b| if b.0 > a.0 { b } else { a })?;
    let [control, what, arm] =
        [result.control()?.to_owned(), label(&key(row, &[term])), label(&key(row, &across))].map(|text| plain(&text));
    let said = Said { result, rows: vec![row] };
    let (excess, interval) = (said.effect(row)?, said.interval(row, effect.like)?);
    Some(format!("The largest excess over {control} is of {what} on {arm}: {excess} ({interval})."))
}

/// `counted` is the sentence of the headline count, which says too little of most outputs, and `subjects` its denominator.
pub fn of_standard(
    standard: Standard,
    whole: Computed,
    sections: &[Computed],
    (counted, subjects): (&str, u64),
    words: Words,
) -> Option<String> {
    let what = match standard {
        Standard::Profile => return profile::sentence(sections),
        Standard::Liver | Standard::Cholestasis => return liver::sentence(standard, whole, sections, subjects),
        Standard::WorkUp => return Some(format!("{counted} {}", findings(*sections.first()?)?)),
        Standard::Uncaptured => "adverse events whose terms no narrow query captures".to_owned(),
        Standard::Populations => "screening and populations".to_owned(),
        Standard::Availability => format!("results at each visit in {}", tests(whole, words)),
        Standard::Boxes => format!("medians and quartiles at each visit in {}", tests(whole, words)),
        Standard::EventTable | Standard::CommonEvents | Standard::ExcessEvents => {
            return Some(format!("{counted} {}", largest_difference(*sections.last()?)?));
        }
        Standard::EventOverview
        | Standard::Withdrawals
        | Standard::Queries
        | Standard::EventSubgroups
        | Standard::Deaths
        | Standard::SeriousEvents
        | Standard::Measures => return None,
        Standard::Demographics => "demographics and baseline characteristics".to_owned(),
        Standard::Disposition => "disposition".to_owned(),
        Standard::Exposure => "exposure to treatment".to_owned(),
        Standard::LabShifts => format!("shifts from baseline in {}", tests(whole, words)),
        Standard::LabOutliers => format!("post-baseline outliers in {}", tests(whole, words)),
        Standard::ChangeByVisit => format!("change from baseline at each visit in {}", tests(whole, words)),
    };
    let cohort = &whole.reading.cohort;
    let who = if cohort.is_empty() { String::new() } else { format!(" who {}", words.criteria(cohort)) };
    let population = whole.binding.population.title();
    Some(format!("{}, for the **{subjects} subjects** in the {population}{}.", capitalised(&plain(&what)), plain(&who)))
}

fn tests(whole: Computed, words: Words) -> String {
    let named = |records: &sage_plan::RecordSet| {
        words.records(&records.keeping(|own| matches!(own, sage_plan::Detail::Parameters(_))))
    };
    whole.reading.records.as_ref().map(named).unwrap_or_default()
}
