//! Fits samples of a ring of spins, whose entropy is known from its transfer matrix.

#![expect(clippy::print_stdout, reason = "an example prints")]

use maxent_ising::maxent_core::{Coding, Edge, Silent};
use maxent_ising::{IsingError, IsingModel, Moments, fit};

const SPIN_COUNT: usize = 20;
const COUPLING: f64 = 0.5;

/// Computes ln Z minus the mean of the exponent, from Z = (2 cosh J)ⁿ + (2 sinh J)ⁿ.
fn compute_exact_entropy_nats() -> f64 {
    let [even, odd] =
        [COUPLING.cosh(), COUPLING.sinh()].map(|factor| (2.0 * factor).powi(SPIN_COUNT as i32));
    let correlation = (even * COUPLING.tanh() + odd / COUPLING.tanh()) / (even + odd);
    (even + odd).ln() - SPIN_COUNT as f64 * COUPLING * correlation
}

fn main() -> Result<(), IsingError> {
    let ring: Vec<Edge> =
        (0..SPIN_COUNT).map(|spin| Edge::new(spin, (spin + 1) % SPIN_COUNT)).collect();
    let true_model = IsingModel::from_coded(
        Coding::SPINS,
        vec![0.0; SPIN_COUNT],
        ring.clone(),
        vec![COUPLING; SPIN_COUNT],
    )?;
    let samples = true_model.solve()?.sample(200_000, 1);

    let fitted = fit(&Moments::new(&samples, 0.0)?, &ring, &Silent)?;
    let coupling =
        fitted.model.coded(Coding::SPINS).couplings.iter().sum::<f64>() / SPIN_COUNT as f64;
    let entropy = fitted.entropy.nats();
    let expected_entropy = compute_exact_entropy_nats();

    println!("mean coupling: fitted {coupling:.3}, true {COUPLING:.3}");
    println!("entropy in nats: fitted {entropy:.3}, transfer matrix {expected_entropy:.3}");
    assert!((coupling - COUPLING).abs() < 0.005);
    assert!((entropy - expected_entropy).abs() < 0.03);
    Ok(())
}
