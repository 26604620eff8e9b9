//! Starting processes apart from this one, and ending all that they started.

use std::collections::BTreeSet;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use process_wrap::std::{CommandWrap, CommandWrapper, ProcessSession};

use crate::limits::TERMINATION_GRACE;

/// The exit code as a shell reports it: 128 plus the number of a fatal signal.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

/// Makes the command lead a process group, which the terminal's Ctrl-C doesn't reach.
pub fn lead_own_group(command: &mut Command) {
    command.process_group(0);
}

/// Also parts the command from the terminal, so that asking for a password there fails and doesn't hang.
pub fn lead_own_session(command: &mut Command) -> io::Result<()> {
    // Linux gives each session an equal share of the processor however nice it is, so none is made in vain.
    if std::fs::File::open("/dev/tty").is_err() {
        lead_own_group(command);
        return Ok(());
    }
    ProcessSession.pre_spawn(command, &CommandWrap::with_new("", |_| {}))
}

/// Asks one process to end.
pub fn request_exit(pid: u32) {
    let _ = kill(Pid::from_raw(pid.cast_signed()), Signal::SIGTERM);
}

/// An environment variable that a command's descendants inherit, even those that leave its group.
#[derive(Clone)]
pub struct Lineage(String);

impl Lineage {
    const PREFIX: &str = "FRONTAGENT_LINEAGE_";

    pub fn unique() -> Self {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        Self(format!("{}{}_", Self::all().0, STARTED.fetch_add(1, Ordering::Relaxed)))
    }

    /// Covers every lineage of this process, as it is the start of each one's name.
    pub fn all() -> Self {
        static ID: LazyLock<uuid::Uuid> = LazyLock::new(uuid::Uuid::new_v4);
        Self(format!("{}{}_", Self::PREFIX, ID.simple()))
    }

    /// The lineage that another process named. An empty name would stand for every process, and is refused.
    pub fn from_name(name: String) -> Option<Self> {
        let is_lineage = name.starts_with(Self::PREFIX) && name.len() > Self::PREFIX.len();
        is_lineage.then_some(Self(name))
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn variable(&self) -> (&str, &str) {
        (&self.0, "1")
    }

    /// The living processes that have this variable. macOS may withhold the environment of Apple's own programs.
    fn carriers(&self) -> Vec<Pid> {
        if cfg!(target_os = "macos") {
            return self.carriers_in(&macos_process_listing());
        }
        let is_carrier = |pid: &Pid| {
            let environment = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            environment.split(|byte| *byte == 0).any(|variable| variable.starts_with(self.0.as_bytes()))
        };
        all_processes().unwrap_or_default().into_iter().filter(is_carrier).collect()
    }

    /// Reads [`macos_process_listing`]. Nothing there parts arguments from variables, so a word counts only if
    /// it is a whole assignment, which the name in a `grep` command is not.
    fn carriers_in(&self, listing: &str) -> Vec<Pid> {
        let mut carriers = Vec::new();
        for line in listing.lines() {
            let mut words = line.split_ascii_whitespace();
            let Some(Ok(pid @ 1..)) = words.next().map(str::parse::<i32>) else { continue };
            if words.any(|word| word.starts_with(self.name()) && word.ends_with("_=1")) {
                carriers.push(Pid::from_raw(pid));
            }
        }
        carriers
    }
}

/// A command that leads its own group, and everything that it started.
#[derive(Clone)]
pub struct ProcessTree {
    group: Option<Pid>,
    lineage: Lineage,
}

impl ProcessTree {
    pub fn new(leader: u32, lineage: Lineage) -> Self {
        Self { group: Some(Pid::from_raw(leader.cast_signed())), lineage }
    }

    pub fn of(lineage: Lineage) -> Self {
        Self { group: None, lineage }
    }

    /// Call when the leader has exited: the number of an empty group may be given to a stranger.
    /// Returns whether the group is gone.
    pub fn forget_empty_group(&mut self) -> bool {
        self.group = self.group.filter(|group| killpg(*group, None).is_ok());
        self.group.is_none()
    }

    /// The TCP ports that its processes listen on.
    pub fn ports(&self) -> Vec<u16> {
        let carriers = self.lineage.carriers();
        let is_member = |pid: Pid| {
            carriers.contains(&pid)
                || self.group.is_some() && nix::unistd::getpgid(Some(pid)).ok() == self.group
        };
        // Listing the machine's sockets reads every process's descriptors, which most commands need not wait for.
        if let Some(processes) = all_processes()
            && !processes.into_iter().any(|pid| is_member(pid) && has_socket(pid))
        {
            return Vec::new();
        }
        let sockets = listeners::get_all().unwrap_or_default().into_iter();
        let ours = sockets.filter(|socket| {
            socket.state == listeners::SocketState::Listen
                && is_member(Pid::from_raw(socket.process.pid.cast_signed()))
        });
        BTreeSet::from_iter(ours.map(|socket| socket.socket.port())).into_iter().collect()
    }

