//! A monitor that enforces a time limit.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use maxent_core::Monitor;

/// The progress at which the time limit is reached.
const FULL_PERCENT: u64 = 100;

/// A monitor that cancels when the inner one does, or when a time limit is reached. It reports the
/// elapsed percentage of the limit as progress.
pub(crate) struct Deadline<'a> {
    inner: &'a dyn Monitor,
    start_time: Instant,
    time_limit_seconds: f64,
    reported_percent: AtomicU64,
    has_expired: AtomicBool,
}

impl<'a> Deadline<'a> {
    /// Starts the timer, and begins a stage on `inner`.
    pub fn start_timer(time_limit_seconds: f64, inner: &'a dyn Monitor) -> Self {
        inner.begin_stage("running branch and bound, within the time limit", FULL_PERCENT);
        Self {
            inner,
            start_time: Instant::now(),
            time_limit_seconds,
            reported_percent: AtomicU64::new(0),
            has_expired: AtomicBool::new(false),
        }
    }

    /// Returns whether `should_stop` has returned `true` because of the time limit.
    pub fn has_expired(&self) -> bool {
        self.has_expired.load(Ordering::Relaxed)
    }
}

impl Monitor for Deadline<'_> {
    fn should_stop(&self) -> bool {
        let elapsed_seconds = self.start_time.elapsed().as_secs_f64();
        let percent = (FULL_PERCENT as f64 * elapsed_seconds / self.time_limit_seconds)
            .min(FULL_PERCENT as f64) as u64;
        if percent > self.reported_percent.load(Ordering::Relaxed) {
            let previous_percent = self.reported_percent.fetch_max(percent, Ordering::Relaxed);
            self.inner.advance_progress(percent.saturating_sub(previous_percent));
            self.has_expired.fetch_or(percent == FULL_PERCENT, Ordering::Relaxed);
        }
        percent == FULL_PERCENT || self.inner.should_stop()
    }
}
