//! `scarpia serve`: answers queries over HTTP, and loads the service again when one of its files changes.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use clap::Args;
use scarpia_grammar::SourceFile;
use scarpia_ir::Ir;
use scarpia_project::disk;
use scarpia_query::Graph;
use scarpia_query::serve::{Access, Service};

use crate::report::{Reporter, printable};
use crate::shared::MessageFormat;
use crate::{Failure, Shared, output, service};

const TOKEN_VARIABLE: &str = "SCARPIA_TOKEN";
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A file's time can lag the clock by this much.
const CLOCK_SLACK: Duration = Duration::from_millis(20);
/// As much as the main thread has, where the other commands compile.
const WATCHER_STACK: usize = 8 << 20;

/// Answer queries about a service over HTTP
///
/// The API is read-only, and /v1/openapi.json describes it. The front page is the picture of `scarpia graph`. The
/// service is loaded again when one of its files changes; while it has errors, the last good graph stays.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR or a snapshot
    path: PathBuf,
    /// The address and port; port 0 takes a free one. Any address but loopback needs a token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// Answer only requests that carry the token in this file (also SCARPIA_TOKEN=TOKEN)
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

/// No name is looked up, so the address that is checked is the one that is used.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
    address.map_err(|_| "write an IP address and a port, such as 127.0.0.1:8080 or [::1]:8080")
}

pub fn run(Arguments { path, listen, token_file, shared }: Arguments) -> Result<(), Failure> {
    let token = token(token_file.as_deref())?;
    let access = Access::new(listen.ip(), token.as_deref()).map_err(|reason| {
        let help =
            if token.is_none() { format!(": set {TOKEN_VARIABLE}, or give --token-file") } else { String::new() };
        Failure::CannotRun(reason + &help)
    })?;
    let mut watcher = Watcher { path, shared, stamps: BTreeMap::new() };
    let ir = watcher.load()?;
    let title = super::graph::title(&ir, &watcher.path);
    let service = Service::new(Graph::new(ir.into()), &title);

    let cannot_listen = |error| Failure::cannot("listen on", listen, &error);
    let listener = TcpListener::bind(listen).map_err(cannot_listen)?;
    output::print(&format!("Listening on http://{}/\n", listener.local_addr().map_err(cannot_listen)?))?;
    let watched = service.clone();
    let watching = thread::Builder::new().stack_size(WATCHER_STACK).spawn(move || watcher.watch(&watched));
    watching.and_then(|_| service.run(listener, access)).map_err(cannot_listen)
}

fn token(file: Option<&Path>) -> Result<Option<String>, Failure> {
    let Some(file) = file else {
        return Ok(env::var_os(TOKEN_VARIABLE).map(|token| token.to_string_lossy().trim().to_owned()));
    };
    let bytes = fs::read(file).map_err(|error| Failure::cannot("read", file.display(), &error))?;
    Ok(Some(SourceFile::decode("", bytes).0.text().trim().to_owned()))
}

/// Changes whenever a file does. A file that does not exist has the default.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let stamp =
            |it: fs::Metadata| Self { modified: it.modified().ok(), created: it.created().ok(), length: it.len() };
        fs::metadata(path).map(stamp).unwrap_or_default()
    }
}

struct Watcher {
    path: PathBuf,
    shared: Shared,
    /// Each file as it was when it was read.
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Watcher {
    fn look(&self) -> BTreeMap<PathBuf, Stamp> {
        self.stamps.keys().chain([&self.path]).map(|file| (file.clone(), Stamp::of(file))).collect()
    }

    /// Prints the diagnostics. A file that changes meanwhile keeps a stamp that no longer fits, and so is read again.
    fn load(&mut self) -> Result<Ir, Failure> {
        let started = SystemTime::now() - CLOCK_SLACK;
        self.stamps = self.look();
        let attempt = service::attempt(&self.path, &self.shared, |_| {})?;
        for file in attempt.files.iter().map(disk::path) {
            self.stamps.entry(file.to_owned()).or_insert_with(|| {
                let stamp = Stamp::of(file);
                let is_fresh = stamp.modified.is_some_and(|time| (started..=SystemTime::now()).contains(&time));
                if is_fresh { Stamp::default() } else { stamp }
            });
        }
        if !attempt.diagnostics.is_empty() {
            // Nobody may be reading any more, and that is no reason to stop serving.
            let _ = Reporter::new(&self.shared.reporting, &[&self.path]).print(&attempt.diagnostics, &attempt.limits);
        }
        attempt.ir.ok_or(Failure::Reported)
    }

    fn watch(mut self, service: &Service) {
        let mut seen = self.stamps.clone();
        loop {
            thread::sleep(POLL_INTERVAL);
            let before = std::mem::replace(&mut seen, self.look());
            // Half of a template can be a valid one, so a file that is still being written is left alone.
            if seen == self.stamps || seen != before {
                continue;
            }
            let news = match self.load() {
                Ok(ir) => {
                    service.replace(Graph::new(ir.into()));
                    format!("Reloaded {}", self.path.display())
                }
                Err(failure) => {
                    service.mark_stale();
                    let reason =
                        if let Failure::CannotRun(reason) = failure { reason } else { "the service has errors".into() };
                    format!("Keeping the last good graph: {reason}")
                }
            };
            if matches!(self.shared.reporting.message_format, MessageFormat::Human | MessageFormat::Short) {
                let _ = writeln!(io::stderr(), "{}", printable(&news));
            }
        }
    }
}
