//! Follows a TOSCA path. It ends at some entities, the name of a member, and the keys that go on into its value.

use super::Evaluator;
use super::context::Context;
use super::walk::Index;
use super::walk::Walk;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::Sketch;
use crate::resolve::instances::Typed;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Call;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::yaml::Nodes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Property,
    Attribute,
    /// A bare name in an expression: the attribute, or else the property.
    Either,
    Artifact,
    Allocation,
}

pub struct Reached<'a> {
    pub walk: Walk<'a>,
    pub kind: MemberKind,
    /// The member's name and the keys after it. Empty if the path ends at an entity.
    pub rest: Nodes<'a>,
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn get_member(&mut self, call: Call<'a>, kind: MemberKind, cx: Context<'_, 'a>) -> Typed<'a> {
        if matches!(kind, MemberKind::Property | MemberKind::Attribute)
            && let Some(typed) = self.value_of_unused_template(call.args, kind, cx)
        {
            return typed;
        }
        match self.tosca_path(call.args, call.node, kind, cx) {
            Some(reached) => self.read_path(reached, call.node, cx),
            None => self.invalid(),
        }
    }

    /// The arguments of `get_property` and its kin, or an output mapping.
    pub(super) fn tosca_path(
        &mut self,
        args: Nodes<'a>,
        node: Node<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Option<Reached<'a>> {
        let (Some(head), Some(_)) = (args.get(0), args.get(1)) else {
            self.warn(cx, at(Code::InvalidPath, node, "a path needs a start and a name, such as `[ SELF, port ]`"));
            return None;
        };
        let mut rest = args.skip(1);
        let walk = match head.text() {
            "SELF" => self.start_at_self(head, rest.get(0), cx)?,
            "SOURCE" | "TARGET" if node.is_simple_profile() || !self.graph.template_names.contains_key(head.text()) => {
                if !node.is_simple_profile() {
                    let diagnostic = at(
                        Code::ForeignKeyname,
                        head,
                        format!("since TOSCA 2.0 a path does not start with `{}`", head.text()),
                    );
                    self.warn(cx, diagnostic.help(format!("write `SELF, {}`", head.text())));
                }
                rest = args;
                self.start_at_self(head, None, cx)?
            }
            "HOST" if node.is_simple_profile() || !self.graph.template_names.contains_key("HOST") => {
                if !node.is_simple_profile() {
                    let diagnostic = at(Code::ForeignKeyname, head, "TOSCA 2.0 has no `HOST`");
                    self.warn(cx, diagnostic.help("write `SELF, RELATIONSHIP, host, TARGET`"));
                }
                return self.on_host(head, rest, kind, cx);
            }
            _ => {
                let index = self.path_index(&mut rest, cx);
                self.start_at_name(head, index, cx)?
            }
        };
        let reached = self.path_steps(walk, rest, kind, cx)?;
        let is_old_style = !node.is_simple_profile()
            && reached.rest.len() > 1
            && reached.rest.get(0).is_some_and(|name| self.names_a_step(&reached.walk.at[0], name.text()));
        if let Some(name) = reached.rest.get(0).filter(|_| is_old_style) {
            let diagnostic = at(
                Code::NonstandardPath,
                name,
                format!("`{}` is a capability or a requirement, and TOSCA 2.0 puts a keyword before it", name.text()),
            );
            self.warn(cx, diagnostic.help("write `CAPABILITY, NAME` or `RELATIONSHIP, NAME, TARGET`; from a relationship, `CAPABILITY` or `TARGET`"));
        }
        if (node.is_simple_profile() || is_old_style) && kind != MemberKind::Artifact {
            self.simple_profile_step(reached.walk, reached.rest, kind, cx)
        } else {
            Some(reached)
        }
    }

    /// Follows the keywords of a path, from where it starts.
    fn path_steps(
        &mut self,
        mut walk: Walk<'a>,
        mut rest: Nodes<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Option<Reached<'a>> {
        let mut is_at_capability = false;
        while let Some(word) = rest.get(0).filter(|_| rest.len() > 1) {
            let is_link = self.graph.is_link(&walk.at[0]);
            let may_be_link = is_link || self.graph.layout_at(&walk.at[0]).is_none();
            walk = match word.text() {
                "SOURCE" | "TARGET" if !may_be_link => return self.not_a_relationship(word, cx),
                "SOURCE" => self.advance(walk, |this, link| Some(this.graph.source_of(link)))?,
                "TARGET" => self.advance(walk, |this, link| Some(this.graph.target_of(link, false)))?,
                "CAPABILITY" if is_link || (may_be_link && rest.len() == 2) => {
                    self.advance(walk, |this, link| Some(this.graph.target_of(link, true)))?
                }
                "CAPABILITY" => {
                    rest = rest.skip(1);
                    let name = rest.get(0)?;
                    self.advance(walk, |this, node| this.part_of(node, name, false, cx))?
                }
                "RELATIONSHIP" => {
                    let name = rest.get(1)?;
                    rest = rest.skip(if is_at_capability { 1 } else { 2 });
                    let index = self.path_index(&mut rest, cx);
                    walk = if is_at_capability {
                        self.incoming(walk, index)?
                    } else {
                        self.outgoing(walk, name, index, cx)?
                    };
                    is_at_capability = false;
                    continue;
                }
                _ => break,
            };
            is_at_capability = word.text() == "CAPABILITY";
            rest = rest.skip(1);
        }
        Some(Reached { walk, kind, rest })
    }

    pub(super) fn not_a_relationship<T>(&mut self, word: Node<'a>, cx: Context<'_, 'a>) -> Option<T> {
        self.warn(
            cx,
            at(
                Code::InvalidPath,
                word,
                format!("only a relationship has a `{}`, and the path is not at one", word.text()),
            ),
        );
        None
    }

    /// Takes an index off the front of a path, if there is one.
    pub(super) fn path_index(&mut self, rest: &mut Nodes<'a>, cx: Context<'_, 'a>) -> Index<'a> {
        let index = match rest.get(0).filter(|_| rest.len() > 1) {
            Some(word) if word.text() == "ALL" => Index::All,
            Some(node) if node.kind() == Kind::Integer || node.call().is_some() => {
                Index::At(self.check_as(node, TypeId::INTEGER, cx.operand()), node)
            }
            _ => return Index::First,
        };
        *rest = rest.skip(1);
        index
    }

    /// Inside a capability or an interface, `SELF` is that part or its node: whichever has the name that follows.
    pub(super) fn start_at_self(
        &mut self,
        word: Node<'a>,
        next: Option<Node<'a>>,
        cx: Context<'_, 'a>,
    ) -> Option<Walk<'a>> {
        self.context_uses += 1;
        if matches!(cx.this, Cursor::Nowhere) {
            self.warn(
                cx,
                at(Code::InvalidPath, word, format!("there is no `{}` here", word.text()))
                    .help("start at the name of a node template"),
            );
            return None;
        }
        let whole = self.graph.whole(cx.this);
        if let Some(policy) = self.triggering_policy.filter(|policy| {
            next.is_some_and(|name| {
                !self.graph.has_value(&whole, name.text()) && self.graph.has_value(&(*policy).into(), name.text())
            })
        }) {
            return Some(Walk::new(policy.into()));
        }
        let has_next = |cursor| next.is_some_and(|name| self.graph.has_value(cursor, name.text()));
        let is_part = has_next(cx.this) && (cx.prefers_part || !has_next(&whole));
        // In an interface type's handlers `self` is the interface, whatever its node has.
        let is_value = next
            .is_some_and(|name| !matches!(name.text(), "capabilities" | "requirements" | "interfaces" | "artifacts"));
        let is_interface = cx.prefers_part && cx.event.is_some() && word.text() == "self" && is_value;
        Some(Walk::new(if is_part || is_interface { cx.this.clone() } else { whole }))
    }

    pub(super) fn start_at_name(&mut self, name: Node<'a>, index: Index<'a>, cx: Context<'_, 'a>) -> Option<Walk<'a>> {
        let text = self.name_argument(name, cx)?;
        let template = self
            .graph
            .template_names
            .get(text.as_str())
            .map(|template| (*template, &self.graph.templates[*template as usize]));
        template.into_iter().for_each(|(_, own)| self.report.refer(name, own.key));
        if matches!(cx.this, Cursor::Sketch(_)) {
            // A type is written before the services that use it, so each instance checks this.
            let sketch =
                template.map_or_else(Sketch::anything, |(_, own)| Sketch::own(&own.layout, false, None).into());
            self.context_uses += 1;
            return Some(Walk { is_list: matches!(index, Index::All), ..Walk::new(sketch) });
        }
        if let Some((template, _)) = template {
            return self.start_at_template(template, index, cx);
        }
        match self.other_entity(name, &text).or_else(|| self.sole_policy_of_type(name, cx)) {
            None => self.unknown_template(name, &["SELF"], cx),
            Some(Cursor::Sketch(_)) => {
                let message = format!("no requirement uses the relationship template `{text}`, so it has no values");
                self.warn(
                    cx,
                    at(Code::InvalidPath, name, message).help("name it as the `relationship` of a requirement"),
                );
            }
            Some(entity) => return Some(Walk::new(entity)),
        }
        None
    }
}
