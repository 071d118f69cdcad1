//! The report's section on collective activity: statistics of binary data that pairs do not fix.

mod calibration;
mod section;
mod synchrony;
mod triplets;

pub(super) use self::section::create_activity_section;
