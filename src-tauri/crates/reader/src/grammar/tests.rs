#[path = "../../tests/properties/catalog.rs"]
mod catalog;

use super::{FAMILIES, GRAMMAR};
use crate::chart::{Chart, Rule};
use crate::lattice::Lattice;
use crate::lexicon::Lexicon;
use crate::link::Question;
use crate::memory::Memory;
use crate::text::tokenize;

#[test]
fn each_rule_reads_its_example_and_not_its_near_miss() {
    let catalog = catalog::catalog();
    let (lexicon, memory) = (Lexicon::new(&catalog), Memory::default());
    let reads = |rule: &'static Rule, text: &str| {
        let lattice = Lattice::of(Question {
            text,
            tokens: &tokenize(text),
            catalog: &catalog,
            lexicon: &lexicon,
            memory: &memory,
        });
        Chart::parse(&lattice, &GRAMMAR, &catalog).unwrap().is_read_by(rule, lattice.nodes - 1)
    };
    let is_faulty =
        |rule: &&'static Rule| !reads(rule, rule.example) || rule.near_miss.is_some_and(|miss| reads(rule, miss));
    let faulty: Vec<_> = FAMILIES.into_iter().flatten().filter(is_faulty).map(|rule| rule.example).collect();
    assert_eq!(faulty, [""; 0]);
}
