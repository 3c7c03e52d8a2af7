//! The steady velocities of platforms that are animated once a frame.
//!
//! A fixed step sees such a platform move by the ways of several frames, or not at all. That is right for a
//! carry, but a jump and a landing need the velocity that the platform has over time.

use avoidance_core::{Motion, glam};

use super::bevy::ecs::entity::EntityHashMap;
use super::bevy::prelude::*;
use super::bevy::transform::helper::TransformHelper;
use super::engine::{Owners, RigidBody};
use super::level::Surroundings;
use super::member::Member;
use super::{CharacterController, Contact, ControllerOutput, ToBevy, ToCore, bevy_ecs};

/// A kinematic body that is put farther than this many metres a second has been teleported.
const MAX_ANIMATED_SPEED: f32 = 100.0;

pub fn is_animation(velocity: Vec3, length_unit: f32) -> bool {
    velocity.length() <= MAX_ANIMATED_SPEED * length_unit
}

/// An animation that turns back more than this many times as fast as it came has jumped to its loop's start.
const MAX_REBOUND: f32 = 2.0;

/// Whether a platform's velocities in two steps in a row show the wrap of a loop.
fn is_wrap(before: Vec3, now: Vec3) -> bool {
    before.dot(now) < 0.0 && now.length() > MAX_REBOUND * before.length()
}

type Pose = (glam::Vec3, glam::Quat);

#[derive(Resource, Default)]
pub struct Paces {
    /// Those that may be animated. It has none unless physics runs in a fixed schedule.
    bodies: EntityHashMap<Pace>,
}

#[derive(Default)]
struct Pace {
    /// Where this frame's fixed steps left it.
    stepped: Option<Pose>,
    /// How the rest of the last frame moved it.
    motion: Option<Motion>,
    /// The same for the frame before.
    earlier: Option<Motion>,
}

impl Pace {
    /// The slower of the last two frames' motions, since a jump back to the start of a loop shows in only one.
    fn steady(&self) -> Option<Motion> {
        let (now, earlier) = self.motion.zip(self.earlier)?;
        let is_slower = earlier.linear.length_squared() < now.linear.length_squared();
        Some(if is_slower { earlier } else { now })
    }
}

fn pose(transforms: &TransformHelper, body: Entity) -> Option<Pose> {
    let global = transforms.compute_global_transform(body).ok()?;
    Some((global.translation().to_core(), global.rotation().to_core()))
}

type Moved = (
    With<RigidBody>,
    Without<CharacterController>,
    Changed<GlobalTransform>,
);

pub fn note(
    moved: Query<Entity, Moved>,
    owners: Owners,
    transforms: TransformHelper,
    mut paces: ResMut<Paces>,
) {
    for body in moved.iter().filter(|&it| owners.is_animated(it)) {
        paces.bodies.entry(body).or_default();
    }
    paces.bodies.retain(|&body, pace| {
        pace.stepped = pose(&transforms, body);
        pace.stepped.is_some()
    });
}

pub fn measure(transforms: TransformHelper, time: Res<Time>, mut paces: ResMut<Paces>) {
    paces.bodies.retain(|&body, pace| {
        let poses = pace.stepped.zip(pose(&transforms, body));
        pace.earlier = pace.motion;
        pace.motion =
            poses.and_then(|(before, now)| Motion::between(before, now, now.0, time.delta_secs()));
        // One that stands still costs nothing until it moves again.
        pace.motion.or(pace.earlier).is_some()
    });
}

impl Paces {
    /// The steady motion of each body that is animated once a frame.
    pub fn all(&self) -> impl Iterator<Item = (Entity, Motion)> {
        (self.bodies.iter()).filter_map(|(&body, it)| Some((body, it.steady()?)))
    }

    /// The steady velocity of `ground`, in the game's seconds.
    fn velocity(&self, ground: Contact, around: &Surroundings) -> Option<Vec3> {
        if self.bodies.is_empty() {
            return None;
        }
        let body = around.surfaces.owners.body_of(ground.collider)?;
        let steady = self.bodies.get(&body)?.steady()?;
        is_animation(steady.linear.to_bevy(), around.scenery.length_unit())
            .then(|| steady.velocity_at(ground.point.to_core()).to_bevy())
    }

    /// Corrects the step of `member` from its `last` output to the ground that it has `now`, and gives what to
    /// add to its impact speed. `slowdown` is the game's seconds in one of the engine's.
    pub fn follow(
        &self,
        member: &mut Member,
        (last, now): (&ControllerOutput, Option<Contact>),
        slowdown: f32,
        around: &Surroundings,
    ) -> f32 {
        let steady = |ground| Some(self.velocity(ground, around)? * slowdown);
        let kept = std::mem::replace(&mut member.pace, now.and_then(steady));
        let inherits = (member.controller.settings().config).inherit_platform_velocity;
        let (state, owners) = (
            &mut member.controller.state_mut().character,
            &around.surfaces.owners,
        );
        let stepped = state.inherited_velocity().to_bevy();
        match (last.walkable_ground(), now, member.pace) {
            (Some(left), None, _) if inherits => {
                let velocity = match owners.body_of(left.collider) {
                    Some(body) => {
                        let before = last.inherited_velocity;
                        let has_wrapped = is_wrap(before, stepped) && owners.is_animated(body);
                        steady(left).or(has_wrapped.then_some(before))
                    }
                    None => kept,
                };
                if let Some(velocity) = velocity {
                    state.set_inherited_velocity(velocity.to_core());
                }
            }
            // One that is put on a deck rides at once.
            (None, Some(met), Some(pace)) if !member.is_placed => {
                let lag = (pace - stepped).to_core();
                state.set_velocity(state.velocity() - lag.reject_from_normalized(state.up()));
                return lag.dot(met.normal.to_core());
            }
            _ => {}
        }
        0.0
    }
}
