//! Cutting a module down to what one pipeline runs.
//!
//! A driver inlines every function before it finds that an override has ruled most of them out. On
//! lavapipe that takes seconds, which its shader cache does not save.

use naga::back::pipeline_constants::process_overrides;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Block, Expression, Handle, Literal, Module, ShaderStage, Statement};

/// With the overrides set, and without the branches that they alone decide against. `None` if it cannot be done.
pub fn specialise(
    module: &Module,
    info: &ModuleInfo,
    entry_point: &str,
    constants: &[(&str, f64)],
) -> Option<(Module, ModuleInfo)> {
    let constants = constants.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    let entry = Some((ShaderStage::Compute, entry_point));
    let mut module = process_overrides(module, info, entry, &constants).ok()?.0.into_owned();
    let Module { functions, entry_points, constants, global_expressions, .. } = &mut module;
    let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let known = |condition: Handle<Expression>| {
            let value = match &function.expressions[condition] {
                Expression::Constant(constant) => &global_expressions[constants[*constant].init],
                other => other,
            };
            if let Expression::Literal(Literal::Bool(value)) = value { Some(*value) } else { None }
        };
        prune(&mut function.body, &known);
        // A name would keep its expression alive.
        function.named_expressions.clear();
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    Some((module, info))
}

fn prune(block: &mut Block, known: &impl Fn(Handle<Expression>) -> Option<bool>) {
    for statement in block.iter_mut() {
        if let Statement::If { condition, accept, reject } = statement
            && let Some(holds) = known(*condition)
        {
            *statement = Statement::Block(std::mem::take(if holds { accept } else { reject }));
        }
        match statement {
            Statement::Block(inner) => prune(inner, known),
            Statement::If { accept, reject, .. } => {
                [accept, reject].into_iter().for_each(|inner| prune(inner, known))
            }
            Statement::Loop { body, .. } => prune(body, known),
            _ => {}
        }
    }
}
