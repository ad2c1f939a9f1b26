//! A question's words, and what each looks like by itself.

use crate::words::{
    EPONYMS, GIVEN_NAMES, SURNAMES, TERM_HEADS, WORDLIKE_GIVEN_NAMES, WORDLIKE_SURNAMES, has_clinical_ending,
};

pub(super) struct Word<'a> {
    /// As written, without a possessive ending.
    pub text: &'a str,
    pub lower: String,
    pub is_possessive: bool,
    /// The punctuation between this word and the one before.
    pub gap: &'a str,
}

impl Word<'_> {
    pub fn is(&self, words: &str) -> bool {
        words.split_ascii_whitespace().any(|word| word == self.lower)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase) && self.text.contains(char::is_lowercase) && !self.has_digit()
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(char::is_numeric)
    }

    pub fn is_initial(&self) -> bool {
        self.text.chars().count() == 1 && self.text.starts_with(char::is_uppercase)
    }

    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.lower.split('-')
    }

    pub fn is_given_name(&self) -> bool {
        self.parts().all(|part| GIVEN_NAMES.contains(part))
    }

    pub fn is_surname(&self) -> bool {
        self.parts().all(|part| SURNAMES.contains(part))
    }

    pub fn is_wordlike_name(&self) -> bool {
        WORDLIKE_SURNAMES.contains(&*self.lower) || WORDLIKE_GIVEN_NAMES.contains(&*self.lower)
    }

    pub fn is_clinical(&self) -> bool {
        self.parts().any(|part| EPONYMS.contains(part) || TERM_HEADS.contains(part) || has_clinical_ending(part))
            && !self.is_given_name()
    }
}

pub(super) fn split(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let (gap, onward) = rest.split_at(start);
        let end = onward.find(|c: char| !c.is_alphanumeric() && !"-'_".contains(c)).unwrap_or(onward.len());
        let whole = onward[..end].trim_end_matches(['-', '\'']);
        let stem = whole.strip_suffix("'s").or_else(|| whole.strip_suffix("'S"));
        let text = stem.unwrap_or(whole).trim_end_matches('\'');
        words.push(Word { text, lower: text.to_lowercase(), is_possessive: stem.is_some(), gap: gap.trim() });
        rest = &onward[whole.len()..];
    }
    words
}
