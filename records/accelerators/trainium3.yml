name: Trainium3
status: verified
confidence: 0.85
updated: 2026-10-08
source: trainium3-arch
notes: |
  The chip of the [[trn3-ultraserver]]. It keeps the core count of [[trainium2]] and adds the microscaled formats
  MXFP8 and MXFP4: each element of its {{ trainium3.tensor_engine.array }} tensor engine takes
  {{ trainium3.tensor_engine.packing }} microscaled inputs at once.

  The kernel guide [@trainium3-nki] disagrees with the overview page [@trainium3-arch] on memory bandwidth and on
  the number of collective cores. The overview page is the one used.

vendor: AWS
available: {value: 2025-12, source: trn3-launch}
service: Trn3
generation: fourth
process: {value: 3 nm, source: ultraserver-launch}
cores: {value: 8, at: Compute, quote: Eight NeuronCore-v4 cores}
core_type: NeuronCore-v4
flops:
  bf16: {value: 671 TFLOPS, at: Compute, quote: 671 BF16/FP16/TF32 TFLOPS}
  fp8: {value: 2517 TFLOPS, qualifier: MXFP8, at: Compute, quote: "2,517 MXFP8/MXFP4 TFLOPS"}
  fp4: {value: 2517 TFLOPS, qualifier: MXFP4, at: Compute, basis: The page gives one figure for MXFP8 and MXFP4.}
  fp32: {value: 183 TFLOPS, at: Compute}
  sparse: {value: 2517 TFLOPS, at: Compute}
tensor_engine:
  array: {value: 128×128, source: trainium3-nki, at: Tensor Engine, quote: a grid of 128x128 processing elements}
  packing: {value: 4, source: trainium3-nki, at: Tensor Engine, quote: performs four pairs of MX multiplications}
  scale_group: {value: 32, source: trainium3-nki, at: Tensor Engine, quote: scaling group size is 32}
memory: {value: 144 GiB, at: Device memory, quote: 144 GiB of device memory}
memory_type: {value: HBM3e, source: trn3-launch}
bandwidth:
  value: 4.9 TB/s
  at: Device memory
  quote: with 4.9 TB/sec of bandwidth
  basis: Per device, as the chip's own overview page states it.
  conflicts:
    - {value: 4.7 TB/s, source: trainium3-nki, note: From the kernel guide's opening list.}
sbuf: {value: 256 MiB, at: Memory comparison}
collective_cores:
  value: 16
  at: Collective communication
  quote: 16 CC-Cores
  conflicts:
    - {value: 20, source: trainium3-nki, quote: 20 CC-Cores, note: From the kernel guide's opening list.}
interconnect: neuronlink-v4
link_bandwidth:
  value: 2.56 TB/s
  at: NeuronLink
  quote: 2.56 TB/sec bandwidth per device
  basis: A quoted total per chip; the direction is not stated.
domain: {value: 144, source: ultraserver-launch}
programming: {value: AWS Neuron and NKI, source: [trainium3-arch, trainium3-nki]}
bus_width: {value: n/d, searched: [trainium3-arch], note: "Not published, and not to be computed back from bandwidth."}
power: {value: n/d, searched: [trainium3-arch], note: Not published.}
