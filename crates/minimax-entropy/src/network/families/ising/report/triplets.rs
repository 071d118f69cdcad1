//! Third-order correlations, in the data and in samples of the model.

use maxent_core::{BinarySamples, SeededRng, build_adjacency_lists};
use maxent_ising::IsingModel;
use minimax_report::{Chart, Colour, Figure, Mark};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

/// The number of draws of each kind of triplet.
const DRAW_COUNT: usize = 700;

type Triplet = [usize; 3];

/// The distribution of the product of three standardised variables.
struct Coskewness {
    mean: f64,
    variance: f64,
    /// The probability of the rarest of their eight states.
    min_probability: f64,
}

/// One triplet in the data and in the model.
struct Comparison {
    measured: f64,
    predicted: Coskewness,
}

/// The coskewness of random triplets.
pub(super) struct TripletCorrelations {
    sample_count: f64,
    /// Triplets of any variables.
    uniform: Vec<Comparison>,
    /// Triplets that two edges connect.
    connected: Vec<Comparison>,
}

impl TripletCorrelations {
    pub fn new(
        model: &IsingModel,
        data: &BinarySamples,
        model_samples: &BinarySamples,
        rng: &mut SeededRng,
    ) -> Self {
        let variable_count = data.variables();
        let uniform: Vec<Triplet> = (0..DRAW_COUNT)
            .map(|_| std::array::from_fn(|_| rng.random_range(0..variable_count)))
            .collect();
        let adjacency = build_adjacency_lists(variable_count, model.edges(), model.couplings());
        let mut draw_connected = || {
            let [first, second] = model.edges().choose(rng)?.ends();
            let centre = if rng.random() { first } else { second };
            Some([first, second, adjacency[centre].choose(rng)?.variable])
        };
        let connected: Vec<Triplet> = (0..DRAW_COUNT).filter_map(|_| draw_connected()).collect();
        Self {
            sample_count: data.samples() as f64,
            uniform: compare_triplets(uniform, data, model_samples),
            connected: compare_triplets(connected, data, model_samples),
        }
    }

    /// Computes the model's error, in standard errors, for each triplet that can be tested.
    pub fn compute_errors(&self, noise_variance: f64, min_expected_count: f64) -> Vec<f64> {
        let is_testable = |comparison: &&Comparison| {
            comparison.measured.is_finite()
                && comparison.predicted.min_probability * self.sample_count >= min_expected_count
        };
        let compute_error = |Comparison { measured, predicted }: &Comparison| {
            (measured - predicted.mean) / (predicted.variance * noise_variance).sqrt()
        };
        self.uniform.iter().chain(&self.connected).filter(is_testable).map(compute_error).collect()
    }

    pub fn create_figure(&self) -> Figure {
        let to_points = |comparisons: &[Comparison]| {
            comparisons.iter().map(|triplet| [triplet.measured, triplet.predicted.mean]).collect()
        };
        let chart = Chart::new(
            "measured triplet correlation (standardised)",
            "predicted triplet correlation (standardised)",
        )
        .with("joined by edges", Mark::DensePoints, Colour::Orange, to_points(&self.connected))
        .with("any three", Mark::DensePoints, Colour::Blue, to_points(&self.uniform))
        .with_diagonal();
        let caption =
            "The mean product of three standardised variables, for triplets drawn at random.";
        Figure::new("triplets", "Triplet correlations", caption, chart)
    }
}

/// Compares each distinct triplet of three distinct variables.
fn compare_triplets(
    mut triplets: Vec<Triplet>,
    data: &BinarySamples,
    model_samples: &BinarySamples,
) -> Vec<Comparison> {
    for triplet in &mut triplets {
        triplet.sort_unstable();
    }
    triplets.retain(|[first, second, third]| first < second && second < third);
    triplets.sort_unstable();
    triplets.dedup();
    let compare = |&triplet: &Triplet| Comparison {
        measured: compute_coskewness(data, triplet).mean,
        predicted: compute_coskewness(model_samples, triplet),
    };
    triplets.par_iter().map(compare).collect()
}

fn compute_coskewness(samples: &BinarySamples, triplet: Triplet) -> Coskewness {
    // For each bit mask of the triplet, the fraction of samples in which all its members are
    // active.
    let moments: [f64; 8] = std::array::from_fn(|mask| {
        let members: Vec<usize> =
            (0..3).filter(|bit| mask >> bit & 1 == 1).map(|bit| triplet[bit]).collect();
        samples.count_all_active(&members) as f64 / samples.samples() as f64
    });
    let mut mean = 0.0;
    let mut mean_square = 0.0;
    let mut min_probability = 1.0_f64;
    for state in 0..8_usize {
        // Inclusion–exclusion over the supersets of the state's active members.
        let probability: f64 = (0..8_usize)
            .filter(|mask| mask & state == state)
            .map(|mask| moments[mask] * (-1_f64).powi((mask ^ state).count_ones() as i32))
            .sum();
        let standardise = |mask: usize| {
            (f64::from(state & mask != 0) - moments[mask])
                / (moments[mask] * (1.0 - moments[mask])).sqrt()
        };
        let product: f64 = [1, 2, 4].map(standardise).iter().product();
        mean += probability * product;
        mean_square += probability * product * product;
        min_probability = min_probability.min(probability);
    }
    Coskewness { mean, variance: mean_square - mean * mean, min_probability }
}
