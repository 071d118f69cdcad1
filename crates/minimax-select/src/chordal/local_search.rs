//! Local search over maximal GSP networks. Each of the three moves keeps the network maximal.
//!
//! - *Relocate* a leaf, which is a variable of degree 2, to the best edge of the network.
//! - *Rotate* an edge that is in one triangle: one endpoint is replaced by another neighbour of the
//!   apex, and the subnetwork behind the fixed endpoint stays attached to it.
//! - *Flip* an edge that is in two triangles, so that it joins their apexes instead.

use maxent_core::{Anchor, Decomposable, Edge, Monitor, Variable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::chordal::step::{Triangle, compute_mutual_information, list_sides, make_triangle};

/// A move must gain more than this, so that rounding errors cannot cause a cycle.
const MIN_IMPROVEMENT_NATS: f64 = 1e-12;
/// Real data converges in about 10 rounds. The gains of nearly singular data are too noisy to
/// converge.
const MAX_ROUNDS: usize = 60;
/// The maximum number of the apex's neighbours that a rotation tries, in breadth-first order. A hub
/// can have thousands.
const MAX_ROTATION_CANDIDATES: usize = 48;
/// The number of edges in one scan.
const SCAN_BATCH_SIZE: usize = 512;

/// Improves the network of `triangles` until it is a local optimum, `MAX_ROUNDS` is reached, or
/// `monitor` cancels.
pub(crate) fn refine_triangles(
    engine: &dyn Decomposable,
    triangles: &[Triangle],
    monitor: &dyn Monitor,
) -> Vec<Triangle> {
    let mut network = GspNetwork {
        engine,
        apexes: FxHashMap::default(),
        triangle_counts: vec![0; engine.variables()],
    };
    for &triangle in triangles {
        network.add_triangle(triangle);
    }
    let mut previous_scan = LeafScan::default();
    for _ in 0..MAX_ROUNDS {
        if monitor.should_stop() {
            break;
        }
        let has_relocated = network.relocate_leaves(&mut previous_scan, monitor);
        let has_rewired = network.rewire_edges();
        if !has_relocated && !has_rewired {
            break;
        }
    }
    network.list_triangles()
}

/// The triangles that a move removes and adds.
struct Move {
    removed: Vec<Triangle>,
    added: Vec<Triangle>,
}

/// A variable of degree 2, with the edge that it is attached to.
#[derive(Clone, Copy)]
struct Leaf {
    variable: Variable,
    base: Edge,
}

/// A rotation of an edge, identified by the triangle that it adds.
struct Rotation {
    improvement_nats: f64,
    triangle: Triangle,
}

/// The result of a round's scan: none of `edges` improves any of `stable_leaves`.
#[derive(Default)]
struct LeafScan {
    /// The base edge of each such leaf.
    stable_leaves: FxHashMap<Variable, Edge>,
    /// Sorted.
    edges: Vec<Edge>,
}

/// The best relocation of each leaf so far, indexed by variable.
struct Relocations {
    gain_thresholds: Vec<f64>,
    best_edges: Vec<Option<Edge>>,
}

/// A maximal GSP network, stored as its triangles.
struct GspNetwork<'a> {
    engine: &'a dyn Decomposable,
    /// For each edge, the third vertices of its triangles.
    apexes: FxHashMap<Edge, Vec<Variable>>,
    /// The number of triangles that contain each variable.
    triangle_counts: Vec<usize>,
}

