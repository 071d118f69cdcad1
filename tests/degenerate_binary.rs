//! Ising fits of autocorrelated, constant, rare, duplicated and very small or large binary data.

use std::sync::LazyLock;

use minimax_entropy::BinarySamples;

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::binary_data::{
    SPINS, ZERO_ONE, get_state_index, sample_autocorrelated_neurons, sample_population,
    sample_population_with_seed,
};
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_first_warning, get_number, get_strings};

/// Saturated fits in `out` of 8 variables, of which `n0` is always silent and `n7` always active.
/// The last fit is unsmoothed.
static CONSTANT_VARIABLE_FITS: LazyLock<[RecordedRun; 3]> = LazyLock::new(|| {
    let base = sample_population(6, 400);
    let samples = BinarySamples::from_fn(8, 400, |variable, sample| match variable {
        0 => false,
        7 => true,
        _ => base.is_active(variable - 1, sample),
    });
    let directory = TestDirectory::with_binary_csv(&samples);
    ["", "--search random", "--search refine --pseudocount 0"].map(|options| {
        RecordedRun::new(&directory, &format!("fit data.csv --edges all {options} -o out"))
    })
});

fn create_autocorrelated_data() -> TestDirectory {
    TestDirectory::with_binary_npy(sample_autocorrelated_neurons(1000, 5000))
}

/// Creates `data.csv` with 4 variables, and `duplicates.csv`, which adds a copy and a complement of
/// `n1`.
fn create_duplicate_data() -> TestDirectory {
    let base = sample_population(4, 600);
    let samples = BinarySamples::from_fn(6, 600, |variable, sample| match variable {
        4 => base.is_active(1, sample),
        5 => !base.is_active(1, sample),
        _ => base.is_active(variable, sample),
    });
    let directory = TestDirectory::with_binary_csv(&base);
    directory.write_binary_csv("duplicates.csv", &samples, ZERO_ONE);
    directory
}

/// Creates `spins.csv`, with three spins that are uniform over the six states where they differ.
fn create_frustrated_spins() -> TestDirectory {
    let samples = BinarySamples::from_fn(3, 600, |spin, sample| (1 + sample % 6) >> spin & 1 == 1);
    let directory = TestDirectory::new();
    directory.write_binary_csv("spins.csv", &samples, SPINS);
    directory
}

#[test]
fn autocorrelated_independent_neurons_get_few_edges() {
    assert!(create_autocorrelated_data().run_for_number("fit data.npy", "edges") <= 5.0);
}

#[test]
fn held_out_information_exposes_autocorrelation_overfit() {
    let summary =
        create_autocorrelated_data().run_json("fit data.npy --graph tree --edges all --held-out");
    assert!(get_number(&summary, "share_of_independent_entropy") > 0.03);
    assert!(get_number(&summary, "held_out_information_bits") < 0.0);
}

#[test]
fn cross_validation_tolerates_sorted_rows() {
    let samples = sample_population(30, 4000);
    let mut order: Vec<usize> = (0..4000).collect();
    order.sort_by_key(|&sample| get_state_index(&samples, sample).count_ones());
    let sorted_samples = BinarySamples::from_fn(30, 4000, |variable, sample| {
        samples.is_active(variable, order[sample])
    });
    let directory = TestDirectory::with_binary_csv(&samples);
    directory.write_binary_npy("sorted.npy", sorted_samples);
    let saturated_bits = directory.run_for_number("fit data.csv --edges all", "information_bits");
    let summary = directory.run_json("fit sorted.npy");
    // The selected size keeps most of the information, and the held-out value does not exceed it.
    assert!(get_number(&summary, "information_bits") > 0.75 * saturated_bits);
    let held_out_bits = get_number(&summary, "held_out_information_bits");
    assert!((0.5 * saturated_bits..saturated_bits).contains(&held_out_bits), "{summary}");
}

#[test]
fn constant_variables_are_named() {
    // The unsmoothed fit also warns that it is on the boundary.
    for (run, warning_count) in CONSTANT_VARIABLE_FITS.iter().zip([1, 1, 2]) {
        let warnings = get_strings(&run.summary, "warnings");
        assert!(warnings[0].ends_with("`n0`, `n7`"), "{warnings:?}");
        assert_eq!(warnings.len(), warning_count, "{warnings:?}");
    }
}

#[test]
fn constant_variables_are_kept_without_edges() {
    for run in CONSTANT_VARIABLE_FITS.iter() {
        let directory = run.restore_directory();
        assert_eq!(run.summary["edges"], 9);
        assert!(directory.read_edges("out").iter().all(|&[first, second]| first > 0 && second < 7));
        assert_eq!(directory.read_numbers("out/variables.csv", "field").len(), 8);
    }
}

#[test]
fn constant_variables_are_sampled_as_constants() {
    for run in CONSTANT_VARIABLE_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("sample out -n 20 -o drawn.csv");
        assert_eq!(directory.read_strings("drawn.csv", "n0"), ["0"; 20]);
        assert_eq!(directory.read_strings("drawn.csv", "n7"), ["1"; 20]);
    }
}

