//! All that a line of shell does, from its syntax tree.

use brush_parser::ast::{self, *};
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};

use crate::limits::MAX_NESTING;

const TWO_BRACKETS: &str = "`((` may be a sum or two subshells";

pub enum Part {
    Command(Vec<Word>),
    /// A variable or a function.
    Sets(String),
    Writes(String),
    Unreadable(String),
}

pub struct Word {
    /// Without quotes if it is literal, and else as written.
    pub text: String,
    pub is_literal: bool,
}

pub fn parts(line: &str) -> Vec<Part> {
    // brush-parser panics on a number that overflows, as in `99999999999>file`.
    let read = std::panic::catch_unwind(|| {
        let mut reader = Reader::default();
        reader.line(line);
        reader.parts
    });
    read.unwrap_or_else(|_| vec![Part::Unreadable("it doesn't parse".to_owned())])
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    depth: usize,
    options: ParserOptions,
}

impl Reader {
    fn unreadable(&mut self, why: impl Into<String>) {
        self.parts.push(Part::Unreadable(why.into()));
    }

    fn line(&mut self, line: &str) {
        if self.depth + nesting(line) > MAX_NESTING {
            return self.unreadable("its brackets nest too deep");
        }
        self.depth += 1;
        match Parser::new(line.as_bytes(), &self.options).parse_program() {
            Ok(program) => program.complete_commands.iter().for_each(|list| self.list(list)),
            Err(error) => self.unreadable(format!("it doesn't parse ({error})")),
        }
        self.depth -= 1;
    }

