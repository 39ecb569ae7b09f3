# A field of fair-weather cumulus, each a cluster of textured ellipsoids.
at: 47,8,120
terrain: flat
time: 2024-06-21T15:30:00Z
look: 10,15
seed: 4
cloud: {model: ellipsoids, cover: 0.25}
