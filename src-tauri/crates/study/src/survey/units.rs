//! One measurement in several units.

use std::collections::BTreeMap;

use sage_catalog::repair::{OVER, Statement, UNDER};
use sage_catalog::units::{Conversion, conversion, is_unit};
use sage_catalog::{Column, Dataset, Kind, Repair, Role, Topic};

use super::{Found, Site, addition, rewrite, stating};
use crate::learn::bracketed_unit;
use crate::sql;

const FACTOR: &str = "unit factor";
const OFFSET: &str = "unit offset";

/// A test's results under one name and one entry of the unit column.
struct Batch {
    name: Option<String>,
    entry: Option<String>,
    /// What the values are in.
    unit: String,
    rows: u64,
}

/// Each test's batches, largest first. A urine test is not the blood test whose code it shares.
fn batches(site: &Site) -> Found<BTreeMap<(String, bool), Vec<Batch>>> {
    let dataset = &site.dataset;
    let [code, name, entry] =
        [Role::ParameterCode, Role::ParameterName, Role::Unit].map(|role| sql::role_as_text(dataset, role));
    // ADaM may convert the value and leave SDTM's unit beside it.
    let standard =
        dataset.own_column("STRESN").filter(|_| dataset.role(Role::Unit).is_some_and(|unit| unit.name != "AVALU"));
    let value = sql::role(dataset, Role::Value);
    let was_converted = standard.map_or("FALSE".into(), |standard| {
        format!(
            "coalesce(avg((abs({value} / nullif(TRY_CAST({} AS DOUBLE), 0) - 1) > 0.01)::INTEGER) > 0.9, FALSE)",
            sql::name(&standard.name)
        )
    });
    let query = format!(
        "SELECT {code}, {}, {name}, {entry}, {was_converted}, count(*) FROM {} WHERE {code} IS NOT NULL GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC, 3, 4",
        is_urine(dataset),
        site.source()
    );
    let mut tests: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in
        sql::rows(site.db, &query, |row| <(String, bool, Option<String>, Option<String>, bool, u64)>::try_from(row))?
    {
        let (code, is_urine, name, entry, was_converted, rows) = row;
        let named = name.as_deref().and_then(bracketed_unit).filter(|unit| is_unit(unit));
        let unit = if was_converted { named.or(entry.clone()) } else { entry.clone().or(named) };
        tests.entry((code, is_urine)).or_default().extend(unit.map(|unit| Batch { name, entry, unit, rows }));
    }
    Ok(tests)
}

fn is_urine(dataset: &Dataset) -> String {
    let column = dataset.parameters.iter().find_map(|parameter| dataset.urine(parameter));
    column.map_or("FALSE".into(), |(column, _)| {
        format!("({}) IS TRUE", sql::is_one_of(column, sage_catalog::values::is_urine))
    })
}

fn is_metric(unit: &str) -> bool {
    !["lb", "lbs", "in", "f", "°f"].contains(&unit.to_lowercase().as_str())
}

