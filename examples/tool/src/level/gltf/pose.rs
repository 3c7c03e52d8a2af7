//! Bends a mesh as it stands with no animation playing: by its morph weights, then by its skin.

use avoidance_core::glam::{DAffine3, DVec3, Vec3};

use super::document::{Primitive, Whole};
use super::nodes::{Tree, from_columns};
use super::primitives::Vertices;
use super::{Data, Document, Result, item};

/// A vertex names its joints by 16 bits.
const MAX_JOINTS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Pose<'a> {
    /// Of the morph targets.
    pub weights: &'a [f64],
    /// From the mesh's frame to the scene's, by each joint. Empty if it has no skin.
    pub joints: Vec<DAffine3>,
}

/// The [`Pose::joints`] of a skin.
pub(super) fn joints(
    document: &Document,
    tree: &Tree,
    data: &mut Data,
    Whole(index): Whole,
) -> Result<Vec<DAffine3>> {
    let skin = item(&document.skins, index, "skin")?;
    let (count, accessor) = (skin.joints.len(), skin.inverse_bind_matrices);
    let matrices = accessor.map_or(Ok(count), |it| data.count(it))?;
    if !(1..=matrices).contains(&count) || matrices > MAX_JOINTS {
        return Err(format!(
            "skin {index} must have from 1 to {MAX_JOINTS} joints, and a matrix for each"
        ));
    }
    data.spend(count)?;
    let matrices = accessor.map(|it| data.read(it)).transpose()?;
    let joint = |(number, &Whole(node)): (usize, &Whole)| {
        let absent = || format!("node {node} is a joint of skin {index}, and not in the scene");
        let transform = *tree.transforms.get(&node).ok_or_else(absent)?;
        let unbind = matrices.as_ref().map(|all| from_columns(&all[number]));
        Ok(transform * unbind.unwrap_or_default())
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

impl Pose<'_> {
    pub fn is_plain(&self) -> bool {
        self.joints.is_empty() && self.weights.is_empty()
    }

    /// The positions of a primitive's vertices in this pose.
    pub fn positions(&self, vertices: &Vertices, data: &mut Data) -> Result<Vec<Vec3>> {
        let mut points = vertices.read(data, |it| it.position)?.unwrap_or_default();
        self.morph(&mut points, vertices.primitive, data)?;
        if !self.joints.is_empty() {
            self.skin(&mut points, vertices, data)?;
        }
        Ok(points.iter().map(|&it| DVec3::from(it).as_vec3()).collect())
    }

    fn morph(&self, points: &mut [[f64; 3]], primitive: &Primitive, data: &mut Data) -> Result<()> {
        for (target, &weight) in primitive.targets.iter().flatten().zip(self.weights) {
            data.spend(1)?;
            let Some(accessor) = target.position.filter(|_| weight != 0.0) else {
                continue;
            };
            if data.is_blank(accessor)? {
                continue;
            }
            let shifts = one_each(data.read::<3>(accessor)?, points.len(), "a morph target")?;
            let numbers = points.as_flattened_mut().iter_mut();
            (numbers.zip(shifts.as_flattened())).for_each(|(it, shift)| *it += weight * shift);
        }
        Ok(())
    }

    fn skin(&self, points: &mut [[f64; 3]], vertices: &Vertices, data: &mut Data) -> Result<()> {
        let mut sums = vec![(DVec3::ZERO, 0.0); points.len()];
        for set in [0, 1] {
            let joints = vertices.read::<4>(data, |it| [it.joints_0, it.joints_1][set])?;
            let weights = vertices.read::<4>(data, |it| [it.weights_0, it.weights_1][set])?;
            let (Some(joints), Some(weights)) = (joints, weights) else {
                break;
            };
            let joints = one_each(joints, points.len(), "`JOINTS`")?;
            let weights = one_each(weights, points.len(), "`WEIGHTS`")?;
            for (vertex, (sum, total)) in sums.iter_mut().enumerate() {
                let pulls = joints[vertex].into_iter().zip(weights[vertex]);
                for (joint, weight) in pulls.filter(|&(_, weight)| weight > 0.0) {
                    let joint = item(&self.joints, joint as usize, "joint")?;
                    *sum += weight * joint.transform_point3(points[vertex].into());
                    *total += weight;
                }
            }
        }
        // Rounded weights do not quite add up to 1, which would shift a vertex far from the origin.
        for (point, (sum, total)) in points.iter_mut().zip(sums) {
            if total > 0.0 {
                *point = (sum / total).into();
            }
        }
        Ok(())
    }
}

fn one_each<T>(elements: Vec<T>, vertices: usize, what: &str) -> Result<Vec<T>> {
    match elements.len() {
        count if count == vertices => Ok(elements),
        count => Err(format!(
            "{what} has {count} elements for {vertices} vertices"
        )),
    }
}
