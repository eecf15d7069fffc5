//! Internal to Scarpia: writes a plan as one Ansible playbook that needs nothing but ansible-core and the template's
//! own files. It knows the plan only through `scarpia_plan::backend`.
//!
//! The tasks are always the same, and come from the files in `tasks/`. What differs is their data: the actions of
//! each step (`jobs`), the order (`rounds`), what is checked at the end (`checks`) and what
//! the snapshot holds (`records`).

#![doc(hidden)]

mod calls;
mod checks;
mod jinja;
mod jobs;
mod macros;
mod operations;
mod records;
mod reserved;
mod rounds;
mod shapes;
mod staging;
mod surprises;
mod tables;
#[cfg(test)]
mod tests;
mod writes;
mod yaml;

use std::collections::BTreeSet;
use std::fmt::Write;

use scarpia_ir::Ir;
use scarpia_plan::Options;
use scarpia_plan::backend::{Analysis, Refusal, Side, Sides};
use serde_json::json;

use self::jinja::{Program, dict};
use self::rounds::Round;
use self::tables::Writer;
use self::yaml::Field;

const HEADER: &str = "\
# Written by `scarpia plan --format ansible`. Run it once, with ansible-core 2.19 or later:
#
#     ansible-playbook -i INVENTORY --forks 20 THIS_FILE
#
# scarpia_snapshot  the snapshot to write, from which the next plan starts
# scarpia_package   the folder of the template, with its scripts and playbooks
# scarpia_hosts     by node template or node id, a host or group of the inventory
# scarpia_inputs    by name, the values of secrets and open inputs; or set SCARPIA_INPUT_<name>
";

/// What the playbook assumes of the machine that runs it, unless its variables say otherwise.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    /// The folder that the files of the new graph are in, and that of the old one.
    pub package: Option<String>,
    pub old_package: Option<String>,
    /// The snapshot that the plan starts from, and the hexadecimal SHA-256 of that file.
    pub snapshot: Option<(String, String)>,
}

/// A playbook.
pub struct Playbook {
    pub yaml: String,
    /// What it leaves to an orchestrator.
    pub notes: Vec<String>,
    pub has_changes: bool,
}

/// The playbook that carries out [`plan`](scarpia_plan::plan), or all that it cannot express.
pub fn playbook(old: Option<&Ir>, new: Option<&Ir>, options: &Options, paths: &Paths) -> Result<Playbook, Vec<String>> {
    let messages = |refusals: Vec<Refusal>| Vec::from_iter(refusals.into_iter().map(|it| it.message));
    let sides = Sides::new(old, new).map_err(messages)?;
    let analysis = Analysis::new(&sides, options).map_err(messages)?;
    let mut writer = Writer::new(&analysis, paths, new);
    let rounds = writer.rounds();
    writer.note_timers();
    writer.unlinked_instances();
    let outputs = service_outputs(&mut writer);
    let records = writer.records();
    let (inputs, input_cells) = writer.open_inputs();
    if !writer.refusals.is_empty() {
        return Err(writer.refusals.into_iter().collect());
    }
    let plan = json!({
        "package": paths.package,
        "snapshot": paths.snapshot.as_ref().map(|it| &it.0),
        "snapshot_digest": paths.snapshot.as_ref().map(|it| &it.1),
        "files": writer.files.rows,
        "machines": writer.machines.rows,
        "inputs": inputs,
        "cells": writer.seeds,
        "rounds": rounds.iter().map(|round| &round.entries).collect::<Vec<_>>(),
        "records": records,
    });
    let data = [
        ("scarpia_input_cells", Field::Template(input_cells)),
        ("scarpia_plan_json", Field::Data(plan.to_string().into())),
        ("scarpia_document_json", Field::Data(document(new.or(old)).into())),
        ("scarpia_prepare_py", Field::Data(include_str!("tasks/prepare.py").into())),
        ("scarpia_books_py", Field::Data(include_str!("tasks/books.py").into())),
        ("scarpia_playbook_py", Field::Data(include_str!("tasks/playbook.py").into())),
        ("scarpia_plugins_py", Field::Data(include_str!("tasks/plugins.py").into())),
    ];
    let data: Vec<_> = data.iter().map(|(name, field)| format!("    {name}: {}", field.to_yaml())).collect();
    let mut yaml = format!("{HEADER}\n{}", include_str!("tasks/start.yml").replace("@DATA@", &data.join("\n")));
    write_rounds(&mut yaml, &rounds);
    yaml.push_str(include_str!("tasks/end.yml"));
    _ = writeln!(yaml, "      scarpia_service_outputs: {}", Field::Template(outputs).to_yaml());
    let has_changes = analysis.has_changes();
    Ok(Playbook { yaml, notes: writer.notes.into_iter().collect(), has_changes })
}

