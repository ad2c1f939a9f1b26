//! The folder that holds everything: where it is, who may read it, and who is using it.

mod backup;
mod restore;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub use restore::restore;
use sage_api::{ErrorCode, Problem};

const IN_USE: &str = ".in-use";
const STUDIES: &str = "studies";
const MEDDRA: &str = "meddra.sqlite";
const QUERIES: &str = "queries.json";
/// How the names begin of what SAGE keeps in a home, which may hold other things too.
const OWN: [&str; 9] =
    [sage_store::FILE_NAME, sage_store::WITNESS_NAME, STUDIES, MEDDRA, QUERIES, "logs", IN_USE, SCRATCH, SET_ASIDE];
const SCRATCH: &str = ".backup-";
const SET_ASIDE: &str = "before-restore-";

/// `SAGE_HOME`, else SAGE's folder among the system's local application data. Windows copies the roaming
/// kind to a server, and subject data must stay on this computer.
pub fn default_home() -> Result<PathBuf, Problem> {
    let named = std::env::var_os("SAGE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let home = named.or_else(|| Some(dirs::data_local_dir()?.join("sage")));
    home.ok_or_else(|| {
        Problem::new(ErrorCode::Storage, "There is no folder for application data. Set SAGE_HOME to one.")
    })
}

/// A path as it is typed, where no shell has read it.
pub(crate) fn expanded(path: &Path) -> PathBuf {
    path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}

pub(crate) struct Home {
    folder: PathBuf,
    /// Every program that uses the home shares this lock, and a restore needs it alone.
    in_use: File,
}

impl Home {
    pub fn enter(folder: &Path) -> Result<Self, Problem> {
        let home = Self::unlocked(folder)?;
        home.in_use.lock_shared().map_err(|cause| unopened(folder, cause))?;
        Ok(home)
    }

    fn unlocked(folder: &Path) -> Result<Self, Problem> {
        let in_use = fs::create_dir_all(folder).and_then(|()| lock_file(&folder.join(IN_USE)));
        let home = Self { in_use: in_use.map_err(|cause| unopened(folder, cause))?, folder: folder.to_owned() };
        home.keep_private();
        Ok(home)
    }

    /// Waits until no other program holds the lock of this name. It lasts until the file is dropped.
    pub fn alone(&self, name: &str) -> Result<File, Problem> {
        let lock = lock_file(&self.folder.join(format!("{IN_USE}-{name}"))).and_then(|lock| lock.lock().map(|()| lock));
        lock.map_err(|cause| unopened(&self.folder, cause))
    }

    /// Whether a path is, or lies in, something that SAGE keeps for itself.
    pub fn owns(&self, path: &Path) -> bool {
        let (Ok(home), Some(Ok(folder))) = (self.folder.canonicalize(), path.parent().map(Path::canonicalize)) else {
            return false;
        };
        let path = folder.join(path.file_name().unwrap_or_default());
        path.strip_prefix(home).is_ok_and(|inside| is_own(&inside.to_string_lossy()))
    }

    /// Takes every permission from the group and from others. A file system with no such permissions is left as it is.
    pub fn keep_private(&self) {
        restrict(&self.folder);
        let mut left = self.entries(is_own);
        while let Some(path) = left.pop() {
            restrict(&path);
            left.extend(children(&path).filter(|inner| !inner.is_symlink()));
        }
    }

    fn entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        children(&self.folder)
            .filter(|path| is_wanted(&path.file_name().unwrap_or_default().to_string_lossy()))
            .collect()
    }

    /// A private folder to gather a backup's files in. Call it under a lock: it clears what killed programs left.
    pub fn scratch(&self) -> std::io::Result<tempfile::TempDir> {
        self.entries(|name| name.starts_with(SCRATCH)).into_iter().try_for_each(fs::remove_dir_all)?;
        let scratch = tempfile::TempDir::with_prefix_in(SCRATCH, &self.folder)?;
        restrict(scratch.path());
        Ok(scratch)
    }
}

fn is_own(name: &str) -> bool {
    OWN.iter().any(|own| name.to_lowercase().starts_with(own))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn lock_file(path: &Path) -> std::io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn unopened(folder: &Path, cause: std::io::Error) -> Problem {
    Problem::new(ErrorCode::Storage, format!("SAGE could not open {}: {cause}.", folder.display()))
}

#[cfg(unix)]
fn restrict(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    // A folder such as /tmp belongs to everyone.
    const SHARED: u32 = 0o1000;
    // A change of mode alters a cut's stamp, so none is made without need.
    let mode = fs::metadata(path).map(|about| about.permissions().mode());
    if let Some(mode) = mode.ok().filter(|mode| mode & 0o077 != 0 && mode & SHARED == 0) {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077));
    }
}

/// A profile's own folders are private on Windows, and their files inherit that.
#[cfg(not(unix))]
fn restrict(_: &Path) {}
