//! The action that runs one operation: its files, its machine, its inputs and what its outputs write.

use std::collections::BTreeSet;

use scarpia_ir::internal::variable;
use scarpia_ir::{Artifact, Expr, Implementation, Map, Operation, Part};
use scarpia_plan::backend::{Cell, Invocation, Member, Role, Side};
use serde_json::json;

use crate::jinja::{Program, Term, dict, fault, string};
use crate::jobs::{Action, Scope};
use crate::reserved;
use crate::staging::Staging;
use crate::tables::{Reading, Writer};
use crate::writes::{Portion, Writes};
use crate::yaml::Field;

/// What runs the file that implements an operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Runner {
    Shell,
    Ansible,
}

impl<'a> Writer<'_, 'a> {
    /// The action that runs an operation, if it has an implementation.
    pub fn call(
        &mut self,
        side: Side,
        call: Invocation<'a>,
        handler: Option<(Scope<'_, 'a>, &'a Map<Expr>)>,
    ) -> Option<Action> {
        let Invocation { instance, operation, .. } = call;
        let implementation = operation.implementation.as_deref()?;
        let primary = implementation.primary.as_ref()?;
        let it = &self.comparison.revision(side).instances[instance];
        let place = format!("operation `{}`", call.label());
        let Some(runner) = self.runner(side, primary) else {
            self.refuse(
                side,
                instance,
                &place,
                &format!("a way to run `{}`, which is neither a shell script nor a playbook", primary.file),
            );
            return None;
        };
        let mut action = self.named(side, instance, &call.label());

        let staging = self.staging(side, instance, implementation, runner, &place);
        let mut program = self.program(handler.map(|(scope, _)| scope));
        program.staging = Some(staging);
        let mut inputs: Vec<(&str, Term)> = Vec::new();
        for (name, slot) in
            operation.inputs.iter().filter(|(name, _)| handler.is_none_or(|it| !it.1.contains_key(name)))
        {
            inputs.push((name, program.slot(side, instance, slot)));
        }
        if let Some((scope, given)) = handler {
            inputs.extend(
                given.iter().map(|(name, it)| (name.as_str(), program.expr(side, scope.reaction.instance, it))),
            );
        }
        let ends = it.relationship().into_iter().flat_map(|it| [("SOURCE", &it.source), ("TARGET", &it.target)]);
        let label = call.label();
        let context = ends.chain([("SCARPIA_ENTITY", it.id), ("SCARPIA_OPERATION", &label)]);
        let context: Vec<_> = context.filter(|(name, _)| inputs.iter().all(|input| input.0 != *name)).collect();
        inputs.extend(context.into_iter().map(|(name, text)| (name, Term::constant(&text.clone().into()))));
        let inputs: Vec<(String, String)> = match runner {
            Runner::Shell => inputs.iter().map(|(name, it)| (variable(name), it.text_or_none())).collect(),
            Runner::Ansible => inputs.into_iter().map(|(name, it)| (name.to_owned(), it.code)).collect(),
        };
        if let Some((name, _)) =
            inputs.iter().enumerate().find(|(at, a)| inputs[..*at].iter().any(|b| a.0 == b.0)).map(|it| it.1)
        {
            program.obstacle(format!("two environment variables named `{name}`"));
        }
        for (name, _) in &inputs {
            if let Some(owner) = reserved::owner(runner, name) {
                program.obstacle(format!("another name for its input `{name}`, which {owner} sets itself"));
            }
        }
        let inputs = dict(inputs.iter().map(|(name, code)| (name.as_str(), code.clone())));
        let inputs = if runner == Runner::Shell { format!("environment({inputs})") } else { inputs };
        action.push(("inputs", Field::Template(program.finish(&inputs))));
        let files = program.staging.take().into_iter().flat_map(|it| it.files);
        action.push(match runner {
            Runner::Shell => ("script", Field::Data(files.map(|it| it.number).collect())),
            Runner::Ansible => ("playbook", Field::Data(files.map(|it| json!([it.number, it.name])).collect())),
        });
        let secrets = std::mem::take(&mut program.secrets);
        let mut is_secret = program.report(side, instance, &place);
        is_secret |= self.outputs(side, call, runner, &secrets, &place, &mut action);
        action.push(("secret", Field::Data(is_secret.into())));

        action.push(("machine", Field::Data(self.machine(side, call.site(self.comparison.revision(side))).into())));
        if let Some(seconds) = implementation.timeout {
            action.push(("timeout", Field::Data(seconds.into())));
        }
        Some(action)
    }

    /// The files of an implementation, the one that runs first. A playbook gets its entity's artifacts too.
    fn staging(
        &mut self,
        side: Side,
        instance: usize,
        implementation: &Implementation,
        runner: Runner,
        place: &str,
    ) -> Staging {
        let mut staging = Staging::new(runner);
        if let Some(primary) = &implementation.primary {
            let reading = if runner == Runner::Shell { Reading::Script } else { Reading::WhenCopied };
            staging.add(self.file(side, instance, primary, reading, place), primary);
        }
        if runner == Runner::Shell {
            for file in &implementation.dependencies {
                let is_script = self.runner(side, file) == Some(Runner::Shell);
                let reading = if is_script { Reading::Script } else { Reading::BeforeTheRun };
                staging.add(self.file(side, instance, file, reading, place), file);
            }
        } else {
            let artifacts = self.comparison.revision(side).instances[instance].artifacts().values();
            for file in implementation.dependencies.iter().chain(artifacts) {
                staging.offer(self, side, instance, file);
            }
        }
        staging
    }

    /// Adds the writes that an operation's outputs make. Tells whether one of them is a secret.
    /// `secrets` are the cells of those that the operation is given.
    fn outputs(
        &mut self,
        side: Side,
        call: Invocation<'a>,
        runner: Runner,
        secrets: &BTreeSet<String>,
        place: &str,
        action: &mut Action,
    ) -> bool {
        let Invocation { instance, operation, .. } = call;
        let revision = self.comparison.revision(side);
        let mut program = Program::new(self);
        let mut writes = program.start_writes(side);
        let mut names = Vec::new();
        for (name, output) in operation.outputs.iter() {
            let Some(to) = output.to.as_ref().filter(|to| !program.writer.is_absent(side, to)) else { continue };
            let Some(cell) = revision.resolve(instance, to) else {
                program.obstacle("a write behind an open requirement".into());
                continue;
            };
            let key = if runner == Runner::Shell { variable(name) } else { name.to_string() };
            let type_id =
                revision.slot(cell).filter(|_| output.path.is_empty()).map_or(&output.type_id, |slot| &slot.type_id);
            let is_given = format!("{} in scarpia_outputs", string(&key));
            if runner == Runner::Ansible {
                let failure = fault(&format!("the playbook gave no output {name} with set_stats"));
                program.act(&format!("not ({is_given}) and {failure}"));
            }
            program.when(&is_given, |program| {
                let given = format!("scarpia_outputs[{}]", string(&key));
                let value = program.typed(side, &given, type_id, &format!("the output {name}"));
                program.refuse_leak(side, cell, name, &value, secrets);
                program.store(cell, Portion { path: &output.path, entry: None }, &value, &mut writes);
            });
            names.push(key);
        }
        if runner == Runner::Ansible {
            program.unmapped_stats(side, instance, operation, secrets, &mut writes);
        }
        if runner == Runner::Ansible || !names.is_empty() {
            action.push(("writes", Field::Template(program.finish_writes(writes))));
        }
        if runner == Runner::Shell {
            action.push(("outputs", Field::Data(names.into())));
        }
        program.report(side, instance, place)
    }

    /// What runs a file, by its extension or else by its type.
    fn runner(&self, side: Side, artifact: &Artifact) -> Option<Runner> {
        let types = &self.comparison.revision(side).ir.types.artifact;
        let ancestors = artifact.type_id.iter().flat_map(|id| types.get(id)).flat_map(|it| &it.ancestors);
        let names = artifact.type_id.iter().chain(ancestors).map(|id| id.rsplit(['.', ':']).next().unwrap_or(id));
        let extension = artifact.file.rsplit_once('.').map(|(_, extension)| extension);
        extension.into_iter().chain(names).find_map(|name| match name.to_ascii_lowercase().as_str() {
            "sh" | "bash" | "shell" => Some(Runner::Shell),
            "yml" | "yaml" | "ansible" | "playbook" => Some(Runner::Ansible),
            _ => None,
        })
    }
}

