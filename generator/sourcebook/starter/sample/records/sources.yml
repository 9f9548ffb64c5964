# Made-up sample data. A source's id is what records and [@citations] name.
catalogue:
  name: Sample turbine catalogue
  kind: datasheet
  url: https://example.org/turbines/catalogue
  # Figures from this source are checked against snapshots/catalogue.txt.
field-trial:
  name: Sample field trial
  kind: study
  url: https://example.org/turbines/field-trial
