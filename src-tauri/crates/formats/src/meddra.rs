//! A MedDRA ASCII release, which the user holds a licence for. SAGE ships none of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::FormatError;
use crate::text::{non_blank, read_document};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dictionary {
    /// Such as "27.1". `None` for a release that does not state it.
    pub version: Option<String>,
    /// Each lowest-level term, current or not, and its preferred term.
    pub lower_level_terms: BTreeMap<String, String>,
    /// Each preferred term's paths up the hierarchy, the primary one first.
    pub hierarchy: BTreeMap<String, Vec<Placement>>,
    /// The active Standardised MedDRA Queries, by name.
    pub queries: Vec<Smq>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub high_level_term: String,
    pub high_level_group: String,
    pub organ_class: String,
    pub is_primary: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Smq {
    pub code: String,
    pub name: String,
    /// Preferred terms, with those of every query below this one, sorted.
    pub narrow: Vec<String>,
    /// The whole broad search, which includes the narrow terms.
    pub broad: Vec<String>,
    /// The rule over term categories that an algorithmic query applies. The term lists do not apply it.
    pub algorithm: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeddraError {
    #[error("{} holds no MedDRA release: {file} is not there or in a MedAscii folder inside it.", folder.display())]
    Missing { folder: PathBuf, file: &'static str },
    #[error("The MedDRA file {file} was not loaded because {cause}.")]
    File { file: &'static str, cause: FormatError },
}

/// One file's rows.
struct Records {
    file: &'static str,
    text: String,
}

/// A row of `smq_content.asc`.
enum Member<'a> {
    Query(&'a str),
    Term { name: &'a str, is_narrow: bool },
}

/// Loads the release in `folder`, or in the `MedAscii` folder inside it. The SMQ files may be absent.
pub fn load(folder: &Path) -> Result<Dictionary, MeddraError> {
    let inner = find(folder, "MedAscii").unwrap_or_else(|| folder.to_owned());
    let optional = |file| {
        let text = find(&inner, file).map(|path| read_document(&path)).transpose();
        Ok(text.map_err(|cause| MeddraError::File { file, cause })?.map(|text| Records { file, text }))
    };
    let required = |file| optional(file)?.ok_or_else(|| MeddraError::Missing { folder: folder.to_owned(), file });

    let mut dictionary = Dictionary::default();
    let preferred = required("pt.asc")?;
    let terms: HashMap<_, _> = preferred.rows(2)?.into_iter().map(|row| (row[0], row[1])).collect();
    let lower_level = required("llt.asc")?;
    for row in lower_level.rows(3)? {
        dictionary.lower_level_terms.insert(row[1].to_owned(), lower_level.term(&terms, row[2])?.to_owned());
    }
    let hierarchy = required("mdhier.asc")?;
    for row in hierarchy.rows(12)? {
        let [high_level_term, high_level_group, organ_class] = [5, 6, 7].map(|field| row[field].to_owned());
        let placements = dictionary.hierarchy.entry(hierarchy.term(&terms, row[0])?.to_owned()).or_default();
        placements.push(Placement { high_level_term, high_level_group, organ_class, is_primary: row[11] == "Y" });
        placements.sort_by_key(|placement| !placement.is_primary);
    }
    if dictionary.hierarchy.len() < terms.len() {
        return Err(hierarchy.refuse(FormatError::CutShort("it lacks some of the terms in pt.asc".into())));
    }
    if let Some(list) = optional("smq_list.asc")? {
        dictionary.version = non_blank(list.rows(9)?[0][6]);
        dictionary.queries = queries(&list, &required("smq_content.asc")?, &terms)?;
    }
    if let Some(release) = optional("meddra_release.asc")? {
        dictionary.version = non_blank(release.rows(1)?[0][0]);
    }
    Ok(dictionary)
}

fn queries(list: &Records, content: &Records, terms: &HashMap<&str, &str>) -> Result<Vec<Smq>, MeddraError> {
    let mut members: HashMap<&str, Vec<Member>> = HashMap::new();
    for row in content.rows(7)?.into_iter().filter(|row| row[6] == "A") {
        // Level 5 repeats the preferred terms as their lowest-level terms.
        members.entry(row[0]).or_default().extend(match row[2] {
            "0" => Some(Member::Query(row[1])),
            "4" => Some(Member::Term { name: content.term(terms, row[1])?, is_narrow: row[3] == "2" }),
            _ => None,
        });
    }
    let query = |row: Vec<&str>| {
        if !members.contains_key(row[0]) {
            return Err(content.refuse(FormatError::CutShort(format!("it has no terms for query {}", row[0]))));
        }
        let (mut narrow, mut broad) = (BTreeSet::new(), BTreeSet::new());
        let (mut seen, mut pending) = (BTreeSet::from([row[0]]), vec![row[0]]);
        while let Some(code) = pending.pop() {
            for member in members.get(code).into_iter().flatten() {
                match *member {
                    Member::Query(child) => pending.extend(seen.insert(child).then_some(child)),
                    Member::Term { name, is_narrow } => {
                        narrow.extend(is_narrow.then(|| name.to_owned()));
                        broad.insert(name.to_owned());
                    }
                }
            }
        }
        Ok(Smq {
            code: row[0].to_owned(),
            name: row[1].to_owned(),
            narrow: narrow.into_iter().collect(),
            broad: broad.into_iter().collect(),
            algorithm: non_blank(row[8]).filter(|algorithm| algorithm != "N"),
        })
    };
    let mut queries =
        list.rows(9)?.into_iter().filter(|row| row[7] == "A").map(query).collect::<Result<Vec<_>, _>>()?;
    queries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(queries)
}

impl Records {
    /// At least one row, each of at least `fields` fields. Every field ends in `$`, and quotes mean nothing.
    fn rows(&self, fields: usize) -> Result<Vec<Vec<&str>>, MeddraError> {
        let lines = (1..).zip(self.text.split('\n').map(str::trim)).filter(|(_, line)| !line.is_empty());
        let rows = lines.map(|(number, line)| {
            let row = line.strip_suffix('$').map(|line| line.split('$').collect::<Vec<_>>());
            let cause = || FormatError::CutShort(format!("line {number} does not have {fields} fields that end in $"));
            row.filter(|row| row.len() >= fields).ok_or_else(|| self.refuse(cause()))
        });
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        if rows.is_empty() { Err(self.refuse(FormatError::Empty)) } else { Ok(rows) }
    }

    fn term<'a>(&self, terms: &HashMap<&str, &'a str>, code: &str) -> Result<&'a str, MeddraError> {
        let cause =
            || FormatError::Damaged(format!("it names term {code}, which pt.asc lacks. Use files of one release"));
        terms.get(code).copied().ok_or_else(|| self.refuse(cause()))
    }

    fn refuse(&self, cause: FormatError) -> MeddraError {
        MeddraError::File { file: self.file, cause }
    }
}

fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut entries = fs::read_dir(folder).ok()?.flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
}
