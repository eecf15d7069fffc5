//! How a service is written down does not change its graph. Every case that compiles is rewritten, with fixed seeds.

mod tree;

use std::collections::BTreeMap;

use fastrand::Rng;
use scarpia_compiler::{Location, SourceFile, compile};
use scarpia_grammar::Limits;
use scarpia_testsuite::case::{self, Case, locate};
use serde_json::Value;

use self::tree::Tree;

type Files = BTreeMap<Location, Vec<u8>>;

/// The IR with no trace of files or positions, and with its entities by id.
fn graph(case: &Case, files: &Files) -> Result<Value, String> {
    let compiled = compile(&locate("main.yaml"), files, &case.options);
    let errors = compiled.diagnostics.iter().filter(|found| found.is_error()).map(|found| found.message.as_str());
    let text = serde_json::to_string(&compiled.ir.ok_or_else(|| Vec::from_iter(errors).join("; "))?).unwrap();
    // The id of a type whose name is taken holds the name of its file.
    let mut ir: Value = serde_json::from_str(&text.replace("@moved.yaml", "@main.yaml")).unwrap();
    ir["manifest"].take();
    forget_places(&mut ir);
    Ok(ir)
}

fn forget_places(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|key, _| !matches!(key.as_str(), "location" | "origin"));
            map.values_mut().for_each(forget_places);
        }
        Value::Array(list) => {
            list.iter_mut().for_each(forget_places);
            list.sort_by_key(|entry| entry["id"].as_str().map(str::to_owned));
        }
        _ => {}
    }
}

fn first_difference(a: &Value, b: &Value) -> String {
    let deeper = match (a, b) {
        (Value::Object(map), Value::Object(other)) => {
            map.keys().chain(other.keys()).find(|key| a[key] != b[key]).map(|key| (key.clone(), &a[key], &b[key]))
        }
        (Value::Array(list), Value::Array(_)) => {
            list.iter().enumerate().find(|(at, it)| b[at] != **it).map(|(at, it)| (at.to_string(), it, &b[at]))
        }
        _ => None,
    };
    deeper.map_or_else(|| format!(" was {a}, and is {b}"), |(step, a, b)| format!("/{step}{}", first_difference(a, b)))
}

/// `rewrite` takes the entry file, and gives the files that replace it, unless it does not apply.
fn keeps_the_graph(rewrite: impl Fn(Tree, &mut Rng) -> Option<Vec<(&'static str, String)>>) {
    let (mut tried, mut faults) = (0, Vec::new());
    for path in case::find("") {
        let case = Case::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let mut files = case.sources();
        let Ok(expected) = graph(&case, &files) else { continue };
        let tree = Tree::parse(&files[&locate("main.yaml")]);
        for seed in 0..3 {
            let Some(written) = rewrite(tree.clone(), &mut Rng::with_seed(seed)) else { continue };
            files.extend(written.into_iter().map(|(name, text)| (locate(name), text.into_bytes())));
            tried += 1;
            let fault = match graph(&case, &files) {
                Ok(found) if found == expected => continue,
                Ok(found) => first_difference(&expected, &found),
                Err(errors) => errors,
            };
            faults.push(format!("{}, seed {seed}: {fault}", path.display()));
            break;
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert!(tried >= 100, "only {tried} rewritings were tried");
}

#[test]
fn restyling() {
    keeps_the_graph(|tree, rng| Some(vec![("main.yaml", tree.write(rng))]));
}

#[test]
fn formatting() {
    keeps_the_graph(|tree, rng| {
        let width = rng.usize(0..150);
        let format = |text: &str| scarpia_format::format(&SourceFile::new("", text), width, &Limits::default());
        let restyled = tree.write(rng);
        let formatted = format(&restyled).unwrap_or_else(|errors| panic!("{errors:?}\n{restyled}"));
        assert_eq!(format(&formatted).ok().as_ref(), Some(&formatted));
        Some(vec![("main.yaml", formatted)])
    });
}

#[test]
fn reordering() {
    keeps_the_graph(|mut tree, rng| {
        tree.shuffle(rng);
        let Tree::Map(sections) = &mut tree else { return None };
        sections.sort_by_key(|(key, _)| key.text() != "tosca_definitions_version");
        Some(vec![("main.yaml", tree.write(rng))])
    });
}

#[test]
fn splitting() {
    keeps_the_graph(|tree, rng| {
        let Tree::Map(sections) = tree else { return None };
        let named = |names: &[&str]| Vec::from_iter(sections.iter().filter(|it| names.contains(&it.0.text())).cloned());
        // What a file imports with a prefix, and the profile that it defines, belong to that file.
        if !named(&["imports", "profile", "namespace"]).is_empty() {
            return None;
        }
        let version = named(&["tosca_definitions_version"]);
        let is_moved = |name: &str| name.ends_with("_types") || matches!(name, "functions" | "repositories");
        let (moved, mut kept): (Vec<_>, Vec<_>) = sections.into_iter().partition(|(key, _)| is_moved(key.text()));
        kept.push((Tree::Plain("imports".into()), Tree::List(vec![Tree::Quoted("moved.yaml".into())])));
        // A file of types alone has in its IR only those that it defines itself.
        let has_service = kept.iter().any(|(key, _)| key.text().ends_with("_template"));
        let files = [("main.yaml", kept), ("moved.yaml", [version, moved].concat())];
        has_service.then(|| files.map(|(name, sections)| (name, Tree::Map(sections).write(rng))).into())
    });
}
