//! Heightfields. Their cells are visited here, because parry's traversal leaves hairline cracks between
//! cells and finds nothing in a mirrored field.

use std::ops::{ControlFlow, Range};

use avoidance_core::Piece as PieceName;
use avoidance_core::glam::{Vec3A, Vec4};

use super::box_test::BoxTest;
use super::collector::PieceCollector;
use super::convert::to_corners;
use super::label::Label;
use super::meshes::TriangleCuller;
use super::parry3d::shape::{HeightField, Triangle};
use super::region::Region;
use crate::convex::{Frame, bounds_of};
use crate::tolerances::HEIGHTFIELD_ROUNDING;

/// A block of more cells than this is halved, and each half is tested as a whole first.
const SMALL_BLOCK: usize = 16;

/// The rows and the columns of some cells.
type Block = [Range<usize>; 2];

#[inline(never)]
pub(super) fn heightfield<'a>(
    field: &HeightField,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    let local = region.in_frame(frame);
    let ((low, high), scale) = (local.bounds(), field.scale());
    // With a negative height scale, parry's bounding box is misplaced or inverted, so it is not used.
    let heights = match scale.y > 0.0 {
        true => [field.root_aabb().mins.y, field.root_aabb().maxs.y],
        false => [low.y, high.y],
    };
    if heights[0] > high.y || heights[1] < low.y {
        return ControlFlow::Continue(());
    }
    let block = cells_under(field, low, high);
    let mut cells = Cells {
        field,
        culler: TriangleCuller::new(frame, &local),
    };
    collector.start_mesh();
    if size(&block) <= SMALL_BLOCK {
        let is_near = |_, [bottom, top]: [f32; 2], _: &_| bottom <= high.y && top >= low.y;
        cells.visit(block, collector, is_near)?;
    } else {
        cells.search(block, &BlockTest::new(field, &local, heights), collector)?;
    }
    cells.culler.flush(collector)
}

/// Calls `visit` with each triangle that may meet a box in the field's frame. It gives up at once if the cells there
/// hold over `most`.
pub(super) fn triangles_in_box(
    field: &HeightField,
    (low, high): (Vec3A, Vec3A),
    most: usize,
    mut visit: impl FnMut(Triangle) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let block = cells_under(field, low, high);
    if size(&block) > most / 2 {
        return ControlFlow::Break(());
    }
    let [rows, mut columns] = block;
    let is_near = |it: &Triangle| {
        let [bottom, top] = bounds_of(to_corners(it));
        bottom.y <= high.y && top.y >= low.y
    };
    columns.try_for_each(|column| {
        (rows
            .clone()
            .flat_map(|row| <[_; 2]>::from(field.triangles_at(row, column))))
        .flatten()
        .filter(is_near)
        .try_for_each(&mut visit)
    })
}

#[inline]
fn cells_under(field: &HeightField, low: Vec3A, high: Vec3A) -> Block {
    [
        cell_range(low.z, high.z, field.scale().z, field.nrows()),
        cell_range(low.x, high.x, field.scale().x, field.ncols()),
    ]
}

fn size([rows, columns]: &Block) -> usize {
    rows.len().saturating_mul(columns.len())
}

/// Which of `count` cells, spread over `width` round zero, lie between `low` and `high`.
#[inline]
fn cell_range(low: f32, high: f32, width: f32, count: usize) -> Range<usize> {
    let [a, b] = [low, high].map(|end| f64::from(end) / f64::from(width) + 0.5);
    let first = (a.min(b) - HEIGHTFIELD_ROUNDING) * count as f64;
    let past_last = (a.max(b) + HEIGHTFIELD_ROUNDING) * count as f64 + 1.0;
    first as usize..(past_last as usize).min(count)
}

struct Cells<'f, L> {
    field: &'f HeightField,
    culler: TriangleCuller<'f, L>,
}

