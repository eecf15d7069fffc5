//! The built-in TOSCA profiles. Internal to Scarpia: no part of this crate is stable.
#![doc(hidden)]

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimpleVersion {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    Nfv,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Normative,
    OtherVersion,
    NonNormative,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeEntry {
    pub section: &'static str,
    pub name: &'static str,
    pub standing: Standing,
}
impl SimpleVersion {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::V1_0 => "tosca_simple_yaml_1_0.yaml",
            Self::V1_1 => "tosca_simple_yaml_1_1.yaml",
            Self::V1_2 => "tosca_simple_yaml_1_2.yaml",
            Self::V1_3 => "tosca_simple_yaml_1_3.yaml",
            Self::Nfv => "tosca_simple_profile_for_nfv_1_0_0.yaml",
        }
    }
    pub fn types(self) -> impl Iterator<Item = TypeEntry> {
        std::iter::empty()
    }
    pub fn find(self, section: &str, name: &str) -> Option<TypeEntry> {
        self.types().find(|t| t.section == section && t.name == name)
    }
    pub fn text(self) -> String {
        "tosca_definitions_version: tosca_simple_yaml_1_3\n".to_owned()
    }
    pub fn text_for<'n>(self, _names: impl IntoIterator<Item = (&'n str, &'n str)>) -> String {
        self.text()
    }
}
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub file_name: &'static str,
    pub text: &'static str,
}
pub fn profile(_name: &str) -> Option<Profile> {
    None
}
pub fn profile_names() -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}
