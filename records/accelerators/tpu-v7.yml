name: TPU v7
status: draft
source: tpu-comparison
notes: >-
  Recorded for comparison with [[trainium3]]. Every figure is per chip and comes from one secondary article, which
  is why the record is a draft.

vendor: Google
codename: Ironwood
flops:
  bf16: 2307 TFLOPS
  fp8: {value: 4614 TFLOPS, qualifier: FP8}
memory: 192 GiB
memory_type: HBM3e
bandwidth: ~7.4 TB/s
interconnect: ici
link_bandwidth: {value: 1.2 TB/s, qualifier: both directions together}
domain: {value: "≤9,216", qualifier: in a pod}
programming: JAX or PyTorch/XLA
