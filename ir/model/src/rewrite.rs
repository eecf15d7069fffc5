//! Visits every id, name and expression in a part of the IR, so that a pass can rewrite them.

use std::sync::Arc;

use crate::eval::fold_call;
use crate::*;

/// Which table of [`Types`] an id is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum TypeKind {
    Node,
    Relationship,
    Capability,
    Interface,
    Data,
    Artifact,
    Group,
    Policy,
}

/// What a pass does at each place. By default, nothing.
pub trait Rewrite {
    /// At the id of an entity.
    fn entity(&mut self, _id: &mut Text) {}
    /// At the id of a type.
    fn type_id(&mut self, _kind: TypeKind, _id: &mut Text) {}
    /// At the id of a declared function.
    fn function(&mut self, _id: &mut Text) {}
    /// At the id of a repository.
    fn repository(&mut self, _id: &mut Text) {}
    /// At the name of a workflow that is inlined.
    fn workflow(&mut self, _name: &mut Text) {}
    /// Before its parts are visited.
    fn activity(&mut self, _activity: &mut Activity) {}
    /// After its expression is rewritten.
    fn slot(&mut self, _slot: &mut Slot) {}

    /// What takes the place of an input. It is not visited in turn.
    fn input(&mut self, _name: &Text) -> Option<Expr> {
        None
    }

    /// What takes the place of a reference in an expression. It is not visited in turn.
    fn read(&mut self, _reference: &Ref) -> Option<Expr> {
        None
    }

    /// What takes the place of a reference outside an expression.
    fn references(&mut self, reference: Ref) -> Vec<Ref> {
        vec![reference]
    }
}

/// A part of a document.
pub trait Visit {
    /// Takes the pass through all of it.
    fn visit(&mut self, pass: &mut dyn Rewrite);
}

impl<T: Visit> Visit for Option<T> {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        if let Some(part) = self {
            part.visit(pass);
        }
    }
}

impl<T: Visit> Visit for Vec<T> {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        self.iter_mut().for_each(|part| part.visit(pass));
    }
}

impl<T: Visit + Clone> Visit for Map<T> {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        if !self.is_empty() {
            self.iter_mut().for_each(|(_, part)| Visit::visit(part, pass));
        }
    }
}

impl<T: Visit + Clone> Visit for Arc<T> {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        Arc::make_mut(self).visit(pass);
    }
}

/// Folds the calls whose arguments have become known.
impl Visit for Expr {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        let replacement = match self {
            Expr::Ref(reference) => pass.read(reference),
            Expr::Input(name) => pass.input(name),
            Expr::Call(call) => {
                let mut args = call.args.clone();
                args.visit(pass);
                (args != call.args).then(|| {
                    let folded = fold_call(call.call, call.operand, &mut args);
                    folded.unwrap_or_else(|_| Expr::call(call.call, call.operand, args))
                })
            }
            Expr::Function(call) => {
                let call = Arc::make_mut(call);
                pass.function(&mut call.function);
                call.args.visit(pass);
                None
            }
            _ => None,
        };
        if let Some(replacement) = replacement {
            *self = replacement;
        }
    }
}

impl Visit for Ref {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        if let Some(first) = pass.references(self.clone()).into_iter().next() {
            *self = first;
        }
    }
}

fn visit_references(references: &mut Vec<Ref>, pass: &mut dyn Rewrite) {
    *references = references.drain(..).flat_map(|reference| pass.references(reference)).collect();
    references.sort();
    references.dedup();
}

impl Visit for Activity {
    fn visit(&mut self, pass: &mut dyn Rewrite) {
        pass.activity(self);
        match self {
            Activity::Set(assignments) => assignments.visit(pass),
            Activity::Emit(emit) => emit.visit(pass),
            Activity::CallOperation(call) => call.visit(pass),
            Activity::Delegate(call) => call.inputs.visit(pass),
            Activity::Inline(call) => {
                pass.workflow(&mut call.workflow);
                call.inputs.visit(pass);
            }
            Activity::SetState(_) => {}
        }
    }
}

