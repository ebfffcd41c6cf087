//! Instructions.

use std::fmt::{self, Display, Formatter, Write, from_fn};

use super::annotations::alignment;
use super::constant::opcode;
use super::{FunctionText, commas, types};
use crate::ir::{Annotations, Attribute, Function, Inst, Op, Template, Type, Value};

impl FunctionText<'_> {
    pub(super) fn write_inst(&self, f: &mut Formatter<'_>, inst: Inst) -> fmt::Result {
        let (function, scope) = (self.function, self.scope());
        let (op, ty, operands) =
            (function.op(inst), function.type_of(inst), function.operands(inst));
        if ty != Type::VOID {
            write!(f, "{} = ", scope.value(inst.into()))?;
        }
        match op {
            Op::Call | Op::Intrinsic(_) => return self.write_call(f, inst),
            Op::Carried(_, template) => return self.write_carried(f, inst, template),
            _ => opcode(op, function.flags(inst)).fmt(f)?,
        }
        let all = scope.typed_list(operands);
        match (op, operands) {
            // Operands of unlike types take the general form, which shows the mistake.
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[left, right])
                if self.type_of(left) == self.type_of(right) =>
            {
                write!(f, " {}, {}", scope.typed(left), scope.value(right))
            }
            (Op::Alloca { allocated, align }, _) => {
                let leading = function.annotations(inst).map_or(&[][..], |all| &all.leading);
                write!(f, "{} {}", scope.after(leading), scope.ty(allocated))?;
                operands.iter().try_for_each(|&count| write!(f, ", {}", scope.typed(count)))?;
                let space = ty.address_space().unwrap_or(0);
                let comma = if space == 0 { "" } else { "," };
                write!(f, "{}{comma}{}", alignment(align), types::address_space(space))
            }
            (Op::Load { align }, _) => write!(f, " {}, {all}{}", scope.ty(ty), alignment(align)),
            (Op::Store { align }, _) => write!(f, " {all}{}", alignment(align)),
            (Op::Phi, _) => {
                let inputs = operands.chunks(2).map(|pair| {
                    from_fn(move |f| {
                        write!(f, "[ {} ]", commas(pair.iter().map(|&v| scope.value(v))))
                    })
                });
                write!(f, " {} {}", scope.ty(ty), commas(inputs))
            }
            (Op::Ret, []) => f.write_str(" void"),
            (Op::Unreachable, []) => Ok(()),
            (Op::Switch, [_, _, cases @ ..]) => {
                writeln!(f, " {} [", scope.typed_list(&operands[..2]))?;
                cases
                    .chunks(2)
                    .try_for_each(|case| writeln!(f, "    {}", scope.typed_list(case)))?;
                f.write_str("  ]")
            }
            _ => {
                f.write_char(' ')?;
                scope.write_operands(f, op, ty, operands)
            }
        }
    }

    fn write_call(&self, f: &mut Formatter<'_>, call: Inst) -> fmt::Result {
        let (function, scope) = (self.function, self.scope());
        let none = Annotations::default();
        let annotations = function.annotations(call).unwrap_or(&none);
        let is_tail = |it: &&Attribute| matches!(it.parts().0, "tail" | "musttail" | "notail");
        let tail = annotations.leading.iter().find(is_tail).map(|it| it.parts().0);
        let leading = scope.after(annotations.leading.iter().filter(|it| !is_tail(it)));
        let callee = function.callee_name(call).zip(scope.symbols.module);
        let callee = callee.and_then(|(name, module)| module.functions.get(name));
        let variadic =
            annotations.signature.or(callee.filter(|it| it.variadic).map(Function::signature));
        let ty = scope.ty(variadic.unwrap_or(function.type_of(call)));
        tail.map_or(Ok(()), |tail| write!(f, "{tail} "))?;
        write!(f, "call{}{leading} {ty} ", function.flags(call))?;
        match (function.op(call), function.operands(call).last()) {
            (Op::Intrinsic(it), _) => {
                write!(f, "@{}", scope.symbols.intrinsic(function, call, it))?;
            }
            (_, callee) => callee.map_or(Ok(()), |&callee| scope.value(callee).fmt(f))?,
        }
        let arguments = function.arguments(call);
        let forwards = tail == Some("musttail") && variadic.is_some() && function.variadic;
        let rest = types::ellipsis(forwards, arguments.len());
        let arguments = arguments.iter().enumerate().map(|(index, &argument)| {
            let attributes = scope.after(annotations.arguments.get(index).into_iter().flatten());
            let ty = scope.ty(self.type_of(argument));
            from_fn(move |f| write!(f, "{ty}{attributes} {}", scope.value(argument)))
        });
        write!(f, "({}{rest}){}", commas(arguments), scope.after(&annotations.trailing))
    }

    fn write_carried(&self, f: &mut Formatter<'_>, inst: Inst, template: Template) -> fmt::Result {
        let scope = self.scope();
        let mut operands = self.function.operands(inst).iter().copied().peekable();
        let missing = Value::Undef(Type::VOID);
        template.text().chars().try_for_each(|character| match character {
            Template::OPERAND => scope.value(operands.next().unwrap_or(missing)).fmt(f),
            Template::OPERAND_TYPE => {
                scope.ty(self.type_of(operands.peek().copied().unwrap_or(missing))).fmt(f)
            }
            Template::RESULT_TYPE => scope.ty(self.function.type_of(inst)).fmt(f),
            _ => f.write_char(character),
        })
    }
}
