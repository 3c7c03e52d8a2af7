//! The characters that step together: a crowd, or one alone.

use std::cell::RefCell;
use std::rc::Rc;

use avoidance_parry::ColliderHandle;
use avoidance_parry::controller::Stepper;
use wasm_bindgen::prelude::*;

use crate::character::{Lent, Member, RawCharacter};
use crate::error::{Failure, attempt, succeeds};
use crate::exchange::Reader;
use crate::world::RawWorld;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawGroup {
    pub(crate) members: Vec<Rc<RefCell<Member>>>,
    pub(crate) stepper: Stepper<ColliderHandle>,
}

#[wasm_bindgen]
impl RawGroup {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, character: &RawCharacter) {
        self.members.push(Rc::clone(&character.0));
    }

    pub fn remove(&mut self, index: usize) {
        self.members.remove(index);
    }

    /// Brings the queries up to date with what has changed since the last step.
    pub fn locate(&mut self) -> bool {
        succeeds(|| Ok(self.stepper.locate(&lend(&self.members))?))
    }

    /// Steps all members by their commands.
    pub fn step(&mut self, world: &mut RawWorld, dt: f32) -> bool {
        succeeds(|| step(&mut self.stepper, world, &mut lend(&self.members), dt))
    }

    /// Writes the last step's report of one member, or gives its error.
    pub fn report(&self, world: &RawWorld, index: usize) -> bool {
        succeeds(|| world.write_report(&self.members[index].borrow()))
    }

    /// Commands, steps and reports its only member, in one call.
    pub fn step_alone(&mut self, world: &mut RawWorld) -> bool {
        let mut members = [Lent(self.members[0].borrow_mut())];
        let dt = members[0].0.command();
        succeeds(|| {
            step(&mut self.stepper, world, &mut members, dt)?;
            world.write_report(&members[0].0)
        })
    }

    /// By the indices of the last step.
    pub fn touched(&self, index: usize) -> Vec<u32> {
        let member = self.members[index].borrow();
        let touched = &member.controller.report().touched;
        touched.iter().map(|it| it.index() as u32).collect()
    }

    /// Reads a point and a distance.
    pub fn near(&self) -> Option<Vec<u32>> {
        let (mut reader, mut found) = (Reader::default(), Vec::new());
        attempt(|| {
            let (point, distance) = (reader.vector(), reader.number());
            (self.stepper).near(point, distance, |it| found.push(it.index() as u32))?;
            Ok(found)
        })
    }
}

fn lend(members: &[Rc<RefCell<Member>>]) -> Vec<Lent<'_>> {
    members.iter().map(|it| Lent(it.borrow_mut())).collect()
}

/// The module's one copy of the tick.
#[inline(never)]
fn step(
    stepper: &mut Stepper<ColliderHandle>,
    world: &mut RawWorld,
    members: &mut [Lent],
    dt: f32,
) -> Result<(), Failure> {
    stepper.step(world, members, dt)?;
    stepper.push_bodies(world, members);
    Ok(())
}
