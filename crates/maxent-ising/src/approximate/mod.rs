//! Fast approximations. They are accurate for weak couplings and can fail near criticality, so the
//! error of every approximate fit is measured afterwards.

pub(crate) mod forward;
pub(crate) mod inverse;
pub(crate) mod pseudolikelihood;
pub(crate) mod theory;
