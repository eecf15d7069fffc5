//! The mappings of capabilities, requirements and interfaces.

use super::Mapper;
use super::counts::Onto;
use super::counts::Written;
use super::names;
use crate::declare::Layout;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::Cursor;
use crate::resolve::values::Context;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Builtin;
use scarpia_ir::Map;
use scarpia_ir::Text;
use scarpia_ir::build;
use scarpia_ir::internal::fold_call;

pub(super) fn declared_key<'a>(part: &Layout<'a>) -> Option<Node<'a>> {
    part.declared.map(|declared| declared.key)
}

fn target(template: Node<'_>, name: Option<Node<'_>>) -> ir::MappingTarget {
    build!(ir::MappingTarget { template: template.text().into(), name: name.map(|name| name.text().into()) })
}

impl<'a> Mapper<'_, 'a> {
    /// Simple Profile may give nothing in place of a mapping, or values, which nothing takes.
    fn maps_nothing(&mut self, value: Node<'a>) -> bool {
        if !value.is_simple_profile() {
            return false;
        }
        if value.get("properties").or(value.get("attributes")).is_none() {
            return value.is_null() || (value.kind() == Kind::List && value.items().is_empty());
        }
        for (key, _) in value.entries() {
            let diagnostic = at(Code::NonstandardMapping, key, format!("`{}` has no effect in a mapping", key.text()));
            self.evaluator
                .report
                .add(diagnostic.help("assign the values in the node type, or on the node that is substituted"));
        }
        true
    }

    pub(super) fn map_capabilities(&mut self, section: Node<'a>, outer: &Layout<'a>) -> Map<ir::MappingTarget> {
        let entries = self.mapping_entries(section, Key::Capabilities).into_iter();
        entries.filter_map(|(key, value)| Some((key.text(), self.map_capability(key, value, outer)?))).collect()
    }

    fn map_capability(&mut self, key: Node<'a>, value: Node<'a>, outer: &Layout<'a>) -> Option<ir::MappingTarget> {
        let own = self.find_mapped((outer, &outer.capabilities), key, Code::UnknownCapability, declared_key);
        let own = own.map_err(|unknown| self.report_lax(key, unknown)).ok();
        let value = self.unwrapped(value);
        if self.maps_nothing(value) {
            return None;
        }
        let (template, name) = match names(value).as_deref() {
            Some(&[template, name]) => (template, name),
            _ => return self.malformed_mapping(value, "`[ TEMPLATE, CAPABILITY ]`"),
        };
        let (_, inner) = self.mapped_template(template)?;
        let found = self.mapped_member((&inner, &inner.capabilities), name, Code::UnknownCapability, declared_key)?;
        let types = inner.capabilities.at(found).1.type_id.zip(outer.capabilities.at(own?).1.type_id);
        if let Some((offered, promised)) = types.filter(|(offered, promised)| !self.model.may_be(*offered, *promised)) {
            let (offered, promised) = (self.model[offered].name, self.model[promised].name);
            let message = format!("`{}` is a `{promised}` capability, and this one is a `{offered}`", key.text());
            self.report_lax(key, Some(at(Code::InvalidMapping, name, message).into()));
        }
        Some(target(template, Some(name)))
    }

    pub(super) fn map_requirements(&mut self, section: Node<'a>, outer: &Layout<'a>) {
        let entries = self.mapping_entries(section, Key::Requirements);
        let name_of = |key: Node<'a>| key.items().get(0).unwrap_or(key);
        let mut siblings: FxHashMap<&str, usize> = FxHashMap::default();
        entries.iter().for_each(|(key, _)| *siblings.entry(name_of(*key).text()).or_default() += 1);
        let mut used_up = FxHashSet::default();
        for (key, value) in entries {
            let name = name_of(key);
            let Some(count) = self.mapped_count(key, siblings[name.text()] > 1) else { continue };
            let own = self.find_mapped((outer, &outer.requirements), name, Code::UnknownRequirement, |it| Some(it.key));
            own.err().into_iter().for_each(|unknown| self.report_lax(name, unknown));
            if used_up.contains(name.text()) {
                let message = format!("an earlier mapping takes all that is left of `{}`", name.text());
                self.evaluator
                    .report
                    .add(at(Code::InvalidMapping, key, message).help("put the `UNBOUNDED` mapping last"));
            }
            used_up.extend(count.is_none().then_some(name.text()));
            let mapping = build!(ir::RequirementMapping { requirement: name.text().into(), count });
            let mut written = Written { key, mapping, onto: Vec::new() };
            let value = self.unwrapped(value);
            if !self.maps_nothing(value) {
                for target in self.requirement_targets(value) {
                    let target = self.hand_over(target, count, &mut written.onto);
                    written.mapping.targets.extend(target);
                }
            }
            self.mappings.requirements.push(written);
        }
    }

    /// How many relationships a mapping takes, where `Some(None)` is all that are left.
    fn mapped_count(&mut self, key: Node<'a>, has_siblings: bool) -> Option<Option<u64>> {
        match key.items().exactly() {
            None if key.as_name().is_some() => Some(has_siblings.then_some(1)),
            Some([_, count]) if count.text() == "UNBOUNDED" => Some(None),
            Some([_, count]) if let Some(count @ 0..) = count.as_integer() => Some(Some(count.unsigned_abs())),
            _ => self.malformed_mapping(
                key,
                "`REQUIREMENT` or `[ REQUIREMENT, COUNT ]`, with a count from 0 or `UNBOUNDED`",
            ),
        }
    }

    /// Two names are a template and its requirement, unless they can only be two selected nodes.
    fn requirement_targets(&self, value: Node<'a>) -> Vec<Node<'a>> {
        let template = |name: Node<'a>| {
            self.graph().template_names.get(name.text()).map(|at| &self.graph().templates[*at as usize])
        };
        let are_nodes = |first, second: Node<'a>| {
            template(first).is_some_and(|it| it.is_selected && it.layout.requirements.get(second.text()).is_none())
                && template(second).is_some()
        };
        match names(value).as_deref() {
            Some(&[first, second]) if !are_nodes(first, second) => vec![value],
            _ if value.items().is_empty() => vec![value],
            _ => value.items().iter().collect(),
        }
    }

    /// Reads one target of a mapping. If it is a requirement, it is added to `onto`.
    fn hand_over(
        &mut self,
        written: Node<'a>,
        count: Option<u64>,
        onto: &mut Vec<Onto<'a>>,
    ) -> Option<ir::MappingTarget> {
        let (template, name) = match names(written).as_deref() {
            Some(&[template]) => (template, None),
            Some(&[template, name]) => (template, Some(name)),
            _ => return self.malformed_mapping(written, "`[ TEMPLATE, REQUIREMENT ]`, or the name of a selected node"),
        };
        let (position, inner) = self.mapped_template(template)?;
        let Some(name) = name else {
            if self.graph().templates[position as usize].is_selected {
                return Some(target(template, None));
            }
            let message = format!("`{}` is not a selected node, so it cannot stand for a target", template.text());
            let help = "give it `directives: [ select ]`, or name one of its requirements: `[ TEMPLATE, REQUIREMENT ]`";
            self.report_lax(template, Some(at(Code::InvalidMapping, template, message).help(help).into()));
            return None;
        };
        let found =
            self.mapped_member((&inner, &inner.requirements), name, Code::UnknownRequirement, |it| Some(it.key))?;
        let (place, binding) = ((position, found as u32), self.evaluator.options.binding.as_ref());
        onto.push(Onto { template: position, requirement: found as u32, name });
        let handed = self.evaluator.graph.handed.entry(place).or_default();
        *handed = match binding {
            Some(binding) => binding.targets.get(&(template.text().into(), name.text().into())).copied().unwrap_or(0),
            None => handed.saturating_add(count.unwrap_or(1) as usize),
        };
        Some(target(template, Some(name)))
    }

    /// A filter cannot judge a selected node, whose values are unknown. So it is kept for the node that replaces it.
    pub(super) fn keep_filters_of_selected(&mut self) {
        for entity in self.graph().entities.ids() {
            let Some(link) = self.graph().as_link(entity) else { continue };
            if !link.target.is_some_and(|target| self.graph().is_selected(target.entity)) {
                continue;
            }
            let assignment = &self.graph().assignments[link.assignment as usize];
            let definition =
                self.graph().entities[link.source].layout.requirements.at(assignment.requirement as usize).1;
            let filters: Vec<Node<'a>> = definition.filters.iter().chain(assignment.field(Key::Filter)).collect();
            if filters.is_empty() {
                continue;
            }
            let this = Cursor::from(entity);
            let check = |filter| self.evaluator.check_as(filter, TypeId::BOOLEAN, Context::new(&this).probe()).expr;
            let mut parts = filters.into_iter().map(check).collect();
            if let Ok(filter) = fold_call(Builtin::And, None, &mut parts) {
                self.mappings.filters.insert(self.graph().id_of(entity), filter);
            }
        }
    }

    pub(super) fn map_interfaces(&mut self, section: Node<'a>, outer: &Layout<'a>) -> Map<Map<Text>> {
        let entries = section.section(Key::Interfaces).filter(|(_, value)| value.kind() != Kind::Invalid);
        entries.filter_map(|(key, value)| Some((key.text(), self.map_interface(key, value, outer)?))).collect()
    }

    fn map_interface(&mut self, key: Node<'a>, value: Node<'a>, outer: &Layout<'a>) -> Option<Map<Text>> {
        let own = self.find_mapped((outer, &outer.interfaces), key, Code::UnknownInterface, declared_key);
        let interface = match own {
            Ok(position) => Some(outer.interfaces.at(position).1),
            // Simple Profile lets a mapping add an interface. A near miss of a declared one is more likely a slip.
            Err(unknown) if key.is_simple_profile() => {
                self.report_lax(key, unknown.filter(|unknown| unknown.fix.is_some()));
                None
            }
            Err(unknown) => {
                self.report_lax(key, unknown);
                return None;
            }
        };
        if let Some([template, name]) = value.items().exactly().filter(|_| value.is_simple_profile()) {
            let (_, inner) = self.mapped_template(template)?;
            self.mapped_member((&inner, &inner.interfaces), name, Code::UnknownInterface, declared_key)?;
            let message = format!("this mapping has no effect: `{}` runs its own operations", template.text());
            self.no_effect(value, message);
            return None;
        }
        if value.kind() != Kind::Map && !value.is_null() {
            return self.malformed_mapping(value, "a map from operations to workflows");
        }
        let operations = value.entries().filter_map(|(operation, workflow)| {
            if let Some(interface) = interface {
                let is_notification = interface.notifications.get(operation.text()).is_some();
                let members = if is_notification { &interface.notifications } else { &interface.operations };
                self.mapped_member((interface, members), operation, Code::UnknownOperation, |it| Some(it.key))?;
            }
            Some((operation.text(), self.mapped_workflow(workflow)?))
        });
        Some(operations.collect())
    }

    fn mapped_workflow(&mut self, name: Node<'a>) -> Option<Text> {
        let Some(text) = name.as_name() else { return self.malformed_mapping(name, "the name of a workflow") };
        let is_operation =
            text.split_once('.').is_some_and(|(template, _)| self.graph().template_names.contains_key(template));
        let is_workflow = |service: Node<'a>| service.section(Key::Workflows).any(|(key, _)| key.text() == text);
        if name.is_simple_profile() && is_operation && !self.evaluator.service.is_some_and(is_workflow) {
            let message = format!("`{text}` names an operation, and an interface mapping needs a workflow");
            self.report_lax(name, Some(at(Code::UnknownWorkflow, name, message).into()));
            return None;
        }
        self.evaluator.workflow_inputs_of(name).map(|_| text.into())
    }
}
