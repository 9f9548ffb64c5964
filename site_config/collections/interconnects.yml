title: Interconnects
index: [introduced, accelerator, rate, domain]
fields:
  accelerator: {link: accelerators}
  rate: {label: Quoted rate per chip, formula: accelerator.link_bandwidth, unit: GB/s}
  domain: {label: Chips in a domain, formula: accelerator.domain}
