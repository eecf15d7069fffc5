//! Resolves groups and policies: their members and targets, and the triggers that become handlers.

use super::Behaviors;
use crate::declare::Layout;
use crate::declare::Named;
use crate::declare::Refiner;
use crate::declare::TypeId;
use crate::report::at;
use crate::report::listed;
use crate::resolve::instances::Collective;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::EntityKind;
use crate::resolve::instances::Sketch;
use crate::resolve::values::Context;
use crate::resolve::values::Index;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Text;
use std::sync::Arc;

impl<'a> Behaviors<'_, 'a> {
    pub fn declare_groups_and_policies(&mut self, service: Node<'a>) {
        for (section, kind) in [(Key::Groups, TypeKind::Group), (Key::Policies, TypeKind::Policy)] {
            for (key, body) in service.section(section).filter(|(key, _)| key.as_name().is_some()) {
                let type_id = body
                    .field(Key::Type)
                    .and_then(|name| self.model.resolve_type(kind, name, &mut self.evaluator.report));
                let mut layout =
                    type_id.map_or_else(|| Arc::new(Layout::unknown()), |id| self.model[id].layout.clone());
                Refiner { model: self.model, report: &mut self.evaluator.report }.refine_template(&mut layout, body);
                let own = Box::new(Collective { declared: Named { key, body }, nodes: Vec::new(), groups: Vec::new() });
                let entity = self.evaluator.add_entity(
                    if kind == TypeKind::Group { EntityKind::Group(own) } else { EntityKind::Policy(own) },
                    layout,
                    false,
                );
                let all = if kind == TypeKind::Group {
                    &mut self.evaluator.graph.groups
                } else {
                    &mut self.evaluator.graph.policies
                };
                if let Some(first) = all.insert(key.text(), entity) {
                    let diagnostic =
                        at(Code::DuplicateDefinition, key, format!("policy `{}` is defined twice", key.text()));
                    self.evaluator.report.add(
                        diagnostic
                            .related(self.graph().key_of(first).span(), "first here")
                            .error_if(!key.is_simple_profile()),
                    );
                }
            }
        }
    }

    pub fn resolve_groups_and_policies(&mut self) {
        let all: Vec<EntityId> = self.graph().groups.values().chain(self.graph().policies.values()).copied().collect();
        let direct: Vec<_> = all.iter().map(|entity| self.direct_members(*entity)).collect();
        for (&entity, (_, groups)) in all.iter().zip(&direct) {
            // A group may hold groups, and so it may hold itself.
            let (mut nodes, mut seen, mut pending) = (Vec::new(), FxHashSet::from_iter([entity]), vec![entity]);
            while let Some((own, inner)) = pending.pop().and_then(|next| direct.get(all.binary_search(&next).ok()?)) {
                nodes.extend(own);
                pending.extend(inner.iter().filter(|group| seen.insert(**group)));
            }
            nodes.sort_by_key(|node| self.graph().sort_key(*node));
            nodes.dedup();
            if let EntityKind::Group(own) | EntityKind::Policy(own) = &mut self.evaluator.graph.entities[entity].kind {
                (own.nodes, own.groups) = (nodes, groups.clone());
            }
        }
        all.iter().for_each(|entity| self.check_nested_members(*entity));
        self.graph()
            .policies
            .values()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|policy| self.attach_triggers(policy));
        self.evaluator.triggering_policy = None;
    }

    /// The nodes and the groups that a group or a policy names.
    fn direct_members(&mut self, entity: EntityId) -> (Vec<EntityId>, Vec<EntityId>) {
        let (body, layout) =
            (self.graph().collective(entity).declared.body, self.graph().entities[entity].layout.clone());
        let (mut nodes, mut groups) = (Vec::new(), Vec::new());
        for name in body.list(Key::Members).chain(body.list(Key::Targets)).filter(|name| name.as_name().is_some()) {
            let (key, type_id) = match (
                self.graph().template_names.get(name.text()).copied(),
                self.graph().groups.get(name.text()).copied(),
            ) {
                (Some(template), _) => {
                    nodes.extend(self.evaluator.instances(template).into_iter().flatten());
                    (
                        self.graph().templates[template as usize].key,
                        self.graph().templates[template as usize].layout.type_id,
                    )
                }
                (None, Some(group)) => {
                    groups.push(group);
                    (self.graph().key_of(group), self.graph().entities[group].layout.type_id)
                }
                (None, None) => {
                    self.evaluator.unknown_template(name, &[], Context::new(&Cursor::Nowhere));
                    continue;
                }
            };
            self.evaluator.report.refer(name, key);
            // A list of node types says nothing against a group of such nodes.
            let is_other_kind = |allowed: &[TypeId]| {
                type_id.is_some_and(|id| {
                    self.model[id].kind == TypeKind::Group
                        && allowed.iter().all(|allowed| self.model[*allowed].kind == TypeKind::Node)
                })
            };
            if let Some(allowed) = layout
                .valid_targets
                .as_ref()
                .filter(|allowed| !self.model.allows(allowed, type_id) && !is_other_kind(&allowed.types))
            {
                let types = listed(allowed.types.iter().map(|id| self.model[*id].name));
                let message = format!(
                    "{} takes only {types}, and `{}` is a `{}`",
                    self.model.title(&layout),
                    name.text(),
                    type_id.map_or("", |id| self.model[id].name)
                );
                self.evaluator
                    .report
                    .add(at(Code::UnfitMember, name, message).related(allowed.at.span(), "because of this"));
            }
        }
        (nodes, groups)
    }

    /// Where a type lists only node types, they also bind the nodes of a group that stands among the members.
    fn check_nested_members(&mut self, entity: EntityId) {
        let layout = self.graph().entities[entity].layout.clone();
        let Some(allowed) = &layout.valid_targets else { return };
        if allowed.types.iter().any(|id| self.model[*id].kind != TypeKind::Node) {
            return;
        }
        let body = self.graph().collective(entity).declared.body;
        for name in body.list(Key::Members).chain(body.list(Key::Targets)) {
            let group =
                self.graph().groups.get(name.text()).filter(|_| !self.graph().template_names.contains_key(name.text()));
            let mut nodes = group.into_iter().flat_map(|group| &self.graph().collective(*group).nodes);
            let unfit =
                nodes.find(|node| !self.model.allows(allowed, self.graph().entities[**node].layout.type_id)).copied();
            let Some(unfit) = unfit else { continue };
            let message = format!(
                "{} takes only {}, and `{}` holds `{}`, which is of another type",
                self.model.title(&layout),
                listed(allowed.types.iter().map(|id| self.model[*id].name)),
                name.text(),
                self.graph().key_of(unfit).text()
            );
            self.evaluator
                .report
                .add(at(Code::NonstandardDefinition, name, message).related(allowed.at.span(), "because of this"));
        }
    }

    fn attach_triggers(&mut self, policy: EntityId) {
        let Named { key, body } = self.graph().collective(policy).declared;
        let layout = self.graph().entities[policy].layout.clone();
        self.evaluator.triggering_policy = Some(policy);
        let own: FxHashMap<&str, Node<'a>> =
            body.section(Key::Triggers).map(|(key, body)| (key.text(), body)).collect();
        for (name, trigger) in layout.handlers.iter() {
            // In Simple Profile a policy's trigger replaces its type's of the same name. In TOSCA 2.0 both apply.
            let suffix = match own.get(name) {
                None => "",
                Some(own) if key.is_simple_profile() || own.span().text() == trigger.body.span().text() => continue,
                Some(_) => ":type",
            };
            self.attach_trigger(policy, **trigger, format!("policy:{}.{name}{suffix}", key.text()).into());
        }
        for (name, body) in body.section(Key::Triggers) {
            self.attach_trigger(
                policy,
                Named { key: name, body },
                format!("policy:{}.{}", key.text(), name.text()).into(),
            );
        }
    }

    fn attach_trigger(&mut self, policy: EntityId, trigger: Named<'a>, name: Text) {
        let mut targets = self
            .filtered_targets(policy, trigger.body)
            .unwrap_or_else(|| self.graph().collective(policy).nodes.clone());
        if targets.is_empty() {
            let call = trigger.body.list(Key::Action).find_map(|activity| activity.entry(Key::CallOperation));
            if let Some((call, _)) = call {
                // With no target there is no interface to call, so the trigger is only checked.
                self.trigger(trigger, name, &Sketch::anything());
                let message = format!(
                    "policy `{}` applies to no node, so its trigger `{}` has no effect",
                    self.graph().key_of(policy).text(),
                    trigger.key.text()
                );
                let diagnostic = at(Code::IgnoredKeyname, self.graph().key_of(policy), message);
                self.evaluator
                    .report
                    .add(diagnostic.related(call.span(), "this needs a node").help("name one under `targets`"));
                return;
            }
            targets.push(policy);
        }
        for target in targets {
            if let Some((name, handler)) = self.trigger(trigger, name.clone(), &target.into()) {
                self.evaluator.graph.behavior_mut(target).handlers.insert(name, handler);
            }
        }
    }

    /// The nodes that a trigger's `target_filter` picks. Without them, the trigger goes to its policy's targets.
    fn filtered_targets(&mut self, policy: EntityId, trigger: Node<'a>) -> Option<Vec<EntityId>> {
        let node = trigger.field(Key::TargetFilter)?.field_or_short(Key::Node)?;
        let name = node.items().get(0).unwrap_or(node);
        if let Some(&template) = self.graph().template_names.get(name.text()) {
            self.evaluator.report.refer(name, self.graph().templates[template as usize].key);
            let index = match node.items().get(1) {
                Some(index) => {
                    Index::At(self.evaluator.check_as(index, TypeId::INTEGER, Context::new(&Cursor::Nowhere)), index)
                }
                None => Index::All,
            };
            let walk = self.evaluator.start_at_template(template, index, Context::new(&Cursor::Nowhere))?;
            let places =
                walk.at.iter().filter_map(|at| if let Cursor::Place(place) = at { Some(place.entity) } else { None });
            return Some(places.collect());
        }
        let fallback = "the trigger applies to the targets of its policy";
        let Some(wanted) = self.model.find_type(TypeKind::Node, name, &mut self.evaluator.report) else {
            let message = format!("there is no node template or node type `{}`", name.text());
            self.evaluator.report.add(at(Code::NonstandardDefinition, name, message).note(fallback));
            return None;
        };
        let fits = |this: &Self, node: &EntityId| {
            this.graph().entities[*node].layout.type_id.is_some_and(|id| this.model.is_subtype(id, wanted))
        };
        let mut nodes: Vec<EntityId> =
            self.graph().collective(policy).nodes.iter().copied().filter(|node| fits(self, node)).collect();
        if nodes.is_empty() {
            nodes = self.evaluator.instances_by_name((0..self.graph().templates.len() as u32).collect());
            self.evaluator.spend(nodes.len(), name);
            nodes.retain(|node| fits(self, node));
        }
        if nodes.is_empty() {
            let message = format!("no node is a `{}`, so this filter has no effect", name.text());
            self.evaluator.report.add(at(Code::IgnoredKeyname, name, message).note(fallback));
            return None;
        }
        Some(nodes)
    }
}
