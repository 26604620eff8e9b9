//! A page as text: one walk in each document, with the frames put in their places.

use anyhow::bail;
use frontagent_mcp_kit::web::PageStructure;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::{Browser, Stalled};
use crate::limits::MAX_FRAMES;
use crate::page::{Answer, despite_reloads};

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    #[default]
    Structure,
    Accessibility,
    Controls,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Request {
    pub(crate) view: View,
    pub(crate) selector: Option<String>,
    pub(crate) filter: String,
    pub(crate) offset: usize,
    pub(crate) budget: usize,
}

#[derive(Deserialize)]
pub(crate) struct Lines {
    /// One that holds a NUL and a number stands for the frame with that handle.
    pub(crate) lines: Vec<String>,
    blank: bool,
    truncated: bool,
    pub(crate) overlay: Option<String>,
}

impl Browser {
    pub(crate) async fn snapshot(&self, request: Request) -> anyhow::Result<Answer<PageStructure>> {
        despite_reloads(|| self.snapshot_once(request.clone())).await
    }

    async fn snapshot_once(&self, mut request: Request) -> anyhow::Result<Answer<PageStructure>> {
        let mut contexts = vec![self.tab()];
        if let Some(selector) = request.selector.take().filter(|selector| !selector.trim().is_empty()) {
            (contexts, request.selector) =
                self.places_for(&selector).map(|(places, text)| (places, Some(text)))?;
        }
        let mut frames_left = MAX_FRAMES;
        for context in &contexts {
            if let Some(page) = self.walk(context, &request, &mut frames_left).await? {
                return Ok(page);
            }
        }
        bail!(
            "Nothing matches {}. See get_page_structure with no selector",
            request.selector.unwrap_or_default()
        )
    }

    async fn walk(
        &self,
        context: &str,
        request: &Request,
        frames_left: &mut usize,
    ) -> anyhow::Result<Option<Answer<PageStructure>>> {
        let answer = self.call::<Option<Lines>>(context, "snapshot", json!(request)).await?;
        let Some(Lines { lines, blank, truncated, overlay }) = &answer.result else { return Ok(None) };
        let mut page = PageStructure {
            outline: String::new(),
            blank: *blank,
            overlay: overlay.clone(),
            truncated: *truncated,
        };
        let room = request.budget.saturating_sub(lines.iter().map(|line| line.len() + 1).sum());
        // A page that fills the budget still leaves a little for each frame.
        let budget = room.max(request.budget / 8) / answer.handles.len().max(1);
        for line in lines {
            let Some((indent, handle)) = line.split_once('\0') else {
                page.outline.extend([line, "\n"]);
                continue;
            };
            let frame =
                handle.parse().ok().and_then(|index| answer.frame(index)).filter(|_| *frames_left > 0);
            *frames_left = frames_left.saturating_sub(1);
            let inside = Request { selector: None, offset: 0, budget, ..request.clone() };
            let inner = match frame {
                Some(frame) => Box::pin(self.walk(frame, &inside, frames_left)).await,
                None => Ok(None),
            };
            let text = match inner {
                Err(error) if error.is::<Stalled>() => return Err(error),
                Ok(Some(Answer { result, .. })) => {
                    page.truncated |= result.truncated;
                    result.outline
                }
                _ => "[A frame that was not read. Try its ref as the selector]".to_owned(),
            };
            text.lines().for_each(|line| page.outline.extend([indent, line, "\n"]));
        }
        page.outline.pop();
        Ok(Some(Answer { result: page, url: answer.url, title: answer.title, handles: Vec::new() }))
    }
}

/// The overlay first, as it hides the rest.
pub(crate) fn with_overlay(overlay: Option<&str>, text: &str) -> String {
    overlay
        .map(|overlay| format!("The dev server shows an error overlay:\n{overlay}\n\n"))
        .unwrap_or_default()
        + text
}
