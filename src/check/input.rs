//! An input as a file holds it, and its conversion to and from the simulator's [`World`].

use std::collections::BTreeMap;
use std::ops::Range;

use lanediff_simulator::exec::{Buffer, PAGE_BYTES, Planes, World};
use lanediff_simulator::lower::{
    GlobalObject, Program, SURFACE_BYTES, SURFACES, THREAD_IDS, ThreadId, Window, Zone,
};
use serde::{Deserialize, Serialize};

use super::lanes::{self, LaneText, Lanes};
use super::place::{spelled, surface_at};
use crate::ir::Type;

/// The value of one parameter.
pub type Argument = Lanes;

/// Stretches of bytes in hexadecimal, by offset. Bytes that none covers are zeros.
type Content = BTreeMap<i64, String>;

/// Arguments, thread ids and the first content of memory: all that a run depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    /// What `buf0`, `buf1` and so on are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buffers: Vec<BufferText>,
    /// By binding-table index.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    surfaces: BTreeMap<u8, Content>,
    /// The thread's ids and sizes, such as `group_id_x`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    thread: BTreeMap<String, Lanes>,
    /// Globals and predefined registers. If this is given, every global that other code could
    /// have changed starts from it, not from its initializer.
    #[serde(skip_serializing_if = "Option::is_none")]
    globals: Option<BTreeMap<String, Content>>,
    /// External globals, when the others keep their initializers.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    external: BTreeMap<String, Content>,
    /// Decides what calls that are not modelled return.
    #[serde(skip_serializing_if = "Option::is_none")]
    call_seed: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BufferText {
    /// Pointers that memory holds are plain bytes, which is why this is recorded.
    address: Option<String>,
    /// Its bounds, as offsets from its address.
    start: i64,
    end: i64,
    #[serde(default)]
    bytes: Content,
}

/// Why an input does not fit a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the input does not fit: {0}")]
pub struct InputError(String);

fn unfit<T>(reason: String) -> Result<T, InputError> {
    Err(InputError(reason))
}

/// The decided bytes of the object at `origin`.
fn content(world: &World, origin: u64, extent: &Range<u64>) -> Content {
    let in_object =
        |(number, _): &(&u64, _)| Window::of(**number * PAGE_BYTES as u64) == Window::of(origin);
    let pages: BTreeMap<_, _> = world.seeds.iter().filter(in_object).collect();
    let mut stretches = Vec::<(i64, Vec<u8>)>::new();
    for (number, seed) in pages {
        let address = |at: usize| number * PAGE_BYTES as u64 + at as u64;
        let counts = |&at: &usize| seed.decided >> at & 1 != 0 && extent.contains(&address(at));
        for at in (0..PAGE_BYTES).filter(counts) {
            let offset = address(at).wrapping_sub(origin) as i64;
            match stretches.last_mut() {
                Some((first, bytes)) if *first + bytes.len() as i64 == offset => {
                    bytes.push(seed.bytes[at]);
                }
                _ => stretches.push((offset, vec![seed.bytes[at]])),
            }
        }
    }
    stretches.into_iter().map(|(offset, bytes)| (offset, hex::encode(bytes))).collect()
}

fn seed(world: &mut World, origin: u64, content: &Content, what: &str) -> Result<(), InputError> {
    for (&offset, digits) in content {
        let bytes =
            hex::decode(digits).or_else(|error| unfit(format!("the bytes of {what}: {error}")))?;
        match origin.checked_add_signed(offset) {
            Some(address) if Window::of(address) == Window::of(origin) => {
                world.seed(address, &bytes);
            }
            _ => return unfit(format!("offset {offset} is far outside {what}")),
        }
    }
    Ok(())
}

