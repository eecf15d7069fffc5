//! Applies validation clauses to values that are known.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Limit};
use scarpia_ir::internal::{Constants, is_too_costly};
use scarpia_ir::{EvalError, Expr, Value, Variable, evaluate};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, Sketch, Typed};

#[derive(Default)]
pub struct Validations<'a> {
    /// By clause, and the types of the value and of its entries.
    compiled: FxHashMap<(Node<'a>, TypeId, Option<TypeId>), Compiled>,
    /// Those that read other slots wait until all have their values, so two slots may validate against each other.
    deferred: Vec<Deferred<'a>>,
}

#[derive(Clone)]
enum Compiled {
    /// It reads nothing but the value.
    Pure(Expr),
    Contextual,
    /// It has an error, which its definition reports.
    Broken,
}

struct Deferred<'a> {
    clause: Node<'a>,
    value: Typed<'a>,
    node: Node<'a>,
    this: Cursor<'a>,
}

/// A value as a message shows it.
pub(super) fn shown(value: &Value) -> String {
    let text = value.to_text();
    let end = text.floor_char_boundary(60);
    format!("`{}{}`", &text[..end], if end < text.len() { "…" } else { "" })
}

impl<'a> Evaluator<'a> {
    /// Whether the value meets the clauses of its schema and type, as far as can be told now.
    #[inline]
    pub(super) fn validate(
        &mut self,
        value: &Value,
        schema: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> bool {
        let of_type = &self.model[schema.type_id].validation;
        if (schema.validation.is_empty() && of_type.is_empty()) || cx.is_operand || value.is_null() {
            return true;
        }
        schema.validation.iter().chain(of_type.iter()).all(|clause| self.apply_clause(clause, value, schema, node, cx))
    }

    /// A clause that this value breaks whatever entity has it, as it is written and as it is compiled.
    pub(super) fn clause_against(
        &mut self,
        value: &Value,
        schema: &Arc<Schema<'a>>,
        node: Node<'a>,
    ) -> Option<(Node<'a>, Expr)> {
        // Nothing here becomes part of a value, so it must not count as a use of `SELF`.
        let uses = self.context_uses;
        let mut clauses = schema.validation.iter().chain(self.model[schema.type_id].validation.iter());
        let found = clauses.find_map(|clause| {
            if !self.spend(1, node) {
                return None;
            }
            let Compiled::Pure(expr) = self.compiled_clause(clause, schema) else { return None };
            matches!(evaluate(&expr, &mut Constants(Some(value))), Ok(Value::Bool(false))).then_some((clause, expr))
        });
        self.context_uses = uses;
        found
    }

    fn apply_clause(
        &mut self,
        clause: Node<'a>,
        value: &Value,
        schema: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> bool {
        if !self.spend(1, node) {
            return false;
        }
        let typed = || Typed::literal(value.clone(), schema);
        let problem = match self.compiled_clause(clause, schema) {
            Compiled::Broken => return true,
            Compiled::Contextual => {
                // The result now depends on the entity, so it must not be shared with others.
                self.context_uses += 1;
                if !cx.is_probe && cx.value.is_none() {
                    self.validations.deferred.push(Deferred { clause, value: typed(), node, this: cx.this.clone() });
                }
                return true;
            }
            Compiled::Pure(expr) => match evaluate(&expr, &mut Constants(Some(value))) {
                Ok(Value::Bool(false)) => self.failed_clause(clause, &typed(), node, cx.this),
                Err(error) if is_too_costly(&error) => {
                    self.give_up(Limit::PatternCost, node);
                    return false;
                }
                Err(EvalError::Fault(why)) => {
                    at(Code::EvaluationFailed, node, format!("this value cannot be validated: {why}"))
                        .related(clause.span(), "in this validation")
                }
                _ => return true,
            },
        };
        self.warn(cx, problem);
        false
    }

    fn compiled_clause(&mut self, clause: Node<'a>, schema: &Arc<Schema<'a>>) -> Compiled {
        let key = (clause, schema.type_id, schema.entry.as_ref().map(|entry| entry.type_id));
        if let Some(compiled) = self.validations.compiled.get(&key) {
            return compiled.clone();
        }
        // A function's argument may have the very type that the clause validates.
        self.validations.compiled.insert(key, Compiled::Broken);
        let uses = self.context_uses;
        let compiled = match self.clause(clause, schema, Context::new(&Sketch::anything()).probe()) {
            _ if self.context_uses != uses => Compiled::Contextual,
            Typed { traits, .. } if traits.is_invalid => Compiled::Broken,
            Typed { expr, .. } => Compiled::Pure(expr),
        };
        self.validations.compiled.insert(key, compiled.clone());
        compiled
    }

    /// A clause, checked for any value of that type.
    pub fn clause(&mut self, clause: Node<'a>, schema: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let value = Typed::new(Expr::Variable(Variable::Value), schema);
        self.check_as(clause, TypeId::BOOLEAN, Context { value: Some(&value), prefers_part: true, ..cx })
    }

    fn is_broken_by(&mut self, clause: Node<'a>, value: &Typed<'a>, this: &Cursor<'a>) -> bool {
        let cx = Context { value: Some(value), prefers_part: true, ..Context::new(this).probe() };
        self.check_as(clause, TypeId::BOOLEAN, cx).constant() == Some(&Value::Bool(false))
    }

    /// The error, pointing at the part of a conjunction that does not hold.
    fn failed_clause(
        &mut self,
        mut clause: Node<'a>,
        value: &Typed<'a>,
        node: Node<'a>,
        this: &Cursor<'a>,
    ) -> Diagnostic {
        let conjuncts = |clause: Node<'a>| {
            clause.call().filter(|call| call.is_conjunction()).into_iter().flat_map(|call| call.args.iter())
        };
        while let Some(part) = conjuncts(clause).find(|part| self.is_broken_by(*part, value, this)) {
            clause = part;
        }
        let noun = if clause.is_simple_profile() { "constraint" } else { "validation" };
        let rule = clause.span().text().split_whitespace().collect::<Vec<_>>().join(" ");
        let rule = if rule.len() <= 80 { format!("the {noun} `{rule}`") } else { format!("its {noun}") };
        let mut diagnostic = at(
            Code::ValidationFailed,
            node,
            format!("{} breaks {rule}", value.constant().map(shown).unwrap_or_default()),
        );
        if let Some(allowed) = clause.call().filter(|call| call.is_membership()).and_then(|call| call.args.get(1)) {
            diagnostic = diagnostic.suggest(node.text(), allowed.items().iter().filter_map(Node::as_str));
        }
        if self.model.scopes.is_builtin(clause) {
            diagnostic
        } else {
            diagnostic.related(clause.span(), format!("the {noun} is here"))
        }
    }

    pub fn run_deferred_validations(&mut self) {
        while let Some(Deferred { clause, value, node, this }) = self.validations.deferred.pop() {
            if self.is_broken_by(clause, &value, &this) {
                let diagnostic = self.failed_clause(clause, &value, node, &this);
                self.report.add(diagnostic);
            }
        }
    }
}
