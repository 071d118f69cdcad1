//! `minimax bin`: conversion of spike times into rasters.

use std::fs;

use minimax_entropy::binning::{BinOptions, bin_spikes};
use minimax_entropy::io::{Spike, SpikeTrains};
use minimax_entropy::{RealSamples, Values};

use crate::support::assertions::assert_contains;
use crate::support::directory::TestDirectory;
use crate::support::fixtures::copy_format_fixtures;
use crate::support::summary::get_first_warning;

/// The raster of most inputs here, in the notation of [`list_active_bins`].
const EXPECTED_BINS: &str = "7:0,29 12:1";

/// Runs `bin` with bins of 20 ms, and lists each unit with its active bins, as in `7:0,29 12:1`.
fn list_active_bins(directory: &TestDirectory, arguments: &str) -> String {
    directory.run_json(&format!("bin {arguments} --bin 0.02 -o out.csv"));
    let mut reader = csv::Reader::from_path(directory.get_path("out.csv")).unwrap();
    let format_unit = |unit_name: &str| {
        let cells = directory.read_strings("out.csv", unit_name);
        let active_bins: Vec<String> =
            (0..cells.len()).filter(|&bin| cells[bin] == "1").map(|bin| bin.to_string()).collect();
        format!("{unit_name}:{}", active_bins.join(","))
    };
    let units: Vec<String> = reader.headers().unwrap().iter().map(format_unit).collect();
    units.join(" ")
}

/// Creates a directory with Kilosort output in `sorted`. Its `params.py` would create the file
/// `ran` if it were executed.
fn create_sorter_output() -> TestDirectory {
    let directory = TestDirectory::new();
    fs::create_dir(directory.get_path("sorted")).unwrap();
    for (array_name, values) in [
        ("times", [0.0, 780.0, 900.0, 11_600.0]),
        ("templates", [1.0; 4]),
        ("clusters", [7.0, 12.0, 3.0, 7.0]),
    ] {
        let column = RealSamples::from_fn(1, values.len(), |_, spike| values[spike]);
        directory.write_real_npy(&format!("sorted/spike_{array_name}.npy"), column);
    }
    directory.write_file(
        "sorted/params.py",
        "open('ran', 'w')\n# sample_rate = 1\nsample_rate = 20000.  # Hz\n",
    );
    directory.write_file(
        "sorted/cluster_KSLabel.tsv",
        "cluster_id\tKSLabel\n3\tgood\n7\tmua\n12\tmua\n",
    );
    directory
}

/// Creates the directory of [`create_sorter_output`], with curated labels as phy writes them.
fn create_curated_output() -> TestDirectory {
    let directory = create_sorter_output();
    directory.write_file("sorted/cluster_group.tsv", "cluster_id\tgroup\n3\tnoise\n7\tgood\n");
    directory
}

#[test]
fn spike_table_dialects_give_same_raster() {
    for (table, options) in [
        ("unit,time\n12,0.039\n7,0.58\n7,0\n7,0.01\n", ""),
        ("Mouse 3\n\nSpike Times (s);Neuron\r\n0,039;12\r\n0,58;7\r\n0;7\r\n", ""),
        (",cluster_id,amplitude,spikeTime\n0,12.0,3.5,0.039\n1,7.0,2,0.58\n2,7.0,1,0\n", ""),
        ("\"unit\" \"time\"\n\"1\" 12 0.039\n\"2\" 7 0.58\n\"3\" 7 0\n", ""),
        ("# NEST\nsender\ttime_ms\n12\t39\n7\t580\n7\t0\n", ""),
        ("# unit time\n1.20e+01 3.90e-02\n7.00e+00 5.80e-01\n7.00e+00 0.00e+00\n", ""),
        ("0.039,12\n0.58,7\n0,7\n", ""),
        ("12,1170\n7,17400\n7,0\n", "--unit-column 0 --sample-rate 30000"),
        ("unit,time,trial\n12,0.039,1\n7,0.58,2\n7,0,1\n", ""),
        ("unit,time\n12,99.039\n7,99.58\n7,99\n7,120\n", "--start 99 --end 100"),
    ] {
        let directory = TestDirectory::with_file("spikes.txt", table);
        let active_bins = list_active_bins(&directory, &format!("spikes.txt {options}"));
        assert_eq!(active_bins, EXPECTED_BINS, "{table}");
    }
}

#[test]
fn trials_are_concatenated_in_numeric_order() {
    let table = "trial,cell,t\n10,n10,0.03\n9,n2,0.05\n10,n2,0\n9,n2,0.01\n";
    let directory = TestDirectory::with_file("trials.csv", table);
    assert_eq!(list_active_bins(&directory, "trials.csv"), "n2:0,2,3 n10:4");
}

