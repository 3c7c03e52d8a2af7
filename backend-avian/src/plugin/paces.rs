//! The steady velocities of platforms that are animated once a frame.
//!
//! A fixed step sees such a platform move by the ways of several frames, or not at all. That is right for a
//! carry, but a jump must keep the velocity that the platform has over time.

use avoidance_core::{CharacterState, Motion, glam};

use super::bevy::ecs::entity::EntityHashMap;
use super::bevy::prelude::*;
use super::bevy::transform::helper::TransformHelper;
use super::level::Surroundings;
use super::{Contact, ToCore, bevy_ecs};

/// A kinematic body that is put farther than this many metres a second has been teleported.
const MAX_ANIMATED_SPEED: f32 = 100.0;

pub fn is_animation(motion: &Motion, length_unit: f32) -> bool {
    motion.linear.length() <= MAX_ANIMATED_SPEED * length_unit
}

type Pose = (glam::Vec3, glam::Quat);

/// The kinematic bodies that a controller has stood on. It exists only if physics runs in a fixed schedule.
#[derive(Resource, Default)]
pub struct Paces(EntityHashMap<Pace>);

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

pub fn note(transforms: TransformHelper, mut paces: ResMut<Paces>) {
    paces.0.retain(|&body, pace| {
        pace.stepped = pose(&transforms, body);
        pace.stepped.is_some()
    });
}

pub fn measure(transforms: TransformHelper, time: Res<Time>, mut paces: ResMut<Paces>) {
    for (&body, pace) in &mut paces.0 {
        let poses = pace.stepped.zip(pose(&transforms, body));
        pace.earlier = pace.motion;
        pace.motion =
            poses.and_then(|(before, now)| Motion::between(before, now, now.0, time.delta_secs()));
    }
}

impl Paces {
    /// Corrects a step that went from the `ground` before to that now. `slowdown` is the game's seconds in one
    /// of the engine's.
    pub fn follow(
        &mut self,
        ground: [Option<Contact>; 2],
        state: &mut CharacterState,
        (inherits, slowdown): (bool, f32),
        around: &Surroundings,
    ) {
        let [before, now] = ground.map(|it| it.map(|it| it.collider));
        if before == now {
            return;
        }
        let owners = &around.surfaces.owners;
        if let Some(body) = now
            .and_then(|it| owners.body_of(it))
            .filter(|&it| owners.is_kinematic(it))
        {
            self.0.entry(body).or_default();
        }
        let stepped = state.inherited_velocity();
        let lag = |contact: Contact| {
            let pace = self.0.get(&owners.body_of(contact.collider)?)?;
            let steady = pace
                .steady()
                .filter(|it| is_animation(it, around.scenery.length_unit()))?;
            Some(steady.velocity_at(contact.point.to_core()) * slowdown - stepped)
        };
        match ground {
            [Some(left), None] if inherits => {
                if let Some(lag) = lag(left) {
                    state.set_inherited_velocity(stepped + lag);
                }
            }
            [None, Some(met)] => {
                if let Some(lag) = lag(met) {
                    state.set_velocity(state.velocity() - lag.reject_from_normalized(state.up()));
                }
            }
            _ => {}
        }
    }
}
