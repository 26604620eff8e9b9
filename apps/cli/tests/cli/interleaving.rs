//! A seeded property: however saves, steps, checks, commands, kills, undo and redo interleave, no version of a
//! user's file is lost.
//!
//! The user's last save of each file must be on disk, unless a step of a run wrote over it or the save was made
//! during a step's command. Even then it must come back, by `undo` or `redo` or from a copy that was set aside.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use frontagent_testkit::{Project, wait_until};

use crate::fixtures::*;

const SEEDS: u64 = 12;
const MOVES: usize = 9;
const FILES: [&str; 4] = ["a.txt", "src/b.txt", "src/new/c.txt", "own.local"];

/// Says that `$1` is under way, and waits until the test lets it go on.
const PAUSE: &str = r#"touch "../at-$1"; while test -e "../at-$1" && test ! -e ../free; do sleep 0.01; done"#;

type Tree = BTreeMap<&'static str, String>;

struct World {
    project: Project,
    random: Rng,
    /// The user's last save of each file.
    saved: Tree,
    /// Those of the last saves that a run may have replaced.
    exposed: BTreeSet<&'static str>,
    /// The files as they were before each undo that could still be taken back.
    undone: Vec<Tree>,
    log: Vec<String>,
}

impl World {
    fn new(seed: u64) -> Self {
        // The package never comes, so each run installs before its steps and builds after them.
        let manifest = r#"{ "scripts": { "build": "true" }, "dependencies": { "absent": "1" } }"#;
        let project = Project::with(&[("package.json", manifest)]);
        project.write(".frontagent/lessons.md", "- install: `../pause check`\n- build: `../pause check`");
        project.write_program("../pause", PAUSE);
        let mut world = Self {
            project,
            random: Rng::with_seed(seed),
            saved: Tree::new(),
            exposed: BTreeSet::new(),
            undone: Vec::new(),
            log: vec![format!("seed {seed}")],
        };
        world.save();
        world.save();
        if seed.is_multiple_of(2) {
            world.project.commit();
        }
        world.project.write(".gitignore", "*.local\n");
        world
    }

