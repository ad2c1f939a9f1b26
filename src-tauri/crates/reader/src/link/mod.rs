//! Links every stretch of a question to everything that it could mean, keeping overlaps.

mod literals;
mod methods;
mod partial;
pub mod spelling;
mod values;
mod weigh;

use std::ops::Range;

use sage_catalog::Catalog;

use crate::language::LANGUAGE;
use crate::lexicon::Lexicon;
use crate::memory::{Memory, Taught};
use crate::sense::{Meaning, Method, Sense, Term, Word};
use crate::text::{Token, bag_of, is_minor, key, key_of};
use crate::thesaurus::THESAURUS;
use crate::weights;

const IMPERATIVES: [&str; 8] = ["list", "report", "show", "give", "read", "state", "say", "claim"];
const LONGEST_PHRASE: usize = 12;
/// A shorthand may stand for others, but not without end.
const DEEPEST_REWRITE: u8 = 3;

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
    pub fn bytes(&self, span: &Range<usize>) -> Range<usize> {
        let sources = || self.tokens[span.clone()].iter().map(|token| &token.source);
        sources().map(|own| own.start).min().unwrap_or(0)..sources().map(|own| own.end).max().unwrap_or(0)
    }

    /// The reviewer's own words for a stretch of tokens.
    pub fn quote(&self, span: &Range<usize>) -> String {
        let words = &self.text[self.bytes(span)];
        if words.matches('(').count() > words.matches(')').count() { format!("{words})") } else { words.to_owned() }
    }

    pub fn links(&self) -> Vec<Link> {
        let length = self.tokens.len();
        let spans = || {
            (0..length).flat_map(|start| (start + 1..=length.min(start + LONGEST_PHRASE)).map(move |end| start..end))
        };
        let linked = |span: Range<usize>, meanings: Vec<Meaning>| {
            meanings.into_iter().map(move |meaning| Link { span: span.clone(), meaning })
        };
        let mut phrases: Vec<_> = spans().flat_map(|span| linked(span.clone(), self.phrase_meanings(&span))).collect();
        // "At least 3" is never "at" and "least".
        let comparisons = phrases.iter().filter(|link| {
            matches!(link.meaning.sense, Sense::Op(_))
                && link.meaning.cost == 0
                && self.tokens.get(link.span.end).is_some_and(|next| next.number.is_some())
        });
        let comparisons: Vec<_> = comparisons.map(|link| link.span.clone()).collect();
        phrases.retain(|link| {
            !comparisons.iter().any(|whole| whole.start < link.span.start && link.span.end == whole.end)
        });
        let outputs: Vec<_> = phrases
            .iter()
            .filter_map(|link| if let Sense::Standard(own) = link.meaning.sense { Some(own) } else { None })
            .collect();
        phrases.retain(|link| !matches!(link.meaning.sense, Sense::Covered(own) if !outputs.contains(&own)));
        self.join_split_verbs(&mut phrases);
        let mut links = self.literals();
        for span in spans() {
            links.extend(linked(span.clone(), self.name_meanings(&span, &phrases)));
        }
        self.beside_a_method(&mut phrases, &links);
        // "In the study" is no filler where the study has a "study eye".
        let cuts_a_name = |filler: &Range<usize>| {
            let mut names = links.iter().filter(|name| name.meaning.method == Method::Exact && name.span.len() > 1);
            names.any(|name| {
                filler.start < name.span.start && name.span.start < filler.end && filler.end < name.span.end
            })
        };
        phrases.retain(|link| link.meaning.sense != Sense::Filler || !cuts_a_name(&link.span));
        let is_shorthand = |whole: &Range<usize>| {
            phrases.iter().any(|own| {
                matches!(own.meaning.sense, Sense::Shorthand(_))
                    && own.span.len() > 1
                    && whole.start <= own.span.start
                    && own.span.end <= whole.end
            })
        };
        links
            .iter_mut()
            .filter(|link| matches!(link.meaning.sense, Sense::Absent(_)) && is_shorthand(&link.span))
            .for_each(|link| link.meaning.cost += 2 * weights::LINK);
        self.keep_listed_terms_whole(&mut links);
        links.extend(phrases);
        weigh_abnormal_results(&mut links);
        self.prefer_own_flags(&mut links);
        self.prefer_whole_names(&mut links);
        self.join_adjusting(&mut links);
        self.keep_sides_apart(&mut links);
        links.extend(self.echoes(&links));
        self.weigh_endpoints(&mut links);
        self.weigh_summary_flags(&mut links);
        self.prefer_pooled_arms(&mut links);
        links.extend(self.arm_fragments(&links));
        self.keep_doses_whole(&mut links);
        links.extend(self.values_beside_names(&links));
        links.extend(self.terms_containing(&links));
        // A word with a part to play is never ignored as ordinary English.
        let has_part = |place: usize| {
            links.iter().any(|link| {
                link.span == (place..place + 1)
                    && link.meaning.cost < weights::ABSENT
                    && link.meaning.method < Method::Partial
                    && !matches!(link.meaning.sense, Sense::Covered(_))
            })
        };
        let fallbacks: Vec<_> = (0..length)
            .filter(|place| self.tokens[*place].number.is_some() || !has_part(*place))
            .map(|place| self.fallback(place))
            .collect();
        links.extend(fallbacks);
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

    /// In "take the men out" the verb means what it does with its particle beside it.
    fn join_split_verbs(&self, phrases: &mut Vec<Link>) {
        for particle in
            (0..self.tokens.len()).filter(|place| ["out", "asid"].contains(&self.tokens[*place].key.as_str()))
        {
            let excludes = |verb: &usize| {
                let whole = format!("{} {}", self.tokens[*verb].key, self.tokens[particle].key);
                LANGUAGE.book.meanings(&whole, None).any(|meaning| meaning.sense == Sense::Word(Word::Except))
            };
            let is_last = self.tokens.get(particle + 1).is_none_or(|next| !next.is_word() || next.key == "and");
            if let Some(verb) =
                (particle.saturating_sub(8)..particle.saturating_sub(1)).rfind(excludes).filter(|_| is_last)
            {
                phrases.retain(|link| !link.span.contains(&verb));
                phrases.push(Link {
                    span: verb..verb + 1,
                    meaning: Meaning::new(Sense::Word(Word::Except), Method::Language, 0),
                });
            }
        }
    }

    /// What a stretch means as a phrase of the language, or as one of the study's codes.
    fn phrase_meanings(&self, span: &Range<usize>) -> Vec<Meaning> {
        let tokens = &self.tokens[span.clone()];
        let (first, last, phrase) = (&tokens[0], &tokens[tokens.len() - 1], key_of(tokens));
        let books = [&LANGUAGE.book, &self.lexicon.phrases];
        let typed_in_capitals =
            books.iter().any(|book| book.has_in_capitals(&phrase)).then(|| tokens.iter().all(Token::is_capitals));
        let is_number = |place: usize| self.tokens.get(place).is_some_and(|token| token.number.is_some());
        let counts_time = is_number(span.start.wrapping_sub(1))
            && tokens.len() > 1
            && sage_plan::TimeUnit::named_in(&first.key).is_some()
            && !is_number(span.start + 1);
        let fits = |meaning: &Meaning| match meaning.sense {
            // A unit that is also an ordinary word needs its number.
            Sense::Unit(crate::sense::Unit::Measure(_))
                if phrase.len() == 1 && self.tokens.get(span.end).is_some_and(Token::is_word) =>
            {
                is_number(span.start.wrapping_sub(1))
                    || self.tokens[..span.start].last().is_some_and(|last| last.key == "in")
            }
            Sense::Unit(_) => {
                !["mos", "pts", "beat", "hr"].contains(&phrase.as_str()) || is_number(span.start.wrapping_sub(1))
            }
            Sense::Word(Word::Any)
                if self.tokens.get(span.end).is_some_and(|next| next.key == key("grade"))
                    && is_number(span.end + 1) =>
            {
                false
            }
            Sense::Word(Word::Visits) if is_number(span.end) && !last.is_plural() => false,
            Sense::Filler if first.key == "fall" && span.start > 0 && self.tokens[span.start - 1].key == "a" => false,
            Sense::Word(Word::Subjects) if ["group", "cohort"].contains(&phrase.as_str()) => !self.tokens[..span.start]
                .last()
                .is_some_and(|last| ["each", "per", "by", "every"].contains(&last.key.as_str())),
            Sense::Topic(_) if first.key == "other" => {
                !self.tokens[..span.start].last().is_some_and(|last| ["some", "and", "1"].contains(&last.key.as_str()))
            }
            // "The table lists 20" reports, and "list 20" asks.
            Sense::Word(Word::Says)
                if tokens.len() == 1 && IMPERATIVES.contains(&first.typed.to_lowercase().as_str()) =>
            {
                self.tokens[..span.start].last().is_some_and(|last| ["i", "we", "to"].contains(&last.key.as_str()))
            }
            // "Observed cases" is one phrase.
            Sense::Filler if phrase == "observed" => {
                self.tokens.get(span.end).is_none_or(|next| !["case", "data", "only"].contains(&next.key.as_str()))
            }
            _ if phrase == "case" => self.tokens[..span.start].last().is_none_or(|last| last.key != "observed"),
            // "At all visits" is not "at all".
            Sense::Filler if last.key == "all" && tokens.len() == 2 => self
                .tokens
                .get(span.end)
                .is_none_or(|next| !next.is_word() || ["in", "during", "by", "on"].contains(&next.key.as_str())),
            // "A week 12 result" is not one week, and "w8" is.
            Sense::Shorthand(_) if first.key == "a" && is_number(span.end) => false,
            Sense::Word(Word::With)
                if phrase == "w" && is_number(span.end) && self.tokens[span.end].source.start == last.source.end =>
            {
                false
            }
            Sense::Word(Word::One | Word::No) if first.typed.starts_with(|digit: char| digit.is_ascii_digit()) => false,
            // In "14 days of treatment" the days belong to the number, and in "any grade 3" the grade does.
            _ if counts_time => false,
            Sense::Field(ref place) if place.plays(sage_catalog::Role::Visit) && is_number(span.end) => false,

            Sense::Word(Word::Lowest | Word::Highest)
                if phrase.starts_with('m') && tokens.len() == 1 && is_number(span.end) =>
            {
                false
            }
            Sense::Word(Word::Table)
                if is_number(span.end) && self.tokens.get(span.end + 1).is_none_or(|next| next.key != "%") =>
            {
                false
            }
            Sense::Word(Word::Lowest) if phrase == "min" && is_number(span.start.wrapping_sub(1)) => false,
            Sense::Shorthand(_) | Sense::Vague(_) if first.depth >= DEEPEST_REWRITE => false,
            // A slash may stand inside a phrase, or end "w/".
            _ => tokens.len() == 1 || first.key != "/" && (last.key != "/" || phrase == "w"),
        };
        // Straight after a number, "%" is its unit and asks nothing.
        if phrase == "%"
            && is_number(span.start.wrapping_sub(1))
            && self.tokens[span.start - 1].source.end == first.source.start
        {
            return vec![Meaning::new(Sense::Unit(crate::sense::Unit::Percent), Method::Language, 0)];
        }
        // A code may be typed in two parts.
        let code = phrase.replace(' ', "");
        let is_code = |own: &Meaning| {
            tokens.len() == 2 && tokens.iter().all(Token::is_capitals) && matches!(own.sense, Sense::Parameter { .. })
        };
        let codes = self.lexicon.phrases.meanings(&code, None).filter(is_code);
        books.iter().flat_map(|book| book.meanings(&phrase, typed_in_capitals)).filter(fits).chain(codes).collect()
    }

    /// What a stretch means as a name in the study or the thesaurus, given the question's phrases.
    fn name_meanings(&self, span: &Range<usize>, phrases: &[Link]) -> Vec<Meaning> {
        let tokens = &self.tokens[span.clone()];
        let (first, last, phrase) = (&tokens[0], &tokens[tokens.len() - 1], key_of(tokens));
        if is_minor(&first.key)
            || is_minor(&last.key)
            || !first.is_word()
                && first.number.is_none()
                && !["%", "<", ">", "≥", "≤", ">=", "<="].contains(&first.key.as_str())
        {
            return Vec::new();
        }
        // "Baseline in the severe" runs from one phrase into the next.
        if first.key == crate::text::key("baseline")
            && tokens.get(1).is_some_and(|next| ["in", "for"].contains(&next.key.as_str()))
        {
            return Vec::new();
        }
        // In "volume at week 48" the week is the visit's, though the volume is one a week.
        let leads_number = self.tokens.get(span.end).is_some_and(|next| next.number.is_some());
        if leads_number && tokens.len() > 1 && sage_plan::TimeUnit::named_in(&last.key).is_some() {
            return Vec::new();
        }
        // In "6-month survival" the month is the number's, though the endpoint's name has it as a unit.
        let follows_number = span.start.checked_sub(1).is_some_and(|before| self.tokens[before].number.is_some());
        if follows_number
            && sage_plan::TimeUnit::named_in(&first.key).is_some()
            && !tokens.iter().any(|token| token.number.is_some())
        {
            return Vec::new();
        }
        let mut meanings = Vec::new();
        let is_language = phrases.iter().any(|link| link.span == *span);
        let has_break = tokens.iter().any(|token| [",", ":", ".", "-"].contains(&token.key.as_str()));
        let name = self.quote(span);
        let mut named: Vec<_> = self.lexicon.bags.meanings(&bag_of(tokens), None).collect();
        named.extend(self.lexicon.term_meanings(tokens, &name));
        named.retain(|meaning| match &meaning.sense {
            Sense::Term(term) if !term.is_recognised => !is_language && self.has_open_word(tokens),
            Sense::Term(term) => {
                !(is_language && term.found.is_empty()) && (!has_break || meaning.method == Method::Exact)
            }
            Sense::Absent(_) => !is_language && !has_break && !tokens.iter().any(|token| token.key == "the"),
            _ => true,
        });
        // Words such as "with" may be in a name, but do not join the parts of one.
        let is_loose =
            tokens.iter().any(|token| ["with", "from", "at", "on", "to", "for"].contains(&token.key.as_str()));
        meanings.extend(
            named
                .into_iter()
                .map(|meaning| Meaning { cost: meaning.cost + if is_loose { weights::SYNONYM } else { 0 }, ..meaning }),
        );
        if !has_break {
            meanings.extend(self.partial_meanings(span, phrases));
        }
        // A word that was once said to mean a term still does.
        if let Some(term) = self.memory.chosen(&phrase).filter(|_| meanings.is_empty() && !is_language) {
            let known = Some(self.lexicon.term_group(term, &[term.to_owned()])).filter(|own| !own.found.is_empty());
            meanings.extend(known.map(|own| Meaning::new(Sense::Term(own), Method::Saved, 0)));
        }
        let groups = self.memory.taught.iter().filter(|(taught, _)| key(taught) == phrase);
        meanings.extend(groups.filter_map(|(taught, meaning)| match meaning {
            Taught::Cohort(criterion) => {
                Some(Meaning::new(Sense::Subjects(criterion.clone()), Method::Saved, -weights::PHRASE))
            }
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
            && [&LANGUAGE.book, &self.lexicon.phrases]
                .iter()
                .flat_map(|book| book.meanings(&token.key, None))
                .all(|meaning| meaning.cost >= weights::UNLIKELY)
    }

    fn has_open_word(&self, tokens: &[Token]) -> bool {
        tokens.iter().any(|token| self.is_open(token))
    }

    /// "Any kind of rash" and "rash in any form" take every term with that word.
    fn terms_containing(&self, links: &[Link]) -> Vec<Link> {
        let mut wider = Vec::new();
        for cue in links.iter().filter(|link| link.meaning.sense == Sense::Word(Word::Containing)) {
            for link in links.iter().filter(|link| link.span.start == cue.span.end || link.span.end == cue.span.start) {
                let is_class = |own: &Link| {
                    own.span == link.span
                        && matches!(&own.meaning.sense, Sense::Term(term) if term.is_class && !term.found.is_empty())
                };
                let is_by_words = self.tokens[cue.span.clone()].iter().any(|token| {
                    ["contain", "word", "mention", "name", "term"].iter().any(|own| token.key.starts_with(own))
                });
                if let Sense::Term(term) = &link.meaning.sense
                    && (term.is_class || is_by_words || !links.iter().any(is_class))
                {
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
        } else if token.is_numbering() {
            Meaning::new(Sense::Filler, Method::Language, weights::FILLER)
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
            .filter(|link| {
                fits(&link.meaning.sense)
                    && (link.meaning.cost < weights::PARTIAL || matches!(link.meaning.sense, Sense::Absent(_)))
            })
            .map(|link| link.span.clone())
            .collect::<Vec<_>>()
    };
    let parameters = spans(|sense| matches!(sense, Sense::Parameter { .. } | Sense::Absent(_)));
    let directions = spans(|sense| matches!(sense, Sense::Side(_) | Sense::Word(Word::Increase | Word::Decrease)));
    for link in links {
        let Sense::Term(term) = &link.meaning.sense else { continue };
        let holds = |spans: &[Range<usize>]| {
            spans
                .iter()
                .any(|span| span.start >= link.span.start && span.end <= link.span.end && span.len() < link.span.len())
        };
        if holds(&parameters) && holds(&directions) {
            link.meaning.cost +=
                weights::LINK + weights::SPONSOR + if term.found.is_empty() { 2 * weights::LINK } else { 0 };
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
