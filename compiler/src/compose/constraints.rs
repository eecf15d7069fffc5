//! Checks each target that an outer node passes in against what the inner template asks of it.
//! Takes the composed graph and those constraints, and returns the faults: a wrong type, a false filter, a full capability.

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_ir::internal::apply;
use scarpia_ir::{Builtin, Entity, Expr, Map, Node, Text, Value};

use super::composition::{Composition, Endpoint, Fault};

/// What an inner requirement, or a selected node, asks of the target that it was handed.
pub struct Constraint {
    /// The node at which a fault is reported.
    pub node: Text,
    /// The id of the relationship or of the selected node.
    pub requirer: Text,
    pub target: Endpoint,
    /// Relationships leave this out, since theirs also steers the paths through them: see `Composition::wanted`.
    pub node_type: Option<Text>,
    pub capability: WantedCapability,
    pub filter: Option<Expr>,
    pub allocation: Map<Expr>,
}

#[derive(Clone, Default)]
pub struct WantedCapability {
    pub name: Option<Text>,
    pub type_id: Option<Text>,
}

impl Constraint {
    /// One that asks for nothing yet.
    pub fn new(node: Text, requirer: Text, target: Endpoint) -> Self {
        let capability = WantedCapability::default();
        Self { node, requirer, target, node_type: None, capability, filter: None, allocation: Map::new() }
    }
}

impl Composition {
    /// The capability of a node that fits. Of several, `preferred` wins.
    pub fn matching_capability(&self, node: &str, wanted: &WantedCapability, preferred: Option<&Text>) -> Option<Text> {
        let capabilities = &self.node(node)?.capabilities;
        let fitting = capabilities.iter().filter(|(name, own)| match (&wanted.name, &wanted.type_id) {
            (Some(wanted), _) => wanted == *name,
            (None, Some(wanted)) => self.capability_derives_from(&own.type_id, wanted),
            (None, None) => Some(*name) == preferred,
        });
        fitting.map(|(name, _)| name).min_by_key(|name| Some(*name) != preferred).cloned()
    }

    /// Runs once all values are folded, and while the relationships still target the outer nodes.
    pub fn check_constraints(&mut self) {
        for constraint in std::mem::take(&mut self.constraints) {
            match self.refusal(&constraint) {
                Some(why) => {
                    let message = format!(
                        "the outer node gives `{}` to `{}`, but {why}",
                        constraint.target.node, constraint.requirer
                    );
                    self.faults.push(Fault { node: constraint.node, code: Code::UnfitTarget, message });
                }
                None => self.allocate(&constraint),
            }
        }
        let faults = self.excess_allocations();
        self.faults.extend(faults);
    }

    /// Why the target does not do. A filter that only the inputs can settle is no reason, as for any named target.
    fn refusal(&self, constraint: &Constraint) -> Option<String> {
        let chain: Vec<Endpoint> = self.provider_chain(constraint.target.clone()).collect();
        // An abstract target may yet get a part that fits.
        let is_abstract = chain.last().is_some_and(|it| self.is_abstract(&it.node));
        if let Some(wanted) = constraint.node_type.as_ref().filter(|_| !is_abstract) {
            let wanted_type = self.ir().types.node.get(wanted)?;
            let fits = |node: &Node| self.distance(&node.type_id, wanted_type).is_some();
            if !chain.iter().filter_map(|it| self.node(&it.node)).any(fits) {
                return Some(format!("it is not a `{wanted}`"));
            }
        }
        let has_capability = chain.iter().any(|Endpoint { node, capability }| {
            capability.is_some()
                && self.matching_capability(node, &constraint.capability, capability.as_ref()) == *capability
        });
        if !has_capability && !is_abstract {
            if let Some(name) = &constraint.capability.name {
                return Some(format!("it has no capability `{name}`"));
            }
            if let Some(type_id) = &constraint.capability.type_id {
                return Some(format!("it has no capability of type `{type_id}`"));
            }
        }
        let holds = self.folded(constraint.filter.as_ref()?).as_literal()?.clone();
        (holds != Value::Bool(true)).then(|| "the node filter is false for it".to_owned())
    }

    /// Gives the relationship the amounts that are known, now that it has its target.
    fn allocate(&mut self, constraint: &Constraint) {
        let is_relationship = |number: &usize| matches!(self.graph.entity(*number), Some(Entity::Relationship(_)));
        let Some(number) = self.graph.number(&constraint.requirer).filter(is_relationship) else { return };
        let at = self.graph.position(number);
        for (name, amount) in constraint.allocation.iter() {
            if let Expr::Literal(amount) = self.folded(amount) {
                self.ir_mut().relationships[at].allocation.insert(name.clone(), amount);
            }
        }
    }

    /// Adds up the allocations of all services. The outer service comes first, so the fault lands on an inner node.
    fn excess_allocations(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut totals: FxHashMap<(Endpoint, &Text), Value> = FxHashMap::default();
        for link in &self.ir().relationships {
            for (name, amount) in link.allocation.iter() {
                let outermost = Endpoint::of(link);
                // What is taken from a substituted node is also taken from the inner node that provides it.
                for target in self.provider_chain(outermost.clone()) {
                    let total = match totals.get(&(target.clone(), name)) {
                        Some(before) => {
                            apply(Builtin::Sum, None, &[before.clone(), amount.clone()]).unwrap_or_default()
                        }
                        None => amount.clone(),
                    };
                    let must_have_it = target == outermost && !self.providers.contains_key(&target);
                    let has_room = match self.capacity(&target, name) {
                        None => true,
                        Some(capacity) if capacity.is_null() => !must_have_it,
                        Some(capacity) => {
                            apply(Builtin::LessOrEqual, None, &[total.clone(), capacity]) != Ok(false.into())
                        }
                    };
                    if !has_room {
                        let message = format!("too little of `{name}` is left on `{}` for `{}`", target.node, link.id);
                        faults.push(Fault { node: link.source.clone(), code: Code::UnfitTarget, message });
                        break;
                    }
                    totals.insert((target, name), total);
                }
            }
        }
        faults
    }

    /// Null if the capability has none of it, and `None` if that is not known.
    fn capacity(&self, Endpoint { node, capability }: &Endpoint, name: &str) -> Option<Value> {
        if self.stand_ins.contains(node) {
            return None;
        }
        let slot = self.node(node)?.capabilities.get(capability.as_ref()?)?.properties.get(name);
        match slot {
            Some(slot) if slot.value.is_some() || slot.expr.is_some() => slot.value.clone(),
            _ => (!self.is_selected(node)).then_some(Value::Null),
        }
    }
}
