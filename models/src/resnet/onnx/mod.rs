//! The residual network as an ONNX model.

mod graph;
mod messages;

use super::batch::Frozen;
use super::inputs::{padding, places};
use super::net::{FIXED_LOGITS, Layer, QUERY, SINGLES, Stem};
use crate::weights::{Matrix, floats};
use burn::tensor::Tensor;
use funjin_env::{Action, ENCODING_VERSION};
use graph::{Dimension, Element, Graph, Name, Setting};

/// The version of the model's inputs, outputs and metadata.
const FORMAT: u32 = 1;

impl Frozen {
    pub fn to_onnx(&self, generation: u32) -> Vec<u8> {
        use Dimension::{Fixed, Free};
        let (game, mut graph) = (&self.layout.game, Graph::default());
        let [planes, ranks, files] = game.plane_shape().map(Fixed);
        let (batch, moves) = (Free("batch"), Free("moves"));
        let planes = graph.input("planes", Element::U8, &[batch, planes, ranks, files]);
        let actions = graph.input("actions", Element::I64, &[batch, moves]);

        let (board, army) = self.stem(&mut graph, &planes);
        let board = self.blocks(&mut graph, board);
        let pooled = pool(&mut graph, &board);
        let hidden = dense(&mut graph, &self.net.hidden, &pooled);
        let hidden = graph.node("Relu", &[&hidden], &[]);
        let terms = [
            dense(&mut graph, &self.net.outcome, &hidden),
            dense(&mut graph, &self.net.shortcut, &army),
        ];
        let global = graph.node("Add", &[&terms[0], &terms[1]], &[]);
        let (outcomes, pass) = (graph.narrow(&global, 0, 3), graph.narrow(&global, 3, 1));
        let logits = self.logits(&mut graph, &board, &pass, &actions);

        let [policy, wdl] = [&logits, &outcomes].map(|logits| graph.node("Softmax", &[logits], &[]));
        let signs = graph.floats(&[3], &[1.0, 0.0, -1.0]);
        let value = graph.node("MatMul", &[&wdl, &signs], &[]);
        graph.output("policy", &policy, &[batch, moves]);
        graph.output("value", &value, &[batch]);
        graph.output("logits", &logits, &[batch, moves]);
        graph.output("wdl", &wdl, &[batch, Fixed(3)]);
        let about = serde_json::json!({
            "format": FORMAT, "encoding": ENCODING_VERSION, "generation": generation, "game": game.definition(),
        });
        graph.into_model(game.name(), "funjin", about.to_string())
    }

    /// The first layer, and the sum of the pieces.
    fn stem(&self, graph: &mut Graph, planes: &Name) -> (Name, Name) {
        let (game, width) = (&self.layout.game, self.layout.width);
        let (Stem { pieces, state, squares }, [count, ranks, files]) =
            (self.net.stem(&self.layout), game.plane_shape());
        // Codes alternate between the sides, but planes list one side and then the other.
        let codes = 2 * game.kinds().len();
        let pieces = pieces
            .reshape([width, codes / 2, 2])
            .swap_dims(1, 2)
            .reshape([width, codes]);
        let zeros = |columns| Tensor::zeros([width, columns], &self.layout.device.burn);
        let kernel = floats(Tensor::cat(vec![pieces.clone(), state, zeros(1)], 1));
        let weights = floats(Tensor::cat(vec![pieces * self.layout.army_scale, zeros(count - codes)], 1).transpose());
        let (kernel, weights) = (
            graph.floats(&[width, count, 1, 1], &kernel),
            graph.floats(&[count, width], &weights),
        );
        let squares = graph.floats(&[width, ranks, files], &floats(squares));

        let planes = graph.node("Cast", &[planes], &[("to", Setting::Type(Element::F32))]);
        let board = graph.node("Conv", &[&planes, &kernel], &[]);
        let census = graph.sum(&planes, &[2, 3]);
        (
            graph.node("Add", &[&board, &squares], &[]),
            graph.node("MatMul", &[&census, &weights], &[]),
        )
    }

