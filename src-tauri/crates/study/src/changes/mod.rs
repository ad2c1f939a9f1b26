//! Compares two data cuts record by record.

mod matters;
mod news;
mod pairs;

use duckdb::Connection;
pub(crate) use news::{add_helpers, keep_news};
use pairs::{Pairing, Side, comparable, is_sequence};
use sage_api::{CellChange, Change, CutChanges, DatasetChanges, Highlight, Matter, RecordChange, Withheld};
use sage_catalog::{Catalog, Column, Dataset, Role};

use crate::{Cut, LibraryError, blind, import, sql};

const MATTERS: [Matter; 3] = [Matter::Death, Matter::SeriousEvent, Matter::Withdrawal];

/// Two cuts, each under the name of its database.
struct Comparison<'a> {
    db: &'a Connection,
    old: (&'a str, &'a Catalog),
    new: (&'a str, &'a Catalog),
    /// What either cut withholds is no change, and must not be told from the other.
    withheld: Vec<Withheld>,
}

/// A supplement is compared as columns of its parent, and the parts of a split dataset as their whole.
fn is_compared(dataset: &Dataset, catalog: &Catalog, views: &[String]) -> bool {
    let is_joined = catalog
        .datasets
        .iter()
        .flat_map(|own| &own.columns)
        .any(|column| column.supplement.as_ref() == Some(&dataset.name));
    !is_joined && !views.iter().any(|whole| dataset.name != *whole && dataset.name.starts_with(whole))
}

