//! From text to one query's tree.

use sqlparser::ast::{Query, Statement};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Whitespace};

use super::MAX_DEPTH;
use super::dialect::{DuckDb, with_implied_words};
use crate::refusal::{Refusal, forbid};

const MAX_BYTES: usize = 500_000;
const MAX_BRACKETS: usize = 40;

/// The text to run, and the tokens of its single statement without white space or comments.
pub(super) fn tokens(sql: &str) -> Result<(String, Vec<TokenWithSpan>), Refusal> {
    if sql.len() > MAX_BYTES {
        return Err(Refusal::TooLong(MAX_BYTES));
    }
    let sql = sql.trim_start_matches('\u{feff}');
    forbid(sql.contains('\0'), "a null character")?;
    let mut tokens = Tokenizer::new(&DuckDb, sql)
        .tokenize_with_location()
        .map_err(|error| Refusal::Unreadable(error.to_string()))?;
    let mut previous = &Token::EOF;
    let mut brackets = 0usize;
    for TokenWithSpan { token, .. } in &tokens {
        refuse_if_read_two_ways(previous, token)?;
        match token {
            Token::LParen | Token::LBracket | Token::LBrace => brackets += 1,
            Token::RParen | Token::RBracket | Token::RBrace => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        if brackets > MAX_BRACKETS {
            return Err(Refusal::TooComplex);
        }
        previous = token;
    }
    let text = with_plain_spaces(sql, &tokens);
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    while tokens.pop_if(|token| token.token == Token::SemiColon).is_some() {}
    if tokens.iter().any(|token| token.token == Token::SemiColon) {
        return Err(Refusal::SeveralStatements);
    }
    Ok((text, tokens))
}

/// The parser takes every Unicode space for a gap between words, where DuckDB takes some for part of a name.
fn with_plain_spaces(sql: &str, tokens: &[TokenWithSpan]) -> String {
    let gaps = tokens.iter().filter(|token| token.token == Token::Whitespace(Whitespace::Space));
    let mut gaps = gaps.map(|gap| gap.span.start).peekable();
    let mut place = Location::new(1, 1);
    let plain = |c| {
        let is_gap = gaps.next_if_eq(&place).is_some();
        place = if c == '\n' { Location::new(place.line + 1, 1) } else { Location::new(place.line, place.column + 1) };
        if is_gap { ' ' } else { c }
    };
    sql.chars().map(plain).collect()
}

/// DuckDB runs the text, not our tree, so the two must agree on where every string and comment ends.
fn refuse_if_read_two_ways(previous: &Token, token: &Token) -> Result<(), Refusal> {
    match token {
        Token::Whitespace(Whitespace::SingleLineComment { comment, .. }) => {
            forbid(comment.trim_end().contains('\r'), "a carriage return inside a comment")
        }
        Token::Whitespace(Whitespace::MultiLineComment(comment)) => {
            forbid(comment.contains("/*") || comment.ends_with('/'), "a comment inside a comment")
        }
        Token::SingleQuotedString(_) => {
            let prefixed = matches!(previous, Token::Word(word) if word.value.eq_ignore_ascii_case("e"));
            forbid(prefixed, "text with backslash escapes")
        }
        Token::DollarQuotedString(text) => {
            let odd_tag = text.tag.as_ref().is_some_and(|tag| !tag.chars().all(|c| c.is_ascii_alphabetic()));
            forbid(odd_tag || matches!(previous, Token::Word(_) | Token::Number(..)), "this kind of dollar quoting")
        }
        Token::Word(word) => match word.quote_style {
            None => forbid(word.value.contains('$'), "a dollar sign in a name"),
            Some(quote) => forbid(quote != '"', "a name in marks other than double quotes"),
        },
        Token::Mul => forbid(*previous == Token::DuckIntDiv, "a comment joined to an operator"),
        Token::Placeholder(_) => Err(Refusal::Unsupported("a parameter")),
        _ => Ok(()),
    }
}

pub(super) fn query(tokens: Vec<TokenWithSpan>) -> Result<Box<Query>, Refusal> {
    match tokens.first().map(|first| &first.token) {
        None => return Err(Refusal::Empty),
        Some(Token::Word(word)) => match word.keyword {
            Keyword::SELECT | Keyword::WITH | Keyword::FROM | Keyword::VALUES => {}
            Keyword::PIVOT | Keyword::UNPIVOT => {
                return Err(Refusal::Unsupported("PIVOT or UNPIVOT outside a FROM clause"));
            }
            _ => return Err(Refusal::NotAQuery),
        },
        Some(Token::LParen) => {}
        Some(_) => return Err(Refusal::NotAQuery),
    }
    let mut parser =
        Parser::new(&DuckDb).with_recursion_limit(MAX_DEPTH).with_tokens_with_locations(with_implied_words(tokens));
    let statement = parser.parse_statement().map_err(unreadable)?;
    parser.expect_token(&Token::EOF).map_err(unreadable)?;
    match statement {
        Statement::Query(query) => Ok(query),
        _ => Err(Refusal::NotAQuery),
    }
}

fn unreadable(error: ParserError) -> Refusal {
    match error {
        ParserError::RecursionLimitExceeded => Refusal::TooComplex,
        ParserError::TokenizerError(message) | ParserError::ParserError(message) => {
            Refusal::Unreadable(message.replace("EOF", "the end of the query"))
        }
    }
}