/// `count` lanes: those given, or the one given for all.
fn spread<'l>(given: &'l Lanes, count: usize, what: &str) -> Result<Vec<&'l LaneText>, InputError> {
    match given {
        Lanes::One(lane) => Ok(vec![lane; count]),
        Lanes::Many(lanes) if lanes.len() == count => Ok(lanes.iter().collect()),
        Lanes::Many(lanes) => unfit(format!("{what} has {count} lanes, not {}", lanes.len())),
    }
}

/// The content of each surface that has any.
fn surface_contents(world: &World, surfaces: &GlobalObject<'_>) -> BTreeMap<u8, Content> {
    let pages = world.seeds.keys().map(|number| number * PAGE_BYTES as u64);
    let used: BTreeMap<_, _> = pages
        .filter(|&page| Window::of(page) == Window::of(surfaces.address))
        .map(|page| surface_at(surfaces, page))
        .collect();
    let whole = |start| content(world, start, &(start..start + SURFACE_BYTES));
    used.into_iter().map(|(index, start)| (index, whole(start))).collect()
}

/// The key of an id in an input file.
fn key(id: &ThreadId) -> &'static str {
    id.name.trim_start_matches('%')
}

/// An id's lanes, unless its register holds more than those.
fn id_lanes(id: &ThreadId, content: &Content) -> Option<Lanes> {
    let mut bytes = vec![0; 4 * id.lanes as usize];
    for (&offset, digits) in content {
        let room = bytes.get_mut(usize::try_from(offset).ok()?..)?.get_mut(..digits.len() / 2)?;
        hex::decode_to_slice(digits, room).ok()?;
    }
    let lanes = bytes.as_chunks().0.iter().map(|&lane| u32::from_le_bytes(lane).into());
    let ty = if id.lanes == 1 { Type::I32 } else { Type::I32.vector(id.lanes) };
    Some(Lanes::of(ty, lanes.map(LaneText::Number).collect()))
}

impl Input {
    /// These arguments, and memory full of zeros.
    pub fn from_arguments(arguments: Vec<Argument>) -> Self {
        Self { arguments, ..Self::default() }
    }

    /// Gives the content of some surfaces to other binding-table indices, all at once, as Intel's
    /// compiler does when it assigns them.
    pub(super) fn move_surfaces(&mut self, moves: &[(u8, u8)]) {
        let moved =
            moves.iter().filter_map(|(from, to)| Some((*to, self.surfaces.get(from)?.clone())));
        let moved: Vec<_> = moved.collect();
        self.surfaces.retain(|index, _| moves.iter().all(|(from, _)| from != index));
        self.surfaces.extend(moved);
    }

