//! An elimination order, and the cliques that it induces.
//!
//! Eliminating a variable connects its remaining neighbours, its *parents*, to each other. The
//! variable and its parents form a clique, and the model is the product over cliques of
//! P(variable | parents). On a network of treewidth 2, the minimum-degree order never needs more
//! than two parents, and it adds no fill edge if that network is chordal.

use std::ops::Range;

use maxent_core::Variable;
use rustc_hash::FxHashMap;

use crate::error::IsingError;
use crate::exact::elimination_graph::EliminationGraph;
use crate::limits::MAX_WIDTH;
use crate::terms::Terms;

/// The cells per variable that do not count toward a limit: the table of a triangle.
pub(crate) const BASE_CELLS_PER_VARIABLE: usize = 8;
/// The maximum total number of cells, beyond [`BASE_CELLS_PER_VARIABLE`].
const MAX_CELL_COUNT: usize = 1 << 27;

impl Terms {
    /// Counts the table cells that exact inference needs for these terms on `variable_count`
    /// variables. An exact fit takes about 40 bytes per cell, and a few hundred passes over them.
    ///
    /// # Errors
    ///
    /// Fails if the terms are invalid, or too dense to solve exactly.
    pub fn count_exact_cells(&self, variable_count: usize) -> Result<usize, IsingError> {
        self.validate(variable_count)?;
        Ok(EliminationPlan::new(variable_count, self)?.cell_count())
    }
}

/// A variable with its parents. In a cell index of its table, bit 0 is the variable and bit `k + 1`
/// is parent `k`.
#[derive(Clone, Debug)]
pub(crate) struct Clique {
    pub variable: Variable,
    /// The range of its table among the cells of all cliques.
    pub cell_range: Range<usize>,
    /// Its range in [`EliminationPlan::parents`].
    parent_range: Range<usize>,
    /// The index of the first parent's clique, which contains all of the parents.
    pub next: Option<usize>,
    /// The bits of the parents in that clique.
    parent_mask_in_next: usize,
    /// Its index in [`EliminationPlan::projections`].
    projection_index: usize,
    /// Its range in [`EliminationPlan::features_by_clique`].
    feature_range: Range<usize>,
}

impl Clique {
    /// Returns whether the members of the next clique in `next_mask` are all parents in this one.
    pub fn has_as_parents(&self, next_mask: usize) -> bool {
        next_mask & !self.parent_mask_in_next == 0
    }
}

/// The clique to which a product of variables is assigned, and the product's bits in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FeatureLocation {
    pub clique_index: usize,
    pub mask: usize,
}

/// A feature that is assigned to a clique: its variable times some of its parents.
#[derive(Clone, Copy)]
pub(crate) struct CliqueFeature {
    pub feature_index: usize,
    /// Bit `k` is set if parent `k` is a factor.
    pub parent_mask: usize,
}

/// The cliques of a network, in elimination order.
#[derive(Clone, Debug, Default)]
pub(crate) struct EliminationPlan {
    pub cliques: Vec<Clique>,
    /// The location of each variable, then of each edge, then of each product.
    pub feature_locations: Vec<FeatureLocation>,
    /// The feature indices, sorted by clique.
    features_by_clique: Vec<usize>,
    /// The parents of all cliques, concatenated.
    parents: Vec<Variable>,
    /// One table for all cliques that have the same parent bits in next cliques of the same size.
    projections: Vec<Vec<u32>>,
}

impl EliminationPlan {
    /// Plans validated `terms`, in their elimination order if it needs fewer cells than the
    /// minimum-degree order.
    pub fn new(variable_count: usize, terms: &Terms) -> Result<Self, IsingError> {
        let given_plan = if terms.elimination_order.is_empty() {
            None
        } else {
            Self::from_order(variable_count, terms, &terms.elimination_order).ok()
        };
        let mut plan = match (given_plan, Self::from_order(variable_count, terms, &[])) {
            (Some(given), Ok(min_degree)) if given.cell_count() < min_degree.cell_count() => given,
            (Some(given), Err(_)) => given,
            (_, min_degree) => min_degree?,
        };
        let mut clique_indices = vec![0; variable_count];
        for (index, clique) in plan.cliques.iter().enumerate() {
            clique_indices[clique.variable] = index;
        }
        plan.link_cliques(&clique_indices);
        plan.assign_features(&clique_indices, terms);
        Ok(plan)
    }

    /// Builds the unlinked cliques in `order`, or in minimum-degree order if `order` is empty.
    fn from_order(
        variable_count: usize,
        terms: &Terms,
        order: &[Variable],
    ) -> Result<Self, IsingError> {
        let max_cell_count = MAX_CELL_COUNT + BASE_CELLS_PER_VARIABLE * variable_count;
        let mut plan = Self::default();
        let mut graph = EliminationGraph::new(variable_count, &terms.edges);
        while let Some(variable) =
            order.get(plan.cliques.len()).copied().or_else(|| graph.select_variable())
        {
            let width = graph.degrees[variable];
            let first_cell = plan.cell_count();
            if width > MAX_WIDTH || first_cell + (2 << width) > max_cell_count {
                return Err(IsingError::TooWide { width });
            }
            let first_parent = plan.parents.len();
            graph.eliminate_variable(variable, &mut plan.parents);
            plan.cliques.push(Clique {
                variable,
                cell_range: first_cell..first_cell + (2 << width),
                parent_range: first_parent..first_parent + width,
                next: None,
                parent_mask_in_next: 0,
                projection_index: 0,
                feature_range: 0..0,
            });
        }
        Ok(plan)
    }

