//! Cutting a file into passages. Each kind of file rates the place before each line, and the best place within
//! reach is taken. The `text-splitter` crate gives no headings for a passage, and needs a compiled grammar for each
//! language to keep a comment with its declaration.

mod code;
mod markdown;

use crate::limits::{MAX_PASSAGE_BYTES, MIN_CODE_PASSAGE_BYTES};
use crate::passage::{Passage, Source, extension};

/// How good a place is to begin a passage. The least is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    /// A heading or a top-level declaration.
    Section,
    /// A paragraph, a list item or a member, at this depth.
    Block(usize),
    Line,
    /// It would part a heading or a comment from what that is about.
    Poor,
}

pub(crate) fn is_markdown(path: &str) -> bool {
    matches!(extension(path).as_str(), "md" | "mdx" | "markdown" | "mdc")
}

pub(crate) fn is_prose(path: &str) -> bool {
    is_markdown(path) || matches!(extension(path).as_str(), "txt" | "rst" | "adoc" | "")
}

/// `text` has no other line break than `\n`.
pub(crate) fn passages(source: Source, path: &str, text: &str) -> Vec<Passage> {
    let lines: Vec<_> = text.split('\n').collect();
    let (cuts, outline, least) = if is_markdown(path) {
        let (cuts, outline) = markdown::read(text, &lines);
        (cuts, outline, 0)
    } else {
        (code::cuts(&lines), markdown::Outline::default(), MIN_CODE_PASSAGE_BYTES)
    };
    let is_filled = |at: &usize| !lines[*at].trim().is_empty();
    let (mut passages, mut next) = (Vec::new(), 0);
    while let Some(first) = (next..lines.len()).find(is_filled) {
        next = end_of_passage(&lines, &cuts, first, least);
        let last = (first..next).rfind(is_filled).unwrap_or(first);
        passages.extend(pieces(&lines[first..=last].join("\n")).map(|text| Passage {
            source,
            path: path.to_owned(),
            start_line: first + 1,
            end_line: last + 1,
            headings: outline.above(last),
            text: text.to_owned(),
        }));
    }
    passages
}

/// The line after its last.
fn end_of_passage(lines: &[&str], cuts: &[Cut], first: usize, least: usize) -> usize {
    let (mut bytes, mut best) = (lines[first].len(), (Cut::Poor, first + 1));
    for at in first + 1..lines.len() {
        if cuts[at] == Cut::Section && bytes >= least {
            return at;
        }
        if cuts[at] <= best.0 {
            best = (cuts[at], at);
        }
        bytes += 1 + lines[at].len();
        if bytes > MAX_PASSAGE_BYTES {
            return best.1;
        }
    }
    lines.len()
}

/// More than one only for a single line that is too long, such as a paragraph with no line breaks.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let reach = &text[..text.floor_char_boundary(MAX_PASSAGE_BYTES)];
        let after =
            |marks: &[&str]| marks.iter().filter_map(|mark| Some(reach.rfind(mark)? + mark.len())).max();
        let pause =
            after(&[". ", "。", "；"]).filter(|at| *at > reach.len() / 2).or_else(|| after(&[" ", "，"]));
        let (piece, rest) = text.split_at(pause.filter(|_| reach.len() < text.len()).unwrap_or(reach.len()));
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn outline(path: &str, text: &str) -> Vec<(usize, usize, String)> {
        let passages = passages(Source::Knowledge, path, text);
        passages
            .into_iter()
            .map(|found| (found.start_line, found.end_line, found.headings.join("/")))
            .collect()
    }

    #[test]
    fn markdown_is_cut_at_its_headings_and_nowhere_that_only_looks_like_one() {
        let text = "---\ntitle: Guide\n---\n# Forms\n\n## The `Field`\n\nText.\n\n```sh\n# no heading\n```\n\nErrors\n------\nMore.\n\n# Tables\nRows.\n";
        let expected = [(1, 12, "Forms/The Field"), (14, 16, "Forms/Errors"), (18, 19, "Tables")];
        assert_eq!(
            outline("a.MD", text),
            expected.map(|(first, last, title)| (first, last, title.to_owned()))
        );
    }

    #[test]
    fn a_long_section_is_cut_between_blocks() {
        let block = format!("```js\n{}```\n\n", "call(something, twenty);\n\n".repeat(25));
        let found = passages(Source::Repo, "a.md", &format!("# Title\n\n{}", block.repeat(5)));
        assert_eq!(found.len(), 3);
        assert!(found.iter().all(|passage| passage.text.ends_with("```") && passage.headings == ["Title"]));
    }

    #[test]
    fn code_is_cut_before_declarations_with_their_comments_and_a_long_class_before_members() {
        let body = |indent: &str| format!("{indent}  step(one, two, three);\n\n").repeat(20);
        let function =
            |name: &str| format!("/**\n * About {name}.\n */\nexport function {name}() {{\n{}}}\n", body(""));
        let method = |name: &str| format!("  @logged\n  {name}() {{\n{}  }}\n\n", body("  "));
        let class = format!("class C {{\n{}}}\n", ["x", "y", "z"].map(method).concat());
        let found = passages(Source::Repo, "a.ts", &[function("a"), function("b"), class].concat());
        let starts: Vec<_> =
            found.iter().map(|passage| passage.text.lines().take(2).collect::<String>()).collect();
        assert_eq!(starts, ["/** * About a.", "/** * About b.", "class C {  @logged", "  @logged  z() {"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

        #[test]
        fn no_word_is_lost_and_each_passage_is_where_it_says(
            text in "(# |## |\n|\n\n|```|- |---|> |  |\\}|// |[a-z]{1,9} |[a-z 。汉]{300,900}){0,60}",
            path in "a\\.(md|ts)",
        ) {
            let (found, lines) = (passages(Source::Repo, &path, &text), text.split('\n').collect::<Vec<_>>());
            let bare = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(found.iter().map(|passage| bare(&passage.text)).collect::<String>(), bare(&text));
            for passage in found {
                prop_assert!(passage.text.len() <= MAX_PASSAGE_BYTES);
                prop_assert!(lines[passage.start_line - 1..passage.end_line].join("\n").contains(&passage.text));
            }
        }
    }
}
