use std::fs;
use std::path::Path;

use sage_api::{ErrorCode, Request, ResponseType, Step};

use crate::support::{Chat, Shared, Table, choice, gist, methodology};

pub const TABLES: &[Table] = &[
    (
        "adsl",
        "USUBJID, TRT01A,  SAFFL, ITTFL, AGE, SEX, EOSSTT,       EOTSTT
         01,      Placebo, Y,     Y,     50,  F,   COMPLETED,    COMPLETED
         02,      Placebo, Y,     Y,     68,  M,   COMPLETED,    DISCONTINUED
         03,      Zorvex,  Y,     Y,     70,  F,   DISCONTINUED, DISCONTINUED
         04,      Zorvex,  Y,     Y,     80,  M,   COMPLETED,    DISCONTINUED",
    ),
    (
        "adae",
        "USUBJID, AEDECOD,    AESEV,  AESER
         01,      RASH,       SEVERE, N
         02,      RASH,       MILD,   Y
         02,      NAUSEA,     MILD,   N
         03,      VOMITING,   MILD,   N
         03,      SOMNOLENCE, MILD,   N
         04,      FATIGUE,    MILD,   N",
    ),
];

pub static STUDY: Shared = Shared::new(TABLES);

fn who_after(chat: &mut Chat, ids: &[u32]) -> String {
    gist(&chat.send(Request::Choose(ids.to_vec())), "USUBJID")
}

#[test]
fn a_clarification_quotes_the_words_and_each_choice_gives_its_own_answer() {
    for (words, subjects) in [("study", "03"), ("treatment", "02, 03, 04")] {
        let mut chat = STUDY.chat();
        let asked = chat.ask("Which subjects discontinued?");
        let clarification = asked.clarification.as_ref().unwrap();
        assert!(clarification.options[0].question.contains("\"discontinued\""), "{clarification:?}");
        assert_eq!(asked.data, None);
        assert_eq!(who_after(&mut chat, &[choice(&asked, words)]), subjects);
    }
}

#[test]
fn the_suggested_rephrasing_is_answered_without_a_further_question() {
    for question in ["Which subjects discontinued?", "Which subjects are elderly?", "Who had a bad rash?"] {
        let rephrasing = STUDY.ask(question).clarification.unwrap().suggested_rephrasing.unwrap();
        assert_eq!(STUDY.ask(&rephrasing).kind, ResponseType::Answer, "{rephrasing}");
    }
}

#[test]
fn nothing_is_asked_where_every_reading_gives_the_same_subjects() {
    STUDY.gives("subjects", &[("How many women discontinued?", "1"), ("How many men discontinued?", "clarification")]);
}

#[test]
fn a_question_left_unanswered_is_asked_again() {
    let mut chat = STUDY.chat();
    let asked = chat.ask("Which elderly subjects discontinued treatment or had a bad rash?");
    let questions = |response: &sage_api::Response| {
        let open = response.clarification.iter().flat_map(|clarification| &clarification.options);
        open.map(|open| open.question.clone()).collect::<Vec<_>>()
    };
    let both = questions(&asked);
    assert_eq!(both.len(), 2, "{both:?}");
    assert_eq!(questions(&chat.send(Request::Choose(Vec::new()))), both);
    assert_eq!(questions(&chat.send(Request::Choose(vec![1]))), both[1..]);
    assert_eq!(chat.send(Request::Choose(vec![1])).kind, ResponseType::Answer);
}

#[test]
fn two_questions_are_settled_by_one_list_of_choices() {
    let mut chat = STUDY.chat();
    let asked = chat.ask("Which elderly subjects discontinued?");
    let mut ids = [choice(&asked, "75"), choice(&asked, "treatment")];
    if asked.clarification.unwrap().options[0].question.contains("discontinued") {
        ids.reverse();
    }
    assert_eq!(who_after(&mut chat, &ids), "04");
}

#[test]
fn something_else_closes_the_question_and_teaches_nothing() {
    let mut chat = STUDY.chat();
    let other = choice(&chat.ask("Which subjects discontinued?"), "something else");
    assert_eq!(who_after(&mut chat, &[other]), "conversation");
    assert_eq!(who_after(&mut chat, &[1]), "bad_request");
    assert_eq!(chat.who("Which subjects discontinued?"), "clarification");
}

