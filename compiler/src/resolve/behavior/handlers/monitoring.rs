//! Resolves the condition of a handler. A trigger's `target_filter` can point it away from the node: at the targets
//! of a requirement, or at a capability.

use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::behavior::Behaviors;
use crate::resolve::instances::Cursor;
use crate::resolve::values::Context;
use crate::resolve::values::Index;
use crate::resolve::values::Walk;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Builtin;
use scarpia_ir::Expr;
use scarpia_ir::internal::fold_call;

impl<'a> Behaviors<'_, 'a> {
    pub(super) fn condition_of(&mut self, handler: Node<'a>, cx: Context<'_, 'a>) -> Option<Expr> {
        let condition = handler.field(Key::Condition);
        if let Some(filter) = handler.field(Key::TargetFilter)
            && let Some(last_step) = filter.field(Key::Capability).or(filter.field(Key::Requirement))
            && matches!(cx.this, Cursor::Place(_))
        {
            match condition.and_then(|condition| self.monitored_condition(filter, condition, cx)) {
                Some(monitored) => return Some(monitored),
                None => {
                    let message =
                        format!("the trigger has no condition on `{}`, so this has no effect", last_step.text());
                    self.evaluator.report.add(at(Code::IgnoredKeyname, last_step, message));
                }
            }
        }
        Some(self.evaluator.check_as(condition?, TypeId::BOOLEAN, cx).expr)
    }

    /// Whether the condition holds for one of the things that the filter leads to. Nothing, if it is not about them.
    fn monitored_condition(&mut self, filter: Node<'a>, condition: Node<'a>, cx: Context<'_, 'a>) -> Option<Expr> {
        let subjects = self.monitored(filter, cx)?;
        let mut results = Vec::new();
        for this in &subjects.at {
            let on_subject = Context { this, prefers_part: true, ..cx };
            let uses = self.evaluator.context_uses;
            let is_faulty = self.evaluator.check_as(condition, TypeId::BOOLEAN, on_subject.probe()).traits.is_invalid;
            let reads_subject = self.evaluator.context_uses != uses;
            if !reads_subject
                || (is_faulty && !self.evaluator.check_as(condition, TypeId::BOOLEAN, cx.probe()).traits.is_invalid)
            {
                return None;
            }
            results.push(self.evaluator.check_as(condition, TypeId::BOOLEAN, on_subject).expr);
        }
        match results.len() {
            // The requirement has no target, so there is nothing for which the condition could hold.
            _ if subjects.is_void => Some(Expr::Literal(false.into())),
            1 => results.pop(),
            _ => fold_call(Builtin::Or, None, &mut results).ok(),
        }
    }

    fn monitored(&mut self, filter: Node<'a>, cx: Context<'_, 'a>) -> Option<Walk<'a>> {
        let mut walk = Walk::new(cx.this.clone());
        if let Some(requirement) = filter.field(Key::Requirement) {
            walk = self.evaluator.outgoing(walk, requirement, Index::All, cx.probe())?;
            walk.at = walk.at.iter().map(|link| self.evaluator.graph.target_of(link, false)).collect();
        }
        if let Some(capability) = filter.field(Key::Capability) {
            for node in &mut walk.at {
                let name = self.capability_of_type(node, capability).unwrap_or(capability);
                *node = self.evaluator.part_of(node, name, false, cx.probe())?;
            }
        }
        Some(walk)
    }

    /// The name of a node's capability of that type, unless the node has one of that very name.
    fn capability_of_type(&mut self, node: &Cursor<'a>, name: Node<'a>) -> Option<Node<'a>> {
        let layout = self.graph().layout_at(node).filter(|layout| layout.capabilities.get(name.text()).is_none())?;
        let wanted = self.model.find_type(TypeKind::Capability, name, &mut self.evaluator.report)?;
        let mut capabilities = layout.capabilities.iter().map(|(_, capability)| capability);
        let found = capabilities.find(|own| own.type_id.is_some_and(|id| self.model.is_subtype(id, wanted)))?;
        Some(found.declared?.key)
    }
}
