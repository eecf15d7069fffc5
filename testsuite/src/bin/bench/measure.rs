//! Runs a command once, and returns how it ended, its wall time and its peak memory.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Outcome;

/// The flag with which this program runs itself as the parent of a command.
pub const WATCH: &str = "--watch";

pub const TIME_OUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Status(i32),
    Signal,
    TimedOut,
}

pub struct Job {
    words: Vec<OsString>,
    is_offline: bool,
}

impl Job {
    pub fn new(program: &Path, args: &[&str], file: &Path) -> Self {
        let words = [program.into()].into_iter().chain(args.iter().map(OsString::from)).chain([file.into()]);
        Self { words: words.collect(), is_offline: false }
    }

    /// The same job in a network namespace of its own. Making that is not timed.
    pub fn offline(self) -> Self {
        Self { is_offline: true, ..self }
    }

    pub fn run(&self) -> Outcome<(End, Cost)> {
        // Each job has a parent of its own, because the kernel keeps one peak for all children.
        let mut command = self.command(std::env::current_exe()?);
        command.arg(WATCH).args(&self.words).stderr(Stdio::inherit());
        let output = command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
        let said = String::from_utf8(output.stdout)?;
        let [status, seconds, bytes] = said.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("cannot measure {:?}", self.words).into());
        };
        let cost = Cost { seconds: seconds.parse()?, bytes: bytes.parse()? };
        let end = match status.parse() {
            Ok(status) => End::Status(status),
            Err(_) if cost.seconds >= TIME_OUT.as_secs_f64() => End::TimedOut,
            Err(_) => End::Signal,
        };
        Ok((end, cost))
    }

    /// All that a run prints. It has no time-out, so it is for jobs that are known to end.
    pub fn output(&self) -> Outcome<String> {
        let output = self.command(&self.words[0]).args(&self.words[1..]).output()?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        if !self.is_offline {
            return Command::new(program);
        }
        let mut command = Command::new("unshare");
        command.args(["-r", "-n"]).arg(program);
        command
    }

    /// The cost of a run that must end with this status.
    pub fn cost(&self, status: i32) -> Outcome<Cost> {
        match self.run()? {
            (end, cost) if end == End::Status(status) => Ok(cost),
            (end, _) => Err(format!("{:?} ended with {end:?}, not with status {status}", self.words).into()),
        }
    }
}

/// Runs the command as this process's only child, and prints what [`Job::run`] reads.
pub fn watch(program: &str, args: &[&str]) -> Outcome<()> {
    let start = Instant::now();
    let mut child = Command::new(program).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let id = Pid::from_raw(child.id().try_into()?);
    std::thread::spawn(move || {
        std::thread::sleep(TIME_OUT);
        kill(id, Signal::SIGKILL)
    });
    let status = child.wait()?.code();
    let seconds = start.elapsed().as_secs_f64();
    let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
    println!("{} {seconds} {}", status.map_or("signal".to_owned(), |code| code.to_string()), kibibytes * 1024);
    Ok(())
}
