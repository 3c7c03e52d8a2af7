//! A yielding crowd of characters.

use std::cell::RefCell;
use std::rc::Rc;

use avoidance_parry::{ColliderHandle, CrowdMember, Error, YieldingCrowd};
use wasm_bindgen::prelude::*;

use crate::character::RawCharacter;
use crate::error::{Failure, attempt, succeeds};
use crate::exchange::Reader;
use crate::walker::{Plan, Walker};
use crate::world::RawWorld;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawCrowd {
    walkers: Vec<Rc<RefCell<Walker>>>,
    crowd: YieldingCrowd<ColliderHandle>,
    // These two are those of the last step.
    plans: Vec<Plan>,
    members: Vec<CrowdMember>,
}

#[wasm_bindgen]
impl RawCrowd {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, character: &RawCharacter) {
        self.walkers.push(Rc::clone(&character.0));
    }

    pub fn remove(&mut self, index: usize) {
        self.walkers.remove(index);
    }

    /// Works out every member's step from its command. None has moved until its own `finish`.
    pub fn step(&mut self, world: &RawWorld) -> bool {
        self.plans.clear();
        self.members.clear();
        succeeds(|| {
            for (index, walker) in self.walkers.iter().enumerate() {
                let walker = walker.borrow();
                let plan = walker.plan().map_err(|error| blame(index, error))?;
                let mut member = CrowdMember::new(walker.settings.character, walker.state);
                (member.input, member.mass) = (plan.input, walker.settings.mass);
                self.plans.push(plan);
                self.members.push(member);
            }
            let view = |index: usize, _: &_| world.view(self.walkers[index].borrow().settings.mask);
            self.crowd.step(&mut self.members, view);
            Ok(())
        })
    }

    /// Moves a member to the end of its step, and writes its report.
    pub fn finish(&self, world: &RawWorld, index: usize) -> bool {
        succeeds(|| (self.finish_member(world, index)).map_err(|error| blame(index, error)))
    }

    pub fn touched(&self, index: usize) -> Vec<u32> {
        self.crowd.touched(index).map(|it| it as u32).collect()
    }

    /// Reads a point and a distance.
    pub fn near(&self) -> Option<Vec<u32>> {
        let (mut reader, mut found) = (Reader::default(), Vec::new());
        attempt(|| {
            (self.crowd).near(reader.vector(), reader.number(), |it| found.push(it as u32))?;
            Ok(found)
        })
    }
}

impl RawCrowd {
    fn finish_member(&self, world: &RawWorld, index: usize) -> Result<(), Error> {
        let (mut walker, plan) = (self.walkers[index].borrow_mut(), &self.plans[index]);
        let (stepped, start) = (self.crowd.stepped(index)?, walker.state.position());
        // A crowd's step has no observer, so the lines are those of the step that it would make alone.
        if walker.settings.has_debug_lines {
            walker.try_step(world, plan)?;
            walker.watcher.forget_path(start);
        } else {
            walker.watcher.begin(world, start, false);
        }
        walker.finish_step(world, plan, self.members[index].state, stepped)
    }
}

fn blame(index: usize, error: Error) -> Failure {
    format!("member {index}: {error}").into()
}
