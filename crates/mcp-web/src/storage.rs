//! Putting cookies and storage into the browser, and taking them out.

use anyhow::Context;
use frontagent_mcp_kit::survey::{Cookie, OriginStorage, StorageState};
use serde_json::{Value, json};

use crate::browser::Browser;

/// Runs before the scripts of the first page at that origin. `STORED` becomes JSON.
const FILL_STORAGE: &str = "() => {
  const stored = STORED
  if (origin !== stored.origin || window !== top) return
  for (const kind of ['localStorage', 'sessionStorage']) {
    window[kind].clear()
    for (const { name, value } of stored[kind]) window[kind].setItem(name, value)
  }
}";

impl Browser {
    /// Replaces every cookie, and the storage of each origin that `state` names.
    pub(crate) async fn restore(&self, state: &StorageState) -> anyhow::Result<()> {
        self.command("storage.deleteCookies", json!({})).await?;
        for cookie in &state.cookies {
            let set = self.command("storage.setCookie", json!({ "cookie": for_bidi(cookie) })).await;
            set.with_context(|| format!("can't set the cookie {}", cookie.name))?;
        }
        for stored in &state.origins {
            self.fill_at_next_visit(stored).await?;
        }
        Ok(())
    }

    /// Storage can be written only from a page of its origin. The script is removed once one has loaded.
    async fn fill_at_next_visit(&self, stored: &OriginStorage) -> anyhow::Result<()> {
        let function = FILL_STORAGE.replace("STORED", &json!(stored).to_string());
        let script = self.add_preload_script(&function).await?;
        let mut unused = None;
        self.state.send_modify(|state| unused = state.storage_scripts.insert(stored.origin.clone(), script));
        self.remove_preload_script(unused).await
    }

    pub(crate) async fn stored(&self) -> anyhow::Result<StorageState> {
        let mut state: StorageState = self.read(&self.tab(), "storedHere").await?.result;
        let answer = self.command("storage.getCookies", json!({})).await?;
        state.cookies = answer["cookies"].as_array().into_iter().flatten().map(from_bidi).collect();
        Ok(state)
    }
}

fn for_bidi(cookie: &Cookie) -> Value {
    let mut fields = json!({
        "name": cookie.name,
        "value": { "type": "string", "value": cookie.value },
        "domain": cookie.domain,
        "path": cookie.path.as_deref().unwrap_or("/"),
        "httpOnly": cookie.http_only,
        "secure": cookie.secure,
    });
    // Browsers refuse `None` on a cookie that is not secure, though they report it.
    let same_site = cookie.same_site.as_deref().map(str::to_lowercase);
    if let Some(same_site) = same_site.filter(|kind| kind != "none" || cookie.secure) {
        fields["sameSite"] = json!(same_site);
    }
    fields
}

fn from_bidi(cookie: &Value) -> Cookie {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    Cookie {
        name: text(&cookie["name"]).unwrap_or_default(),
        value: text(&cookie["value"]["value"]).unwrap_or_default(),
        domain: text(&cookie["domain"]).unwrap_or_default(),
        path: text(&cookie["path"]),
        http_only: cookie["httpOnly"] == true,
        secure: cookie["secure"] == true,
        same_site: text(&cookie["sameSite"]),
    }
}
