//! A value read beside the name of its column or parameter: "ECOG 1", "stage III or IV", "current smokers".

use std::iter::successors;
use std::ops::Range;

use sage_catalog::{Column, Kind, Role};

use super::{Link, Question};
use crate::language::LANGUAGE;
use crate::lexicon::column_of;
use crate::sense::{Meaning, Sense, Term};
use crate::text::{key, key_of};
use crate::thesaurus::phrases;

/// Words that may stand between a name and its value.
const BETWEEN: &str = "of | is | was | = | : | as | a | status | in | class | score | value | result | the | flag | category | group | recorded | reported | given | coded | an";
const LONGEST_VALUE: usize = 8;

/// A column's values, each under the key of every name that it goes by.
type Spellings = Vec<(String, String)>;

fn spellings<'a>(values: impl Iterator<Item = &'a str>, column: &Column) -> Spellings {
    let mut spellings = Vec::new();
    let label = key(column.title());
    for value in values {
        let decodes =
            column.code_list.iter().filter(|code| code.code == value).filter_map(|code| code.decode.as_deref());
        // "Stage IIIA" is also "IIIA", and "III" takes it too.
        let own = key(value)
            .split(' ')
            .filter(|word| !crate::text::contains_phrase(&label, word))
            .collect::<Vec<_>>()
            .join(" ");
        let stem = own
            .strip_suffix(['a', 'b', 'c'])
            .map(str::trim_end)
            .filter(|stem| !stem.is_empty() && stem.chars().all(|letter| "iv0123456789".contains(letter)));
        let short: Vec<_> = [own.as_str()].into_iter().chain(stem).collect();
        let names =
            short.iter().chain([&value]).flat_map(|name| LANGUAGE.aliases(name)).chain([value]).chain(decodes).map(key);
        spellings.extend(names.chain(short.iter().map(|name| (*name).to_owned())).map(|name| (name, value.to_owned())));
    }
    spellings
}

