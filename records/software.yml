neuron-compilation:
  name: Compilation and pipelining
  source: inferentia-arch
  period: {value: 2019, unchecked: The page describes the software without dating it.}
  capability: Models are compiled for NeuronCore-v1 and pipelined across cores
  runs_on: [inferentia1]

dynamic-shapes:
  name: Dynamic shapes and GPSIMD operators
  sources: [trainium-arch, inferentia2-arch]
  period: 2022–2023
  capability: Shapes and control flow can vary at run time, and custom operators run on the GPSIMD engines
  runs_on: [trainium1, inferentia2]

nki-kernels:
  name: NKI kernels and logical cores
  sources: [trainium2-arch, trainium3-nki]
  period: 2024–2026
  capability: Kernels address the compute engines directly, and physical cores combine into logical ones
  runs_on: [trainium2, trainium3]
  sbuf_management: software
