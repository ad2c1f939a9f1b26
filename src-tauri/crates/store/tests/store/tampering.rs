use sage_api::TrailFaultKind::{self, Changed, CutOff, OutOfOrder, Removed, Replaced, ResponseChanged};
use sage_api::TrailKind;

use super::*;

const CUT_TAIL_AND_HEAD: &str = "DELETE FROM trail WHERE number > 3; DELETE FROM turns WHERE entry > 3;
    UPDATE trail_head SET (number, hash) = (SELECT number, hash FROM trail WHERE number = 3)";

/// A store of five turns, after this SQL was run on its file.
fn tampered(sql: &str) -> (TempDir, Store) {
    let (home, store) = new_store();
    for id in ["1", "2", "3", "4", "5"] {
        ask(&store, "c", id, "Deaths?");
    }
    assert_intact(&store, 5);
    file_in(home.path()).execute_batch(sql).unwrap();
    (home, store)
}

fn fault(store: &Store) -> Option<(u32, TrailFaultKind)> {
    let fault = store.verify_trail().unwrap().fault?;
    assert!(fault.message.starts_with(&format!("Trail entry {} ", fault.entry)), "{}", fault.message);
    Some((fault.entry, fault.kind))
}

fn fault_after(sql: &str) -> Option<(u32, TrailFaultKind)> {
    fault(&tampered(sql).1)
}

#[test]
fn a_change_to_any_column_of_an_entry_is_found() {
    let (home, _store) = new_store();
    let file = file_in(home.path());
    let every_column = file.prepare("SELECT * FROM trail").unwrap();
    for column in every_column.column_names().filter(|column| *column != "number") {
        let expected = if column == "previous_hash" { OutOfOrder } else { Changed };
        let sql = format!("UPDATE trail SET {column} = {column} || 'x' WHERE number >= 3");
        assert_eq!(fault_after(&sql), Some((3, expected)), "{column}");
    }
}

#[test]
fn text_moved_between_columns_or_made_unreadable_is_found() {
    for change in ["study = 'alphac', data_cut = 'ut-1'", "turn_hash = NULL", "details = CAST(x'ff' AS TEXT)"] {
        assert_eq!(fault_after(&format!("UPDATE trail SET {change} WHERE number = 5")), Some((5, Changed)), "{change}");
    }
}

#[test]
fn a_removed_entry_is_found_even_if_the_rest_are_renumbered() {
    assert_eq!(fault_after("DELETE FROM trail WHERE number = 1"), Some((1, Removed)));
    assert_eq!(fault_after("DELETE FROM trail WHERE number = 3"), Some((3, Removed)));
    let renumbered = "DELETE FROM trail WHERE number = 3; UPDATE trail SET number = number - 1 WHERE number > 3";
    assert_eq!(fault_after(renumbered), Some((3, OutOfOrder)));
}

#[test]
fn swapped_entries_are_found() {
    let swap = "UPDATE trail SET number = -number WHERE number IN (2, 4);
        UPDATE trail SET number = 6 + number WHERE number < 0";
    assert_eq!(fault_after(swap), Some((2, OutOfOrder)));
}

#[test]
fn a_changed_or_removed_response_is_found_and_is_not_handed_out() {
    for sql in [
        "UPDATE turns SET response = replace(response, '16', '15') WHERE entry = 4",
        "UPDATE turns SET request = replace(request, 'Deaths', 'Rash') WHERE entry = 4",
        "DELETE FROM turns WHERE entry = 4",
    ] {
        let (_home, store) = tampered(sql);
        assert_eq!(fault(&store), Some((4, ResponseChanged)), "{sql}");
        assert!(matches!(store.response("4"), Err(StoreError::Altered { entry: 4 })), "{sql}");
        assert!(store.response("5").unwrap().is_some());
    }
}

#[test]
fn a_cut_off_tail_is_found_without_the_head_file_and_after_more_is_written() {
    let (home, store) = tampered("DELETE FROM trail WHERE number > 3");
    std::fs::remove_file(home.path().join("sage.head")).unwrap();
    assert_eq!(fault(&store), Some((4, CutOff)));
    ask(&store, "c", "6", "Deaths?");
    assert_eq!(fault(&store), Some((4, Removed)));
    assert_eq!(fault_after("DELETE FROM trail"), Some((1, CutOff)));
    assert_eq!(fault_after("DELETE FROM trail_head"), Some((6, CutOff)));
}

#[test]
fn a_tail_cut_off_together_with_the_head_is_found_even_after_the_trail_grows_past_it() {
    let (_home, store) = tampered(CUT_TAIL_AND_HEAD);
    assert_eq!(fault(&store), Some((4, CutOff)));
    for id in ["6", "7", "8"] {
        ask(&store, "c", id, "Rash?");
    }
    assert_eq!(fault(&store), Some((5, Replaced)));
}

#[test]
fn an_older_copy_of_the_file_is_found() {
    let (home, store) = tampered("");
    drop(store);
    let path = home.path().join("sage.sqlite");
    let older = std::fs::read(&path).unwrap();
    Store::open(home.path()).unwrap().append(TrailKind::Export, None, None, &json!({})).unwrap();
    std::fs::write(&path, older).unwrap();
    assert_eq!(fault(&Store::open(home.path()).unwrap()), Some((6, CutOff)));
}

#[test]
fn a_head_file_that_lags_raises_no_alarm_and_catches_up() {
    let (home, store) = tampered("");
    let path = home.path().join("sage.head");
    let lagging = std::fs::read(&path).unwrap();
    ask(&store, "c", "6", "Deaths?");
    std::fs::write(&path, lagging).unwrap();
    assert_intact(&store, 6);
    let entry = store.append(TrailKind::Export, None, None, &json!({})).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{:010} {}\n", 7, entry.hash));
}
