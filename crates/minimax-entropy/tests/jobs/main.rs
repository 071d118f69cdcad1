//! Tests of the jobs through their Rust API. They share one binary, which is slow to link.

mod binning;
mod classify;
mod dynamic;
mod embed;
mod network;
mod solve;
mod storage;
mod texture;
mod toy_family;
