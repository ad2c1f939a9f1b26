//! The one sentence of an answer. Its numbers come from the result, and its words from the reading.

pub use sage_analysis::plain;
use sage_api::Measure::{
    self as Figure, Denominator, Events, Max, Mean, Median, Min, N, Percent, Q1, Q3, Sd, Subjects, Sum,
};
use sage_api::{Precision, Row};
use sage_plan::algebra::Purpose;
use sage_plan::english::{Words, capitalised, listed};
use sage_plan::{Binding, Grouping, Measure, Reading, Statistic, Unit};

const MOST_GROUPS_SAID: usize = 4;

pub fn counted(number: f64, plural: &str) -> String {
    format!("{number} {}", if number == 1.0 { plural.trim_end_matches('s') } else { plural })
}

pub struct Facts<'a> {
    pub words: Words<'a>,
    pub reading: &'a Reading,
    pub binding: &'a Binding,
    pub rows: &'a [Row],
    /// The measures over all groups, or the only row.
    pub whole: Option<&'a Row>,
    pub precision: &'a Precision,
}

impl Facts<'_> {
    fn of(&self, measure: Figure) -> Option<f64> {
        measure.of(self.whole?)
    }

    /// As the table has it.
    fn written(&self, row: Option<&Row>, measure: Figure) -> Option<String> {
        measure.of(row?).and(Some(self.precision.write(row?, measure)))
    }

    fn percentile(&self, row: &Row, statistic: Statistic) -> Option<String> {
        Some(self.precision.write_column(row, &Figure::Percentile.at(statistic.percent()?)))
    }

    /// " (6.3%)". There is no percent of no one.
    fn percent(&self, row: Option<&Row>) -> String {
        self.written(row, Percent).map(|percent| format!(" ({percent}%)")).unwrap_or_default()
    }

    fn records(&self) -> Figure {
        self.binding.plan.records_name.parse().unwrap_or(Figure::Records)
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
        let is_difference = self.rows.iter().any(|row| {
            [Figure::Se, Figure::Correlation, Figure::HazardRatio].iter().any(|own| row.contains_key(own.name()))
        });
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
            let of = |measure| self.written(Some(row), measure);
            match &self.reading.measure {
                Measure::Summary { statistics, .. } => of(match statistics.first() {
                    None | Some(Statistic::Mean) => Mean,
                    Some(Statistic::Median) => Median,
                    Some(Statistic::Min) => Min,
                    Some(Statistic::Max) => Max,
                    Some(Statistic::Sum) => Sum,
                    Some(Statistic::GeometricMean) => Figure::GeometricMean,
                    Some(own @ Statistic::Percentile(_)) => return self.percentile(row, *own),
                    Some(Statistic::Sd | Statistic::Quartiles) => return None,
                }),
                Measure::Survival { at: None, .. } => {
                    Some(of(Median).map_or_else(|| "not reached".to_owned(), |median| median + &self.unit()))
                }
                Measure::Count(Unit::Records) => Some(counted(self.records().of(row)?, self.records().name())),
                Measure::Count(Unit::Subjects) if is_everyone => of(Subjects),
                Measure::Count(Unit::Subjects) => {
                    Some(format!("{} of {} ({}%)", of(Subjects)?, of(Denominator)?, of(Percent)?))
                }
                _ => None,
            }
        };
        let said = self
            .rows
            .iter()
            .take(if self.rows.len() <= MOST_GROUPS_SAID { MOST_GROUPS_SAID } else { 3 * usize::from(is_ranked) })
            .map(|row| {
                let key = row
                    .get(&group.name)
                    .filter(|key| !key.is_null())
                    .map_or_else(|| "missing".to_owned(), |key| sage_api::numbers::held(Some(key)));
                // A number would run into the figure beside it.
                let key = if key.parse::<f64>().is_ok() { format!("{} {key}:", group.label) } else { key };
                Some(format!("{} **{}**", plain(&key), figure(row)?))
            });
        let said = said.collect::<Option<Vec<_>>>().filter(|said| !said.is_empty())?;
        let lead = match &self.reading.measure {
            _ if said.len() < self.rows.len() => "Leading: ".to_owned(),
            Measure::Summary { statistics, .. } if statistics.len() != 1 => {
                format!("{}: ", capitalised(&statistics.first().unwrap_or(&Statistic::Mean).title()))
            }
            _ => String::new(),
        };
        Some(format!(" {lead}{}.", said.join("; ")))
    }

    fn count(&self) -> String {
        if self.whole.is_none() && !self.rows.is_empty() {
            return format!("Subjects {} who {}", self.among(), plain(&self.words.predicate(self.reading)));
        }
        let (subjects, denominator) = (self.of(Subjects).unwrap_or(0.0), self.of(Denominator).unwrap_or(0.0));
        let of_whom = format!("of {denominator}{} {}", self.percent(self.whole), self.among());
        let predicate = plain(&self.words.predicate(self.reading));
        let records_name = &self.binding.plan.records_name;
        // A result by worst severity holds only each subject's worst records.
        let is_of_worst = self.reading.groups.iter().any(|group| matches!(group, Grouping::Worst(_)));
        let records = self.of(self.records()).filter(|_| !is_of_worst).map(|records| counted(records, records_name));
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
                let distinct = self.of(Figure::Sites).or(self.of(Figure::Terms)).unwrap_or(0.0);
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
        match self.of(self.records()).zip(self.of(Denominator)) {
            Some((part, whole)) => {
                format!("**{part}** of {whole}{} {of_what}, {}", self.percent(self.whole), self.among())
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
        let is_correlated = self.reading.method().is_some_and(sage_plan::Method::correlates);
        if is_correlated || self.reading.method() == Some(sage_plan::Method::Mmrm) {
            return what + &self.of(N).filter(|_| is_correlated).map(|n| format!(" (n = {n})")).unwrap_or_default();
        }
        let Some(n) = self.of(N) else {
            return if self.rows.is_empty() { format!("{what}: there are no values") } else { what };
        };
        let figure = |measure| self.written(self.whole, measure);
        let said = [
            if statistics.is_empty() { &[Statistic::Mean, Statistic::Sd, Statistic::Median][..] } else { &[] },
            statistics,
        ]
        .concat();
        let figures = said.into_iter().filter_map(|statistic| {
            let value = match statistic {
                Statistic::Mean => figure(Mean)?,
                Statistic::Sd => figure(Sd)?,
                Statistic::Median => figure(Median)?,
                Statistic::Quartiles => format!("{} to {}", figure(Q1)?, figure(Q3)?),
                Statistic::Min => figure(Min)?,
                Statistic::Max => figure(Max)?,
                Statistic::Sum => figure(Sum)?,
                Statistic::GeometricMean => figure(Figure::GeometricMean)?,
                Statistic::Percentile(_) => self.percentile(self.whole?, statistic)?,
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
        let is_follow_up = self.reading.method() == Some(sage_plan::Method::FollowUp);
        let (what, how) = if is_follow_up {
            (format!("Follow-up for {}, {}", plain(&self.words.measured(self.reading)), self.among()), "reverse ")
        } else {
            (what, "")
        };
        let Some((events, subjects)) = self.of(Events).zip(self.of(Subjects)) else { return what };
        let estimate = match at {
            Some((time, unit)) => self.written(self.whole, Percent).map_or_else(
                || format!("no one was followed to {time} {}", unit.name()),
                |percent| format!("**{percent}%** event-free at {time} {}", unit.name()),
            ),
            None => self.written(self.whole, Median).map_or_else(
                || "median **not reached**".to_owned(),
                |median| format!("median **{median}{}**", self.unit()),
            ),
        };
        format!(
            "{what}: {how}Kaplan-Meier {estimate} ({} in {})",
            counted(events, "events"),
            counted(subjects, "subjects")
        )
    }
}
