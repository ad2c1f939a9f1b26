//! The notation's expressions, before they mean anything.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::Unreadable;

const LONGEST: usize = 200_000;
const DEEPEST: usize = 40;
const SIGNS: [&str; 15] = ["<=", ">=", "!=", "<", ">", "=", "+", "-", "*", "/", "(", ")", "[", "]", ","];
/// From the loosest to the tightest.
const LEVELS: [&[&str]; 5] = [&["or"], &["and"], &["=", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/"]];
const COMPARISONS: usize = 2;

#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    /// A word with or without arguments, or an operator with its operands. A bracketed list has no name.
    Call(String, Vec<Term>),
    Set(String, Vec<Term>),
    Text(String),
    Number(f64),
}

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Sign(&'static str),
    Literal(Term),
}

type Read<T> = Result<T, Unreadable>;

fn stuck<T>(why: impl Into<String>) -> Read<T> {
    Err(Unreadable(why.into()))
}

fn tokens(mut rest: &str) -> Read<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.trim_start().chars().next() {
        rest = rest.trim_start();
        let run = |is_inside: fn(char) -> bool| rest.find(|letter| !is_inside(letter)).unwrap_or(rest.len());
        let (token, length) = if first == '"' {
            let mut texts = serde_json::Deserializer::from_str(rest).into_iter();
            let Some(Ok(text)) = texts.next() else { return stuck("A text has no closing quotation mark.") };
            (Token::Literal(Term::Text(text)), texts.byte_offset())
        } else if first.is_ascii_digit() {
            let digits = &rest[..run(|letter| letter.is_ascii_digit() || letter == '.')];
            let Some(number) = digits.parse().ok().filter(|number: &f64| number.is_finite()) else {
                return stuck(format!("{digits} is not a number."));
            };
            (Token::Literal(Term::Number(number)), digits.len())
        } else if first.is_ascii_alphabetic() {
            let length = run(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            (Token::Word(rest[..length].to_owned()), length)
        } else if let Some(sign) = SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
            (Token::Sign(sign), sign.len())
        } else {
            return stuck(format!("{first} has no meaning in a reading."));
        };
        tokens.push(token);
        rest = &rest[length..];
    }
    Ok(tokens)
}

struct Parser(Peekable<IntoIter<Token>>);

impl Parser {
    fn take(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        let found = wanted.iter().find(|one| match self.0.peek() {
            Some(Token::Word(word)) => word == *one,
            Some(Token::Sign(sign)) => sign == *one,
            _ => false,
        })?;
        self.0.next();
        Some(found)
    }

    fn list(&mut self, close: &'static str, depth: usize) -> Read<Vec<Term>> {
        let mut terms = Vec::new();
        while self.take(&[close]).is_none() {
            terms.push(self.term(0, depth + 1)?);
            self.take(&[","]);
        }
        Ok(terms)
    }

    fn term(&mut self, level: usize, mut depth: usize) -> Read<Term> {
        if depth > DEEPEST {
            return stuck("It is nested too deeply.");
        }
        let Some(operators) = LEVELS.get(level) else { return self.atom(depth) };
        if level == COMPARISONS && self.take(&["not"]).is_some() {
            return Ok(Term::Call("not".to_owned(), vec![self.term(level, depth + 1)?]));
        }
        let (mut left, mut is_joined) = (self.term(level + 1, depth)?, false);
        while let Some(operator) = self.take(operators) {
            depth += usize::from(level >= COMPARISONS);
            let right = self.term(level + 1, depth)?;
            match &mut left {
                Term::Call(_, parts) if is_joined => parts.push(right),
                _ => left = Term::Call(operator.to_owned(), vec![left, right]),
            }
            is_joined = level < COMPARISONS;
        }
        Ok(left)
    }

    fn atom(&mut self, depth: usize) -> Read<Term> {
        match self.0.next() {
            Some(Token::Literal(term)) => Ok(term),
            Some(Token::Sign("-")) if let Some(Token::Literal(Term::Number(number))) = self.0.next() => {
                Ok(Term::Number(-number))
            }
            Some(Token::Sign("(")) => {
                let mut terms = self.list(")", depth)?;
                Ok(if terms.len() == 1 { terms.remove(0) } else { Term::Call(String::new(), terms) })
            }
            Some(Token::Word(word)) => Ok(match self.take(&["(", "["]) {
                Some("(") => Term::Call(word, self.list(")", depth)?),
                Some(_) => Term::Set(word, self.list("]", depth)?),
                None => Term::Call(word, Vec::new()),
            }),
            Some(Token::Sign(sign)) => stuck(format!("{sign} is out of place.")),
            None => stuck("It ends before a bracket is closed or a comparison is finished."),
        }
    }
}

/// Expressions that follow each other, with or without commas.
pub fn terms(text: &str) -> Read<Vec<Term>> {
    if text.len() > LONGEST {
        return stuck("It is too long.");
    }
    let mut parser = Parser(tokens(text)?.into_iter().peekable());
    let mut terms = Vec::new();
    while parser.0.peek().is_some() {
        terms.push(parser.term(0, 0)?);
        parser.take(&[","]);
    }
    Ok(terms)
}
