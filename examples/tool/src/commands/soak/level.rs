//! Brings a level file into metres with +Y up, and its positions back for the report.

use avoidance_conformance::scene::Mesh;
use avoidance_core::glam::Vec3;

use super::numbers::scale;

/// Few levels are wider than this many metres, and few in centimetres or inches are narrower.
const WIDEST: f32 = 500.0;
/// A level under this many metres wide has no room for a walk.
const NARROWEST: f32 = 3.0;
/// The share of the vertices at each end of an axis that a level's size leaves out, since they may
/// be a sky box or an endless ground.
const OUTLIER_SHARE: f32 = 0.05;
/// A level seems to lie on its side if it faces one level axis this many times more than it faces up.
const SIDEWAYS_RATIO: f32 = 4.0;

/// How a level file's coordinates differ from metres with +Y up.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "The level's coordinates")]
pub(super) struct Coordinates {
    /// The metres in one of its units: 0.01 for centimetres, 0.0254 for inches [default: 1]
    #[arg(long, value_name = "M", requires = "level")]
    #[arg(value_parser = scale, allow_negative_numbers = true)]
    scale: Option<f32>,
    /// It has +Z up.
    #[arg(long, requires = "level")]
    pub z_up: bool,
}

impl Coordinates {
    pub fn are_given(self) -> bool {
        self.scale.is_some() || self.z_up
    }

    /// The metres in one of the file's units.
    pub fn metres(self) -> f32 {
        self.scale.unwrap_or(1.0)
    }

    pub fn to_scene(self, point: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = point * self.metres();
        if self.z_up {
            Vec3::new(x, z, -y)
        } else {
            Vec3::new(x, y, z)
        }
    }

    /// A point of the scene, written as the level's file has it.
    pub fn show(self, point: Vec3) -> String {
        let Vec3 { x, y, z } = point / self.metres();
        let parts = if self.z_up { [x, -z, y] } else { [x, y, z] };
        // Centimetres, or finer. Adding 0 turns a -0 into 0.
        let digits = (2.0 + self.metres().log10()).ceil().max(0.0);
        let steps = 10_f32.powf(digits);
        let parts =
            parts.map(|it| format!("{:.*}", digits as usize, (it * steps).round() / steps + 0.0));
        format!("({})", parts.join(", "))
    }

    /// What suggests that a `mesh` in the scene's coordinates needs other options.
    pub fn warnings(self, mesh: &Mesh) -> Vec<String> {
        let size = Vec3::from_array([0, 1, 2].map(|axis| extent(mesh, axis)));
        let (width, mut warnings) = (size.max_element(), Vec::new());
        let advice = match self.scale {
            Some(scale) if !(NARROWEST..=WIDEST).contains(&width) => Some(format!("Is --scale {scale} the metres in one of its units?")),
            None if width > WIDEST => Some("If it is in centimetres, add --scale 0.01; in inches or Quake units, --scale 0.0254.".into()),
            None if width < NARROWEST => Some("If it was exported too small, add --scale 100 or the like.".into()),
            _ => None,
        };
        warnings.extend(advice.map(|it| {
            format!("the level is about {width:.2} m across, which suggests other units. {it}")
        }));
        let facing: Vec3 = mesh
            .corners()
            .map(|[a, b, c]| (b - a).cross(c - a).abs())
            .sum();
        if facing.z > SIDEWAYS_RATIO * facing.y && size.z < size.y {
            let advice = if self.z_up {
                "If it has +Y up, leave out"
            } else {
                "If it has +Z up, add"
            };
            warnings.push(format!(
                "the level seems to lie on its side. {advice} --z-up."
            ));
        }
        warnings
    }
}

fn extent(mesh: &Mesh, axis: usize) -> f32 {
    let mut values: Vec<f32> = mesh.vertices.iter().map(|it| it[axis]).collect();
    let (skipped, last) = (
        (OUTLIER_SHARE * values.len() as f32) as usize,
        values.len() - 1,
    );
    let mut ranked = |rank: usize| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
    ranked(last - skipped) - ranked(skipped)
}
