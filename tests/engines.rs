//! Ising networks beyond GSP: thin, free and complete ones, higher-order products, and each engine.

use std::sync::LazyLock;

use maxent_core::{BinarySamples, Edge, create_rng};
use maxent_ising::{ExactModel, IsingModel};
use minimax_select::has_width_at_most;
use rand::RngExt;
use serde_json::Value;

use crate::support::assertions::{assert_all_close, assert_close, assert_contains};
use crate::support::binary_data::{SPINS, ZERO_ONE, compute_entropy_bits};
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_number, join_warnings};

const THIN_VARIABLE_COUNT: usize = 14;
const DENSE_SAMPLE_COUNT: usize = 30_000;

/// A saturated thin fit in `out`, with its treewidth.
struct ThinFit {
    width: usize,
    run: RecordedRun,
}

/// Fits of [`create_thin_data`] of increasing treewidth. The last is the complete network.
static THIN_FITS: LazyLock<[ThinFit; 3]> = LazyLock::new(|| {
    let directory = create_thin_data();
    [3, 5, 13].map(|width| {
        let arguments = format!("fit data.npy --graph thin --width {width} --edges all -o out");
        ThinFit { width, run: RecordedRun::new(&directory, &arguments) }
    })
});

/// A model with too many variables for an exact fit of its complete network.
static DENSE_MODEL: LazyLock<ExactModel> =
    LazyLock::new(|| create_ring_model(40, &[1, 2], 0.6).solve().unwrap());

/// Fits in `out` of all pairs of [`DENSE_MODEL`]: by the default engine, which is Monte Carlo, and
/// then by the approximate ones.
static DENSE_FITS: LazyLock<[RecordedRun; 3]> = LazyLock::new(|| {
    let directory = TestDirectory::with_binary_npy(sample_dense_model());
    ["", "--engine pseudolikelihood", "--engine bethe"].map(|options| {
        RecordedRun::new(&directory, &format!("fit data.npy --graph full {options} -o out"))
    })
});

/// Fits in `out` of [`sample_parity`] with products of three variables, each in another coding:
/// two searches, and then the complete model.
static PARITY_FITS: LazyLock<[RecordedRun; 3]> = LazyLock::new(|| {
    [(ZERO_ONE, "--edges 4"), (SPINS, "--criterion mdl"), (["1", "0"], "--graph full")].map(
        |(state_labels, options)| {
            let directory = TestDirectory::new();
            directory.write_binary_csv("data.csv", &sample_parity(), state_labels);
            let arguments = format!("fit data.csv --order 3 --pseudocount 0 {options} -o out");
            RecordedRun::new(&directory, &arguments)
        },
    )
});

/// Creates a ring in which each variable is coupled to those at `distances` after it, with
/// couplings of `magnitude` and random sign.
fn create_ring_model(variable_count: usize, distances: &[usize], magnitude: f64) -> IsingModel {
    let mut edges = Vec::new();
    for variable in 0..variable_count {
        for distance in distances {
            edges.push(Edge::new(variable, (variable + distance) % variable_count));
        }
    }
    let mut rng = create_rng(9, 0);
    let couplings =
        edges.iter().map(|_| if rng.random() { magnitude } else { -magnitude }).collect();
    IsingModel::new(vec![-0.7; variable_count], edges, couplings).unwrap()
}

fn create_thin_data() -> TestDirectory {
    let model = create_ring_model(THIN_VARIABLE_COUNT, &[1, 2, 5], 1.0).solve().unwrap();
    TestDirectory::with_binary_npy(model.sample(20_000, 1))
}

fn sample_dense_model() -> BinarySamples {
    DENSE_MODEL.sample(DENSE_SAMPLE_COUNT, 1)
}

/// Draws independent variables that are active with probability 1/2.
fn sample_uniform_bits(variable_count: usize, sample_count: usize) -> BinarySamples {
    BinarySamples::from_rows(variable_count, sample_count, |variable, words| {
        create_rng(3, variable as u64).fill(words)
    })
}

/// Returns four uniform independent bits, and a fifth that is the parity of bits 0 and 2.
fn sample_parity() -> BinarySamples {
    BinarySamples::from_fn(5, 1600, |variable, sample| {
        let get_bit = |index: usize| sample >> index & 1 == 1;
        if variable == 4 { get_bit(0) != get_bit(2) } else { get_bit(variable) }
    })
}

/// Reads the network of the fit in `out`.
fn read_network(directory: &TestDirectory) -> Vec<Edge> {
    let edges = directory.read_edges("out");
    edges.into_iter().map(|[first, second]| Edge::new(first, second)).collect()
}

/// Asserts that the gains in the tables `table_names` of `out` sum to the information of `summary`.
#[track_caller]
fn assert_gains_sum_to_information(
    directory: &TestDirectory,
    summary: &Value,
    table_names: &[&str],
) {
    let total_gain = table_names
        .iter()
        .flat_map(|name| directory.read_numbers(&format!("out/{name}.csv"), "gain_bits"))
        .sum();
    assert_close(total_gain, get_number(summary, "information_bits"), 1e-9);
}

