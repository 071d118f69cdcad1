//! The numeric encoding of binary data.

use serde::{Deserialize, Serialize};

/// The two numbers that encode binary data, such as 0 and 1 or −1 and +1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coding {
    /// The lower value.
    pub silent: f64,
    /// The higher value.
    pub active: f64,
}

impl Coding {
    /// 0 and 1, which also encode false and true.
    pub const ZERO_ONE: Self = Self { silent: 0.0, active: 1.0 };
    /// −1 and +1.
    pub const SPINS: Self = Self { silent: -1.0, active: 1.0 };

    /// Returns the mean of a variable that is active with `probability`, from 0 to 1.
    pub fn compute_mean(self, probability: f64) -> f64 {
        self.silent + (self.active - self.silent) * probability
    }
}
