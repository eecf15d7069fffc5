//! Resolves groups and policies: their members and targets, and the triggers that become handlers.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::graph::Collective;
use super::{EntityId, EntityKind, Resolver};
use crate::check::{Context, Cursor};
use crate::declare::{Layout, Named, Refiner};
use crate::report::{at, listed};

impl<'a> Resolver<'a> {
    pub(super) fn declare_groups_and_policies(&mut self, service: Node<'a>) {
        for (section, kind) in [(Key::Groups, TypeKind::Group), (Key::Policies, TypeKind::Policy)] {
            for (key, body) in service.section(section).filter(|(key, _)| key.as_name().is_some()) {
                let type_id =
                    body.field(Key::Type).and_then(|name| self.model.resolve_type(kind, name, &mut self.report));
                let mut layout =
                    type_id.map_or_else(|| Arc::new(Layout::unknown()), |id| self.model[id].layout.clone());
                Refiner { model: self.model, report: &mut self.report }.refine_template(&mut layout, body);
                let own = Box::new(Collective { declared: Named { key, body }, nodes: Vec::new(), groups: Vec::new() });
                let entity = self.add_entity(
                    if kind == TypeKind::Group { EntityKind::Group(own) } else { EntityKind::Policy(own) },
                    layout,
                    false,
                );
                let all = if kind == TypeKind::Group { &mut self.groups } else { &mut self.policies };
                if let Some(first) = all.insert(key.text(), entity) {
                    let diagnostic =
                        at(Code::DuplicateDefinition, key, format!("policy `{}` is defined twice", key.text()));
                    self.report.add(
                        diagnostic.related(self.key_of(first).span(), "first here").error_if(!key.is_simple_profile()),
                    );
                }
            }
        }
    }

    pub fn collective(&self, entity: EntityId) -> &Collective<'a> {
        let (EntityKind::Group(own) | EntityKind::Policy(own)) = &self.entities[entity].kind else {
            unreachable!("the entity is a group or a policy")
        };
        own
    }

    pub(super) fn resolve_groups_and_policies(&mut self) {
        let all: Vec<EntityId> = self.groups.values().chain(self.policies.values()).copied().collect();
        let direct: Vec<_> = all.iter().map(|entity| self.direct_members(*entity)).collect();
        for (&entity, (_, groups)) in all.iter().zip(&direct) {
            // A group may hold groups, and so it may hold itself.
            let (mut nodes, mut seen, mut pending) = (Vec::new(), FxHashSet::from_iter([entity]), vec![entity]);
            while let Some((own, inner)) = pending.pop().and_then(|next| direct.get(all.binary_search(&next).ok()?)) {
                nodes.extend(own);
                pending.extend(inner.iter().filter(|group| seen.insert(**group)));
            }
            nodes.sort_by_key(|node| self.sort_key(*node));
            nodes.dedup();
            if let EntityKind::Group(own) | EntityKind::Policy(own) = &mut self.entities[entity].kind {
                (own.nodes, own.groups) = (nodes, groups.clone());
            }
        }
        self.policies.values().copied().collect::<Vec<_>>().into_iter().for_each(|policy| self.attach_triggers(policy));
        self.triggering_policy = None;
    }

    /// The nodes and the groups that a group or a policy names.
    fn direct_members(&mut self, entity: EntityId) -> (Vec<EntityId>, Vec<EntityId>) {
        let (body, layout) = (self.collective(entity).declared.body, self.entities[entity].layout.clone());
        let (mut nodes, mut groups) = (Vec::new(), Vec::new());
        for name in body.list(Key::Members).chain(body.list(Key::Targets)).filter(|name| name.as_name().is_some()) {
            let (key, type_id) =
                match (self.template_names.get(name.text()).copied(), self.groups.get(name.text()).copied()) {
                    (Some(template), _) => {
                        nodes.extend(self.instances(template).into_iter().flatten());
                        (self.templates[template as usize].key, self.templates[template as usize].layout.type_id)
                    }
                    (None, Some(group)) => {
                        groups.push(group);
                        (self.key_of(group), self.entities[group].layout.type_id)
                    }
                    (None, None) => {
                        self.unknown_template(name, &[], Context::new(&Cursor::Nowhere));
                        continue;
                    }
                };
            self.report.refer(name, key);
            // A list of node types says nothing against a group of such nodes.
            let is_other_kind = |allowed: &[crate::declare::TypeId]| {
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
                self.report.add(at(Code::UnfitMember, name, message).related(allowed.at.span(), "because of this"));
            }
        }
        (nodes, groups)
    }

    fn attach_triggers(&mut self, policy: EntityId) {
        let (Named { key, body }, layout) = (self.collective(policy).declared, self.entities[policy].layout.clone());
        self.triggering_policy = Some(policy);
        let own = body.section(Key::Triggers).map(|(key, body)| Named { key, body });
        for trigger in layout
            .handlers
            .iter()
            .map(|(_, trigger)| **trigger)
            .filter(|trigger| own.clone().all(|own| own.key.text() != trigger.key.text()))
            .chain(own.clone())
        {
            let filtered = trigger
                .body
                .field(Key::TargetFilter)
                .and_then(|filter| filter.field_or_short(Key::Node))
                .and_then(|name| self.template_names.get(name.text()).copied());
            let mut targets = filtered
                .and_then(|template| self.instances(template))
                .map_or_else(|| self.collective(policy).nodes.clone(), Iterator::collect);
            targets.extend(targets.is_empty().then_some(policy));
            let name: scarpia_ir::Text = format!("policy:{}.{}", key.text(), trigger.key.text()).into();
            for target in targets {
                if target == policy
                    && trigger.body.list(Key::Action).any(|activity| activity.entry(Key::CallOperation).is_some())
                {
                    // With no target there is no interface to call, so the trigger is only checked.
                    self.trigger(trigger, name.clone(), &crate::check::Sketch::anything());
                } else if let Some((name, handler)) = self.trigger(trigger, name.clone(), &target.into()) {
                    self.behavior_mut(target).handlers.insert(name, handler);
                }
            }
        }
    }
}
