//! Reads scarpia.toml: the shared options under their own names, with paths that start at its folder.

use std::ops::Range;
use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceError, SourceFile};
use scarpia_grammar::{Limit, Limits, Withheld};
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::DeValue;

use crate::diagnostics::unreadable;
use crate::error::describe;
use crate::files::Mapping;
use crate::settings::{Denial, parse_code, parse_denial, parse_limit, parse_url_prefix};
use crate::{disk, toml_file};

pub const FILE_NAME: &str = "scarpia.toml";
pub const KEYS: [&str; 16] = [
    "allow",
    "allow-in",
    "catalog",
    "defer",
    "deny",
    "import-path",
    "input",
    "inputs",
    "library",
    "limits",
    "locked",
    "map",
    "offline",
    "profile-path",
    "strict",
    "substitute",
];

type Item<'t> = Spanned<DeValue<'t>>;

/// What could be read of scarpia.toml. Its fields mean what those of `Settings` do.
#[derive(Default)]
pub struct Config {
    /// As YAML.
    pub input_values: String,
    pub input_files: Vec<Location>,
    pub defer: Vec<String>,
    pub places: Places,
    pub offline: bool,
    pub locked: bool,
    pub strict: bool,
    pub allow: Vec<Code>,
    /// Codes that are allowed only in a file or a folder.
    pub allow_in: Vec<(Location, Code)>,
    pub deny: Vec<Denial>,
    pub limits: Vec<(Limit, usize)>,
    /// What is wrong with the rest of the file.
    pub errors: Vec<Diagnostic>,
}

/// The settings that say where to look for files.
#[derive(Default)]
pub struct Places {
    pub profile_paths: Vec<Location>,
    pub import_paths: Vec<Location>,
    pub libraries: Vec<Location>,
    pub catalogs: Vec<Location>,
    pub substitutes: Vec<(String, Location)>,
    pub maps: Vec<Mapping>,
}

pub fn read(file: &Location) -> Config {
    let failed = |error| Config { errors: vec![error], ..Config::default() };
    let source = match toml_file::read(file) {
        Ok(Some(source)) => source,
        Ok(None) => return failed(unreadable(Code::InvalidConfig, file, SourceError::NotFound, &Limits::default())),
        Err(error) => return failed(*error),
    };
    of_source(file, source)
}

pub fn of_source(file: &Location, source: Arc<SourceFile>) -> Config {
    let table = match toml_file::parse(&source) {
        Ok(table) => table,
        Err(error) => return Config { errors: vec![*error], ..Config::default() },
    };
    let mut reader = Reader { source: &source, folder: file.folder(), config: Config::default() };
    for (key, value) in &table {
        reader.setting(key.get_ref(), key.span(), value);
    }
    let mut config = reader.config;
    config.errors.sort_by_key(|error| error.span.range.start);
    // A faulty line may be a secret that has slipped out of `[input]`.
    let withheld = Withheld::new(&source);
    config.errors = config.errors.into_iter().map(|error| withheld.without_excerpt(error)).collect();
    config
}

/// One key of a table, with its value.
struct Pair<'v, 't> {
    key: &'v str,
    key_range: Range<usize>,
    value: &'v Item<'t>,
}

struct Reader<'s> {
    source: &'s Arc<SourceFile>,
    folder: Location,
    config: Config,
}

