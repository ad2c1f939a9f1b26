//! The catalog of a small invented study.

use sage_catalog::{Catalog, Column, Dataset, Kind, Parameter, ValueCount, Visit};

pub const VISITS: [&str; 3] = ["Baseline", "Week 4", "Week 12"];

/// `NAME=a|b` is a text column with those values, and a bare name holds numbers.
fn dataset(name: &str, rows: u64, columns: &str) -> Dataset {
    let column = |spec: &str| {
        let (name, values) = spec.trim().split_once('=').unwrap_or((spec.trim(), ""));
        let values: Vec<_> = values
            .split('|')
            .filter(|value| !value.is_empty())
            .map(|value| ValueCount { value: value.into(), rows: 1 })
            .collect();
        let (kind, distinct) = if values.is_empty() { (Kind::Number, 40) } else { (Kind::Text, values.len() as u64) };
        Column { name: name.into(), kind, filled: rows, distinct, values, ..Column::default() }
    };
    let columns = format!("USUBJID=S-01|S-02; {columns}").split(';').map(column).collect();
    Dataset { name: name.into(), relation: name.into(), rows, subjects: 40, columns, ..Dataset::default() }
}

fn labs() -> Dataset {
    let columns = "PARAMCD=ALT|CREAT; PARAM=Alanine Aminotransferase (U/L)|Creatinine (umol/L); AVISIT=Baseline|Week 4|Week 12; \
                   ADY; AVAL; BASE; CHG; PCHG; ANRHI; ANRLO; ABLFL=Y; ANRIND=HIGH|LOW|NORMAL";
    let mut labs = dataset("ADLB", 240, columns);
    let filled = labs.columns.iter().map(|column| (column.name.clone(), 120)).collect();
    let alt = Parameter {
        code: "ALT".into(),
        name: "Alanine Aminotransferase (U/L)".into(),
        unit: Some("U/L".into()),
        rows: 120,
        filled,
        repeats: true,
        ..Parameter::default()
    };
    labs.parameters = vec![
        Parameter {
            code: "CREAT".into(),
            name: "Creatinine (umol/L)".into(),
            unit: Some("umol/L".into()),
            ..alt.clone()
        },
        alt,
    ];
    labs.visits = VISITS.map(|name| Visit { name: name.into(), rows: 80, ..Visit::default() }).into();
    labs
}

fn one_parameter(name: &str, code: &str, title: &str, more: &str) -> Dataset {
    let mut own = dataset(name, 40, &format!("PARAMCD={code}; PARAM={title}; AVAL; {more}"));
    let values =
        own.columns.iter().map(|column| (column.name.clone(), column.texts().map(str::to_owned).collect())).collect();
    own.parameters =
        vec![Parameter { code: code.into(), name: title.into(), rows: 40, values, ..Parameter::default() }];
    own
}

pub fn catalog() -> Catalog {
    let subjects = "AGE; SEX=F|M; RACE=WHITE|ASIAN; SITEID=11|12; TRT01A=Placebo|Zorvex 10 mg|Zorvex 20 mg; \
                    TRT01P=Placebo|Zorvex 10 mg|Zorvex 20 mg; SAFFL=Y; ITTFL=Y; PPROTFL=Y|N; DTHFL=Y; TRTDURD; \
                    EOSSTT=COMPLETED|DISCONTINUED; DCSREAS=Adverse Event|Lack of Efficacy; COUNTRY=USA|FRA; BMIBL; \
                    WEIGHTBL; AGEGR1=<65|>=65; DTHCAUS=SEPSIS|STROKE; PRIOR_CHEMOTHERAPY=Y|N; DISEASE_LOCATION=ILEAL|COLONIC; \
                    GENE_MUTATION=MUTANT|WILD";
    let events = "AEDECOD=RASH|NAUSEA|COUGH|BACK PAIN; AEBODSYS=EYE DISORDERS|CARDIAC DISORDERS; AESEV=MILD|MODERATE|SEVERE; \
                  AESER=Y|N; AEREL=POSSIBLE|NONE; TRTEMFL=Y; AETOXGR=1|2|3; ASTDY; AESHOSP=Y|N; ATPTREF=PRIMING|BOOSTER; \
                  AEOUT=RECOVERED/RESOLVED|FATAL; AEACN=DRUG WITHDRAWN|DRUG INTERRUPTED|DOSE REDUCED";
    let datasets = vec![
        dataset("ADSL", 40, subjects),
        dataset("ADAE", 90, events),
        dataset("ADMH", 60, "MHDECOD=ASTHMA|GOUT"),
        dataset("ADCM", 60, "CMDECOD=WARFARIN|DIGOXIN; ASTDY"),
        labs(),
        one_parameter("ADTTE", "PFS", "Progression-free Survival (Days)", "CNSR"),
        one_parameter("ADRS", "BOR", "Best Overall Response", "AVALC=CR|PR"),
    ];
    Catalog::of(datasets)
}
