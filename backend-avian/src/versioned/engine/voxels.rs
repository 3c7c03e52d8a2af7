//! Says so when avian cannot find a collider's voxels.

use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::compat::{OnInsert, SCALES_VOXELS};
use super::plugin::warnings::describe;

/// The colliders of voxels that were added since the last step, which gives them their scale.
#[derive(Resource, Default)]
struct NewVoxels(Vec<Entity>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NewVoxels>();
    if !SCALES_VOXELS {
        app.add_observer(note);
    }
}

fn note(insert: OnInsert<Collider>, colliders: Query<&Collider>, mut new: ResMut<NewVoxels>) {
    if colliders
        .get(insert.entity)
        .is_ok_and(|it| it.shape().as_voxels().is_some())
    {
        new.0.push(insert.entity);
    }
}

pub(super) fn report_scaled(world: &mut World) {
    /// A scale this close to 1 is rounding.
    const ROUNDING: f32 = 1e-4;
    for entity in std::mem::take(&mut world.resource_mut::<NewVoxels>().0) {
        let collider = world.get::<Collider>(entity);
        if collider.is_some_and(|it| !it.scale().abs_diff_eq(Vec3::ONE, ROUNDING)) {
            let what = describe(entity, |it| Some((world.get(it), world.get(it))));
            error!(
                "controllers can fall through {what}: avian 0.7 cannot scale voxels, so put the scale in the voxel size"
            );
        }
    }
}
