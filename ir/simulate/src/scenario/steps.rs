//! Reads the steps of a scenario, and what operations answer.

use rustc_hash::FxHashSet;
use scarpia_engine::internal::{Answer, Instance, Revision};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::DURATION_UNITS;
use scarpia_ir::{Definition, Map, Text};

use super::values::among;
use super::{Action, Message, Reader, Step, cut_expression};
use crate::expect::{CallCount, Expectation, PlanCounts};
use crate::failure::FAULTS;

const STEPS: [&str; 11] = [
    "send",
    "together",
    "expect",
    "expect_calls",
    "expect_plan",
    "expect_fault",
    "update",
    "wait",
    "run",
    "operations",
    "any",
];
const RAISED_BY_THE_GRAPH: [&str; 5] = ["changed", "created", "deleted", "linked", "unlinked"];

/// `90 s` or `1.5h`, in milliseconds.
fn duration(text: &str) -> Option<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (_, size) = DURATION_UNITS.into_iter().find(|(unit, _)| *unit == &text[number.len()..])?;
    let ms = number.trim().parse::<f64>().ok()? * size as f64;
    (0.0..=9e15).contains(&ms).then_some(ms.round() as u64)
}

/// An operation that some revision has.
struct Found {
    name: Text,
    nodes: Option<(String, FxHashSet<Text>)>,
    outputs: Map<Definition>,
    revision: Revision,
}

impl<'r> Reader<'r> {
    /// `deploys` says whether the start is a plan.
    pub(super) fn steps(&mut self, node: Option<Node<'r>>, deploys: bool) -> Result<Vec<Step>, String> {
        let mut steps = Vec::new();
        let mut answering = Vec::new();
        let items = self.items(node, "`steps`");
        let mut last_deed = if deploys { "update" } else { "start" };
        let mut previous = last_deed;
        for (at, &item) in items.iter().enumerate() {
            let Some((key, value)) = self.step_of(item, &STEPS) else { continue };
            let problem = match key.text() {
                "expect_plan" if last_deed != "update" => Some("must come after an `update`, or after a deployment"),
                "expect_fault" if at + 1 < items.len() => {
                    Some("must be the last step, since a fault ends the scenario")
                }
                "expect_fault" if previous != last_deed || matches!(previous, "any" | "operations") => {
                    Some("must come right after the step that has the fault")
                }
                _ => None,
            };
            if let Some(problem) = problem {
                let message = format!("`{}` {problem}", key.text());
                self.report::<()>(Diagnostic::new(Code::MisplacedKeyname, key.span(), message));
            }
            previous = key.text();
            if !previous.starts_with("expect") {
                last_deed = previous;
            }
            answering.extend((key.text() == "operations").then_some((steps.len(), value)));
            steps.extend(self.step(item, key, value)?);
        }
        // An answer may be for a node that only a later revision has.
        for (at, node) in answering {
            steps[at].action = Action::Operations(self.answers(Some(node)));
        }
        Ok(steps)
    }

    /// Of `operations`, the caller reads the answers.
    pub(super) fn step(&mut self, item: Node<'r>, key: Node<'r>, value: Node<'r>) -> Result<Option<Step>, String> {
        let expect = |action| (action, "expect".to_owned());
        let read = match key.text() {
            "send" => self.message(value).map(|message| {
                let text = format!("send {} to {}", message.event, message.written_to);
                (Action::Send(message), text)
            }),
            "together" => Some(self.together(value)),
            "expect" => self.expectation(value).map(Action::Expect).map(expect),
            "expect_calls" => self.call_count(value).map(Action::ExpectCalls).map(expect),
            "expect_plan" => self.plan_counts(value).map(Action::ExpectPlan).map(expect),
            "expect_fault" => self.fault_code(value).map(Action::ExpectFault).map(expect),
            "update" => self.update(value)?,
            "wait" => self.wait(value),
            "run" => self.workflow(value),
            "any" => self.any(value)?,
            _ => Some((Action::Operations(Vec::new()), "change what operations answer".to_owned())),
        };
        // A step of several lines is pointed at by its key.
        let range = if item.span().text().contains('\n') { key.range() } else { item.range() };
        Ok(read.map(|(action, text)| Step { range, text, action }))
    }

