//! Recovers the binomial distribution as the maximum entropy model of the mean number of heads.

#![expect(clippy::print_stdout, reason = "an example prints")]

use maxent_core::Silent;
use maxent_core::states::{SolveOptions, StateError, StateTable};

const TOSS_COUNT: i32 = 10;
const HEAD_PROBABILITY: f64 = 0.3;

/// Returns the number of toss sequences with `head_count` heads: a binomial coefficient.
fn count_sequences(head_count: i32) -> f64 {
    (1..=head_count).map(|index| f64::from(TOSS_COUNT + 1 - index) / f64::from(index)).product()
}

fn main() -> Result<(), StateError> {
    // A state is a number of heads, and the prior makes every sequence equally likely.
    let states: Vec<i32> = (0..=TOSS_COUNT).collect();
    let prior: Vec<f64> = states.iter().copied().map(count_sequences).collect();
    let table = StateTable::from_closures(&states, &[&|&head_count| f64::from(head_count)])?
        .with_prior(&prior)?;
    let mean_head_count = HEAD_PROBABILITY * f64::from(TOSS_COUNT);
    let solution = table.solve(&[mean_head_count], SolveOptions::default(), &Silent)?;

    println!("heads  maximum entropy  binomial");
    for (head_count, actual) in states.into_iter().zip(solution.probabilities) {
        let expected = count_sequences(head_count)
            * HEAD_PROBABILITY.powi(head_count)
            * (1.0 - HEAD_PROBABILITY).powi(TOSS_COUNT - head_count);
        println!("{head_count:5}  {actual:15.6}  {expected:8.6}");
        assert!((actual - expected).abs() < 1e-9);
    }
    Ok(())
}
