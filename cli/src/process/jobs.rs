//! Working through many files on threads of their own.

use std::sync::{Mutex, PoisonError};

/// Applies `work` to every job, in order of results. No more jobs are open at once than there are
/// threads, which bounds the memory that they take.
pub fn each<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    // Asking for the number would start the pool, which a lone job does not need.
    let threads = if jobs.len() < 2 { 1 } else { rayon::current_num_threads() };
    each_on(threads, jobs, work)
}

/// As [`each`], on up to this many threads.
pub fn each_on<J: Send, R: Send>(
    threads: usize,
    jobs: Vec<J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let helpers = 1..threads.min(jobs.len());
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).map(|(n, job)| (n, work(job))).collect::<Vec<_>>();
    // A thread of rayon's could take up a second job while its first holds a lock, and never return.
    let mut results = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers = Vec::from_iter(helpers.map_while(start));
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(n, _)| *n);
    results.into_iter().map(|(_, result)| result).collect()
}
