//! Published and independently computed reference values on real data sets.
//!
//! `MINIMAX_DATA` must name the directory of the data sets, either absolutely or relative to the
//! workspace root. See `docs/data.md`.

use std::f64::consts::LN_2;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::support::assertions::{assert_all_close, assert_close};
use crate::support::directory::TestDirectory;
use crate::support::paths::get_workspace_root;
use crate::support::summary::{get_number, run_for_summary};

const ATTACHMENT_TRAIN: &str = "conditional/pp_attachment_train.csv";
const ATTACHMENT_TEST: &str = "conditional/pp_attachment_test.csv";
const DIGITS: &str = "counts/mnist_6_9.csv";

/// Returns the path of `data_file`, which is relative to `MINIMAX_DATA`.
fn get_data_path(data_file: &str) -> PathBuf {
    let data_directory =
        env::var_os("MINIMAX_DATA").expect("MINIMAX_DATA must name the directory of the data sets");
    get_workspace_root().join(data_directory).join(data_file)
}

/// Runs the command in `directory` with `arguments` and then `data_file`, and returns its summary.
#[track_caller]
fn run_in_directory(directory: &TestDirectory, arguments: &str, data_file: &str) -> Value {
    let mut command = directory.create_command(arguments);
    command.arg(get_data_path(data_file));
    run_for_summary(command)
}

/// Calls [`run_in_directory`] with an empty directory.
#[track_caller]
fn run_on_data(arguments: &str, data_file: &str) -> Value {
    run_in_directory(&TestDirectory::new(), arguments, data_file)
}

fn get_information_nats(summary: &Value) -> f64 {
    get_number(summary, "information_bits") * LN_2
}

