//! Rewrites one Simple Profile file as TOSCA 2.0: walks it along the keyname tables, and edits its text.
//!
//! This module has what the tables decide, such as a keyname's new name. Those below it have the rest.
//! Invariant: what TOSCA 2.0 has no place for stays in the file, as it is or as a comment. Nothing here judges the
//! result: it is compiled and compared.

mod conditions;
mod definitions;
mod file;
mod interfaces;
mod mappings;
mod paths;
mod templates;
mod type_names;
mod values;

use std::collections::{BTreeSet, HashSet};

use scarpia_compiler::internal::survey::{Base, FileId, TypeId};
use scarpia_compiler::{Code, Diagnostic};
use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Key, Keyname, Referent, Shape};
use scarpia_grammar::yaml::{Kind, Node};

pub use self::file::import_term;
use crate::facts::Facts;
use crate::files::Places;
use crate::loosen::Loosening;
use crate::names::{Home, Names};
use crate::text::{Editor, Term, quoted};

/// What all files of one attempt share.
#[derive(Clone, Copy)]
pub struct Plan<'p, 'a> {
    pub facts: &'p Facts<'p, 'a>,
    pub names: &'p Names,
    pub places: &'p Places,
    pub loosening: &'p Loosening<'a>,
    /// Whether definitions give way as `loosening` says.
    pub loosens: bool,
    pub dialect: Dialect,
}

/// A key and its value. An item of a list has the key of the list.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
}

/// A definition or an assignment.
#[derive(Clone, Copy)]
struct Definition<'a> {
    key: Node<'a>,
    body: Node<'a>,
    entity: Entity,
    /// What it stands in.
    parent: Entity,
}

pub struct Rewriter<'p, 'a> {
    plan: Plan<'p, 'a>,
    facts: &'p Facts<'p, 'a>,
    file: FileId,
    pub editor: Editor<'a>,
    /// An alias leads to the same nodes again, and they are edited once.
    visited: HashSet<Node<'a>>,
    /// The first operation of each interface whose operations have moved.
    grouped: HashSet<Node<'a>>,
    /// The anchors whose value has taken a new form, which their aliases then have too.
    reshaped_anchors: HashSet<&'a str>,
    /// The numbers and booleans that stand for their text.
    texts: HashSet<Node<'a>>,
    /// What the file must import.
    pub homes: BTreeSet<Home>,
    /// The types that the support file must have for it.
    pub supported: BTreeSet<TypeId>,
    /// The paths of its artifacts, as they are written.
    pub artifacts: Vec<&'a str>,
    pub warnings: Vec<Diagnostic>,
}

