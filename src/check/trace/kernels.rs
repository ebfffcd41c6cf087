//! What the metadata of Intel's compilers says of a module's kernels.

use foldhash::HashMap;

use crate::ir::{Metadata, Module, Name, Value};

/// For each kernel, the binding-table index of each argument that is a surface or a sampler.
/// There are none until the compiler has assigned them.
pub(super) type Kernels = HashMap<Name, Vec<(u32, i64)>>;

/// The operand of a `genx.kernels` node that lists the kinds of the arguments.
const KINDS: usize = 2;
/// The operand of a `genx.kernel.internal` node that lists their indices.
const INDICES: usize = 4;

pub(super) fn of(module: &Module) -> Kernels {
    let numbers = |node: Option<&Metadata>| {
        let operands = node.map_or(&[][..], |node| operands(module, node));
        operands.iter().map(|it| module.constants.as_int(value(it)?)).collect::<Vec<_>>()
    };
    let internal: HashMap<_, _> = described(module, "genx.kernel.internal").collect();
    let vector = described(module, "genx.kernels").map(|(name, node)| {
        let indices = numbers(internal.get(name).and_then(|node| node.get(INDICES)));
        let arguments = (0..).zip(numbers(node.get(KINDS)).into_iter().zip(indices));
        // The low bits of a kind are its category: 1 for a sampler, and 2 for a surface.
        let bound = arguments.filter_map(|(position, (kind, index))| {
            matches!(kind? & 7, 1 | 2).then_some((position, index?))
        });
        (name.clone(), bound.collect())
    });
    let is_kernel = |name: &&Name| {
        let function = module.functions.get(*name);
        function.is_some_and(|it| module.attribute(&it.header.leading, "spir_kernel").is_some())
    };
    let scalar = described(module, "igc.functions").map(|(name, _)| name).filter(is_kernel);
    scalar.map(|name| (name.clone(), Vec::new())).chain(vector).collect()
}

/// The nodes of a list that start with a function.
fn described<'m>(
    module: &'m Module,
    list: &str,
) -> impl Iterator<Item = (&'m Name, &'m [Metadata])> {
    module.named_metadata.get(list).into_iter().flatten().filter_map(|node| {
        let operands = operands(module, node);
        Some((module.constants.as_symbol(value(operands.first()?)?)?, operands))
    })
}

fn operands<'m>(module: &'m Module, node: &'m Metadata) -> &'m [Metadata] {
    let node = match node {
        Metadata::Node(number) => module.metadata.get(number),
        inline => Some(inline),
    };
    if let Some(Metadata::Tuple { operands, .. }) = node { operands } else { &[] }
}

fn value(operand: &Metadata) -> Option<Value> {
    if let Metadata::Value(value) = operand { Some(*value) } else { None }
}
