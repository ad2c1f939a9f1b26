//! Subjects who change treatment, and the records that say which treatment they were on.

use sage_catalog::values::plain_words;
use sage_catalog::{Catalog, Column, Dataset, Kind, Repair, Role, Topic};

use super::{Found, Site, addition, stating};
use crate::sql;

const MOST_PERIODS: u64 = 12;

/// In SDTM a crossover's arms name several treatments, and the dosing records give one for each epoch.
fn given_by_epoch(study: &Catalog) -> Option<String> {
    let table = study.subject_table().filter(|table| !table.is_adam())?;
    let has_epochs = |dataset: &&Dataset| dataset.column("EPOCH").is_some_and(|epoch| epoch.distinct > 1);
    study.preferred(Topic::Events).filter(has_epochs)?;
    let exposure = study.preferred(Topic::Exposure).filter(has_epochs)?;
    let (treatment, start) =
        (exposure.role(Role::Term)?, exposure.role(Role::StartDate).or(exposure.role(Role::StartDay))?);
    let is_sequence =
        |arm: &str| treatment.texts().filter(|own| plain_words(arm).contains(&plain_words(own))).count() > 1;
    let (subject, name) = (sql::role(exposure, Role::SubjectId), sql::name(&treatment.name));
    table.role(Role::PlannedArm)?.texts().any(is_sequence).then(|| {
        format!(
            "(SELECT {subject} AS subject, \"EPOCH\" AS stage, min({name}) AS treatment, count(DISTINCT {name}) AS given, \
             row_number() OVER (PARTITION BY {subject} ORDER BY min({})) AS place \
             FROM main.{} GROUP BY {subject}, \"EPOCH\") AS periods",
            sql::name(&start.name),
            sql::name(&exposure.relation)
        )
    })
}

pub(super) fn treatments_from_exposure(site: &mut Site) -> Found<()> {
    let Some(periods) = given_by_epoch(site.study).filter(|_| site.is_subject_table()) else { return Ok(()) };
    let query = format!("SELECT CASE WHEN max(given) = 1 THEN max(place) ELSE 0 END FROM {periods}");
    let count @ 2..=MOST_PERIODS = sql::count(site.db, &query)? else { return Ok(()) };
    let (own, mut rewrites) = (sql::role(&site.dataset, Role::SubjectId), Vec::new());
    for period in 1..=count {
        let name = format!("TRT{period:02}A");
        rewrites.push(addition(
            &name,
            format!("(SELECT treatment FROM {periods} WHERE subject = {own} AND place = {period})"),
        ));
        site.expect_column(&name, &format!("Treatment received in period {period}"), Kind::Text);
    }
    let text = "Each period's treatment is taken from the dosing records of its epoch.".to_owned();
    site.repair([Repair { rewrites, rows: None, statements: stating(text) }])
}

pub(super) fn treatment_from_epoch(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let applies = site.study.period_arms(Role::ActualArm).len() > 1
        && dataset.column("EPOCH").is_some()
        && dataset.column("TRTA").is_none()
        && dataset.topic() != Topic::Disposition;
    let Some(periods) = given_by_epoch(site.study).filter(|_| applies) else { return Ok(()) };
    let own = sql::role(dataset, Role::SubjectId);
    let sql =
        format!("(SELECT min(treatment) FROM {periods} WHERE subject = {own} AND upper(stage) = upper(\"EPOCH\"))");
    site.expect_column("TRTA", "Treatment received", Kind::Text);
    site.repair([Repair { rewrites: vec![addition("TRTA", sql)], ..Repair::default() }])
}

fn subjects_change_treatment(site: &mut Site) -> Found<()> {
    let own = Catalog::of(vec![site.dataset.clone()]);
    let pairs = [Role::ActualArm, Role::PlannedArm].into_iter().flat_map(|role| {
        let arms: Vec<_> = own.period_arms(role).into_iter().map(sql::as_text).collect();
        arms.iter().skip(1).map(|later| format!(" OR {later} <> {}", arms[0])).collect::<Vec<_>>()
    });
    let query = format!("SELECT count(*) FROM {} WHERE FALSE{}", site.source(), pairs.collect::<String>());
    site.dataset.shape.follows_periods = sql::count(site.db, &query)? > 0;
    Ok(())
}

/// Records follow periods where some were made on another treatment than their subject's first.
pub(super) fn records_follow_periods(site: &mut Site) -> Found<()> {
    let (dataset, study) = (&site.dataset, site.study);
    if site.is_subject_table() {
        return subjects_change_treatment(site);
    }
    let Some(table) = study.subject_table().filter(|_| study.changes_treatment()) else { return Ok(()) };
    let by_role = [(Role::ActualArm, "TRTA"), (Role::PlannedArm, "TRTP")].map(|(role, own)| {
        let own = dataset.column(own).filter(|own| !own.is_empty());
        (study.period_arms(role), own)
    });
    let with_periods = || by_role.iter().filter(|(arms, _)| arms.len() > 1);
    let Some((arms, own)) = with_periods().find(|(_, own)| own.is_some()).or(with_periods().next()) else {
        return Ok(());
    };
    let arms: Vec<_> = arms.iter().map(|arm| format!("s.{}::VARCHAR", sql::name(&arm.name))).collect();
    let period = dataset.role(Role::Period).map(|period| format!("try_cast(r.{} AS BIGINT)", sql::name(&period.name)));
    let by_period = period.as_ref().map(|period| format!("[{}][{period}]", arms.join(", ")));
    let Some(treatment) = own.map(|own| format!("r.{}::VARCHAR", sql::name(&own.name))).or(by_period) else {
        return Ok(());
    };
    let in_period = |(arm, number): (&String, usize)| match &period {
        Some(period) => format!("bool_and({period} = {number})"),
        None => format!("bool_and({treatment} IS NULL OR {treatment} IS NOT DISTINCT FROM {arm})"),
    };
    let cases: String =
        arms.iter().zip(1..).map(|one| format!(" WHEN {} THEN {}", in_period(one), one.1 - 1)).collect();
    let by_value = |column: Option<&Column>| {
        let query = format!(
            "SELECT {}, coalesce(bool_or({treatment} <> {} AND {treatment} IN ({})), FALSE), CASE{cases} END
            FROM {} AS r JOIN {} AS s ON r.{} = s.{} GROUP BY 1",
            column.map_or("NULL::VARCHAR".into(), |column| format!("r.{}::VARCHAR", sql::name(&column.name))),
            arms[0],
            arms[1..].join(", "),
            site.source(),
            sql::source(table),
            sql::role(dataset, Role::SubjectId),
            sql::role(table, Role::SubjectId),
        );
        sql::rows::<(Option<String>, bool, Option<usize>)>(site.db, &query, |row| row.try_into())
    };
    let visits = by_value(dataset.role(Role::Visit))?;
    let mut named = Vec::new();
    for column in ["APERIODC", "APHASE", "EPOCH"].into_iter().filter_map(|name| dataset.column(name)) {
        named.extend(by_value(Some(column))?.into_iter().filter_map(|(name, _, period)| name.zip(period)));
    }
    let shape = &mut site.dataset.shape;
    shape.follows_periods = visits.iter().any(|(_, is_later, _)| *is_later);
    shape.visit_periods =
        visits.into_iter().filter_map(|(visit, _, period)| Some((visit.unwrap_or_default(), period?))).collect();
    shape.named_periods = named.into_iter().collect();
    Ok(())
}
