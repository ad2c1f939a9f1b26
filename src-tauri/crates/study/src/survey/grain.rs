//! The grain of each parameter: what it takes for a subject to have one result at a visit.
//!
//! A few columns always qualify a result. Where results still repeat, every other column is tried as the reason.

use std::collections::BTreeMap;

use sage_catalog::repair::{OVER, UNDER};
use sage_catalog::values::{is_average, is_unscheduled, mentions, yes_or_no};
use sage_catalog::{Column, Dataset, Grain, Kind, Parameter, Role, Structure, Topic};

use super::{Found, Site};
use crate::sql;

/// How the names end of standard columns that divide a visit, best first.
const OCCASIONS: [&str; 10] =
    ["TRTA", "TRTP", "APERIODC", "APERIOD", "APHASE", "EPOCH", "TPT", "ELTM", "TPTNUM", "ATPTN"];
/// And of those that make results unlike.
const KINDS: [&str; 16] = [
    "EVALID", "OBJ", "LAT", "AFEYE", "LOC", "DIR", "METHOD", "FAST", "TSTDTL", "LNKID", "PARCAT1", "PARCAT2",
    "PARCAT3", "CAT", "PARAM", "TEST",
];
/// Parts of the names of columns that follow from a result, or only number it.
const OF_THE_RESULT: [&str; 24] = [
    "AVAL", "BASEC", "CHG", "RES", "NRIND", "NRHI", "NRLO", "TOX", "CRIT", "SHIFT", "CLSIG", "STAT", "REASND", "VISIT",
    "SEQ", "SPID", "GRPID", "REFID", "EVNTDESC", "CNSDTDSC", "SRC", "LOQ", "REPNUM", "COMM",
];
const REPLICATES: [&str; 7] = ["repl", "repeat", "repet", "reading n", "attempt", "measurement n", "significan"];
const MOST_TEXT_VALUES: usize = 30;
const MOST_NUMBER_VALUES: u64 = 6;
const MOST_FOUND: usize = 4;

/// The SQL that every measurement of one dataset is made of.
struct Terms<'a> {
    dataset: &'a Dataset,
    table: String,
    subject: String,
    code: String,
    visit: String,
    /// The visit, or the day where a record has no visit of the schedule.
    occasion: String,
    has_result: String,
    is_average: String,
}

fn is_set(flag: &Column) -> String {
    format!("({}) IS TRUE", sql::is_one_of(flag, |text| yes_or_no(text) == Some(true)))
}

fn names<'a>(columns: impl IntoIterator<Item = &'a String>) -> String {
    columns.into_iter().map(|column| format!(", {}", sql::name(column))).collect()
}

impl<'a> Terms<'a> {
    fn of(dataset: &'a Dataset) -> Self {
        let visit = dataset.role(Role::Visit).filter(|_| dataset.structure() == Structure::Findings);
        let day = dataset.role(Role::StartDay).map(sql::as_text).or(dataset.role(Role::StartDate).map(sql::as_date));
        let day = day
            .filter(|_| dataset.structure() == Structure::Findings)
            .map_or("NULL".into(), |day| format!("{day}::VARCHAR"));
        let scheduled = visit.map(|visit| {
            format!("CASE WHEN NOT {} THEN {} END", sql::is_one_of(visit, is_unscheduled), sql::as_text(visit))
        });
        let results = [Role::Value, Role::TextValue]
            .into_iter()
            .filter_map(|role| dataset.role(role))
            .map(|own| own.name.as_str());
        let bounds = [UNDER, OVER].into_iter().filter(|_| dataset.parameters.iter().any(|own| own.grain.has_bounds));
        let results: Vec<_> =
            results.chain(bounds).map(|result| format!("{} IS NOT NULL", sql::name(result))).collect();
        Self {
            dataset,
            table: sql::source(dataset),
            subject: sql::role(dataset, Role::SubjectId),
            code: sql::role_as_text(dataset, Role::ParameterCode),
            visit: visit.map_or("''".into(), |visit| format!("coalesce({}, '')", sql::as_text(visit))),
            occasion: format!("coalesce({}, {day}, '')", scheduled.unwrap_or("NULL".into())),
            has_result: if results.is_empty() { "TRUE".into() } else { format!("({})", results.join(" OR ")) },
            is_average: dataset
                .role(Role::Derivation)
                .map_or("FALSE".into(), |how| format!("({}) IS TRUE", sql::is_one_of(how, is_average))),
        }
    }

    fn rows_of(&self, parameter: &Parameter) -> String {
        format!("{} WHERE {} = {} AND {}", self.table, self.code, sql::literal(&parameter.code), self.has_result)
    }
}

