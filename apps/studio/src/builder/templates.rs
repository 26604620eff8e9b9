//! What a project starts as: one of core's templates, with a theme, and packages for icons, charts and dates.

use frontagent_core::templates::TEMPLATES as FRAMEWORKS;
use frontagent_core::templates::{TEMPLATE_FILES, template_files};
use include_dir::{Dir, include_dir};
use serde_json::Value;

use crate::blobs::Contents;
use crate::error::{Answer, Reason};

static OVERLAYS: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Whole apps, in the first framework.
const STARTERS: [&str; 3] = ["dashboard", "landing", "shop"];

/// With no name, the default one.
pub(crate) fn named(name: Option<&str>) -> Answer<&'static str> {
    let all = [FRAMEWORKS, STARTERS].concat();
    let found = all.iter().find(|known| name.is_none_or(|name| known.eq_ignore_ascii_case(name.trim())));
    Ok(found.ok_or_else(|| Reason::UnknownTemplate { known: all.join(", ") })?)
}

/// It holds only a placeholder.
pub(super) fn is_bare(template: &str) -> bool {
    FRAMEWORKS.contains(&template)
}

pub(crate) fn contents(template: &str) -> Answer<Contents> {
    let framework = if is_bare(template) { template } else { FRAMEWORKS[0] };
    let starter = (!is_bare(template)).then_some(template);
    let overlays = ["every", framework].into_iter().chain(starter).flat_map(overlay);
    let mut contents = Contents::new();
    for (path, mut text) in template_files(&TEMPLATE_FILES, framework).into_iter().chain(overlays) {
        match contents.get(&path) {
            Some(base) if path.ends_with(".json") => {
                let mut merged = serde_json::from_slice(base)?;
                merge(&mut merged, serde_json::from_str(&text)?);
                text = format!("{merged:#}\n");
            }
            Some(base) if path.ends_with(".md") => text.insert_str(0, &String::from_utf8_lossy(base)),
            _ => {}
        }
        contents.insert(path, text.into());
    }
    Ok(contents)
}

pub(super) fn overlay(name: &str) -> Vec<(String, String)> {
    template_files(&OVERLAYS, name)
}

/// A null removes its key.
fn merge(base: &mut Value, patch: Value) {
    match (base, patch) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                match change {
                    Value::Null => drop(fields.shift_remove(&key)),
                    change => merge(fields.entry(key).or_insert(Value::Null), change),
                }
            }
        }
        (base, patch) => *base = patch,
    }
}
