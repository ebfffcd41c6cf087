//! IGC and the LLVM 14 under it, through `dlopen`.
//!
//! LLVM's C interface does most of it. The rest calls C++ by its mangled names, and reads three
//! objects whose layout is that of the releases in `release.rs`.
#![expect(unsafe_code, reason = "it calls C and C++")]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::ops::Range;
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use libloading::os::unix::{Library, RTLD_NOW};

use super::pass::ADVICE;
use super::release::Release;
use super::wire::Greeting;

/// What a mistyped pass is likely to mean.
const USUAL_PASSES: [&str; 4] = [
    "GenXRegionCollapsing",
    "GenXPostLegalization",
    "GenXEarlySimdCFConformance",
    "igc-shuffle-simplification",
];

/// Any object of LLVM's.
type Ref = *mut c_void;

macro_rules! functions {
    ($($field:ident = $symbol:literal: fn($($param:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions { $($field: unsafe extern "C" fn($($param),*) $(-> $result)?),* }

        impl Functions {
            unsafe fn find(library: &Library) -> Result<Self, String> {
                // SAFETY: these are the signatures in LLVM 14's headers.
                unsafe { Ok(Self { $($field: symbol(library, $symbol)?),* }) }
            }
        }
    };
}

functions! {
    new_context = "LLVMContextCreate": fn() -> Ref;
    free_context = "LLVMContextDispose": fn(Ref);
    on_diagnostic = "LLVMContextSetDiagnosticHandler": fn(Ref, unsafe extern "C" fn(Ref, Ref), Ref);
    severity = "LLVMGetDiagInfoSeverity": fn(Ref) -> c_int;
    description = "LLVMGetDiagInfoDescription": fn(Ref) -> *mut c_char;
    free_message = "LLVMDisposeMessage": fn(*mut c_char);
    new_buffer = "LLVMCreateMemoryBufferWithMemoryRangeCopy": fn(*const u8, usize, *const c_char) -> Ref;
    buffer_start = "LLVMGetBufferStart": fn(Ref) -> *const u8;
    buffer_size = "LLVMGetBufferSize": fn(Ref) -> u64;
    parse = "LLVMParseIRInContext": fn(Ref, Ref, *mut Ref, *mut *mut c_char) -> c_int;
    verify = "LLVMVerifyModule": fn(Ref, c_int, *mut *mut c_char) -> c_int;
    print = "LLVMPrintModuleToString": fn(Ref) -> *mut c_char;
    bitcode = "LLVMWriteBitcodeToMemoryBuffer": fn(Ref) -> Ref;
    first_function = "LLVMGetFirstFunction": fn(Ref) -> Ref;
    next_function = "LLVMGetNextFunction": fn(Ref) -> Ref;
    is_declaration = "LLVMIsDeclaration": fn(Ref) -> c_int;
    name = "LLVMGetValueName": fn(Ref) -> *const c_char;
    node = "LLVMMDNodeInContext": fn(Ref, *const Ref, c_uint) -> Ref;
    list = "LLVMGetOrInsertNamedMetadata": fn(Ref, *const c_char, usize) -> Ref;
    list_length = "LLVMGetNamedMetadataNumOperands": fn(Ref, *const c_char) -> c_uint;
    append = "LLVMAddNamedMetadataOperand": fn(Ref, *const c_char, Ref);
    erase_list = "_ZN4llvm6Module18eraseNamedMetadataEPNS_11NamedMDNodeE": fn(Ref, Ref);
    target = "LLVMGetTargetFromName": fn(*const c_char) -> Ref;
    new_machine = "LLVMCreateTargetMachine": fn(Ref, *const c_char, *const c_char, *const c_char, c_int, c_int, c_int) -> Ref;
    registry = "LLVMGetGlobalPassRegistry": fn() -> Ref;
    pass_info = "_ZNK4llvm12PassRegistry11getPassInfoENS_9StringRefE": fn(Ref, *const u8, usize) -> *const PassInfo;
    new_manager = "LLVMCreatePassManager": fn() -> Ref;
    free_manager = "LLVMDisposePassManager": fn(Ref);
    add_pass = "_ZN4llvm6legacy11PassManager3addEPNS_4PassE": fn(Ref, Ref);
    add_analyses = "LLVMAddAnalysisPasses": fn(Ref, Ref);
    run = "LLVMRunPassManager": fn(Ref, Ref) -> c_int;
}

/// `llvm::PassInfo`.
#[repr(C)]
struct PassInfo {
    /// Two names, an identity, three flags and a vector.
    _description: [usize; 9],
    constructor: Option<unsafe extern "C" fn() -> Ref>,
}

/// `oclocInvoke`: the arguments, the sources, the headers, and where to put the outputs.
type Ocloc = unsafe extern "C" fn(
    u32,
    *const *const c_char,
    u32,
    *const *const u8,
    *const u64,
    *const *const c_char,
    u32,
    Ref,
    Ref,
    Ref,
    *mut u32,
    *mut Ref,
    *mut Ref,
    *mut Ref,
) -> c_int;

const RESET_ATTRIBUTES: &str = "_ZN4llvm13GenXIntrinsic19resetGenXAttributesEPNS_8FunctionE";

/// The pass that tells the scalar compiler's passes which functions are kernels.
const METADATA_PASS: &str = "igc-metadata-utils-wrapper";
const KERNEL_LIST: &CStr = c"igc.functions";

/// # Safety
/// `T` must be the type of the symbol.
unsafe fn symbol<T: Copy>(library: &Library, name: &str) -> Result<T, String> {
    // SAFETY: as the caller promises; and no library is ever closed.
    let found = unsafe { library.get::<T>(name.as_bytes()) };
    found.map(|it| *it).map_err(|error| format!("{error}. {ADVICE}"))
}

fn open(name: &str) -> Result<&'static Library, String> {
    // SAFETY: this process exists to run whatever these libraries do.
    let library = unsafe { Library::open(Some(name), RTLD_NOW) };
    Ok(Box::leak(Box::new(library.map_err(|error| format!("{error}. {ADVICE}"))?)))
}

/// The file behind a loaded library, and the addresses that it takes.
fn mapping(name: &str) -> Option<(PathBuf, Range<usize>)> {
    let maps = std::fs::read_to_string("/proc/self/maps").ok()?;
    let parts = maps.lines().filter_map(|line| {
        let path = PathBuf::from(&line[line.find('/')?..]);
        path.file_name()?.to_str()?.starts_with(name).then_some(())?;
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some((path, usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?))
    });
    parts.reduce(|(path, first), (_, last)| (path, first.start..last.end))
}

/// IGC, with its targets and passes registered.
pub(super) struct Igc {
    pub greeting: Greeting,
    pub code: Range<usize>,
    llvm: Functions,
    /// Gives the declaration of an intrinsic its true attributes. Not every build exports it.
    reset_attributes: Option<unsafe extern "C" fn(Ref)>,
    /// A `TargetMachine` for each target.
    machines: Vec<(&'static str, Ref)>,
    /// The place of `createPassConfig` among their virtual functions.
    config_slot: usize,
    /// Those of the passes that belong to the scalar compiler.
    scalar: Vec<String>,
}

impl Igc {
    /// Loads a known release, and makes sure that it has these passes.
    pub fn load(passes: &str) -> Result<Self, String> {
        let library = open("libigc.so.1")?;
        let (path, code) = mapping("libigc.so").ok_or("cannot find libigc in /proc/self/maps")?;
        let release = Release::of(&path)?;
        if mapping("libLLVM-14").is_none() {
            return Err(format!("{} is not built on LLVM 14. {ADVICE}", path.display()));
        }
        let targets = release.targets.iter().map(|&it| it.to_owned()).collect();
        let greeting = Greeting { library: path, version: release.version.into(), targets };
        // SAFETY: the release and its LLVM are known.
        let (llvm, ocloc) =
            unsafe { (Functions::find(library)?, symbol(open("libocloc.so")?, "oclocInvoke")?) };
        // SAFETY: it takes a function.
        let reset_attributes = unsafe { symbol(library, RESET_ATTRIBUTES).ok() };
        let config_slot = config_slot(library)?;
        let mut igc = Self {
            greeting,
            code,
            llvm,
            reset_attributes,
            machines: Vec::new(),
            config_slot,
            scalar: Vec::new(),
        };

        // IGC registers targets and passes only as it compiles.
        igc.compile(ocloc, include_str!("vector_kernel.ll"), &[c"-options", c"-vc-codegen"])?;
        let names = passes.split(',').map(str::trim);
        igc.scalar = names.filter(|it| igc.constructor(it).is_none()).map(str::to_owned).collect();
        if !igc.scalar.is_empty() {
            igc.compile(ocloc, include_str!("scalar_kernel.ll"), &[])?;
        }
        if let Some(name) = igc.scalar.iter().find(|it| igc.constructor(it).is_none()) {
            let known = USUAL_PASSES.map(str::to_owned);
            let hint = crate::subject::choices(name, &known);
            return Err(format!("IGC {} has no pass `{name}`{hint}", release.version));
        }
        igc.machines = release
            .targets
            .iter()
            .map(|&it| Ok((it, igc.machine(it)?)))
            .collect::<Result<_, String>>()?;
        Ok(igc)
    }

    /// Compiles a whole kernel, in memory.
    fn compile(&self, ocloc: Ocloc, kernel: &str, options: &[&CStr]) -> Result<(), String> {
        let (unit, file) = (self.read(kernel.as_bytes())?, c"kernel.bc");
        let start =
            [c"ocloc", c"compile", c"-q", c"-llvm_input", c"-device", c"skl", c"-file", file];
        let words: Vec<_> = start.iter().chain(options).map(|word| word.as_ptr()).collect();
        let (mut count, [mut data, mut sizes, mut names]) = (0, [null_mut(); 3]);
        // SAFETY: each list has the length that is given with it, and outlives the call.
        let status = unsafe {
            let bitcode = (self.llvm.bitcode)(unit.module);
            let (start, size) =
                ((self.llvm.buffer_start)(bitcode), (self.llvm.buffer_size)(bitcode));
            let (word_count, none) = (words.len() as u32, null_mut());
            ocloc(
                word_count,
                words.as_ptr(),
                1,
                &raw const start,
                &raw const size,
                &file.as_ptr(),
                0,
                none,
                none,
                none,
                &raw mut count,
                &raw mut data,
                &raw mut sizes,
                &raw mut names,
            )
        };
        if status == 0 {
            Ok(())
        } else {
            Err(format!("ocloc fails on a trivial kernel, with {status}. {ADVICE}"))
        }
    }

    fn machine(&self, target: &str) -> Result<Ref, String> {
        const DEFAULT_OPTIMIZATION: c_int = 2;
        let cpu = CString::new(target).unwrap_or_default();
        let (triple, features) = (c"genx64-unknown-unknown".as_ptr(), c"+ocl_runtime".as_ptr());
        // SAFETY: the strings outlive the calls.
        unsafe {
            let genx = (self.llvm.target)(c"genx64".as_ptr());
            if genx.is_null() {
                return Err(format!("IGC has not registered its target. {ADVICE}"));
            }
            Ok((self.llvm.new_machine)(
                genx,
                triple,
                cpu.as_ptr(),
                features,
                DEFAULT_OPTIMIZATION,
                0,
                0,
            ))
        }
    }

    fn constructor(&self, pass: &str) -> Option<unsafe extern "C" fn() -> Ref> {
        // SAFETY: a `StringRef` is passed as its two fields, and the registry keeps what it returns.
        unsafe {
            (self.llvm.pass_info)((self.llvm.registry)(), pass.as_ptr(), pass.len())
                .as_ref()?
                .constructor
        }
    }

    /// # Safety
    /// `message` must be one that LLVM allocated, and is freed.
    unsafe fn take(&self, message: *mut c_char) -> Vec<u8> {
        // SAFETY: as the caller promises.
        unsafe {
            let bytes = CStr::from_ptr(message).to_bytes().to_vec();
            (self.llvm.free_message)(message);
            bytes
        }
    }

    /// Parses and verifies a module.
    pub fn read(&self, text: &[u8]) -> Result<Unit<'_>, String> {
        let (llvm, mut module, mut error) = (&self.llvm, null_mut(), null_mut());
        // SAFETY: the buffer is a copy, which the parser takes over.
        unsafe {
            let context = (llvm.new_context)();
            let buffer = (llvm.new_buffer)(text.as_ptr(), text.len(), c"".as_ptr());
            if (llvm.parse)(context, buffer, &raw mut module, &raw mut error) != 0 {
                return Err(String::from_utf8_lossy(&self.take(error)).into_owned());
            }
            let unit = Unit {
                igc: self,
                context,
                module,
                manager: (llvm.new_manager)(),
                errors: Vec::new(),
            };
            unit.verify().map(|()| unit)
        }
    }
}

/// Finds `createPassConfig` in the table of the class that every target derives from.
fn config_slot(library: &Library) -> Result<usize, String> {
    const FUNCTION: &str =
        "_ZN4llvm17LLVMTargetMachine16createPassConfigERNS_6legacy15PassManagerBaseE";
    /// An offset and a type come before the functions.
    const FIRST: usize = 2;
    // SAFETY: the table is an array of addresses, and the search ends within it.
    unsafe {
        let table: *const Ref = symbol(library, "_ZTVN4llvm17LLVMTargetMachineE")?;
        let function: Ref = symbol(library, FUNCTION)?;
        let slot = (0..32).find(|slot| *table.add(FIRST + slot) == function);
        slot.ok_or_else(|| format!("this LLVM 14 is not laid out as expected. {ADVICE}"))
    }
}

/// A module in a context of its own. It leaks unless it is freed.
pub(super) struct Unit<'i> {
    igc: &'i Igc,
    context: Ref,
    module: Ref,
    manager: Ref,
    /// What a pass has rejected.
    errors: Vec<u8>,
}

impl Unit<'_> {
    fn functions(&self) -> impl Iterator<Item = Ref> {
        let (llvm, present) = (&self.igc.llvm, |it: Ref| (!it.is_null()).then_some(it));
        // SAFETY: the module is alive, and nothing is removed from it meanwhile.
        let first = present(unsafe { (llvm.first_function)(self.module) });
        std::iter::successors(first, move |&it| present(unsafe { (llvm.next_function)(it) }))
    }

    fn add(&self, pass: &str) -> Result<Ref, String> {
        let constructor = self.igc.constructor(pass).ok_or_else(|| format!("no pass `{pass}`"))?;
        // SAFETY: the manager takes the new pass over.
        unsafe {
            let pass = constructor();
            (self.igc.llvm.add_pass)(self.manager, pass);
            Ok(pass)
        }
    }

    /// Runs a pass, in the surroundings that IGC's own driver gives it.
    pub fn run(&mut self, pass: &str, target: &str) -> Result<(), String> {
        type CreatePassConfig = unsafe extern "C" fn(Ref, Ref) -> Ref;
        let (igc, llvm) = (self.igc, &self.igc.llvm);
        let (_, machine) =
            *igc.machines.iter().find(|it| it.0 == target).ok_or("unknown target")?;
        // SAFETY: every object is alive, and an object starts with the table of its functions.
        unsafe {
            for function in self.functions() {
                if let Some(reset) = igc.reset_attributes
                    && CStr::from_ptr((llvm.name)(function)).to_bytes().starts_with(b"llvm.genx.")
                {
                    reset(function);
                }
            }
            let create = *(*machine.cast::<*const CreatePassConfig>()).add(igc.config_slot);
            (llvm.add_pass)(self.manager, create(machine, self.manager));
            (llvm.add_analyses)(machine, self.manager);
        }
        let is_scalar = igc.scalar.iter().any(|it| it == pass);
        let own_list = if is_scalar { self.list_kernels()? } else { None };
        self.add(pass)?;
        let (context, manager, module) = (self.context, self.manager, self.module);
        // SAFETY: `self` stays in place, and is left alone, while the handler may be called.
        unsafe {
            (llvm.on_diagnostic)(context, Self::diagnose, std::ptr::from_mut(self).cast());
            (llvm.run)(manager, module);
            own_list.inspect(|&list| (llvm.erase_list)(module, list));
        }
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&self.errors).into())
        }
    }

    /// Keeps the first error that a pass reports, on which LLVM itself would exit.
    unsafe extern "C" fn diagnose(diagnostic: Ref, unit: Ref) {
        const ERROR: c_int = 0;
        // SAFETY: `run` gave the address of its unit.
        unsafe {
            let unit = &mut *unit.cast::<Self>();
            if unit.errors.is_empty() && (unit.igc.llvm.severity)(diagnostic) == ERROR {
                unit.errors = unit.igc.take((unit.igc.llvm.description)(diagnostic));
            }
        }
    }

    /// Scalar passes skip a function that is not in `!igc.functions`. This hands them that list,
    /// and gives it back if it had to be made.
    fn list_kernels(&self) -> Result<Option<Ref>, String> {
        /// Where the wrapper pass points to its `MetaDataUtils`, and where that keeps the list and
        /// whether it has been read.
        const UTILS: usize = 32;
        const LIST: usize = 64;
        const IS_LOADED: usize = 145;
        let (llvm, wrapper, name) =
            (&self.igc.llvm, self.add(METADATA_PASS)?, KERNEL_LIST.as_ptr());
        // SAFETY: the offsets are those of the known releases, and are checked before the writes.
        unsafe {
            let is_ours = (llvm.list_length)(self.module, name) == 0;
            for function in self.functions().filter(|&it| is_ours && (llvm.is_declaration)(it) == 0)
            {
                let entry = [function, (llvm.node)(self.context, null(), 0)];
                (llvm.append)(self.module, name, (llvm.node)(self.context, entry.as_ptr(), 2));
            }
            let utils = *wrapper.byte_add(UTILS).cast::<Ref>();
            let (list, is_loaded) =
                (utils.byte_add(LIST).cast::<Ref>(), utils.byte_add(IS_LOADED).cast::<u8>());
            if !(*list).is_null() || *is_loaded != 1 {
                return Err("IGC's metadata is not laid out as expected".into());
            }
            (*list, *is_loaded) = ((llvm.list)(self.module, name, KERNEL_LIST.count_bytes()), 0);
            Ok(is_ours.then_some(*list))
        }
    }

    pub fn verify(&self) -> Result<(), String> {
        const RETURN_STATUS: c_int = 2;
        let mut message = null_mut();
        // SAFETY: the verifier always leaves a message, if an empty one.
        let (status, message) = unsafe {
            (
                (self.igc.llvm.verify)(self.module, RETURN_STATUS, &raw mut message),
                self.igc.take(message),
            )
        };
        if status == 0 { Ok(()) } else { Err(String::from_utf8_lossy(&message).into_owned()) }
    }

    pub fn print(&self) -> Vec<u8> {
        // SAFETY: the module is alive.
        unsafe { self.igc.take((self.igc.llvm.print)(self.module)) }
    }

    pub fn free(self) {
        // SAFETY: nothing else holds them. The context frees its modules.
        unsafe {
            (self.igc.llvm.free_manager)(self.manager);
            (self.igc.llvm.free_context)(self.context);
        }
    }
}
