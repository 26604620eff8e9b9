//! `/pick`: the user clicks an element of their running app, and the next message is about it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::survey::PickElement;
use frontagent_mcp_kit::web::{BrowserScreenshot, InspectElement};
use frontagent_verify::LiveApp;

use super::mentions::Attachment;
use crate::Error;
use crate::context::Context;
use crate::tools::{destination, has_app, running_app};

pub struct Picked {
    /// Its role and its name, such as `button "Add"`.
    pub name: String,
    /// The file that rendered it, with the line if that is known.
    pub source: Option<String>,
    /// The path of its page.
    pub page: String,
}

/// Returns `None` if the user gave up. `page` is the one to start on.
pub(super) async fn pick(context: &Context, page: &str) -> Result<Option<(Picked, Vec<Attachment>)>, Error> {
    if !has_app(context) {
        let why = "no dev script was found to serve the page. Under `[app]` in frontagent.toml, set `dev` to the command";
        return Err(Error::Input(why.to_owned()));
    }
    let mut slot = context.lasting.app.running.lock().await;
    let app = context.until_cancelled(running_app(context, &mut slot, Some(page))).await?;
    let url = destination(app, page).map_err(Error::Input)?;
    let window = app.live.window(&context.lasting.app.servers);
    let outcome = context.until_cancelled(async {
        let no_window =
            |error| Error::Failed(format!("can't open a browser's window, which needs a screen: {error}"));
        app.live.enter_in(&window, &url).await.map_err(no_window)?;
        context.log.notice("click the element in the browser's window")?;
        wait_for_click(context, &app.live, &window).await.map_err(|error| Error::Failed(error.to_string()))
    });
    let outcome = outcome.await;
    window.stop_all().await;
    outcome
}

async fn wait_for_click(
    context: &Context,
    app: &LiveApp,
    window: &Servers,
) -> Result<Option<(Picked, Vec<Attachment>)>, CallError> {
    let Some(click) = window.call(PickElement {}).await?.typed else { return Ok(None) };
    let inspection = window.call(InspectElement { selector: click.selector.clone() }).await?;
    let page = app.path_of(&click.url);
    let mut attachments = vec![Attachment::Text {
        name: format!("The user has pointed at this element on {page}, and their message is about it"),
        text: app.without_address(&inspection.text),
    }];
    // An element with no size has no picture, and is worth the message all the same.
    if context.sees_images("chat")
        && let Ok(shot) =
            window.call(BrowserScreenshot { full_page: false, selector: Some(click.selector) }).await
        && let Ok(bytes) = BASE64_STANDARD.decode(shot.png_base64.unwrap_or_default())
    {
        attachments.push(Attachment::Image { name: "the element's picture".to_owned(), bytes });
    }
    let source = inspection.typed.sources.first().map(|source| app.without_address(source));
    Ok(Some((Picked { name: inspection.typed.name, source, page }, attachments)))
}
