//! The standard safety review: its outputs, its figures and its pack.

use std::path::PathBuf;

use sage_api::{DrawnFigure, Figure, ImportProgress, NarrativesOf, StandardOutput};
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};
use tauri_plugin_dialog::DialogExt;

use crate::desk::{Reply, work};

#[tauri::command]
pub async fn standard_outputs(app: AppHandle) -> Reply<Vec<StandardOutput>> {
    work(app, |_, desk| Ok(desk.study()?.standard_outputs())).await
}

/// `width` is in points.
#[tauri::command]
pub async fn draw_figure(app: AppHandle, figure: Figure, width: f32) -> Reply<DrawnFigure> {
    work(app, move |_, _| Ok(sage_report::draw(&figure, width))).await
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn review_pack(
    app: AppHandle,
    window: Window,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, desk| {
        let study = desk.study()?;
        let dialog = window.dialog().file().set_parent(&window).set_title("Save the review pack in a folder");
        let Some(folder) = dialog.blocking_pick_folder().and_then(|path| path.into_path().ok()) else {
            return Ok(Vec::new());
        };
        let mut report = |update| drop(progress.send(update));
        desk.cancellable(task, |cancel| {
            engine.review_pack(&study, &folder, &sage_engine::PACK_FORMATS, &mut report, &cancel)
        })
    })
    .await
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn narratives(
    app: AppHandle,
    window: Window,
    of: NarrativesOf,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, desk| {
        let Some(out) = crate::records::ask_where(&window, "Save the narratives", "narratives", "docx") else {
            return Ok(Vec::new());
        };
        let (study, mut report) = (desk.study()?, |update| drop(progress.send(update)));
        desk.cancellable(task, |cancel| engine.narratives(&study, &of, (&out, out.exists()), &mut report, &cancel))
    })
    .await
}
