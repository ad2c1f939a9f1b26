//! What a cut keeps of its comparison with the one before, so that a question's SQL needs no other file.

use duckdb::Connection;
use sage_api::{Matter, Withheld};
use sage_catalog::repair::{HAS_CHANGES, KeptRows, NEWLY_DEAD, NEWLY_WITHDRAWN, NEWS, NEWS_TABLE, Rewrite};
use sage_catalog::{Catalog, Column, Dataset, Repair, Role, Topic};

use super::{Comparison, matters};
use crate::{Cut, sql};

/// What tells a row from the others. Its columns are quoted, and stand for themselves inside a subquery.
fn identity(columns: &[&Column], table: &str) -> String {
    let values =
        columns.iter().map(|column| format!("coalesce(CAST({table}{} AS VARCHAR), '')", sql::name(&column.name)));
    format!("md5(concat_ws('|', {}))", sql::list(values))
}

fn keys(dataset: &Dataset) -> Vec<&Column> {
    let keys: Vec<_> = dataset.keys.iter().filter_map(|key| dataset.column(key)).collect();
    if keys.is_empty() { dataset.columns.iter().collect() } else { keys }
}

pub(crate) fn keep_news(
    db: &Connection,
    (catalog, withheld): (&Catalog, &[Withheld]),
    earlier: &Cut,
) -> duckdb::Result<()> {
    let (table, [about, record, news]) = NEWS_TABLE;
    let path = sql::literal(&earlier.path.to_string_lossy());
    db.execute_batch(&format!(
        "ATTACH {path} AS earlier (READ_ONLY); CREATE TABLE {table} ({about} TEXT, {record} TEXT, {news} INTEGER)"
    ))?;
    let own: String = db.query_row("SELECT current_database()", [], |row| row.get(0))?;
    let withheld = [withheld, earlier.info.withheld.as_deref().unwrap_or_default()].concat();
    Comparison { db, old: ("earlier", &earlier.catalog), new: (&own, catalog), withheld }.each(|pairing, _| {
        let (old, new, joined) = (pairing.old.dataset, pairing.new.dataset, super::joined(pairing));
        let subject = super::either(pairing, Role::SubjectId);
        let mut kinds = vec![(HAS_CHANGES, "TRUE".to_owned())];
        if matches!(new.topic(), Topic::Subjects | Topic::Disposition) {
            kinds.extend([(NEWLY_DEAD, Matter::Death), (NEWLY_WITHDRAWN, Matter::Withdrawal)].map(|(name, own)| (name, matters::arose(own, old, new))));
        }
        for (name, condition) in kinds {
            db.execute_batch(&format!("INSERT INTO {table} SELECT DISTINCT {}, upper(trim({subject})), 1 FROM {joined} WHERE {condition}", sql::literal(name)))?;
        }
        db.execute_batch(&format!(
            "INSERT INTO {table} SELECT {}, {}, CASE WHEN pairs.old IS NULL THEN 2 ELSE 1 END FROM {joined} WHERE pairs.new IS NOT NULL",
            sql::literal(&new.name),
            identity(&keys(new), "new.")
        ))
    })?;
    db.execute_batch("DETACH earlier")
}

/// Gives each dataset the columns that the words "new" and "changed" read.
pub(crate) fn add_helpers(surveyed: &mut Catalog, delivered: &Catalog) {
    let (table, [about, record, news]) = NEWS_TABLE;
    let helper = |column: &str, kind: &str, identity: &str| {
        let rows = format!(
            "SELECT {record} AS sage_record, {news} AS sage_news FROM main.{table} WHERE {about} = {}",
            sql::literal(kind)
        );
        let sql = format!("coalesce((SELECT max(sage_news) FROM ({rows}) AS kept WHERE sage_record = {identity}), 0)");
        Rewrite { column: column.to_owned(), sql, is_new: true }
    };
    for (dataset, own) in
        surveyed.datasets.iter_mut().zip(&delivered.datasets).filter(|_| delivered.earlier_cut.is_some())
    {
        let mut rewrites = vec![helper(NEWS, &own.name, &identity(&keys(own), ""))];
        if let Some(id) = own.role(Role::SubjectId).filter(|_| delivered.subject_table() == Some(own)) {
            let id = format!("upper(trim(CAST({} AS VARCHAR)))", sql::name(&id.name));
            rewrites.extend([HAS_CHANGES, NEWLY_DEAD, NEWLY_WITHDRAWN].map(|name| helper(name, name, &id)));
        }
        for repair in &mut dataset.shape.repairs {
            // A new copy of an old row is no news.
            if let Some(KeptRows::Distinct(differing)) = &mut repair.rows {
                differing.push(NEWS.to_owned());
            }
        }
        // First, so that it sees the keys as they were delivered.
        dataset.shape.repairs.insert(0, Repair { rewrites, ..Repair::default() });
    }
}