    fn count(&mut self, node: Node, what: &str) -> Option<u64> {
        let count = node.as_integer().and_then(|count| count.try_into().ok());
        count.or_else(|| self.wrong_shape(node, what, "a whole number from 0"))
    }

    fn plan_counts(&mut self, node: Node<'r>) -> Option<PlanCounts> {
        let counts = self.keys(node, "`expect_plan`", PlanCounts::OPS.map(|op| op.as_str()), 0)?;
        Some(PlanCounts(counts.map(|count| count.and_then(|it| self.count(it, "a count")).unwrap_or(0) as usize)))
    }

    fn fault_code(&mut self, node: Node<'r>) -> Option<Code> {
        let name = self.name(node, "`expect_fault`")?;
        FAULTS.into_iter().find(|code| code.name() == name).or_else(|| {
            let names = FAULTS.map(|code| code.name());
            let unknown = Diagnostic::new(Code::InvalidLiteral, node.span(), format!("no fault has the code `{name}`"));
            self.report(unknown.help(format!("the faults are `{}`", names.join("`, `"))).suggest(name, names))
        })
    }

    fn workflow(&mut self, node: Node<'r>) -> Option<(Action, String)> {
        let [place, given] = self.keys(node, "`run`", ["workflow", "inputs"], 1)?;
        let place = place?;
        let name = self.name(place, "`workflow`")?;
        let catalog = self.catalog()?;
        let workflows = &catalog.revision.ir().workflows;
        let Some(workflow) = workflows.get(name) else {
            let message = format!("the service has no workflow `{name}`");
            return self.report(among(
                Diagnostic::new(Code::UnknownWorkflow, place.span(), message),
                name,
                workflows.keys(),
            ));
        };
        if workflow.steps.is_empty() && workflow.implementation.is_some() {
            let message = format!("workflow `{name}` has no steps: only an orchestrator can run its implementation");
            return self.report(Diagnostic::new(Code::UnknownWorkflow, place.span(), message));
        }
        let inputs = self.fields(given, Some(&workflow.inputs), &catalog.revision, ("input", name));
        for (input, definition) in workflow.inputs.iter() {
            let is_given = given.and_then(|it| it.get(input)).is_some_and(|it| !it.is_null());
            if definition.required && definition.default.is_none() && !is_given {
                let message = format!("workflow `{name}` needs the input `{input}`");
                let missing = Diagnostic::new(Code::MissingProperty, given.unwrap_or(place).span(), message);
                self.report::<()>(missing.help(format!("add `{input}` under `inputs`")));
            }
        }
        Some((Action::Run { workflow: name.into(), inputs }, format!("run the workflow {name}")))
    }

    /// The one key of a step, and its value.
    pub(super) fn step_of(&mut self, item: Node<'r>, kinds: &[&str]) -> Option<(Node<'r>, Node<'r>)> {
        let help = format!("a step here is one of `{}`", kinds.join("`, `"));
        let mut entries = item.entries();
        match (entries.next(), entries.next()) {
            (None, _) => self.wrong_shape(item, "a step", &format!("a map with one key, such as `{}`", kinds[0])),
            (Some((key, _)), _) if STEPS.contains(&key.text()) && !kinds.contains(&key.text()) => self.report(
                Diagnostic::new(
                    Code::MisplacedKeyname,
                    key.span(),
                    match kinds {
                        ["send"] => format!("`{}` cannot overlap with other steps", key.text()),
                        _ => format!("`{}` cannot be a part of `any`", key.text()),
                    },
                )
                .help(help),
            ),
            (Some((key, _)), _) if !kinds.contains(&key.text()) => {
                let unknown =
                    Diagnostic::new(Code::UnknownKeyname, key.span(), format!("there is no step `{}`", key.text()));
                self.report(unknown.help(help).suggest(key.text(), kinds.iter().copied()))
            }
            (Some((first, _)), Some((key, _))) => {
                let extra = Diagnostic::new(
                    Code::MisplacedKeyname,
                    key.span(),
                    format!("a step has one key, and this one has `{}`", first.text()),
                );
                self.report(
                    extra.help(format!("start another step with `- `, or indent this under `{}`", first.text())),
                )
            }
            (step, None) => step,
        }
    }

