//! Pairs the records of one dataset in two cuts.
//!
//! Rows that are the same in every column are set aside first, so that neither their order nor their numbering matters.
//! Only what is left is paired by a key.

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind, Role};

use crate::sql;

/// From the closest. A record that was recoded or redated is still found by a later one.
const NATURAL_KEYS: [&[Role]; 4] = [
    &[
        Role::ParameterCode,
        Role::Term,
        Role::Category,
        Role::Visit,
        Role::TimePoint,
        Role::Position,
        Role::Specimen,
        Role::Derivation,
        Role::StartDate,
        Role::StartDay,
    ],
    &[
        Role::ParameterCode,
        Role::ReportedTerm,
        Role::TimePoint,
        Role::Position,
        Role::Specimen,
        Role::Derivation,
        Role::StartDate,
    ],
    &[Role::ParameterCode, Role::Term, Role::Visit, Role::TimePoint, Role::Position, Role::Specimen, Role::Derivation],
    &[
        Role::ParameterCode,
        Role::Term,
        Role::TimePoint,
        Role::Position,
        Role::Specimen,
        Role::Derivation,
        Role::StartDay,
    ],
];

/// A dataset in one cut.
#[derive(Clone)]
pub struct Side<'a> {
    pub dataset: &'a Dataset,
    /// Its rows, each with a number of its own as "row number".
    pub rows: String,
}

pub struct Pairing<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// The columns that are compared, as each cut has them.
    pub columns: Vec<[&'a Column; 2]>,
}

pub fn is_sequence(column: &Column) -> bool {
    let name = column.name.to_uppercase();
    name == "ASEQ" || name == "SRCSEQ" || name.len() == 5 && name.ends_with("SEQ")
}

/// A value in a form that is the same whichever file format it came in.
pub fn comparable(table: &str, own: &Column, other: &Column) -> String {
    let value = format!("{table}.{}", sql::name(&own.name));
    let is_either = |kinds: &[Kind]| kinds.contains(&own.kind) || kinds.contains(&other.kind);
    // A transport file's numbers lose their last bits.
    let number = |value: String| format!("round({value}, 9) + 0.0");
    let or_text = |typed: String| format!("coalesce(({typed})::VARCHAR, nullif(trim({value}::VARCHAR), ''))");
    match own.kind {
        Kind::Number if other.kind == Kind::Number => number(format!("{value}::DOUBLE")),
        Kind::Text if other.kind == Kind::Text => format!("rtrim({value})"),
        _ if own.kind == other.kind => value,
        _ if is_either(&[Kind::Number]) => or_text(number(format!("try_cast({value}::VARCHAR AS DOUBLE)"))),
        _ if is_either(&[Kind::Time]) => or_text(format!("try_cast({value}::VARCHAR AS TIME)")),
        _ => or_text(format!("try_cast({value}::VARCHAR AS TIMESTAMP)")),
    }
}

impl<'a> Pairing<'a> {
    fn both(&self, name: &str) -> Option<[&'a Column; 2]> {
        Some([self.old.dataset.column(name)?, self.new.dataset.column(name)?])
    }

    fn of_roles(&self, roles: &[Role]) -> Vec<[&'a Column; 2]> {
        let named = [Role::SubjectId].iter().chain(roles).filter_map(|role| self.new.dataset.role(*role));
        named.chain(self.new.dataset.column("BASETYPE")).filter_map(|column| self.both(&column.name)).collect()
    }

    fn hash(columns: &[[&Column; 2]], side: usize) -> String {
        let values = columns.iter().map(|pair| comparable("own", pair[side], pair[1 - side]));
        format!("hash({})", sql::list(["0".to_owned()].into_iter().chain(values)))
    }

