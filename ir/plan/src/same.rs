//! Whether two revisions of a definition mean the same.
//!
//! `scarpia-ir` says which fields count, in its `change.rs`. Each function here takes those apart with no `..`, so that
//! a field that is added to them does not build until it is compared.

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{
    ArtifactFields, AssignmentFields, CallFields, EmitFields, EventFields, FunctionCallFields, HandlerFields,
    ImplementationFields, InterfaceFields, OpenRequirementFields, OperationCallFields, OperationFields, OutputFields,
    SlotFields,
};
use scarpia_ir::{
    Activity, Artifact, Assignment, Event, Expr, Handler, Implementation, Interface, Map, OpenRequirement, Operation,
    Output, Ref, Slot, Text,
};

/// Compares definitions. A relationship whose index has moved is still the same one, under another id.
#[derive(Clone, Copy)]
pub(crate) struct Same<'s> {
    /// The new id of each entity that has one.
    pub renamed: &'s FxHashMap<&'s str, &'s str>,
}

/// The entries of two maps side by side, in the order of their names.
pub(crate) fn merged<'m, V>(
    old: &'m Map<V>,
    new: &'m Map<V>,
) -> impl Iterator<Item = (&'m Text, Option<&'m V>, Option<&'m V>)> {
    let mut old = old.iter().peekable();
    let mut new = new.iter().peekable();
    std::iter::from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            (Some(a), Some(b)) => a.0.cmp(b.0),
            (a, b) => b.is_some().cmp(&a.is_some()),
        };
        let a = old.next_if(|_| order.is_le());
        let b = new.next_if(|_| order.is_ge());
        Some((a.or(b)?.0, a.map(|entry| entry.1), b.map(|entry| entry.1)))
    })
}

fn maps<V>(old: &Map<V>, new: &Map<V>, same: impl Fn(&V, &V) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new.iter()).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
}

fn lists<V>(old: &[V], new: &[V], same: impl Fn(&V, &V) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(a, b)| same(a, b))
}

pub(crate) fn options<V>(old: Option<&V>, new: Option<&V>, same: impl Fn(&V, &V) -> bool) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => same(old, new),
        (old, new) => old.is_none() && new.is_none(),
    }
}

/// Whether an artifact has other content, as far as its digest and version tell.
pub(crate) fn has_new_content(old: &Artifact, new: &Artifact) -> bool {
    old.version != new.version || matches!((&old.digest, &new.digest), (Some(old), Some(new)) if old != new)
}

/// Whether two artifacts are one file. Without digests, the address is all that there is to go by.
pub(crate) fn is_same_file(old: &Artifact, new: &Artifact) -> bool {
    !has_new_content(old, new) && (old.digest.is_some() && new.digest.is_some() || old.file == new.file)
}

