# What the rules for device code need to know of the kernel language.

# Device code is in the kernel layer, or is shared code on one of these paths; never on one of the others.
device-paths: '(^|/)op_kernel/|/common/(cmct|\w*act)/'
other-paths: 'aicpu'

# The call that gives a core its index, from 0, and the names that stand for a count of cores.
core-index: GetBlockIdx
core-counts: '(?i)^(real|use|used|need|total|actual)?_?(core|block)_?(num|dim|cnt|count)_?$'

# The calls that hand out an event's id, and those that take one; each names a kind of event from this enumeration.
event-kinds: HardEvent
event-sources: [FetchEventID, AllocEventID]
event-setter: SetFlag
event-waiter: WaitFlag
event-releaser: ReleaseEventID

# The calls that make every later copy to global memory atomic, and those that end it.
atomic-setters: [SetAtomicAdd, SetAtomicMax, SetAtomicMin]
atomic-clearers: [SetAtomicNone, DisableDmaAtomic, set_atomic_none]

# The marks of a function that threads run, of one that they may call, and of any device function.
thread-entry: __simt_vf__
thread-callee: __simt_callee__
device-function: __aicore__

# The call that makes a mask and takes its length off the count that it is given.
mask-maker: UpdateMask

# The macros with which a kernel's entry declares its tiling data, and the names of the types of such data.
tiling-getter: GET_TILING_DATA
tiling-type: TilingData
