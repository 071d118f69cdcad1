//! Ising networks that support edge insertion and removal: exactly, within a candidate graph of
//! bounded treewidth, or on any graph by Monte Carlo.
//!
//! Both engines score an absent edge by the divergence of its pair table in the data from that in
//! the model, which is a lower bound on its gain.

pub(crate) mod network;
mod parameters;
mod sampled;
mod shortlist;
mod thin;
