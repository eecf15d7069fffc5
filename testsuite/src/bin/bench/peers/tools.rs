//! The processors that are compared, and the command with which each validates a file.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Outcome;
use crate::measure::Job;

/// Puccini's wheel has no command. Its `compile` makes this call, and then decodes the large answer in
/// Python, which is no part of validating.
const GO_PUCCINI: &str = r#"
import sys
from puccini.tosca import library
resolve = coerce = b"\1"
answer = library.Compile(sys.argv[1].encode(), b"{}", b"[]", resolve, coerce)
sys.exit(b'\n!!str "problems":' in b"\n" + answer or b'\n!!str "error":' in b"\n" + answer)
"#;

pub struct Tool {
    pub name: &'static str,
    program: PathBuf,
    args: &'static [&'static str],
}

impl Tool {
    pub fn job(&self, file: &Path) -> Job {
        Job::new(&self.program, self.args, file).offline()
    }
}

/// Installs the peers in `folder`, and returns Scarpia followed by them.
pub fn install(recipes: &Path, folder: &Path, binary: &Path) -> Outcome<Vec<Tool>> {
    if !Command::new("bash").arg(recipes.join("install")).arg(folder).stdout(std::io::stderr()).status()?.success() {
        return Err("the peers could not be installed".into());
    }
    let peer = |name, program, args| Tool { name, program: folder.join(name).join(program), args };
    Ok(vec![
        Tool { name: "scarpia", program: binary.to_owned(), args: &["check"] },
        peer("puccini-tosca", "release/puccini-tosca-driver", &[]),
        peer("opera-tosca-parser", "bin/opera-tosca-parser", &["parse"]),
        peer("tosca-parser", "bin/tosca-parser", &["--template-file"]),
        peer("puccini", "bin/python", &["-c", GO_PUCCINI]),
    ])
}
