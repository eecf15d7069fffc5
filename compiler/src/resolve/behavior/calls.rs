//! Resolves the calls of operations and workflows, and checks what a call or an event is given.

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::{Expr, Map, Text, build};

use super::Behaviors;
use super::activities::{Effects, Write};
use crate::declare::{Members, Property, TypeId};
use crate::report::{at, listed};
use crate::resolve::instances::{Cursor, Typed};
use crate::resolve::values::Context;

pub(super) fn exprs(values: &[(&str, Typed<'_>)]) -> Map<Expr> {
    values.iter().map(|(name, typed)| (*name, typed.expr.clone())).collect()
}

impl<'a> Behaviors<'_, 'a> {
    /// The inputs of a call or the payload of an event. With no declarations, anything goes.
    pub(super) fn call_inputs(
        &mut self,
        name: Node<'a>,
        body: Node<'a>,
        section: Key,
        declared: Option<&Members<'a, Property<'a>>>,
        cx: Context<'_, 'a>,
    ) -> Vec<(&'a str, Typed<'a>)> {
        let (unknown, missing_code, noun) = if section == Key::Payload {
            (Code::UnknownProperty, Code::MissingProperty, "field")
        } else {
            (Code::UnknownInput, Code::MissingInput, "input")
        };
        let mut values = Vec::new();
        let mut is_misspelled = false;
        for (key, value) in body.section(section) {
            let typed = match declared.map(|declared| (declared, declared.get(key.text()))) {
                Some((_, Some(input))) => {
                    self.evaluator.report.refer(key, input.key);
                    if let Some(fixed) = input.fixed.filter(|_| input.schema.type_id != TypeId::ANY) {
                        self.evaluator.warn(cx, crate::declare::fixed_value(key, fixed, "value"));
                    }
                    self.evaluator.check_slot(value, input, cx)
                }
                Some((declared, None)) if !key.is_simple_profile() => {
                    is_misspelled = true;
                    self.evaluator.unknown_name(
                        cx,
                        at(unknown, key, format!("`{}` has no {noun} `{}`", name.text(), key.text())),
                        key.text(),
                        declared.names(),
                    )
                }
                _ => self.evaluator.check_as(value, TypeId::ANY, cx),
            };
            values.push((key.text(), typed));
        }
        let unwritten: Vec<_> = declared
            .into_iter()
            .flat_map(Members::iter)
            .filter(|(name, _)| values.iter().all(|(given, _)| given != name))
            .collect();
        let missing: Vec<_> =
            unwritten.iter().filter(|(_, input)| input.is_required && input.preset().is_none()).collect();
        if let Some((_, first)) = missing.first().filter(|_| !is_misspelled && !name.is_simple_profile()) {
            let message = format!(
                "`{}` needs a value for the {noun} {}",
                name.text(),
                listed(missing.iter().map(|(name, _)| *name))
            );
            self.evaluator.warn(cx, at(missing_code, name, message).related(first.key.span(), "it is declared here"));
        }
        for (name, field) in unwritten.into_iter().filter(|_| section == Key::Payload) {
            values.extend(field.preset().map(|preset| (name, self.evaluator.check_slot(preset, field, cx))));
        }
        values
    }

    pub(super) fn operation_call(
        &mut self,
        body: Node<'a>,
        effects: &mut Effects<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<ir::OperationCall> {
        let name = body.field_or_short(Key::Operation)?;
        let whole = self.graph().whole(cx.this);
        let own = self
            .own_interface(cx.this)
            .zip(self.graph().layout_at(cx.this))
            .filter(|(_, own)| own.operations.get(name.text()).is_some() || !name.text().contains('.'));
        let (interface_name, interface, operation_name) = match (own, self.graph().layout_at(&whole)) {
            (Some((interface, layout)), _) => (interface, layout, name.text()),
            (None, Some(layout)) if !layout.is_incomplete => {
                let (written, operation) = name.text().rsplit_once('.').unwrap_or(("", name.text()));
                // Simple Profile files also name an interface by its type.
                let model = self.model;
                let is_written = |id: &TypeId| model[*id].name == written && model[*id].kind == TypeKind::Interface;
                let found = layout.interfaces.position(written).or_else(|| {
                    let mut interfaces = layout.interfaces.iter().enumerate();
                    let (position, id) = interfaces.find_map(|(position, (_, own))| {
                        Some((position, model.lineage(own.type_id?).find(is_written)?))
                    })?;
                    if let Some((_, declared)) = model[id].declared {
                        self.evaluator.report.refer(name, declared.key);
                    }
                    Some(position)
                });
                let Some((interface, own)) = found.map(|position| layout.interfaces.at(position)) else {
                    let all: Vec<String> = layout
                        .interfaces
                        .iter()
                        .flat_map(|(interface, own)| {
                            own.operations.names().map(move |name| format!("{interface}.{name}"))
                        })
                        .collect();
                    let (code, message) = match written {
                        "" => (Code::UnknownOperation, "an operation is called as `INTERFACE.OPERATION`".to_owned()),
                        _ => (
                            Code::UnknownInterface,
                            format!("{} has no interface `{written}`", self.model.title(&layout)),
                        ),
                    };
                    // A policy may apply to nodes of many types, and its trigger then does nothing on some.
                    let diagnostic = at(code, name, message);
                    let diagnostic = if self.evaluator.triggering_policy.is_some() {
                        diagnostic.tolerated(Code::NonstandardDefinition)
                    } else {
                        diagnostic
                    };
                    self.evaluator.unknown_name(cx, diagnostic, name.text(), all.iter().map(String::as_str));
                    return None;
                };
                (interface, own.clone(), operation)
            }
            _ => {
                self.call_inputs(name, body, Key::Inputs, None, cx);
                return None;
            }
        };
        let Some(operation) = interface.operations.get(operation_name) else {
            let diagnostic = at(
                Code::UnknownOperation,
                name,
                format!("{} has no operation `{operation_name}`", self.model.title(&interface)),
            );
            return (!interface.is_incomplete)
                .then(|| self.evaluator.unknown_name(cx, diagnostic, operation_name, interface.operations.names()))
                .and(None);
        };
        self.evaluator.report.refer(name, operation.key);
        if let Some(declared) =
            interface.declared.filter(|own| name.text().rsplit_once('.').unzip().0 == Some(own.key.text()))
        {
            self.evaluator.report.refer(name, declared.key);
        }
        let mut declared = interface.inputs_of(operation);
        if matches!(whole, Cursor::Sketch(_)) {
            // A template may give what the type's own call leaves out.
            for (name, input) in declared.clone().iter() {
                declared.insert(name, Property { is_required: false, ..Property::clone(input) });
            }
        }
        let inputs = exprs(&self.call_inputs(name, body, Key::Inputs, Some(&declared), cx));
        effects.read(inputs.values());
        let Cursor::Place(place) = whole else { return None };
        let resolved = self.graph().entities[place.entity]
            .behavior
            .as_ref()?
            .interfaces
            .get(interface_name)?
            .operations
            .get(operation_name)?;
        effects.read(
            resolved
                .inputs
                .iter()
                .filter(|(name, _)| !inputs.contains_key(name))
                .filter_map(|(_, slot)| slot.expr.as_ref()),
        );
        effects
            .writes
            .extend(resolved.outputs.values().filter_map(|output| Write::of_output(output, name, effects.activities)));
        Some(build!(ir::OperationCall {
            entity: self.graph().id_of(place.entity),
            interface: interface_name.into(),
            operation: operation_name.into(),
            inputs
        }))
    }

    pub(super) fn workflow_call(
        &mut self,
        body: Node<'a>,
        is_inline: bool,
        effects: &mut Effects<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<ir::WorkflowCall> {
        let name = body.field_or_short(Key::Workflow)?;
        let is_resolved_here = is_inline && !matches!(cx.this, Cursor::Sketch(_));
        if is_resolved_here && self.is_generated_workflow(name) {
            self.actions.generated_workflows.insert(name.text().into());
            if let Some((key, _)) = body.entry(Key::Inputs) {
                let message =
                    format!("the generated workflow `{}` takes no inputs, so these have no effect", name.text());
                self.evaluator.warn(cx, at(Code::IgnoredKeyname, key, message));
            }
            return Some(build!(ir::WorkflowCall { workflow: Text::from(name.text()) }));
        }
        let declared = if is_resolved_here { Some(self.evaluator.workflow_inputs_of(name)?) } else { None };
        let inputs = exprs(&self.call_inputs(name, body, Key::Inputs, declared.as_ref(), cx));
        effects.read(inputs.values());
        Some(build!(ir::WorkflowCall { workflow: Text::from(name.text()), inputs }))
    }
}
