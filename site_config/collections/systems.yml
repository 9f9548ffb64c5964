title: Systems
index: [available, accelerator, chip_count, total_memory, total_bf16]
fields:
  accelerator: {link: accelerators}
  chip_count: {label: Chips}
  interconnect: {link: interconnects}
  switch: {label: Scale-up switch, link: offload}
  scale_out: {label: Scale-out rate per chip}
  total_memory: {label: Total device memory, formula: chip_count * accelerator.memory, unit: TiB}
  total_bf16: {label: Total BF16, formula: chip_count * accelerator.flops.bf16, unit: PFLOPS}
