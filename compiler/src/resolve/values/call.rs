//! Dispatches a call, and checks those that read the service or are declared by the author.

use std::sync::Arc;

use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::{Call, Kind, Node, Nodes};
use scarpia_grammar::{Code, Dialect, NEEDS_1_1, is_near_miss};
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Builtin, Expr, FunctionCall, Text, Value, Variable, build};

use super::Evaluator;
use super::context::Context;
use super::functions::{GraphFunction, builtin_in, builtin_names, is_builtin};
use super::path::MemberKind;
use crate::declare::{Base, Miss, Namespace, Schema, Signature, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, Traits, Typed};

#[derive(Clone, Copy)]
pub(super) enum IndexOf {
    Node,
    Relationship,
}

/// The function's name as its author wrote it.
pub(super) fn written_name(call: Call<'_>) -> String {
    let span = call.name_node.span();
    let written = span.text().trim_matches(['"', '\'']);
    let has_no_name = written.is_empty() || written.contains(' ');
    let name = if has_no_name { call.lowered().map_or(call.name, |lowered| lowered.word()) } else { written };
    format!("`{name}`")
}

impl<'a> Evaluator<'a> {
    /// A field of a Simple Profile data type may have the name of a function.
    #[inline]
    pub(super) fn call_in(&self, node: Node<'a>, expected: &Schema<'a>) -> Option<Call<'a>> {
        let is_field = |call: &Call<'a>| {
            node.kind() == Kind::Map
                && node.is_simple_profile()
                && self.model[expected.type_id].layout.properties.get(call.name).is_some()
        };
        node.call().filter(|call| !is_field(call))
    }

    /// Early drafts of TOSCA 2.0 wrote functions with no `$`. Where no such map fits, it can only be the call.
    pub(super) fn call_without_dollar(
        &mut self,
        node: Node<'a>,
        expected: &Schema<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Call<'a>> {
        if node.kind() != Kind::Map || node.dialect() != Some(Dialect::Tosca2_0) {
            return None;
        }
        let call = node.call_without_dollar().filter(|call| is_builtin(call.name))?;
        let is_data = match self.model.base_of(expected) {
            Base::Record if self.model.fields_of(expected).properties.get(call.name).is_some() => return None,
            Base::Any => !cx.takes_no_map,
            Base::Map => true,
            _ => false,
        };
        let with_dollar = format!("${}", call.name);
        if is_data {
            let message = format!("`{}` has no `$`, so this is a map and no call", call.name);
            self.warn(
                cx,
                at(Code::UnknownFunction, call.name_node, message).help(format!("for a call, write `{with_dollar}`")),
            );
            return None;
        }
        let diagnostic = at(Code::NonstandardValue, call.name_node, "since TOSCA 2.0 a function starts with `$`")
            .note("Scarpia reads this as a call")
            .replace(format!("write `{with_dollar}`"), call.name_node.respelled(&with_dollar))
            .safe();
        self.warn(cx, diagnostic);
        Some(call)
    }

    /// Each link of a value chain holds this frame on the stack, so the arms are never inlined.
    pub(super) fn call(&mut self, call: Call<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        if let Some(lowered) = call.lowered() {
            return self.lowered_call(lowered, call, expected, cx);
        }
        if let Some(shared) = cx.local.and_then(|_| cx.shared_value(call.node)) {
            return shared;
        }
        let is_lowered = call.node.kind() == Kind::Call;
        let is_standard = call.node.is_simple_profile() || (is_lowered && is_builtin(call.name));
        let may_be_declared = !is_standard && !self.model.functions().is_empty();
        let find = || self.model.scopes.find(self.model.scopes.file_of(call.node), Namespace::Function, call.name).ok();
        if let Some(declared) = may_be_declared.then(find).flatten() {
            self.report.refer(call.name_node, declared.key);
            return self.declared_call(call, declared.index as usize, cx);
        }
        let is_offered =
            |function: &GraphFunction| !function.is_only_in_simple_profile() || call.node.is_simple_profile();
        match GraphFunction::from_name(call.name).filter(is_offered) {
            Some(GraphFunction::Input) => match call.args.get(0) {
                Some(name) => self.input_path(name, call.args.skip(1), expected, cx),
                None => self.wrong_count(call, "the name of an input", cx),
            },
            Some(GraphFunction::Property) => self.get_member(call, MemberKind::Property, cx),
            Some(GraphFunction::Attribute) => self.get_member(call, MemberKind::Attribute, cx),
            Some(GraphFunction::Artifact) => self.get_member(call, MemberKind::Artifact, cx),
            Some(GraphFunction::Allocation) => self.get_member(call, MemberKind::Allocation, cx),
            Some(GraphFunction::Value) => self.get_value(call.name_node, call.args, cx),
            Some(GraphFunction::NodeIndex | GraphFunction::RelationshipIndex) => self.index_of_self(call, cx),
            Some(GraphFunction::OperationOutput) => self.get_operation_output(call, cx),
            Some(GraphFunction::NodesOfType) => self.get_nodes_of_type(call, cx),
            None => match builtin_in(call.node.dialect(), call.name) {
                Some(builtin) => self.builtin_call(builtin, call, expected, cx),
                None => self.undeclared_call(call, cx),
            },
        }
    }

    #[inline(never)]
    pub(super) fn wrong_count(&mut self, call: Call<'a>, wanted: &str, cx: Context<'_, 'a>) -> Typed<'a> {
        self.fault(
            cx,
            at(
                Code::InvalidCall,
                call.node,
                format!("{} takes {wanted}, but it has {}", written_name(call), call.args.len()),
            ),
        )
    }

    #[inline(never)]
    pub(super) fn input_path(
        &mut self,
        name: Node<'a>,
        keys: Nodes<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let Some(text) = self.name_argument(name, cx) else { return self.invalid() };
        let whole = match cx.workflow_inputs.and_then(|inputs| inputs.get(&text)) {
            Some(input) => {
                self.report.refer(name, input.key);
                let args = vec![Expr::Variable(Variable::Inputs), Expr::Literal(text.into())];
                Typed::new(Expr::call(Builtin::Get, None, args), &input.schema)
            }
            None => self.input(name, &text, Some(expected).filter(|_| keys.is_empty()), cx),
        };
        self.select_all(whole, keys, cx)
    }

    /// The name that an argument gives. It may be a call, if its result is known.
    pub(super) fn name_argument(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Option<Text> {
        if let (Some(name), None) = (node.as_name(), node.function_name()) {
            return Some(name.into());
        }
        let typed = self.check_as(node, TypeId::STRING, cx);
        if !typed.traits.is_invalid && typed.constant().is_none_or(Value::is_null) {
            self.warn(cx, at(Code::InvalidPath, node, "this must be a name that is known at compile time"));
        }
        typed.constant()?.as_str().map(Text::from)
    }

    #[inline(never)]
    pub(super) fn get_value(&mut self, name: Node<'a>, keys: Nodes<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        match cx.value {
            Some(value) => self.select_all(value.clone(), keys, cx),
            None => self.fault(cx, at(Code::InvalidCall, name, format!("only a validation has `{}`", name.text()))),
        }
    }

    #[inline(never)]
    fn index_of_self(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if !call.args.is_empty() {
            return self.wrong_count(call, "no arguments", cx);
        }
        let of_node = call.name == "node_index";
        self.own_index(if of_node { IndexOf::Node } else { IndexOf::Relationship }, cx).unwrap_or_else(|| {
            let place = if of_node { "a node" } else { "a requirement or a relationship" };
            let message = format!("{} has a value only inside {place}", written_name(call));
            self.fault(cx, at(Code::InvalidCall, call.name_node, message))
        })
    }

    /// The index of `SELF`, or of a relationship's source. `None` if it is no such entity.
    pub(super) fn own_index(&mut self, wanted: IndexOf, cx: Context<'_, 'a>) -> Option<Typed<'a>> {
        self.context_uses += 1;
        let integer = self.model.plain(TypeId::INTEGER);
        let entity = match cx.this {
            Cursor::Place(place) => place.entity,
            Cursor::Sketch(_) => return Some(Typed::unknown(integer)),
            Cursor::Nowhere => return None,
        };
        let link = self.graph.as_link(entity);
        let index = match wanted {
            IndexOf::Node => self.graph.instance(link.map_or(entity, |link| link.source))?.index,
            IndexOf::Relationship => link.map(|link| link.has_known_index.then_some(link.index))?,
        };
        Some(index.map_or_else(|| Typed::unknown(integer), |index| Typed::literal(i64::from(index), integer)))
    }

    #[inline(never)]
    fn get_nodes_of_type(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some([name]) = call.args.exactly() else { return self.wrong_count(call, "the name of a node type", cx) };
        let Some(wanted) = self.model.resolve_type(TypeKind::Node, name, &mut self.report) else {
            return self.invalid();
        };
        let mut templates: Vec<u32> = (0..self.graph.templates.len() as u32).collect();
        templates.retain(|template| {
            self.graph.templates[*template as usize].layout.type_id.is_some_and(|id| self.model.is_subtype(id, wanted))
        });
        let ids: Value =
            self.instances_by_name(templates).into_iter().map(|node| Value::from(self.graph.id_of(node))).collect();
        Typed::literal(ids, &Schema::list_of(self.model.plain(TypeId::STRING).clone()))
    }

    #[inline(never)]
    fn declared_call(&mut self, call: Call<'a>, index: usize, cx: Context<'_, 'a>) -> Typed<'a> {
        let function = &self.model.functions()[index];
        let fitting: Vec<&Signature<'a>> =
            function.signatures.iter().filter(|signature| signature.takes(call.args.len())).collect();
        // Trying signatures at each level of nested calls would take exponential time, so calls are typed once.
        let known: Vec<Option<Typed<'a>>> =
            call.args.iter().map(|arg| arg.call().map(|_| self.infer(arg, cx))).collect();
        let chosen = match fitting[..] {
            [only] => Some(only),
            _ => fitting
                .iter()
                .copied()
                .find(|signature| !self.arguments(call, &known, Some(signature), cx.probe()).1.is_invalid),
        };
        let Some(signature) = chosen else {
            if self.arguments(call, &known, None, cx).1.is_invalid || function.signatures.is_empty() {
                return self.invalid();
            }
            let given = if fitting.is_empty() {
                counted(call.args.len() as u64, "argument")
            } else {
                "arguments of these types".to_owned()
            };
            let code = if fitting.is_empty() { Code::InvalidCall } else { Code::TypeMismatch };
            let mut diagnostic = at(code, call.node, format!("no signature of {} takes {given}", written_name(call)));
            for signature in function.signatures.iter().take(6) {
                let types: Vec<&str> =
                    signature.arguments.iter().map(|schema| self.model[schema.type_id].name).collect();
                diagnostic = diagnostic.note(format!(
                    "one takes ({}{})",
                    types.join(", "),
                    if signature.is_variadic { ", …" } else { "" }
                ));
            }
            return self.fault(cx, diagnostic.related(function.declared.key.span(), "it is declared here"));
        };
        let (args, traits) = self.arguments(call, &known, Some(signature), cx);
        let schema = signature.result.as_ref().unwrap_or(self.model.plain(TypeId::ANY)).clone();
        Typed { expr: function_expr(self.names.function_id(index), args), schema, traits }
    }

    fn arguments(
        &mut self,
        call: Call<'a>,
        known: &[Option<Typed<'a>>],
        signature: Option<&Signature<'a>>,
        cx: Context<'_, 'a>,
    ) -> (Vec<Expr>, Traits) {
        let mut traits = Traits::default();
        let model = self.model;
        let cx = Context { slot: None, is_operand: false, ..cx };
        let args = call.args.iter().enumerate().map(|(position, arg)| {
            let schema =
                signature.and_then(|signature| signature.argument(position)).unwrap_or(model.plain(TypeId::ANY));
            let typed = match known.get(position).cloned().flatten() {
                Some(typed) => self.fit(typed, schema, arg, cx),
                None => self.check(arg, schema, cx),
            };
            traits.join(typed.traits);
            typed.expr
        });
        (args.collect(), traits)
    }

    /// TOSCA lets a template call a function that only its orchestrator knows. A near miss of a known name is a slip.
    #[inline(never)]
    fn undeclared_call(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let is_name = !call.name.is_empty() && call.name.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c));
        if !is_name {
            let help = if call.name.starts_with('(') {
                "expressions need `tosca_definitions_version: scarpia_1_0`; for a plain `$`, write `$$`"
            } else {
                "for a plain `$`, write `$$`"
            };
            let diagnostic = at(
                Code::InvalidCall,
                call.name_node,
                "a string that starts with `$` calls a function, and this is not the name of one",
            );
            let escaped = call.name_node.span().text().replacen('$', "$$", 1);
            return self.fault(cx, diagnostic.help(help).replace("write `$$`", escaped));
        }
        let file = self.model.scopes.file_of(call.node);
        let miss = self.model.scopes.find(file, Namespace::Function, call.name).err();
        if matches!(call.name, "in_range" | "min_length" | "max_length" | "pattern")
            && !matches!(miss, Some(Miss::Hidden))
            && call.node.kind() != Kind::Call
        {
            let message = format!("`{}` is a constraint of Simple Profile, and no function of TOSCA 2.0", call.name);
            self.warn(
                cx,
                at(Code::ForeignKeyname, call.name_node, message)
                    .help("use `$matches`, `$length` and the comparisons, or declare it under `functions`"),
            );
        } else if call.node.kind() == Kind::Call && Builtin::from_name_in_template(call.name).is_some() {
            let message = format!("{} is neither declared nor built into `scarpia_1_0`", written_name(call));
            return self.fault(cx, at(Code::UnknownFunction, call.name_node, message).help(NEEDS_1_1).error_if(true));
        } else if !cx.is_probe && !matches!(miss, Some(Miss::Hidden)) {
            let (files, bare) =
                if let Some(Miss::Name(files, bare)) = miss { (files, bare) } else { (vec![file], call.name) };
            let builtins = builtin_names(call.node.dialect());
            let diagnostic = at(
                Code::UnknownFunction,
                call.name_node,
                format!("{} is neither built in nor declared", written_name(call)),
            );
            let diagnostic = self.report.suggest(
                diagnostic,
                bare,
                builtins.chain(self.model.scopes.names_in(&files, Namespace::Function)),
            );
            let is_slip = diagnostic.fix.iter().flat_map(|fix| &fix.edits).any(|edit| is_near_miss(bare, &edit.text));
            let diagnostic = if diagnostic.help.is_some() {
                diagnostic
            } else {
                diagnostic.help("declare it under `functions`, so that its calls can be checked")
            };
            self.report.add(diagnostic.error_if(is_slip || call.node.kind() == Kind::Call));
        }
        let (args, traits) = self.arguments(call, &[], None, cx);
        Typed { expr: function_expr(call.name.into(), args), schema: self.model.plain(TypeId::ANY).clone(), traits }
    }
}

pub(super) fn function_expr(function: Text, args: Vec<Expr>) -> Expr {
    Expr::Function(Arc::new(build!(FunctionCall { function, args })))
}
