//! Checks the calls that expressions and Simple Profile's small languages are lowered to, and gives the IR's calls.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node, Nodes};
use scarpia_grammar::{Code, Diagnostic, Lowered, Span};
use scarpia_ir::internal::Class;
use scarpia_ir::{Builtin, Expr, Operand, Value};

use super::Evaluator;
use super::call::function_expr;
use super::context::Context;
use super::text::Extent;
use crate::declare::{Base, Schema, TypeId};
use crate::plain::untyped_value;
use crate::report::at;
use crate::resolve::instances::Typed;

/// What `in` can look in.
const SEARCHABLE: Class =
    Class::new(&[Base::List, Base::Map, Base::String], "a list, a map or a string", "lists, maps or strings");

impl<'a> Evaluator<'a> {
    /// Each link of a value chain holds this frame on the stack, so the arms are never inlined.
    #[inline(never)]
    pub(super) fn lowered_call(
        &mut self,
        lowered: Lowered,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        // The grammar gives each of these calls the arguments that it needs.
        let arg = |position: usize| call.args.get(position).unwrap_or(call.node);
        match lowered {
            Lowered::Path => self.expression_path(call, expected, cx),
            Lowered::Candidate => self.candidate_property(call, cx),
            Lowered::Opaque => self.opaque_condition(call),
            Lowered::AllOf => self.connective(Builtin::And, call, cx),
            Lowered::AnyOf => self.connective(Builtin::Or, call, cx),
            Lowered::Pattern => self.whole_pattern(call, arg(0), arg(1), cx),
            Lowered::InRange => self.in_range(call, arg(0), arg(1), cx),
            Lowered::If => self.conditional(call, arg(0), [arg(1), arg(2)], expected, cx),
            Lowered::In if arg(1).kind() == Kind::List => self.membership(call, arg(0), arg(1), cx),
            Lowered::In => self.search(call, arg(0), arg(1), cx),
            Lowered::Add => self.addition(call, expected, cx),
            Lowered::Negate => self.negation(call, arg(0), expected, cx),
            Lowered::For => self.comprehension(call, expected, cx),
            Lowered::Map => self.computed_map(call, expected, cx),
            Lowered::Select => self.selection(arg(0), call.args.skip(1), cx),
            Lowered::Entry => self.fault(cx, at(Code::InvalidPath, call.node, "only `set` has a key of this form")),
            Lowered::AllIndexes => {
                let message = "`[*]` selects the instances of a template or the relationships of a requirement";
                self.fault(cx, at(Code::InvalidPath, call.node, message))
            }
        }
    }

    #[inline(never)]
    fn opaque_condition(&self, call: Call<'a>) -> Typed<'a> {
        let args = call.args.iter().map(|arg| Expr::Literal(untyped_value(arg))).collect();
        Typed::new(function_expr("condition".into(), args), self.model.plain(TypeId::BOOLEAN))
    }

    #[inline(never)]
    fn selection(&mut self, whole: Node<'a>, keys: Nodes<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let typed = self.infer(whole, cx);
        // A list that is computed may well be empty, and its first entry is then unset.
        self.select_all(typed, keys, Context { is_untaken: cx.is_untaken || whole.call().is_some(), ..cx })
    }

    /// Simple Profile's `pattern`.
    #[inline(never)]
    fn whole_pattern(&mut self, call: Call<'a>, text: Node<'a>, pattern: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let text = self.one_of(call, text, Class::TEXT, cx);
        let regex = self.regex(pattern, Extent::Whole, cx);
        self.test(Builtin::Matches, None, [text, regex], call, cx)
    }

    /// `part in whole`, where the whole is computed.
    #[inline(never)]
    fn search(&mut self, call: Call<'a>, part: Node<'a>, whole: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let all = self.one_of(call, whole, SEARCHABLE, cx);
        let (builtin, sought) = match self.model.base_of(&all.schema) {
            Base::Map => (Builtin::HasKey, self.model.key_of(&all.schema).clone()),
            Base::String => (Builtin::Contains, self.model.plain(TypeId::STRING).clone()),
            _ => (Builtin::ValidValues, self.model.entry_of(&all.schema).clone()),
        };
        let one = self.check(part, &sought, cx.operand());
        self.check_compared(whole, &sought, part, one.constant(), cx);
        let args = if builtin == Builtin::ValidValues { [one, all] } else { [all, one] };
        self.test(builtin, self.equality_tag(&sought), args, call, cx)
    }

    #[inline(never)]
    fn negation(
        &mut self,
        call: Call<'a>,
        operand: Node<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let (mut args, common) = self.alike(&[operand], self.if_scalar(expected), cx);
        args.push(Typed::literal(-1, self.model.plain(TypeId::INTEGER)));
        self.arithmetic(Builtin::Product, call, args, &common, cx)
    }

    #[inline(never)]
    fn addition(&mut self, call: Call<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let nodes: Vec<Node<'a>> = call.args.iter().collect();
        let hint = matches!(self.model.base_of(expected), Base::Scalar | Base::List).then_some(expected);
        let calls = self.type_calls(&nodes, cx);
        if self.is_about_time(call, &calls, expected) {
            return self.time_arithmetic(Builtin::Sum, call, calls, cx);
        }
        if let Some(diagnostic) = self.number_in_text(call, &calls, expected) {
            return self.fault(cx, diagnostic);
        }
        let (args, common) = self.alike_given(&nodes, calls, hint, cx);
        let result = match self.model.base_of(&common) {
            Base::List => &common,
            Base::String => self.model.plain(TypeId::STRING),
            _ => return self.arithmetic(Builtin::Sum, call, args, &common, cx),
        };
        let mut joined = self.apply(Builtin::Concat, None, args, result, call.node, cx);
        // `a + b + c` is one call, as `$concat` would be.
        if let [Expr::Call(left), right] = joined.expr.args()
            && left.call == Builtin::Concat
        {
            joined.expr = Expr::call(Builtin::Concat, None, left.args.iter().chain([right]).cloned().collect());
        }
        joined
    }

    /// The error for `"port " + 80`, where the text is what is meant and the number is what does not fit.
    fn number_in_text(&self, call: Call<'a>, calls: &[Option<Typed<'a>>], expected: &Schema<'a>) -> Option<Diagnostic> {
        if !matches!(self.model.base_of(expected), Base::String | Base::Any) {
            return None;
        }
        let operands = call.args.iter().zip(calls).map(|(node, typed)| {
            let base = match (typed, node.kind()) {
                (Some(typed), _) => self.model.base_of(&typed.schema),
                (None, Kind::String) if !node.is_quantity() => Base::String,
                (None, Kind::Integer) => Base::Integer,
                (None, Kind::Float) => Base::Float,
                (None, _) => Base::Any,
            };
            (node, base)
        });
        operands.clone().find(|(_, base)| *base == Base::String)?;
        let (number, base) = operands.clone().find(|(_, base)| matches!(base, Base::Integer | Base::Float))?;
        let found = if base == Base::Integer { "an integer" } else { "a float" };
        let diagnostic =
            at(Code::TypeMismatch, number, format!("`+` joins a string only to a string, but this is {found}"))
                .help("`concat` joins strings and numbers");
        Some(match concat_edits(call) {
            Some(edits) => diagnostic.fix("write it with `concat`", edits),
            None => diagnostic,
        })
    }

