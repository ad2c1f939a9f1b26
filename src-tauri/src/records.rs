//! Exports, marks, replay, data cuts and the trail. Files are chosen in the system's dialogs, never by the page.

use std::path::PathBuf;

use sage_api::{
    DataCut, ExportFormat, Replay, Rerun, ReviewMark, ReviewStatus, Selection, TrailFilter, TrailPage, TrailVerdict,
};
use sage_engine::Cancel;
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, work};

fn ask_where(window: &Window, name: &str, format: ExportFormat) -> Option<PathBuf> {
    let extension = format.extension();
    let dialog = window.dialog().file().set_parent(window).set_title("Export");
    let dialog = dialog.add_filter(extension.to_uppercase(), &[extension]).set_file_name(format!("{name}.{extension}"));
    dialog.blocking_save_file()?.into_path().ok()
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn export(app: AppHandle, window: Window, selection: Selection, format: ExportFormat) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, _| {
        let (Selection::Response(id) | Selection::Conversation(id)) = &selection;
        ask_where(&window, id, format).map_or(Ok(Vec::new()), |out| engine.export(&selection, format, &out))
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
        ask_where(&window, "audit-trail", format)
            .map_or(Ok(Vec::new()), |out| engine.export_trail(&filter, format, &out))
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
pub async fn replay_file(app: AppHandle, window: Window) -> Reply<Vec<Replay>> {
    work(app, move |engine, _| {
        let dialog =
            window.dialog().file().set_parent(&window).set_title("Replay an export").add_filter("JSON", &["json"]);
        let picked = dialog.blocking_pick_file().and_then(|path| path.into_path().ok());
        picked.map_or(Ok(Vec::new()), |path| engine.replay_file(&path, &Cancel::default()))
    })
    .await
}

#[tauri::command]
pub async fn data_cuts(app: AppHandle, study: String) -> Reply<Vec<DataCut>> {
    work(app, move |engine, _| engine.data_cuts(&study)).await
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
pub async fn trail(app: AppHandle, filter: TrailFilter) -> Reply<TrailPage> {
    work(app, move |engine, _| Ok(engine.store().trail(&filter)?)).await
}

#[tauri::command]
pub async fn verify_trail(app: AppHandle) -> Reply<TrailVerdict> {
    work(app, |engine, _| Ok(engine.store().verify_trail()?)).await
}
