//! Text as tokens whose keys ignore case, plurals, hyphens and British spelling.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub key: String,
    /// As typed, or as a rewrite put it.
    pub typed: String,
    /// The bytes of the question that it stands for.
    pub source: Range<usize>,
    pub number: Option<f64>,
    /// Whether its key is a repair of what was typed.
    pub is_repaired: bool,
    /// How many rewrites it came through.
    pub depth: u8,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.number.is_none() && self.key.starts_with(char::is_alphabetic)
    }

    /// "14.3.1" numbers a section or a table.
    pub fn is_numbering(&self) -> bool {
        self.number.is_none() && self.key.starts_with(|digit: char| digit.is_ascii_digit())
    }

    pub fn is_capitals(&self) -> bool {
        let letters = self.typed.strip_suffix('s').unwrap_or(&self.typed);
        letters.chars().any(char::is_uppercase) && !letters.chars().any(char::is_lowercase)
    }

    pub fn is_plural(&self) -> bool {
        self.typed.ends_with(['s', 'S']) && !self.typed.to_lowercase().ends_with("ss")
    }
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"[0-9]+(?:\.[0-9]+){2,}|[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]*\.?[0-9]+|[Δ∆]|&&|\|\|?|\p{L}+(?:['’]\p{L}+)?|>=|<=|=>|=<|==|!=|<>|->|--+|[-–—−<>=≥≤→%#&+*×/@°,.;:?!]";
    Regex::new(pattern).expect("the token pattern is valid")
});

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

fn number_word(word: &str) -> Option<f64> {
    let small = NUMBER_WORDS.iter().position(|name| *name == word);
    small
        .or_else(|| TENS.iter().position(|name| *name == word).map(|place| 20 + 10 * place))
        .map(|number| number as f64)
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut is_negative = false;
    for found in TOKEN.find_iter(text) {
        let (typed, mut source) = (found.as_str(), found.range());
        let (before, after) = (text[..source.start].chars().next_back(), text[source.end..].chars().next());
        let mut key = typed.to_lowercase().replace('’', "'");
        if let Some((_, word)) =
            [("Δ", "delta"), ("∆", "delta"), ("&&", "and"), ("|", "or"), ("||", "or")].iter().find(|own| own.0 == typed)
        {
            key = (*word).to_owned();
        } else if ["-", "–", "−"].contains(&typed) {
            let follows_number = tokens.last().is_some_and(|last| last.number.is_some());
            is_negative = after.is_some_and(|next| next.is_ascii_digit())
                && !before.is_some_and(char::is_alphanumeric)
                && !follows_number
                && before != Some('%');
            let is_hyphen = before.is_some_and(char::is_alphanumeric)
                && after.is_some_and(char::is_alphanumeric)
                && !(follows_number
                    && text[source.end..]
                        .trim_start_matches(['D', 'W', 'd', 'w'])
                        .starts_with(|next: char| next.is_ascii_digit()));
            if is_negative || is_hyphen {
                continue;
            }
            key = "-".to_owned();
        } else if typed == "—" || typed.starts_with("--") {
            key = "--".to_owned();
        } else if ["st", "nd", "rd", "th"].contains(&typed)
            && before.is_some_and(|last| last.is_ascii_digit())
            && tokens.last().is_some_and(|last| last.number > Some(3.0))
            || typed == "."
                && tokens.last().is_some_and(|last| {
                    ["vs", "incl", "excl", "approx", "pts", "avg", "wk", "e", "g", "i"].contains(&last.key.as_str())
                })
        {
            continue;
        }
        let mut number = key
            .replace(',', "")
            .parse()
            .ok()
            .filter(|_| !typed.starts_with(char::is_alphabetic))
            .or_else(|| number_word(&key));
        if std::mem::take(&mut is_negative) {
            number = number.map(|number: f64| -number);
        }
        if let (Some(units @ 1.0..10.0), Some(last)) = (number_word(&key), tokens.last())
            && TENS.contains(&last.typed.to_lowercase().as_str())
        {
            number = last.number.map(|tens| tens + units);
            source.start = last.source.start;
            tokens.pop();
        }
        let key = number.map_or_else(|| fold(&key, typed), |number| number.to_string());
        tokens.push(Token {
            key,
            typed: text[source.clone()].to_owned(),
            source,
            number,
            is_repaired: false,
            depth: 0,
        });
    }
    tokens
}

