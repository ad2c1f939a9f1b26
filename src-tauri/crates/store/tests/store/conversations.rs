use sage_api::{ConversationSummary, Edit, ReviewStatus, TrailKind};

use super::*;

fn ids(found: Result<Vec<ConversationSummary>, StoreError>) -> Vec<String> {
    found.unwrap().into_iter().map(|conversation| conversation.id).collect()
}

#[test]
fn a_conversation_survives_a_restart_with_its_turns_in_order_and_its_latest_memory() {
    let (home, store) = new_store();
    ask(&store, "c", "z", "  Who had\n a headache?");
    ask(&store, "c", "a", "By arm?");
    drop(store);

    let conversation = Store::open(home.path()).unwrap().conversation("c").unwrap().unwrap();
    let responses: Vec<_> = conversation.turns.into_iter().map(|turn| turn.response).collect();
    assert_eq!(responses, [answer("z", "  Who had\n a headache?"), answer("a", "By arm?")]);
    assert_eq!(conversation.memory, json!({ "after": "a" }));
    assert_eq!((conversation.summary.title.as_str(), conversation.summary.turns), ("Who had a headache?", 2));
}

#[test]
fn a_response_comes_back_with_its_place_in_the_trail() {
    let (_home, store) = new_store();
    ask(&store, "c", "first", "Deaths?");
    ask(&store, "c", "second", "ALT ≥ 3×ULN; '); \0 <b>");

    let stored = store.response("second").unwrap().unwrap();
    assert_eq!(stored.request, Request::Ask("ALT ≥ 3×ULN; '); \0 <b>".into()));
    assert_eq!([&stored.conversation_id, &stored.study, &stored.data_cut], ["c", STUDY, "cut-1"]);
    assert_eq!((stored.trail_entry, &stored.trail_hash), (2, &entries(&store)[1].hash));
    assert_eq!((stored.os_user, stored.app_version), (whoami::username().unwrap(), env!("CARGO_PKG_VERSION").into()));
    assert_eq!(store.response("third").unwrap(), None);
    assert_intact(&store, 2);
}

#[test]
fn each_kind_of_request_has_its_kind_of_entry() {
    let (_home, store) = new_store();
    let edit = Request::Edit(Edit { response_id: "0".into(), action: "remove".into() });
    let requests = [Request::Ask("Deaths?".into()), Request::Choose(vec![1]), edit, Request::Sql("SELECT 1".into())];
    for (id, request) in requests.iter().enumerate() {
        record(&store, STUDY, "c", request, &answer(&id.to_string(), "")).unwrap();
    }
    let kinds: Vec<_> = entries(&store).iter().map(|entry| entry.kind).collect();
    assert_eq!(kinds, [TrailKind::Question, TrailKind::Choice, TrailKind::Edit, TrailKind::Sql]);
}

#[test]
fn the_list_holds_one_studys_conversations_with_the_latest_used_first() {
    let (_home, store) = new_store();
    ask(&store, "old", "1", "Deaths?");
    ask(&store, "new", "2", "Rash?");
    record(&store, "beta", "other", &Request::Ask("Rash?".into()), &answer("3", "Rash?")).unwrap();
    assert_eq!(ids(store.conversations(STUDY)), ["new", "old"]);
    ask(&store, "old", "4", "By arm?");
    assert_eq!(ids(store.conversations(STUDY)), ["old", "new"]);
}

#[test]
fn a_reset_conversation_is_listed_once_something_is_asked() {
    let (_home, store) = new_store();
    record(&store, STUDY, "c", &Request::Reset(true), &answer("1", "reset")).unwrap();
    assert_eq!(store.conversations(STUDY).unwrap(), []);
    ask(&store, "c", "2", "Deaths?");
    assert_eq!(store.conversations(STUDY).unwrap()[0].title, "Deaths?");
}

