//! The walk over one function, and what all rules need in order to rewrite a call.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Rule;
use super::builtin::{Access, Builtin, Form, is_mask};
use super::facts::Facts;
use super::sum::{Atom, Reading, Splitter};
use crate::ir::{
    Attribute, Block, Builder, CastOp, ConstantKind, Constants, Function, Inst, IspcOptions,
    Module, Name, Op, Type, TypeKind, Value,
};
use crate::passes::{PassContext, Remark};

/// The attachments that say where in the source an access is. Others could be false of a new one.
const POSITIONS: &[&str] =
    &["dbg", "filename", "first_line", "first_column", "last_line", "last_column"];

/// What the rest of the module says about each function.
pub struct Surroundings {
    /// Whether pointer types name their pointees.
    typed: bool,
    /// By position, whether the module mentions a function, and so may pass it any pointer.
    mentioned: SmallVec<bool, 16>,
}

impl Surroundings {
    pub fn of(module: &Module) -> Self {
        let dialect = |ty: Type| match ty.element().kind() {
            TypeKind::Pointer { pointee, .. } => Some(pointee.is_some()),
            _ => None,
        };
        let functions = || module.functions.values();
        let mut typed = functions().find_map(|function| {
            let params = function.params().iter().map(|param| param.ty);
            let results = function.all_insts().map(|inst| function.type_of(inst));
            params.chain([function.result]).chain(results).find_map(dialect)
        });
        let mut mentioned: SmallVec<_, _> =
            std::iter::repeat_n(false, module.functions.len()).collect();
        let pools = functions().map(|function| &function.constants).chain([&module.constants]);
        for (_, constant) in pools.flat_map(Constants::iter) {
            if let ConstantKind::Symbol(name) = &constant.kind {
                match module.functions.get_index_of(name) {
                    Some(index) => mentioned[index] = true,
                    None => typed = typed.or(dialect(constant.ty)),
                }
            }
        }
        Self { typed: typed.unwrap_or(false), mentioned }
    }
}

/// A function that may be called with the arguments that it was found for.
pub struct Callee {
    name: Name,
    params: SmallVec<Type, 6>,
    result: Type,
}

pub struct Rewriter<'a, 'c> {
    pub module: &'a mut Module,
    pub function: &'a mut Function,
    pub options: IspcOptions,
    pub facts: Facts,
    pub first_lanes: SecondaryMap<Inst, Option<Value>>,
    /// Whether the pointer parameters come from outside, and so point to readable elements.
    pub is_entry_point: bool,
    /// Memory that can always be read.
    pub scratch: Option<Value>,
    /// Whether facts have been gained since the analysis.
    pub facts_grew: bool,
    context: &'a mut PassContext<'c>,
    /// The function's position in the module.
    index: usize,
    typed: bool,
    /// The reachable blocks, in reverse postorder.
    order: SmallVec<Block, 8>,
    /// Operands of erased calls. They go last, since the tables above may name them.
    orphans: SmallVec<Inst, 16>,
}

impl<'a, 'c> Rewriter<'a, 'c> {
    pub fn new(
        module: &'a mut Module,
        function: &'a mut Function,
        index: usize,
        surroundings: &Surroundings,
        options: IspcOptions,
        context: &'a mut PassContext<'c>,
    ) -> Self {
        let order = function.reverse_postorder();
        Self {
            facts: Facts::new(module, function, &order),
            order,
            first_lanes: SecondaryMap::new(),
            is_entry_point: !surroundings.mentioned[index],
            scratch: None,
            facts_grew: false,
            typed: surroundings.typed,
            orphans: SmallVec::new(),
            module,
            function,
            options,
            context,
            index,
        }
    }

    pub fn run(mut self) {
        // Operands come before their users, except in the blocks that never run.
        let mut order = std::mem::take(&mut self.order);
        let mut reached = SecondaryMap::<Block, bool>::new();
        order.iter().for_each(|&block| reached[block] = true);
        order.extend(self.function.blocks().filter(|&block| !reached[block]));
        for block in order {
            let mut next = self.function.first_non_phi(block);
            while let Some(inst) = next {
                next = self.function.next_inst(inst);
                if let Some(builtin) =
                    self.function.callee_name(inst).and_then(|name| Builtin::named(name))
                {
                    self.improve(inst, builtin);
                } else if self.facts_grew {
                    self.facts.refresh(self.module, self.function, inst);
                }
            }
        }
        for orphan in self.orphans {
            self.function.erase_if_dead(orphan);
        }
    }

