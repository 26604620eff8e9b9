use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::Reply;
use frontagent_mcp_kit::file::{Encoding, FileContent, ReadFile, content_hash};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::text::head;

use crate::Workspace;

pub(crate) fn read_file(workspace: &Workspace, args: ReadFile) -> anyhow::Result<Reply<FileContent>> {
    let place = workspace.roots.locate(&args.path)?;
    let (path, bytes) = (place.name(), place.read_existing()?);
    let hash = content_hash(&bytes);
    if args.encoding == Some(Encoding::Base64) {
        let most = PAGE_BYTES / 4 * 3;
        ensure!(bytes.len() <= most, "{path} has {} bytes; base64 is for files of up to {most}", bytes.len());
        let content = BASE64_STANDARD.encode(&bytes);
        let text = format!("{content}\n[hash {hash}]");
        return Ok(Reply::new(text, FileContent { path, content, hash, total_lines: 0, truncated: false }));
    }

    let text = str::from_utf8(&bytes).ok();
    let text = text.with_context(|| format!("{path} is not UTF-8 text. Read it with encoding base64"))?;
    let total_lines = text.lines().count();
    let (first, last) = (args.start_line.unwrap_or(1).max(1), args.end_line.unwrap_or(usize::MAX));
    ensure!(first <= total_lines.max(1), "{path} has only {total_lines} lines");
    ensure!(first <= last, "endLine {last} is before startLine {first}");

    let (mut content, mut more) = (String::new(), None);
    for (line, number) in text.split_inclusive('\n').zip(1..=last).skip(first - 1) {
        if content.len() + line.len() <= PAGE_BYTES {
            content.push_str(line);
        } else if content.is_empty() {
            content.push_str(head(line, PAGE_BYTES));
            more = Some(format!(
                "line {number} is cut from {} bytes; look inside it with search_code",
                line.len()
            ));
            break;
        } else {
            more = Some(format!("continue with startLine {number}"));
            break;
        }
    }
    let note = more.as_ref().map(|more| format!("; {more}")).unwrap_or_default();
    let text = format!("{content}\n[{total_lines} lines; hash {hash}{note}]");
    Ok(Reply::new(text, FileContent { path, content, hash, total_lines, truncated: more.is_some() }))
}
