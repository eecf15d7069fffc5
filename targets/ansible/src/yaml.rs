//! Writes values as YAML that Ansible reads back exactly. No library here writes the tag `!unsafe`,
//! which is what keeps Ansible from taking text for a template.

use std::fmt::Write;

/// A value in the playbook.
#[derive(Clone)]
pub(crate) enum Field {
    /// Ansible must take it as it is.
    Data(serde_json::Value),
    /// Our own Jinja, which Ansible evaluates.
    Template(String),
}

impl Field {
    /// The value on one line.
    pub fn to_yaml(&self) -> String {
        use serde_json::Value as Json;
        match self {
            Self::Template(code) => quoted(code),
            // Under the tag, Ansible reads a quoted "5" as a number. So only text that needs it gets it.
            Self::Data(Json::String(text)) if text.contains('{') || text.starts_with('#') => {
                format!("!unsafe {}", quoted(text))
            }
            Self::Data(Json::String(text)) => quoted(text),
            Self::Data(Json::Array(items)) => {
                let items: Vec<_> = items.iter().map(|item| Self::Data(item.clone()).to_yaml()).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Data(Json::Object(_)) => unreachable!("maps go into the playbook as JSON text"),
            Self::Data(scalar) => scalar.to_string(),
        }
    }
}

/// A string in ASCII. JSON's own escapes will not do, since YAML has no surrogate pairs.
fn quoted(text: &str) -> String {
    let mut yaml = String::with_capacity(text.len() + 2);
    yaml.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => yaml.extend(['\\', c]),
            '\n' => yaml.push_str("\\n"),
            ' '..='~' => yaml.push(c),
            _ => _ = write!(yaml, "\\U{:08X}", u32::from(c)),
        }
    }
    yaml.push('"');
    yaml
}
