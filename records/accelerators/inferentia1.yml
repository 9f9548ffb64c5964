name: Inferentia1
source: inferentia-arch
notes: >-
  The first Neuron chip, and the only one here whose memory is not HBM. Its software compiles a model and
  pipelines it across cores; see [[neuron-compilation]]. [[inferentia2]] succeeds it.

vendor: AWS
available: {value: 2019, source: inf1-launch}
service: Inf1
cores: {value: 4, at: Compute, quote: Four NeuronCore-v1 cores}
core_type: NeuronCore-v1
flops:
  bf16: {value: 64 TFLOPS, at: Compute, basis: One figure for FP16 and BF16.}
  fp8: {value: n/a, note: "The chip's 8-bit arithmetic is integer, not floating point."}
  fp4: n/a
int8: {value: 128 TOPS, at: Compute, quote: 128 INT8 TOPS}
memory: {value: 8 GiB, at: Device Memory, quote: 8GiB of device DRAM memory}
memory_type: DRAM
bandwidth: {value: 50 GiB/s, at: Device Memory, quote: 50 GiB/sec of bandwidth}
bus_width: {value: n/d, searched: [inferentia-arch], note: "Not published, and not to be computed back from bandwidth."}
power: {value: n/d, searched: [inferentia-arch], note: Not published.}
