//! Weighted adjacency lists in compressed sparse row (CSR) layout, for the lane kernels.

use maxent_core::bits::CacheLine;
use maxent_core::{Edge, Variable};
use pulp::Simd;

use crate::kernels::lanes::{self, LaneValues, ScaledWeight};

/// Fields are clamped to this magnitude, so that they are finite in single precision.
const MAX_FIELD: f64 = 1e30;

/// The estimated processor cycles of a sweep: per variable, per adjacency entry, and fixed.
const CYCLES_PER_VARIABLE: f64 = 300.0;
const CYCLES_PER_ENTRY: f64 = 24.0;
const CYCLES_PER_SWEEP: f64 = 1000.0;

/// A neighbour of a variable, with their coupling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AdjacencyEntry {
    pub neighbour: u32,
    weight: ScaledWeight,
}

/// A pairwise model in single precision.
#[derive(Clone, Debug)]
pub(crate) struct CsrAdjacency {
    /// The two variables whose product is each feature: the fields, then the edges. A field lists
    /// its variable twice.
    pub factors: Vec<[u32; 2]>,
    /// For each entry, the index of its edge in `factors`.
    feature_indices: Vec<u32>,
    /// The index of each variable's first entry, then the total number of entries.
    offsets: Vec<usize>,
    entries: Vec<AdjacencyEntry>,
    fields: Vec<f32>,
}

impl CsrAdjacency {
    /// Builds the lists of `edges`, with all multipliers 0.
    pub fn new(variable_count: usize, edges: &[Edge]) -> Self {
        let factors: Vec<[u32; 2]> = (0..variable_count)
            .map(|variable| [variable; 2])
            .chain(edges.iter().map(|edge| edge.ends()))
            .map(|pair| pair.map(|variable| variable as u32))
            .collect();
        let mut offsets = vec![0; variable_count + 1];
        for endpoint in edges.iter().flat_map(|edge| edge.ends()) {
            offsets[endpoint + 1] += 1;
        }
        for variable in 0..variable_count {
            offsets[variable + 1] += offsets[variable];
        }
        let mut entries = vec![AdjacencyEntry::default(); 2 * edges.len()];
        let mut feature_indices = vec![0; 2 * edges.len()];
        let mut cursors = offsets.clone();
        for (feature, &[first, second]) in factors.iter().enumerate().skip(variable_count) {
            for [variable, neighbour] in [[first, second], [second, first]] {
                let cursor = &mut cursors[variable as usize];
                entries[*cursor].neighbour = neighbour;
                feature_indices[*cursor] = feature as u32;
                *cursor += 1;
            }
        }
        Self { factors, feature_indices, offsets, entries, fields: vec![0.0; variable_count] }
    }

    /// Builds the lists of `edges`, with `multipliers`: the fields, then the couplings.
    pub fn from_multipliers(edges: &[Edge], multipliers: &[f64]) -> Self {
        let mut adjacency = Self::new(multipliers.len() - edges.len(), edges);
        adjacency.set_multipliers(multipliers);
        adjacency
    }

    pub fn variable_count(&self) -> usize {
        self.fields.len()
    }

    /// Sets the parameters from `multipliers`: the fields, then the couplings.
    pub fn set_multipliers(&mut self, multipliers: &[f64]) {
        for (field, &multiplier) in self.fields.iter_mut().zip(multipliers) {
            *field = multiplier.clamp(-MAX_FIELD, MAX_FIELD) as f32;
        }
        for (entry, &feature) in self.entries.iter_mut().zip(&self.feature_indices) {
            entry.weight = ScaledWeight::new(multipliers[feature as usize]);
        }
    }

    /// Estimates the processor cycles of one sweep of 512 chains, so that work can be budgeted
    /// without a clock.
    pub fn estimate_sweep_cycles(&self) -> f64 {
        CYCLES_PER_VARIABLE * self.variable_count() as f64
            + CYCLES_PER_ENTRY * self.entries.len() as f64
            + CYCLES_PER_SWEEP
    }

    /// Returns the adjacency list of `variable`.
    #[inline(always)]
    pub fn get_entries(&self, variable: Variable) -> &[AdjacencyEntry] {
        &self.entries[self.offsets[variable]..self.offsets[variable + 1]]
    }

    /// Returns the feature index of each entry of [`Self::get_entries`].
    #[inline(always)]
    pub fn get_feature_indices(&self, variable: Variable) -> &[u32] {
        &self.feature_indices[self.offsets[variable]..self.offsets[variable + 1]]
    }

    /// Writes to `fields` the log-odds of `variable` given the others, in each lane of `block`.
    #[inline(always)]
    pub fn compute_local_fields<S: Simd>(
        &self,
        simd: S,
        variable: Variable,
        block: &[CacheLine],
        fields: &mut LaneValues,
    ) {
        lanes::compute_weighted_sums(
            simd,
            self.fields[variable],
            self.get_entries(variable),
            #[inline(always)]
            |entry, vector_index| lanes::WeightedMask {
                mask: lanes::load_vector::<S>(&block[entry.neighbour as usize], vector_index),
                weight: entry.weight,
            },
            fields,
        );
    }
}