    fn together(&mut self, node: Node<'r>) -> (Action, String) {
        let items = self.items(Some(node), "`together`").into_iter();
        let messages: Vec<Message> =
            items.filter_map(|item| self.step_of(item, &["send"]).and_then(|(_, value)| self.message(value))).collect();
        let text = format!("send {} events together", messages.len());
        (Action::Together(messages), text.replace(" 1 events", " 1 event"))
    }

    fn wait(&mut self, node: Node) -> Option<(Action, String)> {
        let Some(ms) = node.as_str().and_then(duration) else {
            let error = Diagnostic::new(Code::InvalidLiteral, node.span(), "`wait` needs a duration");
            return self.report(error.help("write a number and one of `ms`, `s`, `m`, `h` and `d`, as in `5 m`"));
        };
        Some((Action::Wait(ms), format!("wait {}", node.text())))
    }

    fn update(&mut self, node: Node<'r>) -> Result<Option<(Action, String)>, String> {
        let Some([template, inputs]) = self.keys(node, "`update`", ["template", "inputs"], 0) else { return Ok(None) };
        let names: Vec<&str> = inputs.into_iter().flat_map(Node::entries).map(|(key, _)| key.text()).collect();
        let to = template.map(|it| format!(" to {}", it.text())).unwrap_or_default();
        let with = if names.is_empty() { String::new() } else { format!(" with new inputs: {}", names.join(", ")) };
        Ok(self.load(template, inputs, true)?.map(|service| (Action::Update(service), format!("update{to}{with}"))))
    }

    fn expectation(&mut self, node: Node<'r>) -> Option<Expectation> {
        if node.kind() != Kind::String {
            return self.wrong_shape(node, "`expect`", "an expression, `$( … )`");
        }
        let expectation = match Expectation::parse(node) {
            Ok(expectation) => expectation,
            Err(errors) => {
                let cut = cut_expression(node.document().source(), node.range().start);
                self.diagnostics
                    .extend(cut.filter(|cut| cut.span.range.end > node.range().end).map_or(errors, |cut| vec![cut]));
                return None;
            }
        };
        match expectation.bind(&self.catalog()?.revision, &node.span()) {
            Ok(secrets) => self.secrets.extend(secrets),
            Err(errors) => self.diagnostics.extend(errors),
        }
        Some(expectation)
    }

    fn unknown_node<T>(&mut self, node: Node, name: &str) -> Option<T> {
        let unknown = Diagnostic::new(
            Code::UnknownTemplate,
            node.span(),
            format!("the service has no node or relationship `{name}`"),
        );
        let help = self.catalogs.last().and_then(|catalog| catalog.help(name));
        self.report(help.into_iter().fold(unknown, Diagnostic::help))
    }

    fn message(&mut self, node: Node<'r>) -> Option<Message> {
        let [to, event, payload] = self.keys(node, "`send`", ["to", "event", "payload"], 2)?;
        let to_name = to.and_then(|it| self.name(it, "`to`"));
        let name = event.and_then(|it| self.name(it, "`event`"));
        let catalog = self.catalog()?;
        let to = to?;
        let to_name = to_name?;
        let receivers = catalog.find(to_name);
        let Some(first) = receivers.first() else { return self.unknown_node(to, to_name) };
        let event = event?;
        let name = name?;
        let events = first.events();
        let Some((_, definitions)) = events.iter().find(|(known, _)| *known == name) else {
            let unknown =
                Diagnostic::new(Code::UnknownEvent, event.span(), format!("`{to_name}` has no event `{name}`"));
            let unknown = among(unknown, name, events.iter().map(|(known, _)| known));
            let note =
                RAISED_BY_THE_GRAPH.contains(&name).then(|| format!("only a change of the graph raises `{name}`"));
            return self.report(note.into_iter().fold(unknown, Diagnostic::note));
        };
        let errors = self.diagnostics.len();
        let fields = self.fields(payload, definitions.as_ref(), &catalog.revision, ("field", name));
        let definitions = definitions.clone().unwrap_or_default();
        // A misspelled field is the one that is missing.
        let is_misspelled =
            self.diagnostics[errors..].iter().any(|it| it.code == Code::UnknownProperty && it.fix.is_some());
        let is_given = |field: &Text| payload.and_then(|it| it.get(field)).is_some_and(|it| !it.is_null());
        for (field, _) in definitions
            .iter()
            .filter(|(field, it)| it.required && it.default.is_none() && !is_given(field) && !is_misspelled)
        {
            let missing = Diagnostic::new(
                Code::MissingProperty,
                payload.unwrap_or(event).span(),
                format!("event `{name}` needs the field `{field}`"),
            );
            self.report::<()>(missing.help(format!("add `{field}` under `payload`")));
        }
        let to = receivers.iter().map(|entity| entity.id.clone()).collect();
        Some(Message { written_to: to_name.to_owned(), to, event: name.into(), payload: fields, definitions })
    }

