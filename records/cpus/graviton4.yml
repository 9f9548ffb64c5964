name: Graviton4
source: graviton-guide
notes: Adds cores and memory channels to [[graviton3]] in the same proportion.

available: {value: 2024, source: reinvent-cmp207}
cores: 96
core_type: Neoverse V2
l2: 2 MB
l3: 36 MB
memory_type: {value: DDR5, source: r8g-preview}
channels: {value: 12, source: r8g-preview}
rate: {value: 5600 MT/s, source: r8g-preview}
vector: {units: 4, width: 128 bit, extension: SVE2}
packaging: {value: Separate controller dies, source: graviton5-design}
