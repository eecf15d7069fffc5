//! What the built-in functions share: operands of one type, and folding.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node};
use scarpia_grammar::{Code, Limit, Lowered};
use scarpia_ir::internal::{Class, fold_call, is_too_costly, joined_size};
use scarpia_ir::{Builtin, Expr, Operand};

use super::Evaluator;
use super::call::written_name;
use super::context::Context;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Traits, Typed};

impl<'a> Evaluator<'a> {
    /// A value with no type expected of it.
    pub(super) fn infer(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        self.check_as(node, TypeId::ANY, cx.operand())
    }

    /// Operands of one type. Calls say what it is; failing that the hint does, and failing that the first literal.
    /// Returns them with that type.
    pub(super) fn alike(
        &mut self,
        nodes: &[Node<'a>],
        hint: Option<&Arc<Schema<'a>>>,
        cx: Context<'_, 'a>,
    ) -> (Vec<Typed<'a>>, Arc<Schema<'a>>) {
        let calls = self.type_calls(nodes, cx);
        self.alike_given(nodes, calls, hint, cx)
    }

    /// The operands that have a type of their own. The others take theirs from these.
    pub(super) fn type_calls(&mut self, nodes: &[Node<'a>], cx: Context<'_, 'a>) -> Vec<Option<Typed<'a>>> {
        nodes
            .iter()
            .map(|node| (node.call().is_some() && !holds_quantity(*node)).then(|| self.infer(*node, cx)))
            .collect()
    }

    /// As `alike`, once the calls are typed. Typing them again at each level would take exponential time.
    pub(super) fn alike_given(
        &mut self,
        nodes: &[Node<'a>],
        mut typed: Vec<Option<Typed<'a>>>,
        hint: Option<&Arc<Schema<'a>>>,
        cx: Context<'_, 'a>,
    ) -> (Vec<Typed<'a>>, Arc<Schema<'a>>) {
        let is_typed = |schema: &&Arc<Schema<'a>>| self.model.base_of(schema) != Base::Any;
        let mut common =
            typed.iter().flatten().map(|typed| &typed.schema).find(is_typed).or(hint.filter(is_typed)).cloned();
        let has_untyped_call = common.is_none() && typed.iter().any(Option::is_some);
        for (node, slot) in nodes.iter().zip(&mut typed) {
            let this = match (slot.take(), &common) {
                (Some(typed), _) => typed,
                (None, Some(common))
                    if !(node.kind() == Kind::Float && self.model.base_of(common) == Base::Integer) =>
                {
                    self.check(*node, common, cx.operand())
                }
                (None, None) if has_untyped_call && node.is_quantity() => {
                    Typed::literal(node.text(), self.model.plain(TypeId::ANY))
                }
                (None, _) => self.infer(*node, cx),
            };
            *slot = Some(match &common {
                Some(common) if self.is_assignable(&this.schema, common) => {
                    self.check_scalar_kinship(&this.schema, common, *node, cx);
                    this
                }
                Some(common) if !self.is_assignable(common, &this.schema) => {
                    self.fit(this, common, *node, cx.operand())
                }
                _ => {
                    common =
                        Some(this.schema.clone()).filter(|schema| self.model.base_of(schema) != Base::Any).or(common);
                    this
                }
            });
        }
        (typed.into_iter().flatten().collect(), common.unwrap_or_else(|| self.model.plain(TypeId::ANY).clone()))
    }

    /// Whether the type of an argument is in the class, with an error if not.
    pub(super) fn takes(
        &mut self,
        call: Call<'a>,
        node: Node<'a>,
        schema: &Schema<'a>,
        class: Class,
        cx: Context<'_, 'a>,
    ) -> bool {
        let is_taken = class.admits(self.model.base_of(schema));
        if !is_taken {
            let message =
                format!("{} needs {}, but this is {}", written_name(call), class.singular, self.model.describe(schema));
            self.warn(cx, at(Code::TypeMismatch, node, message));
        }
        is_taken
    }

    /// As `takes`, for the type that several arguments share. The error is at the first of them.
    pub(super) fn all_take(
        &mut self,
        call: Call<'a>,
        first: Node<'a>,
        schema: &Schema<'a>,
        mut class: Class,
        cx: Context<'_, 'a>,
    ) -> bool {
        class.singular = class.plural;
        self.takes(call, first, schema, class, cx)
    }

    /// An operand whose type is in the class.
    pub(super) fn one_of(&mut self, call: Call<'a>, node: Node<'a>, class: Class, cx: Context<'_, 'a>) -> Typed<'a> {
        let typed = self.infer(node, cx);
        if self.takes(call, node, &typed.schema, class, cx) { typed } else { self.invalid() }
    }

    /// The tag that tells run time how to read operands of that type.
    pub(super) fn operand_tag(&self, schema: &Schema<'a>) -> Option<Operand> {
        let own = &self.model[schema.type_id];
        match own.units.as_ref().map_or(own.base, |units| self.model[units.number].base) {
            Base::Integer => Some(Operand::Integer),
            Base::Float => Some(Operand::Float),
            Base::Version => Some(Operand::Version),
            Base::Timestamp => Some(Operand::Timestamp),
            _ => None,
        }
    }

    /// The tag for a test of equality, which only versions and timestamps need.
    pub(super) fn equality_tag(&self, schema: &Schema<'a>) -> Option<Operand> {
        let compared = if self.model.base_of(schema) == Base::List { self.model.entry_of(schema) } else { schema };
        self.operand_tag(compared).filter(|tag| matches!(tag, Operand::Version | Operand::Timestamp))
    }

    /// Builds the call, folded as far as its arguments allow.
    pub(super) fn apply(
        &mut self,
        builtin: Builtin,
        operand: Option<Operand>,
        args: impl IntoIterator<Item = Typed<'a>>,
        result: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let mut traits = Traits::default();
        let mut args: Vec<Expr> = args.into_iter().inspect(|arg| traits.join(arg.traits)).map(|arg| arg.expr).collect();
        if traits.is_invalid {
            return self.invalid();
        }
        let size = match (builtin, args.as_slice()) {
            (Builtin::Join, [Expr::Literal(items), Expr::Literal(separator)]) => {
                joined_size(builtin, &[items.clone(), separator.clone()])
            }
            _ => traits.size as usize,
        };
        if size > self.options.limits.get(Limit::ValueSize) {
            return self.give_up(Limit::ValueSize, node);
        }
        let expr = match fold_call(builtin, operand, &mut args) {
            Ok(expr) => expr,
            Err(error) if is_too_costly(&error) => return self.give_up(Limit::PatternCost, node),
            Err(_) if cx.is_untaken => Expr::call(builtin, operand, args),
            Err(error) => return self.fault(cx, at(Code::EvaluationFailed, node, error.to_string())),
        };
        match expr.as_literal() {
            Some(value) if value.as_list().is_some() || value.as_map().is_some() => {
                let depth = traits.depth.saturating_sub((builtin == Builtin::Get).into());
                traits = Traits { size: traits.size, depth, ..Traits::default() }
            }
            Some(_) => return Typed::new(expr, result),
            None => {}
        }
        Typed { expr, schema: result.clone(), traits }
    }

    /// Builds a call that gives a boolean.
    pub(super) fn test(
        &mut self,
        builtin: Builtin,
        operand: Option<Operand>,
        args: impl IntoIterator<Item = Typed<'a>>,
        call: Call<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        self.apply(builtin, operand, args, self.model.plain(TypeId::BOOLEAN), call.node, cx)
    }
}

/// Whether this is arithmetic on nothing but literals, one of them with a unit: its type comes from outside.
pub(super) fn holds_quantity(node: Node<'_>) -> bool {
    literal_arithmetic(node) == Some(true)
}

fn literal_arithmetic(node: Node<'_>) -> Option<bool> {
    let Some(call) = node.call() else { return Some(node.is_quantity()) };
    let is_arithmetic = matches!(call.lowered(), Some(Lowered::Add | Lowered::Negate))
        || matches!(call.name, "difference" | "product" | "quotient" | "remainder");
    call.args.iter().try_fold(is_arithmetic.then_some(false)?, |found, arg| Some(found | literal_arithmetic(arg)?))
}
