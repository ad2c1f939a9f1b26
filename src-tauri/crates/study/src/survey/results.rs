//! Results that are not where, or not in the form that, the standard puts them.

use std::collections::BTreeMap;

use sage_catalog::repair::{KeptRows, MAY_EQUAL, OVER, Statement, UNDER};
use sage_catalog::values::{plain_words, yes_or_no};
use sage_catalog::{Column, Dataset, Kind, Parameter, Repair, Role, Structure, Topic};

use super::{Found, Site, addition, rewrite, stating};
use crate::learn::{self, bracketed_unit};
use crate::sql;

fn bare_name(parameter: &Parameter) -> String {
    let is_unit = |unit: &String| sage_catalog::units::is_unit(unit);
    let unit = bracketed_unit(&parameter.name).filter(is_unit).unwrap_or_default();
    plain_words(&parameter.name.replace(&unit, ""))
}

/// Codes of one name are one test, as when pooled trials or laboratories coded it differently. Codes that share a
/// subject's visit are left apart: they are one result twice, or two tests.
pub(super) fn one_code_for_each_test(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let Some(code) = dataset.role(Role::ParameterCode).filter(|code| code.kind == Kind::Text) else { return Ok(()) };
    let mut by_name: BTreeMap<String, Vec<&Parameter>> = BTreeMap::new();
    dataset.parameters.iter().for_each(|parameter| by_name.entry(bare_name(parameter)).or_default().push(parameter));
    let (name, mut cases, mut statements) = (sql::name(&code.name), String::new(), Vec::new());
    for mut alike in by_name.into_values().filter(|alike| alike.len() > 1) {
        alike.sort_by_key(|parameter| std::cmp::Reverse(parameter.rows));
        let (usual, codes) = (alike[0], sql::list(alike.iter().map(|parameter| sql::literal(&parameter.code))));
        let converts = |other: &&Parameter| match (&other.unit, &usual.unit) {
            (Some(from), Some(to)) => sage_catalog::units::conversion(from, to, &usual.code, &usual.name).is_some(),
            (from, to) => from == to,
        };
        let [subject, visit] = [Role::SubjectId, Role::Visit].map(|role| sql::role(dataset, role));
        let shared = format!(
            "SELECT count(*) FROM (SELECT 1 FROM {} WHERE {name} IN ({codes}) GROUP BY {subject}, {visit} HAVING count(DISTINCT {name}) > 1)",
            site.source()
        );
        if alike.iter().all(converts) && sql::count(site.db, &shared)? == 0 {
            cases += &format!(" WHEN {name} IN ({codes}) THEN {}", sql::literal(&usual.code));
            let text = format!("{} is recorded under {} codes, which are read as one test.", usual.name, alike.len());
            statements.push(Statement { parameter: Some(usual.code.clone()), text });
        }
    }
    if statements.is_empty() {
        return Ok(());
    }
    // With no column of codes the name is the code, and its unit must outlive it.
    let is_named = dataset.role(Role::ParameterName).is_some_and(|own| own.name == code.name);
    let lacks_units = is_named && dataset.candidates(Role::Unit).next().is_none();
    let mut rewrites = vec![rewrite(&code.name, format!("CASE{cases} ELSE {name} END"))];
    if lacks_units {
        let unit = |own: &Parameter| {
            Some(format!(" WHEN {} THEN {}", sql::literal(&own.code), sql::literal(own.unit.as_ref()?)))
        };
        let units: String = dataset.parameters.iter().filter_map(unit).collect();
        rewrites.push(addition("AVALU", format!("CASE {name} WHEN '' THEN ''{units} END")));
        site.expect_column("AVALU", "Unit", Kind::Text);
    }
    site.repair([Repair { rewrites, rows: None, statements }])
}

/// A result as text. One in its original unit is taken only where nothing standard was made of it.
fn result_text(dataset: &Dataset) -> Option<String> {
    let original = dataset.role(Role::OriginalValue);
    let columns = dataset.candidates(Role::Value).chain(dataset.candidates(Role::TextValue));
    let texts = columns.filter(|column| column.kind == Kind::Text && !column.is_empty() && Some(*column) != original);
    let original = original.map(|original| {
        let [value, unit, own] = [Role::Value, Role::Unit, Role::OriginalUnit].map(|role| sql::role(dataset, role));
        format!("CASE WHEN {value} IS NULL AND coalesce({unit} = {own}, TRUE) THEN {} END", sql::as_text(original))
    });
    let texts: Vec<_> = texts.map(|column| sql::name(&column.name)).chain(original).collect();
    (!texts.is_empty()).then(|| format!("trim(coalesce({}))", texts.join(", ")))
}

