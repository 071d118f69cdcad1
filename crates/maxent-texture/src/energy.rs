//! The conditional energies of all levels of one pixel, with one table lookup per filter tap.
//!
//! Under a weight w, changing the pixel's level changes a response in steps of w. Each filter's
//! potential is therefore tabulated once per distinct weight, with responses that differ by w
//! adjacent, so that the energies of consecutive levels are a contiguous slice of the table.
//!
//! An energy is a sum of potentials: the probability is proportional to exp(+energy). Responses are
//! stored as offsets from the filter's minimum response.

use std::collections::BTreeMap;

use crate::texture::Texture;

/// The number of levels whose energies are summed together.
pub(crate) const LANE_COUNT: usize = 8;
/// The number of independent accumulators, which hide the latency of an addition.
const ACCUMULATOR_COUNT: usize = 4;

/// A filter tap, in the form that the sampler reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexedTap {
    /// The offset from a pixel's position in the response buffer to the response that this tap
    /// affects.
    pub response_offset: u32,
    /// The start of this weight's entries in `EnergyTable::table_indices`.
    index_start: u32,
    pub weight: i16,
}

/// The potentials of a texture, tabulated for every tap.
#[derive(Clone, Debug, Default)]
pub(crate) struct EnergyTable {
    pub taps: Vec<IndexedTap>,
    /// For each distinct weight of each filter, and each response, the index in `table`.
    table_indices: Vec<u32>,
    /// For each entry of `table`, the index of its potential in the concatenated potentials.
    potential_indices: Vec<u16>,
    /// The tabulated potentials, followed by [`LANE_COUNT`] values of padding.
    table: Vec<f32>,
}

impl EnergyTable {
    /// Tabulates the potentials of `texture`. In the response buffer, consecutive filters are
    /// `filter_stride` apart, and consecutive image rows are `row_stride` apart.
    pub fn new(texture: &Texture, filter_stride: usize, row_stride: usize) -> Self {
        let mut energies = Self::default();
        let mut first_bin = 0;
        for (filter_index, term) in texture.terms.iter().enumerate() {
            let filter = &term.histogram.filter;
            let potential_indices: Vec<u16> = term
                .histogram
                .iter_bin_indices(texture.level_count)
                .map(|bin| (first_bin + bin) as u16)
                .collect();
            let mut index_starts = BTreeMap::new();
            let mut taps: Vec<_> = filter.iter_taps().collect();
            taps.sort_by_key(|tap| tap.weight);
            for tap in taps {
                let index_start = *index_starts
                    .entry(tap.weight)
                    .or_insert_with(|| energies.tabulate_weight(&potential_indices, tap.weight));
                let response_offset = (filter.height() - 1 - tap.row) * row_stride
                    + filter_index * filter_stride
                    + (filter.width - 1 - tap.column);
                energies.taps.push(IndexedTap {
                    response_offset: response_offset as u32,
                    index_start,
                    weight: tap.weight as i16,
                });
            }
            first_bin += term.potentials.len();
        }
        energies.table = vec![0.0; energies.potential_indices.len() + LANE_COUNT];
        energies.set_potentials(&texture.concat_potentials());
        energies
    }

    /// Appends the entries of one `weight`, given the potential index of each response. Returns
    /// their start in `table_indices`.
    fn tabulate_weight(&mut self, potential_indices: &[u16], weight: i32) -> u32 {
        let index_start = self.table_indices.len();
        let stride = weight.unsigned_abs() as usize;
        self.table_indices.resize(index_start + potential_indices.len(), 0);
        for remainder in 0..stride {
            let mut responses: Vec<usize> =
                (remainder..potential_indices.len()).step_by(stride).collect();
            if weight < 0 {
                responses.reverse();
            }
            for response in responses {
                self.table_indices[index_start + response] = self.potential_indices.len() as u32;
                self.potential_indices.push(potential_indices[response]);
            }
        }
        index_start as u32
    }

    /// Refills the table from the concatenated `potentials` of all terms.
    pub fn set_potentials(&mut self, potentials: &[f64]) {
        for (entry, &potential_index) in self.table.iter_mut().zip(&self.potential_indices) {
            *entry = potentials[usize::from(potential_index)] as f32;
        }
    }

    /// Computes the energies of [`LANE_COUNT`] levels from `first_level`, for a pixel at
    /// `current_level`. `responses` starts at the pixel's position.
    #[inline(always)]
    pub fn compute_energies(
        &self,
        responses: &[u16],
        current_level: usize,
        first_level: usize,
    ) -> [f32; LANE_COUNT] {
        let mut sums = [[0.0; LANE_COUNT]; ACCUMULATOR_COUNT];
        let accumulate_tap = |lane_sums: &mut [f32; LANE_COUNT], tap: &IndexedTap| {
            let response = usize::from(responses[tap.response_offset as usize]);
            let table_index = self.table_indices[tap.index_start as usize + response] as usize;
            let potentials = &self.table[table_index + first_level - current_level..][..LANE_COUNT];
            for lane in 0..LANE_COUNT {
                lane_sums[lane] += potentials[lane];
            }
        };
        let (tap_chunks, remaining_taps) = self.taps.as_chunks::<ACCUMULATOR_COUNT>();
        for tap_chunk in tap_chunks {
            for accumulator in 0..ACCUMULATOR_COUNT {
                accumulate_tap(&mut sums[accumulator], &tap_chunk[accumulator]);
            }
        }
        for tap in remaining_taps {
            accumulate_tap(&mut sums[0], tap);
        }
        std::array::from_fn(|lane| {
            (sums[0][lane] + sums[1][lane]) + (sums[2][lane] + sums[3][lane])
        })
    }
}
