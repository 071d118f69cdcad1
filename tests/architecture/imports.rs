//! The graph of `use` statements between the source files of one crate.
//!
//! The parser relies on rustfmt's layout: a statement starts its line, and an inline module ends
//! with an unindented `}`. It skips inline modules, which hold unit tests.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use crate::support::paths::list_files;

/// The segments of a Rust path. The path of the crate root is empty.
type ItemPath = Vec<String>;

/// One leaf of a `use` tree.
struct Import {
    /// The path as written, without an alias.
    path: ItemPath,
    /// The name that the import binds, or `*`.
    bound_name: String,
}

/// A source file.
struct Module {
    /// The path of the file, relative to `src`.
    file_name: String,
    imports: Vec<Import>,
}

/// The source files of a crate, by module path.
pub struct ImportGraph(BTreeMap<ItemPath, Module>);

impl ImportGraph {
    /// Parses every Rust file under `source_directory`, which must have a `lib.rs`.
    pub fn from_directory(source_directory: &Path) -> Self {
        let mut graph = Self(BTreeMap::new());
        for path in list_files(source_directory) {
            let relative_path = path.strip_prefix(source_directory).unwrap();
            let file_name = relative_path.to_str().unwrap().replace('\\', "/");
            if file_name.ends_with(".rs") {
                graph.add_file(&file_name, &fs::read_to_string(&path).unwrap());
            }
        }
        assert!(graph.0.contains_key(&ItemPath::new()), "no lib.rs in {source_directory:?}");
        graph
    }

    fn add_file(&mut self, file_name: &str, source: &str) {
        let mut module_path: ItemPath =
            file_name.trim_end_matches(".rs").split('/').map(String::from).collect();
        module_path.pop_if(|name| name == "mod" || file_name == "lib.rs");
        let imports = parse_imports(source);
        self.0.insert(module_path, Module { file_name: file_name.into(), imports });
    }

    /// Returns import cycles that together cover every file that is on one. Each is a list of file
    /// names that ends with its first.
    pub fn find_cycles(&self) -> Vec<Vec<&str>> {
        let mut cycles: Vec<Vec<&str>> = Vec::new();
        for (module_path, module) in &self.0 {
            let is_reported = cycles.iter().flatten().any(|name| *name == module.file_name);
            if !is_reported && let Some(cycle) = self.find_shortest_cycle(module_path) {
                cycles.push(cycle.iter().map(|path| self.0[path].file_name.as_str()).collect());
            }
        }
        cycles
    }

    /// Finds a shortest cycle through `start` by breadth-first search.
    fn find_shortest_cycle(&self, start: &ItemPath) -> Option<Vec<ItemPath>> {
        let mut visited = BTreeSet::new();
        let mut queue = VecDeque::from([vec![start.clone()]]);
        while let Some(chain) = queue.pop_front() {
            let importer = chain.last().unwrap();
            for import in &self.0[importer].imports {
                let Some(imported) = self.resolve_path(importer, &import.path) else { continue };
                if imported == *importer || !visited.insert(imported.clone()) {
                    continue;
                }
                let is_cycle = imported == *start;
                let extended_chain = [chain.as_slice(), &[imported]].concat();
                if is_cycle {
                    return Some(extended_chain);
                }
                queue.push_back(extended_chain);
            }
        }
        None
    }

    /// Returns the module that defines `path` as written in `importer`, following re-exports by
    /// name. Returns `None` for an item of another crate.
    fn resolve_path(&self, importer: &ItemPath, path: &[String]) -> Option<ItemPath> {
        let mut current = importer.clone();
        for (index, segment) in path.iter().enumerate() {
            let child = [current.as_slice(), std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => current.clear(),
                "self" => {}
                "super" => current.truncate(current.len().saturating_sub(1)),
                _ if self.0.contains_key(&child) => current = child,
                _ if index == 0 => return None,
                _ => {
                    let imports = &self.0.get(&current)?.imports;
                    let reexport = imports.iter().find(|import| import.bound_name == *segment);
                    return match reexport {
                        Some(import) if segment != "*" && current != *importer => {
                            self.resolve_path(&current, &import.path)
                        }
                        _ => Some(current),
                    };
                }
            }
        }
        self.0.contains_key(&current).then_some(current)
    }
}

/// Returns the leaves of every `use` statement of `source`, outside inline modules.
fn parse_imports(source: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let item = strip_visibility(line);
        if item.starts_with("mod ") && item.ends_with('{') {
            lines.find(|line| *line == "}");
        } else if let Some(first_line) = item.trim_start().strip_prefix("use ") {
            let mut tree = first_line.to_owned();
            while !tree.contains(';')
                && let Some(next_line) = lines.next()
            {
                tree += next_line;
            }
            imports.extend(expand_use_tree(tree.split(';').next().unwrap()));
        }
    }
    imports
}

/// Removes a leading `pub` or `pub(...)` from `line`.
fn strip_visibility(line: &str) -> &str {
    match line.split_once(' ') {
        Some((keyword, item)) if keyword == "pub" || keyword.starts_with("pub(") => item,
        _ => line,
    }
}

/// Expands a tree such as `a::{b, c::D as E}` into its leaves.
fn expand_use_tree(tree: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    // The prefix of each open brace.
    let mut prefixes: Vec<&str> = Vec::new();
    for token in tree.split_inclusive(['{', '}', ',']) {
        let text = token.trim_end_matches(['{', '}', ',']).trim();
        if token.ends_with('{') {
            prefixes.push(text);
            continue;
        }
        if !text.is_empty() {
            let (leaf, alias) = text.split_once(" as ").unzip();
            let full_path = prefixes.concat() + leaf.unwrap_or(text);
            let path: ItemPath = full_path.split("::").map(String::from).collect();
            let bound_name = alias.unwrap_or(&path[path.len() - 1]).into();
            imports.push(Import { path, bound_name });
        }
        if token.ends_with('}') {
            prefixes.pop();
        }
    }
    imports
}

/// Builds a graph from pairs of a file name and its source.
fn build_graph(files: &[[&str; 2]]) -> ImportGraph {
    let mut graph = ImportGraph(BTreeMap::new());
    for [file_name, source] in files {
        graph.add_file(file_name, source);
    }
    graph
}

#[test]
fn cycle_through_reexport_is_detected() {
    let graph = build_graph(&[
        ["lib.rs", "pub use reader::Reader as Source;"],
        ["reader.rs", "use crate::{\n    format::{Table, text::parse},\n};"],
        ["format/mod.rs", "pub(crate) use self::table::Table;"],
        ["format/table.rs", "use super::text::parse;"],
        ["format/text.rs", "use crate::Source;"],
    ]);
    let cycle = ["format/table.rs", "format/text.rs", "reader.rs", "format/table.rs"];
    assert_eq!(graph.find_cycles(), [cycle]);
}

#[test]
fn cycle_between_parent_child_is_detected() {
    let graph = build_graph(&[
        ["lib.rs", ""],
        ["format/mod.rs", "use text::parse;\npub struct Table;"],
        ["format/text.rs", "use super::Table;"],
    ]);
    assert_eq!(graph.find_cycles(), [["format/mod.rs", "format/text.rs", "format/mod.rs"]]);
}

#[test]
fn unit_test_imports_form_no_cycle() {
    let graph = build_graph(&[
        ["lib.rs", "pub use error::Error;\npub use reader::Reader;"],
        ["error.rs", "use std::fmt;\nmod tests {\n    use crate::reader::Reader;\n}"],
        ["reader.rs", "use crate::Error;"],
    ]);
    assert!(graph.find_cycles().is_empty());
}
