//! Listens to a run's events, and exports their spans.

use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use frontagent_core::{Event, Host};
use frontagent_llm::limits::TRACE_FLUSH_TIMEOUT;
use frontagent_llm::without_secrets;
use frontagent_mcp_kit::locked;
use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;

use super::spans::Spans;
use crate::settings::{Collector, Settings};

pub(crate) struct Tracer {
    provider: SdkTracerProvider,
    collector: Collector,
    /// Each sends one event's scores, and says whether they were taken.
    scoring: Mutex<Vec<JoinHandle<bool>>>,
    /// `None` once finished.
    spans: Mutex<Option<Spans>>,
}

/// Finishes the trace when dropped, so that every way out of a command does.
#[must_use]
pub(crate) struct Watching(Arc<Tracer>);

impl Tracer {
    pub(crate) fn from_settings(settings: &Settings) -> Option<Self> {
        let complain = |error: &anyhow::Error| eprintln!("warning: no trace is sent: {error}");
        let collector = settings.collector.as_ref()?.as_ref().inspect_err(|error| complain(error)).ok()?;
        let provider = provider(collector).inspect_err(complain).ok()?;
        let spans = Spans::new(provider.tracer("frontagent"), settings.model.clone());
        Some(Self {
            provider,
            collector: collector.clone(),
            scoring: Mutex::default(),
            spans: Mutex::new(Some(spans)),
        })
    }

    /// Records every event that `host` gets from now on.
    pub(crate) fn watch(self, host: &mut Host) -> Watching {
        let (tracer, show) = (Arc::new(self), host.on_event.clone());
        let watching = Watching(tracer.clone());
        host.on_event = Arc::new(move |event| {
            tracer.record(event);
            show(event);
        });
        watching
    }

    /// Never waits: spans leave from a thread of their own.
    pub(crate) fn record(&self, event: &Event) {
        if let Some(spans) = locked(&self.spans).as_mut() {
            spans.record(event);
            #[cfg(feature = "games")]
            locked(&self.scoring).extend(super::scores::send_all(event, &self.collector, spans.trace_id()));
        }
    }

    /// Ends what is open, and gives the collector a moment to take the rest.
    pub(crate) fn finish(&self) {
        let Some(spans) = locked(&self.spans).take() else { return };
        spans.close();
        // A shutdown alone would hide a failed export, and a flush takes no time limit.
        let (provider, (done, outcome)) = (self.provider.clone(), std::sync::mpsc::channel());
        let scoring = std::mem::take(&mut *locked(&self.scoring));
        std::thread::spawn(move || {
            done.send(
                provider.force_flush().is_ok()
                    && scoring.into_iter().all(|sent| sent.join().unwrap_or(false)),
            )
        });
        if outcome.recv_timeout(TRACE_FLUSH_TIMEOUT) != Ok(true) {
            eprintln!("warning: {} did not take the trace", without_secrets(&self.collector.url));
        }
        let _ = self.provider.shutdown_with_timeout(std::time::Duration::ZERO);
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.finish();
    }
}

fn provider(collector: &Collector) -> anyhow::Result<SdkTracerProvider> {
    let exporter = SpanExporter::builder()
        .with_http()
        .with_protocol(Protocol::HttpBinary)
        .with_endpoint(&collector.url)
        .with_headers(collector.headers.clone())
        .build()?;
    let resource = Resource::builder()
        .with_service_name(collector.service.clone())
        .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
        .build();
    Ok(SdkTracerProvider::builder().with_batch_exporter(exporter).with_resource(resource).build())
}
