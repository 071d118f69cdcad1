//! `minimax predict` and `minimax export` on networks.

use crate::support::assertions::{
    assert_all_close, assert_close, assert_contains, assert_not_contains,
};
use crate::support::binary_data::{SPINS, compute_correlation, get_state_index, sample_population};
use crate::support::directory::TestDirectory;

const ISING_VARIABLE_COUNT: usize = 5;
const ISING_SAMPLE_COUNT: usize = 800;

/// Fits in `out` the Gaussian chain `a`–`b`–`<c>` with correlations of 0.6, and an isolated
/// variable. `point.csv` has one sample, with its columns permuted.
fn fit_gaussian_chain() -> TestDirectory {
    let matrix = "a,b,<c>,alone\n1,0.6,0,0\n0.6,1,0.6,0\n0,0.6,1,0\n0,0,0,4\n";
    let directory = TestDirectory::with_file("matrix.csv", matrix);
    directory.write_file("point.csv", "alone,b,a,<c>\n5,2,1,0\n");
    directory.run_json("fit matrix.csv --covariance --edges 2 -o out");
    directory
}

/// Fits in `out` an Ising model of `spins.csv`, which has spin coding.
fn fit_ising_model() -> TestDirectory {
    let directory = TestDirectory::new();
    let samples = sample_population(ISING_VARIABLE_COUNT, ISING_SAMPLE_COUNT);
    directory.write_binary_csv("spins.csv", &samples, SPINS);
    directory.run_json("fit spins.csv --edges 5 -o out");
    directory
}

#[test]
fn gaussian_predicts_indirect_correlation() {
    let directory = fit_gaussian_chain();
    directory.run_json("predict out -o correlations.csv");
    assert_close(directory.read_numbers("correlations.csv", "a")[2], 0.36, 1e-12);
}

#[test]
fn gaussian_predicts_conditional_means() {
    let directory = fit_gaussian_chain();
    directory.run_json("predict out point.csv -o means.csv");
    for (name, expected) in [("a", 1.2), ("b", 0.6 / 1.36), ("alone", 0.0)] {
        assert_all_close(&directory.read_numbers("means.csv", name), &[expected], 1e-12);
    }
}

#[test]
fn gaussian_exports_precision_matrix() {
    let directory = fit_gaussian_chain();
    directory.run_json("export out -o precision.csv");
    let expected = [1.0, -0.6, 0.0, 0.0].map(|numerator| numerator / 0.64);
    assert_all_close(&directory.read_numbers("precision.csv", "a"), &expected, 1e-12);
}

#[test]
fn gaussian_edges_have_partial_correlations() {
    let actual = fit_gaussian_chain().read_numbers("out/edges.csv", "partial_correlation");
    assert_all_close(&actual, &[0.6 / 1.36_f64.sqrt(); 2], 1e-12);
}

#[test]
fn graphml_has_whole_network() {
    let directory = fit_gaussian_chain();
    directory.run_json("export out -o network.graphml");
    let graphml = directory.read_text("network.graphml");
    assert_eq!(graphml.matches("<node ").count(), 4);
    assert_eq!(graphml.matches("<edge ").count(), 2);
}

#[test]
fn graphml_escapes_names() {
    let directory = fit_gaussian_chain();
    directory.run_json("export out -o network.graphml");
    let graphml = directory.read_text("network.graphml");
    assert_contains(&graphml, "&lt;c&gt;");
    assert_not_contains(&graphml, "<c>");
}

#[test]
fn predict_rejects_input_as_output() {
    fit_gaussian_chain().assert_usage_error("predict out point.csv -o point.csv", "both an input");
}

#[test]
fn ising_correlations_match_enumeration() {
    let directory = fit_ising_model();
    directory.run_json("predict out -o correlations.csv");
    let probabilities = directory.enumerate_probabilities("out", [-1.0, 1.0]);
    let expected: Vec<f64> = (0..ISING_VARIABLE_COUNT)
        .map(|variable| compute_correlation(&probabilities, 2, variable))
        .collect();
    assert_all_close(&directory.read_numbers("correlations.csv", "n2"), &expected, 1e-10);
}

#[test]
fn ising_conditional_probabilities_match_enumeration() {
    const VARIABLE_MASK: usize = 1 << 2;
    let directory = fit_ising_model();
    directory.run_json("predict out spins.csv -o probabilities.csv");
    let samples = sample_population(ISING_VARIABLE_COUNT, ISING_SAMPLE_COUNT);
    let probabilities = directory.enumerate_probabilities("out", [-1.0, 1.0]);
    let compute_conditional = |sample: usize| {
        let state = get_state_index(&samples, sample);
        let active_probability = probabilities[state | VARIABLE_MASK];
        active_probability / (active_probability + probabilities[state & !VARIABLE_MASK])
    };
    let expected: Vec<f64> = (0..ISING_SAMPLE_COUNT).map(compute_conditional).collect();
    assert_all_close(&directory.read_numbers("probabilities.csv", "n2"), &expected, 1e-12);
}

#[test]
fn ising_exports_coupling_matrix() {
    let directory = fit_ising_model();
    directory.run_json("export out -o couplings.csv");
    let [column, row] = directory.read_edges("out")[0];
    assert_eq!(
        directory.read_numbers("couplings.csv", &format!("n{column}"))[row],
        directory.read_numbers("out/edges.csv", "coupling")[0]
    );
}
