//! Forward selection in batches.
//!
//! Within a batch, a candidate's gain is re-estimated before it is added, so that two redundant
//! candidates are not both added.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use maxent_core::{Monitor, Pursuable};
use ordered_float::OrderedFloat;
use rayon::prelude::*;

/// The shortlist has this many candidates per feature of the batch, plus `EXTRA_SHORTLIST_SIZE`.
const SHORTLIST_FACTOR: usize = 2;
const EXTRA_SHORTLIST_SIZE: usize = 8;

/// A feature that a pursuit has added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddedFeature {
    /// The engine's index of the candidate.
    pub candidate: usize,
    /// The engine's estimate of its gain when it was added.
    pub gain: f64,
}

/// A model, with the features that have been added to it.
#[derive(Clone, Debug)]
pub struct Pursuit<Engine> {
    /// The model, which is refitted after every batch.
    pub engine: Engine,
    /// The features in the order of addition.
    pub added: Vec<AddedFeature>,
}

/// A candidate in a batch's priority queue. The highest gain is first, and then the lowest index.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    gain: OrderedFloat<f64>,
    candidate: Reverse<usize>,
    /// The model's feature count when `gain` was estimated.
    model_size: usize,
}

impl QueueEntry {
    /// Estimates the gain of `candidate`. Returns `None` if it is not positive.
    fn evaluate_candidate(
        engine: &impl Pursuable,
        candidate: usize,
        model_size: usize,
    ) -> Option<Self> {
        let gain = engine.estimate_gain(candidate);
        (gain > 0.0).then_some(Self {
            gain: OrderedFloat(gain),
            candidate: Reverse(candidate),
            model_size,
        })
    }
}

impl<Engine: Pursuable> Pursuit<Engine> {
    /// Creates a pursuit from `engine`, which must have no features.
    pub fn new(engine: Engine) -> Self {
        Self { engine, added: Vec::new() }
    }

    /// Grows the model to `size` features, in one batch if possible. It stops earlier if no
    /// candidate has a positive gain, or if `monitor` cancels. Returns whether it added a feature.
    pub fn grow_to_size(&mut self, size: usize, monitor: &dyn Monitor) -> bool {
        let initial_size = self.added.len();
        while self.added.len() < size
            && !monitor.should_stop()
            && self.add_batch(size - self.added.len())
        {
            self.engine.refit(monitor);
        }
        self.added.len() > initial_size
    }

    /// Adds up to `batch_size` features without a refit. Returns whether it added any.
    fn add_batch(&mut self, batch_size: usize) -> bool {
        let initial_size = self.added.len();
        let engine = &mut self.engine;
        let shortlist =
            engine.shortlist_candidates(SHORTLIST_FACTOR * batch_size + EXTRA_SHORTLIST_SIZE);
        let mut queue: BinaryHeap<QueueEntry> = shortlist
            .par_iter()
            .filter_map(|&candidate| {
                QueueEntry::evaluate_candidate(engine, candidate, initial_size)
            })
            .collect();
        // Below half of the shortlist's minimum gain, an unlisted candidate is likely to be better.
        let gain_threshold =
            queue.iter().map(|entry| entry.gain.into_inner()).fold(f64::INFINITY, f64::min) / 2.0;
        while self.added.len() < initial_size + batch_size
            && let Some(entry) = queue.pop()
        {
            let OrderedFloat(gain) = entry.gain;
            let Reverse(candidate) = entry.candidate;
            if gain < gain_threshold {
                break;
            }
            if entry.model_size == self.added.len() {
                engine.add(candidate);
                self.added.push(AddedFeature { candidate, gain });
            } else {
                queue.extend(QueueEntry::evaluate_candidate(engine, candidate, self.added.len()));
            }
        }
        self.added.len() > initial_size
    }
}
