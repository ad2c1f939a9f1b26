use sage_api::{Meaning, ReaderChoice, SavedPhrase, Settings, Theme, TrailKind, Weights};
use serde_json::Value;

use super::*;

fn synonym(phrase: &str, words: &str) -> SavedPhrase {
    SavedPhrase { phrase: phrase.into(), meaning: Meaning::Words(words.into()) }
}

#[test]
fn settings_are_kept_and_only_a_change_is_in_the_trail() {
    let (home, store) = new_store();
    let mut settings = store.settings().unwrap();
    store.save_settings(&settings).unwrap();
    settings.theme = Theme::Dark;
    settings.confidence.weights = Weights::CLASSIC;
    store.save_settings(&settings).unwrap();

    assert_eq!(Store::open(home.path()).unwrap().settings().unwrap(), settings);
    let details = &entries(&store)[0].details;
    assert_eq!([&details["from"]["theme"], &details["to"]["theme"]], ["system", "dark"]);
    assert_intact(&store, 1);
}

#[test]
fn settings_from_before_a_field_existed_take_its_default() {
    let (home, store) = new_store();
    file_in(home.path())
        .execute(r#"INSERT INTO saved VALUES ('app', '', 'settings', '{"reader":"built-in"}')"#, [])
        .unwrap();
    assert_eq!(store.settings().unwrap(), Settings { reader: ReaderChoice::BuiltIn, ..Settings::default() });
}

#[test]
fn unusable_settings_are_refused_by_name() {
    let (_home, store) = new_store();
    let save = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        store.save_settings(&settings)
    };
    assert_refused(save(|settings| settings.confidence.weights.execution = 19), "add up to 99");
    assert_refused(save(|settings| settings.confidence.weights.execution = 255), "add up to 335");
    assert_refused(save(|settings| settings.confidence.thresholds.medium = 90), "must rise");
    assert_refused(save(|settings| settings.confidence.thresholds.low = 71), "must rise");
    assert_refused(save(|settings| settings.confidence.thresholds.high = 101), "must rise");
    assert_refused(save(|settings| settings.model = " ".into()), "model");
    assert_refused(save(|settings| settings.proxy = Some("localhost:8080".into())), "proxy");
    assert_refused(save(|settings| settings.base_url = Some("https://".into())), "API address");
    assert_eq!(store.settings().unwrap(), Settings::default());
    assert_intact(&store, 0);
}

#[test]
fn a_proxy_password_stays_out_of_the_trail() {
    let (_home, store) = new_store();
    let settings = Settings { proxy: Some("http://me:p@ss@localhost:8080".into()), ..Settings::default() };
    store.save_settings(&settings).unwrap();
    assert_eq!(store.settings().unwrap(), settings);
    store.save_settings(&Settings::default()).unwrap();

    let entries = entries(&store);
    assert_eq!(
        [&entries[0].details["to"]["proxy"], &entries[1].details["from"]["proxy"]],
        ["http://***@localhost:8080"; 2]
    );
}

#[test]
fn the_last_study_is_remembered() {
    let (_home, store) = new_store();
    assert_eq!(store.last_study().unwrap(), None);
    for study in ["alpha", "beta", "beta"] {
        store.set_last_study(study).unwrap();
    }
    assert_eq!(store.last_study().unwrap().as_deref(), Some("beta"));
    assert_intact(&store, 2);
}

#[test]
fn a_phrase_belongs_to_its_study_whatever_its_case_or_spacing() {
    let (_home, store) = new_store();
    let group = SavedPhrase { phrase: "gut".into(), meaning: Meaning::Terms(vec!["NAUSEA".into(), "VOMITING".into()]) };
    store.save_phrase(STUDY, &synonym("tummy ache", "nausea")).unwrap();
    store.save_phrase(STUDY, &synonym("Tummy  Ache", "abdominal pain")).unwrap();
    store.save_phrase(STUDY, &group).unwrap();
    assert_refused(store.save_phrase(STUDY, &synonym(" ", "nausea")), "both");
    assert_refused(store.save_phrase(STUDY, &synonym("sick", "")), "both");
    assert_eq!(store.phrases(STUDY).unwrap(), [group.clone(), synonym("Tummy  Ache", "abdominal pain")]);
    assert_eq!(store.phrases("beta").unwrap(), []);

    assert!(!store.remove_phrase("beta", "gut").unwrap());
    assert!(store.remove_phrase(STUDY, "TUMMY ACHE ").unwrap());
    assert_eq!(store.phrases(STUDY).unwrap(), [group]);
    let removal = entries(&store).pop().unwrap();
    assert_eq!((removal.number, removal.kind, removal.study.as_deref()), (4, TrailKind::Correction, Some(STUDY)));
    assert_eq!(removal.details["from"]["meaning"]["words"], "abdominal pain");
}

#[test]
fn a_note_belongs_to_its_study_and_null_removes_it() {
    let (_home, store) = new_store();
    store.set_note(STUDY, "ADSL.X1", &json!({ "label": "Smoker" })).unwrap();
    assert_eq!(store.note(STUDY, "ADSL.X1").unwrap(), Some(json!({ "label": "Smoker" })));
    assert_eq!(store.note("beta", "ADSL.X1").unwrap(), None);
    assert_eq!(store.phrases(STUDY).unwrap(), []);

    store.set_note(STUDY, "ADSL.X1", &Value::Null).unwrap();
    assert_eq!(store.note(STUDY, "ADSL.X1").unwrap(), None);
    assert_intact(&store, 2);
}
