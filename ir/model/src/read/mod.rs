//! Reads a document from JSON or YAML text. A wrong version is reported before a wrong shape.

#[cfg(feature = "yaml")]
pub(crate) mod untouched;
#[cfg(feature = "yaml")]
mod yaml;

use std::fmt;

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use crate::version::Feature;
use crate::{IR_VERSION, Ir, Text, Value};

/// The deepest that a document may nest. An expression takes two levels for each call.
pub(crate) const MAX_DEPTH: usize = 1024;
/// Enough to read [`MAX_DEPTH`] levels in a build with no optimization.
const DEEP_STACK_BYTES: usize = 64 << 20;

/// Why a text is not a document that this crate reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub(crate) message: String,
    pub(crate) position: Option<(usize, usize)>,
    pub(crate) pointer: String,
    pub(crate) is_version: bool,
}

impl ReadError {
    /// The line of the fault, from 1, if it has one.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|(line, _)| line)
    }

    /// The column of the fault, from 1 and in characters, if it has one.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|(_, column)| column)
    }

    fn new(message: &str, position: Option<(usize, usize)>) -> Self {
        let message = position.and_then(|_| message.rsplit_once(" at line ")).map_or(message, |(message, _)| message);
        Self { message: without_value(message), position, pointer: String::new(), is_version: false }
    }
}

/// The message, and the JSON pointer of a wrong shape. It has no line or column, and no value from the document.
impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.pointer.is_empty() { Ok(()) } else { write!(f, " (at {})", self.pointer) }
    }
}

impl std::error::Error for ReadError {}

/// Serde quotes the value that it did not expect, which may be a secret, and names Rust's types.
fn without_value(message: &str) -> String {
    let parts = message.split_once("invalid type: ").or_else(|| message.split_once("invalid value: "));
    let Some((found, expected)) = parts.and_then(|(_, rest)| rest.rsplit_once(", expected ")) else {
        return message.to_owned();
    };
    let found = match found.split(['"', '`']).next().unwrap_or_default().trim_end() {
        "sequence" => "a list",
        "map" => "a map",
        "string" => "a string",
        "boolean" => "a boolean",
        "integer" => "an integer",
        "floating point" => "a float",
        "unit value" | "null" => "null",
        _ => "something else",
    };
    let expected = match expected {
        "u32" | "u64" => "a whole number, 0 or more",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") => "a map",
        _ => expected,
    };
    format!("expected {expected}, found {found}")
}

impl Ir {
    /// Reads JSON. It skips unknown fields and refuses an unknown major version.
    /// It checks nothing but the shape: [`verify`](crate::verify) checks the rest.
    pub fn from_json(bytes: &[u8]) -> Result<Ir, ReadError> {
        Source::Json(bytes).read()
    }

