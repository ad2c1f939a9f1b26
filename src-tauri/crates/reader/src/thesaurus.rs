//! The shipped medical vocabulary: names that mean the same thing, and groups of things.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::text::{bag_of, is_minor, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Condition,
    System,
    Drug,
    DrugClass,
    Test,
}

#[derive(Debug)]
pub struct Concept {
    pub kind: Kind,
    pub names: Vec<&'static str>,
    /// The key of each name.
    pub bags: Vec<String>,
    /// What a group is made of, or the words that mark a body system.
    pub members: Vec<&'static str>,
    pub neighbours: Vec<&'static str>,
}

#[derive(Default)]
pub struct Thesaurus {
    pub concepts: Vec<Concept>,
    by_bag: HashMap<String, Vec<usize>>,
    /// The key of every word in any name.
    pub words: HashSet<String>,
}

pub static THESAURUS: LazyLock<Thesaurus> = LazyLock::new(|| {
    let mut thesaurus = Thesaurus::default();
    thesaurus.add(Kind::Condition, include_str!(concat!(env!("OUT_DIR"), "/conditions")));
    thesaurus.add(Kind::Drug, include_str!(concat!(env!("OUT_DIR"), "/drugs")));
    thesaurus.add(Kind::Test, include_str!(concat!(env!("OUT_DIR"), "/tests")));
    thesaurus.add(Kind::System, include_str!("../vocabulary/systems.txt"));
    thesaurus.add(Kind::DrugClass, include_str!("../vocabulary/drug-classes.txt"));
    thesaurus
});

/// The lines of a vocabulary file, without comments.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn phrases(list: &str) -> impl Iterator<Item = &str> {
    list.split('|').map(str::trim).filter(|phrase| !phrase.is_empty())
}

impl Thesaurus {
    fn add(&mut self, kind: Kind, text: &'static str) {
        for line in lines(text) {
            let (line, neighbours) = line.split_once(" ~ ").unwrap_or((line, ""));
            let (names, members) = line.split_once(" = ").unwrap_or((line, ""));
            let names: Vec<_> = phrases(names).collect();
            let mut bags = Vec::new();
            for tokens in names.iter().map(|name| tokenize(name)) {
                let bag = bag_of(&tokens);
                let concepts = self.by_bag.entry(bag.clone()).or_default();
                if !concepts.contains(&self.concepts.len()) {
                    concepts.push(self.concepts.len());
                }
                bags.push(bag);
                self.words.extend(tokens.into_iter().map(|token| token.key));
            }
            self.concepts.push(Concept {
                kind,
                names,
                bags,
                members: phrases(members).collect(),
                neighbours: phrases(neighbours).collect(),
            });
        }
    }

    /// The concepts that have a name with this key.
    pub fn named(&self, bag: &str) -> impl Iterator<Item = &Concept> {
        self.by_bag.get(bag).into_iter().flatten().map(|index| &self.concepts[*index])
    }
}

/// A name with the other names of something that it mentions: "cardiovascular death" for "CV death".
pub fn other_names(name: &str) -> Vec<String> {
    let name = crate::text::without_brackets(name);
    let tokens = tokenize(name);
    let spans = (0..tokens.len()).flat_map(|start| (start + 1..=tokens.len()).map(move |end| start..end));
    let concept = |span: std::ops::Range<usize>| Some((THESAURUS.named(&bag_of(&tokens[span.clone()])).next()?, span));
    let is_whole =
        |span: &std::ops::Range<usize>| !is_minor(&tokens[span.start].key) && !is_minor(&tokens[span.end - 1].key);
    let mentioned: Vec<_> = spans.filter(is_whole).filter_map(concept).collect();
    let is_longest = |span: &std::ops::Range<usize>| {
        mentioned.iter().all(|(_, other)| other == span || other.start > span.start || other.end < span.end)
    };
    let reworded = mentioned.iter().filter(|(_, span)| is_longest(span)).flat_map(|(concept, span)| {
        let (before, after) = (&name[..tokens[span.start].source.start], &name[tokens[span.end - 1].source.end..]);
        concept.names.iter().map(move |own| format!("{before}{own}{after}"))
    });
    reworded.collect()
}
