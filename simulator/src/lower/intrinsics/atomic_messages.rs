//! Messages that read, change and write back a datum for each lane.

use super::lsc_messages::datum_and_pitch;
use super::message::Targets;
use super::table::{Family, row};
use super::{Meant, NamedCall, OTHER_FORM, covered};
use crate::ir::{Lane, Type, Value};
use crate::lower::atomic::Update;
use crate::lower::surface::Space;
use crate::lower::{LaneMap, LaneOp as L, Lowered, Lowerer, Primitive, Reg};

pub(super) const FAMILY: Family = Family {
    title: "Atomic messages",
    introduction: "Each lane gives what it found. Lanes at one address take turns in any order, so \
        what depends on that\norder is open.",
    rows: &[
        row(
            "genx.dword.{atomic,atomic2}.{add,sub,inc,dec,min,max,imin,imax,and,or,xor,xchg,cmpxchg}",
            "In a surface. `cmpxchg` takes the new value, then the expected one.",
            |l, c| l.surface_atomic(c),
        ),
        row("genx.dword.{atomic,atomic2}.{fadd,fsub,fmin,fmax,fcmpwr}", "The same.", |l, c| {
            l.surface_atomic(c)
        }),
        row(
            "genx.svm.{atomic}.{add,sub,inc,dec,min,max,imin,imax,and,or,xor,xchg,cmpxchg,fmin,fmax}",
            "In memory.",
            |l, c| {
                let addresses = l.argument(c, 1)?;
                l.named_atomic(c, Space::Flat, addresses, 2)
            },
        ),
        row(
            "vc.internal.lsc.atomic.{ugm,bti,slm}",
            "Any operation but those on `bfloat`. Compare and swap takes the expected value first.",
            |l, c| {
                let targets = l.internal_targets(c, c.choices[0], 2, 5)?;
                l.lsc_atomic(c, targets, 3, [9, 10, 11])
            },
        ),
        row("genx.lsc.xatomic.{stateless,bti,slm}", "The same.", |l, c| {
            let targets = l.front_end_targets(c, c.choices[0], 13)?;
            l.lsc_atomic(c, targets, 6, [11, 12, 14])
        }),
        row("vc.internal.atomic.{fmin,fmax}", "`atomicrmw fmin` and `fmax`.", |l, c| {
            let (address, operand) = (l.argument(c, 0)?, l.argument(c, 3)?);
            let (update, _) = named(c.choices[0])?;
            l.read_modify_write(update, l.type_of(c.arguments[3]), address, [operand; 2], 1)
                .map(Into::into)
        }),
    ],
};

/// The operation of this name, and how many operands it takes. With none, it takes a one.
fn named(name: &str) -> Lowered<'static, (Update, usize)> {
    let op = match name {
        "inc" => return Ok((Update::Apply(L::Add), 0)),
        "dec" => return Ok((Update::Apply(L::Sub), 0)),
        "load" => return Ok((Update::Keep, 0)),
        "xchg" => return Ok((Update::Exchange, 1)),
        "cmpxchg" => return Ok((Update::IfEqual, 2)),
        "fcmpwr" => return Ok((Update::IfFloatEqual, 2)),
        "min" => "umin",
        "max" => "umax",
        "imin" => "min",
        "imax" => "max",
        llvm => llvm,
    };
    Ok((Update::named(op).ok_or(OTHER_FORM)?, 1))
}

/// LSC's operations, from code 8 on.
const LSC_OPERATIONS: [&str; 19] = [
    "inc", "dec", "load", "xchg", "add", "sub", "imin", "imax", "min", "max", "cmpxchg", "fadd",
    "fsub", "fmin", "fmax", "fcmpwr", "and", "or", "xor",
];

/// One atomic message.
struct Atomic<'v> {
    update: Update,
    /// The operand; or the new value and the expected one.
    operands: &'v [Value],
    /// The bytes that it changes in memory.
    datum: u32,
    align: u32,
    /// What lanes that are off give.
    old: Option<Value>,
}

