# An evening shower, with both bows and the dark band between them.
weather: 27010KT VCSH 3TCU050
terrain: flat
at: 47,8,40
time: 2025-06-21T17:45Z
look: 70,9
fov: 52
seed: 3
