//! Words that are read as other words: a reviewer's synonyms, shorthands, and the choice made for a vague word.

use std::ops::Range;

use crate::language::LANGUAGE;
use crate::link::{Link, Question};
use crate::memory::{Doubt, Doubts, Memory, Taught};
use crate::search::paths;
use crate::sense::{Meaning, Sense};
use crate::text::{Token, key, key_of, tokenize};

pub type Rewrite = (Range<usize>, String);

/// Puts other words in the place of each stretch. They still point at the reviewer's own.
pub fn apply(tokens: &mut Vec<Token>, mut rewrites: Vec<Rewrite>) {
    rewrites.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    for (span, words) in rewrites {
        let source = tokens[span.start].source.start..tokens[span.end - 1].source.end;
        let depth = tokens[span.start].depth + 1;
        tokens.splice(span, tokenize(&words).into_iter().map(|token| Token { source: source.clone(), depth, ..token }));
    }
}

/// Applies each synonym and correction that the reviewer taught, and gives those that were used.
pub fn taught(tokens: &mut Vec<Token>, memory: &Memory) -> Vec<(String, String)> {
    let mut used = Vec::new();
    for (phrase, meaning) in memory.taught.iter().rev() {
        let (Taught::Words(words), length, wanted) = (meaning, tokenize(phrase).len(), key(phrase)) else { continue };
        let is_it = |window: &[Token]| window.iter().all(|token| token.depth == 0) && key_of(window) == wanted;
        while let Some(start) = (length > 0).then(|| tokens.windows(length).position(is_it)).flatten() {
            apply(tokens, vec![(start..start + length, words.clone())]);
            used.push((phrase.clone(), words.clone()));
        }
    }
    used.dedup();
    used
}

/// What the shorthands and vague words on the cheapest path are to be read as.
pub fn of_links(question: Question, links: &[&Link], doubts: &mut Doubts) -> Vec<Rewrite> {
    let spells_out = |link: &&&Link| matches!(&link.meaning.sense, Sense::Parameter { results, .. } if !results.is_empty() || links.iter().any(|other| matches!(other.meaning.sense, Sense::Number(_))));
    let rewrite = |link: &&Link| {
        let words = match link.meaning.sense {
            Sense::Shorthand(index) => {
                let shorthand = &LANGUAGE.phrases.shorthand[index];
                let is_spelled_out =
                    shorthand.heading && links.iter().filter(spells_out).any(|other| other.span.start > link.span.end);
                let usable =
                    shorthand.means.iter().find(|words| shorthand.means.len() == 1 || is_expressible(question, words));
                if is_spelled_out { String::new() } else { usable.unwrap_or(&shorthand.means[0]).clone() }
            }
            Sense::Vague(index) => {
                let choices = &LANGUAGE.phrases.vague[index].choices;
                let doubt = Doubt {
                    always_ask: true,
                    ..Doubt::new(question.quote(&link.span), choices.iter().map(|(text, words)| (words, text)))
                };
                choices[doubts.decide(doubt, question.memory)].1.clone()
            }
            _ => return None,
        };
        Some((link.span.clone(), words))
    };
    links.iter().filter_map(rewrite).collect()
}

pub fn is_expressible(question: Question, words: &str) -> bool {
    let tokens: Vec<_> = tokenize(words).into_iter().map(|token| Token { depth: u8::MAX, ..token }).collect();
    let links = Question { text: words, tokens: &tokens, ..question }.links();
    let is_gap = |meaning: &Meaning| {
        matches!(meaning.sense, Sense::Unknown | Sense::English | Sense::Absent(_))
            || meaning.method >= crate::sense::Method::Partial
    };
    paths(&links, tokens.len()).first().is_some_and(|path| !path.links.iter().any(|link| is_gap(&link.meaning)))
}
