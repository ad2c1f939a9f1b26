//! The API key goes in and never comes back: these commands give only its status.

use sage_api::{ClaudeModel, KeyStatus, Sharing, SharingPreview};
use sage_engine::Cancel;
use tauri::AppHandle;

use crate::desk::{Reply, work};

#[tauri::command]
pub async fn key_status(app: AppHandle) -> Reply<KeyStatus> {
    work(app, |engine, _| Ok(engine.key_status())).await
}

#[tauri::command]
pub async fn save_key(app: AppHandle, key: String) -> Reply<KeyStatus> {
    work(app, move |engine, _| engine.save_key(&key)).await
}

#[tauri::command]
pub async fn remove_key(app: AppHandle) -> Reply<KeyStatus> {
    work(app, |engine, _| engine.remove_key()).await
}

#[tauri::command]
pub async fn test_key(app: AppHandle) -> Reply<String> {
    work(app, |engine, _| engine.test_key(&Cancel::default())).await
}

#[tauri::command]
pub async fn models(app: AppHandle) -> Reply<Vec<ClaudeModel>> {
    work(app, |engine, _| engine.models(&Cancel::default())).await
}

#[tauri::command]
pub async fn sharing(app: AppHandle) -> Reply<Sharing> {
    work(app, |engine, desk| engine.sharing(&*desk.study()?)).await
}

#[tauri::command]
pub async fn preview_sharing(app: AppHandle, sharing: Sharing) -> Reply<SharingPreview> {
    work(app, |engine, desk| Ok(engine.preview_sharing(&*desk.study()?, sharing))).await
}

#[tauri::command]
pub async fn save_sharing(app: AppHandle, sharing: Sharing) -> Reply<()> {
    work(app, move |engine, desk| engine.save_sharing(&*desk.study()?, &sharing)).await
}
