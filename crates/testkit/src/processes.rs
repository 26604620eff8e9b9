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

pub(crate) fn signal(name: &str, target: &str) {
    let sent = std::process::Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]).status();
    assert!(sent.unwrap().success());
}
