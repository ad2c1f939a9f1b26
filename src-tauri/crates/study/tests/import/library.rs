use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use sage_study::{ImportError, ImportOptions, Library};
use tempfile::TempDir;

use crate::support::{folder, import_into};

fn subjects() -> TempDir {
    folder(&[("adsl.csv", b"USUBJID\n01\n")])
}

fn folders_in_library(home: &Path) -> usize {
    fs::read_dir(home.join("studies")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
}

fn names(home: &Path) -> Vec<String> {
    Library::new(home).files().unwrap().into_iter().map(|file| file.imported_as).collect()
}

#[test]
fn importing_again_adds_a_cut_and_leaves_the_first_as_it_was() {
    let home = TempDir::new().unwrap();
    let library = Library::new(home.path());
    assert!(names(home.path()).is_empty());
    let first = import_into(home.path(), "A", subjects().path()).unwrap();
    let first_bytes = fs::read(&first.path).unwrap();
    import_into(home.path(), "B", subjects().path()).unwrap();
    assert_eq!(names(home.path()), ["B", "A"]);
    let second = import_into(home.path(), "A", folder(&[("adsl.csv", b"USUBJID\n01\n02\n")]).path()).unwrap();
    import_into(home.path(), "A", folder(&[("adsl.xpt", b"not a transport file")]).path()).unwrap_err();

    assert_eq!(names(home.path()), ["A", "B", "A"]);
    let files = library.files().unwrap();
    assert_eq!(fs::read(&first.path).unwrap(), first_bytes);
    assert_eq!([files[0].open().unwrap(), files[2].open().unwrap()], [second, first]);
}

#[test]
fn a_cut_records_its_sources() {
    let home = TempDir::new().unwrap();
    let source = &import_into(home.path(), "A", subjects().path()).unwrap().info.sources[0];
    // From `printf 'USUBJID\n01\n' | sha256sum`.
    let sha256 = "ea16dafd58f97aa22156e1a2314f582cb7a8cf45f2570e3244123bbfb931166e";
    assert_eq!((source.file.as_str(), source.bytes, source.sha256.as_str()), ("adsl.csv", 11, sha256));
}

#[test]
fn a_name_is_never_a_path() {
    let home = TempDir::new().unwrap();
    let names = ["../../Phase 3: α/β", "CON", "con"];
    for name in names {
        assert!(
            import_into(home.path(), name, subjects().path()).unwrap().path.starts_with(home.path().join("studies"))
        );
    }
    assert_eq!(self::names(home.path()), [names[2], names[1], names[0]]);
    assert_eq!(folders_in_library(home.path()), 3);
    assert!(matches!(import_into(home.path(), " ", subjects().path()), Err(ImportError::BadName)));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let home = TempDir::new().unwrap();
    let cut = import_into(home.path(), "A", subjects().path()).unwrap();
    duckdb::Connection::open(&cut.path).unwrap().execute_batch("UPDATE sage.cut SET format_version = 7").unwrap();
    let message = Library::new(home.path()).files().unwrap()[0].open().unwrap_err().to_string();
    assert!(message.contains("format 7") && message.contains("Update SAGE"), "{message}");
}

#[test]
fn cancelling_at_any_stage_leaves_nothing() {
    let (home, files) = (TempDir::new().unwrap(), subjects());
    let library = Library::new(home.path());
    for stage in ["Finding", "Reading", "Joining", "Learning", "Checking", "Saving"] {
        let mut reached = 0.0;
        let outcome = library.import("A", &[files.path().to_owned()], ImportOptions::default(), &mut |doing, done| {
            assert!((reached..=1.0).contains(&done));
            reached = done;
            if doing.starts_with(stage) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(outcome, Err(ImportError::Cancelled)), "{stage}");
        assert_eq!(folders_in_library(home.path()), 0, "{stage}");
    }
}

#[test]
fn what_a_killed_import_left_is_cleared_but_a_running_one_is_not() {
    let (home, files) = (folder(&[("studies/.import-killed/draft.duckdb", b"rows")]), subjects());
    let mut inner = None;
    let outer =
        Library::new(home.path()).import("A", &[files.path().to_owned()], ImportOptions::default(), &mut |doing, _| {
            if doing.starts_with("Joining") {
                inner = Some(import_into(home.path(), "B", files.path()));
            }
            ControlFlow::Continue(())
        });
    assert!(outer.is_ok() && inner.unwrap().is_ok());
    assert_eq!(folders_in_library(home.path()), 2);
}
