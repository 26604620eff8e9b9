//! Events into spans. Only names, outcomes and counts go in: a task, a command or an error may hold a secret.

use frontagent_core::{Check, CheckOutcome, Event, ModelSettings, Provider, Status, Usage};
#[cfg(feature = "games")]
use frontagent_game::News;
use frontagent_llm::provider::Preset;
use frontagent_llm::purpose;
use opentelemetry::trace::{self, SpanKind, TraceContextExt, Tracer};
use opentelemetry::{Context, KeyValue};
use opentelemetry_sdk::trace::SdkTracer;
use serde::Serialize;

/// What an open span stands for.
#[derive(PartialEq)]
enum Subject {
    Step(String),
    Check { check: Check, baseline: bool },
    Request { purpose: String, step: Option<String> },
}

pub(super) struct Spans {
    tracer: SdkTracer,
    model: Option<ModelSettings>,
    run: Context,
    open: Vec<(Subject, Context)>,
}

impl Spans {
    pub(super) fn new(tracer: SdkTracer, model: Option<ModelSettings>) -> Self {
        let attributes = [
            KeyValue::new("gen_ai.operation.name", "invoke_agent"),
            KeyValue::new("gen_ai.agent.name", "frontagent"),
        ];
        let run = Context::new()
            .with_span(tracer.span_builder("frontagent run").with_attributes(attributes).start(&tracer));
        Self { tracer, model, run, open: Vec::new() }
    }

    pub(super) fn record(&mut self, event: &Event) {
        match event {
            Event::StepStarted { step_id, action, .. } => {
                let attributes = vec![KeyValue::new("frontagent.step.action", action.clone())];
                self.start(Subject::Step(step_id.clone()), format!("step {step_id}"), attributes);
            }
            Event::FileRefused { step_id, .. } => {
                self.parent(Some(step_id)).span().add_event("file refused", Vec::new())
            }
            Event::StepFinished { step_id, error, .. } => {
                self.abandon(
                    |subject| matches!(subject, Subject::Request { step: Some(step), .. } if step == step_id),
                );
                self.end(&Subject::Step(step_id.clone()), Vec::new(), error.is_some());
            }
            Event::CheckStarted { check, baseline, .. } => {
                let attributes = vec![KeyValue::new("frontagent.check.baseline", *baseline)];
                let subject = Subject::Check { check: *check, baseline: *baseline };
                self.start(subject, format!("check {}", check.name()), attributes);
            }
            Event::CheckFinished { result, baseline, .. } => {
                let attributes = vec![KeyValue::new("frontagent.check.outcome", word(result.outcome))];
                let failed = result.outcome == CheckOutcome::Failed && !baseline;
                self.end(&Subject::Check { check: result.check, baseline: *baseline }, attributes, failed);
            }
            Event::ModelRequested { purpose, step_id, .. } => self.start_request(purpose, step_id.clone()),
            Event::ModelReplied { purpose, step_id, usage, .. } => {
                self.end(
                    &Subject::Request { purpose: purpose.clone(), step: step_id.clone() },
                    tokens(usage),
                    false,
                );
            }
            #[cfg(feature = "games")]
            Event::Game { .. } => News::of(event).into_iter().for_each(|news| self.record_game(news)),
            Event::HealStarted { .. } => self.run.span().add_event("heal", Vec::new()),
            Event::RunFinished(report) => {
                self.run.span().set_attribute(KeyValue::new("frontagent.run.id", report.run_id.clone()));
                self.conclude(report.status);
            }
            _ => {}
        }
    }

