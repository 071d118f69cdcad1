//! Reads HDF5, and the formats built on it: MAT v7.3, AnnData, 10x Genomics and pandas frames.

pub(crate) mod file;
mod listing;

use self::file::Hdf5File;
use self::listing::{ArrayEncoding, StoredArray, find_array, get_string, list_arrays};
use crate::array_entry::ArrayEntry;
use crate::array_selection::select_array;
use crate::buffer::ElementBuffer;
use crate::error::kind::ReadErrorKind;
use crate::raw_array::{RawArray, count_elements};
use crate::sparse::{SparseValues, convert_indices};
use crate::stream::InputStream;

/// The dataset of spike times in an NWB file.
pub(crate) const NWB_SPIKE_TIMES_PATH: &str = "units/spike_times";

/// Reads the array at the path `name`, or the file's only matrix if `name` is `None`.
pub(crate) fn read_array(
    stream: InputStream,
    name: Option<&str>,
) -> Result<RawArray, ReadErrorKind> {
    let file = Hdf5File::open(stream)?;
    if name.is_none() && file.has_dataset(NWB_SPIKE_TIMES_PATH) {
        return Err(ReadErrorKind::UnbinnedSpikes);
    }
    if let Some(name) = name
        && let Some(array) = find_array(&file, name)?
    {
        if !array.content.is_numeric() {
            return Err(ReadErrorKind::AmbiguousArray { entries: vec![array.to_entry(&file)] });
        }
        return read_stored_array(&file, &array);
    }
    // The listing finds the only matrix, or gives the alternatives to a name that does not exist.
    let arrays = list_arrays(&file)?;
    let entries: Vec<ArrayEntry> = arrays.iter().map(|array| array.to_entry(&file)).collect();
    let selection = select_array(&entries, name)?;
    Ok(RawArray {
        warnings: selection.warnings,
        ..read_stored_array(&file, &arrays[selection.index])?
    })
}

fn read_stored_array(file: &Hdf5File, array: &StoredArray) -> Result<RawArray, ReadErrorKind> {
    let path = &array.path;
    let raw_array = match array.encoding {
        ArrayEncoding::Dense => read_dense(file, path)?,
        ArrayEncoding::PandasFrame => read_dense(file, &format!("{path}/block0_values"))?,
        ArrayEncoding::Compressed { shape, column_major, indices_name, indptr_name } => {
            // MATLAB omits the values and indices of a matrix that has no entries.
            let read_optional = |name: &str| {
                let path = format!("{path}/{name}");
                if file.has_dataset(&path) {
                    file.read_numbers(&path)
                } else {
                    Ok(ElementBuffer::default())
                }
            };
            let indptr = convert_indices(&file.read_numbers(&format!("{path}/{indptr_name}"))?)?;
            let indices = convert_indices(&read_optional(indices_name)?)?;
            let sparse = SparseValues { shape, values: read_optional("data")?, is_logical: false };
            sparse.build_compressed(column_major, &indptr, &indices)?
        }
    };
    let names = match array.encoding {
        ArrayEncoding::PandasFrame => file.read_strings(&format!("{path}/block0_items")).ok(),
        _ => read_anndata_names(file, path),
    };
    Ok(RawArray { requires_orientation: names.is_none(), ..raw_array }.with_column_names(names))
}

fn read_dense(file: &Hdf5File, path: &str) -> Result<RawArray, ReadErrorKind> {
    let shape = file.read_logical_shape(&file.open_dataset(path)?)?;
    count_elements(&shape)?;
    Ok(RawArray::from_dense(file.read_numbers(path)?, shape, file.is_matlab))
}

/// Reads the column names, if `path` is the main matrix or a layer of an AnnData file.
fn read_anndata_names(file: &Hdf5File, path: &str) -> Option<Vec<String>> {
    if path != "X" && !path.starts_with("layers/") {
        return None;
    }
    let attributes = file.open_group("var").ok()?.attrs().ok()?;
    let index_path = format!("var/{}", get_string(&attributes, "_index")?);
    file.read_strings(&index_path)
        .or_else(|_| file.read_strings(&format!("{index_path}/values")))
        .ok()
}
