use std::path::PathBuf;

use sage_api::{ColumnNote, MeddraRelease, QueryList, RoleChoice, StudySummary};
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, apart, work};

#[tauri::command]
pub async fn meddra(app: AppHandle) -> Reply<Option<MeddraRelease>> {
    work(app, |engine, _| engine.meddra()).await
}

/// `None` if the reviewer closes the dialog.
#[tauri::command]
pub async fn pick_path(app: AppHandle, window: Window, title: String, is_folder: bool) -> Reply<Option<PathBuf>> {
    apart(app, move |_| {
        let dialog = window.dialog().file().set_parent(&window).set_title(title);
        let picked = if is_folder { dialog.blocking_pick_folder() } else { dialog.blocking_pick_file() };
        Ok(picked.and_then(|path| path.into_path().ok()))
    })
    .await
}

#[tauri::command]
pub async fn load_meddra(app: AppHandle, folder: PathBuf) -> Reply<MeddraRelease> {
    work(app, move |engine, _| engine.load_meddra(&folder)).await
}

#[tauri::command]
pub async fn remove_meddra(app: AppHandle) -> Reply<()> {
    work(app, |engine, _| engine.remove_meddra().map(drop)).await
}

#[tauri::command]
pub async fn query_list(app: AppHandle) -> Reply<Option<QueryList>> {
    work(app, |engine, _| engine.query_list()).await
}

/// With no `file`, removes the list. The study in view is opened again with what is then loaded.
#[tauri::command]
pub async fn set_query_list(app: AppHandle, file: Option<PathBuf>) -> Reply<StudySummary> {
    work(app, move |engine, desk| {
        file.map_or_else(|| engine.remove_query_list(), |file| engine.load_query_list(&file).map(drop))?;
        Ok(desk.show(engine.open_cut(&desk.study()?.info().id)?))
    })
    .await
}

#[tauri::command]
pub async fn column_notes(app: AppHandle) -> Reply<Vec<ColumnNote>> {
    work(app, |engine, desk| engine.column_notes(&*desk.study()?)).await
}

#[tauri::command]
pub async fn column_roles(app: AppHandle, dataset: String, column: String) -> Reply<Vec<RoleChoice>> {
    work(app, move |_, desk| desk.study()?.roles_for(&dataset, &column)).await
}

#[tauri::command]
pub async fn save_column_note(app: AppHandle, note: ColumnNote) -> Reply<StudySummary> {
    work(app, move |engine, desk| Ok(desk.show(engine.save_column_note(&*desk.study()?, note)?))).await
}

#[tauri::command]
pub async fn remove_column_note(app: AppHandle, dataset: String, column: String) -> Reply<StudySummary> {
    work(app, move |engine, desk| Ok(desk.show(engine.remove_column_note(&*desk.study()?, &dataset, &column)?))).await
}
