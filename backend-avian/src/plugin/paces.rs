//! The steady velocities of platforms that are animated by their `Transform`.
//!
//! A step may see such a platform move by the ways of several frames, not at all, or back to the start of its
//! loop. That is right for a carry, but a jump and a landing need the velocity that it has over time.

use avoidance_core::{Motion, glam};

use super::bevy::ecs::{entity::EntityHashMap, system::SystemParam};
use super::bevy::prelude::*;
use super::bevy::transform::helper::TransformHelper;
use super::engine::{ANIMATED, Owners, RigidBody};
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
    /// Over the rest of each frame, after its fixed steps. It has none unless physics runs in a fixed schedule.
    frames: Tracks,
    /// From each step to the next.
    steps: Tracks,
}

/// How the animated bodies have moved in the last two of some spans of time.
#[derive(Default)]
struct Tracks(EntityHashMap<Track>);

#[derive(Default)]
struct Track {
    start: Option<Pose>,
    motion: Option<Motion>,
    earlier: Option<Motion>,
}

impl Track {
    /// The slower of the two motions, since a jump back to the start of a loop shows in only one.
    fn steady(&self) -> Option<Motion> {
        let (now, earlier) = self.motion.zip(self.earlier)?;
        let is_slower = earlier.linear.length_squared() < now.linear.length_squared();
        Some(if is_slower { earlier } else { now })
    }

    /// The earlier motion, if the last was a wrap or a teleport.
    fn before_wrap(&self, length_unit: f32) -> Option<Motion> {
        let now = self.motion?.linear.to_bevy();
        (self.earlier)
            .filter(|it| is_wrap(it.linear.to_bevy(), now) || !is_animation(now, length_unit))
    }
}

fn pose(transforms: &TransformHelper, body: Entity) -> Option<Pose> {
    let global = transforms.compute_global_transform(body).ok()?;
    Some((global.translation().to_core(), global.rotation().to_core()))
}

type Moved = (Without<CharacterController>, Changed<GlobalTransform>);

#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    moved: Query<'w, 's, (Entity, &'static RigidBody), Moved>,
    owners: Owners<'w, 's>,
    transforms: TransformHelper<'w, 's>,
}

impl Tracks {
    fn begin(&mut self, bodies: &Bodies) {
        // Most that move are dynamic, and their kind spares them a look-up.
        for (body, kind) in &bodies.moved {
            if *kind == ANIMATED && bodies.owners.is_animated(body) {
                self.0.entry(body).or_default();
            }
        }
        self.0.retain(|&body, track| {
            track.start = pose(&bodies.transforms, body);
            track.start.is_some() && bodies.owners.is_animated(body)
        });
    }

    fn end(&mut self, pose: impl Fn(Entity) -> Option<Pose>, seconds: f32) {
        self.0.retain(|&body, track| {
            let poses = track.start.zip(pose(body));
            let motion = poses.and_then(|(start, end)| Motion::between(start, end, end.0, seconds));
            track.earlier = std::mem::replace(&mut track.motion, motion);
            // One that stands still costs nothing until it moves again.
            motion.or(track.earlier).is_some()
        });
    }
}

pub fn begin_frame(bodies: Bodies, mut paces: ResMut<Paces>) {
    paces.frames.begin(&bodies);
}

pub fn end_frame(transforms: TransformHelper, time: Res<Time>, mut paces: ResMut<Paces>) {
    // A pause is no rest: the first step after it needs the pace from before.
    if !time.delta().is_zero() {
        (paces.frames).end(|it| pose(&transforms, it), time.delta_secs());
    }
}

/// Runs between the engine's step and the controllers'.
pub fn note_step(bodies: Bodies, time: Res<Time>, mut paces: ResMut<Paces>) {
    (paces.steps).end(|it| pose(&bodies.transforms, it), time.delta_secs());
    paces.steps.begin(&bodies);
}

impl Paces {
    /// The steady motion of each body that is animated once a frame.
    pub fn all(&self) -> impl Iterator<Item = (Entity, Motion)> {
        (self.frames.0.iter()).filter_map(|(&body, it)| Some((body, it.steady()?)))
    }

    /// The steady velocity of `ground`, in the game's seconds, unless that is the step's own.
    fn velocity(&self, ground: Contact, may_replay: bool, around: &Surroundings) -> Option<Vec3> {
        if self.frames.0.is_empty() && self.steps.0.is_empty() {
            return None;
        }
        let body = around.surfaces.owners.body_of(ground.collider)?;
        let unit = around.scenery.length_unit();
        // A rollback does not bring the steps back, so one that may replay must not depend on them.
        let steps = self.steps.0.get(&body).filter(|_| !may_replay);
        let steady = (self.frames.0.get(&body).and_then(Track::steady))
            .or_else(|| steps?.before_wrap(unit))?;
        is_animation(steady.linear.to_bevy(), unit)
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
        let may_replay =
            (member.turn.as_ref()).is_some_and(|it| it.order.is_some() || it.is_restored);
        let steady = |ground| Some(self.velocity(ground, may_replay, around)? * slowdown);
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
                        // Its own last step tells a short wrap, also in a replay.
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

#[test]
fn a_body_at_rest_is_forgotten_after_two_spans() {
    let at = |x| Some((glam::Vec3::X * x, glam::Quat::IDENTITY));
    let mut tracks = Tracks::default();
    let kept = [0.0, 1.0, 1.0].map(|start| {
        tracks.0.entry(Entity::PLACEHOLDER).or_default().start = at(start);
        tracks.end(|_| at(1.0), 1.0);
        tracks.0.len()
    });
    assert_eq!(kept, [1, 1, 0]);
}
