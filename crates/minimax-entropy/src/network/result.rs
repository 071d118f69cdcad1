//! The result of a network fit.

use minimax_select::{Guarantee, Submodularity};
use serde::Serialize;

use super::model::Model;
use super::options::Engine;
use crate::diagnostics::Warning;
use crate::job::{StopReason, serialize_warnings};

/// The result of [`crate::fit()`].
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    /// The model.
    pub model: Model,
    /// Its metrics.
    pub summary: FitSummary,
    /// The information that each edge adds, in the model's order, and then each product. It is
    /// empty for a given network and for an approximate fit.
    pub gains_bits: Vec<f64>,
    /// Entropy against size. With an automatic size it continues past the selected one.
    pub curve: Vec<CurvePoint>,
}

/// The metrics of a fit, saved as `summary.json`. An unknown value is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FitSummary {
    /// The name of the family.
    #[serde(rename = "model")]
    pub family: &'static str,
    /// The method that fitted the parameters.
    pub engine: Engine,
    /// The number of variables.
    #[serde(rename = "variables")]
    pub variable_count: usize,
    /// The number of samples; `None` for a matrix that came without it.
    #[serde(rename = "samples")]
    pub sample_count: Option<usize>,
    /// The weight of smoothing, in samples.
    pub pseudocount: Option<f64>,
    /// The number of edges, products of more than two variables included.
    #[serde(rename = "edges")]
    pub edge_count: usize,
    /// The number of those products.
    #[serde(rename = "products")]
    pub product_count: usize,
    /// The entropy of the model.
    pub entropy_bits: f64,
    /// The entropy of the model with no edges.
    pub independent_entropy_bits: f64,
    /// The difference between those two.
    pub information_bits: f64,
    /// How the entropy was computed: `exact`, `sampled` or `approximate`.
    pub entropy_kind: &'static str,
    /// The standard error of the entropy; 0 if it is exact.
    pub entropy_error_bits: Option<f64>,
    /// What the edges add to the log-likelihood of samples that the search did not see.
    pub held_out_information_bits: Option<f64>,
    /// For discrete data, the information divided by the independent entropy.
    #[serde(rename = "share_of_independent_entropy")]
    pub fraction_of_independent_entropy: Option<f64>,
    /// The information divided by that of the complete network.
    #[serde(rename = "share_of_total_information")]
    pub fraction_of_total_information: Option<f64>,
    /// What is proven of the network.
    pub guarantee: Guarantee,
    /// The fraction of the optimal network's information that this one is proven to have.
    pub guarantee_factor: Option<f64>,
    /// An upper bound on the information of any allowed network of this size.
    pub information_bound_bits: Option<f64>,
    /// Whether gains diminish, if that was tested.
    pub submodularity: Option<Submodularity>,
    /// The largest absolute error of a constrained probability or correlation.
    pub max_constraint_error: f64,
    /// For an inexact fit, the RMS error of the moments, in standard errors of the data.
    pub rms_constraint_error: Option<f64>,
    /// The number of bootstrap resamples that were fitted.
    #[serde(rename = "bootstrap_resamples")]
    pub bootstrap_resample_count: Option<usize>,
    /// The number of further resamples that failed.
    #[serde(rename = "bootstrap_failures")]
    pub bootstrap_failure_count: Option<usize>,
    /// Why the job stopped.
    pub stop_reason: StopReason,
    /// The warnings about the data and the fit.
    #[serde(flatten, serialize_with = "serialize_warnings")]
    pub warnings: Vec<Warning>,
}

/// The best network found of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// Its number of edges and products.
    pub edge_count: usize,
    /// Its entropy.
    pub entropy_bits: f64,
    /// Its information.
    pub information_bits: f64,
    /// The information of networks of this size on held-out samples.
    pub held_out_information_bits: Option<f64>,
    /// An upper bound on the information of any allowed network of this size.
    pub information_bound_bits: Option<f64>,
}
