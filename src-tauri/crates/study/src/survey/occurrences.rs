//! The shape of events, and of disposition records.

use std::collections::BTreeMap;

use sage_catalog::repair::{EPISODE, FINAL_OUTCOME, RECORD_ORDER};
use sage_catalog::values::{is_before_treatment, mentions, yes_or_no};
use sage_catalog::{Coding, Kind, Repair, Role, Topic, ValueCount};

use super::{Found, Site, addition};
use crate::sql;

/// The commonest limit on treatment-emergent events, in days after the last dose.
const USUAL_WINDOW: f64 = 30.0;

/// A column's own list stops at a limit, and a term that is not listed would pass for one that was never recorded.
pub(super) fn every_term(site: &mut Site) -> Found<()> {
    type Level = fn(&Coding) -> &Option<String>;
    let levels: [(Role, Level); 2] =
        [(Role::Term, |coding| &coding.term), (Role::ReportedTerm, |coding| &coding.reported)];
    for (role, level) in levels {
        let dataset = &mut site.dataset;
        let unlisted = dataset.role(role).filter(|column| !column.is_listed()).map(|column| column.name.clone());
        for column in dataset.columns.iter_mut().filter(|column| Some(&column.name) == unlisted.as_ref()) {
            let mut counts: BTreeMap<&String, u64> = BTreeMap::new();
            for (term, rows) in dataset.codings.iter().filter_map(|coding| Some((level(coding).as_ref()?, coding.rows)))
            {
                *counts.entry(term).or_default() += rows;
            }
            column.values = counts.into_iter().map(|(value, rows)| ValueCount { value: value.clone(), rows }).collect();
            column.values.sort_by_key(|count| std::cmp::Reverse(count.rows));
        }
    }
    Ok(())
}

/// The rows of one term that share a group are one episode, and its outcome is the last row's. A row with no group
/// is an episode by itself.
pub(super) fn episodes(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    if dataset.topic() != Topic::Events {
        return Ok(());
    }
    let [subject, term] = [Role::SubjectId, Role::Term].map(|role| sql::role(dataset, role));
    let surplus = |key: &str, condition: &str| {
        let query = format!(
            "SELECT count(*) - count(DISTINCT ({subject}, {term}, {key})) FROM {} WHERE {key} IS NOT NULL AND {term} IS NOT NULL AND {condition}",
            site.source()
        );
        sql::count(site.db, &query)
    };
    let group = dataset.own_column("GRPID").map(|group| (group.name.clone(), sql::as_text(group)));
    let group = match group {
        Some((name, id)) if surplus(&id, "TRUE")? > 0 => Some((name, id)),
        _ => None,
    };
    let start = dataset.role(Role::StartDate).or(dataset.role(Role::StartDay)).map(|start| sql::name(&start.name));
    let ungrouped = group.as_ref().map_or("TRUE".into(), |(_, id)| format!("{id} IS NULL"));
    let repeated = start.map_or(Ok(0), |start| surplus(&start, &ungrouped))?;
    let outcome = dataset.role(Role::Outcome).map(|outcome| sql::name(&outcome.name));
    site.dataset.shape.repeated_occurrences = repeated;
    let Some((name, id)) = group else { return Ok(()) };
    let (order, episode) = (sql::name(RECORD_ORDER), sql::name(EPISODE));
    let first_row = format!(
        "CASE WHEN {id} IS NULL THEN {order} ELSE min({order}) OVER (PARTITION BY {subject}, {term}, {id}) END"
    );
    site.add_helpers(vec![addition(EPISODE, first_row)]);
    let last = outcome.map(|outcome| {
        addition(FINAL_OUTCOME, format!("arg_max({outcome}, {order}) OVER (PARTITION BY {subject}, {episode})"))
    });
    site.add_helpers(last.into_iter().collect());
    site.dataset.shape.episode = Some(name);
    Ok(())
}

