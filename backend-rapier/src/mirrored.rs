//! Shapes with a negative scale. Their bounding boxes are inside out, so rapier's tree cannot find them.

use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus as Cell};
use rapier3d::prelude::{Shape, SharedShape};

/// The same geometry with a positive scale, if `shape` is a mirrored box or heightfield.
pub(crate) fn unmirrored(shape: &dyn Shape) -> Option<SharedShape> {
    if let Some(cuboid) = shape.as_cuboid() {
        let half = cuboid.half_extents.abs();
        return (cuboid.half_extents.min_element() < 0.0)
            .then(|| SharedShape::cuboid(half.x, half.y, half.z));
    }
    let field = (shape.as_heightfield()).filter(|it| it.scale().min_element() < 0.0)?;
    Some(SharedShape::new(unmirrored_field(field)))
}

/// Rows run along Z and columns along X.
fn unmirrored_field(field: &HeightField) -> HeightField {
    let (scale, rows, columns) = (field.scale(), field.nrows(), field.ncols());
    let (flips_rows, flips_columns) = (scale.z < 0.0, scale.x < 0.0);
    let source = |(row, column), (last_row, last_column)| {
        let flipped = |index: usize, last: usize, flips| if flips { last - index } else { index };
        (
            flipped(row, last_row, flips_rows),
            flipped(column, last_column, flips_columns),
        )
    };
    let grid = |rows, columns| {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    };

    let mut heights = field.heights().clone();
    for vertex in grid(rows + 1, columns + 1) {
        heights[vertex] = field.heights()[source(vertex, (rows, columns))] * scale.y.signum();
    }
    let mut righted = HeightField::with_flags(heights, scale.abs(), field.flags());
    for cell in grid(rows, columns) {
        let (row, column) = source(cell, (rows - 1, columns - 1));
        let mut status = field.cell_status(row, column);
        if flips_rows != flips_columns {
            status.toggle(Cell::ZIGZAG_SUBDIVISION);
        }
        let halves = [Cell::LEFT_TRIANGLE_REMOVED, Cell::RIGHT_TRIANGLE_REMOVED];
        if flips_columns && status.contains(halves[0]) != status.contains(halves[1]) {
            status.toggle(halves[0] | halves[1]);
        }
        righted.set_cell_status(cell.0, cell.1, status);
    }
    righted
}

#[cfg(test)]
mod tests {
    use avoidance_core::glam::Vec3;
    use rapier3d::parry::utils::Array2;

    use super::*;

    fn triangles(field: &HeightField) -> Vec<[[i32; 3]; 3]> {
        let corners = field.triangles().map(|triangle| {
            let mut corners = triangle
                .vertices()
                .map(|it| it.round().as_ivec3().to_array());
            corners.sort_unstable();
            corners
        });
        let mut all: Vec<_> = corners.collect();
        all.sort_unstable();
        all
    }

    #[test]
    fn a_field_keeps_its_triangles_and_its_holes() {
        for signs in 1..8 {
            let sign =
                Vec3::from_array([1, 2, 4].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 }));
            let heights = Array2::new(3, 4, (0..12u8).map(|it| f32::from(it * it % 7)).collect());
            let mut field = HeightField::new(heights, sign * Vec3::new(6.0, 1.0, 4.0));
            field.set_cell_status(0, 0, Cell::LEFT_TRIANGLE_REMOVED);
            field.set_cell_status(
                1,
                2,
                Cell::RIGHT_TRIANGLE_REMOVED | Cell::ZIGZAG_SUBDIVISION,
            );
            assert_eq!(
                triangles(&unmirrored_field(&field)),
                triangles(&field),
                "{sign}"
            );
        }
    }
}
