//! Loads a revision with the input values that the scenario has given so far.

use std::sync::Arc;

use scarpia_engine::internal::{Revision, index};
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Code, Diagnostic, SourceFile, Span};
use scarpia_ir::{Definition, Map, Value};

use super::any::quoted;
use super::catalog::Catalog;
use super::values::{among, typed_value};
use super::{INPUTS_SUFFIX, Loaded, Reader, Request, Service};
use crate::update::lifecycles;

#[derive(Clone, Copy)]
pub(super) struct Input<'r> {
    key: Node<'r>,
    value: Node<'r>,
    is_updated: bool,
    /// An earlier step gave it, so a later revision need not have it.
    is_inherited: bool,
}

/// The node as YAML on one line, with no alias left.
fn write_yaml(node: Node, text: &mut String) {
    match node.kind() {
        Kind::List | Kind::Map => {
            text.push(if node.kind() == Kind::List { '[' } else { '{' });
            let entries = node.entries().map(|(key, value)| (Some(key), value));
            for (key, value) in node.items().iter().map(|item| (None, item)).chain(entries) {
                if let Some(key) = key {
                    text.push_str("? ");
                    write_yaml(key, text);
                    text.push_str(" : ");
                }
                write_yaml(value, text);
                text.push_str(", ");
            }
            text.push(if node.kind() == Kind::List { ']' } else { '}' });
        }
        Kind::Bool | Kind::Integer | Kind::Float => text.push_str(node.text()),
        Kind::String => text.push_str(&quoted(node.text())),
        _ => text.push_str("null"),
    }
}

impl<'r> Reader<'r> {
    /// Loads a new template, or the last one again, with more inputs. It fails if the template cannot be read.
    pub(super) fn load(
        &mut self,
        template: Option<Node<'r>>,
        inputs: Option<Node<'r>>,
        is_updated: bool,
    ) -> Result<Option<Service>, String> {
        self.inputs.iter_mut().for_each(|input| input.is_inherited = true);
        let given = self.entries(inputs, "`inputs`");
        self.inputs.retain(|input| !given.iter().any(|(key, _)| key.text() == input.key.text()));
        self.inputs.extend(given.iter().map(|&(key, value)| Input { key, value, is_updated, is_inherited: false }));
        self.template = template.or(self.template);
        self.is_broken = true;
        let name = self.template.and_then(|node| Some((node, self.name(node, "`template`")?)));
        let mut loaded = name.map(|(_, name)| self.request(name)).transpose()?.unwrap_or_default();
        let revision = loaded.ir.take().map(index);
        // Until a revision says which inputs are sensitive, any may be.
        let is_open = |name| {
            revision
                .as_ref()
                .is_some_and(|it| it.ir().inputs.get(name).is_some_and(|input| !it.secrets().is_secret(input)))
        };
        self.secrets.extend(self.inputs.iter().filter(|it| !is_open(it.key.text())).map(|it| it.value.range()));
        self.diagnostics.append(&mut loaded.diagnostics);
        let lost_template = self.template.filter(|_| loaded.is_missing);
        let lost_inputs = self.inputs_file.take_if(|_| loaded.lacks_inputs_file);
        for node in lost_template.into_iter().chain(lost_inputs) {
            let message = format!("there is no file `{}`", node.text());
            let missing = Diagnostic::new(Code::ImportNotFound, node.span(), message);
            self.diagnostics.push(missing.help("the path starts at the folder of the scenario"));
        }
        let Some((revision, (place, _))) = revision.zip(name) else { return Ok(None) };
        self.catalogs.push(Arc::new(Catalog::new(revision.clone())));
        self.is_broken = false;
        let inputs = self.open_inputs(&revision, &loaded, place);
        match lifecycles(revision.ir()) {
            Ok(lifecycles) => Ok(Some(Service { revision, inputs, lifecycles })),
            Err(failure) => Ok(self.report(Diagnostic::new(failure.code, place.span(), failure.message))),
        }
    }

