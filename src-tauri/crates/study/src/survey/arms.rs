//! Who was treated, who has an arm, and where the subject table says what became of them.

use sage_catalog::values::{is_screen_failure, is_unassigned, mentions, yes_or_no};
use sage_catalog::{Column, Kind, Repair, Role, Topic};

use super::{Found, Site, addition, rewrite, stating};
use crate::sql;

/// The reference dates may be those of randomisation, so the dosing records say who was dosed, and when.
pub(super) fn first_dose_from_exposure(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let is_known = dataset.role(Role::FirstDose).is_some_and(|date| date.name != "RFSTDTC");
    let exposure = site.study.about(Topic::Exposure).into_iter().find(|own| own.role(Role::StartDate).is_some());
    let Some(exposure) = exposure.filter(|_| site.is_subject_table() && !is_known) else { return Ok(()) };
    let not_given =
        exposure.role(Role::Occurred).map(|flag| sql::is_one_of(flag, |text| yes_or_no(text) == Some(false)));
    let given = format!("({}) IS NOT TRUE", not_given.unwrap_or("FALSE".into()));
    let (subject, own) = (sql::role(exposure, Role::SubjectId), sql::role(dataset, Role::SubjectId));
    let date = |role| exposure.role(role).map_or("NULL::DATE".into(), sql::as_date);
    let doses = format!(
        "(SELECT {subject} AS subject, {} AS first_day, {} AS last_day FROM main.{} WHERE {given}) AS doses",
        date(Role::StartDate),
        date(Role::EndDate),
        sql::name(&exposure.relation)
    );
    let mut wanted = vec![("TRTSDT", "Date of first dose", "min(first_day)")];
    if dataset.role(Role::LastDose).is_none() {
        wanted.push(("TRTEDT", "Date of last dose", "max(coalesce(last_day, first_day))"));
    }
    wanted.retain(|(name, ..)| dataset.column(name).is_none());
    let text = format!("{} has no date of first dose, so dosing dates are taken from {}.", dataset.name, exposure.name);
    let mut rewrites = Vec::new();
    for (name, label, pick) in wanted {
        rewrites.push(addition(name, format!("(SELECT {pick} FROM {doses} WHERE subject = {own})")));
        site.expect_column(name, label, Kind::Date);
    }
    site.repair([Repair { rewrites, rows: None, statements: stating(text) }])
}

/// A subject who was neither assigned nor treated is in no arm, whatever the arm column says. One who was assigned
/// and not treated has no actual arm but their planned one.
pub(super) fn no_arm_unless_assigned(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let flag = |role| dataset.role(role).map(|flag| sql::is_one_of(flag, |text| yes_or_no(text) == Some(true)));
    let dated = |role| dataset.role(role).map(|date| format!("{} IS NOT NULL", sql::name(&date.name)));
    let any =
        |signs: Vec<Option<String>>| signs.into_iter().flatten().reduce(|left, right| format!("{left} OR {right}"));
    let treated = any(vec![flag(Role::SafetyFlag), dated(Role::FirstDose)]);
    let Some(treated) = treated.filter(|_| site.is_subject_table()) else { return Ok(()) };
    let flags = [Role::RandomizedFlag, Role::IntentToTreatFlag].map(flag);
    let assigned = any(flags.into_iter().chain([dated(Role::RandomizationDate)]).collect());
    let says_so = |name, fits: fn(&str) -> bool| dataset.column(name).map(|column| sql::is_one_of(column, fits));
    let has_no_arm = |reason: &str| is_unassigned(reason) && !mentions(reason, &["not treated"]);
    let failed = any(vec![
        says_so("ARMNRS", is_screen_failure),
        says_so("ARMCD", is_screen_failure),
        says_so("SCRFFL", |text| yes_or_no(text) == Some(true)),
        dataset.role(Role::StudyExitReason).map(|reason| sql::is_one_of(reason, is_screen_failure)),
    ]);
    // An intent-to-treat flag alone may leave out subjects who were randomised.
    let is_conclusive = dataset.role(Role::RandomizedFlag).or(dataset.role(Role::RandomizationDate)).is_some();
    let never_assigned = assigned.filter(|_| is_conclusive).map(|assigned| format!("({assigned}) IS NOT TRUE"));
    let unassigned = any(vec![says_so("ARMNRS", has_no_arm), says_so("ARMCD", has_no_arm), never_assigned]);
    let [failed, unassigned] = [failed, unassigned].map(|sign| sign.unwrap_or("FALSE".into()));

    let mut rewrites = Vec::new();
    for role in [Role::PlannedArm, Role::ActualArm] {
        let Some(arm) = dataset.role(role).filter(|arm| arm.kind == Kind::Text) else { continue };
        let (name, is_marked) = (sql::name(&arm.name), sql::is_one_of(arm, is_unassigned));
        let planned = dataset.role(Role::PlannedArm).filter(|_| role == Role::ActualArm);
        let untreated = planned.map(|planned| format!(" WHEN {name} <> {} THEN NULL", sql::name(&planned.name)));
        let sql = format!(
            "CASE WHEN {treated} OR {is_marked} OR {name} IS NULL THEN {name} WHEN {failed} THEN 'Screen Failure' \
             WHEN {unassigned} THEN 'Not Assigned'{} ELSE {name} END",
            untreated.unwrap_or_default()
        );
        let changed = format!("SELECT count(*) FROM {} WHERE {name} IS DISTINCT FROM ({sql})", site.source());
        rewrites.extend((sql::count(site.db, &changed)? > 0).then(|| rewrite(&arm.name, sql)));
    }
    let text = "Some subjects have an arm in the data that they were neither assigned nor given. They are in no arm.";
    site.repair([Repair { rewrites, rows: None, statements: stating(text.to_owned()) }])
}