#[test]
fn thin_width_2_equals_gsp() {
    let directory = create_thin_data();
    assert_eq!(
        directory
            .run_for_number("fit data.npy --graph thin --width 2 --edges all", "information_bits"),
        directory.run_for_number("fit data.npy --graph gsp --edges all", "information_bits")
    );
}

#[test]
fn saturated_thin_network_is_k_tree() {
    for ThinFit { width, run } in THIN_FITS.iter() {
        assert_eq!(run.summary["edges"], THIN_VARIABLE_COUNT * width - width * (width + 1) / 2);
        assert!(has_width_at_most(read_network(&run.restore_directory()), *width));
    }
}

#[test]
fn thin_fit_is_exact() {
    for ThinFit { run, .. } in THIN_FITS.iter() {
        let probabilities = run.restore_directory().enumerate_probabilities("out", [0.0, 1.0]);
        let entropy_bits = compute_entropy_bits(probabilities);
        assert_close(get_number(&run.summary, "entropy_bits"), entropy_bits, 1e-8);
        assert_eq!(run.summary["entropy_kind"], "exact");
        assert!(get_number(&run.summary, "max_constraint_error") < 1e-8);
    }
}

#[test]
fn thin_information_increases_with_width() {
    let arguments = "fit data.npy --graph thin --width 2 --edges all";
    let mut information = vec![create_thin_data().run_for_number(arguments, "information_bits")];
    information
        .extend(THIN_FITS.iter().map(|fit| get_number(&fit.run.summary, "information_bits")));
    assert!(information.is_sorted_by(|narrower, wider| narrower < wider), "{information:?}");
}

#[test]
fn thin_gains_sum_to_information() {
    for ThinFit { run, .. } in THIN_FITS.iter() {
        assert_gains_sum_to_information(&run.restore_directory(), &run.summary, &["edges"]);
    }
}

#[test]
fn every_thin_search_respects_width() {
    let directory = create_thin_data();
    for options in ["--search random", "--model gauss", "--search refine --edges 20", "--edges 9"] {
        directory.run_json(&format!("fit data.npy --width 3 {options} -o out"));
        let network = read_network(&directory);
        assert!(!network.is_empty(), "{options}");
        assert!(has_width_at_most(network, 3), "{options}");
    }
}

/// Asserts that a free search selects every edge of a ring model, and few others.
fn assert_free_search_recovers_ring(variable_count: usize) {
    let true_model = create_ring_model(variable_count, &[1, 3], 1.0);
    let directory = TestDirectory::with_binary_npy(true_model.solve().unwrap().sample(10_000, 1));
    let summary = directory.run_json("fit data.npy --graph free --criterion mdl -o out");
    let network = read_network(&directory);
    assert!(true_model.edges().iter().all(|edge| network.contains(edge)), "{summary}");
    assert!(network.len() <= true_model.edges().len() + variable_count / 5, "{summary}");
    assert_gains_sum_to_information(&directory, &summary, &["edges"]);
    assert_eq!(summary["engine"], "exact");
}

#[test]
fn enumerated_free_search_recovers_network() {
    assert_free_search_recovers_ring(12);
}

#[test]
fn sampled_free_search_recovers_network() {
    assert_free_search_recovers_ring(30);
}

#[test]
fn independent_variables_get_few_edges() {
    let directory = TestDirectory::with_binary_npy(sample_uniform_bits(24, 4000));
    for graph in ["thin", "free"] {
        let summary = directory.run_json(&format!("fit data.npy --graph {graph}"));
        assert!(get_number(&summary, "edges") <= 12.0, "{summary}");
        assert!(get_number(&summary, "held_out_information_bits") < 0.003, "{summary}");
    }
}

#[test]
fn free_search_falls_back_to_thin_when_chains_do_not_mix() {
    // Three assemblies of eight variables, each of which rarely differs from its assembly.
    let draw_uniform =
        |seed: usize, sample: usize| create_rng(seed as u64, sample as u64).random::<f64>();
    let samples = BinarySamples::from_fn(24, 5000, |variable, sample| {
        let is_assembly_active = draw_uniform(variable / 8, sample) < 0.3;
        let is_flipped = draw_uniform(9 + variable, sample) < 0.004;
        is_assembly_active != is_flipped
    });
    let directory = TestDirectory::with_binary_npy(samples);
    let summary = directory.run_json("fit data.npy --graph free --edges 60 --pseudocount 1");
    assert_eq!(summary["edges"], 60);
    assert_eq!(summary["entropy_kind"], "exact");
    assert_contains(&join_warnings(&summary), "Markov chains");
}

#[test]
fn parity_has_no_pairwise_information() {
    for run in PARITY_FITS.iter() {
        let directory = run.restore_directory();
        let information = directory.run_for_number("fit data.csv --graph full", "information_bits");
        assert_close(information, 0.0, 1e-9);
    }
}

