//! What the result calls the types that Simple Profile has built in, and where it finds them.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_compiler::internal::survey::{FileId, Model, Namespace, TypeId};
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::{Limits, SourceFile, ToscaFile};
use scarpia_stdlib::SimpleVersion;

use crate::facts::Facts;

pub const PROFILE: &str = "org.oasis-open.simple:2.0";

/// The data types of Simple Profile that TOSCA 2.0 leaves to profiles, with their names there.
const DATA_TYPES: [(TypeId, &str); 5] = [
    (TypeId::SIZE, "Scalar.Size"),
    (TypeId::FREQUENCY, "Scalar.Frequency"),
    (TypeId::TIME, "Scalar.Time"),
    (TypeId::BITRATE, "Scalar.Bitrate"),
    (TypeId::RANGE, "Range"),
];

/// Where the normative types come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normative {
    /// The Simple Profile for TOSCA 2.0. The support file has those that it lacks.
    Profile,
    /// The support file, which has them under their old names and with their old definitions.
    Upgraded,
    /// The support file, which stays Simple Profile. Only then do imports that are not upgraded see the same types.
    Shared,
}

/// What a file has to import to see a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Profile,
    /// The one file that an upgrade may add.
    Support,
    File(FileId),
}

pub struct Names {
    pub normative: Normative,
    /// The types whose name changes.
    pub renamed: BTreeMap<TypeId, Renamed>,
    /// All types of the profile, if it is used, by the noun for their kind.
    pub of_profile: BTreeMap<&'static str, BTreeSet<String>>,
}

pub struct Renamed {
    pub name: String,
    pub home: Home,
}

impl Names {
    /// `None` if the service gives a name of the profile, or a normative one, a meaning of its own.
    pub fn new(facts: &Facts<'_, '_>, normative: Normative) -> Option<Self> {
        let model = facts.model;
        let mut names = Self { normative, renamed: BTreeMap::new(), of_profile: BTreeMap::new() };
        if normative == Normative::Shared {
            return Some(names);
        }
        for (id, name) in DATA_TYPES.into_iter().filter(|(id, _)| *id != TypeId::RANGE || !facts.has_endless_range()) {
            let mut name = name.to_owned();
            while is_defined(model, TypeKind::Data, &name) {
                name.insert_str(0, "tosca.");
            }
            names.renamed.insert(id, Renamed { name, home: Home::Support });
        }
        if normative == Normative::Profile {
            names.use_profile(facts)?;
        }
        Some(names)
    }

    fn use_profile(&mut self, facts: &Facts<'_, '_>) -> Option<()> {
        let model = facts.model;
        let (builtin, version) = facts.survey.program.normative?;
        let source = SourceFile::new(PROFILE, scarpia_stdlib::profile(PROFILE)?.text);
        let profile = ToscaFile::parse_text(&source, &Limits::default());
        let root = profile.root()?;
        let offered = |kind| root.section(Key::Types(kind)).map(|(name, _)| name.text());
        if TypeKind::ALL.into_iter().any(|kind| offered(kind).any(|name| is_defined(model, kind, name))) {
            return None;
        }
        self.of_profile = TypeKind::ALL.map(|kind| (kind.noun(), offered(kind).map(str::to_owned).collect())).into();
        for renamed in self.renamed.values_mut() {
            if offered(TypeKind::Data).any(|name| name == renamed.name) {
                renamed.home = Home::Profile;
            }
        }
        for id in model.type_ids().filter(|id| model[*id].declared.is_some_and(|(file, _)| file == builtin)) {
            let own = &model[id];
            if model.normative_type(own.kind, own.name) != Some(id) {
                return None;
            }
            let name = name_in_profile(own.name, version);
            if let Some(name) = name.filter(|name| offered(own.kind).any(|offered| offered == *name)) {
                self.renamed.insert(id, Renamed { name: name.to_owned(), home: Home::Profile });
            }
        }
        Some(())
    }

    /// Whether this is the root of a kind of type that has none in the profile.
    pub fn is_needless_root(&self, model: &Model<'_>, id: TypeId) -> bool {
        self.normative == Normative::Profile
            && !self.renamed.contains_key(&id)
            && model[id].name.ends_with(".Root")
            && model[id].key_node().is_some_and(|key| model.scopes.is_builtin(key))
    }
}

fn is_defined(model: &Model<'_>, kind: TypeKind, name: &str) -> bool {
    !model.scopes.all_named(Namespace::Type(kind), name).is_empty()
}

/// The name that a normative type would have in the profile. No two types of one version get the same.
fn name_in_profile(full_name: &str, version: SimpleVersion) -> Option<&str> {
    let (_, short) = full_name.strip_prefix("tosca.")?.split_once('.')?;
    let is_before_1_2 = !matches!(version, SimpleVersion::V1_2 | SimpleVersion::V1_3);
    Some(match full_name {
        "tosca.interfaces.node.lifecycle.Standard" => "Lifecycle.Standard",
        "tosca.interfaces.relationship.Configure" => "Relationship.Configure",
        // Until 1.2 it is `Container` that has a host's resources, and storage has other names.
        "tosca.capabilities.Container" if is_before_1_2 => "Compute",
        "tosca.nodes.BlockStorage" if is_before_1_2 => "Storage.BlockStorage",
        "tosca.nodes.ObjectStorage" if is_before_1_2 => "Storage.ObjectStorage",
        "tosca.capabilities.Compute" if is_before_1_2 => return None,
        _ if is_before_1_2 && short.starts_with("Storage.") => return None,
        _ => short.strip_prefix("network.").unwrap_or(short),
    })
}
