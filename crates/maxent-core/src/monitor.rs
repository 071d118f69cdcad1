//! Progress reporting and cancellation.

/// A receiver of progress that can also cancel a run. Any thread can call it.
pub trait Monitor: Sync {
    /// Starts the stage `name`, of about `total_work` units. If the total is unknown,
    /// `total_work` is 0 and the unit is one feature.
    fn begin_stage(&self, _name: &str, _total_work: u64) {}

    /// Reports that `completed_work` more units of the current stage are complete.
    fn advance_progress(&self, _completed_work: u64) {}

    /// Returns whether the run is cancelled. A cancelled search returns its partial path.
    fn should_stop(&self) -> bool {
        false
    }
}

/// The no-op monitor: it ignores progress and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Monitor for Silent {}

/// A monitor that forwards cancellation from the wrapped monitor and discards progress.
///
/// Use it for nested work that must not restart or advance the caller's current stage.
#[derive(Clone, Copy)]
pub struct CancellationOnly<'a>(pub &'a dyn Monitor);

impl Monitor for CancellationOnly<'_> {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cancelled monitor that panics if it receives progress.
    struct CancelledMonitor;

    impl Monitor for CancelledMonitor {
        fn begin_stage(&self, name: &str, _total_work: u64) {
            panic!("received the stage {name}");
        }

        fn advance_progress(&self, completed_work: u64) {
            panic!("received {completed_work} units of progress");
        }

        fn should_stop(&self) -> bool {
            true
        }
    }

    #[test]
    fn cancellation_only_forwards_cancellation() {
        assert!(CancellationOnly(&CancelledMonitor).should_stop());
        assert!(!CancellationOnly(&Silent).should_stop());
    }

    #[test]
    fn cancellation_only_discards_progress() {
        let monitor = CancellationOnly(&CancelledMonitor);
        monitor.begin_stage("refitting", 2);
        monitor.advance_progress(1);
    }
}
