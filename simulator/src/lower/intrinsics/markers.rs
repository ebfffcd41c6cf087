//! Intrinsics that compute nothing, and those whose results no document pins down.

use super::table::{Family, plain, row};
use super::{MISTYPED, Meant, NamedCall, covered};
use crate::ir::{ConstantKind, Inst, Template, Value};
use crate::lower::control::block_address;
use crate::lower::value::Regs;
use crate::lower::{ExternalKind, Fault, LaneMap, LaneOp, Lowerer, NotModelled, Primitive, Reg};

pub(super) const FAMILY: Family = Family {
    title: "Markers and hints",
    introduction: "These touch no memory.",
    rows: &[
        row(
            "assume",
            "Undefined behaviour if the condition is false, or an `align`, `nonnull` or \
             `dereferenceable` bundle is.",
            |l, c| l.assume(c.argument(0)?),
        ),
        row("genx.output", "Its arguments are observed.", |l, c| {
            l.external("llvm.genx.output", ExternalKind::Output, c.ty, c.arguments)
        }),
        row(
            "{genx,vc.internal}.jump.table",
            "Label number `a` of the rest, for an `indirectbr`.",
            |l, c| l.jump_table(c),
        ),
        row("genx.gaddr", "`ptrtoint`.", |l, c| {
            let pointer = l.argument(c, 0)?;
            Ok(l.resize(pointer, l.shape(c.ty)?.bits).into())
        }),
        row(
            "{expect,expect.with.probability,ssa.copy,annotation,ptr.annotation,arithmetic.fence}",
            "Its first argument.",
            |l, c| l.first_argument(c),
        ),
        row(
            "{launder.invariant.group,strip.invariant.group,threadlocal.address}",
            "Its first argument.",
            |l, c| l.first_argument(c),
        ),
        row("vc.internal.optimization.fence", "Its first argument.", |l, c| l.first_argument(c)),
        row("dbg.{value,declare,label,assign,addr}", "Nothing.", |_, _| Ok(Regs::NONE)),
        row(
            "{donothing,sideeffect,prefetch,pseudoprobe,fake.use,var.annotation}",
            "Nothing.",
            |_, _| Ok(Regs::NONE),
        ),
        row("experimental.noalias.scope.decl", "Nothing.", |_, _| Ok(Regs::NONE)),
    ],
};

pub(super) const UNKNOWN_FUNCTIONS: Family = Family {
    title: "Unknown functions",
    introduction: "These are approximate, or round in ways that are not documented. Each is an \
        unknown function of its\narguments, whatever attributes it is declared with.",
    rows: &[
        plain("{sin,cos,tan,exp,exp2,exp10,log,log2,log10,pow,powi}", unknown_function),
        plain("genx.{sin,cos,exp,log,pow,inv,sqrt,rsqrt}", unknown_function),
        plain("genx.{dp2,dp3,dp4,dph,line,lrp,pln}", unknown_function),
        plain("genx.{dpas,dpas2,dpas.nosrc0,bdpas}", unknown_function),
        plain("vc.internal.{tanh,sigmoid,invm,rsqrtm}", unknown_function),
    ],
};

fn unknown_function<'a>(lowerer: &mut Lowerer<'a, '_>, call: NamedCall<'a>) -> Meant<'a> {
    lowerer.external(call.name, ExternalKind::Pure, call.ty, call.arguments)
}

const FALSE_ASSUMPTION: &str = "an assumption is false";

impl<'a> Lowerer<'a, '_> {
    fn assume(&mut self, condition: Value) -> Meant<'a> {
        let condition = self.reg(condition)?;
        let condition = self.resize(condition, 1);
        self.require(condition, Fault::Undefined, FALSE_ASSUMPTION);
        Ok(Regs::NONE)
    }

    fn jump_table(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (index, shape) = (self.argument(call, 0)?, self.shape(call.ty)?);
        let address = |&label: &Value| match self.constants.kind(label) {
            Some(ConstantKind::Other(text)) => {
                let operands = text.strip_prefix("blockaddress(")?.strip_suffix(')')?;
                Some(block_address(operands.rsplit_once(',')?.1.trim()))
            }
            _ => None,
        };
        let labels: Vec<u64> =
            call.arguments[1..].iter().map(address).collect::<Option<_>>().ok_or(MISTYPED)?;
        covered(!labels.is_empty() && index.lanes == 1 && index.bits <= 64 && shape.bits >= 32)?;
        let table =
            self.table(Reg { lanes: labels.len() as u32, ..shape }, |at| labels[at as usize]);
        Ok(self.read(table, 1, LaneMap::Indexed(self.arena.alloc(index))).into())
    }

    /// A call with operand bundles, of which only `llvm.assume` is known. LLVM makes these itself.
    pub(in crate::lower) fn bundled_call(&mut self, inst: Inst, template: Template) -> Meant<'a> {
        const OTHER: NotModelled = NotModelled("a call with these operand bundles");
        let [callee, condition, rest @ ..] = self.function.operands(inst) else {
            return Err(OTHER);
        };
        self.constants.as_symbol(*callee).filter(|name| *name == "llvm.assume").ok_or(OTHER)?;
        // Between quotes stands a bundle's name, and after them its operands.
        let (mut parts, mut rest) = (template.text().split('"').skip(1), rest);
        while let Some((bundle, holes)) = parts.next().zip(parts.next()) {
            let operands = rest.split_off(..holes.matches(Template::OPERAND).count());
            let holds = match (bundle, operands.ok_or(MISTYPED)?) {
                ("ignore" | "cold", _) => continue,
                ("nonnull", &[pointer]) => {
                    self.reg(pointer).map(|pointer| self.test_number(LaneOp::Ne, pointer, 0))?
                }
                ("align", &[pointer, align]) => {
                    let (pointer, align) = (self.reg(pointer)?, self.immediate(align)? as u64);
                    covered(align.is_power_of_two())?;
                    let excess = self.apply_number(LaneOp::And, pointer, align - 1);
                    self.test_number(LaneOp::Eq, excess, 0)
                }
                ("dereferenceable", &[pointer, len]) => {
                    let (address, len) = (self.reg(pointer)?, self.immediate(len)? as u64);
                    if len > 0 {
                        self.emit(Primitive::Dereferenceable { address, len });
                    }
                    continue;
                }
                _ => return Err(OTHER),
            };
            self.require(holds, Fault::Undefined, FALSE_ASSUMPTION);
        }
        self.assume(*condition)
    }
}
