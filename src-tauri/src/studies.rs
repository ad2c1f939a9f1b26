use std::path::PathBuf;

use sage_api::{DataCut, Import, ImportProgress, ListedStudy, StudySummary};
use sage_engine::DEMO_STUDY;
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, work};

/// The demo is always among them, since opening it makes it.
#[tauri::command]
pub async fn studies(app: AppHandle) -> Reply<Vec<ListedStudy>> {
    work(app, |engine, _| {
        let mut studies = engine.studies()?;
        if studies.iter().all(|study| study.name != DEMO_STUDY) {
            studies.push(ListedStudy { name: DEMO_STUDY.to_owned(), is_archived: false });
        }
        studies.sort_by_key(|study| study.name == DEMO_STUDY);
        Ok(studies)
    })
    .await
}

/// The study that opens when none is named.
#[tauri::command]
pub async fn study_in_use(app: AppHandle) -> Reply<String> {
    work(app, |engine, _| engine.study_named(None)).await
}

#[tauri::command]
pub async fn rename_study(app: AppHandle, from: String, to: String) -> Reply<String> {
    work(app, move |engine, desk| engine.rename_study(&from, &to).inspect(|_| *desk.conversation() = None)).await
}

#[tauri::command]
pub async fn archive_study(app: AppHandle, name: String, is_archived: bool) -> Reply<()> {
    work(app, move |engine, _| engine.archive_study(&name, is_archived)).await
}

#[tauri::command]
pub async fn data_cuts(app: AppHandle, study: String) -> Reply<Vec<DataCut>> {
    work(app, move |engine, _| engine.data_cuts(&study)).await
}

#[tauri::command]
pub async fn withdraw_cut(app: AppHandle, cut: String, is_withdrawn: bool, reason: String) -> Reply<()> {
    work(app, move |engine, _| engine.withdraw_cut(&cut, is_withdrawn, &reason)).await
}

/// With no `cut`, the newest.
#[tauri::command]
pub async fn open_study(app: AppHandle, name: Option<String>, cut: Option<String>) -> Reply<StudySummary> {
    work(app, move |engine, desk| {
        let study = match (&name, &cut, desk.take_first_study()) {
            (_, Some(cut), _) => engine.open_cut(cut)?,
            (None, _, Some(first)) => first,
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
    import: Import,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<StudySummary> {
    work(app, move |engine, desk| {
        // Progress that finds the window gone is no reason to stop.
        let mut report = |update| drop(progress.send(update));
        let study = desk.cancellable(task, |cancel| engine.import(&import, &mut report, &cancel))?;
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
