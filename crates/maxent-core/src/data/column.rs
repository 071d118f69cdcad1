//! One column of a table, in a representation chosen from its values.

use super::coding::Coding;

/// One column of a [`Frame`](crate::Frame). Lists of row indices are strictly increasing.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// The category names, and for each row an index into them.
    Categories(Vec<String>, Vec<u32>),
    /// The two values, and the indices of the rows that have the higher value.
    Binary(Coding, Vec<u32>),
    /// The indices of the non-zero rows, and their values.
    Sparse(Vec<u32>, Vec<f64>),
    /// One value per row.
    Dense(Vec<f64>),
}

impl Column {
    /// Creates a numeric column from one value per row.
    ///
    /// It is binary if `values` has at most two distinct values, sparse if at least half of them
    /// are 0, and dense otherwise.
    pub fn numbers(values: &[f64]) -> Self {
        let first = values.first().copied().unwrap_or(0.0);
        let second = values.iter().copied().find(|&value| value != first).unwrap_or(first);
        // Adding 0 converts −0 to +0.
        let silent = first.min(second) + 0.0;
        let active = first.max(second) + 0.0;
        if values.iter().all(|&value| value == silent || value == active) {
            Self::Binary(Coding { silent, active }, find_rows(values, |value| value > silent))
        } else if 2 * values.iter().filter(|&&value| value != 0.0).count() <= values.len() {
            let rows = find_rows(values, |value| value != 0.0);
            let nonzero_values = rows.iter().map(|&row| values[row as usize]).collect();
            Self::Sparse(rows, nonzero_values)
        } else {
            Self::Dense(values.into())
        }
    }

    /// Creates a numeric column of `row_count` rows that has `values` at the increasing indices
    /// `rows`, and 0 elsewhere. The representation is chosen as in [`Self::numbers`].
    pub fn from_sparse(row_count: usize, rows: Vec<u32>, values: Vec<f64>) -> Self {
        let is_constant = values.iter().all(|&value| value == values[0]);
        let has_zeros = values.contains(&0.0);
        match values.first() {
            Some(&active) if is_constant && active > 0.0 && rows.len() < row_count => {
                Self::Binary(Coding { silent: 0.0, active }, rows)
            }
            _ if !is_constant && !has_zeros && 2 * rows.len() <= row_count => {
                Self::Sparse(rows, values)
            }
            _ => Self::numbers(&scatter_values(row_count, 0.0, &rows, values)),
        }
    }

    /// Returns the value of each of the `row_count` rows, or `None` for a categorical column.
    pub fn to_numbers(&self, row_count: usize) -> Option<Vec<f64>> {
        match self {
            Self::Categories(..) => None,
            Self::Binary(coding, rows) => {
                let values = std::iter::repeat(coding.active);
                Some(scatter_values(row_count, coding.silent, rows, values))
            }
            Self::Sparse(rows, values) => {
                Some(scatter_values(row_count, 0.0, rows, values.iter().copied()))
            }
            Self::Dense(values) => Some(values.clone()),
        }
    }

    /// Returns the sorted names of the categories that occur in the `row_count` rows, and for each
    /// row an index into them. In a numeric column, each distinct value is a category.
    ///
    /// # Panics
    ///
    /// Panics if a category index is out of bounds, which is impossible in a column of a frame.
    pub fn to_categories(&self, row_count: usize) -> (Vec<String>, Vec<u32>) {
        let Self::Categories(names, codes) = self else {
            // Adding 0 converts −0 to +0.
            let values: Vec<f64> =
                self.to_numbers(row_count).into_iter().flatten().map(|value| value + 0.0).collect();
            let mut levels = values.clone();
            levels.sort_unstable_by(f64::total_cmp);
            levels.dedup();
            let codes =
                values.iter().map(|value| levels.partition_point(|level| level < value) as u32);
            return (levels.iter().map(f64::to_string).collect(), codes.collect());
        };
        let mut is_used = vec![false; names.len()];
        for &code in codes {
            is_used[code as usize] = true;
        }
        let mut used_codes: Vec<usize> = (0..names.len()).filter(|&code| is_used[code]).collect();
        // Integer names sort numerically, before all other names.
        used_codes.sort_by_cached_key(|&code| {
            (names[code].parse::<i64>().unwrap_or(i64::MAX), &names[code])
        });
        let mut new_codes = vec![0; names.len()];
        for (&code, new_code) in used_codes.iter().zip(0..) {
            new_codes[code] = new_code;
        }
        (
            used_codes.iter().map(|&code| names[code].clone()).collect(),
            codes.iter().map(|&code| new_codes[code as usize]).collect(),
        )
    }

    /// Returns whether the column has a finite value or a category for each of `row_count` rows.
    pub(crate) fn is_valid(&self, row_count: usize) -> bool {
        let are_rows_valid = |rows: &[u32]| {
            rows.is_sorted_by(|previous, next| previous < next)
                && rows.last().is_none_or(|&row| (row as usize) < row_count)
        };
        let are_finite = |values: &[f64]| values.iter().all(|value| value.is_finite());
        match self {
            Self::Categories(names, codes) => {
                codes.len() == row_count && codes.iter().all(|&code| (code as usize) < names.len())
            }
            Self::Binary(coding, rows) => {
                are_rows_valid(rows) && are_finite(&[coding.silent, coding.active])
            }
            Self::Sparse(rows, values) => {
                are_rows_valid(rows) && rows.len() == values.len() && are_finite(values)
            }
            Self::Dense(values) => values.len() == row_count && are_finite(values),
        }
    }
}

/// Returns the indices of the `values` that satisfy `predicate`.
fn find_rows(values: &[f64], predicate: impl Fn(f64) -> bool) -> Vec<u32> {
    (0..).zip(values).filter(|&(_, &value)| predicate(value)).map(|(row, _)| row).collect()
}

/// Returns a dense column with `values` at `rows` and `fill_value` elsewhere. Row indices of
/// `row_count` or more are ignored.
fn scatter_values(
    row_count: usize,
    fill_value: f64,
    rows: &[u32],
    values: impl IntoIterator<Item = f64>,
) -> Vec<f64> {
    let mut dense = vec![fill_value; row_count];
    for (&row, value) in rows.iter().zip(values) {
        if let Some(element) = dense.get_mut(row as usize) {
            *element = value;
        }
    }
    dense
}
