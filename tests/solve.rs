//! `minimax solve`, and the operations on its models.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use serde_json::json;

use crate::support::assertions::{assert_all_close, assert_close, assert_contains};
use crate::support::binary_data::compute_entropy_bits;
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_number, join_warnings};

/// The faces of a die, their squares, and 10 rolls with a mean of 4.5.
const DIE: &str = "face,square,rolls\n1,1,1\n2,4,1\n3,9,0\n4,16,1\n5,25,4\n6,36,3\n";
/// The maximum entropy of a die with a mean of 4.5.
const DIE_ENTROPY_BITS: f64 = 1.613_581_098_153_829 / LN_2;
/// The multiplier of the face value in that distribution.
const DIE_MULTIPLIER: f64 = 0.371_048_938_081_033;

/// Models in `out` of the die's rolls: with a given feature, and tuned in each family. The last
/// family is linear.
static DIE_FITS: LazyLock<[RecordedRun; 3]> = LazyLock::new(|| {
    ["--drop square", "--family squared --keep-means --drop square", "--family linear"].map(
        |options| {
            RecordedRun::new(
                &create_die(),
                &format!("solve die.csv --counts rolls {options} -o out"),
            )
        },
    )
});

fn create_die() -> TestDirectory {
    TestDirectory::with_file("die.csv", DIE)
}

/// Creates `units.csv`, with a die's faces in two extreme units and their parity in a third.
fn create_rescaled_die() -> TestDirectory {
    let rows: String =
        (1..=6).map(|face| format!("{face}e-15,{face}e15,{}e12\n", face % 2)).collect();
    TestDirectory::with_file("units.csv", format!("tiny,huge,odd\n{rows}"))
}

/// Returns the values of three spins, one for each bit of `state`.
fn decode_spins(state: i32) -> [f64; 3] {
    [0, 1, 2].map(|spin| f64::from(state >> spin & 1) * 2.0 - 1.0)
}

/// Creates `spins.csv` with the distribution of the paper's equation 14, after an index column.
fn create_three_spins() -> TestDirectory {
    let mut table = String::from("state,x1x2,x1x3,x2x3,p\n");
    for state in 0..8 {
        let [x1, x2, x3] = decode_spins(state);
        let weight = (3.0 * x1 * x2 - 2.0 * x2 * x3 + x1 * x3).exp();
        table += &format!("{state},{},{},{},{weight}\n", x1 * x2, x1 * x3, x2 * x3);
    }
    TestDirectory::with_file("spins.csv", table)
}

/// Creates `table.csv`, in which `decoy` is the best single feature, but `up` and `down` together
/// have all the information.
fn create_greedy_counterexample() -> TestDirectory {
    let mut table = String::from("up,down,decoy,n\n");
    for state in 0..8 {
        let [x1, x2, x3] = decode_spins(state);
        table += &format!("{},{},{},{}\n", x1 + 0.2 * x2, x1 - 0.2 * x2, x2 + x3, x2.exp());
    }
    TestDirectory::with_file("table.csv", table)
}

/// Solves in `out` a table with state labels, a prior and a row with a missing value.
fn solve_sites() -> TestDirectory {
    let table = "name,wet,area,note\n=a,1,1,x\ngone,NA,5,y\nb,1,3,z\nc,0,2,x\nd,0,0,y\n";
    let directory = TestDirectory::with_file("sites.csv", table);
    directory.run_json("solve sites.csv --target wet=0.2 --prior area --missing drop -o out");
    directory
}

#[test]
fn die_solution_matches_reference() {
    let directory = create_die();
    directory.write_file("headerless.txt", "1\n2\n3\n4\n5\n6\n");
    directory.write_file("offset.txt", "11\n12\n13\n14\n15\n16\n");
    for arguments in [
        "die.csv --target face=4.5",
        "die.csv --counts rolls --columns face",
        "die.csv --counts rolls --drop square",
        "headerless.txt --target 0=9/2",
        "offset.txt --target 0=14.5",
    ] {
        let summary = directory.run_json(&format!("solve {arguments} -o out"));
        assert_close(get_number(&summary, "entropy_bits"), DIE_ENTROPY_BITS, 1e-12);
        let multipliers = directory.read_numbers("out/features.csv", "multiplier");
        assert_all_close(&multipliers, &[DIE_MULTIPLIER], 1e-12);
        let probabilities = directory.read_numbers("out/states.csv", "probability");
        assert_close(compute_entropy_bits(probabilities), DIE_ENTROPY_BITS, 1e-12);
        assert_eq!(summary["stop_reason"], "converged");
        assert_eq!(summary["warnings"], json!([]));
    }
}

