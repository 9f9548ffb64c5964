name: Trainium2
source: trainium2-arch
notes: >-
  The chip of the [[trn2-ultraserver]], and the first whose physical cores can be combined into logical ones; see
  [[nki-kernels]]. It follows [[trainium1]] and precedes [[trainium3]].

vendor: AWS
available: {value: 2024-12, source: reinvent-cmp207}
service: Trn2
generation: third
cores: {value: 8, at: Opening paragraph, quote: contains eight NeuronCore-V3 cores}
core_type: NeuronCore-v3
flops:
  bf16: {value: 667 TFLOPS, at: Compute, quote: 667 BF16/FP16/TF32 TFLOPS}
  fp8: {value: 1299 TFLOPS, qualifier: FP8, at: Compute, quote: "1,299 FP8 TFLOPS"}
  fp4: n/a
  fp32: {value: 181 TFLOPS, at: Compute}
  sparse: {value: 2563 TFLOPS, at: Compute}
memory: {value: 96 GiB, at: Device Memory, quote: 96 GiB of device memory}
memory_type: HBM
bandwidth: {value: 2.9 TB/s, at: Device Memory}
sbuf: {value: 224 MiB, at: Memory comparison}
collective_cores: {value: 16, at: Collective communication, quote: 16 CC-Cores}
interconnect: neuronlink-v3
link_bandwidth:
  value: 1.28 TB/s
  at: NeuronLink
  quote: 1.28 TB/sec bandwidth per chip
  basis: A quoted total per chip; the direction is not stated.
domain: {value: 64, at: Memory comparison, quote: Up to 64 chips}
bus_width: {value: n/d, searched: [trainium2-arch], note: "Not published, and not to be computed back from bandwidth."}
power: {value: n/d, searched: [trainium2-arch], note: Not published.}