impl GspNetwork<'_> {
    fn add_triangle(&mut self, triangle: Triangle) {
        for (side, vertex) in list_sides(triangle).into_iter().zip(triangle) {
            self.apexes.entry(side).or_default().push(vertex);
            self.triangle_counts[vertex] += 1;
        }
    }

    fn remove_triangle(&mut self, triangle: Triangle) {
        for (side, vertex) in list_sides(triangle).into_iter().zip(triangle) {
            let apexes = self.apexes.entry(side).or_default();
            apexes.retain(|&apex| apex != vertex);
            if apexes.is_empty() {
                self.apexes.remove(&side);
            }
            self.triangle_counts[vertex] -= 1;
        }
    }

    fn apply_move(&mut self, Move { removed, added }: Move) {
        for triangle in added {
            self.add_triangle(triangle);
        }
        for triangle in removed {
            self.remove_triangle(triangle);
        }
    }

    fn get_apexes(&self, edge: Edge) -> &[Variable] {
        self.apexes.get(&edge).map_or(&[], Vec::as_slice)
    }

    /// Returns the edges, sorted.
    fn list_edges(&self) -> Vec<Edge> {
        let mut edges: Vec<Edge> = self.apexes.keys().copied().collect();
        edges.sort_unstable();
        edges
    }

    /// Returns each triangle once, with its vertices in increasing order.
    fn list_triangles(&self) -> Vec<Triangle> {
        let list_edge_triangles = |edge: Edge| {
            let [low, high] = edge.ends();
            let apexes = self.get_apexes(edge).iter().filter(move |&&apex| apex > high);
            apexes.map(move |&apex| [low, high, apex])
        };
        self.list_edges().into_iter().flat_map(list_edge_triangles).collect()
    }

    fn compute_gain(&self, variable: Variable, base: Edge) -> f64 {
        self.engine.gain(variable, Anchor::Edge(base))
    }

    /// Relocates each leaf to its best edge, skipping the pairs that `previous_scan` ruled out, and
    /// updates `previous_scan`. Returns whether any leaf had a better edge.
    fn relocate_leaves(&mut self, previous_scan: &mut LeafScan, monitor: &dyn Monitor) -> bool {
        let edges = self.list_edges();
        let leaves: Vec<Leaf> = edges
            .iter()
            .flat_map(|&base| {
                self.get_apexes(base).iter().map(move |&variable| Leaf { variable, base })
            })
            .filter(|leaf| self.triangle_counts[leaf.variable] == 1)
            .collect();
        let variable_count = self.triangle_counts.len();
        let mut relocations = Relocations {
            gain_thresholds: vec![f64::INFINITY; variable_count],
            best_edges: vec![None; variable_count],
        };
        for leaf in &leaves {
            relocations.gain_thresholds[leaf.variable] =
                self.compute_gain(leaf.variable, leaf.base) + MIN_IMPROVEMENT_NATS;
        }
        let (stable_leaves, new_leaves): (Vec<Leaf>, Vec<Leaf>) = leaves
            .iter()
            .partition(|leaf| previous_scan.stable_leaves.get(&leaf.variable) == Some(&leaf.base));
        let is_new_edge = |edge: &Edge| previous_scan.edges.binary_search(edge).is_err();
        let new_edges: Vec<Edge> = edges.iter().copied().filter(is_new_edge).collect();
        self.scan_relocations(&new_leaves, &edges, &mut relocations, monitor);
        self.scan_relocations(&stable_leaves, &new_edges, &mut relocations, monitor);

        let stable_leaves = leaves
            .iter()
            .filter(|leaf| relocations.best_edges[leaf.variable].is_none())
            .map(|leaf| (leaf.variable, leaf.base))
            .collect();
        *previous_scan = LeafScan { stable_leaves, edges };
        for leaf in &leaves {
            // An earlier move of this round may have attached to the leaf, or removed its new base.
            if let Some(new_base) = relocations.best_edges[leaf.variable]
                && self.triangle_counts[leaf.variable] == 1
                && !self.get_apexes(new_base).is_empty()
            {
                self.apply_move(Move {
                    removed: vec![make_triangle(leaf.variable, leaf.base)],
                    added: vec![make_triangle(leaf.variable, new_base)],
                });
            }
        }
        previous_scan.stable_leaves.len() < leaves.len()
    }

    /// Updates `relocations` with the gains of attaching `leaves` to `edges`.
    fn scan_relocations(
        &self,
        leaves: &[Leaf],
        edges: &[Edge],
        relocations: &mut Relocations,
        monitor: &dyn Monitor,
    ) {
        let targets: Vec<Variable> = leaves.iter().map(|leaf| leaf.variable).collect();
        let mut scanner = self.engine.create_scanner(&targets);
        for batch in edges.chunks(SCAN_BATCH_SIZE) {
            if targets.is_empty() || monitor.should_stop() {
                break;
            }
            let anchors: Vec<Anchor> = batch.iter().map(|&edge| Anchor::Edge(edge)).collect();
            let scans = scanner.scan_anchors(&anchors, &relocations.gain_thresholds);
            for (&edge, gains) in batch.iter().zip(scans) {
                for gain in gains {
                    if gain.gain_nats > relocations.gain_thresholds[gain.variable] {
                        relocations.gain_thresholds[gain.variable] = gain.gain_nats;
                        relocations.best_edges[gain.variable] = Some(edge);
                    }
                }
            }
        }
    }

    /// Rotates or flips each edge for which that increases the information. Returns whether there
    /// was such an edge.
    fn rewire_edges(&mut self) -> bool {
        let improvable_edges: Vec<Edge> = self
            .list_edges()
            .into_par_iter()
            .filter(|&edge| self.find_improving_move(edge).is_some())
            .collect();
        for &edge in &improvable_edges {
            if let Some(improving_move) = self.find_improving_move(edge) {
                self.apply_move(improving_move);
            }
        }
        !improvable_edges.is_empty()
    }

    fn find_improving_move(&self, edge: Edge) -> Option<Move> {
        let [low, high] = edge.ends();
        match *self.get_apexes(edge) {
            [apex] => {
                let rotations = [
                    self.find_best_rotation(low, high, apex),
                    self.find_best_rotation(high, low, apex),
                ];
                let rotation = select_best_rotation(rotations.into_iter().flatten())?;
                Some(Move { removed: vec![[low, high, apex]], added: vec![rotation.triangle] })
            }
            [first_apex, second_apex] => {
                let compute_information = |diagonal: Edge, apexes: [Variable; 2]| {
                    compute_mutual_information(self.engine, diagonal)
                        + self.compute_gain(apexes[0], diagonal)
                        + self.compute_gain(apexes[1], diagonal)
                };
                let flipped_nats =
                    compute_information(Edge::new(first_apex, second_apex), [low, high]);
                let current_nats = compute_information(edge, [first_apex, second_apex]);
                (flipped_nats > current_nats + MIN_IMPROVEMENT_NATS).then(|| Move {
                    removed: vec![[low, high, first_apex], [low, high, second_apex]],
                    added: vec![[first_apex, second_apex, low], [first_apex, second_apex, high]],
                })
            }
            _ => None,
        }
    }

    /// Finds the best improvement from joining `fixed_end` to another neighbour of `apex` instead
    /// of `replaced_end`.
    ///
    /// The neighbours of `apex` form a tree, which removing the edge splits in two. Any edge across
    /// that cut restores a maximal GSP network.
    fn find_best_rotation(
        &self,
        fixed_end: Variable,
        replaced_end: Variable,
        apex: Variable,
    ) -> Option<Rotation> {
        // A breadth-first queue of each neighbour with its predecessor.
        let mut queue = vec![[replaced_end, fixed_end]];
        let mut queue_index = 0;
        while let Some(&[neighbour, predecessor]) = queue.get(queue_index) {
            let successors = self
                .get_apexes(Edge::new(apex, neighbour))
                .iter()
                .filter(|&&successor| successor != predecessor)
                .take(MAX_ROTATION_CANDIDATES - queue.len());
            queue.extend(successors.map(|&successor| [successor, neighbour]));
            queue_index += 1;
        }
        let current_nats = self.compute_gain(fixed_end, Edge::new(apex, replaced_end));
        let rotations = queue[1..].iter().map(|&[new_end, _]| Rotation {
            improvement_nats: self.compute_gain(fixed_end, Edge::new(apex, new_end)) - current_nats,
            triangle: [fixed_end, apex, new_end],
        });
        select_best_rotation(
            rotations.filter(|rotation| rotation.improvement_nats > MIN_IMPROVEMENT_NATS),
        )
    }
}

/// Returns the rotation with the maximum improvement. The last wins a tie.
fn select_best_rotation(rotations: impl Iterator<Item = Rotation>) -> Option<Rotation> {
    rotations.max_by(|left, right| left.improvement_nats.total_cmp(&right.improvement_nats))
}
