//! Folders, archives, duplicates, split datasets and supplemental qualifiers.

use sas_xport::sas::xport::XportFileVersion::V5;

use crate::support::{assert_refused, import, import_tables, xpt, zip};

#[test]
fn a_submission_is_found_through_folders_and_archives_among_other_files() {
    let inner =
        zip(&[("../AE.CSV", b"x"), ("sdtm\\AE.CSV", b"USUBJID,AETERM\n01,Rash\n"), ("__MACOSX/._AE.CSV", b"\0\x05")]);
    let study = import(&[
        ("m5/datasets/analysis/adsl.csv", b"USUBJID,AGE\n01,61\n"),
        ("m5/datasets/analysis/~$adsl.xlsx", b"lock"),
        ("m5/datasets/analysis/adsl.rds", b"R"),
        ("m5/programs/adae.txt", b"data adae; by USUBJID; run;"),
        ("m5/tabulations.zip", &zip(&[("inner.zip", &inner)])),
        ("index.xml", b"<ectd/>"),
        ("settings.json", br#"{"theme": "dark"}"#),
    ]);
    assert_eq!(study.names(), ["ADSL", "AE"]);
    let sources: Vec<_> = study.cut.info.sources.iter().map(|source| source.file.as_str()).collect();
    assert_eq!(sources, ["m5/datasets/analysis/adsl.csv", "m5/tabulations.zip/inner.zip/sdtm/AE.CSV"]);
    study.assert_warns("settings.json was left out");
    study.assert_warns("adsl.rds was left out");
}

#[test]
fn a_dataset_in_two_formats_is_imported_once_from_the_better() {
    let study = import(&[
        ("csv/ADSL.csv", b"USUBJID,FROM_CSV\n01,x\n"),
        ("csv/ae.csv", b"USUBJID,FROM_CSV\n01,x\n"),
        ("xpt/adsl.xpt", &xpt(V5, &[("ADSL", "USUBJID\n01")])),
        ("xpt/sdtm.xpt", &xpt(V5, &[("AE", "USUBJID\n01"), ("DM", "USUBJID\n01")])),
    ]);
    assert_eq!(
        study.rows("SELECT name, column_names FROM (SHOW ALL TABLES) WHERE schema = 'main'"),
        ["ADSL|[USUBJID]", "AE|[USUBJID]", "DM|[USUBJID]"]
    );
    study.assert_warns("ADSL was taken from xpt/adsl.xpt, and not from csv/ADSL.csv");
    study.assert_warns("AE was taken from xpt/sdtm.xpt, and not from csv/ae.csv");
}

#[test]
fn two_versions_of_a_dataset_are_refused_but_a_copy_is_not() {
    let (may, june) = (b"USUBJID\n01\n", b"USUBJID\n02\n");
    assert_refused(&[("may/adsl.csv", may), ("june/adsl.csv", june)], &["may/adsl.csv", "june/adsl.csv", "different"]);
    assert_eq!(import(&[("adsl.csv", may), ("backup/adsl.csv", may)]).rows("FROM ADSL"), ["01"]);
}

#[test]
fn input_past_a_limit_or_without_data_is_refused() {
    let nested = (0..4)
        .fold(b"USUBJID\n01\n".to_vec(), |bytes, depth| zip(&[(if depth == 0 { "dm.csv" } else { "a.zip" }, &bytes)]));
    assert_refused(&[("a.zip", &nested)], &["nested 3 deep"]);
    assert_refused(&[(&format!("{}dm.csv", "a/".repeat(33)), b"USUBJID\n01\n")], &["32 folders deep"]);
    let wide = (0..5_000).fold("USUBJID".to_owned(), |header, column| format!("{header},C{column}"));
    assert_refused(&[("dm.csv", wide.as_bytes())], &["more than 5000 columns"]);
    assert_refused(&[("protocol.pdf", b"%PDF")], &["No datasets were found"]);
    assert_refused(&[("dm.csv", b"USUBJID\n01\n"), ("define.xml", "<a>".repeat(200_000).as_bytes())], &["define.xml"]);
}

#[test]
fn qualifiers_become_columns_beside_an_untouched_parent() {
    let study = import_tables(&[
        ("ae", "USUBJID,AESEQ,AEGRPID,AETERM\n01,1,G,Rash\n01,2,G,Itch\n02,1,,Cough"),
        ("dm", "USUBJID,AGE\n01,61\n02,47"),
        (
            "suppqual",
            "RDOMAIN,USUBJID,IDVAR,IDVARVAL,QNAM,QLABEL,QVAL
             AE,01,AESEQ,2,AETRTEM,Began on treatment,Y
             AE,01,AEGRPID,G,AESITE,Place,Arm
             AE,02,AESEQ,9,AETRTEM,Began on treatment,Y
             AE,02,AESEQ,1,AETERM,Term,Other
             DM,02,,,SMOKER,Smokes,N",
        ),
    ]);
    let joined = |name| study.rows(&format!("FROM {} ORDER BY ALL", study.dataset(name).relation));
    assert_eq!(joined("AE"), ["01|1.0|G|Rash|Arm|-", "01|2.0|G|Itch|Arm|Y", "02|1.0|-|Cough|-|-"]);
    assert_eq!(joined("DM"), ["01|61.0|-", "02|47.0|N"]);
    assert_eq!(study.types("AE"), "VARCHAR DOUBLE VARCHAR VARCHAR");
    let emergent = study.dataset("AE").column("AETRTEM").unwrap();
    assert_eq!(
        (emergent.title(), emergent.filled, emergent.supplement.as_deref()),
        ("Began on treatment", 1, Some("SUPPQUAL"))
    );
    study.assert_warns("match no record of AE: 1");
    study.assert_warns("AETERM in SUPPQUAL was not joined");
}

#[test]
fn parts_are_stacked_with_their_qualifiers_unless_they_repeat_each_other() {
    let study = import_tables(&[
        ("lbch", "DOMAIN,USUBJID,LBSEQ,LBTESTCD,LBFAST\nLB,01,1,GLUC,Y"),
        ("lbhe", "DOMAIN,USUBJID,LBTESTCD,LBSEQ\nLB,01,HGB,2"),
        ("supplbhe", "RDOMAIN,USUBJID,IDVAR,IDVARVAL,QNAM,QVAL\nLB,01,LBSEQ,2,CLOTTED,N"),
        ("adeff1", "USUBJID,PARAMCD,AVAL\n01,PAIN,3"),
        ("adeff2", "USUBJID,PARAMCD,AVAL\n01,PAIN,4"),
        ("adqs1", "USUBJID,PARAMCD,AVAL\n01,MOOD,3"),
        ("adqs2", "USUBJID,PARAMCD,AVAL\n01,SLEEP,4"),
    ]);
    let labs = study.dataset("LB");
    assert_eq!(
        study.rows(&format!("FROM {} ORDER BY LBSEQ", labs.relation)),
        ["LB|01|1.0|GLUC|Y|-", "LB|01|2.0|HGB|-|N"]
    );
    assert_eq!((labs.rows, labs.parameters.len(), study.dataset("ADQS").rows), (2, 2, 2));
    assert!(study.cut.catalog.dataset("ADEFF").is_none());
    study.assert_warns("ADEFF1, ADEFF2 look like parts of ADEFF");
}

#[test]
fn faults_in_the_data_are_reported() {
    let clean = import_tables(&[
        ("adsl", "USUBJID,TRT01A,TRTSDT\n01,Placebo,2021-01-10"),
        ("adae", "USUBJID,AESEQ,AETERM,TRTSDT,ASTDT,ASTDY\n01,1,Rash,2021-01-10,2021-01-09,-1"),
    ]);
    assert_eq!(clean.cut.info.warnings, [""; 0]);
    let faulty = import_tables(&[
        ("adsl", "USUBJID,TRT01A,TRTSDT\n01,Placebo,2021-01-10\n02,Placebo,\n02,Placebo,\n03,placebo.,"),
        (
            "adae",
            "USUBJID,AESEQ,AETERM,TRTSDT,ASTDT,ASTDY
             01,,Rash,2021-01-11,2021-01-20,9
             01,,Rash,2021-01-11,2021-01-20,10
             09,,Itch,,,
             ,,Itch,,,",
        ),
    ]);
    for warning in [
        "ADSL: TRT01A holds both \"Placebo\" and \"placebo.\"",
        "ADAE: ADSL lacks 1 of its 2 subjects",
        "ADAE: TRTSDT disagrees with ADSL.TRTSDT for 1 of",
        "ADAE: in 1 of 4 rows the date disagrees with the study day",
        "ADAE: the key column AESEQ is empty",
        "ADAE: USUBJID is empty in 1 of 4 rows",
    ] {
        faulty.assert_warns(warning);
    }
}
