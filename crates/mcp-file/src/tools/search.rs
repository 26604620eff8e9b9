use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::file::{Match, Matches, SearchCode};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::masking::Masked;
use frontagent_mcp_kit::{Call, Outcome, Reply, locked};
use frontagent_text::shorten;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use ignore::WalkState;
use ignore::overrides::{Override, OverrideBuilder};

use crate::Workspace;
use crate::limits::{
    DEFAULT_SEARCH_RESULTS, MAX_CONTEXT_LINES, MAX_MATCH_LINE_BYTES, MAX_SEARCHED_LINE_BYTES,
};
use crate::roots::Place;
use crate::walk::project_files;

pub(crate) fn search_code(workspace: &Workspace, args: SearchCode, call: &Call) -> Outcome<Matches> {
    let starts = match &args.path {
        Some(path) => vec![workspace.roots.locate(path)?],
        None => workspace.roots.all().iter().map(|root| root.place("")).collect(),
    };
    let limit = args.max_results.unwrap_or(DEFAULT_SEARCH_RESULTS).clamp(1, PAGE_BYTES / 8);
    let search = Search {
        matcher: matcher(&args)?,
        workspace,
        args: &args,
        limit,
        first: Mutex::default(),
        unread: Mutex::default(),
    };
    for start in &starts {
        ensure!(start.absolute().exists(), "{} doesn't exist", start.name());
        ensure!(
            !start.is_in_snapshots(),
            "{} belongs to the snapshots, which can't be searched",
            start.name()
        );
        search.walk(start, call)?;
    }

    let (mut text, mut found) = (String::new(), Matches::default());
    for (path, lines) in &locked(&search.first).files {
        let path = path.to_string_lossy();
        for Line { number, excerpt, is_match } in lines {
            found.truncated |= *is_match && found.matches.len() == limit || text.len() > PAGE_BYTES;
            if found.truncated {
                break;
            }
            let mark = if *is_match { ':' } else { '-' };
            let place = number.map(|number| format!("{mark}{number}{mark}{excerpt}")).unwrap_or_default();
            text.extend([&path, place.as_str(), "\n"]);
            let hit =
                || Match { path: path.to_string(), line: *number, text: number.map(|_| excerpt.clone()) };
            found.matches.extend(is_match.then(hit));
        }
    }
    let note = match (found.truncated, text.is_empty(), &args.file_pattern) {
        (true, ..) if text.len() > PAGE_BYTES => {
            "[There are more. Narrow the search with path or filePattern.]"
        }
        (true, ..) => "[There are more. Narrow the search, or raise maxResults.]",
        (_, true, Some(glob)) if !glob.contains('*') => {
            "No matches. For part of a name or a folder, use * or **."
        }
        (_, true, Some(_)) if args.path.is_none() => {
            "No matches. To search a folder that git ignores, give it as path."
        }
        (_, true, _) => "No matches.",
        _ => "",
    };
    text += note;
    let unread = locked(&search.unread);
    if let Some((path, why)) = unread.first_key_value() {
        text += &format!(
            "\n[Files not searched to their end: {}. The first is {}: {why}]",
            unread.len(),
            path.display()
        );
    }
    Ok(Reply::new(text, found))
}

fn matcher(args: &SearchCode) -> anyhow::Result<Option<RegexMatcher>> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let (text, literal) = match (given(&args.query), given(&args.pattern), given(&args.file_pattern)) {
        (Some(query), None, _) => (query, true),
        (None, Some(pattern), _) => (pattern, false),
        (None, None, Some(_)) => return Ok(None),
        _ => bail!("Give one of query and pattern, or filePattern alone"),
    };
    ensure!(!text.contains('\n'), "Lines are searched one by one. Give one line of that text");
    let matcher = RegexMatcherBuilder::new()
        .fixed_strings(literal)
        .case_insensitive(args.ignore_case)
        .multi_line(true)
        .crlf(true)
        .line_terminator(Some(b'\n'))
        .build(&text);
    Ok(Some(matcher.context("can't search for that")?))
}

struct Search<'a> {
    workspace: &'a Workspace,
    args: &'a SearchCode,
    matcher: Option<RegexMatcher>,
    limit: usize,
    first: Mutex<FirstFiles>,
    unread: Mutex<BTreeMap<PathBuf, io::Error>>,
}

/// The files that come first by name and just overfill the result, so that it is the same on every run.
#[derive(Default)]
struct FirstFiles {
    files: BTreeMap<PathBuf, Vec<Line>>,
    matches: usize,
}

struct Line {
    /// Absent where the file matched by its name.
    number: Option<u64>,
    excerpt: String,
    is_match: bool,
}

