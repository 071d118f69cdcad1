//! The edges of a model, ranked by how much each matters.

use maxent_core::Values;

use crate::diagnostics::Error;
use crate::network::model::Model;
use crate::network::records::EdgeRecord;

/// The number of rows in a table of the strongest edges or the largest hubs.
pub(super) const LISTED_ROW_COUNT: usize = 15;

/// The weights and strengths of a model's edges.
pub(super) struct EdgeRanking {
    /// What the weights are, such as "partial correlation".
    pub weight_name: String,
    /// The same, with its unit.
    pub weight_label: String,
    /// The unitless, signed weight of each edge.
    pub weights: Vec<f64>,
    /// The non-negative importance of each edge.
    pub strengths: Vec<f64>,
    /// Whether a strength is the product of coupling and covariance, rather than the weight's size.
    pub is_weighted_by_covariance: bool,
    /// The indices of the edges, by decreasing strength.
    pub order: Vec<usize>,
}

impl EdgeRanking {
    /// Ranks the edges of `model`, given its aligned data.
    pub fn new(model: &Model, values: &Values) -> Result<Self, Error> {
        let weights = model.parameters.compute_edge_weights(model.as_view())?;
        let strengths: Vec<f64> = match values {
            // The largest couplings belong to rare pairs that were never active together, and
            // explain little.
            Values::Binary(samples, _) => {
                let compute_moment = |variables: &[usize]| {
                    samples.count_all_active(variables) as f64 / samples.samples() as f64
                };
                let compute_strength = |&EdgeRecord { i, j, coupling }| {
                    let covariance =
                        compute_moment(&[i, j]) - compute_moment(&[i]) * compute_moment(&[j]);
                    (coupling * covariance).abs()
                };
                model.edges.iter().map(compute_strength).collect()
            }
            Values::Real(_) => weights.iter().map(|weight| weight.abs()).collect(),
        };
        let mut order: Vec<usize> = (0..strengths.len()).collect();
        order.sort_by(|&left, &right| strengths[right].total_cmp(&strengths[left]));
        let edge_weight = model.family().edge_weight;
        let weight_name = edge_weight.unwrap_or("coupling").replace('_', " ");
        let unit = if edge_weight.is_some() { "r" } else { "nats" };
        Ok(Self {
            weight_label: format!("{weight_name} ({unit})"),
            weight_name,
            weights,
            strengths,
            is_weighted_by_covariance: matches!(values, Values::Binary(..)),
            order,
        })
    }
}
