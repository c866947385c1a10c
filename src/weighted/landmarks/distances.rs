//! The costs between each node and each landmark, and the lower bounds that follow from them.

use crate::space::PrimitiveCost;

/// Rows are padded to whole groups, which the compiler turns into vector instructions.
const GROUP: usize = 4;

/// A row for each node. A cost is the largest value if there is no path, or none that the type holds.
#[derive(Debug)]
pub struct Distances<C> {
    pub cells: Vec<C>,
    /// How many cells of a row hold the costs from the landmarks. As many hold those to the landmarks,
    /// unless the graph is symmetric.
    half: usize,
    pub is_symmetric: bool,
}

impl<C: PrimitiveCost> Distances<C> {
    pub const NONE: Self = Self {
        cells: Vec::new(),
        half: 0,
        is_symmetric: true,
    };

    pub fn set_landmark_count(&mut self, count: usize) {
        self.half = count.next_multiple_of(GROUP);
    }

    pub fn row_len(&self) -> usize {
        self.half * if self.is_symmetric { 1 } else { 2 }
    }

    pub fn row(&self, node: u32) -> &[C] {
        &self.cells[node as usize * self.row_len()..][..self.row_len()]
    }

    pub fn set(&mut self, node: u32, landmark: usize, is_backward: bool, cost: C) {
        let at = node as usize * self.row_len() + landmark + usize::from(is_backward) * self.half;
        self.cells[at] = cost;
    }

    /// By the triangle inequality, a path between the nodes of two rows in one component costs at least this.
    #[inline]
    pub fn lower_bound(&self, from: &[C], to: &[C]) -> C {
        if self.is_symmetric {
            return greatest(from, to, C::distance_to_cost);
        }
        let (from, to) = (from.split_at(self.half), to.split_at(self.half));
        let behind = greatest(to.0, from.0, C::minus_at_least_zero);
        let ahead = greatest(from.1, to.1, C::minus_at_least_zero);
        greater(behind, ahead)
    }
}

#[inline]
fn greatest<C: PrimitiveCost>(a: &[C], b: &[C], difference: impl Fn(C, C) -> C) -> C {
    let mut best = [C::no_cost(); GROUP];
    let ((a, _), (b, _)) = (a.as_chunks::<GROUP>(), b.as_chunks::<GROUP>());
    for (a, b) in a.iter().zip(b) {
        best = std::array::from_fn(|at| greater(best[at], difference(a[at], b[at])));
    }
    best.into_iter().fold(C::no_cost(), greater)
}

#[inline]
pub fn greater<C: PartialOrd>(a: C, b: C) -> C {
    if a > b { a } else { b }
}