pub(super) fn of_each_parameter(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    if dataset.parameters.is_empty() {
        return Ok(());
    }
    let terms = Terms::of(dataset);
    let mut grains: BTreeMap<_, _> =
        dataset.parameters.iter().map(|own| (own.code.clone(), standard_grain(dataset, own))).collect();
    add_visits(site, &terms, &mut grains)?;
    let repeating = repeating(site, &terms, &grains)?;
    for (parameter, grain) in dataset.parameters.iter().zip(grains.values_mut()) {
        add_baselines(site, &terms, parameter, grain)?;
    }
    let each = dataset.parameters.iter().zip(grains.values_mut());
    explain_repeats(site, &terms, each.filter(|(parameter, _)| repeating.contains(&parameter.code)).collect())?;
    for (parameter, grain) in dataset.parameters.iter().zip(grains.values_mut()) {
        add_unflagged(site, &terms, parameter, grain)?;
        grain.circumstances.retain(|column| !grain.kinds.contains(column));
    }
    add_baseline_series(site, &terms, &mut grains)?;
    site.dataset.parameters.iter_mut().for_each(|own| own.grain = grains.remove(&own.code).unwrap_or_default());
    Ok(())
}

/// The columns that qualify a result wherever they vary.
fn standard_grain(dataset: &Dataset, parameter: &Parameter) -> Grain {
    let varying =
        |column: Option<&Column>| column.filter(|own| parameter.values_of(own).len() > 1).map(|own| own.name.clone());
    let specimen =
        varying(dataset.role(Role::Specimen)).or(varying(dataset.urine(parameter).map(|(column, _)| column)));
    let mut kinds: Vec<_> = specimen.into_iter().chain(varying(dataset.role(Role::Evaluator))).collect();
    let mut occasions: Vec<_> =
        [Role::TimePoint, Role::Position].into_iter().filter_map(|role| varying(dataset.role(role))).collect();
    // Units that are still several could not be converted.
    let unit = varying(dataset.role(Role::Unit)).or_else(|| {
        let name = dataset.role(Role::ParameterName)?;
        let mut units = parameter.values_of(name).iter().filter_map(|name| crate::learn::bracketed_unit(name));
        let first = units.next()?;
        units.any(|unit| unit != first).then(|| name.name.clone())
    });
    if kinds.is_empty() { &mut kinds } else { &mut occasions }.extend(unit);
    let is_fed = mentions(&parameter.name, &["glucose", "triglyceride", "insulin", "c peptide"]);
    let circumstances = [dataset.own_column("METHOD"), dataset.own_column("FAST").filter(|_| is_fed)];
    Grain {
        kinds,
        occasions,
        circumstances: circumstances.into_iter().filter_map(varying).collect(),
        ..parameter.grain.clone()
    }
}

/// Which flag covers each visit, which visits are wholly derived, and whether averages stand for their replicates.
fn add_visits(site: &Site, terms: &Terms, grains: &mut BTreeMap<String, Grain>) -> Found<()> {
    let Terms { dataset, table, code, visit, is_average, .. } = terms;
    let flags = dataset.analysis_flags();
    if flags.is_empty() && dataset.role(Role::Derivation).is_none() {
        return Ok(());
    }
    let is_flagged = flags.iter().map(|flag| is_set(flag)).reduce(|left, right| format!("{left} OR {right}"));
    let [derivation, time_point] = [Role::Derivation, Role::TimePoint].map(|role| sql::role(dataset, role));
    // An average over time points that are themselves analysed is a summary of them, and no replacement.
    let query = format!(
        "SELECT {code}, {visit}, count({derivation}) = count(*),
            bool_or({is_average} AND ({flagged})) AND (
                NOT bool_or({derivation} IS NULL AND ({flagged}) AND {time_point} IS NOT NULL) OR bool_or({is_average} AND {time_point} IS NOT NULL)
            ){} FROM {table} WHERE {code} IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2",
        flags.iter().map(|flag| format!(", count(*) FILTER ({})", is_set(flag))).collect::<String>(),
        flagged = is_flagged.unwrap_or("TRUE".into()),
    );
    sql::rows(site.db, &query, |row| {
        let (grain, visit) = (grains.entry(row.get(0)?).or_default(), row.get::<_, String>(1)?);
        let counts = (0..flags.len()).map(|place| row.get(4 + place)).collect::<Found<Vec<u64>>>()?;
        let most = counts.iter().copied().max().unwrap_or(0);
        let covering = flags.iter().zip(counts).find(|(_, count)| *count > 0 && 2 * count >= most);
        grain.flags.extend(covering.map(|(flag, _)| (visit.clone(), flag.name.clone())));
        if row.get(2)? {
            grain.derived_visits.push(visit);
        } else {
            grain.is_averaged |= row.get::<_, bool>(3)?;
        }
        Ok(())
    })?;
    Ok(())
}

