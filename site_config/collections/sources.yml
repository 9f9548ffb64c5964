fields:
  url: {label: URL}
