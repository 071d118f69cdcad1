//! Random access to the counts of any variable against all others, one tile at a time.

use maxent_core::simd::Arch;
use maxent_core::{BinarySamples, Variable};
use rayon::prelude::*;

use crate::counts::matrix::CountMatrix;
use crate::counts::tile::{ActiveSamples, TILE_WIDTH, Tile, TileCounts};

/// The rows of the pair count matrix, either stored or computed on demand.
pub(crate) enum CountRows {
    Stored(CountMatrix),
    Tiled { tiles: Vec<Tile>, active_samples: Vec<ActiveSamples> },
}

impl CountRows {
    pub fn new(samples: &BinarySamples) -> Self {
        if CountMatrix::should_store(samples) {
            return Self::Stored(CountMatrix::new(samples));
        }
        let variables: Vec<Variable> = (0..samples.variables()).collect();
        let build_tile = |members: &[Variable]| {
            let mut tile = Tile::default();
            tile.pack_variables(Arch::new(), samples, members, 0..samples.samples().div_ceil(64));
            tile
        };
        Self::Tiled {
            tiles: variables.par_chunks(TILE_WIDTH).map(build_tile).collect(),
            active_samples: (variables.par_iter())
                .map(|&variable| ActiveSamples::new(samples.row(variable)))
                .collect(),
        }
    }

    /// Returns the counts of `variable` against the variables of one tile. The slice may extend
    /// past them.
    pub fn get_tile_counts<'a>(
        &'a self,
        variable: Variable,
        tile_index: usize,
        scratch: &'a mut TileCounts,
    ) -> &'a [u32] {
        match self {
            Self::Stored(matrix) => &matrix.row(variable)[TILE_WIDTH * tile_index..],
            Self::Tiled { tiles, active_samples } => {
                tiles[tile_index].count_active(Arch::new(), &active_samples[variable], scratch);
                &scratch.0
            }
        }
    }
}
