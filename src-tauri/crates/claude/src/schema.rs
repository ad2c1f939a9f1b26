//! The schema of a reply. The API keeps schemas for a day, so this one holds nothing of any study.
//!
//! It has no recursion, no optional property and two unions. The items of each list end in a short field, because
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

fn or_null(schema: Value) -> Value {
    json!({ "anyOf": [schema, of("null")] })
}

fn reading() -> Value {
    let tests = || list(json!({ "$ref": "#/$defs/test" }));
    let conditions = || list(json!({ "$ref": "#/$defs/condition" }));
    let top = object([
        ("n", of("integer")),
        ("by", word("subjects records percent mean median")),
        ("lowest", of("boolean")),
        ("per_group", of("boolean")),
    ]);
    object([
        ("measure", word("count_subjects count_records exists distinct summary list_subjects list_records survival")),
        ("of", of("string")),
        ("statistics", list(word("mean sd median quartiles min max sum"))),
        (
            "population",
            word("default safety intent_to_treat full_analysis randomized efficacy per_protocol enrolled screened"),
        ),
        ("cohort", conditions()),
        ("conditions", conditions()),
        ("dataset", of("string")),
        ("tests", tests()),
        ("groups", list(object([("field", of("string")), ("kind", word("by across worst"))]))),
        ("top", or_null(top)),
    ])
}

pub(crate) fn reply() -> Value {
    let term = object([
        ("words", of("string")),
        ("values", list(of("string"))),
        ("how", word("exact synonym spelling judgement never_recorded")),
    ]);
    let numbered = || list(object([("text", of("string")), ("number", of("integer"))]));
    let mut schema = object([
        ("restated", of("string")),
        ("self_contained", of("boolean")),
        ("action", word("answer ask not_in_study decline")),
        ("message", of("string")),
        ("choices", numbered()),
        ("terms", list(term)),
        ("population", of("string")),
        ("assumptions", numbered()),
        ("sql", of("string")),
        ("reading", or_null(reading())),
        ("confidence", of("integer")),
    ]);
    let test = object([
        ("field", of("string")),
        ("values", list(of("string"))),
        ("op", word("in not_in lt le eq ge gt between missing present")),
    ]);
    let fact = object([
        ("dataset", of("string")),
        ("tests", list(json!({ "$ref": "#/$defs/test" }))),
        ("at_least", of("integer")),
        ("negated", of("boolean")),
    ]);
    schema["$defs"] = json!({ "test": test, "condition": object([("any_of", list(fact))]) });
    schema
}
