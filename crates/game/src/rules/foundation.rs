//! The rules of the edges that lead to gameplay, economy, system_design and proposal.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::{Faults, Names};
use crate::outputs::{
    Action, Amount, Comparison, Condition, Economy, Outcome, Outputs, Resource, ResourceKind,
};

impl Economy {
    pub(super) fn resource_names(&self) -> Names<'_> {
        Names::of("resource", self.resources.iter().map(|resource| &resource.id))
    }

    pub(super) fn action_names(&self) -> Names<'_> {
        Names::of("action", self.actions.iter().map(|action| &action.id))
    }

    /// The currencies and the meters.
    pub(super) fn shown(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| resource.kind != ResourceKind::Flag)
    }

    pub(super) fn players_actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.verb.is_some())
    }
}

pub(super) fn resources_in(conditions: &[Condition]) -> impl Iterator<Item = &String> {
    conditions.iter().map(|condition| &condition.resource)
}

pub(super) fn gameplay(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let verbs = &all.gameplay.as_ref()?.verbs;
    faults.ensure(!verbs.is_empty(), "the player can do nothing", &[], "add a verb");
    faults.declared("verb", verbs.iter().map(|verb| &verb.id));
    Some(())
}

pub(super) fn economy(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let economy = all.economy.as_ref()?;
    let Economy { resources, actions } = economy;
    faults.declared("resource", resources.iter().map(|resource| &resource.id));
    faults.declared("action", actions.iter().map(|action| &action.id));
    let names = economy.resource_names();
    for Action { id, costs, gains, requires, cooldown_seconds, .. } in actions {
        let amounts =
            costs.iter().chain(gains).flat_map(|amount| amount.per.iter().chain([&amount.resource]));
        faults.known(&names, format_args!("action `{id}`"), amounts.chain(resources_in(requires)));
        faults.within(format_args!("the cooldown of `{id}`"), cooldown_seconds.unwrap_or(0.0), 0.0..=600.0);
    }
    let moved = |amounts: fn(&Action) -> &Vec<Amount>| -> BTreeSet<_> {
        actions
            .iter()
            .flat_map(amounts)
            .filter(|amount| amount.amount > 0)
            .map(|amount| &amount.resource)
            .collect()
    };
    let (gained, spent) = (moved(|action| &action.gains), moved(|action| &action.costs));
    for Resource { id, kind, start, max, .. } in resources {
        faults.within(format_args!("the start of `{id}`"), *start, 0..=max.unwrap_or(u32::MAX));
        if *kind == ResourceKind::Currency {
            let (problem, or) = (format!("the currency `{id}` has no"), "or make it a meter");
            faults.ensure(
                gained.contains(id),
                format_args!("{problem} source"),
                &[id],
                format_args!("put it in an action's gains, {or}"),
            );
            faults.ensure(
                spent.contains(id),
                format_args!("{problem} sink"),
                &[id],
                format_args!("put it in an action's costs, {or}"),
            );
        }
    }
    Some(())
}

pub(super) fn verbs(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (verbs, actions) = (&all.gameplay.as_ref()?.verbs, &all.economy.as_ref()?.actions);
    let names = Names::of("verb", verbs.iter().map(|verb| &verb.id));
    for action in actions {
        faults.known(&names, format_args!("action `{}`", action.id), &action.verb);
    }
    for id in verbs.iter().map(|verb| &verb.id) {
        let is_used = actions.iter().any(|action| action.verb.as_ref() == Some(id));
        faults.ensure(
            is_used,
            format_args!("no action has the verb `{id}`"),
            &[id],
            "give it to the action that it does",
        );
    }
    Some(())
}

pub(super) fn systems(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let design = all.systems.as_ref()?;
    faults.declared("goal", design.goals.iter().map(|goal| &goal.id));
    faults.declared("mechanic", design.mechanics.iter().map(|mechanic| &mechanic.id));
    let can_be_won = design.goals.iter().any(|goal| goal.outcome == Outcome::Win);
    faults.ensure(can_be_won, "no goal wins the game", &[], "add a goal whose outcome is win");
    for timer in &design.timers {
        faults.within(format_args!("the period of `{}`", timer.action), timer.every_seconds, 0.25..=600.0);
    }
    Some(())
}