    /// Sorts each clique's parents in elimination order, and links it to the first one's clique.
    fn link_cliques(&mut self, clique_indices: &[usize]) {
        // In reverse, so that the next clique's parents are sorted before they are looked up.
        for index in (0..self.cliques.len()).rev() {
            let range = self.cliques[index].parent_range.clone();
            self.parents[range.clone()].sort_unstable_by_key(|&parent| clique_indices[parent]);
            if let Some(&first_parent) = self.parents[range.clone()].first() {
                let next = clique_indices[first_parent];
                self.cliques[index].parent_mask_in_next =
                    self.compute_mask(next, &self.parents[range]);
                self.cliques[index].next = Some(next);
            }
        }
    }

    /// Assigns each feature to the clique of its variable that is eliminated first.
    fn assign_features(&mut self, clique_indices: &[usize], terms: &Terms) {
        let locate_term = |members: &[Variable]| {
            let clique_index =
                members.iter().map(|&member| clique_indices[member]).min().unwrap_or(0);
            FeatureLocation { clique_index, mask: self.compute_mask(clique_index, members) }
        };
        self.feature_locations = (clique_indices.iter())
            .map(|&clique_index| FeatureLocation { clique_index, mask: 1 })
            .chain(terms.edges.iter().map(|edge| locate_term(&edge.ends())))
            .chain(terms.products.iter().map(|product| locate_term(product)))
            .collect();
        let get_clique_index = |feature: usize| self.feature_locations[feature].clique_index;
        self.features_by_clique = (0..self.feature_locations.len()).collect();
        self.features_by_clique.sort_by_key(|&feature| get_clique_index(feature));
        let groups = (self.features_by_clique)
            .chunk_by(|&left, &right| get_clique_index(left) == get_clique_index(right));
        let mut offset = 0;
        for (clique, group) in self.cliques.iter_mut().zip(groups) {
            clique.feature_range = offset..offset + group.len();
            offset += group.len();
        }
    }

    /// Builds the tables for [`Self::get_projection`], unless they exist. They can be as large as
    /// the clique tables.
    pub fn with_projections(mut self) -> Self {
        if !self.projections.is_empty() {
            return self;
        }
        let mut projection_indices = FxHashMap::default();
        for index in 0..self.cliques.len() {
            let Clique { next: Some(next), parent_mask_in_next, .. } = self.cliques[index] else {
                continue;
            };
            let member_count = self.cliques[next].parent_range.len() + 1;
            let entry = projection_indices.entry((parent_mask_in_next, member_count));
            self.cliques[index].projection_index = *entry.or_insert_with(|| {
                self.projections.push(build_projection(parent_mask_in_next, member_count));
                self.projections.len() - 1
            });
        }
        self
    }

    /// Returns the state of the parents of `clique` for each state of its next clique.
    pub fn get_projection(&self, clique: &Clique) -> &[u32] {
        &self.projections[clique.projection_index]
    }

    /// Iterates over the features that are assigned to `clique`.
    pub fn iter_features(&self, clique: &Clique) -> impl Iterator<Item = CliqueFeature> {
        self.features_by_clique[clique.feature_range.clone()].iter().map(|&feature_index| {
            let parent_mask = self.feature_locations[feature_index].mask >> 1;
            CliqueFeature { feature_index, parent_mask }
        })
    }

    /// Returns the total number of cells of all tables.
    pub fn cell_count(&self) -> usize {
        self.cliques.last().map_or(0, |clique| clique.cell_range.end)
    }

    /// Returns the parents of `clique`, in elimination order.
    pub fn get_parents(&self, clique: &Clique) -> &[Variable] {
        &self.parents[clique.parent_range.clone()]
    }

    /// Returns whether the network consists of edges and triangles, and needs no fill edge.
    pub fn has_closed_form(&self) -> bool {
        self.cliques.len() + self.parents.len() == self.feature_locations.len()
            && self.cliques.iter().all(|clique| clique.parent_range.len() <= 2)
    }

    /// Computes the bits that `variables` have in a clique.
    fn compute_mask(&self, clique_index: usize, variables: &[Variable]) -> usize {
        let clique = &self.cliques[clique_index];
        let members = std::iter::once(&clique.variable).chain(self.get_parents(clique));
        members
            .enumerate()
            .map(|(bit, member)| usize::from(variables.contains(member)) << bit)
            .sum()
    }
}

/// Builds the table that maps each state of `member_count` bits to its bits in `mask`, packed.
fn build_projection(mask: usize, member_count: usize) -> Vec<u32> {
    let mut states = vec![0];
    for bit in 0..member_count {
        let packed_bit = (mask as u32 >> bit & 1) << (mask % (1 << bit)).count_ones();
        states.extend_from_within(..);
        for state in &mut states[1 << bit..] {
            *state += packed_bit;
        }
    }
    states
}
