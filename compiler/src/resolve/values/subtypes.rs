//! Looks for a member among the subtypes of a type, for a path to an entity whose own type is not known yet.

use scarpia_grammar::Code;

use super::Evaluator;
use crate::declare::{Layout, TypeId};

/// Where a type declares a member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Properties,
    Attributes,
    Capabilities,
    Requirements,
    Interfaces,
    Artifacts,
}

impl Section {
    /// A property can be read as an attribute.
    pub const VALUES: &[Self] = &[Self::Attributes, Self::Properties];

    /// Those in which a member was sought, by the code that says that it is missing.
    pub fn sought(code: Code) -> &'static [Self] {
        match code {
            Code::UnknownProperty => &[Self::Properties],
            Code::UnknownAttribute => Self::VALUES,
            Code::UnknownCapability => &[Self::Capabilities],
            Code::UnknownRequirement => &[Self::Requirements],
            Code::UnknownInterface => &[Self::Interfaces],
            _ => &[Self::Artifacts],
        }
    }

    fn keyname(self) -> &'static str {
        match self {
            Self::Properties => "properties",
            Self::Attributes => "attributes",
            Self::Capabilities => "capabilities",
            Self::Requirements => "requirements",
            Self::Interfaces => "interfaces",
            Self::Artifacts => "artifacts",
        }
    }

    fn has(self, layout: &Layout<'_>, name: &str) -> bool {
        match self {
            Self::Properties => layout.properties.get(name).is_some(),
            Self::Attributes => layout.attributes.get(name).is_some(),
            Self::Capabilities => layout.capabilities.get(name).is_some(),
            Self::Requirements => layout.requirements.get(name).is_some(),
            Self::Interfaces => layout.interfaces.get(name).is_some(),
            Self::Artifacts => layout.artifacts.get(name).is_some(),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn some_subtype_has(&mut self, bound: TypeId, sections: &[Section], name: &'a str) -> bool {
        sections.iter().any(|section| self.some_subtype_has_in(bound, *section, name))
    }

    fn some_subtype_has_in(&mut self, bound: TypeId, section: Section, name: &'a str) -> bool {
        let model = self.model;
        *self.known.subtype_members.entry((bound, section, name)).or_insert_with(|| {
            let is_builtin = |id: TypeId| model[id].key_node().is_some_and(|key| model.scopes.is_builtin(key));
            // Only the normative types that a file mentions are in the model.
            let version = model.scopes.normative.map(|(_, version)| version).filter(|_| is_builtin(bound));
            let normative = version.and_then(|version| version.find(model[bound].kind.section(), model[bound].name));
            if version.zip(normative).is_some_and(|(version, ty)| version.some_subtype_has(ty, section.keyname(), name))
            {
                return true;
            }
            let has_member = |id: &TypeId| section.has(&model[*id].layout, name);
            let mut owners = model.type_ids().filter(|id| model.is_subtype(*id, bound)).filter(has_member).peekable();
            let is_found = owners.peek().is_some();
            self.report.relies_on_loaded_builtins |= is_found && owners.all(is_builtin);
            is_found
        })
    }
}
