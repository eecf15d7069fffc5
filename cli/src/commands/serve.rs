//! `scarpia serve`: answers queries over HTTP, and loads the service again when one of its files changes.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use clap::Args;
use scarpia_compiler::{Diagnostic, Location};
use scarpia_grammar::SourceFile;
use scarpia_ir::Ir;
use scarpia_project::redact::redact;
use scarpia_project::{Watch, disk};
use scarpia_query::Graph;
use scarpia_query::serve::{Access, LoadError, Service};

use crate::report::{Reporter, printable};
use crate::shared::MessageFormat;
use crate::{Failure, Shared, output, service};

const TOKEN_VARIABLE: &str = "SCARPIA_TOKEN";
/// As much as the main thread has, where the other commands compile.
const WATCHER_STACK: usize = 8 << 20;
/// The server tells its clients of this many errors.
const MAX_ERRORS: usize = 20;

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
    let mut watcher = Watcher { path, shared, files: Watch::default(), errors: Vec::new() };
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

struct Watcher {
    path: PathBuf,
    shared: Shared,
    files: Watch,
    /// Those of the last load, as clients may see them.
    errors: Vec<LoadError>,
}

impl Watcher {
    /// Prints the diagnostics. A file that changes meanwhile counts as changed, and so is read again.
    fn load(&mut self) -> Result<Ir, Failure> {
        self.errors.clear();
        self.files.add_path(&self.path);
        let started = self.files.refresh();
        let attempt = service::attempt(&self.path, &self.shared, |_| {})?;
        self.files.add_read_since(started, &attempt.files);
        if !attempt.diagnostics.is_empty() {
            // Nobody may be reading any more, and that is no reason to stop serving.
            let _ = Reporter::new(&self.shared.reporting, &[&self.path]).print(&attempt.diagnostics, &attempt.limits);
        }
        for diagnostic in attempt.diagnostics.iter().filter(|it| it.is_error()) {
            let error = LoadError::new(diagnostic, self.file_name(diagnostic));
            if self.errors.len() < MAX_ERRORS && !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
        attempt.ir.ok_or(Failure::Reported)
    }

    /// From the folder of the service, since a client has no use for the server's own paths.
    fn file_name(&self, diagnostic: &Diagnostic) -> String {
        let name = diagnostic.span.file.name();
        match disk::locate(&self.path) {
            Ok(service) if Path::new(name).is_absolute() => Location::local(name).relative_to(&service.folder()),
            _ => redact(name).into_owned(),
        }
    }

    fn watch(mut self, service: &Service) {
        loop {
            self.files.wait_for_change();
            let news = match self.load() {
                Ok(ir) => {
                    service.replace(Graph::new(ir.into()));
                    format!("Reloaded {}", self.path.display())
                }
                Err(failure) => {
                    service.mark_stale(self.errors.clone());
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
