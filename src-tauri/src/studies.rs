use std::path::PathBuf;

use sage_api::{ImportProgress, StudySummary};
use sage_engine::DEMO_STUDY;
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, work};

/// The demo is always among them, since opening it makes it.
#[tauri::command]
pub async fn studies(app: AppHandle) -> Reply<Vec<String>> {
    work(app, |engine, _| {
        let mut studies = engine.studies()?;
        studies.retain(|name| name != DEMO_STUDY);
        studies.push(DEMO_STUDY.to_owned());
        Ok(studies)
    })
    .await
}

/// With no `cut`, the newest.
#[tauri::command]
pub async fn open_study(app: AppHandle, name: Option<String>, cut: Option<String>) -> Reply<StudySummary> {
    work(app, move |engine, desk| {
        let study = match (&name, &cut, desk.take_first_study()) {
            (None, _, Some(first)) => first,
            (Some(name), Some(cut), _) => engine.open_cut(name, Some(cut))?,
            _ => engine.open_study(name.as_deref())?,
        };
        engine.store().set_last_study(&study.info().study)?;
        Ok(desk.show(study))
    })
    .await
}

#[tauri::command]
pub async fn import_study(
    app: AppHandle,
    name: String,
    paths: Vec<PathBuf>,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<StudySummary> {
    work(app, move |engine, desk| {
        // Progress that finds the window gone is no reason to stop.
        let mut report = |update| drop(progress.send(update));
        let study = desk.cancellable(task, |cancel| engine.import(&name, &paths, &mut report, &cancel))?;
        Ok(desk.show(study))
    })
    .await
}

/// Empty if the reviewer closes the dialog.
#[tauri::command]
pub async fn pick_paths(app: AppHandle, window: Window, folder: bool) -> Reply<Vec<PathBuf>> {
    work(app, move |_, _| {
        let dialog = window.dialog().file().set_parent(&window).set_title("Open a study");
        let picked = if folder { dialog.blocking_pick_folders() } else { dialog.blocking_pick_files() };
        Ok(picked.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect())
    })
    .await
}
