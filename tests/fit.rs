//! `minimax fit` and `minimax demo` on binary data, checked against enumeration.

use std::sync::LazyLock;

use maxent_core::{Anchor, Decomposable};
use maxent_ising::Moments;
use minimax_entropy::{
    BinarySamples, Coding, Dataset, FitOptions, SavedModel, Silent, Values, fit,
};
use minimax_select::{Graph, Search, search};

use crate::support::assertions::{assert_all_close, assert_close, assert_contains};
use crate::support::binary_data::{
    ZERO_ONE, compute_active_probability, compute_entropy_bits, get_state_index, sample_population,
    sample_population_with_seed,
};
use crate::support::directory::{TestDirectory, create_variable_names};
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::get_number;

/// An unsmoothed fit in `out` of [`SMALL_SAMPLES`], with the probability of each state.
struct EnumeratedFit {
    run: RecordedRun,
    probabilities: Vec<f64>,
}

/// A fit in `out`, with its options and the size and stop reason that they imply.
struct SizedFit {
    options: &'static str,
    expected_edge_count: Option<usize>,
    expected_stop_reason: &'static str,
    run: RecordedRun,
}

/// Samples of few enough variables to enumerate their states.
static SMALL_SAMPLES: LazyLock<BinarySamples> = LazyLock::new(|| sample_population(8, 3000));

/// A fit for each combination of a coding and a way to select the network.
static ENUMERATED_FITS: LazyLock<Vec<EnumeratedFit>> = LazyLock::new(|| {
    let directory = TestDirectory::with_file("ring.csv", "i,j\n0,1\n1,2\n2,3\n3,4\n4,0\n6,7\n");
    let mut fits = Vec::new();
    for state_labels in [ZERO_ONE, ["-1", "+1"], ["2", "1"]] {
        directory.write_binary_csv("data.csv", &SMALL_SAMPLES, state_labels);
        let state_values = state_labels.map(|label| label.parse().unwrap());
        for options in [
            "--graph tree --edges all",
            "--edges all",
            "--edges 9 --search refine",
            "--edges 10 --search random",
            "--edge-list ring.csv",
        ] {
            let arguments = format!("fit data.csv {options} --pseudocount 0 -o out");
            let run = RecordedRun::new(&directory, &arguments);
            let probabilities = directory.enumerate_probabilities("out", state_values);
            fits.push(EnumeratedFit { run, probabilities });
        }
    }
    fits
});

/// A fit for each way to specify the size.
static SIZED_FITS: LazyLock<[SizedFit; 7]> = LazyLock::new(|| {
    let directory = TestDirectory::with_population(40, 1500);
    [
        ("", None, "best_size"),
        ("--criterion mdl", None, "best_size"),
        ("--criterion bic --search refine", None, "best_size"),
        ("--edges 0", Some(0), "size_reached"),
        ("--edges 5%", Some(39), "size_reached"),
        ("--edges 50 --held-out", Some(50), "size_reached"),
        ("--edges all --search random", Some(77), "saturated"),
    ]
    .map(|(options, expected_edge_count, expected_stop_reason)| {
        let run = RecordedRun::new(&directory, &format!("fit data.csv {options} -o out"));
        SizedFit { options, expected_edge_count, expected_stop_reason, run }
    })
});

static DEMO: LazyLock<RecordedRun> =
    LazyLock::new(|| RecordedRun::new(&TestDirectory::new(), "demo --seed 11"));

#[test]
fn enumerated_probabilities_sum_to_one() {
    for EnumeratedFit { probabilities, .. } in ENUMERATED_FITS.iter() {
        assert_close(probabilities.iter().sum(), 1.0, 1e-9);
    }
}

#[test]
fn entropy_matches_enumeration() {
    for EnumeratedFit { run, probabilities } in ENUMERATED_FITS.iter() {
        let expected = compute_entropy_bits(probabilities.iter().copied());
        assert_close(get_number(&run.summary, "entropy_bits"), expected, 1e-7);
    }
}

