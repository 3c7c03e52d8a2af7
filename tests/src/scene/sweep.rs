use avoidance_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Frame, Mesh, Scene, Shape};

/// The most variants of one scene.
pub const MAX_VARIANTS: usize = 10_000;

/// The variants of a scene that must meet the same expectations.
///
/// Each speed is played at each tick rate. Each rotation, offset and scale, and the meshes, are then
/// played on their own, and the last of each all together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sweep {
    /// Other speeds for [`Scene::at_speed`].
    pub speeds: Vec<f32>,
    /// Other rates for [`Scene::at_tick_rate`].
    pub tick_rates: Vec<f32>,
    /// Other rotations of the frame.
    pub rotations: Vec<Vec3>,
    /// Other offsets of the frame.
    pub offsets: Vec<Vec3>,
    /// Other scales of the frame.
    pub scales: Vec<f32>,
    /// Also with every box made of triangles.
    pub meshes: bool,
}

impl Sweep {
    /// How many variants it makes, with the scene as written. One of them may prove to be a repeat.
    pub(super) fn most_variants(&self) -> usize {
        let paces = (self.speeds.len() + 1).saturating_mul(self.tick_rates.len() + 1);
        let placements = self.rotations.len() + self.offsets.len() + self.scales.len();
        paces.saturating_add(placements + usize::from(self.meshes) + usize::from(placements > 0))
    }

    /// Each change to `frame` alone with its label, and the last of each kind together.
    fn frames(&self, frame: Frame) -> (Vec<(String, Frame)>, Frame) {
        let (mut each, mut together) = (Vec::new(), frame);
        let mut place = |label: String, set: &dyn Fn(&mut Frame)| {
            let mut alone = frame;
            set(&mut alone);
            set(&mut together);
            each.push((label, alone));
        };
        for &turn in &self.rotations {
            place(format!("turned {turn}"), &|frame| frame.rotation = turn);
        }
        for &offset in &self.offsets {
            place(format!("moved {offset}"), &|frame| frame.offset = offset);
        }
        for &scale in &self.scales {
            place(format!("scaled {scale}"), &|frame| frame.scale = scale);
        }
        (each, together)
    }
}

impl Scene {
    /// The scene as written, then each variant of its sweep, with a label that tells them apart.
    pub fn variants(&self) -> Vec<(String, Scene)> {
        self.each_variant().collect()
    }

    /// The same as [`variants`](Self::variants), made one at a time, for a scene that is large.
    pub fn each_variant(&self) -> impl Iterator<Item = (String, Scene)> {
        let and_none = |values: &[f32]| {
            let given = values.iter().copied().map(Some);
            [None].into_iter().chain(given).collect::<Vec<_>>()
        };
        let rates = and_none(&self.sweep.tick_rates).into_iter();
        let paced = rates.flat_map(move |rate| {
            let speeds = and_none(&self.sweep.speeds).into_iter();
            speeds.map(move |speed| self.paced(speed, rate))
        });
        paced.chain(self.placements())
    }

    fn paced(&self, speed: Option<f32>, rate: Option<f32>) -> (String, Scene) {
        let (mut labels, mut scene) = (Vec::new(), self.placed(self.frame, false));
        if let Some(speed) = speed {
            labels.push(format!("speed {speed}"));
            scene = scene.at_speed(speed);
        }
        if let Some(rate) = rate {
            labels.push(format!("{rate} Hz"));
            scene = scene.at_tick_rate(rate);
        }
        match labels.is_empty() {
            true => ("as written".to_owned(), scene),
            false => (labels.join(", "), scene),
        }
    }

    fn placements(&self) -> impl Iterator<Item = (String, Scene)> {
        let ((frames, together), meshes) = (self.sweep.frames(self.frame), self.sweep.meshes);
        let has_box = (self.colliders.iter()).any(|it| matches!(it.shape, Shape::Box { .. }));
        let is_new = meshes && has_box || frames.iter().all(|(_, frame)| *frame != together);
        let combined = (is_new && together != self.frame)
            .then(|| ("all placements together".to_owned(), together, meshes));
        (frames.into_iter().map(|(label, it)| (label, it, false)))
            .chain(meshes.then(|| ("meshes".to_owned(), self.frame, true)))
            .chain(combined)
            .map(|(label, frame, meshes)| (label, self.placed(frame, meshes)))
    }

