//! The Kubernetes profile, and the part of it that a service needs. It has hundreds of types, and most use a few.

use std::collections::HashMap;

use crate::Profile;

/// The name by which it is imported.
pub const NAME: &str = "scarpia.kubernetes:1.34";

pub const PROFILE: Profile = Profile {
    file_name: "scarpia_kubernetes_1_34.yaml",
    text: include_str!("../profiles/scarpia_kubernetes_1_34.yaml"),
};

/// The sections that are cut. They come last, and an empty line ends each of their types.
const SECTIONS: [&str; 2] = ["data_types:\n", "node_types:\n"];

/// How the line of an optional field ends, unless it is immutable.
const OPTIONAL: &str = ", required: false }\n";

struct Type {
    section: usize,
    name: &'static str,
    /// With the empty line after it.
    text: &'static str,
}

impl Type {
    /// Its text, in which each optional field that is not wanted has the type `Any`, and so needs no other.
    fn text_with(&self, is_wanted: &dyn Fn(&str) -> bool) -> String {
        let mut text = String::with_capacity(self.text.len());
        for line in self.text.split_inclusive('\n') {
            match line.strip_suffix(OPTIONAL).and_then(|rest| rest.split_once(':')) {
                Some((name, _)) if self.section == 0 && !is_wanted(name.trim_matches([' ', '"'])) => {
                    text.extend([name, ": { type: Any", OPTIONAL]);
                }
                _ => text.push_str(line),
            }
        }
        text
    }
}

/// The types that the text of one mentions, each with its section. Built-in types are among them.
fn needs(section: usize, text: &str) -> impl Iterator<Item = (usize, &str)> {
    let after = move |key| text.split(key).skip(1).filter_map(|rest| rest.split([',', ' ', '\n']).next());
    let parent = after("derived_from: ").map(move |name| (section, name));
    after("type: ").map(|name| (0, name)).chain(parent)
}

/// What comes before the data types. It is a profile by itself.
pub fn header() -> &'static str {
    PROFILE.text.split_once(SECTIONS[0]).map_or(PROFILE.text, |(header, _)| header)
}

fn types() -> Vec<Type> {
    let mut section = 0;
    let mut types = Vec::new();
    for mut text in PROFILE.text[header().len()..].split_inclusive("\n\n") {
        if let Some(at) = SECTIONS.iter().position(|heading| text.starts_with(heading)) {
            section = at;
            text = &text[SECTIONS[at].len()..];
        }
        let name = text.trim_start().split(':').next().unwrap_or_default();
        types.push(Type { section, name, text });
    }
    types
}

/// The profile with the types of these names and all that they need, each on the lines that it always has.
/// An optional field of a data type keeps its name, but keeps its type only if it is wanted.
///
/// It gives `None` if one of `required` is not there, so that a message about it can look at every name.
pub fn text_for<'n>(
    required: impl Iterator<Item = &'n str>,
    optional: impl Iterator<Item = &'n str>,
    is_wanted_field: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let types = types();
    let positions: HashMap<(usize, &str), usize> = types.iter().map(|it| (it.section, it.name)).zip(0..).collect();
    let named = |name: &str| [0, 1].map(|section| positions.get(&(section, name)).copied()).into_iter().flatten();
    let mut pending: Vec<usize> = optional.flat_map(named).collect();
    for name in required {
        let count = pending.len();
        pending.extend(named(name));
        if pending.len() == count && !header().contains(&format!("\n  {name}:")) {
            return None;
        }
    }
    let mut kept: Vec<Option<String>> = vec![None; types.len()];
    while let Some(at) = pending.pop() {
        if kept[at].is_none() {
            let text = types[at].text_with(is_wanted_field);
            pending.extend(needs(types[at].section, &text).filter_map(|key| positions.get(&key).copied()));
            kept[at] = Some(text);
        }
    }

    let mut text = header().to_owned();
    for (section, heading) in SECTIONS.iter().enumerate() {
        let members = types.iter().zip(&kept).filter(|(it, _)| it.section == section);
        text.push_str(if members.clone().any(|(_, kept)| kept.is_some()) { heading } else { "\n" });
        for (it, kept) in members {
            if let Some(kept) = kept {
                text.push_str(kept);
            } else {
                text.extend(std::iter::repeat_n('\n', it.text.bytes().filter(|byte| *byte == b'\n').count()));
            }
        }
    }
    Some(text)
}
