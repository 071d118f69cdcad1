//! Gaussian fits and searches of well-conditioned samples and covariance matrices.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use maxent_core::{Edge, RealSamples, Silent};
use maxent_gauss::Correlations;

use crate::support::assertions::assert_close;
use crate::support::directory::TestDirectory;
use crate::support::gaussian_data::{list_planted_edges, sample_planted_gaussian};
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::get_number;

/// A fit in `out` of [`LARGE_SAMPLES`], with its options.
struct LargeFit {
    options: &'static str,
    run: RecordedRun,
}

/// Samples of enough variables that the search estimates gains and adds edges in batches.
static LARGE_SAMPLES: LazyLock<RealSamples> = LazyLock::new(|| sample_planted_gaussian(50, 300));

/// A fit for each kind of search.
static LARGE_FITS: LazyLock<[LargeFit; 6]> = LazyLock::new(|| {
    let directory = TestDirectory::with_real_csv(LARGE_SAMPLES.clone());
    [
        "--edges all",
        "--edges 200 --search random",
        "--edges 60 --search refine",
        "--graph tree --edges all",
        "--graph gsp --edges 70",
        "",
    ]
    .map(|options| {
        let run = RecordedRun::new(&directory, &format!("fit data.csv {options} -o out"));
        LargeFit { options, run }
    })
});

/// Reads the edges of the fit in `out`, in the order of their selection.
fn read_path(directory: &TestDirectory) -> Vec<Edge> {
    let edges = directory.read_edges("out");
    edges.into_iter().map(|[first, second]| Edge::new(first, second)).collect()
}

/// Fits the network `edges` with the engine alone, and returns its information in nats.
fn compute_information(correlations: &Correlations, edges: &[Edge]) -> f64 {
    maxent_gauss::fit(correlations, edges, &Silent).unwrap().information_nats
}

/// Creates `data.csv` with samples of 12 variables, `scaled.csv` with each variable in another
/// unit, and `matrix.csv` with their covariance matrix times 10⁻¹².
fn create_equivalent_inputs() -> TestDirectory {
    const VARIABLE_COUNT: usize = 12;
    const SAMPLE_COUNT: usize = 500;
    let samples = sample_planted_gaussian(VARIABLE_COUNT, SAMPLE_COUNT);
    let scaled = RealSamples::from_fn(VARIABLE_COUNT, SAMPLE_COUNT, |variable, sample| {
        samples.row(variable)[sample] * 10_f64.powi(3 * variable as i32 - 15)
    });
    let iter_deviations = |variable: usize| {
        let mean = samples.compute_statistics(variable).mean;
        samples.row(variable).iter().map(move |value| value - mean)
    };
    let divisor = SAMPLE_COUNT as f64 * 1e12;
    let matrix = RealSamples::from_fn(VARIABLE_COUNT, VARIABLE_COUNT, |row, column| {
        iter_deviations(row)
            .zip(iter_deviations(column))
            .map(|(left, right)| left * right / divisor)
            .sum()
    });
    let directory = TestDirectory::with_real_csv(samples);
    directory.write_real_csv("scaled.csv", scaled);
    directory.write_real_csv("matrix.csv", matrix);
    directory
}

/// Asserts that fitting `arguments` gives the network and the information of `data.csv` under MDL.
#[track_caller]
fn assert_matches_sample_fit(arguments: &str) {
    let directory = create_equivalent_inputs();
    assert_close(
        directory.run_for_number(&format!("fit {arguments} -o actual"), "information_bits"),
        directory.run_for_number("fit data.csv --criterion mdl -o expected", "information_bits"),
        1e-9,
    );
    assert_eq!(directory.read_edges("actual"), directory.read_edges("expected"));
}

#[test]
fn planted_network_is_recovered_exactly() {
    let directory = TestDirectory::with_real_csv(sample_planted_gaussian(60, 4000));
    for options in ["--criterion mdl", "--criterion mdl --search refine", "--edges 79"] {
        directory.run_json(&format!("fit data.csv {options} -o out"));
        let mut edges = directory.read_edges("out");
        edges.sort_unstable();
        assert_eq!(edges, list_planted_edges(60), "{options}");
    }
}

#[test]
fn held_out_size_covers_planted_network() {
    let directory = TestDirectory::with_real_csv(sample_planted_gaussian(60, 4000));
    assert!(directory.run_for_number("fit data.csv -o out", "edges") < 90.0);
    let edges = directory.read_edges("out");
    assert!(list_planted_edges(60).iter().all(|edge| edges.contains(edge)), "{edges:?}");
}

#[test]
fn small_greedy_path_adds_best_edge() {
    let samples = sample_planted_gaussian(8, 12);
    let directory = TestDirectory::with_real_csv(samples.clone());
    directory.run_json("fit data.csv --edges all -o out");
    let correlations = Correlations::from_samples(&samples).unwrap();
    let path = read_path(&directory);
    let curve = directory.read_numbers("out/curve.csv", "information_bits");
    assert_eq!(path.len(), 28);
    for edge_count in 0..path.len() {
        let (selected, candidates) = path.split_at(edge_count);
        let max_information = candidates
            .iter()
            .map(|&candidate| {
                compute_information(&correlations, &[selected, &[candidate]].concat())
            })
            .fold(0.0, f64::max);
        assert_close(curve[edge_count + 1] * LN_2, max_information, 1e-9);
    }
}

