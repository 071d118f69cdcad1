//! Fast zeta transforms (sums over subsets or supersets) and exponentiation, on a table with one
//! entry per set of variables.

use maxent_core::simd::{self, Arch};
use maxent_core::vector;
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

/// A table of at most this many entries fits in the L1 cache.
const MAX_LEAF_LENGTH: usize = 1 << 12;
/// A table of at least this many entries is processed in parallel.
const MIN_PARALLEL_LENGTH: usize = 1 << 16;
const PARALLEL_CHUNK_LENGTH: usize = MIN_PARALLEL_LENGTH / 4;

/// Replaces each entry with the sum of the entries of its subsets.
#[inline]
pub(crate) fn sum_over_subsets(table: &mut [f64]) {
    transform_table::<true>(table);
}

/// Replaces each entry with the sum of the entries of its supersets.
#[inline]
pub(crate) fn sum_over_supersets(table: &mut [f64]) {
    transform_table::<false>(table);
}

/// Handles inline the tables of a tree or GSP network, which are too small to amortise a call.
#[inline(always)]
fn transform_table<const SUM_SUBSETS: bool>(table: &mut [f64]) {
    match table {
        [_] => {}
        [subset, superset] => combine_entries::<SUM_SUBSETS>(subset, superset),
        [neither, first, second, both] => {
            transform_two_variables::<SUM_SUBSETS>([neither, first, second, both]);
        }
        _ => transform_recursively::<SUM_SUBSETS>(Arch::new(), table),
    }
}

#[inline(always)]
fn transform_two_variables<const SUM_SUBSETS: bool>(entries: [&mut f64; 4]) {
    let [neither, first, second, both] = entries;
    combine_entries::<SUM_SUBSETS>(neither, first);
    combine_entries::<SUM_SUBSETS>(second, both);
    combine_entries::<SUM_SUBSETS>(neither, second);
    combine_entries::<SUM_SUBSETS>(first, both);
}

/// Adds `subset` to `superset` if `SUM_SUBSETS` is true, and the reverse otherwise.
#[inline(always)]
fn combine_entries<const SUM_SUBSETS: bool>(subset: &mut f64, superset: &mut f64) {
    if SUM_SUBSETS { *superset += *subset } else { *subset += *superset }
}

/// Recurses on quarters of the table, so that each pass through memory handles two variables.
fn transform_recursively<const SUM_SUBSETS: bool>(arch: Arch, table: &mut [f64]) {
    if table.len() <= 8 {
        for variable in 0..table.len().ilog2() {
            transform_variable::<SUM_SUBSETS>(table, 1 << variable);
        }
        return;
    }
    if table.len() <= MAX_LEAF_LENGTH {
        return simd::run_kernel(
            arch,
            #[inline(always)]
            || transform_leaf::<SUM_SUBSETS>(table),
        );
    }
    let quarter_length = table.len() / 4;
    let is_parallel = table.len() >= MIN_PARALLEL_LENGTH;
    let transform_quarter =
        |quarter: &mut [f64]| transform_recursively::<SUM_SUBSETS>(arch, quarter);
    if is_parallel {
        table.par_chunks_mut(quarter_length).for_each(transform_quarter);
    } else {
        for quarter in table.chunks_mut(quarter_length) {
            transform_quarter(quarter);
        }
    }
    let merge_quarters = |[neither, first, second, both]: [&mut [f64]; 4]| {
        simd::run_kernel(
            arch,
            #[inline(always)]
            || {
                for (((neither, first), second), both) in
                    neither.iter_mut().zip(&mut *first).zip(&mut *second).zip(&mut *both)
                {
                    transform_two_variables::<SUM_SUBSETS>([neither, first, second, both]);
                }
            },
        );
    };
    let (low_half, high_half) = table.split_at_mut(2 * quarter_length);
    let (neither, first) = low_half.split_at_mut(quarter_length);
    let (second, both) = high_half.split_at_mut(quarter_length);
    let quarters = [neither, first, second, both];
    if is_parallel {
        let [neither, first, second, both] =
            quarters.map(|quarter| quarter.par_chunks_mut(PARALLEL_CHUNK_LENGTH));
        (neither, first, second, both)
            .into_par_iter()
            .for_each(|chunks| merge_quarters(chunks.into()));
    } else {
        merge_quarters(quarters);
    }
}

