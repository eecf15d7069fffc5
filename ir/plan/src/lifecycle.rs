//! Which operations create, change and delete an entity, and how those of a relationship are woven
//! into the lifecycles of its ends. docs/plan.md states the rules.

use rustc_hash::FxHashMap;
use scarpia_ir::{Interface, Operation, Text, Type};

use crate::instance::Instance;
use crate::live::each_ref;
use crate::revision::Revision;

/// A call of an operation of one instance.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// The instance that has the operation.
    pub instance: usize,
    /// The interface's name.
    pub interface: &'a Text,
    /// The operation's name.
    pub name: &'a Text,
    /// Its definition.
    pub operation: &'a Operation,
}

impl Invocation<'_> {
    /// How a snapshot lists it under `creating` and `deleting`.
    pub fn label(&self) -> Text {
        format!("{}.{}", self.interface, self.name).into()
    }

    /// The node on whose machine it runs; none for the machine of the orchestrator.
    pub fn site(&self, revision: &Revision<'_>) -> Option<usize> {
        let it = &revision.instances[self.instance];
        match self.operation.implementation.as_ref().and_then(|it| it.host.as_deref()) {
            Some("ORCHESTRATOR") => None,
            _ if it.node().is_some() => Some(self.instance),
            Some("TARGET") => it.target,
            Some("SOURCE") => it.source,
            _ if acts_on_target(self.name) => it.target,
            _ => it.source,
        }
    }
}

const NODE_OPERATIONS: [&str; 6] = ["create", "configure", "start", "modify", "stop", "delete"];
const SOURCE_SIDE: [&str; 2] = ["pre_configure_source", "post_configure_source"];
const TARGET_SIDE: [&str; 2] = ["pre_configure_target", "post_configure_target"];

/// Whether an operation of a relationship acts on its target, and not on its source.
pub(crate) fn acts_on_target(operation: &str) -> bool {
    TARGET_SIDE.contains(&operation) || matches!(operation, "add_source" | "remove_source")
}

#[derive(Clone, Copy, Default)]
struct InterfaceType {
    is_lifecycle: bool,
    /// Every entity inherits the Simple Profile's own interfaces, so that one has them says nothing.
    is_normative: bool,
}

fn is_lifecycle_name(name: &str) -> bool {
    let last = name.rsplit(['.', ':']).next().unwrap_or(name);
    last.eq_ignore_ascii_case("standard") || last.eq_ignore_ascii_case("lifecycle")
}

fn is_normative(name: &str, profile: Option<&str>) -> bool {
    name.starts_with("tosca.interfaces.") || profile.is_some_and(|profile| profile.starts_with("org.oasis-open.simple"))
}

/// The lifecycle rules, for the instances of one graph.
pub(crate) struct Lifecycle<'g, 'a> {
    revision: &'g Revision<'a>,
    types: &'g InterfaceTypes<'a>,
}

/// What the rules need to know of each interface type.
pub(crate) struct InterfaceTypes<'a>(FxHashMap<&'a str, InterfaceType>);

impl<'a> InterfaceTypes<'a> {
    pub fn new(revision: &Revision<'a>) -> Self {
        let types = &revision.ir.types.interface;
        let name = |id: &'a Text| types.get(id).and_then(|it| it.name.as_ref()).unwrap_or(id);
        let classify = |(id, it): (&'a Text, &'a Type)| {
            let is_lifecycle = std::iter::once(id).chain(&it.ancestors).any(|id| is_lifecycle_name(name(id)));
            (id.as_str(), InterfaceType { is_lifecycle, is_normative: is_normative(name(id), it.profile.as_deref()) })
        };
        Self(types.iter().map(classify).collect())
    }

    pub fn of<'g>(&'g self, revision: &'g Revision<'a>) -> Lifecycle<'g, 'a> {
        Lifecycle { revision, types: self }
    }

    /// Whether it has no operation that is ever called.
    fn is_idle(&self, interface: &Interface) -> bool {
        interface.operations.values().all(|it| it.implementation.is_none()) && self.get(interface).is_normative
    }

    fn get(&self, interface: &Interface) -> InterfaceType {
        let unlisted = |id| InterfaceType { is_lifecycle: is_lifecycle_name(id), is_normative: is_normative(id, None) };
        let id = interface.type_id.as_deref();
        id.map(|id| self.0.get(id).copied().unwrap_or_else(|| unlisted(id))).unwrap_or_default()
    }
}

