//! The `[app]` table that `frontagent init` offers. All of it is comments, as only the user knows the real values.

use std::path::Path;

use frontagent_guard::{Route, RouteTable};
use frontagent_workspace::Scan;
use serde_json::json;

use crate::pages::is_sign_in_path;

/// Where Playwright's guide has a project save its sign-in.
const USUAL_STORAGE_STATE: &str = "playwright/.auth/user.json";

pub fn suggested_settings(root: &Path, scan: &Scan, table: &RouteTable) -> String {
    let mut text =
        "[app]\n# These commands were found. Set one where it is wrong, or to false for none.\n".to_owned();
    let commands = [
        ("dev", &scan.dev),
        ("preview", &scan.preview),
        ("types", &scan.type_check),
        ("lint", &scan.lint),
        ("format", &scan.format),
        ("build", &scan.build),
        ("tests", &scan.test),
    ];
    for (key, command) in commands {
        text += &format!("# {key} = {}\n", command.as_ref().map_or(json!(false), |command| json!(command)));
    }

    let needs_example = |route: &&Route| route.plain_path().is_none() && !route.is_fallback;
    let patterns: Vec<_> = table.routes.iter().filter(needs_example).map(|route| &route.pattern).collect();
    if !patterns.is_empty() {
        text += "\n# If no link leads to one of these, give a real path for it.\n";
        text += &format!("# routes = {}\n", json!(patterns));
    }

    if root.join(USUAL_STORAGE_STATE).is_file() {
        text += &format!(
            "\n# Your Playwright tests keep a sign-in here.\n# storage_state = {}\n",
            json!(USUAL_STORAGE_STATE)
        );
    } else if let Some(path) =
        table.routes.iter().filter_map(Route::plain_path).find(|path| is_sign_in_path(path))
    {
        text += &format!(
            r#"
# If pages need a sign-in, name its fields and its button as the page does.
# sign_in = [
#   {{ open = {} }},
#   {{ type = "Email", text = "tester@example.com" }},
#   {{ type = "Password", env = "APP_PASSWORD" }},
#   {{ click = "Sign in" }},
#   {{ expectUrl = "/" }},
# ]
"#,
            json!(path)
        );
    }
    text
}
