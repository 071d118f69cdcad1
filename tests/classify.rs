//! `minimax classify`, and the operations on its models.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use maxent_core::create_rng;
use minimax_entropy::BinarySamples;
use rand::RngExt;

use crate::support::assertions::{
    assert_all_close, assert_close, assert_contains, assert_not_contains,
};
use crate::support::binary_data::{SPINS, compute_entropy_bits};
use crate::support::directory::TestDirectory;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_first_warning, get_number};

/// A table in which `sky` predicts `rain` in 3 rows of 4, and `wind` has no information.
const WEATHER: &str = "sky,wind,rain\ngrey,none,yes\ngrey,high,yes\ngrey,none,yes\ngrey,high,no\n\
                       blue,none,no\nblue,high,no\nblue,none,no\nblue,high,yes\n";
/// The arguments that fit the frequencies of `rain` given `sky`.
const FIT_SKY: &str =
    "classify weather.csv --target rain --columns sky --features 1 --ridge 0 -o out";
/// A table in SVMlight format, with comments, a query id, unsorted indices and empty rows.
const SPARSE_TABLE: &str = "# made up\n+1 qid:1 9:0.5 1:1\n-1 1:1 # a note\n1 9:2\n\n-1\n-1 4:0\n";

const NEURON_COUNT: usize = 60;
const FRAME_COUNT: usize = 8000;

/// A classifier in `out` of neuron 0 of [`sample_driven_neuron`], fitted on one thread.
static NEURON_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let directory = TestDirectory::with_binary_csv(&sample_driven_neuron());
    RecordedRun::new(&directory, "classify data.csv --target n0 -o out --threads 1")
});

/// The same classifier, fitted to `data.npy`, which has no names. `inputs.npy` lacks the target.
static UNNAMED_NEURON_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let samples = sample_driven_neuron();
    let inputs = BinarySamples::from_fn(NEURON_COUNT - 1, FRAME_COUNT, |neuron, frame| {
        samples.is_active(neuron + 1, frame)
    });
    let directory = TestDirectory::with_binary_npy(samples);
    directory.write_binary_npy("inputs.npy", inputs);
    RecordedRun::new(&directory, "classify data.npy --target 0 -o out")
});

fn create_weather_data() -> TestDirectory {
    TestDirectory::with_file("weather.csv", WEATHER)
}

/// Simulates neuron 0 as a logistic function of neurons 7, 20 and 33. The other neurons are
/// correlated through a common firing probability.
fn sample_driven_neuron() -> BinarySamples {
    let mut rng = create_rng(5, 0);
    let draw_frame = |_| {
        let firing_probability = rng.random_range(0.02..0.3);
        let mut frame: Vec<bool> =
            (0..NEURON_COUNT).map(|_| rng.random_bool(firing_probability)).collect();
        let logit =
            -2.0 + 2.0 * f64::from(frame[7]) - 1.5 * f64::from(frame[20]) + f64::from(frame[33]);
        frame[0] = rng.random_bool(1.0 / (1.0 + (-logit).exp()));
        frame
    };
    let frames: Vec<Vec<bool>> = (0..FRAME_COUNT).map(draw_frame).collect();
    BinarySamples::from_fn(NEURON_COUNT, FRAME_COUNT, |neuron, frame| frames[frame][neuron])
}

/// Creates `sorted.csv`, in which `size`, multiplied by `scale`, separates three classes.
fn create_separable_data(scale: f64) -> TestDirectory {
    let mut table = String::from("class,size\n");
    for row in 0..90 {
        table += &format!("{},{}\n", ["a", "b", "c"][row / 30], (2000.5 + row as f64) * scale);
    }
    TestDirectory::with_file("sorted.csv", table)
}

/// Fits every feature and every conjunction of two, and returns the objective in nats.
fn fit_objective(directory: &TestDirectory, arguments: &str) -> f64 {
    let arguments = format!("classify --features all --conjunctions 2 {arguments}");
    directory.run_for_number(&arguments, "objective_nats")
}

#[test]
fn single_feature_reproduces_frequencies() {
    let directory = create_weather_data();
    let summary = directory.run_json(FIT_SKY);
    let entropy_bits = compute_entropy_bits([0.75, 0.25]);
    assert_close(get_number(&summary, "conditional_entropy_bits"), entropy_bits, 1e-7);
    assert_close(get_number(&summary, "objective_nats"), 8.0 * entropy_bits * LN_2, 1e-9);
    let multiplier = directory.read_numbers("out/features.csv", "multiplier")[0];
    assert_close(multiplier.abs(), 9.0_f64.ln(), 1e-6);
    let gains = directory.read_numbers("out/features.csv", "gain_bits");
    assert_all_close(&gains, &[1.0 - entropy_bits], 1e-9);
}

