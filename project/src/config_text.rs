//! scarpia.toml as an editor holds it: takes its text, saved or not, and returns its errors and the names in it.

use std::sync::Arc;

use scarpia_compiler::{Diagnostic, Location, SourceFile};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::route::{Hop, Mention, with};
use toml::Spanned;
use toml::de::DeValue;

pub use crate::config::{FILE_NAME, KEYS};
use crate::{config, toml_file};

pub fn errors(file: &Location, source: &Arc<SourceFile>) -> Vec<Diagnostic> {
    config::of_source(file, source.clone()).errors
}

/// The inputs and the nodes that it names.
pub fn mentions(source: &Arc<SourceFile>) -> Vec<Mention> {
    let Ok(table) = toml_file::parse(source) else { return Vec::new() };
    let inputs = [Hop::Section(Key::Inputs)];
    let mut found = Vec::new();
    for (key, value) in &table {
        match &**key.get_ref() {
            "input" | "inputs" => add_keys(source, value, &inputs, &mut found),
            "defer" => {
                let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
                let mention = |item: &Spanned<DeValue<'_>>| {
                    Some(Mention::new(&inputs, item.get_ref().as_str()?, source.span(item.span())))
                };
                found.extend(items.iter().filter_map(mention));
            }
            "substitute" => {
                for (node, _) in value.get_ref().as_table().into_iter().flatten() {
                    let name = node.get_ref().split('[').next().unwrap_or_default();
                    found.push(Mention::new(&[Hop::Section(Key::NodeTemplates)], name, source.span(node.span())));
                }
            }
            _ => {}
        }
    }
    found
}

/// TOML's parser bounds the depth.
fn add_keys(source: &Arc<SourceFile>, value: &Spanned<DeValue<'_>>, route: &[Hop], found: &mut Vec<Mention>) {
    if let Some(items) = value.get_ref().as_array() {
        items.iter().for_each(|item| add_keys(source, item, &with(route, Hop::Any), found));
    }
    for (key, inner) in value.get_ref().as_table().into_iter().flatten() {
        let mention = Mention::new(route, key.get_ref(), source.span(key.span()));
        add_keys(source, inner, &mention.onward(), found);
        found.push(mention);
    }
}
