//! The parser's DuckDB dialect, corrected where DuckDB itself reads SQL differently.

use std::any::TypeId;

use sqlparser::dialect::{Dialect, DuckDbDialect};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

#[derive(Debug)]
pub(super) struct DuckDb;

macro_rules! supported {
    ($($feature:ident)*) => { $(fn $feature(&self) -> bool { true })* };
}

/// Arguments named with `=` are left out: in `count_if(SEX = 'F')`, DuckDB sees a comparison.
impl Dialect for DuckDb {
    fn dialect(&self) -> TypeId {
        DuckDbDialect.dialect()
    }

    fn is_identifier_start(&self, c: char) -> bool {
        DuckDbDialect.is_identifier_start(c)
    }

    fn is_identifier_part(&self, c: char) -> bool {
        DuckDbDialect.is_identifier_part(c)
    }

    fn supports_string_literal_column_alias(&self, explicit: bool) -> bool {
        DuckDbDialect.supports_string_literal_column_alias(explicit)
    }

    fn supports_string_literal_table_alias(&self, explicit: bool) -> bool {
        DuckDbDialect.supports_string_literal_table_alias(explicit)
    }

    supported! {
        allow_extract_single_quotes
        supports_aggregate_order_by_with_empty_args
        supports_array_typedef_with_brackets
        supports_comma_separated_trim
        supports_comparison_in_between_low_bound
        supports_cte_materialization
        supports_dictionary_syntax
        supports_filter_during_aggregation
        supports_from_first_select
        supports_group_by_expr
        supports_in_unparenthesized_expr
        supports_lambda_functions
        supports_named_fn_args_with_assignment_operator
        supports_nested_comments
        supports_notnull_operator
        supports_numeric_literal_underscores
        supports_order_by_all
        supports_select_wildcard_exclude
        supports_select_wildcard_rename
        supports_select_wildcard_replace
        supports_tilde_like_match_operator
        supports_trailing_commas
        supports_window_function_null_treatment_arg
    }
}

fn keyword(token: Option<&TokenWithSpan>) -> Keyword {
    match token.map(|token| &token.token) {
        Some(Token::Word(word)) => word.keyword,
        _ => Keyword::NoKeyword,
    }
}

/// Writes in the words that DuckDB lets a query leave out and the parser does not: the `SELECT *` of
/// `FROM ADSL WHERE …`, and the `WHERE` of `FILTER (…)`. Only the tree gets them; the text runs as it was written.
pub(super) fn with_implied_words(tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    /// What is known of the query inside one pair of brackets.
    #[derive(Default)]
    struct Level {
        has_with: bool,
        has_verb: bool,
        leading_from: Option<usize>,
    }

    let mut implied = Vec::new();
    let mut levels = vec![Level::default()];
    let end = |level: Level, implied: &mut Vec<_>| {
        if let Level { has_verb: false, leading_from: Some(at), .. } = level {
            implied.extend([(at, Token::make_keyword("SELECT")), (at, Token::Mul)]);
        }
    };
    let (mut may_begin_query, mut after_set_operator) = (true, false);
    for (at, token) in tokens.iter().enumerate() {
        let word = keyword(Some(token));
        let Some(level) = levels.last_mut() else { break };
        match (&token.token, word) {
            (Token::LParen, _) => {
                let follows_call = at > 1 && tokens[at - 2].token == Token::RParen;
                let is_filter = follows_call && keyword(tokens.get(at - 1)) == Keyword::FILTER;
                if is_filter && keyword(tokens.get(at + 1)) != Keyword::WHERE {
                    implied.push((at + 1, Token::make_keyword("WHERE")));
                }
                levels.push(Level::default());
            }
            (Token::RParen, _) => levels.pop().into_iter().for_each(|level| end(level, &mut implied)),
            (_, Keyword::UNION | Keyword::EXCEPT | Keyword::INTERSECT) => end(std::mem::take(level), &mut implied),
            (_, Keyword::SELECT | Keyword::DELETE) => level.has_verb = true,
            (_, Keyword::WITH) if may_begin_query => level.has_with = true,
            (_, Keyword::FROM) if may_begin_query || level.has_with => {
                level.leading_from = level.leading_from.or(Some(at))
            }
            _ => {}
        }
        let is_set_operator = matches!(word, Keyword::UNION | Keyword::EXCEPT | Keyword::INTERSECT);
        let is_quantifier = matches!(word, Keyword::ALL | Keyword::DISTINCT | Keyword::BY | Keyword::NAME);
        after_set_operator = is_set_operator || after_set_operator && is_quantifier;
        may_begin_query = after_set_operator || token.token == Token::LParen;
    }
    levels.into_iter().for_each(|level| end(level, &mut implied));

    implied.sort_by_key(|(at, _)| *at);
    let mut implied = implied.into_iter().peekable();
    let mut complete = Vec::with_capacity(tokens.len() + implied.len());
    for (at, token) in tokens.into_iter().enumerate() {
        while let Some((_, word)) = implied.next_if(|(place, _)| *place == at) {
            complete.push(TokenWithSpan::new(word, token.span));
        }
        complete.push(token);
    }
    complete
}
