//! Finds variables that are copies or complements of each other.

use std::hash::{BuildHasher, Hash, Hasher};

use maxent_core::{BinarySamples, Variable, bits};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::counts::matrix::CountMatrix;

/// A variable with the hash of its canonical row.
struct HashedVariable {
    hash: u64,
    variable: Variable,
}

/// Returns the sorted groups of non-constant duplicates in `samples`.
pub(super) fn find_in_samples(samples: &BinarySamples) -> Vec<Vec<Variable>> {
    let hash_variable = |variable| {
        let mut hasher = FxBuildHasher.build_hasher();
        for word in iter_canonical_row(samples, variable) {
            word.hash(&mut hasher);
        }
        HashedVariable { hash: hasher.finish(), variable }
    };
    let mut entries: Vec<HashedVariable> = (0..samples.variables())
        .into_par_iter()
        .filter(|&variable| !is_constant(samples, variable))
        .map(hash_variable)
        .collect();
    let compare_rows = |left: &HashedVariable, right: &HashedVariable| {
        left.hash.cmp(&right.hash).then_with(|| {
            iter_canonical_row(samples, left.variable)
                .cmp(iter_canonical_row(samples, right.variable))
        })
    };
    entries.par_sort_by(compare_rows);
    let mut groups: Vec<Vec<Variable>> = entries
        .chunk_by(|left, right| compare_rows(left, right).is_eq())
        .filter(|group| group.len() > 1)
        .map(|group| group.iter().map(|entry| entry.variable).collect())
        .collect();
    groups.sort_unstable();
    groups
}

/// Like [`find_in_samples`], from the pair counts of the flipped variables.
pub(super) fn find_in_counts(matrix: &CountMatrix, sample_count: usize) -> Vec<Vec<Variable>> {
    let mut groups = Vec::new();
    for variable in 0..matrix.variable_count {
        let active_count = matrix.get_active_count(variable);
        // Flipping makes complements equal, unless they are active in exactly half of the samples.
        let is_balanced = 2 * active_count as usize == sample_count;
        let is_duplicate = |&candidate: &Variable| {
            let pair_count = matrix.row(variable)[candidate];
            matrix.get_active_count(candidate) == active_count
                && (pair_count == active_count || (pair_count == 0 && is_balanced))
        };
        let group: Vec<Variable> = (0..matrix.variable_count).filter(is_duplicate).collect();
        if active_count > 0 && group.len() > 1 && group[0] == variable {
            groups.push(group);
        }
    }
    groups
}

fn is_constant(samples: &BinarySamples, variable: Variable) -> bool {
    iter_canonical_row(samples, variable).all(|word| word == 0)
}

/// Iterates over the row of `variable` XOR its first sample, which is the same for its complement.
fn iter_canonical_row(samples: &BinarySamples, variable: Variable) -> impl Iterator<Item = u64> {
    let row = samples.row(variable);
    let first_sample_mask = row.first().map_or(0, |word| (word & 1).wrapping_neg());
    row.iter().enumerate().map(move |(index, word)| {
        (word ^ first_sample_mask) & bits::make_low_mask(samples.samples() - 64 * index)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Variables 0, 2 and 5 are duplicates, 1 and 4 are constant, and 3 and 6 differ in one sample.
    fn create_samples() -> BinarySamples {
        BinarySamples::from_fn(7, 100, |variable, sample| match variable {
            0 | 5 => sample % 3 == 0,
            1 => true,
            2 => sample % 3 != 0,
            3 => sample % 5 == 0,
            4 => false,
            _ => sample % 5 == 0 || sample == 99,
        })
    }

    #[test]
    fn detects_constant_variables() {
        let samples = create_samples();
        let constants: Vec<_> =
            (0..7).filter(|&variable| is_constant(&samples, variable)).collect();
        assert_eq!(constants, [1, 4]);
    }

    #[test]
    fn groups_copies_with_complements() {
        assert_eq!(find_in_samples(&create_samples()), [[0, 2, 5]]);
    }
}
