//! Gaussian fits of rank-deficient, ill-conditioned and contaminated data.

use std::sync::LazyLock;

use maxent_core::RealSamples;

use crate::support::assertions::{assert_close, assert_contains};
use crate::support::directory::TestDirectory;
use crate::support::gaussian_data::sample_planted_gaussian;
use crate::support::recorded_run::RecordedRun;
use crate::support::summary::{get_first_warning, get_number, join_warnings};

/// The variable and sample counts of data with fewer samples than variables.
const UNDERSAMPLED_SHAPES: [[usize; 2]; 2] = [[14, 7], [40, 12]];

/// A fit in `out` by each search, of data in which `n6` is a sum of two variables, `n7` is a
/// multiple of `n1`, and `n8` is the constant 0.1.
static DEPENDENT_FITS: LazyLock<[RecordedRun; 5]> = LazyLock::new(|| {
    let base = sample_planted_gaussian(6, 200);
    let samples = RealSamples::from_fn(9, 200, |variable, sample| match variable {
        6 => base.row(0)[sample] + base.row(3)[sample],
        7 => -2.0 * base.row(1)[sample],
        8 => 0.1,
        _ => base.row(variable)[sample],
    });
    let directory = TestDirectory::with_real_csv(samples);
    [
        "",
        "--edges all",
        "--graph tree --edges all",
        "--graph gsp --edges all --search refine",
        "--edges all --search random",
    ]
    .map(|options| RecordedRun::new(&directory, &format!("fit data.csv {options} -o out")))
});

fn create_planted_data([variable_count, sample_count]: [usize; 2]) -> TestDirectory {
    TestDirectory::with_real_csv(sample_planted_gaussian(variable_count, sample_count))
}

#[test]
fn undersampled_path_stops_at_rank_limit() {
    for shape @ [variable_count, _] in UNDERSAMPLED_SHAPES {
        let summary = create_planted_data(shape).run_json("fit data.csv --edges all -o out");
        assert_eq!(summary["stop_reason"], "rank_limit");
        assert!(summary.get("share_of_total_information").unwrap().is_null());
        assert!(get_number(&summary, "edges") > 2.0 * variable_count as f64);
        assert!(get_number(&summary, "max_constraint_error") < 1e-8);
    }
}

#[test]
fn undersampled_sparse_network_is_fitted() {
    for shape in UNDERSAMPLED_SHAPES {
        let summary = create_planted_data(shape).run_json("fit data.csv --edges 10");
        assert_eq!(summary["stop_reason"], "size_reached");
    }
}

#[test]
fn undersampled_complete_network_is_rejected() {
    for shape in UNDERSAMPLED_SHAPES {
        create_planted_data(shape)
            .assert_usage_error("fit data.csv --graph full", "has no maximum entropy model");
    }
}

#[test]
fn dependent_variables_are_named() {
    for run in DEPENDENT_FITS.iter() {
        let warnings = join_warnings(&run.summary);
        assert_contains(&warnings, "no edges: `n8`");
        assert_contains(&warnings, "earlier ones: `n6`, `n7`");
    }
}

#[test]
fn dependent_variables_give_finite_information() {
    for run in DEPENDENT_FITS.iter() {
        assert!(get_number(&run.summary, "information_bits") < 10.0, "{}", run.summary);
        assert!(!run.restore_directory().read_edges("out").contains(&[1, 7]));
    }
}

#[test]
fn constant_variable_is_sampled_as_constant() {
    for run in DEPENDENT_FITS.iter() {
        let directory = run.restore_directory();
        directory.run_json("sample out -n 5 -o drawn.csv");
        assert_eq!(directory.read_numbers("drawn.csv", "n8"), [0.1; 5]);
    }
}

