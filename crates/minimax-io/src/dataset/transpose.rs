//! In-place matrix transposition, which avoids a second copy of a large table.

use rayon::prelude::*;

/// The maximum number of rows per band. A column segment of a band then spans several cache lines.
const MAX_BAND_ROWS: usize = 64;

/// The minimum number of bands, which keeps each thread's copy of one band small.
const MIN_BAND_COUNT: usize = 32;

/// Converts a row-major matrix with `row_count` rows to column-major order.
pub(super) fn transpose_in_place(values: &mut [f64], row_count: usize) {
    let column_count = values.len() / row_count;
    if row_count == 1 || column_count == 1 {
        return;
    }
    let band_rows = (row_count / MIN_BAND_COUNT).clamp(1, MAX_BAND_ROWS);
    let band_count = row_count / band_rows;
    let banded_row_count = band_count * band_rows;
    let remainder = values[banded_row_count * column_count..].to_vec();

    // Transpose each band of rows through a copy.
    values[..banded_row_count * column_count]
        .par_chunks_mut(band_rows * column_count)
        .for_each_init(Vec::new, |scratch, band| {
            band.clone_into(scratch);
            for (column, segment) in band.chunks_mut(band_rows).enumerate() {
                for (row, value) in segment.iter_mut().enumerate() {
                    *value = scratch[row * column_count + column];
                }
            }
        });

    // Permute the column segments by following cycles.
    let mut is_moved = vec![false; band_count * column_count];
    let mut displaced = vec![0.0; band_rows];
    for cycle_start in 0..is_moved.len() {
        let mut segment = cycle_start;
        displaced.copy_from_slice(&values[cycle_start * band_rows..][..band_rows]);
        while !is_moved[segment] {
            is_moved[segment] = true;
            segment = segment % column_count * band_count + segment / column_count;
            displaced.swap_with_slice(&mut values[segment * band_rows..][..band_rows]);
        }
    }

    // Shift each column to its final offset, and append the rows that are in no band.
    if banded_row_count < row_count {
        for column in (0..column_count).rev() {
            let source = column * banded_row_count..(column + 1) * banded_row_count;
            values.copy_within(source, column * row_count);
            for row in banded_row_count..row_count {
                values[column * row_count + row] =
                    remainder[(row - banded_row_count) * column_count + column];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn transpose_matches_index_formula(row_count in 1..2600_usize, column_count in 1..30_usize) {
            let mut values: Vec<f64> =
                (0..row_count * column_count).map(|index| index as f64).collect();
            super::transpose_in_place(&mut values, row_count);
            for (index, &value) in values.iter().enumerate() {
                let expected = index % row_count * column_count + index / row_count;
                prop_assert_eq!(value, expected as f64);
            }
        }
    }
}
