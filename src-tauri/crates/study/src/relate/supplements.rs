//! Supplemental qualifiers as columns of their parent.

use std::collections::BTreeMap;

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Documentation, Kind};

use super::domain;
use crate::sql;

/// One QNAM, and how its rows point at the parent's.
struct Qualifier {
    name: String,
    label: Option<String>,
    supplement: String,
    /// The parent's columns that IDVAR names. An empty name means the whole subject.
    links: Vec<String>,
}

/// Gives each parent a further table that holds its own columns and its qualifiers.
pub fn join_supplements(db: &Connection, datasets: &mut [Dataset], warnings: &mut Vec<String>) -> duckdb::Result<()> {
    let is_supplement = |dataset: &Dataset| {
        dataset.name.starts_with("SUPP")
            && ["USUBJID", "QNAM", "QVAL"].iter().all(|name| dataset.column(name).is_some())
    };
    let supplements: Vec<_> = datasets.iter().filter(|dataset| is_supplement(dataset)).cloned().collect();
    let names: Vec<_> = datasets.iter().map(|dataset| dataset.name.clone()).collect();
    let mut unused: Vec<_> = supplements.iter().map(|supplement| &supplement.name).collect();
    for parent in datasets.iter_mut().filter(|dataset| !is_supplement(dataset) && dataset.column("USUBJID").is_some()) {
        let own: Vec<_> = supplements.iter().filter(|supplement| may_qualify(&supplement.name, &parent.name)).collect();
        if own.is_empty() {
            continue;
        }
        let domain = domain(db, parent)?.unwrap_or_else(|| parent.name.clone());
        let rows = own.iter().map(|supplement| standard_rows(supplement, &parent.name, &domain));
        let rows = rows.collect::<Vec<_>>().join(" UNION ALL ");
        db.execute_batch(&format!("CREATE OR REPLACE TEMP TABLE qualifiers AS {rows}"))?;
        let qualifiers = qualifiers(db, parent, warnings)?;
        unused.retain(|name| !own.iter().any(|supplement| supplement.name == **name));
        if !qualifiers.is_empty() {
            let mut relation = format!("{}_WITH_SUPP", parent.name);
            while names.contains(&relation) {
                relation.push('_');
            }
            let is_whole = own.iter().all(|supplement| supplement.name[4..].starts_with(&parent.name));
            check(db, parent, &qualifiers, is_whole || parent.name == domain, warnings)?;
            join(db, parent, qualifiers, relation)?;
        }
    }
    warnings.extend(unused.iter().map(|name| format!("{name} qualifies a dataset that was not imported.")));
    db.execute_batch("DROP TABLE IF EXISTS temp.qualifiers")
}

/// SUPPQUAL may serve any dataset, and the supplement of a whole or of a part may serve the other.
fn may_qualify(supplement: &str, parent: &str) -> bool {
    let subject = supplement[4..].trim_start_matches('_');
    (subject == "QUAL" && !parent.starts_with("AD")) || subject.starts_with(parent) || parent.starts_with(subject)
}

fn standard_rows(supplement: &Dataset, parent: &str, domain: &str) -> String {
    let text = |name| supplement.column(name).map_or("NULL::VARCHAR".into(), sql::as_text);
    format!(
        "SELECT {source} AS supplement, {subject} AS subject, coalesce(upper(trim({link})), '') AS link,
            coalesce(trim({key}), '') AS key, upper(trim(replace({name}, chr(0), ''))) AS name, {label} AS label, {value} AS value
        FROM {table}
        WHERE coalesce(upper(trim({related})), {own}) IN ({parent}, {domain}) AND {name} IS NOT NULL",
        source = sql::literal(&supplement.name),
        subject = text("USUBJID"),
        link = text("IDVAR"),
        key = text("IDVARVAL"),
        name = text("QNAM"),
        label = text("QLABEL"),
        value = text("QVAL"),
        table = sql::name(&supplement.relation),
        related = text("RDOMAIN"),
        own = sql::literal(&supplement.name[4..]),
        parent = sql::literal(parent),
        domain = sql::literal(domain),
    )
}

