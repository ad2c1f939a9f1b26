//! Define-XML 1.0, 2.0 and 2.1. Elements are matched by local name, so every version and patch level reads alike.

use std::collections::HashMap;
use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::FormatError;
use crate::metadata::{Code, DatasetDescription, Metadata, ValueDescription, VariableDescription, is_numeric};
use crate::text::{non_blank, read_document};

/// The definitions of one file, by element name and OID.
struct Definitions<'a>(HashMap<(&'a str, &'a str), Node<'a, 'a>>);

pub fn read(path: &Path) -> Result<Metadata, FormatError> {
    let text = read_document(path)?;
    let text = text.trim_start();
    if !text.starts_with('<') {
        return Err(FormatError::wrong_format("a define.xml", text.as_bytes()));
    }
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
        .map_err(|error| match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                FormatError::CutShort("its XML is never closed".into())
            }
            error => FormatError::Damaged(format!("its XML is not valid: {error}")),
        })?;
    let version = document.descendants().find(|node| node.tag_name().name() == "MetaDataVersion");
    let version = version.ok_or_else(|| FormatError::NoDataset("it is XML, but not Define-XML".into()))?;
    let by_oid = version.children().filter_map(|node| Some(((node.tag_name().name(), attribute(node, "OID")?), node)));
    let definitions = Definitions(by_oid.collect());
    let datasets =
        children(version, "ItemGroupDef").filter_map(|group| Some((name(group)?, definitions.dataset(group))));
    Ok(Metadata { datasets: datasets.collect() })
}

impl<'a> Definitions<'a> {
    /// The definition that one of a node's attributes points to.
    fn follow(&self, node: Node<'a, 'a>, reference: &str, element: &'a str) -> Option<Node<'a, 'a>> {
        self.0.get(&(element, attribute(node, reference)?)).copied()
    }

    fn dataset(&self, group: Node<'a, 'a>) -> DatasetDescription {
        let mut dataset = DatasetDescription { label: label(group), ..Default::default() };
        let mut keys = Vec::new();
        for reference in children(group, "ItemRef") {
            let Some(item) = self.follow(reference, "ItemOID", "ItemDef") else { continue };
            let Some(variable) = name(item) else { continue };
            if let Some(place) = attribute(reference, "KeySequence").and_then(|place| place.parse::<u32>().ok()) {
                keys.push((place, variable.clone()));
            }
            self.add_values(item, &variable, &mut dataset.values);
            dataset.variables.insert(variable, self.variable(item));
        }
        keys.sort();
        dataset.keys = match attribute(group, "DomainKeys") {
            Some(list) => list.split([',', ' ']).filter_map(non_blank).collect(),
            None => keys.into_iter().map(|(_, variable)| variable).collect(),
        };
        dataset
    }

    fn variable(&self, item: Node<'a, 'a>) -> VariableDescription {
        let list = children(item, "CodeListRef").find_map(|node| self.follow(node, "CodeListOID", "CodeList"));
        let codes = list.into_iter().flat_map(|list| list.children()).filter_map(|entry| {
            Some(Code { code: attribute(entry, "CodedValue")?.to_owned(), decode: translated(entry, "Decode") })
        });
        let is_numeric = attribute(item, "DataType").and_then(is_numeric);
        let external = list.and_then(|list| children(list, "ExternalCodeList").next());
        let dictionary = external
            .and_then(|node| Some(format!("{} {}", attribute(node, "Dictionary")?, attribute(node, "Version")?)));
        VariableDescription { label: label(item), is_numeric, codes: codes.collect(), dictionary }
    }

    fn add_values(&self, item: Node<'a, 'a>, variable: &str, values: &mut Vec<ValueDescription>) {
        let lists = children(item, "ValueListRef").filter_map(|node| self.follow(node, "ValueListOID", "ValueListDef"));
        for reference in lists.flat_map(|list| children(list, "ItemRef")) {
            let Some(value) = self.follow(reference, "ItemOID", "ItemDef") else { continue };
            let mut selections: Vec<_> = children(reference, "WhereClauseRef")
                .filter_map(|node| self.follow(node, "WhereClauseOID", "WhereClauseDef"))
                .flat_map(|clause| self.selections(clause))
                .collect();
            // Version 1.0 has no where clauses: the list hangs on the selecting variable, and names its values.
            if children(reference, "WhereClauseRef").next().is_none() {
                selections.extend(attribute(value, "Name").map(|selected| (variable.to_owned(), selected.to_owned())));
            }
            values.extend(selections.into_iter().map(|(selector, selected)| ValueDescription {
                variable: variable.to_owned(),
                selector,
                selected,
                description: self.variable(value),
            }));
        }
    }

    /// The variable and values that a where clause picks, if it is one test of equality or membership.
    fn selections(&self, clause: Node<'a, 'a>) -> Vec<(String, String)> {
        let [check] = children(clause, "RangeCheck").collect::<Vec<_>>()[..] else { return Vec::new() };
        let selector = self.follow(check, "ItemOID", "ItemDef").and_then(name);
        let selector = selector.filter(|_| matches!(attribute(check, "Comparator"), Some("EQ" | "IN")));
        children(check, "CheckValue").filter_map(|value| Some((selector.clone()?, non_blank(value.text()?)?))).collect()
    }
}

fn children<'a>(node: Node<'a, 'a>, element: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == element)
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn name(node: Node) -> Option<String> {
    attribute(node, "Name").map(|name| name.trim().to_uppercase())
}

fn label(node: Node) -> Option<String> {
    translated(node, "Description").or_else(|| non_blank(attribute(node, "Label")?))
}

/// The English text of a child element, else its first.
fn translated<'a>(node: Node<'a, 'a>, element: &'a str) -> Option<String> {
    let texts = children(children(node, element).next()?, "TranslatedText");
    let is_foreign = |text: &Node| attribute(*text, "lang").is_some_and(|language| !language.starts_with("en"));
    non_blank(texts.min_by_key(is_foreign)?.text()?)
}
