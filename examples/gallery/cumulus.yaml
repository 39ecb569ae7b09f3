# Flat bases, crisp tops and fraying scraps.
cloud: cumulus
at: 47,8
look: 160,16
fov: 70
seed: 3
time: 2025-06-21T14:00Z
