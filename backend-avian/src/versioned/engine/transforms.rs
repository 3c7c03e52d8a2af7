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

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Edited {
    state: Option<&'static ControllerState>,
    local: &'static Transform,
    global: &'static mut GlobalTransform,
    has_parent: Has<ChildOf>,
    position: Ref<'static, Position>,
    rotation: &'static mut Rotation,
}

/// Keeps the edits that avian is about to lose.
pub(super) fn keep_edits(
    mut controllers: Query<Edited, With<CharacterController>>,
    config: Option<Res<PhysicsTransformConfig>>,
    last_step: Option<Res<LastPhysicsTick>>,
    ticks: SystemChangeTick,
) {
    let last_step = last_step.filter(|_| config.is_some_and(|it| it.transform_to_position));
    for mut it in &mut controllers {
        if it.position.is_added() {
            it.keep_restored_pose();
        }
        // A `Rotation` that the game has written comes before the `Transform`.
        let changed = it.rotation.last_changed();
        if let Some(last_step) = &last_step
            && !it.rotation.is_added()
            && !changed.is_newer_than(last_step.0, ticks.this_run())
        {
            it.copy_slow_turn();
        }
    }
}

impl EditedItem<'_, '_> {
    /// Until an entity has met a step, avian prefers its `Transform`. That would undo a rollback of one that
    /// a client has just spawned.
    fn keep_restored_pose(&mut self) {
        if self.state.and_then(ControllerState::position) == Some(self.position.0) {
            let pose = Transform::from_translation(self.position.0).with_rotation(self.rotation.0);
            *self.global = pose.with_scale(self.global.scale()).into();
        }
    }

    /// Copies the `Transform`'s rotation as avian does, which ignores a turn of under 0.1° a step.
    fn copy_slow_turn(&mut self) {
        let written = match self.has_parent {
            true => self.global.rotation().normalize(),
            false => self.local.rotation.normalize(),
        };
        let is_same = |other: Quat| self.rotation.0.abs_diff_eq(other, ROTATION_ROUNDING);
        if !is_same(written) && !is_same(-written) && written.is_finite() {
            self.rotation.0 = written;
        }
    }
}