impl<L: Label> Cells<'_, L> {
    /// Searches a large block by halves, the nearer one first.
    fn search<'a, K: PieceCollector<'a, Label = L>>(
        &mut self,
        block: Block,
        test: &BlockTest,
        collector: &mut K,
    ) -> ControlFlow<()> {
        if size(&block) <= SMALL_BLOCK {
            let is_near =
                |cell, heights, collector: &K| test.rank(&cell, heights, collector).is_some();
            return self.visit(block, collector, is_near);
        }
        let rank = |half: &Block, collector: &K| test.rank(half, test.heights, collector);
        let mut halves = halve(block).map(|half| (rank(&half, collector), half));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (_, half) in halves.into_iter().filter(|half| half.0.is_some()) {
            self.search(half, test, collector)?;
        }
        ControlFlow::Continue(())
    }

    /// Passes on the triangles of each cell that `is_near`, given its lowest and highest corner.
    #[inline]
    fn visit<'a, K: PieceCollector<'a, Label = L>>(
        &mut self,
        [rows, columns]: Block,
        collector: &mut K,
        is_near: impl Fn(Block, [f32; 2], &K) -> bool,
    ) -> ControlFlow<()> {
        let (heights, scale) = (self.field.heights(), self.field.scale().y);
        for column in columns {
            for row in rows.clone() {
                let height = |down, across| heights[(row + down, column + across)] * scale;
                let corners = Vec4::new(height(0, 0), height(1, 0), height(0, 1), height(1, 1));
                let range = [corners.min_element(), corners.max_element()];
                if !is_near([row..row + 1, column..column + 1], range, collector) {
                    collector.culled()?;
                    continue;
                }
                let name = PieceName::Cell {
                    row: row as u32,
                    column: column as u32,
                };
                for half in <[_; 2]>::from(self.field.triangles_at(row, column)) {
                    match half {
                        Some(half) => self.culler.add(half, name, collector)?,
                        None => collector.culled()?,
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Cuts the longer side.
fn halve([rows, columns]: Block) -> [Block; 2] {
    let cut = |side: &Range<usize>| {
        let middle = side.start + side.len() / 2;
        [side.start..middle, middle..side.end]
    };
    match rows.len() > columns.len() {
        true => cut(&rows).map(|half| [half, columns.clone()]),
        false => cut(&columns).map(|half| [rows.clone(), half]),
    }
}

/// Tests the box round a block of cells.
struct BlockTest {
    test: BoxTest,
    /// The corner of the first cell, and the size of each.
    origin: Vec3A,
    cell: Vec3A,
    margin: Vec3A,
    /// No part of the field that matters is lower or higher.
    heights: [f32; 2],
}

impl BlockTest {
    fn new(field: &HeightField, region: &Region, heights: [f32; 2]) -> Self {
        let width = Vec3A::new(field.scale().x, 0.0, field.scale().z);
        Self {
            test: BoxTest::new(region),
            origin: -0.5 * width,
            cell: width / Vec3A::new(field.ncols() as f32, 1.0, field.nrows() as f32),
            // For the rounding of parry's vertices, and as much again for ours.
            margin: width.abs() * (2.0 * HEIGHTFIELD_ROUNDING) as f32,
            heights,
        }
    }

    #[inline]
    fn rank<'a>(
        &self,
        [rows, columns]: &Block,
        [bottom, top]: [f32; 2],
        collector: &impl PieceCollector<'a>,
    ) -> Option<f32> {
        let corner = |row: usize, column: usize| {
            self.origin + self.cell * Vec3A::new(column as i64 as f32, 0.0, row as i64 as f32)
        };
        let (a, b) = (
            corner(rows.start, columns.start),
            corner(rows.end, columns.end),
        );
        let (low, high) = (a.min(b) - self.margin, a.max(b) + self.margin);
        (self.test).rank(low.with_y(bottom), high.with_y(top), collector.wanted())
    }
}
