//! The errors of rendering a report.

/// The reason that a report could not be rendered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// Two figures have the same name, so their files would overwrite each other.
    #[error("more than one figure is named `{figure_name}`; give each figure a unique name")]
    DuplicateFigureName {
        /// The repeated name.
        figure_name: String,
    },
    /// The plotting library could not rasterise a figure or encode it as PNG.
    #[error("cannot encode figure `{figure_name}` as PNG: {reason}")]
    Rasterization {
        /// The name of the figure.
        figure_name: String,
        /// The plotting library's error message.
        reason: String,
    },
    /// The template engine could not render the HTML page.
    #[error("cannot render the HTML template of the report: {reason}")]
    Template {
        /// The template engine's error message.
        reason: String,
    },
}

/// The error message of the rasteriser, before it is attributed to a figure.
#[derive(Debug)]
pub(crate) struct RasterError {
    pub reason: String,
}
