//! The built-in network families. Each is one directory, and one line of the registry.

pub mod gauss;
pub mod ising;