/// Where events long after the last dose are not flagged, the flag has a window that the data show.
pub(super) fn emergent_window(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let table = site.study.subject_table().filter(|_| dataset.topic() == Topic::Events && dataset.misdated_rows == 0);
    let columns = table.and_then(|table| {
        Some((table, table.role(Role::LastDose)?, dataset.role(Role::StartDate)?, dataset.role(Role::Emergent)?))
    });
    let Some((table, last_dose, start, flag)) = columns else { return Ok(()) };
    let query = format!(
        "SELECT greatest(max(start - last_dose) FILTER (is_flagged), 0)::DOUBLE,
            (min(start - last_dose) FILTER (start > last_dose AND is_flagged IS NOT TRUE))::DOUBLE
        FROM (SELECT {} AS subject, {} AS start, {} AS is_flagged FROM {})
        JOIN (SELECT {} AS subject, {} AS last_dose FROM {}) USING (subject)",
        sql::role_as_text(dataset, Role::SubjectId),
        sql::as_date(start),
        sql::is_one_of(flag, |text| yes_or_no(text) == Some(true)),
        site.source(),
        sql::role_as_text(table, Role::SubjectId),
        sql::as_date(last_dose),
        sql::source(table),
    );
    let (latest, unflagged): (f64, Option<f64>) = site.db.query_row(&query, [], |row| row.try_into())?;
    let fits = |unflagged: f64| latest > 0.0 && (latest..unflagged).contains(&USUAL_WINDOW);
    site.dataset.shape.emergent_days = unflagged
        .filter(|unflagged| *unflagged > latest)
        .map(|unflagged| if fits(unflagged) { USUAL_WINDOW } else { latest });
    Ok(())
}

/// The epochs or periods for which subjects each have an outcome.
pub(super) fn disposition_stages(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let Some(term) = dataset.role(Role::Term).filter(|_| dataset.topic() == Topic::Disposition) else { return Ok(()) };
    let completed = sql::is_one_of(term, |text| mentions(text, &["complet"]));
    let when = dataset
        .role(Role::StartDay)
        .map_or(sql::name(RECORD_ORDER), |day| format!("TRY_CAST({} AS DOUBLE)", sql::name(&day.name)));
    let subject = sql::role(dataset, Role::SubjectId);
    let mut staged = None;
    for column in
        [dataset.role(Role::Subcategory), dataset.column("EPOCH"), dataset.role(Role::Visit)].into_iter().flatten()
    {
        let stage = sql::as_text(column);
        let query = format!(
            "SELECT stage, max(completions), max(within) FROM (
                SELECT {stage} AS stage, {when} AS moment, count(*) OVER (PARTITION BY {subject}) AS completions,
                    count(*) OVER (PARTITION BY {subject}, {stage}) AS within
                FROM {} WHERE {completed} AND {stage} IS NOT NULL
            ) GROUP BY 1 ORDER BY median(moment), 1",
            site.source()
        );
        let found: Vec<(String, u64, u64)> = sql::rows(site.db, &query, |row| row.try_into())?;
        if found.iter().any(|(stage, completions, _)| *completions > 1 || is_before_treatment(stage)) {
            let tells_them_apart = found.iter().all(|(.., within)| *within == 1);
            let mut stages: Vec<_> = found.into_iter().map(|(stage, ..)| stage).collect();
            stages.sort_by_key(|stage| (!is_before_treatment(stage), mentions(stage, &["follow"])));
            staged = Some((column.name.clone(), stages));
            if tells_them_apart {
                break;
            }
        }
    }
    site.dataset.shape.stages = staged;
    Ok(())
}

/// Findings about an event give its occurrence and its severity in rows of their own. Each row is given both.
pub(super) fn findings_about_events(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let (Some(object), Some(code), Some(result)) =
        (dataset.own_column("OBJ"), dataset.role(Role::ParameterCode), dataset.role(Role::TextValue))
    else {
        return Ok(());
    };
    let when = [Role::SubjectId, Role::Visit, Role::TimePoint, Role::StartDay]
        .into_iter()
        .filter_map(|role| dataset.role(role));
    let about = when
        .chain([object])
        .chain(["TPTREF", "LOC", "LAT"].into_iter().filter_map(|suffix| dataset.own_column(suffix)));
    let about = sql::list(about.map(|column| sql::name(&column.name)));
    let domain = object.name.trim_end_matches("OBJ");
    let wanted = [("OCCUR", "Whether it occurred"), ("SEV", "Severity")]
        .into_iter()
        .map(|(test, label)| (format!("{domain}{test}"), test, label));
    let wanted: Vec<_> =
        wanted.filter(|(name, test, _)| dataset.parameter(test).is_some() && dataset.column(name).is_none()).collect();
    let (code, result) = (sql::name(&code.name), sql::name(&result.name));
    let spread = |(name, test, _): &(String, &str, &str)| {
        addition(name, format!("max(CASE WHEN {code} = '{test}' THEN {result} END) OVER (PARTITION BY {about})"))
    };
    let rewrites = wanted.iter().map(spread).collect();
    wanted.iter().for_each(|(name, _, label)| site.expect_column(name, label, Kind::Text));
    site.repair([Repair { rewrites, ..Repair::default() }])
}
