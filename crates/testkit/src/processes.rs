//! Finding the processes that a test's programs started.

use std::path::Path;

/// The command line of each living process that has `folder` in its arguments or environment, or works in it.
pub(crate) fn tied_to(folder: &Path) -> Vec<String> {
    let mark = folder.to_str().unwrap();
    let described = |process: std::fs::DirEntry| {
        let read = |name| {
            let bytes = std::fs::read(process.path().join(name)).unwrap_or_default();
            String::from_utf8_lossy(&bytes).replace('\0', " ")
        };
        let works_there = process.path().join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(folder));
        let line = read("cmdline");
        (works_there || line.contains(mark) || read("environ").contains(mark)).then_some(line)
    };
    let processes = std::fs::read_dir("/proc").expect("these tests need Linux's /proc");
    processes.flatten().filter_map(described).collect()
}

pub fn signal(name: &str, target: &str) {
    let sent = std::process::Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]).status();
    assert!(sent.unwrap().success());
}

#[derive(Debug)]
pub struct Footprint {
    pub memory_kib: u64,
    /// With the program's own code.
    pub peak_kib: u64,
    pub descriptors: usize,
    pub descendants: usize,
}

pub fn footprint(pid: u32) -> Footprint {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let kib = |field: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        value.trim().trim_end_matches(" kB").parse().unwrap()
    };
    Footprint {
        memory_kib: kib("RssAnon:"),
        peak_kib: kib("VmHWM:"),
        descriptors: std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(),
        descendants: descendants(pid).len(),
    }
}

pub(crate) fn kill_descendants(pid: u32, part: &str) {
    let line = |pid: &u32| std::fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let chosen: Vec<_> =
        descendants(pid).iter().filter(|pid| line(pid).contains(part)).map(u32::to_string).collect();
    assert!(!chosen.is_empty(), "no process has {part}");
    // One may have ended with another.
    signal("KILL", &format!("{} 2>/dev/null; true", chosen.join(" ")));
}

/// Zombies too.
fn descendants(pid: u32) -> Vec<u32> {
    let parent_of = |process: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
        let parent = stat.rsplit(") ").next()?.split(' ').nth(1)?.parse::<u32>().ok()?;
        Some((process.file_name().to_str()?.parse::<u32>().ok()?, parent))
    };
    let all: Vec<_> = std::fs::read_dir("/proc").unwrap().flatten().filter_map(parent_of).collect();
    let (mut found, mut parents) = (Vec::new(), vec![pid]);
    while let Some(next) = parents.pop() {
        let children = all.iter().filter(|(_, parent)| *parent == next).map(|(child, _)| *child);
        found.extend(children.clone());
        parents.extend(children);
    }
    found
}