    #[inline(never)]
    fn conditional(
        &mut self,
        call: Call<'a>,
        condition: Node<'a>,
        branches: [Node<'a>; 2],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let condition = self.check_as(condition, TypeId::BOOLEAN, cx.operand());
        // The position of the branch that is taken, if the condition is a constant.
        let taken = condition.constant().map(|value| usize::from(*value != Value::Bool(true)));
        let (mut args, result) = if self.model.base_of(expected) == Base::Any {
            self.alike(&branches, None, Context { is_untaken: true, ..cx })
        } else {
            let mut branch = |position: usize| {
                if branches[position].is_null() {
                    return Typed::new(Expr::default(), expected);
                }
                let is_untaken = cx.is_untaken || taken != Some(position);
                // A branch that is never taken need not meet the validation of the place.
                let is_operand = cx.is_operand || taken == Some(1 - position);
                self.check(branches[position], expected, Context { is_untaken, is_operand, ..cx })
            };
            (vec![branch(0), branch(1)], expected.clone())
        };
        match taken.filter(|_| !args.iter().any(|arg| arg.traits.is_invalid)) {
            Some(taken) => Typed { schema: result, ..args.swap_remove(taken) },
            None => self.apply(Builtin::If, None, [condition].into_iter().chain(args), &result, call.node, cx),
        }
    }

    #[inline(never)]
    fn in_range(&mut self, call: Call<'a>, value: Node<'a>, bounds: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some([low, high]) = bounds.items().exactly() else {
            return self.fault(cx, at(Code::WrongShape, bounds, "`in_range` needs a list of two bounds"));
        };
        let subject = self.infer(value, cx);
        let integer = self.model.plain(TypeId::INTEGER);
        let mut tests = Vec::new();
        for (end, builtin, bound) in [(0, Builtin::GreaterOrEqual, low), (1, Builtin::LessOrEqual, high)]
            .into_iter()
            .filter(|(.., bound)| bound.text() != "UNBOUNDED")
        {
            tests.push(if self.model.base_of(&subject.schema) == Base::Range {
                let own =
                    self.apply(Builtin::Get, None, [subject.clone(), Typed::literal(end, integer)], integer, value, cx);
                let bound = self.check(bound, integer, cx.operand());
                self.test(builtin, Some(Operand::Integer), [own, bound], call, cx)
            } else {
                self.ordering(builtin, call, &[value, bound], cx)
            });
        }
        // A range with no end has null for its upper bound, which no comparison would refuse.
        if self.model.base_of(&subject.schema) == Base::Range && high.text() != "UNBOUNDED" {
            let upper = self.apply(Builtin::Get, None, [subject, Typed::literal(1, integer)], integer, value, cx);
            let is_endless = self.test(Builtin::Equal, None, [upper, Typed::new(Expr::default(), integer)], call, cx);
            tests.push(self.test(Builtin::Not, None, [is_endless], call, cx));
        }
        self.test(Builtin::And, None, tests, call, cx)
    }
}

/// The edits that turn `a + b` into `concat(a, b)`. `None` where parentheses stand around an operand, or where YAML
/// would end the expression at the comma.
fn concat_edits(call: Call<'_>) -> Option<Vec<(Span, String)>> {
    let source = call.node.document().source();
    let ranges: Vec<_> = call.args.iter().map(Node::range).collect();
    let (start, end) = (ranges.first()?.start, ranges.last()?.end);
    let before = source.text()[..start].rsplit(['\n', '\r']).next()?.rsplit_once("$(")?.0;
    if before.contains(['{', '[']) && !before.ends_with(['"', '\'']) {
        return None;
    }
    let mut edits = vec![(source.span(start..start), "concat(".to_owned()), (source.span(end..end), ")".to_owned())];
    for pair in ranges.windows(2) {
        let between = pair[0].end..pair[1].start;
        source.text().get(between.clone()).filter(|text| text.trim() == "+")?;
        edits.push((source.span(between), ", ".to_owned()));
    }
    Some(edits)
}
