//! Tests of `.npy` and MAT v5.

use minimax_io::{Axis, Corruption, ReadErrorKind, ReadOptions, UnsupportedInput, UnsupportedType};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::mat_builder::{
    COMPLEX_FLAG, DOUBLE_CLASS, LOGICAL_FLAG, MI_DOUBLE, MI_UINT8, MatBuilder, SPARSE_CLASS,
    STRUCT_CLASS, UINT8_CLASS,
};
use crate::support::{are_finite, assert_rejected, compress_gzip, make_axis_options, read_rows};

const MAT_HEADER_BYTES: usize = 128;
const NPY_SIGNATURE_BYTES: usize = 6;

/// The samples of the matrix [1 0 0; 1 0 1], with variables in rows.
const MAT_SAMPLES: [[f64; 2]; 3] = [[1.0, 1.0], [0.0, 0.0], [0.0, 1.0]];

fn build_npy(dtype: &str, is_fortran: bool, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let shape: String = shape.iter().map(|size| format!("{size},")).collect();
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn build_two_matrix_file() -> Vec<u8> {
    let mat = MatBuilder::UNCOMPRESSED;
    mat.build_file(&[mat.build_square("A", DOUBLE_CLASS), mat.build_square("B", DOUBLE_CLASS)])
}

proptest! {
    #[test]
    fn npy_layout_yields_concatenated_trials(
        trial_count in prop::option::of(1..=5_usize),
        row_count in 1..70_usize,
        column_count in 1..70_usize,
        is_fortran: bool,
        variables_in_rows: bool,
        level_count in 2..4_usize,
        drops_first: bool,
    ) {
        let shape: Vec<usize> = trial_count.into_iter().chain([row_count, column_count]).collect();
        let trial_count = trial_count.unwrap_or(1);
        let stored: Vec<u8> = (0..trial_count * row_count * column_count)
            .map(|index| (index * index / 7 % level_count) as u8)
            .collect();
        let get_value = |trial: usize, variable: usize, time: usize| {
            let row = if variables_in_rows { variable } else { time };
            let column = if variables_in_rows { time } else { variable };
            let index = if is_fortran {
                trial + trial_count * (row + row_count * column)
            } else {
                (trial * row_count + row) * column_count + column
            };
            f64::from(stored[index])
        };
        let variable_count = if variables_in_rows { row_count } else { column_count };
        let trial_length = row_count * column_count / variable_count;
        let dropped_count = usize::from(drops_first && variable_count > 1);
        let mut expected: Vec<Vec<f64>> = Vec::new();
        for trial in 0..trial_count {
            for time in 0..trial_length {
                let variables = dropped_count..variable_count;
                expected.push(variables.map(|variable| get_value(trial, variable, time)).collect());
            }
        }
        let axis = if variables_in_rows { Axis::Rows } else { Axis::Columns };
        let drop = vec!["0".into(); dropped_count];
        let options = ReadOptions { drop, ..make_axis_options(axis) };
        let file = build_npy("|u1", is_fortran, &shape, &stored);
        prop_assert_eq!(read_rows(file, &options).unwrap(), expected);
    }
}

#[test]
fn npy_reads_each_numeric_dtype() {
    let values = [-1_i8, 1, 1, 1, -1, -1];
    let encode_values = |encode: fn(i8) -> Vec<u8>| values.map(encode).concat();
    for (dtype, data) in [
        ("|i1", encode_values(|value| value.to_le_bytes().into())),
        (">i2", encode_values(|value| i16::from(value).to_be_bytes().into())),
        ("<i8", encode_values(|value| i64::from(value).to_le_bytes().into())),
        ("<f2", encode_values(|value| vec![0, if value < 0 { 0xbc } else { 0x3c }])),
        ("<f4", encode_values(|value| f32::from(value).to_le_bytes().into())),
        (">f8", encode_values(|value| f64::from(value).to_be_bytes().into())),
    ] {
        let file = build_npy(dtype, false, &[3, 2], &data);
        for file in [compress_gzip(&file), file] {
            let rows = read_rows(file, &ReadOptions::default()).unwrap();
            assert_eq!(rows, [[-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]], "{dtype}");
        }
    }
}

#[test]
fn npy_reads_new_value_in_late_chunk() {
    let mut stored = vec![1_u8; 4_500_000];
    for (index, value) in [(2_200_001, 0), (4_499_999, 7)] {
        stored[index] = value;
        let file = build_npy("|u1", false, &[4500, 1000], &stored);
        let rows = read_rows(file, &ReadOptions::default()).unwrap();
        assert!(rows.concat().into_iter().eq(stored.iter().map(|&value| f64::from(value))));
    }
}

#[test]
fn npy_error_non_numeric_dtype() {
    let options = make_axis_options(Axis::Rows);
    assert_rejected!(
        build_npy("|O", false, &[2, 2], b"\x80\x04"),
        &options,
        ReadErrorKind::Unsupported(UnsupportedInput::ArrayType(UnsupportedType::Pickled)),
        "pickled",
    );
    assert_rejected!(
        build_npy("<U3", false, &[1, 1], &[0; 12]),
        &options,
        ReadErrorKind::Unsupported(UnsupportedInput::TextArray),
        "array of text",
    );
}

#[test]
fn npy_error_one_axis() {
    let file = build_npy("|u1", false, &[4], &[0; 4]);
    assert_rejected!(
        file,
        &make_axis_options(Axis::Rows),
        ReadErrorKind::InvalidAxisCount { .. },
        "two axes"
    );
}

#[test]
fn npy_error_truncated() {
    for file in [
        build_npy("|u1", false, &[2, 3], &[0; 5]),
        build_npy("<f8", false, &[1 << 20, 1 << 25], &[0; 64]),
    ] {
        assert_rejected!(
            file,
            &make_axis_options(Axis::Rows),
            ReadErrorKind::Truncated,
            "truncated"
        );
    }
}

#[test]
fn npy_error_shape_overflow() {
    assert_rejected!(
        build_npy("<f8", false, &[1 << 40, 1 << 40], &[0; 64]),
        &make_axis_options(Axis::Rows),
        ReadErrorKind::Corrupt(Corruption::ShapeOverflow { .. }),
        "declares",
    );
}

#[test]
fn array_error_ambiguous_orientation() {
    let mat = MatBuilder::UNCOMPRESSED;
    for file in [
        mat.build_file(&[mat.build_square("A", DOUBLE_CLASS)]),
        build_npy("|u1", false, &[2, 3], &[0; 6]),
    ] {
        assert_rejected!(
            file,
            &ReadOptions::default(),
            ReadErrorKind::AmbiguousOrientation { .. },
            "`variables = rows`"
        );
    }
}

#[test]
fn mat_reads_each_storage_type() {
    let column_major = [1, 1, 0, 0, 0, 1];
    for mat in MatBuilder::ALL {
        let scalar = mat.build_array("rate", DOUBLE_CLASS, &[1, 1], &[mat.build_doubles(&[30.0])]);
        let doubles = [mat.build_doubles(&column_major.map(f64::from))];
        let bytes = [mat.build_element(MI_UINT8, &column_major)];
        for array in [
            mat.build_array("X", DOUBLE_CLASS, &[2, 3], &doubles),
            mat.build_array("X", DOUBLE_CLASS, &[2, 3], &bytes),
            mat.build_array("X", LOGICAL_FLAG | UINT8_CLASS, &[2, 3], &bytes),
            mat.build_sparse(SPARSE_CLASS, mat.build_doubles(&[1.0; 3])),
            mat.build_sparse(LOGICAL_FLAG | SPARSE_CLASS, mat.build_element(MI_DOUBLE, &[1; 3])),
        ] {
            let file = mat.build_file(&[scalar.clone(), array]);
            assert_eq!(read_rows(file, &make_axis_options(Axis::Rows)).unwrap(), MAT_SAMPLES);
        }
    }
}

#[test]
fn mat_reads_sparse_counts() {
    for mat in MatBuilder::ALL {
        let file =
            mat.build_file(&[mat.build_sparse(SPARSE_CLASS, mat.build_doubles(&[1.0, 2.0, 1.0]))]);
        let rows = read_rows(file, &make_axis_options(Axis::Rows)).unwrap();
        assert_eq!(rows, [[1.0, 2.0], [0.0, 0.0], [0.0, 1.0]]);
    }
}

#[test]
fn mat_selects_array_by_name() {
    let options = ReadOptions { array: Some("B".into()), ..make_axis_options(Axis::Rows) };
    assert_eq!(read_rows(build_two_matrix_file(), &options).unwrap(), [[0.0, 1.0], [1.0, 0.0]]);
}

#[test]
fn mat_error_ambiguous_array() {
    assert_rejected!(
        build_two_matrix_file(),
        &make_axis_options(Axis::Rows),
        ReadErrorKind::AmbiguousArray { .. },
        "`A` (2 × 2), `B` (2 × 2)",
    );
}

#[test]
fn mat_error_truncated() {
    let file = build_two_matrix_file();
    assert_rejected!(
        &file[..file.len() - 3],
        &make_axis_options(Axis::Rows),
        ReadErrorKind::Truncated,
        "truncated"
    );
}

#[test]
fn mat_error_v73_header_without_hdf5() {
    let mut file = build_two_matrix_file();
    file[MAT_HEADER_BYTES - 3] = 2;
    assert_rejected!(
        file,
        &make_axis_options(Axis::Rows),
        ReadErrorKind::Hdf5 { .. } | ReadErrorKind::Unsupported(UnsupportedInput::Hdf5Disabled),
        "HDF5",
    );
}

#[test]
fn mat_error_unsupported_class() {
    let mat = MatBuilder::UNCOMPRESSED;
    for (flags, fragment) in
        [(COMPLEX_FLAG | DOUBLE_CLASS, "complex"), (STRUCT_CLASS, "array of structs")]
    {
        let file = mat.build_file(&[mat.build_square("Z", flags)]);
        assert_rejected!(
            file,
            &make_axis_options(Axis::Rows),
            ReadErrorKind::AmbiguousArray { .. },
            fragment
        );
    }
}

#[test]
fn mat_error_shape_exceeds_data() {
    let mat = MatBuilder::UNCOMPRESSED;
    let array =
        mat.build_array("X", DOUBLE_CLASS, &[1 << 30, 1 << 30], &[mat.build_doubles(&[0.0])]);
    assert_rejected!(
        mat.build_file(&[array]),
        &make_axis_options(Axis::Rows),
        ReadErrorKind::Corrupt(Corruption::MatElementCount { actual: 1, .. }),
        "its shape requires",
    );
}

#[test]
fn mat_error_too_many_variables() {
    let mat = MatBuilder::UNCOMPRESSED;
    let elements =
        [mat.build_integers(&[]), mat.build_integers(&vec![0; 100_001]), mat.build_doubles(&[])];
    assert_rejected!(
        mat.build_file(&[mat.build_array("X", SPARSE_CLASS, &[1 << 30, 100_000], &elements)]),
        &make_axis_options(Axis::Rows),
        ReadErrorKind::TooManyVariables { .. },
        "the limit is",
    );
}

/// A valid file that holds [`MAT_SAMPLES`], for mutation tests.
#[derive(Clone, Debug)]
struct MutationSeed {
    file: Vec<u8>,
    /// The length of the prefix that identifies the format, which is not mutated.
    signature_length: usize,
    /// The smallest byte that a mutation writes. A text header needs printable characters.
    min_byte: u8,
    has_checksum: bool,
}

fn build_mutation_seeds() -> Vec<MutationSeed> {
    let column_major = [1_u8, 1, 0, 0, 0, 1];
    let make_mat_seed = |mat: MatBuilder, array| MutationSeed {
        file: mat.build_file(&[array]),
        signature_length: MAT_HEADER_BYTES,
        min_byte: 0,
        has_checksum: mat.is_compressed,
    };
    let make_sparse_seed = |mat: MatBuilder| {
        make_mat_seed(mat, mat.build_sparse(SPARSE_CLASS, mat.build_doubles(&[1.0; 3])))
    };
    let mat = MatBuilder::UNCOMPRESSED;
    let doubles = [mat.build_doubles(&column_major.map(f64::from))];
    vec![
        MutationSeed {
            file: build_npy(
                "<i2",
                true,
                &[2, 3],
                column_major.map(|value| [value, 0]).as_flattened(),
            ),
            signature_length: NPY_SIGNATURE_BYTES,
            min_byte: b'(',
            has_checksum: false,
        },
        make_mat_seed(mat, mat.build_array("X", DOUBLE_CLASS, &[2, 3], &doubles)),
        make_sparse_seed(MatBuilder::UNCOMPRESSED),
        make_sparse_seed(MatBuilder::COMPRESSED),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn mutated_array_yields_error_or_valid_values(
        seed in prop::sample::select(build_mutation_seeds()),
        mutations in prop::collection::vec((any::<Index>(), 0..20_u8), 1..4),
    ) {
        let options = make_axis_options(Axis::Rows);
        prop_assert_eq!(read_rows(&seed.file, &options).unwrap(), MAT_SAMPLES);
        let mut file = seed.file.clone();
        for (index, byte) in mutations {
            *index.get_mut(&mut file[seed.signature_length..]) = seed.min_byte + byte;
        }
        match read_rows(&file, &options) {
            Ok(rows) if seed.has_checksum => prop_assert_eq!(rows, MAT_SAMPLES),
            Ok(rows) => prop_assert!(are_finite(&rows)),
            Err(error) => prop_assert_ne!(file, seed.file, "{}", error),
        }
    }
}

proptest! {
    #[test]
    fn mutated_element_changes_only_its_value(index in 0..6_usize, value: f64, is_mat: bool) {
        let mut values = MAT_SAMPLES.concat();
        values[index] = value;
        let mat = MatBuilder::UNCOMPRESSED;
        let file = if is_mat {
            let doubles = [mat.build_doubles(&values)];
            mat.build_file(&[mat.build_array("X", DOUBLE_CLASS, &[2, 3], &doubles)])
        } else {
            let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
            build_npy("<f8", true, &[2, 3], &bytes)
        };
        prop_assert_eq!(read_rows(file, &make_axis_options(Axis::Rows)).unwrap().concat(), values);
    }
}