#[test]
fn gains_sum_to_information() {
    for LargeFit { run, .. } in LARGE_FITS.iter() {
        let gains = run.restore_directory().read_numbers("out/edges.csv", "gain_bits");
        assert_close(gains.iter().sum(), get_number(&run.summary, "information_bits"), 1e-10);
    }
}

#[test]
fn information_matches_refit() {
    let correlations = Correlations::from_samples(&LARGE_SAMPLES).unwrap();
    for LargeFit { run, .. } in LARGE_FITS.iter() {
        let expected = compute_information(&correlations, &read_path(&run.restore_directory()));
        assert_close(get_number(&run.summary, "information_bits") * LN_2, expected, 1e-9);
    }
}

#[test]
fn training_score_equals_entropy() {
    for LargeFit { run, .. } in LARGE_FITS.iter() {
        let score = run.restore_directory().run_json("score out data.csv");
        let entropy_bits = get_number(&run.summary, "entropy_bits");
        assert_close(get_number(&score, "description_length_bits"), entropy_bits, 1e-6);
    }
}

#[test]
fn curve_matches_refits_of_path_prefixes() {
    let correlations = Correlations::from_samples(&LARGE_SAMPLES).unwrap();
    // The GSP networks of different sizes are not nested.
    for LargeFit { run, .. } in LARGE_FITS.iter().filter(|fit| !fit.options.contains("gsp")) {
        let directory = run.restore_directory();
        let path = read_path(&directory);
        let edge_counts = directory.read_numbers("out/curve.csv", "edges");
        let curve = directory.read_numbers("out/curve.csv", "information_bits");
        for (edge_count, information_bits) in edge_counts.into_iter().zip(curve).step_by(7) {
            if let Some(prefix) = path.get(..edge_count as usize) {
                assert_close(
                    information_bits * LN_2,
                    compute_information(&correlations, prefix),
                    1e-4,
                );
            }
        }
    }
}

#[test]
fn output_is_independent_of_thread_count() {
    let directory = TestDirectory::with_real_csv(sample_planted_gaussian(270, 400));
    for options in ["--edges 300", "--columns n0,n1,n2,n3,n4,n5,n6,n7,n8,n9 --search refine"] {
        let collect_outputs = |thread_count: usize| {
            directory.run_json(&format!("fit data.csv {options} --threads {thread_count} -o out"));
            directory.run_json(&format!("sample out -n 600 -o drawn.csv --threads {thread_count}"));
            directory.read_fit_outputs("out").concat() + &directory.read_text("drawn.csv")
        };
        assert!(collect_outputs(1) == collect_outputs(5), "{options}");
    }
}

#[test]
fn fit_is_scale_invariant() {
    assert_matches_sample_fit("scaled.csv --criterion mdl");
}

#[test]
fn covariance_fit_matches_sample_fit() {
    assert_matches_sample_fit("matrix.csv --covariance --samples 500");
}

#[test]
fn drop_applies_to_covariance_matrix() {
    let directory = create_equivalent_inputs();
    assert_close(
        directory.run_for_number(
            "fit matrix.csv --covariance --drop n3 --graph full",
            "information_bits",
        ),
        directory.run_for_number("fit data.csv --drop n3 --graph full", "information_bits"),
        1e-9,
    );
}

#[test]
fn complete_network_has_total_information() {
    let summary = create_equivalent_inputs().run_json("fit data.csv --drop n3 --graph full");
    assert_close(get_number(&summary, "share_of_total_information"), 1.0, 1e-12);
}

#[test]
fn invalid_covariance_is_diagnosed() {
    for (matrix, expected) in [
        ("0,1.3,0.2\n1.3,0,0.1\n0.2,0.1,0\n", "Fisher z"),
        ("1,1.3,0.2\n1.3,1,0.1\n0.2,0.1,1\n", "Fisher z"),
        ("1,0.5,0.2\n0.4,1,0.1\n0.2,0.1,1\n", "not symmetric"),
        ("1,0.9,-0.9\n0.9,1,0.9\n-0.9,0.9,1\n", "negative eigenvalue"),
        ("1,0.5\n0.5,1\n0.2,0.1\n", "square"),
    ] {
        let directory = TestDirectory::with_file("matrix.csv", matrix);
        directory.assert_usage_error("fit matrix.csv --covariance --edges 1", expected);
    }
}

#[test]
fn invalid_covariance_options_are_rejected() {
    let directory = TestDirectory::with_file("matrix.csv", "1,0.5,0.2\n0.5,1,0.1\n0.2,0.1,1\n");
    for (options, expected) in [
        ("--edges 1", "--covariance"),
        ("--covariance", "number of samples; use --samples T, or use --edges M"),
        ("--covariance --samples 9 --criterion held-out", "no samples"),
    ] {
        directory.assert_usage_error(&format!("fit matrix.csv {options}"), expected);
    }
}

#[test]
fn borderline_covariance_is_accepted() {
    let rounded_matrix = "1,0.501,0.2\n0.5,1,0.1\n0.2,0.1,1\n";
    let singular_matrix = "1,0.5,-0.5\n0.5,1,0.5\n-0.5,0.5,1\n";
    let two_valued_matrix = "1,0.5,0.5\n0.5,1,0.5\n0.5,0.5,1\n";
    for matrix in [rounded_matrix, singular_matrix, two_valued_matrix] {
        let directory = TestDirectory::with_file("matrix.csv", matrix);
        assert_eq!(directory.run_json("fit matrix.csv --covariance --edges 2")["edges"], 2);
    }
}
