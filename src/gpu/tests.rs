use super::*;
use wgpu::BufferUsages;

/// The entry point `main` of a shader that a test brings.
pub fn test_kernel(declarations: &Declarations, text: &str) -> Kernel {
    let source = declarations.assemble(text, &[]).unwrap();
    Shader::from_source(test_gpu(), "test", source, Author::Overhang).unwrap().kernel("main")
}

const NOTHING: Declarations =
    Declarations { structs: Vec::new(), constants: Vec::new(), choices: Vec::new() };
const DIFFERENCE: &str = "
    var<storage, read> unused: u32;
    var<storage, read> from_this: u32;
    var<storage, read> take_these: array<u32>;
    var<storage, read_write> result: u32;
    @compute @workgroup_size(1) fn main() {
        result = from_this - take_these[arrayLength(&take_these) - 1u];
    }";

fn holding(values: &[u32]) -> Buffer {
    let buffer = test_gpu().buffer::<u32>("", values.len(), BufferUsages::STORAGE);
    test_gpu().write(&buffer, values);
    buffer
}

#[test]
fn resources_are_bound_by_name_in_any_order_and_at_their_length() {
    let (kernel, [ten, small, result]) =
        (test_kernel(&NOTHING, DIFFERENCE), [&[10][..], &[1, 2], &[0]].map(holding));
    for (bytes, expected) in [(8, 8), (4, 9), (8, 8)] {
        let own = [("result", result.binding()), ("take_these", small.first_bytes(bytes))];
        let shared =
            [("take_these", ten.binding()), ("from_this", ten.binding()), ("other", ten.binding())];
        kernel.submit(&[], &[&own, &shared], [1; 3]).unwrap();
        assert_eq!(test_gpu().read_buffer::<u32>(&result, 1).unwrap(), [expected]);
    }
}

#[test]
fn a_missing_binding_is_an_error_that_names_it() {
    let (kernel, buffer) = (test_kernel(&NOTHING, DIFFERENCE), holding(&[0]));
    let error = kernel.submit(&[], &[&[("from_that", buffer.binding())]], [1; 3]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the shader `main` uses `from_this`, but was given only: from_that"
    );
}

#[test]
fn a_bind_group_lasts_as_long_as_what_it_binds() {
    let groups = bindings::BindGroups::default();
    let kernel = test_kernel(
        &NOTHING,
        "var<storage, read_write> a: u32; @compute @workgroup_size(1) fn main() { a = 1u; }",
    );
    let (layout, slots) = (kernel.compile(&[]).unwrap().layout.clone(), [("a".to_owned(), 0)]);
    let group_of = |buffer: &Buffer| {
        groups
            .get(&test_gpu().device, "", (&layout, &slots), &[&[("a", buffer.binding())]])
            .unwrap()
    };
    let [kept, dropped] = [holding(&[0]), holding(&[0])];
    let before = [&kept, &dropped].map(group_of);
    groups.release(&bindings::Resource::Buffer(dropped.raw.clone()));
    assert!(group_of(&kept) == before[0] && group_of(&dropped) != before[1]);
}

#[test]
fn a_shaders_error_names_its_own_file_and_line() {
    // Without the declarations that it needs.
    let kernel = test_kernel(&NOTHING, "#import common/noise.wgsl\n#import common/slots.wgsl");
    let error = kernel.submit(&[], &[], [1; 3]).unwrap_err();
    let text = include_str!("../../shaders/common/slots.wgsl");
    let line = 1 + text.lines().position(|line| line.contains("% CACHE_COLUMNS")).unwrap();
    assert!(
        error.to_string().starts_with(&format!("shaders/common/slots.wgsl:{line}: ")),
        "{error}"
    );
}