    fn list(&mut self, list: &CompoundList) {
        let pipelines = list.0.iter().flat_map(|item| item.0.iter());
        pipelines.flat_map(|(_, pipeline)| &pipeline.seq).for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &Command) {
        let redirects = match command {
            Command::Simple(simple) => return self.simple(simple),
            Command::Compound(compound, redirects) => {
                self.compound(compound);
                redirects
            }
            Command::Function(function) => {
                self.parts.push(Part::Sets(function.fname.value.clone()));
                self.compound(&function.body.0);
                &function.body.1
            }
            Command::ExtendedTest(test, redirects) => {
                self.computes("[[", &test.to_string());
                redirects
            }
        };
        redirects.iter().flat_map(|list| &list.0).for_each(|redirect| self.redirect(redirect));
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list),
            CompoundCommand::Coprocess(coprocess) => self.command(&coprocess.body),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                [&clause.0, &clause.1.list].into_iter().for_each(|list| self.list(list));
            }
            CompoundCommand::IfClause(clause) => {
                let elses = clause
                    .elses
                    .iter()
                    .flatten()
                    .flat_map(|other| other.condition.iter().chain([&other.body]));
                [&clause.condition, &clause.then].into_iter().chain(elses).for_each(|list| self.list(list));
            }
            CompoundCommand::ForClause(clause) => {
                self.parts.push(Part::Sets(clause.variable_name.clone()));
                clause.values.iter().flatten().for_each(|value| drop(self.word(value)));
                self.list(&clause.body.list);
            }
            CompoundCommand::CaseClause(clause) => {
                let patterns = clause.cases.iter().flat_map(|case| &case.patterns);
                patterns.chain([&clause.value]).for_each(|word| drop(self.word(word)));
                clause.cases.iter().filter_map(|case| case.cmd.as_ref()).for_each(|list| self.list(list));
            }
            CompoundCommand::Arithmetic(_) => self.unreadable(TWO_BRACKETS),
            CompoundCommand::ArithmeticForClause(clause) => {
                let sums = [&clause.initializer, &clause.condition, &clause.updater];
                sums.into_iter().flatten().for_each(|sum| self.computes("((", &sum.value));
                self.list(&clause.body.list);
            }
        }
    }

    /// Arithmetic can assign, and runs the substitutions even in a quoted subscript.
    fn computes(&mut self, name: &str, text: &str) {
        self.parts.push(Part::Command(vec![Word { text: name.to_owned(), is_literal: true }]));
        self.substitutions(text);
    }

    fn simple(&mut self, command: &SimpleCommand) {
        let mut words = Vec::new();
        command.prefix.iter().flat_map(|prefix| &prefix.0).for_each(|item| self.item(item, &mut words));
        words.extend(command.word_or_name.iter().map(|name| self.word(name)));
        let suffix = command.suffix.as_ref().map_or(&[][..], |suffix| &suffix.0);
        suffix.iter().for_each(|item| self.item(item, &mut words));
        let is_both =
            |item: &_| matches!(item, CommandPrefixOrSuffixItem::IoRedirect(IoRedirect::OutputAndError(..)));
        if suffix.iter().rev().skip(1).any(is_both) {
            self.unreadable("sh and bash differ on what follows `&>`");
        }
        self.parts.extend((!words.is_empty()).then_some(Part::Command(words)));
    }

    fn item(&mut self, item: &CommandPrefixOrSuffixItem, words: &mut Vec<Word>) {
        match item {
            CommandPrefixOrSuffixItem::IoRedirect(redirect) => self.redirect(redirect),
            CommandPrefixOrSuffixItem::AssignmentWord(assignment, word) if words.is_empty() => {
                self.parts.push(Part::Sets(assignment.name.to_string()));
                self.word(word);
            }
            CommandPrefixOrSuffixItem::Word(word) | CommandPrefixOrSuffixItem::AssignmentWord(_, word) => {
                words.push(self.word(word));
            }
            CommandPrefixOrSuffixItem::ProcessSubstitution(_, subshell) => {
                self.list(&subshell.list);
                words.push(Word { text: format!("<{subshell}"), is_literal: false });
            }
        }
    }

    fn redirect(&mut self, redirect: &IoRedirect) {
        let (target, writes) = match redirect {
            IoRedirect::File(
                _,
                kind,
                IoFileRedirectTarget::Filename(to) | IoFileRedirectTarget::Duplicate(to),
            ) => {
                let is_descriptor = matches!(kind, IoFileRedirectKind::DuplicateOutput)
                    && to.value.chars().all(|c| c.is_ascii_digit() || c == '-');
                let reads = matches!(kind, IoFileRedirectKind::Read | IoFileRedirectKind::DuplicateInput);
                // Bash opens a connection for `/dev/tcp/…`, whichever way the arrow points.
                (to, !is_descriptor && !reads || to.value.contains("/dev/"))
            }
            IoRedirect::File(.., IoFileRedirectTarget::ProcessSubstitution(_, inner)) => {
                return self.list(&inner.list);
            }
            IoRedirect::File(.., IoFileRedirectTarget::Fd(_)) => return,
            IoRedirect::HereDocument(_, here) if here.requires_expansion => {
                return self.substitutions(&here.doc.value);
            }
            IoRedirect::HereDocument(..) => return,
            IoRedirect::HereString(_, text) => (text, false),
            IoRedirect::OutputAndError(to, _) => (to, true),
        };
        let Word { text, .. } = self.word(target);
        if writes && !["/dev/null", "/dev/stdout", "/dev/stderr"].contains(&text.as_str()) {
            self.parts.push(Part::Writes(text));
        }
    }

    fn word(&mut self, word: &ast::Word) -> Word {
        let mut text = String::new();
        let is_literal = match word::parse(&word.value, &self.options) {
            Ok(pieces) => self.pieces(&pieces, &word.value, false, &mut text),
            Err(error) => {
                self.unreadable(format!("it doesn't parse ({error})"));
                false
            }
        };
        Word { text: if is_literal { text } else { word.value.clone() }, is_literal }
    }

    /// In text where quotes may mean nothing.
    fn substitutions(&mut self, text: &str) {
        match word::parse_heredoc(text, &self.options) {
            Ok(pieces) => drop(self.pieces(&pieces, text, true, &mut String::new())),
            Err(error) => self.unreadable(format!("it doesn't parse ({error})")),
        }
    }

    /// Adds their text to `text`, and returns whether that is all that they can become.
    fn pieces(
        &mut self,
        pieces: &[WordPieceWithSource],
        source: &str,
        quoted: bool,
        text: &mut String,
    ) -> bool {
        let mut is_literal = true;
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let written = source.get(*start_index..*end_index).unwrap_or(source);
            match piece {
                WordPiece::Text(plain) => {
                    is_literal &= quoted || !expands(plain);
                    text.push_str(plain);
                }
                WordPiece::SingleQuotedText(plain) => text.push_str(plain),
                WordPiece::TildeExpansion(_) => text.push_str(written),
                WordPiece::EscapeSequence(escape) => {
                    text.extend(escape.chars().skip(1).filter(|c| *c != '\n'))
                }
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    is_literal &= self.pieces(inner, source, true, text);
                }
                other => {
                    is_literal = false;
                    self.expansion(other, written);
                }
            }
        }
        is_literal
    }

    fn expansion(&mut self, piece: &WordPiece, written: &str) {
        match piece {
            WordPiece::CommandSubstitution(line) => self.line(line),
            // Each level of backquotes takes one level of backslashes away.
            WordPiece::BackquotedCommandSubstitution(_) if written.contains('\\') => {
                self.unreadable("it has escapes inside backquotes");
            }
            WordPiece::BackquotedCommandSubstitution(line) => self.line(line),
            WordPiece::ArithmeticExpression(sum) => {
                self.computes("$((", &sum.value);
                self.parts
                    .extend(sum.value.contains(['(', ')']).then(|| Part::Unreadable(TWO_BRACKETS.into())));
            }
            WordPiece::AnsiCQuotedText(text) if text.contains('\'') => {
                self.unreadable("sh and bash differ on `$'…'`")
            }
            WordPiece::ParameterExpansion(_) => {
                let inner =
                    written.strip_prefix("${").and_then(|inner| inner.strip_suffix('}')).unwrap_or_default();
                let operator = inner.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                // Any other form may assign, or take a variable's value as code.
                match operator.is_empty() || operator.starts_with(":-") || operator.starts_with(['#', '%']) {
                    true => self.substitutions(inner),
                    false => self.computes("${", inner),
                }
            }
            _ => {}
        }
    }
}

/// Whether unquoted text is a glob or a brace list. A lone `[` is the program of that name.
fn expands(text: &str) -> bool {
    !["[", "{}"].contains(&text) && text.contains(['*', '?', '[', '{', '('])
}

/// The parser's time doubles with each level.
fn nesting(line: &str) -> usize {
    let depths = line.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'(' | b'{' => *depth += 1,
            b')' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}