/// Transforms along the variable whose index bit has the value `stride`.
#[inline(always)]
fn transform_variable<const SUM_SUBSETS: bool>(table: &mut [f64], stride: usize) {
    for block in table.chunks_exact_mut(2 * stride) {
        let (subsets, supersets) = block.split_at_mut(stride);
        for (subset, superset) in subsets.iter_mut().zip(supersets) {
            combine_entries::<SUM_SUBSETS>(subset, superset);
        }
    }
}

#[inline(always)]
fn transform_leaf<const SUM_SUBSETS: bool>(table: &mut [f64]) {
    // Unrolled, the short strides compile to shuffles within a register.
    transform_variable::<SUM_SUBSETS>(table, 1);
    transform_variable::<SUM_SUBSETS>(table, 2);
    transform_variable::<SUM_SUBSETS>(table, 4);
    transform_variable::<SUM_SUBSETS>(table, 8);
    transform_variable::<SUM_SUBSETS>(table, 16);
    transform_variable::<SUM_SUBSETS>(table, 32);
    for variable in 6..table.len().ilog2() {
        transform_variable::<SUM_SUBSETS>(table, 1 << variable);
    }
}

/// Replaces each energy with exp(energy − maximum), and returns the maximum.
pub(crate) fn exponentiate_energies(energies: &mut [f64]) -> f64 {
    /// Finds the maximum if `max_energy` is `None`, and exponentiates otherwise.
    struct PassKernel<'a> {
        energies: &'a mut [f64],
        max_energy: Option<f64>,
    }

    impl WithSimd for PassKernel<'_> {
        type Output = f64;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let Some(max_energy) = self.max_energy else {
                return vector::max_value(simd, self.energies);
            };
            vector::exponentiate(simd, self.energies, max_energy);
            max_energy
        }
    }

    let mut run_pass = |max_energy: Option<f64>| {
        let run_chunk =
            |energies: &mut [f64]| Arch::new().dispatch(PassKernel { energies, max_energy });
        if energies.len() < MIN_PARALLEL_LENGTH {
            run_chunk(energies)
        } else {
            let chunks = energies.par_chunks_mut(PARALLEL_CHUNK_LENGTH);
            chunks.map(run_chunk).reduce(|| f64::MIN, f64::max)
        }
    };
    let max_energy = run_pass(None);
    run_pass(Some(max_energy))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares the transform with direct sums over the sets for which `is_summed(term, set)`.
    fn assert_matches_definition<const SUM_SUBSETS: bool>(is_summed: fn(usize, usize) -> bool) {
        for variable_count in [0, 2, 7, 13, 17] {
            let table: Vec<f64> =
                (0..1_usize << variable_count).map(|set| (set * 7919 % 101) as f64).collect();
            for arch in simd::list_available_archs() {
                let mut sums = table.clone();
                transform_recursively::<SUM_SUBSETS>(arch, &mut sums);
                for set in (0..table.len()).step_by(table.len() / 50 + 1) {
                    let terms = (0..table.len()).filter(|&term| is_summed(term, set));
                    assert_eq!(sums[set], terms.map(|term| table[term]).sum::<f64>());
                }
            }
        }
    }

    #[test]
    fn subset_sums_match_definition() {
        assert_matches_definition::<true>(|term, set| term & set == term);
    }

    #[test]
    fn superset_sums_match_definition() {
        assert_matches_definition::<false>(|term, set| term & set == set);
    }
}