impl<'a> Lowerer<'a, '_> {
    fn surface_atomic(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (space, offsets) = (self.surface(call.argument(1)?)?, self.argument(call, 2)?);
        self.named_atomic(call, space, offsets, 3)
    }

    /// From argument `first`: the operands, and the old value if there is one.
    fn named_atomic(
        &mut self,
        call: NamedCall<'a>,
        space: Space,
        addresses: Reg,
        first: usize,
    ) -> Meant<'a> {
        let (update, count) = named(call.choices[1])?;
        let operands = call.arguments.get(first..first + count).ok_or(OTHER_FORM)?;
        let (old, datum) =
            (call.arguments.get(first + count).copied(), self.shape(call.ty)?.bits / 8);
        covered(datum == 4 || datum == 8)?;
        let targets = self.targets(space, addresses, Some(call.argument(0)?))?;
        self.atomic_message(
            call.ty,
            targets,
            &Atomic { update, operands, datum, align: datum, old },
        )
    }

    fn lsc_atomic(
        &mut self,
        call: NamedCall<'a>,
        targets: Targets,
        size_at: usize,
        [first, second, old]: [usize; 3],
    ) -> Meant<'a> {
        let code = (self.setting(call, 1)? as usize).wrapping_sub(8);
        let (update, count) = named(LSC_OPERATIONS.get(code).ok_or(OTHER_FORM)?)?;
        let (datum, pitch) = datum_and_pitch(self.setting(call, size_at)?)?;
        covered(self.shape(call.ty)?.bits == 8 * pitch && datum > 1)?;
        let (operands, old) =
            ([call.argument(second)?, call.argument(first)?], call.argument(old)?);
        let operands = &operands[2 - count..];
        self.atomic_message(
            call.ty,
            targets,
            &Atomic { update, operands, datum, align: 1, old: Some(old) },
        )
    }

    fn atomic_message(&mut self, ty: Type, targets: Targets, atomic: &Atomic<'_>) -> Meant<'a> {
        let &Atomic { update, operands, datum, align, old } = atomic;
        let (whole, bits) = (self.shape(ty)?, 8 * datum);
        let typed = operands.iter().chain(&old).all(|&value| self.type_of(value) == ty);
        covered(typed && whole.lanes == targets.addresses.lanes)?;
        let mut sources = [self.number(Reg { bits, ..whole }, 1); 2];
        for (source, &operand) in sources.iter_mut().zip(operands) {
            *source = self.reg(operand).map(|reg| self.resize(reg, bits))?;
        }
        let collisions = self.collisions(targets, datum);
        let enabled = self.enabled_lanes(targets);
        let addresses = self.absolute(targets.space, targets.addresses);
        let element = if whole.bits == bits { ty.element() } else { Type::int(bits) };

        let mut found = self.repeated(sources[0], Lane::Undef);
        for lane in 0..whole.lanes {
            let [address, on, a, b] =
                [addresses, enabled, sources[0], sources[1]].map(|reg| self.slice(reg, lane, 1));
            let was = self.load_lanes(element, address, on, align.into())?;
            let mut src = self.updated(update, was, [a, b]);
            if let Some(collisions) = collisions.filter(|_| update.depends_on_order()) {
                src = self.open_where(src, |this| this.slice(collisions, lane, 1));
            }
            let mask = Some(&*self.arena.alloc(on));
            self.emit(Primitive::Store { src, address, mask, align: align.into() });
            found = self.write(found, was, LaneMap::Run(lane), None);
        }
        if let Some(collisions) = collisions.filter(|_| update != Update::Keep) {
            found = self.open_where(found, |_| collisions);
        }
        if bits < whole.bits {
            let padding = self.padding(whole.viewed_as(bits), true);
            let low = LaneMap::Listed(self.listed(whole.lanes, |lane| lane * whole.bits / bits));
            found = self.write(padding, found, low, None).viewed_as(whole.bits);
        }
        if let Some((enabled, old)) = targets.enabled.zip(old) {
            found = self.reg(old).map(|old| self.select(enabled, found, old))?;
        }
        Ok(found.into())
    }
}
