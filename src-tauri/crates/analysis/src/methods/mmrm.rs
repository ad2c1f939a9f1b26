//! The mixed model for repeated measures.

use sage_api::{Figure, GridCell, Measure, Row};
use sage_catalog::Catalog;
use sage_plan::algebra::{Group, Plan, Purpose};
use sage_plan::sql::VALUE;
use sage_statistics::{AtVisit, Observed, Unfit, mmrm};

use super::model::{self, Fitted, numbered};
use super::{Analysed, Effect, Method, Work, welch};
use crate::rows::{Key, key, label, number, rows_by, text};
use crate::tables::{Cells, Lines};
use crate::{Computed, figures};

pub struct Mmrm<'a> {
    pub every_visit: &'a Plan,
    pub at: Option<&'a str>,
}

/// One group at one visit: a row of its values, how many there are, and the model's estimates.
type Cell<'a> = (&'a Row, usize, AtVisit);

/// The values of a group that these rows have, in that group's order.
fn levels(rows: &[&Row], group: &Group) -> Vec<String> {
    let mut levels: Vec<_> = rows.iter().filter_map(|row| text(row, &group.name)).collect();
    levels.sort_by_cached_key(|own| (group.order.iter().position(|known| known == own), own.clone()));
    levels.dedup();
    levels
}

fn fit<'a>(work: &Work, mut rows: Vec<&'a Row>, arm: &Group, visit: &Group) -> Result<Vec<Cell<'a>>, Unfit> {
    rows.retain(|row| text(row, &arm.name).is_some());
    let (arms, visits) = (levels(&rows, arm), levels(&rows, visit));
    let places = |levels: &[String], name: &str| {
        Vec::from_iter(
            rows.iter().filter_map(|row| levels.iter().position(|own| Some(own) == text(row, name).as_ref())),
        )
    };
    let (groups, times) = (places(&arms, &arm.name), places(&visits, &visit.name));
    let control = arms.iter().position(|own| Some(own) == work.statistics.control.as_ref()).ok_or(Unfit::TooFew)?;
    let fitted = Fitted { rows, groups, control };
    let each =
        numbered(fitted.rows.iter().map(|row| row.get("subject"))).into_iter().zip(&times).zip(fitted.numbers(VALUE));
    let observed = Vec::from_iter(each.map(|((subject, visit), value)| Observed { subject, visit: *visit, value }));
    let fit = mmrm(&observed, fitted.terms(&fitted.covariates(work.statistics.covariates())), work.level)?;
    let mut cells = Vec::new();
    for (time, estimates) in fit.visits.into_iter().enumerate() {
        for (group, own) in estimates.into_iter().enumerate() {
            let rows: Vec<_> =
                (0..times.len()).filter(|row| (times[*row], fitted.groups[*row]) == (time, group)).collect();
            cells.extend(rows.first().map(|first| (fitted.rows[*first], rows.len(), own)));
        }
    }
    Ok(cells)
}

impl Mmrm<'_> {
    fn visit(&self) -> Option<&Group> {
        self.every_visit.groups.iter().find(|group| group.purpose == Purpose::Visit)
    }

    fn set(&self, analysed: &mut Analysed, work: &Work, visit: &Group, (values, n, own): Cell) {
        let groups: Vec<_> = work.plan.groups.iter().collect();
        let is_shown = self.at.is_none_or(|at| text(values, &visit.name).as_deref() == Some(at));
        if let Some(place) = analysed.rows.iter().position(|row| is_shown && key(row, &groups) == key(values, &groups))
        {
            if Measure::N.count(&analysed.rows[place]) != n as u64 {
                analysed.fault = Some("The model's values are not those that the summary counted.".to_owned());
            }
            analysed.set(place, Measure::AdjustedMean, own.mean.map(|mean| mean.estimate));
            analysed.set_difference(place, Measure::Estimate, own.difference, 1.0);
            analysed.set(place, Measure::Df, own.df);
        }
        let keys = self
            .every_visit
            .groups
            .iter()
            .filter_map(|group| Some((group.name.clone(), values.get(&group.name)?.clone())));
        let interval = own.mean.and_then(|mean| mean.interval);
        let figures = [
            (Measure::N, Some(n as f64)),
            (Measure::Mean, own.mean.map(|mean| mean.estimate)),
            (Measure::CiLow, interval.map(|own| own.low)),
            (Measure::CiHigh, interval.map(|own| own.high)),
        ];
        analysed
            .drawn
            .push(keys.chain(figures.map(|(measure, figure)| (measure.name().to_owned(), figure.into()))).collect());
    }
}

impl Method for Mmrm<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        use Measure::{AdjustedMean, CiHigh, CiLow, Df, Estimate, PValue, Se};
        let groups = &self.every_visit.groups;
        let arm = groups.iter().find(|group| Some(&group.name) == work.statistics.compared.as_ref());
        let Some((arm, visit)) = arm.zip(self.visit()).filter(|_| work.pairs().next().is_some()) else { return };
        analysed.add(&[AdjustedMean, Estimate, Se, Df, CiLow, CiHigh, PValue]);
        analysed.describe(format!(
            "MMRM: one model of the results at {}, on visit, group by visit, {}. It is fitted by REML, with an unstructured \
             covariance, and its <level> intervals and tests take Satterthwaite's degrees of freedom. Least-squares means \
             hold each number at its mean and weigh a factor's levels equally.",
            sage_plan::english::listed(&levels(&Vec::from_iter(work.every_value), visit), "and"),
            model::terms(work.statistics.covariates())
        ));
        analysed.model = Some(model::formula(work, VALUE, &visit.name, &format!(" + us({} | subject)", visit.name)));
        let apart: Vec<_> = groups.iter().filter(|group| ![arm, visit].contains(group)).collect();
        let fits: Vec<(Key, _)> = rows_by(work.every_value, &apart)
            .into_iter()
            .map(|(key, rows)| (key, fit(work, rows, arm, visit)))
            .collect();
        for (key, fit) in fits {
            match fit {
                Ok(cells) => cells.into_iter().for_each(|cell| self.set(analysed, work, visit, cell)),
                Err(unfit) => analysed.warn_of_unfit(&label(&key), unfit),
            }
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect { lead: "MMRM difference", ..welch::EFFECT })
    }

    fn lines(&self, lines: &mut Lines) {
        lines.usual();
        lines.measure("Least-squares mean", Measure::AdjustedMean);
    }

    fn cells(&self, _: Computed) -> Option<Cells> {
        Some(Cells::new("Least-squares mean [n]", |result, row| {
            GridCell::new(
                format!("{} [{}]", result.write(row, Measure::AdjustedMean), Measure::N.count(row)),
                result.opens(row),
            )
        }))
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        let Some(visit) = self.visit().filter(|_| self.at.is_none() || !result.has_subgroups()) else {
            return figures::usual(result, catalog);
        };
        let interval =
            |row: &Row| Some(sage_api::Interval { low: number(row, "ci_low")?, high: number(row, "ci_high")? });
        figures::over_visits(result, catalog, (&result.analysed.drawn, visit), "least-squares mean", interval)
    }
}
