title: Software
index: [period, capability, runs_on]
fields:
  runs_on: {label: Chips of the period, link: accelerators}
  sbuf_management: {label: SBUF is managed by}
