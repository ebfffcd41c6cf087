//! A function's control flow, its uses of values, and its calls.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::operation::Operation;
use super::{Checked, Fault, check_points_to, check_type, constant, fault, is_data};
use crate::ir::{
    Block, ConstantKind, DominatorTree, Function, Inst, Module, Name, Op, Type, Value,
};
use crate::text::FunctionText;

pub(super) fn check_signature(name: &Name, function: &Function) -> Checked {
    let is_intrinsic = name.starts_with("llvm.");
    ensure!(!is_intrinsic || function.is_declaration(), "an intrinsic cannot have a body");
    let result = function.result;
    ensure!(is_data(result) || result == Type::VOID, "a function cannot return `{result}`");
    for param in function.params() {
        let passes = is_data(param.ty) || is_intrinsic && param.ty == Type::METADATA;
        ensure!(passes, "a parameter cannot be `{}`", param.ty);
    }
    Ok(())
}

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Not needed where there is one block.
    dominators: Option<DominatorTree>,
    /// A bit for each instruction that has been checked.
    seen: SmallVec<u64, 16>,
}

/// Checks a definition. A fault comes with the instruction to blame, if there is one.
pub(super) fn check(module: &Module, function: &Function) -> Result<(), (Option<Inst>, Fault)> {
    let branches = function.next_block(function.entry()).is_some();
    let mut body = Body {
        module,
        function,
        dominators: branches.then(|| DominatorTree::new(function)),
        seen: std::iter::repeat_n(0, function.inst_bound().div_ceil(64)).collect(),
    };
    let mut types = SmallVec::<Type, 16>::new();
    for block in function.blocks() {
        if function.terminator(block).is_none() {
            let message = format!("{} does not end in a terminator", body.show(block.into()));
            return Err((function.last_inst(block), message.into()));
        }
        let mut sources = None;
        let mut after_phis = false;
        for inst in function.insts(block) {
            let checked = body.check_inst(inst, block, &mut types).and_then(|()| {
                if function.op(inst) != Op::Phi {
                    after_phis = true;
                    return Ok(());
                }
                ensure!(!after_phis, "a phi must come before all else in its block");
                body.check_phi(inst, sources.get_or_insert_with(|| body.sorted_sources(block)))
            });
            checked.map_err(|fault| (Some(inst), fault))?;
            body.seen[inst.index() / 64] |= 1 << (inst.index() % 64);
        }
    }
    Ok(())
}

