//! The rapier backend on bevy_rapier3d's query pipeline, with Bevy's own vectors.

use avoidance_rapier::{CapsuleShape, Config, Mover, View};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

#[derive(Component)]
struct Wished(Vec3);

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, RapierPhysicsPlugin::<NoUserData>::default()))
        .add_systems(Update, slide.before(PhysicsSet::SyncBackend))
        .run();
}

fn slide(
    time: Res<Time>,
    rapier: ReadRapierContext,
    mut capsules: Query<(Entity, &Wished, &mut Transform)>,
) -> Result {
    let rapier = rapier.single()?;
    let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
    for (entity, wished, mut transform) in &mut capsules {
        let others = QueryFilter::new().exclude_rigid_body(entity);
        let moved = rapier.with_query_pipeline(others, |pipeline| {
            let world = View::from_pipeline(pipeline.query_pipeline);
            mover.move_by(&world, transform.translation, wished.0 * time.delta_secs())
        })?;
        transform.translation = moved.position();
        for contact in moved.contacts() {
            let obstacle = rapier.colliders.collider_entity(contact.collider);
            println!("{entity} hit {obstacle:?}");
        }
    }
    Ok(())
}
