//! Repairs typing slips, but only in words that no dictionary has.

use strsim::{damerau_levenshtein, jaro_winkler};

use crate::language::LANGUAGE;
use crate::lexicon::Lexicon;
use crate::text::Token;
use crate::thesaurus::THESAURUS;

/// Beginnings that reverse a word's meaning, so that a repair may neither add nor remove one.
const POLAR: [&str; 12] =
    ["hyper", "hypo", "un", "non", "incr", "decr", "brady", "tachy", "micro", "macro", "ab", "dys"];

pub fn is_known(word: &str, lexicon: &Lexicon) -> bool {
    lexicon.knows(word)
        || LANGUAGE.book.words.contains(word)
        || THESAURUS.words.contains(word)
        || LANGUAGE.is_english(word)
}

/// The form that the language lists of a verb that it lists only one form of.
fn listed_form(word: &str, lexicon: &Lexicon) -> Option<String> {
    let is_listed = lexicon.knows(word) || LANGUAGE.book.words.contains(word) || THESAURUS.words.contains(word);
    let base = ["ed", "ing"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .filter(|base| !is_listed && base.len() > 2)?;
    [base.to_owned(), format!("{base}e"), format!("{base}ed")].into_iter().find(|form| LANGUAGE.book.has(form))
}

pub fn repair(tokens: &mut [Token], lexicon: &Lexicon) {
    // "CDK4/6i" is an inhibitor.
    for place in 1..tokens.len() {
        if tokens[place].typed == "i" && tokens[place - 1].source.end == tokens[place].source.start {
            tokens[place].key = "inhibitor".to_owned();
        }
    }
    for token in tokens.iter_mut() {
        let whole = LANGUAGE
            .phrases
            .clipped
            .get(&token.typed.to_lowercase())
            .filter(|_| !lexicon.phrases.words.contains(&token.key));
        token.key = whole
            .map(|word| crate::text::key(word))
            .or_else(|| listed_form(&token.key, lexicon))
            .unwrap_or_else(|| std::mem::take(&mut token.key));
    }
    for token in tokens.iter_mut().filter(|token| token.is_word() && !is_known(&token.key, lexicon)) {
        if let Some(word) = repaired(&token.key, lexicon).filter(|_| !token.is_capitals() || token.key.len() > 5) {
            token.key = word;
            token.is_repaired = true;
        }
    }
}

/// The one nearest word, taking the study's and the language's before the thesaurus's. A tie repairs nothing.
fn repaired(typed: &str, lexicon: &Lexicon) -> Option<String> {
    let is_cut_short = |whole: &&String| typed.len() > 3 && whole.starts_with(typed);
    for names in [&lexicon.drugs, &lexicon.parameter_words] {
        if let [whole] = names.iter().filter(is_cut_short).collect::<Vec<_>>()[..] {
            return Some(whole.clone());
        }
    }
    let slips = match typed.chars().count() {
        0..4 => return None,
        4..8 => 1,
        _ => 2,
    };
    let polarity = |word: &str| POLAR.iter().position(|start| word.starts_with(start));
    let books =
        [(&lexicon.bags.words, 0), (&lexicon.phrases.words, 0), (&LANGUAGE.book.words, 0), (&THESAURUS.words, 1)];
    let mut near: Vec<_> = books
        .into_iter()
        .flat_map(|(words, rank)| words.iter().map(move |word| (word, rank)))
        .filter(|(word, _)| {
            word.len().abs_diff(typed.len()) <= slips + 1
                && word.len() > 2
                && word.chars().next() == typed.chars().next()
                && polarity(word) == polarity(typed)
        })
        // Keys lose a final "e", which a slip may have moved inside the word.
        .map(|(word, rank)| {
            (damerau_levenshtein(word, typed).min(damerau_levenshtein(&format!("{word}e"), typed)), rank, word)
        })
        // Two slips are believed only of a name, where the methodology shows what it was taken for.
        .filter(|(distance, _, word)| {
            *distance <= slips && (*distance == 1 || !LANGUAGE.is_english(word) || lexicon.knows(word))
        })
        .map(|(distance, rank, word)| (distance, rank, (1000.0 * (1.0 - jaro_winkler(word, typed))) as u32, word))
        .collect();
    near.sort();
    near.dedup_by_key(|(.., word)| *word);
    match near.as_slice() {
        [first, second, ..] if (first.0, first.1, first.2) == (second.0, second.1, second.2) => None,
        [(.., word), ..] => Some((*word).clone()),
        [] => None,
    }
}