#[test]
fn a_bad_choice_is_refused_and_leaves_the_question_open() {
    let mut chat = STUDY.chat();
    assert_eq!(who_after(&mut chat, &[1]), "bad_request");
    let asked = chat.ask("Which subjects discontinued?");
    let study = choice(&asked, "study");
    for ids in [&[0][..], &[choice(&asked, "something else") + 1], &[u32::MAX], &[study, study]] {
        assert_eq!(who_after(&mut chat, ids), "bad_request", "{ids:?}");
    }
    assert_eq!(who_after(&mut chat, &[study]), "03");
}

#[test]
fn a_new_question_closes_an_open_one() {
    let mut chat = STUDY.chat();
    assert_eq!(chat.who("Which subjects discontinued? >> Who had nausea?"), "02");
    assert_eq!(who_after(&mut chat, &[1]), "bad_request");
}

#[test]
fn a_choice_holds_for_the_conversation_and_not_after_a_reset() {
    let mut chat = STUDY.chat();
    let treatment = choice(&chat.ask("Which subjects discontinued?"), "treatment");
    chat.send(Request::Choose(vec![treatment]));
    let again = chat.ask("Which men discontinued?");
    assert_eq!(gist(&again, "USUBJID"), "02, 04");
    assert!(methodology(&again).corrections_applied.concat().contains("discontinued"));
    assert_eq!(chat.who("Which subjects discontinued the study?"), "03");

    assert_eq!(chat.reset().kind, ResponseType::Conversation);
    assert_eq!(chat.who("Which of those were women?"), "conversation");
    assert_eq!(chat.who("Which men discontinued?"), "clarification");
}

#[test]
fn small_talk_and_refusals_do_not_break_the_thread() {
    STUDY.lists(&[
        ("Hello", "greeting"),
        ("help", "help"),
        ("Who had rash? >> Thanks >> Which of those were serious?", "02"),
        ("Who had rash? >> Who took aspirin? >> Which of those were serious?", "02"),
    ]);
}

#[test]
fn the_same_question_in_other_words_has_the_same_plan_and_comes_from_the_cache() {
    let mut chat = Chat::importing(TABLES);
    let first = chat.ask("How many subjects had a severe non-serious rash, by arm?");
    assert!(!first.cached);
    for question in ["By arm, number of patients with non-serious severe rash", "severe nonserious rash per arm please"]
    {
        chat.reset();
        let again = chat.ask(question);
        assert_eq!(methodology(&again).plan, methodology(&first).plan, "{question}");
        assert!(again.cached && again.data == first.data && again.response_id != first.response_id, "{question}");
    }
    assert!(!chat.ask("How many subjects had a mild non-serious rash, by arm?").cached);
}

#[test]
fn a_new_data_cut_is_not_answered_from_the_old_ones_cache() {
    let mut chat = Chat::importing(TABLES);
    assert_eq!(chat.who("Who had rash?"), "01, 02");
    crate::support::import(&chat.engine, &[TABLES[0], ("adae", "USUBJID, AEDECOD\n04, RASH")]);
    assert_eq!(chat.reopened().who("Who had rash?"), "04");
}

#[test]
fn a_reopened_conversation_keeps_its_open_question_its_choices_and_its_last_answer() {
    let mut chat = Chat::importing(TABLES);
    let treatment = choice(&chat.ask("Which subjects discontinued?"), "treatment");
    let mut chat = chat.reopened();
    assert_eq!(who_after(&mut chat, &[treatment]), "02, 03, 04");
    let mut chat = chat.reopened();
    assert_eq!(chat.who("Which of them had rash?"), "02");
    assert_eq!(chat.who("Which men discontinued?"), "02, 04");
    assert_eq!(chat.engine.resume("conv_none").err().map(|problem| problem.code), Some(ErrorCode::BadRequest));
}

fn is_stored(path: &Path, text: &str) -> bool {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().any(|entry| is_stored(&entry.unwrap().path(), text));
    }
    String::from_utf8_lossy(&fs::read(path).unwrap()).to_lowercase().contains(&text.to_lowercase())
}

