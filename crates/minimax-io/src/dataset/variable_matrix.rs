//! The elements of a raw array in variable-major order, with a selection of variables and samples.

use std::cmp::Reverse;
use std::sync::OnceLock;

use maxent_core::transform::Binarization;
use maxent_core::{BinarySamples, Coding, RealSamples, Values, bits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::axes::Axes;
use super::transpose::transpose_in_place;
use crate::buffer::ElementBuffer;
use crate::memory::{OutOfMemory, check_memory};
use crate::raw_array::{SparseEntry, Storage};

/// The number of values that a search tests without branching, so that the test vectorises.
const SEARCH_BLOCK_LENGTH: usize = 64;

/// The numbers of leading variables and samples from which the most frequent values are estimated.
const MODE_VARIABLE_COUNT: usize = 50;
const MODE_SAMPLE_COUNT: usize = 1000;

/// A matrix with one row per variable.
pub(super) struct VariableMatrix {
    storage: RowStorage,
    /// The number of samples before selection.
    row_length: usize,
    /// The indices of the selected variables, in increasing order.
    pub selected_variables: Vec<usize>,
    /// The indices of the selected samples in increasing order, or `None` if all are selected.
    pub selected_samples: Option<Vec<usize>>,
}

/// The elements, with the samples of each variable contiguous.
enum RowStorage {
    Bits(BinarySamples, Coding),
    Reals(Vec<f64>),
    /// The nonzero elements, sorted by index.
    Sparse(Vec<SparseEntry>),
}

/// An element that a search returned.
#[derive(Clone, Copy)]
pub(super) struct MatchedElement {
    /// The index among the selected variables.
    pub variable: usize,
    /// The index among all samples.
    pub sample: usize,
    pub value: f64,
}

/// Values in their final representation.
pub(super) struct CodedValues {
    pub values: Values,
    /// The thresholds that were applied, if the values were binarized.
    pub binarization: Option<Binarization>,
}

impl From<Values> for CodedValues {
    fn from(values: Values) -> Self {
        Self { values, binarization: None }
    }
}

impl VariableMatrix {
    /// Rearranges `storage`, whose layout is `axes`. All variables and samples are selected.
    pub fn new(storage: Storage, axes: Axes) -> Result<Self, OutOfMemory> {
        let row_length = axes.sample_count();
        let storage = match storage {
            Storage::Dense(ElementBuffer::Bits(mut packed)) => {
                if packed.levels[0] > packed.levels[1] {
                    packed.swap_levels();
                }
                let [silent, active] = packed.levels;
                RowStorage::Bits(axes.gather_bits(&packed.words), Coding { silent, active })
            }
            Storage::Dense(ElementBuffer::Reals(mut reals))
                if let Some(is_sample_major) = axes.is_sample_major() =>
            {
                if is_sample_major {
                    transpose_in_place(&mut reals, row_length);
                }
                RowStorage::Reals(reals)
            }
            Storage::Dense(ElementBuffer::Reals(reals)) => {
                check_memory(16.0 * reals.len() as f64)?;
                let gather = |index: usize| {
                    reals[axes.compute_index(index / row_length, index % row_length)]
                };
                RowStorage::Reals((0..reals.len()).into_par_iter().map(gather).collect())
            }
            Storage::Sparse { entries, is_logical } => {
                RowStorage::Sparse(canonicalize_entries(entries, is_logical, axes))
            }
        };
        let selected_variables = (0..axes.variable_count()).collect();
        Ok(Self { storage, row_length, selected_variables, selected_samples: None })
    }

    /// Returns the number of selected samples.
    pub fn sample_count(&self) -> usize {
        self.selected_samples.as_ref().map_or(self.row_length, Vec::len)
    }

    /// Returns the selected samples of `variable`, an index among all variables. The result may
    /// borrow `scratch`.
    pub fn get_row<'a>(&'a self, variable: usize, scratch: &'a mut Vec<f64>) -> &'a [f64] {
        scratch.clear();
        match &self.storage {
            RowStorage::Reals(reals) => {
                let row = &reals[variable * self.row_length..][..self.row_length];
                if self.selected_samples.is_none() {
                    return row;
                }
                scratch.extend(row);
            }
            RowStorage::Bits(samples, coding) => {
                scratch.resize(self.row_length, coding.silent);
                bits::for_each_set_bit(samples.row(variable), |sample| {
                    scratch[sample] = coding.active;
                });
            }
            RowStorage::Sparse(_) => {
                scratch.resize(self.row_length, 0.0);
                for entry in self.iter_row_entries(variable) {
                    scratch[entry.index] = entry.value;
                }
            }
        }
        if let Some(samples) = &self.selected_samples {
            for (index, &sample) in samples.iter().enumerate() {
                scratch[index] = scratch[sample];
            }
            scratch.truncate(samples.len());
        }
        scratch
    }

    /// Iterates over the sparse entries of `variable`, indexed by sample. Empty for dense storage.
    fn iter_row_entries(&self, variable: usize) -> impl Iterator<Item = SparseEntry> {
        let entries: &[SparseEntry] =
            if let RowStorage::Sparse(entries) = &self.storage { entries } else { &[] };
        let row_start = variable * self.row_length;
        let start = entries.partition_point(|entry| entry.index < row_start);
        let end = entries.partition_point(|entry| entry.index < row_start + self.row_length);
        entries[start..end]
            .iter()
            .map(move |&entry| SparseEntry { index: entry.index - row_start, ..entry })
    }

    /// Returns the coding if the storage shows, without a dense scan, that the data is binary.
    pub fn detect_stored_coding(&self) -> Option<Coding> {
        match &self.storage {
            RowStorage::Bits(_, coding) => Some(*coding),
            RowStorage::Reals(_) => None,
            RowStorage::Sparse(_) => {
                let mut values = self
                    .selected_variables
                    .iter()
                    .flat_map(|&variable| self.iter_row_entries(variable))
                    .map(|entry| entry.value);
                let active = values.next().unwrap_or(0.0);
                (active >= 0.0 && active.is_finite() && values.all(|value| value == active))
                    .then_some(Coding { silent: 0.0, active })
            }
        }
    }

    /// Finds the first selected element that satisfies `predicate`, by sample and then by variable.
    pub fn find_element(&self, predicate: impl Fn(f64) -> bool + Sync) -> Option<MatchedElement> {
        let search_row = |scratch: &mut Vec<f64>, variable: usize| {
            let row = self.get_row(self.selected_variables[variable], scratch);
            let block_index = row.chunks(SEARCH_BLOCK_LENGTH).position(|block| {
                block.iter().fold(false, |has_match, &value| has_match | predicate(value))
            })?;
            let index = (SEARCH_BLOCK_LENGTH * block_index..row.len())
                .find(|&index| predicate(row[index]))?;
            let sample = self.selected_samples.as_ref().map_or(index, |samples| samples[index]);
            Some(MatchedElement { variable, sample, value: row[index] })
        };
        (0..self.selected_variables.len())
            .into_par_iter()
            .map_init(Vec::new, search_row)
            .flatten()
            .min_by_key(|element| (element.sample, element.variable))
    }

    /// Deselects the samples in which a selected variable is missing.
    pub fn drop_incomplete_samples(&mut self) {
        let mut is_incomplete = vec![false; self.row_length];
        let mut scratch = Vec::new();
        for &variable in &self.selected_variables {
            for (flag, value) in is_incomplete.iter_mut().zip(self.get_row(variable, &mut scratch))
            {
                *flag |= value.is_nan();
            }
        }
        self.selected_samples = is_incomplete
            .contains(&true)
            .then(|| (0..self.row_length).filter(|&sample| !is_incomplete[sample]).collect());
    }

    /// Estimates the two most frequent values, so that an error reports a rare third value. They
    /// are equal if the leading values are constant.
    pub fn estimate_modes(&self) -> [f64; 2] {
        let mut counts = FxHashMap::<u64, usize>::default();
        let mut scratch = Vec::new();
        for &variable in self.selected_variables.iter().take(MODE_VARIABLE_COUNT) {
            for value in self.get_row(variable, &mut scratch).iter().take(MODE_SAMPLE_COUNT) {
                *counts.entry((value + 0.0).to_bits()).or_default() += 1;
            }
        }
        let mut ranking: Vec<u64> = counts.keys().copied().collect();
        ranking.sort_by_cached_key(|value_bits| (Reverse(counts[value_bits]), *value_bits));
        [0, 1]
            .map(|rank| ranking.get(rank).or(ranking.first()).copied().map_or(0.0, f64::from_bits))
    }

    /// Marks a value as active if it exceeds its variable's mean by more than
    /// `standard_deviations`.
    pub fn binarize(&self, standard_deviations: f64) -> CodedValues {
        let thresholds = vec![OnceLock::new(); self.selected_variables.len()];
        let samples = self.apply_thresholds(|variable, row| {
            *thresholds[variable]
                .get_or_init(|| Binarization::compute_threshold(row, standard_deviations))
        });
        let thresholds = thresholds.into_iter().map(OnceLock::into_inner).collect();
        CodedValues {
            values: Values::Binary(samples, Coding::ZERO_ONE),
            binarization: Some(Binarization { thresholds }),
        }
    }

    /// Marks a value as active if it exceeds `get_threshold` of its variable's index and row.
    fn apply_thresholds(
        &self,
        get_threshold: impl Fn(usize, &[f64]) -> f64 + Sync,
    ) -> BinarySamples {
        let variable_count = self.selected_variables.len();
        BinarySamples::from_rows(variable_count, self.sample_count(), |variable, words| {
            let mut scratch = Vec::new();
            let row = self.get_row(self.selected_variables[variable], &mut scratch);
            let threshold = get_threshold(variable, row);
            for (word, block) in words.iter_mut().zip(row.chunks(64)) {
                *word = block
                    .iter()
                    .enumerate()
                    .fold(0, |word, (bit, &value)| word | u64::from(value > threshold) << bit);
            }
        })
    }

    /// Packs a selection that has only the two values of `coding`.
    pub fn into_binary(self, coding: Coding) -> Values {
        let variable_count = self.selected_variables.len();
        let samples = match self.storage {
            RowStorage::Bits(samples, _) if variable_count == samples.variables() => samples,
            RowStorage::Bits(samples, _) => samples
                .select(&self.selected_variables, std::slice::from_ref(&(0..self.row_length))),
            RowStorage::Sparse(_) if coding.silent == 0.0 && self.selected_samples.is_none() => {
                BinarySamples::from_rows(variable_count, self.row_length, |variable, words| {
                    for entry in self.iter_row_entries(self.selected_variables[variable]) {
                        words[entry.index / 64] |= 1 << (entry.index % 64);
                    }
                })
            }
            _ => self.apply_thresholds(|_, _| coding.silent),
        };
        Values::Binary(samples, coding)
    }

    /// Converts the selection to real samples, reusing dense storage.
    pub fn into_real(self) -> Result<Values, OutOfMemory> {
        let variable_count = self.selected_variables.len();
        let sample_count = self.sample_count();
        let RowStorage::Reals(mut reals) = self.storage else {
            check_memory(8.0 * variable_count as f64 * sample_count as f64)?;
            let fill_row = |variable: usize, row: &mut [f64]| {
                row.copy_from_slice(
                    self.get_row(self.selected_variables[variable], &mut Vec::new()),
                );
            };
            return Ok(Values::Real(RealSamples::from_rows(
                variable_count,
                sample_count,
                fill_row,
            )));
        };
        // Compaction in place is safe, because no destination is after its source.
        for (index, &variable) in self.selected_variables.iter().enumerate() {
            let source = variable * self.row_length;
            let destination = index * sample_count;
            if let Some(samples) = &self.selected_samples {
                for (offset, sample) in samples.iter().enumerate() {
                    reals[destination + offset] = reals[source + sample];
                }
            } else if source > destination {
                reals.copy_within(source..source + sample_count, destination);
            }
        }
        Ok(Values::Real(RealSamples::from_vec(variable_count, sample_count, reals)))
    }
}

/// Sorts `entries` in variable-major order, combines duplicates, and removes zeros.
fn canonicalize_entries(
    mut entries: Vec<SparseEntry>,
    is_logical: bool,
    axes: Axes,
) -> Vec<SparseEntry> {
    if axes.is_sample_major() == Some(true) {
        let variable_count = axes.variable_count();
        let sample_count = axes.sample_count();
        entries.par_iter_mut().for_each(|entry| {
            entry.index =
                entry.index % variable_count * sample_count + entry.index / variable_count;
        });
    }
    entries.par_sort_by_key(|entry| entry.index);
    entries.dedup_by(|next, entry| {
        let is_duplicate = next.index == entry.index;
        if is_duplicate {
            entry.value =
                if is_logical { entry.value.max(next.value) } else { entry.value + next.value };
        }
        is_duplicate
    });
    entries.retain(|entry| entry.value != 0.0);
    entries
}
