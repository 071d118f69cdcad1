//! The sections of the manual that hold measurements.

use std::fs;

use crate::error::Result;
use crate::tools::resolve_checkout_path;

const START_MARKER: &str = "<!-- measured -->\n";
const END_MARKER: &str = "<!-- end of measured -->";

/// Describes the processor, and the number of its cores that are available.
///
/// # Errors
///
/// Fails if the number of cores is unknown.
pub fn describe_machine() -> Result<String> {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model_name = cpu_info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "))
        .map_or(std::env::consts::ARCH, |(_, model_name)| model_name);
    let simd_description = if cpu_info.contains("avx512f") {
        ", with AVX-512"
    } else if cpu_info.contains("avx2") {
        ", with AVX2"
    } else {
        ""
    };
    let core_count = std::thread::available_parallelism()?;
    Ok(format!("{core_count} cores of {model_name}{simd_description}"))
}

/// Replaces the text between the markers in `page_path`, relative to the checkout, by `text`.
///
/// # Errors
///
/// Fails if the page cannot be read or written, or lacks a marker.
pub fn write_measured_section(page_path: &str, text: &str) -> Result<()> {
    let path = resolve_checkout_path(page_path);
    let page = replace_measured_section(&fs::read_to_string(&path)?, text).ok_or_else(|| {
        format!("{page_path} lacks the marker {START_MARKER:?} or {END_MARKER:?}")
    })?;
    fs::write(&path, page)?;
    println!("written to {page_path}");
    Ok(())
}

fn replace_measured_section(page: &str, text: &str) -> Option<String> {
    let (prefix, remainder) = page.split_once(START_MARKER)?;
    let (_, suffix) = remainder.split_once(END_MARKER)?;
    Some([prefix, START_MARKER, text, END_MARKER, suffix].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_measured_section_keeps_surrounding_text() {
        for page_path in ["docs/performance.md", "docs/scaling.md"] {
            let original = fs::read_to_string(resolve_checkout_path(page_path)).unwrap();
            let updated = replace_measured_section(&original, "NEW\n").unwrap();
            let (prefix, suffix) = updated.split_once("NEW\n").unwrap();
            assert!(original.starts_with(prefix));
            assert!(prefix.ends_with("<!-- measured -->\n"));
            assert!(original.ends_with(suffix));
            assert!(suffix.starts_with("<!-- end of measured -->"));
        }
    }

    #[test]
    fn replace_measured_section_requires_markers() {
        assert_eq!(replace_measured_section("no markers", ""), None);
    }
}
