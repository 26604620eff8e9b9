//! Memory and process limits for bubblewrap, which has none of its own.

use frontagent_mcp_kit::platform;

use super::{Confinement, Launch};

#[derive(PartialEq)]
pub(super) enum Quota {
    /// A systemd scope holds the whole command.
    Scope,
    /// Resource limits hold each process alone.
    Ulimit,
}

impl Quota {
    /// A scope counts only if the kernel shows the limits inside one.
    pub(super) fn best_for(confinement: &Confinement) -> Self {
        let shown = "cd /sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup) && cat memory.max pids.max";
        let limits =
            Self::Scope.around(Launch::of(&["sh", "-c", shown]), confinement).probe(&confinement.root);
        let wanted = format!("{}\n{}", confinement.memory_mib << 20, confinement.processes);
        if limits.is_ok_and(|limits| limits == wanted) { Self::Scope } else { Self::Ulimit }
    }

    pub(super) fn around(&self, launch: Launch, confinement: &Confinement) -> Launch {
        if *self == Self::Ulimit {
            return launch;
        }
        let manager = if platform::is_root() { "--system" } else { "--user" };
        let mut scope = Launch::of(&["systemd-run", manager, "--scope", "--quiet", "--collect"]);
        scope.add(&["-p", &format!("MemoryMax={}M", confinement.memory_mib), "-p", "MemorySwapMax=0"]);
        scope.add(&["-p", &format!("TasksMax={}", confinement.processes)]);
        // systemd-run may expand `${…}` in its arguments, so the command goes round it.
        scope.add(&["sh", "-c", "eval \"unset FRONTAGENT_SCOPED; exec $FRONTAGENT_SCOPED\""]);
        let line = shlex::try_join(launch.words.iter().map(String::as_str)).unwrap_or("false".to_owned());
        Launch { variables: vec![("FRONTAGENT_SCOPED", line)], ..scope }
    }

    /// Shell that runs in the sandbox before the command.
    pub(super) fn inside(&self, confinement: &Confinement) -> String {
        match self {
            Self::Scope => String::new(),
            Self::Ulimit => {
                format!("ulimit -d {} -u {} && ", confinement.memory_mib << 10, confinement.processes)
            }
        }
    }

    pub(super) fn notice(&self) -> Option<String> {
        let processes =
            if platform::is_root() { ", and the process limit doesn't hold for root" } else { "" };
        (*self == Self::Ulimit).then(|| {
            format!("Notice: with no systemd scope here, the sandbox limits the memory of each process, not their sum{processes}.")
        })
    }
}