impl<'a> Comparison<'a> {
    fn side(&self, (database, catalog): (&str, &'a Catalog), name: &str) -> duckdb::Result<Option<Side<'a>>> {
        let views = format!(
            "SELECT view_name FROM duckdb_views() WHERE database_name = {} AND NOT internal",
            sql::literal(database)
        );
        let views: Vec<String> = sql::rows(self.db, &views, |row| row.get(0))?;
        let Some(dataset) = catalog.dataset(name).filter(|own| is_compared(own, catalog, &views)) else {
            return Ok(None);
        };
        let (table, kept) = (
            format!("{}.main.{}", sql::name(database), sql::name(&dataset.relation)),
            blind::kept_rows(dataset, &self.withheld),
        );
        let is_plain = !views.contains(&dataset.relation) && dataset.column("rowid").is_none();
        let number = if is_plain { "rowid" } else { "row_number() OVER (ORDER BY hash(own))" };
        Ok(Some(Side {
            dataset,
            rows: format!("(SELECT *, {number} AS \"row number\" FROM {table} AS own WHERE {kept})"),
        }))
    }

    /// Calls `visit` for each dataset, while the table `pairs` holds its records that differ.
    fn each(&self, mut visit: impl FnMut(&Pairing<'a>, DatasetChanges) -> duckdb::Result<()>) -> duckdb::Result<()> {
        let gone = self.old.1.datasets.iter().filter(|own| self.new.1.dataset(&own.name).is_none());
        for dataset in self.new.1.datasets.iter().chain(gone).filter(|own| !blind::withholds(&self.withheld, own, None))
        {
            let emptied = |side: &Side<'a>| Side { rows: format!("(FROM {} LIMIT 0)", side.rows), ..side.clone() };
            let (old, new, note) = match (self.side(self.old, &dataset.name)?, self.side(self.new, &dataset.name)?) {
                (Some(old), Some(new)) => (old, new, None),
                (None, Some(new)) => (emptied(&new), new, Some("The dataset is new.")),
                (Some(old), None) => (old.clone(), emptied(&old), Some("The dataset is gone.")),
                (None, None) => continue,
            };
            let is_open =
                |column: &&Column| !is_sequence(column) && !blind::withholds(&self.withheld, dataset, Some(column));
            let columns = new
                .dataset
                .columns
                .iter()
                .filter(is_open)
                .filter_map(|own| Some([old.dataset.column(&own.name)?, own]))
                .collect();
            let only = |own: &Dataset, other: &Dataset, lead: &str| {
                let names = own.columns.iter().filter(is_open).filter(|column| other.column(&column.name).is_none());
                Some(sql::list(names.map(|column| column.name.clone())))
                    .filter(|names| !names.is_empty())
                    .map(|names| format!("{lead}: {names}."))
            };
            let notes = [
                note.map(str::to_owned),
                only(new.dataset, old.dataset, "New columns"),
                only(old.dataset, new.dataset, "Columns that are gone"),
            ];
            let pairing = Pairing { old, new, columns };
            let (matched_by, notes) = (pairing.run(self.db)?, notes.into_iter().flatten().collect());
            visit(
                &pairing,
                DatasetChanges { dataset: dataset.name.clone(), matched_by, notes, ..DatasetChanges::default() },
            )?;
        }
        Ok(())
    }
}

fn joined(Pairing { old, new, .. }: &Pairing) -> String {
    let side =
        |name: &str, side: &Side| format!("LEFT JOIN {} AS {name} ON {name}.\"row number\" = pairs.{name}", side.rows);
    format!("pairs {} {}", side("old", old), side("new", new))
}

fn as_text(table: &str, column: &Column) -> String {
    let name = sql::name(&column.name);
    sql::as_text(column).replace(&name, &format!("{table}.{name}"))
}

/// A role's value in the newer record, or in the older if it is gone.
fn either(pairing: &Pairing, role: Role) -> String {
    let of = |table, side: &Side| {
        side.dataset.role(role).map_or("NULL::VARCHAR".to_owned(), |column| as_text(table, column))
    };
    format!("CASE WHEN pairs.new IS NULL THEN {} ELSE {} END", of("old", &pairing.old), of("new", &pairing.new))
}

/// Each record that differs, with the gravest matter that it raises.
fn records(db: &Connection, pairing: &Pairing) -> duckdb::Result<Vec<(RecordChange, Option<Matter>)>> {
    let (old, new, of) = (pairing.old.dataset, pairing.new.dataset, |role| either(pairing, role));
    let cells = pairing.columns.iter().map(|[before, now]| {
        let differs = format!("{} IS DISTINCT FROM {}", comparable("old", before, now), comparable("new", now, before));
        let fields = format!(
            "'column': {}, 'before': {}, 'after': {}",
            sql::literal(&now.name),
            as_text("old", before),
            as_text("new", now)
        );
        format!("CASE WHEN {differs} THEN {{{fields}}} END")
    });
    let cells = format!(
        "list_filter([{}], lambda cell: cell IS NOT NULL)",
        sql::list(["NULL".to_owned()].into_iter().chain(cells))
    );
    let matter: String = MATTERS
        .iter()
        .enumerate()
        .map(|(place, own)| format!(" WHEN {} THEN {place}", matters::arose(*own, old, new)))
        .collect();
    let query = format!(
        "SELECT {}, pairs.old IS NULL, pairs.new IS NULL, coalesce({}, {}), try_cast({} AS DOUBLE), concat_ws(', ', {}, {}, {}, coalesce({}, {})),
                CASE WHEN pairs.old + pairs.new IS NOT NULL THEN to_json({cells})::VARCHAR END, CASE{matter} END
         FROM {} ORDER BY 1, 2, 3, 5, 4, 6",
        of(Role::SubjectId), of(Role::Term), of(Role::ParameterName), of(Role::StartDay), of(Role::Visit), of(Role::TimePoint), of(Role::StartDate),
        of(Role::Value), of(Role::Severity), joined(pairing)
    );
    sql::rows(db, &query, |row| {
        let change = match (row.get(1)?, row.get(2)?) {
            (true, _) => Change::New,
            (_, true) => Change::Gone,
            _ => Change::Changed,
        };
        let cells = row
            .get::<_, Option<String>>(6)?
            .map_or(Ok(Vec::new()), |json| serde_json::from_str::<Vec<CellChange>>(&json));
        let cells = cells.map_err(|cause| duckdb::Error::ToSqlConversionFailure(cause.into()))?;
        let record = RecordChange {
            dataset: new.name.clone(),
            subject: row.get(0)?,
            change,
            name: row.get(3)?,
            day: row.get(4)?,
            about: row.get(5)?,
            cells,
        };
        Ok((record, row.get::<_, Option<usize>>(7)?.map(|place| MATTERS[place])))
    })
}

pub fn between(earlier: &Cut, cut: &Cut) -> Result<CutChanges, LibraryError> {
    let scratch = tempfile::TempDir::with_prefix_in(crate::library::SCRATCH_PREFIX, cut.path.with_file_name(""))?;
    let mut changes = CutChanges {
        study: cut.info.study.clone(),
        earlier_cut: earlier.info.id.clone(),
        data_cut: cut.info.id.clone(),
        blinded: cut.info.withheld.is_some(),
        ..CutChanges::default()
    };
    let mut compare = || {
        let db = &import::connect(&scratch.path().join("comparison.duckdb"))?;
        for (name, cut) in [("earlier", earlier), ("later", cut)] {
            db.execute_batch(&format!("ATTACH {} AS {name} (READ_ONLY)", sql::literal(&cut.path.to_string_lossy())))?;
        }
        let withheld = [earlier, cut].into_iter().filter_map(|own| own.info.withheld.clone()).flatten().collect();
        Comparison { db, old: ("earlier", &earlier.catalog), new: ("later", &cut.catalog), withheld }.each(
            |pairing, mut counts| {
                for (record, matter) in records(db, pairing)? {
                    *match record.change {
                        Change::New => &mut counts.new,
                        Change::Changed => &mut counts.changed,
                        Change::Gone => &mut counts.gone,
                    } += 1;
                    let (lead, dataset) =
                        (if record.change == Change::New { "New in" } else { "Changed in" }, pairing.new.dataset);
                    let said = || record.said_with(&|name| dataset.column(name).map_or(name, Column::title));
                    let text = || format!("{lead} {}. {}", dataset.title(), said()).trim_end().to_owned();
                    changes.highlights.extend(matter.zip(record.subject.clone()).map(|(matter, subject)| Highlight {
                        matter,
                        subject,
                        text: text(),
                    }));
                    changes.records.push(record);
                }
                changes.datasets.push(counts);
                Ok(())
            },
        )
    };
    compare().map_err(|cause| LibraryError::Unreadable { path: cut.path.clone(), cause: cause.to_string() })?;
    changes.highlights.sort_by_key(|own| own.matter);
    Ok(changes)
}
