//! Test networks and models, and reference results by direct enumeration.

use maxent_core::{BinarySamples, Coding, Edge, Variable, create_rng};
use maxent_ising::{IsingModel, Terms};
use rand::RngExt;

pub fn build_complete_graph(variable_count: usize) -> Vec<Edge> {
    build_band_graph(variable_count, variable_count)
}

/// Couples each variable to the `width` variables before it.
pub fn build_band_graph(variable_count: usize, width: usize) -> Vec<Edge> {
    (0..variable_count)
        .flat_map(|high| (high.saturating_sub(width)..high).map(move |low| Edge::new(high, low)))
        .collect()
}

/// Builds all pairs of six variables, with products of three and four.
pub fn build_higher_order_terms() -> Terms {
    let products = [&[0, 1, 2][..], &[0, 1, 3], &[0, 2, 3], &[1, 2, 3], &[0, 1, 2, 3], &[2, 4, 5]];
    Terms {
        edges: build_complete_graph(6),
        products: products.map(<[usize]>::to_vec).into(),
        ..Terms::default()
    }
}

/// Generates fields from −2 to 1, and couplings of magnitude at most `max_coupling`.
pub fn generate_model(
    variable_count: usize,
    terms: Terms,
    max_coupling: f64,
    seed: u64,
) -> IsingModel {
    let mut rng = create_rng(seed, 1);
    let fields = (0..variable_count).map(|_| rng.random_range(-2.0..1.0)).collect();
    let couplings =
        (0..terms.term_count()).map(|_| rng.random_range(-max_coupling..max_coupling)).collect();
    IsingModel::from_terms(Coding::ZERO_ONE, fields, terms, couplings).unwrap()
}

pub fn generate_pairwise_model(
    variable_count: usize,
    edges: &[Edge],
    max_coupling: f64,
    seed: u64,
) -> IsingModel {
    generate_model(variable_count, edges.into(), max_coupling, seed)
}

/// The probability of every state, and ln Z. Bit `k` of a state's index is variable `k`.
pub struct Distribution {
    pub probabilities: Vec<f64>,
    pub ln_z: f64,
}

impl Distribution {
    pub fn from_parameters(
        fields: &[f64],
        terms: &Terms,
        couplings: &[f64],
        coding: Coding,
    ) -> Self {
        let features = list_features(fields.len(), terms);
        let compute_energy = |state: usize| {
            let get_value =
                |variable: &Variable| coding.compute_mean((state >> variable & 1) as f64);
            (features.iter().zip(fields.iter().chain(couplings)))
                .map(|(feature, weight)| weight * feature.iter().map(get_value).product::<f64>())
                .sum::<f64>()
        };
        let energies: Vec<f64> = (0..1 << fields.len()).map(compute_energy).collect();
        let max_energy = energies.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = energies.iter().map(|energy| (energy - max_energy).exp()).sum();
        let ln_z = max_energy + total.ln();
        Self { probabilities: energies.iter().map(|energy| (energy - ln_z).exp()).collect(), ln_z }
    }

    pub fn from_model(model: &IsingModel) -> Self {
        let product_couplings = model.products().map(|(_, coupling)| coupling);
        let couplings: Vec<f64> =
            model.couplings().iter().copied().chain(product_couplings).collect();
        Self::from_parameters(model.fields(), model.terms(), &couplings, Coding::ZERO_ONE)
    }
}

/// Lists the variables of each field, edge and product.
pub fn list_features(variable_count: usize, terms: &Terms) -> Vec<Vec<Variable>> {
    (0..variable_count).map(|variable| vec![variable]).chain(terms.iter_variable_sets()).collect()
}

pub fn get_state_index(samples: &BinarySamples, sample: usize) -> usize {
    (0..samples.variables())
        .map(|variable| usize::from(samples.is_active(variable, sample)) << variable)
        .sum()
}

/// Computes the fraction of `samples` in each state.
pub fn compute_histogram(samples: &BinarySamples) -> Vec<f64> {
    let mut frequencies = vec![0.0; 1 << samples.variables()];
    for sample in 0..samples.samples() {
        frequencies[get_state_index(samples, sample)] += 1.0 / samples.samples() as f64;
    }
    frequencies
}

/// Computes the probability that all of `variables` are active.
pub fn compute_average(probabilities: &[f64], variables: &[Variable]) -> f64 {
    (probabilities.iter().enumerate())
        .filter(|(state, _)| variables.iter().all(|variable| state >> variable & 1 == 1))
        .map(|(_, probability)| probability)
        .sum()
}

/// Computes the maximum absolute difference. It is NaN if any difference is.
pub fn compute_max_difference(left: &[f64], right: &[f64]) -> f64 {
    let differences = left.iter().zip(right).map(|(left, right)| (left - right).abs());
    differences.max_by(f64::total_cmp).unwrap_or(0.0)
}

/// Computes the maximum difference between a feature's average in `model` and in `samples`.
pub fn compute_constraint_error(model: &IsingModel, samples: &BinarySamples) -> f64 {
    let features = list_features(model.variable_count(), model.terms());
    let [actual, expected] =
        [Distribution::from_model(model).probabilities, compute_histogram(samples)].map(|table| {
            features.iter().map(|feature| compute_average(&table, feature)).collect::<Vec<_>>()
        });
    compute_max_difference(&actual, &expected)
}

/// Applies a χ² test to `samples` of a `model` of six variables.
pub fn assert_samples_match_model(samples: &BinarySamples, model: &IsingModel) {
    let probabilities = Distribution::from_model(model).probabilities;
    let chi_square: f64 = (probabilities.iter().zip(compute_histogram(samples)))
        .map(|(expected, actual)| samples.samples() as f64 * (expected - actual).powi(2) / expected)
        .sum();
    // With 63 degrees of freedom, each bound fails with probability 1e-5.
    assert!((25.0..125.0).contains(&chi_square), "{chi_square}");
}