/// The codes of the parameters that have a row that meets a condition.
fn codes_where(site: &Site, condition: &str) -> Found<Vec<String>> {
    let code = sql::role_as_text(&site.dataset, Role::ParameterCode);
    let query =
        format!("SELECT DISTINCT {code} FROM {} WHERE {code} IS NOT NULL AND {condition} ORDER BY 1", site.source());
    sql::rows(site.db, &query, |row| row.get(0))
}

/// The number that follows one of these signs.
fn bound(text: &str, signs: &str) -> String {
    let digits = format!(r"regexp_extract({text}, '^[{signs}]\s*=?\s*(-?[0-9]*(,[0-9]{{3}})*\.?[0-9]*)(\s.*)?$', 1)");
    format!("TRY_CAST(replace({digits}, ',', '') AS DOUBLE)")
}

/// A result such as "<5" is a bound and no number, though an efficacy analysis may have given it one.
pub(super) fn bounds(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let is_bound = |text: &str| text.trim_start().starts_with(['<', '>', '≤', '≥']) || text.ends_with("LQ");
    let may_hold = |column: &Column| column.kind == Kind::Text && (!column.is_listed() || column.texts().any(is_bound));
    let has_any = dataset.candidates(Role::Value).chain(dataset.candidates(Role::TextValue)).any(may_hold);
    let text = result_text(dataset).filter(|_| dataset.structure() == Structure::Findings && has_any);
    let Some(mut text) = text else { return Ok(()) };
    if let Some(value) =
        dataset.role(Role::Value).filter(|value| value.kind == Kind::Number).map(|value| sql::name(&value.name))
    {
        // A value that lies on the wrong side of its text's bound did not come from that text.
        let contradicts = format!("{value} > 1.01 * {} OR {value} < 0.99 * {}", bound(&text, "<≤"), bound(&text, ">≥"));
        let query = format!(
            "SELECT (10 * count(*) FILTER ({contradicts}) > count({value}))::INTEGER FROM {} WHERE regexp_matches({text}, '^[<>≤≥]')",
            site.source()
        );
        if sql::count(site.db, &query)? > 0 {
            text = format!("CASE WHEN {value} IS NULL THEN {text} END");
        }
    }
    let number = |signs| bound(&text, signs);
    let under = match dataset.own_column("LLOQ") {
        Some(limit) => format!(
            "CASE WHEN upper({text}) IN ('BLQ', 'BLLOQ', '<LLOQ', '< LLOQ') THEN TRY_CAST({} AS DOUBLE) ELSE {} END",
            sql::name(&limit.name),
            number("<≤")
        ),
        None => number("<≤"),
    };
    let bounded = codes_where(
        site,
        &format!("regexp_matches({text}, '^[<>≤≥Bb]') AND coalesce({under}, {}) IS NOT NULL", number(">≥")),
    )?;
    if bounded.is_empty() {
        return Ok(());
    }
    let may_equal = format!("CASE WHEN regexp_matches({text}, '^([≤≥]|.=)') THEN 'Y' END");
    site.add_helpers(vec![addition(UNDER, under), addition(OVER, number(">≥")), addition(MAY_EQUAL, may_equal)]);
    let dataset = &mut site.dataset;
    dataset.parameters.iter_mut().for_each(|parameter| parameter.grain.has_bounds = bounded.contains(&parameter.code));

    let dataset = &site.dataset;
    let is_bounded = format!("coalesce({}, {}) IS NOT NULL", sql::name(UNDER), sql::name(OVER));
    let value = dataset.role(Role::Value).filter(|value| value.kind == Kind::Number);
    let Some(value) = value.filter(|_| dataset.topic() != Topic::Efficacy || !dataset.is_adam()) else { return Ok(()) };
    if codes_where(site, &format!("{is_bounded} AND {} IS NOT NULL", sql::name(&value.name)))?.is_empty() {
        return Ok(());
    }
    let numbers = [Role::Value, Role::Change, Role::PercentChange].into_iter().filter_map(|role| dataset.role(role));
    let blanked = |column: &Column| {
        rewrite(&column.name, format!("CASE WHEN NOT {is_bounded} THEN {} END", sql::name(&column.name)))
    };
    let rewrites = numbers.map(blanked).collect();
    site.repair([Repair { rewrites, ..Repair::default() }])
}

