//! Closes the gaps between ONNX's specification and the runtime, by amending a file's nodes before it is loaded.
//!
//! The runtime needs some attributes that the specification gives defaults for, and takes two others for their near
//! relatives, with no word. Its random numbers would differ from run to run. A protobuf message takes a new field at its end, so nothing else has to be understood.

/// The numbers of fields in onnx.proto.
const MODEL_GRAPH: u64 = 7;
const GRAPH_NODE: u64 = 1;
const NODE_NAME: u64 = 3;
const NODE_OPERATOR: u64 = 4;
const NODE_ATTRIBUTE: u64 = 5;
const ATTRIBUTE_NAME: u64 = 1;
const ATTRIBUTE_FLOAT: u64 = 2;
const ATTRIBUTE_TEXT: u64 = 4;
const ATTRIBUTE_INTEGERS: u64 = 8;
const ATTRIBUTE_TYPE: u64 = 20;
const TYPE_FLOAT: u64 = 1;
const TYPE_INTEGERS: u64 = 7;

const MALFORMED: &str =
    "it is in another format, or cut short; PyTorch writes one with `torch.onnx.export`";

pub fn conformed(model: &[u8]) -> Result<Vec<u8>, String> {
    amended(model, MODEL_GRAPH, |graph| amended(graph, GRAPH_NODE, conformed_node))
}

fn conformed_node(node: &[u8]) -> Result<Vec<u8>, String> {
    let (operator, mut amended) = (text(node, NODE_OPERATOR)?, node.to_vec());
    let mut names = Vec::new();
    for attribute in fields(node)?.iter().filter(|field| field.number == NODE_ATTRIBUTE) {
        let (name, value) =
            (text(attribute.value, ATTRIBUTE_NAME)?, text(attribute.value, ATTRIBUTE_TEXT)?);
        if matches!((&*name, &*value), ("mode", "cubic") | ("auto_pad", "SAME_LOWER")) {
            return Err(format!(
                "the operator {operator} is not supported with `{name}` = {value}"
            ));
        }
        names.push(name);
    }
    // Of a convolution's kernel it reads only the count of axes, and that only for these defaults.
    let defaults: &[_] = match &*operator {
        "Conv" | "ConvInteger" | "ConvTranspose" => &["kernel_shape"],
        "AveragePool" | "MaxPool" => &["strides"],
        _ => &[],
    };
    for name in defaults.iter().filter(|&&name| names.iter().all(|own| own != name)) {
        let ones = integer(ATTRIBUTE_INTEGERS, 1).repeat(2);
        let attribute = [
            message(ATTRIBUTE_NAME, name.as_bytes()),
            ones,
            integer(ATTRIBUTE_TYPE, TYPE_INTEGERS),
        ];
        amended.extend(message(NODE_ATTRIBUTE, &attribute.concat()));
    }
    if operator.starts_with("Random") && names.iter().all(|name| name != "seed") {
        let seed = f32::from(xxhash_rust::xxh3::xxh3_64(node) as u16);
        let attribute = [
            message(ATTRIBUTE_NAME, b"seed"),
            float(ATTRIBUTE_FLOAT, seed),
            integer(ATTRIBUTE_TYPE, TYPE_FLOAT),
        ];
        amended.extend(message(NODE_ATTRIBUTE, &attribute.concat()));
    }
    // Its errors go by that.
    if text(node, NODE_NAME)?.is_empty() {
        amended.extend(message(NODE_NAME, operator.as_bytes()));
    }
    Ok(amended)
}

struct Field<'a> {
    number: u64,
    /// With its key and its length, and without.
    whole: &'a [u8],
    value: &'a [u8],
}

fn fields(mut bytes: &[u8]) -> Result<Vec<Field<'_>>, String> {
    let (mut all, malformed) = (Vec::new(), |_| MALFORMED.to_owned());
    while !bytes.is_empty() {
        let start = bytes;
        let key = leb128::read::unsigned(&mut bytes).map_err(malformed)?;
        let length = match key & 7 {
            0 => leb128::read::unsigned(&mut bytes).map(|_| 0).map_err(malformed)?,
            1 => 8,
            2 => leb128::read::unsigned(&mut bytes).map_err(malformed)?,
            5 => 4,
            _ => return Err(MALFORMED.to_owned()),
        };
        let value = bytes.split_off(..length as usize).ok_or(MALFORMED)?;
        all.push(Field { number: key >> 3, whole: &start[..start.len() - bytes.len()], value });
    }
    Ok(all)
}

fn amended(
    bytes: &[u8],
    number: u64,
    amend: impl Fn(&[u8]) -> Result<Vec<u8>, String>,
) -> Result<Vec<u8>, String> {
    let mut all = Vec::with_capacity(bytes.len());
    for field in fields(bytes)? {
        match field.number == number {
            true => all.extend(message(number, &amend(field.value)?)),
            false => all.extend(field.whole),
        }
    }
    Ok(all)
}

fn text(bytes: &[u8], number: u64) -> Result<String, String> {
    let last = fields(bytes)?.into_iter().rfind(|field| field.number == number);
    Ok(last.map(|field| String::from_utf8_lossy(field.value).into()).unwrap_or_default())
}

fn varints<const N: usize>(values: [u64; N]) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A vector takes any write.
    values.into_iter().for_each(|value| _ = leb128::write::unsigned(&mut bytes, value));
    bytes
}

fn integer(number: u64, value: u64) -> Vec<u8> {
    varints([number << 3, value])
}

fn float(number: u64, value: f32) -> Vec<u8> {
    [&varints([number << 3 | 5])[..], &value.to_le_bytes()].concat()
}

fn message(number: u64, value: &[u8]) -> Vec<u8> {
    [&varints([number << 3 | 2, value.len() as u64]), value].concat()
}
