//! The forward pass, in ONNX's operators.

use super::calibration::calibrate;
use super::graph::{Dimension, Element, Graph, Name, Setting};
use crate::resnet::frozen::FrozenResnet;
use crate::resnet::inputs::{FIXED_LOGITS, padding, places};
use crate::resnet::layout::{OUTCOMES, QUERY, SINGLES, state_plane_count};
use crate::resnet::net::{Layer, Stem};
use crate::weights::floats;
use burn::tensor::Tensor;
use funjin_env::{Action, ENCODING_VERSION, Observation};
use funjin_search::Calibration;

/// The version of the model's inputs, outputs and metadata.
const FORMAT: u32 = 1;

/// What the first layer gives.
struct Embedding {
    board: Name,
    /// The sum over the pieces.
    army: Name,
}

impl FrozenResnet {
    pub fn to_onnx(&self, generation: u32, calibration: Option<Calibration>) -> Vec<u8> {
        let game = &self.layout.game;
        let batch = Dimension::Free("batch");
        let moves = Dimension::Free("moves");
        let [plane_count, ranks, files] = game.observed_shape(self.observation()).map(Dimension::Fixed);

        let mut graph = Graph::default();
        let planes = graph.input("planes", Element::U8, &[batch, plane_count, ranks, files]);
        let actions = graph.input("actions", Element::I64, &[batch, moves]);

        let Embedding { board, army } = self.stem(&mut graph, &planes);
        let board = self.blocks(&mut graph, board);
        let global = self.global_logits(&mut graph, &board, &army);
        let outcomes = graph.narrow(&global, 0, OUTCOMES);
        let pass = graph.narrow(&global, OUTCOMES, 1);
        let logits = self.move_logits(&mut graph, &board, &pass, &actions);

        let policy = graph.node("Softmax", &[&logits], &[]);
        let mut wdl = graph.node("Softmax", &[&outcomes], &[]);
        let signs = graph.floats(&[OUTCOMES], &[1.0, 0.0, -1.0]);
        if let Some(calibration) = calibration {
            let score = graph.node("MatMul", &[&wdl, &signs], &[]);
            wdl = calibrate(&mut graph, &score, calibration);
        }
        let value = graph.node("MatMul", &[&wdl, &signs], &[]);
        graph.output("policy", &policy, &[batch, moves]);
        graph.output("value", &value, &[batch]);
        graph.output("logits", &logits, &[batch, moves]);
        graph.output("wdl", &wdl, &[batch, Dimension::Fixed(OUTCOMES)]);

        let mut metadata = serde_json::json!({
            "format": FORMAT,
            "encoding": ENCODING_VERSION,
            "generation": generation,
            "game": game.definition(),
        });
        if self.observation() == Observation::Attacks {
            metadata["observation"] = "attacks".into();
        }
        graph.into_model(game.name(), "funjin", metadata.to_string())
    }

    fn observation(&self) -> Observation {
        match self.layout.attack_planes {
            0 => Observation::Planes,
            _ => Observation::Attacks,
        }
    }

