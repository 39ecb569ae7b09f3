# Billows across the wind.
cloud: undulatus
at: 47,8
sun: 280,6
look: 215,18
fov: 75
time: 2025-06-21T14:00Z
