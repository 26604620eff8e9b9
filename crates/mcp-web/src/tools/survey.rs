//! Loading a page for `verify`, and reporting all that it shows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;
use frontagent_mcp_kit::survey::{
    Depth, ElementFault, LoadPage, Loaded, OpenControl, Opened, OriginStorage, SaveStorage, StorageState,
    Survey, SurveyPage,
};
use frontagent_mcp_kit::web::{BrowserEmulate, ColorScheme, Level, NetworkRequest};
use frontagent_mcp_kit::{Call, Outcome, Reply, locked};
use serde_json::{Value, json};
use url::Url;

use super::screenshot::top_of_page;
use crate::axe;
use crate::browser::{Browser, Stalled};
use crate::journal::FetchAnswer;
use crate::keys::chord;
use crate::limits::{
    BLANK_AFTER_ERROR, CODE_LOAD_TIMEOUT, EMPTY_MAIN_PATIENCE, MAX_REREADS, RESTLESS_SETTLE,
};
use crate::outcome::Mark;
use crate::page::{RETRY_INTERVAL, despite_reloads};
use crate::session::{Needs, Web};

/// Gives `Math.random` a fixed sequence. `SEED` becomes a number.
const SEED_RANDOM: &str = "() => {
  let state = SEED
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}";

pub(crate) async fn load_page(web: Arc<Web>, args: LoadPage, call: Call) -> Outcome<Loaded> {
    let url = &web.access.destination(&args.url)?;
    let args = &args;
    let load = |browser: Arc<Browser>| async move {
        browser.dismiss_dialogs().await?;
        browser.leave().await?;
        let is_scheme_set = browser.prepare_for(url, args).await?;
        let mark = browser.mark();
        browser.open(url).await?;
        let has_settled = browser.await_content(&mark, Duration::from_millis(args.patience)).await?;
        Ok(Reply::new("Loaded.", Loaded { has_settled, is_scheme_set }))
    };
    web.in_turn(&call, Needs::Browser, load).await
}

pub(crate) async fn survey_page(browser: Arc<Browser>, args: SurveyPage) -> Outcome<Survey> {
    browser.dismiss_dialogs().await?;
    let tab = browser.tab();
    if args.depth >= Depth::Faults {
        browser.read::<()>(&tab, "comeToRest").await?;
    }
    let content =
        browser.read::<Survey>(&tab, if args.depth == Depth::Events { "readiness" } else { "surveyContent" });
    let content = content.await?;
    let mut survey = Survey { url: content.url, ..content.result };

    let mut picture = None;
    if args.depth == Depth::Layout {
        survey.boxes = browser.read(&tab, "surveyBoxes").await?.result;
        picture = top_of_page(&browser).await?;
    }
    if args.depth >= Depth::Faults && !survey.is_blank {
        let request =
            json!({ "isOfOpened": args.is_of_opened, "rules": args.axe_rules, "locates": args.locates });
        survey.faults = despite_reloads(|| browser.call(&tab, "surveyFaults", request.clone())).await?.result;
        if args.axe_rules.as_ref().is_none_or(|rules| !rules.is_empty()) {
            match browser.axe_faults(&request).await {
                Ok(faults) => survey.faults.extend(faults),
                Err(error) => survey.axe_failure = Some(format!("{error:#}")),
            }
        }
    }
    if args.locates {
        let sources = survey.faults.iter_mut().flat_map(|fault| &mut fault.sources);
        browser.sources.map_frames(sources.collect()).await;
    }

    let answers = browser.read::<Vec<FetchAnswer>>(&tab, "fetchAnswers").await?;
    // A click may lead on to another page while that is being looked at.
    if args.is_of_opened {
        survey.url = answers.url;
    }
    browser.state.send_modify(|state| state.journal.fill_in(&tab, &answers.result));
    browser.read_refusals().await;
    let messages = {
        let state = browser.state.borrow();
        survey.clock = state.journal.now();
        survey.requests = state.journal.requests_since(&tab, args.since);
        state.journal.messages(&tab, Level::Warn, args.since)
    };
    survey.requests.retain(is_notable);
    if ["chrome-error:", "about:neterror"].iter().any(|start| survey.url.starts_with(start)) {
        survey = behind_error_page(survey);
    }
    survey.messages = browser.sources.mapped(messages).await;
    let reply = Reply::new("Surveyed.", survey);
    Ok(match picture {
        Some(png) => reply.with_image("image/png", png),
        None => reply,
    })
}

/// A browser shows a page of its own for an error that came with no body. The app's page is then a blank one.
fn behind_error_page(mut survey: Survey) -> Survey {
    let Some(document) = survey.requests.iter_mut().rfind(|request| request.destination == "document") else {
        return survey;
    };
    // A busy Chromium may leave the status out of its events, though its page names it.
    if document.status.is_none()
        && let Some((_, after)) = survey.text.split_once("HTTP ERROR ")
    {
        document.status = after.get(..3).and_then(|digits| digits.parse().ok());
    }
    Survey {
        url: document.url.clone(),
        clock: survey.clock,
        requests: survey.requests,
        is_blank: true,
        ..Survey::default()
    }
}

fn is_notable(request: &NetworkRequest) -> bool {
    let is_asset = ["script", "style", "image", "font"].contains(&request.destination.as_str());
    request.has_failed() || !is_asset || request.media_type == "text/html"
}

