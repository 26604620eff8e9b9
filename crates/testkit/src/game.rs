//! The example games: as packs, and as the replies of a model that designs the first.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::{Map, Value, json};

use crate::loopback::Loopback;
use crate::{Project, Reply, ScriptedModel};

const KEYS: [(&str, &str); 12] = [
    ("gameplay", "genre coreLoop longLoop verbs feedback"),
    ("economy", "resources actions"),
    ("system_design", "systems timers triggered goals mechanics"),
    ("proposal", "name pitch audience pillars toValidate style palette"),
    ("scene_design", "startScene scenes lighting"),
    ("ui_architecture", "width height theme regions"),
    ("story", "world synopsis events"),
    ("character", "characters"),
    ("asset_manifest", "images sounds"),
    ("copywriting", "language texts"),
    ("layout", "objects bindings triggers"),
    ("timeline", "sequences"),
];

/// `design` or `defence`.
pub fn example_pack(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/game").join(name)
}

/// Designs and draws `examples/game/design`, finds no fault, and says to test it.
pub struct Designer {
    keys: Map<String, Value>,
    /// By label. The last of each repeats.
    replies: BTreeMap<String, Vec<Reply>>,
}

impl Default for Designer {
    fn default() -> Self {
        let files = Project::contents_of(&example_pack("design"));
        let (mut keys, mut replies) = (Map::new(), BTreeMap::new());
        for (path, (_, bytes)) in files {
            let (name, text) = (path.file_stem().unwrap().display(), String::from_utf8(bytes).unwrap());
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("json") => keys.extend(serde_json::from_str::<Map<_, _>>(&text).unwrap()),
                Some("svg") => drop(replies.insert(format!("draw {name}"), vec![Reply::text(&text)])),
                _ => {}
            }
        }
        let mut designer = Self { keys, replies }.answering("evaluate", [Self::verdict("test", json!([]))]);
        for (tool, _) in KEYS {
            let output = Reply::json(designer.output(tool));
            designer = designer
                .answering(&format!("design {tool}"), [output.clone()])
                .answering(&format!("redesign {tool}"), [output])
                .answering(&format!("consistency {tool}"), [Reply::json(json!({ "faults": [] }))]);
        }
        designer
    }
}

impl Designer {
    pub fn output(&self, tool: &str) -> Value {
        let (_, keys) = KEYS.iter().find(|(name, _)| *name == tool).unwrap();
        keys.split(' ').filter_map(|key| Some((key.to_owned(), self.keys.get(key)?.clone()))).collect()
    }

    /// The tool's output, with each `from` in its JSON replaced.
    #[track_caller]
    pub fn altered(&self, tool: &str, from: &str, to: &str) -> Reply {
        let output = self.output(tool).to_string();
        crate::assert_has(&output, from);
        Reply::text(&output.replace(from, to))
    }

    pub fn verdict(decision: &str, revisions: Value) -> Reply {
        let scores = json!({ "fun": 7, "clarity": 9, "balance": 6, "coherence": 8, "fit": 10 });
        Reply::json(
            json!({ "reason": "A warm loop", "scores": scores, "decision": decision, "revisions": revisions }),
        )
    }

    /// In the place of its own.
    pub fn answering(mut self, label: &str, replies: impl IntoIterator<Item = Reply>) -> Self {
        self.replies.insert(label.to_owned(), replies.into_iter().collect());
        self
    }

    /// Once, before its own.
    pub fn first(mut self, label: &str, reply: Reply) -> Self {
        self.replies.entry(label.to_owned()).or_default().insert(0, reply);
        self
    }

    /// For the wish that the baker be a cat.
    pub fn with_a_cat(self) -> Self {
        let orders = json!({ "orders": [{ "tool": "character", "instruction": "Hazel is a cat" }] });
        let [character, manifest] =
            ["character", "asset_manifest"].map(|tool| self.altered(tool, "cream rabbit", "ginger cat"));
        self.answering("change", [Reply::json(orders)])
            .answering("redesign character", [character])
            .answering("redesign asset_manifest", [manifest])
    }

    pub fn script(&self) -> impl Iterator<Item = (&str, Reply)> {
        self.replies
            .iter()
            .flat_map(|(label, replies)| replies.iter().map(|reply| (label.as_str(), reply.clone())))
    }

    pub fn start(&self) -> ScriptedModel {
        ScriptedModel::new(self.script())
    }
}

/// OpenAI's `/images/generations`, for a model that knows no transparency. Each image is a red disc on white.
/// A background is named by a URL, and one with "oven" in its prompt is refused.
pub struct FakeImages {
    server: Loopback,
    requests: Arc<Mutex<Vec<(HeaderMap, Value)>>>,
}

impl FakeImages {
    pub fn start() -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let kept = requests.clone();
        let generate = async move |headers: HeaderMap, Json(body): Json<Value>| {
            let prompt = body["prompt"].as_str().unwrap().to_owned();
            let url = format!("http://{}/files/background.png", headers["host"].to_str().unwrap());
            let is_square = body["size"] == "1024x1024";
            kept.lock().unwrap().push((headers, body));
            let image = match () {
                () if prompt.contains("oven") => {
                    return (
                        StatusCode::BAD_REQUEST,
                        Json(json!({ "error": { "message": "Your request was rejected" } })),
                    );
                }
                () if !is_square && prompt.contains("fills the whole frame") => json!({ "url": url }),
                () => json!({ "b64_json": BASE64_STANDARD.encode(disc(320, 320)) }),
            };
            (StatusCode::OK, Json(json!({ "created": 1, "data": [image] })))
        };
        let download = async |headers: HeaderMap| match headers.contains_key("authorization") {
            true => Err(StatusCode::FORBIDDEN),
            false => Ok(disc(960, 640)),
        };
        let routes = Router::new()
            .route("/v1/images/generations", post(generate))
            .route("/files/background.png", get(download));
        Self { server: Loopback::serve(routes), requests }
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.server.origin)
    }

    pub fn requests(&self) -> Vec<(HeaderMap, Value)> {
        self.requests.lock().unwrap().clone()
    }
}

fn disc(width: u32, height: u32) -> Vec<u8> {
    let is_inside =
        |x: u32, y: u32| x.abs_diff(width / 2).pow(2) + y.abs_diff(height / 2).pow(2) < (height / 3).pow(2);
    let pixels = RgbImage::from_fn(width, height, |x, y| {
        Rgb(if is_inside(x, y) { [0xc8, 0x40, 0x5e] } else { [255; 3] })
    });
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(pixels).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}
