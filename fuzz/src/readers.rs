//! Passes fuzzer inputs to the reader that the environment variable `READER` names: `table`,
//! `frame`, `image`, `spikes`, `lists` or `model`.
//!
//! The corpus determines a table's format, and the length of an input determines its options.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use minimax_entropy::binning::{BinOptions, bin_spikes};
use minimax_entropy::engines::core::diagnostic::FieldSyntax;
use minimax_entropy::io::{self, Axis, Expected, MissingPolicy, ReadOptions, SpikeOptions};
use minimax_entropy::{
    ClassifierModel, ClassifyOptions, Column, EmbeddingModel, Frame, Model, SavedModel, Silent,
    StateModel, TextureModel, Values,
};

/// The multiplier of Fibonacci hashing, which maps an input's length to option bits.
const HASH_MULTIPLIER: usize = 0x9e37_79b9;

/// The number of low bits of that hash that are skipped, because they are poorly mixed.
const SKIPPED_HASH_BITS: usize = 8;

static DIRECTORY: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    // All work runs on the fuzzer's thread, so that coverage is reproducible.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    tempfile::tempdir().unwrap()
});
static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = DIRECTORY.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    match READER.as_str() {
        "table" => fuzz_table(&path, bytes.len()),
        "frame" => fuzz_frame(&path),
        "image" => drop(io::read_image(&path)),
        "spikes" => fuzz_spikes(&path),
        "lists" => fuzz_lists(&path, bytes),
        "model" => fuzz_model(&path),
        name => panic!("READER is `{name}`, which is not the name of a reader"),
    }
});

/// Reads a table with options derived from `seed`, and checks that its values are finite.
fn fuzz_table(path: &Path, seed: usize) {
    let option_bits = seed.wrapping_mul(HASH_MULTIPLIER) >> SKIPPED_HASH_BITS;
    let is_set = |bit: usize| (option_bits >> bit) & 1 == 1;
    let options = ReadOptions {
        variables: Some(if is_set(0) { Axis::Rows } else { Axis::Columns }),
        missing: if is_set(1) { MissingPolicy::Drop } else { MissingPolicy::Error },
        binarize: (is_set(2) && is_set(3)).then_some(1.0),
        groups: (is_set(4) && is_set(5)).then(|| "1".into()),
        header: (is_set(6) && is_set(7)).then_some(is_set(8)),
        ..ReadOptions::default()
    };
    let expected = Expected { rows_are_states: is_set(9) && is_set(10), ..Expected::default() };
    if let Ok(data) = io::read_dataset(path, &options, expected)
        && let Values::Real(samples) = data.values()
    {
        let mut values = (0..samples.variables()).flat_map(|variable| samples.row(variable));
        assert!(values.all(|value| value.is_finite()));
    }
}

/// Reads a frame, fits a classifier to it, and scores the classifier.
fn fuzz_frame(path: &Path) {
    let options = ClassifyOptions { target: Some("label".into()), ..ClassifyOptions::default() };
    if let Ok(data) = options.read_data(&[path])
        && let Ok(result) = minimax_entropy::classify(&data, &options, &Silent)
    {
        drop(result.model.score(&data));
    }
}

/// Reads spike times, and bins them.
fn fuzz_spikes(path: &Path) {
    if let Ok(spikes) = io::read_spikes(path, &SpikeOptions::default()) {
        let options = BinOptions { bin: 0.1, end: Some(100.0), ..BinOptions::default() };
        drop(bin_spikes(&spikes, &options));
    }
}

/// Reads `bytes` as a name list, an edge list, and the text files of a spike sorter's directory.
fn fuzz_lists(path: &Path, bytes: &[u8]) {
    drop(io::read_names(path));
    drop(io::read_edge_list(path, &["a".into(), "b".into(), "c".into()]));
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n";
    let array =
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &[3, 7]].concat();
    for (file_name, content) in [
        ("spike_times.npy", &array[..]),
        ("spike_clusters.npy", &array),
        ("params.py", bytes),
        ("cluster_group.tsv", bytes),
    ] {
        std::fs::write(DIRECTORY.path().join(file_name), content).unwrap();
    }
    for sample_rate in [None, Some(1.0)] {
        let options = SpikeOptions { sample_rate, ..SpikeOptions::default() };
        drop(io::read_spikes(DIRECTORY.path(), &options));
    }
}

/// Loads a model and queries it, because a model that passes validation must not cause a panic.
fn fuzz_model(path: &Path) {
    let Ok(saved_model) = SavedModel::load(path) else { return };
    if let Some(model) = saved_model.downcast_ref::<Model>() {
        drop(model.sample(2, 0).and_then(|data| model.score(&data)));
    } else if let Some(model) = saved_model.downcast_ref::<StateModel>() {
        drop(model.sample(2, 0));
    } else if let Some(model) = saved_model.downcast_ref::<ClassifierModel>() {
        let columns = vec![Column::numbers(&[0.0, 1.0, 5.0]); 2];
        let data = Frame::new(3, vec!["x".into(), "label".into()], columns).unwrap();
        drop(model.create_report(&data, &FieldSyntax));
    } else if let Some(model) = saved_model.downcast_ref::<TextureModel>() {
        drop(model.sample(Some(32), 0, &Silent));
    } else if let Some(model) = saved_model.downcast_ref::<EmbeddingModel>() {
        drop(model.geodesic(["0", "1"]));
    }
}
