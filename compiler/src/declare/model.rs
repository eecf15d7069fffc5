//! The table of all types, with the built-in data types first.

use std::sync::Arc;

use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Diagnostic, Dialect};
pub use scarpia_ir::internal::Base;

use super::{Clauses, Function, Layout, Named, Restriction, Schema, Scopes, Units};
use crate::load::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(super) u32);

macro_rules! builtins {
    ($($id:ident $name:literal $base:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($id,)* }

        impl TypeId {
            $(pub const $id: TypeId = TypeId(Position::$id as u32);)*
        }

        pub(super) const BUILTINS: &[(TypeId, &str, Base)] = &[$((TypeId::$id, $name, Base::$base),)*];
    };
}

builtins! {
    ANY "any" Any,
    STRING "string" String,
    INTEGER "integer" Integer,
    FLOAT "float" Float,
    BOOLEAN "boolean" Boolean,
    BYTES "bytes" Bytes,
    NIL "nil" Nil,
    TIMESTAMP "timestamp" Timestamp,
    VERSION "version" Version,
    LIST "list" List,
    MAP "map" Map,
    SCALAR "scalar" Scalar,
    RANGE "range" Range,
    SIZE "scalar-unit.size" Scalar,
    TIME "scalar-unit.time" Scalar,
    FREQUENCY "scalar-unit.frequency" Scalar,
    BITRATE "scalar-unit.bitrate" Scalar,
    DURATION "duration" Scalar,
}

impl TypeId {
    /// The first built-in type with that base. Records have none, and so give `any`.
    pub fn of(base: Base) -> Self {
        BUILTINS.iter().find(|(.., own)| *own == base).map_or(Self::ANY, |(id, ..)| *id)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether the IR knows it without listing it.
    pub fn is_primitive(self) -> bool {
        self <= Self::RANGE
    }

    /// Whether the dialect's standard defines this built-in type.
    pub fn is_standard_in(self, dialect: Dialect) -> bool {
        match self {
            Self::ANY => false,
            Self::DURATION => dialect >= Dialect::Scarpia1_1,
            Self::BYTES | Self::NIL | Self::SCALAR => !dialect.is_simple_profile(),
            _ => self < Self::RANGE || dialect.is_simple_profile(),
        }
    }
}

#[derive(Clone)]
pub struct Type<'a> {
    pub kind: TypeKind,
    pub name: &'a str,
    /// `None` for a built-in data type.
    pub declared: Option<(FileId, Named<'a>)>,
    pub parent: Option<TypeId>,
    pub depth: u32,
    /// A far ancestor, chosen so that any ancestor is a logarithmic number of steps away.
    pub(super) jump: TypeId,
    pub layout: Arc<Layout<'a>>,
    pub base: Base,
    /// This type with no refinement. It is what `type: NAME` alone means.
    pub plain: Arc<Schema<'a>>,
    pub key: Option<Arc<Schema<'a>>>,
    pub entry: Option<Arc<Schema<'a>>>,
    pub validation: Clauses<'a>,
    pub units: Option<Arc<Units>>,
}

#[derive(Clone)]
pub struct Model<'a> {
    pub(super) types: Vec<Type<'a>>,
    pub(super) functions: Vec<Function<'a>>,
    pub scopes: Scopes<'a>,
    /// Whether a profile defines a data type with the name of a built-in one.
    pub(super) redefines_builtins: bool,
}

impl<'a> Type<'a> {
    pub(super) fn new(id: TypeId, kind: TypeKind, name: &'a str, declared: Option<(FileId, Named<'a>)>) -> Self {
        let layout = Layout { type_id: Some(id), declared: declared.map(|(_, named)| named), ..Layout::default() };
        Self {
            kind,
            name,
            declared,
            parent: None,
            depth: 0,
            jump: id,
            layout: Arc::new(layout),
            base: Base::Record,
            plain: Arc::new(Schema::of(id)),
            key: None,
            entry: None,
            validation: Clauses::default(),
            units: None,
        }
    }

    pub fn key_node(&self) -> Option<Node<'a>> {
        self.declared.map(|(_, named)| named.key)
    }

    pub fn body(&self) -> Option<Node<'a>> {
        self.declared.map(|(_, named)| named.body)
    }
}

