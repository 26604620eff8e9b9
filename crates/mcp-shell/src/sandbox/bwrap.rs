//! Bubblewrap: an empty file system, with the system's programs and the project put into it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use frontagent_mcp_kit::platform::{self, find_program};
use frontagent_mcp_kit::shell::RunCommand;

use super::quota::Quota;
use super::{Confinement, Launch, Sandbox, home, text, variables};

const SYSTEM: [&str; 10] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix", "/snap"];
/// Package managers want a home for their caches. This one is gone when the command ends.
const SCRATCH_HOME: &str = "/tmp/.home";

pub(super) struct Bwrap {
    program: PathBuf,
    confinement: Confinement,
    quota: Quota,
    /// Each source, and where it appears.
    toolchain: Vec<(PathBuf, PathBuf)>,
    search_path: String,
}

impl Bwrap {
    pub(super) fn open(confinement: Confinement) -> anyhow::Result<Self> {
        let program =
            find_program("bwrap").context("bwrap is not installed (Debian: apt install bubblewrap)")?;
        let node = node_folder();
        let folders = node.iter().map(|folder| text(folder)).chain([text(platform::search_path().as_ref())]);
        let sandbox = Self {
            program,
            quota: Quota::best_for(&confinement),
            toolchain: toolchain(node.as_deref()),
            search_path: folders.collect::<Vec<_>>().join(":"),
            confinement,
        };
        let (nothing, root) =
            (RunCommand { command: "true".to_owned(), ..RunCommand::default() }, &sandbox.confinement.root);
        sandbox.launch(&nothing, root).probe(root).context(
            "bwrap needs user namespaces, which a container or Ubuntu's AppArmor rule may forbid \
             (sysctl kernel.apparmor_restrict_unprivileged_userns)",
        )?;
        Ok(sandbox)
    }

    /// Folders that stand empty and read-only, though something may be put inside them.
    fn hidden(&self) -> Vec<String> {
        let Confinement { writable, surroundings, .. } = &self.confinement;
        let root = surroundings.iter().find(|folder| writable.starts_with(folder)).unwrap_or(writable);
        // Else the folders above a project in /tmp would seem writable.
        let in_scratch = root.ancestors().skip(1).find(|folder| folder.parent() == Some(Path::new("/tmp")));
        let home = home().filter(|home| home != Path::new("/tmp"));
        let home = home.filter(|home| in_scratch.is_none_or(|folder| !home.starts_with(folder)));
        let named = self.named_in_system().filter(|path| path.is_dir());
        in_scratch.into_iter().chain(home.as_deref()).chain(named).map(text).collect()
    }

    /// What `--hide` names and would otherwise be seen, less what lies inside another such path.
    fn named_in_system(&self) -> impl Iterator<Item = &Path> {
        let named = &self.confinement.hidden;
        let is_shown = |path: &Path| {
            SYSTEM.iter().any(|folder| path.starts_with(folder))
                && !named.iter().any(|outer| outer != path && path.starts_with(outer))
                && !home().is_some_and(|home| path.starts_with(home))
        };
        named.iter().map(PathBuf::as_path).filter(move |path| is_shown(path))
    }
}

impl Sandbox for Bwrap {
    fn launch(&self, args: &RunCommand, folder: &Path) -> Launch {
        let writable = text(&self.confinement.writable);
        let hidden = self.hidden();
        // Without its capabilities, root can't mount anything writable again.
        let mut launch = Launch::of(&[&text(&self.program), "--unshare-all", "--cap-drop", "ALL"]);
        SYSTEM.iter().for_each(|path| launch.add(&["--ro-bind-try", path, path]));
        if self.confinement.network {
            launch.add(&["--share-net"]);
            let resolver = Path::new("/etc/resolv.conf").canonicalize().map(|path| text(&path));
            resolver.iter().for_each(|path| launch.add(&["--ro-bind", path, path]));
        }
        launch.add(&["--dev", "/dev", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"]);
        launch.add(&["--tmpfs", "/tmp", "--dir", SCRATCH_HOME]);
        hidden.iter().for_each(|path| launch.add(&["--tmpfs", path]));
        for file in self.named_in_system().filter(|path| path.is_file()) {
            launch.add(&["--ro-bind", "/dev/null", &text(file)]);
        }
        self.toolchain.iter().for_each(|(from, to)| launch.add(&["--ro-bind-try", &text(from), &text(to)]));
        for path in self.confinement.surroundings.iter().map(|path| text(path)) {
            launch.add(&["--ro-bind", &path, &path]);
        }
        launch.add(&["--bind", &writable, &writable]);
        self.confinement.read_only().for_each(|path| launch.add(&["--ro-bind", &path, &path]));
        hidden.iter().map(String::as_str).chain(["/"]).for_each(|path| launch.add(&["--remount-ro", path]));
        for (name, value) in [("HOME", SCRATCH_HOME), ("TMPDIR", "/tmp"), ("PATH", &self.search_path)] {
            launch.add(&["--setenv", name, value]);
        }
        for name in variables::FOR_SYSTEMD {
            launch.add(&["--unsetenv", name]);
        }
        let script = format!("{}exec bash -c -- \"$0\"", self.quota.inside(&self.confinement));
        launch.add(&["--chdir", &text(folder), "bash", "-c", &script, &args.command]);
        // A command can read bubblewrap's own environment in /proc, so `--unsetenv` would hide nothing.
        let withheld = variables::withheld(&self.confinement.passed_variables);
        Launch { withheld, ..self.quota.around(launch, &self.confinement) }
    }

    fn walls(&self) -> Option<String> {
        self.confinement.walls()
    }

    fn notice(&self) -> Option<String> {
        self.quota.notice()
    }
}

/// Where Node really is. What `PATH` has may be a version manager's shim, which is not run in the project: there,
/// outside the sandbox, it would obey a file that a command has written.
fn node_folder() -> Option<PathBuf> {
    let found = find_program("node")?;
    // Asking takes most of the server's start, and no shim has Node's headers beside it.
    let folder = found.canonicalize().ok()?.parent()?.to_owned();
    if folder.with_file_name("include").join("node").is_dir() {
        return Some(folder);
    }
    let node = Launch::of(&[&text(&found), "-p", "process.execPath"]).probe(Path::new("/")).ok()?;
    Some(Path::new(&node).parent()?.to_owned())
}

/// Node and the package managers where they are outside the system's folders, and nothing that stands beside them.
fn toolchain(node: Option<&Path>) -> Vec<(PathBuf, PathBuf)> {
    let installed = node.filter(|bin| bin.ends_with("bin")).and_then(Path::parent);
    let parts = installed
        .into_iter()
        .flat_map(|prefix| ["bin", "include", "lib/node_modules"].map(|part| prefix.join(part)));
    let mut mounts: Vec<_> = parts.map(|path| (path.clone(), path)).collect();
    for program in ["node", "bun", "deno", "pnpm", "yarn"].into_iter().filter_map(find_program) {
        let is_there = mounts.iter().any(|(_, folder)| program.starts_with(folder));
        mounts.extend(program.canonicalize().ok().filter(|_| !is_there).map(|real| (real, program)));
    }
    let is_hidden = |path: &Path| home().is_some_and(|home| path.starts_with(home));
    mounts.retain(|(_, to)| is_hidden(to) || !SYSTEM.iter().any(|folder| to.starts_with(folder)));
    mounts
}
