//! What a thread knows of its place in the launch. Each id is a register that the input fills.

use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::ir::{Name, Type};
use crate::lower::Lowerer;

/// An id or a size that the input gives a thread, held as 32-bit lanes in a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadId {
    /// The name of the global.
    pub name: &'static str,
    /// How many lanes it has: one, or one for each of x, y and z.
    pub lanes: u32,
    /// The least value that a launch can give it.
    pub least: u64,
}

const fn id(name: &'static str, lanes: u32, least: u64) -> ThreadId {
    ThreadId { name, lanes, least }
}

/// Every [`ThreadId`].
pub const THREAD_IDS: &[ThreadId] = &[
    id("%group_id_x", 1, 0),
    id("%group_id_y", 1, 0),
    id("%group_id_z", 1, 0),
    id("%group_count", 3, 1),
    id("%local_id", 3, 0),
    id("%local_size", 3, 1),
    id("%thread_x", 1, 0),
    id("%thread_y", 1, 0),
    id("%color", 1, 0),
    id("%hw_id", 1, 0),
    id("%logical_thread_id", 1, 0),
];

pub(super) const FAMILY: Family = Family {
    title: "Thread and group ids",
    introduction: "Each reads a part of [the input](verdicts.md#input-files): a key of `thread`, \
        or a register.",
    rows: &[
        row("genx.group.id.x", "`group_id_x`", |l, c| l.thread_id("%group_id_x", c)),
        row("genx.group.id.y", "`group_id_y`", |l, c| l.thread_id("%group_id_y", c)),
        row("genx.group.id.z", "`group_id_z`", |l, c| l.thread_id("%group_id_z", c)),
        row("genx.group.count", "`group_count`", |l, c| l.thread_id("%group_count", c)),
        row("genx.local.{id,id16}", "The low 16 bits of `local_id`.", |l, c| {
            let id = l.thread_id("%local_id", c)?[0];
            let short = l.resize(id, 16);
            Ok(l.resize(short, id.bits).into())
        }),
        row("genx.local.size", "`local_size`", |l, c| l.thread_id("%local_size", c)),
        row("genx.thread.x", "`thread_x`", |l, c| l.thread_id("%thread_x", c)),
        row("genx.thread.y", "`thread_y`", |l, c| l.thread_id("%thread_y", c)),
        row("genx.get.color", "`color`", |l, c| l.thread_id("%color", c)),
        row("genx.get.hwid", "`hw_id`", |l, c| l.thread_id("%hw_id", c)),
        row("vc.internal.logical.thread.id", "`logical_thread_id`", |l, c| {
            l.thread_id("%logical_thread_id", c)
        }),
        row("genx.r0", "The register `%r0`.", |l, c| l.register_content("%r0", c.ty)),
        row("genx.sr0", "The register `%sr0`.", |l, c| l.register_content("%sr0", c.ty)),
        row("{genx,vc.internal}.print.buffer", "The address in `%print_buffer`.", |l, c| {
            l.register_content("%print_buffer", c.ty)
        }),
        row("vc.internal.assert.buffer", "The address in `%assert_buffer`.", |l, c| {
            l.register_content("%assert_buffer", c.ty)
        }),
        row("vc.internal.sync.buffer", "The address in `%sync_buffer`.", |l, c| {
            l.register_content("%sync_buffer", c.ty)
        }),
    ],
};

impl<'a> Lowerer<'a, '_> {
    fn register_content(&mut self, name: &'static str, ty: Type) -> Meant<'a> {
        covered(ty.is_int())?;
        let address = self.input_register(self.arena.alloc(Name::new_static(name)))?;
        Ok(self.load_leaf(ty, address, 1)?.into())
    }

    fn thread_id(&mut self, name: &'static str, call: NamedCall<'a>) -> Meant<'a> {
        let lanes = THREAD_IDS.iter().find(|id| id.name == name).expect("a listed id").lanes;
        covered(call.ty.is_int() && call.ty.lanes() <= lanes)?;
        let id = self.register_content(name, call.ty.with_element(Type::I32))?[0];
        Ok(self.resize(id, self.shape(call.ty)?.bits).into())
    }
}
