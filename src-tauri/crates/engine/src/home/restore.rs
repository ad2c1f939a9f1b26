//! A backup put back. It is unpacked and checked apart, and moved into the home only once it is known to be whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sage_api::{Backup, ErrorCode, Problem, SourceFile, TrailKind};
use sage_store::{FILE_NAME, WITNESS_NAME};
use serde_json::json;
use zip::ZipArchive;

use super::backup::{FORMAT_VERSION, MANIFEST, Manifest};
use super::{Home, MEDDRA, QUERIES, SET_ASIDE, STUDIES};
use crate::Engine;

const LONGEST_MANIFEST: u64 = 16 << 20;
/// The store comes last, so that a home with it has all the rest.
const RESTORED: [&str; 5] = [STUDIES, MEDDRA, QUERIES, WITNESS_NAME, FILE_NAME];

/// Unless `is_confirmed`, it refuses a home that holds anything, and a backup of a home that failed its check.
/// What the home held is set aside inside it, and never deleted.
pub fn restore(folder: &Path, backup: &Path, is_confirmed: bool) -> Result<Backup, Problem> {
    let failed = |cause: &dyn std::fmt::Display| {
        Problem::new(ErrorCode::Storage, format!("SAGE could not restore {}: {cause}.", backup.display()))
    };
    let confirm = |message: String| Err(Problem::new(ErrorCode::NeedsConfirmation, message));
    let home = Home::unlocked(folder)?;
    let holds_work = || {
        let is_used = |store: sage_store::Store| {
            store.verify_trail().map_or(true, |verdict| verdict.entries > 0 || verdict.fault.is_some())
        };
        let has_cuts = sage_study::Library::new(folder).files().map_or(true, |files| !files.is_empty());
        has_cuts || folder.join(FILE_NAME).exists() && sage_store::Store::open(folder).map_or(true, is_used)
    };
    home.in_use.try_lock().map_err(|_| failed(&"another SAGE is using the home; close it and try again"))?;
    let is_used = holds_work();
    if is_used && !is_confirmed {
        return confirm(format!(
            "{} is not empty. What it holds would be set aside, in a folder inside it.",
            folder.display()
        ));
    }

    let scratch = home.scratch().map_err(|cause| failed(&cause))?;
    let sha256 = unpack(backup, scratch.path()).map_err(|cause| failed(&cause))?;
    let unpacked = Engine::open(scratch.path())?;
    let verdict = unpacked.verify()?;
    if !verdict.faults().is_empty() && !is_confirmed {
        return confirm(format!("The home in that backup fails its check. {}", verdict.faults().join(" ")));
    }
    let name = backup.file_name().unwrap_or_default().to_string_lossy();
    let details = json!({ "files": [{ "file": name, "sha256": sha256 }], "faults": verdict.faults() });
    unpacked.store.append(TrailKind::Restore, None, None, &details)?;
    drop(unpacked);

    let aside = folder.join(format!("{SET_ASIDE}{}", ulid::Ulid::generate()));
    let swap = || {
        fs::create_dir(&aside)?;
        for held in home.entries(|name| RESTORED.iter().any(|own| name.starts_with(own))) {
            fs::rename(&held, aside.join(held.file_name().unwrap_or_default()))?;
        }
        for name in RESTORED.into_iter().filter(|name| scratch.path().join(name).exists()) {
            fs::rename(scratch.path().join(name), folder.join(name))?;
        }
        if is_used { Ok(()) } else { fs::remove_dir_all(&aside) }
    };
    swap().map_err(|cause| failed(&cause))?;
    home.keep_private();
    Ok(Backup { file: backup.display().to_string(), verdict, set_aside: is_used.then(|| aside.display().to_string()) })
}

/// Gives the backup's own hash.
fn unpack(backup: &Path, into: &Path) -> io::Result<String> {
    let damaged =
        |what: &dyn std::fmt::Display| io::Error::other(format!("it is damaged, or is no backup of SAGE's ({what})"));
    let mut zip = ZipArchive::new(File::open(backup)?).map_err(|cause| damaged(&cause))?;
    let listed = zip.by_name(MANIFEST).map_err(|cause| damaged(&cause))?.take(LONGEST_MANIFEST);
    let Manifest { format_version, files } = serde_json::from_reader(listed).map_err(|cause| damaged(&cause))?;
    if format_version > FORMAT_VERSION {
        return Err(io::Error::other(format!("it is in backup format {format_version}, which needs a newer SAGE")));
    }
    if files.iter().all(|own| own.file != FILE_NAME) {
        return Err(damaged(&"it holds no store"));
    }
    for SourceFile { file: name, sha256, bytes } in files {
        let is_plain = |part: &str| !part.starts_with('.') && !part.is_empty() && !part.contains(['\\', ':']);
        let parts: Vec<_> = name.split('/').collect();
        if !RESTORED.contains(&parts[0]) || !parts.iter().all(|part| is_plain(part)) {
            return Err(damaged(&"it names a file that no home has"));
        }
        let path = into.join(&name);
        fs::create_dir_all(path.parent().unwrap_or(into))?;
        let mut file = File::create_new(&path)?;
        let entry = zip.by_name(&name).map_err(|cause| damaged(&cause))?;
        // Reading past the end is what makes the library compare its checksum.
        io::copy(&mut entry.take(bytes.saturating_add(1)), &mut file)
            .map_err(|cause| if cause.kind() == io::ErrorKind::StorageFull { cause } else { damaged(&cause) })?;
        file.sync_all()?;
        if sage_study::sha256(File::open(&path)?)? != sha256 {
            return Err(damaged(&format!("{name} is not as it was written")));
        }
    }
    sage_study::sha256(File::open(backup)?)
}
