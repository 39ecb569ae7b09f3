# Dark cells with bright cracks.
cloud: stratocumulus:cover=0.95
at: 47,8
sun: 250,28
look: 205,16
fov: 70
time: 2025-06-21T14:00Z
