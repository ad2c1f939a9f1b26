//! Finds the parts of a long message that are not the question: courtesies, and remarks that lead up to it.

use std::ops::Range;

use sage_plan::{Field, Population};

use crate::link::{Link, Question};
use crate::sense::{Method, Sense, Word};
use crate::weights;

/// Words by which a writer speaks of themselves or to the reader.
const PERSONAL: &str = "i i'd i'm i've i'll me my we we'd we've we'll our us you your please kindly it let thinking";
const WANTING: &str = "need want requir";
/// Words that open a reason or a reminder.
const REASONING: &str = "as sinc becaus given although";
/// A clause longer than this is prose, and not a fragment of the question.
const LONGEST_FRAGMENT: usize = 6;

#[rustfmt::skip]
const ASKING: &[Word] = &[
    Word::HowMany, Word::Percent, Word::Rate, Word::Which, Word::List, Word::Exists, Word::Distribution, Word::Summary, Word::Compare,
    Word::MostCommon, Word::Why,
];
const STEERING: &[Word] =
    &[Word::Correction, Word::WhatAbout, Word::Instead, Word::NewQuestion, Word::Regardless, Word::Overall];
const SCOPING: &[Word] = &[
    Word::Among,
    Word::Of,
    Word::In,
    Word::For,
    Word::On,
    Word::At,
    Word::With,
    Word::Only,
    Word::Except,
    Word::Regarding,
];
const VERBS: &[Word] = &[Word::Be, Word::Have];
const OUTCOMES: &[Word] =
    &[Word::Discontinued, Word::Completed, Word::Died, Word::Treated, Word::Randomized, Word::ScreenFailure];

#[derive(Debug, Clone, PartialEq)]
pub struct Aside {
    pub span: Range<usize>,
    /// Whether it may name something in the study, so that leaving it out is a guess.
    pub names_something: bool,
}

fn is_word(link: &Link, words: &[Word]) -> bool {
    matches!(link.meaning.sense, Sense::Word(word) if words.contains(&word))
}

fn asks(link: &Link) -> bool {
    let is_adverb = is_word(link, &[Word::MostCommon]) && link.span.len() == 1;
    is_word(link, ASKING) && link.meaning.cost == 0 && !is_adverb || matches!(link.meaning.sense, Sense::Statistic(_))
}

/// Whether a link surely names something that could be a condition.
fn is_substance(link: &Link) -> bool {
    match &link.meaning.sense {
        Sense::Word(word) => OUTCOMES.contains(word),
        Sense::Term(term) => !term.found.is_empty(),
        Sense::Filler
        | Sense::English
        | Sense::Unknown
        | Sense::Unit(_)
        | Sense::Op(_)
        | Sense::Vague(_)
        | Sense::Statistic(_)
        | Sense::Side(_) => false,
        _ => {
            (link.meaning.method < Method::Partial || link.span.len() > 1)
                && link.meaning.cost < weights::ABSENT + weights::PARTIAL
        }
    }
}

/// Whether a link says what the question is about, and not just how to count it.
fn is_matter(link: &Link) -> bool {
    match &link.meaning.sense {
        Sense::Field(place) | Sense::Value(place, _) => {
            place.field != Field::Arm
                && (is_substance(link) && link.meaning.method != Method::Language || place.is_subject())
        }
        Sense::Topic(_) | Sense::Number(_) | Sense::Quality(_) => false,
        Sense::Term(_) | Sense::Absent(_) => link.meaning.method < Method::Partial,
        _ => is_substance(link),
    }
}

fn span_of(links: &[&Link]) -> Range<usize> {
    links.first().map_or(0, |first| first.span.start)..links.last().map_or(0, |last| last.span.end)
}

/// The links from one punctuation mark to the next.
#[derive(Clone, Copy)]
struct Clause<'a> {
    question: Question<'a>,
    links: &'a [&'a Link],
}

impl<'a> Clause<'a> {
    fn any(self, holds: impl Fn(&Link) -> bool) -> bool {
        self.links.iter().any(|link| holds(link))
    }

    fn says(self, words: &[Word]) -> bool {
        self.any(|link| is_word(link, words))
    }

    fn is_one_of(self, link: &Link, list: &str) -> bool {
        self.question.tokens[link.span.clone()]
            .iter()
            .any(|token| list.split(' ').any(|word| word == token.key) && token.typed != "US")
    }

    fn is_personal(self) -> bool {
        self.any(|link| self.is_one_of(link, PERSONAL))
    }

    fn prose(self) -> usize {
        let is_prose = |link: &&&Link| {
            matches!(link.meaning.sense, Sense::English | Sense::Unknown | Sense::Word(Word::Judgement))
                || link.meaning.method >= Method::Partial && link.span.len() == 1
        };
        self.links.iter().filter(is_prose).count()
    }

