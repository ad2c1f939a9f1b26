//! Which data cuts there are, which study each belongs to, and which is in force.

use rusqlite::{Connection, OptionalExtension, Row};
use sage_api::{CutStanding, DataCut, TrailKind};
use serde_json::{Value, json};

use crate::chain::About;
use crate::error::{Attempt, Failure};
use crate::{Store, StoreError, saved};

pub struct RecordedCut {
    pub cut: DataCut,
    /// What its file looked like from outside when its hash was last found right.
    pub stamp: Option<String>,
}

impl Store {
    /// Of every study, newest first.
    pub fn cuts(&self) -> Result<Vec<RecordedCut>, StoreError> {
        self.read(|connection| {
            connection.prepare_cached("SELECT * FROM cuts ORDER BY id DESC")?.query_and_then([], recorded)?.collect()
        })
    }

    /// The name that a cut's study has now, and the cut's place in it.
    pub fn standing(&self, id: &str) -> Result<Option<(String, CutStanding)>, StoreError> {
        let select = "SELECT study, is_withdrawn,
                EXISTS (SELECT 1 FROM cuts WHERE study = own.study AND id > own.id AND NOT is_withdrawn)
            FROM cuts AS own WHERE id = ?";
        let standing = |row: &Row| {
            let standing = match (row.get(1)?, row.get(2)?) {
                (true, _) => CutStanding::Withdrawn,
                (_, true) => CutStanding::Earlier,
                _ => CutStanding::Newest,
            };
            Ok((row.get(0)?, standing))
        };
        self.read(|connection| Ok(connection.prepare_cached(select)?.query_row([id], standing).optional()?))
    }

    /// Records a cut's import, unless the trail already holds it.
    pub fn record_cut(&self, study: &str, id: &str, details: &Value) -> Result<(), StoreError> {
        self.write(|connection| {
            if find(connection, id)?.is_none() {
                self.chain(connection, TrailKind::Import, about(study, id), details.clone())?;
            }
            Ok(())
        })
    }

    /// Notes the stamp of a file that has this hash, and records the hash if the cut has none yet.
    pub fn seal_cut(&self, id: &str, sha256: &str, stamp: &str) -> Result<(), StoreError> {
        self.write(|connection| {
            let cut = known(connection, id)?;
            match &cut.sha256 {
                Some(recorded) if recorded != sha256 => return Ok(()),
                Some(_) => {}
                None => drop(self.chain(
                    connection,
                    TrailKind::Seal,
                    about(&cut.study, id),
                    json!({ "cut_sha256": sha256 }),
                )?),
            }
            let keep = "INSERT INTO cut_files (id, stamp) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET stamp = ?2";
            Ok(connection.execute(keep, [id, stamp]).map(drop)?)
        })
    }

    /// Takes a cut out of use, or puts it back. Its file and its answers stay.
    pub fn withdraw_cut(&self, id: &str, is_withdrawn: bool, reason: &str) -> Result<(), StoreError> {
        self.write(|connection| {
            let cut = known(connection, id)?;
            if cut.is_withdrawn != is_withdrawn {
                let details = json!({ "withdrawn": is_withdrawn, "reason": reason });
                self.chain(connection, TrailKind::Withdraw, about(&cut.study, id), details)?;
            }
            Ok(())
        })
    }

    /// Its cuts, conversations and saved words go with it. Earlier trail entries keep the name that it had.
    pub fn rename_study(&self, from: &str, to: &str) -> Result<(), StoreError> {
        self.write(|connection| {
            for statement in [
                "INSERT INTO cut_files (id, study) SELECT id, ?2 FROM cuts WHERE study = ?1 ON CONFLICT DO UPDATE SET study = ?2",
                "UPDATE conversations SET study = ?2 WHERE study = ?1",
                "UPDATE saved SET study = ?2 WHERE study = ?1",
            ] {
                connection.execute(statement, [from, to])?;
            }
            saved::follow_rename(connection, from, to)?;
            let about = About { study: Some(to), ..About::default() };
            self.chain(connection, TrailKind::Rename, about, json!({ "study_was": from, "study_is": to })).map(drop)
        })
    }
}

fn about<'a>(study: &'a str, id: &'a str) -> About<'a> {
    About { study: Some(study), data_cut: Some(id), ..About::default() }
}

fn find(connection: &Connection, id: &str) -> Attempt<Option<RecordedCut>> {
    connection.prepare_cached("SELECT * FROM cuts WHERE id = ?")?.query_and_then([id], recorded)?.next().transpose()
}

fn known(connection: &Connection, id: &str) -> Attempt<DataCut> {
    Ok(find(connection, id)?.ok_or_else(|| Failure::invalid(format!("There is no data cut {id}.")))?.cut)
}

fn recorded(row: &Row) -> Attempt<RecordedCut> {
    let mut details: Value = serde_json::from_str(&row.get::<_, String>("details")?)?;
    let text = |name: &str| details[name].as_str().map(str::to_owned);
    let cut = DataCut {
        study: row.get("study")?,
        id: row.get("id")?,
        imported_at: text("imported_at").map_or_else(|| row.get("recorded_at"), Ok)?,
        synthetic: details["synthetic"] == true,
        sha256: text("cut_sha256").or(row.get("late_sha256")?),
        hashed_at: row.get("hashed_at")?,
        is_withdrawn: row.get("is_withdrawn")?,
        fault: None,
        withheld: details.get_mut("withheld").map(|own| serde_json::from_value(own.take())).transpose()?.flatten(),
        sources: details.get_mut("sources").and_then(|own| serde_json::from_value(own.take()).ok()).unwrap_or_default(),
    };
    Ok(RecordedCut { cut, stamp: row.get("stamp")? })
}
