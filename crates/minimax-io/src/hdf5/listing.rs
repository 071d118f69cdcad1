//! Finds the arrays in an HDF5 file, by the conventions of the programs that write them.

use std::collections::HashMap;

use hdf5_pure::{AttrValue, DType, Dataset, Datatype, Group};

use super::file::Hdf5File;
use crate::array_entry::{ArrayContent, ArrayEntry, UnsupportedType};
use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;
use crate::sparse::convert_indices;

/// The maximum number of groups that a listing visits, because links can form a cycle.
const MAX_GROUP_COUNT: usize = 10_000;

type Attributes = HashMap<String, AttrValue>;

/// A dataset, or a group that represents one array.
pub(super) struct StoredArray {
    pub path: String,
    pub content: ArrayContent,
    pub encoding: ArrayEncoding,
}

/// How an array is represented in HDF5.
pub(super) enum ArrayEncoding {
    /// One dataset.
    Dense,
    /// A group with the datasets `data`, `indices_name` and `indptr_name` of a CSR or CSC matrix.
    Compressed {
        shape: [usize; 2],
        column_major: bool,
        indices_name: &'static str,
        indptr_name: &'static str,
    },
    /// A group with a pandas frame whose columns all have one type.
    PandasFrame,
}

impl StoredArray {
    /// Returns the entry that users see. A MATLAB struct field is named `struct.field`.
    pub fn to_entry(&self, file: &Hdf5File) -> ArrayEntry {
        let name = if file.is_matlab { self.path.replace('/', ".") } else { self.path.clone() };
        ArrayEntry { name, content: self.content.clone() }
    }

    fn from_dataset(
        file: &Hdf5File,
        dataset: &Dataset,
        path: String,
    ) -> Result<Self, ReadErrorKind> {
        Ok(Self { path, content: classify_dataset(file, dataset)?, encoding: ArrayEncoding::Dense })
    }

    /// Returns the array that `group` represents, or `None` for an ordinary group.
    fn from_group(
        file: &Hdf5File,
        group: &Group,
        path: &str,
    ) -> Result<Option<Self>, ReadErrorKind> {
        let attributes = group.attrs()?;
        let make_array = |content, encoding| Self { path: path.into(), content, encoding };
        let make_unsupported =
            |array_type| make_array(ArrayContent::Unsupported(array_type), ArrayEncoding::Dense);
        let make_compressed = |shape: Vec<u64>, column_major, indices_name, indptr_name| {
            let shape = <[u64; 2]>::try_from(shape).ok()?.map(|size| size as usize);
            let encoding =
                ArrayEncoding::Compressed { shape, column_major, indices_name, indptr_name };
            Some(make_array(ArrayContent::Numeric { shape: shape.into() }, encoding))
        };

        if let Some(row_count) = attributes.get("MATLAB_sparse").and_then(AttrValue::as_u64) {
            let indptr_length: u64 = group.dataset("jc")?.shape()?.into_iter().max().unwrap_or(0);
            if let Ok(DType::Compound(_)) = group.dataset("data").and_then(|values| values.dtype())
            {
                return Ok(Some(make_unsupported(UnsupportedType::Complex)));
            }
            let shape = vec![row_count, indptr_length.saturating_sub(1)];
            return Ok(make_compressed(shape, true, "ir", "jc"));
        }
        // AnnData.
        if let Some(format @ ("csr_matrix" | "csc_matrix")) =
            get_string(&attributes, "encoding-type")
        {
            let shape = attributes.get("shape").and_then(AttrValue::to_u64s).unwrap_or_default();
            return Ok(make_compressed(shape, format == "csc_matrix", "indices", "indptr"));
        }
        // 10x Genomics.
        if ["barcodes", "indptr", "shape"].iter().all(|name| group.dataset(name).is_ok()) {
            let shape = convert_indices(&file.read_numbers(&format!("{path}/shape"))?)?;
            return Ok(make_compressed(shape, true, "indices", "indptr"));
        }
        if attributes.contains_key("pandas_type") {
            return Ok(Some(match group.dataset("block0_values") {
                Ok(values) if group.dataset("block1_values").is_err() => {
                    make_array(classify_dataset(file, &values)?, ArrayEncoding::PandasFrame)
                }
                _ => make_unsupported(UnsupportedType::MixedFrame),
            }));
        }
        Ok(None)
    }
}

