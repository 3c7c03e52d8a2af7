//! An engine's world and a scene's capsules, going through the scene's ticks.

use avoidance_core::{Crowd, Error};

use super::step::{Stance, Step};
use super::walker::{Seen, Walker};
use super::{PlayError, Played, troupe};
use crate::backend::{Engine, Refused, SceneQuery, World};
use crate::scene::{Change, Input, Mode, Neighbour, Scene, Timeline};

/// In which order the colliders enter the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Written,
    Reversed,
}

pub(crate) struct Stage<'a> {
    scene: &'a Scene,
    engine: Engine,
    timeline: Timeline<'a>,
    world: World,
    /// The scene's capsule, then its neighbours.
    walkers: Vec<Walker>,
    tick: u32,
    /// The last tick of each input.
    input_ends: Vec<u32>,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, engine: Engine, order: Order) -> Result<Self, PlayError> {
        let neighbours = scene.neighbours.iter().map(|neighbour| neighbour.start);
        let starts = [scene.start].into_iter().chain(neighbours);
        // Probes alone need no mover, and may be thinner than one allows.
        let is_moved = scene.ticks() > 0 || scene.probes.is_empty();
        let walkers = (starts.filter(|_| is_moved)).map(|start| Walker::new(scene, start));
        let mut walkers = walkers.collect::<Result<Vec<_>, _>>()?;
        for (walker, neighbour) in walkers.iter_mut().skip(1).zip(&scene.neighbours) {
            if let Walker::Character(strider) = walker {
                strider.settings.mass = neighbour.mass;
            }
        }
        let timeline = Timeline::new(scene);
        let ends = scene.inputs.iter().scan(0, |end, input| {
            *end += input.ticks;
            Some(*end)
        });
        Ok(Self {
            scene,
            engine,
            world: build(scene, engine, &timeline, order)?,
            timeline,
            walkers,
            tick: 0,
            input_ends: ends.collect(),
        })
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// Keeps the capsules' states, and builds all else afresh as it is now.
    pub fn rebuild(&mut self) -> Result<(), PlayError> {
        self.world = build(self.scene, self.engine, &self.timeline, Order::Written)?;

        Ok(())
    }

    /// Plays on to the end of tick `last`.
    pub fn record(&mut self, last: u32) -> Result<Played, PlayError> {
        let mut played = Played::starting(self.scene);
        while self.tick < last {
            self.move_colliders(|_, _| {})?;
            for step in self.move_capsules()? {
                played.add(&step);
            }
        }
        Ok(played)
    }

    /// Begins the next tick.
    pub fn move_colliders(
        &mut self,
        mut follow: impl FnMut(&Timeline, Change),
    ) -> Result<(), Refused> {
        self.tick += 1;
        for change in self.timeline.advance() {
            self.world.apply(&self.timeline, change)?;
            follow(&self.timeline, change);
        }
        Ok(())
    }

    /// Ends the tick, and gives the step of each capsule.
    pub fn move_capsules(&mut self) -> Result<Vec<Step>, PlayError> {
        let (scene, tick, own) = (self.scene, self.tick, self.input());
        let others = scene.neighbours.iter().zip(&self.walkers[1..]);
        let others =
            others.map(|(other, walker)| wish(scene, other, walker.stance(), tick, own.dt));
        let inputs: Vec<_> = [own].into_iter().chain(others).collect();
        if let Some(position) = own.teleport {
            self.walkers[0].teleport(scene.frame.point(position));
        }
        let mut steps =
            (self.world).query(|world| step_all(scene, world, &mut self.walkers, &inputs))?;
        for (who, step) in steps.iter_mut().enumerate() {
            (step.tick, step.who) = (tick, who);
            if let Some(error) = step.refusal.filter(|_| tick == 1) {
                return Err(error.into());
            }
        }
        Ok(steps)
    }

    /// This tick's input, which teleports and launches only on its own first tick.
    fn input(&self) -> Input {
        let index = self.input_ends.partition_point(|&end| end < self.tick);
        let input = self.scene.inputs[index];
        let is_first = self.input_ends[index] - self.tick + 1 == input.ticks;
        if is_first { input } else { input.continued() }
    }
}

fn step_all(
    scene: &Scene,
    world: &SceneQuery,
    walkers: &mut [Walker],
    inputs: &[Input],
) -> Result<Vec<Step>, Error> {
    let mut steps: Vec<_> = walkers
        .iter()
        .zip(inputs)
        .map(|(walker, input)| walker.begin(scene, input))
        .collect();
    if scene.mode == Mode::Character {
        let striders = walkers.iter_mut().filter_map(|walker| match walker {
            Walker::Character(strider) => Some(strider),
            Walker::Free(_) => None,
        });
        troupe::step_all(
            scene,
            world,
            &mut striders.collect::<Vec<_>>(),
            inputs,
            &mut steps,
        );
    } else {
        slide_all(scene, world, walkers, inputs, &mut steps)?;
    }
    steps
        .iter_mut()
        .zip(walkers)
        .for_each(|(step, walker)| step.to = walker.stance());
    Ok(steps)
}

/// Moves free capsules one after another, each among the others.
fn slide_all(
    scene: &Scene,
    world: &SceneQuery,
    walkers: &mut [Walker],
    inputs: &[Input],
    steps: &mut [Step],
) -> Result<(), Error> {
    let (mut crowd, index) = (Crowd::new(4.0 * walkers[0].capsule().radius())?, &|id| {
        troupe::scene_index(scene, id)
    });
    let ids =
        (walkers.iter().map(|it| crowd.insert(it.capsule()))).collect::<Result<Vec<_>, _>>()?;
    for (((walker, input), step), id) in walkers.iter_mut().zip(inputs).zip(steps).zip(ids) {
        if let Walker::Free(slider) = walker {
            let world = &crowd.over(world, Some(id));
            step.refusal = slider
                .slide(scene, &Seen { world, index }, input, step)
                .err();
        }
        crowd.set(id, walker.capsule())?;
    }
    Ok(())
}

/// What a neighbour asks for on this tick. One that seeks does not overshoot.
fn wish(scene: &Scene, neighbour: &Neighbour, stance: Stance, tick: u32, dt: Option<f32>) -> Input {
    let velocity = neighbour.seek.map_or(neighbour.velocity, |goal| {
        let mut way = goal.as_dvec3() - scene.frame.local_point(stance.position);
        if scene.mode == Mode::Character {
            way = way.reject_from(scene.frame.local_direction(stance.up));
        }
        let velocity = way.as_vec3() / dt.unwrap_or(scene.dt());
        velocity.clamp_length_max(neighbour.speed.unwrap_or_default())
    });
    let input = Input {
        dt,
        jump: (neighbour.jump).filter(|_| neighbour.jump_from.is_none_or(|first| tick >= first)),
        ..Input::new(1, velocity)
    };
    if !neighbour.has_motor {
        return input;
    }
    // The motor jumps once for each press, so the button is down for the first half of each second.
    let is_down = (tick as f32 / scene.tick_rate).fract() < 0.5;
    scene.as_controls(Input {
        jump: input.jump.filter(|_| is_down),
        ..input
    })
}

fn build(
    scene: &Scene,
    engine: Engine,
    timeline: &Timeline,
    order: Order,
) -> Result<World, Refused> {
    let mut indices: Vec<_> = timeline.present().collect();
    if order == Order::Reversed {
        indices.reverse();
    }
    let mut world = engine.empty(scene);
    for index in indices {
        world.apply(timeline, Change::Insert(index))?;
    }
    Ok(world)
}