/// A number that stands only in a result's text, as a local laboratory's often does, is a result like any other.
pub(super) fn numbers_from_text(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let Some(text) = result_text(dataset).filter(|_| dataset.structure() == Structure::Findings) else { return Ok(()) };
    let value =
        dataset.candidates(Role::Value).find(|value| !value.is_empty()).or(dataset.candidates(Role::Value).next());
    let stored =
        value.filter(|value| value.kind == Kind::Number).map_or("NULL::DOUBLE".into(), |value| sql::name(&value.name));
    // ADaM leaves a value out on purpose.
    let is_deliberate = dataset.is_adam() && value.is_some_and(|value| value.kind == Kind::Number && !value.is_empty());
    let number = format!("CASE WHEN isfinite(TRY_CAST({text} AS DOUBLE)) THEN TRY_CAST({text} AS DOUBLE) END");
    let is_missed = format!("{stored} IS NULL AND {number} IS NOT NULL");
    if is_deliberate || codes_where(site, &is_missed)?.is_empty() {
        return Ok(());
    }
    let original = |suffix| dataset.own_column(suffix).map(|column| sql::name(&column.name));
    let limit = |suffix| original(suffix).map(|limit| format!("TRY_CAST({limit} AS DOUBLE)"));
    let wanted = [
        (Role::Value, Kind::Number, Some(number)),
        (Role::Unit, Kind::Text, original("ORRESU")),
        (Role::UpperLimit, Kind::Number, limit("ORNRHI")),
        (Role::LowerLimit, Kind::Number, limit("ORNRLO")),
    ];
    let mut rewrites = Vec::new();
    for (role, kind, taken) in wanted.into_iter().filter_map(|(role, kind, taken)| Some((role, kind, taken?))) {
        let own = site.dataset.role(role).or(site.dataset.candidates(role).next()).map(|own| own.name.clone());
        let Some(own) = site.dataset.columns.iter_mut().find(|column| Some(&column.name) == own.as_ref()) else {
            let name = role.standard_names()[0];
            rewrites.push(addition(name, taken));
            site.expect_column(name, &format!("Result's {}", role.title()), kind);
            continue;
        };
        let kept =
            format!("TRY_CAST({} AS {})", sql::name(&own.name), if kind == Kind::Text { "VARCHAR" } else { "DOUBLE" });
        own.kind = kind;
        rewrites.push(rewrite(&own.name, format!("coalesce({kept}, CASE WHEN {stored} IS NULL THEN {taken} END)")));
    }
    let text =
        format!("Some numbers in {} stand only in the result's text, and are read from there.", site.dataset.name);
    site.repair([Repair { rewrites, rows: None, statements: stating(text) }])
}

/// In SDTM, the one derived record among a visit's replicates is their average.
pub(super) fn averages_flagged_as_derived(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let Some(flag) = dataset.own_column("DRVFL").filter(|_| dataset.column("DTYPE").is_none()) else { return Ok(()) };
    let is_derived = sql::is_one_of(flag, |text| yes_or_no(text) == Some(true));
    let (subject, visit) = (sql::role(dataset, Role::SubjectId), sql::role(dataset, Role::Visit));
    let code = sql::role_as_text(dataset, Role::ParameterCode);
    let query = format!(
        "SELECT DISTINCT {code} FROM {} GROUP BY {code}, {subject}, {visit}
        HAVING count(*) FILTER ({is_derived}) BETWEEN 1 AND count(*) - 2 AND {code} IS NOT NULL ORDER BY 1",
        site.source()
    );
    let codes = sql::list(sql::rows(site.db, &query, |row| Ok(sql::literal(&row.get::<_, String>(0)?)))?);
    if codes.is_empty() {
        return Ok(());
    }
    site.expect_column("DTYPE", "How the record was derived", Kind::Text);
    let rewrites =
        vec![addition("DTYPE", format!("CASE WHEN {is_derived} AND {code} IN ({codes}) THEN 'AVERAGE' END"))];
    site.repair([Repair { rewrites, ..Repair::default() }])
}

