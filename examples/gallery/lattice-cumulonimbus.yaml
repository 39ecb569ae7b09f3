# A storm in the coupled map lattice: its tower spreads downwind under the stable air aloft.
cloud: lattice:preset=cumulonimbus,east=0,north=42km
terrain: flat
at: 47,8,120
look: 8,9
fov: 52
time: 2025-06-21T16:30Z
wind: 270,4
visibility: 120km
