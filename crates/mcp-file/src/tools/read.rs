use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::file::{Encoding, FileContent, ReadFile, content_hash};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::masking::Masked;
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::count;
use imagesize::ImageType;

use crate::Workspace;
use crate::limits::{MAX_HASHED_BYTES, MAX_IMAGE_BYTES, MAX_IMAGE_SIDE};

/// Some of a file, and how to ask for what follows.
struct Page {
    content: String,
    next: Option<String>,
}

pub(crate) fn read_file(workspace: &Workspace, args: ReadFile, _: &Call) -> Outcome<FileContent> {
    let place = workspace.roots.locate(&args.path)?;
    let path = place.name();
    ensure!(!place.is_in_snapshots(), "{path} belongs to a snapshot. See it with a dry run of rollback");
    let (mut file, size) = place.open_existing()?;
    let is_secret = workspace.hides_as(&args.path, &place);
    ensure!(!is_secret || size <= MAX_HASHED_BYTES, "{path} may hold secrets, and is too large to hide them");
    let mut result =
        FileContent { path, content: String::new(), hash: None, total_lines: None, truncated: false };
    let mut facts = Vec::new();
    let page = if size > MAX_HASHED_BYTES {
        facts.push(format!("{size} bytes"));
        page(BufReader::with_capacity(1 << 20, file), size, &args)
    } else {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let hash = result.hash.insert(content_hash(&bytes)).clone();
        if is_secret {
            bytes = Masked::of(&result.path, &bytes).text().into();
            facts.push(
                "values are hidden, and each <hidden:…> that an edit leaves keeps its value".to_owned(),
            );
        }
        if let (None, Some(media_type)) = (args.encoding, media_type(&bytes)) {
            return image(result, media_type, &bytes);
        }
        let lines = bytes.split_inclusive(|byte| *byte == b'\n').count();
        result.total_lines = Some(lines);
        facts.extend([count(lines, "line"), format!("hash {hash}")]);
        page(Cursor::new(&bytes), bytes.len() as u64, &args)
    };
    let Page { content, next } = page.with_context(|| format!("Can't read {}", result.path))?;
    result.truncated = next.is_some();
    facts.extend(next);
    Ok(Reply::new(format!("{content}\n[{}]", facts.join("; ")), FileContent { content, ..result }))
}

fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match imagesize::image_type(bytes).ok().filter(|_| str::from_utf8(bytes).is_err())? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Gif => Some("image/gif"),
        ImageType::Webp => Some("image/webp"),
        _ => None,
    }
}

fn image(result: FileContent, media_type: &'static str, bytes: &[u8]) -> Outcome<FileContent> {
    let size = imagesize::blob_size(bytes).with_context(|| format!("{} is a damaged image", result.path))?;
    let facts = format!("{media_type}, {}×{}, {} bytes", size.width, size.height, bytes.len());
    // A model's provider refuses a larger one, and with it the rest of the conversation.
    ensure!(
        bytes.len() <= MAX_IMAGE_BYTES && size.width.max(size.height) <= MAX_IMAGE_SIDE,
        "{} ({facts}) is over {MAX_IMAGE_BYTES} bytes or {MAX_IMAGE_SIDE} pixels a side. Make a smaller copy",
        result.path
    );
    let text = format!("[{facts}; hash {}]", result.hash.as_deref().unwrap_or_default());
    Ok(Reply::new(text, result).with_image(media_type, BASE64_STANDARD.encode(bytes)))
}

fn page(mut file: impl BufRead + Seek, size: u64, args: &ReadFile) -> anyhow::Result<Page> {
    let (first, last) = (args.start_line.unwrap_or(1).max(1), args.end_line.unwrap_or(usize::MAX));
    ensure!(first <= last, "endLine {last} is before startLine {first}");
    let offset = args.offset.unwrap_or_default();
    ensure!(offset == 0 || first == 1, "give startLine or offset, not both");
    ensure!(offset <= size, "it has only {size} bytes");
    file.seek(SeekFrom::Start(offset))?;
    for passed in 1..first {
        let lines = passed - usize::from(file.skip_until(b'\n')? == 0);
        ensure!(!file.fill_buf()?.is_empty(), "it has only {}", count(lines, "line"));
    }

    let (start, in_base64) = (file.stream_position()?, args.encoding == Some(Encoding::Base64));
    let mut bytes = Vec::new();
    file.take(if in_base64 { PAGE_BYTES / 4 * 3 } else { PAGE_BYTES } as u64).read_to_end(&mut bytes)?;
    let line_ends = bytes.iter().zip(1..).filter(|(byte, _)| **byte == b'\n').map(|(_, end)| end);
    let line_ends: Vec<usize> = line_ends.take(last - first + 1).collect();
    let has_last_line = line_ends.len() == last - first + 1;
    let is_cut = !has_last_line && start + (bytes.len() as u64) < size;
    let by_lines = line_ends.last().filter(|_| has_last_line || is_cut && !in_base64 && offset == 0);
    bytes.truncate(by_lines.copied().unwrap_or(bytes.len()));

    let content = if in_base64 { BASE64_STANDARD.encode(&bytes) } else { text(&mut bytes, is_cut)? };
    let next = match by_lines {
        Some(_) => format!("continue with startLine {}", first + line_ends.len()),
        None => {
            format!("continue with offset {}, or look inside with search_code", start + bytes.len() as u64)
        }
    };
    Ok(Page { content, next: is_cut.then_some(next) })
}

/// Drops from `bytes` a character that the page's end has cut in two.
fn text(bytes: &mut Vec<u8>, is_cut: bool) -> anyhow::Result<String> {
    if let Err(error) = str::from_utf8(bytes)
        && is_cut
        && error.error_len().is_none()
    {
        bytes.truncate(error.valid_up_to());
    }
    // An offset may point into a character too.
    let start = bytes.iter().take(3).take_while(|byte| **byte & 0xc0 == 0x80).count();
    match str::from_utf8(&bytes[start..]) {
        Ok(text) if !text.contains('\0') => Ok(text.to_owned()),
        _ => bail!("it is not UTF-8 text. Read it with encoding base64"),
    }
}
