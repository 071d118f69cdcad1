//! Where the data of a request comes from: files, or a binding's memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use maxent_core::Dataset;
use minimax_io::{Array, GreyImage, Input, InputSource, read_image};

use crate::diagnostics::{DataError, Error};

/// The input data of a [`super::Request`].
#[derive(Clone, Copy, Debug)]
pub enum DataSource<'a> {
    /// Any number of files. Several tables are joined by the names of their variables.
    Files(&'a [PathBuf]),
    /// A table in memory.
    Table(&'a MemoryTable<'a>),
    /// An image in memory.
    Image(&'a GreyImage),
}

/// A table in memory, with the metadata that a file would hold in further columns.
#[derive(Clone, Debug)]
pub struct MemoryTable<'a> {
    /// The values, with a row for each sample.
    pub array: Array<'a>,
    /// A name for each row, or none.
    pub row_names: &'a [String],
    /// A group or label for each row, or none.
    pub groups: &'a [String],
    /// For each column that holds category codes, the categories that the codes index.
    pub categories: &'a BTreeMap<String, Vec<String>>,
    /// The class of each row, for a supervised job.
    pub target: Option<CategoricalTarget<'a>>,
}

/// A column of classes that is given separately from a [`MemoryTable`].
#[derive(Clone, Copy, Debug)]
pub struct CategoricalTarget<'a> {
    /// The column's name.
    pub name: &'a str,
    /// The names of the classes.
    pub classes: &'a [String],
    /// For each row, an index into `classes`.
    pub labels: &'a [u32],
}

impl<'a> DataSource<'a> {
    /// Returns whether there is no input.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Files([]))
    }

    /// Lists the tables, in the form that the readers take.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Data`] if there are none.
    pub fn list_tables(self) -> Result<Vec<InputSource<'a>>, Error> {
        match self {
            Self::Files([]) => Err(DataError::NoInput.into()),
            Self::Files(paths) => Ok(paths.iter().map(Input::as_source).collect()),
            Self::Table(table) => Ok(vec![table.array.as_source()]),
            Self::Image(_) => Err(DataError::ExpectedTable.into()),
        }
    }

    /// Returns the only table.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Data`] unless there is exactly one.
    pub fn get_single_table(self) -> Result<InputSource<'a>, Error> {
        match self.list_tables()?[..] {
            [table] => Ok(table),
            ref tables => Err(DataError::MultipleInputs { input_count: tables.len() }.into()),
        }
    }

    /// Reads the tables with `read`, and adds the groups and row names of a table in memory.
    ///
    /// # Errors
    ///
    /// Fails if there is no table, if `read` fails, or if there is not one group for each row read.
    pub fn read_dataset(
        self,
        read: impl FnOnce(&[InputSource]) -> Result<Dataset, Error>,
    ) -> Result<Dataset, Error> {
        let mut data = read(&self.list_tables()?)?;
        if let Self::Table(table) = self {
            data.metadata.groups = table.groups.into();
            // Names no longer line up with the rows once incomplete rows are dropped.
            if table.row_names.len() == data.sample_count() {
                data.metadata.row_names = table.row_names.into();
            }
            data.metadata.validate(data.sample_count())?;
        }
        Ok(data)
    }

    /// Returns the only image, reading it if it is a file.
    ///
    /// # Errors
    ///
    /// Fails unless there is exactly one image, or if it cannot be read.
    pub fn read_image(self) -> Result<Cow<'a, GreyImage>, Error> {
        match self {
            Self::Image(image) => Ok(Cow::Borrowed(image)),
            Self::Files([path]) => Ok(Cow::Owned(read_image(path)?)),
            Self::Files([]) => Err(DataError::NoInput.into()),
            Self::Files(paths) => {
                Err(DataError::MultipleInputs { input_count: paths.len() }.into())
            }
            Self::Table(_) => Err(DataError::ExpectedImage.into()),
        }
    }
}
