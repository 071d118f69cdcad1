//! Rejects work that cannot fit in memory, before it is allocated.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Requests up to this size are accepted without a system call, since every machine has this much.
const MAX_UNCHECKED_BYTES: f64 = 256e6;

/// The error for a job that needs more memory than the process can use.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "this needs about {:.1} GB of memory, but the limit is {:.1} GB",
    required_bytes / 1e9,
    limit_bytes / 1e9
)]
pub struct OutOfMemory {
    /// The estimated requirement, in bytes.
    pub required_bytes: f64,
    /// The memory limit of the process's cgroup, or else the machine's total memory, in bytes.
    pub limit_bytes: f64,
}

/// Checks that an allocation of `required_bytes` can fit in memory.
///
/// # Errors
///
/// Fails if `required_bytes` exceeds the limit of the process's cgroup or the machine's total
/// memory. Succeeds if the operating system reports neither.
pub fn check_memory(required_bytes: f64) -> Result<(), OutOfMemory> {
    if required_bytes <= MAX_UNCHECKED_BYTES {
        return Ok(());
    }
    match query_memory_limit().map(|limit_bytes| limit_bytes as f64) {
        Some(limit_bytes) if required_bytes > limit_bytes => {
            Err(OutOfMemory { required_bytes, limit_bytes })
        }
        _ => Ok(()),
    }
}

/// Returns the memory limit of this process in bytes, or `None` if it is unknown.
fn query_memory_limit() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A container can hide the process's cgroup path, and mount that cgroup as the root.
    let limit_bytes = query_process_cgroup_limit(&mut system)
        .or_else(|| Some(system.cgroup_limits()?.total_memory))
        .unwrap_or_else(|| system.total_memory());
    (limit_bytes > 0).then_some(limit_bytes)
}

/// Returns the lowest memory limit of this process's cgroup and its ancestors, in bytes.
fn query_process_cgroup_limit(system: &mut System) -> Option<u64> {
    // Only Linux has cgroups, so other systems skip the process query.
    if !cfg!(target_os = "linux") {
        return None;
    }
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    Some(system.process(pid)?.cgroup_limits()?.total_memory)
}
