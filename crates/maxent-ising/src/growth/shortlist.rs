//! The absent edges with the highest estimated gains at each variable.

use maxent_core::{Addition, Edge, Variable};

/// Approximates the Kullback–Leibler divergence between two pair tables with the same `means`,
/// given the probability that both variables are active in each. Cells are clamped to at least
/// `min_probability`.
///
/// The result is half of the squared difference over a variance. Evaluating that variance a third
/// of the way from the model to the data is nearly exact for the rare coincidences that matter, and
/// needs no logarithm.
#[inline(always)]
pub(super) fn estimate_divergence(
    means: [f32; 2],
    data_joint: f32,
    model_joint: f32,
    min_probability: f32,
) -> f32 {
    let joint = (data_joint + 2.0 * model_joint) * (1.0 / 3.0);
    let [neither, first, second, both] =
        [1.0 - means[0] - means[1] + joint, means[0] - joint, means[1] - joint, joint]
            .map(|cell| if cell > min_probability { cell } else { min_probability });
    let diagonal = neither * both;
    let off_diagonal = first * second;
    let difference = data_joint - model_joint;
    0.5 * difference * difference * ((neither + both) * off_diagonal + (first + second) * diagonal)
        / (diagonal * off_diagonal)
}

/// A candidate neighbour with the estimated gain of its edge.
#[derive(Clone, Copy)]
struct ShortlistEntry {
    gain: f32,
    neighbour: Variable,
}

/// The best candidate neighbours of one variable, in decreasing order of gain.
#[derive(Clone)]
pub(super) struct Shortlist {
    capacity: usize,
    entries: Vec<ShortlistEntry>,
}

impl Shortlist {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: Vec::new() }
    }

    /// Returns the gain that a new entry must exceed. It is negative until the list is full.
    pub fn get_gain_threshold(&self) -> f32 {
        self.entries.get(self.capacity.saturating_sub(1)).map_or(-1.0, |entry| entry.gain)
    }

    /// Inserts `neighbour` after any entries of equal `gain`, and drops the excess entry.
    pub fn insert_entry(&mut self, gain: f32, neighbour: Variable) {
        let index = self.entries.partition_point(|entry| entry.gain >= gain);
        self.entries.insert(index, ShortlistEntry { gain, neighbour });
        self.entries.truncate(self.capacity);
    }
}

/// Merges the shortlist of each variable into distinct edges, in decreasing order of gain.
pub(super) fn merge_shortlists(shortlists: Vec<Shortlist>) -> Vec<Addition> {
    let to_additions = |(variable, shortlist): (Variable, Shortlist)| {
        shortlist.entries.into_iter().map(move |entry| Addition {
            edge: Edge::new(variable, entry.neighbour),
            estimate_nats: entry.gain.into(),
            bound_nats: f64::INFINITY,
        })
    };
    let mut additions: Vec<Addition> =
        shortlists.into_iter().enumerate().flat_map(to_additions).collect();
    additions.sort_by_key(|addition| addition.edge);
    additions.dedup_by_key(|addition| addition.edge);
    additions.sort_by(|left, right| right.estimate_nats.total_cmp(&left.estimate_nats));
    additions
}
