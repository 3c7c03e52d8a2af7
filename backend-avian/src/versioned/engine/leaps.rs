//! Takes riders along with a platform whose animation has made a long frame's way at once.
//!
//! To one step that is a teleport, and too far for the core to find the platform again.

use std::time::Duration;

use avoidance_core::{Capsule, CrowdId, PhysicsQuery};

use super::super::{ToBevy, ToCore};
use super::bevy::prelude::*;
use super::plugin::level::Looker;
use super::plugin::member::Member;
use super::plugin::paces::{Paces, is_animation};
use super::scenery::Scenery;

/// The share of its radius with which a rider looks ahead, so that a wall beside it is not in its way.
const PROBE_SHARE: f32 = 0.5;

/// The seconds of the frames that have ended since the `last` step's frame began.
pub(super) fn unstepped(world: &World, last: &mut Duration) -> f32 {
    let time = world.get_resource::<Time<Virtual>>();
    let start = time.map_or(*last, |it| it.elapsed() - it.delta());
    (start.saturating_sub(std::mem::replace(last, start))).as_secs_f32()
}

pub(super) fn carry(
    members: &mut [&mut Member],
    paces: &Paces,
    scenery: &Scenery,
    [dt, unstepped]: [f32; 2],
) {
    for (body, pace) in paces.all() {
        let Some([before, now]) = scenery.move_of(body) else {
            continue;
        };
        let (way, expected) = (now.0 - before.0, pace.linear.to_bevy() * unstepped);
        // The wrap of a loop goes backward, and a teleport has nothing to do with the pace.
        let keeps_pace = way.distance(expected) <= expected.length();
        if is_animation(way / dt, scenery.length_unit()) || !keeps_pace {
            continue;
        }
        let turn = now.1 * before.1.inverse();
        for member in members.iter_mut() {
            if let Some(looker) = as_rider(member, body, scenery) {
                let state = member.controller.state_mut();
                let feet = state.character.position().to_bevy();
                let way = now.0 + turn * (feet - before.0) - feet;
                let way = clear_way(&state.capsule(), way, &looker, scenery);
                state.character.set_position((feet + way).to_core());
            }
        }
    }
}

/// Its looker, if it still stands on `body`.
fn as_rider(member: &Member, body: Entity, scenery: &Scenery) -> Option<Looker> {
    let (core, turn) = (&member.controller, member.turn?);
    let CrowdId::World(ground) = core.report().stepped.ground().contact()?.collider else {
        return None;
    };
    let stands = core.state().character.is_grounded() && !turn.is_restored;
    (stands && scenery.body_of(ground) == Some(body)).then_some(turn.looker)
}

/// The part of `way` before anything that has stood still.
fn clear_way(capsule: &Capsule, way: Vec3, looker: &Looker, scenery: &Scenery) -> Vec3 {
    let ((direction, length), radius) = (way.normalize_and_length(), capsule.radius());
    let probe = Capsule::new(capsule.center(), capsule.half_axis(), PROBE_SHARE * radius);
    let blocks = |it| {
        let moved = scenery.body_of(it).and_then(|it| scenery.move_of(it));
        moved.is_none() && scenery.collides(looker, it)
    };
    let (view, margin) = (scenery.view(looker), radius - probe.radius());
    let hit = (view.excluding_all(&scenery.controllers)).capsule_cast(
        &probe,
        direction.to_core(),
        length + margin,
        &blocks,
    );
    hit.map_or(way, |it| direction * (it.distance - margin).max(0.0))
}
