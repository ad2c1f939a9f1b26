//! Links every stretch of a question to everything that it could mean, keeping overlaps.

mod literals;
mod partial;
pub mod spelling;
mod values;

use std::ops::Range;

use sage_catalog::Catalog;

use crate::language::LANGUAGE;
use crate::lexicon::Lexicon;
use crate::memory::{Memory, Taught};
use crate::sense::{Meaning, Method, Sense, Term, Word};
use crate::text::{Token, bag_of, is_minor, key, key_of};
use crate::thesaurus::THESAURUS;
use crate::weights;

const LONGEST_PHRASE: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub span: Range<usize>,
    pub meaning: Meaning,
}

/// A question as tokens, with the study that it is about.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub catalog: &'a Catalog,
    pub lexicon: &'a Lexicon,
    pub memory: &'a Memory,
}

impl Question<'_> {
    /// The reviewer's own words for a stretch of tokens.
    pub fn quote(&self, span: &Range<usize>) -> String {
        let tokens = &self.tokens[span.clone()];
        let start = tokens.iter().map(|token| token.source.start).min().unwrap_or(0);
        let words = &self.text[start..tokens.iter().map(|token| token.source.end).max().unwrap_or(0)];
        if words.matches('(').count() > words.matches(')').count() { format!("{words})") } else { words.to_owned() }
    }

    pub fn links(&self) -> Vec<Link> {
        let mut links = self.literals();
        for start in 0..self.tokens.len() {
            for end in start + 1..=self.tokens.len().min(start + LONGEST_PHRASE) {
                let span = start..end;
                links.extend(self.meanings(&span).into_iter().map(|meaning| Link { span: span.clone(), meaning }));
            }
        }
        weigh_abnormal_results(&mut links);
        links.extend(self.arm_fragments(&links));
        links.extend(self.values_beside_names(&links));
        links.extend(self.terms_containing(&links));
        links.extend((0..self.tokens.len()).map(|place| self.fallback(place)));
        links.sort_by_key(|link| (link.span.start, link.span.end, link.meaning.cost, link.meaning.method));
        let mut kept: Vec<Link> = Vec::new();
        for link in links {
            if !kept
                .iter()
                .rev()
                .take_while(|other| other.span == link.span)
                .any(|other| other.meaning.sense == link.meaning.sense)
            {
                kept.push(link);
            }
        }
        kept
    }

    fn meanings(&self, span: &Range<usize>) -> Vec<Meaning> {
        let tokens = &self.tokens[span.clone()];
        let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
        let phrase = key_of(tokens);
        // A slash may stand inside a phrase or end one, as in "w/", but it begins only a unit.
        let is_unit = |meaning: &Meaning| matches!(meaning.sense, Sense::Unit(_));
        let is_capitals = tokens.iter().all(Token::is_capitals);
        let mut meanings: Vec<_> = LANGUAGE
            .book
            .meanings(&phrase, is_capitals)
            .chain(self.lexicon.phrases.meanings(&phrase, is_capitals))
            .collect();
        meanings.retain(|meaning| {
            tokens.len() == 1 || first.key != "/" && (last.key != "/" || phrase == "w") || is_unit(meaning)
        });
        // A shorthand is not expanded inside itself.
        meanings.retain(|meaning| first.depth < 3 || !matches!(meaning.sense, Sense::Shorthand(_) | Sense::Vague(_)));
        if is_minor(&first.key) || is_minor(&last.key) || !first.is_word() && first.number.is_none() && first.key != "%"
        {
            return meanings;
        }
        let is_language = !meanings.is_empty();
        let has_break = tokens.iter().any(|token| [",", ":", ".", "-"].contains(&token.key.as_str()));
        let name = self.quote(span);
        let mut named: Vec<_> = self.lexicon.bags.meanings(&bag_of(tokens), false).collect();
        named.extend(self.lexicon.term_meanings(tokens, &name));
        named.retain(|meaning| match &meaning.sense {
            Sense::Term(term) if !term.is_recognised => !is_language && self.has_open_word(tokens),
            Sense::Term(term) => {
                !(is_language && term.found.is_empty()) && (!has_break || meaning.method == Method::Exact)
            }
            Sense::Absent(_) => !is_language && !has_break,
            _ => true,
        });
        // Words such as "with" may be in a name, but do not join the parts of one.
        let is_loose =
            tokens.iter().any(|token| ["with", "by", "from", "at", "on", "to", "for"].contains(&token.key.as_str()));
        meanings.extend(
            named
                .into_iter()
                .map(|meaning| Meaning { cost: meaning.cost + if is_loose { weights::SYNONYM } else { 0 }, ..meaning }),
        );
        if !has_break {
            meanings.extend(self.partial_meanings(tokens));
        }
        let groups = self.memory.taught.iter().filter(|(taught, _)| key(taught) == phrase);
        meanings.extend(groups.filter_map(|(taught, meaning)| match meaning {
            Taught::Terms(terms) => {
                Some(Meaning::new(Sense::Term(self.lexicon.term_group(taught, terms)), Method::Saved, 0))
            }
            _ => None,
        }));
        meanings
    }

    /// Whether a word is not one of those that hold a question together.
    fn is_open(&self, token: &Token) -> bool {
        token.is_word()
            && token.key.len() > 1
            && !LANGUAGE.book.has(&token.key)
            && !self.lexicon.phrases.has(&token.key)
    }

    fn has_open_word(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|token| self.is_open(token))
    }

    /// "Any kind of rash" and "rash in any form" take every term with that word.
    fn terms_containing(&self, links: &[Link]) -> Vec<Link> {
        let mut wider = Vec::new();
        for cue in links.iter().filter(|link| link.meaning.sense == Sense::Word(Word::Containing)) {
            for link in links.iter().filter(|link| link.span.start == cue.span.end || link.span.end == cue.span.start) {
                if let Sense::Term(term) = &link.meaning.sense {
                    let span = link.span.start.min(cue.span.start)..link.span.end.max(cue.span.end);
                    let cost = if term.containing.is_empty() { link.meaning.cost } else { 0 };
                    wider.push(Link { span, meaning: Meaning::new(Sense::Term(term.widened()), Method::Exact, cost) });
                }
            }
        }
        wider
    }

    fn fallback(&self, place: usize) -> Link {
        let token = &self.tokens[place];
        let meaning = if let Some(number) = token.number {
            Meaning::new(Sense::Number(number), Method::Language, 0)
        } else if LANGUAGE.is_english(&token.key)
            && !THESAURUS.named(&token.key).any(|concept| concept.members.is_empty())
        {
            Meaning::new(Sense::English, Method::Language, weights::IGNORED_WORD)
        } else {
            Meaning::new(Sense::Unknown, Method::Language, weights::UNKNOWN_WORD)
        };
        Link { span: place..place + 1, meaning }
    }
}

