//! A real PostgreSQL on loopback, one for each test program, which ends and is removed when that program ends.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{free_port, wait_until};

/// Reads its stdin, which closes however the test program ends.
const KEEPER: &str = r#"folder=$(mktemp -d) && cd "$folder" || exit
initdb --no-sync --auth=trust --username=test --encoding=UTF8 --locale=C data >/dev/null || exit
postgres -D data -p "$0" -h 127.0.0.1 -k "" -c fsync=off -c log_min_messages=fatal &
read -r _; kill -s QUIT $!; wait; rm -r "$folder""#;
const NOBODY: u32 = 65_534;

static SERVER: LazyLock<(u16, Child)> = LazyLock::new(|| {
    let (port, mut keeper) = (free_port(), program("sh"));
    keeper
        .args(["-c", KEEPER, &port.to_string()])
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    // It refuses to run as root.
    if std::fs::metadata("/proc/self").unwrap().uid() == 0 {
        keeper.uid(NOBODY).gid(NOBODY).env_remove("TMPDIR");
    }
    let mut keeper = keeper.stderr(Stdio::null()).process_group(0).spawn().unwrap();
    wait_until("PostgreSQL is ready", || {
        assert!(keeper.try_wait().unwrap().is_none(), "PostgreSQL didn't start. Is it installed?");
        client("pg_isready", port).status().unwrap().success()
    });
    (port, keeper)
});

/// The URL of an empty one.
pub fn new_postgres_database() -> String {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let (port, name) = (SERVER.0, format!("test{}", MADE.fetch_add(1, Ordering::Relaxed)));
    assert!(client("createdb", port).args(["--template=template0", &name]).status().unwrap().success());
    format!("postgres://test@127.0.0.1:{port}/{name}")
}

fn client(name: &str, port: u16) -> Command {
    let mut client = program(name);
    client.args(["-h", "127.0.0.1", "-U", "test", "-p", &port.to_string()]).stdout(Stdio::null());
    client
}

/// Debian keeps the server's programs off `PATH`.
fn program(name: &str) -> Command {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let newest =
        versions.map(|version| version.path().join("bin")).filter(|bin| bin.join("initdb").exists()).max();
    let usual: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let mut command = Command::new(name);
    command.env("PATH", std::env::join_paths(newest.into_iter().chain(usual)).unwrap());
    command
}
