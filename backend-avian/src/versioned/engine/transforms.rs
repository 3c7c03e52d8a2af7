//! Keeps what a game writes to a controller's `Transform`, and nothing else of it.
//!
//! Between steps, interpolation shows a pose that lags. Once any part of the `Transform` is written, avian
//! takes all of that pose for the game's, so a turn would put the controller back on every frame.

use super::super::ControllerState;
use super::avian3d::physics_transform::PhysicsTransformConfig;
use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemChangeTick;
use super::bevy::prelude::*;
use super::easing::{
    RotationEasingState, TransformEasingSystems, TranslationEasingState,
    reset_easing_states_on_transform_change,
};
use super::plugin::member::ROTATION_ROUNDING;
use super::{CharacterController, bevy_ecs};

/// The `Transform` that interpolation left.
#[derive(Component, Default)]
pub(super) struct Shown(Option<Transform>);

type Eased = (
    With<CharacterController>,
    Or<(With<TranslationEasingState>, With<RotationEasingState>)>,
);

pub(super) fn plugin(app: &mut App) {
    let systems = (
        undo_easing
            .after(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .before(RunFixedMainLoopSystems::FixedMainLoop)
            .before(reset_easing_states_on_transform_change),
        note_shown
            .after(TransformEasingSystems::Ease)
            .before(TransformEasingSystems::UpdateEasingTick),
    );
    app.add_systems(RunFixedMainLoop, systems);
}

fn note_shown(mut controllers: Query<(&Transform, &mut Shown), Eased>) {
    for (transform, mut last) in &mut controllers {
        last.0 = Some(*transform);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Easing {
    transform: &'static mut Transform,
    last: &'static mut Shown,
    translation: Option<&'static mut TranslationEasingState>,
    rotation: Option<&'static mut RotationEasingState>,
    extrapolates_translation: Has<TranslationExtrapolation>,
    extrapolates_rotation: Has<RotationExtrapolation>,
}

/// Puts back the last step's value of all that the game has not written, and ends the easing of the rest.
fn undo_easing(mut controllers: Query<Easing, Eased>) {
    for mut it in &mut controllers {
        let Some(shown) = it.last.0.take() else {
            continue;
        };
        if let Some(easing) = &mut it.translation
            && let (Some(start), Some(end)) = (easing.start, easing.end)
        {
            let stepped = if it.extrapolates_translation {
                start
            } else {
                end
            };
            let written = it.transform.translation.cmpne(shown.translation);
            it.transform.translation = Vec3::select(written, it.transform.translation, stepped);
            if written.any() {
                **easing = default();
            }
        }
        if let Some(easing) = &mut it.rotation
            && let (Some(start), Some(end)) = (easing.start, easing.end)
        {
            if it.transform.rotation != shown.rotation {
                **easing = default();
            } else {
                it.transform.rotation = if it.extrapolates_rotation { start } else { end };
            }
        }
    }
}

type Turned<'a> = (
    &'a Transform,
    &'a GlobalTransform,
    Has<ChildOf>,
    &'a mut Rotation,
);

/// Copies the `Transform`'s rotation as avian does, which ignores a turn of under 0.1° a step.
pub(super) fn copy_slow_turns(
    mut controllers: Query<Turned, With<CharacterController>>,
    config: Option<Res<PhysicsTransformConfig>>,
    last_step: Option<Res<LastPhysicsTick>>,
    ticks: SystemChangeTick,
) {
    let Some(last_step) = last_step.filter(|_| config.is_some_and(|it| it.transform_to_position))
    else {
        return;
    };
    for (local, global, has_parent, mut rotation) in &mut controllers {
        let written = if has_parent {
            global.rotation()
        } else {
            local.rotation
        }
        .normalize();
        let is_same = |other: Quat| rotation.0.abs_diff_eq(other, ROTATION_ROUNDING);
        let is_the_games = rotation
            .last_changed()
            .is_newer_than(last_step.0, ticks.this_run());
        if !rotation.is_added()
            && !is_the_games
            && written.is_finite()
            && !is_same(written)
            && !is_same(-written)
        {
            rotation.0 = written;
        }
    }
}

type New<'a> = (
    &'a ControllerState,
    &'a Position,
    &'a Rotation,
    &'a mut GlobalTransform,
);

/// Until an entity has met a step, avian prefers its `Transform`. That would undo a rollback of one that
/// a client has just spawned.
pub(super) fn keep_restored_poses(mut controllers: Query<New, Added<Position>>) {
    for (state, position, rotation, mut global) in &mut controllers {
        if state.position() == Some(position.0) {
            let pose = Transform::from_translation(position.0).with_rotation(rotation.0);
            *global = pose.with_scale(global.scale()).into();
        }
    }
}
