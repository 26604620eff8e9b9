//! A project's files, served on loopback.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect};

use crate::Project;
use crate::loopback::Loopback;

/// `?slow` delays a file, and `/redirect?URL` sends the browser on.
pub struct Site {
    pub origin: String,
    paths: Arc<Mutex<Vec<String>>>,
    _server: Loopback,
}

impl Site {
    pub fn serve(project: &Project) -> Self {
        let (root, paths) = (project.root().to_owned(), Arc::new(Mutex::new(Vec::new())));
        let asked = paths.clone();
        let answer = async move |uri: Uri| {
            asked.lock().unwrap().push(uri.path().to_owned());
            if uri.path() == "/redirect" {
                return Redirect::to(uri.query().unwrap()).into_response();
            }
            if uri.query() == Some("slow") {
                tokio::time::sleep(Duration::from_millis(1200)).await;
            }
            let kind = match uri.path().rsplit('.').next() {
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                _ => "text/html; charset=utf-8",
            };
            let file = if uri.path() == "/" { "index.html" } else { &uri.path()[1..] };
            match std::fs::read(root.join(file)) {
                Ok(bytes) if bytes.starts_with(b"{\"") => {
                    ([(header::CONTENT_TYPE, "application/json")], bytes).into_response()
                }
                Ok(bytes) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
                Err(_) => (StatusCode::NOT_FOUND, "<!doctype html>Not found").into_response(),
            }
        };
        let server = Loopback::serve(Router::new().fallback(answer));
        Self { origin: server.origin.clone(), paths, _server: server }
    }

    /// The same server, as another site.
    pub fn other_origin(&self) -> String {
        self.origin.replace("127.0.0.1", "localhost")
    }

    pub fn was_asked_for(&self, path: &str) -> bool {
        self.paths.lock().unwrap().iter().any(|asked| asked == path)
    }
}