    /// Its links without fillers and conjunctions.
    fn words(self) -> impl Iterator<Item = &'a Link> {
        self.links.iter().copied().filter(|link| {
            link.meaning.sense != Sense::Filler
                && !is_word(link, &[Word::And, Word::But, Word::Also, Word::Comma, Word::Stop])
        })
    }

    fn opens_with(self, words: &[Word]) -> bool {
        self.words().next().is_some_and(|first| is_word(first, words))
    }

    /// Whether it opens, courtesies aside, with a word that asks.
    fn is_open_question(self) -> bool {
        let is_question_word = |link: &Link| {
            is_word(link, &[Word::HowMany, Word::Which])
                && self.question.tokens[link.span.start].key.starts_with(['h', 'w'])
        };
        let is_embedded = |place: usize| place > 0 && is_word(self.links[place - 1], VERBS);
        (0..self.links.len()).any(|place| is_question_word(self.links[place]) && !is_embedded(place))
            || self.opens_with(&[Word::Who])
    }

    /// How plainly it asks for something.
    fn force(self) -> (bool, bool, bool, bool) {
        let has_cue = self.any(asks)
            || self.says(&[Word::Show, Word::WhatAbout, Word::Correction])
            || self.is_open_question()
            || self.any(|link| self.is_one_of(link, WANTING));
        (has_cue && self.any(is_substance), self.is_open_question(), has_cue, self.any(is_substance))
    }

    /// Whether it limits who or what is counted: "in the placebo arm", "leaving out mild events".
    fn narrows(self) -> bool {
        let words: Vec<_> = self.words().collect();
        let is_limit = |place: usize| match &words[place].meaning.sense {
            Sense::Value(home, _) => {
                home.is_subject()
                    && is_substance(words[place])
                    && (place == 0 || is_word(words[place - 1], SCOPING) || self.says(&[Word::Only]))
            }
            Sense::Population(named) => *named != Population::Safety || words[place].span.len() > 1,
            _ => false,
        };
        let is_of_subjects = self.opens_with(&SCOPING[..7])
            && words
                .iter()
                .take(4)
                .any(|link| is_word(link, &[Word::Subjects]) || self.is_one_of(link, "thos thes them"))
            || self.says(&[Word::Among]);
        let is_grouping = words
            .windows(2)
            .any(|pair| is_word(pair[0], &[Word::By, Word::Each]) && matches!(pair[1].meaning.sense, Sense::Field(_)));
        let is_restriction = self.any(is_substance)
            && (self.opens_with(&[Word::Only, Word::Except, Word::No])
                || words.last().is_some_and(|last| is_word(last, &[Word::Only])));
        is_of_subjects || is_grouping || is_restriction || (0..words.len()).any(is_limit)
    }

    fn is_request(self) -> bool {
        let is_plain = self.prose() == 0 || self.opens_with(ASKING) || self.opens_with(STEERING);
        self.is_open_question()
            || self.any(|link| self.is_one_of(link, WANTING)) && self.any(is_substance)
            || (self.any(asks) || self.says(STEERING)) && is_plain && !self.opens_with(&[Word::Regarding])
    }

    /// Whether it is a sentence or heading of its own. `next` is the clause that follows it.
    fn is_statement(self, next: Self) -> bool {
        let opens = |clause: Self, list| clause.links.first().is_some_and(|first| clause.is_one_of(first, list));
        let ends_sentence = self.links.last().is_some_and(|last| self.is_one_of(last, ". !"));
        self.is_personal() && !self.says(&[Word::Show])
            || self.words().take(2).any(|link| is_word(link, &[Word::Regarding]))
            || opens(next, "so")
            || ends_sentence && self.words().count() > 3 && next.is_open_question()
            || opens(self, REASONING) && self.says(VERBS)
            || self.prose() > usize::from(!ends_sentence && !self.says(VERBS))
    }

    /// Whether it is chatter in which nothing of the study is named for sure.
    fn chatter(self) -> Option<Aside> {
        let may_name = self.says(&[Word::Subjects])
            || self.any(|link| {
                matches!(link.meaning.sense, Sense::Term(_) | Sense::Absent(_) | Sense::Vague(_) | Sense::Unknown)
                    || link.meaning.method >= Method::Partial
            });
        let is_addressed = self.is_personal()
            || self.opens_with(&[Word::Regarding])
            || self.opens_with(&[Word::With]) && !may_name && self.words().count() > 2;
        let is_chatter = is_addressed && self.words().next().is_some()
            || self.prose() > 0 && (!may_name || self.links.len() > LONGEST_FRAGMENT);
        (is_chatter && !self.any(is_substance)).then(|| Aside {
            span: span_of(self.links),
            names_something: may_name || !is_addressed && self.links.len() <= 3,
        })
    }

    /// "So that I can query the sites", after the request.
    fn purpose(self) -> Option<Aside> {
        let first = self.links.iter().position(|link| is_substance(link))?;
        let speaks = |place: usize| {
            self.links[place..].iter().take(3).any(|link| self.is_one_of(link, "i i'm i'd we we're my our"))
        };
        let start = (first + 1..self.links.len()).find(|place| {
            self.links[*place].span.len() == 1
                && self.is_one_of(self.links[*place], "so becaus as sinc")
                && speaks(*place)
        })?;
        Some(Aside {
            span: span_of(&self.links[start..]),
            names_something: self.links[start..].iter().any(|link| is_matter(link)),
        })
    }

    /// "I should be grateful if you would tell me", before the first word that asks or names anything.
    fn lead_in(self) -> Option<Aside> {
        let is_start = |place: &usize| {
            let link = self.links[*place];
            let steers = is_word(link, STEERING)
                || is_word(
                    link,
                    &[
                        Word::Among,
                        Word::Judgement,
                        Word::Only,
                        Word::Except,
                        Word::Who,
                        Word::Subjects,
                        Word::Highest,
                        Word::Lowest,
                        Word::Worst,
                    ],
                );
            let groups = is_word(link, &[Word::By]) && !self.links[*place..].iter().any(|later| asks(later));
            asks(link)
                || is_substance(link)
                || steers
                || groups
                || matches!(link.meaning.sense, Sense::Vague(_) | Sense::Absent(_) | Sense::Term(_))
        };
        let start = (0..self.links.len()).find(is_start)?;
        let lead = &self.links[..start];
        let last_personal = lead.iter().rposition(|link| self.is_one_of(link, PERSONAL))?;
        let mut end = start;
        if !asks(self.links[start]) {
            // Straight before a noun an ordinary word may describe it, and "show" or "without" is the request itself.
            let last_idle = lead
                .iter()
                .rposition(|link| link.meaning.sense == Sense::Filler || is_word(link, &[Word::To, Word::Show]));
            end = last_idle.unwrap_or(0).max(last_personal) + 1;
            end = lead[..end]
                .iter()
                .position(|link| {
                    is_word(link, &[Word::Show, Word::No])
                        || is_word(link, &[Word::Those]) && !self.is_one_of(link, "it")
                })
                .unwrap_or(end);
        }
        lead[..end]
            .iter()
            .any(|link| link.meaning.sense != Sense::Filler)
            .then(|| Aside { span: span_of(&lead[..end]), names_something: false })
    }
}

