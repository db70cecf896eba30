//! [`Calibration::apply`], in ONNX's operators.

use super::graph::{Graph, Name};
use funjin_search::Calibration;

/// From a score for each position to its chances of a win, a draw and a loss.
pub(super) fn calibrate(graph: &mut Graph, score: &Name, calibration: Calibration) -> Name {
    let [slope, power, even_draws, decided_draws] = calibration.into();
    let score = graph.shaped("Reshape", score, &[-1, 1]);

    let size = graph.node("Abs", &[&score], &[]);
    let size = with_constant(graph, "Min", &size, &[Calibration::SUREST]);
    let stretched = graph.node("Atanh", &[&size], &[]);
    let bent = with_constant(graph, "Pow", &stretched, &[power]);
    let half_log_odds = with_constant(graph, "Mul", &bent, &[slope / 2.0]);
    let edge = graph.node("Tanh", &[&half_log_odds], &[]);
    let edge = with_constant(graph, "Min", &edge, &[Calibration::SUREST]);

    let squared = graph.node("Mul", &[&edge, &edge], &[]);
    let fewer_draws = with_constant(graph, "Mul", &squared, &[even_draws - decided_draws]);
    let decisive = with_constant(graph, "Add", &fewer_draws, &[1.0 - even_draws]);

    // A win and a loss share what is decisive by the edge, and a draw is the rest.
    let sign = graph.node("Sign", &[&score], &[]);
    let edge = graph.node("Mul", &[&sign, &edge], &[]);
    let shares = with_constant(graph, "Mul", &edge, &[0.5, 0.0, -0.5]);
    let shares = with_constant(graph, "Add", &shares, &[0.5, -1.0, 0.5]);
    let chances = graph.node("Mul", &[&decisive, &shares], &[]);
    with_constant(graph, "Add", &chances, &[0.0, 1.0, 0.0])
}

fn with_constant(graph: &mut Graph, operator: &str, value: &Name, constant: &[f32]) -> Name {
    let constant = graph.floats(&[constant.len()], constant);
    graph.node(operator, &[value, &constant], &[])
}