    fn stem(&self, graph: &mut Graph, planes: &Name) -> Embedding {
        let layout = &self.layout;
        let width = layout.width;
        let [plane_count, ranks, files] = layout.game.observed_shape(self.observation());
        let codes = 2 * layout.game.kinds().len();
        let zeros = |columns| Tensor::zeros([width, columns], &layout.device.burn);

        let Stem { pieces, flags, squares } = self.net.stem(layout);
        // Codes alternate between the sides, but planes list one side and then the other.
        let pieces = pieces
            .reshape([width, codes / 2, 2])
            .swap_dims(1, 2)
            .reshape([width, codes]);
        // `progress`, which the network is not shown, stands between the state and any attack planes.
        let state_planes = state_plane_count(&layout.game);
        let mut kernel = vec![pieces.clone(), flags.clone().narrow(1, 0, state_planes), zeros(1)];
        if layout.attack_planes > 0 {
            kernel.push(flags.narrow(1, state_planes, layout.attack_planes));
        }
        let kernel = Tensor::cat(kernel, 1);
        let kernel = graph.floats(&[width, plane_count, 1, 1], &floats(kernel));
        let army_weights = Tensor::cat(vec![pieces * layout.army_scale, zeros(plane_count - codes)], 1);
        let army_weights = graph.floats(&[plane_count, width], &floats(army_weights.transpose()));
        let squares = graph.floats(&[width, ranks, files], &floats(squares));

        let planes = graph.node("Cast", &[planes], &[("to", Setting::Type(Element::F32))]);
        let board = graph.node("Conv", &[&planes, &kernel], &[]);
        let counts = graph.sum(&planes, &[2, 3]);
        Embedding {
            board: graph.node("Add", &[&board, &squares], &[]),
            army: graph.node("MatMul", &[&counts, &army_weights], &[]),
        }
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
            let residual = graph.node("Add", &[&near, &anywhere], &[]);
            let residual = graph.node("Mul", &[&residual, &scale], &[]);
            board = graph.node("Add", &[&board, &residual], &[]);
        }
        graph.node("Relu", &[&board], &[])
    }

    /// Win, draw, loss and the pass.
    fn global_logits(&self, graph: &mut Graph, board: &Name, army: &Name) -> Name {
        let pooled = pool(graph, board);
        let hidden = dense(graph, &self.net.hidden, &pooled);
        let hidden = graph.node("Relu", &[&hidden], &[]);
        let from_board = dense(graph, &self.net.outcome, &hidden);
        let from_army = dense(graph, &self.net.shortcut, army);
        graph.node("Add", &[&from_board, &from_army], &[])
    }

    /// Looks up the places of each action.
    fn places(&self, graph: &mut Graph, actions: &Name) -> Name {
        let game = &self.layout.game;
        let all_actions = (0..game.action_count() as u32).map(Action);
        let mut table: Vec<i32> = all_actions.flat_map(|action| places(game, action)).collect();
        // An index of -1 means the last row.
        table.extend(padding(game));
        let table = graph.integers(&[game.action_count() + 1, 2 + SINGLES], &table);
        let moves = graph.node("Gather", &[&table, actions], &[]);
        graph.node("Transpose", &[&moves], &[("perm", Setting::List(&[0, 2, 1]))])
    }

    fn move_logits(&self, graph: &mut Graph, board: &Name, pass: &Name, actions: &Name) -> Name {
        let moves = self.places(graph, actions);
        let heads = convolve(graph, &self.net.policy, board, 1);
        let heads = graph.shaped("Reshape", &heads, &[0, 0, -1]);

        let [origins, destinations] = [0, 1].map(|end| {
            let values = graph.narrow(&heads, end * QUERY, QUERY);
            let places = graph.narrow(&moves, end, 1);
            let places = graph.shaped("Expand", &places, &[1, QUERY as i64, 1]);
            pick(graph, &values, &places)
        });
        let products = graph.node("Mul", &[&origins, &destinations], &[]);

        let only_pass = graph.floats(&[3], &[1.0, 0.0, 0.0]);
        let fixed = graph.floats(&[SINGLES, 3], &[0.0, FIXED_LOGITS[0], FIXED_LOGITS[1]].repeat(SINGLES));
        let pass = graph.shaped("Reshape", pass, &[0, 1, 1]);
        let off_board = graph.node("Mul", &[&pass, &only_pass], &[]);
        let off_board = graph.node("Add", &[&off_board, &fixed], &[]);
        let on_board = graph.narrow(&heads, 2 * QUERY, SINGLES);
        let places = graph.narrow(&moves, 2, SINGLES);
        let singles = graph.node("Concat", &[&on_board, &off_board], &[("axis", Setting::Number(2))]);
        let singles = pick(graph, &singles, &places);

        let products = graph.sum(&products, &[1]);
        let singles = graph.sum(&singles, &[1]);
        graph.node("Add", &[&products, &singles], &[])
    }
}

fn convolve(graph: &mut Graph, layer: &Layer, input: &Name, side: usize) -> Name {
    let [outputs, inputs] = layer.weight.dims();
    let kernel_shape = [outputs, inputs / (side * side), side, side];
    let kernel = graph.floats(&kernel_shape, &floats(layer.weight.val()));
    let bias = graph.floats(&[outputs], &floats(layer.bias.val()));
    let pads = [side as i64 / 2; 4];
    graph.node("Conv", &[input, &kernel, &bias], &[("pads", Setting::List(&pads))])
}

fn dense(graph: &mut Graph, layer: &Layer, input: &Name) -> Name {
    let weight = graph.floats(&layer.weight.dims(), &floats(layer.weight.val()));
    let bias = graph.floats(&layer.bias.dims(), &floats(layer.bias.val()));
    graph.node("Gemm", &[input, &weight, &bias], &[("transB", Setting::Number(1))])
}

fn pool(graph: &mut Graph, features: &Name) -> Name {
    let mean = graph.node("GlobalAveragePool", &[features], &[]);
    let maximum = graph.node("GlobalMaxPool", &[features], &[]);
    let both = graph.node("Concat", &[&mean, &maximum], &[("axis", Setting::Number(1))]);
    graph.node("Flatten", &[&both], &[])
}

fn pick(graph: &mut Graph, values: &Name, places: &Name) -> Name {
    graph.node("GatherElements", &[values, places], &[("axis", Setting::Number(2))])
}