    /// Asks the loader, and moves what it says of the input values to where the scenario gives them.
    fn request(&mut self, template: &str) -> Result<Loaded, String> {
        let mut inputs = self.inputs.clone();
        loop {
            let mut text = String::new();
            let mut key_lengths = Vec::new();
            for input in &inputs {
                let line = text.len();
                write_yaml(input.key, &mut text);
                key_lengths.push(text.len() - line);
                text.push_str(": ");
                write_yaml(input.value, &mut text);
                text.push('\n');
            }
            let updated: Vec<&str> = inputs.iter().filter(|it| it.is_updated).map(|it| it.key.text()).collect();
            let inputs_file = self.inputs_file.map(Node::text);
            let mut loaded = self.loader.load(&Request { template, inputs: &text, inputs_file, updated: &updated })?;
            let is_given = |span: &Span| !inputs.is_empty() && span.file.name().ends_with(INPUTS_SUFFIX);
            let mut dropped = Vec::new();
            for diagnostic in &mut loaded.diagnostics {
                let related = diagnostic.related.iter_mut().map(|it| &mut it.span);
                for span in [&mut diagnostic.span].into_iter().chain(related).filter(|it| is_given(it)) {
                    let (line, column) = span.start();
                    let at = line.min(inputs.len()) - 1;
                    *span = if column <= key_lengths[at] { inputs[at].key.span() } else { inputs[at].value.span() };
                    dropped.extend(
                        (diagnostic.code == Code::UnknownInput && inputs[at].is_inherited).then_some(inputs[at].key),
                    );
                }
                diagnostic.fix.take_if(|fix| fix.edits.iter().any(|edit| is_given(&edit.span)));
            }
            if dropped.is_empty() {
                return Ok(loaded);
            }
            inputs.retain(|input| !dropped.contains(&input.key));
        }
    }

    /// The values of the inputs that the IR leaves open, such as sensitive ones.
    fn open_inputs(&mut self, revision: &Revision, loaded: &Loaded, template: Node) -> Map<Value> {
        let declared = &revision.ir().inputs;
        let types = &revision.ir().types;
        let mut values = Map::new();
        let mut errors = Vec::new();
        let mut take = |name: &str, node: Node, place: Option<Node>| {
            let Some(definition) = declared.get(name).filter(|it| it.value.is_none() || place.is_some()) else {
                return;
            };
            let span = place.unwrap_or(template).span();
            match (typed_value(node, Some(definition), types), &definition.value) {
                (Ok(value), None) => values.insert(name, value),
                (Ok(value), Some(fixed)) if loaded.was_compiled && value != *fixed => {
                    let message = format!("input `{name}` got its value when this IR was compiled");
                    let help = format!("name the template in place of its IR, or compile it with `--defer {name}`");
                    errors.push(Diagnostic::new(Code::FixedValue, span, message).help(help));
                }
                (Err(fault), _) if loaded.was_compiled || definition.value.is_none() && place.is_some() => {
                    errors.push(Diagnostic::new(fault.code, span, format!("input `{name}`: {}", fault.message)));
                }
                _ => {}
            }
        };
        let mut unknown = Vec::new();
        for (at, file) in loaded.input_files.iter().enumerate() {
            let (file, flaws) = Document::parse(file.clone(), self.limits);
            // No compiler has looked at the scenario's own file, if the template is an IR.
            let place = self.inputs_file.filter(|_| loaded.was_compiled && at + 1 == loaded.input_files.len());
            if let Some(place) =
                place.filter(|_| !flaws.is_empty() || file.root().is_some_and(|it| it.kind() != Kind::Map))
            {
                let message = format!("`{}` is not a YAML or JSON map of input values", place.text());
                unknown.push(Diagnostic::new(Code::WrongShape, place.span(), message));
                continue;
            }
            let is_wrapped = |root: &Node| root.entries().len() == 1 && !declared.contains_key("inputs");
            let root = file.root().filter(is_wrapped).and_then(|root| root.get("inputs")).or(file.root());
            for (key, value) in root.into_iter().flat_map(Node::entries) {
                take(key.text(), value, place);
                if let Some(place) = place.filter(|_| !declared.contains_key(key.text())) {
                    // The key is not quoted, since a slip may have joined a secret to it.
                    let line = key.span().start().0;
                    let message = format!("line {line} of `{}` names an input that the service lacks", place.text());
                    unknown.push(Diagnostic::new(Code::UnknownInput, place.span(), message));
                }
            }
        }
        self.inputs.iter().for_each(|input| take(input.key.text(), input.value, Some(input.value)));
        for (name, text) in &loaded.typed_inputs {
            let is_text = |input: &Definition| {
                types
                    .data
                    .get(&input.type_id)
                    .map_or(Some(&input.type_id), |it| it.base.as_ref())
                    .is_some_and(|it| *it == "string")
            };
            let text = if declared.get(name).is_some_and(is_text) {
                Value::from(text.as_str()).to_string()
            } else {
                text.clone()
            };
            let (typed, _) = Document::parse(SourceFile::new("", text), self.limits);
            typed.root().into_iter().for_each(|value| take(name, value, None));
        }
        for key in self
            .inputs
            .iter()
            .filter(|it| !it.is_inherited && loaded.was_compiled)
            .map(|it| it.key)
            .filter(|key| !declared.contains_key(key.text()))
        {
            let unknown =
                Diagnostic::new(Code::UnknownInput, key.span(), format!("the service has no input `{}`", key.text()));
            errors.push(among(unknown, key.text(), declared.keys()));
        }
        self.diagnostics.extend(errors.into_iter().chain(unknown));
        values
    }
}