/// The codes of the parameters that repeat at a visit, whatever standard column is allowed for.
fn repeating(site: &Site, terms: &Terms, grains: &BTreeMap<String, Grain>) -> Found<Vec<String>> {
    let Terms { table, subject, code, occasion, has_result, .. } = terms;
    let known: std::collections::BTreeSet<_> = grains.values().flat_map(Grain::qualifiers).collect();
    let of_each = known.iter().map(|column| {
        let codes = grains
            .iter()
            .filter(|(_, grain)| grain.qualifiers().any(|own| own == *column))
            .map(|(code, _)| sql::literal(code));
        format!(", CASE WHEN {code} IN ({}) THEN {} END", sql::list(codes), sql::name(column))
    });
    let query = format!(
        "SELECT DISTINCT {code} FROM {table} WHERE {code} IS NOT NULL AND {has_result}
        GROUP BY {code}, {subject}, {occasion}{} HAVING count(*) > 1",
        of_each.collect::<String>()
    );
    sql::rows(site.db, &query, |row| row.get(0))
}

/// A sponsor may flag one evaluator's results for the main analysis, and the other's with another flag or none.
fn add_unflagged(site: &Site, terms: &Terms, parameter: &Parameter, grain: &mut Grain) -> Found<()> {
    let flags: std::collections::BTreeSet<_> = grain.flags.values().collect();
    let flagged = flags
        .into_iter()
        .filter_map(|flag| terms.dataset.column(flag))
        .map(is_set)
        .reduce(|one, other| format!("{one} OR {other}"));
    let Some((kind, flagged)) = grain.kinds.first().zip(flagged) else { return Ok(()) };
    let name = sql::name(kind);
    let query = format!(
        "SELECT {name}::VARCHAR FROM {} AND {name} IS NOT NULL GROUP BY 1 HAVING NOT bool_or({flagged}) ORDER BY 1",
        terms.rows_of(parameter)
    );
    let values = sql::rows(site.db, &query, |row| row.get(0))?;
    grain.unflagged = (!values.is_empty()).then(|| (kind.clone(), values));
    Ok(())
}

/// Whether a subject has several baselines, and their results stand once for each.
fn add_baselines(site: &Site, terms: &Terms, parameter: &Parameter, grain: &mut Grain) -> Found<()> {
    let Terms { dataset, subject, .. } = terms;
    let Some(column) = dataset.column("BASETYPE").filter(|own| parameter.values_of(own).len() > 1) else {
        return Ok(());
    };
    // Each eye may have its own baseline, which is still one baseline for each result.
    let kinds = dataset.columns.iter().filter(|own| place_among(&KINDS, own).is_some()).map(|own| &own.name);
    let (baseline, series) = (sql::name(&column.name), format!("{subject}{}", names(grain.qualifiers().chain(kinds))));
    let is_baseline = dataset.role(Role::BaselineFlag).map_or("FALSE".into(), is_set);
    let moment = [Role::StartDay, Role::StartDate, Role::Visit].into_iter().find_map(|role| dataset.role(role));
    let query = format!(
        "SELECT coalesce(bool_or(several), FALSE), coalesce(avg((later > 1)::INTEGER) FILTER (later > 0) > 0.1, FALSE) FROM (
            SELECT count(DISTINCT {baseline}) FILTER (NOT {is_baseline}) AS later,
                min(min({baseline})) OVER (PARTITION BY {series}) <> max(max({baseline})) OVER (PARTITION BY {series}) AS several
            FROM {} GROUP BY {series}, {}, {}
        )",
        terms.rows_of(parameter),
        moment.map_or("NULL::VARCHAR".into(), |moment| sql::name(&moment.name)),
        sql::role(dataset, Role::Value),
    );
    let (has_several, is_copied): (bool, bool) = site.db.query_row(&query, [], |row| row.try_into())?;
    (grain.baselines, grain.is_copied_by_baseline) = (has_several.then(|| column.name.clone()), is_copied);
    Ok(())
}

fn place_among(endings: &[&str], column: &Column) -> Option<usize> {
    endings.iter().position(|ending| column.name.strip_suffix(ending).is_some_and(|domain| domain.len() <= 3))
}

