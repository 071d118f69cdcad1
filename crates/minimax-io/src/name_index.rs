//! Equality of variable names, and lookup by name.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::formula::escape_formula;

/// Returns the normal form of `name`. Two names match if their normal forms are equal.
///
/// A name matches its formula-escaped spelling, so `=x` in a model matches `'=x` in a CSV file that
/// this crate wrote. Use the normal form only for comparison, never for output.
pub fn normalize_name(name: &str) -> Cow<'_, str> {
    escape_formula(name)
}

/// A map from names to their indices in a list, with the equality of [`normalize_name`].
///
/// ```
/// use minimax_io::NameIndex;
///
/// let name_index = NameIndex::new(["age", "=total"]);
/// assert_eq!(name_index.find("'=total"), Some(1));
/// assert_eq!(name_index.find("Age"), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct NameIndex<'a> {
    indices: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> NameIndex<'a> {
    /// Indexes `names`. If several have the same normal form, the last one is indexed.
    pub fn new<Name: AsRef<str> + ?Sized + 'a>(names: impl IntoIterator<Item = &'a Name>) -> Self {
        let normal_forms = names.into_iter().map(|name| normalize_name(name.as_ref()));
        Self { indices: normal_forms.zip(0..).collect() }
    }

    /// Returns the index of the name that matches `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(&*normalize_name(name)).copied()
    }

    /// Returns whether any indexed name matches `name`.
    pub fn contains(&self, name: &str) -> bool {
        self.find(name).is_some()
    }
}
