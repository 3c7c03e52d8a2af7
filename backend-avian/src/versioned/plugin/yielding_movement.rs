//! Moves the controllers that have [`Yielding`](super::Yielding) together, after all the others.

use avoidance_core::{Capsule, CrowdId, CrowdMember, Error, Observer, YieldingCrowd};

use super::super::{Contact, ToBevy};
use super::active::{ActiveController, ActiveControllers};
use super::bevy::prelude::*;
use super::controller_step::{ControllerStep, StepResult, Surroundings};
use super::diagnostics::StepRecorder;
use super::groups;
use super::members::CrowdMembers;
use super::movement::Controllers;
use super::scenery::Scenery;

/// The step of one group. Only its allocations last from one step to the next.
#[derive(Default)]
pub(super) struct GroupStep {
    crowd: YieldingCrowd<CrowdId<Entity>>,
    members: Vec<CrowdMember>,
    /// For each member, its index among the active controllers, and its step.
    steps: Vec<(usize, ControllerStep)>,
}

pub(super) fn move_yielding_controllers(
    scenery: Scenery,
    mut active: ResMut<ActiveControllers>,
    mut controllers: Controllers,
    mut step: Local<GroupStep>,
) {
    let ActiveControllers {
        entries,
        crowd: Some(crowd),
        members,
    } = &mut *active
    else {
        return;
    };
    let yielding = (entries.iter().enumerate())
        .filter(|(_, entry)| entry.yielding.is_some())
        .map(|(index, entry)| (index, members.blocking_layers(entry.member)));
    let groups = groups::split(yielding.collect());
    for (number, group) in groups.iter().enumerate() {
        step.gather(&group.entries, number, entries, members, &mut controllers);
        let scenery = &scenery;
        step.run(
            entries,
            Surroundings {
                scenery,
                crowd,
                members,
            },
        );
        for (member, &(index, _)) in step.steps.iter().enumerate() {
            let around = Surroundings {
                scenery,
                crowd,
                members,
            };
            let stepped = step.result(member, entries, around, &mut controllers);
            controllers.store(&mut entries[index], crowd, stepped);
        }
    }
}

impl GroupStep {
    /// Reads the inputs of the `group` with this `number`. One that cannot step stays outside it, and still
    /// blocks the others.
    fn gather(
        &mut self,
        group: &[usize],
        number: usize,
        entries: &[ActiveController],
        members: &mut CrowdMembers,
        controllers: &mut Controllers,
    ) {
        self.members.clear();
        self.steps.clear();
        for &index in group {
            let entry = &entries[index];
            if let Some(step) = controllers.start_step(entry) {
                let mut member = CrowdMember::new(step.character, step.state);
                member.input = step.input;
                self.members
                    .push(member.with_mass(entry.yielding.unwrap_or_default().mass));
                self.steps.push((index, step));
                members.set_group(entry.member, Some(number));
            }
        }
    }

    fn run(&mut self, entries: &[ActiveController], around: Surroundings) {
        let view = |member: usize, _: &CrowdMember| {
            let (index, step) = &self.steps[member];
            step.obstacles(&entries[*index], around)
        };
        match around.scenery.surfaces.rules() {
            Some(rules) => self.crowd.step_with_rules(&mut self.members, view, rules),
            None => self.crowd.step(&mut self.members, view),
        }
    }

    /// Writes a member's output, and gives the rest of its step.
    fn result(
        &self,
        member: usize,
        entries: &[ActiveController],
        around: Surroundings,
        controllers: &mut Controllers,
    ) -> Result<StepResult, Error> {
        let stepped = self.crowd.stepped(member)?;
        let (index, step) = &self.steps[member];
        let entry = &entries[*index];
        // A crowd's step takes no observer, so the fail-safe's warning comes from its result.
        if let Some(overlap) = stepped.pushed_by() {
            let (world, diagnostics) =
                (step.obstacles(entry, around), &mut controllers.diagnostics);
            StepRecorder::new(entry.entity, &world, around.members, diagnostics)
                .fail_safe(overlap.collider, overlap.depth);
        }
        let (state, output) = (self.members[member].state, &mut *controllers.next);
        let result = step.finish_character(entry, around, state, stepped, output)?;
        let capsule = |it: usize| self.members[it].character.capsule(&self.members[it].state);
        output
            .contacts
            .extend(self.crowd.touched(member).map(|other| {
                let entity = entries[self.steps[other].0].entity;
                contact(&capsule(member), &capsule(other), entity)
            }));
        Ok(result)
    }
}

/// Where `other` faces `capsule`. It is exact for two that have the same up.
fn contact(capsule: &Capsule, other: &Capsule, collider: Entity) -> Contact {
    let theirs = nearest_on_axis(other, capsule.center().to_bevy());
    let normal = (nearest_on_axis(capsule, theirs) - theirs).normalize_or(Vec3::X);
    Contact {
        collider,
        point: theirs + normal * other.radius(),
        normal,
    }
}

fn nearest_on_axis(capsule: &Capsule, point: Vec3) -> Vec3 {
    let (center, half_axis) = (capsule.center().to_bevy(), capsule.half_axis().to_bevy());
    let along = (point - center).project_onto_normalized(half_axis.normalize_or(Vec3::Y));
    center + along.clamp_length_max(half_axis.length())
}
