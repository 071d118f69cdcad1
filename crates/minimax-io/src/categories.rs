//! Categorical columns. While a table is read, each category is represented by an integer code.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::name_index::normalize_name;
use crate::options::ColumnRoles;
use crate::text::token;

/// Assigns consecutive codes from 0 to strings, in order of first occurrence.
#[derive(Clone, Default)]
pub(crate) struct Interner {
    codes: FxHashMap<Vec<u8>, usize>,
    /// The strings, indexed by code.
    pub names: Vec<String>,
}

impl Interner {
    /// Returns the code of `text`, and assigns one if `text` is new.
    pub fn intern(&mut self, text: &[u8]) -> usize {
        if let Some(&code) = self.codes.get(text) {
            return code;
        }
        let code = self.names.len();
        self.codes.insert(text.into(), code);
        self.names.push(String::from_utf8_lossy(text).into());
        code
    }

    /// Returns the code of the category in `cell`, or NaN if it is missing.
    pub fn encode_category(&mut self, cell: &[u8]) -> f64 {
        if token::is_missing_category(cell) {
            f64::NAN
        } else {
            self.intern(cell.trim_ascii()) as f64
        }
    }
}

/// The categories of each column by name, or `None` for a numeric column.
type ColumnCategories = FxHashMap<String, Option<Interner>>;

/// The type and the categories of each column, shared by all files of a table.
pub(crate) struct CategoryRegistry<'a> {
    roles: ColumnRoles<'a>,
    model_columns: FxHashSet<&'a str>,
    columns: Mutex<ColumnCategories>,
}

impl<'a> CategoryRegistry<'a> {
    pub fn new(roles: ColumnRoles<'a>) -> Self {
        let model_columns = roles.model_columns.iter().map(String::as_str).collect();
        Self { roles, model_columns, columns: Mutex::default() }
    }

    pub fn is_target(&self, name: &str) -> bool {
        self.roles.target.is_some_and(|target| normalize_name(target) == normalize_name(name))
    }

    pub fn is_declared_categorical(&self, name: &str) -> bool {
        let mut declared_names = self.roles.categorical.iter();
        declared_names.any(|declared| normalize_name(declared) == normalize_name(name))
    }

    /// Returns whether the column `name` is categorical. The first call for a column infers that
    /// from its leading `cells`, and later calls return the same result.
    pub fn register_column<'cell>(
        &self,
        name: &str,
        cells: impl Iterator<Item = &'cell [u8]>,
        allows_decimal_comma: bool,
    ) -> bool {
        let mut text_count = 0;
        let mut boolean_count = 0;
        let mut number_count = 0;
        for cell in cells {
            match token::parse_value(cell, allows_decimal_comma) {
                None if token::is_formatted_number(cell) => number_count += 1,
                None => text_count += 1,
                Some(value) if value.is_nan() => {}
                Some(value) if value.is_infinite() || cell.iter().any(u8::is_ascii_digit) => {
                    number_count += 1;
                }
                Some(_) => boolean_count += 1,
            }
        }
        // A minority of text cells are typing errors, which the parser rejects.
        let is_text = if self.is_target(name) {
            text_count + boolean_count > number_count
        } else {
            !self.model_columns.contains(name) && text_count > number_count
        };
        let is_categorical = is_text || self.is_declared_categorical(name);
        self.lock_columns()
            .entry(name.into())
            .or_insert_with(|| is_categorical.then(Interner::default))
            .is_some()
    }

    /// Adds the categories of one block to the column `name`. Returns the global code of each.
    pub fn merge_categories(&self, name: &str, block_categories: &Interner) -> Vec<f64> {
        let mut columns = self.lock_columns();
        let Some(Some(interner)) = columns.get_mut(name) else { return Vec::new() };
        let categories = block_categories.names.iter();
        categories.map(|category| interner.intern(category.as_bytes()) as f64).collect()
    }

    /// Removes the column `name`. Returns its categories by code, or `None` if it is numeric.
    pub fn take_categories(&self, name: &str) -> Option<Vec<String>> {
        Some(self.lock_columns().remove(name)??.names)
    }

    fn lock_columns(&self) -> MutexGuard<'_, ColumnCategories> {
        self.columns.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
