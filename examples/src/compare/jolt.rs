//! Jolt's `CharacterVirtual`, set up as in Jolt's own sample of it.

use std::cell::RefCell;
use std::f32::consts::FRAC_PI_2;

use avoidance_conformance::backend::Refused;
use avoidance_conformance::scene::{Collider, Heightfield, Scene, Shape};
use avoidance_core::CharacterConfig;
use avoidance_core::glam::{Quat, Vec3};
use oxijolt::{
    BodySettings, CharacterError, CharacterId, CharacterSettings, ExtendedUpdateSettings,
    GroundState, HeightFieldSettings, MeshSettings, PhysicsWorld, QueryFilter,
};

use super::fall::Fall;
use super::timing::{End, Entrant};
use super::walks::{Controls, GRAVITY, HEIGHT, RADIUS, TICK};
use crate::ports::jolt::convert::{self, Built, to_glam, to_jolt};

/// Jolt's default gap round a character. It holds the capsule this far above its position.
const PADDING: Vec3 = Vec3::new(0.0, 0.02, 0.0);
/// The most that Jolt stores, so that it walks the same hills as the others to 0.1 mm.
const HEIGHT_BITS: u32 = 16;

pub fn character(scene: &Scene) -> Result<Entrant, Refused> {
    let mut world = convert::empty_world(scene);
    for (index, collider) in scene.colliders.iter().enumerate() {
        insert(&mut world, collider).map_err(|cause| Refused::new(index, cause))?;
    }
    world.optimize_broad_phase();

    let ours = CharacterConfig::default();
    let settings = CharacterSettings::humanoid(HEIGHT, RADIUS).expect("the capsule is valid");
    // Only what touches the lower ball can hold it up.
    let settings = settings.supporting_volume(to_jolt(Vec3::Y), -RADIUS);
    let settings = settings.max_slope_angle(ours.max_slope);
    let update = ExtendedUpdateSettings::default()
        .walk_stairs_step_up(to_jolt(Vec3::Y * ours.max_step))
        .stick_to_floor_step_down(to_jolt(Vec3::NEG_Y * ours.snap));
    let world = RefCell::new(world);
    Ok(Box::new(move |heat| {
        heat.play(
            |start| Walker::spawn(&mut world.borrow_mut(), &settings, start),
            |walker, controls| {
                // A refused move goes nowhere, which the judge counts as a stall.
                let end = walker.step(&mut world.borrow_mut(), &update, controls);
                walker.end = end.unwrap_or(walker.end);
                walker.end
            },
        );
    }))
}

struct Walker {
    id: Result<CharacterId, CharacterError>,
    fall: Fall,
    end: End,
}

impl Walker {
    /// It takes the place of the last one.
    fn spawn(world: &mut PhysicsWorld, settings: &CharacterSettings, start: Vec3) -> Self {
        let last = world.character_ids().next();
        let (position, upright) = (to_jolt(start - PADDING), oxijolt::Quat::IDENTITY);
        let id = (last.map_or(Ok(()), |last| world.remove_character(last)))
            .and_then(|()| world.create_character(settings, position, upright));
        let mut fall = Fall::default();
        let end = fall.end(start, false);
        Self { id, fall, end }
    }

    fn step(
        &mut self,
        world: &mut PhysicsWorld,
        update: &ExtendedUpdateSettings,
        controls: Controls,
    ) -> Result<End, CharacterError> {
        let (id, mut velocity) = (self.id?, self.fall.velocity(controls));
        // The sample keeps an idle character from creeping down a slope in `OnContactSolve`, where it
        // zeroes the velocity. `oxijolt` lacks that callback, so it is zeroed beforehand.
        if self.fall.is_standing && controls == Controls::default() {
            velocity = Vec3::ZERO;
        }
        (world.character_mut(id)?).set_linear_velocity(to_jolt(velocity))?;
        let gravity = to_jolt(Vec3::NEG_Y * GRAVITY);
        world.update_character(id, TICK, gravity, update, &QueryFilter::new())?;
        let character = world.character(id)?;
        let is_grounded = character.ground_state() == GroundState::OnGround;
        let position = to_glam(character.position()) + PADDING;
        Ok(self.fall.end(position, is_grounded))
    }
}

fn insert(world: &mut PhysicsWorld, collider: &Collider) -> Built<()> {
    let (shape, turn) = match &collider.shape {
        Shape::Heightfield(field) => height_field(field)?,
        shape => (
            convert::shape(shape, &MeshSettings::default())?,
            Quat::IDENTITY,
        ),
    };
    let pose = collider.pose();
    let body = BodySettings::new_static().position(to_jolt(pose.position));
    world.create_body(&shape, &body.rotation(convert::turn(pose.rotation * turn)))?;
    Ok(())
}

/// A square field as Jolt's own kind, with the quarter turn that puts it in place: Jolt cuts its
/// cells along the other diagonal.
fn height_field(field: &Heightfield) -> Built<(oxijolt::Shape, Quat)> {
    let count = field.heights.len();
    let column = |index: usize| field.heights.iter().rev().map(move |row| row[index]);
    let samples: Vec<_> = (0..field.heights[0].len()).flat_map(column).collect();
    let size = Vec3::new(field.size.z, field.size.y, field.size.x);
    let cells = (count - 1) as f32;
    let settings = HeightFieldSettings::default()
        .offset(to_jolt(size.with_y(0.0) / -2.0))
        .scale(to_jolt(size / Vec3::new(cells, 1.0, cells)))
        .bits_per_sample(HEIGHT_BITS);
    let shape = oxijolt::Shape::new_height_field(count as u32, &samples, &settings)?;
    Ok((shape, Quat::from_rotation_y(FRAC_PI_2)))
}

#[cfg(test)]
mod tests {
    use avoidance_conformance::oracle::Oracle;

    use super::*;
    use crate::compare::timing::race;
    use crate::compare::walks::{WALK_MOVES, pill, plan};
    use crate::compare::worlds::BuiltIn;

    /// The judge relies on this, and it shows that Jolt's hills are the oracle's.
    #[test]
    fn an_idle_character_rests_one_padding_off_the_ground() {
        for world in [BuiltIn::Corner, BuiltIn::Heightfield] {
            let arena = world.arena();
            let oracle = Oracle::new(&arena.scene);
            let mut walks = plan(&arena.ground, &oracle, 30, 1).unwrap();
            for walk in &mut walks {
                walk.controls.fill(Controls::default());
            }
            let traces = race(&mut [character(&arena.scene).unwrap()], &walks, 1);
            for trace in &traces[0] {
                let [earlier, end] = [WALK_MOVES / 2, WALK_MOVES - 1].map(|tick| trace.ends[tick]);
                let gap = oracle.gap(&pill(end.position), 1.0) as f32;
                assert!((gap - PADDING.y).abs() < 1e-3, "{world:?}: {gap}");
                assert!(end.is_grounded && end.position.distance(earlier.position) < 1e-4);
            }
        }
    }
}
