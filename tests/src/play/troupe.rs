//! Steps a scene's characters through the controller.

use std::cell::RefCell;

use avoidance_core::controller::{Controller, Stepper};
use avoidance_core::glam::Vec3;
use avoidance_core::{CrowdId, Error};

use super::rules::SceneHost;
use super::step::Step;
use super::strider::Strider;
use crate::backend::SceneQuery;
use crate::scene::{Input, Scene};

/// Only buffers. Each tick loads the characters into them, so that a [`Strider`] stays a plain value.
#[derive(Default)]
struct Troupe {
    stepper: Stepper<usize>,
    members: Vec<Controller<usize>>,
}

thread_local! {
    static TROUPE: RefCell<Troupe> = RefCell::default();
}

/// Makes one tick of `inputs`, and fills in the `steps` that have been begun for it.
pub(super) fn step_all(
    scene: &Scene,
    world: &SceneQuery,
    striders: &mut [&mut Strider],
    inputs: &[Input],
    steps: &mut [Step],
) {
    let outcome =
        TROUPE.with_borrow_mut(|troupe| troupe.step(scene, world, striders, inputs, steps));
    for step in steps {
        step.refusal = step.refusal.or(outcome.err());
    }
}

/// The scene index of a collider or of a character.
pub(super) fn scene_index(scene: &Scene, id: CrowdId<usize>) -> usize {
    match id {
        CrowdId::World(index) => index,
        CrowdId::Member(member) => scene.colliders.len() + member.index(),
    }
}

impl Troupe {
    fn step(
        &mut self,
        scene: &Scene,
        world: &SceneQuery,
        striders: &mut [&mut Strider],
        inputs: &[Input],
        steps: &mut [Step],
    ) -> Result<(), Error> {
        let mut refused_by = None;
        for (who, (input, step)) in inputs.iter().zip(&mut *steps).enumerate() {
            let controls = striders[who].ask(scene, input, step);
            // Only the first has a script, and so a height.
            if let ([first, others @ ..], 0) = (&mut *striders, who) {
                refused_by = first.resize(scene, world, others, input, step)?;
            }
            self.load(who, striders[who])?.controls =
                controls.with_height(striders[who].state.character.height());
        }
        let has_surfaces = striders[0].has_surfaces;
        let members = &mut self.members[..striders.len()];
        (self.stepper).step(
            &SceneHost {
                scene,
                world,
                has_surfaces,
            },
            members,
            steps[0].dt,
        )?;
        for ((strider, member), step) in striders.iter_mut().zip(members).zip(steps) {
            strider.report(scene, member, refused_by.take(), step);
        }
        Ok(())
    }

    fn load(&mut self, who: usize, strider: &Strider) -> Result<&mut Controller<usize>, Error> {
        if who == self.members.len() {
            self.members
                .push(Controller::new(strider.settings, Vec3::ZERO)?);
        }
        let member = &mut self.members[who];
        if *member.settings() != strider.settings {
            *member.settings_mut() = strider.settings;
        }
        *member.state_mut() = strider.state;
        Ok(member)
    }
}