/// Fits an unsmoothed saturated GSP network by `search`, and returns its information in bits.
fn fit_gsp_information(data_file: &str, search: &str) -> f64 {
    let arguments = format!("fit --variables rows --edges all --pseudocount 0 --search {search}");
    let summary = run_on_data(&arguments, data_file);
    assert!(get_number(&summary, "max_constraint_error") < 1e-8, "{summary}");
    get_number(&summary, "information_bits")
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn unsmoothed_tree_matches_reference() {
    for (file_name, axis, [variable_count, sample_count], independent_bits, information_bits) in [
        ("visual_cortex.mat", "rows", [11_445, 5166], 2614.7160, 193.4235),
        ("hippocampus.mat", "rows", [1485, 70_338], 181.8219, 26.1901),
        ("retina.mat", "rows", [160, 283_041], 33.0884, 3.4327),
        ("worm.mat", "rows", [128, 1600], 34.7284, 13.4908),
        ("supreme_court.dat", "columns", [9, 895], 8.4232, 3.2703),
    ] {
        let arguments = format!("fit --variables {axis} --graph tree --edges all --pseudocount 0");
        let summary = run_on_data(&arguments, &format!("binary/{file_name}"));
        assert_eq!(summary["variables"], variable_count);
        assert_eq!(summary["samples"], sample_count);
        assert_close(get_number(&summary, "independent_entropy_bits"), independent_bits, 5e-5);
        assert_close(get_number(&summary, "information_bits"), information_bits, 5e-5);
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn mat_v73_axes_match_matlab() {
    let summary = run_on_data("fit --variables rows", "binary/spikes50_v73.mat");
    assert_eq!(summary["variables"], 50);
    assert_eq!(summary["samples"], 40_000);
    assert_eq!(summary["model"], "ising");
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn greedy_gsp_matches_published_information() {
    assert_close(fit_gsp_information("binary/visual_cortex.mat", "greedy"), 231.2534, 5e-5);
    assert_close(fit_gsp_information("binary/hippocampus.mat", "greedy"), 30.2661, 5e-5);
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn refined_gsp_exceeds_published_information() {
    assert!(fit_gsp_information("binary/visual_cortex.mat", "refine") >= 231.65);
    assert!(fit_gsp_information("binary/hippocampus.mat", "refine") >= 30.299);
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn default_fit_exceeds_chow_liu_test_likelihood() {
    for (name, chow_liu_nats) in
        [("nltcs", -6.759045), ("plants", -16.524015), ("jester", -58.226532)]
    {
        let directory = TestDirectory::new();
        run_in_directory(&directory, "fit -o out", &format!("binary/density/{name}.train.data"));
        let score =
            run_in_directory(&directory, "score out", &format!("binary/density/{name}.test.data"));
        assert!(get_number(&score, "mean_log_likelihood_nats") > chow_liu_nats, "{name}: {score}");
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn retina_monte_carlo_fit_is_within_sampling_error() {
    let cells: Vec<String> = (0..50).map(|cell| cell.to_string()).collect();
    let fit_cells = |graph: &str| {
        let columns = cells.join(",");
        let arguments =
            format!("fit --variables rows --columns {columns} --edges all --graph {graph}");
        run_on_data(&arguments, "binary/retina.mat")
    };
    let complete_fit = fit_cells("full");
    assert_eq!(complete_fit["engine"], "monte-carlo");
    assert!(get_number(&complete_fit, "rms_constraint_error") <= 1.0, "{complete_fit}");
    assert!(
        get_information_nats(&complete_fit) > get_information_nats(&fit_cells("thin --width 6"))
    );
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn given_gaussian_network_matches_reference() {
    for (data_name, options, graph_name, information_nats) in [
        ("hcp100", "--covariance", "hcp100_495", 47.440_833_3),
        ("hcp400", "--covariance", "hcp400_3990", 145.217_312_7),
        ("breast_cancer", "--drop code", "breast_cancer_4995", 483.417_777_6),
    ] {
        let graph_path = get_data_path(&format!("continuous/graphs/{graph_name}.csv"));
        let directory = TestDirectory::with_file("graph.csv", fs::read(graph_path).unwrap());
        let arguments = format!("fit {options} --edge-list graph.csv");
        let summary =
            run_in_directory(&directory, &arguments, &format!("continuous/{data_name}.csv"));
        assert_close(get_information_nats(&summary), information_nats, 1e-6);
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn gaussian_search_reaches_best_known_fraction() {
    for (data_file, options, min_fraction) in [
        ("continuous/hcp100.csv", "--edges 10%", 0.954),
        ("continuous/hcp400.csv", "--edges 10%", 0.9896),
        ("continuous/hcp100.csv", "--edges 2% --search refine", 0.7132),
        ("continuous/hcp100.csv", "--edges 5% --search refine", 0.8940),
        ("continuous/hcp100.csv", "--edges 10% --search refine", 0.9590),
    ] {
        let summary = run_on_data(&format!("fit --covariance {options}"), data_file);
        let fraction = get_number(&summary, "share_of_total_information");
        assert!(fraction >= min_fraction, "{data_file} {options}: {fraction}");
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn gaussian_search_reaches_best_known_bic() {
    const COMPLETE_ROW_COUNT: f64 = 2436.0;
    let arguments =
        "fit --drop gender,education,age --missing drop --criterion bic --search refine";
    let summary = run_on_data(arguments, "continuous/bfi.csv");
    let bic = -2.0 * COMPLETE_ROW_COUNT * get_information_nats(&summary)
        + get_number(&summary, "edges") * COMPLETE_ROW_COUNT.ln();
    assert!(bic <= -16_919.499, "{bic}");
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn mathmarks_greedy_path_matches_reference() {
    let directory = TestDirectory::new();
    let summary = run_in_directory(&directory, "fit --edges 6 -o out", "continuous/mathmarks.csv");
    assert_close(get_information_nats(&summary), 1.145_564_424_2, 1e-9);
    assert_eq!(directory.read_edges("out"), [[2, 3], [2, 4], [1, 2], [0, 1], [0, 2], [3, 4]]);
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn carcass_greedy_path_matches_reference() {
    let directory = TestDirectory::new();
    run_in_directory(&directory, "fit --edges all -o out", "continuous/carcass.csv");
    assert_eq!(directory.read_edges("out")[18..20], [[2, 5], [2, 3]]);
    let gains_bits = directory.read_numbers("out/edges.csv", "gain_bits");
    let gains_nats = [gains_bits[18] * LN_2, gains_bits[19] * LN_2];
    assert_all_close(&gains_nats, &[0.002_968_582_9, 0.025_131_417_7], 1e-9);
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn bradypus_entropy_matches_reference() {
    for options in ["", "--family linear", "--search exact"] {
        let arguments = format!("solve --counts presence --drop ecoreg {options}");
        let summary = run_on_data(&arguments, "counts/bradypus.csv");
        assert_close(get_number(&summary, "entropy_bits") * LN_2, 6.146_733_154_701, 1e-9);
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn classifier_objective_matches_reference() {
    for (options, data_file, objective_nats) in [
        ("--target attachment", ATTACHMENT_TRAIN, 6383.006106),
        ("--target attachment --conjunctions 4", ATTACHMENT_TRAIN, 3249.659293),
        ("", "conditional/banking77_train.svm", 5310.85630),
    ] {
        let summary =
            run_on_data(&format!("classify --features all --ridge 1 {options}"), data_file);
        assert_close(get_number(&summary, "objective_nats") / objective_nats, 1.0, 1e-8);
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn selected_classifier_generalises() {
    let directory = TestDirectory::new();
    // The measured accuracies are 0.7866, 0.8192 and 0.8334.
    for (feature_count, max_loss_nats, min_accuracy) in
        [(100, 0.402, 0.783), (500, 0.371, 0.816), (2000, 0.358, 0.830)]
    {
        let arguments = format!(
            "classify --target attachment --conjunctions 4 --features {feature_count} -o out"
        );
        run_in_directory(&directory, &arguments, ATTACHMENT_TRAIN);
        let score = run_in_directory(&directory, "score out", ATTACHMENT_TEST);
        assert!(-get_number(&score, "mean_log_likelihood_nats") <= max_loss_nats, "{score}");
        assert!(get_number(&score, "accuracy") > min_accuracy, "{score}");
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn embedding_reaches_reference_objective() {
    for (feature_count, objective_nats) in [(2, 0.6742319), (5, 0.4580188), (10, 0.3355372)] {
        let arguments = format!("embed --label label --features {feature_count} --ridge 0.01");
        let summary = run_on_data(&arguments, DIGITS);
        assert!(get_number(&summary, "objective_nats") < objective_nats + 1e-6, "{summary}");
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn embedding_divergence_is_below_glm_pca() {
    for (feature_count, glm_pca_nats) in [(2, 0.5620), (5, 0.3702), (10, 0.2474)] {
        let arguments = format!("embed --label label --features {feature_count} --baseline");
        let summary = run_on_data(&arguments, DIGITS);
        assert!(get_number(&summary, "mean_divergence_nats") < glm_pca_nats, "{summary}");
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn embedding_optimum_is_independent_of_seed() {
    for seed in 0..8 {
        let summary = run_on_data(
            &format!("embed --ridge 0 --seed {seed}"),
            "counts/microbiome_dietswap.csv",
        );
        assert_close(get_number(&summary, "mean_divergence_nats"), 0.26475, 1e-5);
    }
}

#[test]
#[ignore = "needs MINIMAX_DATA"]
fn grass_samples_match_target_histograms() {
    let summary = run_on_data("texture --filters 3 --size 32", "textures/texture_grass_256.png");
    assert!(get_number(&summary, "max_histogram_distance") < 0.05, "{summary}");
}
