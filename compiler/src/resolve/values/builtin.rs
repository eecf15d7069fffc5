//! The types of the built-in functions that compute: logic, comparison, text, collections and arithmetic.

use super::Evaluator;
use super::context::Context;
use super::operands::NUMBERS;
use super::operands::ORDERED;
use super::operands::QUANTITIES;
use super::operands::holds_quantity;
use crate::declare::Base;
use crate::declare::Schema;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::Typed;
use scarpia_grammar::Code;
use scarpia_grammar::Limit;
use scarpia_grammar::yaml::Call;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Builtin as B;
use scarpia_ir::Expr;
use scarpia_ir::Operand;
use scarpia_ir::Value;
use scarpia_ir::internal::is_too_costly;
use scarpia_ir::internal::pattern_size;
use std::sync::Arc;

/// How many arguments a function takes: at least, at most, and in words.
fn arity(builtin: B) -> (usize, usize, &'static str) {
    match builtin {
        B::Not | B::Length | B::Round | B::Floor | B::Ceil => (1, 1, "one argument"),
        B::And | B::Or | B::Concat | B::Union | B::Intersection | B::Sum | B::Product => {
            (1, usize::MAX, "at least one argument")
        }
        B::Join => (1, 2, "a list and an optional separator"),
        B::Token => (3, 3, "a string, its separators and an index"),
        _ => (2, 2, "two arguments"),
    }
}

