use crate::{Desk, assumed, who};

const SUBJECTS: &str = "USUBJID,TRT01A,SAFFL,XQ1,XQ2,XQ3
01,Placebo,Y,50,Y,1
02,Placebo,Y,70,N,1
03,Zorvex,Y,80,Y,0
";
const EVENTS: &str = "USUBJID,AEDECOD,XQ4
01,RASH,N
02,RASH,Y
03,NAUSEA,N
";

fn set(desk: &Desk, arguments: &[&str]) -> Result<String, String> {
    desk.run(&[&["columns", "set"], arguments].concat())
}

#[test]
fn a_role_or_label_is_used_and_named_until_it_is_removed() {
    let desk = Desk::importing(SUBJECTS, EVENTS);
    let cases = [
        ("Which subjects had serious events?", "02", "ADAE.XQ4 as the seriousness flag"),
        ("Which subjects are older than 65?", "02 03", "ADSL.XQ1 as the age"),
        ("Which subjects wear a pendant?", "01 03", "ADSL.XQ2 as \\\"Wears a pendant"),
        ("List the subjects in the per-protocol population", "01 02", "ADSL.XQ3 as the per-protocol"),
    ];
    let ask = || desk.ask_each(cases.map(|(question, ..)| question));
    let before: Vec<_> = ask().iter().map(who).collect();
    set(&desk, &["adae", "xq4", "--role", "serious"]).unwrap();
    set(&desk, &["ADSL", "XQ1", "--role", "age"]).unwrap();
    set(&desk, &["ADSL", "XQ2", "--label", "Wears a pendant"]).unwrap();
    set(&desk, &["ADSL", "XQ3", "--role", "per_protocol_flag"]).unwrap();
    for (((_, subjects, credit), response), before) in cases.iter().zip(ask()).zip(&before) {
        assert_ne!(before, subjects);
        assert_eq!(who(&response), *subjects, "{response}");
        assert!(assumed(&response).contains(credit), "{response}");
    }
    assert!(!assumed(&desk.ask("How many subjects had rash?")).contains("reviewer"));
    assert!(desk.run(&["columns", "list"]).unwrap().starts_with("ADAE.XQ4: role serious\n"));

    desk.run(&["columns", "remove", "ADAE", "XQ4"]).unwrap();
    assert_eq!(who(&desk.ask(cases[0].0)), before[0]);
    assert_eq!(desk.run(&["columns", "list", "--study", "tiny"]).unwrap().lines().count(), 3);
}

#[test]
fn a_role_that_cannot_fit_is_refused_with_the_reason() {
    let desk = Desk::importing(SUBJECTS, EVENTS);
    set(&desk, &["ADSL", "XQ1", "--role", "age"]).unwrap();
    for (dataset, column, role, reason) in [
        ("ADSL", "XQ2", "weight", "needs numbers"),
        ("ADSL", "XQ1", "safety_flag", "needs yes and no"),
        ("ADSL", "XQ2", "first_dose", "needs dates"),
        ("ADSL", "XQ3", "age", "gave that role to XQ1"),
        ("ADAE", "XQ4", "safety_flag", "subject table"),
        ("ADAE", "XQ4", "term", "import again"),
        ("ADAE", "AEDECOD", "severity", "took it as the term"),
        ("ADAE", "XQ4", "colour", "not a role"),
        ("ADAE", "XQ9", "serious", "no column"),
    ] {
        let refusal = set(&desk, &[dataset, column, "--role", role]).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert_eq!(desk.run(&["columns", "list"]).unwrap(), "ADSL.XQ1: role age\n");
}

#[test]
fn a_note_reaches_a_new_cut_unless_it_no_longer_fits() {
    let desk = Desk::importing(SUBJECTS, EVENTS);
    set(&desk, &["ADSL", "XQ1", "--role", "age"]).unwrap();
    set(&desk, &["ADAE", "XQ4", "--role", "serious"]).unwrap();
    let report = desk.import(&SUBJECTS.replace("50", "66"), &EVENTS.replace(",Y", ",MAYBE"));
    assert!(report.contains("Your description of XQ4 was not used"), "{report}");
    assert_eq!(who(&desk.ask("Which subjects are older than 65?")), "01 02 03");
    assert_eq!(who(&desk.ask("Which subjects had serious events?")), "not_in_study");
}