/// Returns the string attribute `name`.
pub(super) fn get_string<'a>(attributes: &'a Attributes, name: &str) -> Option<&'a str> {
    attributes.get(name)?.as_str()
}

/// Looks up the array `name` without listing the file. Soft links are followed.
pub(super) fn find_array(
    file: &Hdf5File,
    name: &str,
) -> Result<Option<StoredArray>, ReadErrorKind> {
    let name = name.trim_matches('/');
    let path = if file.is_matlab { name.replace('.', "/") } else { name.into() };
    if let Ok(dataset) = file.open_dataset(&path) {
        return StoredArray::from_dataset(file, &dataset, path).map(Some);
    }
    match file.open_group(&path) {
        Ok(group) => StoredArray::from_group(file, &group, &path),
        Err(_) => Ok(None),
    }
}

/// Lists the arrays that hard links reach, sorted by name.
pub(super) fn list_arrays(file: &Hdf5File) -> Result<Vec<StoredArray>, ReadErrorKind> {
    let mut arrays = Vec::new();
    let mut pending_groups = vec![(String::new(), file.get_root())];
    let mut group_count = 0;
    while let Some((prefix, group)) = pending_groups.pop() {
        for (name, dataset) in group.iter_datasets()? {
            arrays.push(StoredArray::from_dataset(file, &dataset, format!("{prefix}{name}"))?);
        }
        for (name, child) in group.iter_groups()? {
            // MATLAB stores the contents of cells and objects in groups such as `#refs#`.
            if file.is_matlab && name.starts_with('#') {
                continue;
            }
            group_count += 1;
            match StoredArray::from_group(file, &child, &format!("{prefix}{name}"))? {
                Some(array) => arrays.push(array),
                None if group_count > MAX_GROUP_COUNT => {
                    let max_group_count = MAX_GROUP_COUNT;
                    return Err(UnsupportedInput::TooManyGroups { max_group_count }.into());
                }
                None => pending_groups.push((format!("{prefix}{name}/"), child)),
            }
        }
    }
    arrays.sort_by_cached_key(|array| array.to_entry(file).name);
    Ok(arrays)
}

fn classify_dataset(file: &Hdf5File, dataset: &Dataset) -> Result<ArrayContent, ReadErrorKind> {
    let attributes = if file.is_matlab { dataset.attrs()? } else { Attributes::new() };
    let dtype = dataset.dtype()?;
    if matches!(dtype, DType::String | DType::VariableLengthString)
        || get_string(&attributes, "MATLAB_class") == Some("char")
    {
        return Ok(ArrayContent::Text);
    }
    if attributes.contains_key("MATLAB_empty") {
        return Ok(ArrayContent::Numeric { shape: vec![0, 0] });
    }
    if attributes.contains_key("MATLAB_object_decode") {
        return Ok(ArrayContent::Unsupported(UnsupportedType::Object));
    }
    Ok(ArrayContent::Unsupported(match dtype {
        DType::ObjectReference if file.is_matlab => UnsupportedType::CellArray,
        DType::Compound(_) => UnsupportedType::Compound,
        // h5py stores booleans as this enumeration.
        DType::Enum(names) if names != ["FALSE", "TRUE"] => UnsupportedType::Enumeration,
        DType::Other(datatype)
            if !matches!(*datatype, Datatype::FloatingPoint(_) | Datatype::BitField(_)) =>
        {
            UnsupportedType::NonNumeric
        }
        DType::ObjectReference | DType::Array(..) => UnsupportedType::NonNumeric,
        _ => return Ok(ArrayContent::Numeric { shape: file.read_logical_shape(dataset)? }),
    }))
}