#[test]
fn search_needs_every_word_and_takes_symbols_as_text() {
    let (_home, store) = new_store();
    ask(&store, "skin", "1", "Rash?");
    ask(&store, "skin", "2", "And Sjögren's, over 5%?");
    ask(&store, "liver", "3", "ALT over 3 x ULN, or rash");
    store.rename_conversation("liver", "Hépatique").unwrap();

    let search = |words| ids(store.search_conversations(STUDY, words));
    assert_eq!(search("RASH"), ["liver", "skin"]);
    assert_eq!(search("SJÖGREN'S rash"), ["skin"]);
    assert_eq!(search("HÉPAT uln"), ["liver"]);
    assert_eq!(search("16 subjects"), ["liver", "skin"]);
    assert_eq!(search("%"), ["skin"]);
    assert_eq!(search("r_sh"), [""; 0]);
}

#[test]
fn a_new_title_outlasts_later_turns_and_is_in_the_trail() {
    let (_home, store) = new_store();
    ask(&store, "c", "1", "Deaths?");
    store.rename_conversation("c", " Mortality ").unwrap();
    ask(&store, "c", "2", "By arm?");
    assert_refused(store.rename_conversation("c", " "), "title");
    assert_refused(store.rename_conversation("c", &"x".repeat(201)), "200");
    assert_refused(store.rename_conversation("absent", "Title"), "no conversation");

    assert_eq!(store.conversations(STUDY).unwrap()[0].title, "Mortality");
    assert_eq!(entries(&store)[1].details, json!({ "from": "Deaths?", "to": "Mortality" }));
    assert_intact(&store, 3);
}

#[test]
fn deleting_keeps_the_trail_and_the_responses() {
    let (_home, store) = new_store();
    ask(&store, "c", "1", "Deaths?");
    store.delete_conversation("c").unwrap();

    assert_eq!(store.search_conversations(STUDY, "deaths").unwrap(), []);
    assert_eq!(store.response("1").unwrap().unwrap().response, answer("1", "Deaths?"));
    assert_eq!(store.conversation("c").unwrap().unwrap().turns.len(), 1);
    assert_eq!(entries(&store)[1].kind, TrailKind::Delete);
    assert_refused(store.delete_conversation("c"), "no conversation");
    assert_intact(&store, 2);

    ask(&store, "c", "2", "Asked from a terminal that was still open");
    assert_eq!(ids(store.conversations(STUDY)), ["c"]);
}

#[test]
fn a_refused_turn_changes_nothing() {
    let (_home, store) = new_store();
    ask(&store, "c", "1", "Deaths?");
    let request = &Request::Ask("Rash?".into());
    assert_refused(record(&store, STUDY, "c", request, &answer("1", "Rash?")), "already recorded");
    assert_refused(record(&store, "beta", "c", request, &answer("2", "Rash?")), "another study");
    assert_refused(record(&store, STUDY, "c", request, &answer("", "Rash?")), "response id");

    assert_eq!(store.response("1").unwrap().unwrap().response.query, "Deaths?");
    assert_intact(&store, 1);
}

#[test]
fn review_marks_add_up_on_their_own_response() {
    let (_home, store) = new_store();
    ask(&store, "c", "1", "Deaths?");
    ask(&store, "c", "2", "Rash?");
    store.mark("1", ReviewStatus::Queried, "Is this the safety set?").unwrap();
    store.mark("1", ReviewStatus::Reviewed, "").unwrap();
    assert_refused(store.mark("3", ReviewStatus::Reviewed, ""), "no response 3");
    assert_refused(store.append(TrailKind::Review, STUDY, None, &json!({ "response_id": "1" })), "review mark");

    let turns = store.conversation("c").unwrap().unwrap().turns;
    let marks: Vec<_> = turns[0].reviews.iter().map(|mark| (mark.status, &*mark.note, mark.trail_entry)).collect();
    assert_eq!(marks, [(ReviewStatus::Queried, "Is this the safety set?", 3), (ReviewStatus::Reviewed, "", 4)]);
    assert_eq!((turns.len(), turns[1].reviews.len()), (2, 0));
}
