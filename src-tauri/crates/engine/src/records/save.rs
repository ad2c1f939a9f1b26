//! Putting an export on disk. It takes its name only once it is whole and in the trail.

use std::io::Write;
use std::path::{Path, PathBuf};

use sage_api::{ErrorCode, Problem};
use sage_report::Rendered;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub struct Drafts(Vec<Draft>);

struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    sha256: String,
}

fn failed(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::new(ErrorCode::Storage, format!("SAGE could not write {}: {cause}.", path.display()))
}

/// Makes a folder, and sees that it takes a file, before long work is done to fill it.
pub fn make_folder(folder: &Path) -> Result<(), Problem> {
    if folder.exists() && !folder.is_dir() {
        return Err(failed(folder, "it is a file, not a folder"));
    }
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|cause| failed(folder, cause))
}

impl Drafts {
    pub fn write(out: &Path, Rendered { file, beside }: Rendered) -> Result<Self, Problem> {
        let beside = beside.map(|text| (out.with_extension("methodology.txt"), text.into_bytes()));
        Self::of([(out.to_owned(), file)].into_iter().chain(beside))
    }

    pub fn of(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Result<Self, Problem> {
        let drafts = files.into_iter().map(|(path, bytes)| draft(&path, &bytes).map_err(|cause| failed(&path, cause)));
        Ok(Self(drafts.collect::<Result<_, _>>()?))
    }

    /// Each file's name and hash, for the trail.
    pub fn describe(&self) -> Value {
        let name = |draft: &Draft| draft.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.0.iter().map(|draft| json!({ "file": name(draft), "sha256": draft.sha256 })).collect()
    }

    pub fn publish(self) -> Result<Vec<PathBuf>, Problem> {
        let publish = |Draft { file, path, .. }| match file.persist(&path) {
            Ok(_) => Ok(path),
            Err(refused) => Err(failed(&path, refused.error)),
        };
        self.0.into_iter().map(publish).collect()
    }
}

fn draft(path: &Path, bytes: &[u8]) -> std::io::Result<Draft> {
    let refuse = |cause: &str| Err(std::io::Error::other(cause));
    let path = if path.is_symlink() { path.canonicalize()? } else { std::path::absolute(path)? };
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name.starts_with("sage.sqlite") || name == "sage.head" || name.ends_with(".duckdb") {
        return refuse("SAGE keeps its own data under such names");
    }
    if path.exists() && !path.is_file() {
        return refuse("it is a folder or a device, not a file");
    }
    let Some(folder) = path.parent().filter(|folder| folder.is_dir()) else {
        return refuse("its folder does not exist");
    };
    // Created like any new file: a temporary file's own permissions would keep the export from its readers.
    let mut file =
        tempfile::Builder::new().prefix(".sage-export-").make_in(folder, |draft| std::fs::File::create_new(draft))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(Draft { file, path, sha256: Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect() })
}
