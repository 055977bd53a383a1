//! How much memory there is, and taking large pieces of it.

use std::fs;
use std::path::Path;

use memmap2::MmapMut;

use crate::{Error, Result};

/// Fresh memory. With `huge`, Linux is asked for huge pages, which are quicker to touch and to find.
pub(crate) fn map_pages(bytes: usize, huge: bool) -> Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)
        .map_err(|cause| Error::TooLarge(format!("out of memory: {cause}")))?;
    if huge {
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage); // Only a hint.
    }
    Ok(pages)
}

/// What this process can take without swapping, within the limits of its control groups.
pub(crate) fn available_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let room = room_in_groups(Path::new("/sys/fs/cgroup"), &membership);
    room.map_or(machine, |room| room.min(machine))
}

/// The least room in any of Linux's control groups that hold this process. A container limits the
/// topmost that it can see, and Slurm and systemd one further down.
///
/// `membership` has a line such as `0::/slurm/job7` for version 2, or `4:memory:/job7` for version 1.
fn room_in_groups(mount: &Path, membership: &str) -> Option<u64> {
    let least_room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (top, limit_file, used_key) = match controllers {
            "" => (mount.to_owned(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let read = |name| fs::read_to_string(top.join(group).join(name)).unwrap_or_default();
            let limit: u64 = read(limit_file).trim().parse().ok()?;
            // The page cache gives way, so only the programs' own memory is deducted.
            let stats = read("memory.stat");
            let used = stats.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    membership.lines().filter_map(least_room).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_nested_groups_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("memory.max", "9000\n"),
            ("slurm/memory.max", "max\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/job/memory.stat", "anon_thp 7\nanon 1000\nfile 3000\n"),
            ("slurm/job/step/memory.max", "4500\n"),
            ("memory/job/memory.limit_in_bytes", "700\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 200\n"),
        ] {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let room = |membership| room_in_groups(mount.path(), membership);
        assert_eq!(room("0::/slurm/job/step\n"), Some(4000));
        assert_eq!(room("0::/slurm\n"), Some(9000));
        assert_eq!(room("0::/seen/from/the/host\n"), Some(9000));
        assert_eq!(room("5:cpu:/slurm/job\n4:memory:/job/task\n"), Some(500));
        assert_eq!(room(""), None);
    }
}
