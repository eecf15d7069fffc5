//! The dialects of TOSCA that Scarpia reads.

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
}

impl Dialect {
    pub const ALL: [Dialect; 7] = [
        Self::Simple1_0,
        Self::Nfv1_0,
        Self::Simple1_1,
        Self::Simple1_2,
        Self::Simple1_3,
        Self::Tosca2_0,
        Self::Scarpia1_0,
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
        }
    }

    /// The dialect that a version string names, and whether the string is a standard one.
    pub fn from_version_string(text: &str) -> Option<(Self, bool)> {
        let exact = |text: &str| Self::ALL.into_iter().find(|dialect| dialect.version_string() == text);
        if let Some(number) = text.strip_prefix("http://docs.oasis-open.org/tosca/ns/simple/yaml/") {
            return Some((exact(&format!("tosca_simple_yaml_{}", number.replace('.', "_")))?, true));
        }
        match (exact(text), text) {
            (Some(dialect), _) => Some((dialect, true)),
            (_, "tosca_simple_profile_for_nfv_1_0") => Some((Self::Nfv1_0, true)),
            _ => Some((exact(text.trim()).or_else(|| exact(text.strip_suffix("_0")?))?, false)),
        }
    }

    /// Whether this is Simple Profile 1.x: normative types are implicit, and functions have no `$`.
    #[inline]
    pub fn is_simple_profile(self) -> bool {
        self < Self::Tosca2_0
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialects(u8);

impl Dialects {
    pub const ALL: Self = Self::between(Dialect::Simple1_0, Dialect::Scarpia1_0);

    pub const fn between(first: Dialect, last: Dialect) -> Self {
        Self(((2u16 << last as u8) - (1 << first as u8)) as u8)
    }

    #[inline]
    pub fn contains(self, dialect: Dialect) -> bool {
        self.0 & (1 << dialect as u8) != 0
    }
}
