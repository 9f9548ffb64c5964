name: Graviton5
source: graviton-guide
notes: Puts more cores on the same number of memory channels as [[graviton4]], behind a much larger L3 cache.

available: {value: 2026-06-10, qualifier: M9g, source: m9g-launch}
cores: 192
core_type: Neoverse V3
l2: 2 MB
l3: {value: 192 MB, source: graviton5-design}
memory_type: {value: DDR5, source: graviton5-design}
channels: {value: 12, source: graviton5-design}
rate: {value: 8800 MT/s, source: graviton5-design}
vector: {units: 4, width: 128 bit, extension: SVE2}
dies: {value: 4, qualifier: chiplets, source: graviton5-design}
cores_per_chiplet: {value: 48, source: graviton5-design}
chiplet_bandwidth: {value: ≤420 GB/s, source: graviton5-design}
process: {value: 3 nm, source: graviton5-design}
io: {value: PCIe 6, source: graviton5-design}
