//! Decodes the numeric element types of binary array files.

use std::io::Read;

use bytemuck::Pod;
use half::f16;

use crate::buffer::ElementBuffer;
use crate::error::kind::ReadErrorKind;

/// The size of one read, chosen so that the bytes are still in the cache when they are packed.
const READ_BYTES: usize = 1 << 18;

/// The representation of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

/// The type and byte order of an array's elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ElementType {
    /// The size of one element, in bytes.
    pub size: usize,
    is_big_endian: bool,
    /// Converts aligned bytes in native byte order.
    decode: fn(&[u8]) -> ElementBuffer,
}

fn decode_as<T: Pod + PartialEq>(bytes: &[u8], to_real: impl Fn(T) -> f64) -> ElementBuffer {
    ElementBuffer::from_values(bytemuck::cast_slice(bytes), to_real)
}

impl ElementType {
    /// Returns the type of `kind` with `size` bytes, or `None` if it is not supported.
    pub fn new(kind: NumberKind, size: usize, is_big_endian: bool) -> Option<Self> {
        let decode: fn(&[u8]) -> ElementBuffer = match (kind, size) {
            (NumberKind::Unsigned, 1) => |bytes| decode_as::<u8>(bytes, f64::from),
            (NumberKind::Unsigned, 2) => |bytes| decode_as::<u16>(bytes, f64::from),
            (NumberKind::Unsigned, 4) => |bytes| decode_as::<u32>(bytes, f64::from),
            (NumberKind::Unsigned, 8) => |bytes| decode_as(bytes, |value: u64| value as f64),
            (NumberKind::Signed, 1) => |bytes| decode_as::<i8>(bytes, f64::from),
            (NumberKind::Signed, 2) => |bytes| decode_as::<i16>(bytes, f64::from),
            (NumberKind::Signed, 4) => |bytes| decode_as::<i32>(bytes, f64::from),
            (NumberKind::Signed, 8) => |bytes| decode_as(bytes, |value: i64| value as f64),
            (NumberKind::Float, 2) => |bytes| decode_as(bytes, f16::to_f64),
            (NumberKind::Float, 4) => |bytes| decode_as::<f32>(bytes, f64::from),
            (NumberKind::Float, 8) => |bytes| decode_as::<f64>(bytes, f64::from),
            _ => return None,
        };
        Some(Self { size, is_big_endian, decode })
    }

    /// Reads `element_count` elements. The buffer is allocated only after data arrives, so a
    /// corrupt count in a header does not cause a large allocation.
    pub fn read_elements(
        self,
        reader: &mut dyn Read,
        element_count: usize,
    ) -> Result<ElementBuffer, ReadErrorKind> {
        let mut elements = ElementBuffer::default();
        // A buffer of `u64` is aligned for every element type.
        let scratch_length = element_count.saturating_mul(self.size).min(READ_BYTES).div_ceil(8);
        let mut scratch = vec![0_u64; scratch_length];
        while elements.len() < element_count {
            let byte_count =
                (element_count - elements.len()).min(READ_BYTES / self.size) * self.size;
            let bytes: &mut [u8] = &mut bytemuck::cast_slice_mut(&mut scratch)[..byte_count];
            reader.read_exact(bytes)?;
            if self.is_big_endian != cfg!(target_endian = "big") {
                for element in bytes.chunks_mut(self.size) {
                    element.reverse();
                }
            }
            elements.append((self.decode)(bytes), element_count)?;
        }
        Ok(elements)
    }
}
