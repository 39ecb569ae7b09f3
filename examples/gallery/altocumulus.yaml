# A mackerel sky.
cloud: altocumulus:cover=0.7
at: 47,8
sun: 250,25
look: 170,20
fov: 75
time: 2025-06-21T14:00Z
