//! The progress bar, and cancellation by Ctrl-C.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use minimax_entropy::Monitor;

use crate::exit_status::FAILURE;

/// The delay before the progress bar appears, so that short jobs show none.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// The interval between redraws of the bar.
const TICK_INTERVAL: Duration = Duration::from_millis(200);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A monitor that draws a progress bar on a terminal's standard error, and cancels at Ctrl-C.
///
/// Once it has started, the first Ctrl-C requests cancellation and the second ends the process.
pub struct ProgressMonitor {
    bar: ProgressBar,
    start_time: OnceLock<Instant>,
    /// Whether the bar is enabled and has not appeared yet.
    is_bar_pending: AtomicBool,
}

impl ProgressMonitor {
    /// Creates a monitor that starts at its first use. It draws no bar if `is_quiet`.
    ///
    /// Work that never polls the monitor thus leaves Ctrl-C its default action.
    pub fn new(is_quiet: bool) -> Self {
        Self {
            bar: ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden()),
            start_time: OnceLock::new(),
            is_bar_pending: AtomicBool::new(!is_quiet),
        }
    }

    /// Starts the monitor unless it has started, and returns the start time.
    pub fn ensure_started(&self) -> Instant {
        *self.start_time.get_or_init(|| {
            install_interrupt_handler();
            Instant::now()
        })
    }
}

fn install_interrupt_handler() {
    IS_INTERRUPTED.store(false, Ordering::Relaxed);
    // This fails only if an earlier monitor in this process has installed the handler.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(FAILURE.into());
        }
    });
}

impl Monitor for ProgressMonitor {
    fn begin_stage(&self, stage_name: &str, total_work: u64) {
        self.ensure_started();
        let template = if total_work > 0 {
            "{msg} {bar:30} {percent:>3}% {elapsed}"
        } else {
            "{msg} {spinner} {human_pos} added {elapsed}"
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.bar.set_style(style);
        }
        self.bar.reset();
        self.bar.set_length(total_work);
        self.bar.set_message(stage_name.to_owned());
    }

    fn advance_progress(&self, completed_work: u64) {
        if self.ensure_started().elapsed() > PROGRESS_DELAY
            && self.is_bar_pending.swap(false, Ordering::Relaxed)
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            if !self.bar.is_hidden() {
                self.bar.enable_steady_tick(TICK_INTERVAL);
            }
        }
        self.bar.inc(completed_work);
    }

    fn should_stop(&self) -> bool {
        self.ensure_started();
        IS_INTERRUPTED.load(Ordering::Relaxed)
    }
}

impl Drop for ProgressMonitor {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