    /// Reads YAML, as [`Ir::from_json`] reads JSON.
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Result<Ir, ReadError> {
        untouched::read(text).map_or_else(|| Source::Yaml(text).read(), Ok)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'t> {
    Json(&'t [u8]),
    #[cfg(feature = "yaml")]
    Yaml(&'t str),
}

#[derive(serde::Deserialize)]
struct Versioned {
    ir_version: Value,
    #[serde(default)]
    requires: Vec<Text>,
}

impl Source<'_> {
    pub fn read(self) -> Result<Ir, ReadError> {
        match self.parse::<Ir>() {
            Ok(ir) => check_version(&ir.ir_version, &ir.requires).map(|()| ir),
            Err(error) => match self.parse::<Versioned>() {
                Ok(Versioned { ir_version: Value::String(version), requires }) => {
                    check_version(&version, &requires).and(Err(error))
                }
                _ => Err(error),
            },
        }
    }

    pub fn parse<T: DeserializeOwned + Send>(self) -> Result<T, ReadError> {
        match self {
            Self::Json(bytes) => match decode_utf16(bytes) {
                Some(text) => parse_json(text.as_bytes()),
                None => parse_json(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
            },
            #[cfg(feature = "yaml")]
            Self::Yaml(text) => yaml::parse_yaml(text.strip_prefix('\u{FEFF}').unwrap_or(text)),
        }
    }
}

pub(crate) fn check_version(version: &str, requires: &[Text]) -> Result<(), ReadError> {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let message = match version.split_once('.').filter(|(major, minor)| is_number(major) && is_number(minor)) {
        Some(("1" | "2", _)) => return check_features(requires),
        Some(_) => format!("unsupported IR version {version}: this reader takes versions 1.x and 2.x"),
        None => format!("the IR version is not of the form MAJOR.MINOR, such as \"{IR_VERSION}\""),
    };
    Err(ReadError { message, position: None, pointer: "/ir_version".into(), is_version: true })
}

fn check_features(requires: &[Text]) -> Result<(), ReadError> {
    let Some(position) = requires.iter().position(|name| Feature::from_name(name).is_none()) else { return Ok(()) };
    let message =
        format!("the document needs the feature `{}`, which this reader lacks", requires[position].escape_debug());
    Err(ReadError { message, position: None, pointer: format!("/requires/{position}"), is_version: true })
}

/// The text, if a byte-order mark says that it is UTF-16, as PowerShell's `>` saves it.
fn decode_utf16(bytes: &[u8]) -> Option<String> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xFF, 0xFE, rest @ ..] => (u16::from_le_bytes, rest),
        [0xFE, 0xFF, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return None,
    };
    let (pairs, []) = rest.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn parse_json<T: DeserializeOwned + Send>(bytes: &[u8]) -> Result<T, ReadError> {
    // Text that is known to be UTF-8 is not checked again for each string.
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let before = &bytes[..error.valid_up_to()];
        let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
        ReadError::new("the text is not UTF-8", Some((line, column_after(before) + 1)))
    })?;
    match serde_json::from_str(text) {
        Ok(parsed) => Ok(parsed),
        Err(_) if depth(bytes) > MAX_DEPTH => Err(too_deep()),
        Err(error) => std::thread::scope(|scope| {
            let deep = std::thread::Builder::new().stack_size(DEEP_STACK_BYTES);
            let outcome =
                deep.spawn_scoped(scope, || parse_json_carefully(text)).ok().and_then(|deep| deep.join().ok());
            outcome.unwrap_or_else(|| Err(json_error(text, &error)))
        }),
    }
}

/// The second try: it goes past serde_json's own limit of 128 levels, and keeps track of where it is.
fn parse_json_carefully<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let parsed = serde_path_to_error::deserialize(&mut reader).map_err(|error| ReadError {
        pointer: if error.inner().is_data() { pointer(error.path()) } else { String::new() },
        ..json_error(text, error.inner())
    })?;
    reader.end().map(|()| parsed).map_err(|error| json_error(text, &error))
}

fn json_error(text: &str, error: &serde_json::Error) -> ReadError {
    let line = error.line().checked_sub(1).and_then(|at| text.split('\n').nth(at));
    let column = |line: &str| column_after(&line.as_bytes()[..error.column().min(line.len())]).max(1);
    ReadError::new(&error.to_string(), line.map(|line| (error.line(), column(line))))
}

/// The number of characters on the last line.
fn column_after(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|byte| **byte != b'\n').filter(|byte| **byte & 0xC0 != 0x80).count()
}

fn depth(json: &[u8]) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    let mut in_string = false;
    let mut escaped = false;
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

pub(crate) fn too_deep() -> ReadError {
    ReadError::new(&format!("the document nests more than {MAX_DEPTH} levels deep"), None)
}

fn pointer(path: &serde_path_to_error::Path) -> String {
    let mut pointer = String::new();
    for segment in path {
        match segment {
            Segment::Seq { index } => push_segment(&mut pointer, &index.to_string()),
            Segment::Map { key } | Segment::Enum { variant: key } => push_segment(&mut pointer, key),
            Segment::Unknown => break,
        }
    }
    pointer
}

/// Adds one step to a JSON pointer.
pub(crate) fn push_segment(pointer: &mut String, key: &str) {
    pointer.push('/');
    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
}
