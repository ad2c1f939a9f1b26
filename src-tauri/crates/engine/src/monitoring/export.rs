//! A monitor's tables, as files.

use std::path::{Path, PathBuf};

use sage_api::{ExportFormat, Monitored, Problem, TrailKind};
use sage_report::{Content, MonitorExport};
use serde_json::json;

use crate::records::Drafts;
use crate::{Cancel, Engine, Study};

impl Engine {
    pub fn export_monitored(
        &self,
        study: &Study,
        what: &Monitored,
        format: ExportFormat,
        out: &Path,
        may_replace: bool,
    ) -> Result<Vec<PathBuf>, Problem> {
        let (cancel, name) = (&Cancel::default(), &study.info().study);
        let (changes, rerun, mut items);
        let (content, ids) = match what {
            Monitored::Changes(since) => {
                changes = self.changes(study, since.as_deref(), cancel)?;
                (Content::Changes(&changes), vec![&changes.earlier_cut, &changes.data_cut])
            }
            Monitored::Rerun(id) => {
                rerun = self.reopen_rerun(id, cancel)?;
                let earlier = rerun
                    .answers
                    .iter()
                    .filter_map(|own| Some(&own.before.methodology.as_ref()?.data_cut))
                    .filter(|id| **id != rerun.data_cut);
                (
                    Content::Rerun(&rerun),
                    std::collections::BTreeSet::from_iter(earlier).into_iter().chain([&rerun.data_cut]).collect(),
                )
            }
            Monitored::OpenQueries => {
                items = self.worklist(study, cancel)?;
                items.retain(|item| item.open_queries().next().is_some());
                (Content::OpenQueries(&items), vec![&study.info().id])
            }
        };
        let data_cuts = ids.iter().map(|id| self.cut_named(id, name)).collect::<Result<_, _>>()?;
        let export = MonitorExport { exported: self.stamp(), data_cuts, content };
        let drafts =
            Drafts::finish(self.drafts(out, may_replace, &|file| sage_report::monitored(&export, format, file))?)?;
        let details = json!({ "format": format, "files": drafts.describe(), "of": what });
        self.store.append(TrailKind::Export, &**name, ids.last().map(|id| id.as_str()), &details)?;
        drafts.publish()
    }
}
