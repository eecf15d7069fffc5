//! Makes numbered chunks on several threads, and hands them over in order.

use std::io;
use std::sync::mpsc;
use std::thread;

/// How many finished chunks a thread may be ahead.
const BACKLOG: usize = 4;
/// Fewer chunks than this are made sooner than threads start.
const MIN_CHUNKS_FOR_THREADS: usize = 8;
/// As much as a main thread has, since `make` may recurse along a deep value.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn in_order<T: Send>(
    count: usize,
    threads: impl FnOnce() -> usize,
    make: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> io::Result<()>,
) -> io::Result<()> {
    let threads = if count < MIN_CHUNKS_FOR_THREADS { 1 } else { threads().min(count) };
    if threads <= 1 {
        return (0..count).try_for_each(|chunk| take(make(chunk)));
    }
    let make = &make;
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            let work = move || (first..count).step_by(threads).all(|chunk| sender.send(make(chunk)).is_ok());
            // A thread that cannot start drops its sender, and its chunks are then made below.
            drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work));
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(start).collect();
        (0..count).try_for_each(|chunk| take(receivers[chunk % threads].recv().unwrap_or_else(|_| make(chunk))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_the_same_at_any_thread_count() {
        for threads in [1, 2, 3, 200] {
            let mut taken = Vec::new();
            let take = |chunk| {
                taken.push(chunk);
                Ok(())
            };
            in_order(100, || threads, |chunk| chunk, take).unwrap();
            assert_eq!(taken, (0..100).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_failure_stops_the_threads() {
        let take = |chunk| if chunk == 5 { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) };
        let error = in_order(usize::MAX, || 3, |chunk| chunk, take).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
    }
}
