//! The bootstrap and the null, which repeat a search on data derived from the original.

mod bootstrap;
mod null;
mod refit;

pub use self::bootstrap::BootstrapReplicate;
pub(super) use self::null::fit_null_surrogates;
