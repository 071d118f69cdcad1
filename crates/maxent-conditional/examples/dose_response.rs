//! Fits a logistic regression to synthetic data in which each unit of dose doubles the cure odds.

#![expect(clippy::print_stdout, reason = "the example prints its results")]

use std::error::Error;
use std::iter::repeat_n;

use maxent_conditional::maxent_core::{Column, Frame, Silent};
use maxent_conditional::{Candidates, Ridge, Task};

const ILL: u32 = 0;
const CURED: u32 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    // At each dose, 4 patients stay ill and 2^dose are cured.
    let mut doses = Vec::new();
    let mut labels = Vec::new();
    for dose in 0..5_u32 {
        labels.extend(repeat_n(ILL, 4).chain(repeat_n(CURED, 1 << dose)));
        doses.resize(labels.len(), f64::from(dose));
    }
    let frame = Frame::new(doses.len(), vec!["dose".into()], vec![Column::numbers(&doses)])?;

    let candidates = Candidates::new(&frame, &[0], 1)?;
    let classes = vec!["ill".into(), "cured".into()];
    let task = Task::new(&candidates, classes, labels, Ridge::Given(0.0))?;
    let (classifier, _) = task.fit(None, &Silent);

    check_estimate("odds at dose 0", classifier.intercepts[0].exp(), 0.25);
    check_estimate("odds ratio per unit of dose", classifier.multipliers[0].exp(), 2.0);
    Ok(())
}

/// Prints the estimate `actual`, and asserts that it is close to `expected`.
fn check_estimate(name: &str, actual: f64, expected: f64) {
    println!("{name}: {actual:.5}, expected {expected}");
    assert!((actual - expected).abs() < 1e-5);
}
