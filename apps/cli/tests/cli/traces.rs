//! Runs as OpenTelemetry traces.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use frontagent_testkit::{Collector, Reply, ScriptedModel, assert_has, assert_lacks, free_port};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::trace::v1::Span;
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use prost::Message;

use crate::fixtures::*;

pub struct Trace(Vec<Span>);

impl Trace {
    pub fn at(collector: &Collector) -> Self {
        let requests = collector
            .exports()
            .into_iter()
            .filter(|export| !export.path.ends_with("/scores"))
            .map(|export| ExportTraceServiceRequest::decode(&export.body[..]).unwrap());
        let scopes =
            requests.flat_map(|request| request.resource_spans).flat_map(|resource| resource.scope_spans);
        Self(scopes.flat_map(|scope| scope.spans).collect())
    }

    #[track_caller]
    pub fn span(&self, name: &str) -> &Span {
        let found = self.0.iter().find(|span| span.name == name);
        found.unwrap_or_else(|| {
            panic!("no {name} among {:?}", Vec::from_iter(self.0.iter().map(|span| &span.name)))
        })
    }

    #[track_caller]
    fn attribute(&self, name: &str, key: &str) -> String {
        let found = self.span(name).attributes.iter().find(|attribute| attribute.key == key).unwrap();
        match found.value.clone().unwrap().value.unwrap() {
            Value::StringValue(text) => text,
            Value::IntValue(number) => number.to_string(),
            other => format!("{other:?}"),
        }
    }

    pub fn has_failed(&self, name: &str) -> bool {
        self.span(name).status.as_ref().is_some_and(|status| status.code() == StatusCode::Error)
    }
}

fn coder(code: Reply) -> ScriptedModel {
    let step = with(create("src/tax.ts", &["tax"]), serde_json::json!({ "stepId": "tax" }));
    ScriptedModel::new([("plan", plan(&[step])), ("code", code)])
}

#[test]
fn a_run_is_a_tree_of_spans_with_counts_and_no_content() {
    let (collector, model) = (Collector::start(), coder(Reply::file("export const tax = 'levied'")));
    let report = run(&library(), &model)
        .args(&["--model-for", "plan=planner", "--api-key", "sk-model-key"])
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", collector.origin())
        .env("OTEL_EXPORTER_OTLP_HEADERS", "x-team=web%20shop")
        .exits(0)
        .report();
    let trace = Trace::at(&collector);
    for (child, parent) in [
        ("chat planner", "frontagent run"),
        ("step tax", "frontagent run"),
        ("chat scripted", "step tax"),
        ("check guard", "frontagent run"),
    ] {
        let (span, above) = (trace.span(child), trace.span(parent));
        assert!(span.parent_span_id == above.span_id && span.trace_id == above.trace_id, "{child}");
        assert!(!trace.has_failed(child), "{child}");
    }
    let keys = [
        "gen_ai.request.model",
        "gen_ai.usage.input_tokens",
        "gen_ai.usage.output_tokens",
        "frontagent.purpose",
    ];
    assert_eq!(keys.map(|key| trace.attribute("chat planner", key)), ["planner", "100", "10", "plan"]);
    assert_eq!(report["runId"], trace.attribute("frontagent run", "frontagent.run.id"));
    for export in collector.exports() {
        assert!(export.path == "/v1/traces" && export.headers["x-team"] == "web shop");
        for private in ["Do the task", "levied", "sk-model-key"] {
            assert_lacks(String::from_utf8_lossy(&export.body), private);
        }
    }
}

#[test]
fn a_failed_request_marks_its_step_and_the_run() {
    let (collector, model) = (Collector::start(), coder(Reply::error(400, "no")));
    run(&library(), &model)
        .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.origin())
        .args(&["--model-for", "code=coder"])
        .exits(1);
    let trace = Trace::at(&collector);
    assert!(["chat coder", "step tax", "frontagent run"].iter().all(|name| trace.has_failed(name)));
}

#[test]
fn langfuse_needs_only_its_keys_which_no_command_sees() {
    let (collector, project) = (Collector::start(), library());
    project.write("../langfuse.env", format!("LANGFUSE_HOST={}/", collector.origin()));
    run_steps(&project, &[command("env > seen")])
        .args(&["--env-file", "../langfuse.env"])
        .env("LANGFUSE_PUBLIC_KEY", "pk-lf")
        .env("LANGFUSE_SECRET_KEY", "sk-lf")
        .exits(0);
    let export = &collector.exports()[0];
    assert_eq!(export.path, "/api/public/otel/v1/traces");
    assert_eq!(export.headers["authorization"], "Basic cGstbGY6c2stbGY=");
    assert_lacks(project.read("seen"), "LANGFUSE");
}

#[test]
fn a_dead_deaf_or_misspelt_collector_costs_a_warning_and_a_moment() {
    let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
    for endpoint in [
        format!("http://127.0.0.1:{}", free_port()),
        format!("http://{}", deaf.local_addr().unwrap()),
        "nowhere".to_owned(),
    ] {
        let (project, asked) = (library(), std::sync::Arc::new(std::sync::OnceLock::new()));
        let clock = asked.clone();
        let model = ScriptedModel::new([(
            "plan",
            plan(&[change("src/main.ts")]).after(move || assert!(clock.set(Instant::now()).is_ok())),
        )]);
        let finished = run(&project, &model)
            .args(&["--plan-only"])
            .env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)
            .exits(0);
        assert_has(finished.stderr, "warning: ");
        assert!(asked.get().unwrap().elapsed() < Duration::from_millis(4900));
    }
}

#[test]
fn the_standard_switch_turns_traces_off() {
    let (collector, project) = (Collector::start(), library());
    let run =
        run_steps(&project, &[write("a.txt", "a")]).env("OTEL_EXPORTER_OTLP_ENDPOINT", collector.origin());
    run.env("OTEL_SDK_DISABLED", "true").exits(0);
    assert!(collector.exports().is_empty());
}
