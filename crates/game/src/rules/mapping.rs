//! The rules of the edges that lead to layout and timeline.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::{Faults, Names};
use super::foundation::{Reach, resources_in};
use crate::outputs::{
    Binding, Input, Layout, Object, ObjectKind, Outputs, Scene, Step, StepKind, Story, Trigger,
};

impl Story {
    fn names(&self) -> Names<'_> {
        Names::of("event", self.events.iter().map(|event| &event.id))
    }
}

impl Layout {
    /// All that one field of the objects, of the bindings and of the triggers names is among `names`.
    fn ensure_known(
        &self,
        faults: &mut Faults,
        names: &Names,
        of_object: fn(&Object) -> &Option<String>,
        of_binding: fn(&Binding) -> &Option<String>,
        of_trigger: fn(&Trigger) -> &Option<String>,
    ) {
        for object in &self.objects {
            faults.known(names, format_args!("object `{}`", object.id), of_object(object));
        }
        for binding in &self.bindings {
            faults.known(names, format_args!("a binding of `{}`", binding.object), of_binding(binding));
        }
        faults.known(names, "a trigger", self.triggers.iter().flat_map(of_trigger));
    }
}

fn nothing<T>(_: &T) -> &Option<String> {
    &None
}

pub(super) fn layout(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let Layout { objects, bindings, .. } = all.layout.as_ref()?;
    faults.declared("object", objects.iter().map(|object| &object.id));
    for Object { id, kind, width, height, image, text, resource, .. } in objects {
        let (needed, has_it) = match kind {
            ObjectKind::Sprite => ("an image", image.is_some()),
            ObjectKind::Button => ("a text or an image", text.is_some() || image.is_some()),
            ObjectKind::Counter | ObjectKind::Bar => ("a resource", resource.is_some()),
            ObjectKind::Label => ("a text", text.is_some()),
            ObjectKind::Panel => ("nothing", true),
        };
        faults.ensure(
            has_it,
            format_args!("object `{id}` lacks {needed}"),
            &[id],
            "give it that, or change its kind",
        );
        faults.within(format_args!("the shorter side of `{id}`"), width.min(*height), 4.0..=2_000.0);
    }
    let names = Names::of("object", objects.iter().map(|object| &object.id));
    for Binding { object, on, target, .. } in bindings {
        faults.known(&names, "a binding", target.iter().chain([object]));
        let has_target = *on != Input::Drag || target.as_ref().is_some_and(|target| target != object);
        faults.ensure(
            has_target,
            format_args!("the drag of `{object}` has no target"),
            &[object],
            "name another object, on which it is dropped",
        );
    }
    Some(())
}

pub(super) fn inputs(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let inputs: BTreeMap<_, _> =
        all.gameplay.as_ref()?.verbs.iter().map(|verb| (&verb.id, verb.input)).collect();
    let bindings = &all.layout.as_ref()?.bindings;
    for action in &all.economy.as_ref()?.actions {
        let Some(input) = action.verb.as_ref().and_then(|verb| inputs.get(verb)) else { continue };
        let own: Vec<_> =
            bindings.iter().filter(|binding| binding.action.as_ref() == Some(&action.id)).collect();
        let (id, word) = (&action.id, format!("{input:?}").to_lowercase());
        let fits = own.is_empty() || own.iter().any(|binding| binding.on == *input);
        faults.ensure(
            fits,
            format_args!("the action `{id}` is done by a {word}, and is bound otherwise"),
            &[id],
            format_args!("bind it with on: {word}"),
        );
    }
    Some(())
}

pub(super) fn counters(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (economy, layout) = (all.economy.as_ref()?, all.layout.as_ref()?);
    let resources = economy.resource_names();
    layout.ensure_known(faults, &economy.action_names(), nothing, |binding| &binding.action, nothing);
    faults.known(
        &resources,
        "a trigger",
        layout.triggers.iter().flat_map(|trigger| resources_in(&trigger.when)),
    );
    for Object { id, kind, resource, visible_when, .. } in &layout.objects {
        faults.known(
            &resources,
            format_args!("object `{id}`"),
            resource.iter().chain(resources_in(visible_when)),
        );
        let is_endless =
            economy.resources.iter().any(|it| Some(&it.id) == resource.as_ref() && it.max.is_none());
        let problem = format_args!("the bar `{id}` shows a resource that has no max");
        faults.ensure(*kind != ObjectKind::Bar || !is_endless, problem, &[id], "make it a counter");
    }
    let shown: BTreeSet<_> = layout.objects.iter().flat_map(|object| &object.resource).collect();
    for id in economy.shown().map(|resource| &resource.id) {
        faults.ensure(
            shown.contains(id),
            format_args!("no object shows `{id}`"),
            &[id],
            "add a counter for it",
        );
    }
    Some(())
}