    fn blocks(&self, graph: &mut Graph, mut board: Name) -> Name {
        let scale = graph.floats(&[], &[self.layout.block_scale()]);
        for block in &self.net.blocks {
            let active = graph.node("Relu", &[&board], &[]);
            let inner = convolve(graph, &block.first, &active, 3);
            let inner = graph.node("Relu", &[&inner], &[]);
            let pooled = pool(graph, &inner);
            let anywhere = dense(graph, &block.pooled, &pooled);
            let anywhere = graph.shaped("Reshape", &anywhere, &[0, 0, 1, 1]);
            let near = convolve(graph, &block.second, &inner, 3);
            let change = graph.node("Add", &[&near, &anywhere], &[]);
            let change = graph.node("Mul", &[&change, &scale], &[]);
            board = graph.node("Add", &[&board, &change], &[]);
        }
        graph.node("Relu", &[&board], &[])
    }

    fn logits(&self, graph: &mut Graph, board: &Name, pass: &Name, actions: &Name) -> Name {
        let game = &self.layout.game;
        // An index of -1 means the last row, which is the padding.
        let rows = (0..game.action_count() as u32)
            .map(|action| places(game, Action(action)))
            .chain([padding(game)]);
        let table = graph.integers(
            &[game.action_count() + 1, 2 + SINGLES],
            &rows.flatten().collect::<Vec<_>>(),
        );
        let moves = graph.node("Gather", &[&table, actions], &[]);
        let moves = graph.node("Transpose", &[&moves], &[("perm", Setting::List(&[0, 2, 1]))]);

        let heads = convolve(graph, &self.net.policy, board, 1);
        let heads = graph.shaped("Reshape", &heads, &[0, 0, -1]);
        let pick = |graph: &mut Graph, values: &Name, places: &Name| {
            graph.node("GatherElements", &[values, places], &[("axis", Setting::Number(2))])
        };
        let vectors = [0, 1].map(|end| {
            let (values, places) = (graph.narrow(&heads, end * QUERY, QUERY), graph.narrow(&moves, end, 1));
            let places = graph.shaped("Expand", &places, &[1, QUERY as i64, 1]);
            pick(graph, &values, &places)
        });
        let products = graph.node("Mul", &[&vectors[0], &vectors[1]], &[]);

        let only_pass = graph.floats(&[3], &[1.0, 0.0, 0.0]);
        let fixed = graph.floats(&[SINGLES, 3], &[0.0, FIXED_LOGITS[0], FIXED_LOGITS[1]].repeat(SINGLES));
        let pass = graph.shaped("Reshape", pass, &[0, 1, 1]);
        let beyond = graph.node("Mul", &[&pass, &only_pass], &[]);
        let beyond = graph.node("Add", &[&beyond, &fixed], &[]);
        let (on_board, places) = (
            graph.narrow(&heads, 2 * QUERY, SINGLES),
            graph.narrow(&moves, 2, SINGLES),
        );
        let singles = graph.node("Concat", &[&on_board, &beyond], &[("axis", Setting::Number(2))]);
        let singles = pick(graph, &singles, &places);
        let terms = [&products, &singles].map(|term| graph.sum(term, &[1]));
        graph.node("Add", &[&terms[0], &terms[1]], &[])
    }
}

fn convolve(graph: &mut Graph, layer: &Layer, input: &Name, side: usize) -> Name {
    let Matrix {
        shape: [outputs, inputs],
        values,
    } = Matrix::of(layer.weight.val());
    let kernel = graph.floats(&[outputs, inputs / (side * side), side, side], &values);
    let bias = graph.floats(&[outputs], &floats(layer.bias.val()));
    graph.node(
        "Conv",
        &[input, &kernel, &bias],
        &[("pads", Setting::List(&[side as i64 / 2; 4]))],
    )
}

fn dense(graph: &mut Graph, layer: &Layer, input: &Name) -> Name {
    let [weight, bias] = [&layer.weight, &layer.bias].map(|part| graph.floats(&part.dims(), &floats(part.val())));
    graph.node("Gemm", &[input, &weight, &bias], &[("transB", Setting::Number(1))])
}

fn pool(graph: &mut Graph, features: &Name) -> Name {
    let [mean, most] = ["GlobalAveragePool", "GlobalMaxPool"].map(|operator| graph.node(operator, &[features], &[]));
    let both = graph.node("Concat", &[&mean, &most], &[("axis", Setting::Number(1))]);
    graph.node("Flatten", &[&both], &[])
}
