//! The search for inputs.
//!
//! An input is a [`Recipe`]: a seed for each argument, and one for memory. The first few are the
//! same mix for every kernel and need no analysis, since a campaign tries no more. Once one proves
//! undefined, or they run out, the search works out what each value is used for, and breeds from
//! recipes that were defined or reached new blocks.

mod roles;
mod values;

use lanediff_simulator::exec::{Demand, Supplier, World, scramble};
use lanediff_simulator::lower::{Leaf, Primitive, Program, Reg, THREAD_IDS, ThreadId};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use smallvec::SmallVec;

use super::lanes::in_words;
use crate::ir::{Param, Type, TypeKind};
use roles::{Role, Roles};
use values::{Style, Values};

/// The overall character of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mood {
    /// Arbitrary and distinct lanes, which show any that is moved.
    Distinct,
    /// Small, aligned and ordinary: the likeliest to be defined.
    Tame,
    /// Boundaries, constants of the kernels, and the like.
    Wild,
    /// Counted up, for a person to read.
    Numbered,
}

#[derive(Clone, Copy, Debug)]
struct Gene {
    mood: Mood,
    seed: u64,
}

/// One for each leaf of the arguments, then one for memory.
type Recipe = SmallVec<Gene, 12>;

/// The moods of the first inputs; none lets each argument have its own.
const OPENING: [Option<Mood>; 6] =
    [Some(Mood::Distinct), None, Some(Mood::Tame), None, Some(Mood::Distinct), Some(Mood::Tame)];

pub(super) struct Search<'a> {
    programs: [&'a Program<'a>; 2],
    rng: Xoshiro256PlusPlus,
    /// Whether a pointer may be null.
    allows_null: bool,
    attempts: usize,
    roles: Option<Roles>,
    recipe: Recipe,
    /// Recipes to breed from.
    parents: Vec<Recipe>,
    /// Feeds memory.
    memory: Xoshiro256PlusPlus,
    lanes_supplied: u64,
    /// The position and type of the last read, and its [`Self::memory_style`].
    last_read: Option<(usize, Type, Option<Style>)>,
}

