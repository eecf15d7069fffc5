//! The scenario's own words, for an editor: takes its YAML and an offset, and returns what the schema allows there.

use scarpia_grammar::yaml::Node;
use serde_json::Value;

use super::json_schema;

pub struct Word {
    pub text: String,
    pub description: Option<String>,
}

/// The keys that are not written yet, if the offset is in a key, and otherwise the values.
pub fn words_at(root: Node<'_>, offset: usize) -> Vec<Word> {
    let whole = json_schema();
    let resolved = |schema: &Value| {
        let target = schema["$ref"].as_str().and_then(|link| whole.pointer(link.trim_start_matches('#')));
        target.unwrap_or(schema).clone()
    };
    let is_there = |node: Node<'_>| node.range().contains(&offset);
    let mut node = root;
    let mut schema = whole.clone();
    loop {
        if node.entries().any(|(key, _)| is_there(key)) {
            let keys = schema["properties"].as_object().into_iter().flatten();
            let word = |(key, inner): (&String, &Value)| Word {
                text: key.clone(),
                description: resolved(inner)["description"].as_str().map(str::to_owned),
            };
            return keys.filter(|(key, _)| node.get(key).is_none()).map(word).collect();
        }
        if let Some((key, value)) = node.entries().find(|(_, value)| is_there(*value)) {
            schema = resolved(&schema["properties"][key.text()]);
            node = value;
        } else if let Some(item) = node.items().iter().find(|item| is_there(*item)) {
            schema = resolved(&schema["items"]);
            node = item;
        } else {
            let listed = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let truths = ["true", "false"].into_iter().filter(|_| schema["type"] == "boolean");
            return listed.chain(truths).map(|text| Word { text: text.to_owned(), description: None }).collect();
        }
    }
}
