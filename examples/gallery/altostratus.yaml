# The sun as through ground glass.
cloud: altostratus
at: 47,8
sun: 240,48
look: 235,28
fov: 95
time: 2025-06-21T14:00Z
