//! Building an ONNX graph node by node.

use super::messages as onnx;
use prost::Message;

const IR_VERSION: i64 = 8;
const OPERATOR_SET: i64 = 17;

/// The name of a value in the graph.
pub(super) type Name = String;

/// ONNX's numbers for the types of element.
#[derive(Clone, Copy)]
pub(super) enum Element {
    F32 = 1,
    U8 = 2,
    I32 = 6,
    I64 = 7,
}

#[derive(Clone, Copy)]
pub(super) enum Dimension {
    Fixed(usize),
    Free(&'static str),
}

/// The value of a node's attribute.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    Number(i64),
    List(&'a [i64]),
    Type(Element),
}

#[derive(Default)]
pub(super) struct Graph(onnx::Graph);

fn describe(name: &str, element: Element, shape: &[Dimension]) -> onnx::ValueInfo {
    let dimension = |dimension: &Dimension| match *dimension {
        Dimension::Fixed(size) => onnx::Dimension {
            size: Some(size as i64),
            name: None,
        },
        Dimension::Free(name) => onnx::Dimension {
            size: None,
            name: Some(name.into()),
        },
    };
    let shape = Some(onnx::Shape {
        dimensions: shape.iter().map(dimension).collect(),
    });
    let tensor = Some(onnx::TensorType {
        element: element as i32,
        shape,
    });
    onnx::ValueInfo {
        name: name.into(),
        kind: Some(onnx::Type { tensor }),
    }
}

fn attribute(name: &str, setting: Setting) -> onnx::Attribute {
    let mut attribute = onnx::Attribute {
        name: name.into(),
        kind: onnx::NUMBER,
        ..onnx::Attribute::default()
    };
    match setting {
        Setting::Number(number) => attribute.number = Some(number),
        Setting::Type(element) => attribute.number = Some(element as i64),
        Setting::List(list) => {
            attribute.kind = onnx::LIST;
            attribute.list = list.to_vec();
        }
    }
    attribute
}

impl Graph {
    pub fn input(&mut self, name: &str, element: Element, shape: &[Dimension]) -> Name {
        self.0.inputs.push(describe(name, element, shape));
        name.into()
    }

    pub fn output(&mut self, name: &str, value: &Name, shape: &[Dimension]) {
        self.push("Identity", &[value], &[], name.into());
        self.0.outputs.push(describe(name, Element::F32, shape));
    }

    fn constant(&mut self, element: Element, shape: &[usize], bytes: Vec<u8>) -> Name {
        let name = format!("constant{}", self.0.constants.len());
        self.0.constants.push(onnx::Tensor {
            shape: shape.iter().map(|&length| length as i64).collect(),
            element: element as i32,
            name: name.clone(),
            bytes,
        });
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> Name {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.constant(Element::F32, shape, bytes)
    }

    pub fn integers(&mut self, shape: &[usize], values: &[i32]) -> Name {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.constant(Element::I32, shape, bytes)
    }

    fn list(&mut self, values: &[i64]) -> Name {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.constant(Element::I64, &[values.len()], bytes)
    }

    pub fn node(&mut self, operator: &str, inputs: &[&Name], settings: &[(&str, Setting)]) -> Name {
        let name = format!("{operator}{}", self.0.nodes.len());
        self.push(operator, inputs, settings, name.clone());
        name
    }

    fn push(&mut self, operator: &str, inputs: &[&Name], settings: &[(&str, Setting)], output: Name) {
        self.0.nodes.push(onnx::Node {
            inputs: inputs.iter().copied().cloned().collect(),
            outputs: vec![output],
            operator: operator.into(),
            attributes: settings
                .iter()
                .map(|&(name, setting)| attribute(name, setting))
                .collect(),
        });
    }

    /// An operator whose second input is a shape.
    pub fn shaped(&mut self, operator: &str, value: &Name, shape: &[i64]) -> Name {
        let shape = self.list(shape);
        self.node(operator, &[value, &shape], &[])
    }

    /// A range of the axis after the batch.
    pub fn narrow(&mut self, value: &Name, start: usize, length: usize) -> Name {
        let [start, end, axis] = [start, start + length, 1].map(|number| self.list(&[number as i64]));
        self.node("Slice", &[value, &start, &end, &axis], &[])
    }

    /// The sum over some axes, which it drops.
    pub fn sum(&mut self, value: &Name, axes: &[i64]) -> Name {
        let axes = self.list(axes);
        self.node("ReduceSum", &[value, &axes], &[("keepdims", Setting::Number(0))])
    }

    /// The file's bytes, with one entry of metadata.
    pub fn into_model(self, name: &str, key: &str, value: String) -> Vec<u8> {
        let model = onnx::Model {
            ir_version: IR_VERSION,
            producer: "funjin".into(),
            graph: Some(onnx::Graph {
                name: name.into(),
                ..self.0
            }),
            operator_sets: vec![onnx::OperatorSet { version: OPERATOR_SET }],
            metadata: vec![onnx::Entry { key: key.into(), value }],
        };
        model.encode_to_vec()
    }
}
