//! Checking the trail. It reads stored bytes and parses none, so that a damaged entry is named like any other.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use sage_api::{TrailFault, TrailFaultKind, TrailVerdict};

use crate::chain::{self, COLUMNS, HASHED_COLUMNS, Head};
use crate::error::{Attempt, Failure};
use crate::{Store, StoreError};

impl Store {
    /// A trail that was tampered with is an `Ok` verdict with a fault. `Err` means that it could not be read at all.
    pub fn verify_trail(&self) -> Result<TrailVerdict, StoreError> {
        // Before the snapshot: read after it, the witness could name an entry that another writer has just added.
        let witnessed = self.witness.read();
        self.read_apart(|connection| {
            let mut sound = Head::of_empty_trail();
            let fault = first_fault(connection, witnessed?, &mut sound)?;
            let fault = fault.map(|kind| fault_at(sound.number + 1, kind));
            let mut lapses = connection.prepare("SELECT number FROM trail WHERE kind = 'witness' ORDER BY number")?;
            let lapse = |number: i64| {
                format!("sage.head was lost just before entry {number}. Entries cut off at that point would not show.")
            };
            let notes = lapses.query_map([], |row| row.get(0).map(lapse))?.collect::<Result<_, _>>()?;
            Ok(TrailVerdict { entries: sound.number, hash: sound.hash, fault, bad_cuts: Vec::new(), notes })
        })
    }
}

/// Moves `sound` along the chain, and stops it before the first bad entry.
fn first_fault(connection: &Connection, witnessed: Option<Head>, sound: &mut Head) -> Attempt<Option<TrailFaultKind>> {
    let head = Head::read(connection)?;
    let landmarks: Vec<&Head> = head.iter().chain(&witnessed).collect();
    let mut statement = connection.prepare(&format!(
        "SELECT {COLUMNS}, request, response FROM trail LEFT JOIN turns ON entry = number ORDER BY number"
    ))?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        if let Some(fault) = entry_fault(row, sound)? {
            return Ok(Some(fault));
        }
        let this = Head { number: sound.number + 1, hash: row.get("hash")? };
        let is_past_head = head.as_ref().is_some_and(|head| this.number > head.number);
        if is_past_head || landmarks.iter().any(|mark| mark.number == this.number && mark.hash != this.hash) {
            return Ok(Some(TrailFaultKind::Replaced));
        }
        *sound = this;
    }
    let is_cut_off = head.is_none() || landmarks.iter().any(|mark| mark.number > sound.number);
    Ok(is_cut_off.then_some(TrailFaultKind::CutOff).or(witnessed.is_none().then_some(TrailFaultKind::Unwitnessed)))
}

fn entry_fault(row: &Row, previous: &Head) -> Attempt<Option<TrailFaultKind>> {
    let (number, expected) = (row.get::<_, i64>("number")?, i64::from(previous.number) + 1);
    let number_text = number.to_string();
    let mut fields = vec![Some(number_text.as_bytes())];
    for column in 1..HASHED_COLUMNS {
        fields.push(bytes(row.get_ref(column)?));
    }
    let field = |name: &str| Ok::<_, Failure>(bytes(row.get_ref(name)?));
    let turn_hash = field("request")?.zip(field("response")?).map(|(asked, said)| chain::turn_hash(asked, said));

    Ok(if number > expected {
        Some(TrailFaultKind::Removed)
    } else if number < expected || field("previous_hash")? != Some(previous.hash.as_bytes()) {
        Some(TrailFaultKind::OutOfOrder)
    } else if field("hash")? != Some(chain::hash(fields).as_bytes()) {
        Some(TrailFaultKind::Changed)
    } else if field("turn_hash")? != turn_hash.as_deref().map(str::as_bytes) {
        Some(TrailFaultKind::ResponseChanged)
    } else {
        None
    })
}

fn bytes(value: ValueRef<'_>) -> Option<&[u8]> {
    value.as_bytes().ok()
}

fn fault_at(entry: u32, kind: TrailFaultKind) -> TrailFault {
    let what = match kind {
        TrailFaultKind::Changed => "was changed after it was recorded",
        TrailFaultKind::Removed => "is missing",
        TrailFaultKind::OutOfOrder => {
            "does not follow the entry before it: it was moved, or one of the two was rewritten"
        }
        TrailFaultKind::ResponseChanged => "covers a question and response that were changed or removed",
        TrailFaultKind::CutOff => "and any after it are missing: the trail was cut off, or an older copy was put back",
        TrailFaultKind::Replaced => "is not the one that SAGE recorded: the trail was rewritten at or before it",
        TrailFaultKind::Unwitnessed => {
            "and any after it may have been cut off: sage.head, which would show that, is missing or unreadable"
        }
    };
    TrailFault { entry, kind, message: format!("Trail entry {entry} {what}.") }
}
