//! Two movers in an avian world: ours and its own `MoveAndSlide`.

use std::time::Duration;

use avoidance_avian::v0_7::avian3d::prelude::{
    Collider, MoveAndSlide, MoveAndSlideConfig, MoveAndSlideHitResponse, SpatialQueryFilter,
};
use avoidance_avian::v0_7::bevy::ecs::system::SystemState;
use avoidance_avian::v0_7::bevy::math::Quat;
use avoidance_avian::v0_7::{AvianWorld, ToBevy, ToCore};
use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Refused, build};
use avoidance_conformance::backends::Avian;

use super::timing::Entrant;
use super::walks::{HEIGHT, RADIUS, TICK, TO_CENTER};

const SET_UP: &str = "the world has avian's plugins";

pub fn ours(scene: &Scene) -> Result<Entrant, Refused> {
    let mut avian = build::<Avian>(scene)?;
    let mut state = SystemState::<AvianWorld>::new(avian.world_mut());
    Ok(Box::new(move |heat| {
        let world = state.get(avian.world_mut()).expect(SET_UP);
        heat.slide_in(&world.view());
    }))
}

pub fn move_and_slide(scene: &Scene) -> Result<Entrant, Refused> {
    let mut avian = build::<Avian>(scene)?;
    let mut state = SystemState::<MoveAndSlide>::new(avian.world_mut());
    let shape = Collider::capsule(RADIUS, HEIGHT - 2.0 * RADIUS);
    let (config, filter) = (MoveAndSlideConfig::default(), SpatialQueryFilter::default());
    let tick = Duration::from_secs_f32(TICK);
    Ok(Box::new(move |heat| {
        let mover = state.get(avian.world_mut()).expect(SET_UP);
        heat.run(
            |start| (start + TO_CENTER).to_bevy(),
            |center, by| {
                let moved = mover.move_and_slide(
                    &shape,
                    *center,
                    Quat::IDENTITY,
                    (by / TICK).to_bevy(),
                    tick,
                    &config,
                    &filter,
                    |_| MoveAndSlideHitResponse::Accept,
                );
                *center = moved.position;
                center.to_core() - TO_CENTER
            },
        );
    }))
}
