# Made-up sample data.
name: Gale
source: catalogue
power:  # A fact can carry its evidence.
  value: 15 kW
  basis: At the rated wind speed.
  conflicts:
    - {value: 14 kW, source: field-trial, note: The most that the trial measured.}
rotor: 7.5 m
mass: 640 kg
