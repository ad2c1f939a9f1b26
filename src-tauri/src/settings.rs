use sage_api::{SavedPhrase, Settings};
use tauri::AppHandle;

use crate::desk::{Reply, work};

#[tauri::command]
pub async fn settings(app: AppHandle) -> Reply<Settings> {
    work(app, |engine, _| Ok(engine.store().settings()?)).await
}

#[tauri::command]
pub async fn save_settings(app: AppHandle, settings: Settings) -> Reply<()> {
    work(app, move |engine, _| engine.save_settings(settings)).await
}

#[tauri::command]
pub async fn phrases(app: AppHandle) -> Reply<Vec<SavedPhrase>> {
    work(app, |engine, desk| engine.phrases(&*desk.study()?)).await
}

#[tauri::command]
pub async fn save_phrase(app: AppHandle, phrase: SavedPhrase, is_confirmed: bool) -> Reply<()> {
    work(app, move |engine, desk| engine.save_phrase(&*desk.study()?, phrase, is_confirmed)).await
}

#[tauri::command]
pub async fn remove_phrase(app: AppHandle, phrase: String) -> Reply<()> {
    work(app, move |engine, desk| engine.remove_phrase(&*desk.study()?, &phrase).map(drop)).await
}

#[tauri::command]
pub async fn terms(app: AppHandle) -> Reply<Vec<String>> {
    work(app, |_, desk| Ok(desk.study()?.coded_terms())).await
}