pub(super) fn scenes(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (design, layout) = (all.scenes.as_ref()?, all.layout.as_ref()?);
    layout.ensure_known(
        faults,
        &design.names(),
        |object| &object.scene,
        |binding| &binding.go_to,
        |trigger| &trigger.go_to,
    );
    for Scene { id, actions, exits, .. } in &design.scenes {
        let here =
            layout.objects.iter().filter(|object| object.scene.as_ref().is_none_or(|scene| scene == id));
        let here: BTreeSet<_> = here.map(|object| &object.id).collect();
        let is_here = |binding: &&Binding| {
            binding.target.iter().chain([&binding.object]).all(|object| here.contains(object))
        };
        let bindings = || layout.bindings.iter().filter(is_here);
        let done: BTreeSet<_> = bindings().flat_map(|binding| &binding.action).collect();
        for action in actions {
            let problem = format_args!("nothing in scene `{id}` does the action `{action}`");
            faults.ensure(done.contains(action), problem, &[action], "bind it to an object of that scene");
        }
        let forced = layout.triggers.iter().flat_map(|trigger| &trigger.go_to);
        let reached: BTreeSet<_> = bindings().flat_map(|binding| &binding.go_to).chain(forced).collect();
        for exit in exits {
            let problem = format_args!("nothing in scene `{id}` leads to `{exit}`");
            faults.ensure(
                reached.contains(exit),
                problem,
                &[exit],
                "add a button there, with a binding that has goTo",
            );
        }
    }
    Some(())
}

pub(super) fn events(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.story.as_ref()?.names();
    all.layout.as_ref()?.ensure_known(
        faults,
        &names,
        nothing,
        |binding| &binding.event,
        |trigger| &trigger.event,
    );
    Some(())
}

pub(super) fn assets(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (manifest, layout) = (all.manifest.as_ref()?, all.layout.as_ref()?);
    layout.ensure_known(faults, &manifest.sprite_names(), |object| &object.image, nothing, nothing);
    layout.ensure_known(
        faults,
        &manifest.sound_names(),
        nothing,
        |binding| &binding.sound,
        |trigger| &trigger.sound,
    );
    Some(())
}

pub(super) fn texts(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.copy.as_ref()?.names();
    all.layout.as_ref()?.ensure_known(
        faults,
        &names,
        |object| &object.text,
        |binding| &binding.hint,
        nothing,
    );
    Some(())
}

pub(super) fn cues(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let economy = all.economy.as_ref()?;
    let (names, reach) = (economy.resource_names(), Reach::of(economy));
    for sequence in &all.timeline.as_ref()?.sequences {
        let place = format!("the sequence of `{}`", sequence.event);
        faults.known(&names, &place, resources_in(&sequence.when));
        reach.ensure_possible(&place, &sequence.when, faults);
    }
    Some(())
}

pub(super) fn stages(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let names = all.scenes.as_ref()?.names();
    for sequence in &all.timeline.as_ref()?.sequences {
        faults.known(&names, format_args!("the sequence of `{}`", sequence.event), &sequence.scene);
    }
    Some(())
}

pub(super) fn sequences(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (story, sequences) = (all.story.as_ref()?, &all.timeline.as_ref()?.sequences);
    let shown = || sequences.iter().map(|sequence| &sequence.event);
    faults.known(&story.names(), "a sequence", shown());
    faults.declared("sequence", shown());
    let names = Names::of("sequence", shown());
    story.events.iter().for_each(|event| faults.provided(&names, &event.id, "that event"));
    Some(())
}

/// All that one field of the steps names is among `names`.
fn in_steps(
    all: &Outputs,
    faults: &mut Faults,
    names: &Names,
    field: fn(&Step) -> &Option<String>,
) -> Option<()> {
    for sequence in &all.timeline.as_ref()?.sequences {
        faults.known(
            names,
            format_args!("a step of `{}`", sequence.event),
            sequence.steps.iter().flat_map(field),
        );
    }
    Some(())
}

pub(super) fn voices(all: &Outputs, faults: &mut Faults) -> Option<()> {
    in_steps(all, faults, &all.cast.as_ref()?.names(), |step| &step.character)
}

pub(super) fn jingles(all: &Outputs, faults: &mut Faults) -> Option<()> {
    in_steps(all, faults, &all.manifest.as_ref()?.sound_names(), |step| &step.sound)
}

pub(super) fn speech(all: &Outputs, faults: &mut Faults) -> Option<()> {
    for sequence in &all.timeline.as_ref()?.sequences {
        let is_mute =
            |step: &Step| matches!(step.kind, StepKind::Say | StepKind::Toast) && step.text.is_none();
        let problem = format_args!("a say or a toast of `{}` has no text", sequence.event);
        faults.ensure(!sequence.steps.iter().any(is_mute), problem, &[], "give it a text's key");
    }
    in_steps(all, faults, &all.copy.as_ref()?.names(), |step| &step.text)
}
