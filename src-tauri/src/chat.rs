use sage_api::{ConversationSummary, Exchange, Request, Step, StoredResponse, Understanding};
use sage_engine::Control;
use tauri::AppHandle;
use tauri::ipc::Channel;

use crate::desk::{Reply, work};

/// With no `conversation`, starts one on the study in view. `data_cut` is for a profile from another cut.
#[tauri::command]
pub async fn respond(
    app: AppHandle,
    conversation: Option<String>,
    request: Request,
    data_cut: Option<String>,
    task: u32,
    progress: Channel<Step>,
) -> Reply<Exchange> {
    work(app, move |engine, desk| {
        desk.cancellable(task, |cancel| {
            let on_step = Box::new(move |step| drop(progress.send(step)));
            let control = Control { cancel, reader: None, needs_preview: true, data_cut, on_step: Some(on_step) };
            engine.exchange(&mut desk.conversation(), desk.study()?, conversation.as_deref(), request, &control)
        })
    })
    .await
}

#[tauri::command]
pub async fn completions(app: AppHandle, typed: String) -> Reply<Vec<String>> {
    work(app, move |_, desk| Ok(desk.study()?.completions(&typed))).await
}

#[tauri::command]
pub async fn understanding(
    app: AppHandle,
    conversation: Option<String>,
    typed: String,
) -> Reply<Option<Understanding>> {
    work(app, move |engine, desk| {
        Ok(engine.understanding(&*desk.study()?, &mut desk.conversation(), conversation.as_deref(), &typed))
    })
    .await
}

#[tauri::command]
pub async fn conversations(app: AppHandle, study: String, search: String) -> Reply<Vec<ConversationSummary>> {
    work(app, move |engine, _| Ok(engine.store().search_conversations(&study, &search)?)).await
}

#[tauri::command]
pub async fn turns(app: AppHandle, conversation: String) -> Reply<Vec<StoredResponse>> {
    work(app, move |engine, _| engine.turns(&conversation)).await
}

#[tauri::command]
pub async fn rename_conversation(app: AppHandle, conversation: String, title: String) -> Reply<()> {
    work(app, move |engine, _| Ok(engine.store().rename_conversation(&conversation, &title)?)).await
}

#[tauri::command]
pub async fn delete_conversation(app: AppHandle, conversation: String) -> Reply<()> {
    work(app, move |engine, _| Ok(engine.store().delete_conversation(&conversation)?)).await
}
