//! Compares the products of the design matrix with those of a dense matrix.

use proptest::prelude::*;
use rand::RngExt;

use super::*;

/// The density of each feature. Odd features have values, so only the last is dense.
const DENSITIES: [f64; 6] = [0.0, 0.1, 0.5, 0.3, 1.0, 1.0];
const FEATURE_COUNT: usize = DENSITIES.len();

fn to_f32(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn compute_max_error(actual: &[f64], expected: &Mat<f64>) -> f64 {
    let actual = MatRef::from_row_major_slice(actual, expected.nrows(), expected.ncols());
    (actual - expected).norm_max()
}

fn check_products(row_count: usize, width: usize, seed: u64) {
    let mut rng = maxent_core::create_rng(seed, 0);
    let mut columns = CompressedMatrix::new(row_count);
    let mut reference = Mat::<f64>::zeros(row_count, FEATURE_COUNT);
    for (feature, density) in DENSITIES.into_iter().enumerate() {
        let rows: Vec<u32> = (0..row_count as u32).filter(|_| rng.random_bool(density)).collect();
        let value_count = if feature % 2 == 1 { rows.len() } else { 0 };
        let values: Vec<f64> = (0..value_count).map(|_| rng.random()).collect();
        let vector = SparseVector { indices: &rows, values: &values };
        for (row, value) in vector.iter_entries() {
            reference[(row, feature)] = value;
        }
        columns.push_vector(vector);
    }
    let design = DesignMatrix::new(columns.iter_vectors().collect(), row_count, width, width);
    assert_eq!(design.to_dense_block(0, row_count), reference);

    let multipliers: Vec<f64> = (0..FEATURE_COUNT * width).map(|_| rng.random()).collect();
    let mut scores = vec![0.0; row_count * width];
    design.compute_scores(&multipliers, &mut scores, |_, _| ());
    let expected_scores =
        &reference * MatRef::from_row_major_slice(&multipliers, FEATURE_COUNT, width);
    assert!(compute_max_error(&scores, &expected_scores) < 1e-12);

    let sums = design.compute_feature_sums::<false>(&scores);
    assert!(compute_max_error(&sums, &(reference.transpose() * &expected_scores)) < 1e-8);

    let squares =
        Mat::from_fn(FEATURE_COUNT, row_count, |feature, row| reference[(row, feature)].powi(2));
    let square_sums = design.compute_feature_sums::<true>(&scores);
    assert!(compute_max_error(&square_sums, &(squares * &expected_scores)) < 1e-8);

    let mut sums_f32 = to_f32(&multipliers);
    design.compute_sparse_feature_sums::<false, _>(&to_f32(&scores), &mut sums_f32);
    // With fewer rows, a sparse feature can be dense by chance.
    if row_count >= 50 {
        for (&actual, expected) in sums_f32.iter().zip(sums).take((FEATURE_COUNT - 1) * width) {
            assert!((f64::from(actual) - expected).abs() <= 1e-4 * expected);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn products_match_dense_reference(
        row_count in 1..3000_usize,
        width in prop::sample::select(vec![1, 4, 8, 24, 80]),
        seed: u64,
    ) {
        check_products(row_count, width, seed);
    }
}