pub(super) fn goals(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let (economy, design) = (all.economy.as_ref()?, all.systems.as_ref()?);
    let (actions, resources) = (economy.action_names(), economy.resource_names());
    for system in &design.systems {
        faults.known(&actions, format_args!("system `{}`", system.name), &system.actions);
    }
    let timed = design.timers.iter().map(|timer| &timer.action);
    let set_off: Vec<_> = timed.chain(design.triggered.iter().map(|triggered| &triggered.action)).collect();
    faults.known(&actions, "a timer or a triggered action", set_off.iter().copied());
    faults.known(
        &resources,
        "a triggered action",
        design.triggered.iter().flat_map(|it| resources_in(&it.when)),
    );
    for Action { id, .. } in economy.actions.iter().filter(|action| action.verb.is_none()) {
        let problem = format_args!("the action `{id}` has no verb, and nothing sets it off");
        faults.ensure(set_off.contains(&id), problem, &[id], "add it to timers, or to triggered");
    }
    let reach = Reach::of(economy);
    for goal in &design.goals {
        let place = format!("goal `{}`", goal.id);
        faults.known(&resources, &place, resources_in(&goal.when));
        let is_met = goal.when.iter().all(|condition| reach.holds_at_start(condition));
        faults.ensure(
            !is_met,
            format_args!("{place} is met as the game begins"),
            &[],
            "ask for what play must first bring about",
        );
        if goal.outcome == Outcome::Win {
            reach.ensure_possible(&place, &goal.when, faults);
        }
    }
    Some(())
}

pub(super) fn proposal(all: &Outputs, faults: &mut Faults) -> Option<()> {
    let proposal = all.proposal.as_ref()?;
    for (what, text) in [("name", &proposal.name), ("style", &proposal.style)] {
        faults.ensure(!text.trim().is_empty(), format_args!("the {what} is empty"), &[], "write one");
    }
    faults.within("the number of colours in the palette", proposal.palette.len(), 3..=24);
    proposal.palette.iter().for_each(|colour| faults.colour("a colour of the palette", colour));
    Some(())
}

/// Which way each resource can move at all. It is hopeful: only a playtest counts amounts and time.
pub(super) struct Reach<'a> {
    resources: BTreeMap<&'a str, &'a Resource>,
    rising: BTreeSet<&'a str>,
    falling: BTreeSet<&'a str>,
}

impl<'a> Reach<'a> {
    pub(super) fn of(economy: &'a Economy) -> Self {
        let resources = economy.resources.iter().map(|resource| (resource.id.as_str(), resource)).collect();
        let mut reach = Self { resources, rising: BTreeSet::new(), falling: BTreeSet::new() };
        let mut waiting: Vec<_> = economy.actions.iter().collect();
        while let Some(at) = waiting.iter().position(|action| reach.allows(action)) {
            let action = waiting.swap_remove(at);
            reach.rising.extend(action.gains.iter().map(|gain| gain.resource.as_str()));
            reach.falling.extend(action.costs.iter().map(|cost| cost.resource.as_str()));
        }
        reach
    }

    pub(super) fn ensure_possible(&self, place: &str, conditions: &[Condition], faults: &mut Faults) {
        for Condition { resource, is, value } in conditions {
            let problem = format_args!(
                "{place} needs `{resource}` to come to {value}, which no action can bring about"
            );
            let suggestion = "ask for a resource that actions change, and stay within its max";
            faults.ensure(self.may_be(resource, *is, *value), problem, &[], suggestion);
        }
    }

    fn allows(&self, action: &Action) -> bool {
        let is_damage = action.verb.is_none() && action.gains.is_empty();
        let can_pay = |cost: &Amount| {
            is_damage || cost.per.is_some() || self.may_be(&cost.resource, Comparison::AtLeast, cost.amount)
        };
        action.costs.iter().all(can_pay)
            && action.requires.iter().all(|it| self.may_be(&it.resource, it.is, it.value))
    }

    /// True of an unknown resource, which another rule reports.
    fn may_be(&self, id: &str, is: Comparison, value: u32) -> bool {
        self.resources.get(id).is_none_or(|resource| match is {
            Comparison::AtLeast => {
                resource.start >= value
                    || self.rising.contains(id) && resource.max.is_none_or(|max| max >= value)
            }
            Comparison::AtMost => resource.start <= value || self.falling.contains(id),
        })
    }

    fn holds_at_start(&self, Condition { resource, is, value }: &Condition) -> bool {
        self.resources.get(resource.as_str()).is_some_and(|resource| match is {
            Comparison::AtLeast => resource.start >= *value,
            Comparison::AtMost => resource.start <= *value,
        })
    }
}
