# Made-up sample data. The file's name is the record's id.
name: Breeze
source: catalogue  # Backs every fact that names no source of its own.
power: 6 kW
rotor: 6.2 m
mass: 310 kg
