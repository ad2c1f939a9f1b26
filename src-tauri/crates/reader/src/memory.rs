//! What a reviewer has taught the reader, in this conversation or for the study.

use crate::text::{Token, key, key_of, tokenize};

/// The key of a saved choice to do without some words.
const LEAVE_OUT: &str = "leave out";

#[derive(Debug, Clone, PartialEq)]
pub enum Taught {
    /// The phrase is read as these words.
    Words(String),
    /// The phrase names this group of terms.
    Terms(Vec<String>),
    /// The phrase names the subjects who meet this.
    Cohort(sage_plan::Criterion),
    /// The key of the choice that was made when the phrase was asked about.
    Choice(String),
}

/// Phrases and their meanings. A later one wins.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Memory {
    pub taught: Vec<(String, Taught)>,
}

impl Memory {
    pub fn with_choice(&self, phrase: &str, choice: &str) -> Self {
        let mut memory = self.clone();
        memory.taught.push((phrase.to_owned(), Taught::Choice(choice.to_owned())));
        memory
    }

    /// Puts the words that the reviewer taught in the place of each phrase, and gives those that were used.
    pub(crate) fn reword(&self, tokens: &mut Vec<Token>) -> Vec<(String, String)> {
        let mut used = Vec::new();
        for (phrase, meaning) in self.taught.iter().rev() {
            let (length, wanted) = (tokenize(phrase).len(), key(phrase));
            let (words, text) = match meaning {
                Taught::Words(words) => (words.as_str(), words.clone()),
                Taught::Choice(chosen) if chosen == LEAVE_OUT => ("", format!("Leave out \"{phrase}\"")),
                _ => continue,
            };
            let is_it = |window: &[Token]| window.iter().all(|token| token.depth == 0) && key_of(window) == wanted;
            while let Some(start) = (length > 0).then(|| tokens.windows(length).position(is_it)).flatten() {
                // They still point at the reviewer's own words.
                let source = tokens[start].source.start..tokens[start + length - 1].source.end;
                let meant =
                    tokenize(words).into_iter().map(|token| Token { source: source.clone(), depth: 1, ..token });
                tokens.splice(start..start + length, meant);
                used.push((phrase.clone(), text.clone()));
            }
        }
        used.dedup();
        used
    }

    /// The key of the choice that was last made for a phrase.
    pub(crate) fn chosen(&self, phrase: &str) -> Option<&str> {
        self.taught.iter().rev().find_map(|(taught, meaning)| match meaning {
            Taught::Choice(chosen) if key(taught) == phrase => Some(chosen.as_str()),
            _ => None,
        })
    }

    /// Which of a doubt's choices was made before.
    pub(crate) fn choice(&self, doubt: &Doubt) -> Option<usize> {
        let phrase = key(&doubt.words);
        self.taught.iter().rev().find_map(|(taught, meaning)| match meaning {
            Taught::Choice(chosen) if key(taught) == phrase => {
                doubt.choices.iter().position(|choice| choice.key == *chosen)
            }
            _ => None,
        })
    }
}

/// Words that can be read in more than one way.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub words: String,
    pub question: String,
    pub choices: Vec<Choice>,
    /// Whether to ask even if every choice gives the same numbers, because none of them may be what was meant.
    pub always_ask: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Names the choice for [`Memory`].
    pub key: String,
    pub text: String,
}

impl Doubt {
    pub(crate) fn new<K: Into<String>, T: Into<String>>(
        words: String,
        choices: impl IntoIterator<Item = (K, T)>,
    ) -> Self {
        let choices = choices.into_iter().map(|(key, text)| Choice { key: key.into(), text: text.into() }).collect();
        Self { question: format!("What do you mean by \"{words}\"?"), words, choices, always_ask: false }
    }

    pub(crate) fn asking(self, question: String) -> Self {
        Self { question, ..self }
    }
}

/// The doubts of one reading: those still open, and those that an earlier choice settled.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Doubts {
    pub open: Vec<Doubt>,
    /// The words, and the text of the choice that was made.
    pub settled: Vec<(String, String)>,
}

impl Doubts {
    pub(crate) fn extend(&mut self, more: Self) {
        let open: Vec<_> = more.open.into_iter().filter(|doubt| !self.open.contains(doubt)).collect();
        self.open.extend(open);
        self.settled.extend(more.settled);
    }

    /// The choice to go on with: the one made before, else the first while the doubt stays open.
    pub(crate) fn decide(&mut self, doubt: Doubt, memory: &Memory) -> usize {
        if let Some(chosen) = memory.choice(&doubt) {
            self.settled.push((doubt.words, doubt.choices[chosen].text.clone()));
            return chosen;
        }
        if !self.open.contains(&doubt) {
            self.open.push(doubt);
        }
        0
    }
}
