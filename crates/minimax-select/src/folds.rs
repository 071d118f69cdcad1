//! Cross-validation folds.
//!
//! The samples are split into 25 contiguous blocks, which are assigned to 5 folds round-robin.
//! Contiguous blocks limit leakage through autocorrelation, and the round-robin assignment limits
//! bias from drift or sorted rows.

use std::ops::Range;

use rustc_hash::FxHashMap;

const BLOCK_COUNT: usize = 25;
const FOLD_COUNT: usize = 5;

/// One split of the samples into a training set and a test set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fold {
    /// The ranges of samples for selection and fitting.
    pub train: Vec<Range<usize>>,
    /// The ranges of held-out samples.
    pub test: Vec<Range<usize>>,
}

impl Fold {
    /// Splits `sample_count` samples into folds of contiguous blocks. Each sample is held out once.
    /// Returns no folds if `sample_count` is less than 2.
    pub fn split_blocks(sample_count: usize) -> Vec<Self> {
        let block_count = BLOCK_COUNT.min(sample_count);
        let get_block_start = |index: usize| sample_count * index / block_count;
        let blocks: Vec<_> = (0..block_count)
            .map(|index| get_block_start(index)..get_block_start(index + 1))
            .collect();
        // Each block is a group of one range.
        Self::assign_round_robin(blocks.as_chunks::<1>().0)
    }

    /// Splits samples whose class indices are `labels`, each below `class_count`.
    ///
    /// If the samples are sorted by class, one block could contain a whole class, so each run of
    /// equal labels is split separately. Otherwise the result is that of [`Self::split_blocks`].
    pub fn split_by_class(labels: &[u32], class_count: usize) -> Vec<Self> {
        if labels.chunk_by(u32::eq).count() >= (2 * class_count).saturating_sub(1) {
            return Self::split_blocks(labels.len());
        }
        let mut folds = vec![Self::default(); FOLD_COUNT];
        let mut run_start = 0;
        for run in labels.chunk_by(u32::eq) {
            let run_folds = Self::split_blocks(run.len());
            let shift_range = |range: &Range<usize>| run_start + range.start..run_start + range.end;
            for (index, fold) in folds.iter_mut().enumerate() {
                if let Some(run_fold) = run_folds.get(index) {
                    fold.train.extend(run_fold.train.iter().map(shift_range));
                    fold.test.extend(run_fold.test.iter().map(shift_range));
                } else {
                    fold.train.push(run_start..run_start + run.len());
                }
            }
            run_start += run.len();
        }
        folds.retain(|fold| !fold.test.is_empty());
        folds
    }

    /// Splits samples into folds of whole groups, such as subjects or trials. `labels` gives each
    /// sample's group.
    ///
    /// Groups are assigned round-robin in order of first occurrence. Returns no folds if there are
    /// fewer than 2 groups.
    pub fn split_by_group(labels: &[String]) -> Vec<Self> {
        Self::assign_round_robin(&find_group_ranges(labels))
    }

    /// Holds out the ranges of `groups[i]` in fold `i % FOLD_COUNT`. Omits a fold that has no
    /// training samples.
    fn assign_round_robin(groups: &[impl AsRef<[Range<usize>]>]) -> Vec<Self> {
        let build_fold = |fold_index: usize| {
            let mut fold = Self::default();
            for (group_index, group) in groups.iter().enumerate() {
                let is_held_out = group_index % FOLD_COUNT == fold_index;
                let ranges = if is_held_out { &mut fold.test } else { &mut fold.train };
                ranges.extend_from_slice(group.as_ref());
            }
            fold
        };
        (0..FOLD_COUNT.min(groups.len()))
            .map(build_fold)
            .filter(|fold| !fold.train.is_empty())
            .collect()
    }

    pub(crate) fn count_test_samples(&self) -> usize {
        self.test.iter().map(Range::len).sum()
    }
}

/// Returns the maximal runs of samples of each distinct label in `labels`, with the labels in order
/// of first occurrence.
pub fn find_group_ranges(labels: &[String]) -> Vec<Vec<Range<usize>>> {
    let mut groups: Vec<Vec<Range<usize>>> = Vec::new();
    let mut group_indices = FxHashMap::default();
    let mut run_start = 0;
    for run in labels.chunk_by(String::eq) {
        let group_index = *group_indices.entry(&run[0]).or_insert(groups.len());
        if group_index == groups.len() {
            groups.push(Vec::new());
        }
        groups[group_index].push(run_start..run_start + run.len());
        run_start += run.len();
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE_COUNTS: [usize; 6] = [2, 3, 7, 25, 88, 5166];

    fn contains_sample(ranges: &[Range<usize>], sample: usize) -> bool {
        ranges.iter().any(|range| range.contains(&sample))
    }

    #[test]
    fn each_sample_is_held_out_once() {
        for sample_count in SAMPLE_COUNTS {
            let folds = Fold::split_blocks(sample_count);
            for sample in 0..sample_count {
                let test_folds = folds.iter().filter(|fold| contains_sample(&fold.test, sample));
                assert_eq!(test_folds.count(), 1);
            }
        }
    }

    #[test]
    fn training_set_complements_test_set() {
        for sample_count in SAMPLE_COUNTS {
            for fold in Fold::split_blocks(sample_count) {
                assert!((0..sample_count).all(|sample| {
                    contains_sample(&fold.train, sample) != contains_sample(&fold.test, sample)
                }));
            }
        }
    }

    #[test]
    fn blocks_are_assigned_round_robin() {
        assert_eq!(Fold::split_blocks(100)[1].test, [4..8, 24..28, 44..48, 64..68, 84..88]);
    }

    #[test]
    fn single_sample_has_no_folds() {
        assert_eq!(Fold::split_blocks(1), []);
    }

    #[test]
    fn groups_are_held_out_whole() {
        let folds = Fold::split_by_group(&["b", "b", "a", "b", "a"].map(String::from));
        assert_eq!(folds.len(), 2);
        assert_eq!(folds[0], Fold { train: vec![2..3, 4..5], test: vec![0..2, 3..4] });
    }

    #[test]
    fn sorted_classes_are_split_separately() {
        let folds = Fold::split_by_class(&[0, 0, 1, 1, 1], 2);
        assert_eq!(folds[0].test, [0..1, 2..3]);
    }
}
