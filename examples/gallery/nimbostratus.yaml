# A diffuse base, with scud.
cloud: nimbostratus
visibility: 14km
at: 47,8
look: 120,17
fov: 70
time: 2025-06-21T14:00Z
