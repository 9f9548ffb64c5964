name: Graviton1
source: a1-launch
notes: Launched simply as Graviton. The numeral tells it from the family; [[graviton2]] succeeds it.

available: 2018
cores: 16
core_type: Arm64
memory_type: DDR4
