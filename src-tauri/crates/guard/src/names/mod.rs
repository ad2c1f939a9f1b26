//! People's names. A capital letter proves nothing in a clinical question, so a name needs two signs: words that look
//! like one, and a place in the sentence where a person would stand.

mod word;

use crate::words::{EPONYMS, TERM_HEADS, WORDLIKE_GIVEN_NAMES, WORDLIKE_SURNAMES};
use word::{Word, split};

const PERSON: &str = "patient subject participant pt volunteer woman man lady gentleman person";
const PEOPLE: &str = "patients subjects participants anyone anybody someone somebody one";
/// After these, "patient" means patients in general.
const GENERIC: &str = "a an any each every per by which what one no single average of";
/// What follows these is a condition or a drug.
const CLINICAL_VERBS: &str = "had have has having took take takes taking received receive receiving developed develop
    experienced experience reported report used use using got get given without any containing called named";
/// What follows these is more often a term or a place than a person.
const TERM_PREPOSITIONS: &str = "with on in at from by the a an and or vs versus than using had per to";
/// The nouns that make a possessive an eponym. People have doses, scores and tests of their own.
const OWNED_HEADS: &str = "disease syndrome palsy law wort sign phenomenon sarcoma lymphoma cyst angina exact method";
/// Before a preposition, these lead back to a person: "labs from …", "what happened to …".
const RECORDS: &str = "happened wrong data information details labs vitals results records reported experienced";
const PERSONAL_VERBS: &str = "have had take taken complete completed finish die died withdraw experience receive get";
/// The letter after these is not an initial.
const LETTERED: &str = "arm group cohort part type class grade stage vitamin hepatitis influenza";
const PARTICLES: &str = "van von de der den del della di da dos du la le bin ibn al el";

pub(crate) fn has_name(text: &str, is_known_word: &dyn Fn(&str) -> bool) -> bool {
    let sentence = Sentence { words: split(text), is_known_word };
    (0..sentence.words.len()).any(|at| {
        let is_announced = || sentence.follows_title(at) || sentence.follows_naming(at);
        let is_implied =
            || sentence.is_common_name(at) || sentence.follows_person(at) || sentence.is_unfamiliar_pair(at);
        is_announced() || (is_implied() && !sentence.is_in_term(at))
    })
}

struct Sentence<'a> {
    words: Vec<Word<'a>>,
    is_known_word: &'a dyn Fn(&str) -> bool,
}

