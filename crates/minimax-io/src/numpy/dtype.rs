//! Maps NumPy's data types to element types.

use npyz::{DType, Endianness, TypeChar};

use crate::array_entry::UnsupportedType;
use crate::element::{ElementType, NumberKind};
use crate::error::unsupported::UnsupportedInput;

/// The data type of a NumPy array.
pub(super) enum NumpyType {
    Numeric {
        element_type: ElementType,
        is_boolean: bool,
    },
    /// Fixed-length strings of `character_count` characters, each of `character_size` bytes.
    Text {
        character_count: usize,
        character_size: usize,
    },
    Unsupported(UnsupportedType),
}

impl From<&DType> for NumpyType {
    fn from(dtype: &DType) -> Self {
        let make_unsupported =
            || Self::Unsupported(UnsupportedType::NumpyType { dtype: dtype.descr() });
        let DType::Plain(scalar_type) = dtype else { return make_unsupported() };
        let size = scalar_type.size_field() as usize;
        let is_big_endian = scalar_type.endianness() == Endianness::Big;
        let kind = match scalar_type.type_char() {
            TypeChar::Bool | TypeChar::Uint => NumberKind::Unsigned,
            TypeChar::Int => NumberKind::Signed,
            TypeChar::Float => NumberKind::Float,
            TypeChar::ByteStr => return Self::Text { character_count: size, character_size: 1 },
            TypeChar::UnicodeStr if !is_big_endian => {
                return Self::Text { character_count: size, character_size: 4 };
            }
            TypeChar::Object => return Self::Unsupported(UnsupportedType::Pickled),
            _ => return make_unsupported(),
        };
        let is_boolean = scalar_type.type_char() == TypeChar::Bool;
        ElementType::new(kind, size, is_big_endian).map_or_else(make_unsupported, |element_type| {
            Self::Numeric { element_type, is_boolean }
        })
    }
}

/// Parses a NumPy type string such as `<f8`. Fails unless it is a supported numeric type.
pub(crate) fn parse_element_type(dtype: &str) -> Result<ElementType, UnsupportedInput> {
    match dtype.parse().map(|scalar_type| NumpyType::from(&DType::Plain(scalar_type))) {
        Ok(NumpyType::Numeric { element_type, .. }) => Ok(element_type),
        _ => Err(UnsupportedInput::ArrayType(UnsupportedType::NumpyType { dtype: dtype.into() })),
    }
}
