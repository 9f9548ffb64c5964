# Describes records/turbines/. Delete this file together with that folder.
title: Turbines
index: [power, rotor, specific_power]
fields:
  power: {label: Rated power, unit: kW, required: true}
  rotor: {label: Rotor diameter, unit: m}
  specific_power:
    label: Power per swept area
    formula: power / (0.7854 * rotor * rotor)
    unit: W/m^2
