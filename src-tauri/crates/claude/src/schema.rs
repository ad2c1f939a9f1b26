//! The schema of a reply. The API keeps schemas for a day, so this one holds nothing of any study.
//!
//! It has no recursion, union or optional property. The items of each list end in a short field, because
//! a list whose items end in free text can be closed early.

use serde_json::{Map, Value, json};

fn object<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let required: Vec<_> = properties.iter().map(|(name, _)| *name).collect();
    let properties: Map<_, _> = properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn of(kind: &str) -> Value {
    json!({ "type": kind })
}

fn word(words: &str) -> Value {
    json!({ "type": "string", "enum": words.split(' ').collect::<Vec<_>>() })
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

pub(crate) fn reply() -> Value {
    let term = object([
        ("words", of("string")),
        ("values", list(of("string"))),
        ("how", word("exact synonym spelling judgement never_recorded")),
    ]);
    let numbered = || list(object([("text", of("string")), ("number", of("integer"))]));
    object([
        ("restated", of("string")),
        ("self_contained", of("boolean")),
        ("action", word("answer ask not_in_study decline")),
        ("message", of("string")),
        ("choices", numbered()),
        ("terms", list(term)),
        ("population", of("string")),
        ("assumptions", numbered()),
        ("sql", of("string")),
        ("reading", of("string")),
        ("confidence", of("integer")),
    ])
}
