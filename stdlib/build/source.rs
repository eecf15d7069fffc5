//! Reads the shared source of the 1.x profiles, and cuts one version's types from it.
//!
//! The source is block YAML in 1.3 syntax, with sections in column 0 and types in column 2. A comment on a line of its
//! own is dropped. A comment at the end of a line is a list of markers, which cover the line and its indented block:
//!
//! | Marker | On a type or a section | Further in |
//! |---|---|---|
//! | `since V`, `until V`, `only V`, `except V` | normative there, else of another version | left out elsewhere |
//! | `non-normative` | not normative anywhere | |
//! | `nfv` | left out, but for the NFV profile | |
//! | `short NAME` | one more short name | |

/// The version to cut.
#[derive(Clone, Copy)]
pub struct Version {
    /// The `x` of `1.x`.
    pub minor: u8,
    pub nfv: bool,
}

/// In order of preference, for a short name that two types share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Normative,
    OtherVersion,
    NonNormative,
}

/// One type as one version has it.
pub struct Type<'s> {
    pub section: &'s str,
    pub name: &'s str,
    pub standing: Standing,
    pub short_names: Vec<&'s str>,
    /// Without comments, starting with the line that names the type.
    pub lines: Vec<&'s str>,
}

impl<'s> Type<'s> {
    pub fn parent(&self) -> Option<&'s str> {
        self.lines.iter().find_map(|line| line.strip_prefix("    derived_from: "))
    }

    /// What it declares itself and a path can lead to: the keyname, such as `properties`, and the name under it.
    pub fn members(&self) -> Vec<(&'s str, &'s str)> {
        const GROUPS: [&str; 6] =
            ["properties", "attributes", "capabilities", "requirements", "interfaces", "artifacts"];
        let mut members = Vec::new();
        let mut group = "";
        for line in &self.lines {
            let key = line.trim_start_matches([' ', '-']).split(':').next().unwrap_or_default();
            match line.len() - line.trim_start().len() {
                4 => group = key,
                6 if GROUPS.contains(&group) => members.push((group, key)),
                _ => {}
            }
        }
        members
    }
}

/// What the markers that cover a line say about it.
#[derive(Clone, Default)]
struct Markers<'s> {
    other_version: bool,
    non_normative: bool,
    nfv: bool,
    short_names: Vec<&'s str>,
}

impl<'s> Markers<'s> {
    fn with(mut self, comment: &'s str, version: Version) -> Result<Self, String> {
        for marker in comment.split(',').map(str::trim).filter(|marker| !marker.is_empty()) {
            match marker.split_once(' ').unwrap_or((marker, "")) {
                ("since", bound) => self.other_version |= version.minor < minor(bound)?,
                ("until", bound) => self.other_version |= version.minor > minor(bound)?,
                ("only", bound) => self.other_version |= version.minor != minor(bound)?,
                ("except", bound) => self.other_version |= version.minor == minor(bound)?,
                ("non-normative", "") => self.non_normative = true,
                ("nfv", "") => self.nfv = true,
                ("short", name) if !name.is_empty() => self.short_names.push(name),
                _ => return Err(format!("unknown marker `{marker}`")),
            }
        }
        Ok(self)
    }

    fn standing(&self) -> Standing {
        match (self.non_normative, self.other_version) {
            (true, _) => Standing::NonNormative,
            (false, true) => Standing::OtherVersion,
            (false, false) => Standing::Normative,
        }
    }
}

fn minor(version: &str) -> Result<u8, String> {
    let minor = version.strip_prefix("1.").and_then(|minor| minor.parse().ok());
    minor.filter(|&minor| minor <= 3).ok_or_else(|| format!("unknown version `{version}`"))
}

/// The types of one source file, in its order. An error starts with the line's number.
pub fn cut(source: &str, version: Version) -> Result<Vec<Type<'_>>, String> {
    let mut types: Vec<Type> = Vec::new();
    let mut section = ("", Markers::default());
    // The indentation of the line whose block is being left out.
    let mut skipping = None;
    for (number, line) in (1..).zip(source.lines()) {
        let (line, comment) = line.split_once('#').unwrap_or((line, ""));
        let line = line.trim_end();
        let indent = line.len() - line.trim_start().len();
        if line.is_empty() || skipping.is_some_and(|outer| indent > outer) {
            continue;
        }
        let inherited = if indent == 2 { section.1.clone() } else { Markers::default() };
        let markers = inherited.with(comment, version).map_err(|error| format!("{number}: {error}"))?;
        let left_out = (markers.nfv && !version.nfv) || (markers.other_version && indent > 2);
        skipping = left_out.then_some(indent);
        let name = line.trim_start().trim_end_matches(':');
        match (indent, types.last_mut()) {
            _ if left_out => {}
            (0, _) => section = (name, markers),
            (2, _) => types.push(Type {
                section: section.0,
                name,
                standing: markers.standing(),
                short_names: markers.short_names,
                lines: vec![line],
            }),
            (_, Some(current)) => current.lines.push(line),
            (_, None) => return Err(format!("{number}: this line is in no type")),
        }
    }
    Ok(types)
}
