# Made-up sample data.
name: Zephyr
source: catalogue
power: 2.5 kW
rotor: 3.4 m
mass: {value: n/d, searched: [catalogue], note: The catalogue gives no mass.}
