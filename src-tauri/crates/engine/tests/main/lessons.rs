//! What a reviewer teaches: corrections, saved choices, synonyms and term groups.

use sage_api::{ChipKind, ErrorCode, Meaning, Request, SavedPhrase};

use crate::conversation::{STUDY, TABLES};
use crate::support::{Chat, choice, gist, methodology};

fn save(chat: &Chat, phrase: &str, meaning: Meaning) -> Result<(), ErrorCode> {
    let saved = SavedPhrase { phrase: phrase.to_owned(), meaning };
    chat.engine.save_phrase(chat.conversation.study(), saved, false).map_err(|problem| problem.code)
}

fn terms(terms: &[&str]) -> Meaning {
    Meaning::Terms(terms.iter().map(ToString::to_string).collect())
}

fn saved(chat: &Chat) -> Vec<String> {
    chat.engine.phrases(chat.conversation.study()).unwrap().into_iter().map(|saved| saved.phrase).collect()
}

#[test]
fn a_correction_of_a_loose_word_holds_for_the_conversation() {
    let mut chat = STUDY.chat();
    assert_eq!(chat.who("Who had tiredness?"), "04");
    assert_eq!(chat.who("No, I meant somnolence"), "03");
    assert_eq!(chat.who("Which women had tiredness?"), "03");
    chat.reset();
    assert_eq!(chat.who("Who had tiredness?"), "04");
}

#[test]
fn a_correction_of_an_exact_term_is_a_change_of_mind_and_teaches_nothing() {
    let mut chat = STUDY.chat();
    assert_eq!(chat.who("Who had nausea? >> No, I meant vomiting"), "03");
    assert_eq!(chat.who("Who had nausea?"), "02");
    chat.ask("Remember that");
    assert_eq!(saved(&chat), [""; 0]);
}

#[test]
fn a_correction_of_a_choice_replaces_it() {
    let mut chat = STUDY.chat();
    let study = choice(&chat.ask("Which subjects discontinued?"), "study");
    chat.send(Request::Choose(vec![study]));
    assert_eq!(chat.who("No, I meant discontinued treatment"), "02, 03, 04");
    assert_eq!(chat.who("Which men discontinued?"), "02, 04");
}

#[test]
fn a_remembered_choice_is_listed_named_in_the_methodology_and_removable() {
    let mut chat = STUDY.chat();
    let treatment = choice(&chat.ask("Which subjects discontinued?"), "treatment");
    chat.send(Request::Choose(vec![treatment]));
    assert_eq!(saved(&chat), [""; 0]);
    chat.ask("Remember that");
    assert_eq!(saved(&chat), ["discontinued"]);

    chat.reset();
    let affected = chat.ask("Which men discontinued?");
    assert_eq!(gist(&affected, "USUBJID"), "02, 04");
    let credit = methodology(&affected).corrections_applied.concat();
    assert!(credit.contains("discontinued") && credit.contains("saved"), "{credit}");
    assert_eq!(methodology(&chat.ask("Who had rash?")).corrections_applied, [""; 0]);

    let remove = |chat: &Chat| chat.engine.remove_phrase(chat.conversation.study(), "discontinued").unwrap().is_some();
    assert_eq!([remove(&chat), remove(&chat)], [true, false]);
    assert_eq!(chat.who("Which men discontinued?"), "clarification");
}

#[test]
fn a_remembered_correction_outlasts_the_app_and_stays_with_its_study() {
    let mut chat = Chat::importing(TABLES);
    chat.ask("Who had tiredness? >> No, I meant somnolence >> Remember that");
    let mut chat = chat.reopened();
    chat.reset();
    assert_eq!(chat.who("Who had tiredness?"), "03");
    assert_eq!(chat.engine.store().phrases("another").unwrap(), []);
}

#[test]
fn a_synonym_is_read_as_its_words() {
    let mut chat = STUDY.chat();
    assert_eq!(chat.who("Who had zorvitis?"), "clarification");
    save(&chat, "zorvitis", Meaning::Words("severe rash".into())).unwrap();
    let response = chat.ask("Who had zorvitis?");
    assert_eq!(gist(&response, "USUBJID"), "01");
    assert!(methodology(&response).corrections_applied.concat().contains("zorvitis"));
    assert_eq!(chat.who("Who did not have zorvitis?"), "02, 03, 04");
}