/// The columns that could say why a parameter's results repeat, standard ones first.
fn suspects<'a>(dataset: &'a Dataset, parameter: &Parameter, grain: &Grain) -> Vec<&'a Column> {
    const NEVER: [Role; 12] = [
        Role::SubjectId,
        Role::StartDate,
        Role::StartDay,
        Role::EndDay,
        Role::Baseline,
        Role::UpperLimit,
        Role::LowerLimit,
        Role::Censored,
        Role::BaselineFlag,
        Role::OnTreatmentFlag,
        Role::Unit,
        Role::Dose,
    ];
    let is_suspect = |column: &&Column| {
        let values =
            parameter.values_of(column).len() + usize::from(parameter.filled.get(&column.name) < Some(&parameter.rows));
        let is_few = match column.kind {
            Kind::Text => (2..=MOST_TEXT_VALUES).contains(&values),
            Kind::Number => parameter.has(column) && (2..=MOST_NUMBER_VALUES).contains(&column.distinct),
            _ => false,
        };
        is_few
            && !OF_THE_RESULT.iter().any(|part| column.name.contains(part))
            && !column.name.starts_with("ANL")
            && !column.name.starts_with("AW")
            && !mentions(column.title(), &REPLICATES)
            && !NEVER.iter().any(|role| dataset.plays(column, *role))
            && !grain.qualifiers().any(|own| *own == column.name)
    };
    let mut suspects: Vec<_> = dataset.columns.iter().filter(is_suspect).collect();
    suspects.sort_by_key(|column| {
        let place =
            place_among(&OCCASIONS, column).or(place_among(&KINDS, column).map(|place| OCCASIONS.len() + place));
        (place.unwrap_or(usize::MAX), column.name == "BASETYPE", column.kind != Kind::Text)
    });
    suspects
}

/// Parameters that call for the same query share it.
fn explain_repeats(site: &Site, terms: &Terms, mut open: Vec<(&Parameter, &mut Grain)>) -> Found<()> {
    for _ in 0..=MOST_FOUND {
        let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (parameter, grain) in open.drain(..) {
            let suspects = suspects(terms.dataset, parameter, grain);
            alike.entry(repeats_query(terms, grain, &suspects)).or_default().push((parameter, grain, suspects));
        }
        for (query, members) in alike {
            let codes = sql::list(members.iter().map(|(parameter, ..)| sql::literal(&parameter.code)));
            let own = format!("FROM {} WHERE {} IN ({codes}) AND {}", terms.table, terms.code, terms.has_result);
            let found =
                sql::rows(site.db, &format!(r#"WITH "own rows" AS NOT MATERIALIZED ({own}) {query}"#), |row| {
                    let counts =
                        (2..members[0].2.len() + 4).map(|place| row.get(place)).collect::<Found<Vec<u64>>>()?;
                    Ok((row.get(0)?, (row.get(1)?, counts)))
                })?;
            let found: BTreeMap<String, (Option<String>, _)> = found.into_iter().collect();
            for (parameter, grain, suspects) in members {
                let Some((visits, counts)) = found.get(&parameter.code) else { continue };
                grain.repeats_at = visits.iter().flat_map(|visits| visits.split('\0')).map(str::to_owned).collect();
                grain.repeats_at.sort();
                if take_qualifier(parameter, grain, &suspects, counts) {
                    open.push((parameter, grain));
                }
            }
        }
    }
    Ok(())
}

/// For each code: the visits with repeats, and the numbers of occasions, of those with repeats, and of those in which
/// each suspect varies.
fn repeats_query(terms: &Terms, grain: &Grain, suspects: &[&Column]) -> String {
    let Terms { dataset, subject, code, visit, occasion, is_average, .. } = terms;
    let flagged = grain
        .flags
        .iter()
        .filter_map(|(own, flag)| Some(format!(" WHEN {} THEN {}", sql::literal(own), is_set(dataset.column(flag)?))));
    let flagged = Some(flagged.collect::<String>()).filter(|cases| !cases.is_empty());
    let flagged = flagged.map_or("FALSE".into(), |cases| format!("CASE {visit}{cases} ELSE FALSE END"));
    // The rows that binding keeps: see `bind::standing`.
    let first = match (grain.is_averaged, dataset.topic()) {
        (true, _) => is_average.clone(),
        (false, Topic::Efficacy) => "FALSE".to_owned(),
        (false, _) => format!("{} IS NULL", sql::role(dataset, Role::Derivation)),
    };
    let copied = grain.baselines.iter().filter(|_| grain.is_copied_by_baseline);
    let series = format!("{code}, {subject}, {occasion}{}", names(grain.qualifiers().chain(copied)));
    let each = |sql: &dyn Fn(usize, String) -> String| {
        suspects.iter().enumerate().map(|(place, own)| sql(place, sql::name(&own.name))).collect::<String>()
    };
    format!(
        r#"SELECT code, string_agg(DISTINCT visit, chr(0)) FILTER (results > 1), count(*), count(*) FILTER (results > 1){} FROM (
            SELECT {code} AS code, hash({series}) AS series, 2 * ({first})::INTEGER + ({flagged})::INTEGER AS standing,
                count(*) AS results, min({visit}) AS visit{} FROM "own rows" GROUP BY 1, 2, 3
        ) SEMI JOIN (
            SELECT hash({series}) AS series, max(2 * ({first})::INTEGER + ({flagged})::INTEGER) AS standing FROM "own rows" GROUP BY 1
        ) USING (series, standing) GROUP BY code"#,
        each(&|place, _| format!(", count(*) FILTER (varies_{place})")),
        each(&|place, name| format!(", min(hash({name})) <> max(hash({name})) AS varies_{place}")),
    )
}