    /// Describes a world on which these programs have run.
    pub(super) fn of(world: &World, programs: &[&Program<'_>]) -> Self {
        let params = programs[0].routines[0].function.params();
        let mut lanes = vec![Vec::new(); params.len()];
        let mut rest = &world.arguments[..];
        for &(position, leaf) in programs[0].arguments {
            let bits = rest.split_off(..leaf.reg.bytes()).expect("a world for this program");
            let defined = &vec![0; bits.len()];
            let planes = Planes { bits, unknown: defined, marks: defined };
            lanes[position as usize].extend(lanes::texts(planes, leaf.reg, leaf.ty, world));
        }
        let buffers = world.buffers.iter().map(|Buffer { address, extent, .. }| BufferText {
            address: Some(format!("{address:#x}")),
            start: extent.start.wrapping_sub(*address) as i64,
            end: extent.end.wrapping_sub(*address) as i64,
            bytes: content(world, *address, extent),
        });
        let all_globals = || programs.iter().flat_map(|program| program.globals);
        let (surfaces, named): (Vec<&GlobalObject<'_>>, Vec<_>) =
            all_globals().partition(|global| *global.name == SURFACES);
        let globals = named.iter().map(|global| {
            (global.name.to_string(), content(world, global.address, &(0..u64::MAX)))
        });
        let mut globals: BTreeMap<_, _> =
            globals.filter(|(_, content)| !content.is_empty()).collect();
        let thread = THREAD_IDS.iter().filter_map(|id| {
            let lanes = id_lanes(id, globals.get(id.name)?)?;
            globals.remove(id.name);
            Some((key(id).to_owned(), lanes))
        });
        let thread = thread.collect();
        let is_id = |name: &str| THREAD_IDS.iter().any(|id| id.name == name);
        let sets_globals =
            world.sets_globals && named.iter().any(|global| global.open && !is_id(global.name));
        Self {
            arguments: params
                .iter()
                .zip(lanes)
                .map(|(param, lanes)| Lanes::of(param.ty, lanes))
                .collect(),
            buffers: buffers.collect(),
            surfaces: surfaces.first().map_or_default(|it| surface_contents(world, it)),
            thread,
            external: if sets_globals { BTreeMap::new() } else { globals.clone() },
            globals: sets_globals.then_some(globals),
            call_seed: programs
                .iter()
                .any(|program| program.has_unknown_calls())
                .then_some(world.call_seed as u32),
        }
    }

    /// Makes `world` this input, for these programs.
    pub(super) fn fill(
        &self,
        world: &mut World,
        programs: &[&Program<'_>],
    ) -> Result<(), InputError> {
        world.clear();
        (world.sets_globals, world.call_seed) =
            (self.globals.is_some(), self.call_seed.unwrap_or(0).into());
        let pointer_bits = programs[0].module.layout.pointer_bits(0);
        for (index, buffer) in (0..).zip(&self.buffers) {
            buffer.add_to(world, index, pointer_bits)?;
        }
        let address_of = |name: &str| {
            let mut globals = programs.iter().flat_map(|program| program.globals);
            globals.find(|global| global.name == name).map(|global| global.address)
        };
        for (name, content) in self.globals.iter().flatten().chain(&self.external) {
            if let Some(address) = address_of(name) {
                seed(world, address, content, &spelled(name))?;
            }
        }
        for (&index, content) in &self.surfaces {
            let fits = |(&offset, digits): (&i64, &String)| {
                u64::try_from(offset).is_ok_and(|at| at + digits.len() as u64 / 2 <= SURFACE_BYTES)
            };
            if !content.iter().all(fits) {
                return unfit(format!("the offsets of surface{index} must fit 32 bits"));
            }
            if let Some(first) = address_of(&SURFACES) {
                let start = first + u64::from(index) * SURFACE_BYTES;
                seed(world, start, content, &format!("surface{index}"))?;
            }
        }
        self.fill_thread(world, address_of)?;
        self.fill_arguments(world, programs[0])
    }

    fn fill_thread(
        &self,
        world: &mut World,
        address_of: impl Fn(&str) -> Option<u64>,
    ) -> Result<(), InputError> {
        for (name, given) in &self.thread {
            let Some(id) = THREAD_IDS.iter().find(|id| key(id) == name) else {
                let keys: Vec<_> = THREAD_IDS.iter().map(key).collect();
                return unfit(format!("a thread has no `{name}`, only {}", keys.join(", ")));
            };
            let lanes = spread(given, id.lanes as usize, &format!("`{name}`"))?;
            for (offset, lane) in (0..).step_by(4).zip(lanes) {
                let Some(bits) = lane.bits(Type::I32, 32, world) else {
                    return unfit(format!("`{lane}` in `{name}` is not a defined i32"));
                };
                if let Some(address) = address_of(id.name) {
                    world.seed(address + offset, &(bits as u32).to_le_bytes());
                }
            }
        }
        Ok(())
    }

    fn fill_arguments(&self, world: &mut World, program: &Program<'_>) -> Result<(), InputError> {
        let (name, params) = (program.routines[0].name, program.routines[0].function.params());
        if self.arguments.len() != params.len() {
            let types: Vec<_> = params.iter().map(|param| param.ty.to_string()).collect();
            let (wanted, given) = (params.len(), self.arguments.len());
            return unfit(format!(
                "@{name} takes {wanted} argument{} ({}), not {given}",
                if wanted == 1 { "" } else { "s" },
                types.join(", ")
            ));
        }
        for leaves in program.arguments.chunk_by(|a, b| a.0 == b.0) {
            let position = leaves[0].0 as usize;
            let regs = leaves.iter().map(|(_, leaf)| (lanes::in_words(leaf.reg), leaf.ty));
            let slots: Vec<_> = regs
                .flat_map(|(reg, ty)| std::iter::repeat_n((reg, ty), reg.lanes as usize))
                .collect();
            let what = format!("argument {} of @{name}", position + 1);
            let given = spread(&self.arguments[position], slots.len(), &what)?;
            for (lane, (reg, ty)) in given.into_iter().zip(slots) {
                let Some(bits) = lane.bits(ty, reg.bits, world) else {
                    return unfit(format!("`{lane}` in {what} is not a defined {}", ty.element()));
                };
                world.arguments.extend_from_slice(&bits.to_le_bytes()[..reg.lane_bytes()]);
            }
        }
        Ok(())
    }

    /// This input with one of its stretches of memory left to be zeros, if it has so many.
    pub(crate) fn without_stretch(&self, index: usize) -> Option<Self> {
        let (mut input, mut positions) = (self.clone(), 0..);
        let globals = input.globals.iter_mut().flatten().chain(&mut input.external).map(|it| it.1);
        let buffers = input.buffers.iter_mut().map(|buffer| &mut buffer.bytes);
        for content in buffers.chain(input.surfaces.values_mut()).chain(globals) {
            content.retain(|_, _| positions.next() != Some(index));
        }
        (index < positions.start).then_some(input)
    }

    /// A line for each id, each buffer and each stretch of memory, shortened where it is long.
    pub(super) fn memory_lines(&self) -> Vec<String> {
        const MOST_DIGITS: usize = 96;
        const MOST_STRETCHES: usize = 6;
        let stretches = |name: &str, content: &Content| {
            let line = |(offset, digits): (&i64, &String)| {
                format!(
                    "{name}{offset:+} holds {digits:.MOST_DIGITS$}{}",
                    if digits.len() > MOST_DIGITS { "…" } else { "" }
                )
            };
            let more = (content.len() > MOST_STRETCHES)
                .then(|| format!("{name} holds more, which the input file lists"));
            content.iter().take(MOST_STRETCHES).map(line).chain(more).collect::<Vec<_>>()
        };
        let mut lines: Vec<_> = self.thread.iter().map(|(id, is)| format!("{id} = {is}")).collect();
        for (index, BufferText { start, end, bytes, .. }) in self.buffers.iter().enumerate() {
            if end - start < 2 * World::BUFFER_REACH as i64 {
                lines.push(format!("buf{index} spans bytes {start}..{end}"));
            }
            lines.extend(stretches(&format!("buf{index}"), bytes));
        }
        for (index, content) in &self.surfaces {
            lines.extend(stretches(&format!("surface{index}"), content));
        }
        for (name, content) in self.globals.iter().flatten().chain(&self.external) {
            lines.extend(stretches(&spelled(name), content));
        }
        lines
    }
}

impl BufferText {
    fn add_to(&self, world: &mut World, index: u32, pointer_bits: u32) -> Result<(), InputError> {
        let window = Window { zone: Zone::Buffer, index };
        let address = match &self.address {
            Some(text) => u64::from_str_radix(text.trim_start_matches("0x"), 16).ok(),
            None => window.origin(pointer_bits),
        };
        let within = |offset| {
            address?.checked_add_signed(offset).filter(|&at| Window::of(at) == Some(window))
        };
        let (Some(address), Some(start), Some(end)) =
            (within(0), within(self.start), within(self.end))
        else {
            return unfit(format!("buf{index} cannot have that address and size"));
        };
        world.buffers.push(Buffer { address, extent: start..end, needed: address..address });
        seed(world, address, &self.bytes, &format!("buf{index}"))
    }
}
