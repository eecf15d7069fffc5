//! `scarpia init`: writes a small service, a scenario and a scarpia.toml. It never replaces a file.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use crate::failure::Failure;
use crate::output;
use crate::report::printable;

const FILES: [(&str, &str); 3] = [
    ("scenarios/failover.yaml", include_str!("init/scenarios/failover.yaml")),
    ("service.yaml", include_str!("init/service.yaml")),
    ("scarpia.toml", include_str!("init/settings.toml")),
];

/// Start a project with a small service, a scenario and a scarpia.toml
#[derive(Args)]
pub struct Arguments {
    /// The project's folder, which is made if it does not exist
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath, default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<(), Failure> {
    for (name, _) in FILES {
        let path = folder.join(name);
        // A link that leads nowhere is someone's file too.
        if path.symlink_metadata().is_ok() {
            return Err(Failure::CannotRun(format!("`{}` exists already, so nothing was written", path.display())));
        }
    }
    let scenarios = folder.join("scenarios");
    fs::create_dir_all(&scenarios).map_err(|error| Failure::cannot("create", scenarios.display(), &error))?;
    for (name, text) in FILES {
        output::write(Some(&folder.join(name)), |out| out.write_all(text.as_bytes()))?;
    }

    let place = if folder == Path::new(".") { "here".into() } else { format!("in `{}`", folder.display()) };
    output::print(&format!(
        "Wrote service.yaml, scenarios/failover.yaml and scarpia.toml {}. In that folder, try:\n\n  \
         scarpia check .\n  scarpia simulate scenarios/failover.yaml\n  scarpia plan service.yaml\n",
        printable(&place)
    ))
}
