//! Reads what needs no type to be understood: descriptions, metadata, versions and untyped data.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node, parse_float};
use scarpia_grammar::{Code, Diagnostic, Dialect};
use scarpia_ir::internal::Version;
use scarpia_ir::{Map, Text, Value};

use crate::report::at;

/// Plain data as JSON: for metadata, and for values that have no type.
pub fn untyped_value(node: Node<'_>) -> Value {
    match node.kind() {
        Kind::Bool => node.as_bool().map(Value::from).unwrap_or_default(),
        Kind::Integer => node.as_integer().map_or_else(|| node.text().into(), Value::from),
        Kind::Float => parse_float(node.text()).map(Value::from).unwrap_or_default(),
        Kind::String => node.text().into(),
        Kind::List => node.items().iter().map(untyped_value).collect(),
        Kind::Map => Value::Map(
            node.entries().map(|(key, value)| (untyped_value(key).to_text(), untyped_value(value))).collect(),
        ),
        Kind::Null | Kind::Call | Kind::Invalid => Value::Null,
    }
}

/// Simple Profile files and inputs files are read as their authors meant them. TOSCA 2.0 is read to the letter.
pub fn is_lenient(node: Node<'_>) -> bool {
    node.dialect().is_none_or(Dialect::is_simple_profile)
}

/// The text of a version, and what is wrong with how it is written.
pub fn version_literal(node: Node<'_>) -> (Option<Value>, Option<Diagnostic>) {
    let text = node.text();
    match node.kind() {
        Kind::Float | Kind::Integer if !is_lenient(node) => {
            let quoted = format!("\"{text}{}\"", if node.kind() == Kind::Integer { ".0" } else { "" });
            let diagnostic = at(
                Code::TypeMismatch,
                node,
                format!("a version is a string, but YAML reads this as {}", node.describe()),
            );
            let is_version = Version::parse(quoted.trim_matches('"')).is_some();
            (None, Some(diagnostic.replace(format!("write `{quoted}`"), quoted).safe_if(is_version)))
        }
        _ if Version::parse(text).is_some() => (Some(text.into()), None),
        // Simple Profile's own examples have a major version alone.
        _ if is_lenient(node) && !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            (Some(format!("{text}.0").as_str().into()), None)
        }
        _ => {
            let found = node.as_name().map_or(node.describe().to_owned(), |text| format!("`{text}`"));
            let diagnostic = at(Code::InvalidLiteral, node, format!("{found} is not a version"));
            (
                None,
                Some(
                    diagnostic.note(
                        "a version is MAJOR.MINOR[.FIX[.QUALIFIER[-BUILD]]], such as `\"6.1\"` or `1.0.0.alpha-10`",
                    ),
                ),
            )
        }
    }
}

pub fn text(node: Option<Node<'_>>) -> Option<Text> {
    node.and_then(Node::as_name).map(Text::from)
}

pub fn description(body: Node<'_>) -> Option<Text> {
    body.field_text(Key::Description).map(Text::from)
}

pub fn metadata(body: Node<'_>) -> Map<Value> {
    body.field(Key::Metadata).and_then(|metadata| untyped_value(metadata).as_map().cloned()).unwrap_or_default()
}

/// The value of a keyname of Scarpia, or else of the entry under `metadata` by which a standard file says the same.
pub fn stated<'a>(body: Node<'a>, keyname: Key, entry: &str) -> Option<Node<'a>> {
    body.field(keyname).or_else(|| body.field(Key::Metadata)?.get(entry))
}

/// Whether a node type or template says that it is protected. When in doubt, it is.
pub fn protection(body: Node<'_>) -> Option<bool> {
    Some(stated(body, Key::Protect, "scarpia.protect")?.as_bool() != Some(false))
}
