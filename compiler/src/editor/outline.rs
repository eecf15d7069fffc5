//! The definitions of one file, from its text alone.

use std::ops::Range;

use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Key, Shape, TypeKind};

use super::repair::{Draft, dialect_of, repair};
use super::structure::{Step, visit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Type(TypeKind),
    Property,
    Attribute,
    Input,
    Output,
    Capability,
    Requirement,
    Interface,
    Operation,
    Event,
    Handler,
    Artifact,
    Node,
    Relationship,
    Group,
    Policy,
    Workflow,
    Step,
    Function,
    Repository,
    /// Of a comprehension.
    Variable,
}

pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its type or its parent.
    pub detail: Option<String>,
    pub key: Range<usize>,
    pub whole: Range<usize>,
    /// The position of the symbol that it is inside. That one comes first.
    pub parent: Option<usize>,
}

impl SymbolKind {
    pub fn noun(self) -> String {
        match self {
            Self::Type(kind) => format!("{} type", kind.noun()),
            Self::Node => "node template".to_owned(),
            Self::Relationship => "relationship template".to_owned(),
            other => format!("{other:?}").to_lowercase(),
        }
    }

    /// What the key of the last step names, unless it is a keyname.
    pub(super) fn at(path: &[Step<'_>]) -> Option<Self> {
        let (last, above) = path.split_last().filter(|(last, _)| last.key.is_some() && last.row.is_none())?;
        match last.owner {
            Shape::Entity(entity) => return entity.bare_operation().map(|_| Self::Operation),
            Shape::Map(_) => {}
            _ => return None,
        }
        Some(match above.iter().rev().find_map(Step::keyname)? {
            Key::Types(kind) => Self::Type(kind),
            Key::Properties | Key::Payload | Key::Allocation => Self::Property,
            Key::Attributes | Key::Set => Self::Attribute,
            Key::Inputs => Self::Input,
            Key::Outputs => Self::Output,
            Key::Capabilities => Self::Capability,
            Key::Requirements => Self::Requirement,
            Key::Interfaces => Self::Interface,
            Key::Operations => Self::Operation,
            Key::Events | Key::Notifications => Self::Event,
            Key::Handlers | Key::Triggers => Self::Handler,
            Key::Artifacts => Self::Artifact,
            Key::NodeTemplates => Self::Node,
            Key::RelationshipTemplates => Self::Relationship,
            Key::Groups => Self::Group,
            Key::Policies => Self::Policy,
            Key::Workflows => Self::Workflow,
            Key::Steps => Self::Step,
            Key::Functions => Self::Function,
            Key::Repositories => Self::Repository,
            _ => return None,
        })
    }
}

/// Whether a step defines its name, and does not just assign to what a type defined.
pub(super) fn is_definition(step: &Step<'_>) -> bool {
    use Entity::{CapabilityAssignment, InterfaceAssignment, OperationAssignment, RequirementAssignment};
    match step.shape {
        Shape::Entity(CapabilityAssignment | InterfaceAssignment | OperationAssignment | RequirementAssignment) => {
            false
        }
        shape => matches!(shape, Shape::Entity(_)),
    }
}

/// In the order of the text. Lines that do not parse are passed over.
pub fn outline(text: &str) -> Vec<Symbol> {
    dialect_of(text).and_then(|dialect| Some(symbols_of(&repair(text, None)?, dialect))).unwrap_or_default()
}

pub(super) fn symbols_of(draft: &Draft, dialect: Dialect) -> Vec<Symbol> {
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut add = |path: &[Step<'_>]| {
        open.retain(|(depth, _)| *depth < path.len());
        let Some((step, kind)) = path.last().filter(|step| is_definition(step)).zip(SymbolKind::at(path)) else {
            return;
        };
        let Some(key) = step.key.filter(|key| !key.text().trim().is_empty()) else { return };
        let end = if step.value.is_omitted() { 0 } else { step.value.range().end };
        let detail = step.value.get("type").or(step.value.get("derived_from")).and_then(|name| name.as_name());
        symbols.push(Symbol {
            name: key.text().to_owned(),
            kind,
            detail: detail.map(str::to_owned),
            key: key.range(),
            whole: key.range().start..end.max(key.range().end),
            parent: open.last().map(|(_, position)| *position),
        });
        open.push((path.len(), symbols.len() - 1));
    };
    draft.document.root().into_iter().for_each(|root| visit(root, dialect, &mut add));
    symbols
}
