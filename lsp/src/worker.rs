//! Owns the workspace and does the jobs in its queue, one at a time and in order. Between jobs, it publishes
//! diagnostics.
//!
//! Invariants: a panic ends only its job. While an edit waits in the queue, no diagnostics are published and no
//! check starts for them. The compiler cannot be interrupted, so work stops between one file and the next.
//! Only the search for the slips behind errors can: it starts when typing pauses, and gives way to the next edit.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_channel::oneshot;
use scarpia_compiler::internal::Patience;
use tower_lsp_server::jsonrpc::{Error, Result};

use crate::board::Board;
use crate::features::{Query, catch_panic};
use crate::outbox::Outbox;
use crate::survey::PAUSE;
use crate::workspace::{Snapshot, Workspace};
use crate::{Host, lsp};

/// How often an idle worker looks for changes on disk.
const POLL: Duration = Duration::from_millis(500);

type Job = Box<dyn FnOnce(&mut Worker) + Send>;

pub struct JobSender {
    jobs: Arc<Sender<Job>>,
    waiting_edits: Arc<AtomicUsize>,
}

/// Queues the survey's findings. It does not keep the worker going once the session has ended.
pub struct Reporter(Weak<Sender<Job>>);

impl Reporter {
    pub fn report(&self, note: impl FnOnce(&mut Board) + Send + 'static) {
        if let Some(jobs) = self.0.upgrade() {
            _ = jobs.send(Box::new(|worker| note(&mut worker.board)));
        }
    }
}

pub struct JobReceiver {
    jobs: Receiver<Job>,
    waiting_edits: Arc<AtomicUsize>,
}

pub fn queue() -> (JobSender, JobReceiver) {
    let (sender, receiver) = mpsc::channel();
    let waiting_edits = Arc::new(AtomicUsize::new(0));
    (
        JobSender { jobs: Arc::new(sender), waiting_edits: waiting_edits.clone() },
        JobReceiver { jobs: receiver, waiting_edits },
    )
}

impl JobSender {
    pub fn reporter(&self) -> Reporter {
        Reporter(Arc::downgrade(&self.jobs))
    }

    pub fn run(&self, job: impl FnOnce(&mut Worker) + Send + 'static) {
        // If the worker is gone, the job is dropped, which whoever waits for it notices.
        _ = self.jobs.send(Box::new(job));
    }

    /// Queues a change that may make diagnostics out of date.
    pub fn edit(&self, edit: impl FnOnce(&mut Workspace) + Send + 'static) {
        self.waiting_edits.fetch_add(1, Ordering::SeqCst);
        self.run(|worker| {
            worker.queue.waiting_edits.fetch_sub(1, Ordering::SeqCst);
            edit(&mut worker.workspace);
        });
    }

    /// Queues a request. Dropping the future cancels it, and that is what `$/cancelRequest` does.
    pub async fn ask<T: Send + 'static>(
        &self,
        feature: impl FnOnce(&mut Query<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.run(|worker| {
            let answer = worker.answer(feature, &|| sender.is_canceled());
            _ = sender.send(answer);
        });
        answer.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }
}

impl JobReceiver {
    fn has_waiting_edit(&self) -> bool {
        self.waiting_edits.load(Ordering::SeqCst) > 0
    }

    fn until_next_edit(&self) -> Patience {
        let waiting_edits = self.waiting_edits.clone();
        Patience::Until(Arc::new(move || waiting_edits.load(Ordering::SeqCst) > 0))
    }
}

pub struct Worker {
    pub(crate) workspace: Workspace,
    board: Board,
    queue: JobReceiver,
    outbox: Outbox,
    survey: Sender<Snapshot>,
    /// Whether the editor must be told to ask again for its tokens and hints.
    owes_refresh: bool,
    has_shut_down: bool,
}

impl Worker {
    pub(crate) fn new(host: Arc<dyn Host>, queue: JobReceiver, outbox: Outbox, survey: Sender<Snapshot>) -> Self {
        let mut workspace = Workspace::new(host);
        workspace.set_patience(Patience::None);
        Self { workspace, board: Board::default(), queue, outbox, survey, owes_refresh: false, has_shut_down: false }
    }

