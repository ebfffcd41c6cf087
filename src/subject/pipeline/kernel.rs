//! Making real kernels of plain functions, since Intel's compiler takes nothing else.
//!
//! A function reads its arguments from one surface, and writes to another its result, its output
//! markers and the variables that it may have changed.

use crate::check::entry_points;
use crate::ir::{
    Builder, CastOp, FloatKind, Function, Inst, Intrinsic, Metadata, Module, Name, NameMap, Op,
    Type, Value,
};

const LAYOUT: &str = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64";
const OWORD_BYTES: u32 = 16;
/// The most that one message moves.
const BLOCK_BYTES: u32 = 8 * OWORD_BYTES;
/// A region's offset has 16 bits.
const MOST_BYTES: u32 = 1 << 14;
/// A surface for the outputs of functions that a kernel calls, which are passed none.
const SHARED_SURFACE: Value = Value::i32(2);

/// Why a module has no kernel for Intel's compiler.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unfit {
    #[error("a kernel cannot load or store a `{0}`")]
    Type(Type),
    #[error("it has a kernel, but no `!genx.kernels` that describes the arguments")]
    Undescribed,
    #[error("it calls ISPC's builtins, which ISPC lowers before Intel's compiler sees them")]
    IspcBuiltins,
    #[error("it uses predefined registers, which only the compiler's own late passes may")]
    PredefinedRegisters,
}

/// Which of Intel's compilers a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compiler {
    Vector,
    Scalar,
}

/// The compiler that takes a module as it is, if it has a kernel.
pub(super) fn compiler_for(module: &Module) -> Result<Option<Compiler>, Unfit> {
    let any = |name, list: fn(&Function) -> &[_]| {
        module.definitions().any(|(_, function)| module.attribute(list(function), name).is_some())
    };
    if module.named_metadata.contains_key("genx.kernels")
        || any("VCFunction", |function| &function.header.trailing)
    {
        return Ok(Some(Compiler::Vector));
    }
    let is_scalar = module.triple.as_ref().is_some_and(|triple| triple.starts_with("spir"));
    match any("spir_kernel", |function| &function.header.leading) {
        true if is_scalar => Ok(Some(Compiler::Scalar)),
        true => Err(Unfit::Undescribed),
        false => Ok(None),
    }
}

/// The module with a kernel in place of each entry point that no other function names.
pub(super) fn with_kernels(source: &Module) -> Result<Module, Unfit> {
    let has = |op| source.definitions().any(|(_, it)| !with_op(it, Op::Intrinsic(op)).is_empty());
    if has(Intrinsic::ReadPredefReg) || has(Intrinsic::WritePredefReg) {
        return Err(Unfit::PredefinedRegisters);
    }
    if source.functions.keys().any(|name| name.starts_with("__pseudo_")) {
        return Err(Unfit::IspcBuiltins);
    }
    let mut module = source.clone();
    module.triple = Some("genx64-unknown-unknown".into());
    module.layout = LAYOUT.parse().expect("a valid layout");
    module.named_metadata.clear();
    for global in module.globals.values_mut().filter(|it| it.initializer.is_some()) {
        global.annotations.leading = vec!["internal".into()];
    }
    for function in module.functions.values_mut().filter(|it| !it.is_declaration()) {
        let is_convention = |word: &str| word.ends_with("cc") || word == "spir_func";
        function.header.leading.retain(|attribute| is_convention(attribute.parts().0));
        function.header.leading.insert(0, "internal".into());
    }
    let kernels: Vec<Name> = entry_points(&module).cloned().collect();
    let variables = source.globals.iter().filter(|(_, it)| {
        !it.constant && !source.is_register_global(it) && !source.is_internal(&it.annotations)
    });
    let variables: Vec<_> = variables.map(|(name, it)| (name, it.ty, it.address_space)).collect();

    let mut messages = Messages::default();
    for (name, function) in module.functions.iter_mut().filter(|(_, it)| !it.is_declaration()) {
        if kernels.contains(name) {
            messages.make_kernel(function, &variables)?;
        } else {
            messages.store_outputs(function, SHARED_SURFACE)?;
        }
    }
    module.functions.retain(|name, _| Intrinsic::from_name(name) != Some(Intrinsic::Output1));
    for (name, declaration) in messages.declarations {
        module.functions.entry(name).or_insert(declaration);
    }
    for name in &kernels {
        describe(&mut module, name);
    }
    Ok(module)
}

