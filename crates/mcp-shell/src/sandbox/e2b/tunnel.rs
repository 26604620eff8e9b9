//! A server in the sandbox, on a loopback port here. Each connection is the input and output of a process there.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use frontagent_mcp_kit::shell::TUNNEL_LOG_VARIABLE;
use regex::bytes::{Captures, Regex};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::api::Machine;
use super::process::{Heard, Script};

const CONNECT: &str = r#"exec 3<>"/dev/tcp/localhost/$0" || exit; cat <&0 >&3 & cat <&3; kill $!"#;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):((?:\x1b\[[0-9;]*m)?)([0-9]{1,5})")
        .expect("valid")
});

pub(super) struct Tunnels<'a> {
    machine: &'a Machine,
    /// The port here for each port there.
    ports: HashMap<Vec<u8>, u16>,
}

impl<'a> Tunnels<'a> {
    pub(super) fn new(machine: &'a Machine) -> Self {
        Self { machine, ports: HashMap::new() }
    }

    /// Opens a tunnel to each address that `output` names, and names the tunnel in its place.
    pub(super) async fn with_local_addresses(&mut self, output: &[u8]) -> anyhow::Result<Vec<u8>> {
        for port in ADDRESS.captures_iter(output).map(|found| found[2].to_vec()) {
            if !self.ports.contains_key(&port) {
                let listener = TcpListener::bind("127.0.0.1:0").await?;
                if let Some(log) = std::env::var_os(TUNNEL_LOG_VARIABLE) {
                    writeln!(File::options().append(true).open(log)?, "{}", listener.local_addr()?)?;
                }
                self.ports.insert(port.clone(), listener.local_addr()?.port());
                tokio::spawn(accept(listener, self.machine.clone(), String::from_utf8(port)?));
            }
        }
        let local = |found: &Captures| {
            [b"://127.0.0.1:", &found[1], self.ports[&found[2]].to_string().as_bytes()].concat()
        };
        Ok(ADDRESS.replace_all(output, local).into_owned())
    }
}

async fn accept(listener: TcpListener, machine: Machine, port: String) {
    while let Ok((connection, _)) = listener.accept().await {
        let (machine, port) = (machine.clone(), port.clone());
        tokio::spawn(async move { carry(connection, &machine, &port).await });
    }
}

async fn carry(mut connection: TcpStream, machine: &Machine, port: &str) -> anyhow::Result<()> {
    let script = Script { source: CONNECT, arguments: &[port], takes_input: true, ..Script::default() };
    let mut process = machine.start(script).await?;
    let ((mut reader, mut writer), id, mut buffer) = (connection.split(), process.id, vec![0; 64 * 1024]);
    let outward = async {
        while let Ok(length @ 1..) = reader.read(&mut buffer).await {
            machine.send(id, &buffer[..length]).await?;
        }
        machine.end(id).await;
        Ok(())
    };
    let inward = async {
        while let Heard::Output(bytes) = process.next().await? {
            writer.write_all(&bytes).await?;
        }
        Ok(())
    };
    tokio::select! { ended = outward => ended, ended = inward => ended }
}
