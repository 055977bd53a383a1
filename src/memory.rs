//! How much memory there is.

/// What this process can take without swapping, within its container's limit.
pub(crate) fn available_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    // A container's free memory counts its page cache as used, so only its programs are deducted.
    system
        .cgroup_limits()
        .map_or(machine, |limits| machine.min(limits.total_memory.saturating_sub(limits.rss)))
}
