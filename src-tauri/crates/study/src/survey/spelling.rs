//! Values that are written in several ways.

use std::collections::BTreeMap;

use sage_catalog::values::{folded, yes_or_no};
use sage_catalog::{Column, Dataset, Kind, Repair, Role};

use super::{Found, Site, rewrite, stating};
use crate::learn::is_subject_id;
use crate::sql;

/// Past this, the SQL puts a column in capitals instead of naming each spelling.
const MOST_SPELLINGS: usize = 200;
const MOST_SHOWN: usize = 3;
/// A code in one of these means nothing to the rules, so its decode is read instead.
const DECODED: [Role; 5] = [Role::Sex, Role::Severity, Role::Causality, Role::Outcome, Role::Action];

fn is_arm(column: &Column) -> bool {
    let name: String = column.name.chars().filter(|letter| !letter.is_ascii_digit()).collect();
    ["TRTA", "TRTP", "ARM", "ACTARM"].contains(&name.as_str())
}

/// Letter case matters in a unit, and a reported term that has been coded is left as it was written.
fn is_left_alone(dataset: &Dataset, column: &Column) -> bool {
    let is_coded = || dataset.role(Role::Term).is_some_and(|term| term.name != column.name);
    column.kind != Kind::Text
        || is_subject_id(column)
        || column.name.ends_with("SPID")
        || [Role::Unit, Role::OriginalUnit].iter().any(|role| dataset.plays(column, *role))
        || dataset.plays(column, Role::ReportedTerm) && is_coded()
}

/// What the spellings of one value share.
fn meaning(dataset: &Dataset, column: &Column) -> impl Fn(&str) -> String {
    let is_flag = column.texts().any(|text| yes_or_no(text).is_some() && text.parse::<f64>().is_err())
        && !dataset.plays(column, Role::TextValue);
    let (is_arm, is_sex) = (is_arm(column), dataset.plays(column, Role::Sex));
    let is_grade = dataset.plays(column, Role::Grade);
    move |text| match (folded(text), yes_or_no(text)) {
        (_, Some(is_yes)) if is_flag => is_yes.to_string(),
        (text, _) if is_arm => text.replace(' ', ""),
        (text, _) if is_sex && ["MALE", "FEMALE"].contains(&text.as_str()) => text[..1].to_owned(),
        (text, _) if is_grade => text.trim_start_matches("GRADE").trim().to_owned(),
        (text, _) => text,
    }
}

/// Values that differ only in case or spacing are one value, and so are Y, Yes and 1. The commonest spelling stands
/// for them all, and an arm is spelled everywhere as the subject table spells it.
pub(super) fn one_spelling_for_each_value(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let arms = site.study.subject_table().into_iter().flat_map(|table| &table.columns).filter(|own| is_arm(own));
    let arms: Vec<_> = arms.flat_map(Column::texts).collect();
    let respelled = |column: &Column| {
        let meaning = meaning(dataset, column);
        let mut usual = BTreeMap::new();
        for text in arms.iter().copied().filter(|_| is_arm(column)).chain(column.texts()) {
            usual.entry(meaning(text)).or_insert(text.trim());
        }
        let decode = |text: &str| {
            let is_code = text.len() < 3 && DECODED.iter().any(|role| dataset.plays(column, *role));
            let code = column.code_list.iter().find(|code| is_code && code.code == text);
            code.filter(|_| !column.is_flag() && !["M", "F", "U"].contains(&text))?.decode.as_deref()
        };
        let changes = column.texts().map(|text| (text, decode(text).unwrap_or(usual[&meaning(text)])));
        let changes: Vec<_> = changes.filter(|(text, usual)| text != usual).collect();
        (!changes.is_empty()).then(|| respelling(dataset, column, &changes))
    };
    let repairs: Vec<_> =
        dataset.columns.iter().filter(|column| !is_left_alone(dataset, column)).filter_map(respelled).collect();
    site.repair(repairs)
}

fn respelling(dataset: &Dataset, column: &Column, changes: &[(&str, &str)]) -> Repair {
    let name = sql::name(&column.name);
    let case = |(text, usual): &(&str, &str)| format!(" WHEN {} THEN {}", sql::literal(text), sql::literal(usual));
    let sql = if changes.len() > MOST_SPELLINGS {
        format!(r"upper(trim(regexp_replace({name}, '\s+', ' ', 'g')))")
    } else {
        format!("CASE {name}{} ELSE {name} END", changes.iter().map(case).collect::<String>())
    };
    let shown = sql::list(changes.iter().take(MOST_SHOWN).map(|(text, usual)| format!("\"{text}\" as \"{usual}\"")));
    let rest = if changes.len() > MOST_SHOWN { ", and so on" } else { "" };
    let text = format!("{} is written in several ways in {}. SAGE reads {shown}{rest}.", column.title(), dataset.name);
    Repair { rewrites: vec![rewrite(&column.name, sql)], rows: None, statements: stating(text) }
}
