//! Finding the file in a model's reply, past the prose, path lines and fences around it.

use frontagent_mcp_kit::edit::{Edit, apply_edits};

use crate::limits::LEAST_GUARDED_LINES;

const DIVIDER: &str = "=======";

/// Edits go to the first of `bases` that takes them. The error is a sentence for the model.
pub(super) fn file_in(reply: &str, path: &str, bases: &[&str]) -> Result<String, String> {
    let lines: Vec<_> = reply.lines().collect();
    if !has_edits(reply) {
        return whole_file(&lines, path);
    }
    let blocks = edit_blocks(&lines)?;
    if let ([[divider, content @ ..]], []) = (&blocks[..], bases)
        && is_marker(divider, '=', "")
    {
        return Ok(joined(content));
    }
    let mut fault = "the file is new, so send all of it in one fenced block".to_owned();
    for base in bases {
        match apply_blocks(base, &blocks) {
            Ok(edited) => return Ok(edited),
            Err(why) => fault = why,
        }
    }
    Err(fault)
}

pub(super) fn has_edits(reply: &str) -> bool {
    reply.lines().any(|line| is_marker(line, '<', "SEARCH"))
}

/// A model that means to add a rule or a function often sends only that, as if it were the file.
pub(super) fn drops_over_half(old: &str, new: &str) -> bool {
    let lines_of = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    old.lines().count() >= LEAST_GUARDED_LINES && lines_of(new) * 2 < lines_of(old)
}

fn is_marker(line: &str, sign: char, word: &str) -> bool {
    let rest = line.trim().trim_start_matches(sign);
    line.trim().len() - rest.len() >= 5 && rest.trim() == word
}

fn joined(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// Returns the lines between the SEARCH and the REPLACE of each edit.
fn edit_blocks<'a>(mut lines: &'a [&'a str]) -> Result<Vec<&'a [&'a str]>, String> {
    let mut blocks = Vec::new();
    while let Some(start) = lines.iter().position(|line| is_marker(line, '<', "SEARCH")) {
        let rest = &lines[start + 1..];
        let end = rest.iter().position(|line| is_marker(line, '>', "REPLACE"));
        let end = end.ok_or("an edit lacks its >>>>>>> REPLACE line")?;
        blocks.push(&rest[..end]);
        lines = &rest[end + 1..];
    }
    Ok(blocks)
}

fn apply_blocks(base: &str, blocks: &[&[&str]]) -> Result<String, String> {
    let mut text = base.to_owned();
    for (index, block) in blocks.iter().enumerate() {
        text = apply_block(&text, block)
            .map_err(|why| format!("in block {} of {}, {why}", index + 1, blocks.len()))?;
    }
    Ok(text)
}

fn apply_block(text: &str, block: &[&str]) -> Result<String, String> {
    // Markdown underlines a heading as a block is divided. The divider is the last one before which all matches.
    let mut dividers: Vec<_> = (0..block.len()).rev().filter(|at| is_marker(block[*at], '=', "")).collect();
    if dividers.iter().any(|at| block[*at].trim() == DIVIDER) {
        dividers.retain(|at| block[*at].trim() == DIVIDER);
    }
    let mut fault = "there is no ======= line".to_owned();
    for at in dividers {
        let (old, new) = (&block[..at], &block[at + 1..]);
        // The old text may end in the middle of a line, or at the end of a file that lacks its last break.
        for (old_text, new_text) in [(joined(old), joined(new)), (old.join("\n"), new.join("\n"))] {
            match apply_edits(text, &[Edit { old_text, new_text, replace_all: false }]) {
                Ok(edited) => return Ok(edited),
                Err(error) => fault = error.to_string(),
            }
        }
    }
    Err(fault)
}

struct Block<'a> {
    /// The fence's own line, and the last line of prose before it.
    label: String,
    language: &'a str,
    lines: &'a [&'a str],
}

/// A fence's length and what follows it.
fn fence(line: &str) -> Option<(usize, &str)> {
    let line = line.trim();
    let info = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
    (line.len() - info.len() >= 3 && !info.contains('`')).then(|| (line.len() - info.len(), info.trim()))
}

fn whole_file(lines: &[&str], path: &str) -> Result<String, String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_prose = name.ends_with(".md") || name.ends_with(".mdx");
    let blocks = blocks(lines, is_prose)?;
    let is_shell = |block: &Block| {
        ["sh", "bash", "shell", "console"].contains(&block.language) && !name.ends_with(".sh")
    };
    let is_code = |block: &Block| is_prose && !["", "md", "markdown", "mdx"].contains(&block.language);
    let is_named = |block: &Block| {
        block.label.contains(name) || block.lines.first().is_some_and(|line| is_path_line(line, path))
    };
    // A usage example after the file is the usual second block, and is shorter.
    let best = blocks
        .iter()
        .filter(|block| !is_shell(block) && !is_code(block))
        .max_by_key(|block| (is_named(block), block.lines.len()));
    let is_bare_module = blocks.is_empty()
        && frontagent_guard::Guard::sees_imports(path)
        && lines.iter().any(|line| line.starts_with("export "));
    let body = match best {
        Some(block) => block.lines,
        None if is_bare_module => lines,
        None => return Err("the reply holds no fenced block with the file".to_owned()),
    };
    let body = if body.first().is_some_and(|line| is_path_line(line, path)) && !is_prose {
        &body[1..]
    } else {
        body
    };
    let text = joined(body).trim_start_matches('\n').to_owned();
    if text.trim().is_empty() { Err("the reply's code block is empty".to_owned()) } else { Ok(text) }
}

