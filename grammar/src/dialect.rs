//! The dialects of TOSCA that Scarpia reads.

/// How OASIS marks the stages of a standard, as in `wd03` or `csd01`.
const DRAFT_STAGES: [&str; 7] = ["wd", "csd", "csprd", "cs", "cos", "os", "draft"];

/// The help for something that only `scarpia_1_1` has.
pub const NEEDS_1_1: &str = "this needs `tosca_definitions_version: scarpia_1_1`";

/// A value of `tosca_definitions_version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    Simple1_0,
    /// Simple Profile 1.0 with the NFV types.
    Nfv1_0,
    Simple1_1,
    Simple1_2,
    Simple1_3,
    Tosca2_0,
    /// TOSCA 2.0 with mutability, handlers and expressions.
    Scarpia1_0,
    /// `scarpia_1_0` with time, collections, a graph that changes, and invariants.
    Scarpia1_1,
}

impl Dialect {
    pub const ALL: [Dialect; 8] = [
        Self::Simple1_0,
        Self::Nfv1_0,
        Self::Simple1_1,
        Self::Simple1_2,
        Self::Simple1_3,
        Self::Tosca2_0,
        Self::Scarpia1_0,
        Self::Scarpia1_1,
    ];

    pub fn version_string(self) -> &'static str {
        match self {
            Self::Simple1_0 => "tosca_simple_yaml_1_0",
            Self::Nfv1_0 => "tosca_simple_profile_for_nfv_1_0_0",
            Self::Simple1_1 => "tosca_simple_yaml_1_1",
            Self::Simple1_2 => "tosca_simple_yaml_1_2",
            Self::Simple1_3 => "tosca_simple_yaml_1_3",
            Self::Tosca2_0 => "tosca_2_0",
            Self::Scarpia1_0 => "scarpia_1_0",
            Self::Scarpia1_1 => "scarpia_1_1",
        }
    }

    /// The name that messages use.
    pub fn title(self) -> &'static str {
        match self {
            Self::Simple1_0 | Self::Nfv1_0 => "TOSCA 1.0",
            Self::Simple1_1 => "TOSCA 1.1",
            Self::Simple1_2 => "TOSCA 1.2",
            Self::Simple1_3 => "TOSCA 1.3",
            Self::Tosca2_0 => "TOSCA 2.0",
            Self::Scarpia1_0 => "`scarpia_1_0`",
            Self::Scarpia1_1 => "`scarpia_1_1`",
        }
    }

    /// The dialect that a version string names, and whether the string is a standard one.
    pub fn from_version_string(text: &str) -> Option<(Self, bool)> {
        let exact = |text: &str| Self::ALL.into_iter().find(|dialect| dialect.version_string() == text);
        let standard = match text.strip_prefix("http://docs.oasis-open.org/tosca/ns/simple/yaml/") {
            Some(number) => exact(&format!("tosca_simple_yaml_{}", number.replace('.', "_"))),
            None if text == "tosca_simple_profile_for_nfv_1_0" => Some(Self::Nfv1_0),
            None => exact(text),
        };
        match standard {
            Some(dialect) => Some((dialect, true)),
            None => Self::from_variant(text).map(|dialect| (dialect, false)),
        }
    }

    /// Reads a string that differs from a standard one in case or punctuation, in the words of the standard's title,
    /// by a patch number of 0, or by the stage of a draft. Any other word or number may mean another language.
    fn from_variant(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let name = text.split_once("://docs.oasis-open.org/").map_or(text.as_str(), |(_, path)| path);
        let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        let mut parts: Vec<&str> = parts.map(|part| part.strip_prefix('v').unwrap_or(part)).collect();
        parts.pop_if(|last| DRAFT_STAGES.contains(&last.trim_end_matches(|c: char| c.is_ascii_digit())));
        let first_number = parts.iter().position(|part| part.starts_with(|c: char| c.is_ascii_digit()))?;
        let (words, numbers) = parts.split_at(first_number);
        let ([major, minor] | [major, minor, "0"]) = numbers else { return None };
        let is_title_word = |word: &&str| ["simple", "profile", "in", "yaml", "for", "nfv", "ns"].contains(word);
        match words {
            ["scarpia"] => match (*major, *minor) {
                ("1", "0") => Some(Self::Scarpia1_0),
                ("1", "1") => Some(Self::Scarpia1_1),
                _ => None,
            },
            ["tosca", title @ ..] if title.iter().all(is_title_word) => {
                match (title.contains(&"nfv"), *major, *minor) {
                    (true, "1", "0") => Some(Self::Nfv1_0),
                    (false, "1", "0") => Some(Self::Simple1_0),
                    (false, "1", "1") => Some(Self::Simple1_1),
                    (false, "1", "2") => Some(Self::Simple1_2),
                    (false, "1", "3") => Some(Self::Simple1_3),
                    (false, "2", "0") => Some(Self::Tosca2_0),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether this is Simple Profile 1.x: normative types are implicit, and functions have no `$`.
    #[inline]
    pub fn is_simple_profile(self) -> bool {
        self < Self::Tosca2_0
    }

    /// Whether this is one of Scarpia's own, which have handlers and expressions.
    #[inline]
    pub fn is_scarpia(self) -> bool {
        self >= Self::Scarpia1_0
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialects(u8);

impl Dialects {
    pub const ALL: Self = Self::between(Dialect::Simple1_0, Dialect::Scarpia1_1);

    pub const fn between(first: Dialect, last: Dialect) -> Self {
        Self(((2u16 << last as u8) - (1 << first as u8)) as u8)
    }

    #[inline]
    pub fn contains(self, dialect: Dialect) -> bool {
        self.0 & (1 << dialect as u8) != 0
    }
}
