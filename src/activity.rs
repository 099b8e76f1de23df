//! How far a long job has come, and whether the user has asked it to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::diagnostic::{Result, fail};

/// A view of a running session from another thread.
#[derive(Debug, Default)]
pub struct Activity {
    done: AtomicU64,
    total: AtomicU64,
    interrupted: AtomicBool,
}

/// Clears the progress when the job ends, however it ends.
pub(crate) struct Job<'a>(Option<&'a Activity>);

impl Activity {
    /// The share of the present job that is done, if a long one is running.
    pub fn progress(&self) -> Option<f64> {
        Some(self.total.load(Relaxed))
            .filter(|&total| total > 0)
            .map(|total| (self.done.load(Relaxed) as f64 / total as f64).min(1.0))
    }

    /// Asks the running statement to stop. It then fails, and changes nothing.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub(crate) fn resume(&self) {
        self.interrupted.store(false, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.interrupted.load(Relaxed) {
            fail!("interrupted", "Stopped"; "This statement has changed nothing.");
        }
        Ok(())
    }

    pub(crate) fn start(activity: Option<&Activity>, total: u64) -> Job<'_> {
        if let Some(activity) = activity {
            activity.done.store(0, Relaxed);
            activity.total.store(total, Relaxed);
        }
        Job(activity)
    }
}

impl Job<'_> {
    /// Fails if the user has asked to stop.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.0.map_or(Ok(()), |activity| {
            activity.done.fetch_add(steps, Relaxed);
            activity.check()
        })
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.0.inspect(|activity| activity.total.store(0, Relaxed));
    }
}
