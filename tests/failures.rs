//! Usage errors, failed writes and interruptions of `minimax fit`.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use minimax_entropy::{FitOptions, Fitted, Monitor, Saved, SavedModel, StopReason, fit};

use crate::support::assertions::assert_contains;
use crate::support::binary_data::{create_binary_dataset, sample_population};
use crate::support::directory::{FIT_OUTPUT_FILES, TestDirectory};

/// A monitor that cancels the job during each stage whose name contains `stage_name`.
struct CancelAtStage {
    stage_name: &'static str,
    is_cancelled: AtomicBool,
}

impl Monitor for CancelAtStage {
    fn begin_stage(&self, stage: &str, _total_work: u64) {
        self.is_cancelled.store(stage.contains(self.stage_name), Ordering::Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Returns a fit that was cancelled during the search, and one cancelled during cross-validation.
fn run_cancelled_fits() -> [Fitted; 2] {
    let data = create_binary_dataset(sample_population(30, 2000));
    ["searching", "held-out"].map(|stage_name| {
        let monitor = CancelAtStage { stage_name, is_cancelled: AtomicBool::new(false) };
        fit(&data, &FitOptions::default(), &monitor).unwrap()
    })
}

#[test]
fn usage_error_keeps_previous_outputs() {
    let directory = TestDirectory::with_population(5, 200);
    directory.run_json("fit data.csv -o out");
    let previous_outputs = directory.read_fit_outputs("out");
    directory.write_file("counts.csv", "a,b\n0,1\n1,0\n0,3\n");
    directory.write_file("silent.csv", "a,b\n0,0\n0,0\n");
    directory.write_file("single.csv", "a,b\n0,1\n");
    directory.write_file("loop.csv", "i,j\n0,1\n2,2\n");
    for (arguments, expected) in [
        ("fit absent.csv -o out", "absent.csv"),
        ("fit counts.csv --model ising -o out", "line 4, column `b`: found 3"),
        ("fit silent.csv -o out", "every value"),
        ("fit single.csv -o out", "two samples"),
        ("fit data.csv --edges 8 -o out", "at most 7"),
        ("fit data.csv --edges 101% -o out", "--edges is `101%`, but must be"),
        ("fit data.csv --edges many -o out", "--edges is `many`, but must be"),
        ("fit data.csv --pseudocount -1 -o out", "--pseudocount is -1"),
        ("fit data.csv --pseudocount nan -o out", "--pseudocount is NaN"),
        ("fit data.csv --drop n9 -o out", "`n9`"),
        ("fit data.csv --edge-list loop.csv -o out", "line 3"),
        ("fit data.csv --edge-list out/edges.csv -o out", "both an input and an output"),
        ("sample out -n 5 -o out/model.json", ".csv or .npy"),
        ("sample out -n 0 -o none.csv", "at least 1"),
        ("sample out -n 1000000000000000 -o huge.csv", "GB of memory"),
    ] {
        directory.assert_usage_error(arguments, expected);
    }
    assert_eq!(directory.read_fit_outputs("out"), previous_outputs);
}

#[test]
fn failed_write_replaces_no_file() {
    let directory = TestDirectory::with_population(5, 200);
    directory.run_json("fit data.csv -o out");
    let previous_model = directory.read_text("out/model.json");
    fs::remove_file(directory.get_path("out/curve.csv")).unwrap();
    fs::create_dir(directory.get_path("out/curve.csv")).unwrap();
    assert_eq!(directory.run_command("fit data.csv --graph tree -o out").status.code(), Some(1));
    assert_eq!(directory.read_text("out/model.json"), previous_model);
    assert_eq!(directory.get_path("out").read_dir().unwrap().count(), FIT_OUTPUT_FILES.len());
}

#[test]
fn cancelled_fit_is_valid_partial_result() {
    for Fitted { summary, .. } in run_cancelled_fits() {
        assert_eq!(summary.stop_reason, StopReason::Interrupted);
        assert_eq!(summary.held_out_information_bits, None);
        assert_eq!(summary.warnings[0].code, "interrupted");
        assert_contains(&summary.warnings[0].to_string(), "was interrupted");
        assert!(summary.max_constraint_error < 1e-8);
    }
}

#[test]
fn cancelled_fit_does_not_replace_complete_fit() {
    let directory = TestDirectory::with_population(30, 2000);
    directory.run_json("fit data.csv -o out");
    let previous_outputs = directory.read_fit_outputs("out");
    for fitted in run_cancelled_fits() {
        let saved_directory = fitted.save(&directory.get_path("out")).unwrap();
        let loaded = SavedModel::load(&saved_directory).unwrap();
        assert_eq!(loaded.downcast_ref(), Some(&fitted.model));
        assert_eq!(directory.read_fit_outputs("out"), previous_outputs);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn sigint_saves_partial_fit() {
    use std::process::{Command, Stdio};
    use std::thread;
    use std::time::Duration;

    /// The bit of signal 2 in a signal mask of `/proc/PID/status`.
    const SIGINT_MASK: u64 = 1 << 1;
    const POLL_INTERVAL: Duration = Duration::from_millis(5);

    let directory = TestDirectory::with_binary_npy(sample_population(60_000, 300));
    let mut command =
        directory.create_command("fit data.npy --variables columns --threads 1 --json -o out");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let status_path = format!("/proc/{}/status", child.id());
    let has_sigint_handler = || {
        let status = fs::read_to_string(&status_path).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & SIGINT_MASK != 0
    };
    // The command installs its handler when the search begins.
    while !has_sigint_handler() {
        assert!(child.try_wait().unwrap().is_none(), "the command exited before the search");
        thread::sleep(POLL_INTERVAL);
    }
    let kill_command = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill_command]).status().unwrap().success());

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["stop_reason"], "interrupted");
    assert_contains(&String::from_utf8_lossy(&output.stderr), "the result is incomplete");
    let loaded = SavedModel::load(&directory.get_path("out")).unwrap();
    assert_eq!(loaded.stop_reason(), StopReason::Interrupted);
}
