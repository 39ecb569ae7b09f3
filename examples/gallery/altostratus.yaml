# The sun as through ground glass.
cloud: altostratus:optical-depth=6.5
at: 47,8
sun: 240,35
look: 235,22
fov: 80
time: 2025-06-21T14:00Z