/// The same key for "Oedemas" and "edema". It need not be a real word.
fn fold(lower: &str, typed: &str) -> String {
    let mut word = lower.strip_suffix("'s").unwrap_or(lower).replace('μ', "µ");
    let is_plural_abbreviation = typed.len() > 2
        && typed.strip_suffix('s').is_some_and(|stem| stem.chars().all(|letter| letter.is_ascii_uppercase()));
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if is_plural_abbreviation
        || word.len() > 3 && word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending))
    {
        word.pop();
    }
    if word.len() > 5 {
        for (british, american) in [
            ("ae", "e"),
            ("oe", "e"),
            ("our", "or"),
            ("isation", "ization"),
            ("ised", "ized"),
            ("ising", "izing"),
            ("sulph", "sulf"),
            ("leuc", "leuk"),
        ] {
            if word.contains(british) {
                word = word.replace(british, american);
            }
        }
    }
    for (british, american) in [("ise", "ize"), ("tre", "ter")] {
        if word.len() > 4 && word.ends_with(british) {
            word.replace_range(word.len() - 3.., american);
        }
    }
    if word.len() > 4 && word.ends_with('e') {
        word.pop();
    }
    word
}

/// The key of a phrase whose words must come in order.
pub fn key_of(tokens: &[Token]) -> String {
    let keys: Vec<_> = tokens.iter().map(|token| token.key.as_str()).collect();
    match keys.as_slice() {
        ["/"] => "/".to_owned(),
        _ => keys.into_iter().filter(|key| *key != "/").collect::<Vec<_>>().join(" "),
    }
}

pub fn key(text: &str) -> String {
    key_of(&tokenize(text))
}

pub fn is_minor(key: &str) -> bool {
    ["of", "the", "in", "an", "on", "at", "to", "for", "from", "with", "/", ",", "-", ":", "."].contains(&key)
}

/// The key of a clinical name, whose words may come in any order.
pub fn bag_of(tokens: &[Token]) -> String {
    // "A" is an article in "time to a flare", and a name in "hepatitis A".
    let is_article = |place: usize| {
        tokens[place].typed == "a" && (1..tokens.len() - 1).contains(&place) && is_minor(&tokens[place - 1].key)
    };
    let telling = (0..tokens.len()).filter(|place| !is_minor(&tokens[*place].key) && !is_article(*place));
    let mut keys: Vec<_> = telling.map(|place| tokens[place].key.as_str()).collect();
    if tokens.iter().all(|token| token.number.is_none()) {
        keys.sort_unstable();
    }
    keys.join(" ")
}

pub fn bag(text: &str) -> String {
    bag_of(&tokenize(text))
}

/// What "smoker", "smokes" and "smoking" share.
pub fn stem(token: &Token) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    let stem = STEMMER.stem(&token.key);
    let trimmed =
        ["er", "ion", "iv", "ur"].iter().find_map(|ending| stem.strip_suffix(ending).filter(|rest| rest.len() > 3));
    trimmed.unwrap_or(&stem).replace("freedom", "free").trim_end_matches('e').replace("respond", "respons")
}

/// A name without the unit or abbreviation in brackets at its end.
pub fn without_brackets(name: &str) -> &str {
    let name = name.trim_end();
    let mut depth = 0;
    for (place, letter) in name.char_indices().rev().take_while(|_| name.ends_with([')', ']'])) {
        depth += i32::from(matches!(letter, ')' | ']')) - i32::from(matches!(letter, '(' | '['));
        if depth == 0 {
            return name[..place].trim_end();
        }
    }
    name
}

/// Whether `whole` has the words of `part`, together and in order.
pub fn contains_phrase(whole: &str, part: &str) -> bool {
    // `contains` is much quicker to start than `match_indices`, and nearly every search fails.
    whole.contains(part)
        && whole.match_indices(part).any(|(start, _)| {
            let (before, after) = (&whole[..start], &whole[start + part.len()..]);
            (before.is_empty() || before.ends_with(' ')) && (after.is_empty() || after.starts_with(' '))
        })
}
