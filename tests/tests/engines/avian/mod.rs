mod arena;
mod filters;
mod game;
mod games;
mod native;
mod players;
mod trees;

use std::time::Duration;

use avoidance_core::{Controls, Settings, glam};

use super::version;
use version::avian3d::prelude::*;
use version::bevy::ecs::system::SystemState;
use version::bevy::prelude::*;
use version::bevy::time::{TimePlugin, TimeUpdateStrategy};
use version::{AvianWorld, View};

use crate::stepping::DT;

/// A headless app with all of avian, in which one update is one step.
struct Avian {
    app: App,
    access: SystemState<AvianWorld<'static, 'static>>,
}

impl Default for Avian {
    fn default() -> Self {
        Self::with(|_: &mut App| {})
    }
}

impl Avian {
    fn with(plugin: impl Plugin) -> Self {
        let (mut app, tick) = (App::new(), Duration::from_secs_f32(DT));
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
            .add_plugins((PhysicsPlugins::default(), plugin))
            .insert_resource(Time::<Fixed>::from_duration(tick))
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick))
            .finish();
        // The first update only starts the clock.
        app.update();
        let access = SystemState::new(app.world_mut());
        Self { app, access }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn refresh(&mut self) {
        version::refresh(self.app.world_mut());
    }

    fn look<R>(&mut self, ask: impl FnOnce(View) -> R) -> R {
        ask(self.access.get(self.app.world()).unwrap().view())
    }
}

/// A wall 1 thick, whose near face is at `x` from its parent.
fn wall(x: f32) -> (Collider, Transform) {
    (
        Collider::cuboid(1.0, 4.0, 4.0),
        Transform::from_xyz(x + 0.5, 0.0, 0.0),
    )
}