    /// Fills the table `pairs` with the row numbers of each record that differs, and says how they were matched.
    pub fn run(&self, db: &Connection) -> duckdb::Result<String> {
        let numbers: Vec<_> = self
            .new
            .dataset
            .columns
            .iter()
            .filter(|own| is_sequence(own))
            .filter_map(|own| self.both(&own.name))
            .collect();
        for (side, (name, own)) in [("old", &self.old), ("new", &self.new)].into_iter().enumerate() {
            let (content, number) = (Self::hash(&self.columns, side), Self::hash(&numbers, side));
            db.execute_batch(&format!(
                "CREATE OR REPLACE TEMP TABLE {name}_all AS SELECT \"row number\" AS id, {content} AS content, {number} AS number FROM {} AS own",
                own.rows
            ))?;
        }
        db.execute_batch(
            "CREATE OR REPLACE TEMP TABLE tally AS
                 SELECT content, count(*) FILTER (is_new) AS now, count(*) - now AS before, min(number) <> max(number) AS is_renumbered
                 FROM (SELECT content, number, false AS is_new FROM old_all UNION ALL SELECT content, number, true FROM new_all)
                 GROUP BY content HAVING now <> before OR now = 1 AND is_renumbered;
             CREATE OR REPLACE TEMP TABLE pairs (old BIGINT, new BIGINT)",
        )?;
        // Of several like rows, the ones left over are those whose numbers the other cut lacks.
        for (name, other, kept) in [("old", "new", "now"), ("new", "old", "before")] {
            db.execute_batch(&format!(
                "CREATE OR REPLACE TEMP TABLE {name}_left AS SELECT id FROM {name}_all AS own JOIN tally USING (content) WHERE now <> before
                 QUALIFY row_number() OVER (PARTITION BY content ORDER BY CASE WHEN {kept} > 0 THEN
                     NOT EXISTS (FROM {other}_all AS other WHERE other.content = own.content AND other.number = own.number) END, id) > {kept}"
            ))?;
        }
        let is_renumbered = sql::count(db, "SELECT count(*) FROM tally WHERE now = before")? > 0;
        let (keys, how) = self.keys(is_renumbered);
        for key in keys {
            let keyed = |name: &str, side: usize, own: &Side| {
                let rest = format!("FROM {} AS own SEMI JOIN {name}_left ON id = \"row number\"", own.rows);
                let (key, number) = (Self::hash(&key, side), sql::role(own.dataset, Role::Sequence));
                format!(
                    "SELECT \"row number\" AS id, {key} AS key, row_number() OVER (PARTITION BY {key} ORDER BY {number}, \"row number\") AS place {rest}"
                )
            };
            if sql::count(db, "SELECT least((SELECT count(*) FROM old_left), (SELECT count(*) FROM new_left))")? > 0 {
                db.execute_batch(&format!(
                    "INSERT INTO pairs SELECT old.id, new.id FROM ({}) AS old JOIN ({}) AS new USING (key, place);
                     DELETE FROM old_left WHERE id IN (SELECT old FROM pairs); DELETE FROM new_left WHERE id IN (SELECT new FROM pairs)",
                    keyed("old", 0, &self.old),
                    keyed("new", 1, &self.new)
                ))?;
            }
        }
        db.execute_batch("INSERT INTO pairs SELECT id, NULL FROM old_left UNION ALL SELECT NULL, id FROM new_left")?;
        Ok(how)
    }

    fn keys(&self, is_renumbered: bool) -> (Vec<Vec<[&'a Column; 2]>>, String) {
        let names = |key: &[[&Column; 2]]| sql::list(key.iter().map(|pair| pair[1].name.clone()));
        let (dataset, subject) = (self.new.dataset, self.of_roles(&[]));
        let declared: Option<Vec<_>> = dataset.keys.iter().map(|name| self.both(name)).collect();
        let declared = declared
            .filter(|key| dataset.has_declared_keys && !(is_renumbered && key.iter().any(|pair| is_sequence(pair[1]))));
        let numbered = Some(self.of_roles(&[Role::Sequence])).filter(|key| key.len() > subject.len() && !is_renumbered);
        let is_unique = |key: &Vec<[&Column; 2]>| {
            dataset.keys.iter().all(|name| key.iter().any(|pair| pair[1].name == *name)) && !dataset.keys.is_empty()
        };
        let (key, source) = match (declared, numbered.filter(is_unique)) {
            (Some(key), _) => (key, "the sponsor's keys"),
            _ if dataset.structure() == sage_catalog::Structure::SubjectLevel => (subject, "the subject"),
            (_, Some(key)) => (key, "the sequence number"),
            _ => {
                // Where records have times, two at different times are not one record merely because they share a name.
                let has_time = |roles: &[Role]| {
                    [Role::Visit, Role::StartDate, Role::StartDay]
                        .iter()
                        .any(|own| roles.contains(own) && dataset.role(*own).is_some())
                };
                let usable = NATURAL_KEYS.into_iter().filter(|roles| has_time(roles) == has_time(NATURAL_KEYS[0]));
                let mut keys: Vec<_> = usable.map(|roles| self.of_roles(roles)).collect();
                keys.dedup_by_key(|key| names(key));
                let cause = if is_renumbered { ", since its records were renumbered" } else { "" };
                let how = format!("its natural keys ({}){cause}", names(&keys[0]));
                return (keys, how);
            }
        };
        (vec![key.clone()], format!("{source} ({})", names(&key)))
    }
}
