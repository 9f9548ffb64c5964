name: Inferentia2
source: inferentia2-arch
notes: >-
  The successor to [[inferentia1]]. Its published compute and memory figures are those of [[trainium1]]; it is
  offered in a smaller scale-up domain.

vendor: AWS
available: {value: 2023, source: inf2-product}
service: Inf2
cores: 2
core_type: NeuronCore-v2
flops:
  bf16: 190 TFLOPS
  fp8: {value: 190 TFLOPS, qualifier: cFP8}
  fp4: n/a
  fp32: 47.5 TFLOPS
memory: 32 GiB
memory_type: HBM
bandwidth: 820 GiB/s
interconnect: neuronlink-v2
domain: ≤12
bus_width: {value: n/d, searched: [inferentia2-arch], note: "Not published, and not to be computed back from bandwidth."}
power: {value: n/d, searched: [inferentia2-arch], note: Not published.}
