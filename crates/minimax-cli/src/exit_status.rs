//! The exit statuses of the command.

/// The command produced the requested result.
pub const SUCCESS: u8 = 0;
/// The job was interrupted or did not converge, or an output could not be written.
pub const FAILURE: u8 = 1;
/// An input file or an option is invalid.
pub const INVALID_INPUT: u8 = 2;
