name: Graviton2
source: graviton-guide
notes: Sets the core count, cache sizes and channel count that [[graviton3]] keeps.

available: {value: 2020, source: reinvent-cmp207}
cores: 64
core_type: Neoverse N1
l2: 1 MB
l3: 32 MB
memory_type: DDR4
channels: 8
vector: {units: 2, width: 128 bit, extension: Neon}