/// Lists a kernel in the metadata. Its last two arguments are surfaces, and the others addresses.
fn describe(module: &mut Module, name: &Name) {
    let function = &module.functions[name];
    let (pointer, addresses) = (function.signature().pointer(0), function.params().len() - 2);
    let kernel = Metadata::Value(module.constants.symbol(pointer, name.clone()));
    let number = |value| Metadata::Value(Value::i32(value));
    let text = |text: &str| Metadata::String(text.into());
    let mut node = |operands| {
        let number = module.metadata.last_key_value().map_or(0, |(last, _)| last + 1);
        module.metadata.insert(number, Metadata::Tuple { distinct: false, operands });
        Metadata::Node(number)
    };
    let mut each = |address, surface| node([vec![address; addresses], vec![surface; 2]].concat());
    let kinds = each(number(0), number(2));
    let zeros = each(number(0), number(0));
    let types = each(text("svmptr_t"), text("buffer_t read_write"));
    let title = text(name.trim_matches('"'));
    let public =
        vec![kernel.clone(), title, kinds, number(0), zeros.clone(), zeros, types, number(0)];
    let internal = [vec![kernel], vec![Metadata::Null; 4]].concat();
    let lists = [("genx.kernels", node(public)), ("genx.kernel.internal", node(internal))];
    for (list, node) in lists {
        module.named_metadata.entry(list.into()).or_default().push(node);
    }
}

/// Builds block reads and writes, each at the next free place of its surface.
#[derive(Default)]
struct Messages {
    read: u32,
    written: u32,
    declarations: NameMap<Function>,
}

/// A stretch of a value's lanes, which one message moves.
struct Piece {
    first_byte: u32,
    ty: Type,
    /// The same lanes, and more up to a size that a message can have.
    padded: Type,
    owords: u32,
}

/// The type in which a scalar or a vector is stored, and its pieces.
fn pieces(ty: Type) -> Result<(Type, Vec<Piece>), Unfit> {
    let bits = if ty.is_pointer() { Some(64) } else { ty.lane_bits() };
    let bits = bits.filter(|&bits| bits <= 64 && ty.float_kind() != Some(FloatKind::BFloat));
    let bytes = bits.ok_or(Unfit::Type(ty))?.next_power_of_two().div_ceil(8);
    if ty.lanes().saturating_mul(bytes) > MOST_BYTES {
        return Err(Unfit::Type(ty));
    }
    let stored = if ty.is_float() { ty } else { ty.with_element(Type::int(8 * bytes)) };
    let piece = |first: u32| {
        let lanes = (ty.lanes() - first).min(BLOCK_BYTES / bytes);
        let size = (lanes * bytes).next_power_of_two().max(OWORD_BYTES);
        Piece {
            first_byte: first * bytes,
            ty: if lanes == ty.lanes() { stored } else { stored.element().vector(lanes) },
            padded: stored.element().vector(size / bytes),
            owords: size / OWORD_BYTES,
        }
    };
    Ok((stored, (0..ty.lanes()).step_by((BLOCK_BYTES / bytes) as usize).map(piece).collect()))
}

/// The operands that say which lanes a region has: as many as `ty`, in a row.
fn row(ty: Type, first_byte: u32) -> [Value; 5] {
    let [vertical, width, stride] = [0, ty.lanes() as i32, 1].map(Value::i32);
    [vertical, width, stride, Value::i16(first_byte as i16), Value::Undef(Type::I32)]
}

fn part_of(build: &mut Builder<'_>, whole: Value, ty: Type, first_byte: u32) -> Value {
    if build.function.type_of(whole) == ty {
        return whole;
    }
    build.intrinsic(Intrinsic::RdRegion, ty, &[&[whole][..], &row(ty, first_byte)].concat())
}

fn with_part(build: &mut Builder<'_>, whole: Value, part: Value, first_byte: u32) -> Value {
    let [whole_type, ty] = [whole, part].map(|value| build.function.type_of(value));
    if whole_type == ty {
        return part;
    }
    let operands = [&[whole, part][..], &row(ty, first_byte), &[Value::TRUE]].concat();
    build.intrinsic(Intrinsic::WrRegion, whole_type, &operands)
}

