//! What statistics found, or what a standard output is of, in a sentence or two.

use sage_api::Row;
use sage_plan::Standard;
use sage_plan::algebra::{Inference, Output, Purpose};
use sage_plan::english::{Words, capitalised, listed};

use crate::numbers::{decimals_for, fixed, p_phrase, plain, recorded};
use crate::rows::{key, label, number, rows_by};
use crate::{Computed, liver, profile};

const MOST_GROUPS_SAID: usize = 4;

/// Nothing where only the table can say it.
pub fn findings(result: Computed) -> Option<String> {
    let inference = result.inference()?;
    let (across, mut down) = result.across_and_down();
    down.retain(|group| !matches!(inference, Inference::ChiSquare { categories: Some(name) } if *name == group.name));
    let Ok([(_, rows)]) = <[_; 1]>::try_from(rows_by(result.rows(), &down)) else { return largest_difference(result) };
    let is_summary = matches!(result.binding.plan.output, Output::Summary { .. });
    let decimals = if is_summary { decimals_for(result.rows()) } else { 1 };
    let interval = |row: &Row, prefix: &str| {
        let limit = |end| number(row, &format!("{prefix}ci_{end}")).map(|limit| fixed(limit, decimals));
        Some(format!("95% CI {} to {}", limit("low")?, limit("high")?))
    };
    let each = |say: &dyn Fn(&Row) -> Option<String>| {
        let named = |row: &&Row| Some(format!("{} {}", plain(&label(&key(row, &across))), say(row)?).trim().to_owned());
        let said: Vec<_> = rows.iter().filter_map(named).collect();
        (1..=MOST_GROUPS_SAID).contains(&said.len()).then(|| said.join("; "))
    };
    let differences = |what: &str, name: &str, unit: &str| {
        let said = each(&|row| {
            let difference = number(row, name)?;
            let sign = if fixed(difference, decimals).starts_with('-') { "" } else { "+" };
            let details: Vec<_> = interval(row, "").into_iter().chain(number(row, "p_value").map(p_phrase)).collect();
            let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
            Some(format!("**{sign}{}{unit}**{details}", fixed(difference, decimals)))
        })?;
        Some(format!("{what} against {}: {said}.", plain(result.control()?)))
    };
    let overall = |test: &str, name: &str| {
        let (statistic, df) = number(rows[0], "chi_square").zip(number(rows[0], "df"))?;
        let p = p_phrase(number(rows[0], name)?);
        Some(format!("{test} of all groups: **{p}** (chi-square {}, {df} df).", fixed(statistic, 2)))
    };
    let unit = result.binding.unit.as_ref().map(|unit| format!(" {}", plain(unit))).unwrap_or_default();
    let said = match inference {
        Inference::Interval => {
            vec![each(&|row| Some(format!("**{}**", interval(row, "")?))).map(|said| format!("{said}."))]
        }
        Inference::RiskDifference => {
            vec![differences("Risk difference and Fisher's exact test", "risk_difference", " points")]
        }
        Inference::ChiSquare { categories } => {
            vec![overall("Chi-square test", if categories.is_some() { "p_value" } else { "overall_p_value" })]
        }
        Inference::Welch => vec![differences("Difference in means and Welch's t test", "estimate", &unit)],
        Inference::Ancova(_) => vec![differences("ANCOVA difference", "estimate", &unit)],
        Inference::Incidence { until, .. } => {
            let rates =
                each(&|row| Some(format!("**{}** ({})", fixed(number(row, "rate")?, 1), interval(row, "rate_")?)));
            let what = if until.is_some() {
                "Subjects with an event per 100 subject-years at risk"
            } else {
                "Events per 100 subject-years"
            };
            vec![rates.map(|rates| format!("{what}: {rates}."))]
        }
        Inference::KaplanMeier(_) if across.is_empty() => {
            let limit = |end| number(rows[0], end).map_or_else(|| "not reached".to_owned(), recorded);
            vec![
                number(rows[0], "ci_low")
                    .map(|_| format!("The 95% CI is {} to {}.", limit("ci_low"), limit("ci_high"))),
            ]
        }
        Inference::KaplanMeier(_) => vec![overall("Log-rank test", "overall_p_value")],
    };
    let mut said: Vec<_> = said.into_iter().flatten().collect();
    if said.iter().any(|sentence| ["p = ", "p < ", "p > "].iter().any(|p| sentence.contains(p))) {
        said.push("P-values are exploratory and unadjusted.".to_owned());
    }
    (!said.is_empty()).then(|| said.join(" "))
}

/// The line of a table of terms that a reviewer would look at first.
fn largest_difference(result: Computed) -> Option<String> {
    let (across, down) = result.across_and_down();
    let term = down.last().filter(|group| group.purpose == Purpose::Frequency)?;
    let (name, unit) = match result.inference()? {
        Inference::RiskDifference => ("risk_difference", "points"),
        Inference::Incidence { .. } => ("estimate", "per 100 subject-years"),
        _ => return None,
    };
    let differences = result.rows().iter().filter_map(|row| Some((number(row, name)?, row)));
    let (excess, row) = differences.filter(|(excess, _)| *excess > 0.0).reduce(|a, b| if b.0 > a.0 { b } else { a })?;
    let [low, high] = [number(row, "ci_low")?, number(row, "ci_high")?].map(|limit| fixed(limit, 1));
    let [control, what, arm] =
        [result.control()?.to_owned(), label(&key(row, &[term])), label(&key(row, &across))].map(|text| plain(&text));
    Some(format!(
        "The largest excess over {control} is of {what} on {arm}: **+{} {unit}** (95% CI {low} to {high}).",
        fixed(excess, 1)
    ))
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
        Standard::Liver => return liver::sentence(whole, sections, subjects),
        Standard::EventTable => return Some(format!("{counted} {}", largest_difference(*sections.last()?)?)),
        Standard::EventOverview | Standard::Deaths | Standard::SeriousEvents | Standard::Measures => return None,
        Standard::Demographics => "demographics and baseline characteristics".to_owned(),
        Standard::Disposition => "populations and disposition".to_owned(),
        Standard::Exposure => "exposure to treatment".to_owned(),
        Standard::LabShifts => format!("shifts from baseline in {}", tests(whole, sections, words)),
        Standard::LabOutliers => format!("post-baseline outliers in {}", tests(whole, sections, words)),
        Standard::ChangeByVisit => format!("change from baseline at each visit in {}", tests(whole, sections, words)),
    };
    let cohort = &whole.reading.cohort;
    let who = if cohort.is_empty() { String::new() } else { format!(" who {}", words.criteria(cohort)) };
    let population = whole.binding.population.title();
    Some(format!("{}, for the **{subjects} subjects** in the {population}{}.", capitalised(&plain(&what)), plain(&who)))
}

fn tests(whole: Computed, sections: &[Computed], words: Words) -> String {
    let names: Vec<_> = sections.chunk_by(|a, b| a.heading == b.heading).map(|test| test[0].heading).collect();
    match &whole.reading.records {
        Some(records) if records.parameters().is_empty() || records.parameters().len() != names.len() => {
            words.records(&sage_plan::RecordSet { dataset: records.dataset.clone(), filters: Vec::new() })
        }
        _ => listed(&names, "and"),
    }
}
