//! The exact forward problem: from parameters to ln Z, averages and samples.

use maxent_core::dual::Inference;
use maxent_core::vector::dot;
use maxent_core::{BinarySamples, NetworkError, Variable};

use crate::error::IsingError;
use crate::exact::elimination::EliminationPlan;
use crate::exact::propagation::JunctionTree;
use crate::exact::sampling::draw_samples;
use crate::model::IsingModel;

/// An Ising model after variable elimination. All results are exact, and for x in {0, 1}.
#[derive(Clone, Debug)]
pub struct ExactModel {
    model: IsingModel,
    averages: Vec<f64>,
    ln_z: f64,
    tree: JunctionTree,
}

impl IsingModel {
    /// Runs variable elimination, after which every exact query is cheap.
    ///
    /// A network of treewidth 2 takes linear time. The limit on the width is [`crate::MAX_WIDTH`].
    ///
    /// # Errors
    ///
    /// Returns [`IsingError::TooWide`] if the network is too dense.
    pub fn solve(&self) -> Result<ExactModel, IsingError> {
        let plan = EliminationPlan::new(self.variable_count(), self.terms())?;
        Ok(ExactModel::from_plan(plan, self))
    }
}

impl ExactModel {
    /// Solves `model` with a `plan` for its terms.
    pub(crate) fn from_plan(plan: EliminationPlan, model: &IsingModel) -> Self {
        let mut tree = JunctionTree::new(plan);
        let multipliers = model.to_multipliers();
        let mut averages = vec![0.0; multipliers.len()];
        let ln_z = tree.infer_averages(&multipliers, &mut averages);
        Self { model: model.clone(), averages, ln_z, tree }
    }

    /// Returns the logarithm of the partition function.
    pub fn ln_z(&self) -> f64 {
        self.ln_z
    }

    /// Returns the entropy in nats.
    pub fn entropy_nats(&self) -> f64 {
        self.ln_z - dot(&self.model.to_multipliers(), &self.averages)
    }

    /// Returns ⟨x⟩ for each variable.
    pub fn means(&self) -> &[f64] {
        &self.averages[..self.model.variable_count()]
    }

    /// Returns ⟨x·x⟩ for each edge.
    pub fn edge_means(&self) -> &[f64] {
        &self.averages[self.model.variable_count()..][..self.model.edges().len()]
    }

    /// Returns the averages of the variables, the edges and the products.
    pub(crate) fn averages(&self) -> &[f64] {
        &self.averages
    }

    /// Computes the covariance of `variable` with every variable, adjacent or not, in linear time.
    ///
    /// # Errors
    ///
    /// Fails if `variable` is out of range.
    pub fn compute_covariances(&self, variable: Variable) -> Result<Vec<f64>, IsingError> {
        let variable_count = self.model.variable_count();
        if variable >= variable_count {
            return Err(NetworkError::UnknownVariable { variable, variable_count }.into());
        }
        let mut unit_vector = vec![0.0; variable_count];
        unit_vector[variable] = 1.0;
        let mut covariances = self.tree.multiply_covariance(&unit_vector);
        covariances.truncate(variable_count);
        Ok(covariances)
    }

    /// Computes the Pearson correlation of `variable` with every variable. It is 0 if either is
    /// constant.
    ///
    /// # Errors
    ///
    /// Fails if `variable` is out of range.
    pub fn compute_correlations(&self, variable: Variable) -> Result<Vec<f64>, IsingError> {
        let mut row = self.compute_covariances(variable)?;
        let means = self.means();
        let compute_variance = |index: Variable| means[index] * (1.0 - means[index]);
        for (column, value) in row.iter_mut().enumerate() {
            let scale = (compute_variance(variable) * compute_variance(column)).sqrt();
            *value = if scale > 0.0 { (*value / scale).clamp(-1.0, 1.0) } else { 0.0 };
        }
        row[variable] = 1.0;
        Ok(row)
    }

    /// Computes the mean of ln P over `samples`, in nats.
    ///
    /// # Errors
    ///
    /// Fails if `samples` is empty, or differs from the model in variable count.
    pub fn compute_mean_log_likelihood(&self, samples: &BinarySamples) -> Result<f64, IsingError> {
        Ok(self.model.compute_mean_energy(samples)? - self.ln_z)
    }

    /// Draws `sample_count` independent samples. The same `seed` gives the same samples.
    pub fn sample(&self, sample_count: usize, seed: u64) -> BinarySamples {
        draw_samples(&self.tree, sample_count, seed)
    }
}
