//! Neon on loopback: its API for projects, and its SQL over HTTP, which here holds one list of notes.

use std::sync::{Arc, Mutex};

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{delete, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::loopback::Loopback;

const KEY: &str = "napi_the_key_0123456789";

pub struct FakeNeon {
    _server: Loopback,
    urls: [String; 2],
    account: Shared,
}

#[derive(Default)]
struct Account {
    projects: Vec<String>,
    statements: Vec<String>,
    notes: Vec<Value>,
}

type Shared = Arc<Mutex<Account>>;

impl FakeNeon {
    pub const PASSWORD: &str = "npg_Zx81secretQ";

    pub fn start() -> Self {
        let account = Shared::default();
        let routes = Router::new()
            .route("/api/v2/projects", post(create))
            .route("/api/v2/projects/{id}", delete(remove));
        let server = Loopback::serve(routes.route("/sql", post(sql)).with_state(account.clone()));
        Self {
            urls: ["api/v2", "sql"].map(|path| format!("{}/{path}", server.origin)),
            _server: server,
            account,
        }
    }

    pub fn variables(&self) -> [(&'static str, &str); 3] {
        [("NEON_API_KEY", KEY), ("NEON_API_URL", &self.urls[0]), ("NEON_SQL_URL", &self.urls[1])]
    }

    pub fn url() -> String {
        format!(
            "postgresql://neondb_owner:{}@ep-calm-sun.neon.example/neondb?sslmode=require",
            Self::PASSWORD
        )
    }

    pub fn projects(&self) -> Vec<String> {
        self.account.lock().unwrap().projects.clone()
    }

    pub fn statements(&self) -> Vec<String> {
        self.account.lock().unwrap().statements.clone()
    }
}

fn refusal(status: StatusCode, message: &str) -> (StatusCode, Json<Value>) {
    (status, Json(json!({ "code": "", "message": message })))
}

async fn create(
    State(account): State<Shared>,
    headers: HeaderMap,
    Json(wanted): Json<Value>,
) -> (StatusCode, Json<Value>) {
    if headers["authorization"] != format!("Bearer {KEY}") {
        return refusal(StatusCode::UNAUTHORIZED, "authentication required");
    }
    let project = json!({ "id": "calm-sun-1234", "name": wanted["project"]["name"].as_str().unwrap() });
    account.lock().unwrap().projects.push("calm-sun-1234".to_owned());
    (
        StatusCode::CREATED,
        Json(json!({ "project": project, "connection_uris": [{ "connection_uri": FakeNeon::url() }] })),
    )
}

async fn remove(State(account): State<Shared>, Path(id): Path<String>, headers: HeaderMap) -> Json<Value> {
    assert_eq!(headers["authorization"], format!("Bearer {KEY}"));
    account.lock().unwrap().projects.retain(|project| *project != id);
    Json(json!({ "project": { "id": id } }))
}

async fn sql(
    State(account): State<Shared>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> (StatusCode, Json<Value>) {
    assert_eq!(headers["neon-connection-string"], FakeNeon::url());
    assert!(headers["neon-raw-text-output"] == "true" && headers["neon-array-mode"] == "true");
    let (account, query) = (&mut *account.lock().unwrap(), body["query"].as_str().unwrap());
    account.statements.push(query.to_owned());
    match query.split(' ').next().unwrap() {
        "insert" => {
            account.notes.push(json!([(account.notes.len() + 1).to_string(), body["params"][0], "f"]))
        }
        "create" | "select" => {}
        _ => return refusal(StatusCode::BAD_REQUEST, &format!("syntax error at {}", FakeNeon::url())),
    }
    let fields = [("id", 23), ("text", 25), ("done", 16)]
        .map(|(name, kind)| json!({ "name": name, "dataTypeID": kind }));
    (StatusCode::OK, Json(json!({ "fields": fields, "rows": account.notes })))
}
