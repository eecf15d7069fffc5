//! Lists a whole profile: takes the flattened types of files with no errors, and returns them as plain data.
//!
//! Each type repeats all that it inherits, so every member counts against the `work` limit.

mod files;
mod formula;
mod members;

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{SourceFile, Span};

use super::instances::{Cursor, Sketch};
use super::values::Evaluator;
use crate::declare::{self, Model, TypeId};
use crate::plain::{description, metadata, text};
use crate::profile::{Function, Profile, Signature, Start, Type, Units};

struct ProfileTable<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    model: &'a Model<'a>,
    /// `SELF` may be anything, since only what does not depend on it is computed.
    this: Cursor<'a>,
    /// The place of what no file declares.
    nowhere: Span,
    secrets: FxHashSet<Node<'a>>,
    /// How many refinements of fields the property that is being listed is inside.
    field_depth: usize,
}

pub fn list_profile(evaluator: &mut Evaluator<'_>, start: Start) -> Profile {
    let model = evaluator.model;
    let mut table = ProfileTable {
        evaluator,
        model,
        this: Sketch::anything(),
        nowhere: SourceFile::new("builtin:data types", "").span(0..0),
        secrets: FxHashSet::default(),
        field_depth: 0,
    };
    let types = model.type_ids().map(|id| table.list_type(id)).collect();
    let functions = model.functions().iter().map(|function| table.function(function)).collect();
    let files::Listed { files, roots, repositories } = table.files(start);
    let secrets = table.secrets.iter().map(|secret| secret.span()).collect();
    Profile { files, roots, types, functions, repositories, secrets }
}

impl<'a> ProfileTable<'_, 'a> {
    fn list_type(&mut self, id: TypeId) -> Type {
        let model = self.model;
        let own = &model[id];
        let stated = |key| own.body()?.field(key);
        let inherited = |key| model.lineage(id).find_map(|id| model[id].body()?.field(key));
        if let Some(key) = own.key_node() {
            self.evaluator.spend(own.depth as usize, key);
        }
        let body = self.body(&own.layout);
        let mut schema = self.schema(&own.plain);
        schema.key = self.part(own.key.as_ref());
        schema.entry = self.part(own.entry.as_ref());
        schema.validation = self.validation(&own.validation, &own.plain);
        let units = own.units.as_ref().map(|units| Units {
            number: units.number.index(),
            canonical: units.canonical.clone(),
            sizes: units.all.iter().map(|(unit, size)| (unit.clone(), size.to_value())).collect(),
        });
        let extensions = inherited(Key::FileExt).into_iter().flat_map(Node::one_or_many);
        Type {
            kind: own.kind,
            name: own.name.into(),
            file: own.declared.map(|(file, _)| file),
            parent: own.parent.map(TypeId::index),
            parent_span: stated(Key::DerivedFrom).map_or_else(|| body.span.clone(), Node::span),
            version: text(stated(Key::Version)),
            metadata: own.body().map(metadata).unwrap_or_default(),
            body,
            base: model.base_of(&own.plain),
            schema,
            units,
            mime_type: text(inherited(Key::MimeType)),
            file_extensions: extensions.map(|extension| extension.text().into()).collect(),
        }
    }

    fn function(&mut self, function: &declare::Function<'a>) -> Function {
        let key = function.declared.key;
        Function {
            name: key.text().into(),
            span: key.span(),
            file: self.model.scopes.file_of(key),
            signatures: function.signatures.iter().map(|signature| self.signature(signature)).collect(),
            description: description(function.declared.body),
        }
    }

    fn signature(&mut self, signature: &declare::Signature<'a>) -> Signature {
        Signature {
            span: signature.body.span(),
            arguments: signature.arguments.iter().map(|argument| self.schema(argument)).collect(),
            required: signature.required,
            is_variadic: signature.is_variadic,
            result: signature.result.as_ref().map(|result| self.schema(result)),
            implementation: signature.implementation.map(|body| self.implementation(body, &Sketch::anything())),
        }
    }
}
