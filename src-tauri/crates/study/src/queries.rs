//! The user's own list of FDA's medical queries.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use sage_catalog::{Catalog, Column, MedicalQuery, Role, Topic};
use serde::{Deserialize, Serialize};

use crate::ImportError;
use crate::find::{Content, StudyFile};
use crate::meddra::key;

/// Raised for a change that an older SAGE would misread, which includes any change to [`key`].
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct List {
    format_version: u32,
    pub source: crate::Source,
    pub loaded_at: String,
    /// With each term as its [`key`].
    pub queries: Vec<MedicalQuery>,
}

impl List {
    pub fn read(path: &Path) -> Result<Self, ImportError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = fs::metadata(path).map_err(|cause| ImportError::in_file(&name, cause))?.len();
        let unfit = || ImportError::in_file(&name, io::Error::other("the list must be an Excel or CSV file"));
        let file = StudyFile::new(path, name.clone(), bytes).ok_or_else(unfit)?;
        let Content::Streamed(format @ (sage_formats::Format::Excel | sage_formats::Format::Delimited)) = file.content
        else {
            return Err(unfit());
        };
        let keys = |terms: &[String]| Vec::from_iter(terms.iter().map(|term| key(term)).collect::<BTreeSet<_>>());
        let queries = sage_formats::queries::read(path, format).map_err(|cause| file.refuse(cause))?.into_iter().map(
            |(name, own)| MedicalQuery {
                name,
                narrow: keys(&own.narrow),
                broad: keys(&[own.narrow, own.broad].concat()),
                organ_system: own.organ_system,
            },
        );
        Ok(Self {
            format_version: FORMAT_VERSION,
            source: file.source()?,
            loaded_at: format!("{:.0}", jiff::Timestamp::now()),
            queries: queries.collect(),
        })
    }

    /// Each query with the terms that a study recorded, as it spells them.
    pub fn in_study(&self, catalog: &Catalog) -> Vec<MedicalQuery> {
        let datasets = [Topic::Events, Topic::History].into_iter().flat_map(|topic| catalog.about(topic));
        let mut recorded = HashMap::<_, BTreeSet<_>>::new();
        for term in datasets.filter_map(|dataset| dataset.role(Role::Term)).flat_map(Column::texts) {
            recorded.entry(key(term)).or_default().insert(term);
        }
        let spelled = |keys: &[String]| {
            keys.iter().filter_map(|own| recorded.get(own)).flatten().map(|term| (*term).to_owned()).collect()
        };
        let own = |query: &MedicalQuery| MedicalQuery {
            name: query.name.clone(),
            organ_system: query.organ_system.clone(),
            narrow: spelled(&query.narrow),
            broad: spelled(&query.broad),
        };
        self.queries.iter().map(own).collect()
    }
}

/// Where a SAGE home keeps its list.
pub struct Shelf(pub(crate) PathBuf);

impl Shelf {
    pub fn keep(&self, list: &List) -> io::Result<()> {
        let file = tempfile::NamedTempFile::new_in(self.0.with_file_name(""))?;
        fs::write(&file, serde_json::to_vec(list)?)?;
        Ok(file.persist(&self.0).map(drop)?)
    }

    pub fn open(&self) -> io::Result<Option<List>> {
        if !self.0.try_exists()? {
            return Ok(None);
        }
        let list: List = serde_json::from_slice(&fs::read(&self.0)?)?;
        if list.format_version == FORMAT_VERSION {
            Ok(Some(list))
        } else {
            Err(io::Error::other("a newer SAGE wrote it"))
        }
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.0)
    }
}