/// A Markdown parser would end a block at the first fence inside it, where models nest fences of the same length.
fn blocks<'a>(lines: &'a [&'a str], is_prose: bool) -> Result<Vec<Block<'a>>, String> {
    let (mut blocks, mut from) = (Vec::new(), 0);
    while let Some((open, (length, info))) = (from..lines.len()).find_map(|at| Some((at, fence(lines[at])?)))
    {
        let inner = (open + 1..lines.len())
            .filter_map(|at| Some((at, fence(lines[at]).filter(|(own, _)| *own >= length)?.1)));
        let inner: Vec<_> = inner.collect();
        let close = if is_prose {
            // Markdown holds fences of its own, which come in pairs.
            inner.last().filter(|(_, info)| info.is_empty() && inner.len() % 2 == 1)
        } else {
            let mut depth = 1;
            inner.iter().find(|(_, info)| {
                depth += if info.is_empty() { -1 } else { 1 };
                depth == 0
            })
        };
        let (close, _) = close.ok_or("the code block never closes, so the file may be cut off")?;
        let before = lines[from..open].iter().rfind(|line| !line.trim().is_empty()).unwrap_or(&"");
        let language = info.split([' ', ':']).next().unwrap_or_default();
        blocks.push(Block { label: format!("{before} {info}"), language, lines: &lines[open + 1..*close] });
        from = close + 1;
    }
    Ok(blocks)
}

/// The file's path and nothing else, bare or as a comment.
fn is_path_line(line: &str, path: &str) -> bool {
    let bare = line.trim_matches(|c: char| " /*#<>!-:".contains(c)).trim_start_matches("./");
    bare == path || Some(bare) == path.rsplit('/').next()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::prompt::text::code_block;

    const CODE: &str = "export const a = 1\nexport const b = 2\n";

    #[test]
    fn only_the_file_is_taken() {
        for reply in [
            format!("Sure!\n\nsrc/a.ts\n```ts\n{CODE}```\nHope that helps."),
            format!("```typescript\n// src/a.ts\n\n{CODE}```"),
            format!("```sh\nnpm i\nnpm test\nnpm start\n```\n```ts\n{CODE}```\nUse it:\n```ts\na + b\n```"),
            format!("**b.ts**\n```ts\n1\n2\n3\n```\n**a.ts**\n~~~ts\n{CODE}~~~").replace('\n', "\r\n"),
            CODE.to_owned(),
        ] {
            assert_eq!(file_in(&reply, "src/a.ts", &[]).as_deref(), Ok(CODE), "{reply}");
        }
    }

    #[test]
    fn markdown_keeps_its_own_fences() {
        let page = "# Use\n```sh\nnpm i\n```\nThen:\n```\nrun\n```\nDone.\n";
        assert_eq!(file_in(&format!("Here:\n```md\n{page}```\nBye"), "README.md", &[]).as_deref(), Ok(page));
        assert!(file_in(&format!("```md\n{page}"), "README.md", &[]).is_err());
    }

    #[test]
    fn a_reply_without_a_whole_file_is_refused() {
        for reply in ["Done", "```ts\nexport const a = 1\n", "```ts\n```", "<<<<<<< SEARCH\na\n=======\nb\n"]
        {
            assert!(file_in(reply, "a.ts", &["a\n"]).is_err(), "{reply}");
        }
    }

    #[test]
    fn edits_apply_to_the_draft_or_else_the_file() {
        let reply = "```\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n```";
        assert_eq!(file_in(reply, "a.ts", &["draft\nold\n", "old\n"]).unwrap(), "draft\nnew\n");
        assert_eq!(file_in(reply, "a.ts", &["draft\n", "file\nold"]).unwrap(), "file\nnew\n");
    }

    #[test]
    fn an_edit_may_end_in_the_middle_of_a_line_or_hold_an_underlined_heading() {
        let edit = |old: &str, new: &str| format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n");
        let both = edit("let a = 1", "let a = 2") + &edit("f(a", "g(a");
        assert_eq!(file_in(&both, "a.ts", &["let a = 1\nf(a, b)\n"]).unwrap(), "let a = 2\ng(a, b)\n");
        for line in ["=====", "=======", "============"] {
            let [old, new] = ["Old", "New"].map(|word| format!("Title\n{line}\n{word} words"));
            assert_eq!(
                file_in(&edit(&old, &new), "a.md", &[&format!("{old}\n")]).unwrap(),
                format!("{new}\n")
            );
            assert_eq!(file_in(&edit("End", &new), "a.md", &["End\n"]).unwrap(), format!("{new}\n"));
        }
    }

    #[test]
    fn only_a_long_file_is_kept_from_shrinking() {
        let rules = |count: usize| "a { color: red }\n".repeat(count);
        assert!(drops_over_half(&rules(20), &rules(9)));
        assert!(!drops_over_half(&rules(20), &rules(10)) && !drops_over_half(&rules(19), &rules(1)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_survives_its_fence(text in "x\n((```|````ts|`|é| |y){0,3}\n){0,8}z\n", path in "a\\.(ts|md)") {
            prop_assert_eq!(file_in(&format!("Here it is:\n{}\nEnjoy.", code_block(&path, &text)), &path, &[]), Ok(text));
        }
    }
}