impl<'a> std::ops::Index<TypeId> for Model<'a> {
    type Output = Type<'a>;

    #[inline]
    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.types[id.index()]
    }
}

impl<'a> Model<'a> {
    pub fn type_ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    pub fn functions(&self) -> &[Function<'a>] {
        &self.functions
    }

    /// The type itself, then its parent, and so on.
    pub fn lineage(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    #[inline]
    pub fn is_subtype(&self, mut id: TypeId, ancestor: TypeId) -> bool {
        let depth = self[ancestor].depth;
        while let Some(parent) = self[id].parent.filter(|_| self[id].depth > depth) {
            id = if self[self[id].jump].depth >= depth { self[id].jump } else { parent };
        }
        id == ancestor
    }

    /// Like `is_subtype`, but a type whose ancestry is broken gets the benefit of the doubt.
    #[inline]
    pub fn may_be(&self, id: TypeId, ancestor: TypeId) -> bool {
        self.is_subtype(id, ancestor) || self[id].layout.is_incomplete
    }

    #[inline]
    pub fn allows(&self, restriction: &Restriction<'a>, id: Option<TypeId>) -> bool {
        id.is_none_or(|id| restriction.types.iter().any(|allowed| self.may_be(id, *allowed)))
    }

    #[inline]
    pub fn base(&self, schema: &Schema<'a>) -> Base {
        self[schema.type_id].base
    }

    #[inline]
    pub fn plain(&self, id: TypeId) -> &Arc<Schema<'a>> {
        &self[id].plain
    }

    /// The type of a list's or map's entries.
    pub fn entry_of<'s>(&'s self, schema: &'s Schema<'a>) -> &'s Arc<Schema<'a>> {
        schema.entry.as_ref().or(self[schema.type_id].entry.as_ref()).unwrap_or(self.plain(TypeId::ANY))
    }

    pub fn fields_of<'s>(&'s self, schema: &'s Schema<'a>) -> &'s Layout<'a> {
        schema.fields.as_ref().unwrap_or(&self[schema.type_id].layout)
    }

    /// The type of a map's keys.
    pub fn key_of<'s>(&'s self, schema: &'s Schema<'a>) -> &'s Arc<Schema<'a>> {
        schema.key.as_ref().or(self[schema.type_id].key.as_ref()).unwrap_or(self.plain(TypeId::STRING))
    }

    /// The type as a message says it: `an integer`, `a list of strings`, ``a `Port` (an integer)``.
    pub fn describe(&self, schema: &Schema<'a>) -> String {
        let found = &self[schema.type_id];
        let base = match found.base {
            Base::Any => "a value",
            Base::String => "a string",
            Base::Integer => "an integer",
            Base::Float => "a float",
            Base::Boolean => "a boolean",
            Base::Bytes => "bytes, as Base64 text",
            Base::Nil => "`null`",
            Base::Timestamp => "a timestamp",
            Base::Version => "a version",
            Base::Range => "a range",
            Base::List => "a list",
            Base::Map => "a map",
            Base::Scalar => "a number with a unit",
            Base::Record => "a map of its properties",
        };
        match &schema.entry {
            _ if !schema.type_id.is_primitive() => format!("a `{}` ({base})", found.name),
            Some(entry) if entry.type_id != TypeId::ANY => format!("{base} of `{}`", self[entry.type_id].name),
            _ => base.to_owned(),
        }
    }

    /// Such as ``node type `Server` ``.
    pub fn title(&self, layout: &Layout<'a>) -> String {
        layout
            .type_id
            .map_or("this definition".to_owned(), |id| format!("{} type `{}`", self[id].kind.noun(), self[id].name))
    }

    /// Adds a label at the type's declaration, unless it is built in.
    pub fn show_declaration(&self, diagnostic: Diagnostic, layout: &Layout<'a>) -> Diagnostic {
        match layout.type_id.and_then(|id| self[id].key_node()).filter(|key| !self.scopes.is_builtin(*key)) {
            Some(key) => diagnostic.related(key.span(), format!("{} is declared here", self.title(layout))),
            None => diagnostic,
        }
    }
}
