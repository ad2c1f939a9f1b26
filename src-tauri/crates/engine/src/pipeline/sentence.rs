//! The one sentence of an answer. Its numbers come from the result, and its words from the reading.

use sage_api::Row;
use sage_plan::algebra::Purpose;
use sage_plan::english::{Words, capitalised, listed};
use sage_plan::{Binding, Grouping, Measure, Reading, Statistic, Unit};

const MOST_GROUPS_SAID: usize = 4;

/// Text from the data or the question, made unable to mark emphasis.
pub fn plain(text: &str) -> String {
    text.replace('*', "∗")
}

pub fn counted(number: f64, plural: &str) -> String {
    format!("{number} {}", if number == 1.0 { plural.trim_end_matches('s') } else { plural })
}

fn rounded(number: f64) -> String {
    let text = format!("{number:.*}", if number.abs() < 1.0 { 3 } else { 2 });
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub struct Facts<'a> {
    pub words: Words<'a>,
    pub reading: &'a Reading,
    pub binding: &'a Binding,
    pub rows: &'a [Row],
    /// The measures over all groups, or the only row.
    pub whole: Option<&'a Row>,
}

impl Facts<'_> {
    fn of(&self, measure: &str) -> Option<f64> {
        self.whole?.get(measure)?.as_f64()
    }

    /// "in the Safety population who were female".
    fn among(&self) -> String {
        let compared = self.reading.groups.iter().any(|group| matches!(group, Grouping::Cohorts(_)));
        let cohort = if self.reading.cohort.is_empty() {
            String::new()
        } else {
            format!(" who {}", self.words.criteria(&self.reading.cohort))
        };
        plain(&format!(
            "in the {}{}{cohort}",
            if compared { "compared groups of the " } else { "" },
            self.binding.population.title()
        ))
    }

    pub fn sentence(&self) -> String {
        let groups: Vec<_> = self.binding.plan.groups.iter().map(|group| group.label.to_lowercase()).collect();
        let limits = self.words.limits(self.reading);
        let is_arm_by_arm = self.reading.having.is_some()
            && self.reading.top.is_none()
            && groups.len() > 1
            && self.binding.plan.groups.iter().any(|group| group.purpose == Purpose::Arm);
        let in_any = if is_arm_by_arm { " in any arm" } else { "" };
        let limits = if limits.is_empty() { String::new() } else { format!(" ({}{in_any})", limits.join("; ")) };
        let table = match groups.as_slice() {
            [] if limits.is_empty() => String::new(),
            [] if self.reading.having.is_some() => {
                format!(" Only those {} are counted.", plain(limits.trim_matches([' ', '(', ')'])))
            }
            [] => format!(" The table has the {}.", plain(limits.trim_matches([' ', '(', ')']))),
            _ => plain(&format!(" The table gives this by {}{limits}.", listed(&groups, "and"))),
        };
        let main = match &self.reading.measure {
            Measure::Summary { statistics, .. } => self.summary(statistics),
            Measure::Survival { at, .. } => self.survival(*at),
            Measure::Share(_) => self.share(),
            _ => self.count(),
        };
        // Differences of means say more than the means, and the table has both.
        let is_difference = self.rows.iter().any(|row| row.contains_key("se"));
        match self.leading_groups() {
            Some(_) if is_difference && self.rows.len() <= MOST_GROUPS_SAID => format!("{main}."),
            Some(groups) if self.rows.len() <= MOST_GROUPS_SAID && limits.is_empty() => format!("{main}.{groups}"),
            groups => format!("{main}.{}{table}", groups.unwrap_or_default()),
        }
    }

    /// The first few groups and their main figure, where one column tells them apart.
    fn leading_groups(&self) -> Option<String> {
        let [group] = self.binding.plan.groups.as_slice() else { return None };
        let is_ranked = self.reading.top.is_some() || group.purpose == Purpose::Frequency;
        let is_everyone = group.splits_denominator && self.words.predicate(self.reading).is_empty();
        let figure = |row: &Row| {
            let of = |measure: &str| row.get(measure)?.as_f64();
            match &self.reading.measure {
                Measure::Summary { statistics, .. } => of(match statistics.first() {
                    None | Some(Statistic::Mean) => "mean",
                    Some(Statistic::Median) => "median",
                    Some(Statistic::Min) => "min",
                    Some(Statistic::Max) => "max",
                    Some(Statistic::Sum) => "sum",
                    Some(Statistic::Sd | Statistic::Quartiles) => return None,
                })
                .map(rounded),
                Measure::Survival { at: None, .. } => {
                    Some(of("median").map_or_else(|| "not reached".to_owned(), |median| rounded(median) + &self.unit()))
                }
                Measure::Count(Unit::Records) => {
                    Some(counted(of(&self.binding.plan.records_name)?, &self.binding.plan.records_name))
                }
                Measure::Count(Unit::Subjects) if is_everyone => Some(of("subjects")?.to_string()),
                Measure::Count(Unit::Subjects) => {
                    Some(format!("{} of {} ({:.1}%)", of("subjects")?, of("denominator")?, of("percent")?))
                }
                _ => None,
            }
        };
        let said = self
            .rows
            .iter()
            .take(if self.rows.len() <= MOST_GROUPS_SAID { MOST_GROUPS_SAID } else { 3 * usize::from(is_ranked) })
            .map(|row| {
                let key = row.get(&group.name).filter(|key| !key.is_null()).map_or_else(
                    || "missing".to_owned(),
                    |key| key.as_str().map_or_else(|| key.to_string(), str::to_owned),
                );
                // A number would run into the figure beside it.
                let key = if key.parse::<f64>().is_ok() { format!("{} {key}:", group.label) } else { key };
                Some(format!("{} **{}**", plain(&key), figure(row)?))
            });
        let said = said.collect::<Option<Vec<_>>>().filter(|said| !said.is_empty())?;
        let lead = match &self.reading.measure {
            _ if said.len() < self.rows.len() => "Leading: ".to_owned(),
            Measure::Summary { statistics, .. } if statistics.len() != 1 => {
                format!("{}: ", capitalised(statistics.first().unwrap_or(&Statistic::Mean).title()))
            }
            _ => String::new(),
        };
        Some(format!(" {lead}{}.", said.join("; ")))
    }

    fn count(&self) -> String {
        if self.whole.is_none() && !self.rows.is_empty() {
            return format!("Subjects {} who {}", self.among(), plain(&self.words.predicate(self.reading)));
        }
        let (subjects, denominator) = (self.of("subjects").unwrap_or(0.0), self.of("denominator").unwrap_or(0.0));
        let of_whom = format!("of {denominator} ({:.1}%) {}", self.of("percent").unwrap_or(0.0), self.among());
        let predicate = plain(&self.words.predicate(self.reading));
        let records_name = &self.binding.plan.records_name;
        // A result by worst severity holds only each subject's worst records.
        let is_of_worst = self.reading.groups.iter().any(|group| matches!(group, Grouping::Worst(_)));
        let records = self.of(records_name).filter(|_| !is_of_worst).map(|records| counted(records, records_name));
        let in_whom = format!("{} {of_whom} {predicate}", counted(subjects, "subjects"));
        let is_ranked_listing = matches!(self.reading.measure, Measure::List(_)) && self.reading.top.is_some();
        match (&self.reading.measure, records) {
            _ if denominator == 0.0 && !self.reading.cohort.is_empty() => {
                format!("There are **0 subjects** {}", self.among())
            }
            _ if is_ranked_listing => format!(
                "**{}** {} {}",
                counted(self.rows.len() as f64, "subjects"),
                self.among(),
                if self.rows.len() == 1 { "is listed" } else { "are listed" }
            ),
            (Measure::Distinct(target), _) => {
                let distinct = self.of("sites").or(self.of("terms")).unwrap_or(0.0);
                format!(
                    "**{distinct}** different values of {}, in {}",
                    plain(&self.words.target(self.reading, target)),
                    if predicate.is_empty() {
                        format!("{} {}", counted(subjects, "subjects"), self.among())
                    } else {
                        in_whom.replacen(&predicate, &format!("who {predicate}"), 1)
                    }
                )
            }
            _ if predicate.is_empty() => format!(
                "There {} **{}** {}",
                if subjects == 1.0 { "is" } else { "are" },
                counted(subjects, "subjects"),
                self.among()
            ),
            (Measure::Count(Unit::Records) | Measure::List(Unit::Records), Some(records)) => {
                format!("**{records}**: {in_whom}")
            }
            (measure, records) => {
                let verdict = if *measure != Measure::Exists {
                    ""
                } else if subjects > 0.0 {
                    "Yes. "
                } else {
                    "No. "
                };
                let records =
                    records.filter(|_| subjects > 0.0).map(|records| format!(" ({records})")).unwrap_or_default();
                format!("{verdict}**{}** {of_whom} {predicate}{records}", counted(subjects, "subjects"))
            }
        }
    }

    fn share(&self) -> String {
        let name = &self.binding.plan.records_name;
        let question = self.words.question(&Reading {
            measure: self.reading.measure.clone(),
            records: self.reading.records.clone(),
            ..Reading::default()
        });
        let of_what = plain(question.trim_start_matches("What percent of ").trim_end_matches('?'));
        match self.of(name).zip(self.of("denominator")) {
            Some((part, whole)) => {
                format!("**{part}** of {whole} ({:.1}%) {of_what}, {}", self.of("percent").unwrap_or(0.0), self.among())
            }
            None => format!("Percents are of {name} {}", self.among()),
        }
    }

    fn unit(&self) -> String {
        let is_timed = matches!(self.reading.measure, Measure::Survival { .. });
        let written = |unit: &String| format!(" {}", plain(&if is_timed { unit.to_lowercase() } else { unit.clone() }));
        self.binding.unit.as_ref().map(written).unwrap_or_default()
    }

    fn summary(&self, statistics: &[Statistic]) -> String {
        let what = format!("{}, {}", capitalised(&plain(&self.words.measured(self.reading))), self.among());
        let Some(n) = self.of("n") else {
            return if self.rows.is_empty() { format!("{what}: there are no values") } else { what };
        };
        let figure = |name: &str| self.of(name).map(rounded);
        let said = [
            if statistics.is_empty() { &[Statistic::Mean, Statistic::Sd, Statistic::Median][..] } else { &[] },
            statistics,
        ]
        .concat();
        let figures = said.into_iter().filter_map(|statistic| {
            let value = match statistic {
                Statistic::Mean => figure("mean")?,
                Statistic::Sd => figure("sd")?,
                Statistic::Median => figure("median")?,
                Statistic::Quartiles => format!("{} to {}", figure("q1")?, figure("q3")?),
                Statistic::Min => figure("min")?,
                Statistic::Max => figure("max")?,
                Statistic::Sum => figure("sum")?,
            };
            Some(format!("{} **{value}{}**", statistic.title(), self.unit()))
        });
        if n == 0.0 {
            format!("{what}: there are no values")
        } else {
            format!("{what}: {} (n = {n})", figures.collect::<Vec<_>>().join(", "))
        }
    }

    fn survival(&self, at: Option<(f64, sage_plan::TimeUnit)>) -> String {
        let what = format!("{}, {}", capitalised(&plain(&self.words.measured(self.reading))), self.among());
        let Some((events, subjects)) = self.of("events").zip(self.of("subjects")) else { return what };
        let estimate = match at {
            Some((time, unit)) => self.of("percent").map_or_else(
                || format!("no one was followed to {time} {}", unit.name()),
                |percent| format!("**{percent:.1}%** event-free at {time} {}", unit.name()),
            ),
            None => self.of("median").map_or_else(
                || "median **not reached**".to_owned(),
                |median| format!("median **{}{}**", rounded(median), self.unit()),
            ),
        };
        format!("{what}: Kaplan-Meier {estimate} ({} in {})", counted(events, "events"), counted(subjects, "subjects"))
    }
}
