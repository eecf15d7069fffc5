//! Follows the path of a `$( … )` expression, which mirrors the structure of the file.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node, Nodes};
use scarpia_grammar::{Code, Lowered};
use scarpia_ir::{Builtin, Expr, Variable};

use super::Evaluator;
use super::comprehension::Binding;
use super::context::Context;
use super::mutability::Cause;
use super::path::{MemberKind, Reached};
use super::walk::{Index, PartKind, Walk};
use crate::declare::{Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{TargetPart, Typed};

pub(super) const STARTS: [&str; 7] = ["self", "event", "inputs", "nodes", "value", "source", "target"];

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn expression_path(
        &mut self,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let Some(head) = call.args.get(0) else { return self.invalid() };
        match (head.text(), call.args.get(1)) {
            (name, _) if let Some(Binding::Value(item)) = cx.binding_of(name) => {
                self.select_all(item.clone(), call.args.skip(1), cx)
            }
            ("value", _) => self.get_value(head, call.args.skip(1), cx),
            ("inputs", Some(name)) => self.input_path(name, call.args.skip(2), expected, cx),
            ("event", _) => self.event_field(head, call.args.skip(1), cx),
            _ => match self.entity_path(call.args, cx) {
                Some(reached) => self.read_path(reached, call.node, cx),
                None => self.invalid(),
            },
        }
    }

    fn event_field(&mut self, word: Node<'a>, keys: Nodes<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some(payload) = cx.event else {
            return self.fault(
                cx,
                at(Code::InvalidPath, word, "only the condition and the activities of a handler can read `event`"),
            );
        };
        let mut typed = Typed::new(Expr::Variable(Variable::Event), self.model.plain(TypeId::MAP));
        typed.traits.mutable = self.reason(word, Cause::Event);
        let (Some(payload), Some(name)) = (payload, keys.get(0)) else { return self.select_all(typed, keys, cx) };
        let Some(field) = payload.get(name.text()) else {
            let diagnostic = at(Code::UnknownProperty, name, format!("this event has no field `{}`", name.text()));
            return self.unknown_name(cx, diagnostic, name.text(), payload.names());
        };
        if field.key.text() == name.text() {
            self.report.refer(name, field.key);
        }
        typed.expr = Expr::call(Builtin::Get, None, vec![typed.expr, Expr::Literal(name.text().into())]);
        typed.schema = field.schema.clone();
        typed.traits.is_sensitive = field.is_sensitive;
        self.select_all(typed, keys.skip(1), cx)
    }

    /// A path that starts at an entity.
    pub fn entity_path(&mut self, segments: Nodes<'a>, cx: Context<'_, 'a>) -> Option<Reached<'a>> {
        let head = segments.get(0)?;
        let mut rest = segments.skip(1);
        let walk = match (head.text(), rest.get(0)) {
            (name, _) if let Some(Binding::Entity(entity)) = cx.binding_of(name) => self.start_at_bound(entity, rest),
            ("self", next) => {
                let named =
                    next.filter(|next| matches!(next.text(), "attributes" | "properties")).and(rest.get(1)).or(next);
                self.start_at_self(head, named, cx)?
            }
            ("source" | "target", _) => {
                let link = self.start_at_self(head, None, cx)?.at.pop()?;
                match head.text() {
                    _ if !self.graph.is_link(&link) && self.graph.layout_at(&link).is_some() => {
                        return self.not_a_relationship(head, cx);
                    }
                    "source" => Walk::new(self.graph.source_of(&link)),
                    _ => Walk::new(self.graph.target_of(&link, TargetPart::Node)),
                }
            }
            ("nodes", Some(name)) => {
                rest = rest.skip(1);
                let index = self.bracket_index(&mut rest, cx);
                let count = self
                    .graph
                    .template_names
                    .get(name.text())
                    .and_then(|template| self.graph.templates[*template as usize].count);
                if let (Some(count), Index::First, false) = (count, &index, rest.is_empty()) {
                    let diagnostic = at(
                        Code::InvalidPath,
                        name,
                        format!("`{}` has a `count`, so reading it needs an index", name.text()),
                    );
                    self.warn(
                        cx,
                        diagnostic
                            .related(count.span(), "the count is here")
                            .help(format!("write `{0}[0]`, or `{0}[*]` for a list", name.text())),
                    );
                    return None;
                }
                self.start_at_name(
                    name,
                    if rest.is_empty() && matches!(index, Index::First) { Index::All } else { index },
                    cx,
                )?
            }
            (other, _) => {
                let diagnostic = at(Code::InvalidPath, head, format!("a path cannot start with `{other}` alone"))
                    .note("it starts at `self`, `event`, `inputs.NAME`, `nodes.NAME`, `value`, `source` or `target`");
                let is_own = self.graph.has_value(cx.this, other);
                self.warn(
                    cx,
                    if is_own {
                        diagnostic.replace(format!("write `self.{other}`"), format!("self.{other}"))
                    } else {
                        diagnostic.suggest(other, STARTS.into_iter().chain(cx.bound_names()))
                    },
                );
                return None;
            }
        };
        self.entity_steps(walk, rest, cx)
    }

    fn entity_steps(&mut self, mut walk: Walk<'a>, mut rest: Nodes<'a>, cx: Context<'_, 'a>) -> Option<Reached<'a>> {
        loop {
            let word = rest.get(0).and_then(Node::plain_text).unwrap_or("");
            let is_link = self.graph.is_link(&walk.at[0]);
            let kind = match (word, rest.get(1)) {
                ("properties", Some(_)) => MemberKind::Property,
                ("attributes", Some(_)) => MemberKind::Attribute,
                ("artifacts", Some(_)) => MemberKind::Artifact,
                ("source" | "target" | "capability", next)
                    if is_link && (next.is_some() || !self.graph.has_value(&walk.at[0], word)) =>
                {
                    walk = self.advance(walk, |this, link| {
                        Some(if word == "source" {
                            this.graph.source_of(link)
                        } else {
                            let part = if word == "capability" { TargetPart::Capability } else { TargetPart::Node };
                            this.graph.target_of(link, part)
                        })
                    })?;
                    rest = rest.skip(1);
                    continue;
                }
                ("capabilities" | "interfaces", Some(name)) => {
                    let kind = if word == "interfaces" { PartKind::Interface } else { PartKind::Capability };
                    walk = self.advance(walk, |this, entity| this.part_of(entity, name, kind, cx))?;
                    rest = rest.skip(2);
                    continue;
                }
                ("requirements", Some(name)) => {
                    rest = rest.skip(2);
                    let index = self.bracket_index(&mut rest, cx);
                    let ends_at_entities =
                        rest.iter().all(|word| word.text() == "target") && matches!(index, Index::First);
                    walk = self.outgoing(walk, name, if ends_at_entities { Index::All } else { index }, cx)?;
                    continue;
                }
                _ => return Some(Reached { walk, kind: MemberKind::Either, rest }),
            };
            return Some(Reached { walk, kind, rest: rest.skip(1) });
        }
    }

    fn bracket_index(&mut self, rest: &mut Nodes<'a>, cx: Context<'_, 'a>) -> Index<'a> {
        let index = match rest.get(0).filter(|segment| segment.kind() != Kind::String) {
            None => return Index::First,
            Some(segment) if segment.call().is_some_and(|call| call.is(Lowered::AllIndexes)) => Index::All,
            Some(segment) => Index::At(self.check_as(segment, TypeId::INTEGER, cx.operand()), segment),
        };
        *rest = rest.skip(1);
        index
    }
}
