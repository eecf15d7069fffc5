//! Says what the name, keyname or value at an offset is. A sensitive value never shows.

use std::ops::Range;

use scarpia_grammar::Lowered;
use scarpia_grammar::keynames::{Key, Referent, Shape, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_ir::internal::display::SENSITIVE;

use super::facts::list_targets;
use super::names::{Slot, describe, spelling};
use super::structure::{as_scalar, path_to, touches};
use super::{Inspection, SymbolKind};
use crate::declare::{Schema, TypeId};
use crate::report::Report;
use crate::resolve::describe_function;

/// How many bytes of a value are shown.
const SHOWN_BYTES: usize = 300;
/// How many members or ancestors are named.
const SHOWN_NAMES: usize = 12;

#[derive(Default)]
pub struct Hover {
    pub range: Range<usize>,
    /// Such as `property port: integer`.
    pub title: String,
    /// Labels, each with a piece of code.
    pub facts: Vec<(&'static str, String)>,
    /// The author's own words.
    pub description: Option<String>,
    /// Our words, as Markdown.
    pub doc: Option<&'static str>,
}

fn one_line(text: &str) -> String {
    let cut = &text[..text.floor_char_boundary(SHOWN_BYTES)];
    let line = cut.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if cut.len() < text.len() { line + "…" } else { line }
}

/// A value as its author wrote it, on one line.
fn written(node: Node<'_>) -> String {
    let mut text = String::new();
    write_flow(node, &mut text);
    one_line(&text)
}

/// A block takes the brackets of YAML's flow style, since its dashes and margins mean nothing on one line.
fn write_flow(node: Node<'_>, text: &mut String) {
    fn write_all<'a>(parts: impl Iterator<Item = (Option<Node<'a>>, Node<'a>)>, text: &mut String) {
        for (at, (key, value)) in parts.enumerate() {
            if text.len() > SHOWN_BYTES {
                return;
            }
            text.push_str(if at == 0 { "" } else { ", " });
            text.extend(key.map(|key| format!("{}: ", key.span().text())));
            write_flow(value, text);
        }
    }
    let span = node.span();
    let is_block = !span.text().starts_with(['[', '{', '*']);
    match (node.kind(), node.call()) {
        // Simple Profile's constraints, which are calls by now.
        (Kind::Call, Some(call)) if call.is(Lowered::AllOf) => write_all(call.args.iter().map(|it| (None, it)), text),
        (Kind::Call, Some(call)) if node.is_simple_profile() => {
            write_all(call.args.iter().next_back().map(|bound| (Some(call.name_node), bound)).into_iter(), text);
        }
        (Kind::List, _) if is_block => {
            text.push_str("[ ");
            write_all(node.items().iter().map(|item| (None, item)), text);
            text.push_str(" ]");
        }
        (Kind::Map, _) if is_block => {
            text.push_str("{ ");
            write_all(node.entries().map(|(key, value)| (Some(key), value)), text);
            text.push_str(" }");
        }
        _ => text.push_str(span.text()),
    }
}

/// The built-in function whose name is at the offset, if the node calls one, with its description.
fn function_at(node: Node<'_>, offset: usize) -> Option<(&str, &'static str)> {
    let call = node.call().filter(|call| touches(call.name_node, offset))?;
    // An operator is a call too, by a name that nobody wrote.
    let is_spelled = call.name_node.span().text().contains(call.name);
    Some((call.name, describe_function(call.name).filter(|_| is_spelled)?))
}

fn some_of<'n>(mut names: impl Iterator<Item = &'n str>) -> Option<String> {
    let mut shown: Vec<&str> = names.by_ref().take(SHOWN_NAMES).collect();
    shown.extend(names.next().map(|_| "…"));
    (!shown.is_empty()).then(|| shown.join(", "))
}

impl Hover {
    fn add(&mut self, label: &'static str, fact: Option<String>) {
        self.facts.extend(fact.map(|fact| (label, fact)));
    }
}

