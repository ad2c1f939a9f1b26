//! Backups of the whole home. Files are chosen in the system's dialogs.

use std::path::PathBuf;

use sage_api::{Backup, ImportProgress};
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};

use crate::desk::{Reply, apart, work};
use crate::records::ask_where;

/// `None` if the reviewer closes the dialog.
#[tauri::command]
pub async fn backup(
    app: AppHandle,
    window: Window,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<Option<Backup>> {
    work(app, move |engine, desk| {
        let Some(out) = ask_where(&window, "Back up", "sage-backup", "zip") else { return Ok(None) };
        let mut report = |update| drop(progress.send(update));
        desk.cancellable(task, |cancel| engine.backup(&out, true, &mut report, &cancel)).map(Some)
    })
    .await
}

/// The page has asked first. It starts again afterwards, whatever comes of this.
#[tauri::command]
pub async fn restore(app: AppHandle, file: PathBuf) -> Reply<Backup> {
    apart(app, move |desk| desk.closed(|| sage_engine::restore(&sage_engine::default_home()?, &file, true))).await
}
