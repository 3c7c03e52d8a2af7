//! From the core's reports to the controllers' outputs, states and events.

use avoidance_core::controller::Controller;
use avoidance_core::geometry::Obstacle;
use avoidance_core::{Capsule, CrowdId, Status};

use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::ecs::world::WorldId;
use super::bevy::prelude::*;
use super::diagnostics::Diagnostics;
use super::engine::Id;
use super::events::EventQueue;
use super::frames::Moments;
use super::level::{Looker, Surroundings};
use super::member::{Member, Turn};
use super::paces::Paces;
use super::prefetch::{MIN_CROWD, prefetch_value};
use super::rollback::LastWrite;
use super::state::Remembered;
use super::timestep::PendingTime;
use super::{
    Contact, ControllerCrossedSensor, ControllerOutput, ControllerSensors, ControllerShoved,
    ControllerState, Ground, Ledge, ToBevy, ToCore, bevy_ecs,
};

#[derive(QueryData)]
#[query_data(mutable)]
struct Written {
    output: &'static mut ControllerOutput,
    state: &'static mut ControllerState,
    sensors: Option<&'static mut ControllerSensors>,
    last_write: &'static mut LastWrite,
}

#[derive(SystemParam)]
pub struct Publisher<'w, 's> {
    written: Query<'w, 's, Written>,
    events: ResMut<'w, EventQueue>,
    diagnostics: Diagnostics<'w, 's>,
    paces: Res<'w, Paces>,
    time: Res<'w, Time>,
    pending: Res<'w, PendingTime>,
    world: Local<'s, WorldId>,
    /// It changes places with each output that has changed, so that none allocates.
    next: Local<'s, ControllerOutput>,
}

impl Publisher<'_, '_> {
    /// Writes the step of `members`, and marks as changed only what has changed.
    pub fn publish(
        &mut self,
        members: &mut [&mut Member],
        lookers: &[Looker],
        around: &Surroundings,
    ) {
        for index in 0..members.len() {
            if let Some(next) = members
                .get(index + 2)
                .filter(|_| members.len() >= MIN_CROWD)
            {
                prefetch_value(&next.turn);
                prefetch_value(next.controller.report());
                prefetch_value(next.controller.state());
            }
            self.publish_one(index, members, lookers, around);
        }
    }

    fn publish_one(
        &mut self,
        index: usize,
        members: &mut [&mut Member],
        lookers: &[Looker],
        around: &Surroundings,
    ) {
        let name = |id| around.entity(lookers, id);
        let (member, own) = (&mut *members[index], lookers[index].entity);
        let (Some(turn), Ok(mut it)) = (member.turn, self.written.get_mut(own)) else {
            return;
        };
        if let Some(error) = member.controller.report().error {
            self.diagnostics.warnings.error(own, &error.into());
            return ControllerOutput::stop(&mut it.output);
        }
        let next = &mut *self.next;
        translate_touches(&member.controller, own, name, next);
        let slowdown = self.time.delta_secs() / self.pending.seconds;
        let step = (&*it.output, next.walkable_ground());
        let impact_error = self.paces.follow(member, step, slowdown, around);
        translate_motion(&member.controller, &turn, next);
        next.impact_speed = (next.impact_speed + impact_error).max(0.0);
        member.position = Some(end(&member.controller, &turn));
        let core = &members[index].controller;
        next.contacts
            .extend(core.report().touched.iter().map(|other| {
                let theirs = members[other.index()].controller.state().capsule();
                bump(
                    &core.state().capsule(),
                    &theirs,
                    lookers[other.index()].entity,
                )
            }));

        self.diagnostics
            .report(core, &turn, next, name, &around.scenery);
        self.events
            .queue_changes(own, [&it.output, next], around.scenery.length_unit());
        let member = &mut *members[index];
        cross_sensors(member, &turn, around, &mut self.events.crossings);
        let has_crossed = it.write_sensors(member.sensors.iter().map(|it| it.1));
        it.write(
            member,
            &turn,
            next,
            has_crossed || turn.is_restored,
            *self.world,
        );
    }
}

impl WrittenItem<'_, '_> {
    /// Says whether they have changed.
    fn write_sensors(&mut self, inside: impl Iterator<Item = Entity> + Clone) -> bool {
        let stale =
            (self.sensors.as_mut()).filter(|it| !it.inside.iter().copied().eq(inside.clone()));
        stale.map(|it| it.inside = inside.collect()).is_some()
    }

