//! The links of a question as a graph, in which a shorthand or a vague word is a detour through what it stands for.

use std::ops::Range;

use crate::language::LANGUAGE;
use crate::link::{Link, Question};
use crate::memory::{Doubt, Doubts};
use crate::sense::{Meaning, Method, Sense, Word};
use crate::text::{Token, tokenize};
use crate::weights;

#[derive(Clone)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    /// The reviewer's own tokens that it stands for.
    pub words: Range<usize>,
    pub meaning: Meaning,
    pub cost: i32,
    /// The vague word that it begins one meaning of.
    pub doubts: Option<Doubts>,
}

pub struct Lattice {
    pub nodes: usize,
    /// In order of the node that they leave.
    pub arcs: Vec<Arc>,
    /// The node before each token, and after the last.
    pub boundaries: Vec<usize>,
    /// The tokens inside each pair of brackets that holds an "or". No phrase takes only some of them.
    pub brackets: Vec<Range<usize>>,
}

impl Arc {
    pub fn is_free(&self) -> bool {
        self.meaning.sense == Sense::Filler
    }

    /// Whether a phrase may go on across it.
    pub fn can_be_passed(&self) -> bool {
        matches!(self.meaning.sense, Sense::Filler | Sense::English | Sense::Unknown)
    }

    pub fn is(&self, words: &[Word]) -> bool {
        matches!(self.meaning.sense, Sense::Word(word) if words.contains(&word))
    }
}

impl Lattice {
    pub fn of(question: Question) -> Self {
        let links = question.links();
        let detours: Vec<_> = links.iter().flat_map(|link| detours(question, link, &links)).collect();
        let mut boundaries = vec![0];
        for place in 0..question.tokens.len() {
            let own = detours.iter().filter(|(link, _)| link.span.start == place);
            boundaries.push(boundaries[place] + 1 + own.map(|(_, inner)| inner.nodes - 2).sum::<usize>());
        }
        let mut lattice = Self {
            nodes: boundaries[question.tokens.len()] + 1,
            arcs: Vec::new(),
            boundaries,
            brackets: brackets(question),
        };
        let mut used = vec![0; question.tokens.len()];
        for (link, inner) in detours {
            let (start, end) = (lattice.boundaries[link.span.start], lattice.boundaries[link.span.end]);
            let (last, before) = (inner.nodes - 1, start + used[link.span.start]);
            let node =
                |own| [(0, start), (last, end)].into_iter().find(|one| one.0 == own).map_or(before + own, |one| one.1);
            let moved = |arc: Arc| Arc { from: node(arc.from), to: node(arc.to), words: link.span.clone(), ..arc };
            lattice.arcs.extend(inner.arcs.into_iter().map(moved));
            used[link.span.start] += last - 1;
        }
        let is_plain = |link: &&Link| !matches!(link.meaning.sense, Sense::Shorthand(_) | Sense::Vague(_));
        // A shorthand that the study cannot express is still a word.
        for Link { span, .. } in links.iter().filter(|link| !is_plain(link) && link.span.len() == 1) {
            if lattice.arcs.iter().all(|arc| arc.words != *span) {
                lattice.add(span.clone(), Meaning::new(Sense::Unknown, Method::Language, weights::UNKNOWN_WORD));
            }
        }
        for Link { span, meaning } in links.iter().filter(is_plain) {
            lattice.add(span.clone(), meaning.clone());
        }
        lattice.arcs.sort_by_key(|arc| arc.from);
        lattice
    }

    fn add(&mut self, words: Range<usize>, meaning: Meaning) {
        let (from, to, cost) = (self.boundaries[words.start], self.boundaries[words.end], weights::LINK + meaning.cost);
        self.arcs.push(Arc { from, to, words, meaning, cost, doubts: None });
    }

    /// Adds stretches that can be left out at a cost, and the stop that ends every question.
    pub fn close(&mut self, more: impl IntoIterator<Item = (Range<usize>, Sense, i32)>) {
        let end = self.boundaries.len() - 1;
        self.boundaries.push(self.nodes);
        self.nodes += 1;
        for (words, sense, cost) in more.into_iter().chain([(end..end + 1, Sense::Word(Word::Stop), 0)]) {
            self.add(words, Meaning::new(sense, Method::Language, cost));
        }
        self.arcs.last_mut().into_iter().for_each(|stop| stop.words = end..end);
        self.arcs.sort_by_key(|arc| arc.from);
    }