    /// Looks for an operation on the nodes of that name, or on any, in every revision so far.
    fn operation(&mut self, node: Option<Node<'r>>, operation: Option<Node<'r>>) -> Option<Found> {
        let node_name = node.map(|it| self.name(it, "`node`"));
        let (operation, name) = operation.and_then(|it| Some((it, self.name(it, "`operation`")?)))?;
        let node_name = node_name.map_or(Some(None), |name| name.map(Some))?;
        self.catalog()?;
        let catalogs = self.catalogs.clone();
        let entities: Vec<&Instance> =
            catalogs.iter().rev().flat_map(|it| node_name.map_or_else(|| it.all(), |name| it.find(name))).collect();
        if let Some((node, name)) = node.zip(node_name).filter(|_| entities.is_empty()) {
            return self.unknown_node(node, name);
        }
        let mut known = std::collections::BTreeSet::new();
        for (entity, (full_name, outputs)) in
            entities.iter().flat_map(|it| it.operations().into_iter().map(move |found| (it, found)))
        {
            if full_name == name {
                let nodes = node_name.map(|name| (name.to_owned(), entities.iter().map(|it| it.id.clone()).collect()));
                return Some(Found { name: full_name, nodes, outputs, revision: entity.revision.clone() });
            }
            known.insert(full_name);
        }
        let message = node_name.map_or(format!("no node has the operation `{name}`"), |node| {
            format!("`{node}` has no operation `{name}`")
        });
        self.report(among(Diagnostic::new(Code::UnknownOperation, operation.span(), message), name, known.iter()))
    }

    /// The answers of one list, those for fewer nodes last, so that they win.
    pub(super) fn answers(&mut self, node: Option<Node<'r>>) -> Vec<Answer> {
        let items = self.items(node, "`operations`").into_iter();
        let mut answers: Vec<Answer> = items.filter_map(|item| self.answer(item)).collect();
        answers.sort_by_key(|answer| std::cmp::Reverse(answer.entities.as_ref().map_or(usize::MAX, FxHashSet::len)));
        answers
    }

    fn answer(&mut self, item: Node<'r>) -> Option<Answer> {
        let [operation, node, outputs, fail] =
            self.keys(item, "an answer", ["operation", "node", "outputs", "fail"], 1)?;
        let fails = self.flag(fail, "`fail`");
        if let Some(outputs) = outputs.filter(|_| fails) {
            self.report::<()>(Diagnostic::new(
                Code::MisplacedKeyname,
                outputs.span(),
                "an operation that fails gives no outputs",
            ));
        }
        let found = self.operation(node, operation)?;
        let outputs = self.fields(outputs, Some(&found.outputs), &found.revision, ("output", &found.name));
        Some(Answer { entities: found.nodes.map(|(_, ids)| ids), operation: found.name, outputs, fails })
    }

    fn call_count(&mut self, node: Node<'r>) -> Option<CallCount> {
        let [operation, count, node] = self.keys(node, "`expect_calls`", ["operation", "count", "node"], 2)?;
        let count = count.and_then(|it| self.count(it, "`count`"));
        let found = self.operation(node, operation)?;
        Some(CallCount { operation: found.name, nodes: found.nodes, count: count? })
    }
}
