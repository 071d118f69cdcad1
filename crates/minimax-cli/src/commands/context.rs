//! The settings that every subcommand runs with.

use minimax_entropy::diagnostics::Syntax;

use crate::progress::ProgressMonitor;

/// The global options, and the spelling of options in messages.
pub struct Context<'a> {
    /// The seed of every random draw.
    pub seed: u64,
    /// Whether to hide the progress bar.
    pub is_quiet: bool,
    /// The spelling of options in saved summaries and reports.
    pub syntax: &'a dyn Syntax,
}

impl Context<'_> {
    /// Creates a monitor that handles Ctrl-C from its first use, for work that may never poll it.
    pub fn create_monitor(&self) -> ProgressMonitor {
        ProgressMonitor::new(self.is_quiet)
    }

    /// Creates a monitor that handles Ctrl-C immediately.
    pub fn start_monitor(&self) -> ProgressMonitor {
        let monitor = self.create_monitor();
        monitor.ensure_started();
        monitor
    }
}