impl Same<'_> {
    fn entity(self, old: &Text, new: &Text) -> bool {
        self.renamed.get(old.as_str()).map_or(old == new, |renamed| new == renamed)
    }

    fn reference(self, old: &Ref, new: &Ref) -> bool {
        match old.entity.as_ref().and_then(|entity| self.renamed.get(entity.as_str())) {
            Some(&renamed) => {
                let mut old = old.clone();
                old.entity = Some(renamed.into());
                old == *new
            }
            None => old == new,
        }
    }

    fn optional_reference(self, old: &Option<Ref>, new: &Option<Ref>) -> bool {
        options(old.as_ref(), new.as_ref(), |a, b| self.reference(a, b))
    }

    pub fn expr(self, old: &Expr, new: &Expr) -> bool {
        let same_args = |old: &[Expr], new: &[Expr]| lists(old, new, |a, b| self.expr(a, b));
        match (old, new) {
            (Expr::Ref(old), Expr::Ref(new)) => self.reference(old, new),
            (Expr::Call(old), Expr::Call(new)) => {
                let CallFields { call, operand, args } = CallFields::of(old);
                *call == new.call && *operand == new.operand && same_args(args, &new.args)
            }
            (Expr::Function(old), Expr::Function(new)) => {
                let FunctionCallFields { function, args } = FunctionCallFields::of(old);
                *function == new.function && same_args(args, &new.args)
            }
            _ => old == new,
        }
    }

    fn exprs(self, old: &Map<Expr>, new: &Map<Expr>) -> bool {
        maps(old, new, |a, b| self.expr(a, b))
    }

    pub fn optional(self, old: &Option<Expr>, new: &Option<Expr>) -> bool {
        options(old.as_ref(), new.as_ref(), |a, b| self.expr(a, b))
    }

    pub fn slot(self, old: &Slot, new: &Slot) -> bool {
        let SlotFields { value, expr } = SlotFields::of(old);
        *value == new.value && self.optional(expr, &new.expr)
    }

    fn slots(self, old: &Map<Slot>, new: &Map<Slot>) -> bool {
        maps(old, new, |a, b| self.slot(a, b))
    }

    /// A file of an implementation. It is run and not deployed, so its `deploy_path` has no effect.
    fn file(self, old: &Artifact, new: &Artifact) -> bool {
        let ArtifactFields { deploy_path: _, properties } = ArtifactFields::of(old);
        is_same_file(old, new) && self.slots(properties, &new.properties)
    }

    pub fn implementation(self, old: &Implementation, new: &Implementation) -> bool {
        let ImplementationFields { primary, dependencies, timeout, host } = ImplementationFields::of(old);
        *timeout == new.timeout
            && *host == new.host
            && options(primary.as_ref(), new.primary.as_ref(), |a, b| self.file(a, b))
            && lists(dependencies, &new.dependencies, |a, b| self.file(a, b))
    }

    pub fn outputs(self, old: &Map<Output>, new: &Map<Output>) -> bool {
        maps(old, new, |old, new| {
            let OutputFields { to, path } = OutputFields::of(old);
            *path == new.path && self.optional_reference(to, &new.to)
        })
    }

    fn operation(self, old: &Operation, new: &Operation) -> bool {
        let OperationFields { implementation, inputs, outputs } = OperationFields::of(old);
        options(implementation.as_ref(), new.implementation.as_ref(), |a, b| self.implementation(a, b))
            && self.slots(inputs, &new.inputs)
            && self.outputs(outputs, &new.outputs)
    }

    fn interface(self, old: &Interface, new: &Interface) -> bool {
        let InterfaceFields { operations, notifications } = InterfaceFields::of(old);
        maps(operations, &new.operations, |a, b| self.operation(a, b))
            && maps(notifications, &new.notifications, |a, b| self.operation(a, b))
    }

    pub fn handler(self, old: &Handler, new: &Handler) -> bool {
        let HandlerFields {
            event,
            condition,
            action,
            on_failure,
            concurrency,
            schedule,
            period,
            evaluations,
            method,
            immediate,
        } = HandlerFields::of(old);
        self.event(event, &new.event)
            && *concurrency == new.concurrency
            && *schedule == new.schedule
            && *period == new.period
            && *evaluations == new.evaluations
            && *method == new.method
            && *immediate == new.immediate
            && self.optional(condition, &new.condition)
            && lists(action, &new.action, |a, b| self.activity(a, b))
            && lists(on_failure, &new.on_failure, |a, b| self.activity(a, b))
    }

    fn event(self, old: &Event, new: &Event) -> bool {
        let EventFields { kind, name, interface, subject, expr, duration_ms } = EventFields::of(old);
        *kind == new.kind
            && *name == new.name
            && *interface == new.interface
            && self.optional_reference(subject, &new.subject)
            && self.optional(expr, &new.expr)
            && *duration_ms == new.duration_ms
    }

    fn assignment(self, old: &Assignment, new: &Assignment) -> bool {
        let AssignmentFields { to, path, key, value } = AssignmentFields::of(old);
        *path == new.path && self.reference(to, &new.to) && self.optional(key, &new.key) && self.expr(value, &new.value)
    }

    fn activity(self, old: &Activity, new: &Activity) -> bool {
        match (old, new) {
            (Activity::Set(old), Activity::Set(new)) => lists(old, new, |a, b| self.assignment(a, b)),
            (Activity::Emit(old), Activity::Emit(new)) => {
                let EmitFields { event, to, to_open, payload } = EmitFields::of(old);
                *event == new.event
                    && *to_open == new.to_open
                    && lists(to, &new.to, |a, b| self.entity(a, b))
                    && self.exprs(payload, &new.payload)
            }
            (Activity::CallOperation(old), Activity::CallOperation(new)) => {
                let OperationCallFields { entity, interface, operation, inputs } = OperationCallFields::of(old);
                *interface == new.interface
                    && *operation == new.operation
                    && self.entity(entity, &new.entity)
                    && self.exprs(inputs, &new.inputs)
            }
            _ => old == new,
        }
    }

    pub fn open_requirement(self, old: &OpenRequirement, new: &OpenRequirement) -> bool {
        let OpenRequirementFields {
            optional,
            hosting,
            capability,
            filter,
            allocation,
            properties,
            interfaces,
            handlers,
        } = OpenRequirementFields::of(old);
        *optional == new.optional
            && *hosting == new.hosting
            && *capability == new.capability
            && self.optional(filter, &new.filter)
            && self.exprs(allocation, &new.allocation)
            && self.slots(properties, &new.properties)
            && maps(interfaces, &new.interfaces, |a, b| self.interface(a, b))
            && maps(handlers, &new.handlers, |a, b| self.handler(a, b))
    }
}