/// The asides along one path through a question. The request is the clause that asks most plainly.
pub fn find(question: Question, links: &[&Link]) -> Vec<Aside> {
    let clauses: Vec<_> = links
        .split_inclusive(|link| is_word(link, &[Word::Comma, Word::Stop]))
        .map(|links| Clause { question, links })
        .collect();
    let Some((main, request)) = clauses.iter().enumerate().max_by_key(|(_, clause)| clause.force()) else {
        return Vec::new();
    };
    // A request that does not say what it is about takes that from the remarks before it.
    let leans_back = |place: usize| {
        !clauses[place + 1..].iter().any(|clause| clause.any(is_matter))
            && !request.any(|link| {
                matches!(link.meaning.sense, Sense::Topic(_) | Sense::Quality(_)) && !request.is_one_of(link, "event")
            })
            || request.any(|link| request.is_one_of(link, "its"))
    };
    if !clauses.iter().any(|clause| clause.any(is_substance) || clause.says(&[Word::Subjects])) {
        return Vec::new();
    }
    let mut asides = Vec::new();
    for (place, clause) in clauses.iter().enumerate() {
        if place == main
            || clause.is_request()
                && !(place < main
                    && request.is_open_question()
                    && !clause.is_open_question()
                    && clause.is_personal()
                    && !clause.says(STEERING))
            || clause.narrows()
            || place + 1 == main
                && clause.says(&[Word::Subjects])
                && clause.any(is_substance)
                && request.any(|link| request.is_one_of(link, "them thos thes"))
        {
            asides.extend(clause.lead_in().into_iter().chain(clause.purpose()));
        } else if let Some(chatter) = clause.chatter() {
            asides.push(chatter);
        } else if place < main && clause.is_statement(clauses[place + 1]) {
            let is_kept = |link: &&Link| {
                leans_back(place)
                    && is_substance(link)
                    && !matches!(link.meaning.sense, Sense::Field(_) if link.meaning.method == Method::Language)
            };
            let dropped = clause.links.split(is_kept).filter(|part| !part.is_empty());
            asides.extend(dropped.map(|links| Aside {
                span: span_of(links),
                names_something: links.iter().any(|link| is_substance(link) || is_matter(link)),
            }));
        }
    }
    asides
}
