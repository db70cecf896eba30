//! The little linear algebra that a rating fit needs.

use funjin_env::ndarray::Array2;

/// Inverts a symmetric positive definite matrix by Gauss-Jordan elimination, which for such a
/// matrix needs no pivoting.
pub(super) fn inverse(mut matrix: Array2<f64>) -> Array2<f64> {
    for pivot in 0..matrix.nrows() {
        let scale = std::mem::replace(&mut matrix[[pivot, pivot]], 1.0);
        let pivot_row = matrix.row(pivot).mapv(|entry| entry / scale);
        for mut row in matrix.rows_mut() {
            let factor = std::mem::take(&mut row[pivot]);
            row.scaled_add(-factor, &pivot_row);
        }
        matrix.row_mut(pivot).assign(&pivot_row);
    }
    matrix
}

/// Which nodes can be reached from which, along one-way links.
pub(super) fn reachability(nodes: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Array2<bool> {
    let mut reaches = Array2::from_shape_fn((nodes, nodes), |(from, to)| from == to);
    for link in links {
        reaches[link] = true;
    }
    for via in 0..nodes {
        let onward = reaches.row(via).to_owned();
        for mut row in reaches.rows_mut().into_iter().filter(|row| row[via]) {
            row |= &onward;
        }
    }
    reaches
}
