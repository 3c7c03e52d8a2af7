//! An engine's world and a scene's capsules, going through the scene's ticks.

use avoidance_core::{Crowd, CrowdId, MemberId};

use super::step::Step;
use super::walker::{Seen, Walker};
use super::{PlayError, Played};
use crate::backend::{Engine, Refused, SceneQuery, World};
use crate::oracle::Pill;
use crate::scene::{Change, Input, Scene, Timeline};

/// In which order the colliders enter the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Written,
    Reversed,
}

pub(super) struct Stage<'a> {
    scene: &'a Scene,
    engine: Engine,
    timeline: Timeline<'a>,
    world: World,
    cast: Cast,
    tick: u32,
    /// The last tick of each input.
    input_ends: Vec<u32>,
}

/// The scene's capsule, then its neighbours.
struct Cast {
    walkers: Vec<Walker>,
    pills: Vec<Pill>,
    /// `None` for a capsule that is alone, which then asks the engine directly.
    crowd: Option<(Crowd, Vec<MemberId>)>,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, engine: Engine, order: Order) -> Result<Self, PlayError> {
        let neighbours = scene.neighbours.iter().map(|neighbour| neighbour.start);
        let starts = [scene.start].into_iter().chain(neighbours);
        // Probes alone need no mover, and may be thinner than one allows.
        let is_moved = scene.ticks() > 0 || scene.probes.is_empty();
        let walkers = (starts.filter(|_| is_moved)).map(|start| Walker::new(scene, start));
        let cast = Cast::new(walkers.collect::<Result<_, _>>()?)?;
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
            cast,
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
        self.cast = Cast::new(self.cast.walkers.clone())?;
        Ok(())
    }

    /// Plays on to the end of tick `last`.
    pub fn record(&mut self, last: u32) -> Result<Played, PlayError> {
        let mut played = Played::starting(self.scene);
        while self.tick < last {
            self.move_colliders(|_, _| {})?;
            self.move_capsules(|step, _| played.add(step))?;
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

    /// Ends the tick. `watch` sees each step, and where all capsules are just after it.
    pub fn move_capsules(
        &mut self,
        mut watch: impl FnMut(&Step, &[Pill]),
    ) -> Result<(), PlayError> {
        let (scene, tick, own) = (self.scene, self.tick, self.input());
        let others = scene.neighbours.iter().map(|other| Input {
            dt: own.dt,
            ..Input::new(1, other.velocity)
        });
        self.world.query(|world| {
            for (who, input) in [own].into_iter().chain(others).enumerate() {
                let mut step = self.cast.step(scene, world, who, &input)?;
                (step.tick, step.who) = (tick, who);
                if let Some(error) = step.refusal.filter(|_| tick == 1) {
                    return Err(error.into());
                }
                watch(&step, &self.cast.pills);
            }
            Ok(())
        })
    }

    /// This tick's input, which teleports only on its own first tick.
    fn input(&self) -> Input {
        let index = self.input_ends.partition_point(|&end| end < self.tick);
        let mut input = self.scene.inputs[index];
        let is_first = self.input_ends[index] - self.tick + 1 == input.ticks;
        input.teleport = input.teleport.filter(|_| is_first);
        input
    }
}

impl Cast {
    fn new(walkers: Vec<Walker>) -> Result<Self, avoidance_core::Error> {
        let mut crowd = None;
        if walkers.len() > 1 {
            let mut members = Crowd::new(4.0 * walkers[0].capsule().radius())?;
            let ids = walkers.iter().map(|each| members.insert(each.capsule()));
            let ids = ids.collect::<Result<_, _>>()?;
            crowd = Some((members, ids));
        }
        Ok(Self {
            pills: walkers.iter().map(|walker| walker.stance().pill).collect(),
            walkers,
            crowd,
        })
    }

    fn step(
        &mut self,
        scene: &Scene,
        world: &SceneQuery,
        who: usize,
        input: &Input,
    ) -> Result<Step, avoidance_core::Error> {
        let walker = &mut self.walkers[who];
        if let Some(position) = input.teleport {
            walker.teleport(scene.frame.point(position));
        }
        let Some((crowd, ids)) = &mut self.crowd else {
            let index = &|index| index;
            return Ok(walker.step(scene, &Seen { world, index }, input));
        };
        let index = &|id| match id {
            CrowdId::World(index) => index,
            CrowdId::Member(member) => {
                scene.colliders.len() + ids.iter().take_while(|&&id| id != member).count()
            }
        };
        let step = {
            let world = &crowd.over(&world, Some(ids[who]));
            walker.step(scene, &Seen { world, index }, input)
        };
        crowd.set(ids[who], walker.capsule())?;
        self.pills[who] = step.to.pill;
        Ok(step)
    }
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
