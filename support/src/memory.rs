//! How much memory a process may have.

use crate::text::read_text;
use std::path::Path;

const MAX_SYSTEM_FILE_BYTES: u64 = 1 << 16;

/// Whether so many bytes are within the machine's memory, its control group's limit and `ulimit -v`.
pub fn fits(bytes: u64) -> bool {
    system_limit().is_none_or(|limit| bytes <= limit) && can_reserve(bytes)
}

/// Whether the system would give that much, as `ulimit -v` may not. The pages are never touched.
fn can_reserve(bytes: u64) -> bool {
    let mut block = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| block.try_reserve_exact(bytes).is_ok());
    // An allocation that nothing sees may be compiled away.
    std::hint::black_box(&block);
    is_granted
}

/// Linux promises more than it has, and then kills. This is the least of its memory and its control groups' limits.
fn system_limit() -> Option<u64> {
    let mut limits = Vec::from_iter(installed_memory());
    let groups = read_system_file(Path::new("/proc/self/cgroup")).unwrap_or_default();
    for line in groups.lines() {
        let fields: Vec<&str> = line.splitn(3, ':').collect();
        match fields[..] {
            [_, "", group] => limits.extend(group_limit("/sys/fs/cgroup", group, "memory.max")),
            [_, "memory", group] => limits.extend(group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
            _ => {}
        }
    }
    limits.into_iter().min()
}

/// With swap.
fn installed_memory() -> Option<u64> {
    let report = read_system_file(Path::new("/proc/meminfo"))?;
    let kilobytes = |key: &str| {
        let value = report.lines().find_map(|line| line.strip_prefix(key))?;
        value.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some((kilobytes("MemTotal:")? + kilobytes("SwapTotal:").unwrap_or(0)) << 10)
}

/// The least limit of a control group and those above it.
fn group_limit(mount: &str, group: &str, file: &str) -> Option<u64> {
    let limit_of = |group: &Path| {
        let path = Path::new(mount).join(group).join(file);
        read_system_file(&path)?.trim().parse().ok()
    };
    let group = Path::new(group.trim_start_matches('/'));
    group.ancestors().filter_map(limit_of).min()
}

fn read_system_file(path: &Path) -> Option<String> {
    read_text(path, MAX_SYSTEM_FILE_BYTES).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_control_group_is_bound_by_those_above_it() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("jobs/ours")).unwrap();
        fs::write(mount.path().join("memory.max"), "9000\n").unwrap();
        fs::write(mount.path().join("jobs/memory.max"), "5000\n").unwrap();
        fs::write(mount.path().join("jobs/ours/memory.max"), "max\n").unwrap();

        let limit = |group| group_limit(mount.path().to_str().unwrap(), group, "memory.max");
        assert_eq!(limit("/jobs/ours"), Some(5000));
        // In a container, the mount is the group itself.
        assert_eq!(limit("/docker/1234"), Some(9000));
    }
}
