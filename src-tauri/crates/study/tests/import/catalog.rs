use sage_catalog::Column;

use crate::support::import_tables;

fn values(column: &Column) -> Vec<(&str, u64)> {
    column.values.iter().map(|value| (value.value.as_str(), value.rows)).collect()
}

#[test]
fn columns_list_their_values_but_not_dates_or_other_tables_subjects() {
    let many = (0..61).fold("USUBJID,FEW,MANY".to_owned(), |text, row| format!("{text}\n01,{},{row}", row % 60));
    let study = import_tables(&[
        ("adsl", "USUBJID,SEX,AGE,RFSTDTC\n01,M,61,2021-01\n02,F,47.5,\n03,M,61,2021-02-03\n04,,,"),
        ("other", &many),
    ]);
    let column = |dataset, name| study.dataset(dataset).column(name).unwrap();
    assert_eq!(values(column("ADSL", "USUBJID")).len(), 4);
    assert_eq!(values(column("ADSL", "SEX")), [("M", 2), ("F", 1)]);
    let age = column("ADSL", "AGE");
    assert_eq!(
        (values(age), age.filled, age.distinct, age.range),
        (vec![("61", 2), ("47.5", 1)], 3, 2, Some((47.5, 61.0)))
    );
    let listed = |dataset, name| (column(dataset, name).values.len(), column(dataset, name).distinct);
    assert_eq!([listed("ADSL", "RFSTDTC"), listed("OTHER", "USUBJID")], [(0, 2), (0, 1)]);
    assert_eq!([listed("OTHER", "FEW"), listed("OTHER", "MANY")], [(60, 60), (0, 61)]);
    assert_eq!(study.dataset("ADSL").keys, ["USUBJID"]);
}

#[test]
fn columns_with_too_many_values_to_list_are_still_counted() {
    let row = |row: u32| format!("\n{row},t{},t{},{}", row % 30_000, row % 30_001, f64::from(row) - 0.5);
    let table = format!("USUBJID,FITS,OVER,AVAL\nlast,,,{}", (0..31_000).map(row).collect::<String>());
    let study = import_tables(&[("adsl", &table)]);
    let measured = |name| {
        let column = study.dataset("ADSL").column(name).unwrap();
        (column.values.len(), column.distinct, column.filled, column.range)
    };
    assert_eq!(measured("USUBJID"), (31_001, 31_001, 31_001, None));
    assert_eq!(measured("FITS"), (30_000, 30_000, 31_000, None));
    assert_eq!(measured("OVER"), (0, 30_001, 31_000, None));
    assert_eq!(measured("AVAL"), (0, 31_000, 31_000, Some((-0.5, 30_998.5))));
}

#[test]
fn findings_learn_their_parameters_and_visits() {
    let study = import_tables(&[(
        "advs",
        "USUBJID,PARAMCD,PARAM,AVISIT,AVISITN,ATPT,ADY,DTYPE,AVAL,ANRIND
         01,HR,Pulse (beats/min),Screening,,,-7,,60,
         01,HR,Pulse (beats/min),Week 2,2,Lying,14,,61,NORMAL
         01,HR,Pulse (beats/min),Week 2,2,Standing,14,,99,HIGH
         01,HR,Pulse,Week 10,10,Lying,14,LOCF,61,
         01,HR,Pulse (beats/min),Week 10,10,Lying,70,,62,
         01,HR,Pulse (beats/min),Last,99,Lying,70,,62,
         01,WT,Weight,Week 2,2,,14,,70,
         01,WT,Weight,Week 2,2,,15,,71,
         01,HT,Height,Screening,,,-7,,170,
         02,HT,Height,Screening,,,-3,,180,",
    )]);
    let vitals = study.dataset("ADVS");
    let visits =
        vitals.visits.iter().map(|visit| (visit.name.as_str(), visit.rows, visit.derived_rows, visit.copied_rows));
    let expected = [("Screening", 3, 0, 0), ("Week 2", 4, 0, 0), ("Week 10", 2, 1, 1), ("Last", 1, 0, 1)];
    assert_eq!(visits.collect::<Vec<_>>(), expected);

    let [pulse, weight, height] = ["HR", "WT", "HT"].map(|code| vitals.parameter(code).unwrap());
    assert_eq!((pulse.name.as_str(), pulse.unit.as_deref(), pulse.rows), ("Pulse (beats/min)", Some("beats/min"), 6));
    assert_eq!((pulse.filled["ANRIND"], weight.filled.get("ANRIND"), weight.filled["AVAL"]), (2, None, 2));
    assert_eq!(pulse.values["ANRIND"], ["HIGH", "NORMAL"]);
    assert_eq!((pulse.values["DTYPE"].len(), weight.values.get("DTYPE"), pulse.values.get("USUBJID")), (1, None, None));
    let repeats = [pulse, weight, height].map(|parameter| (parameter.repeats, parameter.repeats_at_visit));
    assert_eq!(repeats, [(true, false), (true, true), (false, false)]);
}