    /// The body of a builtin keeps its gathers and scatters, lest it come to call itself.
    fn improve(&mut self, call: Inst, builtin: Builtin) {
        let Some(access) = Access::of(self.function, call, builtin) else {
            if builtin == Builtin::Prefetch
                && self.function.type_of(call) == Type::VOID
                && let Some(&mask) = self.function.arguments(call).last()
                && is_mask(self.function.type_of(mask))
                && self.activity(mask).all_off
            {
                self.fire(Rule::AllOffPrefetch);
                self.retire(call, None);
            }
            return;
        };
        let activity = self.activity(access.mask);
        if activity.all_off {
            self.remove_inactive(&access);
        } else if matches!(access.form, Form::Contiguous | Form::Blend) {
            self.improve_masked(&access, activity);
        } else if Builtin::named(self.name()).is_none()
            && let Some(sum) =
                Splitter::new(self.module, self.function, &self.facts, access.lanes())
                    .split(&access)
            && self.make_contiguous(&access, &sum, activity).is_none()
        {
            self.make_offsets(&access, &sum, activity);
        }
    }

    pub fn fire(&mut self, rule: Rule) {
        self.context.fire(rule);
    }

    pub fn warn(&mut self, rule: Rule, message: &'static str) {
        self.fire(rule);
        let function = self.name().clone();
        self.context.remarks.push(Remark { function, message: message.into() });
    }

    fn name(&self) -> &Name {
        self.module.functions.get_index(self.index).expect("this function").0
    }

