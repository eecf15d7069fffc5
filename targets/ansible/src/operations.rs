//! The action that runs one operation: its files, its machine, its inputs and what its outputs write.

use scarpia_ir::{Artifact, Expr, Map, Operation};
use scarpia_plan::backend::{Invocation, Side};

use crate::jinja::{Program, Term, dict, string};
use crate::jobs::{Action, Scope, variable};
use crate::tables::{Reading, Writer};
use crate::yaml::Field;

/// What runs the file that implements an operation.
#[derive(Clone, Copy, PartialEq)]
enum Runner {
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

        let mut program = self.program(handler.map(|(scope, _)| scope));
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
            Runner::Shell => inputs.iter().map(|(name, it)| (variable(name), program.text_or_none(it))).collect(),
            Runner::Ansible => inputs.into_iter().map(|(name, it)| (name.to_owned(), it.code)).collect(),
        };
        if let Some((name, _)) =
            inputs.iter().enumerate().find(|(at, a)| inputs[..*at].iter().any(|b| a.0 == b.0)).map(|it| it.1)
        {
            program.obstacle(format!("two environment variables named `{name}`"));
        }
        action.push((
            "inputs",
            Field::Template(program.finish(&dict(inputs.iter().map(|(name, code)| (name.as_str(), code.clone()))))),
        ));
        let mut is_secret = program.report(side, instance, &place);
        is_secret |= self.outputs(side, instance, operation, runner, &place, &mut action);
        action.push(("secret", Field::Data(is_secret.into())));

        if runner == Runner::Shell {
            let files = std::iter::once(primary).chain(&implementation.dependencies);
            action.push((
                "script",
                Field::Data(files.map(|it| self.file(side, instance, it, Reading::BeforeTheRun, &place)).collect()),
            ));
        } else {
            action.push((
                "playbook",
                Field::Data(self.file(side, instance, primary, Reading::BeforeTheRun, &place).into()),
            ));
        }
        action.push(("machine", Field::Data(self.machine(side, call.site(self.comparison.revision(side))).into())));
        if let Some(seconds) = implementation.timeout {
            action.push(("timeout", Field::Data(seconds.into())));
        }
        Some(action)
    }

    /// Adds the writes that an operation's outputs make. Tells whether one of them is a secret.
    fn outputs(
        &mut self,
        side: Side,
        instance: usize,
        operation: &'a Operation,
        runner: Runner,
        place: &str,
        action: &mut Action,
    ) -> bool {
        let revision = self.comparison.revision(side);
        let mut program = Program::new(self);
        let writes = program.assign("{}").code;
        let mut names = Vec::new();
        for (name, output) in operation.outputs.iter() {
            let Some(to) = &output.to else { continue };
            let Some(cell) = revision.resolve(instance, to) else {
                program.obstacle("a write behind an open requirement".into());
                continue;
            };
            let key = if runner == Runner::Shell { variable(name) } else { name.to_string() };
            // Read ahead, since a variable that is set inside the `if` below may be needed outside it.
            program.prepare(side, cell, &output.path);
            program.code.push_str(&format!("{{% if {} in scarpia_outputs %}}", string(&key)));
            let type_id =
                revision.slot(cell).filter(|_| output.path.is_empty()).map_or(&output.type_id, |slot| &slot.type_id);
            let value = program.typed(
                side,
                &format!("scarpia_outputs[{}]", string(&key)),
                type_id,
                &format!("the output {name}"),
            );
            program.store(side, cell, &output.path, &value, &writes);
            program.code.push_str("{% endif %}");
            names.push(key);
        }
        if !names.is_empty() {
            action.push(("writes", Field::Template(program.finish(&writes))));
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
