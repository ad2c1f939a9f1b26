//! A running trial: what changed, who has been reviewed, cohorts, and handing the work over.

use std::path::PathBuf;

use sage_api::{
    CutChanges, ExportFormat, Import, ImportProgress, Monitored, RecordChange, ReviewStatus, StudySummary, SubjectMark,
    TakenOver, Withheld, WorkItem,
};
use sage_engine::Cancel;
use tauri::ipc::Channel;
use tauri::{AppHandle, Window};

use crate::desk::{Reply, work};
use crate::records::ask_where;

#[tauri::command]
pub async fn preview_blinding(
    app: AppHandle,
    import: Import,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<Vec<Withheld>> {
    work(app, move |engine, desk| {
        desk.cancellable(task, |cancel| {
            engine.preview_blinding(&import, &mut |update| drop(progress.send(update)), &cancel)
        })
    })
    .await
}

#[tauri::command]
pub async fn changes(
    app: AppHandle,
    since: Option<String>,
    dataset: Option<String>,
    words: String,
    most: usize,
) -> Reply<CutChanges> {
    work(app, move |engine, desk| {
        Ok(engine.changes(&*desk.study()?, since.as_deref(), &Cancel::default())?.narrowed(
            dataset.as_deref(),
            &words,
            most,
        ))
    })
    .await
}

#[tauri::command]
pub async fn follow_up_demo(app: AppHandle) -> Reply<StudySummary> {
    work(app, |engine, desk| Ok(desk.show(engine.demo_followed_up()?))).await
}

#[tauri::command]
pub async fn worklist(app: AppHandle, cut: Option<String>) -> Reply<Vec<WorkItem>> {
    work(app, move |engine, desk| engine.worklist(&*engine.cut_or(cut.as_deref(), &desk.study()?)?, &Cancel::default()))
        .await
}

#[tauri::command]
pub async fn subject_changes(app: AppHandle, cut: String, subject: String) -> Reply<Vec<RecordChange>> {
    work(app, move |engine, desk| {
        engine.subject_changes(&*engine.cut_or(Some(&cut), &desk.study()?)?, &subject, &Cancel::default())
    })
    .await
}

#[tauri::command]
pub async fn mark_subject(
    app: AppHandle,
    cut: String,
    subject: String,
    status: ReviewStatus,
    note: String,
) -> Reply<SubjectMark> {
    work(app, move |engine, desk| {
        engine.mark_subject(&*engine.cut_or(Some(&cut), &desk.study()?)?, &subject, status, &note)
    })
    .await
}

/// Gives the number of its subjects.
#[tauri::command]
pub async fn save_cohort(app: AppHandle, name: String, response_id: String, is_confirmed: bool) -> Reply<usize> {
    work(app, move |engine, desk| Ok(engine.save_cohort(&*desk.study()?, &name, &response_id, is_confirmed)?.1)).await
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn export_monitored(
    app: AppHandle,
    window: Window,
    what: Monitored,
    format: ExportFormat,
) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, desk| {
        let name = match what {
            Monitored::Changes(_) => "changes",
            Monitored::OpenQueries => "open-queries",
            Monitored::Rerun(_) => "rerun",
        };
        let Some(out) = ask_where(&window, "Export", name, format.extension()) else { return Ok(Vec::new()) };
        engine.export_monitored(&*desk.study()?, &what, format, &out, out.exists())
    })
    .await
}

/// The files written: none if the reviewer closes the dialog.
#[tauri::command]
pub async fn hand_over(app: AppHandle, window: Window, with_cuts: bool) -> Reply<Vec<PathBuf>> {
    work(app, move |engine, desk| {
        let Some(out) = ask_where(&window, "Hand over", "sage-hand-over", "zip") else { return Ok(Vec::new()) };
        engine.hand_over(&*desk.study()?, with_cuts, &out, out.exists())
    })
    .await
}

#[tauri::command]
pub async fn take_over(
    app: AppHandle,
    file: PathBuf,
    into: Option<String>,
    task: u32,
    progress: Channel<ImportProgress>,
) -> Reply<TakenOver> {
    work(app, move |engine, desk| {
        desk.cancellable(task, |cancel| {
            engine.take_over(&file, into.as_deref(), &mut |update| drop(progress.send(update)), &cancel)
        })
    })
    .await
}
