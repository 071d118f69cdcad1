//! Histograms of a filter's responses.

use serde::{Deserialize, Serialize};

use crate::filter::Filter;
use crate::image::Image;

/// The maximum number of bins on each side of the central bin.
const MAX_BINS_PER_SIDE: i32 = 7;
/// The fraction of the target's responses that may lie in an outermost bin.
const TAIL_FRACTION: f64 = 0.002;
/// The distance of an edge from the median grows with its index to this power, because responses
/// have heavy tails.
const EDGE_SPACING_EXPONENT: f64 = 1.3;

/// The bins of a filter's responses, and their frequencies in the target image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The filter.
    pub filter: Filter,
    /// The minimum response of each bin except the first. The outermost bins are unbounded.
    pub edges: Vec<i32>,
    /// The fraction of the target's responses in each bin.
    pub target: Vec<f64>,
}

impl Histogram {
    /// Creates bins from the responses to `target`, which must be at least as large as `filter`.
    pub(crate) fn new(filter: Filter, target: &Image, level_count: usize) -> Self {
        let mut responses = filter.compute_responses(target);
        let bounds = filter.compute_response_bounds(level_count);
        let mut edges = if filter.count_taps() == 1 {
            bounds.clone().collect()
        } else {
            compute_bin_edges(&mut responses)
        };
        edges.retain(|edge| bounds.start() < edge && edge <= bounds.end());
        edges.dedup();
        let mut histogram = Self { filter, edges, target: Vec::new() };
        histogram.target = histogram.bin_responses(&responses);
        histogram
    }

    /// Computes the fraction of the responses to `image` in each bin. The result is empty if the
    /// filter is larger than `image`, or is not a rectangle.
    pub fn compute_frequencies(&self, image: &Image) -> Vec<f64> {
        if self.filter.is_rectangle_within(image.width(), image.height()) {
            self.bin_responses(&self.filter.compute_responses(image))
        } else {
            Vec::new()
        }
    }

    /// Computes the total variation distance between `frequencies` and the target's: 0 if they are
    /// equal, and 1 if their supports are disjoint.
    pub fn compute_distance(&self, frequencies: &[f64]) -> f64 {
        let overlap: f64 =
            self.target.iter().zip(frequencies).map(|(target, actual)| target.min(*actual)).sum();
        (1.0 - overlap).max(0.0)
    }

    /// Iterates over the bin index of every possible response to an image of `level_count` levels,
    /// starting at the minimum response.
    pub(crate) fn iter_bin_indices(&self, level_count: usize) -> impl Iterator<Item = usize> {
        self.filter.compute_response_bounds(level_count).map(|response| self.find_bin(response))
    }

    #[inline]
    fn find_bin(&self, response: i32) -> usize {
        self.edges.iter().filter(|&&edge| edge <= response).count()
    }

    /// Returns the fraction of `responses` in each bin.
    fn bin_responses(&self, responses: &[i32]) -> Vec<f64> {
        let mut counts = vec![0_u32; self.edges.len() + 1];
        for &response in responses {
            counts[self.find_bin(response)] += 1;
        }
        counts.into_iter().map(|count| f64::from(count) / responses.len() as f64).collect()
    }
}

/// Computes edges whose spacing increases from the median of `responses` to both tail quantiles.
/// Reorders `responses`.
fn compute_bin_edges(responses: &mut [i32]) -> Vec<i32> {
    let [lower_tail, median, upper_tail] =
        [TAIL_FRACTION, 0.5, 1.0 - TAIL_FRACTION].map(|fraction| {
            let rank = (fraction * (responses.len() - 1) as f64) as usize;
            *responses.select_nth_unstable(rank).1
        });
    let compute_offset = |tail_distance: i32, bin: i32| {
        let fraction = (f64::from(bin) - 0.5) / (f64::from(MAX_BINS_PER_SIDE) - 0.5);
        ((f64::from(tail_distance) * fraction.powf(EDGE_SPACING_EXPONENT)).ceil() as i32).max(bin)
    };
    let bins = 1..=MAX_BINS_PER_SIDE;
    let lower_edges =
        bins.clone().rev().map(|bin| median + 1 - compute_offset(median - lower_tail, bin));
    let upper_edges = bins.map(|bin| median + compute_offset(upper_tail - median, bin));
    lower_edges.chain(upper_edges).collect()
}
