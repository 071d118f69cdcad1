//! Backward elimination from a maximal GSP network.
//!
//! Removing an edge that is in at most one triangle keeps the network chordal. The loss is the
//! edge's mutual information, plus the information of its triangle in excess of the three pairs.
//! Repeatedly removing the edge with the minimum loss gives, in reverse, a path from the empty
//! network to the maximal one.

use maxent_core::{Anchor, Decomposable, Edge};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::chordal::step::{Step, Triangle, compute_mutual_information, list_sides};
use crate::chordal::tournament_tree::{Entry, TournamentTree};

/// The remaining triangles that contain an edge.
#[derive(Clone, Copy, Default)]
struct Incidence {
    triangle_count: usize,
    /// The XOR of their indices, which is the index itself if `triangle_count` is 1.
    index_xor: usize,
}

/// Builds the path that ends at the network of `triangles`.
pub(crate) fn build_pruning_path(engine: &dyn Decomposable, triangles: &[Triangle]) -> Vec<Step> {
    let mut edges = Vec::new();
    let mut edge_indices =
        FxHashMap::with_capacity_and_hasher(2 * triangles.len() + 1, FxBuildHasher);
    let mut intern_edge = |edge: Edge| {
        *edge_indices.entry(edge).or_insert_with(|| {
            edges.push(edge);
            edges.len() - 1
        })
    };
    let side_indices: Vec<[usize; 3]> =
        triangles.iter().map(|&triangle| list_sides(triangle).map(&mut intern_edge)).collect();
    let pair_nats: Vec<f64> =
        edges.par_iter().map(|&edge| compute_mutual_information(engine, edge)).collect();
    let compute_excess = |(&[apex, second, third], sides): (&Triangle, &[usize; 3])| {
        engine.gain(apex, Anchor::Edge(Edge::new(second, third)))
            - pair_nats[sides[1]]
            - pair_nats[sides[2]]
    };
    let excess_nats: Vec<f64> =
        triangles.par_iter().zip(&side_indices).map(compute_excess).collect();

    let mut incidences = vec![Incidence::default(); edges.len()];
    for (triangle_index, sides) in side_indices.iter().enumerate() {
        for &side in sides {
            incidences[side].triangle_count += 1;
            incidences[side].index_xor ^= triangle_index;
        }
    }
    let compute_loss = |edge_index: usize, incidence: Incidence| match incidence.triangle_count {
        0 => pair_nats[edge_index],
        1 => (pair_nats[edge_index] + excess_nats[incidence.index_xor]).max(0.0),
        _ => f64::INFINITY,
    };
    // The keys are negated losses, so the maximum is the cheapest removal.
    let mut queue = TournamentTree::new(
        incidences.iter().enumerate().map(|(index, &incidence)| -compute_loss(index, incidence)),
    );
    let mut steps = Vec::with_capacity(edges.len());
    while let Some(Entry { index: edge_index, key: negated_loss }) = queue.peek_max() {
        let mut apex = None;
        if let Incidence { triangle_count: 1, index_xor: triangle_index } = incidences[edge_index] {
            let sides = side_indices[triangle_index];
            for (side, opposite_vertex) in sides.into_iter().zip(triangles[triangle_index]) {
                if side == edge_index {
                    apex = Some(opposite_vertex);
                } else {
                    incidences[side].triangle_count -= 1;
                    incidences[side].index_xor ^= triangle_index;
                    queue.set_key(side, -compute_loss(side, incidences[side]));
                }
            }
        }
        queue.set_key(edge_index, f64::NEG_INFINITY);
        steps.push(Step { edge: edges[edge_index], apex, gain_nats: -negated_loss });
    }
    steps.reverse();
    steps
}