#[test]
fn model_matches_constrained_moments() {
    let sample_count = SMALL_SAMPLES.samples() as f64;
    for EnumeratedFit { run, probabilities } in ENUMERATED_FITS.iter() {
        let mut pairs = run.restore_directory().read_edges("out");
        pairs.extend((0..SMALL_SAMPLES.variables()).map(|variable| [variable; 2]));
        for [first, second] in pairs {
            let actual = compute_active_probability(probabilities, 1 << first | 1 << second);
            let expected = SMALL_SAMPLES.count_active([first, second]) as f64 / sample_count;
            assert_close(actual, expected, 1e-8);
        }
    }
}

#[test]
fn training_score_matches_enumeration() {
    let sample_count = SMALL_SAMPLES.samples();
    for EnumeratedFit { run, probabilities } in ENUMERATED_FITS.iter() {
        let score = run.restore_directory().run_json("score out data.csv");
        let log_likelihood: f64 = (0..sample_count)
            .map(|sample| probabilities[get_state_index(&SMALL_SAMPLES, sample)].ln())
            .sum();
        let expected = log_likelihood / sample_count as f64;
        assert_close(get_number(&score, "mean_log_likelihood_nats"), expected, 1e-9);
        let entropy_bits = get_number(&run.summary, "entropy_bits");
        assert_close(get_number(&score, "description_length_bits"), entropy_bits, 1e-7);
    }
}

/// Computes the empirical entropy, in bits, of the variables whose bits are set in `mask`.
fn compute_marginal_entropy(samples: &BinarySamples, mask: usize) -> f64 {
    let mut counts = vec![0.0; 1 << samples.variables()];
    for sample in 0..samples.samples() {
        counts[get_state_index(samples, sample) & mask] += 1.0;
    }
    compute_entropy_bits(counts.iter().map(|count| count / samples.samples() as f64))
}

/// Returns the maximum information, in bits, of a forest of each size, by exhaustive search.
fn enumerate_best_forests(samples: &BinarySamples) -> Vec<f64> {
    let variable_count = samples.variables();
    let pairs: Vec<[usize; 2]> = (0..variable_count)
        .flat_map(|first| (0..first).map(move |second| [first, second]))
        .collect();
    let compute_mutual_information = |&[first, second]: &[usize; 2]| {
        compute_marginal_entropy(samples, 1 << first)
            + compute_marginal_entropy(samples, 1 << second)
            - compute_marginal_entropy(samples, 1 << first | 1 << second)
    };
    let mutual_information: Vec<f64> = pairs.iter().map(compute_mutual_information).collect();
    let mut max_information = vec![0.0_f64; variable_count];
    'subsets: for subset in 0..1_usize << pairs.len() {
        let mut component_labels: Vec<usize> = (0..variable_count).collect();
        let mut information = 0.0;
        for index in (0..pairs.len()).filter(|index| subset >> index & 1 == 1) {
            let [old_label, new_label] = pairs[index].map(|variable| component_labels[variable]);
            if old_label == new_label {
                continue 'subsets;
            }
            for label in component_labels.iter_mut().filter(|label| **label == old_label) {
                *label = new_label;
            }
            information += mutual_information[index];
        }
        let edge_count = subset.count_ones() as usize;
        max_information[edge_count] = max_information[edge_count].max(information);
    }
    max_information
}

#[test]
fn forest_of_every_size_is_optimal() {
    let samples = sample_population(6, 500);
    let directory = TestDirectory::with_binary_csv(&samples);
    let summary =
        directory.run_json("fit data.csv --graph tree --edges all --pseudocount 0 -o out");
    assert_eq!(summary["guarantee"], "optimal");
    let curve = directory.read_numbers("out/curve.csv", "information_bits");
    assert_all_close(&curve, &enumerate_best_forests(&samples), 1e-12);
}

#[test]
fn printed_summary_equals_saved_summary() {
    for SizedFit { run, .. } in SIZED_FITS.iter() {
        assert_eq!(run.summary, run.restore_directory().read_json("out/summary.json"));
    }
}

#[test]
fn size_options_determine_stopping() {
    for sized_fit in SIZED_FITS.iter() {
        let summary = &sized_fit.run.summary;
        assert_eq!(summary["stop_reason"], sized_fit.expected_stop_reason, "{}", sized_fit.options);
        if let Some(expected_edge_count) = sized_fit.expected_edge_count {
            assert_eq!(summary["edges"], expected_edge_count, "{}", sized_fit.options);
        }
    }
}

