//! Small ONNX models, written field by field from onnx.proto. The viewer's tests use this file too.

/// One 3 x 3 convolution of the heights, and then perhaps one more operator.
#[derive(Clone)]
pub struct Convolution {
    /// 0 stands for any length.
    pub input: Vec<u64>,
    /// For each channel: a constant, and what multiplies the rise over two samples to the east and to the north.
    pub channels: Vec<[f32; 3]>,
    pub padding: u64,
    pub then: &'static str,
}

impl Convolution {
    pub fn new(side: u64, channels: &[[f32; 3]]) -> Self {
        Self {
            input: vec![1, 1, side, side],
            channels: channels.into(),
            padding: 1,
            then: "Identity",
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let count = self.channels.len() as u64;
        let kernel =
            |&[_, east, north]: &[f32; 3]| [0.0, north, 0.0, -east, 0.0, east, 0.0, -north, 0.0];
        let weights = tensor("weights", &[count, 1, 3, 3], self.channels.iter().flat_map(kernel));
        let biases = tensor("biases", &[count], self.channels.iter().map(|channel| channel[0]));
        let pads = [field(1, "pads"), number(8, self.padding).repeat(4), number(20, 7)].concat();
        let inputs = ["height", "weights", "biases"].map(|name| field(1, name)).concat();
        let length = |&one: &u64| field(1, if one == 0 { field(2, "any") } else { number(1, one) });
        let shape = field(2, self.input.iter().flat_map(length).collect::<Vec<_>>());
        let graph = [
            field(1, [inputs, field(2, "sums"), field(4, "Conv"), field(5, pads)].concat()),
            field(1, [field(1, "sums"), field(2, "displacement"), field(4, self.then)].concat()),
            field(5, weights),
            field(5, biases),
            field(
                11,
                [field(1, "height"), field(2, field(1, [number(1, 1), shape].concat()))].concat(),
            ),
            field(12, field(1, "displacement")),
        ];
        [number(1, 8), field(7, graph.concat()), field(8, number(2, 17))].concat()
    }
}

fn tensor(name: &str, shape: &[u64], values: impl Iterator<Item = f32>) -> Vec<u8> {
    let lengths = shape.iter().flat_map(|&length| number(1, length)).collect();
    let bytes = Vec::from_iter(values.flat_map(f32::to_le_bytes));
    [lengths, number(2, 1), field(8, name), field(9, bytes)].concat()
}

fn varint(value: u64) -> Vec<u8> {
    if value < 128 {
        vec![value as u8]
    } else {
        [vec![value as u8 | 128], varint(value >> 7)].concat()
    }
}

fn number(tag: u64, value: u64) -> Vec<u8> {
    [varint(tag << 3), varint(value)].concat()
}

fn field(tag: u64, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(bytes.as_ref().len() as u64), bytes.as_ref()].concat()
}
