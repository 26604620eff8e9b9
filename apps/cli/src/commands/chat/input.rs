//! Reading a message: line editing, history, and Tab for `@files` and `/commands`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use frontagent_text::without_bom;
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper, Hinter};

use super::slash::{COMMANDS, project_files};

const REMEMBERED_LINES: usize = 1_000;

pub(super) enum Typed {
    Line(String),
    CtrlC,
    End,
}

pub(super) struct Input {
    editor: Editor<Paths, FileHistory>,
    history: Option<PathBuf>,
}

#[derive(Helper, Hinter)]
struct Paths(PathBuf);

impl Input {
    pub(super) fn new(project: &Path, history: Option<PathBuf>) -> anyhow::Result<Self> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .max_history_size(REMEMBERED_LINES)?
            .history_ignore_space(true);
        let mut editor = Editor::with_config(config.build())?;
        editor.set_helper(Some(Paths(project.to_owned())));
        history.iter().for_each(|file| drop(editor.load_history(file)));
        Ok(Self { editor, history })
    }

    pub(super) fn read(&mut self) -> anyhow::Result<Typed> {
        match self.editor.readline("> ") {
            Ok(line) => Ok(Typed::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Typed::CtrlC),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(error) => Err(anyhow::Error::from(error).context("can't read the message")),
        }
    }

    /// Adds a line to those that the arrow keys bring back, in this chat and in later ones.
    pub(super) fn remember(&mut self, line: &str) -> anyhow::Result<()> {
        if self.editor.add_history_entry(line)?
            && let Some(file) = &self.history
        {
            let _ = self.editor.append_history(file);
        }
        Ok(())
    }
}

/// What was typed, without the backslashes that joined its lines.
pub(super) fn as_message(line: &str) -> String {
    without_bom(line).replace("\\\n", "\n").trim().to_owned()
}

impl Completer for Paths {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let pair = |display: &str, replacement: String| Pair { display: display.to_owned(), replacement };
        if before.starts_with('/') && !before.contains(' ') {
            let names = COMMANDS.iter().map(|(name, ..)| *name).filter(|name| name.starts_with(before));
            return Ok((0, names.map(|name| pair(name, format!("{name} "))).collect()));
        }
        let Some((start, typed)) =
            before.rsplit_once('@').filter(|(_, typed)| !typed.contains(char::is_whitespace))
        else {
            return Ok((cursor, Vec::new()));
        };
        let mention = |path: &str| match path.contains(' ') {
            true => format!("\"{path}\" "),
            false if path.ends_with('/') => path.to_owned(),
            false => format!("{path} "),
        };
        Ok((
            start.len() + 1,
            candidates(&project_files(&self.0), typed).iter().map(|path| pair(path, mention(path))).collect(),
        ))
    }
}

/// The next level of the paths that start so, or else the files whose own name does.
fn candidates(files: &[String], typed: &str) -> Vec<String> {
    let starts = |text: &str| text.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
    let level = |path: &String| {
        path[..path[typed.len()..].find('/').map_or(path.len(), |end| typed.len() + end + 1)].to_owned()
    };
    let mut found: Vec<_> = files.iter().filter(|path| starts(path)).map(level).collect();
    found.dedup();
    if found.is_empty() {
        found.extend(files.iter().filter(|path| path.rsplit('/').next().is_some_and(starts)).cloned());
    }
    found
}

impl Highlighter for Paths {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        console::style(prompt).green().bold().to_string().into()
    }
}

impl Validator for Paths {
    /// A backslash at the end asks for another line.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if context.input().ends_with('\\') {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}