    /// The scene in `frame`, without its sweep.
    fn placed(&self, frame: Frame, as_meshes: bool) -> Self {
        let mut scene = match as_meshes {
            true => self.with_boxes_as_meshes(),
            false => self.clone(),
        };
        (scene.frame, scene.sweep) = (frame, Sweep::default());
        scene
    }

    /// The same scene at another tick rate, lasting as many seconds.
    #[must_use]
    pub fn at_tick_rate(&self, tick_rate: f32) -> Self {
        let mut scene = self.stretched(f64::from(tick_rate) / f64::from(self.tick_rate));
        scene.tick_rate = tick_rate;
        for dt in scene.inputs.iter_mut().filter_map(|it| it.dt.as_mut()) {
            *dt *= self.tick_rate / tick_rate;
        }
        scene
    }

    /// The same scene with its fastest input at `speed` and the others in proportion, lasting until
    /// it has asked for the same distances.
    #[must_use]
    pub fn at_speed(&self, speed: f32) -> Self {
        let speeds = self.inputs.iter().map(|input| input.velocity.length());
        let fastest = speeds.fold(0.0, f32::max);
        if fastest == 0.0 {
            return self.clone();
        }
        let factor = speed / fastest;
        let mut scene = self.stretched(f64::from(factor).recip());
        let inputs = scene.inputs.iter_mut().map(|input| &mut input.velocity);
        let neighbours = scene.neighbours.iter_mut().map(|other| &mut other.velocity);
        inputs.chain(neighbours).for_each(|each| *each *= factor);
        let seekers = scene.neighbours.iter_mut();
        (seekers.filter_map(|other| other.speed.as_mut())).for_each(|each| *each *= factor);
        scene
    }

    /// The same scene with each plain box as twelve triangles.
    #[must_use]
    pub fn with_boxes_as_meshes(&self) -> Self {
        let mut scene = self.clone();
        for collider in &mut scene.colliders {
            if let Shape::Box { size } = collider.shape {
                collider.shape = Mesh::cuboid(size).into();
            }
        }
        scene
    }

    /// Multiplies every number of ticks by `factor`, leaving each input at least one.
    fn stretched(&self, factor: f64) -> Self {
        let mut scene = self.clone();
        let mut ends = vec![(0_u32, 0_u32)];
        for input in &mut scene.inputs {
            let (old, new) = ends[ends.len() - 1];
            let ticks = ((f64::from(input.ticks) * factor).round() as u32).max(1);
            ends.push((old.saturating_add(input.ticks), new.saturating_add(ticks)));
            if let Some(displacement) = &mut input.displacement {
                *displacement *= input.ticks as f32 / ticks as f32;
            }
            input.ticks = ticks;
        }
        // A tick keeps its place within its input, so windows still begin and end with inputs.
        let place = |tick: u32| {
            let Some(span) = ends.windows(2).find(|span| tick <= span[1].0) else {
                return f64::from(tick) * factor;
            };
            let share = f64::from(tick - span[0].0) / f64::from((span[1].0 - span[0].0).max(1));
            f64::from(span[0].1) + share * f64::from(span[1].1 - span[0].1)
        };
        let total = scene.ticks().max(1);
        let last = |tick: u32| (place(tick).round() as u32).max(tick.min(1));
        let first = |tick: u32| (place(tick.saturating_sub(1)).ceil() as u32).min(total - 1) + 1;
        for expect in &mut scene.expect {
            expect.at = expect.at.map(last);
            expect.from = expect.from.map(first);
            expect.to = expect.to.map(|to| last(to).max(expect.from.unwrap_or(1)));
        }
        for edit in &mut scene.edits {
            edit.tick = first(edit.tick);
        }
        for probe in &mut scene.probes {
            probe.tick = last(probe.tick);
        }
        scene
    }
}
