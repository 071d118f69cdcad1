//! Maps a variable and a sample to a linear index in a raw array.

use maxent_core::{BinarySamples, bits};

use crate::options::Axis;

/// One axis of a strided array.
#[derive(Clone, Copy, Debug)]
struct Dimension {
    size: usize,
    stride: usize,
}

impl Dimension {
    const SINGLETON: Self = Self { size: 1, stride: 0 };
}

/// An array viewed as trials × variables × time. The samples are the trials, concatenated in time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes {
    trial: Dimension,
    variable: Dimension,
    time: Dimension,
}

impl Axes {
    /// Creates the view of an array whose `shape` has two or three positive sizes.
    pub fn new(shape: &[usize], column_major: bool, variable_axis: Axis) -> Self {
        let get_dimension = |axis: usize| {
            let inner_sizes = if column_major { &shape[..axis] } else { &shape[axis + 1..] };
            Dimension { size: shape[axis], stride: inner_sizes.iter().product() }
        };
        let rows = get_dimension(shape.len() - 2);
        let columns = get_dimension(shape.len() - 1);
        let trial = if shape.len() == 3 { get_dimension(0) } else { Dimension::SINGLETON };
        let mut axes = match variable_axis {
            Axis::Rows => Self { trial, variable: rows, time: columns },
            Axis::Columns => Self { trial, variable: columns, time: rows },
        };
        // Trials that are contiguous in time are equivalent to one long trial.
        if trial.stride == axes.time.size * axes.time.stride {
            axes.time.size *= trial.size;
            axes.trial = Dimension::SINGLETON;
        }
        axes
    }

    pub fn variable_count(&self) -> usize {
        self.variable.size
    }

    pub fn sample_count(&self) -> usize {
        self.trial.size * self.time.size
    }

    /// Returns the linear index of `variable` in `sample`.
    #[inline]
    pub fn compute_index(&self, variable: usize, sample: usize) -> usize {
        if self.trial.size == 1 {
            return self.compute_trial_start(variable, 0) + sample * self.time.stride;
        }
        let trial = sample / self.time.size;
        let time = sample % self.time.size;
        self.compute_trial_start(variable, trial) + time * self.time.stride
    }

    /// Returns whether the variables of each sample are contiguous, or `None` if the array is not
    /// equivalent to a two-dimensional matrix.
    pub fn is_sample_major(&self) -> Option<bool> {
        let is_variable_major = self.variable.stride == self.time.size && self.time.stride == 1;
        (self.trial.size == 1).then_some(!is_variable_major)
    }

    /// Rearranges the bit-packed array `words` by variable.
    pub fn gather_bits(&self, words: &[u64]) -> BinarySamples {
        let trial_length = self.time.size;
        if self.time.stride == 1 {
            self.concatenate_trials(|start, row, offset| {
                bits::copy_bits(words, start..start + trial_length, row, offset);
            })
        } else if self.time.stride == self.variable.size * self.trial.size {
            let series = BinarySamples::from_sample_major(self.time.stride, trial_length, words);
            if self.trial.size == 1 {
                return series;
            }
            self.concatenate_trials(|start, row, offset| {
                bits::copy_bits(series.row(start), 0..trial_length, row, offset);
            })
        } else {
            BinarySamples::from_fn(
                self.variable_count(),
                self.sample_count(),
                |variable, sample| bits::get_bit(words, self.compute_index(variable, sample)),
            )
        }
    }

    /// Builds each variable's row by calling `copy_trial` with a trial's first linear index, the
    /// row, and the trial's bit offset in the row.
    fn concatenate_trials(
        &self,
        copy_trial: impl Fn(usize, &mut [u64], usize) + Sync,
    ) -> BinarySamples {
        BinarySamples::from_rows(self.variable_count(), self.sample_count(), |variable, row| {
            for trial in 0..self.trial.size {
                copy_trial(self.compute_trial_start(variable, trial), row, trial * self.time.size);
            }
        })
    }

    fn compute_trial_start(&self, variable: usize, trial: usize) -> usize {
        variable * self.variable.stride + trial * self.trial.stride
    }
}