#[test]
fn information_is_consistent_across_outputs() {
    for SizedFit { run, .. } in SIZED_FITS.iter() {
        let directory = run.restore_directory();
        let edge_count = get_number(&run.summary, "edges") as usize;
        let information_bits = get_number(&run.summary, "information_bits");
        let gains = directory.read_numbers("out/edges.csv", "gain_bits");
        assert_eq!(gains.len(), edge_count);
        assert_close(gains.iter().sum(), information_bits, 1e-12);
        assert_close(
            get_number(&run.summary, "entropy_bits") + information_bits,
            get_number(&run.summary, "independent_entropy_bits"),
            1e-12,
        );
        let curve = directory.read_numbers("out/curve.csv", "information_bits");
        assert_eq!(curve[edge_count], information_bits);
    }
}

#[test]
fn constraint_error_is_negligible() {
    for SizedFit { options, run, .. } in SIZED_FITS.iter() {
        assert!(get_number(&run.summary, "max_constraint_error") < 1e-8, "{options}");
    }
}

#[test]
fn held_out_information_is_reported_when_measured() {
    for SizedFit { options, run, .. } in SIZED_FITS.iter() {
        let key = "held_out_information_bits";
        if options.is_empty() || options.contains("--held-out") {
            let curve = run.restore_directory().read_numbers("out/curve.csv", key);
            let edge_count = get_number(&run.summary, "edges") as usize;
            assert_eq!(get_number(&run.summary, key), curve[edge_count], "{options}");
        } else {
            assert!(run.summary[key].is_null(), "{options}");
        }
    }
}

#[test]
fn held_out_information_matches_manual_cross_validation() {
    const FOLD_COUNT: usize = 5;
    const BLOCK_COUNT: usize = 25;
    const BLOCK_LENGTH: usize = 20;
    let samples = sample_population(12, BLOCK_COUNT * BLOCK_LENGTH);
    let variables: Vec<usize> = (0..samples.variables()).collect();
    let directory = TestDirectory::with_binary_csv(&samples);
    directory.write_file("ring.csv", "source,target\nn0,n1\nn1,n2\nn2,n3\nn3,n0\n");
    let score_fold = |options: &str| {
        directory.run_json(&format!("fit train.csv {options} -o fold"));
        directory.run_for_number("score fold test.csv", "description_length_bits")
    };
    for options in ["--edges 15", "--edge-list ring.csv"] {
        let mut expected = 0.0;
        for fold in 0..FOLD_COUNT {
            for (file_name, is_test) in [("train.csv", false), ("test.csv", true)] {
                let ranges: Vec<_> = (0..BLOCK_COUNT)
                    .filter(|block| (block % FOLD_COUNT == fold) == is_test)
                    .map(|block| BLOCK_LENGTH * block..BLOCK_LENGTH * (block + 1))
                    .collect();
                directory.write_binary_csv(
                    file_name,
                    &samples.select(&variables, &ranges),
                    ZERO_ONE,
                );
            }
            expected += (score_fold("--edges 0") - score_fold(options)) / FOLD_COUNT as f64;
        }
        let summary = directory.run_json(&format!("fit data.csv {options} --held-out"));
        assert_close(get_number(&summary, "held_out_information_bits"), expected, 1e-9);
    }
}

#[test]
fn output_is_independent_of_thread_count() {
    // 150 samples cause many exact ties, and 1,200 variables need several tiles.
    let directory = TestDirectory::with_binary_npy(sample_population(1200, 150));
    for options in
        ["--search refine", "--graph tree --edges all --pseudocount 0", "--search random --seed 5"]
    {
        let collect_outputs = |thread_count: usize| {
            let threads = format!("--threads {thread_count}");
            directory
                .run_json(&format!("fit data.npy --variables columns {options} {threads} -o out"));
            directory.run_json(&format!("sample out -n 1100 -o drawn.csv {threads}"));
            directory.read_fit_outputs("out").concat() + &directory.read_text("drawn.csv")
        };
        let expected = collect_outputs(1);
        for thread_count in [2, 7] {
            assert!(
                collect_outputs(thread_count) == expected,
                "{options} --threads {thread_count}"
            );
        }
    }
}

