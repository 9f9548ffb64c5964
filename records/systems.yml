trn1:
  name: Trn1
  source: trainium-arch
  notes: The first system built on [[trainium1]].
  available: {value: 2022, unchecked: The page describes the system without dating it.}
  accelerator: trainium1
  chip_count: {value: 16, quote: 16 x Trainium chips}
  interconnect: neuronlink-v2
  rack_power: &not-established {value: n/d, note: Not established by the sources of this record.}
  cooling: *not-established
  scale_out: &by-instance {value: n/d, note: EFA rates depend on the instance; no rate per chip is established.}

trn2-ultraserver:
  name: Trn2 UltraServer
  source: reinvent-cmp207
  available: 2024
  accelerator: trainium2
  chip_count: 64
  interconnect: {value: neuronlink-v3, source: trainium2-arch}
  rack_power: *not-established
  cooling: *not-established
  scale_out: *by-instance

trn3-ultraserver:
  name: Trn3 UltraServer
  source: ultraserver-launch
  available: 2025
  accelerator: trainium3
  chip_count: 144
  interconnect: {value: neuronlink-v4, source: trainium3-arch}
  switch: neuronswitch-v1
  rack_power: *not-established
  cooling: *not-established
  scale_out: *by-instance
