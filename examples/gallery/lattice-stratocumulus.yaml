# Closed Benard cells in the coupled map lattice, against a low sun.
cloud: lattice:preset=stratocumulus
terrain: flat
at: 47,8,120
look: 250,14
time: 2025-06-21T17:30Z
visibility: 60km