/// The gains of an Ising engine, with the default scanner instead of the engine's screening one.
struct UnscreenedMoments<'a>(&'a Moments<'a>);

impl Decomposable for UnscreenedMoments<'_> {
    fn variables(&self) -> usize {
        self.0.variables()
    }

    fn gain(&self, variable: usize, anchor: Anchor) -> f64 {
        self.0.gain(variable, anchor)
    }

    fn is_varying(&self, variable: usize) -> bool {
        self.0.is_varying(variable)
    }
}

#[test]
fn screening_does_not_change_search() {
    let run_search =
        |engine: &dyn Decomposable| search(engine, Graph::Gsp, Search::Refine, 0, &Silent);
    for (variable_count, sample_count, pseudocount) in
        [(700, 60, 0.0), (700, 900, 16.0), (90, 20_000, 0.0)]
    {
        let samples = sample_population_with_seed(variable_count, sample_count, 3);
        let moments = Moments::new(&samples, pseudocount).unwrap();
        let is_same = run_search(&UnscreenedMoments(&moments)) == run_search(&moments);
        assert!(is_same, "{variable_count} variables, {sample_count} samples");
    }
}

/// Returns the information, in bits, of a saturated GSP fit of `data.csv`.
fn fit_saturated_information(directory: &TestDirectory, options: &str) -> f64 {
    directory.run_for_number(&format!("fit data.csv --edges all {options}"), "information_bits")
}

#[test]
fn random_search_is_determined_by_seed() {
    let directory = TestDirectory::with_population(200, 1500);
    let information_bits = fit_saturated_information(&directory, "--search random");
    assert_eq!(fit_saturated_information(&directory, "--search random"), information_bits);
    assert_ne!(fit_saturated_information(&directory, "--search random --seed 1"), information_bits);
}

#[test]
fn random_search_is_far_below_greedy() {
    let directory = TestDirectory::with_population(200, 1500);
    let greedy_bits = fit_saturated_information(&directory, "");
    assert!(fit_saturated_information(&directory, "--search random") < greedy_bits / 5.0);
}

#[test]
fn demo_recovers_planted_network() {
    let recovered_count = get_number(&DEMO.summary, "recovered_edges");
    assert!(recovered_count > 0.9 * get_number(&DEMO.summary, "planted_edges"));
    assert!(recovered_count > 0.95 * get_number(&DEMO.summary, "edges"));
}

#[test]
fn demo_report_exceeds_null() {
    let page = DEMO.restore_directory().read_text("minimax-demo/report.html");
    assert_contains(&page, "exceeds the null");
}

#[test]
fn demo_recording_matches_model() {
    let score =
        DEMO.restore_directory().run_json("score minimax-demo minimax-demo/demo-recording.npy");
    let entropy_bits = get_number(&DEMO.summary, "entropy_bits");
    assert_close(get_number(&score, "description_length_bits"), entropy_bits, 0.1);
}

#[test]
fn library_matches_command() {
    let samples = sample_population(15, 800);
    let directory = TestDirectory::with_binary_csv(&samples);
    directory.run_json("fit data.csv -o out");
    let names = create_variable_names(samples.variables());
    let data = Dataset::new(names, Values::Binary(samples, Coding::ZERO_ONE)).unwrap();
    let fitted = fit(&data, &FitOptions::default(), &Silent).unwrap();
    let loaded = SavedModel::load(&directory.get_path("out")).unwrap();
    assert_eq!(loaded.downcast_ref(), Some(&fitted.model));
}

#[test]
fn quiet_fit_succeeds_without_printing() {
    let directory = TestDirectory::with_population(20, 2000);
    let output = directory.run_command("fit data.csv --quiet -o out");
    assert!(output.status.success(), "{output:?}");
    assert!(output.stdout.is_empty() && output.stderr.is_empty(), "{output:?}");
    assert!(directory.get_path("out/model.json").exists());
}
