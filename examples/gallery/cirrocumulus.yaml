# Grains and ripples, each under a degree across.
cloud: cirrocumulus
at: 47,8
look: 150,38
fov: 60
seed: 2
time: 2025-06-21T14:00Z
