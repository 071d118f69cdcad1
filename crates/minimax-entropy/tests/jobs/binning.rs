//! Tests of the typed API for binning spike times.

use std::{assert_matches, fs};

use minimax_entropy::binning::{BinError, BinOptions, Raster, bin_spikes};
use minimax_entropy::diagnostics::{FieldSyntax, OptionError, StorageError};
use minimax_entropy::io::{Expected, ReadOptions, Spike, SpikeTrains, read_dataset};
use minimax_entropy::{Error, Silent};
use serde_json::json;

const BINARY_OPTIONS: BinOptions = BinOptions { bin: 1.0, start: 0.0, end: None, counts: false };

/// Creates one trial, with a unit named `unit_INDEX` for each list of `times`.
fn create_trains(times: &[&[f64]]) -> SpikeTrains {
    let create_spike = |&time_seconds: &f64| Spike { time_seconds, trial_index: 0 };
    SpikeTrains {
        unit_names: (0..times.len()).map(|unit| format!("unit_{unit}")).collect(),
        trains: times.iter().map(|train| train.iter().map(create_spike).collect()).collect(),
        warnings: Vec::new(),
    }
}

fn create_raster() -> Raster {
    bin_spikes(&create_trains(&[&[0.1, 0.2, 2.5], &[1.0]]), &BINARY_OPTIONS).unwrap()
}

fn get_unit_values(raster: &Raster, unit: usize) -> Vec<f64> {
    raster.data.values().to_real().row(unit).into()
}

fn list_warning_codes(raster: &Raster) -> Vec<&str> {
    raster.summary.warnings.iter().map(|warning| &*warning.code).collect()
}

#[test]
fn binary_raster_marks_active_bins() {
    let raster = create_raster();
    assert_eq!(get_unit_values(&raster, 0), [1.0, 0.0, 1.0]);
    assert_eq!(get_unit_values(&raster, 1), [0.0, 1.0, 0.0]);
}

#[test]
fn counts_option_counts_spikes() {
    let options = BinOptions { counts: true, ..BINARY_OPTIONS };
    let raster = bin_spikes(&create_trains(&[&[0.1, 0.2, 2.5]]), &options).unwrap();
    assert_eq!(get_unit_values(&raster, 0), [2.0, 0.0, 1.0]);
}

#[test]
fn edge_time_belongs_to_later_bin() {
    let options = BinOptions { bin: 0.02, ..BINARY_OPTIONS };
    let raster = bin_spikes(&create_trains(&[&[0.58]]), &options).unwrap();
    assert_eq!(get_unit_values(&raster, 0).iter().position(|&value| value == 1.0), Some(29));
}

#[test]
fn trials_are_concatenated() {
    let mut spikes = create_trains(&[&[1.5, 0.5]]);
    spikes.trains[0][1].trial_index = 1;
    let raster = bin_spikes(&spikes, &BINARY_OPTIONS).unwrap();
    assert_eq!(get_unit_values(&raster, 0), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn time_range_excludes_outside_spikes() {
    let options = BinOptions { start: 1.0, end: Some(3.5), ..BINARY_OPTIONS };
    let raster = bin_spikes(&create_trains(&[&[0.5, 1.5, 3.2, 4.0]]), &options).unwrap();
    assert_eq!(get_unit_values(&raster, 0), [1.0, 0.0]);
    assert_eq!(raster.summary.spike_count, 1);
    assert_eq!(raster.summary.early_spike_count, 1);
    assert_eq!(raster.summary.late_spike_count, 2);
    assert_eq!(list_warning_codes(&raster), ["spikes_before_start", "spikes_after_end"]);
}

#[test]
fn warning_leading_silence() {
    let raster = bin_spikes(&create_trains(&[&[500.0, 600.0]]), &BINARY_OPTIONS).unwrap();
    assert_eq!(list_warning_codes(&raster), ["leading_silence"]);
}

#[test]
fn warning_silent_units() {
    let raster = bin_spikes(&create_trains(&[&[0.5], &[]]), &BINARY_OPTIONS).unwrap();
    assert_eq!(raster.summary.unit_count, 2);
    assert_eq!(list_warning_codes(&raster), ["silent_units"]);
}

#[test]
fn error_zero_bin_width() {
    assert_matches!(
        bin_spikes(&create_trains(&[&[0.5]]), &BinOptions::default()),
        Err(Error::Option(OptionError::OutOfRange { option: "bin", .. }))
    );
}

#[test]
fn error_time_range_shorter_than_bin() {
    let options = BinOptions { end: Some(0.9), ..BINARY_OPTIONS };
    let error = bin_spikes(&create_trains(&[&[0.5]]), &options).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(BinError::InvalidTimeRange { .. }));
}

#[test]
fn error_non_finite_time() {
    let error = bin_spikes(&create_trains(&[&[0.5], &[f64::NAN]]), &BINARY_OPTIONS).unwrap_err();
    assert_matches!(
        error.downcast_ref(),
        Some(BinError::NonFiniteTime { unit_name, .. }) if unit_name == "unit_1"
    );
}

#[test]
fn error_no_spikes() {
    let error = bin_spikes(&create_trains(&[&[]]), &BINARY_OPTIONS).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(BinError::NoSpikes));
}

#[test]
fn error_too_many_bins() {
    let error = bin_spikes(&create_trains(&[&[1e15]]), &BINARY_OPTIONS).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(BinError::TooManyBins { .. }));
}

#[test]
fn error_no_spikes_in_range() {
    let error = bin_spikes(&create_trains(&[&[-3.0]]), &BINARY_OPTIONS).unwrap_err();
    assert_matches!(error.downcast_ref(), Some(BinError::NoSpikesInRange { .. }));
}

#[test]
fn summary_keeps_serialized_keys() {
    let expected = json!({
        "variables": 2, "samples": 3, "bin_seconds": 1.0, "spikes": 4,
        "spikes_before_start": 0, "spikes_after_end": 0, "warnings": [], "warning_codes": [],
    });
    assert_eq!(create_raster().summarize().to_json(&FieldSyntax).to_string(), expected.to_string());
}

#[test]
fn saved_csv_round_trips() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("raster.csv");
    let raster = create_raster();
    assert_eq!(raster.save(&path, &Silent).unwrap(), None);
    let loaded = read_dataset(&path, &ReadOptions::default(), Expected::default()).unwrap();
    assert_eq!(loaded.names(), raster.data.names());
    assert_eq!(loaded.values(), raster.data.values());
}

#[test]
fn saved_npy_has_names_file() {
    let directory = tempfile::tempdir().unwrap();
    let names_path = create_raster().save(&directory.path().join("raster.npy"), &Silent).unwrap();
    assert_eq!(fs::read_to_string(names_path.unwrap()).unwrap(), "name\nunit_0\nunit_1\n");
}

#[test]
fn check_destination_rejects_unknown_extension() {
    assert_matches!(
        Raster::check_destination("raster.txt".as_ref(), "spikes.csv".as_ref()),
        Err(Error::Storage(StorageError::UnknownExtension { .. }))
    );
}

#[test]
fn check_destination_protects_input_from_names_file() {
    let directory = tempfile::tempdir().unwrap();
    let spike_path = directory.path().join("raster.names.csv");
    fs::write(&spike_path, "unit,time\na,0.5\n").unwrap();
    assert_matches!(
        Raster::check_destination(&directory.path().join("raster.npy"), &spike_path),
        Err(Error::Storage(StorageError::OutputIsInput { .. }))
    );
}
