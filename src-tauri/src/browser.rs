use sage_api::{Frequency, RowsPage, RowsQuery, Variable};
use tauri::AppHandle;

use crate::desk::{Reply, work};

#[tauri::command]
pub async fn variables(app: AppHandle, dataset: String) -> Reply<Vec<Variable>> {
    work(app, move |_, desk| desk.study()?.variables(&dataset)).await
}

#[tauri::command]
pub async fn frequencies(app: AppHandle, dataset: String, variable: String) -> Reply<Vec<Frequency>> {
    work(app, move |_, desk| desk.study()?.frequencies(&dataset, &variable)).await
}

#[tauri::command]
pub async fn rows(app: AppHandle, query: RowsQuery, data_cut: Option<String>) -> Reply<RowsPage> {
    work(app, move |engine, desk| engine.cut_or(data_cut.as_deref(), &desk.study()?)?.rows(&query)).await
}
