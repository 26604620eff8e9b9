//! An HTTP server on a free loopback port, which ends when dropped.

use axum::Router;
use axum::extract::DefaultBodyLimit;
use tokio::runtime::{Builder, Runtime};

pub(crate) struct Loopback {
    pub(crate) origin: String,
    runtime: Option<Runtime>,
}

impl Loopback {
    /// Never blocks, so an async test may call it too.
    pub(crate) fn serve(routes: Router) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let routes = routes.layer(DefaultBodyLimit::disable());
        runtime
            .spawn(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await });
        Self { origin, runtime: Some(runtime) }
    }
}

impl Drop for Loopback {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