#[test]
fn parity_has_one_bit_at_order_3() {
    for run in PARITY_FITS.iter() {
        assert_close(get_number(&run.summary, "information_bits"), 1.0, 1e-8);
        let score = run.restore_directory().run_json("score out data.csv");
        assert_close(get_number(&score, "description_length_bits"), 4.0, 1e-7);
    }
}

#[test]
fn search_selects_parity_triplet() {
    let [searches @ .., _complete_fit] = &*PARITY_FITS;
    for run in searches {
        let directory = run.restore_directory();
        assert_eq!(run.summary["edges"], 4);
        assert_eq!(directory.read_strings("out/products.csv", "indices")[0], "0 2 4");
        assert_gains_sum_to_information(&directory, &run.summary, &["edges", "products"]);
    }
}

#[test]
fn samples_of_parity_model_satisfy_parity() {
    for run in PARITY_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("sample out -n 500 -o drawn.csv");
        let score = directory.run_json("score out drawn.csv");
        assert_close(get_number(&score, "description_length_bits"), 4.0, 1e-7);
    }
}

#[test]
fn export_rejects_products() {
    let [.., complete_fit] = &*PARITY_FITS;
    complete_fit
        .restore_directory()
        .assert_usage_error("export out -o out.graphml", "products.csv");
}

#[test]
fn dense_fit_defaults_to_monte_carlo() {
    let [RecordedRun { summary, .. }, ..] = &*DENSE_FITS;
    assert_eq!(summary["engine"], "monte-carlo");
    assert_eq!(summary["entropy_kind"], "sampled");
    assert!(summary["entropy_error_bits"].is_f64(), "{summary}");
    assert!(get_number(summary, "rms_constraint_error") < 1.0, "{summary}");
}

#[test]
fn approximate_fit_has_no_entropy_error() {
    let [_monte_carlo_fit, approximate_fits @ ..] = &*DENSE_FITS;
    for (RecordedRun { summary, .. }, engine) in
        approximate_fits.iter().zip(["pseudolikelihood", "bethe"])
    {
        assert_eq!(summary["engine"], engine);
        assert_eq!(summary["entropy_kind"], "approximate");
        assert!(summary["entropy_error_bits"].is_null(), "{summary}");
        assert!(get_number(summary, "rms_constraint_error") < 2.0, "{summary}");
    }
}

#[test]
fn dense_score_matches_true_likelihood() {
    const PARAMETER_COUNT: f64 = 820.0;
    let true_likelihood = DENSE_MODEL.compute_mean_log_likelihood(&sample_dense_model()).unwrap();
    // Overfitting adds half a nat per parameter to the total log-likelihood.
    let expected = true_likelihood + 0.5 * PARAMETER_COUNT / DENSE_SAMPLE_COUNT as f64;
    for run in DENSE_FITS.iter() {
        let score = run.restore_directory().run_json("score out data.npy");
        let standard_error = get_number(&score, "log_likelihood_error_nats");
        assert!(standard_error > 0.0);
        let tolerance = 0.003 + 4.0 * standard_error;
        assert_close(get_number(&score, "mean_log_likelihood_nats"), expected, tolerance);
    }
}

#[test]
fn dense_samples_have_model_entropy() {
    for run in DENSE_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("sample out -n 30000 -o drawn.npy");
        assert_close(
            directory.run_for_number("score out drawn.npy", "description_length_bits"),
            get_number(&run.summary, "entropy_bits"),
            0.1,
        );
    }
}

#[test]
fn dense_model_predicts_true_correlations() {
    let expected = DENSE_MODEL.compute_correlations(5).unwrap();
    for run in DENSE_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("predict out -o correlations.csv");
        assert_all_close(&directory.read_numbers("correlations.csv", "5"), &expected, 0.03);
    }
}

#[test]
fn unconverged_fit_is_flagged() {
    // The variables almost always agree, so chains cannot move between the two modes.
    let samples = BinarySamples::from_fn(12, 6000, |variable, sample| {
        (sample % 7 < 2) != (sample % 240 == 20 * variable)
    });
    let directory = TestDirectory::with_binary_npy(samples);
    let output = directory.run_command(
        "fit data.npy --graph full --engine monte-carlo --pseudocount 0 --json -o out",
    );
    assert_eq!(output.status.code(), Some(1));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["stop_reason"], "not_converged");
    assert_eq!(summary["entropy_kind"], "approximate");
    let score = directory.run_json("score out data.npy");
    assert_contains(&join_warnings(&score), "not a model of the data");
}

#[test]
fn infeasible_options_are_rejected() {
    let directory = TestDirectory::with_binary_npy(sample_uniform_bits(60, 200));
    for (options, expected) in [
        ("--graph thin --width 40", " GB"),
        ("--graph gsp --width 3", "--graph thin"),
        ("--graph thin --width 3 --edges 175", "at most 174"),
        ("--order 3", "at most 25 variables"),
        ("--graph full --engine exact", "too dense"),
        ("--graph free --search refine", "at most 20 variables"),
        ("--model gauss --engine tap", "--engine does not apply to Gaussian models"),
    ] {
        directory.assert_usage_error(&format!("fit data.npy {options}"), expected);
    }
}
