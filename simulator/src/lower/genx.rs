//! The GenX intrinsics of [`Intrinsic`], on SSA values.

use super::value::Regs;
use super::{
    Background, ExternalKind, GlobalObject, LaneMap, LaneOp, Lowered, Lowerer, NotModelled,
    Primitive, Reg,
};
use crate::ir::{Align, Intrinsic, Name, Type, Value};

/// The predefined registers, by number. They are held as globals of these names.
static PREDEFINED: [Name; 22] = {
    const fn name(text: &'static str) -> Name {
        Name::new_static(text)
    }
    [
        name("%null"),
        name("%thread_x"),
        name("%thread_y"),
        name("%group_id_x"),
        name("%group_id_y"),
        name("%group_id_z"),
        name("%timestamp"),
        name("%r0"),
        name("%arg"),
        name("%retval"),
        name("%sp"),
        name("%fp"),
        name("%hw_id"),
        name("%sr0"),
        name("%cr0"),
        name("%ce0"),
        name("%dbg0"),
        name("%color"),
        name("%impl_arg_buffer"),
        name("%local_id_buffer"),
        name("%msg0"),
        name("%scratch_location"),
    ]
};

/// Room for the largest predefined register: 32 GRFs of 64 bytes, and more.
const PREDEFINED_BYTES: u64 = 1 << 16;

impl<'a> Lowerer<'a, '_> {
    #[inline]
    pub(super) fn genx_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        let any_alignment = Align::new(1);
        Ok(Regs::One(match intrinsic {
            Intrinsic::RdRegion => self.read_region(ty, arguments)?,
            Intrinsic::WrRegion | Intrinsic::WrConstRegion => self.write_region(arguments)?,
            Intrinsic::RdPredRegion => self.read_predicate(ty, arguments)?,
            Intrinsic::WrPredRegion | Intrinsic::WrPredPredRegion => {
                self.write_predicate(arguments)?
            }
            Intrinsic::VLoad => return self.load(ty, arguments[0], any_alignment),
            Intrinsic::VStore => return self.store(arguments[0], arguments[1], any_alignment),
            Intrinsic::Constant | Intrinsic::Convert | Intrinsic::GetEm => {
                return self.regs(arguments[0]);
            }
            Intrinsic::ConvertAddr | Intrinsic::AddAddr => {
                let args = self.operands::<2>(arguments)?;
                self.apply(LaneOp::Add, &args)
            }
            Intrinsic::All => self.reg(arguments[0]).map(|predicate| self.all(predicate))?,
            Intrinsic::Any => self.reg(arguments[0]).map(|predicate| self.any(predicate))?,
            Intrinsic::Goto => return self.goto(arguments),
            Intrinsic::Join => return self.join(arguments),
            Intrinsic::SaveMask => self.reg(arguments[0]).map(|mask| self.repack(mask, 1, 32))?,
            Intrinsic::Unmask | Intrinsic::Remask => {
                self.reg(arguments[1]).map(|bits| self.repack(bits, ty.lanes(), 1))?
            }
            // Front-end markers, which only each other's results concern.
            Intrinsic::UnmaskBegin => self.scalar(32, u64::MAX),
            Intrinsic::UnmaskEnd => return Ok(Regs::NONE),
            Intrinsic::ReadPredefReg => {
                let address = self.predefined_register(arguments[0])?;
                self.load_leaf(ty, address, 1)?
            }
            Intrinsic::WritePredefReg => {
                let (address, value) =
                    (self.predefined_register(arguments[0])?, self.reg(arguments[1])?);
                self.store_leaf(value, address, 1);
                if self.type_of(arguments[1]) == ty {
                    value
                } else {
                    self.load_leaf(ty, address, 1)?
                }
            }
            Intrinsic::Output1 => {
                return self.external("llvm.genx.output.1", ExternalKind::Output, ty, arguments);
            }
        }))
    }

    /// Lanes whose condition is false leave the execution mask for the resume mask.
    fn goto(&mut self, arguments: &[Value]) -> Lowered<'a, Regs<'a>> {
        let [execution, resume, condition] = self.operands(arguments)?;
        let enabled = self.slice(execution, 0, resume.lanes);
        // A select, so that a disabled lane's condition may be anything, even poison.
        let staying = self.select(enabled, condition, enabled);
        let reason = "the condition of a goto is undef or poison in an enabled lane";
        self.emit(Primitive::RequireDefined { value: staying, reason });
        let leaving = self.apply(LaneOp::Xor, &[enabled, staying]);
        let resume = self.apply(LaneOp::Or, &[resume, leaving]);
        let [execution, none] = self.with_enabled(execution, staying);
        Ok(self.gather(&[execution, resume, none]))
    }

    /// Lanes of the resume mask come back on.
    fn join(&mut self, arguments: &[Value]) -> Lowered<'a, Regs<'a>> {
        let [execution, resume] = self.operands(arguments)?;
        let enabled = self.slice(execution, 0, resume.lanes);
        let enabled = self.apply(LaneOp::Or, &[enabled, resume]);
        let result = self.with_enabled(execution, enabled);
        Ok(self.gather(&result))
    }

    /// The execution mask with new low lanes, and whether none of those is on.
    fn with_enabled(&mut self, execution: Reg, enabled: Reg) -> [Reg; 2] {
        let any = self.any(enabled);
        [self.write(execution, enabled, LaneMap::Run(0), None), self.not(any)]
    }

    /// The address of a predefined register.
    pub(super) fn predefined_register(&mut self, number: Value) -> Lowered<'a, Reg> {
        let name =
            usize::try_from(self.immediate(number)?).ok().and_then(|index| PREDEFINED.get(index));
        self.input_register(name.ok_or(NotModelled("this predefined register"))?)
    }

    /// The address of a register that the input fills.
    pub(super) fn input_register(&mut self, name: &'a Name) -> Lowered<'a, Reg> {
        let address = self.symbols.window(name).origin(64).ok_or(NotModelled("so many globals"))?;
        self.input_global(name, address, PREDEFINED_BYTES);
        Ok(self.scalar(64, address))
    }

    /// Adds a global that no module declares, unless it is there already.
    pub(super) fn input_global(&mut self, name: &'a Name, address: u64, size: u64) {
        if !self.reached.contains_key(name) {
            let (writable, open, background) = (true, true, Background::Input);
            self.add_global(GlobalObject { name, address, size, writable, open, background });
        }
    }
}