pub(crate) async fn open_control(browser: Arc<Browser>, args: OpenControl) -> Outcome<Opened> {
    let tab = browser.tab();
    let aim = async || browser.call::<Option<Value>>(&tab, "aimAtOpener", json!({ "name": args.name })).await;
    let mark = browser.mark();
    let settle = async || {
        let settling = browser.settle(&mark, None, false);
        if args.is_restless {
            tokio::time::timeout(RESTLESS_SETTLE, settling).await.unwrap_or(Ok(false))
        } else {
            settling.await
        }
    };
    if browser.read(&tab, "hasOpened").await?.result {
        browser.input(&tab, chord("Escape")?).await?;
        settle().await?;
    }
    let Some(point) = aim().await?.result else { return Ok(Reply::new("", Opened::OutOfReach)) };

    let actions = json!([
        { "type": "pointerMove", "x": point["x"], "y": point["y"], "duration": 0 },
        { "type": "pointerDown", "button": 0 },
        { "type": "pointerUp", "button": 0 },
    ]);
    browser.input(&tab, json!({ "type": "pointer", "id": "mouse", "actions": actions })).await?;
    settle().await?;
    let after = browser.read::<bool>(&tab, "hasOpened").await?;
    let page_of = |url: &str| url.split('?').next().unwrap_or_default().to_owned();
    let opened = if page_of(&after.url) != page_of(&mark.url) {
        Opened::Elsewhere
    } else if after.result {
        Opened::Something
    } else {
        Opened::Nothing
    };
    Ok(Reply::new("", opened))
}

pub(crate) async fn save_storage(browser: Arc<Browser>, _: SaveStorage) -> Outcome<StorageState> {
    Ok(Reply::new("Saved.", browser.stored().await?))
}

impl Browser {
    /// Returns whether the colour scheme is the one that was asked for.
    async fn prepare_for(&self, url: &Url, load: &LoadPage) -> anyhow::Result<bool> {
        let size = [load.width, load.height];
        if std::mem::replace(&mut *locked(&self.viewport), size) != size {
            self.show(&self.tab()).await?;
        }
        self.state.send_modify(|state| state.traffic.hold_except = None);
        match &load.mocks {
            Some(mocks) => self.set_mocks(mocks).await?,
            None => self.intercept_as_needed().await?,
        }
        if let Some(storage) = &load.storage {
            let mut storage = storage.clone();
            let origin = url.origin().ascii_serialization();
            if storage.origins.iter().all(|stored| stored.origin != origin) {
                storage.origins.push(OriginStorage { origin, ..OriginStorage::default() });
            }
            self.restore(&storage).await?;
        }

        let mut seeding = None;
        if let Some(seed) = load.random_seed {
            seeding = Some(self.add_preload_script(&SEED_RANDOM.replace("SEED", &seed.to_string())).await?);
        }
        let earlier = std::mem::replace(&mut *locked(&self.seed_script), seeding);
        self.remove_preload_script(earlier).await?;

        let scheme = if load.is_dark { ColorScheme::Dark } else { ColorScheme::Light };
        let emulated =
            self.emulate(&BrowserEmulate { color_scheme: Some(scheme), ..Default::default() }).await;
        Ok(emulated.is_ok() || !load.is_dark)
    }

    /// Waits for the page's code, however slowly a dev server compiles it, and then for up to `patience` for its
    /// content. Returns whether the page came to rest.
    async fn await_content(&self, mark: &Mark, patience: Duration) -> anyhow::Result<bool> {
        let started = Instant::now();
        let mut code_loaded = started;
        loop {
            let has_settled = match self.settle(mark, None, true).await {
                Err(error) if matches!(error.downcast_ref(), Some(Stalled::Dialog(_))) => {
                    self.dismiss_dialogs().await?;
                    false
                }
                settled => settled?,
            };
            self.dismiss_dialogs().await?;
            let tab = self.tab();
            if self.state.borrow().journal.awaits_code(&tab) && started.elapsed() < CODE_LOAD_TIMEOUT {
                code_loaded = Instant::now();
                continue;
            }
            let page = self.read::<Survey>(&tab, "readiness").await?.result;
            let errors = self.state.borrow().journal.messages(&tab, Level::Error, 0);
            let has_crashed = errors.iter().any(|error| error.text.starts_with("Uncaught"));
            let mut wait = patience;
            if has_crashed {
                wait = wait.min(BLANK_AFTER_ERROR);
            } else if !page.is_blank && !page.is_loading {
                wait = wait.min(EMPTY_MAIN_PATIENCE);
            }
            let lacks_content =
                page.is_blank || page.is_loading || page.is_main_empty || page.is_panel_loading;
            let is_ready = !lacks_content || page.overlay.is_some();
            if is_ready || code_loaded.elapsed() > wait {
                return Ok(has_settled);
            }
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
    }

    async fn axe_faults(&self, request: &Value) -> anyhow::Result<Vec<ElementFault>> {
        let tab = self.tab();
        for _ in 0..MAX_REREADS {
            if let Some(faults) =
                despite_reloads(|| self.call(&tab, "surveyWithAxe", request.clone())).await?.result
            {
                return Ok(faults);
            }
            axe::load(self).await?;
        }
        bail!("axe-core didn't load")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_that_no_event_gave_is_read_from_the_browsers_own_page() {
        for (text, status) in
            [("This page isn't working HTTP ERROR 500 Reload", Some(500)), ("ERR_TIMED_OUT", None)]
        {
            let document = NetworkRequest { destination: "document".to_owned(), ..NetworkRequest::default() };
            let shown = Survey { text: text.to_owned(), requests: vec![document], ..Survey::default() };
            let page = behind_error_page(shown);
            assert_eq!(page.requests[0].status, status);
            assert!(page.is_blank && page.text.is_empty());
        }
    }
}