/// The text of the snapshot, up to the value of its `state`.
fn document(ir: Option<&Ir>) -> String {
    let mut ir = ir.cloned().unwrap_or_default();
    ir.state = None;
    // Fields of a later minor version were dropped in reading, and the digest covered them.
    ir.seal();
    let mut bytes = Vec::new();
    _ = ir.write_json(&mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    format!("{},\n  \"state\": ", text.trim_end().strip_suffix('}').unwrap_or(&text).trim_end())
}

/// The template that gives the service's outputs, but for secrets and those that a playbook cannot work out.
fn service_outputs(writer: &mut Writer<'_, '_>) -> String {
    let revision = &writer.comparison.new;
    let mut shown = Vec::new();
    for (name, slot) in revision.ir.outputs.iter().filter(|(_, slot)| !slot.sensitive && !revision.instances.is_empty())
    {
        let mut program = Program::new(writer);
        program.slot(Side::New, 0, slot);
        if program.obstacles.is_empty() && !program.is_secret {
            shown.push((name.as_str(), slot));
        }
    }
    let mut program = Program::new(writer);
    let values: Vec<_> = shown.into_iter().map(|(name, slot)| (name, program.slot(Side::New, 0, slot).code)).collect();
    program.finish(&dict(values))
}

/// What the steps of a round do in one turn. Ansible shows one name for a task, whichever host runs it.
fn title(round: &Round, at: usize) -> String {
    let fields = round.jobs.iter().filter_map(|(_, actions)| actions.get(at)).flatten();
    let names = fields.filter_map(|field| if let ("name", Field::Data(name)) = field { name.as_str() } else { None });
    names.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(" or ")
}

/// Writes two plays for each round. What they have in common is spelled out once, under an anchor.
fn write_rounds(yaml: &mut String, rounds: &[Round]) {
    let mut anchors = Vec::new();
    let mut shared = |name: &'static str, text: &str| {
        if anchors.contains(&name) {
            return format!("*{name}");
        }
        anchors.push(name);
        format!("&{name}\n{}", text.trim_end())
    };
    let mut fields = rounds.iter().flat_map(|round| &round.jobs).flat_map(|(_, actions)| actions).flatten();
    let deploy = if fields.any(|(key, _)| *key == "deploy_path") { include_str!("tasks/deploy.yml") } else { "" };
    let action = [deploy, include_str!("tasks/action.yml")].concat();
    let runner = Field::Data(include_str!("tasks/run.sh").into()).to_yaml();
    let step_vars = format!("{}      scarpia_runner: {runner}", include_str!("tasks/step_vars.yml"));
    let progress: String = include_str!("tasks/progress.yml").lines().map(|line| format!("  {line}\n")).collect();

    for (number, round) in rounds.iter().enumerate() {
        let name = if round.jobs.is_empty() { "Finish".into() } else { format!("Before round {}", number + 1) };
        _ = writeln!(yaml, "\n- name: {name}\n  hosts: scarpia.control\n  gather_facts: false");
        _ = writeln!(yaml, "  vars:\n    scarpia_round: {number}\n  tasks:\n  - block: {}", shared("books", &progress));
        let Some(longest) = round.jobs.iter().map(|(_, actions)| actions.len()).max() else { continue };
        _ = writeln!(yaml, "\n- name: Round {} of {}\n  hosts: scarpia_round_{number}", number + 1, rounds.len() - 1);
        _ = writeln!(
            yaml,
            "  strategy: free\n  gather_facts: false\n  vars:\n    <<: {}",
            shared("step_vars", &step_vars)
        );
        yaml.push_str("    scarpia_steps:\n");
        for (host, actions) in &round.jobs {
            _ = writeln!(yaml, "      {}:", Field::Data(host.as_str().into()).to_yaml());
            for (at, (key, field)) in actions.iter().flat_map(|action| action.iter().enumerate()) {
                _ = writeln!(yaml, "      {} {key}: {}", if at == 0 { '-' } else { ' ' }, field.to_yaml());
            }
        }
        yaml.push_str("  tasks:\n");
        for at in 0..longest {
            let title = Field::Data(title(round, at).into()).to_yaml();
            _ = writeln!(yaml, "  - vars:\n      scarpia_at: {at}\n      scarpia_title: {title}");
            _ = writeln!(yaml, "    block: {}", shared("action", &action));
            _ = writeln!(yaml, "    rescue: {}", shared("rescue", include_str!("tasks/rescue.yml")));
        }
        yaml.push_str(include_str!("tasks/report.yml"));
    }
}
