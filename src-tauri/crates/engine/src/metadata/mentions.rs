//! Finds MedDRA's names in a question, with the words beside them that say which level is meant.

use std::ops::Range;

use sage_study::meddra::{Entry, Index, IndexError, Level, Word, words};

const LONGEST_NAME: usize = 20;

/// What may stand beside a name to give its level, as [`words`] writes it. Longer ones come first.
const CUES: [(&str, &[Level]); 17] = [
    ("ond custom medical query", QUERY),
    ("fda medical query", QUERY),
    ("medical query", QUERY),
    ("ocmq", QUERY),
    ("fmq", QUERY),
    ("standardised meddra query", QUERY),
    ("standardized meddra query", QUERY),
    ("high level group term", &[Level::HighLevelGroup]),
    ("high level term", &[Level::HighLevel]),
    ("lowest level term", LOWER),
    ("lower level term", LOWER),
    ("smq", QUERY),
    ("hlgt", &[Level::HighLevelGroup]),
    ("hlt", &[Level::HighLevel]),
    ("llt", LOWER),
    ("narrow", &[Level::Narrow]),
    ("broad", &[Level::Broad]),
];
/// So many of the first cues name one of FDA's queries, and the rest something of MedDRA's.
const OCMQ_CUES: usize = 5;
const QUERY: &[Level] = &[Level::Narrow, Level::Broad];
/// Every preferred term is also a lowest-level term.
const LOWER: &[Level] = &[Level::Preferred, Level::LowerLevel];
/// Words that only pad a cue, as in "narrow search" and "the SMQ for".
const AFTER_CUE: [&str; 4] = ["search", "scope", "term", "definition"];
const BEFORE_NAME: [&str; 2] = ["for", "of"];

pub struct Mention {
    /// As typed, with its cues.
    pub phrase: String,
    /// A "narrow" or "broad" that stands elsewhere in the question, as typed.
    pub distant_scope: Option<String>,
    pub entry: Entry,
    /// Whether the question gives the level.
    pub is_cued: bool,
    /// Whether it is a query whose scope the question leaves open.
    pub is_scope_assumed: bool,
}

struct Cue {
    span: Range<usize>,
    levels: &'static [Level],
    is_ocmq: bool,
}

impl Cue {
    fn fits(&self, entry: &Entry) -> bool {
        self.levels.contains(&entry.level) && (self.is_scope() || self.is_ocmq == entry.is_ocmq)
    }

    fn is_scope(&self) -> bool {
        matches!(self.levels, [Level::Narrow | Level::Broad])
    }
}

fn cues(words: &[&str]) -> Vec<Cue> {
    let cue_at = |start: usize| {
        let (length, levels, place) = CUES.iter().zip(0..).find_map(|((cue, levels), place)| {
            let cue: Vec<_> = cue.split(' ').collect();
            words[start..].starts_with(&cue).then_some((cue.len(), *levels, place))
        })?;
        let padding = words[start + length..].iter().take_while(|word| AFTER_CUE.contains(word)).count();
        Some(Cue { span: start..start + length + padding, levels, is_ocmq: place < OCMQ_CUES })
    };
    (0..words.len()).filter_map(cue_at).collect()
}

/// A name's span with the cues that touch it, and the entries that those cues leave.
fn with_cues(
    mut span: Range<usize>,
    mut entries: Vec<Entry>,
    cues: &[Cue],
    words: &[&str],
) -> (Range<usize>, Vec<Entry>) {
    loop {
        let touches = |cue: &&Cue| {
            let leads = cue.span.end + 1 == span.start && BEFORE_NAME.contains(&words[cue.span.end]);
            (cue.span.start == span.end || cue.span.end == span.start || leads)
                && entries.iter().any(|entry| cue.fits(entry))
        };
        let Some(cue) = cues.iter().find(touches) else { return (span, entries) };
        entries.retain(|entry| cue.fits(entry));
        span = span.start.min(cue.span.start)..span.end.max(cue.span.end);
    }
}

/// The names in a question. Where two overlap, the longer is kept.
pub fn find(question: &str, index: Option<&Index>, queries: &[(String, Entry)]) -> Result<Vec<Mention>, IndexError> {
    let placed: Vec<Word> = words(question);
    let words: Vec<_> = placed.iter().map(|(word, _)| word.as_str()).collect();
    let cues = cues(&words);
    let mut names = Vec::new();
    for start in 0..words.len() {
        for end in start + 1..=words.len().min(start + LONGEST_NAME) {
            let name = words[start..end].join(" ");
            let mut entries = index.map_or(Ok(Vec::new()), |index| index.named(&name))?;
            entries.extend(queries.iter().filter(|(key, _)| *key == name).map(|(_, entry)| entry.clone()));
            if !entries.is_empty() {
                let (span, entries) = with_cues(start..end, entries, &cues, &words);
                names.push((span != (start..end), span, entries));
            }
        }
    }
    names.sort_by_key(|(_, span, _)| std::cmp::Reverse(span.len()));
    let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    let mut kept: Vec<(bool, Range<usize>, Vec<Entry>)> = Vec::new();
    for name in names {
        if !kept.iter().any(|(_, span, _)| overlap(span, &name.1)) {
            kept.push(name);
        }
    }
    let is_free_scope = |cue: &&Cue| cue.is_scope() && !kept.iter().any(|(_, span, _)| overlap(span, &cue.span));
    let free: Vec<_> = cues.iter().filter(is_free_scope).collect();
    let typed = |span: &Range<usize>| question[placed[span.start].1.start..placed[span.end - 1].1.end].to_owned();
    let mention = |(is_cued, span, entries): &(bool, Range<usize>, Vec<Entry>)| {
        let is_open = matches!(&entries[..], [narrow, _, ..] if narrow.level == Level::Narrow);
        let scope = free.first().filter(|_| is_open && free.len() == 1);
        // Some queries have no narrow terms at all.
        let fits = |entry: &&Entry| scope.map_or(entry.is_ocmq || !entry.terms.is_empty(), |cue| cue.fits(entry));
        Mention {
            phrase: typed(span),
            distant_scope: scope.map(|cue| typed(&cue.span)),
            entry: entries.iter().find(fits).unwrap_or(&entries[0]).clone(),
            is_cued: *is_cued,
            is_scope_assumed: is_open && scope.is_none(),
        }
    };
    Ok(kept.iter().map(mention).collect())
}
