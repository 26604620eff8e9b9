//! Quoting words for a shell, reading all that a command printed, and putting its failure into words.

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::shell::{CommandState, ReadOutput};
use frontagent_text::{shorten, tail};

use crate::limits::MAX_FAILURE_BYTES;

/// A new error may stand anywhere among thousands of old ones.
pub async fn whole_log(servers: &Servers, state: &CommandState) -> String {
    if state.next_offset.is_none() {
        return state.output.clone();
    }
    log_of(servers, &state.id).await
}

pub async fn log_of(servers: &Servers, id: &str) -> String {
    let mut log = String::new();
    let mut offset = Some(0);
    while offset.is_some() {
        let read = ReadOutput { id: id.to_owned(), offset, ..ReadOutput::default() };
        let Ok(page) = servers.call(read).await else { break };
        log.push_str(&page.typed.output);
        offset = page.typed.next_offset;
    }
    log
}

/// How a command failed, with the end of its output. `None` if it didn't.
pub fn failure(command: &str, state: &CommandState) -> Option<String> {
    let how = match state.exit_code {
        _ if state.timed_out => "timed out".to_owned(),
        None | Some(0) => return None,
        Some(code) => format!("exited with {code}"),
    };
    let output: Vec<_> = state.output.lines().filter(|line| !is_noise(line)).collect();
    let output = output.join("\n");
    let end = tail(&output, MAX_FAILURE_BYTES - 1_000);
    // The cause often stands above pages of detail.
    let (start, mut end) = output.split_at(output.len() - end.len());
    if !start.is_empty()
        && let Some((_, whole_lines)) = end.split_once('\n')
    {
        end = whole_lines;
    }
    let causes = start.lines().filter(|line| line.to_lowercase().contains("error")).take(3);
    let causes: String = causes.map(|line| format!("{}\n", shorten(line.trim(), 250))).collect();
    Some(
        format!("`{command}` {how}\n{causes}{}{end}", if start.is_empty() { "" } else { "…\n" })
            .trim_end()
            .to_owned(),
    )
}

/// Empty lines, the frames of packages, and the size of each file that a bundler has written.
fn is_noise(line: &str) -> bool {
    let is_frame =
        line.trim_start().starts_with("at ") && (line.contains("node_modules") || line.contains("node:"));
    line.trim().is_empty() || is_frame || line.contains(" kB │ ")
}

/// A file's path as one word of a shell line. A name that starts with a dash must not become a flag.
pub fn as_argument(path: &str) -> String {
    quoted(&if path.starts_with('-') { format!("./{path}") } else { path.to_owned() })
}

/// `text` as one word of a shell line, whatever it holds.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_failure_keeps_its_cause_and_its_own_frames_and_drops_the_noise() {
        let cause = "Error: 404 /cover.jpg\n    at load (src/page.js:3:1)";
        let output =
            format!("dist/a.js  1.15 kB │ gzip: 0.64 kB\n\n{cause}\n    at run (node:internal/a:1:1)");
        let state = json!({ "id": "1", "running": false, "exitCode": 1, "timedOut": false, "output": output, "ports": [] });
        let told = failure("vite build", &serde_json::from_value(state).unwrap());
        assert_eq!(told.unwrap(), format!("`vite build` exited with 1\n{cause}"));
    }
}
