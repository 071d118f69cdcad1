//! The warnings of fitting and using a classifier.

use maxent_core::diagnostic::format::{format_count, format_names};
use maxent_core::diagnostic::option;
use maxent_core::message;

use crate::diagnostics::Warning;

/// A warning that is specific to the job `classify` or its models.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClassifyWarning {
    /// Some classes have only one sample.
    SingletonClasses {
        /// Their names.
        classes: Vec<String>,
    },
    /// Some class names differ only in letter case.
    CaseVariantClasses {
        /// Those names.
        classes: Vec<String>,
    },
    /// The search ended before the requested size, because every remaining gain is 0.
    FeaturesSaturated {
        /// The number of selected features.
        selected_count: usize,
        /// The requested number.
        requested_count: usize,
    },
    /// The solver made no progress, because the features are nearly collinear.
    CollinearFeatures,
    /// The unpenalised optimum is at or near infinity.
    SeparableClasses,
    /// Scored data has classes that the training data did not have.
    UnknownClasses {
        /// Their names.
        classes: Vec<String>,
        /// The number of samples in them.
        sample_count: usize,
    },
    /// A column has none of the categories that the model's features use.
    UnknownCategories {
        /// The column's name.
        column: String,
    },
}

impl From<ClassifyWarning> for Warning {
    fn from(warning: ClassifyWarning) -> Self {
        match warning {
            ClassifyWarning::SingletonClasses { classes } => Self::new(
                "singleton_classes",
                message!["some classes have only one sample: ", format_names(classes)],
            ),
            ClassifyWarning::CaseVariantClasses { classes } => Self::new(
                "case_variant_classes",
                message![
                    "some classes differ only in letter case, and are treated as distinct: ",
                    format_names(classes)
                ],
            ),
            ClassifyWarning::FeaturesSaturated { selected_count, requested_count } => Self::new(
                "features_saturated",
                message![
                    "the search ended at ",
                    format_count(selected_count, "feature"),
                    " of the {requested_count} requested, because no other candidate has a positive gain"
                ],
            ),
            ClassifyWarning::CollinearFeatures => Self::new(
                "collinear_features",
                message!["the features are too nearly collinear for the solver to converge"]
                    .with_fix(message!["increase ", option("ridge")])
                    .with_fix(message!["decrease ", option("features")]),
            ),
            ClassifyWarning::SeparableClasses => Self::new(
                "separable_classes",
                message![
                    "some features separate the classes or are nearly collinear, so their exact multipliers are infinite or very large, and the model has finite approximations"
                ]
                .with_fix(message!["set ", option("ridge"), " above 0 to keep them finite"]),
            ),
            ClassifyWarning::UnknownClasses { classes, sample_count } => Self::new(
                "unknown_classes",
                message![
                    "these classes were not in the training data: ",
                    format_names(classes),
                    ", so the model misclassifies ",
                    format_count(sample_count, "sample"),
                    " and the likelihood is 0"
                ],
            ),
            ClassifyWarning::UnknownCategories { column } => Self::new(
                "unknown_categories",
                message!["column `{column}` has none of the categories that the model uses"]
                    .with_fix("check their spelling"),
            ),
        }
    }
}