impl<'a> Search<'a> {
    pub fn new(programs: [&'a Program<'a>; 2], seed: u64, allows_null: bool) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (recipe, parents, memory) = (Recipe::new(), Vec::new(), rng.clone());
        Self {
            programs,
            rng,
            allows_null,
            attempts: 0,
            // No number drawn blindly names a surface.
            roles: (!programs[0].surface_indices.is_empty()).then(|| Roles::of(programs[0])),
            recipe,
            parents,
            memory,
            lanes_supplied: 0,
            last_read: None,
        }
    }

    fn gene(&mut self, mood: Option<Mood>) -> Gene {
        let seed = self.rng.next_u64();
        let any = [Mood::Distinct, Mood::Tame, Mood::Wild, Mood::Wild][(seed >> 62) as usize];
        Gene { mood: mood.unwrap_or(any), seed }
    }

    /// Makes `world` the next input.
    pub fn next_input(&mut self, world: &mut World) {
        let opening = OPENING.get(self.attempts).copied();
        self.attempts += 1;
        let breeds = opening.is_none() && self.rng.random_bool(0.6);
        if let Some(parent) = self.parents.choose(&mut self.rng).filter(|_| breeds) {
            self.recipe.clone_from(parent);
            for _ in 0..self.rng.random_range(1..=2) {
                let index = self.rng.random_range(0..self.recipe.len());
                self.recipe[index] = self.gene(None);
            }
        } else {
            let mood = opening.unwrap_or_else(|| self.rng.random_bool(0.3).then_some(Mood::Tame));
            self.recipe = (0..=self.programs[0].arguments.len()).map(|_| self.gene(mood)).collect();
        }
        self.cook(world);
    }

    /// Makes `world` the last input with its vectors, or all its values, counted up.
    pub fn numbered_input(&mut self, world: &mut World, keep_scalars: bool) {
        let found = self.recipe.clone();
        let mut leaves = self.programs[0].arguments.iter().map(|(_, leaf)| leaf);
        for gene in &mut self.recipe {
            if !keep_scalars
                || leaves.next().is_some_and(|leaf| leaf.reg.lanes > 1 && leaf.reg.bits > 1)
            {
                gene.mood = Mood::Numbered;
            }
        }
        self.cook(world);
        self.recipe = found;
    }

    /// Takes in what the last input showed.
    pub fn learn(&mut self, defined: bool, reached_new_blocks: bool) {
        const MOST_PARENTS: usize = 64;
        if self.roles.is_none() && (!defined || self.attempts >= OPENING.len()) {
            self.roles = Some(Roles::of(self.programs[0]));
        }
        if self.roles.is_none() || !(defined || reached_new_blocks) {
            return;
        }
        let wanted = MOST_PARENTS.saturating_sub(self.parents.len());
        if reached_new_blocks || self.rng.random_range(0..MOST_PARENTS) < wanted {
            self.parents.push(self.recipe.clone());
        }
    }

    fn role(&self, reg: Reg) -> Role {
        self.roles.as_ref().map_or(Role::Data, |roles| roles.of_register(reg))
    }

    fn memory_gene(&self) -> Gene {
        self.recipe[self.programs[0].arguments.len()]
    }

    fn cook(&mut self, world: &mut World) {
        world.clear();
        let memory = self.memory_gene();
        (self.memory, self.lanes_supplied) = (Xoshiro256PlusPlus::seed_from_u64(memory.seed), 0);
        self.last_read = None;
        world.sets_globals = memory.seed & 7 != 0;
        world.call_seed = memory.seed >> 32 | u64::from(memory.mood == Mood::Tame);
        let program = self.programs[0];
        let mut shareable = SmallVec::<u64, 8>::new();
        for (index, &(position, leaf)) in program.arguments.iter().enumerate() {
            let (gene, param) =
                (self.recipe[index], &program.routines[0].function.params()[position as usize]);
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(gene.seed);
            let (reg, role) = (
                in_words(leaf.reg),
                if param.name.starts_with("__mask") { Role::Mask } else { self.role(leaf.reg) },
            );
            let is_pointer = leaf.ty.is_pointer() && role != Role::Surface;
            let style = if is_pointer || role.is_address(&mut rng) {
                let first = self.pointer(world, param, leaf, gene.mood, &mut shareable, &mut rng);
                Style::Counting {
                    first,
                    step: if first == 0 { 0 } else { *[8, 16, 64].choose(&mut rng).unwrap_or(&8) },
                }
            } else {
                Style::pick(gene.mood, role, leaf.ty, index as u64, &mut rng)
            };
            Values { style, ty: leaf.ty, width: reg.bits, programs: self.programs }.append(
                reg,
                &mut world.arguments,
                &mut rng,
            );
        }
    }

    /// The style of all that one instruction reads; none if it reads addresses.
    fn memory_style(&self, position: usize, ty: Type, width: u32) -> Option<Style> {
        let role = match self.programs[0].code.get(position) {
            Some(Primitive::Load { dst, .. }) => self.role(*dst),
            _ => Role::Data,
        };
        let Gene { mood, seed } = self.memory_gene();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(scramble(seed) ^ position as u64);
        let is_address = ty.is_pointer() || (width >= 32 && role.is_address(&mut rng));
        if role == Role::Surface {
            return Some(Style::Small { unit: 1, count: 16 });
        }
        (!is_address).then(|| Style::pick(mood, role, ty, 0, &mut rng))
    }

    fn thread_id_at(&self, address: u64) -> Option<&'static ThreadId> {
        let mut globals = self.programs.iter().flat_map(|program| program.globals);
        let global = globals.find(|it| address.wrapping_sub(it.address) < it.size)?;
        let id = THREAD_IDS.iter().find(|id| global.name == id.name)?;
        (address - global.address < 4 * u64::from(id.lanes)).then_some(id)
    }

    /// Whether metadata promises that some accesses do not overlap.
    fn promises_no_aliasing(&self) -> bool {
        let mut functions = self.programs[0].routines.iter().map(|routine| routine.function);
        functions.any(|function| {
            let notes = function.all_insts().filter_map(|inst| function.annotations(inst));
            notes
                .flat_map(|notes| &notes.metadata)
                .any(|(kind, _)| kind == "tbaa" || kind == "noalias")
        })
    }

    /// A pointer argument: mostly into the middle of a buffer of its own.
    fn pointer(
        &self,
        world: &mut World,
        param: &Param,
        leaf: Leaf,
        mood: Mood,
        shareable: &mut SmallVec<u64, 8>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> u64 {
        let module = self.programs[0].module;
        let attribute = |name| module.attribute(&param.attributes, name);
        let stated = attribute("align")
            .and_then(|bytes| bytes.parse::<u64>().ok())
            .unwrap_or(1)
            .min(1 << 16);
        let natural = match leaf.ty.element().kind() {
            TypeKind::Pointer { pointee: Some(pointee), .. } => module.layout.align_of(pointee),
            _ => None,
        };
        // The opening keeps to what nearly any kernel accepts.
        let adventurous = mood == Mood::Wild && self.attempts > OPENING.len();
        let usual = if adventurous {
            natural.unwrap_or_else(|| 1 << rng.random_range(0..4))
        } else {
            natural.unwrap_or(16).max(8)
        };
        let skew = if mood == Mood::Wild {
            usual.max(stated).min(1 << 16) * rng.random_range(0..4)
        } else {
            0
        };
        if adventurous && self.allows_null && attribute("nonnull").is_none() && rng.random_bool(0.1)
        {
            return 0;
        }
        let may_share = attribute("noalias").is_none();
        let fits = |address: &&u64| {
            (**address >> 32 == 0) == (leaf.reg.bits == 32) && address.is_multiple_of(stated)
        };
        if let Some(other) = shareable
            .choose(rng)
            .filter(fits)
            .filter(|_| may_share && mood == Mood::Wild && rng.random_bool(0.3))
            .filter(|_| !self.promises_no_aliasing())
        {
            return other + skew;
        }
        let address = world.add_buffer(leaf.reg.bits, skew).unwrap_or(0);
        shareable.extend((may_share && address != 0).then(|| address - skew));
        address
    }
}

impl Supplier for Search<'_> {
    fn supply(&mut self, world: &mut World, demand: Demand) -> u64 {
        let Demand { element: ty, bits: width, position, address } = demand;
        if let Some(id) = self.thread_id_at(address) {
            return id.least + values::thread_id(self.memory_gene().mood, &mut self.memory);
        }
        let ty =
            if ty.is_pointer() || ty.lane_bits() == Some(width) { ty } else { Type::int(width) };
        let style = match self.last_read {
            Some((last, last_type, style)) if (last, last_type) == (position, ty) => style,
            _ => self.memory_style(position, ty, width),
        };
        self.last_read = Some((position, ty, style));
        self.lanes_supplied += 1;
        let Some(style) = style else {
            // Linked structures have to end somewhere.
            let ends = self.allows_null && world.buffers.len() > 32 && self.memory.random_bool(0.5);
            return if ends { 0 } else { world.add_buffer(width, 0).unwrap_or(0) };
        };
        Values { style, ty, width, programs: self.programs }
            .lane(self.lanes_supplied - 1, &mut self.memory)
    }
}
