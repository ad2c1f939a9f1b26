//! Exports, marks, replay and the trail. Files are chosen in the system's dialogs, never by the page.

use std::path::PathBuf;

use sage_api::{
    ExportFormat, ImportProgress, Replay, Rerun, ReviewMark, ReviewStatus, Selection, TrailFilter, TrailPage,
    TrailVerdict,
};
use sage_engine::Cancel;
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, work};

/// The system's dialog asks before it gives the name of a file that is there.
pub fn ask_where(window: &Window, title: &str, name: &str, extension: &str) -> Option<PathBuf> {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    let dialog = dialog.add_filter(extension.to_uppercase(), &[extension]).set_file_name(format!("{name}.{extension}"));
    dialog.blocking_save_file()?.into_path().ok()
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn export(app: AppHandle, window: Window, selection: Selection, format: ExportFormat) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, _| {
        let (Selection::Response(id) | Selection::Conversation(id)) = &selection;
        ask_where(&window, "Export", id, format.extension())
            .map_or(Ok(Vec::new()), |out| engine.export(&selection, format, &out, out.exists()))
    })
    .await
}

#[tauri::command]
pub async fn export_trail(
    app: AppHandle,
    window: Window,
    filter: TrailFilter,
    format: ExportFormat,
) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, _| {
        ask_where(&window, "Export", "audit-trail", format.extension())
            .map_or(Ok(Vec::new()), |out| engine.export_trail(&filter, format, &out, out.exists()))
    })
    .await
}

#[tauri::command]
pub async fn mark(app: AppHandle, response_id: String, status: ReviewStatus, note: String) -> Reply<ReviewMark> {
    work(app, move |engine, _| engine.mark(&response_id, status, &note)).await
}

#[tauri::command]
pub async fn replay(app: AppHandle, selection: Selection) -> Reply<Vec<Replay>> {
    work(app, move |engine, _| engine.replay(&selection, &Cancel::default())).await
}

/// Empty if the reviewer closes the dialog.
#[tauri::command]
pub async fn replay_file(
    app: AppHandle,
    window: Window,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<Vec<Replay>> {
    work(app, move |engine, desk| {
        let dialog = window
            .dialog()
            .file()
            .set_parent(&window)
            .set_title("Replay an export")
            .add_filter("JSON or PDF", &["json", "pdf"]);
        let picked = dialog.blocking_pick_file().and_then(|path| path.into_path().ok());
        let mut report = |update| drop(progress.send(update));
        picked.map_or(Ok(Vec::new()), |path| {
            desk.cancellable(task, |cancel| engine.replay_file(&path, &mut report, &cancel))
        })
    })
    .await
}

/// On the data cut in view.
#[tauri::command]
pub async fn rerun(app: AppHandle, conversation: String, task: u32) -> Reply<Rerun> {
    work(app, move |engine, desk| {
        let study = desk.study()?;
        desk.cancellable(task, |cancel| engine.rerun(&conversation, Some(&study.info().id), &cancel))
    })
    .await
}

#[tauri::command]
pub async fn is_rerun(app: AppHandle, conversation: String) -> Reply<bool> {
    work(app, move |engine, _| engine.is_rerun(&conversation)).await
}

#[tauri::command]
pub async fn reopen_rerun(app: AppHandle, conversation: String, task: u32) -> Reply<Rerun> {
    work(app, move |engine, desk| desk.cancellable(task, |cancel| engine.reopen_rerun(&conversation, &cancel))).await
}

#[tauri::command]
pub async fn trail(app: AppHandle, filter: TrailFilter) -> Reply<TrailPage> {
    work(app, move |engine, _| Ok(engine.store().trail(&filter)?)).await
}

#[tauri::command]
pub async fn verify_trail(app: AppHandle) -> Reply<TrailVerdict> {
    work(app, |engine, _| engine.verify()).await
}
