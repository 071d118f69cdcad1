//! Ancestral sampling: draws each variable given its parents, in reverse elimination order.

use maxent_core::{BinarySamples, SeededRng, create_rng};
use rand::Rng;
use rayon::prelude::*;

use crate::exact::propagation::JunctionTree;

/// The number of 64-sample words per variable that each random stream produces.
const WORDS_PER_BLOCK: usize = 8;

/// Draws `sample_count` independent samples from the model that `tree` last inferred.
pub(super) fn draw_samples(tree: &JunctionTree, sample_count: usize, seed: u64) -> BinarySamples {
    let variable_count = tree.plan.cliques.len();
    let word_count = sample_count.div_ceil(64);
    let blocks: Vec<Vec<[u64; WORDS_PER_BLOCK]>> = (0..word_count.div_ceil(WORDS_PER_BLOCK))
        .into_par_iter()
        .map(|block_index| {
            let mut rng = create_rng(seed, block_index as u64);
            let mut states = vec![[0; WORDS_PER_BLOCK]; variable_count];
            for word_index in 0..WORDS_PER_BLOCK.min(word_count - WORDS_PER_BLOCK * block_index) {
                draw_word(tree, &mut states, word_index, &mut rng);
            }
            states
        })
        .collect();
    BinarySamples::from_rows(variable_count, sample_count, |variable, row| {
        for (words, block) in row.chunks_mut(WORDS_PER_BLOCK).zip(&blocks) {
            words.copy_from_slice(&block[variable][..words.len()]);
        }
    })
}

/// Draws 64 samples of every variable. Samples with the same parent state are drawn together.
fn draw_word(
    tree: &JunctionTree,
    states: &mut [[u64; WORDS_PER_BLOCK]],
    word_index: usize,
    rng: &mut SeededRng,
) {
    for clique in tree.plan.cliques.iter().rev() {
        let mut pending_mask = u64::MAX;
        while pending_mask != 0 {
            let first_sample = pending_mask.trailing_zeros();
            let mut matching_mask = pending_mask;
            let mut cell = 1;
            for (index, &parent) in tree.plan.get_parents(clique).iter().enumerate() {
                let state = states[parent][word_index] >> first_sample & 1;
                matching_mask &= states[parent][word_index] ^ state.wrapping_sub(1);
                cell |= (state as usize) << (index + 1);
            }
            let probability = tree.conditionals[clique.cell_range.start + cell];
            states[clique.variable][word_index] |=
                draw_bernoulli_bits(probability, matching_mask, rng);
            pending_mask &= !matching_mask;
        }
    }
}

/// Keeps each set bit of `pending_mask` with `probability`. Every bit compares a separate uniform
/// number with `probability` one binary digit at a time, so each random word decides half of them.
fn draw_bernoulli_bits(probability: f64, mut pending_mask: u64, rng: &mut SeededRng) -> u64 {
    let mut digits = (probability * 2_f64.powi(64)) as u64;
    let mut successes = 0;
    while pending_mask != 0 && digits != 0 {
        let random_bits = rng.next_u64();
        let digit_mask = (digits >> 63).wrapping_neg();
        successes |= pending_mask & !random_bits & digit_mask;
        pending_mask &= !(random_bits ^ digit_mask);
        digits <<= 1;
    }
    successes
}
