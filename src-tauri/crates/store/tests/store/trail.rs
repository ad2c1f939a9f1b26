use sage_api::TrailKind;

use super::*;

fn numbers(store: &Store, filter: serde_json::Value) -> Vec<u32> {
    let page = store.trail(&serde_json::from_value(filter).unwrap()).unwrap();
    page.entries.iter().map(|entry| entry.number).collect()
}

#[test]
fn an_appended_entry_is_listed_as_it_was_returned() {
    let (_home, store) = new_store();
    let before = jiff::Timestamp::now().as_second();
    let entry = store.append(TrailKind::Import, STUDY, "cut-1", &json!({ "files": ["adsl.xpt"] })).unwrap();

    let recorded = entry.recorded_at.parse::<jiff::Timestamp>().unwrap().as_second();
    assert!((before..=jiff::Timestamp::now().as_second()).contains(&recorded) && entry.recorded_at.ends_with('Z'));
    assert_eq!(store.verify_trail().unwrap().hash, entry.hash);
    assert_eq!(entries(&store), [entry]);
}

#[test]
fn each_part_of_a_filter_narrows_the_list() {
    let (_home, store) = new_store();
    let first = store.append(TrailKind::Import, "beta", "cut-1", &json!({ "files": ["a \"quoted\" name"] })).unwrap();
    ask(&store, "c", "r", "Rash?");
    ask(&store, "d", "s", "Deaths?");
    let last = store.append(TrailKind::Export, STUDY, "cut-1", &json!({ "response_id": "r" })).unwrap();

    assert_eq!(numbers(&store, json!({ "kinds": ["import", "export"] })), [4, 1]);
    assert_eq!(numbers(&store, json!({ "kinds": ["import", "export"], "study": "beta" })), [1]);
    assert_eq!(numbers(&store, json!({ "response_id": "r" })), [4, 2]);
    assert_eq!(numbers(&store, json!({ "conversation_id": "d" })), [3]);
    assert_eq!(numbers(&store, json!({ "text": "RASH" })), [2]);
    assert_eq!(numbers(&store, json!({ "text": "\"quoted\"" })), [1]);
    let days = json!({ "from": first.recorded_at[..10], "to": last.recorded_at[..10], "os_user": last.os_user });
    assert_eq!(numbers(&store, days), [4, 3, 2, 1]);
    for nothing in [json!({ "to": "2001-01-01" }), json!({ "from": "2999-01-01" }), json!({ "os_user": "?" })] {
        assert_eq!(numbers(&store, nothing), [0; 0]);
    }
    assert_refused(store.trail(&TrailFilter { from: Some("1/2/2026".into()), ..TrailFilter::default() }), "YYYY-MM-DD");
}

#[test]
fn pages_neither_repeat_nor_skip_while_entries_are_added() {
    let (_home, store) = new_store();
    let add = || store.append(TrailKind::Export, None, None, &json!({})).unwrap();
    for _ in 0..4 {
        add();
    }
    let first = store.trail(&TrailFilter { limit: Some(2), ..TrailFilter::default() }).unwrap();
    add();
    let second = store.trail(&TrailFilter { limit: Some(2), before: first.next, ..TrailFilter::default() }).unwrap();

    let seen: Vec<_> = first.entries.iter().chain(&second.entries).map(|entry| entry.number).collect();
    assert_eq!(seen, [4, 3, 2, 1]);
    assert_eq!((first.total, second.total, second.next), (4, 5, None));
}