    pub fn from(&self, node: usize) -> impl Iterator<Item = (usize, &Arc)> {
        let first = self.arcs.partition_point(|arc| arc.from < node);
        (first..).zip(&self.arcs[first..]).take_while(move |(_, arc)| arc.from == node)
    }

    /// The likeliest sense of each word, grammar aside.
    pub fn cheapest(&self) -> Vec<&Arc> {
        let mut best: Vec<Option<(i32, Option<&Arc>)>> = vec![None; self.nodes];
        best[0] = Some((0, None));
        for arc in &self.arcs {
            if let Some((cost, _)) = best[arc.from]
                && best[arc.to].is_none_or(|(other, _)| cost + arc.cost < other)
            {
                best[arc.to] = Some((cost + arc.cost, Some(arc)));
            }
        }
        let into = |node: usize| best[node]?.1;
        let mut path: Vec<_> = std::iter::successors(into(self.nodes - 1), |arc| into(arc.from)).collect();
        path.reverse();
        path
    }

    /// Whether every word is one that the study can give a meaning.
    fn is_expressible(&self) -> bool {
        self.cheapest().iter().all(|arc| {
            !matches!(arc.meaning.sense, Sense::Unknown | Sense::English | Sense::Absent(_))
                && arc.meaning.method < Method::Partial
        })
    }

    /// Makes the cheapest way through it cost what the one word that it stands for does.
    fn priced(mut self, cost: i32, doubts: Option<&Doubts>) -> Self {
        let least: i32 = self.cheapest().iter().map(|arc| arc.cost).sum();
        for arc in self.arcs.iter_mut().filter(|arc| arc.from == 0) {
            arc.cost += weights::LINK + cost - least;
            arc.doubts = doubts.cloned().or(arc.doubts.take());
        }
        self
    }
}

fn brackets(question: Question) -> Vec<Range<usize>> {
    let before = |byte: usize| question.tokens.partition_point(|token| token.source.start < byte);
    let pairs = question
        .text
        .match_indices('(')
        .filter_map(|(open, _)| Some(before(open)..before(open + question.text[open..].find(')')?)));
    pairs
        .filter(|inside| {
            question.tokens[inside.clone()].iter().any(|token| token.key == "or")
                && question.tokens[inside.start].key != "or"
        })
        .collect()
}

fn detours<'a>(question: Question, link: &'a Link, links: &[Link]) -> Vec<(&'a Link, Lattice)> {
    let read = |words: &str| {
        let depth = question.tokens[link.span.start].depth + 1;
        let tokens: Vec<_> = tokenize(words).into_iter().map(|token| Token { depth, ..token }).collect();
        Lattice::of(Question { text: words, tokens: &tokens, ..question })
    };
    match link.meaning.sense {
        Sense::Shorthand(index) => {
            let shorthand = &LANGUAGE.phrases.shorthand[index];
            let spells_out = |other: &Link| {
                let has_number = || links.iter().any(|any| matches!(any.meaning.sense, Sense::Number(_)));
                other.span.start > link.span.end
                    && !question.text[question.bytes(&other.span).end.min(question.text.len())..].starts_with('-')
                    && matches!(&other.meaning.sense, Sense::Parameter { results, .. } if !results.is_empty() || has_number())
                    && other.meaning.method < Method::Partial
            };
            let inner = if shorthand.heading && links.iter().any(spells_out) {
                Some(read(if shorthand.means[0].starts_with("percent") { "percent" } else { "please" }))
            } else {
                let usable = shorthand.means.iter().map(|words| read(words)).find(Lattice::is_expressible);
                usable.or_else(|| (!shorthand.optional).then(|| read(&shorthand.means[0])))
            };
            Vec::from_iter(inner.map(|inner| (link, inner.priced(link.meaning.cost, None))))
        }
        Sense::Vague(index) => {
            let choices = &LANGUAGE.phrases.vague[index].choices;
            let doubt = Doubt::new(question.quote(&link.span), choices.iter().map(|(text, words)| (words, text)));
            let mut doubts = Doubts::default();
            let chosen = doubts.decide(Doubt { always_ask: true, ..doubt }, question.memory);
            // Until one is chosen, any meaning that fits the sentence will do to find that the word matters.
            let meant = choices.iter().enumerate().filter(|(place, _)| *place == chosen || !doubts.open.is_empty());
            meant.map(|(_, (_, words))| (link, read(words).priced(link.meaning.cost, Some(&doubts)))).collect()
        }
        _ => Vec::new(),
    }
}
