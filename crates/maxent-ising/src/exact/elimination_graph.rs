//! The elimination graph of a minimum-degree ordering.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use maxent_core::{Edge, Variable};
use rustc_hash::FxHashSet;

/// A variable of at most this degree is tested for elimination without a fill edge.
const MAX_LOW_DEGREE: usize = 2;

/// An entry of the degree queue. Ties in degree break by variable.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    degree: usize,
    variable: Variable,
}

/// A network during variable elimination, including its fill edges.
pub(super) struct EliminationGraph {
    /// The adjacency lists, which may still contain eliminated variables.
    neighbours: Vec<Vec<Variable>>,
    pub degrees: Vec<usize>,
    is_eliminated: Vec<bool>,
    edges: FxHashSet<Edge>,
    /// Variables that had at most [`MAX_LOW_DEGREE`] neighbours when they were pushed.
    low_degree_stack: Vec<Variable>,
    /// The variables by degree, including stale entries.
    degree_queue: BinaryHeap<Reverse<QueueEntry>>,
    /// Variables whose degree has changed since `degree_queue` was last used.
    dirty_variables: Vec<Variable>,
}

impl EliminationGraph {
    pub fn new(variable_count: usize, edges: &[Edge]) -> Self {
        let mut neighbours = vec![Vec::new(); variable_count];
        for [first, second] in edges.iter().map(|edge| edge.ends()) {
            neighbours[first].push(second);
            neighbours[second].push(first);
        }
        let degrees: Vec<usize> = neighbours.iter().map(Vec::len).collect();
        Self {
            low_degree_stack: (0..variable_count)
                .filter(|&variable| degrees[variable] <= MAX_LOW_DEGREE)
                .collect(),
            neighbours,
            degrees,
            is_eliminated: vec![false; variable_count],
            edges: edges.iter().copied().collect(),
            degree_queue: BinaryHeap::new(),
            dirty_variables: (0..variable_count).collect(),
        }
    }

    /// Selects a low-degree variable that needs no fill edge if there is one, and otherwise a
    /// variable of minimum degree. Returns `None` once all are eliminated.
    pub fn select_variable(&mut self) -> Option<Variable> {
        while let Some(variable) = self.low_degree_stack.pop() {
            if self.is_eliminated[variable] {
                continue;
            }
            self.neighbours[variable].retain(|&neighbour| !self.is_eliminated[neighbour]);
            match self.neighbours[variable][..] {
                [] | [_] => return Some(variable),
                [first, second] if self.edges.contains(&Edge::new(first, second)) => {
                    return Some(variable);
                }
                _ => {}
            }
        }
        let entries = (self.dirty_variables.drain(..))
            .filter(|&variable| !self.is_eliminated[variable])
            .map(|variable| Reverse(QueueEntry { degree: self.degrees[variable], variable }));
        self.degree_queue.extend(entries);
        while let Some(Reverse(QueueEntry { degree, variable })) = self.degree_queue.pop() {
            if !self.is_eliminated[variable] && self.degrees[variable] == degree {
                return Some(variable);
            }
        }
        None
    }

    /// Removes `variable`, connects its neighbours to each other, and appends them to `parents`.
    pub fn eliminate_variable(&mut self, variable: Variable, parents: &mut Vec<Variable>) {
        self.is_eliminated[variable] = true;
        let offset = parents.len();
        parents.extend(
            self.neighbours[variable].iter().filter(|&&neighbour| !self.is_eliminated[neighbour]),
        );
        let parents = &parents[offset..];
        for (index, &first) in parents.iter().enumerate() {
            for &second in &parents[..index] {
                if self.edges.insert(Edge::new(first, second)) {
                    for [source, target] in [[first, second], [second, first]] {
                        self.neighbours[source].push(target);
                        self.degrees[source] += 1;
                    }
                }
            }
        }
        for &parent in parents {
            self.degrees[parent] -= 1;
            self.dirty_variables.push(parent);
            if self.degrees[parent] <= MAX_LOW_DEGREE {
                self.low_degree_stack.push(parent);
            }
        }
    }
}
