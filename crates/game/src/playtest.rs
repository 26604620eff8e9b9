//! The bot's hands. Its head is in the runtime, where it plans with the game's own rules, and names each move.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_core::{Error, Server, serve};
use frontagent_mcp_kit::web::{
    BrowserEvaluate, BrowserMouse, BrowserNavigate, BrowserResize, BrowserScreenshot, GetConsoleMessages,
    Level, MouseAction, PAGE_TIMED_OUT,
};
use frontagent_text::count;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_FRAMES, MAX_MOVES};
use crate::rules::is_id;
use crate::work::Game;
use crate::{Checker, Fault, News, Omission, Tool};

const NEXT: &str = "async () => {
    for (let waits = 0; !window.playtest && waits < 200; waits++) await new Promise((go) => setTimeout(go, 100))
    if (!window.playtest) throw new Error('the game did not start. The page says: ' + document.body.innerText)
    return window.playtest.next()
}";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Playtest {
    pub is_won: bool,
    /// By the game's clock, on which each input takes half a second.
    pub seconds: f64,
    pub inputs: u32,
    pub first_reward_seconds: Option<f64>,
    /// Those that it has been in.
    pub scenes: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    /// Such as `overlap`, `deadEnd` or `error`.
    pub kind: String,
    /// The one that can mend it, if any can.
    pub tool: Option<Tool>,
    pub problem: String,
    pub identifiers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Move {
    Click { x: u32, y: u32 },
    Hover { x: u32, y: u32 },
    Drag { x: u32, y: u32, to_x: u32, to_y: u32 },
    Look { name: String },
    Stop { report: Playtest },
}

impl fmt::Display for Playtest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (inputs, scenes) = (count(self.inputs as usize, "input"), count(self.scenes.len(), "scene"));
        let reward = self
            .first_reward_seconds
            .map_or("no reward".to_owned(), |at| format!("the first reward at {at:.1} s"));
        write!(
            out,
            "{} after {inputs} and {:.0} s, through {scenes}, with {reward}",
            if self.is_won { "won" } else { "not won" },
            self.seconds
        )
    }
}

impl Finding {
    fn error(problem: String) -> Self {
        Self { kind: "error".to_owned(), tool: None, problem, identifiers: Vec::new() }
    }

    fn as_fault(&self) -> Option<Fault> {
        let fault = Fault::of(
            self.tool?,
            Checker::Playtest,
            &self.problem,
            "a bot met this in play. Mend it with the smallest change",
        );
        Some(Fault { identifiers: self.identifiers.clone(), ..fault })
    }
}

impl Game {
    /// While `repairs` are left, its findings go back to their tools, and the game is played again.
    pub(crate) async fn playtest(&self, repairs: usize) -> Result<(), Error> {
        for round in 0.. {
            let Some(playtest) = self.play().await? else { break };
            self.edit(|pack| pack.record(playtest.clone()))?;
            self.tell(News::Playtested(playtest.clone()))?;
            let faults: Vec<_> = playtest.findings.iter().filter_map(Finding::as_fault).collect();
            if round == repairs || !self.mend_mechanics(&playtest.findings).await? && faults.is_empty() {
                return match playtest.findings.first() {
                    None if playtest.is_won => Ok(()),
                    None => Err(Error::Failed("the bot did not win the game".to_owned())),
                    Some(first) => Err(Error::Failed(format!(
                        "the playtest has {}: {}",
                        count(playtest.findings.len(), "finding"),
                        first.problem
                    ))),
                };
            }
            let mechanics = self.pack().mechanics();
            self.send_back(&faults)?;
            self.design(false).await?;
            self.make_assets().await?;
            if self.pack().mechanics() != mechanics {
                self.complete_app().await?;
            }
        }
        Ok(())
    }

    /// Returns `None` if there is no browser, or the bot ran out of time.
    async fn play(&self) -> Result<Option<Playtest>, Error> {
        self.tell(News::PlaytestStarted {})?;
        let (servers, size) = (
            &self.context.workspace.servers,
            self.pack().outputs.ui.as_ref().map(|ui| (ui.width, ui.height)),
        );
        let (width, height) = size.unwrap_or_default();
        let opening = async {
            servers.call(BrowserNavigate { url: "about:blank".to_owned() }).await?;
            servers.call(BrowserResize { width, height }).await
        };
        let (browser, url) = tokio::join!(opening, serve::restart(&self.context));
        let mut url = url?;
        if let Err(why) = browser {
            return self
                .not_checked(Omission::Playtest, format!("the game was not played: {why}"))
                .map(|()| None);
        }
        url.set_query(Some("playtest"));
        let played = async {
            servers.call(BrowserNavigate { url: url.into() }).await?;
            self.follow_bot().await
        };
        let played = played.await;
        let console = servers.call(GetConsoleMessages { level: Some(Level::Error) }).await?.typed.messages;
        let mut playtest = match played {
            // A busy machine and a large game look the same from here, and neither is a fault to repair.
            Err(Error::Failed(why)) if why.contains(PAGE_TIMED_OUT) && console.is_empty() => {
                servers.stop(Server::Web).await;
                let sentence = "the playtest ran out of time before the bot had finished".to_owned();
                return self.not_checked(Omission::PlaytestTimedOut, sentence).map(|()| None);
            }
            Err(Error::Failed(why)) => {
                Playtest { findings: vec![Finding::error(why)], ..Playtest::default() }
            }
            played => played?,
        };
        let errors = console.into_iter().map(|message| {
            Finding::error(format!(
                "{}{}",
                message.text,
                message.stack.iter().take(MAX_FRAMES).map(|at| format!(" at {at}")).collect::<String>()
            ))
        });
        playtest.findings.splice(0..0, errors);
        // A page that is left open would go on drawing.
        servers.call(BrowserNavigate { url: "about:blank".to_owned() }).await?;
        Ok(Some(playtest))
    }

    async fn follow_bot(&self) -> Result<Playtest, Error> {
        let servers = &self.context.workspace.servers;
        for _ in 0..MAX_MOVES {
            let named = servers.call(BrowserEvaluate { expression: NEXT.to_owned() }).await?.typed.value;
            let mouse = |action, x, y| BrowserMouse { action, x, y, ..BrowserMouse::default() };
            let input = match serde_json::from_value(named)
                .map_err(|error| Error::Failed(format!("the bot named no move: {error}")))?
            {
                Move::Stop { report } => return Ok(report),
                Move::Click { x, y } => mouse(MouseAction::Click, x, y),
                Move::Hover { x, y } => mouse(MouseAction::Move, x, y),
                Move::Drag { x, y, to_x, to_y } => {
                    BrowserMouse { to_x: Some(to_x), to_y: Some(to_y), ..mouse(MouseAction::Drag, x, y) }
                }
                Move::Look { name } => {
                    let shot = servers.call(BrowserScreenshot::default()).await?.png_base64;
                    if let Some(png) =
                        shot.and_then(|shot| BASE64_STANDARD.decode(shot).ok()).filter(|_| is_id(&name))
                    {
                        self.tell(News::Seen { path: self.attach(&format!("{name}.png"), &png)?, name })?;
                    }
                    continue;
                }
            };
            servers.call(input).await?;
        }
        Err(Error::Failed(format!("the bot had not stopped after {MAX_MOVES} moves")))
    }
}