impl Reader<'_> {
    fn setting(&mut self, key: &str, key_range: Range<usize>, value: &Item<'_>) {
        match key {
            "strict" => self.config.strict = self.boolean(value),
            "offline" => self.config.offline = self.boolean(value),
            "locked" => self.config.locked = self.boolean(value),
            "allow" => self.config.allow = self.list(value, parse_code),
            "allow-in" => {
                for Pair { key: path, key_range, value: codes } in self.table(value) {
                    let place = path_from(self.folder.clone())(path).map_err(|problem| {
                        if path.contains('*') {
                            "this must be a file or a folder, not a pattern".into()
                        } else {
                            problem
                        }
                    });
                    let place = self.accept(key_range, place);
                    for code in self.list(codes, parse_code) {
                        self.config.allow_in.extend(place.clone().map(|place| (place, code)));
                    }
                }
            }
            "deny" => self.config.deny = self.list(value, parse_denial),
            "defer" => self.config.defer = self.list(value, |name| Ok(name.to_owned())),
            "profile-path" => self.config.places.profile_paths = self.paths(value),
            "import-path" => self.config.places.import_paths = self.paths(value),
            "library" => self.config.places.libraries = self.paths(value),
            "catalog" => self.config.places.catalogs = self.paths(value),
            "substitute" => {
                for Pair { key: node, value: file, .. } in self.table(value) {
                    if let Some(file) = self.string(file, &path_from(self.folder.clone())) {
                        self.config.places.substitutes.push((node.to_owned(), file));
                    }
                }
            }
            "inputs" if !value.get_ref().is_table() => self.config.input_files = self.paths(value),
            "input" | "inputs" => self.input_values(value),
            "map" => {
                for Pair { key: prefix, key_range, value: folder } in self.table(value) {
                    let prefix = self.accept(key_range, parse_url_prefix(prefix));
                    let folder = self.string(folder, &path_from(self.folder.clone()));
                    if let (Some(prefix), Some(folder)) = (prefix, folder) {
                        self.config.places.maps.push(Mapping::new(&prefix, folder));
                    }
                }
            }
            "limits" => {
                for Pair { key: name, key_range, value: number } in self.table(value) {
                    let limit = self.accept(key_range, parse_limit(name));
                    let amount = integer(number.get_ref()).and_then(|it| usize::try_from(it).ok()).filter(|it| *it > 0);
                    let amount = self.accept(number.span(), amount.ok_or("a limit is a whole number above 0".into()));
                    if let (Some(limit), Some(amount)) = (limit, amount) {
                        self.config.limits.push((limit, amount));
                    }
                }
            }
            _ => {
                let error = self.error(key_range, format!("scarpia.toml has no key `{key}`"));
                self.config.errors.push(error.help(format!("the keys are {}", KEYS.join(", "))).suggest(key, KEYS));
            }
        }
    }

    fn error(&self, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic::new(Code::InvalidConfig, self.source.span(range), message)
    }

    fn accept<T>(&mut self, range: Range<usize>, result: Result<T, String>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => {
                self.config.errors.push(self.error(range, message));
                None
            }
        }
    }

    fn expect<T>(&mut self, value: &Item<'_>, wanted: &str, found: Option<T>) -> Option<T> {
        let mismatch = || format!("expected {wanted}, found a TOML {}", value.get_ref().type_str());
        self.accept(value.span(), found.ok_or_else(mismatch))
    }

    fn boolean(&mut self, value: &Item<'_>) -> bool {
        self.expect(value, "`true` or `false`", value.get_ref().as_bool()).unwrap_or_default()
    }

    fn string<T>(&mut self, value: &Item<'_>, parse: &impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let text = self.expect(value, "a string", value.get_ref().as_str())?;
        self.accept(value.span(), parse(text))
    }

    /// An array of strings, or one string.
    fn list<T>(&mut self, value: &Item<'_>, parse: impl Fn(&str) -> Result<T, String>) -> Vec<T> {
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
        items.iter().filter_map(|item| self.string(item, &parse)).collect()
    }

    fn paths(&mut self, value: &Item<'_>) -> Vec<Location> {
        self.list(value, path_from(self.folder.clone()))
    }

    /// In the order of the file.
    fn table<'v, 't>(&mut self, value: &'v Item<'t>) -> Vec<Pair<'v, 't>> {
        let table = self.expect(value, "a table", value.get_ref().as_table()).into_iter().flatten();
        let mut pairs: Vec<_> =
            table.map(|(key, value)| Pair { key: key.get_ref(), key_range: key.span(), value }).collect();
        pairs.sort_by_key(|pair| pair.key_range.start);
        pairs
    }

    /// Writes the values as an inputs file with each on its own line, so that diagnostics point at the right place.
    fn input_values(&mut self, value: &Item<'_>) {
        for Pair { key: name, key_range, value } in self.table(value) {
            let (line, _) = self.source.line_and_column(key_range.start);
            let yaml = &mut self.config.input_values;
            yaml.extend(std::iter::repeat_n('\n', (line - 1).saturating_sub(yaml.matches('\n').count())));
            let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = if is_bare { name.to_owned() } else { Json::from(name).to_string() };
            yaml.push_str(&format!("{name} : {}\n", to_yaml(value.get_ref())));
        }
    }
}

fn path_from(folder: Location) -> impl Fn(&str) -> Result<Location, String> {
    move |text| {
        let path = disk::path(&folder).join(text);
        let found = path.metadata().and_then(|_| disk::locate(&path));
        found.map_err(|error| format!("cannot read this path: {}", describe(&error)))
    }
}

fn integer(value: &DeValue<'_>) -> Option<i128> {
    value.as_integer().and_then(|number| i128::from_str_radix(number.as_str(), number.radix()).ok())
}

/// On one line. TOML's parser bounds the depth.
fn to_yaml(value: &DeValue<'_>) -> String {
    let quoted = |text: &str| Json::from(text).to_string();
    match value {
        DeValue::String(text) => quoted(text),
        DeValue::Integer(number) => integer(value).map_or_else(|| number.as_str().to_owned(), |it| it.to_string()),
        DeValue::Float(number) => number.as_str().replace("inf", ".inf").replace("nan", ".nan"),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => quoted(&time.to_string()),
        DeValue::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|it| to_yaml(it.get_ref()))).join(", "))
        }
        DeValue::Table(table) => {
            let entries =
                table.iter().map(|(key, value)| format!("{}: {}", quoted(key.get_ref()), to_yaml(value.get_ref())));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
    }
}
