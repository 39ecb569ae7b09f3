# A veil, with the halo at 22 degrees.
cloud: cirrostratus
at: 47,8
sun: 240,27
look: 240,24
fov: 95
time: 2025-06-21T14:00Z
