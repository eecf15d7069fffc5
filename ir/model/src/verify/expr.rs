//! Checks expressions: what their references name, and how many arguments their calls have.

use std::fmt::Display;

use super::{At, FindingKind, Verifier};
use crate::builtin::TypeRule;
use crate::eval::pattern::check_pattern;
use crate::graph::{Entity, Part};
use crate::version::gives_id;
use crate::{Builtin, Expr, Map, Ref, Value, Variable};

/// Where an expression stands, which decides what it may read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Slot,
    /// An operation's input, which a handler or a workflow evaluates.
    Operation,
    Validation,
    /// A condition on an entity that the document does not name.
    Filter,
    Handler,
    Workflow,
}

/// What a reference is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Read,
    Write,
    /// It names the receivers of an event, and no member.
    Receiver,
}

impl<'i> Verifier<'i> {
    pub(super) fn expr(&mut self, at: At<'_>, expr: &Expr, place: Place) {
        self.expr_within(at, expr, place, &mut Vec::new());
    }

    /// `items` are the names that the calls of `for` around the expression have bound.
    fn expr_within<'e>(&mut self, at: At<'_>, expr: &'e Expr, place: Place, items: &mut Vec<&'e str>) {
        let name = expr.args().first().and_then(Expr::as_literal).and_then(Value::as_str);
        match expr {
            Expr::Call(call) if matches!(call.call, Builtin::For | Builtin::Item) && name.is_none() => {
                self.malformed(at.key("args"), &format!("`{}` starts with a name, as a literal", call.call.name()));
            }
            Expr::Call(call) if call.call == Builtin::Item && name.is_some_and(|name| !items.contains(&name)) => {
                self.missing(at.key("args"), "`for` that binds", name.unwrap_or_default());
            }
            Expr::Call(call) if call.call == Builtin::Now && !matches!(place, Place::Handler | Place::Operation) => {
                self.report(FindingKind::Reference, at.key("call"), "only a handler can call `now`");
            }
            Expr::Literal(_) | Expr::Function(_) => {}
            Expr::Ref(reference) => self.reference(at.key("ref"), reference, place, Use::Read),
            Expr::Input(name) if self.ir.inputs.contains_key(name) => {}
            Expr::Input(name) => self.missing(at.key("input"), "input", name),
            Expr::Variable(variable) => self.variable(at.key("variable"), *variable, place),
            Expr::Call(call) => self.call(at.key("args"), call.call, &call.args),
        }
        let binds = matches!(expr, Expr::Call(call) if call.call == Builtin::For);
        let outer = items.len();
        let args = at.key("args");
        for (position, arg) in expr.args().iter().enumerate() {
            // The list comes second, and cannot see the name.
            items.extend(name.filter(|_| binds && position == 2));
            self.expr_within(args.index(position), arg, place, items);
        }
        items.truncate(outer);
    }

    pub(super) fn optional_expr(&mut self, at: At<'_>, expr: &Option<Expr>, place: Place) {
        if let Some(expr) = expr {
            self.expr(at, expr, place);
        }
    }

    pub(super) fn exprs(&mut self, at: At<'_>, exprs: &Map<Expr>, place: Place) {
        self.each(at, exprs, |this, at, _, expr| this.expr(at, expr, place));
    }

    fn variable(&mut self, at: At<'_>, variable: Variable, place: Place) {
        let message = match (variable, place) {
            (Variable::Value, Place::Validation)
            | (Variable::Event, Place::Handler | Place::Operation)
            | (Variable::Inputs, Place::Workflow | Place::Operation) => return,
            (Variable::Value, _) => "only a validation has the variable `value`",
            (Variable::Event, _) => "only a handler has the variable `event`",
            (Variable::Inputs, _) => "only a workflow has the variable `inputs`",
        };
        self.report(FindingKind::Reference, at, message);
    }

    fn call(&mut self, at: At<'_>, call: Builtin, args: &[Expr]) {
        let row = call.row();
        let wrong_count =
            |expected: &dyn Display| format!("`{}` takes {expected}, and has {}", call.name(), args.len());
        if matches!(call, Builtin::Map | Builtin::Keep) && args.len() % 2 == 1 {
            return self.malformed(at, &wrong_count(&"an even number of arguments"));
        }
        let arity = row.arity_in_ir();
        if !arity.admits(args.len()) {
            return self.malformed(at, &wrong_count(&arity));
        }
        let Some(signature) = row.signature(args.len()) else { return };
        for (position, (arg, parameter)) in args.iter().zip(signature.parameter_types()).enumerate() {
            if let (TypeRule::Regex, Expr::Literal(Value::String(pattern))) = (parameter, arg)
                && let Err(problem) = check_pattern(pattern)
            {
                self.report(FindingKind::Value, at.index(position), &format!("the pattern is not valid: {problem}"));
            }
        }
    }

    pub(super) fn references(&mut self, at: At<'_>, references: &[Ref], purpose: Use) {
        self.list(at, references, |this, at, reference| this.reference(at, reference, Place::Slot, purpose));
    }

    pub(super) fn reference(&mut self, at: At<'_>, reference: &Ref, place: Place, purpose: Use) {
        if let Some(problem) = wrong_shape(reference, place, purpose) {
            return self.malformed(at, problem);
        }
        let start = match (&reference.entity, &reference.requirement) {
            (Some(id), _) => self.entity(at.key("entity"), id),
            (_, Some(id)) => match self.index.get(id) {
                Some(open @ Entity::Open(_)) => Some(open),
                _ => return self.missing(at.key("requirement"), "open requirement", id),
            },
            (None, None) => None,
        };
        // What lies past a step is known only at run time.
        if let Some(entity) = start.filter(|_| reference.via.is_empty()) {
            self.member(at, entity, reference, purpose);
        }
    }

    pub(super) fn entity(&mut self, at: At<'_>, id: &str) -> Option<Entity<'i>> {
        let found = self.index.get(id);
        if found.is_none() {
            self.missing(at, "entity", id);
        }
        found
    }

    fn member(&mut self, at: At<'_>, entity: Entity<'i>, reference: &Ref, purpose: Use) {
        let part = Part::of(reference);
        let (field, name) = match (entity.slots(part), reference) {
            (None, Ref { capability: Some(name), .. }) => ("capability", name),
            (None, Ref { interface: Some(name), .. }) => ("interface", name),
            (_, Ref { artifact: Some(name), .. }) if !entity.artifacts().contains_key(name) => ("artifact", name),
            (Some(slots), Ref { property: Some(name), .. }) if slots.property(name).is_none() => ("property", name),
            (Some(slots), Ref { allocation: Some(name), .. }) if slots.property(name).is_none() => ("allocation", name),
            (Some(slots), Ref { attribute: Some(name), .. }) => match slots.attribute(name) {
                Some(found) if !found.is_property || purpose == Use::Read => return,
                _ => ("attribute", name),
            },
            _ => return,
        };
        let what = if field == "allocation" { "property" } else { field };
        let within = match part {
            Part::Capability(part) if field != "capability" => format!(" in its capability `{part}`"),
            Part::Interface(part) if field != "interface" => format!(" in its interface `{part}`"),
            _ => String::new(),
        };
        let message = format!("`{}` has no {what} `{name}`{within}", entity.id());
        self.report(FindingKind::Reference, at.key(field), &message);
    }
}

fn wrong_shape(reference: &Ref, place: Place, purpose: Use) -> Option<&'static str> {
    let Ref { entity, requirement, via, capability, interface, property, attribute, artifact, allocation } = reference;
    let members = [property, attribute, artifact, allocation].into_iter().flatten().count();
    Some(match (entity, requirement, purpose) {
        (Some(_), Some(_), _) => "a reference has `entity` or `requirement`, not both",
        (None, None, _) if !matches!(place, Place::Validation | Place::Filter) => {
            "a reference here needs `entity` or `requirement`"
        }
        (Some(_), ..) if !via.is_empty() => "a reference that starts at an entity has no `via`",
        _ if capability.is_some() && interface.is_some() => "a reference has `capability` or `interface`, not both",
        (.., Use::Receiver) if members > 0 => "a reference to the receivers of an event names no member",
        (.., Use::Read) if members != 1 && !gives_id(reference) => {
            "a reference has exactly one of `property`, `attribute`, `artifact` and `allocation`"
        }
        (.., Use::Write) if members != 1 || attribute.is_none() => "a reference that is written names an `attribute`",
        _ => return None,
    })
}
