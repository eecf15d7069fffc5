//! The types that a Simple Profile 1.x file can name without an import.

use crate::index::{self, Index};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimpleVersion {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    /// 1.0 plus the NFV types.
    Nfv,
}

/// What a type is to one version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Normative,
    /// Normative in another 1.x version only.
    OtherVersion,
    /// Normative in no version.
    NonNormative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeEntry {
    /// Such as `node_types`.
    pub section: &'static str,
    /// The full name, such as `tosca.nodes.Compute`.
    pub name: &'static str,
    pub standing: Standing,
}

impl SimpleVersion {
    /// The name to show for this version's file.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::V1_0 => "tosca_simple_yaml_1_0.yaml",
            Self::V1_1 => "tosca_simple_yaml_1_1.yaml",
            Self::V1_2 => "tosca_simple_yaml_1_2.yaml",
            Self::V1_3 => "tosca_simple_yaml_1_3.yaml",
            Self::Nfv => "tosca_simple_profile_for_nfv_1_0_0.yaml",
        }
    }

    /// Every type that a file of this version can name, whatever its standing.
    pub fn types(self) -> impl Iterator<Item = TypeEntry> {
        self.index().types.iter().map(|ty| ty.entry)
    }

    /// Finds a type by its full name, a short name (`Compute`) or a type-qualified name (`tosca:Compute`).
    pub fn find(self, section: &str, name: &str) -> Option<TypeEntry> {
        let index = self.index();
        index.position(section, name).map(|position| index.types[position].entry)
    }

    /// Whether one of [`Self::types`] derives from that type, and declares the member under a keyname such as `properties`.
    pub fn some_subtype_has(self, ty: TypeEntry, keyname: &str, member: &str) -> bool {
        let index = self.index();
        index.position(ty.section, ty.name).is_some_and(|position| index.some_subtype_has(position, keyname, member))
    }

    /// A complete TOSCA file with all of [`Self::types`]. It is in 1.3 syntax, and mentions types by their full names.
    pub fn text(self) -> String {
        let index = self.index();
        index.text(0..index.types.len())
    }

    /// [`Self::text`] with only the types that these (section, name) pairs [find](Self::find), all that those mention,
    /// and the root type of each section that is left. Other lines become empty, so line numbers stay the same.
    /// Unknown names are ignored.
    pub fn text_for<'n>(self, names: impl IntoIterator<Item = (&'n str, &'n str)>) -> String {
        let index = self.index();
        index.text(names.into_iter().filter_map(|(section, name)| index.position(section, name)))
    }

    fn index(self) -> &'static Index {
        match self {
            Self::V1_0 => &index::V1_0,
            Self::V1_1 => &index::V1_1,
            Self::V1_2 => &index::V1_2,
            Self::V1_3 => &index::V1_3,
            Self::Nfv => &index::NFV,
        }
    }
}
