//! Loops that run on rayon's pool with the `threads` feature, and in order without it.
//!
//! Results keep the order of their inputs, so they never depend on the number of threads.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// How many jobs can run at once.
pub fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Runs `work` on a thread of the pool, from where many short loops start sooner.
pub fn in_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "threads")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "threads"))]
    work()
}

/// Applies `work` to every job. A job is usually a band of rows, so listing them costs nothing.
pub fn map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Send + Sync,
) -> Vec<R> {
    #[cfg(feature = "threads")]
    {
        let jobs: Vec<J> = jobs.into_iter().collect();
        // A lone job is not worth starting the pool for.
        if jobs.len() < 2 {
            return jobs.into_iter().map(work).collect();
        }
        jobs.into_par_iter().with_max_len(1).map(work).collect()
    }
    #[cfg(not(feature = "threads"))]
    jobs.into_iter().map(work).collect()
}

/// Runs `work` on every job.
pub fn for_each<J: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) + Send + Sync) {
    map(jobs, work);
}

/// Applies `work` to every job, and fails with the error of the first that failed.
pub fn try_map<J: Send, R: Send, E: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> Result<R, E> + Send + Sync,
) -> Result<Vec<R>, E> {
    map(jobs, work).into_iter().collect()
}

/// Runs two closures, side by side where there are threads.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(a, b);
    #[cfg(not(feature = "threads"))]
    (a(), b())
}

/// As [`join`], for an `a` that cannot leave this thread, such as one that writes to stdout.
pub fn beside<A, B: Send>(a: impl FnOnce() -> A, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    if threads() > 1 {
        let mut second = None;
        let first = rayon::in_place_scope(|scope| {
            scope.spawn(|_| second = Some(b()));
            a()
        });
        return (first, second.expect("a scope waits for its tasks"));
    }
    (a(), b())
}
