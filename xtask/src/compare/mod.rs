//! Times `minimax` against the fastest peers, and checks that the answers agree.

mod environment;
mod job;
mod job_list;
mod timing;

use minimax_entropy::drawing::Value;

use self::environment::Environment;
use self::job::{Agreement, Job, Peer};
use self::job_list::JOBS;
use self::timing::{Measurement, measure_peer, measure_workload};
use crate::error::Result;
use crate::manual::{describe_machine, write_measured_section};
use crate::sources::DataSources;

/// A peer whose first run takes longer than this is not run again.
const MAX_REPEAT_SECONDS: f64 = 10.0;
/// Answers that agree within this relative tolerance are shown as one value.
const MAX_EQUALITY_TOLERANCE: f64 = 1e-5;
const TIME_DIGIT_COUNT: usize = 2;
const ANSWER_DIGIT_COUNT: usize = 7;
const TABLE_HEADER: &str = "| job | `minimax` | fastest peer | its time | ratio | checked: ours; theirs |\n\
                            |---|---|---|---|---|---|\n";

/// The median measurements of one job.
struct Comparison {
    minimax: Measurement,
    fastest_peer: Measurement,
    fastest_peer_name: &'static str,
}

/// Runs each job whose name contains `name_substring` for `round_count` rounds, at least 1, and
/// prints a table. If every job ran, it also updates `docs/performance.md`.
///
/// # Errors
///
/// Fails if no job is selected, if a program fails, or if the answers disagree.
pub fn run_comparison(
    sources: &DataSources,
    round_count: u8,
    name_substring: Option<&str>,
) -> Result<()> {
    let (runnable_jobs, skipped_jobs): (Vec<&Job>, Vec<&Job>) = JOBS
        .iter()
        .filter(|job| name_substring.is_none_or(|substring| job.name.contains(substring)))
        .partition(|job| job.data_files.is_empty() || sources.data_directory.is_some());
    if runnable_jobs.is_empty() {
        return Err("no selected job can run; the jobs on real data require --data".into());
    }
    let environment = Environment::prepare(sources, &runnable_jobs)?;
    let machine = describe_machine()?;
    let mut table = format!("Measured on {machine}; medians of {round_count}.\n\n{TABLE_HEADER}");
    print!("{table}");
    for job in runnable_jobs {
        let row = format_row(job, &compare_job(job, &environment, round_count)?);
        print!("{row}");
        table += &row;
    }
    for job in &skipped_jobs {
        println!("skipped, because it requires --data: {}", job.name);
    }
    if skipped_jobs.is_empty() && name_substring.is_none() {
        write_measured_section("docs/performance.md", &table)?;
    }
    Ok(())
}

fn compare_job(job: &Job, environment: &Environment, round_count: u8) -> Result<Comparison> {
    let peers: Vec<&Peer> = job.peers.iter().filter(|peer| environment.has_peer(peer)).collect();
    let mut minimax_runs = Vec::new();
    let mut runs_by_peer = vec![Vec::<Measurement>::new(); peers.len()];
    // The programs alternate, so that a change in the machine's load affects all of them.
    for _ in 0..round_count {
        let minimax_run = measure_workload(&job.workload, environment)?;
        minimax_runs.push(minimax_run);
        for (peer, peer_runs) in peers.iter().zip(&mut runs_by_peer) {
            if peer_runs.first().is_some_and(|run| run.seconds > MAX_REPEAT_SECONDS) {
                continue;
            }
            let peer_run = measure_peer(peer, environment)?;
            if !job.agreement.is_satisfied(minimax_run.answer, peer_run.answer) {
                let message = format!(
                    "{}: minimax gives {} = {}, but {} gives {}",
                    job.name, job.quantity, minimax_run.answer, peer.name, peer_run.answer
                );
                return Err(message.into());
            }
            peer_runs.push(peer_run);
        }
    }
    let (peer, fastest_peer) = peers
        .iter()
        .zip(runs_by_peer.into_iter().map(select_median))
        .min_by(|(_, left), (_, right)| left.seconds.total_cmp(&right.seconds))
        .ok_or_else(|| format!("{}: no peer is available", job.name))?;
    let minimax = select_median(minimax_runs);
    Ok(Comparison { minimax, fastest_peer, fastest_peer_name: peer.name })
}

fn format_row(job: &Job, comparison: &Comparison) -> String {
    let Comparison { minimax, fastest_peer, fastest_peer_name } = comparison;
    let answers = match job.agreement {
        Agreement::Within(tolerance) if tolerance <= MAX_EQUALITY_TOLERANCE => {
            format!("{}, equal to {tolerance:e}", Value::Number(minimax.answer))
        }
        _ => [minimax, fastest_peer]
            .map(|run| round_significant(run.answer, ANSWER_DIGIT_COUNT).to_string())
            .join("; "),
    };
    format!(
        "| {} | {} s | {fastest_peer_name} | {} s | **{}×** | {}: {answers} |\n",
        job.name,
        round_significant(minimax.seconds, TIME_DIGIT_COUNT),
        round_significant(fastest_peer.seconds, TIME_DIGIT_COUNT),
        round_significant(fastest_peer.seconds / minimax.seconds, TIME_DIGIT_COUNT),
        job.quantity,
    )
}

/// Returns the run with the median time, of at least one.
fn select_median(mut runs: Vec<Measurement>) -> Measurement {
    runs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    runs[runs.len() / 2]
}

/// Rounds `value` to `digit_count` significant digits, at least 1.
fn round_significant(value: f64, digit_count: usize) -> f64 {
    format!("{value:.*e}", digit_count - 1).parse().unwrap_or(value)
}
