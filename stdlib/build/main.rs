//! Cuts each 1.x version from profiles/simple-1.x, and writes its index as Rust, so that none of this costs run time.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use source::{Type, Version};

const SOURCES: &str = "profiles/simple-1.x";

const VERSIONS: [(&str, Version); 5] = [
    ("V1_0", Version { minor: 0, nfv: false }),
    ("V1_1", Version { minor: 1, nfv: false }),
    ("V1_2", Version { minor: 2, nfv: false }),
    ("V1_3", Version { minor: 3, nfv: false }),
    ("NFV", Version { minor: 0, nfv: true }),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCES}");
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(SOURCES)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            files.insert(path.display().to_string(), fs::read_to_string(&path)?);
        }
    }
    let mut code = String::new();
    for (name, version) in VERSIONS {
        let mut types = Vec::new();
        for (path, text) in &files {
            types.extend(source::cut(text, version).map_err(|error| format!("{path}:{error}"))?);
        }
        types.sort_by_key(|ty| (ty.section, ty.standing));
        let rows = type_rows(&types)?;
        let names = name_rows(&types);
        code += &format!("pub static {name}: Index = Index {{ types: &[\n{rows}], names: &[\n{names}] }};\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("index.rs"), code)?)
}

fn type_rows(types: &[Type]) -> Result<String, String> {
    let mut rows = String::new();
    for ty in types {
        let Type { section, name, standing, lines, .. } = ty;
        let entry = format!("TypeEntry {{ section: {section:?}, name: {name:?}, standing: Standing::{standing:?} }}");
        let text = lines.join("\n") + "\n\n";
        let needs = Vec::from_iter(needs(ty, types)?);
        let lines = lines.len() + 1;
        let parent = ty.parent().and_then(|parent| types.iter().position(|other| other.name == parent));
        let members = ty.members();
        rows += &format!("Type {{ entry: {entry}, text: {text:?}, lines: {lines}, needs: &{needs:?}, ");
        rows += &format!("parent: {parent:?}, members: &{members:?} }},\n");
    }
    Ok(rows)
}

/// The positions of the types that `ty` mentions, and of its section's root.
fn needs(ty: &Type, types: &[Type]) -> Result<BTreeSet<usize>, String> {
    let root = format!("tosca.{}.Root", split_name(ty.name).0);
    let words = ty.lines[1..].iter().flat_map(|line| line.split([' ', ',']));
    let mentioned = words.filter(|word| word.starts_with("tosca.")).chain([root.as_str()]);
    let position = |name| types.iter().position(|other| other.name == name);
    mentioned.map(|name| position(name).ok_or_else(|| format!("`{}` needs the unknown `{name}`", ty.name))).collect()
}

/// Splits `tosca.nodes.network.Port` into `nodes` and `network.Port`.
fn split_name(name: &str) -> (&str, &str) {
    name.trim_start_matches("tosca.").split_once('.').unwrap_or(("", name))
}

/// Every name of every type, sorted. Within a section `types` is in order of standing, so the best claim wins.
fn name_rows(types: &[Type]) -> String {
    let mut names = BTreeMap::new();
    for (position, ty) in types.iter().enumerate() {
        let short = split_name(ty.name).1;
        let shorter = short.trim_start_matches("network.").trim_start_matches("nfv.");
        for name in [ty.name, short, shorter].iter().chain(&ty.short_names) {
            names.entry((*name, ty.section)).or_insert(position);
        }
    }
    names.iter().map(|((name, section), position)| format!("({name:?}, {section:?}, {position}),\n")).collect()
}
