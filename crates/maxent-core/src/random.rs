//! Seeded random number generators. Each parallel task has a separate stream, so that results do
//! not depend on the thread count.

use rand::{Rng, SeedableRng};

/// The random number generator that every crate uses.
pub type SeededRng = rand_pcg::Pcg64Dxsm;

/// Creates the generator for the task with index `stream`, under the user's `seed`.
pub fn create_rng(seed: u64, stream: u64) -> SeededRng {
    // Hashing the seed first makes (seed, stream + 1) differ from (seed + 1, stream).
    let hashed_seed = SeededRng::seed_from_u64(seed).next_u64();
    SeededRng::seed_from_u64(hashed_seed.wrapping_add(stream))
}