impl<'a> Program<'_, '_, 'a> {
    /// Notes a fault if an output would carry one of some secrets into the snapshot.
    fn refuse_leak(&mut self, side: Side, to: Cell<'a>, output: &str, value: &Term, secrets: &BTreeSet<String>) {
        let slot = self.writer.comparison.revision(side).slot(to);
        if secrets.is_empty() || slot.is_some_and(|slot| self.writer.is_secret(side, slot)) {
            return;
        }
        let read = |cell| format!("scarpia_run.writes.get('{cell}', scarpia_cells.get('{cell}'))");
        let secrets = secrets.iter().map(read).collect::<Vec<_>>().join(", ");
        let failure =
            fault(&format!("the output {output} holds a secret: leave that out, or make {} sensitive", to.member));
        self.act(&format!("reveals({}, [{secrets}]) and {failure}", value.code));
    }

    /// As under xOpera, a key of `set_stats` that no output maps goes to the attribute of its name, or is a fault.
    fn unmapped_stats(
        &mut self,
        side: Side,
        instance: usize,
        operation: &Operation,
        secrets: &BTreeSet<String>,
        writes: &mut Writes<'a>,
    ) {
        let it = &self.writer.comparison.revision(side).instances[instance];
        let attributes = it.attribute_sets().filter(|(part, _)| *part == Part::Whole).flat_map(|(_, all)| all.iter());
        let mut known: Vec<String> = operation.outputs.keys().map(|name| string(name)).collect();
        for (name, slot) in attributes.filter(|(name, _)| operation.outputs.get(name).is_none_or(|it| it.to.is_none()))
        {
            let cell = Cell { instance, member: Member { part: Part::Whole, role: Role::Attribute, name } };
            let (key, what) = (string(name), format!("the output {name}"));
            self.when(&format!("{key} in scarpia_outputs"), |this| {
                let obstacle = this.attempt(|this| {
                    let given = format!("scarpia_outputs[{key}]");
                    let value = this.typed(side, &given, &slot.type_id, &what);
                    this.refuse_leak(side, cell, name, &value, secrets);
                    this.store(cell, Portion::default(), &value, writes);
                });
                // Most playbooks never give this key, so the plan is not refused for it.
                if let Some(need) = obstacle {
                    this.act(&fault(&format!("{what} needs {need}")));
                }
            });
            writes.unforeseen.push(cell);
            known.push(key);
        }
        let strangers = self.assign(&format!("scarpia_outputs | reject('in', [{}]) | list", known.join(", "))).code;
        let message = format!("'set_stats gave ' ~ {strangers}[0] ~ ', which is neither an output nor an attribute'");
        self.act(&format!("{strangers} and fault({message})"));
    }
}