impl<'a> Lifecycle<'_, 'a> {
    /// The interfaces whose `create`, `delete` and so on are the entity's own.
    fn interfaces(&self, instance: &Instance<'a>) -> Vec<(&'a Text, &'a Interface)> {
        let all = instance.interfaces.iter();
        let mut found: Vec<_> =
            all.clone().filter(|(name, it)| self.types.get(it).is_lifecycle || is_lifecycle_name(name)).collect();
        if found.is_empty() {
            let has = |it: &Interface, name| it.operations.contains_key(name);
            found.extend(
                all.filter(|(_, it)| has(it, "create") && NODE_OPERATIONS[1..].iter().any(|name| has(it, name))),
            );
            found.truncate(if found.len() == 1 { 1 } else { 0 });
        }
        found
    }

    /// The calls of these operations that are due, in this order.
    ///
    /// An operation without an implementation is left to the orchestrator, but only where its whole interface is.
    pub fn calls(&self, instance: usize, names: &[&str]) -> Vec<Invocation<'a>> {
        let it = &self.revision.instances[instance];
        let mut calls = Vec::new();
        if it.interfaces.values().all(|it| self.types.is_idle(it)) {
            return calls;
        }
        let mut own = None;
        for &wanted in names {
            for (interface, definition) in it.interfaces.iter() {
                let Some((name, operation)) = definition.operations.iter().find(|(name, _)| *name == wanted) else {
                    continue;
                };
                let is_delegated = || {
                    !self.types.get(definition).is_normative
                        && definition.operations.values().all(|it| it.implementation.is_none())
                };
                let mut is_own = || own.get_or_insert_with(|| self.interfaces(it)).iter().any(|own| own.0 == interface);
                if (operation.implementation.is_some() || is_delegated())
                    && (!NODE_OPERATIONS.contains(&wanted) || is_own())
                {
                    calls.push(Invocation { instance, interface, name, operation });
                }
            }
        }
        calls
    }

    /// The operation that applies a change in place: the first of these that the entity has.
    pub fn update(&self, instance: usize) -> Vec<Invocation<'a>> {
        let names = ["modify", "configure", "target_changed"];
        let count = if self.revision.instances[instance].node().is_some() { 2 } else { 3 };
        let mut found = names[..count].iter().map(|name| self.calls(instance, &[name]));
        found.find(|calls| !calls.is_empty()).unwrap_or_default()
    }

    /// The nodes whose creation takes in the source side and the target side of a new relationship's configuration.
    fn weavers(&self, link: usize, is_created: &impl Fn(usize) -> bool) -> [Option<usize>; 2] {
        let it = &self.revision.instances[link];
        let (Some(source), Some(target)) = (it.source, it.target) else { return [None, None] };
        if !is_created(link) || target >= source {
            return [None, None];
        }
        // The source does not exist while the target is created, so an operation that needs it has to wait.
        let is_self_contained = |call: &Invocation<'a>| {
            let target = Some(self.revision.instances[target].id);
            let mut contained =
                call.operation.implementation.as_ref().is_none_or(|it| it.host.as_deref() != Some("SOURCE"));
            for expr in call.operation.inputs.values().filter_map(|slot| slot.expr.as_ref()) {
                each_ref(expr, &mut |reference| contained &= reference.entity.as_ref() == target);
            }
            let mut written = call.operation.outputs.values().filter_map(|output| output.to.as_ref());
            contained && written.all(|to| to.entity.as_ref() == target || to.entity.as_ref() == Some(it.id))
        };
        let source = Some(source).filter(|&source| is_created(source));
        let early = is_created(target) && self.calls(link, &TARGET_SIDE).iter().all(is_self_contained);
        [source, if early { Some(target) } else { source }]
    }

    /// The calls that create an instance. `is_created` tells which instances the plan creates.
    pub fn create(&self, instance: usize, is_created: &impl Fn(usize) -> bool) -> Vec<Invocation<'a>> {
        let is_node = self.revision.instances[instance].node().is_some();
        let outgoing = self.revision.outgoing(instance);
        let incoming = self.revision.incoming(instance);
        let own = [instance];
        let links = if is_node { [outgoing, incoming] } else { [&own[..], &[]] };
        let mut before = Vec::new();
        let mut after = Vec::new();
        for &link in links.into_iter().flatten() {
            let calls = self.calls(link, &[SOURCE_SIDE[0], TARGET_SIDE[0], SOURCE_SIDE[1], TARGET_SIDE[1]]);
            let weavers = if calls.is_empty() { continue } else { self.weavers(link, is_created) };
            for call in calls {
                if weavers[usize::from(acts_on_target(call.name))].unwrap_or(link) == instance {
                    if call.name.starts_with("pre") { &mut before } else { &mut after }.push(call);
                }
            }
        }
        let mut calls = self.calls(instance, &["create"]);
        calls.extend(before);
        calls.extend(self.calls(instance, &["configure"]));
        calls.extend(after);
        calls.extend(self.calls(instance, if is_node { &["start"] } else { &["start", "add_target", "add_source"] }));
        calls
    }

    /// The calls that delete an instance.
    pub fn delete(&self, instance: usize) -> Vec<Invocation<'a>> {
        let names = ["remove_target", "remove_source", "stop", "delete"];
        self.calls(instance, &names[if self.revision.instances[instance].node().is_some() { 2 } else { 0 }..])
    }
}
