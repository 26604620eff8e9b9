//! A program in a pseudo-terminal, and the screen that a person would see.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::PATIENCE;

/// Tall, so that nothing scrolls away.
const ROWS: NonZeroU16 = NonZeroU16::new(400).unwrap();
const COLUMNS: NonZeroU16 = NonZeroU16::new(100).unwrap();

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    reader: Option<JoinHandle<()>>,
    _master: Box<dyn MasterPty + Send>,
}

pub(crate) fn spawn(
    program: &Command,
    size: PtySize,
) -> (Box<dyn Child + Send + Sync>, Box<dyn MasterPty + Send>) {
    let terminal = native_pty_system().openpty(size).unwrap();
    let mut command = CommandBuilder::new(program.get_program());
    command.args(program.get_args());
    command.cwd(program.get_current_dir().unwrap());
    command.env_clear();
    program.get_envs().for_each(|(name, value)| command.env(name, value.unwrap_or_default()));
    command.env("TERM", "xterm-256color");
    (terminal.slave.spawn_command(command).unwrap(), terminal.master)
}

impl Terminal {
    pub(crate) fn start(program: &Command) -> Self {
        let (child, master) =
            spawn(program, PtySize { rows: ROWS.get(), cols: COLUMNS.get(), ..PtySize::default() });
        let screen = Arc::new(Mutex::new(vt100::Parser::new(ROWS, COLUMNS, 0)));
        let (mut output, shown) = (master.try_clone_reader().unwrap(), screen.clone());
        let reader = std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().process(&bytes[..length]);
            }
        });
        Self { child, keyboard: master.take_writer().unwrap(), screen, reader: Some(reader), _master: master }
    }

    pub fn screen(&self) -> String {
        self.screen.lock().unwrap().screen().contents()
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        self.wait(text, |screen| screen.contains(text));
    }

    /// Waits until the last line is this, which tells that a prompt is ready for keys.
    #[track_caller]
    pub fn ends_with(&self, line: &str) {
        self.wait(line, |screen| screen.trim_end().lines().last() == Some(line));
    }

    /// Types a line at the prompt, and waits until it is taken.
    #[track_caller]
    pub fn answer(&mut self, prompt: &str, line: &str) {
        self.ends_with(prompt);
        let before = self.screen();
        self.press(&format!("{line}\r"));
        self.wait(line, |screen| screen != before);
    }

    /// The last screen.
    #[track_caller]
    pub fn exits(mut self, status: u32) -> String {
        crate::wait_until("it exits", || self.child.try_wait().unwrap().is_some());
        self.reader.take().unwrap().join().unwrap();
        assert_eq!(self.child.wait().unwrap().exit_code(), status, "{}", self.screen());
        self.screen()
    }

    #[track_caller]
    fn wait(&self, what: &str, holds: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.screen()) {
            assert!(Instant::now() < deadline, "gave up waiting for {what:?} in:\n{}", self.screen());
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}