    fn write(
        &mut self,
        member: &Member,
        turn: &Turn,
        next: &mut ControllerOutput,
        is_stale: bool,
        world: WorldId,
    ) {
        let core = member.controller.state();
        next.frame = self.output.frame;
        let has_changed = *self.output != *next;
        if has_changed {
            std::mem::swap(&mut *self.output, next);
        }
        let output = self.output.bypass_change_detection();
        output.frame.add(Moments::of(output));
        let facts = (member.position, turn.is_free, turn.has_root_motion);
        let is_known = |it: &Remembered| {
            (it.position, it.was_free, it.had_root_motion) == facts && it.core == *core
        };
        if has_changed || is_stale || !self.state.remembered.as_ref().is_some_and(is_known) {
            let it = (self.state.remembered).get_or_insert_with(|| Remembered::new(*core, None));
            it.core = *core;
            (it.position, it.was_free, it.had_root_motion) = facts;
            let inside = self.sensors.as_ref().map_or(&[][..], |it| &it.inside);
            it.recap.read(&self.output, inside, world);
        }
        self.last_write.0 = Some(self.state.last_changed());
    }
}

/// Adds the step's crossings to `events`, and notes the sensors that `member` is now in.
fn cross_sensors(
    member: &mut Member,
    turn: &Turn,
    around: &Surroundings,
    events: &mut Vec<ControllerCrossedSensor>,
) {
    let (report, known) = (member.controller.report(), &mut member.sensors);
    let name = |id| (id, around.scenery.entity(id));
    events.extend(report.trigger_events().iter().map(|it| {
        let entered = known.iter().copied().find(|(id, _)| *id == it.sensor);
        ControllerCrossedSensor {
            entity: turn.looker.entity,
            sensor: entered.unwrap_or_else(|| name(it.sensor)).1,
            crossing: it.crossing,
            position: it.position.to_bevy() - turn.to_feet * f32::from(turn.is_free),
        }
    }));
    known.clear();
    known.extend(report.triggers().iter().copied().map(name));
}

/// The entity's position after its step.
fn end(core: &Controller<Id>, turn: &Turn) -> Vec3 {
    // To the feet and back would round the position of one that has not moved.
    match core.position() == (turn.start + turn.to_feet).to_core() && turn.is_free {
        true => turn.start,
        false => core.position().to_bevy() - turn.to_feet,
    }
}

fn translate_touches(
    core: &Controller<Id>,
    own: Entity,
    name: impl Fn(CrowdId<Id>) -> Entity + Copy,
    output: &mut ControllerOutput,
) {
    let report = core.report();
    let contact = |it: avoidance_core::Contact<_>| it.with_collider(name(it.collider)).into();
    let stepped = &report.stepped;
    output.status = match stepped.status() {
        Status::Recovered => Status::Recovered,
        Status::Stuck { collider, against } => Status::Stuck {
            collider: name(collider),
            against: against.map(name),
        },
        _ => Status::Clear,
    };
    output.ground = match stepped.ground() {
        avoidance_core::Ground::Walkable(it) => Ground::Walkable(contact(it)),
        avoidance_core::Ground::TooSteep(it) => Ground::TooSteep(contact(it)),
        _ => Ground::Airborne,
    };
    output.contacts.clear();
    output
        .contacts
        .extend(stepped.contacts().iter().map(|&it| contact(it)));
    output.wall = stepped.wall().map(contact);
    output.pushed_by = (stepped.pushed_by()).map(|it| it.with_collider(name(it.collider)).into());
    output.resize_blocker = report.resize_blocker.map(name);
    output.ledge = report.ledge.map(|it| Ledge {
        collider: name(it.collider),
        point: it.point.to_bevy(),
        outward: it.outward.to_bevy(),
        overhang: it.overhang,
    });
    output.shove = report.shove.map(|it| ControllerShoved {
        entity: own,
        contact: avoidance_core::Contact::new(
            name(CrowdId::World(it.collider)),
            it.point,
            it.normal,
        )
        .into(),
        impulse: it.impulse,
        speed: it.speed,
    });
}

fn translate_motion(core: &Controller<Id>, turn: &Turn, output: &mut ControllerOutput) {
    let (report, state) = (core.report(), &core.state().character);
    let stepped = &report.stepped;
    output.velocity = state.velocity().to_bevy();
    output.velocity_along_ground = core.velocity_along_ground().to_bevy();
    output.inherited_velocity = state.inherited_velocity().to_bevy();
    output.true_velocity = report.velocity.to_bevy();
    output.carried = stepped.carried().to_bevy();
    (output.yaw, output.jumped) = (report.yaw, report.jumped);
    // The part of the platform's turn about up, without `sin` and `cos`, whose bits differ between platforms.
    let (whole, up) = (stepped.turn().to_bevy(), state.up().to_bevy());
    let twist = whole.xyz().project_onto_normalized(up).extend(whole.w);
    output.turn = Quat::from_vec4(twist.normalize_or(Vec4::W));
    (output.step_height, output.hit_ceiling) = (stepped.step_height(), stepped.hit_ceiling());
    output.impact_speed = stepped.impact_speed();
    output.smoothed = [0.0, 1.0].map(|it| report.smoothed_position(it).to_bevy() - turn.to_feet);
}

/// Where `other` faces `capsule`.
fn bump(capsule: &Capsule, other: &Capsule, collider: Entity) -> Contact {
    let gap = other.separation(&capsule.into());
    avoidance_core::Contact::new(collider, gap.point.as_vec3(), gap.normal.as_vec3()).into()
}