/// "Raised ALT" may be an event's term or a lab result. Being one link must not decide that for the term.
fn weigh_abnormal_results(links: &mut [Link]) {
    let spans = |fits: fn(&Sense) -> bool| {
        links
            .iter()
            .filter(|link| fits(&link.meaning.sense) && link.meaning.cost < weights::PARTIAL)
            .map(|link| link.span.clone())
            .collect::<Vec<_>>()
    };
    let parameters = spans(|sense| matches!(sense, Sense::Parameter { .. }));
    let directions = spans(|sense| matches!(sense, Sense::Side(_) | Sense::Word(Word::Increase | Word::Decrease)));
    for link in links {
        let Sense::Term(term) = &link.meaning.sense else { continue };
        let holds = |spans: &[Range<usize>]| {
            spans
                .iter()
                .any(|span| span.start >= link.span.start && span.end <= link.span.end && span.len() < link.span.len())
        };
        if holds(&parameters) && holds(&directions) {
            link.meaning.cost += weights::LINK + if term.found.is_empty() { weights::LINK } else { 0 };
        }
    }
}

impl Term {
    /// The term with every longer one that contains its words.
    pub fn widened(&self) -> Self {
        let mut wide = Self { containing: Vec::new(), is_recognised: true, ..self.clone() };
        for (dataset, terms) in &self.containing {
            wide.found.retain(|(other, _)| other != dataset);
            wide.found.push((dataset.clone(), sage_plan::Logic::Is(sage_plan::Detail::Terms(terms.clone()))));
            wide.neighbours.retain(|neighbour| !terms.contains(neighbour));
        }
        wide
    }
}
