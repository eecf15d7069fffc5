//! Reads scarpia.toml: the shared options under their own names, with paths that start at its folder.

use std::ops::Range;
use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceFile};
use scarpia_grammar::Limits;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Settings, unreadable};
use crate::files::disk;
use crate::shared;

pub const FILE_NAME: &str = "scarpia.toml";
const KEYS: [&str; 15] = [
    "allow",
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

/// The settings that could be read, and the errors in the rest.
pub(super) fn read(file: &Location) -> (Settings, Vec<Diagnostic>) {
    let limits = Limits::default();
    let source = match disk::read(disk::path(file), scarpia_grammar::Limit::FileSize, &limits) {
        Ok(bytes) => SourceFile::decode(file.to_string(), bytes),
        Err(error) => return (Settings::default(), vec![unreadable(Code::InvalidConfig, file, error, &limits)]),
    };
    let (source, errors) = (source.0, Vec::from_iter(source.1));
    let mut reader = Reader { source: &source, folder: file.folder(), settings: Settings::default(), errors };
    match parse_toml(&source) {
        _ if !reader.errors.is_empty() => {}
        Ok(table) => table.iter().for_each(|(key, value)| reader.setting(key.get_ref(), key.span(), value)),
        Err(error) => reader.errors.push(*error),
    }
    reader.errors.sort_by_key(|error| error.span.range.start);
    (reader.settings, reader.errors)
}

pub(crate) fn parse_toml(source: &Arc<SourceFile>) -> Result<DeTable<'_>, Box<Diagnostic>> {
    DeTable::parse(source.text()).map(Spanned::into_inner).map_err(|error| {
        let message = format!("this is not valid TOML: {}", error.message());
        Box::new(Diagnostic::new(Code::InvalidConfig, source.span(error.span().unwrap_or(0..0)), message))
    })
}

struct Reader<'s> {
    source: &'s Arc<SourceFile>,
    folder: Location,
    settings: Settings,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn setting(&mut self, key: &str, key_range: Range<usize>, value: &Item<'_>) {
        match key {
            "strict" => self.settings.strict = self.boolean(value),
            "offline" => self.settings.offline = self.boolean(value),
            "locked" => self.settings.locked = self.boolean(value),
            "allow" => self.settings.allow = self.list(value, shared::code),
            "deny" => self.settings.deny = self.list(value, shared::denial),
            "defer" => self.settings.defer = self.list(value, |name| Ok(name.to_owned())),
            "profile-path" => self.settings.profile_paths = self.paths(value),
            "import-path" => self.settings.import_paths = self.paths(value),
            "library" => self.settings.libraries = self.paths(value),
            "catalog" => self.settings.catalogs = self.paths(value),
            "substitute" => {
                for (node, _, file) in self.table(value) {
                    let file = self.string(file, &path_from(self.folder.clone()));
                    self.settings.substitutes.extend(file.map(|file| (node.to_owned(), file)));
                }
            }
            "inputs" if !value.get_ref().is_table() => self.settings.input_files = self.paths(value),
            "input" | "inputs" => self.input_values(value),
            "map" => {
                for (prefix, range, folder) in self.table(value) {
                    let prefix = self.accept(range, shared::url_prefix(prefix));
                    let folder = self.string(folder, &path_from(self.folder.clone()));
                    self.settings.maps.extend(prefix.zip(folder));
                }
            }
            "limits" => {
                for (name, range, number) in self.table(value) {
                    let limit = self.accept(range, shared::limit_name(name));
                    let amount = integer(number.get_ref()).and_then(|it| usize::try_from(it).ok()).filter(|it| *it > 0);
                    let amount = self.accept(number.span(), amount.ok_or("a limit is a whole number above 0".into()));
                    self.settings.limits.extend(limit.zip(amount));
                }
            }
            _ => {
                let error = self.error(key_range, format!("scarpia.toml has no key `{key}`"));
                self.errors.push(error.help(format!("the keys are {}", KEYS.join(", "))).suggest(key, KEYS));
            }
        }
    }

    fn error(&self, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic::new(Code::InvalidConfig, self.source.span(range), message)
    }

    fn accept<T>(&mut self, range: Range<usize>, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.errors.push(self.error(range, message))).ok()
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
    fn table<'v, 't>(&mut self, value: &'v Item<'t>) -> Vec<(&'v str, Range<usize>, &'v Item<'t>)> {
        let table = self.expect(value, "a table", value.get_ref().as_table()).into_iter().flatten();
        let mut entries: Vec<_> = table.map(|(key, value)| (&**key.get_ref(), key.span(), value)).collect();
        entries.sort_by_key(|(_, range, _)| range.start);
        entries
    }

    /// Writes the values as an inputs file with each on its own line, so that diagnostics point at the right place.
    fn input_values(&mut self, value: &Item<'_>) {
        for (name, range, value) in self.table(value) {
            let (line, _) = self.source.line_and_column(range.start);
            let yaml = &mut self.settings.input_values;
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
        found.map_err(|error| format!("cannot read `{text}`: {}", crate::failure::describe(&error)))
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
