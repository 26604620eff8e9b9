//! A real PostgreSQL on loopback. The tests of one run share it, and it is removed when that run ends.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use uuid::Uuid;

use crate::{free_port, runner_id, wait_until};

/// Serves on port `$0` from the folder that it starts in, until process `$1` has ended.
const KEEPER: &str = r#"rm -rf data
initdb --no-sync --auth=trust --username=test --encoding=UTF8 --locale=C data >/dev/null || exit
postgres -D data -p "$0" -h 127.0.0.1 -k "" -c fsync=off -c max_connections=1000 -c log_min_messages=fatal &
while test -d "/proc/$1"; do sleep 1; done; kill -s QUIT $!; wait; rm -r "$PWD""#;
const NOBODY: u32 = 65_534;

static PORT: LazyLock<u16> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("frontagent-postgres-{}", runner_id()));
    fs::create_dir_all(&folder).unwrap();
    // The first test to get the lock starts the server, while the others wait.
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    // A run that was killed may have left its folder to this one, which has the same process id.
    if let Ok(port) = fs::read_to_string(folder.join("port"))
        && let Ok(port) = port.parse()
        && is_ready(port)
    {
        return port;
    }
    let port = start_server(&folder);
    fs::write(folder.join("port"), port.to_string()).unwrap();
    port
});

/// Makes an empty database, and returns its URL.
pub fn new_postgres_database() -> String {
    let name = format!("test{}", Uuid::new_v4().simple());
    assert!(client("createdb", *PORT).args(["--template=template0", &name]).status().unwrap().success());
    format!("postgres://test@127.0.0.1:{}/{name}", *PORT)
}

fn start_server(folder: &Path) -> u16 {
    let port = free_port();
    let mut keeper = program("sh");
    keeper.args(["-c", KEEPER, &port.to_string(), &runner_id().to_string()]).current_dir(folder);
    keeper.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // It refuses to run as root.
    if fs::metadata("/proc/self").unwrap().uid() == 0 {
        chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        keeper.uid(NOBODY).gid(NOBODY).env_remove("TMPDIR");
    }
    let mut keeper = keeper.process_group(0).spawn().unwrap();
    wait_until("PostgreSQL is ready", || {
        assert!(keeper.try_wait().unwrap().is_none(), "PostgreSQL didn't start. Is it installed?");
        is_ready(port)
    });
    port
}

fn is_ready(port: u16) -> bool {
    // With no time limit, a busy machine is not taken for a dead server.
    client("pg_isready", port).arg("--timeout=0").status().unwrap().success()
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
