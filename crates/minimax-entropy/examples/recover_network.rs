//! Simulates a population of neurons, recovers its network, and scores a held-out recording.

#![expect(clippy::print_stdout, reason = "an example prints")]

use minimax_entropy::{Error, FitOptions, Population, Recovery, Silent, fit};

fn main() -> Result<(), Error> {
    let population = Population::random(50, 1)?;
    let training_data = population.record(5000, 2)?;
    let test_data = population.record(5000, 3)?;

    let fitted = fit(&training_data, &FitOptions::default(), &Silent)?;
    let Recovery { planted_edges, recovered_edges } = population.recovery(&fitted);
    let independent_bits = fitted.summary.independent_entropy_bits;
    let test_bits = fitted.model.score(&test_data)?.description_length_bits;

    println!("recovered {recovered_edges} of the {planted_edges} true edges");
    println!("independent neurons need {independent_bits:.3} bits a frame");
    println!("the network needs {test_bits:.3} bits a frame of held-out data");
    assert!(2 * recovered_edges > planted_edges);
    assert!(test_bits < independent_bits);
    Ok(())
}
