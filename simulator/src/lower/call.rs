//! Calls: to definitions, to builtins that are known by name, and to the unknown.

use smallvec::SmallVec;

use super::intrinsics::Choices;
use super::value::Regs;
use super::{Callee, External, ExternalKind, Fault, Lowered, Lowerer, Primitive, Reg};
use crate::ir::{Attribute, CastOp, ConstantKind, Flags, Inst, Op, Type, TypeKind, Value};

/// A call to a function that is known by name.
#[derive(Clone, Copy)]
pub(super) struct NamedCall<'a> {
    pub inst: Inst,
    pub name: &'a str,
    pub flags: Flags,
    pub ty: Type,
    pub arguments: &'a [Value],
    /// Which of the names in its row of the table it has.
    pub choices: Choices,
}

/// The result of a builtin, or none if the name is not one.
pub(super) type Builtin<'a> = Lowered<'a, Option<Regs<'a>>>;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn call(&mut self, inst: Inst) -> Lowered<'a, Regs<'a>> {
        let (module, function) = (self.module, self.function);
        let (ty, flags, arguments) =
            (function.type_of(inst), function.flags(inst), function.arguments(inst));
        let target = self.without_casts(function.operand(inst, arguments.len()));
        let at_call = function.annotations(inst).map_or(&[][..], |notes| &notes.trailing);
        let named = function
            .constants
            .as_symbol(target)
            .and_then(|name| module.functions.get_key_value(name));
        let Some((name, callee)) = named else {
            if let Some(ConstantKind::Asm { keywords, template, .. }) =
                function.constants.kind(target)
            {
                let pure = !keywords.contains("sideeffect") && self.is_pure(at_call);
                return self.unknown_call(
                    self.text(format_args!("asm \"{template}\"")),
                    pure,
                    ty,
                    arguments,
                );
            }
            let params: SmallVec<Type, 8> =
                arguments.iter().map(|&value| self.type_of(value)).collect();
            let signature =
                Type::new(TypeKind::Function { result: ty, params: &params, variadic: false });
            let callee = Callee::Indirect(self.reg(target)?, signature);
            return self.call_routine(inst, callee);
        };

        let call = NamedCall { inst, name, flags, ty, arguments, choices: Choices::default() };
        // ISPC links its builtins in, but passes go by their contract rather than their bodies.
        if let Some(result) = self.ispc_builtin(call)? {
            return Ok(result);
        }
        if !callee.is_declaration() {
            let fits = |(&value, param): (&Value, &crate::ir::Param)| {
                self.same_in_registers(self.type_of(value), param.ty)
            };
            let fitting = arguments.len() == callee.params().len()
                && arguments.iter().zip(callee.params()).all(fits);
            if callee.variadic || !fitting || !self.same_in_registers(ty, callee.result) {
                return self.not_modelled(format_args!("a variadic or mistyped call to @{name}"));
            }
            let callee = Callee::Direct(self.routine(name, callee));
            return self.call_routine(inst, callee);
        }
        if let Some(result) = self.named_intrinsic(call)? {
            return Ok(result);
        }
        let pure = self.is_pure(at_call) || self.is_pure(&callee.header.trailing);
        let result = self.unknown_call(name, pure, ty, arguments)?;
        if [at_call, &callee.header.trailing]
            .iter()
            .any(|list| module.attribute(list, "noreturn").is_some())
        {
            self.stop(
                Fault::NotModelled,
                self.text(format_args!("@{name}, which does not return,")),
            );
        }
        Ok(self.constrain(result, ty, &callee.header.leading))
    }

    fn same_in_registers(&self, a: Type, b: Type) -> bool {
        a == b || (a.is_pointer() && b.is_pointer() && self.shape(a) == self.shape(b))
    }

    /// A callee without the constant casts that typed pointers put around it.
    fn without_casts(&self, mut value: Value) -> Value {
        while let Some(ConstantKind::Expr(Op::Cast(CastOp::BitCast), _, operands)) =
            self.constants.kind(value)
        {
            value = operands[0];
        }
        value
    }

    /// Whether attributes say that a call writes no memory.
    fn is_pure(&self, attributes: &[Attribute]) -> bool {
        self.module.expand(attributes).map(Attribute::parts).any(|(name, argument)| {
            matches!(name, "readnone" | "readonly")
                || (name == "memory" && !argument.contains("write"))
        })
    }

    fn call_routine(&mut self, inst: Inst, callee: Callee) -> Lowered<'a, Regs<'a>> {
        let function = self.function;
        let attributes = function.annotations(inst).map_or(&[][..], |notes| &notes.arguments);
        let mut passed = SmallVec::<Reg, 8>::new();
        for (index, &argument) in function.arguments(inst).iter().enumerate() {
            let regs = self.regs(argument)?;
            let attributes = attributes.get(index).map_or(&[][..], |list| list);
            passed.extend_from_slice_copy(&self.constrain(
                regs,
                self.type_of(argument),
                attributes,
            ));
        }
        let (ty, arena) = (function.type_of(inst), self.arena);
        let result = self.fresh_value(ty)?;
        let (arguments, results) =
            (arena.alloc_slice_copy(&passed), arena.alloc_slice_copy(&result));
        self.emit(Primitive::Call { callee: arena.alloc(callee), arguments, results });
        Ok(self.fast_math_result(result, ty, function.flags(inst)))
    }

    fn unknown_call(
        &mut self,
        name: &'a str,
        pure: bool,
        ty: Type,
        arguments: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        self.external(
            name,
            if pure { ExternalKind::Pure } else { ExternalKind::Effectful },
            ty,
            arguments,
        )
    }

    pub(super) fn external(
        &mut self,
        name: &'a str,
        kind: ExternalKind,
        ty: Type,
        arguments: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        let mut leaves = SmallVec::<(Reg, Type), 8>::new();
        for &argument in arguments {
            let ty = self.type_of(argument);
            if ty != Type::METADATA {
                leaves.extend(self.regs(argument)?.iter().copied().zip(self.leaf_types(ty)?));
            }
        }
        let (result, arena) = (self.fresh_value(ty)?, self.arena);
        let (arguments, results) =
            (arena.alloc_slice_copy(&leaves), arena.alloc_slice_copy(&result));
        self.emit(Primitive::External(arena.alloc(External { name, kind, arguments, results })));
        Ok(result)
    }
}
