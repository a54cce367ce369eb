# Names that a migration retired. Each migration has:
#   paths:    a pattern that a file's path must match
#   mentions: optional; words of which the file must hold one
#   before:   optional; a pattern that must end just before the name
#   within:   optional; true if the name also counts as part of a longer one, which is then never rewritten
#   unless:   optional; a pattern that exempts the whole file
#   names:    old to new. A list means that the right one depends on the use, and nothing is rewritten.
migrations:
  - paths: '(^|/)(op_kernel|common)/'
    names:
      __local_mem__: __ubuf__
  # The register API's old aliases. These names exist in no other API.
  - paths: &register-kernels '(^|/)(op_kernel|common)/.*(arch35|regbase)'
    names:
      MultiCopyConfig: NdDmaConfig
      MultiCopyLoopInfo: NdDmaLoopInfo
      MultiCopyParams: NdDmaParams
  - paths: *register-kernels
    mentions: &register-api ["Reg::", MicroAPI, "::Reg;"]
    before: '(\b(Reg|MicroAPI)::|[^:.>])'
    names:
      DataCopyGather: Gather
      DataCopyScatter: Scatter
      DataCopyUnAlign: [LoadUnAlign, StoreUnAlign]
      DataCopyUnAlignPre: LoadUnAlignPre
      DataCopyUnAlignPost: StoreUnAlignPost
      UnalignReg: [UnalignRegForLoad, UnalignRegForStore]
      FusedAbsSub: AbsSub
      FusedMulDstAdd: MulDstAdd
      MaskAnd: And
      MaskOr: Or
      MaskPack: Pack
      MaskSel: Select
      MaskUnPack: UnPack
      ReduceMaxWithDataBlock: ["ReduceDataBlock<ReduceType::MAX>"]
  # The memory API keeps these names, so they count only with the register API's namespace.
  - paths: *register-kernels
    mentions: *register-api
    before: '\b(Reg|MicroAPI)::'
    names:
      CompareScalar: Compares
      Copy: Move
      DataCopy: [LoadAlign, StoreAlign]
      GatherMask: Squeeze
      ReduceMax: ["Reduce<Reg::ReduceType::MAX>"]
      ReduceMin: ["Reduce<Reg::ReduceType::MIN>"]
      ReduceSum: ["Reduce<Reg::ReduceType::SUM>"]
  # CANN 9.0 does not find this enumeration without its namespace.
  - paths: *register-kernels
    mentions: *register-api
    before: '\bReduce(DataBlock)?<\s*'
    unless: 'using\s+[\w:]*::ReduceType\b|using\s+ReduceType\b'
    names:
      ReduceType: "AscendC::Reg::ReduceType"
  # The namespace itself, in the operator families that have left it. The others still use it throughout.
  - paths: '^(math|conversion|random|image|objdetect)/.*/op_kernel/'
    names:
      MicroAPI: Reg
  # Atlas A2 and A3 are arch22.
  - paths: '(^|/)op_(host|api|kernel)/'
    within: true
    before: '(?<![Aa])'
    names:
      Arch32: Arch22
      ARCH32: ARCH22
  # Ascend 950 was 910_95 before its release.
  - paths: '(^|/)(op_(host|api|graph)|common)/'
    before: '\bSocVersion::'
    names:
      ASCEND910_95: ASCEND950
  - paths: '\.md$'
    within: true
    names:
      昇腾910_95 AI处理器: Ascend 950PR/Ascend 950DT
  # SIMT kernels are written in the C style.
  - paths: '(^|/)op_kernel/'
    mentions: ["Simt::"]
    names:
      "Simt::VF_CALL": [asc_vf_call]
      "Simt::Dim3": [dim3]
      "Simt::GetThreadIdx": [threadIdx.x]
      "Simt::GetThreadNum": [blockDim.x]
      "Simt::GetBlockIdx": [blockIdx.x]
      "Simt::GetBlockNum": [gridDim.x]
  # Bare instructions gave way to the Ascend C calls.
  - paths: '(^|/)(op_kernel|common)/'
    mentions: ["(PIPE_"]
    names:
      pipe_barrier: ["PipeBarrier<PIPE>()"]
      set_flag: ["SetFlag<HardEvent>(id)"]
      wait_flag: ["WaitFlag<HardEvent>(id)"]
  - paths: '(^|/)(op_kernel|common)/'
    names:
      get_subblockid: [GetSubBlockIdx]
