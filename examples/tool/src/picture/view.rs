//! One of a picture's two views: from the scene's coordinates to pixels.

use avoidance_core::glam::{Vec2, Vec3};

/// An axis-aligned box in the scene.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Extent {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min, max }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::around([self.min - margin, self.max + margin])
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.meets(&Self::around([point]))
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }
}

/// A parallel projection along one axis.
pub(super) struct View {
    /// The scene's directions that point right and down on the page.
    axes: [Vec3; 2],
    center: Vec3,
    /// Pixels to a length.
    pub scale: f32,
    /// In pixels.
    pub size: Vec2,
}

impl View {
    /// Shows all of `shown` in a view `width` wide and as high as it needs, up to `max_height`.
    pub fn new(axes: [Vec3; 2], shown: Extent, width: f32, max_height: f32) -> Self {
        let [wide, high] = axes.map(|axis| shown.size().dot(axis.abs()));
        let scale = (width / wide).min(max_height / high);
        Self {
            axes,
            center: shown.min.midpoint(shown.max),
            scale,
            size: Vec2::new(width, (high * scale).max(max_height / 4.0).round()),
        }
    }

    pub fn project(&self, point: Vec3) -> Vec2 {
        let flat = Vec2::from(self.axes.map(|axis| (point - self.center).dot(axis)));
        flat * self.scale + self.size / 2.0
    }

    /// The outline of the hull of `points`, cut to the view. Empty if it is out of sight.
    pub fn silhouette(&self, points: &[Vec3]) -> Vec<Vec2> {
        /// Keeps the stroke of a cut edge out of sight.
        const BLEED: f32 = 4.0;
        let mut outline = hull(points.iter().map(|&point| self.project(point)).collect());
        for (normal, size) in [(Vec2::X, self.size.x), (Vec2::Y, self.size.y)] {
            outline = cut(&cut(&outline, normal, size + BLEED), -normal, BLEED);
        }
        outline
    }
}

/// Andrew's monotone chain.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// The part of a convex polygon that reaches at most `limit` along `normal`.
fn cut(polygon: &[Vec2], normal: Vec2, limit: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [over_a, over_b] = [a, b].map(|point| point.dot(normal) - limit);
        if over_a <= 0.0 {
            kept.push(a);
        }
        if over_a * over_b < 0.0 {
            kept.push(a.lerp(b, over_a / (over_a - over_b)));
        }
    }
    kept
}
