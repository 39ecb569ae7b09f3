# Fibres and fall streaks.
cloud: cirrus
at: 47,8
look: 20,20
fov: 70
seed: 1
time: 2025-06-21T14:00Z
