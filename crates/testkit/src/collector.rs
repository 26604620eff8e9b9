//! A trace collector on loopback that keeps what it is sent.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};

use crate::loopback::Loopback;

#[derive(Clone)]
pub struct Export {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub struct Collector {
    server: Loopback,
    exports: Arc<Mutex<Vec<Export>>>,
}

impl Collector {
    pub fn start() -> Self {
        let exports = Arc::new(Mutex::new(Vec::new()));
        let kept = exports.clone();
        let keep = async move |uri: Uri, headers: HeaderMap, body: Bytes| {
            kept.lock().unwrap().push(Export { path: uri.path().to_owned(), headers, body: body.into() });
        };
        Self { server: Loopback::serve(Router::new().fallback(keep)), exports }
    }

    pub fn origin(&self) -> &str {
        &self.server.origin
    }

    pub fn exports(&self) -> Vec<Export> {
        self.exports.lock().unwrap().clone()
    }
}
