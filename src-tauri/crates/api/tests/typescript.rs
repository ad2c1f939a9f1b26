//! Writes the interface's TypeScript types (`make types`), and otherwise fails if they are out of date.

use std::collections::BTreeMap;
use std::path::Path;

use sage_api::*;
use ts_rs::{Config, TS, TypeVisitor};

/// What the window's commands take and give. The types inside these follow by themselves.
fn visit_command_types(types: &mut Declarations) {
    types.visit::<ClaudeModel>();
    types.visit::<Backup>();
    types.visit::<ColumnNote>();
    types.visit::<ConversationSummary>();
    types.visit::<CutChanges>();
    types.visit::<DataCut>();
    types.visit::<Monitored>();
    types.visit::<NarrativesOf>();
    types.visit::<QueryList>();
    types.visit::<TakenOver>();
    types.visit::<WorkItem>();
    types.visit::<DrawnFigure>();
    types.visit::<Exchange>();
    types.visit::<Understanding>();
    types.visit::<ExportFormat>();
    types.visit::<Frequency>();
    types.visit::<Import>();
    types.visit::<ImportProgress>();
    types.visit::<ListedStudy>();
    types.visit::<KeyStatus>();
    types.visit::<MeddraRelease>();
    types.visit::<Replay>();
    types.visit::<Rerun>();
    types.visit::<RoleChoice>();
    types.visit::<RowsPage>();
    types.visit::<RowsQuery>();
    types.visit::<SavedPhrase>();
    types.visit::<Selection>();
    types.visit::<Settings>();
    types.visit::<SharingPreview>();
    types.visit::<StandardOutput>();
    types.visit::<StoredResponse>();
    types.visit::<StudySummary>();
    types.visit::<TrailFilter>();
    types.visit::<TrailPage>();
    types.visit::<TrailVerdict>();
    types.visit::<Variable>();
}

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only named types have an output path: lists, options and numbers need no declaration.
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn typescript() -> serde_json::Result<String> {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    visit_command_types(&mut types);

    let mut parts = vec!["// Generated from the sage-api crate by `make types`. Do not edit.\n".to_owned()];
    parts.extend(types.by_name.into_values());
    parts.push("export type Row = { [key in string]: JsonValue };\n".to_owned());
    let default = serde_json::to_string(&ConfidenceSettings::default())?;
    parts.push(format!("export const DEFAULT_CONFIDENCE: ConfidenceSettings = {default};\n"));
    parts.push(format!("export const CLASSIC_WEIGHTS: Weights = {};\n", serde_json::to_string(&Weights::CLASSIC)?));
    Ok(parts.join("\n"))
}

#[test]
fn the_interface_has_the_current_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/api.ts");
    let current = typescript().unwrap();
    if std::env::var_os("SAGE_WRITE_TYPES").is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    let written = std::fs::read_to_string(&path).unwrap();
    assert!(written.lines().eq(current.lines()), "ui/src/api.ts is out of date: run `make types`");
}
