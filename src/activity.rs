//! How far a long job has come, and whether the user has asked it to stop.
//!
//! A statement only reads the session, so it can be abandoned anywhere. It is stopped by unwinding
//! from the next [`checkpoint`], which spares the numerical code an error path of its own.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::diagnostic::{Result, fail};

/// A view of a running session from another thread.
#[derive(Debug, Default)]
pub struct Activity {
    done: AtomicU64,
    total: AtomicU64,
    interrupted: AtomicBool,
}

/// What a statement unwinds with. Code that catches panics must pass it on.
pub(crate) enum Stop {
    Interrupted,
    OutOfMemory,
}

/// The session that a thread is working for, if any.
#[derive(Clone, Default)]
pub(crate) struct Owner(Option<Arc<Activity>>);

thread_local! {
    static OWNER: RefCell<Owner> = RefCell::default();
}

impl Activity {
    /// The share of the present job that is done, if a long one is running.
    pub fn progress(&self) -> Option<f64> {
        Some(self.total.load(Relaxed))
            .filter(|&total| total > 0)
            .map(|total| (self.done.load(Relaxed) as f64 / total as f64).min(1.0))
    }

    /// Asks the running statement to stop. It then fails, and changes nothing. This relies on
    /// unwinding, so a program that is built with `panic = "abort"` must not call it.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub(crate) fn resume(&self) {
        self.interrupted.store(false, Relaxed);
    }

    /// Runs `work`, which fails if it is interrupted.
    pub(crate) fn watch<T>(self: &Arc<Self>, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match catch_unwind(AssertUnwindSafe(|| Owner(Some(self.clone())).run(work)))
            .map_err(|cause| cause.downcast().map(|stop| *stop))
        {
            Ok(done) => done,
            Err(Ok(Stop::Interrupted)) => fail!("interrupted", "Stopped"; "This statement has changed nothing."),
            Err(Ok(Stop::OutOfMemory)) => {
                fail!("too_large", "There is not enough memory for this"; "Keep fewer columns with `select`, or fewer rows with `filter` or `sample`.")
            }
            Err(Err(cause)) => resume_unwind(cause),
        }
    }
}

impl Owner {
    pub fn of_this_thread() -> Owner {
        OWNER.with_borrow(Owner::clone)
    }

    /// Does `work` for this owner, on whichever thread calls it.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Owner);
        impl Drop for Restore {
            fn drop(&mut self) {
                OWNER.set(std::mem::take(&mut self.0));
            }
        }
        self.checkpoint();
        let _restore = Restore(OWNER.replace(self.clone()));
        work()
    }

    fn checkpoint(&self) {
        if self.0.as_ref().is_some_and(|activity| activity.interrupted.load(Relaxed)) {
            resume_unwind(Box::new(Stop::Interrupted));
        }
    }
}

/// Leaves the statement, if the user has asked to stop.
pub(crate) fn checkpoint() {
    OWNER.with_borrow(Owner::checkpoint);
}

/// Leaves the statement if the system will not give room for `length` values, where asking for it
/// outright would end the program. Some room must be left over, for reporting the mistake.
pub(crate) fn require_room<T>(length: usize) {
    const LEEWAY: usize = 64 << 20;
    let bytes = length.saturating_mul(size_of::<T>());
    let has_room =
        || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.saturating_add(LEEWAY)).is_ok();
    if bytes > LEEWAY / 4 && Owner::of_this_thread().0.is_some() && !has_room() {
        resume_unwind(Box::new(Stop::OutOfMemory));
    }
}

/// Work whose progress is shown. A job inside another shows none of its own.
pub(crate) struct Job(Option<Arc<Activity>>);

impl Job {
    pub fn start(steps: u64) -> Job {
        let is_idle = |activity: &Arc<Activity>| activity.total.compare_exchange(0, steps, Relaxed, Relaxed).is_ok();
        Job(Owner::of_this_thread().0.filter(is_idle))
    }

    /// This is a checkpoint too.
    pub fn advance(&self, steps: u64) {
        self.0.iter().for_each(|activity| _ = activity.done.fetch_add(steps, Relaxed));
        checkpoint();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(activity) = &self.0 {
            activity.total.store(0, Relaxed);
            activity.done.store(0, Relaxed);
        }
    }
}