impl Search<'_> {
    fn walk(&self, start: &Place, call: &Call) -> anyhow::Result<()> {
        let names = self.names(&start.root.path)?;
        let context = self.args.context_lines.unwrap_or(0).min(MAX_CONTEXT_LINES);
        let given = self.args.path.as_deref().unwrap_or_default();
        let is_in_own_folder = start.absolute().iter().any(|name| name.eq_ignore_ascii_case(".frontagent"));
        project_files(&start.absolute()).build_parallel().run(|| {
            let mut searcher = SearcherBuilder::new()
                .binary_detection(BinaryDetection::quit(0))
                .heap_limit(Some(MAX_SEARCHED_LINE_BYTES))
                .before_context(context)
                .after_context(context)
                .build();
            let names = &names;
            Box::new(move |entry| {
                if let Ok(entry) = entry
                    && entry.file_type().is_some_and(|kind| kind.is_file())
                    && !names.matched(entry.path(), false).is_ignore()
                    && let Some(place) = self.workspace.roots.holding(entry.path())
                    // With no path, a root inside this one has been searched already.
                    && (self.args.path.is_some() || place.root.path == start.root.path)
                    && (!is_in_own_folder || !place.is_in_snapshots())
                {
                    self.visit(&mut searcher, &place, self.workspace.hides_as(given, &place));
                }
                if call.is_cancelled() { WalkState::Quit } else { WalkState::Continue }
            })
        });
        Ok(())
    }

    fn names(&self, root: &Path) -> anyhow::Result<Override> {
        let mut names = OverrideBuilder::new(root);
        names.case_insensitive(self.args.ignore_case)?;
        if let Some(glob) = &self.args.file_pattern {
            let globs = if glob.contains('{') { vec![glob.as_str()] } else { glob.split(',').collect() };
            for glob in globs.into_iter().map(str::trim).filter(|glob| !glob.is_empty()) {
                let glob = glob
                    .strip_prefix(&*root.to_string_lossy())
                    .filter(|_| glob.starts_with('/'))
                    .unwrap_or(glob);
                let glob = glob.trim_start_matches("./");
                // Routers name folders `[slug]`, which a glob would take for one of four letters.
                names
                    .add(&glob.replace('[', "\\[").replace(']', "\\]"))
                    .context("filePattern is not a valid glob")?;
                drop(names.add(glob));
            }
        }
        Ok(names.build()?)
    }

    fn visit(&self, searcher: &mut Searcher, place: &Place, is_secret: bool) {
        let name = PathBuf::from(place.name());
        if locked(&self.first).is_full_before(&name, self.limit) {
            return;
        }
        let lines = match &self.matcher {
            None => vec![Line { number: None, excerpt: String::new(), is_match: true }],
            Some(matcher) => {
                let mut hits = Hits { matcher, lines: Vec::new(), wanted: self.limit + 1 };
                let searched = if is_secret {
                    // Even whether a pattern matches would tell of a value.
                    place.read_existing().map_err(io::Error::other).and_then(|bytes| {
                        let masked = Masked::of(&place.name(), &bytes);
                        searcher.search_slice(matcher, masked.text().as_bytes(), &mut hits)
                    })
                } else {
                    searcher.search_path(matcher, place.absolute(), &mut hits)
                };
                // As with grep, a file that can't be read doesn't end the search.
                if let Err(why) = searched {
                    locked(&self.unread).insert(name.clone(), why);
                }
                hits.lines
            }
        };
        if !lines.is_empty() {
            locked(&self.first).add(name, lines, self.limit);
        }
    }
}

impl FirstFiles {
    fn is_full_before(&self, name: &Path, limit: usize) -> bool {
        self.matches > limit && self.files.last_key_value().is_some_and(|(last, _)| **last < *name)
    }

    fn add(&mut self, name: PathBuf, lines: Vec<Line>, limit: usize) {
        let matches = |lines: &[Line]| lines.iter().filter(|line| line.is_match).count();
        self.matches += matches(&lines);
        self.matches -= self.files.insert(name, lines).map_or(0, |again| matches(&again));
        while let Some(last) =
            self.files.last_entry().filter(|last| self.matches - matches(last.get()) > limit)
        {
            self.matches -= matches(&last.remove());
        }
    }
}

struct Hits<'a> {
    matcher: &'a RegexMatcher,
    lines: Vec<Line>,
    wanted: usize,
}

impl Hits<'_> {
    /// Keeps the line, or of a very long one the part around the match.
    fn keep(&mut self, number: Option<u64>, line: &[u8], is_match: bool) {
        let found =
            (line.len() > MAX_MATCH_LINE_BYTES).then(|| self.matcher.find(line).ok().flatten()).flatten();
        let start = found.map_or(0, |found| found.start().saturating_sub(MAX_MATCH_LINE_BYTES / 3));
        let part = String::from_utf8_lossy(&line[start..line.len().min(start + MAX_MATCH_LINE_BYTES + 4)]);
        let lead = if start > 0 { "…" } else { "" };
        let excerpt = format!("{lead}{}", shorten(part.trim_end(), MAX_MATCH_LINE_BYTES));
        self.lines.push(Line { number, excerpt, is_match });
    }
}

impl Sink for Hits<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        self.keep(found.line_number(), found.bytes(), true);
        self.wanted -= 1;
        Ok(self.wanted > 0)
    }

    fn context(&mut self, _: &Searcher, around: &SinkContext) -> io::Result<bool> {
        self.keep(around.line_number(), around.bytes(), false);
        Ok(true)
    }
}
