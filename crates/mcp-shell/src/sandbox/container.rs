//! A new container for each command, through the engine's own client, which knows the user's contexts and logins.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::leftovers::Leftover;
use frontagent_mcp_kit::platform::{self, find_program};
use frontagent_mcp_kit::shell::RunCommand;

use super::{Confinement, Launch, Sandbox, text};
use crate::spawn::UNATTENDED;

/// The first process stays above the command, as Ctrl-C would not end a first process.
const IN_BEST_SHELL: &str = r#""$(command -v bash || echo sh)" -c -- "$0"; exit"#;

pub(super) struct Container {
    engine: String,
    /// There, the container's root is the user, and any other would be a stranger to the project's files.
    is_rootless: bool,
    image: String,
    confinement: Confinement,
}

impl Container {
    pub(super) fn open(engines: &[&str], image: String, confinement: Confinement) -> anyhow::Result<Self> {
        ensure!(!text(&confinement.root).contains(':'), "a container can't mount a path that has a colon");
        ensure!(!image.starts_with('-'), "{image} is no image's name");
        let mut faults = Vec::new();
        for name in engines {
            let found = find_program(name)
                .map(|path| text(&path))
                .with_context(|| format!("{name} is not installed"));
            let described = found
                .and_then(|engine| Ok((Launch::of(&[&engine, "info"]).probe(&confinement.root)?, engine)));
            match described {
                Ok((info, engine)) => {
                    let is_rootless =
                        info.lines().any(|line| ["rootless", "rootless: true"].contains(&line.trim()));
                    return Ok(Self { engine, is_rootless, image, confinement });
                }
                Err(fault) => faults.push(format!("{fault:#}")),
            }
        }
        bail!(faults.join("; "))
    }
}

impl Sandbox for Container {
    fn launch(&self, args: &RunCommand, folder: &Path) -> Launch {
        let Confinement { writable, surroundings, network, memory_mib, processes, .. } = &self.confinement;
        let root = text(writable);
        let name = format!("mcp-shell-{}", uuid::Uuid::new_v4().simple());
        let mut launch = Launch::of(&[&self.engine, "run", "--rm", "--name", &name]);
        launch.add(&[
            "--cap-drop",
            "ALL",
            "--security-opt",
            "no-new-privileges",
            "--security-opt",
            "label=disable",
        ]);
        launch.add(&["--read-only", "--tmpfs", "/tmp:exec,mode=1777"]);
        launch.add(&["--network", if *network { "host" } else { "none" }]);
        launch.add(&["--memory", &format!("{memory_mib}m"), "--pids-limit", &processes.to_string()]);
        if !self.is_rootless {
            launch.add(&["--user", &platform::user_and_group()]);
        }
        if args.pty || args.background {
            launch.add(&[if args.pty { "-it" } else { "-i" }]);
        }
        for path in surroundings.iter().map(|path| text(path)) {
            launch.add(&["--volume", &format!("{path}:{path}:ro")]);
        }
        launch.add(&["--volume", &format!("{root}:{root}"), "--workdir", &text(folder)]);
        self.confinement.read_only().for_each(|path| launch.add(&["--volume", &format!("{path}:{path}:ro")]));
        for (variable, value) in UNATTENDED.into_iter().chain([("HOME", "/tmp")]) {
            launch.add(&["--env", &format!("{variable}={value}")]);
        }
        for name in &self.confinement.passed_variables {
            launch.add(&[&format!("--env={}", name.trim())]);
        }
        launch.add(&["--entrypoint", "sh", &self.image, "-c", IN_BEST_SHELL, &args.command]);
        let removal = ["sh", "-c", r#""$0" kill "$1"; "$0" rm --force "$1""#, &self.engine, &name];
        Launch { leftover: Some(Leftover::RemovedBy(Launch::of(&removal).words)), ..launch }
    }

    fn walls(&self) -> Option<String> {
        self.confinement.walls()
    }
}
