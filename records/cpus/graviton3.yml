name: Graviton3
source: graviton-guide
notes: >-
  Keeps the proportions of [[graviton2]] with a new core, wider vectors and DDR5. This record also covers
  Graviton3E.

available: {value: 2022, source: c7g-launch}
variant: {model: Graviton3E, available: 2023}
cores: 64
core_type: Neoverse V1
l2: 1 MB
l3: 32 MB
memory_type: DDR5
channels: 8
vector: {units: 2, width: 256 bit, extension: SVE}
dies: {value: 7, source: summit-silicon}
