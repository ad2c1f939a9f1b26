//! The desktop shell: a window whose commands are a few lines each round the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod backup;
mod browser;
mod chat;
mod claude;
mod desk;
mod metadata;
mod monitoring;
mod records;
mod review;
mod settings;
mod studies;

fn main() -> tauri::Result<()> {
    sage_engine::serve_if_worker();
    // The window reports a missing home, when its first command opens the engine.
    if let Ok(home) = sage_engine::default_home() {
        sage_engine::start_log(&home, "sage-desktop");
    }
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(desk::Desk::opening_last_study())
        .invoke_handler(tauri::generate_handler![
            backup::backup,
            backup::restore,
            browser::frequencies,
            browser::rows,
            browser::variables,
            chat::completions,
            chat::conversations,
            chat::delete_conversation,
            chat::rename_conversation,
            chat::respond,
            chat::understanding,
            chat::turns,
            claude::key_status,
            claude::models,
            claude::preview_sharing,
            claude::remove_key,
            claude::save_key,
            claude::save_sharing,
            claude::sharing,
            claude::test_key,
            desk::cancel,
            metadata::column_notes,
            metadata::column_roles,
            metadata::load_meddra,
            metadata::meddra,
            metadata::pick_path,
            metadata::query_list,
            metadata::set_query_list,
            metadata::remove_column_note,
            metadata::remove_meddra,
            metadata::save_column_note,
            monitoring::changes,
            monitoring::export_monitored,
            monitoring::follow_up_demo,
            monitoring::hand_over,
            monitoring::mark_subject,
            monitoring::preview_blinding,
            monitoring::save_cohort,
            monitoring::subject_changes,
            monitoring::take_over,
            monitoring::worklist,
            records::export,
            records::is_rerun,
            records::reopen_rerun,
            records::export_trail,
            records::mark,
            records::replay,
            records::replay_file,
            records::rerun,
            records::trail,
            records::verify_trail,
            review::draw_figure,
            review::narratives,
            review::review_pack,
            review::standard_outputs,
            settings::phrases,
            settings::remove_phrase,
            settings::save_phrase,
            settings::save_settings,
            settings::settings,
            settings::terms,
            studies::archive_study,
            studies::data_cuts,
            studies::rename_study,
            studies::study_in_use,
            studies::withdraw_cut,
            studies::import_study,
            studies::open_study,
            studies::pick_paths,
            studies::studies,
        ])
        .run(tauri::generate_context!())
}
