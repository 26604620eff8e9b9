//! `frontagent chat`: a conversation in the terminal.

mod input;
mod session;
mod slash;
mod store;

use std::io::IsTerminal;
use std::path::Path;

use clap::Args;
use console::style;
use frontagent_core::chat::Conversation;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::{exit_signal, termination_signal};
use tokio_util::sync::{CancellationToken, DropGuard};

use self::input::{Input, Typed, as_message};
pub(super) use self::session::Session;
pub(super) use self::slash::{COMMANDS, command_in};
pub(super) use self::store::Store;
use super::driver::{Driver, DrivingArgs, exit_of};
use super::run::BoundsArgs;
use crate::approver::Interrupt;
use crate::render::Output;
use crate::render::chat::{ChatScreen, declined, ending};
use crate::{Exit, render};

#[derive(Args)]
pub(crate) struct ChatArgs {
    /// Answer this, and exit
    #[arg(required_if_eq("json", "true"))]
    message: Option<String>,
    /// Go on with this project's last conversation
    #[arg(short = 'c', long = "continue")]
    continues: bool,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    driving: DrivingArgs,
}

struct Terminal {
    session: Session,
    interrupt: Interrupt,
    /// The program is to end.
    ending: CancellationToken,
}

/// Ctrl-C cancels it, for as long as this lives.
struct Turn {
    cancel: CancellationToken,
    _listening: DropGuard,
}

pub(crate) async fn chat(project: &Path, args: ChatArgs) -> anyhow::Result<Exit> {
    anyhow::ensure!(
        args.message.as_ref().is_none_or(|message| !message.trim().is_empty()),
        "the message is empty"
    );
    let (store, conversation) =
        if args.continues { Store::latest(project)? } else { (Store::new(project), Conversation::default()) };
    let interrupt = Interrupt::default();
    let mut driver = Driver::unheard(project, &args.driving, Some(interrupt.clone())).await?;
    let (screen, is_json, is_asked) =
        (ChatScreen::new(driver.progress.clone()), args.driving.json, !args.driving.yes);
    driver.listen(move |event| match event {
        _ if !is_json => screen.show(event),
        frontagent_core::Event::FileProposed { .. } if is_asked => {
            (screen.show(event), render::print_event(event)).0
        }
        _ => render::print_event(event),
    });
    args.bounds.mention_unused_e2b_key();
    let session = Session::new(project, &args.bounds, &args.driving.model, driver, store, conversation)?;
    let (ending, signal) = (CancellationToken::new(), exit_signal()?);
    let ended = ending.clone();
    tokio::spawn(async move {
        signal.await;
        ended.cancel();
    });
    let mut terminal = Terminal { session, interrupt, ending };
    let exit = match &args.message {
        Some(message) => terminal.take(message, "`frontagent undo`").await,
        None => terminal.converse().await,
    };
    terminal.session.chat.stop_app().await;
    exit
}

impl Terminal {
    async fn converse(&mut self) -> anyhow::Result<Exit> {
        let is_typed = std::io::stdin().is_terminal();
        if is_typed {
            self.greet();
        }
        let history =
            self.session.store.typed_lines().filter(|_| is_typed && self.session.store.prepare().is_ok());
        let (mut input, mut worst) = (Input::new(&self.session.project, history)?, Exit::Done);
        loop {
            let reading = tokio::task::spawn_blocking(move || (input.read(), input));
            let Some(read) = self.ending.run_until_cancelled(reading).await else {
                return Ok(Exit::Interrupted);
            };
            let typed;
            (typed, input) = read?;
            let typed = typed?;
            if let Typed::Line(line) = &typed {
                input.remember(&self.session.chat.without_secrets(line))?;
            }
            let line = match typed {
                Typed::Line(line) => as_message(&line),
                Typed::CtrlC => {
                    render::print(&style("/exit or Ctrl-D leaves").dim().to_string());
                    continue;
                }
                Typed::End => return Ok(worst),
            };
            if ["/exit", "/quit"].contains(&line.to_lowercase().as_str()) {
                return Ok(worst);
            }
            if line.is_empty() {
                continue;
            }
            let exit = self.take(&line, "/undo").await.unwrap_or_else(|error| crate::explain(&error));
            // A script has only the status to go by.
            if !is_typed && exit != Exit::Done {
                worst = exit;
            }
            if self.ending.is_cancelled() || !is_typed && exit == Exit::Interrupted {
                return Ok(Exit::Interrupted);
            }
        }
    }

    /// One message or command.
    async fn take(&mut self, line: &str, undo: &str) -> anyhow::Result<Exit> {
        let outcome = match command_in(line) {
            Some((name, argument)) => self.obey(&name, argument).await,
            None => self.say(line, undo).await,
        };
        if let Err(error) = self.session.save() {
            self.session.driver.progress.warn(&format!("{error:#}"));
        }
        outcome
    }

    async fn obey(&mut self, name: &str, argument: &str) -> anyhow::Result<Exit> {
        let exit = match name {
            "/clear" => self.clear()?,
            "/help" => Output::of(slash::help()).print(),
            _ => {
                let turn = self.begin_turn();
                self.session.obey(name, argument, turn.cancel.clone()).await?.print()
            }
        };
        render::print("");
        Ok(exit)
    }

    fn clear(&mut self) -> anyhow::Result<Exit> {
        self.session.chat.clear();
        self.session.store = Store::new(&self.session.project);
        if std::io::stdout().is_terminal() {
            console::Term::stdout().clear_screen()?;
        }
        Ok(Output::of("A new conversation begins.").print())
    }

    async fn say(&mut self, message: &str, undo: &str) -> anyhow::Result<Exit> {
        let turn = self.begin_turn();
        let report = self.session.say(message, Vec::new(), turn.cancel.clone()).await?;
        let lines = ending(&report, undo);
        lines.iter().for_each(|line| render::print_progress(line));
        let exit = if declined(&report).is_some() { Exit::Failed } else { exit_of(&report, true) };
        if !lines.is_empty() || exit != Exit::Done {
            render::print_progress("");
        }
        Ok(exit)
    }

    fn begin_turn(&self) -> Turn {
        let (cancel, over) = (self.ending.child_token(), CancellationToken::new());
        *locked(&self.interrupt) = cancel.clone();
        if let Ok(signal) = termination_signal() {
            let (cancel, over) = (cancel.clone(), over.clone());
            tokio::spawn(async move { over.run_until_cancelled(signal).await.inspect(|()| cancel.cancel()) });
        }
        Turn { cancel, _listening: over.drop_guard() }
    }

    fn greet(&self) {
        let name = self.session.project.canonicalize().unwrap_or_default();
        let name = render::plain(&name.file_name().unwrap_or_default().to_string_lossy());
        render::print(&format!(
            "{} in {name}, with {}",
            style("FrontAgent").green().bold(),
            self.session.model_in_words()
        ));
        render::print(&format!(
            "{}\n",
            style("Ask a question or ask for a change. @ names a file, and /help lists the commands.").dim()
        ));
        if let Some(answer) = self.session.chat.conversation.last_answer() {
            render::print(&format!(
                "{}\n{}\n",
                style("The last answer was:").dim(),
                render::markdown::set(answer)
            ));
        }
    }
}