/// Whether values of this type, which are no strings, can still be joined as text.
fn has_plain_text(base: Base) -> bool {
    matches!(base, Base::Integer | Base::Float | Base::Version | Base::Timestamp)
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn builtin_call(
        &mut self,
        builtin: B,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if let Some(value) = cx.value.filter(|_| {
            builtin == B::ValidValues && call.args.len() > 2 && call.args.iter().all(|arg| arg.call().is_none())
        }) {
            let diagnostic = at(
                Code::NonstandardDefinition,
                call.node,
                "`$valid_values` takes the value and a list, and this is the list alone",
            );
            self.warn(cx, diagnostic.help("write `$valid_values: [ $value, [ … ] ]`"));
            let allowed: Vec<_> = call.args.iter().map(|arg| self.check(arg, &value.schema, cx.operand())).collect();
            let allowed = self.apply(B::List, None, allowed, &Schema::list_of(value.schema.clone()), call.node, cx);
            return self.test(builtin, self.equality_tag(&value.schema), [value.clone(), allowed], call, cx);
        }
        let (fewest, most, wanted) = arity(builtin);
        if !(fewest..=most).contains(&call.args.len()) {
            return self.wrong_count(call, wanted, cx);
        }
        let (nodes, model): (Vec<Node<'a>>, _) = (call.args.iter().collect(), self.model);
        let (string, integer) = (model.plain(TypeId::STRING), model.plain(TypeId::INTEGER));
        match builtin {
            B::And | B::Or | B::Not | B::Xor => self.logic(builtin, call, cx),
            B::Equal => {
                let (args, common) = self.alike(&nodes, None, cx);
                self.check_equality(&nodes, &args, cx);
                self.test(builtin, self.equality_tag(&common), args, call, cx)
            }
            B::GreaterThan | B::GreaterOrEqual | B::LessThan | B::LessOrEqual => {
                self.ordering(builtin, call, &nodes, cx)
            }
            B::HasPrefix | B::HasSuffix | B::Contains => {
                let (args, common) = self.alike(&nodes, None, cx);
                let is_taken = self.takes(call, nodes[0], &common, &[Base::String, Base::List], "strings or lists", cx);
                if is_taken { self.test(builtin, self.equality_tag(&common), args, call, cx) } else { self.invalid() }
            }
            B::ValidValues => self.membership(call, nodes[0], nodes[1], cx),
            B::HasEntry | B::HasKey | B::HasAllEntries | B::HasAllKeys | B::HasAnyEntry | B::HasAnyKey => {
                let whole = self.infer(nodes[0], cx);
                self.containment(builtin, call, whole, [nodes[0], nodes[1]], cx)
            }
            B::Matches => self.matches(call, nodes[0], nodes[1], false, cx),
            B::Length => {
                let measured = self.one_of(
                    call,
                    nodes[0],
                    &[Base::String, Base::List, Base::Map, Base::Bytes],
                    "a string, a list or a map",
                    cx,
                );
                let operand = (self.model.base_of(&measured.schema) == Base::Bytes).then_some(Operand::Bytes);
                self.apply(builtin, operand, [measured], integer, call.node, cx)
            }
            B::Concat | B::Union | B::Intersection => self.combination(builtin, call, &nodes, expected, cx),
            B::Join => {
                let mut args = vec![self.joined_parts(nodes[0], cx)];
                args.extend(nodes.get(1).map(|separator| self.check(*separator, string, cx.operand())));
                self.apply(builtin, None, args, string, call.node, cx)
            }
            B::Token => {
                let schemas = [string, string, integer];
                let args: Vec<_> =
                    nodes.iter().zip(schemas).map(|(node, schema)| self.check(*node, schema, cx.operand())).collect();
                self.apply(builtin, None, args, string, call.node, cx)
            }
            B::Sum | B::Difference => {
                let (args, common) = self.alike(
                    &nodes,
                    Some(expected).filter(|expected| self.model.base_of(expected) == Base::Scalar),
                    cx,
                );
                self.arithmetic(builtin, call, args, &common, cx)
            }
            B::Round | B::Floor | B::Ceil => {
                let number = self.one_of(call, nodes[0], NUMBERS, "a number", cx);
                self.apply(builtin, None, [number], integer, call.node, cx)
            }
            _ => self.scaling(builtin, call, &nodes, expected, cx),
        }
    }

    /// The calls that expressions and Simple Profile's small languages are lowered to.
    #[inline(never)]
    pub(super) fn lowered_call(
        &mut self,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let nodes: Vec<Node<'a>> = call.args.iter().collect();
        match (call.name, nodes.as_slice()) {
            ("(all_of)", _) => self.logic(B::And, call, cx),
            ("(any_of)", _) => self.logic(B::Or, call, cx),
            ("(pattern)", &[text, pattern]) => self.matches(call, text, pattern, true, cx),
            ("(in_range)", &[value, bounds]) => self.in_range(call, value, bounds, cx),
            ("(if)", &[condition, then, otherwise]) => {
                self.conditional(call, condition, [then, otherwise], expected, cx)
            }
            ("(in)", &[part, whole]) if whole.kind() == Kind::List => self.membership(call, part, whole, cx),
            ("(in)", &[part, whole]) => {
                let all =
                    self.one_of(call, whole, &[Base::List, Base::Map, Base::String], "a list, a map or a string", cx);
                let (builtin, sought) = match self.model.base_of(&all.schema) {
                    Base::Map => (B::HasKey, self.model.key_of(&all.schema).clone()),
                    Base::String => (B::Contains, self.model.plain(TypeId::STRING).clone()),
                    _ => (B::ValidValues, self.model.entry_of(&all.schema).clone()),
                };
                let one = self.check(part, &sought, cx.operand());
                self.check_compared(whole, &sought, part, one.constant(), cx);
                self.test(
                    builtin,
                    self.equality_tag(&sought),
                    if builtin == B::ValidValues { [one, all] } else { [all, one] },
                    call,
                    cx,
                )
            }
            ("(add)", _) => self.addition(call, &nodes, expected, cx),
            ("(negate)", &[_]) => {
                let (mut args, common) = self.alike(
                    &nodes,
                    Some(expected).filter(|expected| self.model.base_of(expected) == Base::Scalar),
                    cx,
                );
                args.push(Typed::literal(-1, self.model.plain(TypeId::INTEGER)));
                self.arithmetic(B::Product, call, args, &common, cx)
            }
            _ => self.fault(
                cx,
                at(
                    Code::InvalidPath,
                    call.node,
                    "`[*]` selects the instances of a template or the relationships of a requirement",
                ),
            ),
        }
    }

    fn addition(
        &mut self,
        call: Call<'a>,
        nodes: &[Node<'a>],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let (args, common) = self.alike(
            nodes,
            Some(expected).filter(|expected| matches!(self.model.base_of(expected), Base::Scalar | Base::List)),
            cx,
        );
        let result = match self.model.base_of(&common) {
            Base::List => &common,
            Base::String => self.model.plain(TypeId::STRING),
            _ => return self.arithmetic(B::Sum, call, args, &common, cx),
        };
        let mut joined = self.apply(B::Concat, None, args, result, call.node, cx);
        // `a + b + c` is one call, as `$concat` would be.
        if let [Expr::Call(left), right] = joined.expr.args()
            && left.call == B::Concat
        {
            joined.expr = Expr::call(B::Concat, None, left.args.iter().chain([right]).cloned().collect());
        }
        joined
    }

    fn logic(&mut self, builtin: B, call: Call<'a>, mut cx: Context<'_, 'a>) -> Typed<'a> {
        let (outer, decisive) = (cx, Value::Bool(builtin == B::Or));
        let mut args = Vec::with_capacity(call.args.len());
        for node in call.args.iter() {
            let typed = self.check_as(node, TypeId::BOOLEAN, cx.operand());
            cx.is_untaken |=
                matches!(builtin, B::And | B::Or) && typed.constant().is_none_or(|value| *value == decisive);
            args.push(typed);
        }
        self.test(builtin, None, args, call, outer)
    }

    fn conditional(
        &mut self,
        call: Call<'a>,
        condition: Node<'a>,
        branches: [Node<'a>; 2],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let condition = self.check_as(condition, TypeId::BOOLEAN, cx.operand());
        let taken = condition.constant().map(|value| usize::from(*value != Value::Bool(true)));
        let (mut args, result) = if self.model.base_of(expected) == Base::Any {
            self.alike(&branches, None, Context { is_untaken: true, ..cx })
        } else {
            let mut branch = |at: usize| match branches[at] {
                node if node.is_null() => Typed::new(Expr::default(), expected),
                node => self.check(
                    node,
                    expected,
                    Context {
                        is_untaken: cx.is_untaken || taken != Some(at),
                        is_operand: cx.is_operand || taken == Some(1 - at),
                        ..cx
                    },
                ),
            };
            (vec![branch(0), branch(1)], expected.clone())
        };
        match taken.filter(|_| !args.iter().any(|arg| arg.traits.is_invalid)) {
            Some(taken) => Typed { schema: result, ..args.swap_remove(taken) },
            None => self.apply(B::If, None, [condition].into_iter().chain(args), &result, call.node, cx),
        }
    }

    fn ordering(&mut self, builtin: B, call: Call<'a>, nodes: &[Node<'a>], cx: Context<'_, 'a>) -> Typed<'a> {
        let (args, common) = self.alike(nodes, None, cx);
        if args.iter().any(|arg| arg.traits.is_invalid)
            || !self.takes(call, nodes[0], &common, ORDERED, "values that have an order", cx)
        {
            return self.invalid();
        }
        self.test(builtin, self.operand_tag(&common), args, call, cx)
    }

    fn in_range(&mut self, call: Call<'a>, value: Node<'a>, bounds: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some([low, high]) = bounds.items().exactly() else {
            return self.fault(cx, at(Code::WrongShape, bounds, "`in_range` needs a list of two bounds"));
        };
        let (subject, integer) = (self.infer(value, cx), self.model.plain(TypeId::INTEGER));
        let mut tests = Vec::new();
        for (end, builtin, bound) in [(0, B::GreaterOrEqual, low), (1, B::LessOrEqual, high)]
            .into_iter()
            .filter(|(.., bound)| bound.text() != "UNBOUNDED")
        {
            tests.push(if self.model.base_of(&subject.schema) == Base::Range {
                let own = self.apply(B::Get, None, [subject.clone(), Typed::literal(end, integer)], integer, value, cx);
                let bound = self.check(bound, integer, cx.operand());
                self.test(builtin, Some(Operand::Integer), [own, bound], call, cx)
            } else {
                self.ordering(builtin, call, &[value, bound], cx)
            });
        }
        // A range with no end has null for its upper bound, which no comparison would refuse.
        if self.model.base_of(&subject.schema) == Base::Range && high.text() != "UNBOUNDED" {
            let upper = self.apply(B::Get, None, [subject, Typed::literal(1, integer)], integer, value, cx);
            let is_endless = self.test(B::Equal, None, [upper, Typed::new(Expr::default(), integer)], call, cx);
            tests.push(self.test(B::Not, None, [is_endless], call, cx));
        }
        self.test(B::And, None, tests, call, cx)
    }

    fn membership(&mut self, call: Call<'a>, value: Node<'a>, list: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let args = if value.call().is_none() && list.call().is_some() {
            let all = self.one_of(call, list, &[Base::List], "a list", cx);
            let entry = self.model.entry_of(&all.schema).clone();
            let one = self.check(value, &entry, cx.operand());
            self.check_compared(list, &entry, value, one.constant(), cx);
            [one, all]
        } else {
            let one = self.infer(value, cx);
            // On a list, Simple Profile files mean the constraint for each entry.
            if call.node.is_simple_profile()
                && self.model.base_of(&one.schema) == Base::List
                && list.items().iter().all(Node::is_scalar)
            {
                let all = self.check(list, &one.schema, cx.operand());
                return self.test(B::HasAllEntries, None, [all, one], call, cx);
            }
            let all = self.check(list, &Schema::list_of(one.schema.clone()), cx.operand());
            self.check_compared_with_each(value, &one.schema, list, all.constant(), cx);
            [one, all]
        };
        self.test(B::ValidValues, self.equality_tag(&args[0].schema), args, call, cx)
    }

    fn containment(
        &mut self,
        builtin: B,
        call: Call<'a>,
        whole: Typed<'a>,
        nodes: [Node<'a>; 2],
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let by_key = matches!(builtin, B::HasKey | B::HasAllKeys | B::HasAnyKey);
        let (bases, wanted) =
            if by_key { ([Base::Map, Base::Record], "a map") } else { ([Base::List, Base::Map], "a list or a map") };
        let part = match self.model.base_of(&whole.schema) {
            _ if !self.takes(call, nodes[0], &whole.schema, &bases, wanted, cx) => return self.invalid(),
            Base::Any => self.model.plain(TypeId::ANY),
            _ if by_key => self.model.key_of(&whole.schema),
            _ => self.model.entry_of(&whole.schema),
        };
        let wanted =
            if matches!(builtin, B::HasEntry | B::HasKey) { part.clone() } else { Schema::list_of(part.clone()) };
        let sought = self.check(nodes[1], &wanted, cx.operand());
        if matches!(builtin, B::HasEntry | B::HasKey) {
            self.check_compared(nodes[0], part, nodes[1], sought.constant(), cx);
        } else {
            self.check_compared_with_each(nodes[0], part, nodes[1], sought.constant(), cx);
        }
        self.test(builtin, self.equality_tag(&wanted), [whole, sought], call, cx)
    }

    /// Simple Profile's `pattern` must match the whole string. A `$` alone would let a last newline through.
    fn matches(
        &mut self,
        call: Call<'a>,
        text: Node<'a>,
        pattern: Node<'a>,
        is_whole: bool,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let text = self.one_of(call, text, &[Base::String, Base::Version, Base::Timestamp], "a string", cx);
        let mut regex = self.check_as(pattern, TypeId::STRING, cx.operand());
        if let Some(written) = regex.constant().and_then(Value::as_str) {
            let used = if is_whole { format!(r"^(?:{written})$(?!\n)") } else { written.to_owned() };
            match pattern_size(&used) {
                Ok(bytes) if self.spend_on_pattern(&used, bytes, pattern) => {}
                Ok(_) => return self.invalid(),
                Err(error) if is_too_costly(&error) => return self.give_up(Limit::PatternCost, pattern),
                Err(problem) => {
                    let message = format!("this is not a usable regular expression: {problem}");
                    return self.fault(cx, at(Code::InvalidLiteral, pattern, message));
                }
            }
            regex.expr = Expr::Literal(used.as_str().into());
        }
        self.test(B::Matches, None, [text, regex], call, cx)
    }

    fn combination(
        &mut self,
        builtin: B,
        call: Call<'a>,
        nodes: &[Node<'a>],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let string = self.model.plain(TypeId::STRING);
        let is_text = builtin == B::Concat
            && self.model.base_of(expected) != Base::List
            && nodes.iter().all(|node| node.kind() != Kind::List);
        if is_text && call.node.is_simple_profile() {
            let args: Vec<_> = nodes
                .iter()
                .map(|node| node.as_name().map_or_else(|| self.infer(*node, cx), |text| Typed::literal(text, string)))
                .collect();
            let result = args
                .first()
                .map(|first| first.schema.clone())
                .filter(|first| self.model.base_of(first) == Base::List)
                .unwrap_or(string.clone());
            return self.apply(builtin, None, args, &result, call.node, cx);
        }
        let (args, common) = if self.model.base_of(expected) == Base::List {
            let part = Schema::list_of(self.model.entry_of(expected).clone());
            (
                nodes
                    .iter()
                    .map(|node| {
                        self.check(
                            *node,
                            &part,
                            Context { is_operand: cx.is_operand || builtin == B::Intersection, ..cx },
                        )
                    })
                    .collect(),
                part,
            )
        } else if is_text && nodes.iter().any(|node| node.call().is_none()) {
            (nodes.iter().map(|node| self.text_part(*node, cx)).collect(), string.clone())
        } else {
            self.alike(nodes, None, cx)
        };
        let (bases, wanted): (&[Base], _) = if builtin == B::Concat {
            (&[Base::String, Base::List], "strings or lists")
        } else {
            (&[Base::List], "lists")
        };
        if !self.takes(call, nodes[0], &common, bases, wanted, cx) {
            return self.invalid();
        }
        let result = if self.model.base_of(&common) == Base::String { string } else { &common };
        self.apply(builtin, self.equality_tag(&common), args, result, call.node, cx)
    }

    /// The list that `join` takes.
    fn joined_parts(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if node.is_simple_profile() {
            return self.check_as(node, TypeId::LIST, cx.operand());
        }
        let strings = Schema::list_of(self.model.plain(TypeId::STRING).clone());
        if node.kind() == Kind::List {
            let parts: Vec<_> = node.items().iter().map(|item| self.text_part(item, cx)).collect();
            return self.apply(B::List, None, parts, &strings, node, cx);
        }
        if node.call().is_none() {
            return self.check(node, &strings, cx.operand());
        }
        let list = self.infer(node, cx);
        if self.model.base_of(&list.schema) == Base::List
            && has_plain_text(self.model.base_of(self.model.entry_of(&list.schema)))
        {
            self.tolerate_as_text(node, &list.schema, cx);
            return list;
        }
        self.fit(list, &strings, node, cx.operand())
    }

    /// A part of `concat` or `join`. TOSCA 2.0 has no other way to put a number into a string, so that is tolerated.
    fn text_part(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let typed = self.infer(node, Context { takes_no_map: true, ..cx });
        if !has_plain_text(self.model.base_of(&typed.schema)) {
            return self.fit(typed, self.model.plain(TypeId::STRING), node, cx.operand());
        }
        self.tolerate_as_text(node, &typed.schema, cx);
        typed
    }

    fn tolerate_as_text(&mut self, node: Node<'a>, schema: &Schema<'a>, cx: Context<'_, 'a>) {
        if node.dialect() != Some(scarpia_grammar::Dialect::Scarpia1_0) {
            let message = format!("TOSCA 2.0 joins only strings, and this is {}", self.model.describe(schema));
            self.warn(cx, at(Code::UnquotedString, node, message).note("Scarpia uses its text"));
        }
    }

    /// `product`, `quotient` and `remainder`: a quantity, scaled by plain numbers.
    fn scaling(
        &mut self,
        builtin: B,
        call: Call<'a>,
        nodes: &[Node<'a>],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let wants_scalar = self.model.base_of(expected) == Base::Scalar;
        let mut args: Vec<(Node<'a>, Typed<'a>)> = Vec::new();
        for &node in nodes {
            let is_scalar_text = (node.kind() == Kind::String && node.call().is_none()) || holds_quantity(node);
            args.push((
                node,
                if wants_scalar && is_scalar_text {
                    self.check(node, expected, cx.operand())
                } else {
                    self.infer(node, cx)
                },
            ));
        }
        if let Some(scalar) = args
            .iter()
            .position(|(_, arg)| self.model.base_of(&arg.schema) == Base::Scalar)
            .filter(|_| builtin == B::Product)
        {
            args.swap(0, scalar);
        }
        let (factors, wanted) =
            if builtin == B::Remainder { (&[Base::Integer][..], "an integer") } else { (NUMBERS, "a plain number") };
        let first = &args[0].1.schema;
        let is_sound = (builtin != B::Remainder
            || self.takes(call, args[0].0, first, &[Base::Integer, Base::Scalar], "an integer or a scalar", cx))
            && args[1..].iter().all(|(node, arg)| self.takes(call, *node, &arg.schema, factors, wanted, cx));
        let has = |base| args.iter().any(|(_, arg)| self.model.base_of(&arg.schema) == base);
        let result = match self.model.base_of(first) {
            _ if !is_sound => return self.invalid(),
            Base::Integer | Base::Float if builtin == B::Quotient || has(Base::Float) => {
                self.model.plain(TypeId::FLOAT).clone()
            }
            Base::Integer if has(Base::Any) && builtin == B::Product => self.model.plain(TypeId::ANY).clone(),
            _ => first.clone(),
        };
        self.arithmetic(builtin, call, args.into_iter().map(|(_, arg)| arg).collect(), &result, cx)
    }

    fn arithmetic(
        &mut self,
        builtin: B,
        call: Call<'a>,
        args: Vec<Typed<'a>>,
        result: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let first = call.args.get(0).unwrap_or(call.node);
        if args.iter().any(|arg| arg.traits.is_invalid)
            || !self.takes(call, first, result, QUANTITIES, "numbers or scalars", cx)
        {
            return self.invalid();
        }
        // The sum of two ports need not be a port.
        let result = match self.model.base_of(result) {
            Base::Integer => self.model.plain(TypeId::INTEGER),
            Base::Float => self.model.plain(TypeId::FLOAT),
            _ => self.model.plain(result.type_id),
        };
        self.apply(builtin, self.operand_tag(result), args, result, call.node, cx)
    }
}
