//! A run as an OpenTelemetry trace, sent over OTLP/HTTP. Tracing never fails a run.

#[cfg(not(feature = "traces"))]
mod left_out;
#[cfg(all(feature = "traces", feature = "games"))]
mod scores;
#[cfg(feature = "traces")]
mod spans;
#[cfg(feature = "traces")]
mod tracer;

#[cfg(not(feature = "traces"))]
pub(crate) use self::left_out::{Tracer, Watching};
#[cfg(feature = "traces")]
pub(crate) use self::tracer::{Tracer, Watching};
