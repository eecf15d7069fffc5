//! Reads `samples.txt`, whose header gives the format, and spells each sample out as two TOSCA files.

use std::collections::BTreeMap;
use std::path::Path;

use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::Entity;

pub struct Samples {
    all: Vec<Sample>,
    /// By name, the files that every sample can import.
    pub files: BTreeMap<String, String>,
}

/// A place for the keynames of some entities.
#[derive(Clone, Default)]
struct Place {
    entities: Vec<String>,
    /// A file with `@` where the entity's entries go.
    document: String,
    /// The entries that the entity has anyway.
    given: Vec<String>,
}

pub struct Sample {
    place: Place,
    /// Such as `required: false`.
    entry: String,
    /// Whether it is only for Simple Profile, or only for the later dialects.
    is_simple_profile: Option<bool>,
    /// The diagnostic that the keyname brings or takes away. Without it, the IR must change.
    pub code: Option<String>,
}

impl Samples {
    pub fn read() -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/keynames/samples.txt");
        let text = std::fs::read_to_string(path).unwrap();
        let mut parts = text.split("\n-- ");
        let mut all = Vec::new();
        let mut place = Place::default();
        for line in parts.next().unwrap().lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(names) = line.strip_prefix("== ") {
                place = Place { entities: names.split(' ').map(str::to_owned).collect(), ..Place::default() };
            } else if let Some(line) = line.strip_prefix("| ") {
                place.document += &format!("{line}\n");
            } else if let Some(entry) = line.strip_prefix("+ ") {
                place.given.push(entry.to_owned());
            } else if line == "PROSE" {
                all.push(Sample::parse("description: Some words.", &place));
                all.push(Sample::parse("metadata: { note: Some words. }", &place));
            } else {
                all.push(Sample::parse(line, &place));
            }
        }
        let files = parts.map(|part| part.split_once(" --\n").unwrap());
        Self { all, files: files.map(|(name, text)| (name.to_owned(), format!("{text}\n"))).collect() }
    }

    pub fn find(&self, entity: Entity, keyname: &str, dialect: Dialect) -> Option<&Sample> {
        let entity = format!("{entity:?}");
        self.all.iter().find(|sample| {
            sample.place.entities.contains(&entity)
                && keyname_of(&sample.entry) == keyname
                && sample.is_simple_profile.is_none_or(|wanted| wanted == dialect.is_simple_profile())
        })
    }
}

/// Empty for a short notation.
fn keyname_of(entry: &str) -> &str {
    entry.split_once(": ").map_or("", |(name, _)| name)
}

impl Sample {
    fn parse(line: &str, place: &Place) -> Self {
        let (is_simple_profile, line) = match line.split_once(' ') {
            Some(("1.x", rest)) => (Some(true), rest),
            Some(("2.0", rest)) => (Some(false), rest),
            _ => (None, line),
        };
        let (entry, code) =
            line.split_once(" => ").map_or((line, None), |(entry, code)| (entry, Some(code.to_owned())));
        Self { place: place.clone(), entry: entry.to_owned(), is_simple_profile, code }
    }

    pub fn text_without(&self, dialect: Dialect) -> String {
        self.text(self.place.given.clone(), dialect)
    }

    pub fn text_with(&self, dialect: Dialect) -> String {
        let mut entries = self.place.given.clone();
        entries.retain(|given| keyname_of(given) != keyname_of(&self.entry));
        entries.push(self.entry.clone());
        self.text(entries, dialect)
    }

    fn text(&self, entries: Vec<String>, dialect: Dialect) -> String {
        let is_whole_file = self.place.document.lines().any(|line| line == "@");
        let text = self.place.document.replace('@', &entries.join(if is_whole_file { "\n" } else { ", " }));
        let service = if dialect.is_simple_profile() { "topology_template" } else { "service_template" };
        let mut text = text.replace("SERVICE", service);
        if !text.contains("imports:") {
            text.push_str("imports: [ common.yaml ]\n");
        }
        if !text.contains("tosca_definitions_version") {
            text.insert_str(0, &format!("tosca_definitions_version: {}\n", dialect.version_string()));
        }
        text
    }
}