#[test]
fn training_score_equals_conditional_entropy() {
    let directory = create_weather_data();
    directory.run_json(FIT_SKY);
    let score = directory.run_json("score out weather.csv");
    let entropy_bits = compute_entropy_bits([0.75, 0.25]);
    assert_close(get_number(&score, "description_length_bits"), entropy_bits, 1e-9);
    assert_eq!(score["accuracy"], 0.75);
}

/// Fits `rain` given `sky`, and writes `new.csv`, whose first row has an unseen class and category.
fn fit_with_unseen_values() -> TestDirectory {
    let directory = create_weather_data();
    directory.run_json("classify weather.csv --target rain --columns sky --features all -o out");
    directory.write_file("new.csv", "rain,sky\nhail,red\nyes,grey\n");
    directory
}

#[test]
fn unseen_category_predicts_base_rate() {
    let directory = fit_with_unseen_values();
    directory.run_json("predict out new.csv -o predictions.csv");
    assert_close(directory.read_numbers("predictions.csv", "yes")[0], 0.5, 1e-7);
}

#[test]
fn unseen_class_has_no_likelihood() {
    let score = fit_with_unseen_values().run_json("score out new.csv");
    assert!(score.get("mean_log_likelihood_nats").unwrap().is_null());
    assert_eq!(score["accuracy"], 0.5);
    assert_contains(get_first_warning(&score), "`hail`");
}

#[test]
fn true_inputs_are_recovered() {
    let directory = NEURON_FIT.restore_directory();
    assert_eq!(directory.read_strings("out/features.csv", "name"), ["n7", "n20", "n33"]);
    let multipliers = directory.read_numbers("out/features.csv", "multiplier");
    assert_all_close(&multipliers, &[2.0, -1.5, 1.0], 0.2);
}

#[test]
fn model_is_independent_of_thread_count() {
    let directory = NEURON_FIT.restore_directory();
    directory.run_json("classify data.csv --target n0 -o parallel --threads 5");
    assert_eq!(directory.read_text("parallel/model.json"), directory.read_text("out/model.json"));
}

#[test]
fn spin_coding_gives_same_fit() {
    let directory = TestDirectory::new();
    directory.write_binary_csv("spins.csv", &sample_driven_neuron(), SPINS);
    assert_close(
        directory.run_for_number("classify spins.csv --target n0 -o out", "objective_nats"),
        get_number(&NEURON_FIT.summary, "objective_nats"),
        1e-6,
    );
    assert_close(
        directory.run_for_number("score out spins.csv", "description_length_bits"),
        get_number(&NEURON_FIT.summary, "description_length_bits"),
        1e-7,
    );
}

#[test]
fn unnamed_columns_align_without_target() {
    let directory = UNNAMED_NEURON_FIT.restore_directory();
    directory.run_json("predict out data.npy -o with_target.csv");
    directory.run_json("predict out inputs.npy -o without_target.csv");
    assert_eq!(directory.read_text("with_target.csv"), directory.read_text("without_target.csv"));
}

#[test]
fn score_requires_target() {
    let directory = UNNAMED_NEURON_FIT.restore_directory();
    directory.assert_usage_error("score out inputs.npy", "lacks the target");
}

#[test]
fn separable_fit_is_scale_invariant() {
    let objectives = [1e-9, 1.0, 1e9].map(|scale| {
        let directory = create_separable_data(scale);
        let summary = directory.run_json("classify sorted.csv --target class -o out");
        assert_eq!(summary["features"], 1);
        assert!(get_number(&summary, "held_out_information_bits") > 1.0, "{summary}");
        let multiplier = directory.read_numbers("out/features.csv", "multiplier_c")[0] * scale;
        assert!(0.0 < multiplier && multiplier < 1.0, "{multiplier}");
        get_number(&summary, "objective_nats")
    });
    assert_all_close(&objectives, &[objectives[1]; 3], 1e-6);
}

#[test]
fn separable_fit_without_ridge_stops_at_boundary() {
    let directory = create_separable_data(1e9);
    let summary = directory.run_json("classify sorted.csv --target class --ridge 0 --features all");
    assert_eq!(summary["stop_reason"], "boundary");
    assert_contains(get_first_warning(&summary), "--ridge");
}

#[test]
fn table_dialects_give_same_objective() {
    let directory = create_weather_data();
    let expected = fit_objective(&directory, "weather.csv --target rain");
    let (header, body) = WEATHER.split_once('\n').unwrap();
    let mut indexed_table = format!(",{header}\n");
    for (row, line) in body.lines().enumerate() {
        indexed_table += &format!("{row},{line}\n");
    }
    let semicolon_table = WEATHER.replace(',', " ; ").replace('\n', "\r\n");
    let numeric_target_table =
        WEATHER.replace("grey", "#1").replace("yes", "1.0").replace(",no\n", ",0\n");
    for (table, options) in [
        (format!("Weather at noon\n\n{semicolon_table}\n"), "--target rain"),
        (indexed_table, "--target rain"),
        (body.into(), "--target 2"),
        (numeric_target_table, "--target rain"),
        (WEATHER.replace("none", "10").replace("high", "20"), "--target rain --categorical wind"),
        (format!("{WEATHER}NA,high,no\ngrey,high,\n"), "--target rain --missing drop"),
    ] {
        directory.write_file("variant.txt", table);
        assert_close(fit_objective(&directory, &format!("variant.txt {options}")), expected, 1e-9);
    }
}

