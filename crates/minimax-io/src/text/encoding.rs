//! Detects the character encoding of text from its first bytes.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The number of bytes from which the encoding is detected.
const DETECTION_BYTES: u64 = 1 << 16;

/// A top-level domain that makes the detector prefer Western encodings when a few accented letters
/// are ambiguous.
const DOMAIN_HINT: &[u8] = b"uk";

/// Wraps `reader` in a decoder from its detected encoding to UTF-8.
pub(crate) fn decode_text(mut reader: impl Read) -> io::Result<impl Read> {
    let mut prefix = Vec::new();
    reader.by_ref().take(DETECTION_BYTES).read_to_end(&mut prefix)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&prefix, false);
    let encoding = detector.guess(Some(DOMAIN_HINT), Utf8Detection::Allow);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .build(Cursor::new(prefix).chain(reader)))
}
