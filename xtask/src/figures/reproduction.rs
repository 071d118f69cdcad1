//! What each figure's module returns.

use minimax_entropy::drawing::Plate;

/// The paper's value for a quantity that it does not give.
pub(super) const NOT_STATED: &str = "not stated";

/// A reproduction of one figure of the paper.
pub(super) struct Reproduction {
    pub title: &'static str,
    /// One line that describes the data.
    pub data_description: String,
    pub plate: Plate,
    pub caption: &'static str,
    /// How the real data or the method differs from the paper's.
    pub differences: &'static str,
    pub findings: Vec<Finding>,
}

/// A computed value, with the paper's statement about the same quantity.
pub(super) struct Finding {
    pub quantity: String,
    pub value: f64,
    pub paper_value: &'static str,
}

impl Finding {
    pub fn new(quantity: impl Into<String>, value: f64, paper_value: &'static str) -> Self {
        Self { quantity: quantity.into(), value, paper_value }
    }
}