#[test]
fn ill_conditioned_data_is_fitted_on_every_network() {
    // Smooth spectra with little noise, on which row updates alone converge very slowly.
    const SAMPLE_COUNT: usize = 300;
    let noise = sample_planted_gaussian(40, SAMPLE_COUNT);
    let spectra = RealSamples::from_fn(40, SAMPLE_COUNT, |variable, sample| {
        let evaluate_peak = |peak: usize| {
            let shape = (-(variable as f64 / 6.0 - peak as f64).powi(2)).exp();
            shape * noise.row(peak)[(sample + 1 + peak) % SAMPLE_COUNT]
        };
        (0..7).map(evaluate_peak).sum::<f64>() + 0.005 * noise.row(variable)[sample]
    });
    let directory = TestDirectory::with_real_csv(spectra);
    for options in
        ["--edges 150", "--graph tree", "--graph gsp", "--graph full --held-out", "--edges all"]
    {
        let summary = directory.run_json(&format!("fit data.csv {options} -o out"));
        assert!(get_number(&summary, "max_constraint_error") < 1e-8, "{options}");
        assert_ne!(summary["stop_reason"], "rank_limit", "{options}");
        assert_close(
            directory.run_for_number("fit data.csv --edge-list out/edges.csv", "information_bits"),
            get_number(&summary, "information_bits"),
            1e-6,
        );
    }
}

#[test]
fn unrelated_duplicate_does_not_limit_near_collinear_fit() {
    let base = sample_planted_gaussian(6, 300);
    let samples = RealSamples::from_fn(7, 300, |variable, sample| match variable {
        2 => base.row(0)[sample] + base.row(1)[sample] + 0.01 * base.row(2)[sample],
        6 => base.row(5)[sample],
        _ => base.row(variable)[sample],
    });
    let directory = TestDirectory::with_real_csv(samples);
    assert_close(
        directory.run_for_number("fit data.csv --edges 3", "information_bits"),
        directory.run_for_number("fit data.csv --edges 3 --drop n6", "information_bits"),
        1e-9,
    );
}

#[test]
fn gsp_search_stops_before_singular_triangle() {
    let base = sample_planted_gaussian(6, 50);
    let samples = RealSamples::from_fn(3, 50, |variable, sample| match variable {
        2 => base.row(0)[sample] + base.row(1)[sample],
        _ => base.row(variable)[sample],
    });
    let summary =
        TestDirectory::with_real_csv(samples).run_json("fit data.csv --graph gsp --edges all");
    assert_eq!(summary["edges"], 2);
    assert_eq!(summary["stop_reason"], "rank_limit");
}

#[test]
fn saturated_fold_does_not_end_held_out_curve() {
    // The last variable varies only in the last block, so the tree of one fold has only four edges.
    let base = sample_planted_gaussian(6, 200);
    let samples = RealSamples::from_fn(6, 200, |variable, sample| {
        if variable == 5 && sample < 192 { 3.0 } else { base.row(variable)[sample] }
    });
    let directory = TestDirectory::with_real_csv(samples);
    directory.run_json("fit data.csv --graph tree -o out");
    let curve = directory.read_numbers("out/curve.csv", "held_out_information_bits");
    assert_ne!(curve[5], curve[4]);
}

#[test]
fn third_value_in_binary_data_is_named() {
    let directory = TestDirectory::with_population(5, 200);
    directory.write_file("data.csv", directory.read_text("data.csv") + "0,0,2,0,1\n");
    let summary = directory.run_json("fit data.csv");
    assert_eq!(summary["model"], "gauss");
    assert_contains(get_first_warning(&summary), "two values: `n2`");
}

#[test]
fn outlier_is_named() {
    let base = sample_planted_gaussian(6, 300);
    let samples = RealSamples::from_fn(6, 300, |variable, sample| {
        if variable == 3 && sample == 7 { 99.0 } else { base.row(variable)[sample] }
    });
    let summary = TestDirectory::with_real_csv(samples).run_json("fit data.csv");
    let warning = get_first_warning(&summary);
    assert!(warning.starts_with("`n3` has the value 99"), "{warning}");
}
