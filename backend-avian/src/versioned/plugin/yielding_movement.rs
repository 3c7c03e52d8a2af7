//! Moves the controllers that have [`Yielding`](super::Yielding) together, after all the others.

use avoidance_core::{Capsule, Crowd, CrowdId, CrowdMember, Error, Observer, YieldingCrowd};

use super::super::{AvianWorld, Contact, ToBevy};
use super::active::{ActiveController, ActiveControllers};
use super::bevy::prelude::*;
use super::controller_step::{ControllerStep, StepResult};
use super::diagnostics::StepRecorder;
use super::groups;
use super::members::CrowdMembers;
use super::movement::{Controllers, obstacles};

/// The step of one group. Only its allocations last from one step to the next.
#[derive(Default)]
pub(super) struct GroupStep {
    crowd: YieldingCrowd<CrowdId<Entity>>,
    members: Vec<CrowdMember>,
    /// For each member, its index among the active controllers, and its step.
    steps: Vec<(usize, ControllerStep)>,
}

/// What the members of a group move through.
struct Surroundings<'a, 'w, 's> {
    world: &'a AvianWorld<'w, 's>,
    entries: &'a mut [ActiveController],
    crowd: &'a mut Crowd,
    members: &'a mut CrowdMembers,
}

pub(super) fn move_yielding_controllers(
    world: AvianWorld,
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
    let mut around = Surroundings {
        world: &world,
        entries,
        crowd,
        members,
    };
    for (number, group) in groups.iter().enumerate() {
        for &index in &group.entries {
            (around.members).set_group(around.entries[index].member, Some(number));
        }
        step.gather(&group.entries, &mut around, &mut controllers);
        step.run(&mut around, &mut controllers);
    }
}

impl GroupStep {
    /// Reads the group's inputs, and resizes those that ask for it.
    fn gather(
        &mut self,
        group: &[usize],
        around: &mut Surroundings,
        controllers: &mut Controllers,
    ) {
        self.members.clear();
        self.steps.clear();
        for &index in group {
            let entry = &around.entries[index];
            let Some(mut step) = controllers.start_step(entry) else {
                continue;
            };
            let world = obstacles(around.world, around.crowd, around.members, entry);
            let prepared = step.prepare_character(&world, around.members);
            drop(world);
            match prepared {
                Ok(member) => {
                    let mass = entry.yielding.unwrap_or_default().mass;
                    self.members.push(member.with_mass(mass));
                    self.steps.push((index, step));
                }
                Err(error) => {
                    // Outside the group, it still blocks the others.
                    around.members.set_group(entry.member, None);
                    (controllers.diagnostics.warnings).error(entry.entity, &error.into());
                }
            }
        }
    }

    fn run(&mut self, around: &mut Surroundings, controllers: &mut Controllers) {
        self.crowd.step(&mut self.members, |member, _| {
            let entry = &around.entries[self.steps[member].0];
            obstacles(around.world, around.crowd, around.members, entry)
        });
        for (member, &(index, _)) in self.steps.iter().enumerate() {
            let stepped = self.result(member, around, controllers);
            controllers.store(&mut around.entries[index], around.crowd, stepped);
        }
    }

    /// Writes a member's output, and gives the rest of its step.
    fn result(
        &self,
        member: usize,
        around: &Surroundings,
        controllers: &mut Controllers,
    ) -> Result<StepResult, Error> {
        let stepped = self.crowd.stepped(member)?;
        let (index, step) = self.steps[member];
        let entry = &around.entries[index];
        // A crowd's step takes no observer, so the fail-safe's warning comes from its result.
        if let Some(overlap) = stepped.pushed_by() {
            let world = obstacles(around.world, around.crowd, around.members, entry);
            let diagnostics = &mut controllers.diagnostics;
            StepRecorder::new(entry.entity, &world, around.members, diagnostics)
                .fail_safe(overlap.collider, overlap.depth);
        }
        let (state, output) = (self.members[member].state, &mut *controllers.next);
        let result = step.finish_character(state, stepped, around.members, output);
        let capsule = |it: usize| self.members[it].character.capsule(&self.members[it].state);
        output
            .contacts
            .extend(self.crowd.touched(member).map(|other| {
                let entity = around.entries[self.steps[other].0].entity;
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
