//! Names the files and anchors of a site. Whatever a type is called, each name is safe in a path and in a URL.

use std::collections::{BTreeMap, HashMap};

use scarpia_ir::internal::display::hex;

use crate::doc::{Item, Reference};

/// Far below what any file system allows.
const MAX_STEM: usize = 100;

fn is_safe(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_' | '-')
}

/// All are in lower case, so they also differ where case is ignored. The kind keeps one from being `con` or `..`.
pub fn file_names(reference: &Reference<'_>) -> BTreeMap<Item, String> {
    let mut labels: Vec<(&Item, &String)> = reference.labels.iter().collect();
    // Which of two gets the number must not depend on the order of the definitions.
    labels.sort_by_key(|(_, label)| *label);
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut names = BTreeMap::new();
    for (&item, label) in labels {
        let safe = |letter: char| if is_safe(letter) { letter.to_ascii_lowercase() } else { '_' };
        let stem: String = (reference.redact)(label).chars().take(MAX_STEM).map(safe).collect();
        let stem = format!("{}-{stem}", reference.kind(item));
        let count = uses.entry(stem.clone()).or_default();
        *count += 1;
        // No stem has `~`.
        names.insert(item, if *count == 1 { format!("{stem}.html") } else { format!("{stem}~{count}.html") });
    }
    names
}

/// Such as `properties.port`. No two members have the same.
pub fn anchor(section: &str, name: &str) -> String {
    let spelled = |byte: u8| if is_safe(byte.into()) { char::from(byte).into() } else { format!("~{}", hex(&[byte])) };
    format!("{}.{}", section.to_lowercase(), name.bytes().map(spelled).collect::<String>())
}
