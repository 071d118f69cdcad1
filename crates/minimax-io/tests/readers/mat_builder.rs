//! Generates MAT v5 files for tests.

use std::io::Write;

// The MAT data types.
const MI_INT8: u32 = 1;
pub const MI_UINT8: u32 = 2;
const MI_INT32: u32 = 5;
const MI_UINT32: u32 = 6;
pub const MI_DOUBLE: u32 = 9;
const MI_MATRIX: u32 = 14;
const MI_COMPRESSED: u32 = 15;

// The MAT array classes and flags.
pub const STRUCT_CLASS: u32 = 2;
pub const SPARSE_CLASS: u32 = 5;
pub const DOUBLE_CLASS: u32 = 6;
pub const UINT8_CLASS: u32 = 9;
pub const LOGICAL_FLAG: u32 = 0x200;
pub const COMPLEX_FLAG: u32 = 0x800;

/// Builds MAT v5 files.
#[derive(Clone, Copy)]
pub struct MatBuilder {
    is_big_endian: bool,
    pub is_compressed: bool,
}

impl MatBuilder {
    pub const UNCOMPRESSED: Self = Self { is_big_endian: false, is_compressed: false };
    pub const COMPRESSED: Self = Self { is_big_endian: false, is_compressed: true };
    pub const ALL: [Self; 4] = [
        Self::UNCOMPRESSED,
        Self::COMPRESSED,
        Self { is_big_endian: true, is_compressed: false },
        Self { is_big_endian: true, is_compressed: true },
    ];

    fn encode_words(self, words: &[u32]) -> Vec<u8> {
        let encode =
            |word: &u32| if self.is_big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
        words.iter().flat_map(encode).collect()
    }

    pub fn build_doubles(self, values: &[f64]) -> Vec<u8> {
        let encode = |value: &f64| {
            if self.is_big_endian { value.to_be_bytes() } else { value.to_le_bytes() }
        };
        self.build_element(MI_DOUBLE, &values.iter().flat_map(encode).collect::<Vec<_>>())
    }

    pub fn build_integers(self, values: &[u32]) -> Vec<u8> {
        self.build_element(MI_INT32, &self.encode_words(values))
    }

    pub fn build_element(self, data_type: u32, data: &[u8]) -> Vec<u8> {
        let byte_count = data.len() as u32;
        let tag = if (1..=4).contains(&byte_count) {
            self.encode_words(&[byte_count << 16 | data_type])
        } else {
            self.encode_words(&[data_type, byte_count])
        };
        let mut bytes = [&tag, data].concat();
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes
    }

    pub fn build_array(
        self,
        name: &str,
        flags: u32,
        shape: &[u32],
        elements: &[Vec<u8>],
    ) -> Vec<u8> {
        let header = [
            self.build_element(MI_UINT32, &self.encode_words(&[flags, 0])),
            self.build_integers(shape),
            self.build_element(MI_INT8, name.as_bytes()),
        ];
        let array = self.build_element(MI_MATRIX, &[header.concat(), elements.concat()].concat());
        if !self.is_compressed {
            return array;
        }
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&array).unwrap();
        let compressed = encoder.finish().unwrap();
        [self.encode_words(&[MI_COMPRESSED, compressed.len() as u32]), compressed].concat()
    }

    /// Builds a sparse array with the nonzero pattern [1 0 0; 1 0 1], and three `values`.
    pub fn build_sparse(self, flags: u32, values: Vec<u8>) -> Vec<u8> {
        let elements =
            [self.build_integers(&[0, 1, 1]), self.build_integers(&[0, 2, 2, 3]), values];
        self.build_array("X", flags, &[2, 3], &elements)
    }

    /// Builds the array [0 1; 1 0].
    pub fn build_square(self, name: &str, flags: u32) -> Vec<u8> {
        self.build_array(name, flags, &[2, 2], &[self.build_element(MI_UINT8, &[0, 1, 1, 0])])
    }

    pub fn build_file(self, arrays: &[Vec<u8>]) -> Vec<u8> {
        let version: &[u8] = if self.is_big_endian { b"\x01\x00MI" } else { b"\x00\x01IM" };
        [format!("{:124}", "MATLAB 5.0 MAT-file").as_bytes(), version, &arrays.concat()].concat()
    }
}
