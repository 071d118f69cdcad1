//! Mean-field theories in the forward direction: from parameters to averages and ln Z.
//!
//! The mean of each variable is the logistic function of an effective field: its field plus one
//! message per edge. The theories differ only in those messages.

use maxent_core::vector::dot;
use maxent_core::{Entropy, compute_entropy};

use crate::approximate::theory::Theory;
use crate::error::IsingError;
use crate::logistic::{logistic, softplus};
use crate::model::IsingModel;

const MAX_SWEEP_COUNT: usize = 5000;
/// The iteration ends when the residual of every message is below this value.
const TOLERANCE: f64 = 1e-11;
/// The fraction of each update that is applied, which damps oscillations.
const RELAXATION_FACTOR: f64 = 0.6;

/// The solution of a mean-field theory, for x in {0, 1}.
#[derive(Clone, Debug, PartialEq)]
pub struct MeanField {
    /// ⟨x⟩ for each variable.
    pub means: Vec<f64>,
    /// ⟨x·x⟩ for each edge.
    pub edge_means: Vec<f64>,
    /// The logarithm of the partition function. For [`Theory::Naive`], it is a lower bound.
    pub ln_z: f64,
    /// The entropy, which is always approximate.
    pub entropy: Entropy,
    /// The maximum residual of the self-consistency equations in the last sweep.
    pub residual: f64,
}

/// The state of the fixed-point iteration.
struct MessageState {
    effective_fields: Vec<f64>,
    /// For each edge, its message to each endpoint.
    messages: Vec<[f64; 2]>,
    residual: f64,
}

impl IsingModel {
    /// Solves the self-consistency equations of `theory`, starting from the model without edges.
    ///
    /// # Errors
    ///
    /// Returns [`IsingError::NotPairwise`] if the model has higher-order products.
    pub fn mean_field(&self, theory: Theory) -> Result<MeanField, IsingError> {
        self.require_pairwise()?;
        let MessageState { effective_fields, messages, residual } = iterate_messages(self, theory);
        let means: Vec<f64> = effective_fields.iter().map(|&field| logistic(field)).collect();
        let mut entropy: f64 = means.iter().copied().map(compute_binary_entropy).sum();
        let mut edge_means = Vec::with_capacity(self.edges().len());
        for ((edge, &coupling), message) in self.edges().iter().zip(self.couplings()).zip(&messages)
        {
            let [first, second] = edge.ends().map(|end| means[end]);
            match theory {
                Theory::Naive => edge_means.push(first * second),
                Theory::Tap => {
                    let covariance = coupling * first * (1.0 - first) * second * (1.0 - second);
                    edge_means.push(first * second + covariance);
                    entropy -= coupling * covariance / 2.0;
                }
                Theory::Bethe => {
                    let cavity_fields =
                        [0, 1].map(|side| effective_fields[edge.ends()[side]] - message[side]);
                    let table = compute_bethe_table(cavity_fields, coupling);
                    edge_means.push(table[3]);
                    entropy -= compute_binary_entropy(first) + compute_binary_entropy(second)
                        - compute_entropy(&table);
                }
            }
        }
        let ln_z = entropy + dot(self.fields(), &means) + dot(self.couplings(), &edge_means);
        Ok(MeanField { means, edge_means, ln_z, entropy: Entropy::Approximate(entropy), residual })
    }
}

/// Updates the messages of `theory` until they converge, for at most [`MAX_SWEEP_COUNT`] sweeps.
fn iterate_messages(model: &IsingModel, theory: Theory) -> MessageState {
    let mut fields = model.fields().to_vec();
    let mut messages = vec![[0.0; 2]; model.edges().len()];
    let mut residual = 0.0_f64;
    for _ in 0..MAX_SWEEP_COUNT {
        residual = 0.0;
        for ((edge, &coupling), message) in
            model.edges().iter().zip(model.couplings()).zip(&mut messages)
        {
            for side in 0..2 {
                let receiver = edge.ends()[side];
                let sender = edge.ends()[1 - side];
                let sender_mean = logistic(fields[sender]);
                let cavity_field = fields[sender] - message[1 - side];
                let new_message = match theory {
                    Theory::Naive => coupling * sender_mean,
                    Theory::Tap => {
                        let reaction =
                            coupling * (1.0 - sender_mean) * (0.5 - logistic(fields[receiver]));
                        coupling * sender_mean * (1.0 + reaction)
                    }
                    Theory::Bethe => softplus(cavity_field + coupling) - softplus(cavity_field),
                };
                residual = residual.max((new_message - message[side]).abs());
                let update = RELAXATION_FACTOR * (new_message - message[side]);
                message[side] += update;
                fields[receiver] += update;
            }
        }
        if residual < TOLERANCE {
            break;
        }
    }
    MessageState { effective_fields: fields, messages, residual }
}

/// Computes the joint table of an isolated pair with `cavity_fields` and `coupling`.
fn compute_bethe_table(cavity_fields: [f64; 2], coupling: f64) -> [f64; 4] {
    let [first, second] = cavity_fields;
    let energies = [0.0, first, second, first + second + coupling];
    energies.map(|cell_energy| {
        1.0 / energies.iter().map(|energy| (energy - cell_energy).exp()).sum::<f64>()
    })
}

fn compute_binary_entropy(mean: f64) -> f64 {
    compute_entropy(&[mean, 1.0 - mean])
}
