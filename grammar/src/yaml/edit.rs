//! Writes new entries into a map, and new text for a scalar, in the style that it has.

use super::{Kind, Node};
use crate::Span;

/// The edit that adds `entries` to the map that `path` leads to from `map`, making the maps on the way.
/// `None` where an edit could change something else too, as behind an alias.
pub fn insertion(mut map: Node<'_>, mut path: &[&str], entries: &[(&str, String)]) -> Option<(Span, String)> {
    while let Some((inner, rest)) = path.split_first().and_then(|(name, rest)| Some((map.get(name)?, rest))) {
        (map, path) = (inner, rest);
    }
    let source = map.document().source();
    if map.kind() != Kind::Map
        || map.is_shared()
        || map.entries().any(|(key, _)| !map.range().contains(&key.range().start))
    {
        return None;
    }
    let lines = entries.iter().map(|(name, value)| format!("{}: {value}", key_text(name)));
    let first_key = map.entries().next().map(|(key, _)| key.range().start);
    if map.is_flow() {
        let inner = path
            .iter()
            .rfold(lines.collect::<Vec<_>>().join(", "), |inner, name| format!("{}: {{ {inner} }}", key_text(name)));
        let start = first_key.unwrap_or(map.range().start + 1);
        return Some((
            source.span(start..start),
            if first_key.is_some() { format!("{inner}, ") } else { format!(" {inner} ") },
        ));
    }
    // After the last entry and any comment on its line.
    let rest = &source.text()[map.range().end..];
    let end = rest.find(['\r', '\n']).map_or(source.text().len(), |at| map.range().end + at);
    let line_end = source.line_end();
    let margin = source.line_and_column(first_key?).1 - 1;
    let heads = path.iter().enumerate().map(|(depth, name)| (depth, format!("{}:", key_text(name))));
    let all = heads.chain(lines.map(|line| (path.len(), line)));
    Some((
        source.span(end..end),
        all.map(|(depth, line)| format!("{line_end}{}{line}", " ".repeat(margin + depth * 2))).collect(),
    ))
}

impl Node<'_> {
    /// How to write another name in the place of this one. It keeps the quotes, which a JSON file needs.
    pub fn respelled(self, name: &str) -> String {
        let is_plain = super::plain_kind(name) == Kind::String
            && !name.starts_with(['-', ' '])
            && !name.ends_with(' ')
            && name.chars().all(|c| c.is_alphanumeric() || "_-./$ ".contains(c));
        match self.span().text().chars().next() {
            Some('"') => format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
            Some(first) if first != '\'' && is_plain => name.to_owned(),
            _ => format!("'{}'", name.replace('\'', "''")),
        }
    }
}

/// A name as a key, in quotes if it needs them.
pub fn key_text(name: &str) -> String {
    let is_plain =
        super::plain_kind(name) == Kind::String && name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "''")) }
}