#[test]
fn joined_tables_give_same_objective() {
    let directory = create_weather_data();
    let rows: Vec<&str> = WEATHER.lines().skip(1).collect();
    directory.write_file("first.csv", format!("sky,wind,rain\n{}", rows[..5].join("\n")));
    directory.write_file("second.csv", format!("sky,wind,rain\n{}", rows[5..].join("\n")));
    assert_close(
        fit_objective(&directory, "first.csv second.csv --target rain"),
        fit_objective(&directory, "weather.csv --target rain"),
        1e-9,
    );
}

#[test]
fn svmlight_matches_dense_table() {
    let directory = TestDirectory::with_file("sparse.svm", SPARSE_TABLE);
    directory.write_file("dense.csv", "label,a,b\n1,1,0.5\n-1,1,0\n1,0,2\n-1,0,0\n-1,0,0\n");
    assert_close(
        fit_objective(&directory, "sparse.svm"),
        fit_objective(&directory, "dense.csv --target label"),
        1e-9,
    );
}

#[test]
fn svmlight_score_accepts_other_indices() {
    let directory = TestDirectory::with_file("sparse.svm", SPARSE_TABLE);
    directory.run_json("classify --features all --conjunctions 2 sparse.svm -o out");
    directory.write_file("new.svm", "1 9:3 77:1\n");
    assert_eq!(directory.run_json("score out new.svm")["accuracy"], 1.0);
}

#[test]
fn usage_errors_name_cause() {
    let directory = create_weather_data();
    directory.write_file("single.csv", "x,y\na,k\nb,k\na,k\n");
    directory.write_file("typo.csv", "x,y\n1.5,a\n2.5,b\n3kg,a\n4.5,b\n");
    directory.write_file("incomplete.csv", format!("{WEATHER}grey,,no\n"));
    directory.write_file("currency.csv", "y,x\na,\"$1,200\"\nb,$900\na,$35\n");
    directory.write_file("repeated.svm", "1 1:1\n0 2:1 2:3\n");
    let real_rows: String = (0..30).map(|row| format!("{},{row}.5\n", row % 3)).collect();
    directory.write_file("real.csv", format!("x,y\n{real_rows}"));
    directory.run_json("classify weather.csv --target rain --features all -o out");
    for (arguments, expected) in [
        ("classify weather.csv", "--target"),
        ("classify weather.csv --target snow", "`sky`, `wind`, `rain`"),
        ("classify weather.csv --target rain --features 9", "there are 4"),
        ("classify weather.csv --target rain --ridge -1", "--ridge"),
        ("classify single.csv --target y", "only one class, `k`"),
        ("classify typo.csv --target y", "line 4, column `x`"),
        ("classify incomplete.csv --target rain", "--missing drop"),
        ("classify real.csv --target y", "not a class"),
        ("classify currency.csv --target y", "`$1,200`"),
        ("classify repeated.svm", "line 2"),
        ("fit repeated.svm", "minimax classify"),
        ("score out single.csv", "lacks the column `sky`"),
        ("sample out -n 2 -o drawn.csv", "minimax classify"),
    ] {
        directory.assert_usage_error(arguments, expected);
    }
}

/// A classifier in `out`, with its report, of a table that has a formula as a column name and HTML
/// as a category.
static SPECIAL_NAMES_FIT: LazyLock<RecordedRun> = LazyLock::new(|| {
    let table = WEATHER.replace("sky", "=1+1").replace("grey", "<b>x</b>");
    let directory = TestDirectory::with_file("data.csv", table);
    RecordedRun::new(&directory, "classify data.csv --target rain --features all -o out --report")
});

#[test]
fn report_escapes_markup() {
    let page = SPECIAL_NAMES_FIT.restore_directory().read_text("out/report.html");
    assert_contains(&page, "=1+1=&#60;b&#62;x");
    assert_not_contains(&page, "<b>");
}

#[test]
fn table_escapes_formulas() {
    let table = SPECIAL_NAMES_FIT.restore_directory().read_text("out/features.csv");
    assert_contains(&table, "'=1+1=<b>x</b>");
}

#[test]
fn report_command_matches_report_flag() {
    let directory = SPECIAL_NAMES_FIT.restore_directory();
    directory.run_json("report out data.csv -o page.html");
    assert!(directory.read_text("page.html") == directory.read_text("out/report.html"));
}