#[test]
fn infeasible_target_reports_range() {
    create_die().assert_usage_error(
        "solve die.csv --target face=6.5",
        "infeasible: the feasible range is 1 to 6",
    );
}

#[test]
fn jointly_infeasible_target_reports_conditional_range() {
    create_die().assert_usage_error(
        "solve die.csv --target face=4.5 square=15",
        "`face`, the feasible range is 20.5 to 25.5",
    );
}

#[test]
fn boundary_target_gives_point_mass() {
    let directory = create_die();
    let summary = directory.run_json("solve die.csv --target face=6 -o out");
    assert_eq!(summary["stop_reason"], "boundary");
    assert_eq!(get_number(&summary, "entropy_bits"), 0.0);
    assert_eq!(
        directory.read_numbers("out/states.csv", "probability"),
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn consistent_dependent_target_causes_warning() {
    let summary =
        create_rescaled_die().run_json("solve units.csv --target tiny=4.5e-15 huge=4.5e15");
    assert_contains(&join_warnings(&summary), "dependent");
    assert_contains(&join_warnings(&summary), "`huge`");
    assert_close(get_number(&summary, "entropy_bits"), DIE_ENTROPY_BITS, 1e-12);
}

#[test]
fn inconsistent_dependent_target_is_rejected() {
    create_rescaled_die().assert_usage_error(
        "solve units.csv --target tiny=4.5e-15 huge=4e15",
        "linear function of `tiny`",
    );
}

#[test]
fn extreme_units_do_not_imply_dependence() {
    let summary = create_rescaled_die().run_json("solve units.csv --target tiny=4.5e-15 odd=5e11");
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn index_column_causes_warning() {
    let summary = create_three_spins().run_json("solve spins.csv --counts p --search exact");
    assert_contains(&join_warnings(&summary), "`state` numbers the rows");
}

#[test]
fn three_spin_frontier_matches_paper() {
    let directory = create_three_spins();
    let summary = directory.run_json("solve spins.csv --counts p --search exact -o out");
    let curve = directory.read_numbers("out/curve.csv", "entropy_bits");
    assert_all_close(&curve, &[3.0, 2.117_844, 1.639_526, 1.636_919], 1e-6);
    assert_close(get_number(&summary, "divergence_bits"), 0.0, 1e-10);
}

#[test]
fn size_options_select_best_pair() {
    let directory = create_three_spins();
    for (options, guarantee) in [
        ("--features 2", "none"),
        ("--features 2 --search exact", "optimal"),
        ("--max-entropy 1.7 --search exact", "optimal"),
        ("--min-information 1 --search refine", "none"),
    ] {
        let summary = directory.run_json(&format!("solve spins.csv --counts p {options} -o out"));
        assert_eq!(summary["selected"], json!(["x1x2", "x2x3"]), "{options}");
        assert_eq!(summary["guarantee"], guarantee, "{options}");
        assert_close(get_number(&summary, "description_length_bits"), 1.639_526, 1e-6);
        let gains = directory.read_numbers("out/features.csv", "gain_bits");
        assert_close(gains.iter().sum(), get_number(&summary, "information_bits"), 1e-12);
    }
}

#[test]
fn unreachable_entropy_reports_minimum() {
    create_three_spins()
        .assert_usage_error("solve spins.csv --counts p --max-entropy 1.6", "1.636919");
}

#[test]
fn exact_search_finds_optimum_that_greedy_misses() {
    let directory = create_greedy_counterexample();
    let summary = directory.run_json("solve table.csv --counts n --features 2 --search exact");
    assert_eq!(summary["guarantee"], "optimal");
    assert_close(get_number(&summary, "divergence_bits"), 0.0, 1e-10);
}

#[test]
fn certify_bounds_suboptimal_greedy_result() {
    let directory = create_greedy_counterexample();
    let summary = directory.run_json("solve table.csv --counts n --features 2 --certify");
    assert_eq!(summary["selected"][0], "decoy");
    assert_eq!(summary["guarantee"], "factor");
    let optimal_bits = directory.run_for_number(
        "solve table.csv --counts n --features 2 --search exact",
        "information_bits",
    );
    let fraction = get_number(&summary, "information_bits") / optimal_bits;
    assert_close(get_number(&summary, "guarantee_factor"), fraction, 1e-8);
    assert_eq!(summary["submodularity"]["gains_diminish"], false);
    assert!(get_number(&summary["submodularity"], "greedy_factor") < fraction);
}

#[test]
fn solution_tilts_prior() {
    let directory = solve_sites();
    let probabilities = directory.read_numbers("out/states.csv", "probability");
    assert_all_close(&probabilities, &[0.05, 0.15, 0.8, 0.0], 1e-12);
    assert_close(
        get_number(&directory.read_json("out/summary.json"), "information_bits"),
        0.2 * 0.3_f64.log2() + 0.8 * 2.4_f64.log2(),
        1e-12,
    );
}

#[test]
fn state_labels_survive_dropped_rows() {
    let directory = solve_sites();
    directory.run_json("predict out sites.csv --missing drop -o predictions.csv");
    for file_name in ["out/states.csv", "predictions.csv"] {
        assert_eq!(directory.read_strings(file_name, "state"), ["'=a", "b", "c", "d"]);
    }
}

#[test]
fn training_score_equals_entropy() {
    for run in DIE_FITS.iter() {
        let score = run.restore_directory().run_json("score out die.csv");
        let entropy_bits = get_number(&run.summary, "entropy_bits");
        assert_close(get_number(&score, "description_length_bits"), entropy_bits, 1e-9);
    }
}

#[test]
fn predict_reproduces_probabilities() {
    for run in DIE_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("predict out die.csv -o predictions.csv");
        assert_all_close(
            &directory.read_numbers("predictions.csv", "probability"),
            &directory.read_numbers("out/states.csv", "probability"),
            1e-10,
        );
    }
}

#[test]
fn sample_frequencies_match_model() {
    const SAMPLE_COUNT: f64 = 100_000.0;
    for run in DIE_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json(&format!("sample out -n {SAMPLE_COUNT} -o rolls.csv"));
        let mut frequencies = [0.0; 6];
        for row in directory.read_numbers("rolls.csv", "row") {
            frequencies[row as usize] += 1.0 / SAMPLE_COUNT;
        }
        let probabilities = directory.read_numbers("out/states.csv", "probability");
        assert_all_close(&frequencies, &probabilities, 0.007);
    }
}

#[test]
fn linear_projection_matches_all_means() {
    let [.., linear_fit] = &*DIE_FITS;
    let directory = linear_fit.restore_directory();
    assert_close(
        compute_entropy_bits(directory.read_numbers("out/states.csv", "probability")),
        directory.run_for_number("solve die.csv --counts rolls", "entropy_bits"),
        1e-8,
    );
}

#[test]
fn linear_projection_has_unit_norm() {
    let [.., linear_fit] = &*DIE_FITS;
    let weights = linear_fit.restore_directory().read_numbers("out/weights.csv", "weight");
    assert_close(weights.iter().map(|weight| weight * weight).sum(), 1.0, 1e-12);
}

#[test]
fn export_is_rejected() {
    let [.., linear_fit] = &*DIE_FITS;
    linear_fit
        .restore_directory()
        .assert_usage_error("export out -o out.graphml", "does not support `export`");
}

#[test]
fn format_1_model_loads() {
    let directory = create_die();
    directory.write_file("model.json", include_str!("fixtures/states-format-1.json"));
    let score = directory.run_json("score model.json die.csv --counts rolls");
    assert_close(get_number(&score, "description_length_bits"), DIE_ENTROPY_BITS, 1e-12);
}

#[test]
fn usage_errors_name_cause() {
    let directory = create_die();
    directory.write_file("invalid.csv", "x,n,q\n1,2,0\n5,-1,1\n7,1,1\n");
    directory.write_file("summed.csv", "name,x,n\na,1,2\nb,2,3\nTotal,3,5\n");
    for (arguments, expected) in [
        ("summed.csv --counts n", "`Total`"),
        ("die.csv", "set --target to the average of each feature, or set --counts"),
        ("die.csv --target face", "NAME=VALUE"),
        ("die.csv --target fase=3", "`fase`; there are `face`"),
        ("die.csv --target face=3 face=4", "`face` is used twice for --target"),
        ("die.csv --target face=3 --counts rolls", "--counts cannot be used with --target"),
        ("die.csv --counts rolls --features 3", "must be at most 2"),
        (
            "die.csv --target face=3 --family linear",
            "--family requires --counts: the target of a tuned feature",
        ),
        ("die.csv --counts rolls --time-limit 5", "--search exact"),
        ("invalid.csv --counts n", "column `n`: state 1"),
        ("invalid.csv --counts x --prior q", "its prior is 0"),
    ] {
        directory.assert_usage_error(&format!("solve {arguments} -o out"), expected);
        assert!(!directory.get_path("out").exists(), "{arguments}");
    }
}

#[test]
fn output_cannot_replace_input() {
    TestDirectory::with_file("states.csv", DIE)
        .assert_usage_error("solve states.csv --target face=3 -o .", "both an input and an output");
}
