//! Moves the controllers that have [`Yielding`](super::Yielding) together, after all the others.

use avoidance_core::{Capsule, Crowd, CrowdId, CrowdMember, Error, Observer, YieldingCrowd};

use super::super::{Contact, ToBevy};
use super::active::{ActiveController, ActiveControllers};
use super::bevy::prelude::*;
use super::controller_step::{ControllerStep, Report, StepResult, Surroundings};
use super::diagnostics::StepRecorder;
use super::members::CrowdMembers;
use super::movement::Controllers;
use super::scenery::Scenery;
use super::{ControllerTasks, groups};

/// The crowd is copied for about this many groups at most.
const MAX_CROWD_COPIES: usize = 8;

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
    tasks: Res<ControllerTasks>,
    mut step: Local<GroupStep>,
    mut report: Local<Report>,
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
            *tasks,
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
            let stepped = step.result(member, entries, around, &mut report);
            controllers.store(&mut entries[index], crowd, stepped, &mut report);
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
        let mut character = None;
        for &index in group {
            let entry = &entries[index];
            let step = match controllers
                .ask(entry)
                .map(|it| ControllerStep::new(&it, entry, &mut character))
            {
                Some(Ok(step)) => step,
                Some(Err(error)) => {
                    controllers.fail(entry.entity, error);
                    continue;
                }
                None => continue,
            };
            let mut member = CrowdMember::new(step.character, step.state);
            member.input = step.input;
            (self.members).push(member.with_mass(entry.yielding.unwrap_or_default().mass));
            self.steps.push((index, step));
            members.set_group(entry.member, Some(number));
        }
    }

    /// `crowd` without this group, whose members would otherwise be measured only to be filtered out. For a
    /// small group the copy would cost more than that.
    fn outsiders(&self, entries: &[ActiveController], crowd: &Crowd) -> Option<Crowd> {
        (self.steps.len() >= crowd.len() / MAX_CROWD_COPIES).then(|| {
            let mut outsiders = crowd.clone();
            for &(index, _) in &self.steps {
                outsiders.remove(entries[index].member);
            }
            outsiders
        })
    }

    fn run(&mut self, tasks: ControllerTasks, entries: &[ActiveController], around: Surroundings) {
        let outsiders = self.outsiders(entries, around.crowd);
        let crowd = outsiders.as_ref().unwrap_or(around.crowd);
        let around = Surroundings { crowd, ..around };
        let view = |member: usize, _: &CrowdMember| {
            let (index, step) = &self.steps[member];
            step.obstacles(&entries[*index], around)
        };
        let (crowd, members) = (&mut self.crowd, &mut self.members);
        match (tasks.pool(members.len()), around.scenery.surfaces.rules()) {
            (Some(pool), None) => crowd.step_on(&pool, members, view),
            (_, Some(rules)) => crowd.step_with_rules(members, view, rules),
            (None, None) => crowd.step(members, view),
        }
    }

    /// Writes a member's output, and gives the rest of its step.
    fn result(
        &self,
        member: usize,
        entries: &[ActiveController],
        around: Surroundings,
        Report { output, trace, .. }: &mut Report,
    ) -> Result<StepResult, Error> {
        let stepped = self.crowd.stepped(member)?;
        let (index, step) = &self.steps[member];
        let entry = &entries[*index];
        // A crowd's step takes no observer, so the fail-safe's warning comes from its result.
        if let Some(overlap) = stepped.pushed_by() {
            let world = step.obstacles(entry, around);
            StepRecorder::new(entry.entity, &world, around.members, trace)
                .fail_safe(overlap.collider, overlap.depth);
        }
        let state = self.members[member].state;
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