#[test]
fn rare_exclusive_variables_have_negative_couplings() {
    for event_count in [1, 5] {
        let period = 1000 / event_count;
        let samples =
            BinarySamples::from_fn(3, 1000, |variable, sample| sample % period == variable);
        let directory = TestDirectory::with_binary_csv(&samples);
        for options in ["", "--pseudocount 0", "--pseudocount 0.1", "--pseudocount 500"] {
            directory.run_json(&format!("fit data.csv --edges all {options} -o out"));
            let couplings = directory.read_numbers("out/edges.csv", "coupling");
            assert_eq!(couplings.len(), 3);
            assert!(couplings.iter().all(|&coupling| coupling < 0.0), "{couplings:?}");
        }
    }
}

#[test]
fn duplicate_variables_are_named() {
    let summary = create_duplicate_data().run_json("fit duplicates.csv");
    let warning = get_first_warning(&summary);
    assert!(warning.ends_with("`n1`, `n4`, `n5`"), "{warning}");
}

#[test]
fn duplicate_variables_have_bounded_couplings() {
    let directory = create_duplicate_data();
    directory.run_json("fit duplicates.csv -o out");
    let couplings = directory.read_numbers("out/edges.csv", "coupling");
    assert!(couplings.len() >= 2, "{couplings:?}");
    assert!(couplings.iter().all(|coupling| coupling.abs() < 15.0), "{couplings:?}");
}

#[test]
fn unsmoothed_duplicates_add_no_entropy() {
    let directory = create_duplicate_data();
    let fit_entropy = |file_name: &str| {
        let arguments = format!("fit {file_name} --graph tree --edges all --pseudocount 0 -o out");
        directory.run_for_number(&arguments, "entropy_bits")
    };
    let expected = fit_entropy("data.csv");
    assert_close(fit_entropy("duplicates.csv"), expected, 1e-12);
    let score = directory.run_json("score out duplicates.csv");
    assert_close(get_number(&score, "description_length_bits"), expected, 1e-8);
}

#[test]
fn boundary_fit_has_exact_entropy() {
    let summary = create_frustrated_spins().run_json("fit spins.csv --edges all --pseudocount 0");
    assert_close(get_number(&summary, "entropy_bits"), 6_f64.log2(), 1e-12);
    assert_eq!(summary["entropy_kind"], "exact");
    assert_contains(get_first_warning(&summary), "boundary");
}

#[test]
fn boundary_fit_never_samples_excluded_states() {
    let directory = create_frustrated_spins();
    directory.run_json("fit spins.csv --edges all --pseudocount 0 -o out");
    directory.run_json("sample out -n 2000 -o drawn.csv");
    let rows = directory.read_rows("drawn.csv");
    assert_eq!(rows.len(), 2000);
    assert!(rows.iter().all(|row| row["n0"] != row["n1"] || row["n1"] != row["n2"]));
}

#[test]
fn smoothing_avoids_boundary_warning() {
    let summary = create_frustrated_spins().run_json("fit spins.csv --edges all");
    assert!(get_strings(&summary, "warnings").is_empty(), "{summary}");
}

#[test]
fn fit_is_independent_of_coding() {
    let samples = sample_population(25, 700);
    let directory = TestDirectory::with_binary_csv(&samples);
    let expected_bits = directory.run_for_number("fit data.csv -o expected", "entropy_bits");
    for state_labels in
        [SPINS, ["1", "2"], ["FALSE", "TRUE"], ["no", "yes"], ["0.0", "1.0"], ["1", "0"]]
    {
        directory.write_binary_csv("coded.csv", &samples, state_labels);
        let actual_bits = directory.run_for_number("fit coded.csv -o actual", "entropy_bits");
        assert_eq!(actual_bits, expected_bits, "{state_labels:?}");
        assert_eq!(directory.read_edges("actual"), directory.read_edges("expected"));
    }
}

#[test]
fn counts_beyond_16_bits_are_exact() {
    let samples = sample_population_with_seed(5, 500, 4);
    let repeated_samples = samples.select(&[0, 1, 2, 3, 4], &vec![0..500; 5000]);
    let directory = TestDirectory::with_binary_npy(samples);
    directory.write_binary_npy("repeated.npy", repeated_samples);
    assert_close(
        directory
            .run_for_number("fit repeated.npy --edges all --pseudocount 0", "information_bits"),
        directory.run_for_number("fit data.npy --edges all --pseudocount 0", "information_bits"),
        1e-12,
    );
}

#[test]
fn minimal_tables_are_fitted() {
    for (table, max_edge_count) in [
        ("a\n0\n1\n", 0.0),
        ("a,b\n0,1\n0,1\n", 0.0),
        ("a,b\n0,1\n1,1\n1,0\n", 1.0),
        ("a,b,c\n0,1,1\n1,0,1\n", 1.0),
    ] {
        let directory = TestDirectory::with_file("data.csv", table);
        let count_edges = |options: &str| {
            directory.run_for_number(&format!("fit data.csv {options} -o out"), "edges")
        };
        for options in ["", "--pseudocount 0", "--search refine", "--search random"] {
            assert!(count_edges(options) <= max_edge_count, "{table}{options}");
            assert_eq!(
                count_edges(&format!("--edges all {options}")),
                max_edge_count,
                "{table}{options}"
            );
        }
    }
}
