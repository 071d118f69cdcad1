//! Reads `.npz`: a zip archive of arrays, or of the components of a SciPy sparse matrix.

use std::io::Read;

use super::npy::NpyReader;
use crate::array_entry::ArrayEntry;
use crate::array_selection::select_array;
use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::raw_array::RawArray;
use crate::sparse::{SparseValues, convert_indices};
use crate::stream::{Archive, InputStream, list_members};

/// The optional array that holds the matrix's column names.
pub(crate) const NAMES_ARRAY: &str = "names";

/// Reads the sparse matrix if the archive is one, else the array `name`, else the only matrix.
pub(crate) fn read_array(
    stream: InputStream,
    name: Option<&str>,
) -> Result<RawArray, ReadErrorKind> {
    let mut archive = Archive::new(stream.into_seekable()?)?;
    let mut entries = Vec::new();
    for member in list_members(&archive)? {
        let name = member.strip_suffix(".npy").unwrap_or(&member);
        let content = open_member(&mut archive, name)?.to_content();
        entries.push(ArrayEntry { name: name.into(), content });
    }
    let has_entry = |name: &str| entries.iter().any(|entry| entry.name == name);
    let array = if ["format", "shape", "data"].into_iter().all(has_entry) {
        read_sparse_matrix(&mut archive)?
    } else {
        let selection = select_array(&entries, name)?;
        let array = open_member(&mut archive, &entries[selection.index].name)?.read_table(None)?;
        RawArray { warnings: selection.warnings, ..array }
    };
    let column_names =
        open_member(&mut archive, NAMES_ARRAY).and_then(NpyReader::read_strings).ok();
    Ok(array.with_column_names(column_names))
}

fn open_member<'a>(
    archive: &'a mut Archive,
    name: &str,
) -> Result<NpyReader<impl Read + use<'a>>, ReadErrorKind> {
    NpyReader::new(archive.by_name(&format!("{name}.npy"))?)
}

fn read_indices<Index: TryFrom<u64>>(
    archive: &mut Archive,
    name: &str,
) -> Result<Vec<Index>, ReadErrorKind> {
    convert_indices(&open_member(archive, name)?.read_vector()?)
}

fn read_sparse_matrix(archive: &mut Archive) -> Result<RawArray, ReadErrorKind> {
    let format = open_member(archive, "format")?.read_strings()?.concat();
    let sizes: Vec<usize> = read_indices(archive, "shape")?;
    let shape = match sizes[..] {
        [row_count, column_count] if matches!(format.as_str(), "csr" | "csc" | "coo") => {
            [row_count, column_count]
        }
        _ => return Err(UnsupportedInput::SparseFormat { format, axis_count: sizes.len() }.into()),
    };
    let data = open_member(archive, "data")?;
    let sparse = SparseValues { shape, is_logical: data.is_boolean(), values: data.read_vector()? };
    if format == "coo" {
        let rows = read_indices(archive, "row")?;
        let columns = read_indices(archive, "col")?;
        sparse.build_coordinate(&rows, &columns)
    } else {
        let indptr = read_indices(archive, "indptr")?;
        let indices = read_indices(archive, "indices")?;
        sparse.build_compressed(format == "csc", &indptr, &indices)
    }
}
