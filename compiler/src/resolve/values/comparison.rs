//! Finds comparisons that can never hold: a read is compared with a constant that its own validation forbids.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::{Builtin, Expr, Value};

use super::Evaluator;
use super::context::Context;
use super::validate::shown;
use crate::declare::Schema;
use crate::report::at;
use crate::resolve::instances::{Cursor, Typed};

/// Only what is read from a definition is sure to meet its validation. What is computed from it need not.
fn is_read(node: Node<'_>) -> bool {
    node.call().is_some_and(|call| call.name == "get_input" || call.reads_member())
}

/// The strings that a validation lists as valid.
fn listed_values(validation: &Expr) -> Vec<Value> {
    let mut values = Vec::new();
    validation.walk(&mut |expr| {
        if let (Expr::Call(call), [Expr::Variable(_), Expr::Literal(Value::List(items))]) = (expr, expr.args())
            && call.call == Builtin::ValidValues
        {
            values.extend(items.iter().cloned());
        }
    });
    values
}

impl<'a> Evaluator<'a> {
    /// Checks both sides of a test for equality.
    pub(super) fn check_equality(&mut self, nodes: &[Node<'a>], operands: &[Typed<'a>], cx: Context<'_, 'a>) {
        if let ([left_node, right_node], [left, right]) = (nodes, operands) {
            self.check_compared(*left_node, &left.schema, *right_node, right.constant(), cx);
            self.check_compared(*right_node, &right.schema, *left_node, left.constant(), cx);
        }
    }

    /// Checks each entry of a list that is written out.
    pub(super) fn check_compared_with_each(
        &mut self,
        subject: Node<'a>,
        schema: &Arc<Schema<'a>>,
        list: Node<'a>,
        values: Option<&Value>,
        cx: Context<'_, 'a>,
    ) {
        for (item, value) in list.items().iter().zip(values.and_then(Value::as_list).unwrap_or_default()) {
            self.check_compared(subject, schema, item, Some(value), cx);
        }
    }

    /// `subject` gives values of that schema, and is compared with `constant`, which has that value.
    pub(super) fn check_compared(
        &mut self,
        subject: Node<'a>,
        schema: &Arc<Schema<'a>>,
        constant: Node<'a>,
        value: Option<&Value>,
        cx: Context<'_, 'a>,
    ) {
        // A validation compares with forbidden values in order to forbid them.
        if cx.is_probe || cx.value.is_some() {
            return;
        }
        let Some(value) = value.filter(|value| !value.is_null()) else { return };
        if !is_read(subject)
            || !constant.is_scalar()
            || constant.call().is_some()
            || !self.is_written_for(constant, cx.this)
        {
            return;
        }
        if !self.check_state(value, schema, constant, cx) {
            return;
        }
        let Some((clause, compiled)) = self.clause_against(value, schema, constant) else { return };
        let message = format!("this is never equal to {}, which its validation rules out", shown(value));
        let mut diagnostic = at(Code::ImpossibleComparison, constant, message);
        if !self.model.scopes.is_builtin(clause) {
            diagnostic = diagnostic.related(clause.span(), "the validation is here");
        }
        let valid = listed_values(&compiled);
        // A validation may also list values in order to forbid them.
        if let Some(written) = value.as_str().filter(|_| !valid.contains(value)) {
            diagnostic = self.report.suggest(diagnostic, written, valid.iter().filter_map(Value::as_str));
        }
        self.report.add(diagnostic);
    }

    /// Whether a value was written with this `SELF` in mind. What a type says for all its subtypes may well
    /// mention a value that one of them rules out.
    fn is_written_for(&self, node: Node<'a>, this: &Cursor<'a>) -> bool {
        if self.service.is_some_and(|service| node.is_inside(service)) {
            return true;
        }
        let Cursor::Sketch(sketch) = this else { return false };
        let declared = sketch.layout.as_ref().and_then(|layout| layout.declared);
        match &sketch.owner {
            // A part is inherited with its definition, so the type that has it decides.
            Some(owner) if self.graph.layout_at(owner).is_some() => self.is_written_for(node, owner),
            _ => declared.is_some_and(|declared| node.is_inside(declared.body)),
        }
    }
}