impl<'a> Inspection<'a> {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        if let Some(&(usage, definition)) = self.meanings(offset).first() {
            return Some(self.hover_on_name(usage, definition, offset));
        }
        let root = self.root()?;
        let step = path_to(root, offset, root.dialect()?).pop()?;
        if let Some((key, row)) = step.key.zip(step.row).filter(|_| step.is_on_key(offset)) {
            return Some(Hover {
                range: key.range(),
                title: row.name.to_owned(),
                doc: Some(row.doc),
                ..Hover::default()
            });
        }
        if let Shape::Name(Referent::Type(TypeKind::Data)) = as_scalar(step.shape, root.dialect()?) {
            return self.hover_on_builtin_type(step.value).filter(|_| touches(step.value, offset));
        }
        let is_computed = |node: &&Node<'a>| {
            let is_quantity = self.model[self.resolved.observed.values[node].expected.type_id].units.is_some();
            touches(**node, offset) && (node.call().is_some() || is_quantity)
        };
        let node = *self.resolved.observed.values.keys().filter(is_computed).min_by_key(|node| node.range().len())?;
        let title = self.type_name(&self.resolved.observed.values[&node].typed.schema);
        let mut hover = Hover { range: node.range(), title, ..Hover::default() };
        if let Some((name, doc)) = function_at(node, offset) {
            (hover.title, hover.doc) = (format!("function {name}: {}", hover.title), Some(doc));
        }
        // Only a sensitive slot knows that a value inside it is secret.
        let secrets = self.slots().into_values().filter(|slot| slot.property.is_sensitive);
        let mut secrets = secrets.filter_map(|slot| slot.property.preset()).filter(|preset| self.is_in_entry(*preset));
        hover.add("value", self.value_of(node).filter(|_| !secrets.any(|preset| touches(preset, offset))));
        Some(hover)
    }

    /// Such a type has no definition to show.
    fn hover_on_builtin_type(&self, name: Node<'a>) -> Option<Hover> {
        let id = self.model.find_type(TypeKind::Data, name, &mut Report::default())?;
        let title = format!("data type {}", self.model[id].name);
        let doc = match id {
            TypeId::DURATION => "A length of time, written as a number and a unit, such as `30 s`. It is built in.",
            _ => "A built-in type.",
        };
        let mut hover = Hover { range: spelling(name, name.text()), title, doc: Some(doc), ..Hover::default() };
        let units = self.model[id].units.iter().flat_map(|units| &units.all);
        hover.add("units", some_of(units.map(|(unit, _)| unit.as_str())));
        Some(hover)
    }

    /// Such as `list<string>`.
    pub(super) fn type_name(&self, schema: &Schema<'a>) -> String {
        let name = self.model[schema.type_id].name;
        match schema.entry.as_ref().filter(|entry| entry.type_id != TypeId::ANY && schema.type_id.is_primitive()) {
            Some(entry) => format!("{name}<{}>", self.type_name(entry)),
            None => name.to_owned(),
        }
    }

    fn value_of(&self, node: Node<'a>) -> Option<String> {
        let observed = self.resolved.observed.values.get(&node).filter(|observed| !observed.typed.traits.is_invalid)?;
        let units = self.model[observed.typed.schema.type_id].units.as_ref();
        Some(match observed.typed.constant() {
            _ if observed.typed.traits.is_sensitive => SENSITIVE.to_owned(),
            Some(value) => {
                let quantity = value.as_scalar().filter(|_| units.is_some());
                let text = quantity.map_or_else(|| value.to_string(), |(number, unit)| format!("{number} {unit}"));
                let others = if observed.varies { " (other instances differ)" } else { "" };
                one_line(&text) + others
            }
            None if observed.typed.traits.mutable.is_some() => "(changes at run time)".to_owned(),
            None => "(not known until deployment)".to_owned(),
        })
    }

    fn hover_on_name(&self, usage: Node<'a>, definition: Node<'a>, offset: usize) -> Hover {
        let name = definition.text();
        let mut hover = Hover { range: spelling(usage, name), title: name.to_owned(), ..Hover::default() };
        if self.variables.contains(&(usage, definition)) {
            self.describe_variable(definition, &mut hover);
            return hover;
        }
        let slots = self.slots();
        let slot = slots.get(&usage).or(slots.get(&definition));
        let described = describe(definition);
        let kind = described.map(|(kind, ..)| kind).or(slot.map(|slot| slot.kind));
        if let Some(kind) = kind {
            hover.title = format!("{} {name}", kind.noun());
        }
        match (slot, described) {
            (Some(slot), _) => self.describe_slot(slot, usage, &mut hover),
            (None, Some((kind, body, _))) => self.describe_definition(kind, definition, body, usage, &mut hover),
            (None, None) => {}
        }
        if let Some((_, _, Some((kind, owner)))) = described {
            let here = self.root().zip(usage.dialect()).map(|(root, dialect)| path_to(root, offset, dialect));
            let own_type = here.and_then(|path| self.layout_at(&path)?.type_id);
            let model = self.model;
            let mut ancestors = own_type.into_iter().flat_map(|id| model.lineage(id).skip(1));
            let is_inherited = ancestors.any(|id| model[id].key_node() == Some(owner));
            let label = if is_inherited { "inherited from" } else { "declared in" };
            hover.add(label, Some(format!("{} {}", kind.noun(), owner.text())));
        }
        let file = self.model.scopes.file_of(definition);
        hover.add("file", (!self.is_in_entry(definition)).then(|| self.program.path_of(file)));
        hover
    }

    fn describe_variable(&self, name: Node<'a>, hover: &mut Hover) {
        hover.title = format!("variable {}", name.text());
        let Some(variable) = self.resolved.observed.variables.get(&name) else { return };
        let model = self.model;
        let types = &variable.entity_types;
        let is_widest = |id: &&TypeId| !model.lineage(**id).skip(1).any(|ancestor| types.contains(&ancestor));
        let mut names: Vec<String> = types.iter().filter(is_widest).map(|id| model[*id].name.to_owned()).collect();
        names.extend(variable.schema.as_ref().map(|schema| self.type_name(schema)));
        if !names.is_empty() {
            hover.title += &format!(": {}", names.join(" | "));
        }
        let relationship = variable.relationship.as_ref().and_then(|layout| layout.type_id);
        hover.add("relationship", relationship.map(|id| model[id].name.to_owned()));
    }

    fn describe_slot(&self, slot: &Slot<'a>, usage: Node<'a>, hover: &mut Hover) {
        let property = &slot.property;
        let value = self.values_by_name().get(&usage).copied();
        hover.title += &format!(": {}", self.type_name(&property.schema));
        hover.description = property.description.map(|text| text.text().to_owned());
        let mutability = match slot.mutability() {
            _ if self.becomes_mutable(slot, value) => Some("mutable (inferred from its value)".to_owned()),
            other => other.map(|mutability| mutability.as_str().to_owned()),
        };
        hover.add("mutability", mutability);
        hover.add("required", (slot.kind != SymbolKind::Attribute).then(|| property.is_required.to_string()));
        let clauses = property.schema.validation.iter().chain(self.model[property.schema.type_id].validation.iter());
        clauses.take(SHOWN_NAMES).for_each(|clause| hover.add("validation", Some(written(clause))));
        if property.is_sensitive {
            return hover.add("value", Some(SENSITIVE.to_owned()));
        }
        hover.add("default", property.default.map(written));
        hover.add("fixed value", property.fixed.map(written));
        let computed = property.preset().filter(|preset| usage == property.key && preset.call().is_some());
        hover.add("value", value.or(computed).and_then(|value| self.value_of(value)));
    }

    fn describe_definition(&self, kind: SymbolKind, key: Node<'a>, body: Node<'a>, usage: Node<'a>, hover: &mut Hover) {
        let resolved = &self.resolved;
        let model = self.model;
        hover.description = body.field_text(Key::Description).map(str::to_owned);
        let short = Some(body).filter(|body| body.is_short() && kind != SymbolKind::Operation);
        if let Some(name) = body.field(Key::Type).or(body.field(Key::Capability)).or(short).and_then(Node::as_name) {
            hover.title += &format!(": {name}");
        }
        let shown = [
            ("node", Key::Node),
            ("relationship", Key::Relationship),
            ("count", Key::Count),
            ("count range", Key::CountRange),
            ("event", Key::Event),
            ("validation", Key::Validation),
            ("signatures", Key::Signatures),
            ("url", Key::Url),
        ];
        shown.into_iter().for_each(|(label, field)| hover.add(label, body.field(field).map(written)));
        for (label, section) in [("inputs", Key::Inputs), ("outputs", Key::Outputs), ("payload", Key::Payload)] {
            hover.add(label, some_of(body.section(section).map(|(key, _)| key.text())));
        }
        if let Some(id) = model.type_ids().find(|id| model[*id].key_node() == Some(key)) {
            let layout = &model[id].layout;
            hover.add("derived from", some_of(model.lineage(id).skip(1).map(|id| model[id].name)));
            hover.add("properties", some_of(layout.properties.names()));
            hover.add("attributes", some_of(layout.attributes.names()));
            hover.add("capabilities", some_of(layout.capabilities.names()));
            hover.add("requirements", some_of(layout.requirements.names()));
        }
        if kind == SymbolKind::Requirement {
            let is_here = |position: u32| {
                let assignment = &resolved.graph().assignments[position as usize];
                assignment.key == usage && assignment.body.is_some()
            };
            let found = self.targets().into_iter().find(|(position, _)| is_here(*position));
            hover.add("fulfilled by", found.map(|(_, (_, names))| list_targets(&names)));
        }
        let output = body.field_or_short(Key::Value).filter(|_| kind == SymbolKind::Output);
        hover.add("value", output.and_then(|value| self.value_of(value)));
    }
}