    /// A builder just before an access.
    pub fn at(&mut self, access: &Access) -> Builder<'_> {
        self.function.before(access.call)
    }

    /// The integer type of an address.
    pub fn address_type(&self) -> Type {
        Type::int(self.module.layout.pointer_bits(0))
    }

    pub fn pointer_to(&self, pointee: Type) -> Type {
        if self.typed { pointee.pointer(0) } else { Type::PTR }
    }

    /// A pointer or an address, as a pointer of this type.
    pub fn as_pointer(&mut self, access: &Access, value: Value, ty: Type) -> Value {
        let op =
            if self.function.type_of(value).is_int() { CastOp::IntToPtr } else { CastOp::BitCast };
        self.at(access).cast(op, value, ty)
    }

    /// A scalar or vector with its lanes extended as the atom reads them, or cut, to `element`.
    pub fn resize(&mut self, access: &Access, atom: Atom, value: Value, element: Type) -> Value {
        let ty = self.function.type_of(value);
        let op = match atom.reading {
            _ if ty.int_bits() > element.int_bits() => CastOp::Trunc,
            Reading::Unsigned => CastOp::ZExt,
            Reading::Signed | Reading::Wrapping => CastOp::SExt,
        };
        self.at(access).cast(op, value, ty.with_element(element))
    }

    /// The scalar of an atom that is uniform, or the first lane of one that has a shape.
    pub fn scalar_of(&mut self, access: &Access, atom: Atom) -> Value {
        match atom.lane {
            Some(lane) => self.at(access).extract_element(atom.value, Value::i32(lane as i32)),
            None => self.first_lane(atom.value),
        }
    }

    /// `total + factor * value`, where no total counts as zero.
    pub fn accumulate(
        &mut self,
        access: &Access,
        total: Option<Value>,
        value: Value,
        factor: i64,
    ) -> Value {
        use crate::ir::BinaryOp::{Add, Mul};
        let mut at = self.at(access);
        let product = if factor == 1 { value } else { at.binary_int(Mul, value, factor) };
        total.map_or(product, |total| at.binary(Add, total, product))
    }

    /// A vector with a scalar in each lane.
    pub fn broadcast(&mut self, access: &Access, scalar: Value) -> Value {
        let ty = self.function.type_of(scalar).vector(access.lanes());
        let mut at = self.at(access);
        let first = at.insert_element(Value::Undef(ty), scalar, Value::i32(0));
        let mask = Value::Zero(ty.with_element(Type::I32));
        let spread = at.value(Op::ShuffleVector, ty, &[first, Value::Undef(ty), mask]);
        for inst in [first, spread].into_iter().filter_map(Value::as_inst) {
            self.facts.refresh(self.module, self.function, inst);
        }
        spread
    }

    /// The builtin that makes an access in another form, given the types that follow its pointer.
    pub fn builtin(&self, access: &Access, form: Form, offsets: &[Type]) -> Option<Callee> {
        let whole = form == Form::Contiguous && access.stored.is_some();
        let mut params =
            SmallVec::from([self.pointer_to(if whole { access.data } else { Type::I8 })]);
        params.extend_from_slice_copy(offsets);
        params.extend(access.stored.map(|_| access.data));
        params.push(self.function.type_of(access.mask));
        self.callee(access.name_in(form), access.result(), params)
    }

    /// None if the module uses the name for something else. Only pointees may differ.
    pub fn callee(
        &self,
        name: Name,
        result: Type,
        mut params: SmallVec<Type, 6>,
    ) -> Option<Callee> {
        if let Some(declared) = self.module.functions.get(&name) {
            if declared.result != result
                || declared.variadic
                || declared.params().len() != params.len()
            {
                return None;
            }
            for (ours, theirs) in params.iter_mut().zip(declared.params()) {
                let pointers = ours.is_pointer()
                    && theirs.ty.address_space() == Some(0)
                    && !theirs.ty.is_vector();
                *ours = Some(theirs.ty).filter(|ty| ty == ours || pointers)?;
            }
        }
        let taken =
            self.module.globals.contains_key(&name) || self.module.aliases.contains_key(&name);
        (!taken).then_some(Callee { name, params, result })
    }

    /// Calls a function just before an access, and declares it if the module lacks it.
    pub fn call(&mut self, access: &Access, callee: Callee, arguments: &[Value]) -> Inst {
        let Callee { name, params, result } = callee;
        let declared = self
            .module
            .functions
            .entry(name.clone())
            .or_insert_with(|| Function::new(result, &params));
        let is_convention =
            |word: &&Attribute| matches!(word.parts().0, "spir_func" | "fastcc" | "coldcc" | "cc");
        let convention = declared.header.leading.iter().find(is_convention).cloned();
        let signature = declared.signature();
        let ty = self.pointer_to(signature);
        let symbol = self.function.constants.symbol(ty, name);
        let call = self.at(access).call(symbol, result, arguments);
        if let Some(convention) = convention {
            self.function.annotations_mut(call).leading.push(convention);
        }
        call
    }

    /// Replaces an access by a call to another builtin, with this pointer and these offsets.
    pub fn reissue(&mut self, access: &Access, callee: Callee, pointer: Value, offsets: &[Value]) {
        let mut arguments: SmallVec<Value, 6> =
            SmallVec::from([self.as_pointer(access, pointer, callee.params[0])]);
        arguments.extend_from_slice_copy(offsets);
        arguments.extend(access.stored);
        arguments.push(access.mask);
        let call = self.call(access, callee, &arguments);
        self.retire(access.call, Some(call.into()));
    }

    /// Erases a call. What replaces it takes over its uses, its name and its source position.
    pub fn retire(&mut self, call: Inst, replacement: Option<Value>) {
        let function = &mut *self.function;
        if let Some(Value::Inst(new)) = replacement {
            if !function.name_of(call).is_empty() {
                function.set_name(new, Name::from(function.name_of(call)));
            }
            if let Some(old) = function.annotations(call) {
                let positions =
                    old.metadata.iter().filter(|(name, _)| POSITIONS.contains(&name.as_str()));
                let (metadata, records) = (positions.cloned().collect(), old.records.clone());
                let annotations = function.annotations_mut(new);
                (annotations.metadata, annotations.records) = (metadata, records);
            }
        }
        self.orphans.extend(function.operands(call).iter().filter_map(|operand| operand.as_inst()));
        if let Some(replacement) = replacement {
            function.replace_uses(call, replacement);
        }
        function.erase(call);
    }
}
