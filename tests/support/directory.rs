//! A temporary directory in which a test writes its inputs and runs the command.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use minimax_entropy::{BinarySamples, Dataset, RealSamples, Silent, Values, save_samples};
use serde_json::Value;
use tempfile::TempDir;

use super::assertions::assert_contains;
use super::binary_data::{ZERO_ONE, create_binary_dataset, sample_population};
use super::summary::{get_number, run_for_summary};

/// The files that `minimax fit` writes for a pairwise network.
pub const FIT_OUTPUT_FILES: [&str; 5] =
    ["model.json", "summary.json", "edges.csv", "variables.csv", "curve.csv"];

/// The exit status for invalid input or options.
const USAGE_ERROR_STATUS: i32 = 2;

/// One row of a CSV file, by column name.
pub type Row = BTreeMap<String, String>;

/// A temporary directory, deleted on drop.
///
/// File names are relative to it, and it is the working directory of the command. Every
/// `arguments` parameter is split at whitespace.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    /// Creates an empty directory.
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Creates a directory whose only file is `file_name`.
    pub fn with_file(file_name: &str, content: impl AsRef<[u8]>) -> Self {
        let directory = Self::new();
        directory.write_file(file_name, content);
        directory
    }

    /// Creates a directory with a sample of the simulated population in `data.csv`.
    pub fn with_population(variable_count: usize, sample_count: usize) -> Self {
        Self::with_binary_csv(&sample_population(variable_count, sample_count))
    }

    /// Creates a directory with `samples` in `data.csv`, coded as 0 and 1.
    pub fn with_binary_csv(samples: &BinarySamples) -> Self {
        let directory = Self::new();
        directory.write_binary_csv("data.csv", samples, ZERO_ONE);
        directory
    }

    /// Creates a directory with `samples` in `data.csv`.
    pub fn with_real_csv(samples: RealSamples) -> Self {
        let directory = Self::new();
        directory.write_real_csv("data.csv", samples);
        directory
    }

    /// Creates a directory with `samples` in `data.npy`.
    pub fn with_binary_npy(samples: BinarySamples) -> Self {
        let directory = Self::new();
        directory.write_binary_npy("data.npy", samples);
        directory
    }

    /// The absolute path of the directory.
    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Returns the absolute path of `file_name`.
    pub fn get_path(&self, file_name: impl AsRef<Path>) -> PathBuf {
        self.root().join(file_name)
    }

    /// Creates or replaces `file_name`.
    pub fn write_file(&self, file_name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.get_path(file_name), content).unwrap();
    }

    /// Writes `samples` as CSV with the columns `n0`, `n1`, …. `state_labels` are the cells for the
    /// silent and the active state.
    pub fn write_binary_csv(
        &self,
        file_name: &str,
        samples: &BinarySamples,
        state_labels: [&str; 2],
    ) {
        let mut text = create_variable_names(samples.variables()).join(",") + "\n";
        for sample in 0..samples.samples() {
            let cells: Vec<&str> = (0..samples.variables())
                .map(|variable| state_labels[usize::from(samples.is_active(variable, sample))])
                .collect();
            text += &cells.join(",");
            text.push('\n');
        }
        self.write_file(file_name, text);
    }

    /// Writes `samples` as CSV with the columns `n0`, `n1`, ….
    pub fn write_real_csv(&self, file_name: &str, samples: RealSamples) {
        let names = create_variable_names(samples.variables());
        self.write_dataset(file_name, &Dataset::new(names, Values::Real(samples)).unwrap());
    }

    /// Writes `samples` as a NumPy array of 0 and 1, with one row per sample.
    pub fn write_binary_npy(&self, file_name: &str, samples: BinarySamples) {
        self.write_dataset(file_name, &create_binary_dataset(samples));
    }

    /// Writes `samples` as a NumPy array, with one row per sample.
    pub fn write_real_npy(&self, file_name: &str, samples: RealSamples) {
        self.write_dataset(file_name, &Dataset::with_index_names(Values::Real(samples)).unwrap());
    }

    fn write_dataset(&self, file_name: &str, data: &Dataset) {
        save_samples(data, &self.get_path(file_name), &Silent).unwrap();
    }

    /// Returns the command with `arguments`, without running it.
    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minimax"));
        command.args(arguments.split_whitespace()).current_dir(self.root());
        command
    }

    /// Runs the command, which may fail.
    pub fn run_command(&self, arguments: &str) -> Output {
        self.create_command(arguments).output().unwrap()
    }

    /// Runs the command with `--json`, and returns its summary. It must succeed.
    #[track_caller]
    pub fn run_json(&self, arguments: &str) -> Value {
        run_for_summary(self.create_command(arguments))
    }

    /// Runs the command with `--json`, and returns the number at `key` of its summary.
    #[track_caller]
    pub fn run_for_number(&self, arguments: &str, key: &str) -> f64 {
        get_number(&self.run_json(arguments), key)
    }

    /// Runs the command, and returns its stderr. It must exit with status 2 and an empty stdout.
    #[track_caller]
    pub fn run_expecting_usage_error(&self, arguments: &str) -> String {
        let output = self.run_command(arguments);
        assert_eq!(output.status.code(), Some(USAGE_ERROR_STATUS), "{arguments}: {output:?}");
        assert!(output.stdout.is_empty(), "{arguments}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Asserts that `arguments` cause a usage error whose message contains `expected`.
    #[track_caller]
    pub fn assert_usage_error(&self, arguments: &str, expected: &str) {
        assert_contains(&self.run_expecting_usage_error(arguments), expected);
    }

    /// Reads a binary file.
    pub fn read_bytes(&self, file_name: &str) -> Vec<u8> {
        fs::read(self.get_path(file_name)).unwrap()
    }

    /// Reads a UTF-8 file.
    pub fn read_text(&self, file_name: &str) -> String {
        fs::read_to_string(self.get_path(file_name)).unwrap()
    }

    /// Reads a JSON file.
    pub fn read_json(&self, file_name: &str) -> Value {
        serde_json::from_str(&self.read_text(file_name)).unwrap()
    }

    /// Reads the rows of a CSV file that has a header.
    pub fn read_rows(&self, file_name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.get_path(file_name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// Reads one column of a CSV file as text.
    pub fn read_strings(&self, file_name: &str, column_name: &str) -> Vec<String> {
        self.read_rows(file_name).iter().map(|row| row[column_name].clone()).collect()
    }

    /// Reads one column of a CSV file as numbers, which must all be finite.
    #[track_caller]
    pub fn read_numbers(&self, file_name: &str, column_name: &str) -> Vec<f64> {
        let cells = self.read_strings(file_name, column_name);
        let numbers: Vec<f64> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
        assert!(numbers.iter().all(|number| number.is_finite()), "{column_name}: {numbers:?}");
        numbers
    }

    /// Reads the endpoints of each edge of the fit in `output_directory`.
    pub fn read_edges(&self, output_directory: &str) -> Vec<[usize; 2]> {
        let parse_endpoints = |row: &Row| ["i", "j"].map(|column| row[column].parse().unwrap());
        self.read_rows(&format!("{output_directory}/edges.csv"))
            .iter()
            .map(parse_endpoints)
            .collect()
    }

    /// Reads each of [`FIT_OUTPUT_FILES`] in `output_directory`.
    pub fn read_fit_outputs(&self, output_directory: &str) -> [String; 5] {
        FIT_OUTPUT_FILES.map(|file_name| self.read_text(&format!("{output_directory}/{file_name}")))
    }

    /// Computes the probability of every state of the Ising model in `output_directory`, from its
    /// tables and ln Z alone.
    ///
    /// Bit `v` of a state's index is variable `v`. `state_values` are the values of the silent and
    /// the active state.
    pub fn enumerate_probabilities(
        &self,
        output_directory: &str,
        state_values: [f64; 2],
    ) -> Vec<f64> {
        let fields = self.read_numbers(&format!("{output_directory}/variables.csv"), "field");
        let edges = self.read_edges(output_directory);
        let couplings = self.read_numbers(&format!("{output_directory}/edges.csv"), "coupling");
        let ln_z = get_number(&self.read_json(&format!("{output_directory}/model.json")), "ln_z");
        let compute_probability = |state: usize| {
            let get_value = |variable: usize| state_values[state >> variable & 1];
            let field_sum: f64 = fields
                .iter()
                .enumerate()
                .map(|(variable, field)| field * get_value(variable))
                .sum();
            let coupling_sum: f64 = edges
                .iter()
                .zip(&couplings)
                .map(|(&[first, second], coupling)| coupling * get_value(first) * get_value(second))
                .sum();
            (field_sum + coupling_sum - ln_z).exp()
        };
        (0..1 << fields.len()).map(compute_probability).collect()
    }
}

/// Returns the names `n0`, `n1`, … of `variable_count` variables.
pub fn create_variable_names(variable_count: usize) -> Vec<String> {
    (0..variable_count).map(|variable| format!("n{variable}")).collect()
}
