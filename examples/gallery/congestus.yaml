# Cauliflower towers.
cloud: congestus
at: 47,8
sun: 200,35
look: 300,10
fov: 45
seed: 4
time: 2025-06-21T14:00Z
