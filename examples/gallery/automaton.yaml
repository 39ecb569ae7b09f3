# Afternoon cumulus grown by the cellular automaton, lit from the side.
cloud: automaton:base=1100,top=2600,cell=32,cover=0.25,density=1.8
terrain: flat
at: 47,8,120
look: 340,13
fov: 58
time: 2025-06-21T15:30Z
visibility: 60km
