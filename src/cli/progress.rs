//! A progress bar for jobs that take long enough to wonder about.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Activity;

const TICK: Duration = Duration::from_millis(100);
/// A job that ends sooner never shows a bar.
const QUIET_TICKS: u32 = 5;

#[derive(Default, Clone)]
pub struct Progress(Arc<Mutex<Option<ProgressBar>>>);

impl Progress {
    pub fn watch(&self, activity: Arc<Activity>) {
        let progress = self.clone();
        let watch = move || {
            let mut ticks = 0;
            loop {
                std::thread::sleep(TICK);
                let mut bar = progress.0.lock().unwrap_or_else(PoisonError::into_inner);
                let share = activity.progress();
                ticks = if share.is_some() { ticks + 1 } else { 0 };
                match share.filter(|_| ticks >= QUIET_TICKS) {
                    Some(share) => bar.get_or_insert_with(new_bar).set_position((100.0 * share) as u64),
                    None => bar.take().iter().for_each(ProgressBar::finish_and_clear),
                }
            }
        };
        if std::io::stderr().is_terminal() {
            std::thread::spawn(watch);
        }
    }

    /// Takes the bar off the screen, before anything else is written.
    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn new_bar() -> ProgressBar {
    ProgressBar::new(100).with_style(
        ProgressStyle::with_template("Working {bar:30} {pos}%").unwrap_or_else(|_| ProgressStyle::default_bar()),
    )
}
