title: CPUs
index: [available, cores, core_type, l3, memory_type, bandwidth]
fields:
  l2: {label: L2 per core, unit: MB}
  l3: {label: L3, unit: MB}
  channels: {label: Memory channels}
  rate: {label: Memory rate, unit: MT/s}
  vector:
    label: Vectors
    fields:
      units: {label: Vector units}
      width: {label: Vector width}
      extension: {label: Vector extension}
  chiplet_bandwidth: {label: Bandwidth between chiplets, unit: GB/s}
  process: {unit: nm}
  io: {label: I/O}
  bandwidth: {label: Peak memory bandwidth, formula: channels * rate * 8 B, unit: GB/s}
  bandwidth_per_core: {formula: bandwidth / cores, unit: GB/s}
  l3_per_core: {label: L3 per core, formula: l3 / cores, unit: MB}
  cores_per_channel: {formula: cores / channels}
