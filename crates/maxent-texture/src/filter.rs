//! Linear filters with integer weights, whose responses are exact.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::TextureError;
use crate::image::Image;
use crate::limits::{MAX_FILTER_SIDE, MAX_RESPONSE_RANGE};

/// A linear filter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// The display name.
    pub name: String,
    /// The number of weights per row.
    pub width: usize,
    /// The weights in row-major order, from the top left.
    pub weights: Vec<i8>,
}

/// A non-zero weight of a [`Filter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilterTap {
    /// The column index, from the left.
    pub column: usize,
    /// The row index, from the top.
    pub row: usize,
    /// The weight.
    pub weight: i32,
}

impl Filter {
    /// Returns the number of rows.
    pub fn height(&self) -> usize {
        self.weights.len() / self.width.max(1)
    }

    /// Iterates over the non-zero weights in row-major order.
    pub fn iter_taps(&self) -> impl Iterator<Item = FilterTap> {
        let width = self.width.max(1);
        self.weights.iter().enumerate().filter(|&(_, &weight)| weight != 0).map(
            move |(index, &weight)| FilterTap {
                column: index % width,
                row: index / width,
                weight: weight.into(),
            },
        )
    }

    /// Counts the non-zero weights.
    pub fn count_taps(&self) -> usize {
        self.iter_taps().count()
    }

    /// Returns whether the weights form a non-empty rectangle within `max_width` × `max_height`.
    pub(crate) fn is_rectangle_within(&self, max_width: usize, max_height: usize) -> bool {
        (1..=max_width).contains(&self.width)
            && (1..=max_height).contains(&self.height())
            && self.weights.len() == self.width * self.height()
    }

    /// Validates the shape, and the range of responses to an image of `level_count` levels.
    pub(crate) fn validate(&self, level_count: usize) -> Result<(), TextureError> {
        if !self.is_rectangle_within(MAX_FILTER_SIDE, MAX_FILTER_SIDE) {
            return Err(TextureError::InvalidFilterShape {
                name: self.name.clone(),
                width: self.width,
                weight_count: self.weights.len(),
            });
        }
        let bounds = self.compute_response_bounds(level_count);
        let response_range = bounds.end() - bounds.start();
        if response_range > MAX_RESPONSE_RANGE {
            let name = self.name.clone();
            return Err(TextureError::ResponseRangeTooWide { name, response_range });
        }
        Ok(())
    }

    /// Computes the sum of the squared autocorrelations of the response to white noise: the
    /// approximate number of responses per independent sample.
    pub(crate) fn compute_correlation_area(&self) -> f64 {
        let mut autocovariances = BTreeMap::<[isize; 2], f64>::new();
        for first in self.iter_taps() {
            for second in self.iter_taps() {
                let lag = [
                    first.column as isize - second.column as isize,
                    first.row as isize - second.row as isize,
                ];
                *autocovariances.entry(lag).or_default() += f64::from(first.weight * second.weight);
            }
        }
        autocovariances.get(&[0, 0]).map_or(1.0, |variance| {
            autocovariances.values().map(|covariance| (covariance / variance).powi(2)).sum()
        })
    }

    /// Computes the minimum and the maximum response to an image of `level_count` levels.
    pub(crate) fn compute_response_bounds(&self, level_count: usize) -> RangeInclusive<i32> {
        let max_level = level_count as i32 - 1;
        let negative_sum: i32 = self.iter_taps().map(|tap| tap.weight.min(0)).sum();
        let positive_sum: i32 = self.iter_taps().map(|tap| tap.weight.max(0)).sum();
        negative_sum * max_level..=positive_sum * max_level
    }

    /// Computes the response, in row-major order, at every position where the filter lies entirely
    /// within `image`.
    pub(crate) fn compute_responses(&self, image: &Image) -> Vec<i32> {
        let column_count = image.width() + 1 - self.width;
        let row_count = image.height() + 1 - self.height();
        let mut responses = vec![0; column_count * row_count];
        for (y, row_responses) in responses.chunks_mut(column_count).enumerate() {
            for tap in self.iter_taps() {
                let pixels = &image.pixels()[(y + tap.row) * image.width() + tap.column..];
                for (response, &level) in row_responses.iter_mut().zip(pixels) {
                    *response += i32::from(tap.weight as i16 * i16::from(level));
                }
            }
        }
        responses
    }
}
