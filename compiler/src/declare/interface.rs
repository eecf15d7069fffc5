//! Defines, refines and assigns interfaces, with their operations and notifications.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::{Layout, Members, Named, Operation, Property, Refiner, Role, fixed_value};
use crate::report::at;

fn operations(body: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    body.section(Key::Operations).chain(body.entries().filter(|(key, _)| key.key() == Some(Key::BareOperation)))
}

impl<'a> Refiner<'_, 'a> {
    pub(super) fn refine_interface_type(&mut self, layout: &mut Layout<'a>, body: Node<'a>) {
        for (_, operation) in operations(body).chain(body.section(Key::Notifications)) {
            let mappings =
                operation.section(Key::Outputs).filter_map(|(_, output)| output.field_or_short(Key::Mapping));
            let implementation = operation.field_or_short(Key::Implementation).map(|node| (node, "an implementation"));
            for (node, what) in mappings.map(|node| (node, "an output mapping")).chain(implementation) {
                let diagnostic = at(Code::IneffectiveKeyname, node, format!("an interface type cannot have {what}"))
                    .help("move it to the node or relationship type that has the interface");
                self.report.add(diagnostic.error_if(!node.is_simple_profile() && node.as_str().is_some()));
            }
        }
        if let Some((key, _)) = body
            .section(Key::Inputs)
            .find(|(key, value)| key.text() == "description" && value.is_short() && !key.is_simple_profile())
        {
            let diagnostic = at(
                Code::NonstandardDefinition,
                key,
                "this is an input named `description`, with no type and a fixed value",
            );
            self.report.add(diagnostic.help("if it describes the interface, move it out of `inputs`"));
        }
        self.refine_interface(layout, body, Role::Parameter, true);
    }

    /// Lays the `interfaces` of a type or template over those that it inherits.
    pub(super) fn refine_interfaces(&mut self, owner: &mut Layout<'a>, body: Node<'a>, role: Role) {
        for (key, definition) in body.section(Key::Interfaces).filter(|(key, _)| key.as_name().is_some()) {
            let name = self.interface_name(owner, key);
            let inherited = owner.interfaces.get(name);
            if let Some(earlier) = inherited.and_then(|inherited| inherited.declared) {
                self.report.refer(key, earlier.key);
            }
            let found = self.retyped(TypeKind::Interface, inherited, definition);
            let mut interface = found.unwrap_or_else(|| self.undeclared_interface(owner, key, role));
            interface.declared = Some(Named { key, body: definition });
            let is_open = interface.type_id.is_none() || interface.is_incomplete;
            self.refine_interface(&mut interface, definition, role, is_open);
            owner.interfaces.insert(name, interface);
        }
    }

    /// Simple Profile files also name an inherited interface by its type.
    fn interface_name(&mut self, owner: &Layout<'a>, key: Node<'a>) -> &'a str {
        if !key.is_simple_profile() || owner.interfaces.get(key.text()).is_some() {
            return key.text();
        }
        let id = self.model.find_type(TypeKind::Interface, key, &mut Default::default());
        let same_type = owner.interfaces.iter().find(|(_, interface)| id.is_some() && interface.type_id == id);
        same_type.map_or(key.text(), |(name, _)| name)
    }

    fn undeclared_interface(&mut self, owner: &Layout<'a>, key: Node<'a>, role: Role) -> Layout<'a> {
        if let Some(id) =
            key.is_simple_profile().then(|| self.model.find_type(TypeKind::Interface, key, self.report)).flatten()
        {
            return Layout::clone(&self.model[id].layout);
        }
        let diagnostic = match role {
            _ if owner.is_incomplete => return Layout::unknown(),
            Role::Assignment => at(
                Code::UnknownInterface,
                key,
                format!("{} has no interface `{}`", self.model.title(owner), key.text()),
            ),
            _ => at(
                Code::MissingKeyname,
                key,
                format!("interface `{}` is not inherited, so it needs `type`", key.text()),
            ),
        };
        let diagnostic = self.report.suggest(diagnostic, key.text(), owner.interfaces.names());
        self.report.add(diagnostic);
        Layout::unknown()
    }

    fn refine_interface(&mut self, interface: &mut Layout<'a>, body: Node<'a>, role: Role, may_add: bool) {
        self.refine_properties(&mut interface.inputs, body.section(Key::Inputs), role);
        let closed = (!may_add).then(|| self.model.title(interface));
        let inputs = interface.inputs.clone();
        for (key, definition) in operations(body) {
            if self.is_declared(&interface.operations, key, "operation", closed.as_deref()) {
                let refined = self.operation(
                    interface.operations.get(key.text()),
                    Named { key, body: definition },
                    &inputs,
                    role,
                );
                interface.operations.insert(key.text(), refined);
            }
        }
        for (key, definition) in body.section(Key::Notifications) {
            if self.is_declared(&interface.notifications, key, "notification", closed.as_deref()) {
                let refined = self.operation(
                    interface.notifications.get(key.text()),
                    Named { key, body: definition },
                    &inputs,
                    role,
                );
                interface.notifications.insert(key.text(), refined);
            }
        }
    }

    /// `closed` is the title of the interface type, if no operation may be added here.
    fn is_declared(
        &mut self,
        members: &Members<'a, Operation<'a>>,
        key: Node<'a>,
        noun: &str,
        closed: Option<&str>,
    ) -> bool {
        let Some(title) = closed.filter(|_| members.get(key.text()).is_none()) else { return key.as_name().is_some() };
        let diagnostic = at(Code::UnknownOperation, key, format!("{title} has no {noun} `{}`", key.text()));
        let diagnostic = self.report.suggest(diagnostic, key.text(), members.names());
        // Simple Profile's tools let a type or a template add an operation, so only a slip is an error there.
        let is_added = key.is_simple_profile()
            && !members.names().any(|name| {
                scarpia_grammar::is_near_miss(key.text(), name) && !key.text().ends_with(|c: char| c.is_ascii_digit())
            });
        self.report.add(if is_added { diagnostic.tolerated(Code::NonstandardDefinition) } else { diagnostic });
        is_added
    }

    fn operation(
        &mut self,
        inherited: Option<&Arc<Operation<'a>>>,
        Named { key, body }: Named<'a>,
        interface_inputs: &Members<'a, Property<'a>>,
        role: Role,
    ) -> Operation<'a> {
        let mut operation = inherited.map_or(Operation::new(key), |inherited| {
            self.report.refer(key, inherited.key);
            Operation { key, ..Operation::clone(inherited) }
        });
        operation.implementation = body.field_or_short(Key::Implementation).or(operation.implementation);
        operation.description = body.field(Key::Description).or(operation.description);
        for (name, definition) in body.section(Key::Inputs).filter(|(name, _)| name.as_name().is_some()) {
            let shared = interface_inputs.get(name.text());
            // An operation's own value for an input of the whole interface must fit the type of that input.
            let without_value = shared.filter(|_| definition.field(Key::Type).is_none()).map(|shared| {
                Arc::new(Property { default: None, fixed: None, is_assigned: false, ..Property::clone(shared) })
            });
            let earlier = operation.inputs.get(name.text());
            let refined = self.property(earlier.or(without_value.as_ref()), name, definition, role);
            if let Some((fixed, own)) = shared.and_then(|shared| shared.fixed).zip(refined.preset())
                && earlier.and_then(|earlier| earlier.preset()) != Some(own)
                && fixed.span().text() != own.span().text()
            {
                let diagnostic = fixed_value(name, fixed, "value").tolerated(Code::NonstandardDefinition);
                self.report.add(diagnostic.note("this operation gets its own value all the same"));
            }
            operation.inputs.insert(name.text(), refined);
        }
        self.refine_properties(&mut operation.outputs, body.section(Key::Outputs), Role::Output);
        operation
    }
}