impl<'a> Sentence<'a> {
    fn before(&self, at: usize, steps: usize) -> Option<&Word<'a>> {
        self.words.get(at.checked_sub(steps)?)
    }

    fn follows(&self, at: usize, steps: usize, words: &str) -> bool {
        self.before(at, steps).is_some_and(|word| word.is(words))
    }

    /// The word that would be the surname of the word at `at`, past any middle initial or particle.
    fn partner(&self, at: usize) -> Option<&Word<'a>> {
        let mut previous = &self.words[at];
        for word in self.words.iter().skip(at + 1).take(3) {
            if previous.is_possessive || !(word.gap.is_empty() || word.gap == "." && previous.is_initial()) {
                return None;
            }
            if !word.is_initial() && !word.is(PARTICLES) {
                return Some(word);
            }
            previous = word;
        }
        None
    }

    /// In no vocabulary, and neither shaped like a clinical word nor a slip for a known one.
    fn is_unfamiliar(&self, word: &Word) -> bool {
        let is_strange = |part: &str| part.chars().count() > 2 && !(self.is_known_word)(part) && !self.is_slip(part);
        !word.has_digit()
            && !word.text.contains('_')
            && !word.lower.ends_with("n't")
            && !(self.is_known_word)(&word.lower)
            && !word.is_clinical()
            && word.parts().any(is_strange)
    }

    /// Whether one edit gives a known word. Most short names are one edit from some word, so only long words count.
    fn is_slip(&self, word: &str) -> bool {
        let is_known = self.is_known_word;
        (7..=24).contains(&word.len())
            && word.is_ascii()
            && (1..word.len()).any(|cut| {
                let (head, tail) = word.split_at(cut);
                let (first, rest) = tail.split_at(1);
                let swapped = rest.split_at_checked(1).map(|(second, end)| format!("{head}{second}{first}{end}"));
                is_known(&format!("{head}{rest}"))
                    || swapped.is_some_and(|word| is_known(&word))
                    || ('a'..='z')
                        .any(|c| is_known(&format!("{head}{c}{tail}")) || is_known(&format!("{head}{c}{rest}")))
            })
    }

    fn looks_like_name(&self, word: &Word) -> bool {
        word.is_given_name() || word.is_surname() || self.is_unfamiliar(word)
    }

    /// "Mrs. Ashby". In other cases these are clinical abbreviations: MS, ms, MR, mRS.
    fn follows_title(&self, at: usize) -> bool {
        let (word, Some(title)) = (&self.words[at], self.before(at, 1)) else { return false };
        let is_unit = title.is("ms") && self.before(at, 2).is_some_and(Word::has_digit);
        if !title.is("mr mrs ms mx miss dr doctor prof professor nurse madam sir") || is_unit {
            return false;
        }
        let is_abbreviation = title.is("mr mrs ms mx dr prof");
        if !(word.gap.is_empty() || word.gap == "." && is_abbreviation) {
            return false;
        }
        let is_wordlike = word.is_wordlike_name();
        if title.is_capitalised() && is_abbreviation {
            word.is_initial()
                || word.is_capitalised() && !TERM_HEADS.contains(&*word.lower)
                || self.looks_like_name(word)
        } else if title.text == title.lower && title.is("mr mrs dr") || title.is("mr mrs") && word.gap == "." {
            is_wordlike || self.looks_like_name(word)
        } else {
            let is_written_as_name = word.is_capitalised() && !title.text.ends_with(char::is_uppercase);
            word.is_given_name() || word.is_surname() || is_written_as_name && (is_wordlike || self.is_unfamiliar(word))
        }
    }

    /// "the patient named …", "whose last name is …", but not "an event called …" or "whose drug name is …".
    fn follows_naming(&self, at: usize) -> bool {
        let cue = if self.follows(at, 1, "is was of") { 2 } else { 1 };
        let is_someone = |steps| self.follows(at, steps, PERSON) || self.follows(at, steps, PEOPLE);
        let is_named =
            self.follows(at, 1, "named called") && (is_someone(2) || self.follows(at, 2, "is") && is_someone(3));
        let owner = "his her my whose first last family full given maiden the";
        let is_their_name = self.follows(at, cue, "name")
            && (self.follows(at, cue + 1, owner) || is_someone(cue + 1))
            && (!self.follows(at, cue + 1, "the") || self.follows(at, cue + 2, "by") || is_someone(cue + 3));
        let word = &self.words[at];
        let is_wordlike = word.is_wordlike_name();
        (is_named || is_their_name || self.follows(at, cue, "surname forename lastname firstname"))
            && !word.gap.contains(['.', '?', ';', ','])
            && (is_wordlike || self.looks_like_name(word))
    }

    /// A common given name with a surname, in either order, or alone where only a person can stand.
    fn is_common_name(&self, at: usize) -> bool {
        let word = &self.words[at];
        let next = self.words.get(at + 1);
        if word.is_surname() && next.is_some_and(|next| matches!(next.gap, "," | "") && next.is_given_name()) {
            return true;
        }
        let is_alone = word.is_possessive || self.follows(at, 1, "did does was is has");
        if word.is_given_name() && word.is_capitalised() && is_alone && !(self.is_known_word)(&word.lower) {
            return true;
        }
        let Some(surname) = self.partner(at) else { return false };
        let is_wordlike = WORDLIKE_SURNAMES.contains(&*surname.lower);
        if word.is_given_name() {
            let is_term = self.follows(at, 1, CLINICAL_VERBS);
            // A frequent slip for Stevens-Johnson syndrome.
            if is_term && word.is("steven stephen") && surname.is("johnson") {
                return false;
            }
            surname.is_surname() || !is_term && (is_wordlike || self.looks_like_name(surname))
        } else if WORDLIKE_GIVEN_NAMES.contains(&*word.lower) {
            let is_written_as_name = at > 0 && word.gap.is_empty() && word.is_capitalised() && surname.is_capitalised();
            surname.is_surname() || is_written_as_name && (is_wordlike || self.is_unfamiliar(surname))
        } else {
            word.is_initial() && surname.gap == "." && surname.is_capitalised() && surname.is_surname()
        }
    }

    /// "patient Ashby", "subject 1015 is Wren Ashby", but not "per patient Cmax" or "are patients White".
    fn follows_person(&self, at: usize) -> bool {
        let word = &self.words[at];
        let copula = usize::from(self.follows(at, 1, "is aka"));
        let id = usize::from(self.before(at, copula + 1).is_some_and(Word::has_digit));
        let steps = copula + id + 1;
        let Some(person) = self.before(at, steps).filter(|person| person.is(PERSON)) else { return false };
        if person.is_possessive || word.gap.contains(['.', '?', ';']) || self.follows(at, steps + 1, GENERIC) {
            return false;
        }
        let is_listed = word.is_given_name() || word.is_surname();
        let is_written_as_name = word.is_capitalised() || word.is_initial();
        match self.partner(at) {
            Some(next) if is_written_as_name && next.is_capitalised() => {
                self.looks_like_name(word) || self.looks_like_name(next)
            }
            _ if is_listed => true,
            _ if word.is_capitalised() => {
                (steps == 1 || word.gap == "(") && word.text.len() > 4 && self.is_unfamiliar(word)
            }
            Some(next) => {
                let is_upper = |word: &Word| word.text.ends_with(char::is_uppercase);
                // Capitals after a lower-case "subject" are variable names.
                let fits = |word: &Word| word.text.len() > 3 && is_upper(word) == is_upper(person);
                steps == 1 && [word, next].iter().all(|word| fits(word) && self.looks_like_name(word))
            }
            None => false,
        }
    }

    /// Words that no vocabulary has, where the sentence does not call for a term or a place.
    fn is_unfamiliar_pair(&self, at: usize) -> bool {
        let word = &self.words[at];
        let Some(next) = self.partner(at) else { return false };
        if word.is_initial() {
            let is_species = ["ae", "us", "is", "um", "a", "ii", "ns"].iter().any(|end| next.lower.ends_with(end));
            let is_written_as_name = next.gap == "." && next.is_capitalised() && !self.follows(at, 1, LETTERED);
            return is_written_as_name && !is_species && self.is_unfamiliar(next);
        }
        if !(word.is_capitalised() && next.is_capitalised()) {
            let is_long_and_lower = |word: &Word| word.text == word.lower && word.text.len() > 4;
            return self.follows(at, 1, "for did does about")
                && [word, next].iter().all(|word| is_long_and_lower(word) && self.is_unfamiliar(word));
        }
        let acts = self.words.get(at + 2).is_some_and(|verb| verb.text == verb.lower && verb.is(PERSONAL_VERBS));
        if acts && self.follows(at, 1, "did does has") || self.follows(at, 2, "old") && self.follows(at, 1, "is was") {
            return !next.is(PERSON) && !next.is(PEOPLE) && (self.looks_like_name(word) || self.looks_like_name(next));
        }
        let is_about = self.follows(at, 2, RECORDS) && self.follows(at, 1, "to on with from by");
        let wants_term = self.follows(at, 1, CLINICAL_VERBS) || self.follows(at, 1, TERM_PREPOSITIONS);
        let is_unknown = !(self.is_known_word)(&word.lower) && !word.is_clinical();
        (!wants_term || is_about)
            && (self.is_unfamiliar(word) || is_unknown && self.is_unfamiliar(next))
            && (self.looks_like_name(next) || WORDLIKE_SURNAMES.contains(&*next.lower) && at > 0)
    }

    /// Whether the words from `at` lead to a noun such as "syndrome", or belong to a known eponym.
    fn is_in_term(&self, at: usize) -> bool {
        if self.before(at, 1).is_some_and(|word| EPONYMS.contains(&*word.lower)) {
            return true;
        }
        let mut is_owned = false;
        for (step, word) in self.words.iter().skip(at).take(4).enumerate() {
            if step > 0 && !word.gap.is_empty() {
                return false;
            }
            let is_head = if is_owned { word.is(OWNED_HEADS) } else { TERM_HEADS.contains(&*word.lower) };
            if is_head || word.parts().any(|part| EPONYMS.contains(part)) {
                return true;
            }
            if !word.is_capitalised() && !word.is(PARTICLES) && !self.looks_like_name(word) {
                return false;
            }
            is_owned = word.is_possessive;
        }
        false
    }
}
