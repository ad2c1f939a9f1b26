//! The record as plain text, to go beside a CSV file.

use crate::document::{Block, Document, unemphasised};

pub fn write(document: &Document) -> String {
    let underlined = |text: &str, rule: &str| format!("{text}\n{}", rule.repeat(text.chars().count().min(100)));
    let fact = |(name, text): &(String, String)| format!("{name}: {}", text.replace('\n', "\n    "));
    let paragraphs = document.blocks.iter().filter_map(|block| {
        Some(match block {
            Block::Title(text) => underlined(text, "="),
            Block::Heading(text) => underlined(text, "-"),
            Block::Sentence(text) => unemphasised(text),
            Block::Note(text) | Block::Warning(text) | Block::Code(text) => text.clone(),
            Block::Facts(facts) => facts.iter().map(fact).collect::<Vec<_>>().join("\n"),
            Block::Table(table) => {
                let headings: Vec<_> = table.columns.iter().map(|column| column.heading.clone()).collect();
                [&headings].into_iter().chain(&table.rows).map(|row| row.join(" | ")).collect::<Vec<_>>().join("\n")
            }
            Block::Result(_) | Block::Figure(_) => return None,
        })
    });
    paragraphs.map(|paragraph| paragraph + "\n").collect::<Vec<_>>().join("\n")
}