/// Where results are graded only for each direction, the grade is the worse of the two.
pub(super) fn worse_of_two_grades(site: &mut Site) -> Found<()> {
    let mut rewrites = Vec::new();
    for (name, label) in [("ATOXGR", "Toxicity grade"), ("BTOXGR", "Baseline toxicity grade")] {
        let sides = ["L", "H"].into_iter().filter_map(|side| site.dataset.column(&format!("{name}{side}")));
        let grade = |side: &Column| format!("TRY_CAST(regexp_extract({}, '[0-9]') AS INTEGER)", sql::as_text(side));
        let grades = sql::list(sides.filter(|side| !side.is_empty()).map(grade));
        let own = site.dataset.column(name);
        if grades.is_empty() || own.is_some_and(|own| !own.is_empty()) {
            continue;
        }
        let sql = format!(
            "CAST(greatest({grades}) AS {})",
            if own.is_some_and(|own| own.kind == Kind::Number) { "DOUBLE" } else { "VARCHAR" }
        );
        if own.is_some() {
            rewrites.push(rewrite(name, sql));
        } else {
            rewrites.push(addition(name, sql));
            site.expect_column(name, label, Kind::Text);
        }
    }
    let text = format!(
        "{} grades low and high results apart. A grade with no direction is the worse of the two.",
        site.dataset.name
    );
    site.repair([Repair { rewrites, rows: None, statements: stating(text) }])
}

/// Earlier imports took a visit for a copy by its date alone, as one after the dose on day 1 is not.
pub(super) fn copied_visits(site: &mut Site) -> Found<()> {
    if site.dataset.visits.iter().any(|visit| visit.copied_rows > 0) {
        site.dataset.visits = learn::visits(site.db, &site.dataset)?;
    }
    Ok(())
}

/// A table with a row for each visit and a column for each test is read as a row for each result.
pub(super) fn one_row_for_each_result(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let stem = dataset.name.strip_prefix("AD").unwrap_or(&dataset.name);
    let is_of_results = ["VS", "LB", "EG"].iter().any(|domain| stem.starts_with(domain));
    if !is_of_results
        || [Role::ParameterCode, Role::Value].iter().any(|role| dataset.candidates(*role).next().is_some())
    {
        return Ok(());
    }
    let is_a_test = |column: &&Column| {
        let is_of_subject = site.study.subject_table().is_some_and(|table| table.column(&column.name).is_some());
        let has_role =
            Role::ALL.iter().any(|role| *role >= Role::Sequence && dataset.candidates(*role).any(|own| own == *column));
        column.kind == Kind::Number
            && !column.is_empty()
            && !is_of_subject
            && !has_role
            && !column.name.ends_with("SEQ")
    };
    let tests: Vec<_> = dataset.columns.iter().filter(is_a_test).collect();
    let each = |sql: &dyn Fn(&Column) -> String| format!("unnest([{}])", sql::list(tests.iter().map(|test| sql(test))));
    let rewrites = vec![
        addition("PARAMCD", each(&|test| sql::literal(&test.name))),
        addition("PARAM", each(&|test| sql::literal(test.title()))),
        addition("AVAL", each(&|test| format!("CAST({} AS DOUBLE)", sql::name(&test.name)))),
    ];
    let statements =
        stating(format!("{} has a column for each test. Each value in them is read as one result.", dataset.name));
    if tests.is_empty() {
        return Ok(());
    }
    site.expect_column("PARAMCD", "Test code", Kind::Text);
    site.expect_column("PARAM", "Test", Kind::Text);
    site.expect_column("AVAL", "Result", Kind::Number);
    let measured = Repair { rows: Some(KeptRows::Where("\"AVAL\" IS NOT NULL".to_owned())), ..Repair::default() };
    site.repair([Repair { rewrites, rows: None, statements }, measured])
}
