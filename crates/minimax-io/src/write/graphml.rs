//! Writes networks as GraphML, which NetworkX, igraph, Gephi and Cytoscape read.

use std::io::{self, Write};

use maxent_core::Edge;
use quick_xml::escape::escape;

/// A numeric attribute of the nodes or of the edges of a graph.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphAttribute<'a> {
    /// The attribute's key, which must be unique in the graph and need no XML escaping.
    pub name: &'a str,
    /// The value of each node or edge, or `None` to omit it.
    pub values: Vec<Option<f64>>,
}

/// Writes an undirected graph to `output`.
///
/// Node `k` has the id `nk`, and `node_names[k]` as its attributes `name` and `label`. The values
/// of `node_attributes` follow the order of `node_names`, and those of `edge_attributes` that of
/// `edges`.
///
/// # Errors
///
/// Fails if writing fails.
pub fn write_graphml(
    output: &mut dyn Write,
    node_names: &[String],
    node_attributes: &[GraphAttribute],
    edges: &[Edge],
    edge_attributes: &[GraphAttribute],
) -> io::Result<()> {
    writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(output, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    write_key(output, "node", "name", "string")?;
    write_key(output, "node", "label", "string")?;
    for attribute in node_attributes {
        write_key(output, "node", attribute.name, "double")?;
    }
    for attribute in edge_attributes {
        write_key(output, "edge", attribute.name, "double")?;
    }
    writeln!(output, r#"  <graph edgedefault="undirected">"#)?;
    for (index, name) in node_names.iter().enumerate() {
        // XML cannot represent control characters, even as entities.
        let name = escape(name.replace(char::is_control, " "));
        let data = format_attributes(node_attributes, index);
        writeln!(
            output,
            r#"    <node id="n{index}"><data key="name">{name}</data><data key="label">{name}</data>{data}</node>"#
        )?;
    }
    for (index, edge) in edges.iter().enumerate() {
        let [source, target] = edge.ends();
        let data = format_attributes(edge_attributes, index);
        writeln!(output, r#"    <edge source="n{source}" target="n{target}">{data}</edge>"#)?;
    }
    writeln!(output, "  </graph>\n</graphml>")
}

/// Declares the attribute `name`, of type `value_type`, for the elements of `domain`.
fn write_key(output: &mut dyn Write, domain: &str, name: &str, value_type: &str) -> io::Result<()> {
    writeln!(
        output,
        r#"  <key id="{name}" for="{domain}" attr.name="{name}" attr.type="{value_type}"/>"#
    )
}

/// Formats the `data` elements of the node or edge `index`.
fn format_attributes(attributes: &[GraphAttribute], index: usize) -> String {
    let format_attribute = |attribute: &GraphAttribute| {
        let value = (*attribute.values.get(index)?)?;
        Some(format!(r#"<data key="{}">{value:?}</data>"#, attribute.name))
    };
    attributes.iter().filter_map(format_attribute).collect()
}
