//! Learns the single feature of a set of binomial distributions, and measures a geodesic distance.
//!
//! For n tosses, the Fisher–Rao distance between the biases p and q is 2√n |arcsin √p − arcsin √q|.

#![expect(clippy::print_stdout, reason = "an example prints")]

use maxent_embed::maxent_core::Silent;
use maxent_embed::{EmbedError, Settings, Table, learn};

const TOSS_COUNT: i32 = 4;
/// The number of toss sequences that have each number of heads.
const BINOMIAL_COEFFICIENTS: [f64; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];
const BIASES: [f64; 7] = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

fn main() -> Result<(), EmbedError> {
    // A state is a number of heads, and a row is a coin.
    let mut probabilities = Vec::new();
    for (head_count, coefficient) in (0..).zip(BINOMIAL_COEFFICIENTS) {
        let tail_count = TOSS_COUNT - head_count;
        probabilities.push(
            BIASES.map(|bias| coefficient * bias.powi(head_count) * (1.0 - bias).powi(tail_count)),
        );
    }
    let columns = probabilities.iter().map(|column| column.as_slice()).collect();
    let table = Table::new(BIASES.len(), columns)?;

    let settings = Settings { features: 1, ridge: 0.0, baseline: true, ..Settings::default() };
    let result = learn(&table, settings, &Silent)?;
    println!("mean divergence: {:.6} nats, expected 0", result.objective_nats);
    assert!(result.objective_nats < 1e-4);

    let extreme_coins = [0, BIASES.len() - 1];
    let [from, to] = extreme_coins.map(|coin| &result.rows[coin].coordinates);
    let distance = result.family.geodesic(from, to)?.length;
    let [from_angle, to_angle] = extreme_coins.map(|coin| BIASES[coin].sqrt().asin());
    let expected = 2.0 * f64::from(TOSS_COUNT).sqrt() * (to_angle - from_angle);
    println!("distance between the extreme coins: {distance:.4}, expected {expected:.4}");
    assert!((distance - expected).abs() < 0.02);
    Ok(())
}