impl Messages {
    fn make_kernel(
        &mut self,
        function: &mut Function,
        variables: &[(&Name, Type, u32)],
    ) -> Result<(), Unfit> {
        let (count, first) = (function.params().len(), function.first_inst(function.entry()));
        let first = first.expect("a verified body");
        let is_address = |ty: Type| ty.is_pointer() && !ty.is_vector();
        // The driver passes an address as an argument, so that it can make the buffer resident.
        for position in 0..count {
            let ty = function.params()[position].ty;
            if is_address(ty) {
                let address = function.add_param(Type::I64);
                let pointer = function.before(first).cast(CastOp::IntToPtr, address, ty);
                function.replace_uses(Value::Arg(position as u32), pointer);
            }
        }
        let [input, output] = ["in", "out"].map(|name| {
            let surface = function.add_param(Type::I32);
            function.set_name(surface, name);
            surface
        });
        for position in 0..count {
            let (ty, param) = (function.params()[position].ty, Value::Arg(position as u32));
            if function.is_used(param) {
                let value = self.load(&mut function.before(first), input, ty)?;
                function.replace_uses(param, value);
            }
        }
        self.store_outputs(function, output)?;
        let start = self.written;
        for ret in with_op(function, Op::Ret) {
            self.written = start;
            if let Some(&result) = function.operands(ret).first() {
                self.store(&mut function.before(ret), output, result)?;
            }
            for &(name, ty, address_space) in variables {
                let address = function.constants.symbol(ty.pointer(address_space), name.clone());
                let content = function.before(ret).load(ty, address, 1);
                self.store(&mut function.before(ret), output, content)?;
            }
            function.set_operands(ret, &[]);
        }
        (0..count).rev().for_each(|position| function.remove_param(position));
        function.result = Type::VOID;
        function.header.leading = vec!["dllexport".into(), "spir_kernel".into()];
        function.header.trailing = vec!["\"CMGenxMain\"".into()];
        Ok(())
    }

    /// Turns each output marker into a store.
    fn store_outputs(&mut self, function: &mut Function, surface: Value) -> Result<(), Unfit> {
        for marker in with_op(function, Op::Intrinsic(Intrinsic::Output1)) {
            let value = function.operand(marker, 0);
            self.store(&mut function.before(marker), surface, value)?;
            function.erase(marker);
        }
        Ok(())
    }

    fn load(&mut self, build: &mut Builder<'_>, surface: Value, ty: Type) -> Result<Value, Unfit> {
        if ty.is_aggregate() {
            return members(ty)?.try_fold(Value::Undef(ty), |whole, (index, member)| {
                let member = self.load(build, surface, member)?;
                Ok(build.insert_value(whole, member, index))
            });
        }
        let (stored, pieces) = pieces(ty)?;
        let mut whole = Value::Undef(stored);
        for Piece { first_byte, ty, padded, owords } in pieces {
            let arguments = [Value::i32(0), surface, Value::i32(self.read as i32)];
            let block = self.send(build, "ld", padded, padded, &arguments);
            let part = part_of(build, block, ty, 0);
            whole = with_part(build, whole, part, first_byte);
            self.read += owords;
        }
        Ok(build.cast(if ty.is_pointer() { CastOp::IntToPtr } else { CastOp::Trunc }, whole, ty))
    }

    fn store(
        &mut self,
        build: &mut Builder<'_>,
        surface: Value,
        value: Value,
    ) -> Result<(), Unfit> {
        let ty = build.function.type_of(value);
        if ty.is_aggregate() {
            return members(ty)?.try_for_each(|(index, _)| {
                let member = build.extract_value(value, index);
                self.store(build, surface, member)
            });
        }
        let (stored, pieces) = pieces(ty)?;
        let cast = if ty.is_pointer() { CastOp::PtrToInt } else { CastOp::ZExt };
        let whole = build.cast(cast, value, stored);
        for Piece { first_byte, ty, padded, owords } in pieces {
            let part = part_of(build, whole, ty, first_byte);
            let block = with_part(build, Value::Zero(padded), part, 0);
            let arguments = [surface, Value::i32(self.written as i32), block];
            self.send(build, "st", padded, Type::VOID, &arguments);
            self.written += owords;
        }
        Ok(())
    }

    /// Calls `llvm.genx.oword.ld` or `st` for a block of this type.
    fn send(
        &mut self,
        build: &mut Builder<'_>,
        verb: &str,
        block: Type,
        result: Type,
        arguments: &[Value],
    ) -> Value {
        let (kind, bits) =
            (if block.is_float() { 'f' } else { 'i' }, block.lane_bits().unwrap_or(0));
        let name = Name::from(format!("llvm.genx.oword.{verb}.v{}{kind}{bits}", block.lanes()));
        let params: Vec<Type> = arguments.iter().map(|&it| build.function.type_of(it)).collect();
        self.declarations.entry(name.clone()).or_insert_with(|| Function::new(result, &params));
        let callee = build.function.constants.symbol(Type::PTR, name);
        build.call(callee, result, arguments).into()
    }
}

fn with_op(function: &Function, op: Op) -> Vec<Inst> {
    function.all_insts().filter(|&inst| function.op(inst) == op).collect()
}

fn members(ty: Type) -> Result<impl Iterator<Item = (u32, Type)>, Unfit> {
    /// Each takes a message of its own.
    const MOST: u64 = 256;
    let members = (0..).map_while(move |index: u32| {
        (u64::from(index) < ty.member_count()).then(|| Some((index, ty.member(index.into())?)))?
    });
    if ty.member_count() <= MOST { Ok(members) } else { Err(Unfit::Type(ty)) }
}
