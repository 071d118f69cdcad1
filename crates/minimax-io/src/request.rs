//! Applies the options and a job's requirements to a file's variable names.

use crate::categories::CategoryRegistry;
use crate::error::kind::ReadErrorKind;
use crate::name_index::{NameIndex, normalize_name};
use crate::options::{Expected, ReadOptions};

/// Everything that a caller specifies about one read.
#[derive(Clone, Copy)]
pub(crate) struct ReadRequest<'a> {
    pub options: &'a ReadOptions,
    pub expected: Expected<'a>,
    /// The registry for categorical columns, or `None` if every column must be numeric.
    pub categories: Option<&'a CategoryRegistry<'a>>,
}

impl<'a> ReadRequest<'a> {
    /// Creates a request for numeric columns only.
    pub fn new(options: &'a ReadOptions, expected: Expected<'a>) -> Self {
        Self { options, expected, categories: None }
    }

    /// Returns the name of the requested array or sheet.
    pub fn get_array_name(&self) -> Option<&'a str> {
        self.options.array.as_deref()
    }

    /// Returns whether columns may be categorical.
    pub fn allows_text(&self) -> bool {
        self.categories.is_some()
    }

    /// Returns whether the variable `name` is requested explicitly.
    pub fn is_requested(&self, name: &str) -> bool {
        let mut listed_names = self.options.columns.iter().chain(self.expected.variable_names);
        listed_names.any(|listed_name| listed_name == name)
            || self.categories.is_some_and(|categories| {
                categories.is_target(name) || categories.is_declared_categorical(name)
            })
    }

    /// Replaces a file's `names` with those of the options, if the options have any.
    pub fn override_names(&self, names: &mut [String]) -> Result<(), ReadErrorKind> {
        match self.options.names.len() {
            0 => {}
            name_count if name_count == names.len() => names.clone_from_slice(&self.options.names),
            name_count => {
                let variable_count = names.len();
                return Err(ReadErrorKind::NameCountMismatch { name_count, variable_count });
            }
        }
        Ok(())
    }

    /// Returns the index of the group column in `names`, or `None` if the options name none.
    pub fn find_group_column(&self, names: &[String]) -> Result<Option<usize>, ReadErrorKind> {
        let Some(group_name) = &self.options.groups else { return Ok(None) };
        match names.iter().position(|name| normalize_name(name) == normalize_name(group_name)) {
            Some(index) => Ok(Some(index)),
            None => Err(ReadErrorKind::from_unknown_variable(group_name, names)),
        }
    }

    /// Returns the indices of the `names` to keep, in increasing order.
    ///
    /// The options may also refer to `label_names`, the names of label columns, with no effect.
    pub fn select_variables(
        &self,
        names: &[String],
        label_names: &[String],
    ) -> Result<Vec<usize>, ReadErrorKind> {
        let ReadOptions { columns, drop, .. } = self.options;
        let model_names = self.expected.variable_names;
        if columns.is_empty() && drop.is_empty() && model_names.is_empty() {
            return Ok((0..names.len()).collect());
        }
        let available = NameIndex::new(names.iter().chain(label_names));
        if let Some(name) = columns.iter().chain(drop).find(|name| !available.contains(name)) {
            return Err(ReadErrorKind::from_unknown_variable(name, names));
        }
        let uses_model_names =
            columns.is_empty() && model_names.iter().all(|name| available.contains(name));
        let included_names = if uses_model_names { model_names } else { columns };
        let included = NameIndex::new(included_names);
        let excluded = NameIndex::new(drop);
        let is_selected = |name: &str| {
            (included_names.is_empty() || included.contains(name)) && !excluded.contains(name)
        };
        Ok((0..names.len()).filter(|&index| is_selected(&names[index])).collect())
    }
}
