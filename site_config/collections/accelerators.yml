title: Accelerators
index: [vendor, available, flops.bf16, flops.fp8, memory, bandwidth, interconnect]
fields:
  service: {label: EC2 service}
  generation: {label: Generation in the documentation}
  process: {unit: nm}
  flops:
    label: Peak compute
    fields:
      bf16: {label: BF16, unit: TFLOPS}
      fp8: {label: 8-bit float, unit: TFLOPS}
      fp4: {label: 4-bit float, unit: TFLOPS}
      fp32: {label: FP32, unit: TFLOPS}
      sparse: {label: Sparse BF16, unit: TFLOPS}
  int8: {label: INT8, unit: TOPS}
  tensor_engine:
    fields:
      array: {label: Systolic array, type: text}
      packing: {label: Microscaled inputs per element}
      scale_group: {label: Values that share a scale}
  memory: {unit: GiB}
  bandwidth: {label: Memory bandwidth, unit: TB/s}
  sbuf: {label: SBUF, unit: MiB}
  interconnect: {link: interconnects}
  link_bandwidth: {label: Link rate, unit: TB/s}
  domain: {label: Chips in a domain}
  programming: {label: Programmed through}
  bus_width: {label: Memory-bus width}
  power: {unit: W}
  balance: {label: Bandwidth per BF16 FLOP, formula: bandwidth / flops.bf16, unit: B/FLOP}
  ridge_bf16: {label: BF16 ridge point, formula: flops.bf16 / bandwidth, unit: FLOP/B}
  ridge_fp8: {label: 8-bit ridge point, formula: flops.fp8 / bandwidth, unit: FLOP/B}