#[test]
fn visits_with_no_number_or_day_go_by_the_number_in_their_names() {
    let study = import_tables(&[("advs", "USUBJID,PARAMCD,AVISIT\n01,HR,Week 10\n01,HR,Week 2\n01,HR,Baseline")]);
    let visits: Vec<_> = study.dataset("ADVS").visits.iter().map(|visit| &visit.name).collect();
    assert_eq!(visits, ["Baseline", "Week 2", "Week 10"]);
}

#[test]
fn occurrences_learn_how_terms_were_coded() {
    let study = import_tables(&[(
        "ae",
        "USUBJID,AESEQ,AETERM,AEDECOD,AEBODSYS\n01,1,sore head,Headache,Nerves\n01,2,odd,,\n02,1,sore head,Headache,Nerves",
    )]);
    let events = study.dataset("AE");
    let codings = events.codings.iter().map(|coding| (coding.reported.as_deref(), coding.term.as_deref(), coding.rows));
    assert_eq!(codings.collect::<Vec<_>>(), [(Some("sore head"), Some("Headache"), 2), (Some("odd"), None, 1)]);
    assert_eq!((events.rows, events.subjects, events.keys.join(" ")), (3, 2, "USUBJID AESEQ".into()));
}

#[test]
fn names_and_values_that_look_like_sql_stay_text() {
    let study = import_tables(&[(
        "it's \u{201c}odd\u{201d}",
        "USUBJID,PARAMCD,AVISIT,ADY,\"a\"\"; --\",value,n,code,rowid\n01,'),Day '1',1,x,v,m,c,r\n01,'),Day '2\0',1,y,w,n,d,s",
    )]);
    let dataset = &study.cut.catalog.datasets[0];
    assert_eq!((dataset.visits[1].name.as_str(), dataset.visits[1].copied_rows), ("Day '2\0'", 1));
    for (name, expected) in [("a\"; --", ["x", "y"]), ("value", ["v", "w"]), ("n", ["m", "n"]), ("code", ["c", "d"])] {
        assert_eq!(dataset.parameter("')").unwrap().values[name], expected);
    }
}

#[test]
fn each_column_of_a_wide_dataset_has_its_own_values() {
    let line = |lead: &str, cell: &str| (0..400).fold(lead.to_owned(), |line, place| format!("{line},{cell}{place}"));
    let lines = [line("USUBJID,PARAMCD", "V"), line("1,A", "a"), line("2,A", "a"), line("1,B", "b")];
    let study = import_tables(&[("adqs", &lines.join("\n"))]);
    let dataset = study.cut.catalog.dataset("ADQS").unwrap();
    for (place, column) in dataset.columns[2..].iter().enumerate() {
        assert_eq!(Vec::from_iter(column.texts()), [format!("a{place}"), format!("b{place}")]);
        assert_eq!(dataset.parameter("B").unwrap().values_of(column), [format!("b{place}")]);
    }
}