impl Body<'_> {
    #[cold]
    fn show(&self, value: Value) -> String {
        format!("`{}`", FunctionText::new(None, self.function).value(value))
    }

    #[inline]
    fn check_inst(&self, inst: Inst, block: Block, types: &mut SmallVec<Type, 16>) -> Checked {
        let function = self.function;
        let (op, operands) = (function.op(inst), function.operands(inst));
        types.clear();
        for &operand in operands {
            types.push(match operand {
                Value::Int { bits, .. } => Type::int(bits.into()),
                Value::Inst(definition) => self.result_type(definition, block, op == Op::Phi)?,
                _ => self.operand_type(operand, op)?,
            });
        }
        let (flags, result) = (function.flags(inst), function.type_of(inst));
        Operation { op, flags, result, operands, types, constants: &function.constants }.check()?;
        match op {
            Op::Call => self.check_call(inst, types)?,
            Op::Ret => {
                let returned = types.first().copied().unwrap_or(Type::VOID);
                check_type("the returned value", returned, function.result)?;
            }
            _ => {}
        }
        let is_last = function.next_inst(inst).is_none();
        ensure!(is_last || !op.is_terminator(), "a terminator must come last in its block");
        Ok(())
    }

    /// The type of an instruction that is used in `block`. A phi uses its inputs elsewhere.
    #[inline]
    fn result_type(&self, definition: Inst, block: Block, in_phi: bool) -> Checked<Type> {
        let function = self.function;
        let index = definition.index();
        ensure!(index < function.inst_bound(), "an operand belongs to another function");
        let home = function.block_of(definition);
        let is_earlier = home == Some(block) && self.seen[index / 64] >> (index % 64) & 1 == 1;
        if !is_earlier {
            let home = home.filter(|&home| function.has_block(home));
            let Some(home) = home else { return Err("an operand has been erased".into()) };
            let available = in_phi
                || self.dominators.as_ref().is_some_and(|tree| {
                    tree.rank(block).is_none() || home != block && tree.dominates(home, block)
                });
            ensure!(available, "{} does not dominate this use", self.show(definition.into()));
        }
        let ty = function.type_of(definition);
        ensure!(ty != Type::VOID, "an operand has no value");
        Ok(ty)
    }

    fn operand_type(&self, operand: Value, user: Op) -> Checked<Type> {
        let function = self.function;
        match operand {
            Value::Arg(index) => {
                let param = function.params().get(index as usize);
                param.map(|param| param.ty).ok_or_else(|| "a parameter has been removed".into())
            }
            Value::Block(target) => {
                let exists = target.index() < function.block_bound() && function.has_block(target);
                ensure!(exists, "an operand is a block that has been erased");
                let reenters = target == function.entry() && user != Op::Phi;
                ensure!(!reenters, "nothing may branch to the entry block");
                Ok(Type::LABEL)
            }
            _ => constant::check(self.module, &function.constants, operand),
        }
    }

    fn sorted_sources(&self, block: Block) -> SmallVec<Block, 8> {
        let mut sources: SmallVec<_, _> = self.function.predecessors(block).collect();
        sources.sort_unstable();
        sources
    }

    fn check_phi(&self, phi: Inst, sources: &[Block]) -> Checked {
        let mut inputs: SmallVec<(Value, Block), 8> = self.function.incoming(phi).collect();
        inputs.sort_unstable_by_key(|&(_, from)| from);
        let blocks = inputs.iter().map(|&(_, from)| from);
        if let Some(at) = (0..inputs.len().max(sources.len()))
            .find(|&at| inputs.get(at).map(|input| &input.1) != sources.get(at))
        {
            let odd = blocks.clone().nth(at).into_iter().chain(sources.get(at).copied()).min();
            let odd = odd.expect("one side differs");
            let edges = sources.iter().filter(|&&from| from == odd).count();
            let listed = blocks.filter(|&from| from == odd).count();
            return Err(fault(format_args!(
                "the phi needs one input for each edge from {}: {edges}, not {listed}",
                self.show(odd.into())
            )));
        }
        for pair in inputs.windows(2) {
            let ((first, from), (second, next)) = (pair[0], pair[1]);
            let agree = from != next || first == second;
            ensure!(agree, "the phi has different inputs from {}", self.show(from.into()));
        }
        for (value, from) in inputs {
            let home = value.as_inst().and_then(|inst| self.function.block_of(inst));
            if let (Some(home), Some(tree)) = (home, &self.dominators) {
                let show = |value| self.show(value);
                let available = tree.dominates(home, from);
                ensure!(available, "{} does not dominate {}", show(value), show(from.into()));
            }
        }
        Ok(())
    }

    fn check_call(&self, call: Inst, types: &[Type]) -> Checked {
        let function = self.function;
        let (&pointer, arguments) = types.split_last().expect("a checked call has a callee");
        let result = function.type_of(call);
        let signature = || function.call_signature(call);
        match function.constants.kind(function.operand(call, arguments.len())) {
            Some(ConstantKind::Asm { .. }) => Ok(()),
            Some(ConstantKind::Symbol(name))
                if let Some(callee) = self.module.functions.get(name) =>
            {
                let params = callee.params().iter().map(|param| &param.ty);
                let fixed = if callee.variadic { params.len() } else { arguments.len() };
                let fits = callee.result == result && arguments.iter().take(fixed).eq(params);
                ensure!(fits, "`@{name}` is `{}`, not `{}`", callee.signature(), signature());
                Ok(())
            }
            _ => check_points_to(pointer, signature()),
        }
    }
}
