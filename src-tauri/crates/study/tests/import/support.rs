use std::fs;
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use duckdb::{AccessMode, Config, Connection};
use sage_catalog::Dataset;
use sage_study::{Cut, ImportError, ImportOptions, Library};
use sas_xport::sas::SasVariableType;
use sas_xport::sas::xport::{
    XportDatasetVersion, XportFileVersion, XportMetadata, XportSchema, XportValue, XportVariable, XportWriter,
};
use tempfile::TempDir;

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub struct Study {
    pub cut: Cut,
    pub db: Connection,
    _home: TempDir,
}

pub fn folder(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn import_into(home: &Path, study: &str, path: &Path) -> Result<Cut, ImportError> {
    Library::new(home).import(
        study,
        &[path.to_owned()],
        ImportOptions::default(),
        &mut |_, _| ControlFlow::Continue(()),
    )
}

pub fn import_path(path: &Path) -> Study {
    let home = TempDir::new().unwrap();
    let cut = import_into(home.path(), "study", path).unwrap_or_else(|error| panic!("{error}"));
    let read_only = Config::default().access_mode(AccessMode::ReadOnly).unwrap();
    Study { db: Connection::open_with_flags(&cut.path, read_only).unwrap(), cut, _home: home }
}

pub fn import(files: Files) -> Study {
    import_path(folder(files).path())
}

/// Imports CSV files, each given as its dataset's name and its lines.
pub fn import_tables(tables: &[(&str, &str)]) -> Study {
    let names: Vec<_> = tables.iter().map(|(name, _)| format!("{name}.csv")).collect();
    import(&names.iter().zip(tables).map(|(name, (_, text))| (name.as_str(), text.as_bytes())).collect::<Vec<_>>())
}

#[track_caller]
pub fn assert_refused(files: Files, phrases: &[&str]) {
    let home = TempDir::new().unwrap();
    let message = import_into(home.path(), "study", folder(files).path()).expect_err("was imported").to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

impl Study {
    /// Each row as its values joined by `|`, with `-` for null.
    pub fn rows(&self, query: &str) -> Vec<String> {
        let joined = format!(
            "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '-') FROM ({query}))"
        );
        self.db.prepare(&joined).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    pub fn types(&self, table: &str) -> String {
        self.rows(&format!("SELECT column_type FROM (DESCRIBE {table})")).join(" ")
    }

    pub fn dataset(&self, name: &str) -> &Dataset {
        self.cut.catalog.dataset(name).unwrap()
    }

    pub fn names(&self) -> Vec<&str> {
        self.cut.catalog.datasets.iter().map(|dataset| dataset.name.as_str()).collect()
    }

    #[track_caller]
    pub fn assert_warns(&self, phrase: &str) {
        let warnings = &self.cut.info.warnings;
        assert!(warnings.iter().any(|warning| warning.contains(phrase)), "{warnings:#?}");
    }
}

/// A transport file from another library's writer. A member is its name and lines of comma-separated values. In the
/// first line, `NAME` is text and `NAME:FORMAT` is a number.
pub fn xpt(version: XportFileVersion, members: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let metadata = XportMetadata::builder().xport_file_version(version).build();
    let mut file = XportWriter::from_writer(&mut bytes, metadata).unwrap();
    for (name, text) in members {
        let lines: Vec<Vec<_>> = text.lines().map(|line| line.trim().split(',').collect()).collect();
        let mut schema = XportSchema::builder();
        schema.dataset_name(*name).dataset_label(format!("About {name}"));
        if version == XportFileVersion::V8 {
            schema.xport_dataset_version(XportDatasetVersion::V8);
        }
        for (index, heading) in lines[0].iter().enumerate() {
            let (name, format) =
                heading.split_once(':').map_or((*heading, None), |(name, format)| (name, Some(format)));
            let mut variable = XportVariable::builder();
            variable.full_name(name).short_label(format!("About {name}"));
            if name.len() > 8 {
                variable.long_label(format!("A label of more than forty characters about {name}"));
            }
            let width = lines[1..].iter().map(|line| line[index].len() as u16).fold(1, u16::max);
            match format {
                Some(format) => variable.value_type(SasVariableType::Numeric).value_length(8).short_format(format),
                None => variable.value_type(SasVariableType::Character).value_length(width),
            };
            schema.add_variable(variable);
        }
        let mut writer = file.write_schema(schema.try_build().unwrap()).unwrap();
        for line in &lines[1..] {
            let values = line.iter().zip(&lines[0]).map(|(value, heading)| match heading.contains(':') {
                true => XportValue::Number(value.parse().unwrap_or(f64::NAN)),
                false => XportValue::Character((*value).into()),
            });
            writer.write_record(&values.collect::<Vec<_>>()).unwrap();
        }
        file = writer.next_dataset().unwrap();
    }
    file.finish().unwrap();
    bytes
}

/// A workbook of text cells. A sheet is its name and lines of `|`-separated values.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, text) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(text.lines()) {
            sheet.write_row(row, 0, line.trim().split('|')).unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

pub fn parquet(query: &str, options: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("rows.parquet");
    let copy = format!("COPY ({query}) TO '{}' (FORMAT parquet{options})", path.display());
    Connection::open_in_memory().unwrap().execute_batch(&copy).unwrap();
    fs::read(path).unwrap()
}

pub fn zip(files: Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// Public data that is kept beside the checkout and not in it.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared").join(path)
}
