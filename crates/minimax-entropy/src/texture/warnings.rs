//! The warnings of `texture` and of its model.

use maxent_core::diagnostic::Warning;
use maxent_core::diagnostic::format::format_list;
use maxent_core::message;

use super::summary::FilterDistance;

/// A warning about a texture's fit or report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TextureWarning {
    /// Samples do not reproduce the target's histograms of some selected filters.
    HistogramMismatch {
        /// Those filters, with their distances.
        filters: Vec<FilterDistance>,
    },
    /// A report was given an image whose histograms differ from the training image's.
    DifferentImage,
}

impl From<TextureWarning> for Warning {
    fn from(warning: TextureWarning) -> Self {
        match warning {
            TextureWarning::HistogramMismatch { filters } => {
                let mismatches = filters
                    .iter()
                    .map(|filter| format!("`{}` by {:.2}", filter.name, filter.distance));
                Self::new(
                    "histogram_mismatch",
                    message![
                        "some histograms of the samples differ from the target's: ",
                        format_list(mismatches, ", ")
                    ]
                    .with_fix("downscale the image, whose structure may be wider than the filters"),
                )
            }
            TextureWarning::DifferentImage => Self::new(
                "different_image",
                "this is not the image that the model was learned from",
            ),
        }
    }
}