impl Question<'_> {
    pub(super) fn values_beside_names(&self, links: &[Link]) -> Vec<Link> {
        let mut joined = Vec::new();
        for link in links {
            let known = self.values_of(&link.meaning.sense);
            let around = [
                self.values_after(link.span.end, &known).map(|(end, values)| (link.span.start..end, values)),
                self.values_before(link.span.start, &known).map(|(start, values)| (start..link.span.end, values)),
            ];
            for (span, values) in around.into_iter().flatten() {
                let sense = match link.meaning.sense.clone() {
                    Sense::Field(place) => Sense::Value(place, values),
                    Sense::Parameter { dataset, codes, .. } => Sense::Parameter { dataset, codes, results: values },
                    _ => continue,
                };
                joined.push(Link { span, meaning: Meaning { sense, ..link.meaning.clone() } });
            }
            joined.extend(self.rival_values(link, &known));
            joined.extend(self.class_beside_name(link, links));
        }
        joined
    }

    /// In "never, former and current smokers", the name serves every value, and each stands by itself.
    fn rival_values(&self, name: &Link, known: &Spellings) -> Vec<Link> {
        let Sense::Field(place) = &name.meaning.sense else { return Vec::new() };
        let joins = |at: &usize| self.is_one_of(*at, "versus | vs | and | than | ,");
        let value = |span: Range<usize>| {
            Some((span.clone(), self.value_at(span, known))).filter(|(_, values)| !values.is_empty())
        };
        let before = |start: usize| {
            let end = (start.saturating_sub(2)..start).rev().take_while(joins).last()?;
            (end.saturating_sub(LONGEST_VALUE)..end).find_map(|first| value(first..end))
        };
        let after = |end: usize| {
            let start = (end..end + 2).take_while(joins).last()? + 1;
            (start + 1..=start + LONGEST_VALUE).rev().find_map(|last| value(start..last))
        };
        let earlier = self.values_before(name.span.start, known).and_then(|(start, _)| before(start));
        let later = self.values_after(name.span.end, known).and_then(|(end, _)| after(end));
        let earlier = successors(earlier, |(span, _)| before(span.start));
        let link = |(span, values)| Link {
            span,
            meaning: Meaning { sense: Sense::Value(place.clone(), values), cost: 0, ..name.meaning },
        };
        earlier.chain(successors(later, |(span, _)| after(span.end))).map(link).collect()
    }

    /// Whether a comma is in a list that "and" or "versus" ends, whose members are not pooled.
    fn lists_apart(&self, comma: usize) -> bool {
        let last = (comma..self.tokens.len().min(comma + LONGEST_VALUE))
            .find(|at| self.is_one_of(*at, "or | and | versus | vs"));
        self.tokens[comma].key == "," && last.is_some_and(|at| self.tokens[at].key != "or")
    }

    /// In "the infections SOC" the class is meant, even where a term has the same name.
    fn class_beside_name(&self, name: &Link, links: &[Link]) -> Vec<Link> {
        if !matches!(&name.meaning.sense, Sense::Field(place) if place.plays(Role::Class)) {
            return Vec::new();
        }
        let beside = links.iter().filter(|link| link.span.end == name.span.start || link.span.start == name.span.end);
        let classes = beside.filter(|link| matches!(link.meaning.sense, Sense::Term(Term { is_class: true, .. })));
        classes
            .map(|class| Link {
                span: class.span.start.min(name.span.start)..class.span.end.max(name.span.end),
                meaning: class.meaning.clone(),
            })
            .collect()
    }

    fn values_of(&self, sense: &Sense) -> Spellings {
        match sense {
            Sense::Field(place)
                if ![Role::Term, Role::Class, Role::Grade, Role::Visit, Role::ReportedTerm, Role::ParameterName]
                    .iter()
                    .any(|role| place.plays(*role)) =>
            {
                let homes = place
                    .datasets
                    .iter()
                    .filter_map(|name| self.catalog.dataset(name))
                    .chain(self.catalog.subject_table().filter(|_| place.is_subject()));
                let columns = homes
                    .filter_map(|dataset| column_of(dataset, &place.field))
                    .filter(|column| column.kind == Kind::Text && column.distinct <= 400);
                // Numbers kept as text are left to the rules for amounts, which know "2 or more".
                let is_scale = |column: &&Column| {
                    !place.plays(Role::Site) && column.texts().all(|text| text.parse::<f64>().is_ok())
                };
                columns
                    .filter(|column| !is_scale(column))
                    .flat_map(|column| spellings(column.texts(), column))
                    .collect()
            }
            Sense::Parameter { dataset, codes, results } if results.is_empty() => {
                let Some(dataset) = self.catalog.dataset(dataset) else { return Vec::new() };
                let Some(column) = dataset.role(Role::TextValue) else { return Vec::new() };
                let values = codes
                    .iter()
                    .filter_map(|code| dataset.parameter(code))
                    .flat_map(|parameter| parameter.values_of(column));
                let words: Vec<_> = values
                    .map(String::as_str)
                    .filter(|value| value.starts_with(char::is_alphabetic) || value.ends_with('+'))
                    .collect();
                spellings(words.into_iter(), column)
            }
            _ => Vec::new(),
        }
    }

    fn value_at(&self, span: Range<usize>, known: &Spellings) -> Vec<String> {
        let typed = self.tokens.get(span).filter(|tokens| {
            tokens.first().is_some_and(|first| first.key != "/") && tokens.last().is_some_and(|last| last.key != "/")
        });
        let typed = typed.map(key_of).unwrap_or_default();
        known.iter().filter(|(name, _)| !typed.is_empty() && *name == typed).map(|(_, value)| value.clone()).collect()
    }

    fn is_one_of(&self, place: usize, list: &str) -> bool {
        self.tokens.get(place).is_some_and(|token| phrases(list).any(|word| key(word) == token.key))
    }

    fn values_after(&self, mut start: usize, known: &Spellings) -> Option<(usize, Vec<String>)> {
        if known.is_empty() {
            return None;
        }
        let longest = |start: usize| {
            (1..=LONGEST_VALUE)
                .rev()
                .map(|length| (start + length, self.value_at(start..start + length, known)))
                .find(|(_, values)| !values.is_empty())
        };
        while longest(start).is_none() && self.is_one_of(start, BETWEEN) {
            start += 1;
        }
        let (mut end, mut values) = longest(start)?;
        while let Some((further, more)) = Some(end)
            .filter(|end| {
                self.is_one_of(*end, "or | , | / | - | +")
                    && !self.lists_apart(*end)
                    && self.tokens.get(end + 1).is_some_and(|next| next.typed != "n")
            })
            .and_then(|end| longest(end + 1))
        {
            end = further;
            values.extend(more);
        }
        Some((end, sorted(values)))
    }

    fn values_before(&self, end: usize, known: &Spellings) -> Option<(usize, Vec<String>)> {
        let longest = |end: usize| {
            (1..=LONGEST_VALUE.min(end))
                .rev()
                .map(|length| (end - length, self.value_at(end - length..end, known)))
                .find(|(_, values)| !values.is_empty())
        };
        let is_word = |start: &usize| {
            self.tokens[*start].is_word()
                && !["no", "n", "i", "a", "other", "yes"].contains(&self.tokens[*start].key.as_str())
        };
        let (mut start, mut values) = Some(end)
            .filter(|_| !known.is_empty())
            .and_then(|end| {
                longest(end)
                    .or_else(|| end.checked_sub(1).filter(|last| self.is_one_of(*last, "as | for")).and_then(longest))
            })
            .filter(|(start, _)| is_word(start))?;
        while let Some((earlier, more)) = start
            .checked_sub(1)
            .filter(|join| self.is_one_of(*join, "or | / | , | +") && !self.lists_apart(*join))
            .and_then(longest)
        {
            start = earlier;
            values.extend(more);
        }
        Some((start, sorted(values)))
    }
}

fn sorted(mut values: Vec<String>) -> Vec<String> {
    values.sort();
    values.dedup();
    values
}
