use std::path::Path;

use duckdb::{AccessMode, Config, Connection};

use super::*;

fn opened(cut: &Path) -> Connection {
    Connection::open_with_flags(cut, Config::default().access_mode(AccessMode::ReadOnly).unwrap()).unwrap()
}

fn texts(db: &Connection, query: &str) -> Vec<String> {
    db.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// The columns of a cut from which the true arm, which `open` holds, can be guessed for 70% of the subjects.
fn telling_columns(cut: &Path, open: &Path) -> Vec<String> {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(&format!("ATTACH '{}' AS open (READ_ONLY)", open.display())).unwrap();
    let name = if cut == open { "open" } else { "cut" };
    db.execute_batch(&format!("ATTACH IF NOT EXISTS '{}' AS {name} (READ_ONLY)", cut.display())).unwrap();
    let mut columns = texts(
        &db,
        &format!(
            "SELECT table_name || '.' || column_name FROM duckdb_columns() WHERE database_name = '{name}' AND schema_name = 'main' AND table_name LIKE 'AD%'"
        ),
    );
    columns.retain(|column| {
        let (table, column) = column.split_once('.').unwrap();
        // Like values stay together, in twelve bands. Guessing the largest of three arms gets 34%.
        let query = format!(
            "WITH each AS (SELECT USUBJID, max(\"{column}\") AS own FROM {name}.{table} GROUP BY 1),
                  bands AS (SELECT TRT01A, floor(12 * percent_rank() OVER (ORDER BY own)) AS band FROM each JOIN open.ADSL USING (USUBJID))
             SELECT sum(most) / sum(size) > 0.7 FROM (SELECT max(n) AS most, sum(n) AS size FROM (SELECT band, count(*) AS n FROM bands GROUP BY band, TRT01A) GROUP BY band)"
        );
        db.query_row(&query, [], |row| row.get(0)).unwrap()
    });
    columns
}

#[test]
#[ignore = "needs ../shared"]
fn nothing_in_or_from_the_blinded_pilot_separates_the_arms() {
    let pilot = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/studies/pilot");
    let (desk, open) = (Desk::empty(), Desk::empty());
    open.succeeds(&["import", pilot.to_str().unwrap(), "--study", "small"]);
    let mut said = vec![desk.succeeds(&["import", pilot.to_str().unwrap(), "--study", "small", "--blinded"])];
    said.push(desk.succeeds(&["import", pilot.to_str().unwrap(), "--study", "small"]));
    let (cut, whole) = (desk.cut_file(&desk.newest()), open.cut_file(&open.newest()));
    let control = telling_columns(&whole, &whole);
    assert!(
        ["ADSL.TRT01AN", "ADSL.AVGDD", "ADAE.TRTA"].iter().all(|own| control.contains(&(*own).to_owned())),
        "{control:?}"
    );
    assert_eq!(telling_columns(&cut, &whole), [""; 0]);

    let responses = desk.chat(&[
        json!({"ask": "Overview of TEAEs, blinded"}),
        json!({"ask": "Mean age by arm"}),
        json!({"profile": "01-701-1028"}),
        json!({"sql": "SELECT * FROM ADSL"}),
    ]);
    for response in &responses {
        assert_eq!(response["methodology"]["blinded"], true, "{response}");
    }
    assert_eq!(responses[1]["data"].as_array().unwrap().len(), 1);
    said.extend(responses.iter().map(Value::to_string));
    for format in ["html", "docx", "xlsx", "json", "csv", "pdf"] {
        let out = format!("answers.{format}");
        desk.succeeds(&["export", id(&responses[0]), "--conversation", "--out", &out]);
        let labelled = if format == "csv" { "answers.methodology.txt" } else { &out };
        assert!(
            format == "pdf" || unzipped(&fs::read(desk.path(labelled)).unwrap()).to_lowercase().contains("blinded"),
            "{format}"
        );
    }
    let commands = [
        "pack --out pack --format json",
        "narratives 01-701-1028 --out narratives.docx",
        "changes --json",
        "claude sharing",
        "audit list --json --limit 1000",
        "hand-over --with-cuts --out work.zip",
    ];
    said.extend(commands.map(|own| desk.succeeds(&own.split(' ').collect::<Vec<_>>())));
    let db = opened(&cut);
    // DuckDB compresses text, so the file's bytes alone would not show it.
    for table in texts(&db, "SELECT schema_name || '.' || table_name FROM duckdb_tables()") {
        said.push(texts(&db, &format!("SELECT DISTINCT own FROM (UNPIVOT (SELECT COLUMNS(*)::VARCHAR FROM {table}) ON COLUMNS(*) INTO NAME name VALUE own)")).join(" "));
    }
    let files = files_in(desk.0.path()).into_iter().filter(|path| path.is_file());
    said.extend(files.map(|path| format!("{}: {}", path.display(), unzipped(&fs::read(&path).unwrap()))));
    // A glucose limit happens to begin like a dose.
    for text in said.iter().map(|text| text.to_lowercase().replace("54 mg/dl", "")) {
        for sign in ["xanomeline", "placebo", "low dose", "high dose", "54 mg", "81 mg"] {
            let near = text.find(sign).map(|at| {
                String::from_utf8_lossy(&text.as_bytes()[at.saturating_sub(200)..(at + 80).min(text.len())])
                    .into_owned()
            });
            assert_eq!(near, None, "{sign} in {text:.120}");
        }
    }
}

/// Forty subjects, with a code that only its values give away, and a ward that tells nothing.
fn subjects(arms: [&str; 2]) -> String {
    let row = |own: usize| {
        format!("S-{own},{0},{0},Y,Y,{1},{2},W{3}\n", arms[own % 2], 40 + own, 500 * (own % 2) + own, own % 3)
    };
    (0..40).map(row).fold("USUBJID,TRT01A,TRT01P,SAFFL,ITTFL,AGE,XCODE,WARD\n".to_owned(), |all, row| all + &row)
}

fn columns(desk: &Desk) -> String {
    texts(&opened(&desk.cut_file(&desk.newest())), "SELECT column_name FROM duckdb_columns() WHERE table_name = 'ADSL'")
        .join(" ")
}

#[test]
fn a_study_stays_blinded_until_that_is_confirmed_and_recorded() {
    let desk = Desk::empty();
    desk.write("data/adsl.csv", subjects(["Placebo", "Drug"]));
    let import = |flags: &[&'static str]| [&["import", "data", "--study", "small"], flags].concat();
    assert!(
        desk.succeeds(&import(&["--blinded", "--preview"])).contains("ADSL.XCODE") && desk.trail("import").is_empty()
    );
    desk.fails(&import(&["--blinded", "--withhold", "ADSL.NOSUCH"]), "ADSL.NOSUCH");
    desk.succeeds(&import(&["--blinded", "--withhold", "adsl.ward"]));
    desk.succeeds(&import(&[]));
    assert_eq!(columns(&desk), "USUBJID TRT01A TRT01P SAFFL ITTFL AGE");
    desk.fails(&import(&["--unblind"]), "cannot be undone");
    desk.succeeds(&import(&["--unblind", "--force"]));
    assert!(columns(&desk).ends_with("XCODE WARD"));
    assert_eq!(desk.trail("import")[0]["details"]["unblinded"], true);
    assert_eq!(desk.json(&["changes"])["records"], json!([]));
    desk.fails(&["ask", "Mean age, blinded"], "import --blinded");
    desk.fails(&import(&["--blinded"]), "already holds its arms");
}

#[test]
fn dummy_arms_or_none_give_one_pooled_column() {
    let without_arms = subjects(["", ""]).replace("TRT01A,TRT01P", "X1,X2");
    for (subjects, is_blinded) in
        [(subjects(["Dummy A", "Dummy B"]), true), (subjects(["", ""]), true), (without_arms, false)]
    {
        let desk = Desk::empty();
        desk.import(&subjects, ADAE);
        let response = desk.json(&["ask", "Overview of adverse events, blinded"]);
        assert!(response["answer"].as_str().is_some_and(|own| own.contains("**4 subjects** of 40")), "{response}");
        assert!(!response.to_string().contains("Dummy A"));
        assert_eq!(response["methodology"]["blinded"] == true, is_blinded);
    }
}