#[test]
fn a_term_group_is_any_of_its_terms() {
    let mut chat = STUDY.chat();
    save(&chat, "gut watchlist", terms(&["NAUSEA", "vomiting"])).unwrap();
    let response = chat.ask("Who had a gut watchlist event?");
    assert_eq!(gist(&response, "USUBJID"), "02, 03");
    assert!(methodology(&response).corrections_applied.concat().contains("gut watchlist"));
    assert_eq!(chat.who("Who had a serious gut watchlist event?"), "");
}

#[test]
fn a_phrase_that_would_give_a_false_zero_or_holds_an_identifier_is_not_saved() {
    let chat = STUDY.chat();
    assert_eq!(save(&chat, "zorvitis", Meaning::Words("florbitz".into())), Err(ErrorCode::NotInStudy));
    assert_eq!(save(&chat, "watchlist", terms(&["FLORBITZ"])), Err(ErrorCode::NotInStudy));
    assert_eq!(save(&chat, "SSN 219-09-9999", Meaning::Words("rash".into())), Err(ErrorCode::BlockedPhi));
    assert_eq!(saved(&chat), [""; 0]);
}

#[test]
fn an_identifier_among_a_groups_terms_is_not_saved() {
    let chat = STUDY.chat();
    assert_eq!(save(&chat, "watchlist", terms(&["RASH", "SSN 219-09-9999"])), Err(ErrorCode::BlockedPhi));
}

#[test]
fn a_correction_changes_the_answer_that_was_clicked_whatever_came_since() {
    let mut chat = Chat::importing(&[
        ("adsl", "USUBJID, TRT01P, SAFFL, ITTFL, SEX, AGE\n 01, Drug, Y, Y, F, 70\n 02, Drug, N, Y, M, 60"),
        ("adae", "USUBJID, AEDECOD\n 01, RASH\n 02, COUGH"),
    ]);
    let response_id = chat.ask("How many subjects in the ITT population had rash, by sex?").response_id;
    assert!(chat.ask("Mean age >> How many subjects were elderly?").clarification.is_some());
    let amendment = sage_api::Amendment { response_id, ask: "No, I meant cough".to_owned() };
    assert_eq!(crate::support::gist(&chat.send(sage_api::Request::Amend(amendment)), "subjects"), "F 0, M 1");
}

#[test]
fn a_correction_to_two_terms_is_kept_whole() {
    let mut chat = STUDY.chat();
    let lesson = chat.ask("Who had tiredness? >> No, I meant fatigue or somnolence").lesson.unwrap();
    assert_eq!(lesson.meaning, sage_api::Meaning::Words("fatigue or somnolence".to_owned()));
    assert_eq!(chat.who("New question: which subjects had tiredness?"), "03, 04");
}

#[test]
fn only_the_last_answers_lesson_is_remembered() {
    let mut chat = STUDY.chat();
    assert_eq!(chat.ask("Who had tiredness? >> No, I meant somnolence >> Who had nausea?").lesson, None);
    chat.ask("Remember that");
    assert_eq!(saved(&chat), [""; 0]);
}

#[test]
fn a_claim_is_set_aside_and_checked_and_each_phrase_has_its_chip() {
    let asked = |claim| STUDY.ask(&format!("My draft says {claim}. How many subjects had nausea, by arm?"));
    assert!(asked(1).answer.unwrap().ends_with("Your figure of 1 **agrees** with the number of subjects."));
    let response = asked(7);
    assert!(response.answer.unwrap().ends_with("Your figure of 7 **does not agree** with this."));
    let marked = response.read_as.iter().filter(|own| own.is_set_aside || own.chip.is_some());
    let marked: Vec<_> =
        marked.map(|own| (own.text.as_str(), own.chip.map(|chip| response.understood_as[chip].kind))).collect();
    let chips = [ChipKind::Measure, ChipKind::Condition, ChipKind::Grouping].map(Some);
    assert_eq!(marked, [("My draft says 7.", None), ("How many", chips[0]), ("nausea", chips[1]), ("arm", chips[2])]);
}
