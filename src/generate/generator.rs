//! The state of one case, and the loop that runs its steps.

use std::io::Write;

use super::GenerateOptions;
use super::choices::Choices;
use super::odds::Odds;
use super::pool::Pool;
use super::profile::Recipe;
use super::regions::Cells;
use crate::ir::{
    Block, Builder, DataLayout, Function, IspcOptions, Module, Name, Position, Type, Value,
};

/// How deep steps may nest in branches, loops and helper functions.
const MAX_DEPTH: u32 = 3;

thread_local! {
    /// Per thread, so that a campaign's threads share no reference count.
    static GENX_LAYOUT: DataLayout =
        "e-p:64:64-p6:32:32-i64:64-n8:16:32:64".parse().expect("a well-formed layout");
}

/// A kernel in the making.
pub struct Generator<'a> {
    pub draw: Choices<'a>,
    pub odds: Odds,
    pub options: &'a GenerateOptions,
    pub recipe: &'static Recipe,
    /// Everything but the functions that are still being written.
    pub module: Module,
    /// The function being written.
    pub function: Function,
    /// The block being written, which has no terminator yet.
    pub block: Block,
    /// The values that dominate the end of that block.
    pub pool: Pool,
    /// The variables that region accesses work on.
    pub cells: Cells,
    /// Whether the function is a helper, whose parameters are fixed.
    pub in_helper: bool,
    /// Whether the code may run while some channels are off.
    pub under_mask: bool,
    /// How many scopes are open.
    pub depth: u32,
    /// The instructions of the other functions.
    pub written_elsewhere: usize,
    /// ISPC's options, once this case has drawn its own.
    pub ispc: Option<IspcOptions>,
}

/// A name such as `out3`, made without allocating.
pub fn numbered(stem: &str, number: usize) -> Name {
    let mut text = std::io::Cursor::new([0; 48]);
    write!(text, "{stem}{number}").expect("a short stem");
    str::from_utf8(&text.get_ref()[..text.position() as usize]).expect("text").into()
}

impl<'a> Generator<'a> {
    pub fn new(
        recipe: &'static Recipe,
        options: &'a GenerateOptions,
        mut draw: Choices<'a>,
    ) -> Self {
        let mut module = Module::default();
        if recipe.genx {
            module.triple = Some(Name::new_static("genx64-unknown-unknown"));
            module.layout = GENX_LAYOUT.with(DataLayout::clone);
        }
        let mut function = Function::new(Type::VOID, &[]);
        function.reserve(options.size * 2, options.size * 8);
        Self {
            odds: Odds::draw(recipe, &mut draw),
            block: function.append_block(),
            pool: Pool::default(),
            cells: Cells::default(),
            in_helper: false,
            under_mask: false,
            depth: 0,
            written_elsewhere: 0,
            ispc: None,
            draw,
            options,
            recipe,
            module,
            function,
        }
    }

    /// Writes `@kernel` into the module.
    pub fn write_kernel(&mut self) {
        (self.recipe.body)(self);
        self.output_cells();
        let result = self.pool.take_latest_unused(&self.function);
        self.finish_function(result);
        let kernel = std::mem::replace(&mut self.function, Function::new(Type::VOID, &[]));
        self.module.functions.insert(Name::new_static("kernel"), kernel);
    }

    /// A builder at the end of the current block.
    #[inline]
    pub fn build(&mut self) -> Builder<'_> {
        self.function.at(Position::End(self.block))
    }

    /// A builder at the top of the function, for what must dominate everything.
    pub fn prologue(&mut self) -> Builder<'_> {
        let entry = self.function.entry();
        let first = self.function.first_inst(entry);
        self.function.at(first.map_or(Position::End(entry), Position::Before))
    }

    /// Lays a block out last, and goes on in it.
    pub fn enter(&mut self, block: Block) {
        self.function.place_block(block, None);
        self.block = block;
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    /// How many instructions the module has so far.
    pub fn written(&self) -> usize {
        self.written_elsewhere + self.function.inst_count()
    }

    /// Whether there is room for a step that holds other steps.
    pub fn may_nest(&self) -> bool {
        self.depth < MAX_DEPTH && self.written() < self.options.size
    }

    /// Runs one of the profile's steps.
    pub fn step(&mut self) {
        self.draw.start_record();
        self.draw.weighted(&self.odds.steps)(self);
    }

    /// Runs steps until they have added `count` instructions, or the input ends.
    pub fn fill(&mut self, count: usize) {
        let goal = self.written() + count;
        // Steps may add nothing, so they are counted too.
        for _ in 0..2 * count {
            self.step();
            if self.written() >= goal || self.draw.unread() == 0 {
                break;
            }
        }
    }

    /// Fills the inside of a branch, a loop or a helper; often with nothing.
    pub fn fill_nested(&mut self) {
        let room = self.options.size.saturating_sub(self.written());
        let count = self.draw.pick(&[0, 1, 1, 6]);
        self.fill(count.min(room));
    }
}