/// Each test's results are converted to its commonest metric unit, with their limits, baselines and changes.
pub(super) fn one_unit_for_each_test(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    if dataset.parameters.is_empty() || dataset.role(Role::Value).is_none_or(|value| value.kind != Kind::Number) {
        return Ok(());
    }
    let [code, name, entry] =
        [Role::ParameterCode, Role::ParameterName, Role::Unit].map(|role| sql::role_as_text(dataset, role));
    let (mut changes, mut statements, mut converted) = (Vec::new(), Vec::new(), BTreeMap::new());
    let tests = batches(site)?;
    for ((own_code, of_urine), batches) in &tests {
        let share = |unit: &String| batches.iter().filter(|one| one.unit == *unit).map(|one| one.rows).sum::<u64>();
        let Some((usual, parameter)) = batches
            .iter()
            .rev()
            .max_by_key(|one| (is_metric(&one.unit), share(&one.unit)))
            .zip(dataset.parameter(own_code))
        else {
            continue;
        };
        let mut factors = Vec::new();
        for batch in batches
            .iter()
            .filter(|one| one.unit != usual.unit || one.entry.as_ref().is_some_and(|entry| *entry != usual.unit))
        {
            let Some(how) = conversion(&batch.unit, &usual.unit, own_code, &parameter.name) else { continue };
            let is = |column: &String, value: &Option<String>| {
                value.as_ref().map(|value| format!(" AND {column} = {}", sql::literal(value)))
            };
            let by_entry =
                is(&entry, &batch.entry).or(dataset.role(Role::Unit).map(|_| format!(" AND {entry} IS NULL")));
            let by_name = is(&name, &batch.name).filter(|_| batch.entry.is_none());
            let by_specimen = tests
                .contains_key(&(own_code.clone(), !of_urine))
                .then(|| format!(" AND ({}) = {of_urine}", is_urine(dataset)));
            let when: String = [by_entry, by_name, by_specimen].into_iter().flatten().collect();
            changes.push((format!("{code} = {}{when}", sql::literal(own_code)), how, usual));
            if how != Conversion::NONE && !factors.iter().any(|(unit, _)| *unit == batch.unit) {
                factors.push((batch.unit.clone(), how));
            }
        }
        let text = match factors.as_slice() {
            [] if batches.iter().all(|one| one.entry.as_ref().is_none_or(|entry| *entry == usual.unit)) => continue,
            [] => String::new(),
            _ => converting(&parameter.name, &factors, &usual.unit),
        };
        statements.push(Statement { parameter: Some(own_code.clone()), text });
        converted.entry(own_code.clone()).or_insert_with(Vec::new).extend(factors.into_iter().map(|(unit, _)| unit));
    }
    if changes.is_empty() {
        return Ok(());
    }
    let cases = |then: &dyn Fn(&Conversion, &Batch) -> String, otherwise: &str| {
        let each = changes.iter().map(|(when, how, usual)| format!(" WHEN {when} THEN {}", then(how, usual)));
        format!("CASE{} ELSE {otherwise} END", each.collect::<String>())
    };
    let helpers = vec![
        addition(FACTOR, format!("CAST({} AS DOUBLE)", cases(&|how, _| format!("{:e}", how.factor), "1"))),
        addition(OFFSET, cases(&|how, _| how.offset.to_string(), "0")),
    ];
    let offset = if changes.iter().any(|(_, how, _)| how.offset != 0.0) {
        format!(" + {}", sql::name(OFFSET))
    } else {
        String::new()
    };
    let numbers = |role| dataset.role(role).filter(|own| own.kind == Kind::Number).map(|own| own.name.as_str());
    let levels = [Role::Value, Role::Baseline, Role::UpperLimit, Role::LowerLimit].into_iter().filter_map(numbers);
    let bounds = [UNDER, OVER].into_iter().filter(|_| dataset.parameters.iter().any(|own| own.grain.has_bounds));
    let scaled =
        |column: &str, offset: &str| rewrite(column, format!("{} * {}{offset}", sql::name(column), sql::name(FACTOR)));
    let mut rewrites: Vec<_> = levels.chain(bounds).map(|column| scaled(column, &offset)).collect();
    rewrites.extend(numbers(Role::Change).map(|change| scaled(change, "")));
    rewrites.extend(
        dataset.role(Role::Unit).map(|own| rewrite(&own.name, cases(&|_, usual| sql::literal(&usual.unit), &entry))),
    );
    let named = |_: &Conversion, usual: &Batch| usual.name.as_deref().map_or(name.clone(), sql::literal);
    let names = dataset.role(Role::ParameterName).filter(|own| Some(*own) != dataset.role(Role::ParameterCode));
    rewrites.extend(names.map(|own| rewrite(&own.name, cases(&named, &name))));
    site.add_helpers(helpers);
    let baselines = baselines_across_units(site)?;
    site.repair([Repair { rewrites, rows: None, statements }].into_iter().chain(baselines))?;
    for parameter in &mut site.dataset.parameters {
        parameter.grain.converted_from = converted.remove(&parameter.code).unwrap_or_default();
    }
    Ok(())
}

fn converting(what: &str, factors: &[(String, Conversion)], to: &str) -> String {
    let short = |number: f64| format!("{number:.4e}").parse::<f64>().unwrap_or(number);
    let each = factors.iter().map(|(unit, how)| match how.offset {
        0.0 => format!("{unit} (× {})", short(how.factor)),
        offset => format!("{unit} (× {}, then {:+})", short(how.factor), short(offset)),
    });
    format!("{what} is recorded in more than one unit. Values in {} are converted to {to}.", sql::list(each))
}

