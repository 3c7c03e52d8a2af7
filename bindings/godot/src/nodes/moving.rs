//! What a mover keeps between moves.

use std::collections::HashSet;
use std::rc::Rc;

use godot::classes::{CharacterBody3D, PhysicsServer3D};
use godot::prelude::*;

use crate::body::{FormReader, Memory, Options, Problem, Walker};
use crate::convert::vector3;
use crate::world::set_is_character;

#[derive(Default)]
pub struct Moving {
    /// The parent, while both are in the tree.
    pub body: Option<Gd<CharacterBody3D>>,
    /// `None` before the first move, and while Godot's own is used.
    pub walker: Option<Walker>,
    /// From when it left the tree until its next move.
    memory: Option<Memory>,
    /// It is printed when it first appears, and not on every tick.
    problem: Option<String>,

    /// How far the mover has been put from its place, to smooth stairs.
    shift: Vector3,
}

impl Moving {
    pub fn attach(&mut self, parent: Option<Gd<Node>>) {
        self.body = parent.and_then(|it| it.try_cast().ok());
        if let Some(body) = &self.body {
            set_is_character(body.get_rid(), true);
            self.memory = self.memory.take().and_then(|it| it.enter(body));
        }
    }

    pub fn detach(&mut self) {
        self.memory = self
            .walker
            .as_ref()
            .map(Walker::memory)
            .or(self.memory.take());
        self.drop_walker();
        if let Some(body) = self.body.take() {
            set_is_character(body.get_rid(), false);
        }
    }

    pub fn walker(&mut self, options: &Options) -> Result<&mut Walker, Problem> {
        if !godot::init::is_main_thread() {
            return Err(Problem::OtherThread);
        }
        let body = self.body.as_ref().ok_or(Problem::NoBody)?;
        Ok(match &mut self.walker {
            Some(walker) => walker,
            none => {
                let memory = self.memory.take();
                let walker = none.insert(Walker::new(body.clone(), options)?);
                if let Some(memory) = memory {
                    walker.recall(memory);
                }
                walker
            }
        })
    }

    /// The body and its physics space. `None` while it is in none, as one that waits in a pool.
    pub fn place(&self) -> Option<(Rid, Rid)> {
        let body = self.body.as_ref()?.get_rid();
        let space = PhysicsServer3D::singleton().body_get_space(body);
        space.is_valid().then_some((body, space))
    }

    /// Whether it can be expected to make our move, and not Godot's.
    pub fn is_fit(&self) -> bool {
        self.walker.is_some()
            || (self.body.as_ref()).is_some_and(|it| FormReader::default().read(it).is_ok())
    }

    /// A body that is unfit for our move has made Godot's, if this fails for that reason.
    pub fn prepare(
        &mut self,
        options: &Options,
        dt: f32,
        company: Option<Rc<HashSet<Rid>>>,
    ) -> Result<(), Problem> {
        let prepared = self
            .walker(options)
            .and_then(|it| it.prepare(options, dt, company));
        if let Err(Problem::Unfit(_)) = prepared {
            self.drop_walker();
            self.body.as_mut().map(|it| it.move_and_slide());
        }
        prepared
    }

    /// Whether the last move met anything.
    pub fn has_collided(&self) -> bool {
        match (&self.walker, &self.body) {
            (Some(walker), _) => !walker.touches.is_empty(),
            (None, body) => body
                .as_ref()
                .is_some_and(|it| it.get_slide_collision_count() > 0),
        }
    }

    pub fn report(&mut self, problem: Option<Problem>) {
        let text = problem.as_ref().map(Problem::to_string);
        if text != self.problem {
            let name = self
                .body
                .as_ref()
                .map_or("no body".to_owned(), |it| it.get_path().to_string());
            match &problem {
                Some(problem @ Problem::Unfit(_)) => {
                    godot_warn!("AvoidanceMover of {name}: {problem}.")
                }
                Some(problem) => godot_error!("AvoidanceMover of {name}: {problem}."),
                None => {}
            }
            self.problem = text;
        }
    }

    /// By how much the mover must move in the body, to be at the stair offset.
    pub fn shift(&mut self) -> Option<Vector3> {
        let controller = self.walker.as_ref().map(|it| &it.controller);
        let shift = match (controller, &self.body) {
            (Some(controller), Some(body)) if controller.report().stair_offset != 0.0 => {
                let offset = controller.state().character.up() * controller.report().stair_offset;
                body.get_global_basis().inverse() * vector3(offset)
            }
            _ => Vector3::ZERO,
        };
        (shift != self.shift).then(|| shift - std::mem::replace(&mut self.shift, shift))
    }

    fn drop_walker(&mut self) {
        if let Some(mut walker) = self.walker.take() {
            walker.stand();
        }
    }
}
