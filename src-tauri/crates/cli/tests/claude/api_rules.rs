//! The rules by which the Messages API refuses a request, from its documentation.

use serde_json::{Value, json};

const BODY_FIELDS: [&str; 5] = ["model", "max_tokens", "messages", "system", "output_config"];
const KEYWORDS: &str = "type properties required additionalProperties items enum const anyOf $ref $defs description";

type Checked = Result<(), String>;

fn require(holds: bool, rule: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| rule.to_owned())
}

pub fn check(body: &Value) -> Checked {
    let mut fields = body.as_object().ok_or("the body is not an object")?.keys();
    require(fields.all(|field| BODY_FIELDS.contains(&field.as_str())), "a field is unknown or was removed")?;
    require(body["model"].is_string() && body["max_tokens"].is_u64(), "model and max_tokens are required")?;
    let messages = body["messages"].as_array().ok_or("messages is required")?;
    require(messages.len() == 1 && messages[0]["role"] == "user", "a question is one fresh user turn")?;
    if body.get("system").is_none() || body.get("output_config").is_none() {
        return Ok(());
    }
    let system = body["system"].as_array().ok_or("system is a list of blocks")?;
    let cached = system.iter().filter(|block| block["cache_control"]["type"] == "ephemeral").count();
    require((1..=4).contains(&cached), "one to four blocks may be cached")?;
    let format = &body["output_config"]["format"];
    require(format["type"] == "json_schema", "the output is not structured")?;
    let mut size = Size::default();
    schema(&format["schema"], &format["schema"], &[], &mut size)?;
    require(size.optional <= 24 && size.unions <= 16, "the schema is too complex")
}

#[derive(Default)]
struct Size {
    optional: usize,
    unions: usize,
}

fn target<'a>(reference: &str, root: &'a Value) -> Option<&'a Value> {
    root.pointer(reference.strip_prefix('#')?)
}

fn schema(node: &Value, root: &Value, within: &[&str], size: &mut Size) -> Checked {
    let mut keywords = node.as_object().ok_or("a schema is an object")?.keys();
    require(keywords.all(|keyword| KEYWORDS.split(' ').any(|known| known == keyword)), "a keyword is not supported")?;
    if let Some(reference) = node["$ref"].as_str() {
        require(!within.contains(&reference), "the schema is recursive")?;
        return schema(
            target(reference, root).ok_or("a $ref is not local")?,
            root,
            &[within, &[reference]].concat(),
            size,
        );
    }
    let options = node["anyOf"].as_array().map_or(&[][..], Vec::as_slice);
    require(options.is_empty() || node["type"].is_null() && node["properties"].is_null(), "anyOf stands alone")?;
    require(node["type"] != "object" || node["additionalProperties"] == false, "an object must be closed")?;
    size.unions += usize::from(!options.is_empty() || node["type"].is_array());
    let properties: Vec<_> =
        node["properties"].as_object().into_iter().flatten().map(|(_, property)| property).collect();
    size.optional += properties.len() - node["required"].as_array().map_or(0, Vec::len);
    options.iter().chain(properties).chain(node.get("items")).try_for_each(|inner| schema(inner, root, within, size))
}

/// Whether the API could have written a reply, given the schema that was sent.
pub fn conforms(value: &Value, node: &Value, root: &Value) -> bool {
    if let Some(reference) = node["$ref"].as_str() {
        return target(reference, root).is_some_and(|node| conforms(value, node, root));
    }
    if let Some(options) = node["anyOf"].as_array() {
        return options.iter().any(|node| conforms(value, node, root));
    }
    match (node["type"].as_str(), value) {
        (Some("object"), Value::Object(members)) => {
            node["properties"].as_object().is_some_and(|properties| properties.len() == members.len())
                && members.iter().all(|(name, member)| conforms(member, &node["properties"][name], root))
        }
        (Some("array"), Value::Array(items)) => items.iter().all(|item| conforms(item, &node["items"], root)),
        (Some("string"), Value::String(_)) => node["enum"].as_array().is_none_or(|words| words.contains(value)),
        (Some("integer"), _) => value.is_i64(),
        (Some("boolean"), Value::Bool(_)) | (Some("null"), Value::Null) => true,
        _ => false,
    }
}

#[test]
fn the_mock_refuses_what_the_api_refuses() {
    let with = |pointer: &str, name: &str, value: Value| {
        let mut body = json!({
            "model": "m", "max_tokens": 1, "messages": [{ "role": "user", "content": "q" }],
            "system": [{ "type": "text", "text": "s", "cache_control": { "type": "ephemeral" } }],
            "output_config": { "format": { "type": "json_schema", "schema": { "type": "array" } } },
        });
        body.pointer_mut(pointer).unwrap()[name] = value;
        check(&body).is_ok()
    };
    assert!(with("", "max_tokens", json!(2)));
    assert!(!with("", "temperature", json!(0)));
    assert!(!with("/messages/0", "role", json!("system")));
    assert!(!with("/output_config/format/schema", "maxItems", json!(3)));
    assert!(!with("/output_config/format/schema", "items", json!({ "$ref": "#" })));
    assert!(!with("/output_config/format/schema", "items", json!({ "type": "object" })));
}
