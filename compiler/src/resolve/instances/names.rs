//! Gives types, functions and files the names that the IR has for them, and notes which are in use.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::{Expr, Map, Text, build};

use super::value::Typed;
use crate::declare::{Base, Model, Namespace, Schema, TypeId};
use crate::load::{ENTRY, Program};

pub struct Names<'a> {
    program: &'a Program,
    model: &'a Model<'a>,
    /// By type: its id, once it is in use.
    ids: Vec<Option<Text>>,
    /// By file: its path in the IR.
    paths: OnceLock<Vec<Text>>,
    /// The types that are in use, and not listed yet.
    pub pending: Vec<TypeId>,
    /// The functions in use, by position in the model.
    pub functions: BTreeSet<usize>,
    pub repositories: Map<ir::Repository>,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, model: &'a Model<'a>) -> Self {
        Self {
            program,
            model,
            ids: Vec::new(),
            paths: OnceLock::new(),
            pending: Vec::new(),
            functions: BTreeSet::new(),
            repositories: Map::new(),
        }
    }

    /// Takes every type and function out of use.
    pub fn forget_types(&mut self) {
        self.ids.clear();
        self.pending.clear();
        self.functions.clear();
    }
}

impl<'a> Names<'a> {
    pub fn slot_of(&self, schema: &Schema<'a>, typed: Option<&Typed<'a>>) -> ir::Slot {
        let part = |part: &Arc<Schema<'a>>| {
            let inner = self.slot_of(part, None);
            Arc::new(build!(ir::Schema {
                type_id: inner.type_id,
                key_schema: inner.key_schema,
                entry_schema: inner.entry_schema
            }))
        };
        let mut slot = build!(ir::Slot {
            type_id: self.type_id(schema.type_id),
            key_schema: schema.key.as_ref().map(part),
            entry_schema: schema.entry.as_ref().map(part)
        });
        match typed.map(|typed| &typed.expr) {
            Some(Expr::Literal(value)) => {
                slot.value =
                    Some(value.clone()).filter(|value| !value.is_null() || self.model.base(schema) == Base::Nil)
            }
            expr => slot.expr = expr.cloned(),
        }
        slot.sensitive = typed.is_some_and(|typed| typed.traits.is_sensitive);
        slot
    }

    pub fn source_location(&self, key: Node<'a>) -> Option<ir::SourceLocation> {
        if self.program.omits_locations {
            return None;
        }
        let file =
            Some(self.model.scopes.file_of(key)).filter(|file| !self.program.files[*file].location.is_builtin())?;
        let (line, column) = key.document().source().line_and_column(key.range().start);
        let path = self
            .paths
            .get_or_init(|| (0..self.program.files.len()).map(|file| self.program.path_of(file).into()).collect())
            [file]
            .clone();
        Some(build!(ir::SourceLocation { path, line: line as u32, column: column as u32 }))
    }

    /// The declared name. Where several definitions share it, all but the entry file's add where they come from.
    pub fn qualified_name(&self, namespace: Namespace, key: Node<'a>) -> Text {
        let name = key.text();
        let file = self.model.scopes.file_of(key);
        let files = &self.program.files;
        let is_replaced = |other: usize| self.program.normative.is_some_and(|(normative, _)| normative == other);
        let others: Vec<usize> = self
            .model
            .scopes
            .all_named(namespace, name)
            .iter()
            .map(|other| other.file)
            .filter(|other| *other != file && !is_replaced(*other))
            .collect();
        let is_builtin_name = namespace == Namespace::Type(TypeKind::Data)
            && self.model.type_ids().take_while(|id| *id <= TypeId::BITRATE).any(|id| self.model[id].name == name);
        match &files[file].profile {
            _ if !is_builtin_name && (others.is_empty() || file == ENTRY) => name.into(),
            Some(profile) if others.iter().all(|other| files[*other].profile.as_ref() != Some(profile)) => {
                format!("{name}@{profile}").into()
            }
            _ => format!("{name}@{}", self.program.path_of(file)).into(),
        }
    }

    pub fn type_id(&self, id: TypeId) -> Text {
        let own = &self.model[id];
        let computed = || match own.key_node() {
            Some(key) => self.qualified_name(Namespace::Type(own.kind), key),
            // A type of the author's keeps the id that it had before `duration` was built in.
            None if id == TypeId::DURATION && self.is_declared_too(own.name) => format!("{}@scarpia", own.name).into(),
            None => own.name.into(),
        };
        self.ids.get(id.index()).cloned().flatten().unwrap_or_else(computed)
    }

    fn is_declared_too(&self, data_type: &str) -> bool {
        !self.model.scopes.all_named(Namespace::Type(TypeKind::Data), data_type).is_empty()
    }

    /// The id of a type, which the IR will then list.
    pub fn use_type(&mut self, id: TypeId) -> Text {
        self.ids.resize(self.model.type_ids().len(), None);
        if self.ids[id.index()].is_none() {
            self.ids[id.index()] = Some(self.type_id(id));
            if !id.is_primitive() {
                self.pending.push(id);
            }
        }
        self.type_id(id)
    }

    pub fn use_schema(&mut self, schema: &Schema<'a>) {
        self.use_type(schema.type_id);
        for part in schema.key.iter().chain(&schema.entry) {
            self.use_schema(part);
        }
    }

    pub fn function_id(&mut self, index: usize) -> Text {
        self.functions.insert(index);
        self.qualified_name(Namespace::Function, self.model.functions()[index].declared.key)
    }
}