fn qualifiers(db: &Connection, parent: &Dataset, warnings: &mut Vec<String>) -> duckdb::Result<Vec<Qualifier>> {
    let query = "SELECT name, link, min(label), min(supplement) FROM temp.qualifiers GROUP BY ALL ORDER BY ALL";
    let found: Vec<(String, String, Option<String>, String)> = sql::rows(db, query, |row| row.try_into())?;
    let mut qualifiers = BTreeMap::new();
    for (name, link, label, supplement) in found {
        let parent_name = &parent.name;
        if parent.column(&name).is_some() {
            warnings.push(format!("{name} in {supplement} was not joined, because {parent_name} has such a column."));
        } else if !link.is_empty() && parent.column(&link).is_none() {
            warnings.push(format!("{name} in {supplement} was not joined, because {parent_name} has no {link}."));
        } else {
            let qualifier = Qualifier { name: name.clone(), label, supplement, links: Vec::new() };
            qualifiers.entry(name).or_insert(qualifier).links.push(link);
        }
    }
    Ok(qualifiers.into_values().collect())
}

fn links(qualifiers: &[Qualifier]) -> Vec<&String> {
    let mut links: Vec<_> = qualifiers.iter().flat_map(|qualifier| &qualifier.links).collect();
    links.sort();
    links.dedup();
    links
}

/// The qualifiers that use one link, with `key` in the type of the parent's column, and the condition that ties them,
/// as `alias`, to the parent.
fn linked(parent: &Dataset, link: &str, alias: &str) -> (String, String) {
    let (key, same_key) = match parent.column(link) {
        Some(column) if column.kind == Kind::Number => ("try_cast(key AS DOUBLE)", format!("p.{}", sql::name(link))),
        Some(_) => ("key", format!("trim(p.{}::VARCHAR)", sql::name(link))),
        None => ("''", "''".into()),
    };
    let rows =
        format!("(SELECT subject, {key} AS key, name, value FROM temp.qualifiers WHERE link = {})", sql::literal(link));
    let subject = parent.column("USUBJID").map(sql::as_text).unwrap_or_default();
    (rows, format!("{alias}.subject = {subject} AND {alias}.key = {same_key}"))
}

fn check(
    db: &Connection,
    parent: &Dataset,
    qualifiers: &[Qualifier],
    holds_every_record: bool,
    warnings: &mut Vec<String>,
) -> duckdb::Result<()> {
    let (mut orphans, mut conflicts) = (0, 0);
    for link in links(qualifiers) {
        let (rows, matches) = linked(parent, link, "q");
        let table = sql::name(&parent.relation);
        orphans += sql::count(db, &format!("SELECT count(*) FROM {rows} q ANTI JOIN {table} p ON {matches}"))?;
        let conflicting = format!("SELECT 1 FROM {rows} GROUP BY subject, key, name HAVING min(value) <> max(value)");
        conflicts += sql::count(db, &format!("SELECT count(*) FROM ({conflicting})"))?;
    }
    let name = &parent.name;
    if orphans > 0 && holds_every_record {
        warnings.push(format!("Supplemental qualifiers that match no record of {name}: {orphans}."));
    }
    if conflicts > 0 {
        warnings.push(format!(
            "Supplemental qualifiers with several values for one record of {name}: {conflicts}. \
             The last in alphabetical order was joined."
        ));
    }
    Ok(())
}

fn join(db: &Connection, parent: &mut Dataset, qualifiers: Vec<Qualifier>, relation: String) -> duckdb::Result<()> {
    let links = links(&qualifiers);
    let joins = links.iter().enumerate().map(|(place, link)| {
        let (rows, matches) = linked(parent, link, &format!("q{place}"));
        let own = qualifiers.iter().enumerate().filter(|(_, qualifier)| qualifier.links.contains(link));
        let values = own.map(|(index, qualifier)| {
            format!("max(value) FILTER (name = {}) AS v{index}", sql::literal(&qualifier.name))
        });
        format!("LEFT JOIN (SELECT subject, key, {} FROM {rows} GROUP BY ALL) q{place} ON {matches}", sql::list(values))
    });
    let added = qualifiers.iter().enumerate().map(|(index, qualifier)| {
        // A record's own value comes before its subject's, whose empty link sorts first.
        let places = links.iter().enumerate().rev().filter(|(_, link)| qualifier.links.contains(link));
        let values = sql::list(places.map(|(place, _)| format!("q{place}.v{index}")));
        format!("coalesce({values}) AS {}", sql::name(&qualifier.name))
    });
    let (added, joins) = (sql::list(added), joins.collect::<Vec<_>>().join(" "));
    let (joined, table) = (sql::name(&relation), sql::name(&parent.relation));
    db.execute_batch(&format!("CREATE TABLE {joined} AS SELECT p.*, {added} FROM {table} p {joins}"))?;
    parent.relation = relation;
    parent.columns.extend(qualifiers.into_iter().map(|Qualifier { name, label, supplement, .. }| Column {
        name,
        documentation: label.as_ref().map(|_| Documentation::FileLabel),
        label,
        supplement: Some(supplement),
        ..Column::default()
    }));
    Ok(())
}
