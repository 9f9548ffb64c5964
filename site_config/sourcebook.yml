references:
  - {prefix: P, title: Product and technical documentation, kinds: [documentation]}
  - {prefix: C, title: Conference records and implementation disclosures, kinds: [conference]}
  - {prefix: E, title: "Launches, ecosystem and deployment"}  # no `kinds`: takes the rest
  - {prefix: S, title: Secondary sources, kinds: [secondary]}