/// A stored baseline may be a copy of a result in another unit than its row's. Then it is taken afresh, and the change
/// with it.
fn baselines_across_units(site: &Site) -> Found<Option<Repair>> {
    let dataset = &site.dataset;
    let (Some(baseline), Some(flag)) = (dataset.role(Role::Baseline), dataset.role(Role::BaselineFlag)) else {
        return Ok(None);
    };
    let series =
        [Role::SubjectId, Role::ParameterCode, Role::Specimen].into_iter().filter_map(|role| dataset.role(role));
    let series = sql::list(series.chain(dataset.column("BASETYPE")).map(|column| sql::name(&column.name)));
    let (value, base, factor) = (sql::role(dataset, Role::Value), sql::name(&baseline.name), sql::name(FACTOR));
    let mixed = format!("SELECT 1 FROM {} GROUP BY {series} HAVING min({factor}) <> max({factor})", site.source());
    if sql::count(site.db, &format!("SELECT count(*) FROM ({mixed})"))? == 0 {
        return Ok(None);
    }
    let at_baseline = |column: &str| {
        format!(
            "max(CASE WHEN {} = {} THEN {column} END) OVER (PARTITION BY {series})",
            sql::as_text(flag),
            sql::literal(flag.yes())
        )
    };
    let (is_mixed, fresh) = (format!("{} <> {factor}", at_baseline(&factor)), at_baseline(&value));
    let afresh = |column: &Column, sql: String| {
        rewrite(
            &column.name,
            format!("CASE WHEN {is_mixed} AND {0} IS NOT NULL THEN {sql} ELSE {0} END", sql::name(&column.name)),
        )
    };
    let changes = [
        (Role::Change, format!("{value} - {fresh}")),
        (Role::PercentChange, format!("100 * ({value} - {fresh}) / nullif({fresh}, 0)")),
    ];
    let changes = changes
        .into_iter()
        .filter_map(|(role, sql)| Some(afresh(dataset.role(role).filter(|own| own.kind == Kind::Number)?, sql)));
    let rewrites = changes
        .chain([rewrite(&baseline.name, format!("CASE WHEN {is_mixed} THEN {fresh} ELSE {base} END"))])
        .collect();
    Ok(Some(Repair { rewrites, ..Repair::default() }))
}

/// A number with a unit column of its own, as AGE has AGEU, is converted to the commonest unit. Age goes to years.
pub(super) fn one_unit_for_each_column(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let repair = |column: &Column| {
        // Each medication has its own unit, and no sum or mean is taken across them.
        let units =
            dataset.unit_column(column).filter(|units| units.distinct > 1 && dataset.topic() != Topic::Medications)?;
        let is_age = dataset.candidates(Role::Age).any(|age| age == column);
        let usual = units.texts().find(|unit| !is_age || conversion(unit, "years", "", "") == Some(Conversion::NONE));
        let usual = usual.unwrap_or("YEARS");
        let others = units.texts().filter(|unit| *unit != usual);
        let factors: Vec<_> =
            others.filter_map(|unit| Some((unit.to_owned(), conversion(unit, usual, "", column.title())?))).collect();
        let (value, unit) = (sql::name(&column.name), sql::name(&units.name));
        let case = |(from, how): &(String, Conversion)| {
            format!(" WHEN {} THEN round({value} * {:e} + {}, 10)", sql::literal(from), how.factor, how.offset)
        };
        let from = sql::list(factors.iter().map(|(from, _)| sql::literal(from)));
        let rewrites = vec![
            rewrite(
                &column.name,
                format!("CASE {unit}{} ELSE {value} END", factors.iter().map(case).collect::<String>()),
            ),
            rewrite(&units.name, format!("CASE WHEN {unit} IN ({from}) THEN {} ELSE {unit} END", sql::literal(usual))),
        ];
        let statements = stating(converting(&format!("{} in {}", column.title(), dataset.name), &factors, usual));
        (!factors.is_empty()).then_some(Repair { rewrites, rows: None, statements })
    };
    let is_result =
        |column: &&Column| [Role::Value, Role::OriginalValue].iter().any(|role| dataset.plays(column, *role));
    let repairs: Vec<_> = dataset
        .columns
        .iter()
        .filter(|column| column.kind == Kind::Number && !is_result(column))
        .filter_map(repair)
        .collect();
    site.repair(repairs)
}