    /// SIGTERM, then SIGKILL for what remains. Blocks until they are gone.
    pub fn terminate(&mut self) {
        for signal in [Signal::SIGTERM, Signal::SIGKILL] {
            let deadline = Instant::now() + TERMINATION_GRACE;
            let mut alive = self.signal(Some(signal));
            while alive && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(10));
                alive = self.signal((signal == Signal::SIGKILL).then_some(signal));
            }
            if !alive {
                break;
            }
        }
        self.group = None;
    }

    /// Returns whether anything was there to receive it.
    fn signal(&mut self, signal: Option<Signal>) -> bool {
        // For a group that has only zombies, `killpg` succeeds on Linux and fails with EPERM on macOS.
        self.group = self.group.filter(|group| killpg(*group, signal).is_ok() && has_living_member(*group));
        let strays = self
            .lineage
            .carriers()
            .into_iter()
            .filter(|pid| nix::unistd::getpgid(Some(*pid)).ok() != self.group);
        let reached = strays.filter(|pid| kill(*pid, signal).is_ok()).count();
        self.group.is_some() || reached > 0
    }
}

/// One line for each process: its id, its arguments and its environment. It is empty if `ps` can't be run.
fn macos_process_listing() -> String {
    let mut ps = Command::new("/bin/ps");
    ps.args(["-A", "-E", "-ww", "-o", "pid=", "-o", "command="]).env_clear();
    match ps.output() {
        Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
        Err(_) => String::new(),
    }
}

/// `None` on a system that has no `/proc`.
fn all_processes() -> Option<Vec<Pid>> {
    let entries = std::fs::read_dir("/proc").ok()?.flatten();
    Some(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw).collect())
}

fn has_socket(pid: Pid) -> bool {
    let Ok(descriptors) = std::fs::read_dir(format!("/proc/{pid}/fd")) else { return false };
    let mut targets = descriptors.flatten().filter_map(|descriptor| descriptor.path().read_link().ok());
    targets.any(|target| target.to_string_lossy().starts_with("socket:"))
}

/// A container's first process often reaps late or never, and its zombies still count for `killpg`.
fn has_living_member(group: Pid) -> bool {
    let Ok(processes) = std::fs::read_dir("/proc") else { return true };
    let group = group.to_string();
    processes.flatten().filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok()).any(
        |stat| {
            let fields: Vec<_> = stat.rsplit(") ").next().unwrap_or_default().splitn(4, ' ').collect();
            matches!(fields[..], [state, _parent, its_group, _] if state != "Z" && its_group == group)
        },
    )
}

#[test]
fn a_tree_has_the_ports_of_its_own_processes_and_no_others() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let start = |stdin: std::process::Stdio| {
        let mut command = Command::new("sleep");
        lead_own_group(command.arg("600").stdin(stdin));
        command.spawn().unwrap()
    };
    let holder = start(std::os::fd::OwnedFd::from(listener).into());
    let bystander = start(std::process::Stdio::null());
    let found = [bystander, holder].map(|mut child| {
        let ports = ProcessTree::new(child.id(), Lineage::unique()).ports();
        child.kill().unwrap();
        child.wait().unwrap();
        ports
    });
    assert_eq!(found, [vec![], vec![port]]);
}

#[test]
fn carriers_are_read_from_the_listing_of_macos() {
    let own = Lineage::unique();
    let sibling = Lineage::unique();
    let assignment = |lineage: &Lineage| {
        let (name, value) = lineage.variable();
        format!("{name}={value}")
    };
    let listing = [
        "    1 /sbin/launchd".to_owned(),
        format!("  501 node /Users/ada/My App/serve.js HOME=/Users/ada {} TERM=xterm", assignment(&own)),
        format!("60502 node other.js {}", assignment(&sibling)),
        format!("  503 grep {}", own.name()),
        format!("  504 mcp-shell FRONTAGENT_SWEEPER={}", Lineage::all().name()),
        format!("  505 node stranger.js {}0123_0_=1", Lineage::PREFIX),
        "  506 <defunct>".to_owned(),
        // A signal to 0 would reach this process's own group.
        format!("    0 kernel_task {}", assignment(&own)),
        String::new(),
    ];
    let listing = listing.join("\n");
    assert_eq!(own.carriers_in(&listing), [Pid::from_raw(501)]);
    assert_eq!(Lineage::all().carriers_in(&listing), [Pid::from_raw(501), Pid::from_raw(60502)]);
}

#[test]
fn a_process_outside_the_group_is_ended_by_its_lineage() {
    let lineage = Lineage::unique();
    // It is Node, as macOS may withhold the environment of its own `sleep`.
    let mut command = Command::new("node");
    command.args(["-e", "setTimeout(() => {}, 60_000)"]).envs([lineage.variable()]);
    lead_own_group(&mut command);
    let mut child = command.spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(30);
    while lineage.carriers().is_empty() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    ProcessTree::of(lineage).terminate();
    assert!(!child.wait().unwrap().success());
}
