use std::io;

use anyhow::{Context, bail};
use frontagent_mcp_kit::Reply;
use frontagent_mcp_kit::file::{Match, Matches, SearchCode};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::text::shorten;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use ignore::overrides::OverrideBuilder;

use crate::Workspace;
use crate::limits::{DEFAULT_SEARCH_RESULTS, MAX_MATCH_LINE_BYTES};
use crate::walk::project_files;

pub(crate) fn search_code(workspace: &Workspace, args: SearchCode) -> anyhow::Result<Reply<Matches>> {
    let matcher = matcher(&args)?;
    let context = args.context_lines.unwrap_or(0).min(100);
    let mut searcher = SearcherBuilder::new()
        .binary_detection(BinaryDetection::quit(0))
        .before_context(context)
        .after_context(context)
        .build();
    let mut results = Results {
        matcher: matcher.as_ref(),
        limit: args.max_results.unwrap_or(DEFAULT_SEARCH_RESULTS),
        path: String::new(),
        text: String::new(),
        found: Matches::default(),
    };
    for root in workspace.roots.all() {
        let mut names = OverrideBuilder::new(&root.path);
        if let Some(glob) = &args.file_pattern {
            names.add(glob.trim_start_matches("./")).context("filePattern is not a valid glob")?;
        }
        let names = names.build()?;
        let files = project_files(&root.path).build().flatten();
        let files = files.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        for entry in files.filter(|entry| !names.matched(entry.path(), false).is_ignore()) {
            if results.found.truncated {
                break;
            }
            results.path = root.place(entry.path().strip_prefix(&root.path)?).name();
            match &matcher {
                // As with grep, a file that can't be read doesn't end the search.
                Some(matcher) => drop(searcher.search_path(matcher, entry.path(), &mut results)),
                None => drop(results.add(None, None)),
            }
        }
    }
    let note = match (results.found.truncated, results.text.is_empty()) {
        (true, _) => "[There are more. Narrow the search, or raise maxResults.]",
        (false, true) => "No matches.",
        (false, false) => "",
    };
    Ok(Reply::new(results.text + note, results.found))
}

fn matcher(args: &SearchCode) -> anyhow::Result<Option<RegexMatcher>> {
    let (text, literal) = match (&args.query, &args.pattern, &args.file_pattern) {
        (Some(query), None, _) => (query, true),
        (None, Some(pattern), _) => (pattern, false),
        (None, None, Some(_)) => return Ok(None),
        _ => bail!("Give one of query and pattern, or filePattern alone"),
    };
    let matcher = RegexMatcherBuilder::new()
        .fixed_strings(literal)
        .multi_line(true)
        .crlf(true)
        .line_terminator(Some(b'\n'))
        .build(text);
    Ok(Some(matcher.context("can't search for that")?))
}

struct Results<'a> {
    matcher: Option<&'a RegexMatcher>,
    limit: usize,
    path: String,
    text: String,
    found: Matches,
}

impl Results<'_> {
    /// Returns whether there is room for more.
    fn add(&mut self, line: Option<u64>, text: Option<String>) -> bool {
        self.found.truncated = self.found.matches.len() == self.limit || self.text.len() > PAGE_BYTES;
        if !self.found.truncated {
            let place =
                line.zip(text.as_ref()).map(|(line, text)| format!(":{line}:{text}")).unwrap_or_default();
            self.text.extend([&self.path, &place, "\n"]);
            self.found.matches.push(Match { path: self.path.clone(), line, text });
        }
        !self.found.truncated
    }

    /// The line, or of a very long one the part around the match.
    fn excerpt(&self, line: &[u8]) -> String {
        let at = self.matcher.and_then(|matcher| matcher.find(line).ok()?).map_or(0, |found| found.start());
        let start =
            if line.len() > MAX_MATCH_LINE_BYTES { at.saturating_sub(MAX_MATCH_LINE_BYTES / 3) } else { 0 };
        let part = &line[start..line.len().min(start + MAX_MATCH_LINE_BYTES + 4)];
        let lead = if start > 0 { "…" } else { "" };
        format!("{lead}{}", shorten(String::from_utf8_lossy(part).trim_end(), MAX_MATCH_LINE_BYTES))
    }
}

impl Sink for Results<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        Ok(self.add(found.line_number(), Some(self.excerpt(found.bytes()))))
    }

    fn context(&mut self, _: &Searcher, around: &SinkContext) -> io::Result<bool> {
        let line = around.line_number().unwrap_or_default();
        self.text.push_str(&format!("{}-{line}-{}\n", self.path, self.excerpt(around.bytes())));
        Ok(true)
    }
}