#[test]
fn bin_edge_belongs_to_later_bin() {
    const BIN_COUNT: usize = 50_000;
    let to_seconds = |milliseconds: i64| milliseconds as f64 / 1000.0;
    for (width_ms, start_ms) in [(20, 0), (1, 0), (7, 0), (100, -3300), (5, 86_400_000)] {
        let create_train = |offset_seconds: f64| {
            let create_spike = |bin: i64| Spike {
                time_seconds: to_seconds(start_ms + bin * width_ms) + offset_seconds,
                trial_index: 0,
            };
            (0..BIN_COUNT as i64).map(create_spike).collect()
        };
        let spikes = SpikeTrains {
            unit_names: vec!["on_edge".into(), "before_edge".into()],
            trains: vec![create_train(0.0), create_train(-1e-7)],
            warnings: Vec::new(),
        };
        let options = BinOptions {
            bin: to_seconds(width_ms),
            start: to_seconds(start_ms),
            end: None,
            counts: true,
        };
        let raster = bin_spikes(&spikes, &options).unwrap();
        // The second unit's spikes are one bin early, so only its last bin is empty.
        let expected = RealSamples::from_fn(2, BIN_COUNT, |unit, bin| {
            f64::from(unit == 0 || bin < BIN_COUNT - 1)
        });
        assert!(*raster.data.values() == Values::Real(expected), "{options:?}");
        assert_eq!(raster.summary.early_spike_count, 1);
    }
}

#[test]
fn sorter_labels_select_units() {
    assert_eq!(list_active_bins(&create_sorter_output(), "sorted --labels good"), "3:2");
}

#[test]
fn curated_labels_override_sorter_labels() {
    let directory = create_curated_output();
    assert_eq!(list_active_bins(&directory, "sorted"), EXPECTED_BINS);
    assert_eq!(list_active_bins(&directory, "sorted/params.py --labels good"), "7:0,29");
}

#[test]
fn sorter_file_is_rejected_as_output() {
    create_curated_output()
        .assert_usage_error("bin sorted --bin 1 -o sorted/spike_times.npy", "both an input");
}

#[test]
fn sorter_parameters_are_not_executed() {
    let directory = create_curated_output();
    assert_eq!(list_active_bins(&directory, "sorted"), EXPECTED_BINS);
    directory.write_file("sorted/params.py", "sample_rate = open('ran', 'w') and 20000\n");
    directory.assert_usage_error("bin sorted --bin 1 -o out.csv", "--sample-rate");
    assert_eq!(list_active_bins(&directory, "sorted --sample-rate 2e4"), EXPECTED_BINS);
    assert!(!directory.get_path("ran").exists());
    assert!(!directory.get_path("sorted/ran").exists());
}

#[test]
fn nwb_units_are_binned() {
    assert_eq!(list_active_bins(&copy_format_fixtures(), "units.nwb.gz"), EXPECTED_BINS);
}

#[test]
fn raster_keeps_names_in_every_format() {
    let directory = copy_format_fixtures();
    let fit_raster = |file_name: &str, options: &str| {
        directory.run_json(&format!("bin units.nwb.gz --bin 0.02 -o {file_name}"));
        directory.run_json(&format!("fit {file_name} {options} --edges 1 -o fit"));
        directory.read_fit_outputs("fit")
    };
    let expected = fit_raster("out.csv", "");
    assert_eq!(fit_raster("out.npz", ""), expected);
    assert_eq!(fit_raster("out.npy", "--names out.names.csv"), expected);
}

#[test]
fn negative_times_are_counted() {
    let directory = TestDirectory::with_file("spikes.csv", "unit,time\na,-0.001\na,-3\nb,0.5\n");
    let summary = directory.run_json("bin spikes.csv --bin 0.1 -o out.csv");
    assert_eq!(summary["spikes_before_start"], 2);
    assert_eq!(summary["spikes"], 1);
    assert_eq!(summary["variables"], 2);
    assert_contains(get_first_warning(&summary), "2 spikes had negative times");
}

#[test]
fn usage_errors_name_cause() {
    for (table, bin_seconds, expected) in [
        ("unit,time\n1,0.5\n2,soon\n", 1.0, "line 3: `soon` is not a time"),
        ("unit,time\n1,\n2,0.5\n", 1.0, "line 2: `` is not a time"),
        ("unit,time\na,\nb,0.5\n", 1.0, "line 2: `` is not a time"),
        ("unit,time\n1,0.5\n,0.7\n", 1.0, "line 3: `` is not a unit"),
        ("1,20\n2,30\n", 1.0, "--unit-column"),
        ("unit,sample\n1,20\n", 1.0, "--sample-rate"),
        ("unit,time\n1,1.7e9\n", 0.02, "--start"),
        ("unit,time\n1,0.5\n", 0.0, "--bin"),
    ] {
        let directory = TestDirectory::with_file("spikes.csv", table);
        let arguments = format!("bin spikes.csv --bin {bin_seconds} -o out.csv");
        directory.assert_usage_error(&arguments, expected);
    }
}
