//! Input formats as other programs write them, names from a separate file, and joins of recordings.

use crate::support::assertions::assert_contains;
use crate::support::directory::TestDirectory;
use crate::support::fixtures::{
    MAX_COUNT_VALUE, MAX_RASTER_VALUE, copy_format_fixtures, format_fixture_table,
    list_format_fixtures,
};

/// Fits a spanning tree in `out`, and returns the tables that do not record how the data was read.
fn fit_tree_tables(directory: &TestDirectory, arguments: &str) -> [String; 2] {
    directory.run_json(&format!("fit {arguments} --graph tree --edges all -o out"));
    ["out/edges.csv", "out/variables.csv"].map(|file_name| directory.read_text(file_name))
}

/// Creates a binary and a count recording, each in its own directory. `whole.csv` is split into
/// `first.csv` and `second.csv`, whose columns are permuted. `partial.csv` is the second without
/// `d`.
fn create_split_recordings() -> [TestDirectory; 2] {
    [MAX_RASTER_VALUE, MAX_COUNT_VALUE].map(|max_value| {
        let directory = TestDirectory::new();
        directory.write_file("whole.csv", format_fixture_table(0..60, &[0, 1, 2, 3, 4], max_value));
        directory.write_file("first.csv", format_fixture_table(0..23, &[0, 1, 2, 3, 4], max_value));
        directory
            .write_file("second.csv", format_fixture_table(23..60, &[4, 2, 0, 1, 3], max_value));
        directory.write_file("partial.csv", format_fixture_table(23..60, &[4, 2, 0, 1], max_value));
        directory
    })
}

#[test]
fn every_format_gives_same_model() {
    let directory = copy_format_fixtures();
    for (prefix, options) in
        [("raster", ""), ("counts", ""), ("counts", "--binarize 1"), ("counts", "--drop a,d")]
    {
        let expected = fit_tree_tables(&directory, &format!("{prefix}.csv {options}"));
        let mut file_names = list_format_fixtures();
        file_names.retain(|file_name| file_name.starts_with(prefix));
        assert!(file_names.len() >= 15);
        for file_name in file_names {
            let read_options = if file_name.contains("named") {
                ""
            } else {
                "--variables columns --names names.npy"
            };
            let arguments = format!("{file_name} {read_options} {options}");
            assert_eq!(fit_tree_tables(&directory, &arguments), expected, "{arguments}");
        }
    }
}

#[test]
fn read_errors_name_file_with_cause() {
    let directory = copy_format_fixtures();
    directory.write_file("cut.npz", &directory.read_bytes("raster-numpy.npz")[..200]);
    directory.write_file("spikes.csv", "unit,time\n1,0.5\n2,0.7\n1,0.9\n");
    for (file_name, options, expected) in [
        ("sheets.xlsx", "", "`first`, `second`; select one with --sheet"),
        ("pickled.npz", "", "pickled"),
        ("diagonal.npz", "", "`dia`"),
        ("cut.npz", "", "corrupt"),
        ("raster-v73.mat.gz", "", "--variables"),
        ("raster-h5py.h5.gz", "", "--variables"),
        ("awkward.h5.gz", "", "`X` (60 × 5), `Y` (60 × 5)"),
        ("awkward.h5.gz", "--array Z", "complex"),
        ("awkward.h5.gz", "--array vast", "declares 1e13 elements"),
        ("units.nwb.gz", "", "minimax bin"),
        ("spikes.csv", "", "minimax bin"),
        ("raster-numpy.npz", "--variables rows --names names.npy", "5 names, but there are 60"),
    ] {
        let message = directory.run_expecting_usage_error(&format!("fit {file_name} {options}"));
        assert_contains(&message, file_name);
        // The file name itself must not satisfy the assertion on the cause.
        assert_contains(&message.replace(file_name, ""), expected);
    }
}

#[test]
fn options_select_array_of_container() {
    let directory = copy_format_fixtures();
    for (arguments, sample_count) in [
        ("sheets.xlsx --sheet second", 20),
        ("raster-v73.mat.gz --array s.X --variables rows", 5),
        ("raster-h5py.h5.gz --array /session/X --variables columns", 60),
    ] {
        assert_eq!(directory.run_json(&format!("fit {arguments}"))["samples"], sample_count);
    }
}

#[test]
fn name_list_dialects_give_same_names() {
    let directory = copy_format_fixtures();
    let expected = fit_tree_tables(&directory, "raster.csv");
    for name_list in [
        "a\r\nb c\r\né\r\nd\r\ne\r\n\r\n",
        "a, b c, é, d, e",
        "name\na\nb c\né\nd\ne",
        "Recorded units\n\nname\na\nb c\né\nd\ne",
        "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b c\"\n\"3\",\"é\"\n\"4\",\"d\"\n\"5\",\"e\"\n",
        "id\tlabel\n1\ta\n2\tb c\n3\té\n4\td\n5\te\n",
        "a\tgene 1\nb c\tgene 2\né\tgene 3\nd\tgene 4\ne\tgene 5\n",
    ] {
        directory.write_file("names.txt", name_list);
        let actual = fit_tree_tables(&directory, "raster-scipy.mtx --names names.txt");
        assert_eq!(actual, expected, "{name_list}");
    }
}

#[test]
fn fit_joins_recordings_by_name() {
    for directory in create_split_recordings() {
        let expected = fit_tree_tables(&directory, "whole.csv");
        assert_eq!(fit_tree_tables(&directory, "first.csv second.csv"), expected);
    }
}

#[test]
fn score_joins_recordings_by_name() {
    for directory in create_split_recordings() {
        directory.run_json("fit whole.csv --graph tree --edges all -o out");
        assert_eq!(
            directory.run_for_number("score out first.csv second.csv", "mean_log_likelihood_nats"),
            directory.run_for_number("score out whole.csv", "mean_log_likelihood_nats")
        );
    }
}

#[test]
fn join_rejects_missing_variable() {
    for directory in create_split_recordings() {
        directory.assert_usage_error(
            "fit first.csv partial.csv",
            "partial.csv: it lacks the variable `d`",
        );
    }
}

#[test]
fn join_rejects_unknown_dropped_variable() {
    for directory in create_split_recordings() {
        directory.assert_usage_error("fit first.csv partial.csv --drop x", "`x`");
    }
}

#[test]
fn join_can_exclude_missing_variable() {
    for directory in create_split_recordings() {
        let expected = fit_tree_tables(&directory, "whole.csv --drop d");
        for option in ["--common", "--drop d"] {
            let actual = fit_tree_tables(&directory, &format!("first.csv partial.csv {option}"));
            assert_eq!(actual, expected, "{option}");
        }
    }
}

#[test]
fn join_infers_coding_of_constant_recording() {
    let directory = TestDirectory::with_file("mixed", "x,y\n0,1\n1,1\n");
    directory.write_file("ones", "x,y\n1,1\n1,1\n");
    directory.write_file("whole", "x,y\n0,1\n1,1\n1,1\n1,1\n");
    assert_eq!(fit_tree_tables(&directory, "ones mixed"), fit_tree_tables(&directory, "whole"));
}

#[test]
fn join_rejects_different_codings() {
    let directory = TestDirectory::with_file("bits", "x,y\n0,1\n1,1\n");
    directory.write_file("spins", "x,y\n-1,1\n1,1\n");
    directory.assert_usage_error("fit bits spins", "use the same two values in all");
}