    #[cfg(feature = "games")]
    fn record_game(&mut self, news: News) {
        match news {
            News::ToolAsked { tool, .. }
                if !self.open.iter().any(|(open, _)| *open == Subject::Step(tool.to_string())) =>
            {
                let attributes = vec![KeyValue::new("frontagent.game.phase", tool.phase().to_string())];
                self.start(Subject::Step(tool.to_string()), format!("tool {tool}"), attributes);
            }
            News::EdgesChecked { tool, faults, .. } => {
                let span = self.parent(Some(&tool.to_string())).span();
                faults
                    .iter()
                    .for_each(|fault| span.add_event(format!("broken edge {}", fault.edge()), Vec::new()));
            }
            News::ToolFinished { tool, error } => {
                self.end(&Subject::Step(tool.to_string()), Vec::new(), error.is_some())
            }
            News::Finished(report) => {
                self.run.span().update_name("frontagent game");
                self.conclude(report.status);
            }
            _ => {}
        }
    }

    fn conclude(&self, status: Status) {
        self.run.span().set_attribute(KeyValue::new("frontagent.run.status", word(status)));
        if status == Status::Failed {
            self.run.span().set_status(trace::Status::error("failed"));
        }
    }

    #[cfg(feature = "games")]
    pub(super) fn trace_id(&self) -> String {
        self.run.span().span_context().trace_id().to_string()
    }

    pub(super) fn close(mut self) {
        self.abandon(|_| true);
        self.run.span().end();
    }

    fn start_request(&mut self, purpose: &str, step: Option<String>) {
        let Some(settings) = &self.model else { return };
        let model = purpose::model(settings, purpose).to_owned();
        let provider = match settings.provider {
            Provider::Gemini => "gcp.gemini",
            other => Preset::of(other).name,
        };
        let attributes = vec![
            KeyValue::new("gen_ai.operation.name", "chat"),
            KeyValue::new("gen_ai.provider.name", provider),
            KeyValue::new("gen_ai.request.model", model.clone()),
            KeyValue::new("frontagent.purpose", purpose.to_owned()),
        ];
        self.start(
            Subject::Request { purpose: purpose.to_owned(), step },
            format!("chat {model}"),
            attributes,
        );
    }

    fn start(&mut self, subject: Subject, name: String, attributes: Vec<KeyValue>) {
        let (kind, parent) = match &subject {
            Subject::Request { step, .. } => (SpanKind::Client, self.parent(step.as_ref())),
            _ => (SpanKind::Internal, &self.run),
        };
        let span = self.tracer.span_builder(name).with_kind(kind).with_attributes(attributes);
        let context = parent.with_span(span.start_with_context(&self.tracer, parent));
        self.open.push((subject, context));
    }

    fn parent(&self, step: Option<&String>) -> &Context {
        let open =
            self.open.iter().rfind(|(subject, _)| matches!(subject, Subject::Step(id) if Some(id) == step));
        open.map_or(&self.run, |(_, context)| context)
    }

    fn end(&mut self, subject: &Subject, attributes: Vec<KeyValue>, failed: bool) {
        let Some(at) = self.open.iter().rposition(|(open, _)| open == subject) else { return };
        let (_, context) = self.open.remove(at);
        context.span().set_attributes(attributes);
        if failed {
            context.span().set_status(trace::Status::error("failed"));
        }
        context.span().end();
    }

    /// For what will get no closing event, such as a request that failed.
    fn abandon(&mut self, is_over: impl Fn(&Subject) -> bool) {
        for (_, context) in self.open.extract_if(.., |(subject, _)| is_over(subject)) {
            context.span().set_status(trace::Status::error("did not finish"));
            context.span().end();
        }
    }
}

fn tokens(usage: &Usage) -> Vec<KeyValue> {
    let counts = [
        ("gen_ai.usage.input_tokens", usage.input_tokens),
        ("gen_ai.usage.output_tokens", usage.output_tokens),
        ("gen_ai.usage.cache_read.input_tokens", usage.cache_read_tokens),
        ("gen_ai.usage.cache_creation.input_tokens", usage.cache_write_tokens),
    ];
    counts.map(|(name, count)| KeyValue::new(name, count.cast_signed())).into()
}

/// As `--json` spells it.
fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}