#[test]
fn a_blocked_identifier_reaches_neither_the_response_nor_the_store() {
    let too_long = format!("Did 219-09-9998 have {}?", "rash or ".repeat(300));
    let blocked = [
        (Request::Ask("Did the patient with SSN 219-09-9999 have rash?".into()), "219-09-9999", "blocked_phi"),
        (Request::Ask("Send the rash list to quillon@example.org".into()), "quillon", "blocked_phi"),
        (Request::Ask("Did Mrs. Thandiwe Okonkwo have rash?".into()), "Okonkwo", "blocked_phi"),
        (Request::Ask("No, I meant MRN 48213377".into()), "48213377", "blocked_phi"),
        (Request::Sql("SELECT 1 -- SSN 219-09-9996".into()), "219-09-9996", "blocked_phi"),
        (Request::Ask(too_long), "219-09-9998", "too_long"),
    ];
    let mut chat = STUDY.chat();
    chat.ask("Who had somnolence?");
    for (request, identifier, code) in blocked {
        let response = chat.send(request);
        assert_eq!(gist(&response, ""), code, "{identifier}");
        assert!(!serde_json::json!(response).to_string().contains(identifier), "{identifier}");
        assert!(!is_stored(chat.home.path(), identifier), "{identifier}");
    }
    assert!(is_stored(chat.home.path(), "Who had somnolence?"), "the search cannot see what the store keeps");
}

#[test]
fn every_step_has_a_time_in_the_methodology() {
    use Step::{Context, Execute, Explain, Extract, Generate, Resolve, Sanitize, Score, Validate, Verify};
    let response = STUDY.ask("How many subjects had rash?");
    let timed = &methodology(&response).steps;
    let steps: Vec<_> = timed.iter().map(|timed| timed.step).collect();
    assert_eq!(steps, [Sanitize, Extract, Resolve, Context, Generate, Validate, Execute, Verify, Score, Explain]);
    assert!(timed.iter().all(|timed| timed.ms > 0.0), "{timed:?}");
    assert!(timed.iter().map(|timed| timed.ms).sum::<f64>() <= response.execution_time_ms);
}

#[test]
fn a_misspelt_term_is_matched_and_caps_the_confidence() {
    let (exact, misspelt) = (STUDY.ask("Who had somnolence?"), STUDY.ask("Who had somnolense?"));
    assert_eq!([gist(&exact, "USUBJID"), gist(&misspelt, "USUBJID")], ["03", "03"]);
    assert_eq!([exact.confidence_score, misspelt.confidence_score], [100, 95]);
}

#[test]
fn a_follow_up_does_not_reach_past_a_question_that_was_left_unclarified() {
    let mut chat = STUDY.chat();
    chat.ask("How many subjects had rash?");
    assert_eq!(chat.ask("How many subjects discontinued?").kind, ResponseType::Clarification);
    assert_eq!(chat.ask("How many of those were women?").kind, ResponseType::Conversation);
}

#[test]
fn a_whole_question_after_another_inherits_nothing() {
    let question = "How many different preferred terms were reported on placebo?";
    let alone = STUDY.ask(question).data;
    assert!(alone.is_some());
    assert_eq!(STUDY.ask(&format!("How many women had rash? >> {question}")).data, alone);
}

#[test]
fn subjects_with_only_a_split_may_be_everyone_or_the_last_answers() {
    for (words, subjects) in [("are there", "F 2, M 2"), ("nausea", "F 0, M 1")] {
        let mut chat = STUDY.chat();
        chat.ask("How many had nausea?");
        let asked = chat.ask("Participants by sex");
        assert_eq!(gist(&chat.send(Request::Choose(vec![choice(&asked, words)])), "subjects"), subjects);
    }
}

#[test]
fn a_question_of_too_many_parts_is_refused_with_the_limit() {
    let refusal = STUDY.ask(&format!("How many had {}nausea?", "rash and not ".repeat(16))).error.unwrap();
    assert_eq!(refusal.code, ErrorCode::Unsupported);
    assert!(refusal.message.contains("at most 30"), "{refusal:?}");
}

#[test]
fn a_scope_that_leaves_one_side_of_an_or_empty_is_no_rival() {
    STUDY.lists(&[("Which subjects are women under 60 or men over 75?", "01, 04")]);
}

#[test]
fn a_list_is_not_joined_across_its_commas() {
    let events = "USUBJID, AEDECOD
                  01,      ULCER
                  02,      SKIN ULCER
                  03,      NAUSEA
                  04,      RASH";
    let mut chat = Chat::importing(&[TABLES[0], ("adae", events)]);
    assert_eq!(chat.who("Who had nausea, ulcer, skin ulcer or rash?"), "01, 02, 03, 04");
    chat.reset();
    assert_eq!(chat.who("Who had ulcer, skin?"), "02");
}
