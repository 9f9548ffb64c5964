# Rates and domain sizes are facts about a chip. The collection's formulas read them through `accelerator`.

neuronlink-v2:
  name: NeuronLink-v2
  source: trainium-arch
  notes: Also used by [[inferentia2]], in a smaller domain. The figures here are those of [[trainium1]].
  introduced: {value: 2022, source: summit-silicon}
  accelerator: trainium1

neuronlink-v3:
  name: NeuronLink-v3
  source: trainium2-arch
  introduced: {value: 2024, source: reinvent-cmp207}
  accelerator: trainium2

neuronlink-v4:
  name: NeuronLink-v4
  source: trainium3-arch
  notes: Switched by [[neuronswitch-v1]] in the [[trn3-ultraserver]].
  introduced: {value: 2025, source: ultraserver-launch}
  accelerator: trainium3

nvlink-fusion:
  name: NVLink Fusion
  source: ultraserver-launch
  introduced: {value: n/d, note: Planned for Trainium4.}
  accelerator: {value: trainium4, qualifier: planned}

ici:
  name: ICI
  status: draft
  source: tpu-comparison
  notes: Its rate counts both directions together. NeuronLink's rates do not state a direction.
  accelerator: tpu-v7
