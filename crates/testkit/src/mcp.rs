//! An MCP client on bare JSON-RPC, so that it shares no code, and no mistake, with the servers.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::{Footprint, PATIENCE, Project, binary, processes};

pub struct McpClient {
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    last_id: u64,
    responses: HashMap<u64, Value>,
    /// What the user answers when the server asks: `accept` or `decline`.
    pub answer: &'static str,
    pub questions: Vec<String>,
    /// The params of each progress notification.
    pub progress: Vec<Value>,
}

pub struct ToolResult {
    pub text: String,
    pub typed: Value,
    pub is_error: bool,
    pub images: Vec<Value>,
}

impl McpClient {
    pub fn start(server: &str, project: &Project, args: &[&str]) -> Self {
        Self::start_with(server, project, args, &[])
    }

    pub fn start_with(server: &str, project: &Project, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(server, project, args, variables);
        client.initialize("2025-06-18", json!({}));
        client
    }

    /// The message of a server that must refuse to start.
    pub fn refusal(server: &str, project: &Project, args: &[&str], variables: &[(&str, &str)]) -> String {
        let output =
            project.command(binary(server)).args(args).envs(variables.iter().copied()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Starts the server, and says nothing to it yet.
    pub fn spawn(server: &str, project: &Project, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = project.command(binary(server));
        command.args(args).envs(variables.iter().copied()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (lines, output) = channel();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
        });
        let input = server.stdin.take();
        Self {
            server,
            input,
            output,
            last_id: 0,
            responses: HashMap::new(),
            answer: "decline",
            questions: Vec::new(),
            progress: Vec::new(),
        }
    }

    pub fn initialize(&mut self, revision: &str, capabilities: Value) -> Value {
        let client = json!({ "name": "test", "version": "1" });
        let params =
            json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": client });
        let result = self.request("initialize", params);
        self.notify("notifications/initialized", json!({}));
        result
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.result_of(id)
    }

    /// A request of revision 2026-07-28, which has no handshake and says everything each time.
    pub fn stateless_request(&mut self, method: &str, mut params: Value, capabilities: Value) -> Value {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        });
        self.request(method, params)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({ "method": method, "params": params }));
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"].as_array().unwrap().clone()
    }

    /// Starts a call, for [`Self::finish`].
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    pub fn finish(&mut self, id: u64) -> ToolResult {
        let result = self.result_of(id);
        let parts = || result["content"].as_array().unwrap().iter();
        ToolResult {
            text: parts().filter_map(|part| part["text"].as_str()).collect(),
            images: parts().filter(|part| part["type"] == "image").cloned().collect(),
            typed: result["_meta"]["frontagent/result"].clone(),
            is_error: result["isError"] == true,
        }
    }

    /// A call that must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> ToolResult {
        let id = self.begin(tool, arguments);
        let result = self.finish(id);
        assert!(!result.is_error, "{tool} failed: {}", result.text);
        result
    }

    /// A call that must fail.
    #[track_caller]
    pub fn fail(&mut self, tool: &str, arguments: Value) -> ToolResult {
        let id = self.begin(tool, arguments);
        let result = self.finish(id);
        assert!(result.is_error, "{tool} succeeded: {}", result.text);
        result
    }

    /// Closes the server's stdin, and insists on a clean exit.
    pub fn close(mut self) {
        self.input = None;
        assert!(self.server.wait().unwrap().success());
    }

    pub fn terminate(mut self) {
        processes::signal("TERM", &self.server.id().to_string());
        assert!(self.server.wait().unwrap().success());
    }

    /// Gives the server no chance to clean up.
    pub fn kill(mut self) {
        self.server.kill().unwrap();
    }

    pub fn footprint(&self) -> Footprint {
        processes::footprint(self.server.id())
    }

    /// Kills the server's descendants whose command lines hold `part`.
    pub fn kill_descendants(&self, part: &str) {
        processes::kill_descendants(self.server.id(), part);
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.input.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn result_of(&mut self, id: u64) -> Value {
        loop {
            if let Some(mut response) = self.responses.remove(&id) {
                assert!(response["error"].is_null(), "{response}");
                return response["result"].take();
            }
            let line = self.output.recv_timeout(PATIENCE).expect("an answer from the server");
            let message: Value = serde_json::from_str(&line).expect("only MCP on stdout");
            match message["method"].as_str() {
                Some("elicitation/create") => {
                    self.questions.push(message["params"]["message"].as_str().unwrap().to_owned());
                    self.write(
                        json!({ "id": message["id"], "result": { "action": self.answer, "content": {} } }),
                    );
                }
                Some("notifications/progress") => self.progress.push(message["params"].clone()),
                Some(_) => {}
                None => drop(self.responses.insert(message["id"].as_u64().unwrap(), message)),
            }
        }
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        self.input = None;
        let _ = self.server.wait();
    }
}
