# One textured sheet as cirrus, with its fibres along the wind.
at: 47,8
terrain: flat
time: 2024-06-21T17:30:00Z
look: 30,17
fov: 70
wind: 240,5
cloud: {model: sheet, cover: 0.55, optical-depth: 0.27}
