//! Four movers in a rapier world: our two, and its own controller set up for the same two jobs.

use std::cell::RefCell;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Refused, build};
use avoidance_conformance::backends::Rapier;
use avoidance_core::controller::Viewer;
use avoidance_core::glam::Vec3;
use avoidance_core::{CharacterConfig, Characters, Drive, Gravity, Host, PhysicsQuery, Settings};
use avoidance_rapier::View;
use avoidance_rapier::rapier3d::control::{
    CharacterAutostep, CharacterLength, EffectiveCharacterMovement, KinematicCharacterController,
};
use avoidance_rapier::rapier3d::prelude::{Capsule, Pose, QueryPipeline};

use super::fall::Fall;
use super::timing::{End, Entrant};
use super::walks::{GRAVITY, HEIGHT, RADIUS, TICK, TO_CENTER};

pub fn ours(scene: &Scene) -> Result<Entrant, Refused> {
    let rapier = build::<Rapier>(scene)?;
    Ok(Box::new(move |heat| {
        heat.slide_in(&View::new(rapier.world()));
    }))
}

/// The whole tick of the controller. As with the peers, gravity and jumps are the caller's.
pub fn our_character(scene: &Scene) -> Result<Entrant, Refused> {
    let (rapier, mut people) = (build::<Rapier>(scene)?, Characters::new());
    let mut settings = Settings::default();
    (settings.radius, settings.height) = (RADIUS, HEIGHT);
    let id = people.spawn(settings, Vec3::ZERO);
    let id = id.expect("the capsule and the default settings are valid");
    let people = RefCell::new(people);
    Ok(Box::new(move |heat| {
        let level = Level(View::new(rapier.world()));
        heat.play(
            // A refused start or move goes nowhere, which the judge counts as a stall.
            |start| _ = people.borrow_mut()[id].teleport(start),
            |(), controls| {
                let people = &mut *people.borrow_mut();
                let (one, gravity) = (&mut people[id], Gravity::new(GRAVITY));
                let input =
                    gravity.input(&one.state().character, controls.wish, controls.jump(), TICK);
                one.controls.drive = Drive::Input(input);
                _ = people.step(&level, TICK);
                let state = &people[id].state().character;
                End {
                    position: state.position(),
                    is_grounded: state.is_grounded(),
                    rise_speed: state.velocity().y,
                }
            },
        );
    }))
}

/// A world that only blocks, as the peers' do.
struct Level<W>(W);

impl<W: PhysicsQuery> Host for Level<W> {
    type Id = W::ColliderId;

    fn solids(&self, _: Viewer) -> impl PhysicsQuery<ColliderId = Self::Id> {
        &self.0
    }
}

/// The default controller, less its snap: our free mover does not snap either.
pub fn controller(scene: &Scene) -> Result<Entrant, Refused> {
    let plain = KinematicCharacterController {
        snap_to_ground: None,
        ..Default::default()
    };
    let rapier = build::<Rapier>(scene)?;
    Ok(Box::new(move |heat| {
        let queries = rapier.world().query_pipeline();
        heat.run(
            |start| start + TO_CENTER,
            |center, by| {
                move_center(&plain, &queries, center, by);
                *center - TO_CENTER
            },
        );
    }))
}

/// The controller, set to climb and snap as far as our character does.
pub fn stepping_controller(scene: &Scene) -> Result<Entrant, Refused> {
    let ours = CharacterConfig::default();
    let stepping = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(ours.max_step),
            ..Default::default()
        }),
        snap_to_ground: Some(CharacterLength::Absolute(ours.snap)),
        ..Default::default()
    };
    let rapier = build::<Rapier>(scene)?;
    Ok(Box::new(move |heat| {
        let queries = rapier.world().query_pipeline();
        heat.play(
            |start| (start + TO_CENTER, Fall::default()),
            |(center, fall), controls| {
                let by = fall.velocity(controls) * TICK;
                let moved = move_center(&stepping, &queries, center, by);
                fall.end(*center - TO_CENTER, moved.grounded)
            },
        );
    }))
}

fn move_center(
    controller: &KinematicCharacterController,
    queries: &QueryPipeline,
    center: &mut Vec3,
    by: Vec3,
) -> EffectiveCharacterMovement {
    let shape = Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS);
    let pose = Pose::from_translation(*center);
    let moved = controller.move_shape(TICK, queries, &shape, &pose, by, |_| {});
    *center += moved.translation;
    moved
}