    /// Works until the session is dropped.
    pub(crate) fn run(&mut self) {
        loop {
            // A burst of keystrokes is checked once, when no job is left.
            let (wait, when_idle): (Duration, fn(&mut Self)) = if self.owes_diagnostics() {
                (Duration::ZERO, Self::update_diagnostics)
            } else if self.board.has_hasty_checks() && !self.has_shut_down {
                (PAUSE, Self::name_causes)
            } else {
                (POLL, Self::update_diagnostics)
            };
            match self.queue.jobs.recv_timeout(wait) {
                Ok(job) => self.run_job(job),
                Err(RecvTimeoutError::Timeout) => self.run_job(Box::new(when_idle)),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Does the jobs that are in the queue now, for tests that run both halves of the server on one thread.
    pub fn run_waiting_jobs(&mut self) {
        while let Ok(job) = self.queue.jobs.try_recv() {
            self.run_job(job);
        }
    }

    /// How often the imports of the open files had to be declared.
    pub fn declarations(&self) -> usize {
        self.workspace.declarations()
    }

    pub(crate) fn has_shut_down(&self) -> bool {
        self.has_shut_down
    }

    pub(crate) fn shut_down(&mut self) {
        self.update_diagnostics();
        self.name_causes();
        self.has_shut_down = true;
    }

    fn run_job(&mut self, job: Job) {
        if let Err(bug) = catch_panic(|| job(self)) {
            self.outbox.log_error(bug);
        }
    }

    fn answer<T>(
        &mut self,
        feature: impl FnOnce(&mut Query<'_>) -> Result<T>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<T> {
        if is_cancelled() {
            return Err(Error::request_cancelled());
        }
        self.update_diagnostics();
        let patience = self.queue.until_next_edit();
        let mut query = Query { workspace: &mut self.workspace, board: &mut self.board, is_cancelled, patience };
        query.stop_if_cancelled()?;
        let answer = catch_panic(|| feature(&mut query));
        // A request may have taken more time for itself.
        self.workspace.set_patience(Patience::None);
        answer.unwrap_or_else(|bug| Err(Error { message: bug.into(), ..Error::internal_error() }))
    }

    fn owes_diagnostics(&self) -> bool {
        let has_work = self.workspace.has_news || !self.workspace.stale.is_empty() || self.board.has_unpublished();
        !self.has_shut_down && has_work
    }

    /// Brings the diagnostics up to date with the buffers and the disk, unless an edit waits.
    pub fn update_diagnostics(&mut self) {
        if self.has_shut_down {
            return;
        }
        self.workspace.look_at_disk();
        // An editor asks again by itself only for the file that is being typed in.
        self.owes_refresh |= std::mem::take(&mut self.workspace.has_started_again);
        self.owes_refresh |= self.workspace.stale.len() > 1;

        if std::mem::take(&mut self.workspace.has_news) {
            // A survey that has ended has reported why.
            _ = self.survey.send(self.workspace.snapshot());
        }

        // The file that is being typed in does not wait for the others.
        if let Some(file) = self.workspace.edited.take_if(|_| !self.queue.has_waiting_edit())
            && self.workspace.stale.remove(&file)
        {
            self.board.check(&mut self.workspace, &file);
            if !self.queue.has_waiting_edit() {
                let publications = self.board.publish(&self.workspace, &self.workspace.real(&file));
                publications.into_iter().for_each(|params| self.outbox.publish(params));
            }
        }
        self.board.check_stale_files(&mut self.workspace, &|| self.queue.has_waiting_edit());
        for bug in self.board.take_bugs() {
            self.outbox.log_error(bug);
        }
        // The findings stay on the board. Those that the edit does not replace are published after it.
        while !self.queue.has_waiting_edit()
            && let Some(file) = self.board.next_unpublished()
        {
            self.board.publish(&self.workspace, &file).into_iter().for_each(|params| self.outbox.publish(params));
        }
        if !self.queue.has_waiting_edit() && std::mem::take(&mut self.owes_refresh) {
            self.ask_for_refresh();
        }
    }

    /// For when typing has paused: replaces the errors that one slip has caused with that slip.
    pub fn name_causes(&mut self) {
        self.board.name_causes(&mut self.workspace, &self.queue.until_next_edit());
        self.update_diagnostics();
    }

    fn ask_for_refresh(&self) {
        if self.workspace.editor.refreshes_tokens {
            self.outbox.ask::<lsp::SemanticTokensRefreshRequest>();
        }
        if self.workspace.editor.refreshes_hints {
            self.outbox.ask::<lsp::InlayHintRefreshRequest>();
        }
    }
}