/// With no standard status, the one column whose values are all the ways to stand in a study is the status.
pub(super) fn status_by_its_values(site: &mut Site) -> Found<()> {
    const STATUSES: [&str; 9] =
        ["complet", "ongoing", "active", "discontinu", "withdr", "terminat", "early term", "screen", "drop"];
    let dataset = &site.dataset;
    let has_role = |column: &Column| Role::ALL.iter().any(|role| dataset.candidates(*role).any(|own| own == column));
    let is_status = |column: &Column| {
        column.values.len() > 1
            && column.texts().all(|text| mentions(text, &STATUSES))
            && column.texts().any(|text| mentions(text, &STATUSES[..2]))
            && !mentions(column.title(), &["treatment", "period", "phase", "part", "eot", "trt"])
            && !has_role(column)
    };
    let found: Vec<_> = (0..dataset.columns.len()).filter(|place| is_status(&dataset.columns[*place])).collect();
    if let ([only], true, None) = (found.as_slice(), site.is_subject_table(), dataset.role(Role::StudyStatus)) {
        site.dataset.columns[*only].inferred_role = Some(Role::StudyStatus);
    }
    Ok(())
}

/// What DM and its supplement say of a subject, where ADSL does not.
pub(super) fn demographics_from_dm(site: &mut Site) -> Found<()> {
    const BASICS: [Role; 5] = [Role::Sex, Role::Race, Role::Ethnicity, Role::Country, Role::Site];
    let dataset = &site.dataset;
    let Some(dm) = site.study.dataset("DM").filter(|dm| site.is_subject_table() && dm.name != dataset.name) else {
        return Ok(());
    };
    let is_lacking = |column: &&Column| {
        let is_basic = BASICS.iter().any(|role| dm.role(*role) == Some(column) && dataset.role(*role).is_none());
        let is_further_race = column.supplement.is_some() && column.name.starts_with("RACE");
        (is_basic || is_further_race) && !column.is_empty() && dataset.column(&column.name).is_none()
    };
    let (own, theirs) = (sql::role(dataset, Role::SubjectId), sql::role(dm, Role::SubjectId));
    let borrowed: Vec<_> = dm.columns.iter().filter(is_lacking).collect();
    let repair = |column: &&Column| {
        let rows = format!(
            "SELECT {theirs} AS subject, {} AS given FROM main.{}",
            sql::name(&column.name),
            sql::name(&dm.relation)
        );
        Repair {
            rewrites: vec![addition(
                &column.name,
                format!("(SELECT min(given) FROM ({rows}) AS demographics WHERE subject = {own})"),
            )],
            ..Repair::default()
        }
    };
    let repairs: Vec<_> = borrowed.iter().map(repair).collect();
    borrowed.iter().for_each(|column| site.expect_column(&column.name, column.title(), column.kind));
    site.repair(repairs)
}