impl<'p, 'a> Rewriter<'p, 'a> {
    pub fn new(plan: Plan<'p, 'a>, file: FileId) -> Self {
        let program = plan.facts.survey.program;
        Self {
            plan,
            facts: plan.facts,
            file,
            editor: Editor::new(&program.files[file].parsed.document),
            visited: HashSet::new(),
            grouped: HashSet::new(),
            reshaped_anchors: HashSet::new(),
            texts: HashSet::new(),
            homes: BTreeSet::new(),
            supported: BTreeSet::new(),
            artifacts: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn warn(&mut self, place: Node<'a>, message: impl Into<String>) {
        self.warnings.push(Diagnostic::new(Code::NotUpgraded, place.span(), message));
    }

    /// Makes a comment of an entry, and says why.
    fn set_aside(&mut self, Entry { key, value }: Entry<'a>, reason: &str) {
        self.editor.comment_out(key, value);
        self.warn(key, format!("`{}` is a comment now: {reason}", key.text()));
    }

    /// Whether a definition gives way here, which is told in either case.
    fn gives_way(&mut self, place: Node<'a>, change: &str) -> bool {
        if self.plan.loosens {
            self.warn(place, format!("{change}, since TOSCA 2.0 lets nothing depart from a definition"));
        } else if !self.facts.model.scopes.is_builtin(place) {
            self.warn(place, "a type that this service does not use departs from this, which TOSCA 2.0 does not allow");
        }
        self.plan.loosens
    }

    /// Rewrites one type, of the section with that shape.
    pub fn type_definition(&mut self, entry: Entry<'a>, section: Key) {
        let row = Entity::File.table().iter().find(|row| row.key == section);
        if let Some(Shape::Map(shape)) = row.map(|row| row.shape) {
            self.shape(entry, shape, Entity::File);
        }
    }

    /// `parent` is the definition that the entry stands in.
    fn shape(&mut self, entry: Entry<'a>, shape: &Shape, parent: Entity) {
        let Entry { key, value } = entry;
        match *shape {
            _ if value.kind() == Kind::Invalid => {}
            Shape::Entity(entity) => self.definition(Definition { key, body: value, entity, parent }),
            Shape::Text => self.quote(value),
            Shape::Name(Referent::File) => self.artifact_file(value),
            Shape::Name(referent) => self.name(value, referent),
            Shape::Target => self.target(value),
            Shape::Boolean => {
                if let Some(meant) = value.as_bool().map(|meant| meant.to_string()) {
                    self.respell(value, &meant);
                }
            }
            Shape::Integer => self.respell(value, value.text()),
            Shape::Range => self.count_range(entry),
            Shape::Value => self.value(value),
            Shape::List(item) | Shape::OneOrList(item) => {
                for value in value.one_or_many() {
                    self.shape(Entry { key, value }, item, parent);
                }
                if matches!(shape, Shape::List(_)) && value.kind() == Kind::String {
                    self.editor.insert(value.range().start, "[ ");
                    self.editor.insert(value.range().end, " ]");
                }
            }
            Shape::Map(inner) | Shape::NamedList(inner) => self.section(value, shape, inner, parent),
            Shape::Metadata | Shape::Choice(_) | Shape::Data | Shape::Path | Shape::Legacy(_) => {}
        }
    }

    /// Named definitions or values, as a map or as a list.
    fn section(&mut self, section: Node<'a>, shape: &Shape, inner: &Shape, parent: Entity) {
        for (key, value) in section.named_items() {
            if !self.visited.insert(key) {
                continue;
            }
            self.quote(key);
            match inner {
                // In Simple Profile an empty value counts as not given.
                Shape::Value if value.is_null() && self.facts.expected(value) != Some(Base::Nil) => {
                    self.editor.comment_out(key, value)
                }
                Shape::Entity(Entity::Trigger) if value.kind() == Kind::Invalid => {
                    self.set_aside(Entry { key, value }, "it is no trigger");
                }
                _ => self.shape(Entry { key, value }, inner, parent),
            }
        }
        match (shape, section.kind()) {
            (Shape::NamedList(_), Kind::Map) => self.editor.make_list(section),
            (Shape::Map(_), Kind::List) => self.editor.make_map(section),
            _ => {}
        }
    }

    /// Writes a scalar as this text, unless it is so already.
    fn respell(&mut self, scalar: Node<'a>, text: &str) {
        let is_same =
            if self.editor.is_alias(scalar) { scalar.plain_text() } else { Some(self.editor.written(scalar)) };
        if is_same != Some(text) {
            self.editor.replace(scalar.range(), text);
        }
    }

    /// Makes a string of a number or a boolean.
    fn quote(&mut self, scalar: Node<'a>) {
        if matches!(scalar.kind(), Kind::Integer | Kind::Float | Kind::Bool) {
            self.editor.replace(scalar.range(), &quoted(scalar.text()));
        }
    }

    fn definition(&mut self, definition: Definition<'a>) {
        let Definition { key, body, entity, parent } = definition;
        if entity == Entity::Parameter && matches!(parent, Entity::InterfaceAssignment | Entity::OperationAssignment) {
            return self.assigned_input(definition);
        }
        if body.is_short() {
            let row = body.dialect().and_then(|dialect| entity.shorthand(dialect));
            match row {
                Some(row) if row.key == Key::Mapping => self.output_mapping(Entry { key, value: body }),
                Some(row) => self.shape(Entry { key, value: body }, &row.shape, entity),
                None => {}
            }
        } else if body.kind() == Kind::List {
            self.editor.replace(body.range(), "{}");
        } else {
            for (key, value) in body.entries() {
                if self.visited.insert(key) {
                    self.keyname(Entry { key, value }, definition);
                }
            }
        }
        self.complete(definition);
    }

    /// Writes out what Simple Profile assumes of a definition and TOSCA 2.0 does not.
    fn complete(&mut self, definition: Definition<'a>) {
        match definition.entity {
            Entity::Property | Entity::Input | Entity::Parameter => self.complete_parameter(definition),
            Entity::RequirementDefinition => self.complete_requirement(definition),
            Entity::InterfaceDefinition | Entity::InterfaceAssignment => self.complete_interface(definition),
            Entity::OperationDefinition if definition.parent == Entity::InterfaceType => {
                self.complete_declared_operation(definition);
            }
            Entity::Artifact => self.complete_artifact(definition),
            Entity::Service => self.complete_service(definition),
            Entity::NodeTemplate => self.complete_node(definition),
            Entity::RequirementAssignment => self.complete_assignment(definition),
            Entity::Trigger => self.complete_trigger(definition),
            Entity::Substitution => self.complete_mappings(definition),
            _ if definition.parent == Entity::File => self.complete_type(definition),
            _ => {}
        }
    }

    fn keyname(&mut self, entry: Entry<'a>, owner: Definition<'a>) {
        let Entry { key, value } = entry;
        let Some(meaning) = key.key() else {
            return self.set_aside(entry, &format!("it is not a keyname of {}", owner.entity.noun()));
        };
        if let Some(operation) = owner.entity.bare_operation().filter(|_| meaning == Key::BareOperation) {
            return self.shape(entry, &Shape::Entity(operation), owner.entity);
        }
        let Some(row) = row_of(owner.entity, key) else { return };
        let is_repeated = meaning != Key::FileFact && owner.body.entry(meaning).is_some_and(|(first, _)| first != key);
        let is_section = matches!(row.shape, Shape::List(_) | Shape::Map(_) | Shape::NamedList(_));
        match meaning {
            // A diagnostic quotes its line, and this one may hold a password.
            Key::Inert if owner.entity == Entity::Repository => {
                self.editor.comment_out(key, value);
                self.warn(owner.key, "the `credential` of this repository is a comment now: TOSCA 2.0 has none");
            }
            Key::Inert | Key::NamespaceUri => self.set_aside(entry, "TOSCA 2.0 has no such keyname"),
            _ if is_repeated => self.set_aside(entry, "an earlier keyname says the same"),
            Key::NodeTemplates if value.is_null() => self.editor.set_value(key, value, Term::map([])),
            _ if value.is_null() && is_section && !matches!(owner.entity, Entity::File | Entity::Service) => {
                self.rename_key(key, owner.entity);
            }
            // An output needs its `value`, even an empty one.
            Key::Value if value.is_null() && owner.parent == Entity::Service => {}
            _ if value.is_null() => self.editor.remove(key, value),
            _ => self.keyname_with_value(entry, row, owner),
        }
    }

    fn keyname_with_value(&mut self, entry: Entry<'a>, row: &Keyname, owner: Definition<'a>) {
        let Entry { key, value } = entry;
        match (owner.entity, row.key) {
            // These are rewritten together, once the rest of their definition is done.
            (Entity::File, Key::Version | Key::Imports | Key::FileFact) => {}
            (Entity::Substitution, Key::Filter | Key::Properties | Key::Attributes) => {}
            (Entity::Trigger, Key::Period | Key::Evaluations | Key::Method) => {}

            (Entity::Substitution, Key::Capabilities | Key::Requirements | Key::Interfaces) => {
                self.topology_mappings(entry, owner);
            }
            (_, Key::Version) => self.type_version(value),
            (_, Key::Metadata) => self.metadata(entry),
            (_, Key::DerivedFrom) => self.parent_type(entry, owner),
            (_, Key::Mapping) => self.output_mapping(entry),
            (_, Key::Default) => self.default(entry),
            (_, Key::Value) => self.fixed_value(entry, owner),
            (_, Key::Status) if self.facts.model.scopes.is_builtin(key) => self.editor.remove(key, value),
            (_, Key::EntrySchema | Key::KeySchema) if self.has_no_parts(owner.body) => {
                self.set_aside(entry, "only a list or a map has one");
            }
            (_, Key::ValidSourceTypes | Key::ValidCapabilityTypes) => self.valid_types(entry, row, owner),
            (Entity::GroupType, Key::Members) | (Entity::PolicyType, Key::Targets) => {
                self.valid_types(entry, row, owner);
            }
            (Entity::CapabilityDefinition | Entity::CapabilityAssignment, Key::CountRange) => {
                self.capability_occurrences(entry);
            }
            (Entity::NodeTemplate, Key::CountRange) => self.node_occurrences(entry, owner),
            (Entity::RequirementAssignment, Key::CountRange) => self.editor.remove(key, value),
            (Entity::RequirementAssignment, Key::Capability) if self.names_a_capability(owner) => {}
            (Entity::NodeTemplate, Key::Directives) => self.directives(entry),
            (Entity::InterfaceAssignment, Key::Type) if self.restates_type(owner) => self.editor.remove(key, value),
            (Entity::Parameter, Key::Type) if self.passes_structure_as_string(owner.body) => {
                self.set_aside(entry, "the value is a list or a map, and no string");
            }
            (Entity::Trigger, Key::Action) if self.has_named_actions(value) => self.named_actions(entry),
            (Entity::Trigger, Key::Event) => self.trigger_event(entry),
            (Entity::Workflow, Key::Condition) if key.text() == "preconditions" => self.preconditions(entry),
            _ if value.kind() == Kind::Call => self.lowered(entry, owner),
            _ => {
                self.shape(entry, &row.shape, owner.entity);
                self.rename_key(key, owner.entity);
            }
        }
    }

    /// A keyname that TOSCA 2.0 lacks stays. Scarpia reads it there too, with a warning.
    fn rename_key(&mut self, key: Node<'a>, entity: Entity) {
        if let Some(row) = entity.keynames(Dialect::Tosca2_0).find(|row| Some(row.key) == key.key()) {
            self.editor.rename(key, row.name);
        }
    }

    /// Whether a value is the alias of one that has been given its new form. If it is such an anchor, that is noted.
    fn follows_its_anchor(&mut self, value: Node<'a>) -> bool {
        self.reshaped_anchors.extend(self.editor.anchor_of(value).map(|anchor| &anchor[1..]));
        self.editor.written(value).strip_prefix('*').is_some_and(|name| self.reshaped_anchors.contains(name))
    }
}

/// The row by which the shape check read a key: that of the file's dialect, or else of another.
fn row_of(entity: Entity, key: Node<'_>) -> Option<&'static Keyname> {
    let dialect = key.dialect()?;
    let rows = entity.table().iter().filter(|row| Some(row.key) == key.key());
    rows.min_by_key(|row| (row.name != key.text(), !row.dialects.contains(dialect)))
}