    fn any_file(&mut self) -> &'static str {
        FILES[self.random.usize(..FILES.len())]
    }

    fn tree(&self) -> Tree {
        FILES
            .into_iter()
            .filter(|path| self.project.has(path))
            .map(|path| (path, self.project.read(path)))
            .collect()
    }

    fn save(&mut self) -> &'static str {
        let path = self.any_file();
        let text = format!("mine {}", self.log.len());
        self.project.write(path, &text);
        self.log.push(format!("save {path}: {text}"));
        self.saved.insert(path, text);
        self.exposed.remove(path);
        path
    }

    /// A write and a command between two checks, with saves in each wait, and perhaps a kill in one.
    fn run(&mut self) {
        let written = self.any_file();
        let commanded = self.any_file();
        let change = if self.random.bool() { "rm -f" } else { "echo ours >" };
        let line = format!("mkdir -p src/new; {change} {commanded}; ../pause command");
        self.log.push(format!("run: write {written}, {line}"));
        let steps = [write(written, &format!("ours {}", self.log.len())), command(&line)];
        let running = run_steps(&self.project, &steps).start();

        let killed_in = self.random.usize(..6);
        let mut is_outdated = false;
        for (number, window) in ["check", "command", "check"].into_iter().enumerate() {
            let marker = format!("../at-{window}");
            wait_until(&self.log.join("\n"), || self.project.has(&marker));
            if window == "command" {
                self.exposed.extend([written, commanded]);
            }
            self.log.push(format!("in a {window}"));
            for _ in 0..self.random.usize(..3) {
                let path = self.save();
                is_outdated |= number == 0 && path == written;
                if window == "command" {
                    self.exposed.insert(path);
                }
            }
            if number == killed_in {
                running.kill();
                wait_until("its servers have ended", || self.project.processes().is_empty());
                std::fs::remove_file(self.project.path(&marker)).unwrap();
                return self.after_kill([written, commanded]);
            }
            std::fs::remove_file(self.project.path(&marker)).unwrap();
            // A step doesn't write over a file that was saved after the plan was made.
            if is_outdated {
                running.exits(1);
                return;
            }
        }
        running.exits(0);
    }

    fn after_kill(&mut self, targets: [&'static str; 2]) {
        self.log.push("kill".to_owned());
        // The file system's clock is coarser than the server's.
        std::thread::sleep(Duration::from_millis(20));
        if self.random.bool() {
            self.save();
        }
        if self.random.bool() {
            self.log.push("resume".to_owned());
            self.exposed.extend(targets);
            self.project.write("../free", "");
            self.project.frontagent(&["resume", "--yes"]).exits_with_any(&[0, 1]);
            for marker in ["../free", "../at-check", "../at-command"] {
                let _ = std::fs::remove_file(self.project.path(marker));
            }
        }
    }

    fn undo(&mut self, force: bool) -> bool {
        let before = self.tree();
        let line = if force { &["undo", "--force"][..] } else { &["undo"] };
        let finished = self.project.frontagent(line).exits_with_any(&[0, 1, 2]);
        self.log.push(format!("{line:?}: {}{}", finished.stdout, finished.stderr));
        if !finished.stdout.contains("Undone") {
            return false;
        }
        let after = self.tree();
        for (path, text) in &before {
            if force && after.get(path) != Some(text) {
                self.exposed.insert(path);
            }
        }
        self.undone.push(before);
        true
    }

    /// Each file that the undo changed must be as it was before that.
    fn redo(&mut self) {
        let before = self.tree();
        let finished = self.project.frontagent(&["redo", "--force"]).exits_with_any(&[0, 2]);
        self.log.push(format!("redo: {}{}", finished.stdout, finished.stderr));
        let Some(wanted) = self.undone.pop() else { return assert_eq!(self.tree(), before) };
        let after = self.tree();
        for path in FILES.into_iter().filter(|path| before.get(path) != after.get(path)) {
            assert_eq!(after.get(path), wanted.get(path), "{path}\n{}", self.log.join("\n"));
            self.exposed.insert(path);
        }
    }

    fn assert_unexposed_saves_stand(&self) {
        let tree = self.tree();
        for (path, text) in self.saved.iter().filter(|(path, _)| !self.exposed.contains(*path)) {
            assert_eq!(tree.get(path), Some(text), "{path}\n{}", self.log.join("\n"));
        }
    }

    /// Goes forward through every redo and back through every undo, as a user in search of a version would.
    fn assert_every_save_comes_back(mut self) {
        let mut found: BTreeSet<_> = self.tree().into_values().collect();
        while !self.undone.is_empty() {
            self.redo();
            found.extend(self.tree().into_values());
        }
        while self.undo(true) {
            found.extend(self.tree().into_values());
        }
        if self.project.has(".frontagent/set-aside") {
            let copies = Project::contents_of(&self.project.path(".frontagent/set-aside"));
            found.extend(copies.into_values().map(|(_, bytes)| String::from_utf8(bytes).unwrap()));
        }
        for text in self.saved.values() {
            assert!(found.contains(text), "`{text}` is lost\n{}", self.log.join("\n"));
        }
    }
}

#[test]
fn no_version_of_a_users_file_is_lost() {
    for seed in 0..SEEDS {
        let mut world = World::new(seed);
        for _ in 0..MOVES {
            match world.random.usize(..8) {
                0 => _ = world.save(),
                1..=3 => world.run(),
                4 | 5 => _ = world.undo(false),
                6 => _ = world.undo(true),
                _ => world.redo(),
            }
            world.assert_unexposed_saves_stand();
        }
        world.assert_every_save_comes_back();
    }
}
