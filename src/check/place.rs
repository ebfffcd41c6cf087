//! Naming the memory that an address is in.

use lanediff_simulator::exec::World;
use lanediff_simulator::lower::{GlobalObject, SURFACE_BYTES, SURFACES, Window, Zone};

/// The binding-table index of the surface that an address is in, and where that surface starts.
pub(super) fn surface_at(surfaces: &GlobalObject<'_>, address: u64) -> (u8, u64) {
    let index = (address - surfaces.address) / SURFACE_BYTES;
    (index as u8, surfaces.address + index * SURFACE_BYTES)
}

/// How a global, or a register that is held as one, is written.
pub(super) fn spelled(global: &str) -> String {
    if global.starts_with('%') { global.into() } else { format!("@{global}") }
}

/// The name of the buffer, surface or global at an address, and the address that its offsets count
/// from. `global` is the one whose window the address is in. None for the stack.
pub(super) fn object_at(
    address: u64,
    global: Option<&GlobalObject<'_>>,
    world: &World,
) -> Option<(String, u64)> {
    match (global, Window::of(address)?) {
        (Some(global), _) if *global.name == SURFACES => {
            let (index, start) = surface_at(global, address);
            Some((format!("surface{index}"), start))
        }
        (Some(global), _) => Some((spelled(global.name), global.address)),
        (None, Window { zone: Zone::Buffer, index }) => {
            Some((format!("buf{index}"), world.buffers.get(index as usize)?.address))
        }
        (None, _) => None,
    }
}