/// A field that holds any number of names.
trait Texts {
    fn texts(&mut self) -> &mut [Text];
}

impl Texts for Text {
    fn texts(&mut self) -> &mut [Text] {
        std::slice::from_mut(self)
    }
}

impl Texts for Option<Text> {
    fn texts(&mut self) -> &mut [Text] {
        self.as_mut_slice()
    }
}

impl Texts for Vec<Text> {
    fn texts(&mut self) -> &mut [Text] {
        self
    }
}

/// For each struct: the fields to visit, those that hold entity ids, those that hold type ids, and what else to do.
macro_rules! visits {
    ($($name:ident {
        $($part:ident)* $(; ids $($id:ident)*)? $(, types $($type:ident: $kind:ident)*)?
    } $(|$this:ident, $pass:ident| $rest:expr)?;)*) => {$(
        impl Visit for $name {
            fn visit(&mut self, pass: &mut dyn Rewrite) {
                $(Visit::visit(&mut self.$part, pass);)*
                $($(self.$id.texts().iter_mut().for_each(|id| pass.entity(id));)*)?
                $($(self.$type.texts().iter_mut().for_each(|id| pass.type_id(TypeKind::$kind, id));)*)?
                $(let ($this, $pass) = (self, pass); $rest;)?
            }
        }
    )*};
}

visits! {
    Node { exists invariants filter properties attributes capabilities interfaces artifacts handlers; ids id depends_on, types type_id: Node };
    Capability { properties attributes, types type_id: Capability };
    Relationship { properties attributes interfaces handlers; ids id source target, types type_id: Relationship };
    OpenRequirement {
        filter candidates allocation properties attributes interfaces handlers; ids id source,
        types type_id: Relationship node_type: Node capability_type: Capability
    } |this, pass| visit_references(&mut this.reads, pass);
    Candidate { ; ids node };
    Group { properties attributes interfaces; ids id members, types type_id: Group };
    Policy { properties handlers; ids id targets groups, types type_id: Policy };
    Slot { key_schema entry_schema expr, types type_id: Data } |this, pass| pass.slot(this);
    Artifact { properties, types type_id: Artifact } |this, pass| this.repository.iter_mut().for_each(|id| pass.repository(id));

    Interface { attributes operations notifications, types type_id: Interface };
    Operation { implementation inputs outputs };
    Implementation { primary dependencies };
    Output { key_schema entry_schema to, types type_id: Data };
    Handler { event action condition on_failure }
        |this, pass| { visit_references(&mut this.reads, pass); visit_references(&mut this.writes, pass) };
    Event { subject expr payload };
    Invariant { condition };
    Assignment { to key value };
    Emit { payload; ids to } |this, pass| {
        visit_references(&mut this.to_open, pass);
        this.to.extend(this.to_open.extract_if(.., |it| it.entity.is_some()).filter_map(|it| it.entity));
    };
    OperationCall { inputs; ids entity };
    Workflow { inputs precondition steps implementation outputs };
    WorkflowStep { tasks };
    WorkflowTask { condition activities; ids entity };

    Type { properties attributes capabilities requirements events operations notifications key_schema entry_schema validation }
        |this, pass| this.interfaces.iter_mut().for_each(|(_, id)| pass.type_id(TypeKind::Interface, id));
    Schema { key_schema entry_schema validation fields, types type_id: Data };
    Definition { key_schema entry_schema validation fields, types type_id: Data };
    CapabilityDefinition { properties attributes, types type_id: Capability };
    RequirementDefinition { , types capability_type: Capability node_type: Node relationship_type: Relationship };
    EventDefinition { payload };
    OperationDefinition { inputs outputs };
    Function { signatures };
    Signature { arguments optional_arguments result implementation };
}