/// Takes as a qualifier a standard column that tells repeats apart, or any other that does so by design: nearly always,
/// and where a good part of the results repeat. Says whether it found one.
fn take_qualifier(parameter: &Parameter, grain: &mut Grain, suspects: &[&Column], counts: &[u64]) -> bool {
    let (occasions, repeats, mut varying) = (counts[0], counts[1], suspects.iter().zip(&counts[2..]));
    let explains = |varies: u64, tenths: u64| varies > 0 && 10 * varies >= tenths * repeats;
    let is_standard = |column: &Column| place_among(&OCCASIONS, column).or(place_among(&KINDS, column)).is_some();
    let is_by_design = |column: &Column| 10 * repeats >= 3 * occasions && column.name != "DTYPE";
    let found = varying.clone().find(|(column, varies)| {
        is_standard(column) && explains(**varies, 5) || is_by_design(column) && explains(**varies, 9)
    });
    let Some((column, varies)) = found else {
        let breaker = varying.find(|(column, varies)| column.kind == Kind::Text && explains(**varies, 9));
        grain.tie_breaker = breaker.map(|(column, _)| column.name.clone());
        return false;
    };
    let size = |own: &Column| parameter.choices(own).len();
    let twins =
        varying.filter(|(other, too)| other.name != column.name && *too == varies && size(other) == size(column));
    grain.twins.extend(twins.map(|(other, _)| (column.name.clone(), other.name.clone())));
    let qualifiers = if place_among(&OCCASIONS, column).is_some() { &mut grain.occasions } else { &mut grain.kinds };
    qualifiers.push(column.name.clone());
    true
}

/// A result shares its kind and position with its baseline, and its time point only where each has a baseline.
fn add_baseline_series(site: &Site, terms: &Terms, grains: &mut BTreeMap<String, Grain>) -> Found<()> {
    let Terms { dataset, table, subject, code, has_result, .. } = terms;
    let by_visit =
        || dataset.role(Role::Visit).map(|visit| sql::is_one_of(visit, |name| name.eq_ignore_ascii_case("baseline")));
    let is_baseline = dataset.role(Role::BaselineFlag).map(is_set).or_else(by_visit).unwrap_or("FALSE".into());
    let position = dataset.role(Role::Position).map(|own| &own.name);
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (own_code, grain) in grains.iter() {
        alike
            .entry((grain.kinds.clone(), grain.occasions.clone(), grain.baselines.clone()))
            .or_default()
            .push(sql::literal(own_code));
    }
    for ((kinds, occasions, baselines), codes) in alike {
        let series = names(kinds.iter().chain(&occasions).chain(&baselines));
        let varies = occasions.iter().map(|column| format!(", count(DISTINCT {}) > 1", sql::name(column)));
        let query = format!(
            "SELECT DISTINCT {code}, count(*) > count(DISTINCT hash(1{series})){} FROM {table}
            WHERE {code} IN ({}) AND {is_baseline} AND {has_result} GROUP BY {code}, {subject}",
            varies.collect::<String>(),
            codes.join(", "),
        );
        sql::rows(site.db, &query, |row| {
            let grain = grains.entry(row.get(0)?).or_default();
            grain.repeats_at_baseline |= row.get::<_, bool>(1)?;
            for (column, place) in occasions.iter().zip(2..) {
                grain.baseline_by.extend((row.get(place)? || Some(column) == position).then(|| column.clone()));
            }
            Ok(())
        })?;
    }
    for grain in grains.values_mut() {
        grain.baseline_by.extend(grain.kinds.iter().cloned());
        grain.baseline_by.sort();
        grain.baseline_by.dedup();
    }
    Ok(())
}
