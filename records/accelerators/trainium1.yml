name: Trainium1
status: draft
confidence: 0.65
source: trainium-arch
notes: >-
  The chip of [[trn1]], called simply Trainium in its documentation. It shares its core and its headline figures
  with [[inferentia2]]. Several of its figures are published only in the comparison tables of the
  [[trainium2]] page [@trainium2-arch], which differ slightly from its own page where the two overlap.

vendor: AWS
available: {value: 2022, source: summit-silicon}
service: Trn1
generation: second
cores: {value: 2, at: Opening paragraph, quote: each Trainium include 2 x}
core_type: NeuronCore-v2
flops:
  bf16:
    value: 190 TFLOPS
    at: Compute
    quote: 190 FP16/BF16/cFP8/TF32 TFLOPS
    conflicts:
      - {value: 191 TFLOPS, source: trainium2-arch, note: From the comparison with Trainium2.}
  fp8: {value: 190 TFLOPS, qualifier: cFP8, at: Compute, basis: The page gives one figure for cFP8 and BF16.}
  fp4: n/a
  fp32: {value: 47.5 TFLOPS, at: Compute, unchecked: "The page prints the unit as TFLOP, which is a count and not a rate."}
  sparse: {value: n/a, source: trainium2-arch, at: Compute comparison}
int8: {value: 380 TOPS, at: Compute, quote: 380 INT8 TOPS}
memory: {value: 32 GiB, at: Device Memory, quote: 32 GiB of device memory}
memory_type: HBM
bandwidth:
  value: 820 GiB/s
  at: Device Memory
  conflicts:
    - {value: 0.8 TB/s, source: trainium2-arch, note: From the comparison with Trainium2.}
sbuf: {value: 48 MiB, source: trainium2-arch, at: Memory comparison}
collective_cores: {value: 6, source: trainium2-arch, at: Data movement comparison}
interconnect: neuronlink-v2
link_bandwidth:
  value: 384 GB/s
  source: trainium2-arch
  at: Interconnect comparison
  basis: A quoted total per chip; the direction is not stated.
domain: {value: 16, at: Opening paragraph, quote: 16 x Trainium chips}
bus_width: {value: n/d, searched: [trainium-arch], note: "Not published, and not to be computed back from bandwidth."}
power: {value: n/d, searched: [trainium-arch], note: Not published.}
