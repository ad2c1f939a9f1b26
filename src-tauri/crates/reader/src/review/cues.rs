//! Finds the words of `vocabulary/language/review.toml` in a question.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use sage_plan::{Method, Standard};
use serde::Deserialize;

use crate::text::{Token, key_of, tokenize};
use crate::thesaurus::phrases;

const LONGEST_CUE: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    EventRate,
    Forest,
    Curves,
    AtRisk,
    EventFree,
    EventCounts,
    Pooled,
    Adjusting,
    AsCovariates,
    AsControl,
    ControlIs,
    EachArm,
    Common,
    Commoner,
    Incidental,
    Plot,
    Overview,
    Table,
    #[serde(skip)]
    Method(Method),
    #[serde(skip)]
    Standard(Standard),
    #[serde(skip)]
    Covered(Standard),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Vocabulary {
    methods: BTreeMap<Method, String>,
    cues: BTreeMap<Cue, String>,
    standards: BTreeMap<Standard, Named>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    words: String,
    #[serde(default)]
    covers: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    pub cue: Cue,
    pub span: Range<usize>,
    /// Whether the words often mean something else, and so need other evidence.
    pub is_weak: bool,
}

struct Entry {
    cue: Cue,
    is_weak: bool,
    needs_capitals: bool,
}

static CUES: LazyLock<HashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let vocabulary: Vocabulary =
        toml::from_str(include_str!("../../vocabulary/language/review.toml")).expect("the shipped vocabulary is valid");
    let methods = vocabulary.methods.into_iter().map(|(method, list)| (Cue::Method(method), list));
    let standards = vocabulary
        .standards
        .into_iter()
        .flat_map(|(standard, named)| [(Cue::Standard(standard), named.words), (Cue::Covered(standard), named.covers)]);
    let mut cues = HashMap::<_, Vec<_>>::new();
    for (cue, list) in methods.chain(vocabulary.cues).chain(standards) {
        for phrase in phrases(&list) {
            let tokens = tokenize(phrase.trim_end_matches('?'));
            let needs_capitals = tokens.iter().all(Token::is_capitals);
            cues.entry(key_of(&tokens)).or_default().push(Entry {
                cue,
                is_weak: phrase.ends_with('?'),
                needs_capitals,
            });
        }
    }
    cues
});

/// The key of every word in a cue, so that none is taken for a slip.
pub fn words() -> impl Iterator<Item = String> {
    CUES.keys().flat_map(|key| key.split(' ')).map(str::to_owned)
}

/// Every cue in a question, overlapping ones too, longest first.
pub fn find(tokens: &[Token]) -> Vec<Found> {
    let mut found = Vec::new();
    for length in (1..=LONGEST_CUE).rev() {
        for (start, window) in tokens.windows(length).enumerate() {
            let entries = CUES.get(&key_of(window)).into_iter().flatten();
            let fitting = entries.filter(|entry| !entry.needs_capitals || window.iter().all(Token::is_capitals));
            found.extend(fitting.map(|entry| Found {
                cue: entry.cue,
                span: start..start + length,
                is_weak: entry.is_weak,
            }));
        }
    }
    found
}
